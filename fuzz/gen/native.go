package gen

import (
	"github.com/irrefute/irrefute/backends/targets"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// nativeStep calls up to three of a target's own intrinsics, and may go on with ordinary code.
func (g *generator) nativeStep() {
	for range g.between(1, 3) {
		g.callNative(g.nativeAfter(g.latest()))
	}
	if v := g.latest(); v != nil && !v.Type().Scalable && g.oneIn(3) {
		g.idiom()
	}
}

// nativeAfter returns an intrinsic that most likely can take v.
func (g *generator) nativeAfter(v ir.Value) targets.Sample {
	const tries = 8
	for range tries {
		s := pick(g, g.Native...)
		for _, o := range s.Operands {
			if v == nil || o.Below == 0 && g.fills(v.Type(), o.Type) {
				return s
			}
		}
	}
	return pick(g, g.Native...)
}

// fills reports whether a value of one type can stand for one of another, as it is or as the same register.
func (g *generator) fills(from, to *ir.Type) bool {
	return from == to || from.IsVector() && to.IsVector() && from.Scalable == to.Scalable &&
		from.Elem != ir.I1 && to.Elem != ir.I1 && g.layout.Bits(from) == g.layout.Bits(to)
}

func (g *generator) callNative(s targets.Sample) {
	args, chained := make([]ir.Value, len(s.Operands)), g.latest()
	for first, k := g.intn(len(args)), 0; k < len(args); k++ {
		i := (first + k) % len(args)
		switch o := s.Operands[i]; {
		case o.Below > 0:
			args[i] = g.immediate(o.Type, o.Below)
		case o.Optional && g.may(Poison, 2):
			args[i] = ir.Poison(o.Type)
		case chained != nil && g.fills(chained.Type(), o.Type):
			args[i], chained = g.reinterpret(g.operand(chained.Type()), o.Type), nil
		default:
			args[i] = g.nativeOperand(s, o.Type, args)
		}
	}
	f := g.module.Function(s.Name)
	if f == nil {
		f = g.module.AddFunction(s.Name, ir.Func(s.Result, typesOf(args)...))
	}
	var v ir.Value = g.b.Call(f, args...)
	// The masked form of an instruction is matched from a select.
	if other := pick(g, args...); isFixedVector(s.Result) && other.Type() == s.Result && g.oneIn(3) {
		mask := s.Result.WithScalar(ir.I1)
		var lanes ir.Value = g.constant(mask)
		if !g.oneIn(4) {
			lanes = g.convert(g.operand(s.Result, other), mask)
		}
		v = g.b.Select(lanes, v, pick[ir.Value](g, other, other, ir.Zero(s.Result)))
	}
	g.keep(v)
}

// immediate returns a number below n, which is often one that the function already has.
func (g *generator) immediate(t *ir.Type, n int) ir.Value {
	if g.lastImmediate == 0 || g.lastImmediate >= n || g.coin() {
		g.lastImmediate = pick(g, g.intn(n), g.intn(n), n-1)
	}
	return ir.ConstInt(t, int64(g.lastImmediate))
}

// nativeOperand returns a constant, which folds look for, or a value that may be loaded, since loads are folded into instructions.
func (g *generator) nativeOperand(s targets.Sample, t *ir.Type, others []ir.Value) ir.Value {
	if t.IsInt() && g.coin() { // Two bounds do something special when they are close, or at the end of the range.
		x := pick(g, g.intBits(t.Bits), num.MaxSigned(t.Bits), num.Ones(t.Bits), num.MinSigned(t.Bits), num.Zero(t.Bits))
		for _, other := range others {
			if near, ok := other.(*ir.Const); ok && near.Ty == t {
				x = near.Bits.Add(num.FromInt(t.Bits, int64(g.between(-4, 4))))
			}
		}
		return ir.ConstBits(t, x)
	}
	if g.oneIn(3) {
		return g.constant(t)
	}
	for _, o := range s.Operands { // Few masks can be parameters.
		if t.Scalar() == ir.I1 && o.Type != t && o.WithScalar(ir.I1) == t {
			return g.b.Cmp(g.intPredicate(), g.operand(o.Type), g.operandOrConstant(o.Type, 2))
		}
	}
	if isFixedVector(t) && g.oneIn(4) {
		if o, ok := g.object(g.sizeOf(t), 1, false); ok {
			return g.load(t, o.place)
		}
	}
	return g.operand(t, others...)
}
