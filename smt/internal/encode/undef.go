package encode

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/smt/internal/term"
)

// Undef bits are marked variables, of which each use of a value gets new ones.
// An input has them wherever a mask, which is part of the input, is set.
//
// A proof covers every mask. A counterexample has only values that are undef as
// a whole, since passes as basic as the forming of a switch fail on the others.

// partly is an input whose bits are those of base, apart from the ones in mask.
type partly struct{ base, mask expr }

// reading names the n-th variable of one origin that a walk through some lanes
// meets. Values that are built alike on the two sides have the same readings.
type reading struct {
	origin   expr
	width, n int
}

// anyBits returns bits that are chosen anew at each use.
func (r *run) anyBits(width int) expr {
	return r.record(&Choice{Var: r.MarkedVar("undef", width)}).Var
}

func (r *run) undef(t *ir.Type) lane { return r.fromBits(t, r.anyBits(r.width(t))) }

// undefWhere returns an input of type t, which is nil for a byte, with undef in the bits of mask.
func (r *run) undefWhere(mask expr, l lane, t *ir.Type) lane {
	base := l.bits
	l.bits = base.Xor(r.record(&Choice{Var: r.MarkedVar("undef", mask.Width()), Origin: mask}).Var.And(mask))
	r.partlyUndef[l.bits] = partly{base, mask}
	r.ordinary = r.ordinary.And(allOrNone(mask))
	if t != nil && t.IsPointer() {
		r.ordinary = r.ordinary.And(mask.Is(0).Or(l.obj.Is(0)))
		return r.locate(l, t)
	}
	return l
}

func allOrNone(mask expr) expr { return mask.Is(0).Or(mask.Is(-1)) }

// preferWhole keeps a counterexample from having the source load a value of which just some bytes are undef.
func (r *run) preferWhole(l lane) {
	if r.UndefInputs && !r.isTarget && l.hasUndef() {
		r.prefer(allOrNone(r.readAs(0, l).bits.Xor(r.readAs(-1, l).bits)))
	}
}

func (l lane) hasUndef() bool {
	return l.bits.Marked() || l.poison.Marked() || l.obj != nil && l.obj.Marked()
}

// isPlainUndef reports whether l is undef whatever the input is.
func (r *run) isPlainUndef(l lane) bool {
	return l.bits.Marked() && l.bits.Op() == term.OpVar && r.byVar[l.bits].Origin == nil
}

// reread returns a function that gives lanes with other terms for their undef variables.
func (r *run) reread(with func(old *Choice, as reading) expr) func(lane) lane {
	var rewriter *term.Rewriter
	return func(l lane) lane {
		if !l.hasUndef() {
			return l
		}
		if rewriter == nil {
			met := map[reading]int{}
			rewriter = term.NewRewriter(func(t expr) expr {
				switch {
				case !t.Marked():
					return t
				case t.Op() != term.OpVar:
					r.spend()
					return nil
				}
				old := r.byVar[t]
				first := reading{origin: old.Origin, width: t.Width()}
				met[first]++
				return with(old, reading{first.origin, first.width, met[first]})
			})
		}
		return l.apply(rewriter.Rewrite)
	}
}

// redraw gives lanes whose undef bits are new ones.
func (r *run) redraw() func(lane) lane {
	return r.reread(func(old *Choice, as reading) expr {
		return r.record(&Choice{Var: r.MarkedVar("undef", as.width), Origin: old.Origin, parent: old.Var}).Var
	})
}

// settle gives lanes whose undef bits have been chosen for good.
func (r *run) settle(kind string) func(lane) lane {
	return r.reread(func(old *Choice, as reading) expr {
		c := &Choice{Var: r.Var(kind, as.width), Origin: old.Origin, parent: old.Var}
		if c.Origin != nil {
			c.Key = r.witness(as)
		}
		return r.record(c).Var
	})
}

// witness returns a variable of the world's that both sides know by a reading.
func (w *world) witness(as reading) expr {
	if w.witnesses[as] == nil {
		w.witnesses[as] = w.Var("witness", as.width)
	}
	return w.witnesses[as]
}

// witnessed gives lanes as the world reads them. Two that it cannot tell apart have the same values.
func (r *run) witnessed() func(lane) lane {
	return r.reread(func(_ *Choice, as reading) expr { return r.witness(as) })
}

func (r *run) readAs(bits int, l lane) lane {
	return r.reread(func(old *Choice, _ reading) expr { return old.Var.Like(bits) })(l)
}

func each(v value, f func(lane) lane) value {
	if !slices.ContainsFunc(v, lane.hasUndef) {
		return v
	}
	return build(len(v), func(i int) lane { return f(v[i]) })
}

// use returns v as one of its uses sees it.
func (r *run) use(v value) value {
	if !slices.ContainsFunc(v, lane.hasUndef) {
		return v
	}
	return each(v, r.redraw())
}

// trialChoice names the choices that look for a second value of something that must have just one.
const trialChoice = "trial"

// defined makes it undefined behaviour for l to be poison, or to have bits that
// two uses could see differently, and returns it as a fixed value.
func (r *run) defined(l lane) lane {
	if l.hasUndef() {
		// One place of undefined behaviour is enough, so all places share their choices.
		other := r.reread(func(old *Choice, as reading) expr {
			if r.trials[as] == nil {
				r.trials[as] = r.record(&Choice{Var: r.Var(trialChoice, as.width), Key: r.witness(as), Default: old.Var.Like(-1)}).Var
			}
			return r.trials[as]
		})(l)
		fixed := r.readAs(0, l)
		if !r.isTarget {
			r.forbid(r.readAs(-1, l).bits.Ne(fixed.bits)) // the choice that most often shows it
		}
		r.forbid(other.poison.Or(other.bits.Ne(fixed.bits)))
		l = fixed
	}
	r.forbid(l.poison)
	l.poison = r.False
	return l
}

func (r *run) freeze(t *ir.Type, v value) value {
	types := r.laneTypes(t)
	v = each(v, r.settle("frozen"))
	return build(len(v), func(i int) lane {
		l := v[i]
		if !l.poison.IsFalse() {
			l = choose(l.poison, r.fromBits(types[i], r.pick("freeze", l.bits.Width(), l.bits).Var), l)
			l.poison = r.False
		}
		r.hintResult(i, l.bits)
		return l
	})
}

// noNewPoison makes it undefined behaviour for defined arguments to give a result that is not.
func (r *run) noNewPoison(args []value, result value) value {
	fine := r.True
	for _, l := range slices.Concat(args...) {
		if l.hasUndef() && !r.isTarget {
			r.loose = true
			return result
		}
		r.loose = r.loose || l.hasUndef()
		fine = fine.And(r.readAs(0, l).poison.Not())
	}
	return build(len(result), func(i int) lane {
		l := result[i]
		r.when(fine, func() { l = choose(fine, r.defined(l), l) })
		return l
	})
}
