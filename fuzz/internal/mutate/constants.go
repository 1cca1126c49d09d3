package mutate

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// Bits returns a value of the scalar type t, of the kind that preconditions are about.
func Bits(r *rand.Rand, t *ir.Type) num.Int {
	width := t.Bits
	if format, ok := t.Format(); ok {
		special := []float64{0, 0, 1, 2, 0.5, 3, math.Inf(1), math.NaN(), math.Ldexp(1, r.IntN(65)), format.Float64(1), format.Float64(format.Inf() - 1)}
		return num.FromUint(width, format.FromFloat64(special[r.IntN(len(special))])|format.SignBit()*r.Uint64N(2))
	}
	n := r.IntN(width)
	options := []num.Int{
		num.Zero(width), num.One(width), num.Ones(width), num.MinSigned(width), num.MaxSigned(width),
		num.FromInt(width, int64(n)), num.FromInt(width, int64(n)), num.FromInt(width, int64(width-r.IntN(2))), num.FromInt(width, r.Int64N(9)-4),
		num.One(width).Shl(n), num.LowBits(width, n), num.LowBits(width, n).Not(), num.FromInt(width, int64(r.Uint64())),
	}
	return options[r.IntN(len(options))]
}

func (m *Mutator) constant(t *ir.Type) *ir.Const { return ir.ConstBits(t, Bits(m.Rand, t.Scalar())) }

// near returns a constant that is one step from x, or has nothing to do with it.
func (m *Mutator) near(t *ir.Type, x num.Int) num.Int {
	one, sign := num.One(x.Width()), num.MinSigned(x.Width())
	if t.IsFloat() {
		return pick(m, x.Xor(sign), x.Xor(sign), x.Add(one), x.Sub(one), Bits(m.Rand, t), Bits(m.Rand, t))
	}
	return pick(m, x.Add(one), x.Sub(one), x.Add(one), x.Sub(one), x.Neg(), x.Not(), x.Xor(sign), x.Shl(1), x.LShr(1),
		x.Xor(one.Shl(m.Rand.IntN(x.Width()))), Bits(m.Rand, t), Bits(m.Rand, t), Bits(m.Rand, t))
}

// usable keeps a constant from making its user poison or undefined on every input.
func usable(at ir.Use, x num.Int) num.Int {
	switch op := at.User.Op; {
	case at.Index == 1 && op >= ir.Shl && op <= ir.AShr:
		return num.FromUint(x.Width(), x.Uint64()%uint64(x.Width()))
	case isDivisor(at) && x.IsZero():
		return num.Ones(x.Width())
	case at.Index > 0 && at.Index == len(at.User.Args())-1 && (op == ir.ExtractElement || op == ir.InsertElement):
		return num.FromUint(x.Width(), x.Uint64()%uint64(at.User.Arg(0).Type().Len))
	}
	return x
}

func isDivisor(at ir.Use) bool {
	return at.Index == 1 && at.User.Op >= ir.UDiv && at.User.Op <= ir.SRem
}

// changeConstant changes one use of a constant, or all the uses of its value
// alike, since a pattern often repeats one.
func (m *Mutator) changeConstant() bool {
	at := m.operand(func(v ir.Value) bool {
		_, ok := ir.BitsOf(v)
		return ok
	})
	if at.User == nil {
		return false
	}
	old := at.User.Arg(at.Index)
	x, _ := ir.BitsOf(old)
	y := m.near(old.Type().Scalar(), x)
	set := func(at ir.Use) { at.User.SetArg(at.Index, ir.ConstBits(old.Type(), usable(at, y))) }
	set(at)
	if m.oneIn(2) {
		for in := range at.User.Parent().Parent().Instrs() {
			for i, arg := range in.Args() {
				if other, ok := ir.BitsOf(arg); ok && arg.Type() == old.Type() && other.Eq(x) && isFree(in, i) {
					set(ir.Use{User: in, Index: i})
				}
			}
		}
	}
	return true
}

// changeLane makes one lane of a constant vector poison, or different.
func (m *Mutator) changeLane() bool {
	at := m.operand(func(v ir.Value) bool {
		c, ok := v.(*ir.Const)
		return ok && isFixedVector(c.Ty) && c.Ty.Len > 1 && c.Kind != ir.ExprConst && c.Kind != ir.PoisonConst
	})
	if at.User == nil {
		return false
	}
	c := at.User.Arg(at.Index).(*ir.Const)
	lanes := make([]ir.Value, c.Ty.Len)
	for i := range lanes {
		lanes[i] = c.Member(i)
	}
	i, elem := m.Rand.IntN(len(lanes)), c.Ty.Elem
	x, known := ir.BitsOf(lanes[i])
	switch {
	case !known:
		lanes[i] = m.constant(elem)
	case m.has(gen.Poison) && !isDivisor(at) && !m.oneIn(3):
		lanes[i] = ir.Poison(elem)
	default:
		lanes[i] = ir.ConstBits(elem, usable(at, m.near(elem, x)))
	}
	at.User.SetArg(at.Index, ir.Aggregate(c.Ty, lanes...))
	return true
}

func (m *Mutator) changeMask() bool {
	in := m.instruction(func(in *ir.Instr) bool { return in.Op == ir.ShuffleVector && !in.Type().Scalable })
	if in == nil {
		return false
	}
	in.Indices = slices.Clone(in.Indices)
	in.Indices[m.Rand.IntN(len(in.Indices))] = m.Rand.IntN(2*in.Arg(0).Type().Len+1) + ir.PoisonLane
	return true
}
