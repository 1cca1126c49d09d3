package term

import (
	"math"
	"math/rand/v2"
	"testing"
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
	double, single := Format{11, 52}, Format{8, 23}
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
