package fold

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// maxLanes keeps a huge zeroinitializer from being spelled out lane by lane.
const maxLanes = 1024

// Instr returns the constant that an instruction in a function computes from
// constant operands, or nil.
func Instr(in *ir.Instr) *ir.Const {
	args := Operands(in)
	if in.Type().Scalable {
		return splatResult(in, args)
	}
	if len(args) == 0 || slices.ContainsFunc(args, func(v ir.Value) bool { return !isPlain(v) }) {
		return nil
	}
	if t := in.Type(); t.Lanes(1) > maxLanes || t.IsAggregate() {
		return nil
	}
	f := in.Parent().Parent()
	switch {
	case in.Op.IsCast():
		return Cast(f, in.Op, args[0].(*ir.Const), in.Type())
	case in.Op == ir.ExtractElement || in.Op == ir.InsertElement || in.Op == ir.ShuffleVector:
		return moveLanes(in)
	case in.Op == ir.Call && !in.Intrinsic().IsPure():
		return nil
	case in.Op.IsBinary() || in.Op == ir.FNeg || in.Op == ir.ICmp || in.Op == ir.FCmp ||
		in.Op == ir.Select || in.Op == ir.Freeze || in.Op == ir.Call:
		return lanewise(f, OpOf(in), in.Type(), args)
	}
	return nil
}

// splatResult folds an operation that works lane by lane on scalable vectors whose lanes are all one number.
func splatResult(in *ir.Instr, args []ir.Value) *ir.Const {
	isLanewise := in.Op.IsBinary() || in.Op.IsCast() || in.Op == ir.FNeg || in.Op == ir.ICmp || in.Op == ir.FCmp || in.Op == ir.Select ||
		in.Op == ir.Freeze || in.Op == ir.Call && in.Intrinsic().IsPure()
	var lanes []ir.Value
	for _, arg := range args {
		bits, same := ir.BitsOf(arg)
		if t := arg.Type(); !same || t.Scalar().IsPointer() || t.IsVector() && t.Len != in.Type().Len || !t.IsVector() && in.Op.IsCast() {
			return nil
		}
		lanes = append(lanes, ir.ConstBits(arg.Type().Scalar(), bits))
	}
	if !isLanewise || len(args) == 0 || !args[0].Type().Scalable || in.Type().Scalar().IsPointer() {
		return nil
	}
	switch lane := lanewise(in.Parent().Parent(), OpOf(in), in.Type().Scalar(), lanes); {
	case lane == nil:
		return nil
	case lane.Kind == ir.PoisonConst:
		return ir.Poison(in.Type())
	default:
		return ir.Splat(in.Type(), lane)
	}
}

// Cast returns the result of a cast of c in the function f, or nil.
func Cast(f *ir.Function, code ir.Opcode, c *ir.Const, to *ir.Type) *ir.Const {
	layout, from := f.Module().Layout, c.Ty.Scalar()
	switch scalar := to.Scalar(); {
	case !isPlain(c) || to.Lanes(1) > maxLanes || !scalar.IsInt() && !scalar.IsFloat() && !scalar.IsPointer():
		return nil
	case c.Kind == ir.PoisonConst:
		return ir.Poison(to)
	case from.IsPointer() && scalar.IsInt() && c.Kind == ir.ZeroConst && !layout.NonIntegral(from.AddrSpace):
		return ir.Zero(to)
	case from.IsPointer() || scalar.IsPointer():
		return nil
	case c.Ty.Lanes(1) != to.Lanes(1):
		return reshape(c, to, layout.BigEndian)
	}
	return lanewise(f, Op{Code: code, From: from, To: to.Scalar()}, to, []ir.Value{c})
}

// PlainFloats reports whether float arithmetic in f is IEEE arithmetic in the
// default environment, with subnormals kept.
func PlainFloats(f *ir.Function) bool {
	return !f.Attrs.FlushesSubnormals() && !f.Attrs.Has(ir.AttrStrictFP)
}

// isPlain reports whether v is a scalar or fixed vector that holds no address
// and no expression.
func isPlain(v ir.Value) bool {
	c, ok := v.(*ir.Const)
	if !ok || c.Ty.Scalable || c.Ty.IsAggregate() || c.Ty.Lanes(1) > maxLanes || c.Ty.Scalar().Kind == ir.PPCFP128Kind {
		return false
	}
	switch c.Kind {
	case ir.IntConst, ir.FloatConst, ir.ZeroConst, ir.UndefConst, ir.PoisonConst:
		return true
	case ir.AggregateConst, ir.SplatConst:
		return !slices.ContainsFunc(c.Elems, func(lane ir.Value) bool { return !isPlain(lane) })
	}
	return false
}

