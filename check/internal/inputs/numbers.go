package inputs

import (
	"sync"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// pool returns the values of type t that the programs suggest.
func (s *survey) pool(t *ir.Type) []num.Int {
	pool, ok := s.pools[t]
	if ok || t.IsPointer() {
		return pool
	}
	if format, isFloat := t.Float(); isFloat {
		pool = s.floatPool(format)
	} else {
		pool = s.intPool(t.Bits)
	}
	s.pools[t] = pool
	return pool
}

func (s *survey) intPool(width int) []num.Int {
	pool := make([]num.Int, 0, 1+3*len(s.ints)+4*len(s.types))
	pool = append(pool, num.FromInt(width, int64(width)))
	power := func(n int) {
		if n < width {
			pool = append(pool, num.One(width).Shl(n))
		}
	}
	for _, k := range s.ints {
		pool = append(pool, k.SExt(width), k.ZExt(width))
		power(int(k.Clamp(uint64(width)))) // it may be the amount of a shift
	}
	for _, t := range s.types {
		if format, ok := t.Float(); !ok {
			power(t.Bits)
			power(t.Bits - 1)
			pool = append(pool, num.FromInt(width, int64(t.Bits)))
		} else if s.convert {
			power(format.FractionBits() + 1) // the last exact integer
			power(format.Bias() + 1)         // the first infinite one
		}
	}
	for _, v := range s.floats {
		k, _ := num.Quad.ToInt(v, width, true)
		pool = append(pool, k)
	}
	return pool
}

func (s *survey) floatPool(format num.Float) []num.Int {
	const wide = num.Quad // it has every value of the other formats
	var pool []num.Int
	add := func(v num.Int) { pool = append(pool, format.Convert(wide, v)) }
	one := wide.FromFloat64(1)
	power := func(n int) num.Int { return wide.Ldexp(one, int64(n)) }
	add(one)
	for _, v := range s.floats {
		add(v)
	}
	for _, t := range s.types {
		if other, ok := t.Float(); ok {
			for _, v := range landmarks(other) {
				add(v)
			}
		} else if s.convert {
			add(power(t.Bits))
			add(power(t.Bits - 1))
		}
	}
	for _, k := range s.ints {
		if s.convert {
			pool = append(pool, format.FromInt(k, true))
		} else if k.Width() == format.Width() {
			pool = append(pool, k)
		}
	}
	return pool
}

// landmarks returns, in the format of fp128, the values at which rounding to f overflows, underflows or ties.
func landmarks(f num.Float) []num.Int {
	if known, ok := knownLandmarks.Load(f); ok {
		return known.([]num.Int)
	}
	const wide = num.Quad
	one := wide.FromFloat64(1)
	greatest, least := wide.Convert(f, f.Greatest()), wide.Convert(f, num.One(f.Width()))
	halfStep := wide.Ldexp(one, int64(-f.FractionBits()-1))
	all := []num.Int{
		greatest, wide.Add(greatest, wide.Ldexp(halfStep, int64(f.Bias()))), wide.Sqrt(greatest),
		least, wide.Ldexp(least, -1), wide.Add(one, halfStep),
	}
	knownLandmarks.Store(f, all)
	return all
}

// knownLandmarks spares each function of a campaign the wide arithmetic.
var knownLandmarks sync.Map

// draw returns a value of the integer or float type t.
func (c *Chooser) draw(t *ir.Type, pool []num.Int) num.Int {
	if precisions := c.survey.roundings(t); precisions != nil && c.chance(4) {
		return c.near(t, c.tie(t, precisions[c.rng.IntN(len(precisions))]))
	}
	if c.rng.IntN(10) < 3 {
		return c.near(t, pool[c.rng.IntN(len(pool))])
	}
	if format, ok := t.Format(); ok {
		return num.FromUint(t.Bits, c.float(format))
	} else if format, ok := t.Float(); ok {
		return c.wideFloat(format)
	}
	return c.integer(t.Bits)
}

// roundings returns the precisions to which the programs may round a value of type t.
func (s *survey) roundings(t *ir.Type) []int {
	precisions, ok := s.precisions[t]
	if !ok {
		precisions = s.lesserPrecisions(t)
		s.precisions[t] = precisions
	}
	return precisions
}

func (s *survey) lesserPrecisions(t *ir.Type) (precisions []int) {
	digits := t.Bits
	if format, ok := t.Float(); ok {
		digits = format.FractionBits() + 1
	} else if !s.convert {
		return nil
	}
	for _, other := range s.types {
		if format, ok := other.Float(); ok && format.FractionBits()+1 < digits {
			precisions = append(precisions, format.FractionBits()+1)
		}
	}
	return precisions
}

// tie returns a value of type t that lies halfway between two of a lesser precision.
// Only on and beside those do two ways of rounding differ.
func (c *Chooser) tie(t *ir.Type, precision int) num.Int {
	digits := num.One(precision + 1).Shl(precision).Or(num.One(precision + 1))
	if c.chance(2) {
		digits = digits.Or(c.random(precision + 1))
	}
	if format, ok := t.Float(); ok {
		const spread = 8
		return format.Convert(num.Quad, num.Quad.Ldexp(num.Quad.FromInt(digits, false), int64(c.rng.IntN(2*spread)-spread-precision)))
	}
	room := t.Bits - precision - 1
	return digits.ZExt(t.Bits).Shl([...]int{0, max(room-1, 0), c.rng.IntN(room + 1)}[c.rng.IntN(3)])
}

// near returns v, its negation, or a neighbour of either.
func (c *Chooser) near(t *ir.Type, v num.Int) num.Int {
	bits := c.rng.Uint32()
	if bits&3 == 0 {
		if t.IsFloat() {
			v = v.Xor(num.MinSigned(t.Bits))
		} else {
			v = v.Neg()
		}
	}
	step := [...]int64{0, 0, 1, -1}[bits>>2&3]
	if format, ok := t.Float(); ok {
		return format.Step(v, step)
	}
	return v.Add(num.FromInt(t.Bits, step))
}

func (c *Chooser) integer(width int) num.Int {
	var v num.Int
	switch c.rng.IntN(10) {
	case 0:
		return num.FromInt(width, int64(c.rng.IntN(4)-1))
	case 1:
		return num.MinSigned(width).Add(num.FromInt(width, int64(c.rng.IntN(4)-2)))
	case 2, 3: // small enough to be a count, an index or a shift amount
		return num.FromInt(width, int64(c.rng.IntN(1<<c.rng.IntN(7)+2)))
	case 4:
		v = num.One(width).Shl(c.rng.IntN(width)).Add(num.FromInt(width, int64(c.rng.IntN(3)-1)))
	case 5: // a run of ones
		v = num.Ones(width).LShr(c.rng.IntN(width)).Shl(c.rng.IntN(width))
	case 6, 7:
		v = c.random(width).LShr(c.rng.IntN(width))
	default:
		return c.random(width)
	}
	if c.chance(3) {
		return v.Neg()
	}
	return v
}

func (c *Chooser) random(width int) num.Int {
	if width <= 64 {
		return num.FromUint(width, c.rng.Uint64())
	}
	return c.random(width / 2).Concat(c.random(width - width/2))
}

func (c *Chooser) float(f num.Format) uint64 {
	fractionBits := uint(f.FractionBits())
	fraction := c.rng.Uint64() & (1<<fractionBits - 1)
	// Short fractions make exact results and ties, on which roundings differ.
	short := fraction &^ (1<<c.rng.UintN(fractionBits+1) - 1)
	exponentNear := func(spread int) uint64 {
		return uint64(min(max(f.Bias()+c.rng.IntN(2*spread+1)-spread, 0), 2*f.Bias())) << fractionBits
	}
	var bits uint64
	switch c.rng.IntN(12) {
	case 0:
		bits = 0
	case 1:
		bits = f.Inf()
	case 2:
		bits = [...]uint64{f.NaN(), f.NaN(), f.NaN() | fraction, f.Inf() | fraction>>1 | 1}[c.rng.IntN(4)]
	case 3:
		bits = [...]uint64{1, 1, fraction, 1<<fractionBits - 1, 1 << fractionBits, f.Inf() - 1}[c.rng.IntN(6)]
	case 4, 5:
		bits = f.FromFloat64(float64(c.rng.IntN(20)) / 2)
	case 6, 7:
		bits = exponentNear(12) | short
	case 8:
		bits = exponentNear(12) | fraction
	case 9:
		bits = exponentNear(70) | short
	default:
		bits = c.rng.Uint64() & (f.SignBit() - 1)
	}
	if c.chance(2) {
		bits |= f.SignBit()
	}
	return bits
}

// wideFloat is float for the formats of over 64 bits.
func (c *Chooser) wideFloat(f num.Float) num.Int {
	size, special := f.FractionBits(), 2*f.Bias()+1
	fraction := c.random(size)
	short := fraction.And(num.Ones(size).Shl(c.rng.IntN(size + 1)))
	exponentNear := func(spread int) int { return f.Bias() + c.rng.IntN(2*spread+1) - spread }
	var v num.Int
	switch c.rng.IntN(12) {
	case 0:
		v = num.Zero(f.Width())
	case 1:
		v = f.Inf()
	case 2:
		// A payload in the lowest bit alone is lost on the way to any other format.
		v = [...]num.Int{f.NaN(), f.NaN(), f.Quiet(f.Join(special, fraction)), f.Join(special, fraction.LShr(1).Or(num.One(size))), f.Step(f.Inf(), 1)}[c.rng.IntN(5)]
	case 3:
		v = [...]num.Int{num.One(f.Width()), f.Join(0, fraction), f.Join(0, num.Ones(size)), f.Join(1, num.Zero(size)), f.Greatest()}[c.rng.IntN(5)]
	case 4, 5:
		v = f.FromFloat64(float64(c.rng.IntN(20)) / 2)
	case 6, 7:
		v = f.Join(exponentNear(12), short)
	case 8:
		v = f.Join(exponentNear(12), fraction)
	case 9:
		v = f.Join(exponentNear(130), short)
	default:
		v = f.Join(c.rng.IntN(special), fraction)
	}
	// Encodings that are not canonical show only whether bits are moved intact, so they are rare.
	if f.Explicit() && c.chance(32) {
		v = v.Xor(num.One(f.Width()).Shl(size))
	}
	return f.WithSign(v, c.chance(2))
}
