package convert

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
)

// withOperands returns k with convert applied to each operand; k itself if none changes.
func withOperands(k *ir.Const, convert func(ir.Value) ir.Value) *ir.Const {
	operands := k.Operands()
	var changed []ir.Value
	for i, operand := range operands {
		v := convert(operand)
		if v != operand && changed == nil {
			changed = slices.Clone(operands)
		}
		if changed != nil {
			changed[i] = v
		}
	}
	if changed == nil {
		return k
	}
	return &ir.Const{Kind: k.Kind, Ty: k.Ty, Elems: changed}
}

// copyExpr returns a detached copy of a constant expression, with convert applied to each operand.
func copyExpr(k *ir.Const, convert func(ir.Value) ir.Value) *ir.Instr {
	expr := ir.NewMapping().Instr(k.Expr)
	for i, operand := range expr.Args() {
		expr.SetArg(i, convert(operand))
	}
	return expr
}

// constant respells v if it is a constant. Expressions that the release has removed stay.
func (c *converter) constant(v ir.Value) ir.Value {
	k, ok := v.(*ir.Const)
	if !ok {
		return v
	}
	c.checkType(k.Ty)
	switch {
	case k.Kind == ir.NoCFIConst && c.release < 14:
		return k.Elems[0]
	case k.Kind == ir.PtrAuthConst && (c.release < 19 || c.release < 22 && len(k.Elems) > 4):
		c.lose("such ptrauth constant")
	case k.Kind == ir.ExprConst:
		expr := copyExpr(k, c.constant)
		c.operation(expr)
		if expr.Op == ir.GetElementPtr && c.release < 19 {
			expr.InRange = nil
		} else if expr.Op == ir.GetElementPtr {
			expr.Indices = nil
		}
		return ir.ConstExpr(expr)
	}
	return withOperands(k, c.constant)
}

// lastAsConstant returns the last release in which op can be a constant expression.
func lastAsConstant(op ir.Opcode) ir.Release {
	switch op {
	case ir.UDiv, ir.SDiv, ir.URem, ir.SRem, ir.FAdd, ir.FSub, ir.FMul, ir.FDiv, ir.FRem, ir.ExtractValue, ir.InsertValue:
		return 14
	case ir.FNeg:
		return 15
	case ir.Select:
		return 16
	case ir.And, ir.Or, ir.LShr, ir.AShr, ir.ZExt, ir.SExt, ir.FPTrunc, ir.FPExt, ir.FPToUI, ir.FPToSI, ir.UIToFP, ir.SIToFP:
		return 17
	case ir.Shl, ir.ICmp, ir.FCmp:
		return 18
	case ir.Mul:
		return 20
	}
	return ir.Latest
}

// removedOp returns an opcode in the constant v that the release no longer has, or 0.
func (c *converter) removedOp(v ir.Value) ir.Opcode {
	k, ok := v.(*ir.Const)
	if !ok {
		return 0
	}
	if k.Kind == ir.ExprConst && lastAsConstant(k.Expr.Op) < c.release {
		return k.Expr.Op
	}
	for _, operand := range k.Operands() {
		if op := c.removedOp(operand); op != 0 {
			return op
		}
	}
	return 0
}

// expandOperand computes operand i with instructions, if the release no longer has it as a constant.
func (c *converter) expandOperand(in *ir.Instr, i int) {
	op := c.removedOp(in.Arg(i))
	if op == 0 {
		return
	}
	at := placeFor(in, i)
	if at.Op.IsPad() {
		c.lose("constant expression %v", op)
		return
	}
	setOperand(in, i, c.expand(in.Arg(i), ir.Before(at)))
}

// placeFor returns the instruction before which operand i of in can be computed.
func placeFor(in *ir.Instr, i int) *ir.Instr {
	if in.Op == ir.Phi {
		return in.Incoming()[i].Terminator()
	}
	return in
}

// setOperand sets operand i, and in a phi the other entries for the same block, which must agree.
func setOperand(in *ir.Instr, i int, v ir.Value) {
	if in.SetArg(i, v); in.Op != ir.Phi {
		return
	}
	for j, from := range in.Incoming() {
		if from == in.Incoming()[i] {
			in.SetArg(j, v)
		}
	}
}

func (c *converter) expand(v ir.Value, b *ir.Builder) ir.Value {
	op := c.removedOp(v)
	if op == 0 {
		return v
	}
	k := v.(*ir.Const)
	var whole ir.Value = ir.Poison(k.Ty)
	switch k.Kind {
	case ir.ExprConst:
		in := copyExpr(k, func(operand ir.Value) ir.Value { return c.expand(operand, b) })
		if in.InRange = nil; in.Op == ir.GetElementPtr {
			in.Indices = nil
		}
		b.Block.Insert(in, b.Before)
		return in
	case ir.SplatConst:
		first := b.InsertElement(whole, c.expand(k.Elems[0], b), ir.Zero(ir.I32))
		return b.Shuffle(first, whole, make([]int, k.Ty.Len))
	case ir.AggregateConst:
		for i, elem := range k.Elems {
			if k.Ty.IsVector() {
				whole = b.InsertElement(whole, c.expand(elem, b), ir.ConstInt(ir.I32, int64(i)))
			} else {
				whole = b.InsertValue(whole, c.expand(elem, b), i)
			}
		}
		return whole
	}
	c.lose("constant expression %v", op)
	return v
}
