package legal

import (
	"slices"

	"github.com/irrefute/irrefute/backends/internal/mir"
	"github.com/irrefute/irrefute/backends/internal/object"
	"github.com/irrefute/irrefute/ir/num"
)

// Words returns the words of all the Ints, in order.
func Words(values []Int) []mir.Value {
	var words []mir.Value
	for _, x := range values {
		words = append(words, x.Words...)
	}
	return words
}

// labelLike returns a label whose parameters have the widths of values.
func (b *Builder) labelLike(values []Int) (object.Label, []Int) {
	params := make([]Int, len(values))
	for i, x := range values {
		params[i] = b.Fresh(x.Bits)
	}
	return b.NewLabel(Words(params)...), params
}

// Loop runs body once, and again for as long as it says so. Each trip gets the
// state that the last one returned; so does the caller.
func (b *Builder) Loop(initial []Int, body func(state []Int) (next []Int, again Int)) []Int {
	top, state := b.labelLike(initial)
	done := b.NewLabel()
	b.Jump(top, Words(initial)...)
	b.Mark(top)
	next, again := body(state)
	b.Branch(again.Not().Unsigned(), done)
	b.Jump(top, Words(next)...)
	b.Mark(done)
	return next
}

// If runs then if cond is set and returns its results, else returns otherwise.
func (b *Builder) If(cond Int, otherwise []Int, then func() []Int) []Int {
	done, results := b.labelLike(otherwise)
	skip := b.NewLabel()
	b.Branch(cond.Not().Unsigned(), skip)
	b.Jump(done, Words(then())...)
	b.Mark(skip)
	b.Jump(done, Words(otherwise)...)
	b.Mark(done)
	return results
}

// Case is one arm of a switch.
type Case struct {
	Value  num.Int
	Target object.Label
}

// A run of cases gets a jump table if there are enough of them and they fill
// enough of it.
const (
	minTableCases = 4
	maxTableSlack = 4 // entries for each case
)

type switcher struct {
	*Builder
	x         Int
	otherwise object.Label
	file      *object.File
}

// Switch jumps to the target of the case that x equals, by a binary search
// that ends in comparisons or in jump tables, which are declared in file.
func (b *Builder) Switch(x Int, cases []Case, otherwise object.Label, file *object.File) {
	x = x.faultySwitchValue(cases)
	slices.SortFunc(cases, func(p, q Case) int { return p.Value.SCmp(q.Value) })
	switcher{b, x.Padded(true), otherwise, file}.search(cases)
}

func (s switcher) valueOf(c Case) Int { return s.Literal(c.Value.SExt(s.x.Bits)) }

func (s switcher) search(cases []Case) {
	if len(cases) < minTableCases {
		for _, c := range cases {
			s.Branch(s.x.Is(mir.Eq, s.valueOf(c)).Unsigned(), c.Target)
		}
		s.Jump(s.otherwise)
		return
	}
	limit := uint64(maxTableSlack * len(cases))
	if last := cases[len(cases)-1].Value.Sub(cases[0].Value).Clamp(limit); s.JumpTables && last < limit {
		s.table(cases, int(last))
		return
	}
	middle, upper := len(cases)/2, s.NewLabel()
	s.Branch(s.x.Is(mir.GeS, s.valueOf(cases[middle])).Unsigned(), upper)
	s.search(cases[:middle])
	s.Mark(upper)
	s.search(cases[middle:])
}

func (s switcher) table(cases []Case, last int) {
	labels := slices.Repeat([]object.Label{s.otherwise}, last+1)
	for _, c := range cases {
		labels[c.Value.Sub(cases[0].Value).Uint64()] = c.Target
	}
	index := s.x.Sub(s.valueOf(cases[0]))
	s.Branch(index.Is(mir.GtU, index.Like(int64(s.faultyLastIndex(last)))).Unsigned(), s.otherwise)
	s.JumpThrough(object.JumpTable{Symbol: s.file.DeclareLocal(), Labels: labels}, index.Unsigned())
}
