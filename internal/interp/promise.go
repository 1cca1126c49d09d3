package interp

import (
	"github.com/irrefute/irrefute/internal/interp/internal/scalar"
	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
)

// promised emits the checks that attributes make of a value, and returns the value after them.
// If fatal is set, what would give poison is undefined behaviour.
func (c *compiler) promised(v Value, attrs ir.Attrs, fatal bool) Value {
	if len(attrs) == 0 {
		return v
	}
	return c.directPromises(v, attrs, func() Value { return c.checkPromises(v, attrs, fatal) })
}

func (c *compiler) checkPromises(v Value, attrs ir.Attrs, fatal bool) Value {
	c.refuseAttrs(attrs)
	for i := range attrs {
		switch a := &attrs[i]; a.Kind {
		case ir.AttrRange:
			v = c.filtered(scalar.Op{Meaning: scalar.InRange, Ranges: a.Ranges, Fatal: fatal}, v)
		case ir.AttrNoFPClass:
			v = c.filtered(scalar.Op{Meaning: scalar.NotClass, Imm: uint64(a.Classes)}, v)
		case ir.AttrNonNull:
			v = c.screen(v, 0, fatal)
		case ir.AttrAlign:
			if a.Ints[0] > 1 {
				v = c.screen(v, a.Ints[0], fatal)
			}
		}
	}
	for i := range attrs {
		switch a := &attrs[i]; a.Kind {
		case ir.AttrNoUndef:
			c.emit(definedStep, runDefined, Value{}, v)
		case ir.AttrDereferenceable, ir.AttrDereferenceableOrNull:
			c.dereferenceable(v, a.Ints[0], a.Kind == ir.AttrDereferenceableOrNull)
		case ir.AttrSRet, ir.AttrByRef:
			if a.Type.Sized() {
				if a.Kind == ir.AttrSRet && !attrs.Has(ir.AttrAlign) {
					v = c.screen(v, c.layout.Align(a.Type), true)
				}
				c.dereferenceable(v, c.layout.StoreSize(a.Type), false)
			}
		}
	}
	return v
}

func (c *compiler) filtered(op scalar.Op, v Value) Value {
	dst := c.temp(v.Ty)
	c.filter(op, dst, v)
	return dst
}

func runDefined(m *Machine, s *step, r []mem.Cell) {
	cells := s.args[0].in(r)
	for i := range cells {
		m.defined(&cells[i], "poison or undef where noundef was promised")
	}
}

// screen emits the promise that a pointer has an alignment, or if that is 0, that it is not null.
func (c *compiler) screen(v Value, align uint64, fatal bool) Value {
	dst, address := c.temp(v.Ty), scalar.Mask(c.addressBits(v.Ty))
	c.do(dst, func(m *Machine, _ *step, r []mem.Cell) {
		for i, p := range v.in(r) {
			m.lane = i
			p = m.settle(p, 0, 0, v.Width())
			broken, deps := m.breaks(p, align)
			broken = broken || align == 0 && p.Bits&address == 0
			switch {
			case p.Is(mem.Poison) && fatal:
				m.mayBeUndefined("a poison pointer is promised to be aligned, or not null")
			case p.Is(mem.Poison):
			case fatal:
				if m.Risk |= deps; broken {
					m.undefined("a pointer is null or misaligned, against a promise")
				}
			case broken:
				p = mem.PoisonUnless(deps)
			default:
				p.MayPoison(deps)
			}
			r[dst.at+i] = p
		}
	})
	return dst
}

// breaks reports whether a pointer lacks an alignment (or for 0, is null), and what that depends on.
func (m *Machine) breaks(p mem.Cell, align uint64) (bool, mem.Choices) {
	deps := p.Depends()
	if p.Is(mem.Pointer) {
		o := m.Object(p.Ref)
		settled := o.holds(p.Bits, 0) && !o.mayBeNull()
		if align != 0 {
			settled = align <= o.Align
		}
		switch {
		case settled:
		case o.Placed, m.process != nil && (o.exposed || align == 0):
			m.Relied |= runs.OnAddress
		case align != 0 && !o.exposed:
			return true, deps // Nothing keeps the object from lying where this is so.
		default:
			deps |= mem.Unknown
		}
	}
	if align == 0 {
		return p.Bits == 0, deps
	}
	return p.Bits&(align-1) != 0, deps
}

func (c *compiler) dereferenceable(v Value, size uint64, orNull bool) {
	returned := c.at != nil && c.at.Op == ir.Ret
	c.do(Value{}, func(m *Machine, _ *step, r []mem.Cell) {
		for _, p := range v.in(r) {
			if returned && m.ownStack(&p) {
				m.undefined("a result that is to be dereferenceable points to the function's own stack")
			}
			if !orNull || !p.Plain() || p.Bits != 0 {
				m.dereferenceable(&p, size)
			}
		}
	})
}

func (m *Machine) dereferenceable(p *mem.Cell, size uint64) {
	if stopped := m.Stopped; size != 0 && m.locate(p, size, 1) == nil && !stopped {
		m.Reason = "a pointer is not dereferenceable as promised: " + m.Reason
	}
}

// finish emits what compute does, and then the checks of the instruction's metadata and of the given attributes.
func (c *compiler) finish(in *ir.Instr, attrs ir.Attrs, dst Value, compute func(dst Value)) {
	metadata := meaning.MetadataAttrs(in)
	if len(metadata)+len(attrs) == 0 || len(dst.Parts) == 0 {
		compute(dst)
		return
	}
	raw := c.temp(dst.Ty)
	compute(raw)
	c.move(dst, c.promised(c.promised(raw, metadata, c.options.Release < meaning.MetadataMakesPoison), attrs, false))
}
