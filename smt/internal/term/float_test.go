package term

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/irrefute/irrefute/ir/num"
)

func awkwardDouble(r *rand.Rand) float64 {
	edges := []float64{0, 0.5, 1, 1.5, 2.5, 3, 1 << 31, 1 << 52, 0x1p-126, 0x1p-149, 0x1p-1022, math.MaxFloat32,
		math.MaxFloat64, math.SmallestNonzeroFloat64, math.Inf(1), math.NaN()}
	bits := math.Float64bits(edges[r.IntN(len(edges))])
	switch r.IntN(4) {
	case 0:
		bits += uint64(r.IntN(5) - 2)
	case 1:
		bits ^= r.Uint64() >> (9 + r.IntN(30))
	case 2:
		bits = r.Uint64() << r.IntN(50) >> r.IntN(12)
	}
	return math.Float64frombits(bits ^ r.Uint64()<<63)
}

func TestCircuitsMatchTheHardware(t *testing.T) {
	double, single := FormatOf(num.Double.Float()), FormatOf(num.Single.Float())
	r := rand.New(rand.NewPCG(1, 0))
	for range 1500 {
		b := NewBuilder()
		x, y, z := awkwardDouble(r), awkwardDouble(r), awkwardDouble(r)
		if r.IntN(8) == 0 {
			z = -x * y
		}
		term := func(v float64) *Term { return b.Uint(64, math.Float64bits(v)) }
		check := func(name string, got *Term, want float64) {
			if math.IsNaN(want) && got != double.NaN(b) || !math.IsNaN(want) && got != term(want) {
				t.Fatalf("%s of %x, %x, %x: got %x, want %x", name, x, y, z, math.Float64frombits(got.detail), want)
			}
		}
		tx, ty := term(x), term(y)
		check("add", double.Add(tx, ty), x+y)
		check("mul", double.Mul(tx, ty), x*y)
		check("div", double.Div(tx, ty), x/y)
		check("rem", double.Rem(tx, ty), math.Mod(x, y))
		check("fma", double.FMA(tx, ty, term(z)), math.FMA(x, y, z))
		check("sqrt", double.Sqrt(tx), math.Sqrt(x))
		check("convert", single.Convert(double.Convert(tx, single), double), float64(float32(x)))
		for how, round := range []func(float64) float64{math.Trunc, math.Floor, math.Ceil, math.RoundToEven, math.Round} {
			check("round", double.Round(tx, Rounding(how)), round(x))
		}
		check("signed", double.FromInt(tx, true), float64(int64(tx.detail)))
		check("unsigned", double.FromInt(tx, false), float64(tx.detail))
		fits := math.Trunc(x) >= math.MinInt32 && math.Trunc(x) <= math.MaxInt32
		if double.FitsInt(tx, 32, true) != b.Bool(fits) || fits && double.ToInt(tx, 32) != b.Int(32, int(x)) {
			t.Fatalf("%x as an integer is wrong", x)
		}
		if !math.IsNaN(x) && !math.IsNaN(y) && double.Less(tx, ty) != b.Bool(x < y) {
			t.Fatalf("%x < %x is wrong", x, y)
		}
	}
}

// The shortcuts that spare a circuit must say what the circuit says.
func TestShortcutsMatchTheCircuits(t *testing.T) {
	f, wide, wider := Format{3, 2, false}, Format{4, 4, false}, Format{5, 6, false}
	b := NewBuilder()
	x, y, n := b.Var("x", f.Width()), b.Var("y", f.Width()), b.Var("n", 5)
	// hide keeps a term's value, and takes away what rewrites look for.
	hide := func(t *Term) *Term { return t.Lower() }
	one, minusZero := f.FromInt(n.Like(1), false), f.Neg(x.Like(0))
	same := [][2]*Term{
		{f.Mul(x, one), hide(f.Mul(x, y)).Substitute(map[*Term]*Term{y: one})},
		{f.Add(x, minusZero), hide(f.Add(x, y)).Substitute(map[*Term]*Term{y: minusZero})},
		{wide.Convert(f.Convert(x, wide), f), wide.Convert(hide(f.Convert(x, wide)), f)},
		{wider.Convert(f.Convert(x, wider), wide), wider.Convert(hide(f.Convert(x, wider)), wide)},
		{wide.Convert(wide.FromInt(n, true), f), wide.Convert(hide(wide.FromInt(n, true)), f)},
		{wide.Convert(wide.FromInt(n, false), f), wide.Convert(hide(wide.FromInt(n, false)), f)},
	}
	for _, r := range []*Term{
		f.Add(x, y), f.Mul(x, y), f.Div(x, y), f.Rem(x, y), f.Sqrt(x), f.Round(x, Down), f.FromInt(n, true), f.FromInt(n, false),
		wide.Convert(wide.Mul(f.Convert(x, wide), f.Convert(y, wide)), f),
	} {
		same = append(same, [2]*Term{r.Sign(), hide(r).Sign()}, [2]*Term{f.IsNaN(f.Neg(r)), f.IsNaN(hide(r))})
	}
	for i, pair := range same {
		if m, _ := NewEnumerator(pair[0].Ne(pair[1]).Lower()).Run(t.Context()); m != nil {
			t.Errorf("pair %d differs at %v, %v, %v", i, m.Eval(x), m.Eval(y), m.Eval(n))
		}
	}
}
