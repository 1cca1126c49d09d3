package interp

import (
	"slices"

	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/ir"
)

// thrown is the exception that was thrown last.
type thrown struct {
	// unwinding is set while it looks for a landing pad.
	unwinding bool
	// misses is that of the Reply that threw it.
	misses uint64
	// exception is its value if it has been resumed, and resumed the shape of that.
	exception []mem.Cell
	Resumed   *mem.Shape
}

// pad is where an invoke's exceptions land.
type pad struct {
	*edge
	cleanup bool
	clauses []clause
	// barren is set if all that the pad does is undefined.
	barren bool
}

// clause is a catch of one type, or a filter. The empty name is that of null, which stands for every type.
type clause struct {
	filter bool
	types  []string
}

func (c *compiler) pad(to *ir.Block) *pad {
	in := to.FirstNonPhi()
	p := &pad{edge: c.edge(to), cleanup: in.Flags.Has(ir.Cleanup), barren: to.Last().Op == ir.Unreachable && in.Next() == to.Last()}
	for _, arg := range in.Args() {
		cl, types := clause{filter: arg.Type().Kind == ir.ArrayKind}, []ir.Value{arg}
		if k, ok := arg.(*ir.Const); ok && cl.filter {
			types = nil
			for i := range min(k.Ty.Len, maxValueCells) {
				types = append(types, k.Member(i))
			}
		}
		for _, t := range types {
			name, _, _ := c.relocation(t)
			cl.types = append(cl.types, name)
		}
		p.clauses = append(p.clauses, cl)
	}
	return p
}

// handledBy reports whether one of the pad's clauses stops the exception.
func (t *thrown) handledBy(p *pad) bool {
	matches := func(name string) bool { return name == "" || t.misses == 0 || mem.MixText(t.misses, name)&1 == 0 }
	return p != nil && slices.ContainsFunc(p.clauses, func(c clause) bool { return slices.ContainsFunc(c.types, matches) != c.filter })
}

// throw starts an exception. A handler is searched for before any cleanup runs,
// and that search must not pass a function which promises not to unwind.
func (m *Machine) throw(misses uint64) {
	m.thrown = thrown{unwinding: true, misses: misses, exception: m.exception[:0]}
	for _, f := range slices.Backward(m.active()) {
		if m.handledBy(f.site.unwind) {
			return
		}
		if f.contract.has(noUnwind) {
			m.undefined("the search for an exception's handler passes a nounwind function")
			return
		}
	}
}

// mayThrow reports whether the calls under way let some exception be thrown.
func (m *Machine) mayThrow() bool {
	for _, f := range slices.Backward(m.active()) {
		if pad := f.site.unwind; pad != nil && pad.clauses != nil {
			return true
		}
		if f.contract.has(noUnwind) {
			return false
		}
	}
	return true
}

// land takes an exception that has reached a call to its pad, or further out.
func (m *Machine) land(p *pad, r []mem.Cell) {
	if p != nil && (m.process != nil && m.catches(p) || p.cleanup || m.process == nil && m.handledBy(p)) {
		m.unwinding = false
		m.follow(p.edge, r)
		return
	}
	if p != nil && m.process == nil && (p.barren || m.Resumed != nil || m.Program.Options.Linked || m.landsFurtherOut()) {
		// The inliner joins a resume to the pad around it, whatever the clauses are, and adds that pad's clauses to those within.
		m.mayBeUndefined("LLVM takes it that a landing pad may be entered although no clause matches")
	}
	m.next = leave
}

// landsFurtherOut reports whether some call under way has a pad that will take the exception.
func (m *Machine) landsFurtherOut() bool {
	return slices.ContainsFunc(m.active(), func(f *frame) bool {
		return f.site != nil && f.site.unwind != nil && (f.site.unwind.cleanup || m.handledBy(f.site.unwind))
	})
}

// ExceptionValue gives the value of the exception, as one of the given shape.
func (m *Machine) ExceptionValue(cells []mem.Cell, s *mem.Shape) {
	if m.Resumed != nil && mem.SameLanes(m.Resumed, s) {
		copy(cells, m.exception)
		return
	}
	for i, p := range s.Parts {
		cells[i] = mem.Cell{Bits: mem.Mix(m.in.World.Seed, uint64(i)) & 0x70 >> (8 - min(p.Width, 8))}
	}
}

func (c *compiler) landingPad(in *ir.Instr, dst Value) {
	c.do(dst, func(m *Machine, _ *step, r []mem.Cell) {
		if m.process != nil && len(dst.Parts) == 2 {
			r[dst.at], r[dst.at+1] = m.flying.object, mem.Cell{Bits: m.flying.selector}
			return
		}
		m.ExceptionValue(dst.in(r), dst.Shape)
		m.approximate("what a personality gives a landing pad is not modelled")
		if m.Program.Options.Linked {
			if m.landings, m.cleaning = append(m.landings, m.ExportLanes(dst.in(r), dst.Shape)), nil; in.Flags.Has(ir.Cleanup) {
				m.cleaning = m.frame
			}
		}
	})
}

func (c *compiler) resume(in *ir.Instr, _ Value) {
	exception := c.operand(in.Arg(0))
	c.do(Value{}, func(m *Machine, _ *step, r []mem.Cell) {
		m.exception, m.Resumed = append(m.exception[:0], exception.in(r)...), exception.Shape
		if m.Program.Options.Linked && m.cleaning != m.frame {
			m.mayBeUndefined("a code generator takes it that only a cleanup leads to a resume")
		}
		if m.leaks++; m.process != nil {
			m.flying = m.exceptionAt(r[exception.at])
		}
		m.unwinding, m.next = true, leave
	})
}
