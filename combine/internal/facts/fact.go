// Package facts works out what is known of a value without running the
// program: known bits, signed and unsigned bounds (and so sign bits), float
// classes, and which bits are demanded.
//
// A Fact holds for every lane of a value that is not poison, and for every
// choice of undef. It says nothing of a lane that is poison.
package facts

import (
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// Fact is a set of integers, or of floats by their encodings.
type Fact struct {
	zero, one  num.Int // the bits known to be so
	umin, umax num.Int
	smin, smax num.Int
	never      ir.FPClass
}

// Unknown returns the set of all values of a width.
func Unknown(width int) Fact {
	none := num.Zero(width)
	return Fact{zero: none, one: none, umin: none, umax: none.Not(), smin: num.MinSigned(width), smax: num.MaxSigned(width)}
}

// Exactly returns the set of one value of the scalar type t.
func Exactly(t *ir.Type, bits num.Int) Fact {
	f := Fact{zero: bits.Not(), one: bits, umin: bits, umax: bits, smin: bits, smax: bits}
	if format, ok := t.Format(); ok {
		f.never = ir.AnyClass &^ format.Class(bits.Uint64())
	}
	return f
}

// Constant returns the only value in the set, if there is only one.
func (f *Fact) Constant() (num.Int, bool) { return f.umin, f.umin.Eq(f.umax) }

// PossibleBits returns the bits that may be set.
func (f *Fact) PossibleBits() num.Int { return f.zero.Not() }

func (f *Fact) isUnknown() bool {
	return f.never == 0 && f.umin.IsZero() && f.umax.IsOnes() && f.smin.IsMinSigned() && f.smax.Not().IsMinSigned()
}

func (f *Fact) width() int { return f.zero.Width() }

func (f *Fact) signBits() int { return min(f.smin.SignBits(), f.smax.SignBits()) }

func (f *Fact) classes() ir.FPClass { return ir.AnyClass &^ f.never }

// join returns a set that holds both.
func (f *Fact) join(g *Fact) Fact {
	return Fact{
		zero: f.zero.And(g.zero), one: f.one.And(g.one),
		umin: umin(f.umin, g.umin), umax: umax(f.umax, g.umax),
		smin: smin(f.smin, g.smin), smax: smax(f.smax, g.smax),
		never: f.never & g.never,
	}
}

// meet keeps only what is in g too.
func (f *Fact) meet(g Fact) {
	f.zero, f.one, f.never = f.zero.Or(g.zero), f.one.Or(g.one), f.never|g.never
	f.boundUnsigned(g.umin, g.umax)
	f.boundSigned(g.smin, g.smax)
	f.tighten()
}

func (f *Fact) boundUnsigned(lo, hi num.Int) { f.umin, f.umax = umax(f.umin, lo), umin(f.umax, hi) }

func (f *Fact) boundSigned(lo, hi num.Int) { f.smin, f.smax = smax(f.smin, lo), smin(f.smax, hi) }

// tighten lets the bits and the two ranges inform each other. A set that turns
// out empty is of a value that is always poison, of which anything is true; it
// becomes the full set, so that no reader meets a contradiction.
func (f *Fact) tighten() {
	width := f.width()
	if f.smin.Negative() == f.smax.Negative() {
		f.boundUnsigned(f.smin, f.smax)
	}
	f.boundUnsigned(f.one, f.zero.Not())
	shared := num.LowBits(width, f.umin.Xor(f.umax).BitLen()).Not()
	f.zero, f.one = f.zero.Or(f.umin.Not().And(shared)), f.one.Or(f.umin.And(shared))
	if f.umin.Negative() == f.umax.Negative() {
		f.boundSigned(f.umin, f.umax)
	} else {
		f.boundSigned(f.one.Or(num.MinSigned(width)), f.zero.Not().And(num.MaxSigned(width)))
	}
	if !f.zero.And(f.one).IsZero() || f.umin.UCmp(f.umax) > 0 || f.smin.SCmp(f.smax) > 0 {
		*f = Unknown(width)
	}
}

// inRange takes a range with equal ends to be full.
func inRange(r num.Range) Fact {
	f := Unknown(r.Lo.Width())
	last := r.Hi.Sub(num.One(r.Hi.Width()))
	if r.Lo.UCmp(last) <= 0 {
		f.boundUnsigned(r.Lo, last)
	}
	if r.Lo.SCmp(last) <= 0 {
		f.boundSigned(r.Lo, last)
	}
	f.tighten()
	return f
}

func umin(x, y num.Int) num.Int { return choose(x.UCmp(y) < 0, x, y) }
func umax(x, y num.Int) num.Int { return choose(x.UCmp(y) > 0, x, y) }
func smin(x, y num.Int) num.Int { return choose(x.SCmp(y) < 0, x, y) }
func smax(x, y num.Int) num.Int { return choose(x.SCmp(y) > 0, x, y) }

func choose(first bool, x, y num.Int) num.Int {
	if first {
		return x
	}
	return y
}
