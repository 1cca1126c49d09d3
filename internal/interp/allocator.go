package interp

import (
	"math/bits"

	"github.com/irrefute/irrefute/internal/interp/mem"
)

// request is what the arguments of a call ask of its result, through allocsize and allocalign.
type request struct {
	size, align uint64
	deps        mem.Choices
}

// A reading returns the bits that an argument has for certain, and those that it may have too.
type reading func(arg mem.Cell) (fixed, free uint64)

// atMost reads poison and undef as a pass may replace them.
func atMost(arg mem.Cell) (fixed, free uint64) {
	switch {
	case arg.Is(mem.Poison):
		return 0, ^uint64(0)
	case arg.Is(mem.Undef):
		return arg.Bits &^ arg.Loose, arg.Loose
	}
	return arg.Bits, 0
}

func atLeast(arg mem.Cell) (fixed, free uint64) {
	fixed, _ = atMost(arg)
	return fixed, 0
}

// requested returns the greatest request that a reading makes of the latest call's arguments.
func (m *Machine) requested(c *contract, read reading) request {
	r := request{size: min(uint64(len(c.size)), 1), align: 1}
	for _, i := range c.size {
		if i >= uint64(len(m.passed)) {
			return request{align: 1}
		}
		fixed, free := read(m.passed[i])
		high, low := bits.Mul64(r.size, fixed|free)
		r.size, r.deps = low|-min(high, 1), r.deps|m.passed[i].Depends()
	}
	if c.alignedBy >= 0 {
		r.deps |= m.passed[c.alignedBy].Depends()
		if fixed, free := read(m.passed[c.alignedBy]); bits.OnesCount64(fixed) == 1 {
			r.align = fixed
		} else if fixed == 0 && free != 0 {
			r.align = 1 << (bits.Len64(free) - 1)
		}
	}
	return r
}

// checkAllocated holds the result of the latest call to its request.
func (m *Machine) checkAllocated(c *contract, p *mem.Cell) {
	if c.size == nil && c.alignedBy < 0 || p.Is(mem.Poison) {
		return
	}
	r := m.requested(c, atMost)
	if p.Bits != 0 {
		m.Risk |= r.deps
	}
	switch {
	case p.Is(mem.Undef):
		m.undefined("an allocator gives undef")
	case p.Bits%r.align != 0 || p.Is(mem.Pointer) && r.size != 0 && !m.Object(p.Ref).holds(p.Bits, r.size):
		m.Risk |= p.Depends()
		m.undefined("a result lacks the size or the alignment that was asked for")
	}
}
