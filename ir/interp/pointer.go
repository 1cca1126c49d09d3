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
	if op.Meaning != scalar.OfOpcode(ir.Sub) || op.Word == nil || op.Flags != 0 {
		return false
	}
	x, y := in.lanes[0][0], in.lanes[1][0]
	if !x.is(pointer) || !y.is(pointer) || m.object(x.ref) != m.object(y.ref) || x.depends()|y.depends() != 0 {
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

// gepTerm is one index of a getelementptr, with the size that it is multiplied by.
type gepTerm struct {
	index ir.Value
	scale uint64
}

func (c *compiler) gepTerms(in *ir.Instr) []gepTerm {
	terms := make([]gepTerm, 0, len(in.Args())-1)
	t := in.ElemType
	c.needs.Scalable = c.needs.Scalable || t.Contains(isScalable)
	for i, index := range in.Args()[1:] {
		switch {
		case i == 0:
		case t.Kind == ir.StructKind:
			field, _ := ir.BitsOf(index)
			offset := c.layout.FieldOffset(t, int(field.Uint64()))
			terms, t = append(terms, gepTerm{ir.ConstInt(ir.I64, int64(offset)), 1}), t.Member(int(field.Uint64()))
			continue
		case t.IsVector() && c.layout.Bits(t.Elem) != 8*c.layout.AllocSize(t.Elem):
			refuse("getelementptr into a vector of padded elements")
		default:
			t = t.Elem
		}
		terms = append(terms, gepTerm{index, c.layout.AllocSize(t)})
	}
	return terms
}

func isScalable(t *ir.Type) bool { return t.Scalable }

// gepPlan is a getelementptr whose indices have the index width.
type gepPlan struct {
	base, dst value
	indices   []value
	scales    []uint64
	mul, add  scalar.Op
	flags     ir.Flags
	// zeroIsFine is set if zero indices need no base that is in bounds; nullIsEmpty if no object lies at null.
	zeroIsFine, nullIsEmpty bool
}

func (c *compiler) gep(in *ir.Instr, dst value) {
	space := dst.ty.Scalar().AddrSpace
	width := c.layout.IndexBits(space)
	g := &gepPlan{base: c.operand(in.Arg(0)), dst: dst, flags: in.Flags, zeroIsFine: c.options.Release >= zeroOffsetIsInBounds}
	g.nullIsEmpty = space == 0 && !c.fn.source.Attrs.Has(ir.AttrNullPointerIsValid)
	wrap := in.Flags & ir.NUW
	if in.Flags.Has(ir.InBounds | ir.NUSW) {
		wrap |= ir.NSW
	}
	g.mul = scalar.Op{Meaning: scalar.OfOpcode(ir.Mul), In: [3]int{width, width}, Out: width, Flags: wrap}
	g.add = g.mul
	g.add.Meaning = scalar.OfOpcode(ir.Add)
	g.mul.Prepare()
	g.add.Prepare()
	for _, term := range c.gepTerms(in) {
		if bits, ok := scalarBits(term.index); ok && bits.Width() < width {
			term.index = ir.ConstBits(ir.Int(width), bits.SExt(width))
		}
		g.indices = append(g.indices, c.resize(c.operand(term.index), width, ir.SExt, wrap))
		g.scales = append(g.scales, term.scale&scalar.Mask(width))
	}
	c.do(dst, func(m *machine, _ *step, r []cell) {
		for i := range dst.parts {
			m.lane = i
			r[dst.at+i] = m.gep(g, r, i)
		}
	})
}

func (m *machine) gep(g *gepPlan, r []cell, lane int) cell {
	p := m.settle(r[g.base.at+lane*g.base.stride()], 0, 0, g.dst.width())
	if p.is(poison) {
		return p
	}
	var total uint64
	deps, doubts, mask := p.depends(), depSet(0), scalar.Mask(g.add.Out)
	broken, moved, outside := false, false, !m.inBounds(g, &p, &doubts)
	null := g.nullIsEmpty && !p.is(pointer) && p.bits == 0
	for k, v := range g.indices {
		index := r[v.at+lane*v.stride()]
		if !index.plain() {
			if index = m.asNumber(m.settle(index, 1+k, 0, g.add.Out)); index.is(poison) {
				return index
			}
			p.mayPoison(index.poisonDepends())
			if index.loose != 0 {
				p.loose, p.deps, p.marks = mask, p.deps|index.deps, p.marks&^nanSet|index.marks&unstable
			}
			deps |= index.depends()
		}
		offset, scaled := g.mul.Word(&g.mul, index.bits, g.scales[k], 0)
		sum, summed := g.add.Word(&g.add, total, offset, 0)
		old := p.bits & mask
		now := (old + offset) & mask
		backwards := offset > mask>>1
		wraps := g.add.Flags.Has(ir.NUW) && now < old || g.add.Flags.Has(ir.NSW) && offset != 0 && now < old != backwards
		broken = broken || scaled != scalar.OK || summed != scalar.OK || wraps
		total, moved, p.bits = sum, moved || index.bits != 0, p.bits&^mask|now
		outside = outside || null && p.bits != 0 || !m.inBounds(g, &p, &doubts)
	}
	if p.loose != 0 && moved {
		p.loose |= mask
	}
	switch {
	case g.flags == 0:
	case outside && g.flags.Has(ir.InBounds) && (moved || !g.zeroIsFine):
		return poisonUnless(deps)
	case broken:
		return poisonUnless(deps | doubts)
	case moved:
		p.mayPoison(deps | doubts)
	default:
		p.mayPoison(deps)
	}
	return p
}

// inBounds reports whether p lies in its object or at its end. It adds to doubts
// if the flags of the getelementptr hold only for some addresses of objects.
func (m *machine) inBounds(g *gepPlan, p *cell, doubts *depSet) bool {
	if g.flags == 0 {
		return true
	}
	if !p.is(pointer) {
		// Some object that the input does not list may lie at a bare address.
		*doubts |= unknown & whether(g.flags.Has(ir.InBounds))
		return true
	}
	o := m.object(p.ref)
	if o.kind == callerObject || o.kind == worldObject {
		m.relied |= OnCallerMemory
	}
	if o.holds(p.bits, 0) {
		return true
	}
	unbounded := p.is(wild) || o.kind == symbolObject && o.symbol.IsDeclaration() && o.size == 0
	if m.relied |= OnAddress; !o.placed || unbounded {
		*doubts |= unknown
	}
	return unbounded
}
