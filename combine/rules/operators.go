package rules

import (
	"cmp"
	"math"
	"math/bits"

	"github.com/irrefute/irrefute/combine/rules/claim"
)

// operator is a function of two numbers, as the matcher computes it and as a
// claim about every width says it.
type operator struct {
	eval    func(x, y int64) int64
	general func(x, y *claim.Term) *claim.Term
}

func relation(holds func(x, y int64) bool, general func(x, y *claim.Term) *claim.Term) operator {
	return operator{
		func(x, y int64) int64 { return truth(holds(x, y)) },
		func(x, y *claim.Term) *claim.Term { return general(x, y).AsNumber() },
	}
}

func applying(op claim.Op) func(x, y *claim.Term) *claim.Term {
	return func(x, y *claim.Term) *claim.Term { return x.Apply(op, y) }
}

var staticComparisons = map[string]operator{
	"==": relation(func(x, y int64) bool { return x == y }, (*claim.Term).Equal),
	"!=": relation(func(x, y int64) bool { return x != y }, func(x, y *claim.Term) *claim.Term { return x.Equal(y).Not() }),
	"<":  relation(func(x, y int64) bool { return x < y }, (*claim.Term).Less),
	"<=": relation(func(x, y int64) bool { return x <= y }, (*claim.Term).AtMost),
	">":  relation(func(x, y int64) bool { return x > y }, func(x, y *claim.Term) *claim.Term { return y.Less(x) }),
	">=": relation(func(x, y int64) bool { return x >= y }, func(x, y *claim.Term) *claim.Term { return y.AtMost(x) }),
}

var staticOperators = map[string]operator{
	"+":  {func(x, y int64) int64 { return x + y }, (*claim.Term).Add},
	"-":  {func(x, y int64) int64 { return x - y }, (*claim.Term).Sub},
	"*":  {func(x, y int64) int64 { return x * y }, applying(claim.Times)},
	"/":  {func(x, y int64) int64 { return x / cmp.Or(y, 1) * truth(y != 0) }, (*claim.Term).Divide},
	"%":  {func(x, y int64) int64 { return x - x/cmp.Or(y, 1)*y }, (*claim.Term).Modulo},
	"&":  {func(x, y int64) int64 { return x & y }, applying(claim.And)},
	"|":  {func(x, y int64) int64 { return x | y }, applying(claim.Or)},
	"^":  {func(x, y int64) int64 { return x ^ y }, applying(claim.Xor)},
	">>": {func(x, y int64) int64 { return x >> max(y, 0) }, applying(claim.Down)},
	"<<": {
		func(x, y int64) int64 { return x << max(0, min(y, int64(63-bits.Len64(uint64(max(x, -x)))))) },
		func(x, y *claim.Term) *claim.Term {
			return x.Apply(claim.Up, y.Min(x.Abs().Apply(claim.Size).Neg().Plus(63)))
		},
	},
	"&&": relation(func(x, y int64) bool { return x != 0 && y != 0 },
		func(x, y *claim.Term) *claim.Term { return x.Builder().Any(x.IsZero(), y.IsZero()).Not() }),
	"||": relation(func(x, y int64) bool { return x != 0 || y != 0 },
		func(x, y *claim.Term) *claim.Term { return x.Builder().All(x.IsZero(), y.IsZero()).Not() }),
	"min": {func(x, y int64) int64 { return min(x, y) }, (*claim.Term).Min},
	"max": {func(x, y int64) int64 { return max(x, y) }, (*claim.Term).Max},
}

// staticFunctions ignore their second operand.
var staticFunctions = map[string]operator{
	"log2": {
		func(x, _ int64) int64 { return int64(bits.Len64(uint64(x))) - 1 },
		func(x, _ *claim.Term) *claim.Term {
			return x.Negative().Choose(x.Builder().Int(64), x.Apply(claim.Size)).Plus(-1)
		},
	},
	"is_pow2": relation(func(x, _ int64) bool { return x > 0 && x&(x-1) == 0 }, func(x, _ *claim.Term) *claim.Term { return x.IsPow2() }),
}

var (
	// isIndex says that 0 <= n < width.
	isIndex = relation(func(n, width int64) bool { return 0 <= n && n < width },
		func(n, width *claim.Term) *claim.Term { return n.Builder().All(n.Negative().Not(), n.Less(width)) })
	// exceedsBits says that n needs more than so many bits.
	exceedsBits = relation(func(n, bits int64) bool { return n > math.MaxInt64>>max(0, 63-bits) },
		func(n, bits *claim.Term) *claim.Term { return bits.Apply(claim.Pow2).AtMost(n) })
)

func minus(x, y static) static { return combine(x, y, staticOperators["-"]) }
