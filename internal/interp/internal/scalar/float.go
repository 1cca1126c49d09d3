package scalar

import (
	"math"

	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// The float operations on formats that fit a machine word.

func withFastMath(o *Op, x, y, z uint64) (uint64, Status) { return o.fastMath(o.word, x, y, z) }

func (o *Op) fastMath(kernel WordKernel, x, y, z uint64) (uint64, Status) {
	r, status := kernel(o, x, y, z)
	operands := [...]uint64{x, y, z}
	for _, v := range operands[:o.Floats] {
		if o.ruledOut(o.From, v) {
			return r, Poison
		}
	}
	if o.To != 0 && o.ruledOut(o.To, r) {
		return r, Poison
	}
	return r, status
}

func (o *Op) ruledOut(f num.Format, v uint64) bool {
	return o.Flags.Has(ir.NNaN) && f.IsNaN(v) || o.Flags.Has(ir.NInf) && f.IsInf(v)
}

// computed gives the result of a Math operation.
func (o *Op) computed(r uint64) (uint64, Status) {
	if o.To.IsNaN(r) {
		return o.To.NaN(), NaN
	}
	return r, OK
}

func arithmetic(compute func(f num.Format, x, y uint64) uint64, wide func(f num.Float, x, y num.Int) num.Int, column ColumnKernel) *Meaning {
	return &Meaning{
		Arity: 2, Floats: 2, Traits: Math, column: column,
		word: func(o *Op, x, y, _ uint64) (uint64, Status) { return o.computed(compute(o.To, x, y)) },
		wide: func(o *Op, x, y, _ num.Int) (num.Int, Status) { return o.computedWide(wide(o.Gives, x, y)) },
	}
}

func unary(compute func(float64) float64, wide func(num.Float, num.Int) num.Int) *Meaning {
	return &Meaning{
		Arity: 1, Floats: 1, Traits: Math,
		word: func(o *Op, x, _, _ uint64) (uint64, Status) {
			return o.computed(o.To.FromFloat64(compute(o.From.Float64(x))))
		},
		wide: func(o *Op, x, _, _ num.Int) (num.Int, Status) { return o.computedWide(wide(o.Gives, x)) },
	}
}

func inexact(compute func(float64) float64) *Meaning {
	m := unary(compute, func(f num.Float, x num.Int) num.Int { return f.FromFloat64(compute(f.Float64(x))) })
	m.Traits |= Inexact
	return m
}

var roundings = [...]func(float64) float64{
	num.TowardZero: math.Trunc, num.Down: math.Floor, num.Up: math.Ceil, num.NearestEven: math.RoundToEven, num.NearestAway: math.Round,
}

func integral(how num.Rounding) *Meaning {
	return unary(roundings[how], func(f num.Float, x num.Int) num.Int { return f.Round(x, how) })
}

func numberOrNaN(side num.Order) *Meaning {
	return &Meaning{Arity: 2, Floats: 2, Traits: Math | Extreme, word: preferNaN(side), wide: preferNaNWide(side)}
}

func number(side num.Order) *Meaning {
	return &Meaning{Arity: 2, Floats: 2, Traits: Math | Extreme, word: preferNumber(side), wide: preferNumberWide(side)}
}

func eitherNumber(side num.Order) *Meaning {
	m := number(side)
	m.other, m.otherWide = otherNumber(side), otherNumberWide(side)
	return m
}

func same(_ *Op, x, _, _ uint64) (uint64, Status) { return x, OK }

func fneg(o *Op, x, _, _ uint64) (uint64, Status) { return x ^ o.sign, OK }

func fabs(o *Op, x, _, _ uint64) (uint64, Status) { return x &^ o.sign, OK }

func copysign(o *Op, x, y, _ uint64) (uint64, Status) { return x&^o.sign | y&o.sign, OK }

func fcmp(o *Op, x, y, _ uint64) (uint64, Status) {
	return bit(o.From.Compare(x, y)&num.Order(o.Pred) != 0), OK
}

func convert(o *Op, x, _, _ uint64) (uint64, Status) { return o.computed(o.To.Convert(o.From, x)) }

func fused(o *Op, x, y, z uint64) (uint64, Status) { return o.computed(o.To.FMA(x, y, z)) }

func unfused(o *Op, x, y, z uint64) (uint64, Status) { return o.computed(o.To.Add(o.To.Mul(x, y), z)) }

// pick returns the lesser or the greater of two numbers, with -0 below +0.
func (o *Op) pick(side num.Order, x, y uint64) uint64 {
	switch found := o.From.Compare(x, y); {
	case found == side:
		return x
	case found != num.Equal:
		return y
	case side == num.Less:
		return x | y
	}
	return x & y
}

func preferNaN(side num.Order) WordKernel {
	return func(o *Op, x, y, _ uint64) (uint64, Status) {
		if o.From.IsNaN(x) {
			return o.computed(x)
		}
		return o.computed(o.pick(side, x, y))
	}
}

func preferNumber(side num.Order) WordKernel {
	return func(o *Op, x, y, _ uint64) (uint64, Status) {
		if o.From.IsNaN(y) {
			return o.computed(x)
		}
		return o.pick(side, x, y), OK
	}
}

// otherNumber is what else minnum or maxnum may give.
func otherNumber(side num.Order) WordKernel {
	usual := preferNumber(side)
	return func(o *Op, x, y, z uint64) (uint64, Status) {
		classes := o.From.Class(x) | o.From.Class(y)
		switch {
		case o.Release >= meaning.OrderedMinNum && classes&num.SignalingNaN != 0:
			return o.To.NaN(), NaN
		case o.Release < meaning.OrderedMinNum && classes == num.NegZero|num.PosZero:
			return o.pick(side, x, y) ^ o.sign, OK
		}
		return usual(o, x, y, z)
	}
}

func isClass(o *Op, x, _, _ uint64) (uint64, Status) {
	return bit(o.From.Class(x)&num.Class(o.Imm) != 0), OK
}

func notClass(o *Op, x, _, _ uint64) (uint64, Status) {
	return x, poisonIf(o.From.Class(x)&num.Class(o.Imm) != 0)
}

// SeesNaNBits reports whether it matters which NaN operand i is, other than
// to a result that is that operand again.
func (o *Op) SeesNaNBits(i int) bool {
	classes := num.Class(o.Imm)
	return i >= o.Floats || o.Is(SignOnly) && i == 1 || (classes&num.QuietNaN != 0) != (classes&num.SignalingNaN != 0)
}

// SeesSignaling reports whether a Math operation treats signaling NaNs specially.
func (o *Op) SeesSignaling() bool {
	return o.other != nil && o.Arity == 2 && o.Release >= meaning.OrderedMinNum
}

func ldexp(o *Op, x, y, _ uint64) (uint64, Status) {
	return o.computed(o.To.Ldexp(x, extend(y, o.In[1])))
}

func exponent(o *Op, x, _, _ uint64) (uint64, Status) {
	_, exp := math.Frexp(o.From.Float64(x))
	if o.From.Abs(x) >= o.From.Inf() || extend(uint64(exp), o.Out) != int64(exp) {
		return 0, Unspecified
	}
	return uint64(exp) & o.outMask, OK
}

func pow(o *Op, x, y, _ uint64) (uint64, Status) {
	return o.computed(o.To.FromFloat64(math.Pow(o.From.Float64(x), o.From.Float64(y))))
}

func powi(o *Op, x, y, _ uint64) (uint64, Status) {
	return o.computed(o.To.FromFloat64(math.Pow(o.From.Float64(x), float64(extend(y, o.In[1])))))
}

func toInteger(signed, saturates bool) *Meaning {
	m := &Meaning{Arity: 1, Floats: 1, Traits: Math, wide: func(o *Op, x, _, _ num.Int) (num.Int, Status) {
		r, fits := o.Reads.ToInt(x, o.Out, signed)
		return r, poisonIf(!fits && !saturates)
	}}
	if !saturates {
		m.Traits |= Partial
	}
	return m
}

func rounded(how num.Rounding) *Meaning {
	return &Meaning{Arity: 1, Floats: 1, Traits: Math, wide: func(o *Op, x, _, _ num.Int) (num.Int, Status) {
		if word, ok := o.Reads.Word(); ok {
			x = o.Reads.FromFloat64(roundings[how](word.Float64(x.Uint64())))
		} else {
			x = o.Reads.Round(x, how)
		}
		r, fits := o.Reads.ToInt(x, o.Out, true)
		if !fits {
			return r, Unspecified
		}
		return r, OK
	}}
}

func uitofpWord(o *Op, x, _, _ uint64) (uint64, Status) { return o.To.FromUint64(x), o.negative(x) }

func sitofpWord(o *Op, x, _, _ uint64) (uint64, Status) { return o.To.FromInt64(o.signed(x)), OK }

func uitofp(o *Op, x, _, _ num.Int) (num.Int, Status) {
	return o.Gives.FromInt(x, false), poisonIf(o.Flags.Has(ir.NNeg) && x.Negative())
}

func sitofp(o *Op, x, _, _ num.Int) (num.Int, Status) {
	return o.Gives.FromInt(x, true), OK
}
