package interp

import (
	"slices"

	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
)

// volatile records the access that was just made, to the address in args[0].
func (m *Machine) volatile(kind runs.CallKind, r []mem.Cell, size int, args ...Value) {
	if m.process != nil {
		return // no device watches a whole program's memory
	}
	m.Relied |= runs.OnWorld
	p := &r[args[0].at]
	if m.Stopped {
		if m.Ending == runs.Undefined && !p.Is(mem.Pointer|mem.Poison|mem.Undef) {
			m.Ending, m.Reason = runs.Unmodelled, "a volatile access to an address outside every object"
		}
		return
	}
	c := m.record(kind, r, slices.Clone(args)...)
	if c.Size = size; kind == runs.VolatileStore && size > 0 {
		at := int(p.Bits - m.accessed.Base)
		c.Bytes = m.Keep(m.accessed.Bytes[at : at+size])
		m.pointersIn(m.accessed, func(v *origin) { m.See(v.object) })
	}
	m.Contacts = append(m.Contacts, c)
	for v := m.origins[p.Ref]; p.Is(mem.Pointer) && v.parent != nil; v = v.parent {
		if v.frame != nil {
			m.capture(v, ir.Captures{Other: ir.CaptureAddress})
		}
	}
	if m.Program.Options.Release < meaning.VolatileIsNoSync {
		m.breakPromise(noSync, "a nosync function makes a volatile access")
	}
	if m.Program.Options.Release >= meaning.VolatileIsAnEffect {
		m.breakPromise(noHiddenEffects, "a volatile access has effects that memory(...) rules out")
		if m.step.at.Op == ir.Store {
			m.breakPromise(willReturn, "a willreturn function makes a volatile store, which may not return")
		}
	}
}

// volatileTransfer records a volatile memcpy, memmove or memset, of which the accesses are not specified.
func (m *Machine) volatileTransfer(id ir.Intrinsic, r []mem.Cell, size uint64, to Value) {
	if m.Relied |= runs.OnWorld; m.Stopped || size == 0 || m.process != nil {
		return
	}
	c := m.record(runs.VolatileStore, r, to)
	c.Size = int(size)
	c.Caveat = meaning.Caveat{What: "which accesses a volatile " + id.String() + " makes is not modelled", Causes: meaning.Events}
	m.Contacts = append(m.Contacts, c)
}
