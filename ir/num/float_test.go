package num

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

var formats = []Format{Half, BFloat, Single, Double, NewFormat(3, 2)}

// nearest finds the encoding closest to r by bisection, sharing no code with the rounding under test.
func nearest(f Format, r *big.Rat) uint64 {
	if r.Sign() < 0 {
		return f.SignBit() | nearest(f, new(big.Rat).Neg(r))
	}
	low, high := uint64(0), f.Inf()
	for high-low > 1 {
		if mid := low + (high-low)/2; value(f, mid).Cmp(r) <= 0 {
			low = mid
		} else {
			high = mid
		}
	}
	twice := new(big.Rat).Add(r, r)
	if side := twice.Cmp(new(big.Rat).Add(value(f, low), value(f, high))); side < 0 || side == 0 && low%2 == 0 {
		return low
	}
	return high
}

// value decodes x, reading infinity as the next power of two.
func value(f Format, x uint64) *big.Rat {
	fraction, exp := x&(1<<f.FractionBits()-1), int(f.Abs(x)>>f.FractionBits())
	if exp > 0 {
		fraction |= 1 << f.FractionBits()
	}
	v := new(big.Float).SetUint64(fraction)
	r, _ := v.SetMantExp(v, max(exp, 1)-f.Bias()-f.FractionBits()).Rat(nil)
	if x&f.SignBit() != 0 {
		r.Neg(r)
	}
	return r
}

// finite favours short fractions and the ends of the range, where ties and underflow are.
func finite(f Format, rng *rand.Rand) uint64 {
	fraction := rng.Uint64() << rng.IntN(f.FractionBits()) & (1<<f.FractionBits() - 1)
	exps := []int{0, 1, f.Bias(), f.Bias() + 1, 2 * f.Bias(), rng.IntN(2*f.Bias() + 1)}
	return f.SignBit()*rng.Uint64N(2) | uint64(exps[rng.IntN(len(exps))])<<f.FractionBits() | fraction | rng.Uint64N(2)
}

func TestFloatsRoundOnce(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, f := range formats {
		for range 300 {
			x, y, z, d := finite(f, rng), finite(f, rng), finite(f, rng), finite(Double, rng)
			a, b, c := value(f, x), value(f, y), value(f, z)
			expect := func(op string, got uint64, exact *big.Rat) {
				if want := nearest(f, exact); got != want && (exact.Sign() != 0 || f.Abs(got) != 0) {
					t.Fatalf("format %#x: %s of %#x, %#x, %#x = %#x, want %#x", f, op, x, y, z, got, want)
				}
			}
			product := new(big.Rat).Mul(a, b)
			expect("decode", x, new(big.Rat).SetFloat64(f.Float64(x)))
			expect("convert", f.Convert(Double, d), value(Double, d))
			expect("add", f.Add(x, y), new(big.Rat).Add(a, b))
			expect("sub", f.Sub(x, y), new(big.Rat).Sub(a, b))
			expect("mul", f.Mul(x, y), product)
			expect("fma", f.FMA(x, y, z), new(big.Rat).Add(product, c))
			n := rng.Int64N(60)
			expect("ldexp", f.Ldexp(x, -n), new(big.Rat).Mul(a, big.NewRat(1, 1<<n)))
			if b.Sign() != 0 {
				expect("div", f.Div(x, y), new(big.Rat).Quo(a, b))
				expect("rem", f.Rem(x, y), new(big.Rat).SetFloat64(math.Mod(f.Float64(x), f.Float64(y))))
			}
			i := FromUint(200, rng.Uint64()>>rng.IntN(64)).Shl(rng.IntN(140)).Add(FromInt(200, rng.Int64N(3)-1))
			expect("uitofp", f.FromInt(i, false), new(big.Rat).SetInt(i.Big()))
			expect("sitofp", f.FromInt(i, true), new(big.Rat).SetInt(i.SignedBig()))
			expect("sitofp i64", f.FromInt64(i.Int64()), big.NewRat(i.Int64(), 1))
		}
	}
}

func TestToInt(t *testing.T) {
	for _, c := range []struct {
		v      float64
		width  int
		signed bool
		want   string
		fits   bool
	}{
		{-0.9, 8, false, "0", true}, {-1, 8, false, "0", false}, {255.9, 8, false, "-1", true},
		{256, 8, false, "-1", false}, {-128.9, 8, true, "-128", true}, {128, 8, true, "127", false},
		{-1, 1, true, "-1", true}, {math.NaN(), 8, true, "0", false}, {math.Inf(-1), 2000, false, "0", false},
		{-0x1p70, 72, true, "-1180591620717411303424", true},
	} {
		if got, fits := Double.ToInt(math.Float64bits(c.v), c.width, c.signed); got.String() != c.want || fits != c.fits {
			t.Errorf("%+v: got %v, %v", c, got, fits)
		}
	}
}

func TestSpecialFloats(t *testing.T) {
	for _, f := range formats {
		classes := map[uint64]Class{
			0: PosZero, f.SignBit(): NegZero, 1: PosSubnormal, f.SignBit() | f.FromInt64(1): NegNormal,
			f.Inf(): PosInf, f.Inf() + 1: SignalingNaN, f.Sub(f.Inf(), f.Inf()): QuietNaN, f.FMA(f.Inf(), 1, 1): PosInf,
		}
		for x, want := range classes {
			if got := f.Class(x); got != want {
				t.Errorf("format %#x: class of %#x = %d, want %d", f, x, got, want)
			}
		}
		if f.Compare(0, f.SignBit()) != Equal || f.Compare(f.NaN(), 0) != Unordered || f.Compare(1, f.Inf()) != Less {
			t.Errorf("format %#x compares wrongly", f)
		}
	}
}
