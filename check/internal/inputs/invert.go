package inputs

import (
	"math/bits"

	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/ir"
)

// The ways of an ordered comparison.
const (
	less = iota
	equal
	greater
)

func mask(width uint8) uint64 { return ^uint64(0) >> (64 - width) }

func signed(v uint64, width uint8) int64 { return int64(v<<(64-width)) >> (64 - width) }

// steer changes the input so that a fork is likely to go the given way.
func (e *editor) steer(f *interp.Fork, way int32) bool {
	switch in := f.At; {
	case in.Op == ir.Switch && way > 0:
		k, _ := ir.BitsOf(in.Arg(int(way)))
		return e.want(f.X, number(k.Limb(0)))
	case in.Op == ir.Switch:
		return e.want(f.X, number(f.X.Bits+e.distance()))
	case in.Op != ir.ICmp:
		return e.want(f.X, number(uint64(way)))
	case in.Pred != ir.EQ && in.Pred != ir.NE:
		return e.order(f.X, f.Y, int(way))
	case way == equal:
		return e.order(f.X, f.Y, equal)
	}
	return e.part(f.X, f.Y)
}

// distance returns a step that is usually small.
func (e *editor) distance() uint64 {
	if e.chance(2) {
		return 1
	}
	return 1 + e.rng.Uint64N(1<<e.rng.IntN(8))
}

// swapped reports whether y, rather than x, is the one to change.
func (e *editor) swapped(x, y interp.Traced) bool { return x.Term == 0 || y.Term != 0 && e.chance(2) }

// order makes x less than y, equal to it or greater.
func (e *editor) order(x, y interp.Traced, way int) bool {
	if e.swapped(x, y) {
		x, y, way = y, x, greater-way
	}
	other, step := e.now(y), e.distance()
	if way != equal && e.isAddress(x) {
		other, step = e.anchor(y), step<<e.rng.IntN(5)
	}
	// Below zero lies no length and no object, so the other goes up instead.
	if way == less && other.bits < step && y.Term != 0 && !e.chance(8) {
		return e.want(x, other) && e.want(y, other.plus(step))
	}
	if way == less && other.bits != 0 {
		step = min(step, other.bits)
	}
	return e.want(x, other.plus(uint64(way-equal)*step))
}

// part makes two values differ.
func (e *editor) part(x, y interp.Traced) bool {
	if e.swapped(x, y) {
		x, y = y, x
	}
	switch other := e.now(y); {
	case !e.isAddress(x):
		if e.chance(8) {
			return e.want(x, other.plus(-e.distance()))
		}
		return e.want(x, other.plus(e.distance()))
	case y.Term == 0 || e.chance(4):
		return e.want(x, e.fresh())
	}
	// They may be the two ends of an array.
	return e.want(x, e.anchor(y).plus(e.distance()<<e.rng.IntN(6)))
}

// anchor returns where a pointer points, after it has been given an object if it had none.
func (e *editor) anchor(v interp.Traced) goal {
	if t := e.root(v); t != nil && !v.IsPointer() {
		if g := e.fresh(); e.set(&e.flow.Reads[t.Read], g) {
			return g.plus(v.Bits - t.Result.Bits)
		}
	}
	return e.now(v)
}

// want changes the input so that v is likely to be g. It undoes one operation
// after another, and each time takes the other operand to stay as it was.
func (e *editor) want(v interp.Traced, g goal) bool {
	if e.effort--; v.Term == 0 || e.effort < 0 {
		return false
	}
	t := &e.flow.Terms[v.Term]
	if !g.isPointer() {
		g.bits &= mask(t.Width)
	}
	switch t.Op {
	case 0:
		return e.wantRead(t, g)
	case ir.GetElementPtr:
		if base := e.now(t.X); base.object == g.object && t.Y.Term != 0 && e.swapped(t.X, t.Y) {
			return e.want(t.Y, number(g.bits-base.bits))
		}
		return e.want(t.X, g.plus(-t.Y.Bits))
	case ir.Sub:
		return e.wantDifference(t, g)
	case ir.And, ir.Or:
		return e.wantBits(t, g.bits)
	case ir.ZExt, ir.SExt:
		return e.want(t.X, g)
	case ir.Trunc:
		return e.want(t.X, number(t.X.Bits&^mask(t.Width)|g.bits))
	case ir.ICmp:
		return e.wantComparison(t, g.bits == 1)
	case ir.FCmp:
		x, y := t.X, t.Y
		if e.swapped(x, y) {
			x, y = y, x
		}
		return e.chance(2) && e.want(x, number(y.Bits+e.rng.Uint64N(3)-1)) || e.shake(x)
	case ir.Load:
		return e.shake(t.X)
	case ir.Call:
		// Most intrinsics that matter here give back an operand, or nearly: min, max, abs, expect, saturating sums.
		x, y := t.X, t.Y
		if e.swapped(x, y) {
			x, y = y, x
		}
		if e.chance(3) {
			return e.shake(x)
		}
		both := e.chance(2) && e.want(y, g)
		return e.want(x, g) || both
	default:
		return e.wantArithmetic(t, g)
	}
}

