package term

import "math/bits"

// circuit returns a float operation in terms of integer ones.
func circuit(s shape) *Term {
	if s.from.Explicit || s.to.Explicit {
		return withImplicitBit(s)
	}
	f, x, y := s.from, s.args[0], s.args[1]
	var r *Term
	switch s.op {
	case opToInt:
		return f.toInt(x, int(s.width))
	case opFromUnsigned:
		return s.to.fromInt(x.b.False, x)
	case opFromSigned:
		return s.to.fromInt(x.Sign(), x.Abs())
	case opFAdd:
		r = f.IsInf(x).Ite(x, f.IsInf(y).Ite(y, f.sum(f.unpack(x), f.unpack(y))))
	case opFMul:
		p := f.product(x, y)
		r = f.pack(p.normal(), p.sig.Is(0), f.IsInf(x).Or(f.IsInf(y)))
	case opFMA:
		r = f.fma(x, y, s.args[2])
	case opFDiv:
		r = f.quotient(x, y)
	case opFRem:
		r = f.remainder(x, y)
	case opFSqrt:
		r = f.IsZero(x).Or(f.IsInf(x)).Ite(x, f.root(x))
	case opFRound:
		r = f.integral(x, Rounding(s.detail))
	case opFConvert:
		r = f.convert(x, s.to)
	}
	return givesNaN(s).Ite(s.to.NaN(x.b), r)
}

// withImplicitBit drops the integer bit of the operands, and gives the result the one that suits it.
func withImplicitBit(s shape) *Term {
	from, to := s.from, s.to
	for i, x := range s.args {
		if x != nil && from.Explicit {
			s.args[i] = x.Top(1 + int(from.Exponent)).Concat(from.Payload(x))
		}
	}
	s.from.Explicit, s.to.Explicit = false, false
	r := circuit(s)
	if !to.Explicit {
		return r
	}
	return to.join(r.Sign(), s.to.exponent(r), s.to.Payload(r))
}

// number is the finite value sig * 2^exp, where sig has its binary point just
// after its top bit, and exp is signed and wide enough never to wrap.
type number struct{ sign, exp, sig *Term }

// expWidth suits the product of two values, normalized.
func (f Format) expWidth() int { return max(int(f.Exponent), bits.Len(uint(f.precision()))+1) + 3 }

func (f Format) unpack(x *Term) number {
	field, tiny := f.exponent(x), f.IsTiny(x)
	exp := tiny.Ite(field.Like(1), field).ZExt(f.expWidth())
	return number{x.Sign(), exp.Sub(exp.Like(f.bias())), tiny.Not().Concat(f.Payload(x))}
}

// normal returns n, unless it is zero, with the top bit of sig set.
func (n number) normal() number {
	sig, distance := n.sig.Normalize(n.exp.Width())
	return number{n.sign, n.exp.Sub(distance), sig}
}

// sticky cuts or pads x to width bits; the last says whether any more was set.
func sticky(x *Term, width int) *Term {
	if x.Width() <= width {
		return x.Pad(width)
	}
	return x.Top(width - 1).Concat(x.Extract(0, x.Width()-width+1).Is(0).Not())
}

// shiftSticky shifts right by an unsigned amount, and sets the last bit if any
// set bit fell off.
func shiftSticky(x, by *Term) *Term {
	w := x.Width()
	stages := min(bits.Len(uint(w-1)), by.Width())
	for i := range stages {
		x = by.Bit(i).Ite(sticky(x.ZExt(w+1<<i), w), x)
	}
	return by.Below(1<<stages).Ite(x, x.Is(0).Not().ZExt(w))
}

// pack rounds a normal number, unless the result is known to be zero or
// infinite.
func (f Format) pack(n number, zero, infinite *Term) *Term {
	field := n.exp.Add(n.exp.Like(f.bias()))
	tiny := field.Sle(field.Like(0))
	sig := sticky(n.sig, f.precision()+2)
	sig = tiny.Ite(shiftSticky(sig, field.Like(1).Sub(field)), sig)
	return f.round(n.sign, tiny.Ite(field.Like(0), field), sig, zero, infinite)
}

// round joins an exponent field that is not negative to a significand with two
// extra bits. A carry out of the fraction steps the exponent, up to infinity.
func (f Format) round(sign, field, sig, zero, infinite *Term) *Term {
	up := sig.Bit(1).And(sig.Bit(0).Or(sig.Bit(2)))
	magnitude := field.Extract(0, int(f.Exponent)).Concat(sig.Extract(2, int(f.Fraction)))
	magnitude = magnitude.Add(up.ZExt(magnitude.Width()))
	overflow := zero.Not().And(field.Below(1<<f.Exponent - 1).Not())
	return infinite.Or(overflow).Ite(f.infinity(sign), sign.Concat(zero.Ite(magnitude.Like(0), magnitude)))
}

