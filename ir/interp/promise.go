package interp

import (
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/interp/internal/scalar"
	"github.com/irrefute/irrefute/ir/meaning"
)

// promised emits the checks that attributes make of a value, and returns the value after them.
// If fatal is set, what would give poison is undefined behaviour.
func (c *compiler) promised(v value, attrs ir.Attrs, fatal bool) value {
	if len(attrs) == 0 {
		return v
	}
	return c.directPromises(v, attrs, func() value { return c.checkPromises(v, attrs, fatal) })
}

func (c *compiler) checkPromises(v value, attrs ir.Attrs, fatal bool) value {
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
			c.emit(definedStep, runDefined, value{}, v)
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

func (c *compiler) filtered(op scalar.Op, v value) value {
	dst := c.temp(v.ty)
	c.filter(op, dst, v)
	return dst
}

func runDefined(m *machine, s *step, r []cell) {
	cells := s.args[0].in(r)
	for i := range cells {
		m.defined(&cells[i], "poison or undef where noundef was promised")
	}
}

// screen emits the promise that a pointer has an alignment, or if that is 0, that it is not null.
func (c *compiler) screen(v value, align uint64, fatal bool) value {
	dst, address := c.temp(v.ty), scalar.Mask(c.addressBits(v.ty))
	c.do(dst, func(m *machine, _ *step, r []cell) {
		for i, p := range v.in(r) {
			m.lane = i
			p = m.settle(p, 0, 0, v.width())
			broken, deps := m.breaks(p, align)
			broken = broken || align == 0 && p.bits&address == 0
			switch {
			case p.is(poison) && fatal:
				m.mayBeUndefined("a poison pointer is promised to be aligned, or not null")
			case p.is(poison):
			case fatal:
				if m.risk |= deps; broken {
					m.undefined("a pointer is null or misaligned, against a promise")
				}
			case broken:
				p = poisonUnless(deps)
			default:
				p.mayPoison(deps)
			}
			r[dst.at+i] = p
		}
	})
	return dst
}

// breaks reports whether a pointer lacks an alignment (or for 0, is null), and what that depends on.
func (m *machine) breaks(p cell, align uint64) (bool, depSet) {
	deps := p.depends()
	if p.is(pointer) {
		o := m.object(p.ref)
		settled := o.holds(p.bits, 0) && !o.mayBeNull()
		if align != 0 {
			settled = align <= o.align
		}
		switch {
		case settled:
		case o.placed, m.process != nil && (o.exposed || align == 0):
			m.relied |= OnAddress
		case align != 0 && !o.exposed:
			return true, deps // Nothing keeps the object from lying where this is so.
		default:
			deps |= unknown
		}
	}
	if align == 0 {
		return p.bits == 0, deps
	}
	return p.bits&(align-1) != 0, deps
}

func (c *compiler) dereferenceable(v value, size uint64, orNull bool) {
	returned := c.at != nil && c.at.Op == ir.Ret
	c.do(value{}, func(m *machine, _ *step, r []cell) {
		for _, p := range v.in(r) {
			if returned && m.ownStack(&p) {
				m.undefined("a result that is to be dereferenceable points to the function's own stack")
			}
			if !orNull || !p.plain() || p.bits != 0 {
				m.dereferenceable(&p, size)
			}
		}
	})
}

func (m *machine) dereferenceable(p *cell, size uint64) {
	if stopped := m.stopped; size != 0 && m.locate(p, size, 1) == nil && !stopped {
		m.reason = "a pointer is not dereferenceable as promised: " + m.reason
	}
}

// finish emits what compute does, and then the checks of the instruction's metadata and of the given attributes.
func (c *compiler) finish(in *ir.Instr, attrs ir.Attrs, dst value, compute func(dst value)) {
	metadata := meaning.MetadataAttrs(in)
	if len(metadata)+len(attrs) == 0 || len(dst.parts) == 0 {
		compute(dst)
		return
	}
	raw := c.temp(dst.ty)
	compute(raw)
	c.move(dst, c.promised(c.promised(raw, metadata, c.options.Release < meaning.MetadataMakesPoison), attrs, false))
}