// laneOf returns lane i of a plain constant. A scalar is all its lanes.
func laneOf(v ir.Value, i int) *ir.Const {
	c := v.(*ir.Const)
	if c.Ty.IsVector() {
		return c.Member(i).(*ir.Const)
	}
	return c
}

func bitsOf(lane *ir.Const) num.Int {
	if lane.Kind == ir.IntConst || lane.Kind == ir.FloatConst {
		return lane.Bits
	}
	return num.Zero(lane.Ty.Bits)
}

// Gather returns the constant of type t whose lanes are given, in its shortest form.
func Gather(t *ir.Type, lanes []ir.Value) *ir.Const {
	if !t.IsVector() {
		return lanes[0].(*ir.Const)
	}
	whole := ir.Aggregate(t, lanes...)
	if bits, same := ir.BitsOf(whole); same && bits.IsZero() {
		return ir.Zero(t)
	} else if same {
		return ir.Splat(t, lanes[0])
	}
	return whole
}

func lanewise(f *ir.Function, op Op, t *ir.Type, args []ir.Value) *ir.Const {
	for _, arg := range args {
		if arg.Type().Scalar().Bits == 0 || op.To.Bits == 0 {
			return nil
		}
	}
	if (op.From.IsFloat() || op.To.IsFloat()) && !PlainFloats(f) {
		return nil
	}
	lanes := make([]ir.Value, t.Lanes(1))
	bits := make([]num.Int, len(args))
	for i := range lanes {
		poison := false
		for j, arg := range args {
			if arg.Type().IsVector() && arg.Type().Len != len(lanes) {
				return nil
			}
			lane := laneOf(arg, i)
			bits[j] = bitsOf(lane)
			unchosen := op.Code == ir.Select && j > 0 && bits[0].IsZero() == (j == 1)
			poison = poison || lane.Kind == ir.PoisonConst && !unchosen && op.Code != ir.Freeze
		}
		result, outcome := op.Lane(bits...)
		switch {
		case outcome == Unknown:
			return nil
		case outcome == Poison || poison:
			lanes[i] = ir.Poison(op.To)
		default:
			lanes[i] = ir.ConstBits(op.To, result)
		}
	}
	return Gather(t, lanes)
}

// reshape is a bitcast that changes the number of lanes. Poison lanes become zero.
func reshape(c *ir.Const, to *ir.Type, bigEndian bool) *ir.Const {
	part := func(i, n int) int {
		if bigEndian {
			return n - 1 - i
		}
		return i
	}
	n := c.Ty.Lanes(1)
	whole := bitsOf(laneOf(c, part(0, n)))
	for i := 1; i < n; i++ {
		whole = bitsOf(laneOf(c, part(i, n))).Concat(whole)
	}
	lanes, scalar := make([]ir.Value, to.Lanes(1)), to.Scalar()
	for i := range lanes {
		lanes[part(i, len(lanes))] = ir.ConstBits(scalar, whole.Extract(i*scalar.Bits, scalar.Bits))
	}
	return Gather(to, lanes)
}

func moveLanes(in *ir.Instr) *ir.Const {
	vector, n := in.Arg(0), in.Arg(0).Type().Len
	lanes := make([]ir.Value, in.Type().Lanes(1))
	if in.Op == ir.ShuffleVector {
		for i, from := range in.Indices {
			// Before release 17 such a lane is undef, and zero refines both.
			lanes[i] = ir.Zero(in.Type().Elem)
			if from != ir.PoisonLane {
				lanes[i] = laneOf(in.Arg(from/n), from%n)
			}
		}
		return Gather(in.Type(), lanes)
	}
	index := laneOf(in.Arg(len(in.Args())-1), 0)
	at := int(bitsOf(index).Clamp(uint64(n)))
	switch {
	case at == n || index.Kind == ir.PoisonConst:
		return ir.Poison(in.Type())
	case in.Op == ir.ExtractElement:
		return laneOf(vector, at)
	}
	for i := range lanes {
		lanes[i] = laneOf(vector, i)
	}
	lanes[at] = in.Arg(1)
	return Gather(in.Type(), lanes)
}
