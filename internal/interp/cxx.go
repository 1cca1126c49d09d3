package interp

import (
	"slices"
	"strings"

	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
)

// This file is the Itanium C++ ABI's run-time library, as a whole program sees it.

// thrownObject is an exception that has been thrown, and not yet destroyed.
type thrownObject struct {
	object, destructor mem.Cell
	typ                string // the name of its type_info
	// caught is what the latest clause that matched is to be given, and selector tells which that was.
	caught   mem.Cell
	selector uint64
	handlers int
	rethrown bool
}

type exceptions struct {
	thrownObjects []*thrownObject
	// flying is the one that is looking for a pad, and handling those whose handlers are running.
	flying   *thrownObject
	handling []*thrownObject
}

// typeName returns the name of the symbol that p points into, or "".
func (m *Machine) typeName(p mem.Cell) string {
	if !m.defined(&p, "a library function is given poison or undef") {
		return ""
	}
	if o := m.Object(p.Ref); p.Is(mem.Pointer) && o.Kind == SymbolObject {
		return o.Symbol.Name
	}
	return ""
}

func (m *Machine) selectorOf(typ string) uint64 {
	if typ == "" {
		return 1
	}
	return uint64(2 + m.Places.byName[typ])
}

func (m *Machine) exceptionAt(p mem.Cell) *thrownObject {
	i := slices.IndexFunc(m.thrownObjects, func(e *thrownObject) bool { return e.object.Bits == p.Bits })
	if i < 0 {
		m.undefined("something other than an exception is caught or resumed")
		return &thrownObject{}
	}
	return m.thrownObjects[i]
}

func (c routine) throwObject() {
	e := &thrownObject{object: c.arg(0), typ: c.typeName(c.arg(1)), destructor: c.arg(2)}
	c.thrownObjects = append(c.thrownObjects, e)
	c.raise(e)
}

func (c routine) rethrow() {
	if len(c.handling) == 0 {
		c.end(statusAbort)
		return
	}
	e := c.handling[len(c.handling)-1]
	e.rethrown = true
	c.raise(e)
}

// raise starts to unwind, unless there is no handler: the program then ends without its cleanups.
func (m *Machine) raise(e *thrownObject) {
	m.flying = e
	if m.unwinding = slices.ContainsFunc(m.active(), func(f *frame) bool { return f.site != nil && m.catches(f.site.unwind) }); !m.unwinding {
		m.end(statusAbort)
	}
}

// catches reports whether a clause of a pad, which may be nil, stops the exception, and notes which.
func (m *Machine) catches(p *pad) bool {
	e := m.flying
	e.selector = 0
	for i := 0; p != nil && i < len(p.clauses); i++ {
		switch clause := p.clauses[i]; {
		case slices.ContainsFunc(clause.types, m.isOfType) == clause.filter:
		case clause.filter:
			e.selector = 1<<32 - 1
			return true
		default:
			e.selector = m.selectorOf(clause.types[0])
			return true
		}
	}
	return false
}

// isOfType reports whether a handler for a type matches the exception, and notes what it would be given.
func (m *Machine) isOfType(typ string) bool {
	const pointerType = "_ZTIP"
	e := m.flying
	e.caught = e.object
	switch isPointer := strings.HasPrefix(e.typ, pointerType); {
	case typ == "":
		return true
	case isPointer && typ == e.typ:
		e.caught = m.loadWord(e.object, 0, m.Program.Layout.PointerBits(0)/8)
		return true
	case strings.HasPrefix(typ, pointerType) && (isPointer || e.typ == "_ZTIDn"):
		m.Stop(runs.Unmodelled, "the conversion of a thrown pointer is not modelled")
	}
	offsets := m.baseOffsets(e.typ, typ)
	if len(offsets) == 1 {
		e.caught.Bits += offsets[0]
	}
	return len(offsets) == 1
}

// baseOffsets returns where in an object of one type its public bases of another lie, by their type_info.
func (m *Machine) baseOffsets(derived, base string) (offsets []uint64) {
	const virtual, public, single, firstOfMany = 1, 2, 3, 4
	if derived == base {
		return []uint64{0}
	}
	g := m.Program.Entry.Source.Module().Global(derived)
	if g == nil || g.Init == nil {
		if strings.HasPrefix(derived, "_ZTISt") && derived != "_ZTISt9exception" {
			m.Stop(runs.Unmodelled, "the bases of the library's own exceptions are not modelled")
		}
		return nil
	}
	fields := g.Init.(*ir.Const).Elems
	name := func(i int) string { n, _, _ := newCompiler(m.Program).relocation(fields[i]); return n }
	if len(fields) == single {
		return m.baseOffsets(name(single-1), base)
	}
	for i := firstOfMany; i+1 < len(fields) && strings.Contains(name(0), "vmi_class"); i += 2 {
		flags, _ := ir.BitsOf(fields[i+1])
		for _, offset := range m.baseOffsets(name(i), base) {
			if flags.Uint64()&virtual != 0 {
				m.Stop(runs.Unmodelled, "catching a virtual base is not modelled")
			} else if flags.Uint64()&public != 0 {
				offsets = append(offsets, offset+uint64(flags.Int64()>>8))
			}
		}
	}
	return offsets
}

func (c routine) beginCatch() {
	e := c.exceptionAt(c.arg(0))
	e.handlers, e.rethrown = e.handlers+1, false
	c.handling = append(c.handling, e)
	c.give(e.caught)
}

func (c routine) endCatch() {
	if len(c.handling) == 0 {
		return
	}
	e := c.handling[len(c.handling)-1]
	c.handling = c.handling[:len(c.handling)-1]
	if e.handlers--; e.handlers > 0 || e.rethrown {
		return
	}
	if e.destructor.Bits != 0 {
		c.callBack(c.functionAt(e.destructor), e.object)
	}
	c.Object(e.object.Ref).Dead = true
	c.thrownObjects = slices.DeleteFunc(c.thrownObjects, func(other *thrownObject) bool { return other == e })
}
