package interp

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/meaning"
)

// volatile records the access that was just made, to the address in args[0].
func (m *machine) volatile(kind CallKind, r []cell, size int, args ...value) {
	if m.process != nil {
		return // no device watches a whole program's memory
	}
	m.relied |= OnWorld
	p := &r[args[0].at]
	if m.stopped {
		if m.ending == Undefined && !p.is(pointer|poison|undef) {
			m.ending, m.reason = Unmodelled, "a volatile access to an address outside every object"
		}
		return
	}
	c := m.record(kind, r, slices.Clone(args)...)
	if c.size = size; kind == VolatileStore && size > 0 {
		at := int(p.bits - m.accessed.base)
		c.bytes = m.keep(m.accessed.bytes[at : at+size])
		m.pointersIn(m.accessed, func(v *origin) { m.see(v.object) })
	}
	m.contacts = append(m.contacts, c)
	for v := m.origins[p.ref]; p.is(pointer) && v.parent != nil; v = v.parent {
		if v.frame != nil {
			m.capture(v, ir.Captures{Other: ir.CaptureAddress})
		}
	}
	if m.program.options.Release < meaning.VolatileIsNoSync {
		m.breakPromise(noSync, "a nosync function makes a volatile access")
	}
	if m.program.options.Release >= meaning.VolatileIsAnEffect {
		m.breakPromise(noHiddenEffects, "a volatile access has effects that memory(...) rules out")
		if m.step.at.Op == ir.Store {
			m.breakPromise(willReturn, "a willreturn function makes a volatile store, which may not return")
		}
	}
}

// volatileTransfer records a volatile memcpy, memmove or memset, of which the accesses are not specified.
func (m *machine) volatileTransfer(id ir.Intrinsic, r []cell, size uint64, to value) {
	if m.relied |= OnWorld; m.stopped || size == 0 || m.process != nil {
		return
	}
	c := m.record(VolatileStore, r, to)
	c.size = int(size)
	c.caveat = meaning.Caveat{What: "which accesses a volatile " + id.String() + " makes is not modelled", Causes: meaning.Events}
	m.contacts = append(m.contacts, c)
}
