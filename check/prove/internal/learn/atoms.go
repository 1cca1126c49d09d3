package learn

import (
	"math/bits"
	"slices"

	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// atom is a condition that a precondition may be made of.
type atom struct {
	phrase
	holds func(*point) bool
}

// orders gives, for each comparison, whether it holds of less, equal and greater.
// Where the cases cannot tell two apart the earlier is taken, so the weaker come first.
var orders = []struct {
	sign  string
	holds [3]bool
}{
	{"==", [3]bool{false, true, false}}, {"!=", [3]bool{true, false, true}},
	{"<=", [3]bool{true, true, false}}, {">=", [3]bool{false, true, true}},
	{"<", [3]bool{true, false, false}}, {">", [3]bool{false, false, true}},
}

func compareNumbers(x, y number) (all []atom) {
	for _, o := range orders {
		all = append(all, atom{relate(x.phrase, o.sign, y.phrase), func(p *point) bool {
			return o.holds[1+min(1, max(-1, x.eval(p.types)-y.eval(p.types)))]
		}})
	}
	return all
}

// compareTerms returns the first so many comparisons, signed and unsigned.
func compareTerms(x, y *term, count int) (all []atom) {
	for i, o := range orders[:count] {
		for _, kind := range map[bool][]string{true: {""}, false: {"u", "s"}}[i < 2] {
			compare, sign := num.Int.UCmp, 0
			if kind == "s" {
				compare, sign = num.Int.SCmp, 1
			}
			all = append(all, atom{relate(x.phrase, kind+o.sign, y.phrase), func(p *point) bool {
				left := x.eval(p)
				// A comparison does not wrap a number.
				if y.number != nil && bits.Len(uint(max(0, y.number.eval(p.types)))) > left.Width()-sign {
					return o.holds[0]
				}
				return o.holds[1+compare(left, y.eval(p))]
			}})
		}
	}
	return all
}

// sizes returns the numbers of bits that matter to the template's types.
func (t *template) sizes() (widths, precisions []number) {
	var seen []*class
	for _, v := range slices.Concat(t.inputs, t.source) {
		if c := v.class.find(); slices.Contains(seen, c) {
			continue
		} else if seen = append(seen, c); c.example.IsFloat() {
			precisions = append(precisions, precisionOf(c), precisionOf(c).plus(1))
		} else if c.example != ir.I1 || c.varies() {
			widths = append(widths, widthOf(c))
		}
	}
	return widths, precisions
}

// typeAtoms returns the conditions on types alone.
func (t *template) typeAtoms() (all []atom) {
	widths, precisions := t.sizes()
	for _, c := range t.classes {
		if c.example.IsFloat() {
			for _, other := range precisions {
				all = slices.Concat(all, compareNumbers(precisionOf(c), other), compareNumbers(precisionOf(c), other.times(2)))
			}
			continue
		}
		w := widthOf(c)
		all = append(all, atom{call("is_pow2", w.phrase), func(p *point) bool { return bits.OnesCount(uint(w.eval(p.types))) == 1 }})
		others := slices.Concat(precisions, []number{literal(1), literal(2)})
		for n := 3; n <= max(8, c.example.Bits) && n <= 64; n++ {
			// A bound that means nothing is the last resort.
			others = append(others, literal(n))
			others[len(others)-1].cost = 4
		}
		for i, other := range widths {
			if other.text == w.text {
				continue
			}
			others = append(others, other, other.plus(1), other.times(2), other.times(2).plus(-1))
			for _, third := range widths[:i] {
				others = append(others, other.add(third))
			}
			all = append(all, atom{relate(infix(w.phrase, "%", other.phrase), "==", literal(0).phrase), func(p *point) bool {
				return w.eval(p.types)%other.eval(p.types) == 0
			}})
		}
		for _, other := range others {
			all = append(all, compareNumbers(w, other)...)
		}
	}
	return all
}

// atomsOf returns the conditions on each subject: alone, beside a landmark or one of the others, and beside what two others make.
func (g *guess) atomsOf(subjects []*term, others func(*class) []*term) (all []atom) {
	widths, precisions := g.sizes()
	for _, x := range subjects {
		c, zero := x.class, literal(0).in(x.class)
		near := slices.DeleteFunc(others(c), func(t *term) bool { return t == x })
		for _, t := range []*term{x, not.of(x), unaries[1].of(x), binaries[0].of(x, literal(1).in(c))} {
			all = append(all, atom{call("is_pow2", t.phrase), func(p *point) bool { return t.eval(p).IsPowerOfTwo() }})
		}
		for _, n := range slices.Concat(widths, precisions) {
			all = append(all,
				atom{call("fits_unsigned", x.phrase, n.phrase), func(p *point) bool { return x.eval(p).BitLen() <= n.eval(p.types) }},
				atom{call("fits_signed", x.phrase, n.phrase), func(p *point) bool { v := x.eval(p); return v.Width()-v.SignBits() < n.eval(p.types) }})
		}
		for _, y := range slices.Concat(near, g.landmarks(c)) {
			all = slices.Concat(all, compareTerms(x, y, len(orders)), compareTerms(and.of(x, y), zero, 2))
		}
		for _, y := range near {
			all = slices.Concat(all, noWrap(x, y), compareTerms(and.of(x, not.of(y)), zero, 2))
			for _, op := range binaries[:2] {
				all = append(all, compareTerms(op.of(x, y), widthOf(c).in(c), len(orders))...)
			}
			if y.inputs == 0 {
				all = append(all, g.besideDerived(x, y, near)...)
			}
		}
	}
	return all
}

func (g *guess) besideDerived(x, y *term, near []*term) (all []atom) {
	c := x.class
	ones := literal(-1).in(c)
	derived := []*term{shl.of(literal(1).in(c), y), lshr.of(ones, y), not.of(lshr.of(ones, y)), not.of(mask.of(y))}
	for _, u := range unaries {
		derived = append(derived, u.of(y))
	}
	for _, z := range near {
		if z != y && z.inputs == 0 {
			for _, op := range binaries[:plainBinaries] {
				all = append(all, compareTerms(x, op.of(y, z), 1)...)
			}
		}
	}
	for _, d := range derived {
		all = slices.Concat(all, compareTerms(x, d, len(orders)), compareTerms(and.of(x, d), literal(0).in(c), 1))
	}
	return all
}

func noWrap(x, y *term) (all []atom) {
	for _, way := range []struct {
		flag, sign string
		wraps      func(x, y num.Int) bool
	}{
		{"nuw", "+", num.Int.UAddOverflows}, {"nsw", "+", num.Int.SAddOverflows}, {"nsw", "-", num.Int.SSubOverflows},
		{"nuw", "*", num.Int.UMulOverflows}, {"nsw", "*", num.Int.SMulOverflows},
	} {
		all = append(all, atom{call(way.flag, infix(x.phrase, way.sign, y.phrase)), func(p *point) bool { return !way.wraps(x.eval(p), y.eval(p)) }})
	}
	return all
}

func (g *guess) constantAtoms() []atom {
	all := append(g.typeAtoms(), g.atomsOf(g.symbols, g.leaves)...)
	for i, s := range g.symbols {
		all = append(all, compareTerms(s, exactly(g.example[i], s.class), 1)...)
	}
	return all
}

// inputAtoms returns the conditions that the analyses could show of the inputs.
func (g *guess) inputAtoms() (all []atom) {
	var inputs []*term
	first := 0
	for i, v := range g.inputs {
		lane := first
		if first += max(v.lanes, 1); v.lanes > 0 {
			continue
		}
		x := &term{phrase: phrase{text: "%" + v.name, cost: 1, inputs: 1 << i}, class: v.class, typed: true, eval: func(p *point) num.Int { return p.inputs[lane].Bits }}
		if v.class.example.IsInt() {
			inputs = append(inputs, x)
			continue
		}
		for _, c := range []struct {
			name  string
			class ir.FPClass
		}{{"nan", ir.AnyNaN}, {"inf", ir.AnyInf}, {"nzero", ir.NegZero}, {"zero", ir.AnyZero}, {"sub", ir.AnySubnormal}, {"nnorm", ir.NegNormal}} {
			all = append(all, atom{call("never", x.phrase, phrase{text: c.name}), func(p *point) bool {
				format, _ := v.class.in(p.types).Format()
				return format.Class(x.eval(p).Uint64())&c.class == 0
			}})
		}
	}
	return append(all, g.atomsOf(inputs, func(c *class) []*term {
		return append(g.leaves(c), slices.DeleteFunc(slices.Concat(inputs, g.forms), func(t *term) bool {
			return t.class.find() != c.find() || t.inputs == 0 && t.cost == 1
		})...)
	})...)
}

// poisoned returns the set of inputs that are poison at a point.
func (t *template) poisoned(p *point) (set uint) {
	lanes := p.inputs
	for i, v := range t.inputs {
		if len(lanes) == 0 {
			break
		}
		if lanes[0].State != runs.Defined {
			set |= 1 << i
		}
		lanes = lanes[max(v.lanes, 1):]
	}
	return set
}
