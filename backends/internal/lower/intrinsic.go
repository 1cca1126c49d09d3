package lower

import (
	"slices"

	"github.com/irrefute/irrefute/backends/internal/legal"
	"github.com/irrefute/irrefute/backends/internal/mir"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// arithmetic is the operation of an overflow or saturating intrinsic.
type arithmetic struct {
	op     mir.Op
	signed bool
}

var arithmetics = [...]arithmetic{
	ir.SAddOverflow: {mir.Add, true}, ir.UAddOverflow: {mir.Add, false},
	ir.SSubOverflow: {mir.Sub, true}, ir.USubOverflow: {mir.Sub, false},
	ir.SMulOverflow: {mir.Mul, true}, ir.UMulOverflow: {mir.Mul, false},
	ir.SAddSat: {mir.Add, true}, ir.UAddSat: {mir.Add, false},
	ir.SSubSat: {mir.Sub, true}, ir.USubSat: {mir.Sub, false},
	ir.SShlSat: {mir.Shl, true}, ir.UShlSat: {mir.Shl, false},
}

// The step of each reduction: an instruction, or another intrinsic.
var (
	reducingOpcodes = map[ir.Intrinsic]ir.Opcode{
		ir.ReduceAdd: ir.Add, ir.ReduceMul: ir.Mul, ir.ReduceAnd: ir.And, ir.ReduceOr: ir.Or, ir.ReduceXor: ir.Xor,
		ir.ReduceFAdd: ir.FAdd, ir.ReduceFMul: ir.FMul,
	}
	reducingIntrinsics = map[ir.Intrinsic]ir.Intrinsic{
		ir.ReduceSMin: ir.SMin, ir.ReduceSMax: ir.SMax, ir.ReduceUMin: ir.UMin, ir.ReduceUMax: ir.UMax,
		ir.ReduceFMin: ir.MinNum, ir.ReduceFMax: ir.MaxNum, ir.ReduceFMinimum: ir.Minimum, ir.ReduceFMaximum: ir.Maximum,
	}
)

func (l *Module) intrinsic(in *ir.Instr, callee *ir.Function) []legal.Int {
	id, args := in.Intrinsic(), in.CallArgs()
	switch {
	case id == ir.NoIntrinsic || id.IsInexact() || id == ir.VScale:
		refuse("intrinsic %s", callee.Name)
	case !id.IsPure():
		return l.effect(id, in)
	case ir.SAddOverflow <= id && id <= ir.UMulOverflow, id == ir.FrExp:
		return l.twoResults(id, in)
	case ir.ReduceAdd <= id && id <= ir.ReduceFMaximum:
		return []legal.Int{l.reduce(id, args)}
	}
	switch id {
	case ir.VectorReverse:
		lanes := slices.Clone(l.value(args[0]))
		slices.Reverse(lanes)
		return lanes
	case ir.VectorExtract:
		return l.value(args[0])[immediate(args[1]):][:len(l.shape(in.Type()))]
	case ir.VectorInsert:
		lanes := slices.Clone(l.value(args[0]))
		copy(lanes[immediate(args[2]):], l.value(args[1]))
		return lanes
	case ir.StepVector:
		return l.generate(in.Type(), func(i, bits int) legal.Int { return l.Number(bits, int64(i)) })
	case ir.IsConstantValue:
		return l.zero(in.Type())
	case ir.ObjectSize:
		// "Unknown" is 0 for a lower bound and -1 for an upper one.
		return []legal.Int{l.Number(l.bitsOf(in.Type()), immediate(args[1])-1)}
	}
	return l.lanewise(in.Type(), args, func(args []legal.Int, bits int) legal.Int { return scalarIntrinsic(id, args, bits) })
}

// immediate returns an argument that has to be an integer constant.
func immediate(v ir.Value) int64 { return int64(v.(*ir.Const).Bits.Uint64()) }

// twoResults lowers an intrinsic that returns a pair of scalars or of vectors.
func (l *Module) twoResults(id ir.Intrinsic, in *ir.Instr) []legal.Int {
	var seconds []legal.Int
	firsts := l.lanewise(in.Type().Fields[0], in.CallArgs(), func(args []legal.Int, _ int) legal.Int {
		if id == ir.FrExp {
			fraction, power := float(args[0]).Split()
			seconds = append(seconds, power.Resize(l.bitsOf(in.Type().Fields[1]), true))
			return fraction.Int
		}
		result, overflow := args[0].Checked(arithmetics[id].op, args[1], arithmetics[id].signed)
		seconds = append(seconds, overflow)
		return result
	})
	return append(firsts, seconds...)
}

// reduce folds the lanes in order, after the start value if there is one.
func (l *Module) reduce(id ir.Intrinsic, args []ir.Value) legal.Int {
	var lanes []legal.Int
	for _, arg := range args {
		lanes = append(lanes, l.value(arg)...)
	}
	result := lanes[0]
	for _, lane := range lanes[1:] {
		if op, ok := reducingOpcodes[id]; ok {
			result = binary(op, result, lane)
		} else {
			result = scalarIntrinsic(reducingIntrinsics[id], []legal.Int{result, lane}, lane.Bits)
		}
	}
	return result
}

// scalarIntrinsic lowers one lane of an intrinsic whose result has that many bits.
func scalarIntrinsic(id ir.Intrinsic, args []legal.Int, bits int) legal.Int {
	switch x := args[0]; id {
	case ir.Abs:
		return x.Abs()
	case ir.SMin, ir.SMax, ir.UMin, ir.UMax:
		return x.Pick([...]mir.Cond{ir.SMin: mir.LtS, ir.SMax: mir.GtS, ir.UMin: mir.LtU, ir.UMax: mir.GtU}[id], args[1])
	case ir.SCmp:
		return x.Is(mir.GtS, args[1]).ZExt(bits).Sub(x.Is(mir.LtS, args[1]).ZExt(bits))
	case ir.UCmp:
		return x.Is(mir.GtU, args[1]).ZExt(bits).Sub(x.Is(mir.LtU, args[1]).ZExt(bits))
	case ir.CtPop:
		return x.OnesCount().ZExt(bits)
	case ir.Ctlz:
		return x.LeadingZeros().ZExt(bits)
	case ir.Cttz:
		return x.TrailingZeros().ZExt(bits)
	case ir.BSwap:
		return x.Reverse(8)
	case ir.BitReverse:
		return x.Reverse(1)
	case ir.FShl, ir.FShr:
		return x.Funnel(args[1], args[2], id == ir.FShl)
	case ir.SAddSat, ir.UAddSat, ir.SSubSat, ir.USubSat, ir.SShlSat, ir.UShlSat:
		return x.Saturated(arithmetics[id].op, args[1], arithmetics[id].signed)
	case ir.PtrMask:
		return x.And(args[1].ZExt(bits))
	case ir.Expect:
		return x
	case ir.IsFPClass:
		classes, _ := args[1].Constant()
		return float(x).InClass(num.Class(classes.Uint64()))
	case ir.FPToSISat, ir.FPToUISat:
		return float(x).ToIntSaturated(bits, id == ir.FPToSISat)
	case ir.LRound, ir.LLRound:
		return float(x).RoundAway().ToInt(bits, true)
	case ir.LRint, ir.LLRint:
		return float(x).RoundEven().ToInt(bits, true)
	}
	return floatIntrinsic(id, args).Int
}

func floatIntrinsic(id ir.Intrinsic, args []legal.Int) legal.Float {
	switch x := float(args[0]); id {
	case ir.FAbs:
		return x.Magnitude()
	case ir.CopySign:
		return x.WithSignOf(float(args[1]))
	case ir.Sqrt:
		return x.Sqrt()
	case ir.FMA:
		return x.MulAdd(float(args[1]), float(args[2]))
	case ir.FMulAdd:
		return x.Arith(mir.FMul, float(args[1])).Arith(mir.FAdd, float(args[2]))
	case ir.MinNum, ir.MinimumNum, ir.Minimum:
		return x.Extreme(num.Less, float(args[1]), id == ir.Minimum)
	case ir.MaxNum, ir.MaximumNum, ir.Maximum:
		return x.Extreme(num.Greater, float(args[1]), id == ir.Maximum)
	case ir.Floor:
		return x.Floor()
	case ir.Ceil:
		return x.Ceil()
	case ir.FTrunc:
		return x.Truncate()
	case ir.Rint, ir.NearbyInt, ir.RoundEven:
		return x.RoundEven()
	case ir.Round:
		return x.RoundAway()
	case ir.Canonicalize:
		return x.Canonical()
	case ir.LdExp:
		return x.Scale(args[1])
	}
	refuse("intrinsic %s", id)
	return legal.Float{}
}

// effect lowers an intrinsic that does more than compute a value.
func (l *Module) effect(id ir.Intrinsic, in *ir.Instr) []legal.Int {
	args := in.CallArgs()
	address := func(i int) legal.Address {
		volatile := len(args) == 4 && immediate(args[3]) != 0
		return legal.Address{Base: l.scalar(args[i]).Words[0], Align: int64(max(in.Call.Arg(i).Int(ir.AttrAlign), 1)), Volatile: volatile}
	}
	switch id {
	case ir.MemCpy, ir.MemCpyInline, ir.MemMove:
		l.CopyBytes(address(0), address(1), l.scalar(args[2]), id == ir.MemMove)
	case ir.MemSet, ir.MemSetInline:
		l.FillBytes(address(0), l.scalar(args[1]), l.scalar(args[2]))
	case ir.MaskedLoad, ir.MaskedStore, ir.MaskedGather, ir.MaskedScatter:
		return l.masked(id, in)
	case ir.StackSave:
		return []legal.Int{l.stack()}
	case ir.StackRestore:
		l.stack()
		l.SetStack(address(0).Base)
	case ir.VAStart:
		l.vaStart(address(0).Base)
	case ir.VACopy:
		l.CopyBytes(address(0), address(1), l.Number(l.WordBits(), l.VarArgs.ListSize()*l.Word()), false)
	case ir.Trap:
		l.Emit(mir.Inst{Op: mir.Trap})
	case ir.LifetimeStart, ir.LifetimeEnd, ir.VAEnd, ir.Assume, ir.DoNothing, ir.SideEffect, ir.ScopeDecl:
	default:
		if !id.IsDebug() {
			refuse("intrinsic %s", id)
		}
	}
	return nil
}

// masked lowers a masked access to one branch for each lane. Releases differ
// in where they state the alignment, so none is assumed.
func (l *Module) masked(id ir.Intrinsic, in *ir.Instr) []legal.Int {
	args, last := in.CallArgs(), len(in.CallArgs())-1
	loads := id == ir.MaskedLoad || id == ir.MaskedGather
	pointer, mask, vector := args[1], args[last], args[0]
	if loads {
		pointer, mask, vector = args[0], args[last-1], args[last]
	}
	t, pointers, lanes := vector.Type(), l.value(pointer), slices.Clone(l.value(vector))
	contiguous := !pointer.Type().IsVector()
	if contiguous && !l.hasAddressableMembers(t) {
		refuse("masked access to %s", t)
	}
	for i, on := range l.value(mask) {
		at := legal.Address{Base: pointers[i%len(pointers)].Words[0], Align: 1}
		if contiguous {
			at.Offset = l.memberOffset(t, i)
		}
		if loads {
			lanes[i] = l.If(on, lanes[i:i+1], func() []legal.Int { return l.load(at, t.Elem) })[0]
			continue
		}
		l.If(on, nil, func() []legal.Int {
			l.Write(at, lanes[i])
			return nil
		})
	}
	return lanes
}
