package interp

import (
	"bytes"
	"context"

	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
)

// Real programs look at addresses all the time, to test for null or to align a loop,
// and still do the same wherever their objects lie. So a whole program is given
// its addresses, and Settle asks whether they mattered. The size of what strcmp gives, and
// what the optimizer finds out for __builtin_constant_p, are treated in the same way.

// arrangement is a way to place objects.
type arrangement uint8

const (
	// ascending gives each object no more alignment than it is promised, and descending gives it plenty.
	ascending arrangement = iota
	descending
	// From here on, order and alignment are drawn at random.
	scattered

	arrangements = scattered + 2
)

const placeDependent = "what the program does depends on something unspecified, such as where its objects lie"

// Settle runs the program again with its objects in other places, if it looked at their addresses.
// Unless each run goes as this one did, it sets Doubt.
func (e *Execution) Settle(ctx context.Context) {
	p := e.unsettled
	e.unsettled = nil
	for a := ascending + 1; p != nil && a < arrangements && e.Doubt == ""; a++ {
		other := p.execute(&process{ctx: ctx, arrangement: a})
		e.Doubt = other.Doubt
		if other.Ending != e.Ending || other.Status != e.Status || other.At != e.At ||
			!bytes.Equal(other.Streams[0].Text, e.Streams[0].Text) || !bytes.Equal(other.Streams[1].Text, e.Streams[1].Text) {
			e.Doubt = placeDependent
		}
		if ctx.Err() != nil {
			e.Doubt = "there was no time to see whether " + placeDependent
		}
		if e.Doubt != "" {
			e.Streams[0].Sure, e.Streams[1].Sure = 0, 0
		}
	}
}

// foundOut returns the answer of llvm.is.constant or llvm.objectsize about v. In one arrangement
// that is the answer of an optimizer that knows all, and in the others of one that knows nothing.
func (m *Machine) foundOut(id ir.Intrinsic, v *mem.Cell, nothing uint64) uint64 {
	if m.Relied |= runs.OnAddress; m.arrangement != descending {
		return nothing
	} else if id == ir.IsConstantValue {
		return 1
	} else if o := m.Object(v.Ref); v.Is(mem.Pointer) && o.holds(v.Bits, 0) {
		return o.Base + o.Size - v.Bits
	}
	return nothing
}

// reserveElsewhere is reserve for the other arrangements. Addresses are below limit.
func (m *Machine) reserveElsewhere(size, align, limit uint64) uint64 {
	const plenty, regions = 64, 16
	region, drawn := limit/regions+1, mem.Mix(uint64(m.arrangement), m.top)
	if m.arrangement == descending {
		align = max(align, plenty)
	} else {
		m.top += drawn / regions % plenty * align
	}
	start := alignUp(m.top+1, align)
	if m.top = alignUp(start+size+1, align); m.top >= region || size >= region {
		m.Stop(runs.OutOfFuel, "the address space is full")
	}
	if m.arrangement == descending {
		return limit + 1 - m.top
	}
	return drawn%regions*region + start
}
