package anywidth

import (
	"maps"
	"math/big"
	"slices"
	"strconv"

	"github.com/irrefute/irrefute/combine/rules/claim"
)

// mostMonomials bounds a polynomial that is multiplied out.
const mostMonomials = 64

// withRingFacts adds to a goal that taking the low n bits keeps sums and
// products. Each is multiplied out modulo each power of two in the goal, so
// that two with the same polynomial meet in one term.
func withRingFacts(goal *claim.Term) *claim.Term {
	r := ring{Builder: goal.Builder(), order: knowing(goal), memo: map[*claim.Term]*claim.Term{}}
	var widths, results []*claim.Term
	claim.Walk(func(t *claim.Term) {
		if t.Op != claim.Low && t.Op != claim.Wrap {
			return
		}
		if !slices.Contains(widths, t.Args[1]) {
			widths = append(widths, t.Args[1])
		}
		if z := t.Args[0]; z.Op == claim.Sum || z.Op == claim.Times || z.Op == claim.Up {
			results = append(results, t)
		}
	}, goal)
	facts := []*claim.Term{goal}
	for _, t := range results {
		for _, r.width = range widths {
			if z := t.Args[0]; r.keeps(t) {
				if p := r.expand(z); p != nil {
					facts = append(facts, z.Apply(claim.Low, r.width).Equal(r.term(p).Apply(claim.Low, r.width)))
				}
			}
		}
	}
	return r.All(facts...)
}

// knowing returns a Builder that assumes the goal's comparisons.
func knowing(goal *claim.Term) *claim.Builder {
	b := claim.NewBuilder()
	for _, c := range goal.Conjuncts() {
		if c.Op == claim.Less || c.Op == claim.Not && c.Args[0].Op == claim.Less {
			b.Assume(b.Copy(c, map[*claim.Term]*claim.Term{}))
		}
	}
	return b
}

// ring is the integers modulo 2^width.
type ring struct {
	*claim.Builder
	width *claim.Term
	order *claim.Builder
	memo  map[*claim.Term]*claim.Term // of terms in order
}

// keeps reports whether a Low, Wrap or Pow2 counts at least the ring's bits.
func (r ring) keeps(t *claim.Term) bool {
	return r.order.NonNegative(r.order.Copy(t.Args[len(t.Args)-1].Sub(r.width), r.memo))
}

type monomial struct {
	coef    *big.Int
	factors []*claim.Term // in order
}

// polynomial is keyed by the factors of each monomial. It is nil if it grew too large.
type polynomial map[string]monomial

func (p polynomial) add(coef *big.Int, factors []*claim.Term) {
	slices.SortFunc(factors, func(x, y *claim.Term) int { return x.ID() - y.ID() })
	key := ""
	for _, f := range factors {
		key += strconv.Itoa(f.ID()) + " "
	}
	if old, ok := p[key]; ok {
		coef = new(big.Int).Add(coef, old.coef)
	}
	p[key] = monomial{coef, factors}
}

func (r ring) expand(t *claim.Term) polynomial {
	p := polynomial{}
	switch {
	case (t.Op == claim.Low || t.Op == claim.Wrap) && r.keeps(t):
		return r.expand(t.Args[0])
	case t.Op == claim.Pow2 && r.keeps(t):
		return p
	case t.Op == claim.Times:
		return product(r.expand(t.Args[0]), r.expand(t.Args[1]))
	case t.Op == claim.Up:
		return product(r.expand(t.Args[0]), r.expand(t.Args[1].Apply(claim.Pow2)))
	case t.Op != claim.Sum && t.Op != claim.Const:
		p.add(big.NewInt(1), []*claim.Term{t})
		return p
	}
	p.add(t.Value, nil)
	for i, arg := range t.Args {
		part := r.expand(arg)
		if part == nil {
			return nil
		}
		for _, m := range part {
			p.add(new(big.Int).Mul(m.coef, t.Coefs[i]), m.factors)
		}
	}
	return p
}

func product(x, y polynomial) polynomial {
	if x == nil || y == nil || len(x)*len(y) > mostMonomials {
		return nil
	}
	p := polynomial{}
	for _, m := range x {
		for _, n := range y {
			p.add(new(big.Int).Mul(m.coef, n.coef), slices.Concat(m.factors, n.factors))
		}
	}
	return p
}

func (r ring) term(p polynomial) *claim.Term {
	sum := r.Int(0)
	for _, key := range slices.Sorted(maps.Keys(p)) {
		m := r.Int(1)
		for _, f := range p[key].factors {
			m = m.Apply(claim.Times, f)
		}
		sum = sum.Add(m.Scale(p[key].coef))
	}
	return sum
}
