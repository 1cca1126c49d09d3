package scalar

import (
	"math"

	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// The float operations on formats of any width. A property test holds the
// kernels on words, which are in float.go, to these.

// onFloats runs a kernel, and applies the flags.
func (o *Op) onFloats(kernel wideKernel, x *[3]num.Int) (num.Int, Status) {
	r, status := kernel(o, x[0], x[1], x[2])
	var banned num.Class
	if o.Flags.Has(ir.NNaN) {
		banned |= num.QuietNaN | num.SignalingNaN
	}
	if o.Flags.Has(ir.NInf) {
		banned |= num.NegInf | num.PosInf
	}
	// No rule says what number an odd encoding of x86_fp80 is: the processor, LLVM's constant folder
	// and libm disagree. Only a change of the sign bit does not ask.
	asks := !o.Is(SignOnly) || o.Flags.Has(ir.NNaN|ir.NInf|ir.NSZ)
	for _, v := range x[:o.Floats] {
		switch {
		case asks && !o.Reads.IsCanonical(v):
			return r, Unspecified
		case o.Reads.Class(v)&banned != 0:
			status = Poison
		}
	}
	if o.Gives != 0 && o.Gives.Class(r)&banned != 0 {
		status = Poison
	}
	return r, status
}

// computedWide gives the result of a Math operation.
func (o *Op) computedWide(r num.Int) (num.Int, Status) {
	if o.Gives.IsNaN(r) {
		return o.Gives.NaN(), NaN
	}
	return r, OK
}

func sameWide(_ *Op, x, _, _ num.Int) (num.Int, Status) { return x, OK }

func fnegWide(o *Op, x, _, _ num.Int) (num.Int, Status) { return o.Reads.Neg(x), OK }

func fabsWide(o *Op, x, _, _ num.Int) (num.Int, Status) { return o.Reads.Abs(x), OK }

func copysignWide(o *Op, x, y, _ num.Int) (num.Int, Status) {
	return o.Reads.WithSign(x, y.Negative()), OK
}

func fcmpWide(o *Op, x, y, _ num.Int) (num.Int, Status) {
	return num.FromBool(o.Reads.Compare(x, y)&num.Order(o.Pred) != 0), OK
}

func convertWide(o *Op, x, _, _ num.Int) (num.Int, Status) {
	return o.computedWide(o.Gives.Convert(o.Reads, x))
}

func fusedWide(o *Op, x, y, z num.Int) (num.Int, Status) { return o.computedWide(o.Gives.FMA(x, y, z)) }

func unfusedWide(o *Op, x, y, z num.Int) (num.Int, Status) {
	return o.computedWide(o.Gives.Add(o.Gives.Mul(x, y), z))
}

// pickWide returns the lesser or the greater of two numbers, with -0 below +0.
func (o *Op) pickWide(side num.Order, x, y num.Int) num.Int {
	if found := o.Reads.Compare(x, y); found == side || found == num.Equal && x.Negative() == (side == num.Less) {
		return x
	}
	return y
}

func preferNaNWide(side num.Order) wideKernel {
	return func(o *Op, x, y, _ num.Int) (num.Int, Status) {
		if o.Reads.IsNaN(x) {
			return o.computedWide(x)
		}
		return o.computedWide(o.pickWide(side, x, y))
	}
}

func preferNumberWide(side num.Order) wideKernel {
	return func(o *Op, x, y, _ num.Int) (num.Int, Status) {
		if o.Reads.IsNaN(y) {
			return o.computedWide(x)
		}
		return o.pickWide(side, x, y), OK
	}
}

func otherNumberWide(side num.Order) wideKernel {
	usual := preferNumberWide(side)
	return func(o *Op, x, y, z num.Int) (num.Int, Status) {
		classes := o.Reads.Class(x) | o.Reads.Class(y)
		switch {
		case o.Release >= meaning.OrderedMinNum && classes&num.SignalingNaN != 0:
			return o.Gives.NaN(), NaN
		case o.Release < meaning.OrderedMinNum && classes == num.NegZero|num.PosZero:
			return o.Reads.Neg(o.pickWide(side, x, y)), OK
		}
		return usual(o, x, y, z)
	}
}

func isClassWide(o *Op, x, _, _ num.Int) (num.Int, Status) {
	return num.FromBool(o.Reads.Class(x)&num.Class(o.Imm) != 0), OK
}

func notClassWide(o *Op, x, _, _ num.Int) (num.Int, Status) {
	return x, poisonIf(o.Reads.Class(x)&num.Class(o.Imm) != 0)
}

// clamped returns a signed integer, or the nearest that fits a word.
func clamped(n num.Int) int64 {
	switch {
	case n.Width()-n.SignBits() < 64:
		return n.Int64()
	case n.Negative():
		return math.MinInt64
	}
	return math.MaxInt64
}

func ldexpWide(o *Op, x, y, _ num.Int) (num.Int, Status) {
	return o.computedWide(o.Gives.Ldexp(x, clamped(y)))
}

func exponentWide(o *Op, x, _, _ num.Int) (num.Int, Status) {
	_, exp := o.Reads.Frexp(x)
	r := num.FromInt(o.Out, int64(exp))
	if !o.Reads.IsFinite(x) || r.Int64() != int64(exp) {
		return num.Zero(o.Out), Unspecified
	}
	return r, OK
}

func fractionWide(f num.Float, x num.Int) num.Int {
	fraction, _ := f.Frexp(x)
	return fraction
}

// The inexact functions give only an example, for which the digits of a double will do.

func powWide(o *Op, x, y, _ num.Int) (num.Int, Status) {
	return o.computedWide(o.Gives.FromFloat64(math.Pow(o.Reads.Float64(x), o.Reads.Float64(y))))
}

func powiWide(o *Op, x, y, _ num.Int) (num.Int, Status) {
	return o.computedWide(o.Gives.FromFloat64(math.Pow(o.Reads.Float64(x), float64(clamped(y)))))
}
