package mutate

import (
	"slices"

	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/internal/edit"
	"github.com/irrefute/irrefute/ir"
)

// flagsFor returns the flags that in may have, other than those that permit another value.
func flagsFor(in *ir.Instr) ir.Flags {
	flags := in.Op.Flags() & (ir.PoisonFlags | ir.NSZ)
	if in.Op != ir.FCmp && !in.Type().Scalar().IsFloat() {
		flags &^= ir.Fast
	}
	return flags
}

func (m *Mutator) toggleFlag() bool {
	in := m.instruction(func(in *ir.Instr) bool { return flagsFor(in) != 0 || hasPoisonSwitch(in) })
	switch {
	case in == nil:
		return false
	case hasPoisonSwitch(in):
		on, _ := ir.BitsOf(in.Arg(1))
		in.SetArg(1, ir.ConstBool(on.IsZero()))
	case in.Flags.Has(ir.Fast) && m.oneIn(3):
		in.Flags &^= ir.Fast
	default:
		in.Flags ^= pick(m, slices.Collect(flagsFor(in).All())...)
	}
	return true
}

// AddFlags gives f's instructions about a third of the flags that they can have.
func (m *Mutator) AddFlags(f *ir.Function) {
	for in := range f.Instrs() {
		for flag := range flagsFor(in).All() {
			if m.oneIn(3) {
				in.Flags |= flag
			}
		}
	}
}

func hasPoisonSwitch(in *ir.Instr) bool {
	id := in.Intrinsic()
	return id == ir.Abs || id == ir.Ctlz || id == ir.Cttz
}

func (m *Mutator) changePredicate() bool {
	in := m.instruction(func(in *ir.Instr) bool { return (in.Op == ir.ICmp || in.Op == ir.FCmp) && !decidesLoop(in) })
	if in == nil {
		return false
	}
	in.Pred = pick(m, in.Pred.Inverse(), in.Pred.Swapped(), pick(m, slices.Collect(ir.Predicates(in.Op))...), pick(m, slices.Collect(ir.Predicates(in.Op))...))
	return true
}

// decidesLoop reports whether a compare is the condition of a backward branch.
// Most changes to one give a loop that never ends, which is slow and shows nothing.
func decidesLoop(in *ir.Instr) bool {
	blocks := in.Parent().Parent().Blocks
	for _, use := range in.Uses() {
		for _, next := range use.User.Succs() {
			if slices.Index(blocks, next) <= slices.Index(blocks, use.User.Parent()) {
				return true
			}
		}
	}
	return false
}

// The members of a kin can stand in for one another.
var (
	opcodeKins = [][]ir.Opcode{
		{ir.Add, ir.Sub, ir.Mul, ir.Or, ir.Xor}, {ir.And, ir.Or, ir.Xor}, {ir.Shl, ir.LShr, ir.AShr},
		{ir.UDiv, ir.SDiv, ir.URem, ir.SRem}, {ir.FAdd, ir.FSub, ir.FMul, ir.FDiv, ir.FRem},
		{ir.ZExt, ir.SExt}, {ir.UIToFP, ir.SIToFP}, {ir.FPToUI, ir.FPToSI},
	}
	intrinsicKins = [][]ir.Intrinsic{
		{ir.SMin, ir.SMax, ir.UMin, ir.UMax}, {ir.SAddSat, ir.UAddSat, ir.SSubSat, ir.USubSat}, {ir.SShlSat, ir.UShlSat},
		{ir.SCmp, ir.UCmp}, {ir.Ctlz, ir.Cttz, ir.Abs}, {ir.CtPop, ir.BSwap, ir.BitReverse}, {ir.FShl, ir.FShr},
		{ir.SAddOverflow, ir.UAddOverflow, ir.SSubOverflow, ir.USubOverflow, ir.SMulOverflow, ir.UMulOverflow},
		{ir.FAbs, ir.Sqrt, ir.Floor, ir.Ceil, ir.FTrunc, ir.Round}, {ir.FMA, ir.FMulAdd},
		{ir.MinNum, ir.MaxNum, ir.Minimum, ir.Maximum, ir.CopySign},
		{ir.ReduceAdd, ir.ReduceMul, ir.ReduceAnd, ir.ReduceOr, ir.ReduceXor, ir.ReduceSMin, ir.ReduceSMax, ir.ReduceUMin, ir.ReduceUMax},
	}
)

// relatives returns the others of x's kins.
func relatives[T comparable](kins [][]T, x T) (others []T) {
	for _, kin := range kins {
		if i := slices.Index(kin, x); i >= 0 {
			others = slices.Concat(others, kin[:i], kin[i+1:])
		}
	}
	return others
}

func (m *Mutator) changeOperation() bool {
	in := m.instruction(func(in *ir.Instr) bool { return in.Op.IsBinary() || in.Op.IsCast() || in.Intrinsic().IsPure() })
	if in == nil {
		return false
	}
	if others := relatives(opcodeKins, in.Op); others != nil {
		in.Op = pick(m, others...)
		in.Flags &= in.Op.Flags()
		return true
	}
	others := relatives(intrinsicKins, in.Intrinsic())
	if others != nil {
		in.SetArg(len(in.Args())-1, m.f.Module().Declare(pick(m, others...), in.Call.Sig))
	}
	return others != nil
}

