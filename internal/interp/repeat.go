package interp

import (
	"slices"

	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
)

// A callee that reads no memory does the same again when it is given the same. So the repeat of such a call is no event,
// unless something has since written where it may have. What it wrote to the run's own objects is simply written again.

// regions is a set of the kinds of memory of which a run sees none, or not all.
type regions uint8

const (
	errnoRegion regions = 1 << iota
	otherRegion
)

func regionsWritten(e ir.MemoryEffects) (written regions) {
	for i, access := range [...]ir.Access{e.Errno, e.Other, e.Inaccessible, e.Target[0], e.Target[1]} {
		if access&ir.Write != 0 {
			written |= errnoRegion << i
		}
	}
	return written
}

// onlyWrites reports whether a call writes, reads nothing, and returns no new object.
func (c *contract) onlyWrites() bool {
	return c.arg|c.other|c.hidden == ir.Write && !c.has(freshResult|allocator)
}

// repeat plays a call that only writes, if it is the repeat of an earlier one.
func (m *Machine) repeat(site *callSite, call *Contact, list []reached) {
	earlier, sure := m.earlierCall(call)
	// Any of the program's stores may have been to errno, which no run follows.
	if earlier != nil && call.Contract.regions&(errnoRegion|otherRegion) == errnoRegion && earlier.effects != m.effects {
		sure = false
	}
	if call.Mergeable = earlier != nil && !sure; !sure {
		return
	}
	call.Kind, call.reply = runs.PureCall, earlier.reply
	m.Relied |= runs.OnWorld
	m.writeAll(site, call, list)
	m.ImportLanes(site.dst.in(m.frame.regs), site.dst.Shape, call.reply.Result)
}

// earlierCall returns a call that this one may repeat, or nil, and whether their arguments are surely the same.
func (m *Machine) earlierCall(call *Contact) (_ *Contact, sure bool) {
	for i := range slices.Backward(m.Contacts) {
		earlier := &m.Contacts[i]
		if m.fuel--; earlier.Contract == nil {
			continue
		}
		if earlier.Callee == call.Callee && earlier.Contract.onlyWrites() && earlier.Contract.regions == call.Contract.regions &&
			earlier.reply.Ending == runs.Returned && earlier.reply.Frees == nil && ir.SameShape(earlier.At.Type(), call.At.Type()) {
			if possibly, surely := m.sameArguments(earlier.Args, call.Args); possibly {
				return earlier, surely
			}
		}
		if earlier.Contract.regions&call.Contract.regions != 0 {
			break
		}
	}
	return nil, false
}

// sameArguments reports whether a pass may make two lists of arguments the same, and whether they are.
func (m *Machine) sameArguments(first, second []mem.Cell) (possibly, surely bool) {
	if len(first) != len(second) {
		return false, false
	}
	surely = true
	for i, a := range first {
		switch b := second[i]; {
		case a == b:
		case a.Loose|b.Loose != 0 || a.Is(mem.Poison|mem.Undef|mem.Shaky) || b.Is(mem.Poison|mem.Undef|mem.Shaky):
			surely = false
		case a.Bits != b.Bits:
			return false, false
		case a.Is(mem.Pointer) != b.Is(mem.Pointer) || a.Is(mem.Pointer) && m.Object(a.Ref) != m.Object(b.Ref):
			surely = false
		}
	}
	return true, surely
}