func (f Format) fromInt(sign, x *Term) *Term {
	top := f.bias() + x.Width() - 1
	sig, distance := x.Normalize(max(int(f.Exponent), bits.Len(uint(top))))
	return f.round(sign, distance.Like(top).Sub(distance), sticky(sig, f.precision()+2), x.Is(0), x.b.False)
}

func (f Format) convert(x *Term, to Format) *Term {
	n := f.unpack(x)
	n.exp = n.exp.SExt(max(f.expWidth(), to.expWidth()))
	// A subnormal has to be normalized only if it may stop being one.
	if to.Exponent <= f.Exponent {
		if to.Exponent == f.Exponent {
			return to.round(n.sign, f.exponent(x), sticky(n.sig, to.precision()+2), x.b.False, f.IsInf(x))
		}
		return to.pack(n, f.IsZero(x), f.IsInf(x))
	}
	n = n.normal()
	if to.bias()-f.bias() < int(f.Fraction) {
		return to.pack(n, f.IsZero(x), f.IsInf(x))
	}
	return to.round(n.sign, n.exp.Add(n.exp.Like(to.bias())), sticky(n.sig, to.precision()+2), f.IsZero(x), f.IsInf(x))
}

func (f Format) toInt(x *Term, width int) *Term {
	n := f.unpack(x)
	// The significand is placed as if the exponent were the greatest that fits.
	sig := n.sig.Pad(max(width, n.sig.Width())).Top(width)
	exp := n.exp.SExt(max(n.exp.Width(), bits.Len(uint(width))+1))
	by := exp.Like(width - 1).Sub(exp)
	for i := range bits.Len(uint(width - 1)) {
		sig = by.Bit(i).Ite(sig.Top(width-1<<i).ZExt(width), sig)
	}
	sig = exp.Sign().Ite(sig.Like(0), sig)
	return n.sign.Ite(sig.Neg(), sig)
}

// sum adds numbers of one width whose magnitudes are ordered as (exp, sig) is.
func (f Format) sum(x, y number) *Term {
	swap := x.exp.Slt(y.exp).Or(x.exp.Eq(y.exp).And(x.sig.Ult(y.sig)))
	pick := func(p, q number) number {
		return number{swap.Ite(q.sign, p.sign), swap.Ite(q.exp, p.exp), swap.Ite(q.sig, p.sig)}
	}
	large, small := pick(x, y), pick(y, x)
	const guardBits = 3
	w := x.sig.Width() + guardBits
	a := large.sig.Pad(w).ZExt(w + 1)
	b := shiftSticky(small.sig.Pad(w), large.exp.Sub(small.exp)).ZExt(w + 1)
	subtract := x.sign.Xor(y.sign)
	sig := a.Add(subtract.Ite(b.Neg(), b))
	zero := sig.Is(0)
	sign := zero.Ite(x.sign.And(y.sign), large.sign)
	return f.pack(number{sign, large.exp.Add(large.exp.Like(1)), sig}.normal(), zero, zero.b.False)
}

// product multiplies exactly.
func (f Format) product(x, y *Term) number {
	m, n := f.unpack(x), f.unpack(y)
	w := 2 * f.precision()
	return number{m.sign.Xor(n.sign), m.exp.Add(n.exp).Add(m.exp.Like(1)), m.sig.ZExt(w).Mul(n.sig.ZExt(w))}
}

func (f Format) fma(x, y, z *Term) *Term {
	b := x.b
	p, addend := f.product(x, y), f.unpack(z)
	addend.sig = addend.sig.Pad(p.sig.Width())
	order := func(n number) number {
		zero := n.sig.Is(0)
		n = n.normal()
		n.exp = zero.Ite(n.exp.Like(-(1 << (f.expWidth() - 2))), n.exp)
		return n
	}
	infinite := f.IsInf(x).Or(f.IsInf(y))
	invalid := f.IsNaN(z).Or(b.All(infinite, f.IsInf(z), p.sign.Xor(z.Sign())))
	finite := f.sum(order(p), order(addend))
	return invalid.Ite(f.NaN(b), infinite.Ite(f.infinity(p.sign), f.IsInf(z).Ite(z, finite)))
}

