package gen

import (
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// A fold is usually right on its own pattern. It goes wrong on what lies one
// step away, and that it fails to turn down; this file takes that step.

// missValue returns a value that stands where v should, or gives v a second use.
func (e *expansion) missValue(v ir.Value) ir.Value {
	if c, ok := v.(*ir.Const); ok {
		return e.missConstant(c)
	}
	t := v.Type()
	_, computed := v.(*ir.Instr)
	switch choice := e.intn(8); {
	case choice < 4 && computed:
		e.reused = append(e.reused, v)
	case choice == 4 && e.has(Poison):
		return e.b.Unary(ir.Freeze, v)
	case choice == 5 && !e.plain:
		e.keep(v)
		return e.fact(t)
	case choice == 6 && computed:
		e.reused = append(e.reused, v)
		return e.again(v)
	case choice == 7 && t.Scalar().IsInt() && e.coin():
		return e.b.Binary(ir.Xor, v, e.identity(t, -1))
	case computed:
	case choice < 2:
		return e.constant(t)
	default:
		return e.operand(t, v)
	}
	return v
}

func (e *expansion) missConstant(c *ir.Const) ir.Value {
	t := c.Ty
	if isFixedVector(t) && t.Len > 1 && !e.oneIn(3) {
		var odd ir.Value
		switch {
		case e.may(Undef, 2):
			odd = ir.Undef(t.Elem)
		case e.has(Poison) && !e.oneIn(4):
			odd = ir.Poison(t.Elem)
		default:
			odd = e.constant(t.Elem)
		}
		return withLane(c, e.intn(t.Len), odd)
	}
	one, sign := num.One(t.Scalar().Bits), num.MinSigned(t.Scalar().Bits)
	switch choice := e.intn(8); {
	case choice < 3 && t.Scalar().IsFloat():
		return adjust(c, sign.Xor)
	case choice < 2:
		return adjust(c, one.Add)
	case choice < 4:
		return adjust(c, one.Neg().Add)
	case choice == 4:
		return adjust(c, pick(e.generator, num.Int.Neg, num.Int.Not, sign.Xor))
	case choice == 5:
		return e.operand(t)
	}
	return e.constant(t)
}

// missCall changes the flags or the operands of c, or returns a sibling of op.
func (e *expansion) missCall(op *operation, c *call) *operation {
	last := len(c.args) - 1
	switch choice := e.intn(6); {
	case choice < 3 && op.siblings != nil:
		if sibling := pick(e.generator, pick(e.generator, op.siblings...)...); e.usable(sibling) {
			return sibling
		}
	case choice == 3 && last > 0 && op.operands[last] == op.operands[last-1] && op.operands[last].isShared():
		c.args[last], c.args[last-1] = c.args[last-1], c.args[last]
	case c.flags != 0:
		c.flags = pick(e.generator, 0, c.flags^(ir.NUW|ir.NSW))
	default:
		c.flagged = true
	}
	return op
}

// again repeats the instruction that computed v, with flags of its own.
func (g *generator) again(v ir.Value) ir.Value {
	in, ok := v.(*ir.Instr)
	if !ok || !in.Op.IsBinary() && !in.Op.IsCast() && !in.Intrinsic().IsPure() {
		return v
	}
	twin := g.b.New(in.Op, in.Type(), append([]ir.Value(nil), in.Args()...)...)
	if in.Call != nil {
		twin.Call = &ir.CallInfo{Sig: in.Call.Sig, RetAttrs: g.promises(in.Type(), 2)}
	}
	if g.coin() {
		in = twin
	}
	in.Flags = g.someFlags(in)
	return twin
}
