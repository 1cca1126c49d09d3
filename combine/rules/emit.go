package rules

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
)

// wellTyped reports whether the instruction is valid IR under b. A rule
// applies only at types where all of its instructions are.
func (n *node) wellTyped(b *binding) bool {
	to := n.result.typ.resolve(b)
	var buffer [3]*ir.Type
	args := buffer[:0]
	for _, arg := range n.args {
		t := arg.typ.resolve(b)
		if t == nil || arg.term != nil && !arg.term.wellTyped(b) || arg.isConstant() && t.Scalar().IsPointer() {
			return false
		}
		args = append(args, t)
	}
	if to == nil {
		return false
	}
	if (n.flags | n.optional).Has(ir.Fast) && n.op != ir.FCmp && !to.Scalar().IsFloat() {
		return false
	}
	switch n.op {
	case ir.Call:
		return callIsValid(n.intrinsic, b.layout, to, slices.Clone(args))
	case ir.Select:
		return args[0] == ir.I1 || args[0] == to.WithScalar(ir.I1)
	case ir.ShuffleVector:
		mask := n.mask.resolve(b)
		return !slices.ContainsFunc(mask, func(from int) bool { return from < ir.PoisonLane || from >= 2*args[0].Len }) &&
			(mask == nil || len(mask) == to.Len)
	case ir.GetElementPtr:
		return to.Scalar().IsPointer() && n.elem.resolve(b) != nil &&
			args[1] == to.WithScalar(ir.Int(b.layout.IndexBits(to.Scalar().AddrSpace)))
	case ir.ICmp, ir.FCmp:
		if to != args[0].WithScalar(ir.I1) {
			return false
		}
	}
	return n.takes(b.layout, args[0], to)
}

func (o *operand) isConstant() bool { return o.value != nil && o.value.constant }

// takes reports whether the opcode goes from a first operand of one type to a
// result of the other.
func (n *node) takes(layout *ir.Layout, from, to *ir.Type) bool {
	scalar := from.Scalar()
	switch {
	case n.resizes:
		op := directCast(n.op, from, to)
		return op == 0 || canCast(layout, op, from, to)
	case n.op.IsCast():
		return canCast(layout, n.op, from, to)
	case n.op >= ir.FAdd && n.op <= ir.FRem, n.op == ir.FNeg, n.op == ir.FCmp:
		return scalar.IsFloat()
	case n.op.IsBinary():
		return scalar.IsInt()
	case n.op == ir.ICmp:
		return !scalar.IsFloat()
	}
	return true
}

// canCast holds small formats to what is true of the real ones: the wider has
// every value of the narrower.
func canCast(layout *ir.Layout, op ir.Opcode, from, to *ir.Type) bool {
	return layout.CanCast(op, from, to) &&
		(op != ir.FPExt || formatContains(to, from)) && (op != ir.FPTrunc || formatContains(from, to))
}

func callIsValid(id ir.Intrinsic, layout *ir.Layout, to *ir.Type, args []*ir.Type) bool {
	if !id.Accepts(ir.Func(to, args...)) {
		return false
	}
	switch lane := to.Scalar(); id {
	case ir.BSwap:
		return lane.Bits%16 == 0
	case ir.SCmp, ir.UCmp:
		return lane.Bits > 1 && args[0] == to.WithScalar(args[0].Scalar())
	case ir.PtrMask:
		return args[1] == to.WithScalar(ir.Int(layout.IndexBits(lane.AddrSpace)))
	}
	return true
}

func (m *mask) resolve(b *binding) []int {
	if m.each.eval == nil {
		return b.mask
	}
	lanes := make([]int, m.count.eval(b))
	for b.lane = range lanes {
		lanes[b.lane] = int(m.each.eval(b))
	}
	return lanes
}

// typeOf returns the type of the operand's value, lifted as far as it is.
func (o *operand) typeOf(b *binding) *ir.Type {
	t := o.typ.resolve(b)
	if o.scalar || o.loose && b.scalarCondition {
		return t
	}
	return b.lift(t)
}

// emitter builds a rule's instructions, for a rewrite or for an obligation.
type emitter struct {
	*binding
	at     *ir.Builder
	values []ir.Value // by slot
	// constant gives the value of a term, in every lane of t.
	constant func(term *term, t *ir.Type) ir.Value
}

// operands returns the values that n reads.
func (e *emitter) operands(n *node) []ir.Value {
	args := make([]ir.Value, len(n.args))
	for i, arg := range n.args {
		switch {
		case arg.value != nil:
			args[i] = e.values[arg.value.slot]
		case arg.term != nil:
			args[i] = e.constant(arg.term, arg.typeOf(e.binding))
		case arg.special == ir.PoisonConst:
			args[i] = ir.Poison(arg.typeOf(e.binding))
		default:
			args[i] = ir.Zero(arg.typeOf(e.binding))
		}
	}
	return args
}

// emit builds n, which is not a phi, and returns its result.
func (e *emitter) emit(n *node) ir.Value {
	args, to, op := e.operands(n), e.lift(n.result.typ.resolve(e.binding)), n.op
	if n.resizes {
		op = directCast(op, args[0].Type(), to)
	}
	var in *ir.Instr
	switch op {
	case 0:
		return args[0]
	case ir.Call:
		in = e.at.Intrinsic(n.intrinsic, to, args...)
	case ir.ShuffleVector:
		in = e.at.Shuffle(args[0], args[1], slices.Clone(n.mask.resolve(e.binding)))
	case ir.GetElementPtr:
		in = e.at.GEP(n.elem.resolve(e.binding), args[0], args[1])
	default:
		in = e.at.New(op, to, args...)
	}
	in.Pred, in.Flags = n.pred, n.flags|n.optional&e.flags
	return in
}
