package claim

import (
	"cmp"
	"math/big"
	"slices"
)

// knowledge is what a Builder has been told to assume.
type knowledge struct {
	facts []*Term         // numbers that are not negative
	same  map[*Term]*Term // what a term is to be replaced by
	signs map[*Term]bool  // the answers of NonNegative
}

func newKnowledge() knowledge { return knowledge{same: map[*Term]*Term{}, signs: map[*Term]bool{}} }

// Assume lets the terms that are made from now on rely on a condition.
func (b *Builder) Assume(c *Term) {
	clear(b.signs)
	for _, c := range c.Conjuncts() {
		holds := c.Op != Not
		if !holds {
			c = c.Args[0]
		}
		switch {
		case c.Op == Truth:
			continue
		case c.Op == Less && holds:
			b.facts = append(b.facts, c.Args[1].Sub(c.Args[0]).Plus(-1))
		case c.Op == Less:
			b.facts = append(b.facts, c.Args[0].Sub(c.Args[1]))
		case c.Op == Equal && holds:
			b.equate(c.Args[0], c.Args[1])
			b.equate(c.Args[1], c.Args[0])
		}
		b.same[c] = b.Bool(holds)
	}
}

func (b *Builder) equate(x, y *Term) {
	b.facts = append(b.facts, x.Sub(y))
	simple := y.Op == Const || y.Op == Pow2 && y.Args[0].Op == Natural
	if simple && (x.Op == Natural || x.Op == Low) && !slices.Contains(Parts(y), x) {
		if x.Op == Low {
			if signed := x.Apply(Wrap, x.Args[1]); signed.Op == Wrap {
				b.same[signed] = y.Apply(Wrap, x.Args[1])
			}
		}
		b.same[x] = y
	}
}

// Limits on one search for a sign.
const (
	searchDepth = 6
	searchSteps = 120
)

// NonNegative reports whether t >= 0 follows easily from the ranges of its
// parts and from what is assumed.
func (b *Builder) NonNegative(t *Term) bool {
	if t.Op == Const {
		return t.Value.Sign() >= 0
	}
	known, asked := b.signs[t]
	if !asked {
		// A search that comes back to its own question gets no for an answer.
		b.signs[t] = false
		known = (&search{Builder: b, steps: searchSteps}).shows(t, nil)
		b.signs[t] = known
	}
	return known
}

// search shows that a sum is not negative by taking from it, one after
// another, numbers that are not, each of which cancels one of its parts.
type search struct {
	*Builder
	steps int
}

func (s *search) shows(t *Term, used []*Term) bool {
	if t.Op == Const || s.signs[t] {
		return t.Op != Const || t.Value.Sign() >= 0
	}
	if s.steps--; s.steps < 0 || len(used) == searchDepth {
		return false
	}
	part, coef := firstToCancel(t)
	for _, fact := range slices.Concat(s.ranges(part, t), s.facts) {
		_, parts, coefs := fact.AsSum()
		i := slices.Index(parts, part)
		if i < 0 || coefs[i].Sign() != coef.Sign() || slices.Contains(used, fact) {
			continue
		}
		rest := t.Scale(new(big.Int).Abs(coefs[i])).Sub(fact.Scale(new(big.Int).Abs(coef)))
		if s.shows(rest, append(slices.Clip(used), fact)) {
			return true
		}
	}
	if part.Op != Choose {
		return false
	}
	with := func(arm *Term) bool { return s.shows(t.Add(arm.Sub(part).Scale(coef)), used) }
	return with(part.Args[1]) && with(part.Args[2])
}

// firstToCancel leaves powers and variables for last, since other parts are bounded by them.
func firstToCancel(t *Term) (*Term, *big.Int) {
	_, parts, coefs := t.AsSum()
	rank := func(i int) int {
		switch parts[i].Op {
		case Natural, Integer:
			return -2
		case Pow2:
			return coefs[i].Sign()
		}
		return 2
	}
	best := 0
	for i := range parts {
		if cmp.Compare(rank(i), rank(best)) >= 0 {
			best = i
		}
	}
	return parts[best], coefs[best]
}

// ranges returns numbers that are not negative, and that bound one part of a sum.
func (b *Builder) ranges(t, sum *Term) (bounds []*Term) {
	if t.Op == Natural {
		return []*Term{t}
	}
	if !t.Op.IsFunction() {
		return nil
	}
	x, y := t.Args[0], t.Args[len(t.Args)-1]
	add := func(holds bool, more ...*Term) {
		if holds {
			bounds = append(bounds, more...)
		}
	}
	switch t.Op {
	case Pow2:
		return b.powerRanges(t, sum)
	case Low, Reverse:
		add(true, t, y.Apply(Pow2).Sub(t).Plus(-1))
	case Wrap:
		half := y.Plus(-1).Apply(Pow2)
		add(true, t.Add(half), half.Sub(t).Plus(-1))
	case And:
		add(b.NonNegative(x), t, x.Sub(t))
		add(b.NonNegative(y), t, y.Sub(t))
	case Down, Quot, Rem:
		add(b.NonNegative(x), t, x.Sub(t))
		add(t.Op == Rem && b.NonNegative(y.Plus(-1)), y.Sub(t).Plus(-1))
	case Up:
		add(b.NonNegative(x), t)
	case Or, Xor, Times:
		add(b.NonNegative(x) && b.NonNegative(y), t)
	case Size, Zeros, Ones:
		if add(true, t); x.Op == Low {
			add(b.NonNegative(x.Args[1]), x.Args[1].Sub(t))
		}
	}
	return bounds
}

func (b *Builder) powerRanges(t, sum *Term) (bounds []*Term) {
	n := t.Args[0]
	constant, parts, _ := sum.AsSum()
	for _, other := range parts {
		if other.Op != Pow2 || other == t {
			continue
		}
		if m := other.Args[0]; b.NonNegative(m) && b.NonNegative(n.Sub(m).Plus(-1)) {
			bounds = append(bounds, t.Sub(other).Sub(other))
		} else if b.NonNegative(n.Sub(m)) {
			bounds = append(bounds, t.Sub(other))
		}
	}
	if constant.Sign() < 0 {
		if least := b.Int(int64(new(big.Int).Not(constant).BitLen())); b.NonNegative(n.Sub(least)) {
			bounds = append(bounds, t.Sub(least.Apply(Pow2)))
		}
	}
	return append(bounds, t.Plus(-1), t.Sub(n).Plus(-1))
}
