package gen

import "github.com/irrefute/irrefute/ir"

// A maskRule gives lane i of a shuffle of two vectors of n lanes. k is one
// random number for the whole mask.
type maskRule func(g *generator, i, n, k int) int

func vectorOperations() []*operation {
	shuffle := func(name, operands string, rule maskRule) *operation {
		return newOperation(name, operands, 0, func(e *expansion, c call) ir.Value {
			return e.shuffle(c, c.args[0].Type().Len, rule)
		}).vectorial()
	}
	return []*operation{
		shuffle("shuffle", "ss", func(g *generator, _, n, _ int) int { return g.intn(2 * n) }),
		shuffle("blend", "ss", func(g *generator, i, n, _ int) int { return i + n*g.intn(2) }),
		shuffle("interleave", "ss", interleaveRule),
		shuffle("slide", "ss", func(_ *generator, i, n, k int) int { return i + 1 + k%n }),
		shuffle("splat", "s", func(_ *generator, _, n, k int) int { return k / 2 * (k % 2) % n }),
		shuffle("reverse", "s", func(_ *generator, i, n, _ int) int { return n - 1 - i }),
		shuffle("scramble", "s", func(g *generator, _, n, _ int) int { return g.intn(n) }),
		newOperation("resize", "s", 0, (*expansion).resize).vectorial().retyping(),
		newOperation("halve", "s", 0, func(e *expansion, c call) ir.Value {
			return e.shuffle(c, max(c.args[0].Type().Len/2, 2), runRule)
		}).vectorial().retyping(),
		newOperation("concat", "ss", 0, func(e *expansion, c call) ir.Value {
			return e.shuffle(c, min(2*c.args[0].Type().Len, floorPowerOfTwo(e.MaxLanes)), func(_ *generator, i, _, _ int) int { return i })
		}).vectorial().retyping(),
		newOperation("unpack", "s", 0, (*expansion).unpack).vectorial(),
		newOperation("lanemask", "x", 0, (*expansion).laneMask).retyping(),
		newOperation("fit", "xs", 0, func(e *expansion, c call) ir.Value { return e.convert(c.args[0], c.args[1].Type()) }),
		newOperation("extract", "s", 0, func(e *expansion, c call) ir.Value {
			return e.b.ExtractElement(c.args[0], e.laneIndex(c))
		}).vectorial().retyping(),
		newOperation("insert", "se", 0, func(e *expansion, c call) ir.Value {
			return e.b.InsertElement(c.args[0], c.args[1], e.laneIndex(c))
		}).vectorial(),
		newOperation("build", "see", 0, (*expansion).build).vectorial(),
		newOperation("pack", "s", 0, (*expansion).pack).vectorial().retyping(),
		newOperation("recast", "s", 0, (*expansion).recast).vectorial().retyping(),
		newOperation("back", "xs", 0, func(e *expansion, c call) ir.Value { return e.reinterpret(c.args[0], c.args[1].Type()) }),
	}
}

// runRule takes lanes in order, from the first or from the middle one.
func runRule(_ *generator, i, n, k int) int { return (i + k%2*(n/2)) % n }

// interleaveRule gives the masks that zip, unzip and transpose.
func interleaveRule(_ *generator, i, n, k int) int {
	switch second := k % 2; k / 2 % 3 {
	case 0:
		return i/2 + i%2*n + second*(n/2)
	case 1:
		return 2*i + second
	default:
		return min(i&^1+second, n-1) + i%2*n
	}
}

// shuffle makes a shuffle of length lanes. Calls that are spelled alike share their mask.
func (e *expansion) shuffle(c call, length int, rule maskRule) ir.Value {
	t := c.args[0].Type()
	second := e.filler(t)
	if len(c.args) > 1 {
		second = c.args[1]
	}
	if t.Scalable {
		return e.b.Shuffle(c.args[0], second, make([]int, length))
	}
	d := &e.slots[c.slot]
	if len(d.lanes) != length {
		d.lanes = make([]int, length)
		k := e.intn(6 * t.Len)
		for i := range d.lanes {
			d.lanes[i] = rule(e.generator, i, t.Len, k)
		}
	}
	mask := make([]int, length)
	for i, from := range d.lanes {
		mask[i] = from % (2 * t.Len)
	}
	switch {
	case length == 1:
	case e.Release < 17 && e.may(Undef, 3), e.Release >= 17 && e.may(Poison, 5): // The lane is undef before 17.
		mask[e.intn(length)] = ir.PoisonLane
	case e.oneIn(10):
		mask[e.intn(length)] = e.intn(len(c.args) * t.Len)
	}
	return e.b.Shuffle(c.args[0], second, mask)
}

