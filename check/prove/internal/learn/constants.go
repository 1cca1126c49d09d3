package learn

import (
	"fmt"
	"slices"

	"github.com/irrefute/irrefute/ir/num"
)

// mostCandidates bounds the expressions that are tried for a constant of the target.
const mostCandidates = 40

// guess is one way to fill a template's slots.
type guess struct {
	*template
	symbols []*term // C1, C2…, in the order of point.constants
	example []num.Int
	forms   []*term // by slot
	// usual is what each symbol would be, had it not been set free.
	usual []*term
}

// newGuess makes a symbol of each constant in the source that is free, or that
// nothing about the widths explains. Equal ones of the second kind share a symbol.
func newGuess(t *template, example *world, free []*slot, literally bool) *guess {
	g := &guess{template: t, forms: make([]*term, len(t.slots))}
	for _, s := range t.slots {
		if s.form != nil {
			g.forms[s.index] = s.form()
		}
		if !s.inSource {
			continue
		}
		usual := t.explain(s, example)
		if literally && usual == nil {
			usual = exactly(s.example, s.class)
		}
		twin := slices.IndexFunc(t.slots[:s.index], func(other *slot) bool {
			return other.inSource && other.class.find() == s.class.find() && other.example.Eq(s.example)
		})
		switch {
		case usual != nil && !slices.Contains(free, s):
			g.forms[s.index] = usual
		case usual == nil && twin >= 0:
			g.forms[s.index] = g.forms[twin]
		default:
			i := len(g.symbols)
			g.forms[s.index] = &term{phrase: phrase{text: fmt.Sprint("C", i+1), cost: 1}, class: s.class, typed: true, eval: func(p *point) num.Int { return p.constants[i] }}
			g.symbols, g.example, g.usual = append(g.symbols, g.forms[s.index]), append(g.example, s.example), append(g.usual, usual)
		}
	}
	if len(g.symbols) == 1 {
		g.symbols[0].text = "C"
	}
	return g
}

// widths returns those of the classes that vary, and their differences.
func (t *template) widths() (all []number) {
	for i, c := range t.classes {
		if !c.example.IsInt() {
			continue
		}
		all = append(all, widthOf(c))
		for _, narrow := range t.classes[:i] {
			if narrow.example.IsInt() && narrow.example != c.example {
				all = append(all, widthOf(c).minus(widthOf(narrow)))
			}
		}
	}
	return all
}

// landmarks returns the constants of a class that need no symbol, simplest first.
func (t *template) landmarks(c *class) []*term {
	all := []*term{literal(0).in(c), literal(1).in(c), literal(-1).in(c)}
	widths := t.widths()
	if own := c.find(); own.name != "" {
		widths = slices.Insert(slices.DeleteFunc(widths, func(n number) bool { return n.text == own.name }), 0, widthOf(c))
	}
	for _, w := range widths {
		below := w.plus(-1)
		if all = append(all, w.in(c)); !w.compound {
			all = append(all, below.in(c), mask.of(below.in(c)), powerOf(below, c), not.of(mask.of(below.in(c))))
		}
		if w.text != c.find().name {
			all = append(all, mask.of(w.in(c)), not.of(mask.of(w.in(c))), powerOf(w, c))
		}
	}
	return all
}

// explain returns the landmark that a constant is in the example, or nil.
func (t *template) explain(s *slot, example *world) *term {
	for _, l := range t.landmarks(s.class) {
		if l.eval(&point{world: example}).Eq(s.example) {
			return l
		}
	}
	return nil
}

// leaves returns the symbols, in the class c.
func (g *guess) leaves(c *class) (all []*term) {
	for _, s := range g.symbols {
		if s.class.find() == c.find() {
			all = append(all, s)
		} else {
			all = append(all, resized(s, c)...)
		}
	}
	return all
}

// valued is a term with its value in the example.
type valued struct {
	*term
	value num.Int
}

// expressions returns terms of up to two operations over the symbols and landmarks: the small ones, and the rest.
func (g *guess) expressions(c *class, example *point) (small, large []valued) {
	for _, t := range slices.Concat(g.leaves(c), g.landmarks(c)) {
		small = append(small, valued{t, t.eval(example)})
	}
	for _, leaf := range g.leaves(c) {
		for _, u := range unaries {
			small = append(small, valued{u.of(leaf), u.apply(leaf.eval(example))})
		}
	}
	for _, op := range binaries {
		for i, x := range small {
			for j, y := range small {
				if (x.typed || y.typed) && (!op.commutes || i <= j) && x.cost+y.cost <= 6 {
					large = append(large, valued{op.of(x.term, y.term), op.apply(x.value, y.value)})
				}
			}
		}
	}
	return small, large
}

// candidates returns terms that give a constant of the target in the example,
// simplest first. No two agree on all the points.
func (g *guess) candidates(s *slot, example *point, points []*point) []*term {
	var found []*term
	consider := func(terms ...*term) {
		for _, t := range terms {
			if t.eval(example).Eq(s.example) {
				found = append(found, t)
			}
		}
	}
	small, large := g.expressions(s.class, example)
	for _, x := range slices.Concat(small, large) {
		consider(x.term)
	}
	for _, x := range large {
		for _, op := range binaries[:plainBinaries] {
			for _, y := range small {
				if x.cost+y.cost <= 6 && op.apply(x.value, y.value).Eq(s.example) {
					consider(op.of(x.term, y.term))
				}
				if x.cost+y.cost <= 6 && !op.commutes && op.apply(y.value, x.value).Eq(s.example) {
					consider(op.of(y.term, x.term))
				}
			}
		}
	}
	done := []*class{s.class.find()}
	for _, symbol := range g.symbols {
		if c := symbol.class.find(); !slices.Contains(done, c) {
			small, large := g.expressions(c, example)
			for _, x := range slices.Concat(small, large) {
				if x.typed && x.cost <= 4 {
					consider(resized(x.term, s.class)...)
				}
			}
			done = append(done, c)
		}
	}
	found = append(found, exactly(s.example, s.class))
	slices.SortStableFunc(found, func(x, y *term) int { return x.cost - y.cost })
	return distinct(found, points)
}

func distinct(terms []*term, points []*point) (kept []*term) {
	seen := map[uint64]bool{}
	for _, t := range terms {
		var hash uint64
		for _, p := range points {
			hash = (hash ^ t.eval(p).Uint64() + 1) * 0x9e3779b97f4a7c15
			hash ^= hash >> 29
		}
		if !seen[hash] && len(kept) < mostCandidates {
			seen[hash], kept = true, append(kept, t)
		}
	}
	return kept
}
