package gen

import (
	"math"
	"math/bits"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// constant returns a constant of type t with no poison in it.
func (g *generator) constant(t *ir.Type) *ir.Const {
	switch {
	case t.IsAggregate():
		members := make([]ir.Value, t.Members())
		for i := range members {
			members[i] = g.constant(t.Member(i))
		}
		return ir.Aggregate(t, members...)
	case isFixedVector(t) && g.oneIn(3):
		return g.laneConstants(t, g.anyBits)
	}
	return ir.ConstBits(t, g.anyBits(t.Scalar()))
}

// laneConstants returns a fixed vector whose lanes are chosen one by one.
func (g *generator) laneConstants(t *ir.Type, choose func(elem *ir.Type) num.Int) *ir.Const {
	lanes := make([]ir.Value, t.Len)
	for i := range lanes {
		lanes[i] = ir.ConstBits(t.Elem, choose(t.Elem))
	}
	if t.Elem.IsInt() && g.oneIn(3) { // A lane on which an operation does nothing, or is undefined.
		lanes[g.intn(t.Len)] = ir.ConstInt(t.Elem, pick[int64](g, 0, 0, 1, -1))
	}
	return ir.Aggregate(t, lanes...)
}

func (g *generator) anyBits(t *ir.Type) num.Int {
	if t.IsFloat() {
		return g.floatBits(t)
	}
	return g.intBits(t.Bits)
}

// intBits returns an integer that folds care about. Many folds need two
// constants to be related, so it often derives one from an earlier one.
func (g *generator) intBits(width int) num.Int {
	var x num.Int
	if len(g.integers) > 0 && g.oneIn(3) {
		x = g.relatedInt(g.earlierInt(width))
	} else {
		x = g.freshInt(width)
	}
	g.integers = append(g.integers, x)
	return x
}

func (g *generator) earlierInt(width int) num.Int {
	x := g.integers[len(g.integers)-1-g.few(len(g.integers))]
	if x.Width() < width && g.coin() {
		return x.SExt(width)
	}
	return x.ZExt(width)
}

func (g *generator) relatedInt(x num.Int) num.Int {
	width := x.Width()
	one := num.One(width)
	switch g.intn(14) {
	case 0, 1:
		return x
	case 2:
		return x.Add(one)
	case 3:
		return x.Sub(one)
	case 4:
		return x.Neg()
	case 5:
		return x.Not()
	case 6:
		return x.Shl(1 + g.few(width))
	case 7:
		return x.LShr(1 + g.few(width))
	case 8:
		return x.Xor(num.MinSigned(width))
	case 9:
		return x.Mul(num.FromInt(width, pick[int64](g, 3, 2, -2, 5)))
	case 10:
		return num.FromInt(width, int64(width)).Sub(x)
	case 11: // what a shift by x leaves or clears
		mask := num.LowBits(width, int(x.Clamp(uint64(width))))
		return pick(g, mask, mask.Not(), mask.Add(one), mask.Reverse(), mask.Reverse().Not())
	case 12:
		return x.Xor(g.powerOfTwo(width))
	}
	y := g.earlierInt(width)
	return pick(g, x.Add(y), x.Sub(y), x.And(y), x.Or(y), x.Xor(y))
}

func (g *generator) freshInt(width int) num.Int {
	switch g.weighted(6, 3, 4, 3, 3, 2, 2, 1, 2, 1, 3) {
	case 0:
		return num.FromInt(width, pick[int64](g, 1, 0, -1, 2, -2, 1, -1))
	case 1:
		return num.FromInt(width, int64(g.between(3, 17)*pick(g, 1, 1, -1)))
	case 2:
		return pick(g, num.MinSigned(width), num.MaxSigned(width)).Add(g.nudge(width))
	case 3:
		return g.powerOfTwo(width).Add(g.nudge(width))
	case 4:
		return g.lowMask(width)
	case 5:
		return g.lowMask(width).Not()
	case 6:
		return num.FromInt(width, int64(width)).Add(g.nudge(width))
	case 7:
		return g.lowMask(width).Shl(g.intn(width))
	case 8:
		return num.FromInt(width, g.fieldEdge())
	case 9:
		return repeatByte(width, pick[uint64](g, 0x55, 0xaa, 0x0f, 0x01, 0x80, 0x33))
	}
	return g.randomInt(width)
}

// fieldEdge returns a number at the end of the range of some immediate field.
func (g *generator) fieldEdge() int64 {
	edge := int64(1) << pick(g, 15, 7, 8, 11, 12, 16, 31, 32)
	return edge*pick[int64](g, 1, -1) + pick[int64](g, 0, -1, 1, -2, -4, -8, 4)
}

func (g *generator) nudge(width int) num.Int {
	return num.FromInt(width, pick[int64](g, 0, 0, 0, -1, 1))
}

func (g *generator) randomInt(width int) num.Int {
	x := num.FromUint(width, g.word(min((width+7)/8, 8)))
	for done := 64; done < width; done += 64 {
		x = x.Shl(64).Or(num.FromUint(width, g.word(8)))
	}
	return x
}

// shiftAmount returns a number below width, often at an end or a byte boundary.
func (g *generator) shiftAmount(width int) int {
	switch g.weighted(4, 1, 2, 1, 1) {
	case 0:
		return (1 + g.intn(width)) % width
	case 1:
		return 1 % width
	case 2:
		return width - 1
	case 3:
		return width / 2
	}
	return 8 * g.intn((width+7)/8)
}

func (g *generator) powerOfTwo(width int) num.Int { return num.One(width).Shl(g.shiftAmount(width)) }

func (g *generator) lowMask(width int) num.Int {
	return num.LowBits(width, max(g.shiftAmount(width), 1))
}

func repeatByte(width int, b uint64) num.Int {
	x := num.Zero(width)
	for range (width + 7) / 8 {
		x = x.Shl(8).Or(num.FromUint(width, b))
	}
	return x
}

func formatOf(t *ir.Type) num.Format {
	f, _ := t.Format()
	return f
}

func floatEncoding(t *ir.Type, x float64) num.Int {
	return num.FromUint(t.Bits, formatOf(t).FromFloat64(x))
}

func (g *generator) floatBits(t *ir.Type) num.Int {
	x := g.freshFloat(t)
	if len(g.reals) > 0 && g.oneIn(4) {
		x = pick(g, g.reals...)
	}
	if g.oneIn(3) {
		x = -x
	}
	g.reals = append(g.reals, x)
	encoding := floatEncoding(t, x)
	if math.IsNaN(x) && g.coin() {
		return encoding.Xor(num.MinSigned(t.Bits))
	}
	if x != 0 && !math.IsInf(x, 0) && g.oneIn(10) {
		return encoding.Add(g.nudge(t.Bits))
	}
	return encoding
}

func (g *generator) freshFloat(t *ir.Type) float64 {
	switch g.weighted(8, 3, 3, 3, 2, 2) {
	case 0:
		return pick(g, 1, 0, 0, 2, 0.5)
	case 1:
		return pick(g, 3, 1.5, 0.1, 4, 10, 0.25, 2.5, 42, 1.0/3)
	case 2:
		return pick(g, math.Inf(1), math.Inf(1), math.NaN())
	case 3: // where an integer type, or exact counting, ends
		n := pick(g, 7, 8, 11, 15, 16, 24, 31, 32, 53, 63, 64, g.theme.scalar.Bits, g.theme.scalar.Bits-1)
		return math.Ldexp(1, n) + pick(g, 0, -1, 1, -0.5)
	case 4: // the limits of this format, or of one that it may be narrowed to
		f := formatOf(pick(g, t, t, g.otherFloat(t, false)))
		return f.Float64(pick(g, 1<<f.FractionBits(), f.Inf()-1, 1, 1<<f.FractionBits()-1))
	}
	return math.Ldexp(float64(g.word(2)), -g.intn(20))
}

// mapLanes applies f to each lane of integer or float constants. A lane that is
// poison or undef in either stays so. It fails if either is an expression.
func mapLanes(x, y *ir.Const, f func(a, b num.Int) num.Int) (*ir.Const, bool) {
	a, okX := ir.BitsOf(x)
	b, okY := ir.BitsOf(y)
	switch {
	case okX && okY:
		return ir.ConstBits(x.Ty, f(a, b)), true
	case x.Kind == ir.PoisonConst || x.Kind == ir.UndefConst:
		return x, true
	case y.Kind == ir.PoisonConst || y.Kind == ir.UndefConst:
		return y, true
	case x.Kind == ir.ExprConst || y.Kind == ir.ExprConst:
		return nil, false
	}
	lanes := make([]ir.Value, x.Ty.Len)
	for i := range lanes {
		lanes[i], _ = mapLanes(x.Member(i).(*ir.Const), y.Member(i).(*ir.Const), f)
	}
	return ir.Aggregate(x.Ty, lanes...), true
}

// adjust applies f to each lane of v if that is a plain constant.
func adjust(v ir.Value, f func(num.Int) num.Int) ir.Value {
	if c, ok := v.(*ir.Const); ok {
		if adjusted, ok := mapLanes(c, c, func(a, _ num.Int) num.Int { return f(a) }); ok {
			return adjusted
		}
	}
	return v
}

// withLane returns a fixed vector constant with lane i replaced.
func withLane(c *ir.Const, i int, v ir.Value) *ir.Const {
	lanes := make([]ir.Value, c.Ty.Len)
	for j := range lanes {
		lanes[j] = c.Member(j)
	}
	lanes[i] = v
	return ir.Aggregate(c.Ty, lanes...)
}

// floorPowerOfTwo returns the greatest power of two that is at most n >= 1.
func floorPowerOfTwo(n int) int { return 1 << (bits.Len(uint(n)) - 1) }
