package interp

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/interp/internal/scalar"
	"github.com/irrefute/irrefute/ir/meaning"
	"github.com/irrefute/irrefute/ir/num"
)

// addressBits returns how many bits of a pointer of type t are its address.
func (c *compiler) addressBits(t *ir.Type) int {
	if c.options.Release >= meaning.ComparesAddresses {
		return c.layout.IndexBits(t.Scalar().AddrSpace)
	}
	return c.layout.PointerBits(t.Scalar().AddrSpace)
}

// narrow emits the replacement of each pointer in v by one that allows only
// what rules do, and unless within is nil, only at those offsets from it.
func (c *compiler) narrow(v value, rules *param, within *num.Range) {
	c.do(v, func(m *machine, _ *step, r []cell) {
		for i, p := range v.in(r) {
			if !p.is(pointer) {
				continue
			}
			view, ref := m.newOrigin()
			view.object, view.parent, view.rules, view.lasting = m.object(p.ref), m.origins[p.ref], rules, true
			if view.denied = ir.ReadWrite &^ rules.access; within != nil {
				view.address, view.room = p.bits+uint64(within.Lo.Int64()), within.Hi.Sub(within.Lo).Uint64()
			}
			r[v.at+i].ref = ref
		}
	})
}

// keeping returns the rules for a copy of a pointer of which only some parts are kept.
func keeping(parts ir.Capture) *param {
	return &param{access: accessOf(parts), captures: ir.Captures{Other: parts, Ret: parts}}
}

// accessOf returns what may be done through a pointer of which the given parts have been kept.
func accessOf(parts ir.Capture) ir.Access {
	switch parts & ir.CaptureProvenance {
	case ir.CaptureProvenance:
		return ir.ReadWrite
	case ir.CaptureReadProvenance:
		return ir.Read
	}
	return ir.NoAccess
}

// asNumber returns a pointer's address as an integer, and any other cell as it is.
func (m *machine) asNumber(c cell) cell {
	if !c.is(pointer) {
		return c
	}
	o := m.object(c.ref)
	m.observeAddress(c.ref)
	m.relied |= OnAddress
	m.leaks++
	o.exposed = true
	c.marks, c.ref = c.marks&^whole, 0
	if !o.placed && m.process == nil {
		c.loose |= ^(o.align - 1)
		c.deps |= unknown
	}
	return c
}

// pointerDifference subtracts two addresses in one object, which does not depend on where that lies.
func (m *machine) pointerDifference(op *scalar.Op, in *inputs, dst []cell) bool {
	if !in.lanes[0][0].is(pointer) || op.Meaning != scalar.OfOpcode(ir.Sub) || op.Word == nil || op.Flags != 0 {
		return false
	}
	x, y := in.lanes[0][0], in.lanes[1][0]
	if !y.is(pointer) || m.object(x.ref) != m.object(y.ref) || x.depends()|y.depends() != 0 {
		return false
	}
	dst[0] = cell{bits: (x.bits - y.bits) & scalar.Mask(op.Out)}
	return true
}

// pointerOr sets bits of an alloca's address that lie below its alignment. That
// moves the address by the same distance wherever the alloca lies, so the
// integer still remembers its pointer.
func (m *machine) pointerOr(op *scalar.Op, in *inputs, dst []cell) bool {
	if op.Meaning != scalar.OfOpcode(ir.Or) || op.Word == nil {
		return false
	}
	p, set := in.lanes[0][0], in.lanes[1][0]
	if !p.is(pointer) {
		p, set = set, p
	}
	if p.marks != pointer|wild || p.loose != 0 || !set.plain() || op.Flags.Has(ir.Disjoint) && p.bits&set.bits != 0 {
		return false
	}
	// What was promised of a copy of the pointer need not hold of an address that is computed from it.
	if o := m.object(p.ref); o.kind != stackObject || set.bits >= o.align || m.origins[p.ref].parent != nil {
		return false
	}
	m.asNumber(p) // The address is given away, as by any other arithmetic.
	p.bits |= set.bits
	dst[0] = p
	return true
}

func (c *compiler) pointerCast(in *ir.Instr, dst value) {
	c.finish(in, nil, dst, func(dst value) { c.convertPointer(in, dst) })
}

