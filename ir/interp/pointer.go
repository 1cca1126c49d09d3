package interp

import (
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/interp/internal/scalar"
)

const (
	// zeroOffsetIsInBounds is the first release in which a getelementptr with all-zero indices is never poison.
	zeroOffsetIsInBounds ir.Release = 17
	// comparesAddresses is the first release in which icmp ignores the bits of a pointer above its index width.
	comparesAddresses ir.Release = 22
)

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
	if !o.placed {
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

func (c *compiler) pointerCast(in *ir.Instr, dst value) {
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
				if !p.is(pointer) && m.hidesAddresses() {
					m.mayBeUndefined(addressUsed)
				}
				r[marked.at+i] = p
			}
		})
		from = marked
	}
	c.move(dst, c.resize(from, dst.width(), ir.ZExt, 0))
}

// addrSpaceCast keeps the address, which is one of the mappings that a target may have.
func (c *compiler) addrSpaceCast(dst, from value) {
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
	left, right := a, b
	if c.options.Release >= comparesAddresses {
		width := c.layout.IndexBits(t.Scalar().AddrSpace)
		left, right = c.resize(a, width, ir.ZExt, 0), c.resize(b, width, ir.ZExt, 0)
	}
	c.apply(op, dst, left, right)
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
		if a.kind == symbolObject && a.symbol.Info().Linkage == ir.ExternWeak {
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
	return equality && a.occupies(p.bits) && b.occupies(q.bits) && (!a.mergeable() && !b.mergeable() || a.kind != b.kind)
}

// occupies reports whether no other object can have a byte at this address now.
func (o *object) occupies(address uint64) bool {
	return !o.dead && (o.holds(address, 1) || o.kind == symbolObject && o.symbol.function != nil && address == o.base)
}

// mergeable reports whether the object may share its address with an equal one.
func (o *object) mergeable() bool {
	return o.kind == symbolObject && o.constant && (o.symbol.internal || o.symbol.Info().Unnamed != "")
}