func (m *Mutator) swapOperands() bool {
	first := func(in *ir.Instr) int {
		if in.Op == ir.Select {
			return 1
		}
		return 0
	}
	in := m.instruction(func(in *ir.Instr) bool {
		i := first(in)
		return len(in.Args()) > i+1 && in.Arg(i).Type() == in.Arg(i+1).Type() && in.Op != ir.Phi && isFree(in, i) && isFree(in, i+1)
	})
	if in == nil {
		return false
	}
	i := first(in)
	x, y := in.Arg(i), in.Arg(i+1)
	in.SetArg(i, y)
	in.SetArg(i+1, x)
	return true
}

// earlier returns values of type t that are sure to dominate in.
func earlier(in *ir.Instr, t *ir.Type) (values []ir.Value) {
	for _, p := range in.Parent().Parent().Params {
		if p.Type() == t {
			values = append(values, p)
		}
	}
	for before := in.Prev(); before != nil && in.Op != ir.Phi; before = before.Prev() {
		if before.Type() == t {
			values = append(values, before)
		}
	}
	return values
}

// mayAddParam reports whether f can take one more without breaking a call of it.
func (m *Mutator) mayAddParam(f *ir.Function) bool {
	return f == m.f && len(f.Params) < m.Settings.MaxParams && len(edit.Callers(f)) == 0
}

// replaceOperand puts another value, a new parameter or a constant in an operand's place.
func (m *Mutator) replaceOperand() bool {
	at := m.operand(func(ir.Value) bool { return true })
	if at.User == nil || at.User.Op.IsTerminator() {
		return false
	}
	t := at.User.Arg(at.Index).Type()
	var v ir.Value = ir.ConstBits(t, usable(at, Bits(m.Rand, t.Scalar())))
	if values := earlier(at.User, t); values != nil && m.oneIn(2) {
		v = pick(m, values...)
	} else if m.oneIn(2) && m.mayAddParam(at.User.Parent().Parent()) {
		v = edit.AddParam(m.f, "", t)
	}
	at.User.SetArg(at.Index, v)
	return true
}

// wrapOperand puts an instruction between a value and a user, of a kind that
// matchers and analyses look through.
func (m *Mutator) wrapOperand() bool {
	at := m.operand(func(v ir.Value) bool { return !ir.IsConstant(v) })
	if at.User == nil || at.User.Op == ir.Phi {
		return false
	}
	b, v := ir.Before(at.User), at.User.Arg(at.Index)
	t := v.Type()
	var wrapped *ir.Instr
	switch choice := m.Rand.IntN(6); {
	case choice == 0:
		wrapped = b.Unary(ir.Freeze, v)
	case t.Scalar().IsFloat() && choice < 3:
		wrapped = b.Unary(ir.FNeg, v)
	case t.Scalar().IsFloat():
		wrapped = b.Intrinsic(ir.FAbs, t, v)
	case choice == 1:
		wrapped = b.Binary(ir.Xor, v, ir.ConstInt(t, -1))
	case choice == 2:
		wrapped = b.Binary(ir.Sub, ir.Zero(t), v)
	case choice == 3 && t.Scalar().Bits > 1:
		narrow := t.WithScalar(ir.Int(pick(m, 1, t.Scalar().Bits/2)))
		wrapped = b.Cast(pick(m, ir.ZExt, ir.SExt), b.Cast(ir.Trunc, v, narrow), t)
	default:
		wrapped = b.Binary(pick(m, ir.And, ir.Or, ir.Add), v, m.constant(t))
	}
	at.User.SetArg(at.Index, wrapped)
	return true
}

// respellLogic turns a boolean and or or into the select that stops poison.
func (m *Mutator) respellLogic() bool {
	in := m.instruction(func(in *ir.Instr) bool { return (in.Op == ir.And || in.Op == ir.Or) && in.Type().Scalar() == ir.I1 })
	if in == nil {
		return false
	}
	i := m.Rand.IntN(2)
	cond, x, y := in.Arg(i), in.Arg(1-i), ir.Value(ir.Zero(in.Type()))
	if in.Op == ir.Or {
		x, y = ir.ConstInt(in.Type(), -1), x
	}
	edit.Replace(in, ir.Before(in).Select(cond, x, y))
	return true
}

// addUse lets the outside see an inner value, so that a fold must leave it as it is.
func (m *Mutator) addUse() bool {
	in := m.instruction(func(in *ir.Instr) bool { return isNumeric(in.Type()) && !in.Op.IsTerminator() })
	if in == nil || !m.has(gen.ExternalCalls) {
		return false
	}
	m.observe(in)
	return true
}

func (m *Mutator) observe(in *ir.Instr) {
	use := m.f.Module().AddFunction(fresh(m.f.Module(), "observe"), ir.Func(ir.Void, in.Type()))
	ir.Before(in.Parent().Terminator()).Call(use, in)
}

func (m *Mutator) dropUse() bool {
	in := m.instruction(func(in *ir.Instr) bool { return in.Op == ir.Call && in.Type().IsVoid() })
	if in == nil || m.f.Result().IsVoid() {
		return false
	}
	in.Erase()
	return true
}

func (m *Mutator) toggleAttribute() bool {
	if len(m.f.Params) == 0 {
		return false
	}
	p := pick(m, m.f.Params...)
	switch {
	case !isNumeric(p.Type()):
		return false
	case len(p.Attrs) > 0:
		p.Attrs = p.Attrs.Without(pick(m, p.Attrs...).Kind)
	case p.Type().Scalar().IsFloat():
		p.Attrs = ir.Attrs{{Kind: ir.AttrNoFPClass, Classes: pick(m, ir.AnyNaN, ir.AnyInf, ir.AnyZero, ir.NegZero, 1<<m.Rand.IntN(10))}}
	default:
		p.Attrs = ir.Attrs{{Kind: ir.AttrNoUndef}}
	}
	return true
}
