package interp

import (
	"slices"

	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
)

// resolve returns the origin that a defined pointer may access size bytes through, or nil.
func (m *Machine) resolve(p *mem.Cell, size uint64) *origin {
	if p.Is(mem.Pointer) && (!p.Is(mem.Wild) || m.Object(p.Ref).holds(p.Bits, size)) {
		return m.origins[p.Ref]
	}
	m.Relied |= runs.OnCallerMemory
	if p.Is(mem.Pointer) {
		m.Risk |= m.AsNumber(*p).Depends()
	}
	for _, origin := range m.origins[1:m.used] {
		o := origin.object
		if origin.parent != nil || o.popped || !o.exposed && !o.Visible || !o.holds(p.Bits, size) {
			continue
		}
		if !o.Placed && m.process == nil {
			m.Risk |= mem.Unknown
		}
		if len(o.Guards) > 0 || m.restricted() {
			const what = "it is not known what a pointer made from an integer is based on"
			if m.mayBeUndefined(what); !p.Is(mem.Pointer) {
				m.contest(what)
			}
		}
		return origin
	}
	return nil
}

// locate checks that size bytes at p exist, and returns their origin or nil.
func (m *Machine) locate(p *mem.Cell, size, align uint64) *origin {
	if !m.defined(p, "access through a poison or undef pointer") {
		return nil
	}
	m.Risk |= p.Depends()
	origin := m.resolve(p, size)
	if origin == nil {
		m.undefined("access through a pointer to no object")
		return nil
	}
	for v := origin; v.parent != nil; v = v.parent {
		if v.room != 0 && (p.Bits-v.address > v.room || size > v.room-(p.Bits-v.address)) {
			m.undefined("access outside the inrange of a getelementptr")
		}
	}
	o := origin.object
	if o.Kind == callerObject || o.Kind == WorldObject || o.Kind == SymbolObject && o.Symbol.Variable != nil && isInput(o.Symbol.Variable) {
		m.Relied |= runs.OnCallerMemory
	}
	switch {
	case !o.holds(p.Bits, size):
		m.undefined("access out of bounds")
	case p.Bits&(align-1) != 0 || align > o.Align && !o.Placed && !o.exposed:
		m.undefined("misaligned access")
	case o.Dead && o.Kind != stackObject:
		m.undefined("access to an object that no longer exists")
	default:
		if align > o.Align {
			m.Risk |= m.AsNumber(*p).Depends()
		}
		return origin
	}
	return nil
}

// access returns size bytes at p, to be read or written; nil if the run stops there.
func (m *Machine) access(p *mem.Cell, size, align uint64, mode ir.Access) []mem.Byte {
	origin := m.locate(p, size, align)
	if origin == nil {
		return nil
	}
	o := origin.object
	bytes := m.Contents(o)
	if bytes == nil {
		return nil
	}
	at := int(p.Bits - o.Base)
	bytes = bytes[at : at+int(size)]
	switch {
	case mode == ir.Write && o.Constant:
		m.undefined("write to a constant")
	case mode == ir.Write && o.Dead:
		m.undefined("write to an alloca outside its lifetime")
	case o.Dead:
		bytes = m.Scratch(len(bytes))
		mem.FillBytes(bytes, mem.PoisonByte)
	default:
		bytes = m.keepPromises(origin, bytes, at, mode)
	}
	if m.Stopped {
		return nil
	}
	if mode == ir.Write {
		o.noteStore(at, at+len(bytes))
		o.Written = true
		m.effects++
	} else if o.Kind == SymbolObject && slices.ContainsFunc(bytes, func(b mem.Byte) bool { return b.Marks&mem.Initial != 0 }) {
		m.Relied |= runs.OnInitializer
	}
	m.accessed = o
	return bytes
}

func (o *Object) noteStore(from, to int) {
	o.Stored.Add(from, to)
	o.Recent.Add(from, to)
}

// storedPointer notes that a pointer has been written to the object last accessed.
func (m *Machine) storedPointer(ref uint16) {
	m.accessed.holdsPointers = true
	m.leaks++
	for v := m.origins[ref]; v.parent != nil; v = v.parent {
		v.stored = true
	}
}