func (c *compiler) convertPointer(in *ir.Instr, dst value) {
	from := c.operand(in.Arg(0))
	if in.Op == ir.AddrSpaceCast {
		c.addrSpaceCast(dst, from)
		return
	}
	space := max(from.ty.Scalar().AddrSpace, dst.ty.Scalar().AddrSpace)
	if c.layout.NonIntegral(space) {
		refuse("a cast between an integer and a non-integral pointer")
	}
	if in.Op != ir.IntToPtr {
		// The integer remembers its pointer, for as long as it is only copied.
		source, marked := from, c.temp(from.ty)
		c.do(marked, func(m *machine, _ *step, r []cell) {
			for i, p := range source.in(r) {
				if p.is(pointer) {
					m.observeAddress(p.ref)
					m.object(p.ref).exposed = true
					p.marks |= wild
				}
				if !p.is(pointer) && m.process == nil && m.hidesAddresses() {
					m.mayBeUndefined(addressUsed)
				}
				r[marked.at+i] = p
			}
		})
		if from = marked; in.Op == ir.PtrToAddr {
			c.narrow(from, keeping(ir.CaptureAddress), nil)
		}
	}
	c.move(dst, c.resize(from, dst.width(), ir.ZExt, 0))
}

// addrSpaceCast keeps the address, which is one of the mappings that a target may have.
func (c *compiler) addrSpaceCast(dst, from value) {
	c.program.castsSpaces = true
	c.do(dst, func(m *machine, _ *step, r []cell) {
		m.relied |= OnAddress
		mask := scalar.Mask(dst.width())
		for i, p := range from.in(r) {
			switch {
			case p.is(undef):
				p = undefCell(dst.width())
			case (p.bits|p.loose)&^mask != 0:
				p = unknownCell(p.bits&mask, dst.width())
			}
			r[dst.at+i] = p
		}
	})
}

func (c *compiler) icmp(in *ir.Instr, dst value) {
	c.equate(in.Pred, in.Flags, dst, c.operand(in.Arg(0)), c.operand(in.Arg(1)))
}

// equate emits a comparison of integers or of pointers.
func (c *compiler) equate(pred ir.Predicate, flags ir.Flags, dst, x, y value) {
	t, op := x.ty, scalar.Op{Meaning: scalar.OfOpcode(ir.ICmp), Pred: pred, Flags: flags}
	if !t.Scalar().IsPointer() {
		c.apply(op, dst, x, y)
		return
	}
	a, b := c.temp(t), c.temp(t)
	equality := pred == ir.EQ || pred == ir.NE
	simple := !pred.IsSigned() && flags == 0
	c.do(value{}, func(m *machine, _ *step, r []cell) {
		for i := range x.parts {
			p, q := r[x.at+i], r[y.at+i]
			if simple && m.comparable(&p, &q, equality) {
				p, q = cell{bits: p.bits}, cell{bits: q.bits}
			}
			r[a.at+i], r[b.at+i] = p, q
		}
	})
	width := c.addressBits(t)
	c.apply(op, dst, c.resize(a, width, ir.ZExt, 0), c.resize(b, width, ir.ZExt, 0))
}

// comparable reports whether two pointers compare in the same way wherever their objects lie.
func (m *machine) comparable(p, q *cell, equality bool) bool {
	if (p.marks|q.marks)&^(pointer|wild) != 0 || p.loose|q.loose != 0 {
		return false
	}
	if !p.is(pointer) {
		p, q = q, p
	}
	if !p.is(pointer) {
		return true
	}
	a := m.object(p.ref)
	if !q.is(pointer) {
		if a.mayBeNull() {
			m.relied |= OnAddress
		}
		return q.bits == 0 && a.holds(p.bits, 0)
	}
	b := m.object(q.ref)
	if a == b {
		return equality || a.holds(p.bits, 0) && a.holds(q.bits, 0)
	}
	if !a.local() && !b.local() {
		m.relied |= OnAddress
	}
	if (a.interchangeable() && b.constant || b.interchangeable() && a.constant) && m.mayHoldTheSame(a, b) {
		m.mayBeUndefined("a constant that is unnamed_addr may share its address with another")
	}
	return equality && a.occupies(p.bits) && b.occupies(q.bits) && (!a.mergeable() && !b.mergeable() || a.kind != b.kind)
}

func (m *machine) mayHoldTheSame(a, b *object) bool {
	known := func(o *object) bool {
		return o.symbol.variable != nil && !isInput(o.symbol.variable) && o.size <= uint64(m.program.options.Memory)
	}
	return a.size == b.size && (!known(a) || !known(b) || slices.Equal(a.symbol.initializer().bytes, b.symbol.initializer().bytes))
}

// mayBeNull reports whether on some input the object's address is null.
func (o *object) mayBeNull() bool {
	return o.offSpace || o.kind == symbolObject && (o.symbol.Info().Linkage == ir.ExternWeak || o.symbol.Type().AddrSpace != 0)
}

// occupies reports whether no other object can have a byte at this address now.
func (o *object) occupies(address uint64) bool {
	return !o.dead && (o.holds(address, 1) || o.kind == symbolObject && o.symbol.function != nil && address == o.base)
}

// mergeable reports whether the object may share its address with an equal one.
func (o *object) mergeable() bool {
	return o.kind == symbolObject && o.constant && (o.symbol.internal || o.symbol.Info().Unnamed != "" && o.symbol.variable != nil && !isInput(o.symbol.variable))
}
