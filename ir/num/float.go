package num

import "math"

// The narrow formats compute in float64 and round again. For +, -, *, / and
// square root that is the same as rounding once, because a double has more
// than twice their precision and two bits to spare (Figueroa, 1995).

// Add returns x + y.
func (f Format) Add(x, y uint64) uint64 { return f.FromFloat64(f.Float64(x) + f.Float64(y)) }

// Sub returns x - y.
func (f Format) Sub(x, y uint64) uint64 { return f.FromFloat64(f.Float64(x) - f.Float64(y)) }

// Mul returns x * y.
func (f Format) Mul(x, y uint64) uint64 { return f.FromFloat64(f.Float64(x) * f.Float64(y)) }

// Div returns x / y.
func (f Format) Div(x, y uint64) uint64 { return f.FromFloat64(f.Float64(x) / f.Float64(y)) }

// Sqrt returns the square root.
func (f Format) Sqrt(x uint64) uint64 { return f.FromFloat64(math.Sqrt(f.Float64(x))) }

// Rem returns the remainder of the division rounded toward zero, as C's fmod does.
func (f Format) Rem(x, y uint64) uint64 {
	return f.FromFloat64(mod(f.Float64(x), f.Float64(y)))
}

// mod is math.Mod, without its step for every bit by which the exponents differ.
func mod(x, y float64) float64 {
	ax, ay := math.Abs(x), math.Abs(y)
	if !(ax >= ay && ay > 0 && ax <= math.MaxFloat64) {
		return math.Mod(x, y)
	}
	fx, ex := math.Frexp(ax)
	fy, ey := math.Frexp(ay)
	divisor := uint64(fy * (1 << 53))
	rest := uint64(fx*(1<<53)) % divisor
	for left := ex - ey; left > 0; left -= 11 {
		rest = rest << min(left, 11) % divisor
	}
	return math.Copysign(math.Ldexp(float64(rest), ey-53), x)
}

// FMA returns x*y + z, rounded once.
func (f Format) FMA(x, y, z uint64) uint64 {
	a, b, c := f.Float64(x), f.Float64(y), f.Float64(z)
	if f == Double {
		return f.FromFloat64(math.FMA(a, b, c))
	}
	// The product is exact. The sum is rounded to odd, which the rounding to f cannot notice.
	product := float64(a * b)
	sum := product + c
	part := sum - product
	lost := (product - (sum - part)) + (c - part)
	encoded := math.Float64bits(sum)
	if (lost < 0 || lost > 0) && encoded&1 == 0 {
		if (lost < 0) == (sum < 0) {
			encoded++
		} else {
			encoded--
		}
	}
	return f.FromFloat64(math.Float64frombits(encoded))
}

// Ldexp returns x * 2^n.
func (f Format) Ldexp(x uint64, n int64) uint64 {
	fraction, exp := math.Frexp(f.Float64(x))
	exp += int(min(max(n, -5000), 5000))
	if exp > -1000 {
		return f.FromFloat64(math.Ldexp(fraction, exp))
	}
	// Only the multiplication rounds.
	return f.FromFloat64(math.Ldexp(fraction, max(exp, -1100)+200) * 0x1p-200)
}

// Order is a set of ways in which two floats can compare. Its bits are those
// of the fcmp predicates: oeq is Equal, and ule is Unordered|Less|Equal.
type Order uint8

// The ways in which two floats can compare.
const (
	Equal Order = 1 << iota
	Greater
	Less
	Unordered
)

// Compare returns the one way in which x compares to y.
func (f Format) Compare(x, y uint64) Order {
	a, b := f.Float64(x), f.Float64(y)
	switch {
	case a < b:
		return Less
	case a > b:
		return Greater
	case a == b:
		return Equal
	}
	return Unordered
}