// longDivide returns the first n bits of x/y, from the units down, and what is
// left. It requires x < 2y.
func longDivide(x, y *Term, n int) (quotient, rest *Term) {
	w := y.Width()
	y, rest = y.ZExt(w+1), x.ZExt(w+1)
	quotient = x.b.False
	for range n {
		fits := y.Ule(rest)
		rest = fits.Ite(rest.Sub(y), rest).Extract(0, w).Pad(w + 1)
		quotient = quotient.Concat(fits)
	}
	return quotient.Extract(0, n), rest
}

func (f Format) quotient(x, y *Term) *Term {
	m, n := f.unpack(x).normal(), f.unpack(y).normal()
	q, rest := longDivide(m.sig, n.sig, f.precision()+2)
	sig := q.Concat(rest.Is(0).Not())
	low := sig.Sign().Not()
	r := number{m.sign.Xor(n.sign), m.exp.Sub(n.exp).Sub(low.ZExt(f.expWidth())), low.Ite(sig.Shl(sig.Like(1)), sig)}
	return f.pack(r, f.IsZero(x).Or(f.IsInf(y)), f.IsInf(x).Or(f.IsZero(y)))
}

// remainder computes sig(x) * 2^d mod sig(y) by repeated squaring, since the
// difference d of the exponents can run to thousands.
func (f Format) remainder(x, y *Term) *Term {
	m, n := f.unpack(x), f.unpack(y)
	w := 2*f.precision() + 1
	modulus, d := n.sig.ZExt(w), m.exp.Sub(n.exp)
	reduce := func(v *Term) *Term { return v.URem(modulus).Extract(0, f.precision()).ZExt(w) }
	power := modulus.Like(1)
	for i := int(f.Exponent) - 1; i >= 0; i-- {
		square := power.Mul(power)
		power = reduce(d.Bit(i).Ite(square.Shl(square.Like(1)), square))
	}
	sig := reduce(power.Mul(m.sig.ZExt(w))).Extract(0, f.precision())
	r := f.pack(number{m.sign, n.exp, sig}.normal(), sig.Is(0), x.b.False)
	return f.magnitude(x).Ult(f.magnitude(y)).Ite(x, r)
}

// root finds one bit of the square root from each two of the significand.
func (f Format) root(x *Term) *Term {
	b := x.b
	n := f.unpack(x).normal()
	digits := f.precision() + 1
	radicand := n.exp.Bit(0).Ite(n.sig.Pad(2*digits), n.sig.Pad(2*digits-1).ZExt(2*digits))
	root, rest := b.False, b.False
	for i := digits - 1; i >= 0; i-- {
		trial := root.Concat(b.Uint(2, 1)).ZExt(root.Width() + 3)
		rest = rest.Concat(radicand.Extract(2*i, 2)).ZExt(trial.Width())
		fits := trial.Ule(rest)
		root = root.Concat(fits)
		rest = fits.Ite(rest.Sub(trial), rest).Extract(0, root.Width()+1)
	}
	sig := root.Extract(0, digits).Concat(rest.Is(0).Not())
	return f.pack(number{b.False, n.exp.AShr(n.exp.Like(1)), sig}, b.False, b.False)
}

// integral rounds by adding to the bit pattern and clearing the bits below the
// units.
func (f Format) integral(x *Term, how Rounding) *Term {
	b := x.b
	m := f.magnitude(x)
	power := func(e int) *Term { return b.Int(int(f.Exponent), f.bias()+e).Pad(m.Width()) }
	places := m.Like(f.bias() + int(f.Fraction)).Sub(f.exponent(x).ZExt(m.Width()))
	unit := m.Like(1).Shl(places)
	mask, half := unit.Sub(m.Like(1)), unit.LShr(m.Like(1))
	// Below 1 there is no units bit to carry into, so toOne decides.
	var add, toOne *Term
	switch how {
	case TowardZero:
		add, toOne = m.Like(0), b.False
	case Down, Up:
		away := x.Sign().Eq(b.Bool(how == Down))
		add, toOne = away.Ite(mask, m.Like(0)), away.And(m.Is(0).Not())
	case NearestAway:
		add, toOne = half, power(-1).Ule(m)
	case NearestEven:
		even := m.And(unit).Is(0)
		add, toOne = half.Sub(even.ZExt(m.Width())), power(-1).Ult(m)
	}
	rounded := m.Ult(power(0)).Ite(toOne.Ite(power(0), m.Like(0)), m.Add(add).And(mask.Not()))
	whole := f.exponent(x).Below(uint64(f.bias() + int(f.Fraction))).Not()
	return whole.Or(f.IsInf(x)).Ite(x, x.Sign().Concat(rounded))
}