// resize takes a run of lanes, or repeats them, into a vector of another length.
func (e *expansion) resize(c call) ir.Value {
	n := c.args[0].Type().Len
	length := pick(e.generator, n/2, 2*n)
	if e.may(OddWidths, 4) {
		length = n + pick(e.generator, 1, -1)
	}
	return e.shuffle(c, clamp(length, 2, e.MaxLanes), runRule)
}

// laneIndex returns an index into the call's vector, mostly a constant.
func (e *expansion) laneIndex(c call) ir.Value {
	n := c.args[0].Type().Len
	if !e.oneIn(8) {
		return ir.ConstInt(pick(e.generator, ir.I32, ir.I64), int64(pick(e.generator, e.intn(n), e.intn(n), 0)))
	}
	if !e.careful && e.coin() {
		return e.operand(pick(e.generator, ir.I8, ir.I32))
	}
	return e.bounded(ir.I32, n-1)
}

// build fills a vector, lane by lane, with two scalars.
func (e *expansion) build(c call) ir.Value {
	t := c.args[0].Type()
	if t.Scalable {
		return e.toVector(c.args[1], t)
	}
	v := e.filler(t)
	if t.Len > 8 {
		v = c.args[0]
	}
	for i := range min(t.Len, 8) {
		v = e.b.InsertElement(v, c.args[1+(i+e.intn(2))%2], lane(i))
	}
	return v
}

// pack reinterprets a vector as one integer.
func (e *expansion) pack(c call) ir.Value {
	v := c.args[0]
	if t := v.Type(); !t.Scalable && e.allowsWidth(t.Len*t.Elem.Bits) {
		return e.b.Cast(ir.BitCast, v, ir.Int(t.Len*t.Elem.Bits))
	}
	return e.toScalar(v)
}

// unpack returns another value of its operand's type, which was one integer.
func (e *expansion) unpack(c call) ir.Value {
	t := c.args[0].Type()
	if t.Scalable || !e.allowsWidth(t.Len*t.Elem.Bits) {
		return c.args[0]
	}
	return e.b.Cast(ir.BitCast, e.operand(ir.Int(t.Len*t.Elem.Bits)), t)
}

// laneMask extends a compare to the width of what it compares.
func (e *expansion) laneMask(c call) ir.Value {
	if test, ok := c.args[0].(*ir.Instr); ok && (test.Op == ir.ICmp || test.Op == ir.FCmp) {
		return e.b.Resize(ir.SExt, test, test.Type().WithScalar(ir.Int(test.Arg(0).Type().Scalar().Bits)))
	}
	return c.args[0]
}

// recast reinterprets a vector as one with lanes of another size or kind.
func (e *expansion) recast(c call) ir.Value {
	t := c.args[0].Type()
	total := t.Len * t.Elem.Bits
	elem := ir.Int(max(pick(e.generator, t.Elem.Bits*2, t.Elem.Bits/2, 8, t.Elem.Bits, t.Elem.Bits*4, 1), 1))
	if e.may(Floats, 3) {
		elem = e.floatType()
	}
	n := total / elem.Bits
	switch {
	case total%elem.Bits != 0 || n > e.MaxLanes || !e.allowsWidth(elem.Bits) || elem == t.Elem || n == 1 && !e.has(OddWidths):
		return e.pack(c)
	case t.Scalable:
		return e.b.Cast(ir.BitCast, c.args[0], ir.ScalableVector(n, elem))
	}
	return e.b.Cast(ir.BitCast, c.args[0], ir.Vector(n, elem))
}

// reinterpret casts v to t bit for bit if it can, and converts it if not.
func (g *generator) reinterpret(v ir.Value, t *ir.Type) ir.Value {
	from := v.Type()
	if from != t && isNumeric(from) && from.Scalable == t.Scalable && g.layout.Bits(from) == g.layout.Bits(t) {
		return g.b.Cast(ir.BitCast, v, t)
	}
	return g.convert(v, t)
}
