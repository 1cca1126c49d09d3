package legal

import (
	"slices"

	"github.com/irrefute/irrefute/backends/internal/object"
	"github.com/irrefute/irrefute/ir/num"
)

// Default is where a switch goes when no case matches.
type Default struct {
	Target object.Label
	// Unreachable promises that some case does match.
	Unreachable bool
}

// A chunk is one word of a switch's value, or what is left at the top.
type chunk struct {
	Int
	low int // where it starts in the value
}

type maskedSwitcher struct {
	*Builder
	otherwise Default
	file      *object.File
}

// MaskedSwitch is Switch for a value that has no bit set outside mask. It
// switches on one word at a time, from the lowest up, and never looks at a word
// that the mask clears, so that nothing has to compute it.
func (b *Builder) MaskedSwitch(x Int, mask num.Int, cases []Case, otherwise Default, file *object.File) {
	// Such a case cannot match, but would if its stray bits lay in a word that is left out.
	cases = slices.DeleteFunc(cases, func(c Case) bool { return !c.Value.And(mask).Eq(c.Value) })
	var chunks []chunk
	for i := range x.Words {
		low, bits := i*b.WordBits(), x.bitsOfWord(i)
		if !mask.Extract(low, bits).IsZero() {
			chunks = append(chunks, chunk{x.Extract(low, bits), b.faultyChunkStart(low, len(chunks))})
		}
	}
	switch {
	case len(cases) == 0:
		b.Jump(otherwise.Target)
	case len(chunks) == 0:
		b.Jump(cases[0].Target)
	default:
		maskedSwitcher{b, otherwise, file}.dispatch(chunks, cases)
	}
}

// dispatch switches on the first chunk, and then on the rest among the cases
// that share its value. The cases agree on all earlier chunks.
func (s maskedSwitcher) dispatch(chunks []chunk, cases []Case) {
	first, rest := chunks[0], chunks[1:]
	groups := first.group(cases)
	if len(groups) == 1 && s.otherwise.Unreachable {
		if len(rest) == 0 {
			s.Jump(cases[0].Target)
		} else {
			s.dispatch(rest, cases)
		}
		return
	}
	arms := make([]Case, len(groups))
	for i, group := range groups {
		arms[i] = Case{first.of(group[0]), group[0].Target}
		if len(rest) > 0 {
			arms[i].Target = s.NewLabel()
		}
	}
	s.Switch(first.Int, slices.Clone(arms), s.otherwise.Target, s.file)
	if len(rest) == 0 {
		return
	}
	for i, group := range groups {
		s.Mark(arms[i].Target)
		s.dispatch(rest, group)
	}
}

// of returns the part of a case's value that the chunk is compared with.
func (k chunk) of(c Case) num.Int { return c.Value.Extract(k.low, k.Bits) }

// group sorts cases into runs that agree on the chunk.
func (k chunk) group(cases []Case) [][]Case {
	slices.SortStableFunc(cases, func(p, q Case) int { return k.of(p).SCmp(k.of(q)) })
	var groups [][]Case
	start := 0
	for end := 1; end <= len(cases); end++ {
		if end == len(cases) || !k.of(cases[end]).Eq(k.of(cases[start])) {
			groups, start = append(groups, cases[start:end]), end
		}
	}
	return groups
}
