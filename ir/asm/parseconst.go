package asm

import (
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

func (p *parser) typedConstant() ir.Value { return p.constant(p.valueType()) }

// constant reads a constant or a symbol of type t.
func (p *parser) constant(t *ir.Type) ir.Value {
	at := p.tok
	switch at.kind {
	case tInt:
		p.requireType(t.IsInt() || t.IsByte(), t)
		return p.intConstant(t, p.integer(p.take(), t.Bits))
	case tFloat:
		p.requireType(t.IsFloat(), t)
		return ir.ConstBits(t, p.float(p.take(), t))
	case tGlobal, tGlobalID:
		p.requireType(t.IsPointer(), t)
		return p.symbol(p.take(), t)
	case '[', '<', '{':
		return p.aggregate(t)
	}
	if c := p.wordConstant(t); c != nil {
		return c
	}
	c := p.compound(t)
	if c.Ty != t && (!t.IsPointer() || t.Elem != nil || !ir.SameShape(c.Ty, t)) {
		p.failAt(at, "this constant has type %v, but is used as %v", c.Ty, t)
	}
	return c
}

// requireType fails, unless ok, because the constant that starts here cannot have type t.
func (p *parser) requireType(ok bool, t *ir.Type) {
	if !ok {
		p.unexpected("a value of type " + t.String())
	}
}

func (p *parser) intConstant(t *ir.Type, n num.Int) *ir.Const {
	slot := &p.ints[(n.Uint64()+uint64(t.Bits)*37)%uint64(len(p.ints))]
	if c := *slot; c == nil || c.Ty != t || !c.Bits.Eq(n) {
		*slot = ir.ConstBits(t, n)
	}
	return *slot
}

// wordConstant reads a constant that is one word, or returns nil.
func (p *parser) wordConstant(t *ir.Type) *ir.Const {
	var c *ir.Const
	ok := t != ir.Label && t != ir.MetadataType
	switch word := p.word(); word {
	case "true", "false":
		c, ok = p.intConstant(ir.I1, num.FromBool(word == "true")), t == ir.I1
	case "null":
		c, ok = ir.Zero(t), t.IsPointer()
	case "none":
		c, ok = ir.Zero(t), t == ir.Token
	case "zeroinitializer":
		c = ir.Zero(t)
	case "undef":
		c = ir.Undef(t)
	case "poison":
		c = ir.Poison(t)
	default:
		return nil
	}
	p.requireType(ok, t)
	p.next()
	return c
}

// withElems returns a constant that is made of the operands from position mark on.
func (p *parser) withElems(kind ir.ConstKind, t *ir.Type, mark int) *ir.Const {
	c := &ir.Const{Kind: kind, Ty: t, Elems: p.cut(mark)}
	for i, elem := range c.Elems {
		hold(&c.Elems[i], elem)
	}
	return c
}

func (p *parser) aggregate(t *ir.Type) *ir.Const {
	p.enter()
	defer p.leave()
	at := p.tok
	opening, closing := tokenKind('{'), tokenKind('}')
	switch {
	case t.Kind == ir.ArrayKind:
		opening, closing = '[', ']'
	case t.IsVector():
		opening, closing = '<', '>'
	case t.Packed:
		p.expect('<')
	}
	p.requireType(p.tok.kind == opening && (t.IsAggregate() || t.IsVector()) && !t.Scalable && !t.Opaque, t)
	p.next()
	mark := len(p.operands)
	p.list(closing, func() {
		i, at := len(p.operands)-mark, p.tok
		if i == t.Members() {
			p.fail("%v has only %d members", t, i)
		}
		if has := p.typ(); has != t.Member(i) {
			p.failAt(at, "member %d of %v has type %v, not %v", i, t, t.Member(i), has)
		}
		p.push(p.constant(t.Member(i)))
	})
	if t.Packed {
		p.expect('>')
	}
	if n := len(p.operands) - mark; n != t.Members() {
		p.failAt(at, "%v has %d members, not %d", t, uint64(t.Members()), n)
	}
	return p.withElems(ir.AggregateConst, t, mark)
}

// compound reads a constant that starts with a keyword and has operands.
// Those that spell out their own type ignore t.
func (p *parser) compound(t *ir.Type) *ir.Const {
	p.enter()
	defer p.leave()
	mark := len(p.operands)
	switch word := p.word(); word {
	case "c":
		p.next()
		c := ir.ConstString(p.str())
		if t.Kind == ir.ArrayKind && t.Elem == ir.Byte(8) {
			c.Ty = ir.Array(len(c.Bytes), t.Elem)
		}
		return c
	case "splat":
		p.requireType(t.IsVector(), t)
		p.next()
		p.expect('(')
		at := p.tok
		if p.typ() != t.Elem {
			p.failAt(at, "the lanes of %v have type %v", t, t.Elem)
		}
		lane := p.constant(t.Elem)
		p.expect(')')
		if c, ok := lane.(*ir.Const); ok && c.Kind == ir.ZeroConst {
			return ir.Zero(t)
		}
		p.push(lane)
		return p.withElems(ir.SplatConst, t, mark)
	case "blockaddress":
		p.requireType(t.IsPointer(), t)
		return p.blockAddress(t)
	case "dso_local_equivalent", "no_cfi":
		p.requireType(t.IsPointer(), t)
		p.next()
		p.push(p.symbol(p.globalName(), t))
		if word == "no_cfi" {
			return p.withElems(ir.NoCFIConst, t, mark)
		}
		return p.withElems(ir.DSOLocalConst, t, mark)
	case "ptrauth":
		p.requireType(t.IsPointer(), t)
		p.next()
		p.expect('(')
		p.list(')', func() { p.push(p.typedConstant()) })
		return p.withElems(ir.PtrAuthConst, t, mark)
	}
	return p.expression()
}

func (p *parser) globalName() token {
	if p.tok.kind != tGlobal && p.tok.kind != tGlobalID {
		p.unexpected("a name that starts with @")
	}
	return p.take()
}

func (p *parser) localName() token {
	if p.tok.kind != tLocal && p.tok.kind != tLocalID {
		p.unexpected("a name that starts with %")
	}
	return p.take()
}

func (p *parser) blockAddress(t *ir.Type) *ir.Const {
	p.next()
	p.expect('(')
	function := p.globalName()
	p.expect(',')
	c := &ir.Const{Kind: ir.BlockAddressConst, Ty: t}
	p.useBlock(function, p.localName(), func(b *ir.Block) { c.Elems = []ir.Value{b.Parent(), b} })
	p.expect(')')
	return c
}

// expression reads a constant expression of any release.
func (p *parser) expression() *ir.Const {
	op := opcodes[p.word()]
	if op < ir.FNeg || op == ir.Phi || op == ir.Freeze || op > ir.InsertValue && op != ir.GetElementPtr {
		p.unexpected("a value")
	}
	p.next()
	flags, pred := p.flags(op), p.predicate(op)
	var inRange *num.Range
	if op == ir.GetElementPtr && p.acceptWord("inrange") {
		inRange = new(p.bounds(64))
	}
	p.expect('(')
	expr := watch(p.operation(op, inExpression))
	p.expect(')')
	expr.Flags, expr.Pred, expr.InRange = flags, pred, inRange
	if lane := splatLane(expr); lane != nil {
		p.push(lane)
		return p.withElems(ir.SplatConst, expr.Type(), len(p.operands)-1)
	}
	return ir.ConstExpr(expr)
}

// bounds reads (low, high).
func (p *parser) bounds(width int) num.Range {
	p.expect('(')
	return p.boundsAfterOpening(width)
}

func (p *parser) boundsAfterOpening(width int) num.Range {
	low := p.integer(p.need(tInt, "a number"), width)
	p.expect(',')
	high := p.integer(p.need(tInt, "a number"), width)
	p.expect(')')
	return num.Range{Lo: low, Hi: high}
}

// splatLane returns the lane of a scalable splat as releases before 18 spell
// it, and nil for any other expression.
func splatLane(shuffle *ir.Instr) ir.Value {
	if shuffle.Op != ir.ShuffleVector || !shuffle.Type().Scalable || shuffle.Indices[0] != 0 {
		return nil
	}
	c, ok := shuffle.Arg(0).(*ir.Const)
	if !ok || c.Kind != ir.ExprConst || c.Expr.Op != ir.InsertElement || c.Expr.Arg(1).Type() != c.Ty.Elem {
		return nil
	}
	if index, ok := ir.BitsOf(c.Expr.Arg(2)); !ok || !index.IsZero() {
		return nil
	}
	return c.Expr.Arg(1)
}