func (e *editor) wantRead(t *interp.Term, g goal) bool {
	r := &e.flow.Reads[t.Read]
	if !r.Type.IsPointer() || g.isPointer() || g.bits == 0 {
		return e.set(r, g)
	}
	// An address near the present one is in the same object. Any other is no use as a pointer.
	if move := g.bits - t.Result.Bits; t.Result.IsPointer() && move+largestSize < 2*largestSize {
		return e.set(r, e.now(t.Result).plus(move))
	}
	return e.set(r, e.fresh().plus(g.bits%objectAlign))
}

func (e *editor) wantDifference(t *interp.Term, g goal) bool {
	if !g.isPointer() && e.isAddress(t.X) && (e.isAddress(t.Y) || t.Y.IsPointer()) {
		if end := e.now(t.X); end.isPointer() && end.bits >= g.bits && e.chance(3) && e.want(t.Y, end.plus(-g.bits)) {
			return true
		}
		return e.want(t.X, e.anchor(t.Y).plus(g.bits))
	}
	if !g.isPointer() && e.swapped(t.X, t.Y) && (t.X.Term == 0 || t.X.Bits >= g.bits) {
		return e.want(t.Y, e.now(t.X).plus(-g.bits))
	}
	return e.want(t.X, g.plus(t.Y.Bits))
}

// wantBits undoes an and or an or.
func (e *editor) wantBits(t *interp.Term, bits uint64) bool {
	x, y := t.X, t.Y
	if e.swapped(x, y) {
		x, y = y, x
	}
	// forced has the bits that both operands must have as the result does, and free those in which y leaves it to x.
	forced, free := bits, y.Bits
	if t.Op == ir.Or {
		forced, free = ^bits, ^y.Bits
	}
	forced &= mask(t.Width)
	if t.Op == ir.And && y.Term == 0 && bits&^free != 0 && bits&free == 0 {
		bits, forced = free&-free, 0 // What is wanted is probably just that it is not zero.
	}
	change := func(v interp.Traced, which uint64) bool {
		to := v.Bits&^which | bits&which
		return to != v.Bits && e.want(v, number(to))
	}
	first := change(x, forced|free)
	return change(y, forced) || first
}

func (e *editor) wantComparison(t *interp.Term, holds bool) bool {
	pred := t.Pred
	if !holds {
		pred = pred.Inverse()
	}
	switch pred {
	case ir.NE:
		return e.part(t.X, t.Y)
	case ir.ULT, ir.SLT:
		return e.order(t.X, t.Y, less)
	case ir.UGT, ir.SGT:
		return e.order(t.X, t.Y, greater)
	case ir.ULE, ir.SLE:
		return e.order(t.X, t.Y, less+e.rng.IntN(2))
	case ir.UGE, ir.SGE:
		return e.order(t.X, t.Y, equal+e.rng.IntN(2))
	default:
		return e.order(t.X, t.Y, equal)
	}
}

func (e *editor) wantArithmetic(t *interp.Term, g goal) bool {
	x, y := t.X, t.Y
	if (t.Op == ir.Add || t.Op == ir.Xor || t.Op == ir.Mul) && e.swapped(x, y) {
		x, y = y, x
	}
	n, k := g.bits, y.Bits
	switch {
	case x.Term == 0:
		return e.shake(y)
	case t.Op == ir.Add:
		// Lengths that add up are better both small than one of them negative.
		if y.Term != 0 && k > n && !g.isPointer() && !y.IsPointer() && e.want(y, goal{}) {
			k = 0
		}
		return e.want(x, g.plus(-k))
	case t.Op == ir.Xor:
		n ^= k
	case t.Op == ir.Mul && k == 0:
		return e.want(y, number(1)) && e.want(x, g)
	case t.Op == ir.Mul:
		n = quotient(n, k, t.Width, e.chance(2))
	case t.Op == ir.Shl && k < 64:
		n = quotient(n, 1<<k, t.Width, false)
	case t.Op == ir.LShr || t.Op == ir.AShr:
		n <<= k
	case t.Op == ir.UDiv || t.Op == ir.SDiv:
		n *= k
	case t.Op == ir.URem || t.Op == ir.SRem:
		n += x.Bits - t.Result.Bits
	default:
		return e.shake(x)
	}
	return e.want(x, number(n))
}

// quotient returns what gives n when it is multiplied by k, or else just passes n. If it may wrap, an odd k always has one.
func quotient(n, k uint64, width uint8, mayWrap bool) uint64 {
	a, b := signed(n, width), signed(k, width)
	switch {
	case b == 0:
		return n
	case a%b == 0:
		return uint64(a / b)
	case mayWrap && bits.TrailingZeros64(n) >= bits.TrailingZeros64(k):
		odd := k >> bits.TrailingZeros64(k)
		inverse := odd
		for range 5 { // Newton's method doubles the bits that are right.
			inverse *= 2 - odd*inverse
		}
		return n >> bits.TrailingZeros64(k) * inverse
	}
	return uint64(a/b + 1)
}

// shake draws anew one of the reads that v comes from.
func (e *editor) shake(v interp.Traced) bool {
	for v.Term != 0 {
		t := &e.flow.Terms[v.Term]
		if t.Op == 0 {
			return e.redraw(&e.flow.Reads[t.Read])
		}
		if v = t.X; e.swapped(t.X, t.Y) || t.Op == ir.GetElementPtr && t.Y.Term != 0 {
			v = t.Y
		}
	}
	return false
}
