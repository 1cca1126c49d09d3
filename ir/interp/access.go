package interp

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
)

// resolve returns the origin that a defined pointer may access size bytes through, or nil.
func (m *machine) resolve(p *cell, size uint64) *origin {
	if p.is(pointer) && (!p.is(wild) || m.object(p.ref).holds(p.bits, size)) {
		return m.origins[p.ref]
	}
	m.relied |= OnCallerMemory
	if p.is(pointer) {
		m.risk |= m.asNumber(*p).depends()
	}
	for _, origin := range m.origins[1:m.used] {
		o := origin.object
		if origin.parent != nil || o.popped || !o.exposed && !o.visible || !o.holds(p.bits, size) {
			continue
		}
		if !o.placed && m.process == nil {
			m.risk |= unknown
		}
		if len(o.guards) > 0 || m.restricted() {
			const what = "it is not known what a pointer made from an integer is based on"
			if m.mayBeUndefined(what); !p.is(pointer) {
				m.contest(what)
			}
		}
		return origin
	}
	return nil
}

// locate checks that size bytes at p exist, and returns their origin or nil.
func (m *machine) locate(p *cell, size, align uint64) *origin {
	if !m.defined(p, "access through a poison or undef pointer") {
		return nil
	}
	m.risk |= p.depends()
	origin := m.resolve(p, size)
	if origin == nil {
		m.undefined("access through a pointer to no object")
		return nil
	}
	for v := origin; v.parent != nil; v = v.parent {
		if v.room != 0 && (p.bits-v.address > v.room || size > v.room-(p.bits-v.address)) {
			m.undefined("access outside the inrange of a getelementptr")
		}
	}
	o := origin.object
	if o.kind == callerObject || o.kind == worldObject || o.kind == symbolObject && o.symbol.variable != nil && isInput(o.symbol.variable) {
		m.relied |= OnCallerMemory
	}
	switch {
	case !o.holds(p.bits, size):
		m.undefined("access out of bounds")
	case p.bits&(align-1) != 0 || align > o.align && !o.placed && !o.exposed:
		m.undefined("misaligned access")
	case o.dead && o.kind != stackObject:
		m.undefined("access to an object that no longer exists")
	default:
		if align > o.align {
			m.risk |= m.asNumber(*p).depends()
		}
		return origin
	}
	return nil
}

// access returns size bytes at p, to be read or written; nil if the run stops there.
func (m *machine) access(p *cell, size, align uint64, mode ir.Access) []mbyte {
	origin := m.locate(p, size, align)
	if origin == nil {
		return nil
	}
	o := origin.object
	bytes := m.contents(o)
	if bytes == nil {
		return nil
	}
	at := int(p.bits - o.base)
	bytes = bytes[at : at+int(size)]
	switch {
	case mode == ir.Write && o.constant:
		m.undefined("write to a constant")
	case mode == ir.Write && o.dead:
		m.undefined("write to an alloca outside its lifetime")
	case o.dead:
		bytes = m.scratch(len(bytes))
		fillBytes(bytes, poisonByte)
	default:
		bytes = m.keepPromises(origin, bytes, at, mode)
	}
	if m.stopped {
		return nil
	}
	if mode == ir.Write {
		o.noteStore(at, at+len(bytes))
		o.written = true
		m.effects++
	} else if o.kind == symbolObject && slices.ContainsFunc(bytes, func(b mbyte) bool { return b.marks&initial != 0 }) {
		m.relied |= OnInitializer
	}
	m.accessed = o
	return bytes
}

func (o *object) noteStore(from, to int) {
	o.stored.add(from, to)
	o.recent.add(from, to)
}

// storedPointer notes that a pointer has been written to the object last accessed.
func (m *machine) storedPointer(ref uint16) {
	m.accessed.holdsPointers = true
	m.leaks++
	for v := m.origins[ref]; v.parent != nil; v = v.parent {
		v.stored = true
	}
}
