package asm

import "github.com/irrefute/irrefute/ir"

func (p *printer) typed(v ir.Value) *printer { return p.typ(v.Type()).text(" ").value(v) }

func (p *printer) typedList(values []ir.Value) *printer {
	for i, v := range values {
		p.comma(i).typed(v)
	}
	return p
}

func (p *printer) value(v ir.Value) *printer {
	switch v := v.(type) {
	case *ir.Instr:
		p.text("%").localName(v, v.Name, p.current)
	case *ir.Const:
		p.constant(v)
	case *ir.Param:
		p.text("%").localName(v, v.Name, p.current)
	case *ir.Block:
		p.text("%").localName(v, v.Name, v.Parent())
	case *ir.InlineAsm:
		p.text("asm ").textIf(v.SideEffect, "sideeffect ").textIf(v.AlignStack, "alignstack ")
		p.textIf(v.IntelDialect, "inteldialect ").textIf(v.Unwind, "unwind ")
		p.quoted(v.Text).text(", ").quoted(v.Constraints)
	case *ir.MetadataValue:
		p.metadata(v.Metadata)
	case ir.Symbol:
		p.text("@").symbolName(v)
	}
	return p
}

func (p *printer) constant(c *ir.Const) {
	switch c.Kind {
	case ir.IntConst:
		if c.Ty == ir.I1 {
			p.textIf(c.Bits.IsZero(), "false").textIf(!c.Bits.IsZero(), "true")
		} else {
			p.out = appendInteger(p.out, c.Bits)
		}
	case ir.FloatConst:
		p.out = appendFloat(p.out, c.Ty, c.Bits, p.release)
	case ir.ZeroConst:
		p.text(zeroKeyword(c.Ty))
	case ir.UndefConst:
		p.text("undef")
	case ir.PoisonConst:
		p.text("poison")
	case ir.AggregateConst:
		p.aggregate(c)
	case ir.SplatConst:
		p.splat(c)
	case ir.StringConst:
		p.text("c").quoted(c.Bytes)
	case ir.ExprConst:
		p.opcode(c.Expr)
		if r := c.Expr.InRange; r != nil {
			p.text(" inrange(").bounds(*r).text(")")
		}
		p.text(" (").operation(c.Expr, inExpression).text(")")
	case ir.BlockAddressConst:
		p.text("blockaddress(").value(c.Elems[0]).text(", ").value(c.Elems[1]).text(")")
	case ir.DSOLocalConst:
		p.text("dso_local_equivalent ").value(c.Elems[0])
	case ir.NoCFIConst:
		p.text("no_cfi ").value(c.Elems[0])
	case ir.PtrAuthConst:
		p.text("ptrauth (").typedList(c.Elems).text(")")
	}
}

func zeroKeyword(t *ir.Type) string {
	switch t.Kind {
	case ir.PointerKind:
		return "null"
	case ir.TokenKind:
		return "none"
	}
	return "zeroinitializer"
}

func (p *printer) aggregate(c *ir.Const) {
	switch t := c.Ty; t.Kind {
	case ir.ArrayKind:
		p.text("[").typedList(c.Elems).text("]")
	case ir.VectorKind:
		p.text("<").typedList(c.Elems).text(">")
	default:
		some := len(c.Elems) > 0
		p.textIf(t.Packed, "<").text("{").textIf(some, " ").typedList(c.Elems)
		p.textIf(some, " ").text("}").textIf(t.Packed, ">")
	}
}

func (p *printer) splat(c *ir.Const) {
	t, lane := c.Ty, c.Elems[0]
	switch {
	case p.release >= 18, !t.Scalable && t.Len > MaxMaskLanes: // too long to write out
		p.text("splat (").typed(lane).text(")")
	case t.Scalable:
		p.text("shufflevector (").typ(t).text(" insertelement (").typ(t).text(" poison, ").typed(lane).text(", i32 0), ")
		p.typ(t).text(" poison, ").typ(t.WithScalar(ir.I32)).text(" zeroinitializer)")
	default:
		p.text("<")
		for i := range t.Len {
			p.comma(i).typed(lane)
		}
		p.text(">")
	}
}
