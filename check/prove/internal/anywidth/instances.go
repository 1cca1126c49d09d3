package anywidth

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/irrefute/irrefute/combine/rules/claim"
)

// Limits on the cases of lemmas in one query.
const (
	mostFacts   = 6000
	generations = 2 // of terms that lemmas bring in, and that bring in others
	mostAnchors = 16
)

// theory is a condition together with cases of lemmas. Since it holds nothing
// else, a poor choice of cases can lose a proof, but cannot make a false one.
type theory struct {
	*claim.Builder
	goal  *claim.Term
	facts []*claim.Term

	terms      map[claim.Op][]*claim.Term // the functions that occur
	generation map[*claim.Term]int
	used       map[string]bool
}

func newTheory(goal *claim.Term) *theory {
	t := &theory{
		Builder: claim.NewPlainBuilder(),
		terms:   map[claim.Op][]*claim.Term{}, generation: map[*claim.Term]int{}, used: map[string]bool{},
	}
	t.goal = t.Copy(goal, map[*claim.Term]*claim.Term{})
	t.meet(t.goal, 0)
	return t
}

func (t *theory) meet(term *claim.Term, generation int) {
	if _, met := t.generation[term]; met {
		return
	}
	t.generation[term] = generation
	for _, arg := range term.Args {
		t.meet(arg, generation)
	}
	if term.Op.IsFunction() {
		t.terms[term.Op] = append(t.terms[term.Op], term)
	}
}

// apply adds one case of a lemma.
func (t *theory) apply(l *lemma, generation int, args ...*claim.Term) {
	key := fmt.Append(nil, l.name, l.definition)
	for _, arg := range args {
		key = fmt.Append(key, " ", arg.ID())
	}
	if t.used[string(key)] || len(t.facts) >= mostFacts {
		return
	}
	t.used[string(key)] = true
	fact := l.of(l.statement, t.Builder, args)
	t.facts = append(t.facts, fact)
	t.meet(fact, generation)
}

// saturate applies the chosen lemmas wherever their triggers match.
func (t *theory) saturate(chosen func(*lemma) bool) {
	for before := -1; before < len(t.facts); {
		before = len(t.facts)
		for _, l := range lemmas() {
			if chosen(l) {
				for _, trigger := range l.triggers {
					t.fire(l, trigger, make([]*claim.Term, len(l.variables)), nil)
				}
			}
		}
	}
}

func (t *theory) fire(l *lemma, trigger, args, matched []*claim.Term) {
	if len(matched) == len(trigger) {
		generation := 0
		for _, term := range matched {
			generation = max(generation, t.generation[term])
		}
		// A bit of a term only leads to bits of its parts, which comes to an end.
		if descends := !l.definition && trigger[len(trigger)-1].Op == claim.Bit; descends || l.closed || generation < generations {
			t.apply(l, generation+1, args...)
		}
		return
	}
	pattern := trigger[len(matched)]
	for _, term := range t.terms[pattern.Op] {
		if !slices.Contains(matched, term) && len(t.facts) < mostFacts {
			l.match(pattern, term, args, func() { t.fire(l, trigger, args, append(slices.Clip(matched), term)) })
		}
	}
}

// match calls found for each way to fill the gaps in args that makes the pattern the term.
func (l *lemma) match(pattern, term *claim.Term, args []*claim.Term, found func()) {
	pair := func(x, y *claim.Term) {
		l.match(pattern.Args[0], x, args, func() { l.match(pattern.Args[1], y, args, found) })
	}
	switch i := slices.Index(l.variables, pattern); {
	case i >= 0 && args[i] == nil:
		args[i] = term
		found()
		args[i] = nil
	case i >= 0:
		if args[i] == term {
			found()
		}
	case pattern.Op != term.Op:
	case pattern.Op == claim.Sum && len(pattern.Args) == 2:
		if first := firstSummand(term); first != nil {
			pair(first, term.Sub(first))
		}
	case pattern.Op == claim.Sum:
		// The pattern is c + p or c - p.
		sign := pattern.Coefs[0]
		if term.Value.Cmp(pattern.Value) == 0 && !slices.ContainsFunc(term.Coefs, func(c *big.Int) bool { return c.Sign() != sign.Sign() }) {
			l.match(pattern.Args[0], term.Sub(term.Builder().Big(term.Value)).Scale(sign), args, found)
		}
	case len(pattern.Args) == 1:
		l.match(pattern.Args[0], term.Args[0], args, found)
	default:
		if pair(term.Args[0], term.Args[1]); term.Op.Commutes() {
			pair(term.Args[1], term.Args[0])
		}
	}
}

// firstSummand returns a part of a sum, a positive one if there is any, or nil if it has only one.
func firstSummand(sum *claim.Term) *claim.Term {
	i := max(0, slices.IndexFunc(sum.Coefs, func(c *big.Int) bool { return c.Sign() > 0 }))
	switch first := sum.Args[i].Scale(sum.Coefs[i]); {
	case first != sum:
		return first
	case sum.Coefs[i].Cmp(big.NewInt(2)) == 0:
		return sum.Args[i]
	}
	return nil
}

// addNumbers adds what holds of the terms as numbers.
func (t *theory) addNumbers() {
	t.saturate(func(l *lemma) bool { return !l.definition && !l.aboutBits })
	order, anchors := named(lemmas(), "pow2-order"), t.anchors()
	for _, power := range t.terms[claim.Pow2] {
		for _, n := range anchors {
			t.apply(order, generations, power.Args[0], t.Int(n))
			t.apply(order, generations, t.Int(n), power.Args[0])
		}
	}
}

func isFloat(t *claim.Term) bool { return t.Op == claim.Round || t.Op == claim.Place }

// anchors returns the exponents of the powers of two that lie next to the goal's constants.
func (t *theory) anchors() []int64 {
	anchors := []int64{0, 1}
	claim.Walk(func(term *claim.Term) {
		for _, c := range append([]*claim.Term{term}, term.Args...) {
			if isFormat := c != term && isFloat(term); c.Op == claim.Sum || c != term && c.Op == claim.Const && !isFormat {
				anchors = append(anchors, int64(c.Value.BitLen()), int64(max(c.Value.BitLen()-1, 0)))
			}
		}
		if counts := term.Op >= claim.Low && term.Op <= claim.Reverse; counts && term.Args[1].Op == claim.Const && term.Args[1].Value.IsInt64() {
			anchors = append(anchors, term.Args[1].Value.Int64())
		}
	}, t.goal)
	anchors = slices.Compact(slices.Sorted(slices.Values(anchors)))
	if extra := len(anchors) - mostAnchors; extra > 0 {
		anchors = slices.Delete(anchors, mostAnchors/2, mostAnchors/2+extra)
	}
	return anchors
}
