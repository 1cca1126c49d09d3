package learn

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"
)

// Limits on a precondition, and on the search for one.
const (
	mostAlternatives = 3
	mostConjuncts    = 4
	beam             = 16
	// leastGain is the share of the right cases that a further alternative must add.
	leastGain = 0.08
	// price is the share of its cases that an alternative gives up to be one word shorter.
	price = 0.015
)

// precondition holds if all the atoms of some alternative do.
type precondition [][]*column

func (c precondition) String() string {
	var alternatives []string
	for _, conjuncts := range c {
		var words []string
		for _, a := range conjuncts {
			words = append(words, a.text)
		}
		alternatives = append(alternatives, strings.Join(words, " && "))
	}
	return strings.Join(alternatives, " || ")
}

func (c precondition) inputs() (set uint) {
	for _, a := range slices.Concat(c...) {
		set |= a.inputs
	}
	return set
}

// admits takes a fact about poison to hold, as the prover does: in a plain
// conjunction that one fact, and otherwise the whole condition.
func (c precondition) admits(p *point, poisoned uint) bool {
	return len(c) > 1 && c.inputs()&poisoned != 0 || slices.ContainsFunc(c, func(conjuncts []*column) bool {
		return !slices.ContainsFunc(conjuncts, func(a *column) bool { return a.inputs&poisoned == 0 && !a.holds(p) })
	})
}

type set []uint64

func (s *set) add(i int, member bool) {
	if i%64 == 0 {
		*s = append(*s, 0)
	}
	if member {
		(*s)[i/64] |= 1 << (i % 64)
	}
}

func (s set) common(other set) (n int) {
	for i, word := range s {
		n += bits.OnesCount64(word & other[i])
	}
	return n
}

func (s set) and(other set) set {
	both := slices.Clone(s)
	for i := range both {
		both[i] &= other[i]
	}
	return both
}

// column is an atom with the points at which it holds.
type column struct {
	atom
	at set
}

// table holds what each atom says of each point.
type table struct {
	*template
	columns []*column
	points  []*point
}

func newTable(t *template, atoms []atom, points []*point) *table {
	tab := &table{template: t}
	slices.SortStableFunc(atoms, func(x, y atom) int { return x.cost - y.cost })
	for _, a := range atoms {
		tab.columns = append(tab.columns, &column{atom: a})
	}
	for _, p := range points {
		if p.verdict != idle {
			tab.add(p)
		}
	}
	return tab
}

func (t *table) add(p *point) {
	poisoned := t.poisoned(p)
	for _, c := range t.columns {
		c.at.add(len(t.points), c.inputs&poisoned != 0 || c.holds(p))
	}
	t.points = append(t.points, p)
}

func (t *table) where(is func(*point) bool) (s set) {
	for i, p := range t.points {
		s.add(i, is(p))
	}
	return s
}

// count returns how many points with a verdict, and with no poison if they are right, a precondition admits.
func (t *table) count(c precondition, v verdict) (n int) {
	for _, p := range t.points {
		if poisoned := t.poisoned(p); p.verdict == v && (v == wrong || poisoned == 0) && c.admits(p, poisoned) {
			n++
		}
	}
	return n
}

var always = precondition{nil}

// share returns how many of the right points a precondition admits.
func (t *table) share(c precondition) float64 {
	return float64(t.count(c, right)) / float64(max(1, t.count(always, right)))
}

// weaken adds alternatives that admit right points and no wrong one. The first
// admits the example, unless that is nil.
func (t *table) weaken(c precondition, example *point) precondition {
	var risky uint // the inputs whose poison would let a wrong point through any alternative
	for _, p := range t.points {
		if p.verdict == wrong {
			risky |= t.poisoned(p)
		}
	}
	for len(c) < mostAlternatives {
		wanted := t.where(func(p *point) bool { return p.verdict == right && t.poisoned(p) == 0 && !c.admits(p, 0) })
		columns := slices.DeleteFunc(slices.Clone(t.columns), func(a *column) bool {
			return len(c) == 0 && example != nil && !a.holds(example) ||
				len(c) > 0 && a.inputs&risky != 0
		})
		conjuncts, found := best(columns, wanted, t.where(func(p *point) bool { return p.verdict == wrong }))
		longer := append(slices.Clip(c), conjuncts)
		if !found || len(c) > 0 && (t.share(longer)-t.share(c) < leastGain || t.count(longer, wrong) > 0) {
			break
		}
		c = longer
	}
	for i := len(c) - 2; i >= 0; i-- {
		// A later alternative may have made an earlier one idle.
		if shorter := slices.Delete(slices.Clone(c), i, i+1); t.share(c)-t.share(shorter) < price && (example == nil || shorter.admits(example, 0)) {
			c = shorter
		}
	}
	return c
}

// partial is a conjunction, with the wanted and the wrong points that it admits.
type partial struct {
	atoms       []*column
	wanted, bad set
	good, left  int
	cost        int
}

// best returns the conjunction that admits most of the wanted points, for its length, and none of the bad.
func best(columns []*column, wanted, bad set) (conjuncts []*column, found bool) {
	first := partial{wanted: wanted, bad: bad, good: wanted.common(wanted), left: bad.common(bad)}
	if first.left == 0 {
		return nil, first.good > 0
	}
	worth := func(p partial) float64 { return float64(p.good) * (1 - price*float64(p.cost)) }
	promise := func(p partial) float64 {
		return worth(p) * (math.Log(float64(p.good)/float64(p.good+p.left)) - math.Log(float64(first.good)/float64(first.good+first.left)))
	}
	var winner partial
	open := []partial{first}
	for range mostConjuncts {
		var next []partial
		for _, from := range open {
			for _, a := range columns {
				p := partial{wanted: from.wanted, bad: from.bad, good: from.wanted.common(a.at), cost: from.cost + a.cost}
				if worth(p) <= worth(winner) {
					continue
				}
				if p.left = from.bad.common(a.at); p.left == from.left {
					continue
				}
				if p.atoms = append(slices.Clip(from.atoms), a); p.left == 0 {
					winner = p
				} else {
					next = append(next, p)
				}
			}
		}
		slices.SortStableFunc(next, func(x, y partial) int { return cmp.Compare(promise(y), promise(x)) })
		open = nil
		for _, p := range next {
			if len(open) < beam && !slices.ContainsFunc(open, func(q partial) bool { return q.good == p.good && q.left == p.left }) {
				last := p.atoms[len(p.atoms)-1]
				p.wanted, p.bad = p.wanted.and(last.at), p.bad.and(last.at)
				open = append(open, p)
			}
		}
	}
	return needed(winner.atoms, bad), winner.atoms != nil
}

// needed drops each conjunct that keeps out only bad points that the others do.
func needed(conjuncts []*column, bad set) []*column {
	for i := len(conjuncts) - 1; i >= 0; i-- {
		others, left := slices.Delete(slices.Clone(conjuncts), i, i+1), bad
		for _, a := range others {
			left = left.and(a.at)
		}
		if left.common(left) == 0 {
			conjuncts = others
		}
	}
	return conjuncts
}
