package interp

import (
	"github.com/irrefute/irrefute/internal/interp/internal/scalar"
	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
)

// gepTerm is one index of a getelementptr, with the size that it is multiplied by.
type gepTerm struct {
	index ir.Value
	scale uint64
}

func (c *compiler) gepTerms(in *ir.Instr) []gepTerm {
	terms := make([]gepTerm, 0, len(in.Args())-1)
	t := in.ElemType
	c.inMemory(t)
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

// inMemory notes that the size of t matters.
func (c *compiler) inMemory(t *ir.Type) {
	t.Contains(func(part *ir.Type) bool {
		c.needs.Scalable = c.needs.Scalable || part.Scalable
		// LLVM rounds its size up to bytes before it multiplies by vscale, and does not say where the lanes then lie.
		if part.Scalable && uint64(part.Len)*c.layout.Bits(part.Elem)%8 != 0 {
			refuse("a value of type %s in memory", part)
		}
		return false
	})
}

// gepPlan is a getelementptr whose indices have the index width.
type gepPlan struct {
	base, dst Value
	indices   []Value
	scales    []uint64
	mul, add  scalar.Op
	flags     ir.Flags
	// zeroIsFine is set if zero indices need no base that is in bounds; nullIsEmpty if no object lies at null.
	zeroIsFine, nullIsEmpty bool
}

func (c *compiler) gep(in *ir.Instr, dst Value) {
	space := dst.Ty.Scalar().AddrSpace
	width := c.layout.IndexBits(space)
	g := &gepPlan{base: c.operand(in.Arg(0)), dst: dst, flags: in.Flags, zeroIsFine: c.options.Release >= meaning.ZeroOffsetIsInBounds}
	g.nullIsEmpty = space == 0 && !c.fn.Source.Attrs.Has(ir.AttrNullPointerIsValid)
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
	direct := c.options.Whole && width == 64 && !dst.Ty.IsVector()
	c.do(dst, func(m *Machine, _ *step, r []mem.Cell) {
		if direct && m.directOffset(g, r) {
			return
		}
		for i := range dst.Parts {
			m.lane = i
			r[dst.at+i] = m.gep(g, r, i)
		}
	})
}

func (m *Machine) gep(g *gepPlan, r []mem.Cell, lane int) mem.Cell {
	p := m.settle(r[g.base.at+lane*g.base.stride()], 0, 0, g.dst.Width())
	if p.Is(mem.Poison) {
		return p
	}
	var total uint64
	deps, doubts, mask := p.Depends(), mem.Choices(0), scalar.Mask(g.add.Out)
	broken, moved, outside := false, false, !m.inBounds(g, &p, &doubts)
	null := g.nullIsEmpty && !p.Is(mem.Pointer) && p.Bits == 0
	for k, v := range g.indices {
		index := r[v.at+lane*v.stride()]
		if !index.Plain() {
			if index = m.AsNumber(m.settle(index, 1+k, 0, g.add.Out)); index.Is(mem.Poison) {
				return index
			}
			p.MayPoison(index.PoisonDepends())
			if index.Loose != 0 {
				p.Loose, p.Deps, p.Marks = mask, p.Deps|index.Deps, p.Marks&^mem.NanSet|index.Marks&mem.Unstable
			}
			deps |= index.Depends()
		}
		offset, scaled := g.mul.Word(&g.mul, index.Bits, g.scales[k], 0)
		sum, summed := g.add.Word(&g.add, total, offset, 0)
		old := p.Bits & mask
		now := (old + offset) & mask
		backwards := offset > mask>>1
		wraps := g.add.Flags.Has(ir.NUW) && now < old || g.add.Flags.Has(ir.NSW) && offset != 0 && now < old != backwards
		broken = broken || scaled != scalar.OK || summed != scalar.OK || wraps
		total, moved, p.Bits = sum, moved || index.Bits != 0, p.Bits&^mask|now
		outside = outside || null && p.Bits != 0 || !m.inBounds(g, &p, &doubts)
	}
	if p.Loose != 0 && moved {
		p.Loose |= mask
	}
	switch {
	case g.flags == 0:
	case outside && g.flags.Has(ir.InBounds) && (moved || !g.zeroIsFine):
		return mem.PoisonUnless(deps)
	case broken:
		return mem.PoisonUnless(deps | doubts)
	case moved:
		p.MayPoison(deps | doubts)
	default:
		p.MayPoison(deps)
	}
	return p
}

// inBounds reports whether p lies in its object or at its end. It adds to doubts
// if the flags of the getelementptr hold only for some addresses of objects.
func (m *Machine) inBounds(g *gepPlan, p *mem.Cell, doubts *mem.Choices) bool {
	if g.flags == 0 {
		return true
	}
	if !p.Is(mem.Pointer) {
		// Some object that the input does not list may lie at a bare address.
		*doubts |= mem.Unknown & Whether(g.flags.Has(ir.InBounds) && m.process == nil)
		return true
	}
	o := m.Object(p.Ref)
	if o.Kind == callerObject || o.Kind == WorldObject {
		m.Relied |= runs.OnCallerMemory
	}
	if o.holds(p.Bits, 0) {
		return true
	}
	unbounded := p.Is(mem.Wild) || o.Kind == SymbolObject && o.Symbol.IsDeclaration() && o.Size == 0
	if m.Relied |= runs.OnAddress; (!o.Placed || unbounded) && m.process == nil {
		*doubts |= mem.Unknown
	}
	return unbounded
}
