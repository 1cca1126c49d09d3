package interp

import (
	"slices"

	"github.com/irrefute/irrefute/ir/num"
)

// nan reports whether s is a set of NaNs that has t.
func (x *matcher) nan(s, t *cell) bool {
	sets := &x.source.nans
	if !s.is(nanSet) || sets.sets[s.ref].format == 0 || sets.sets[s.ref].split {
		return false
	}
	return x.nanFloat(sets.under(s.ref, s), sets.under(s.ref, t))
}

// splitNaN is nan for two cells, the low one first, which only together are one of a set.
func (x *matcher) splitNaN(s, t []cell) bool {
	sets := &x.source.nans
	if !s[1].is(nanSet) || !sets.sets[s[1].ref].split {
		return false
	}
	f := sets.sets[s[1].ref].format
	source := floatOf(f, s)
	return sets.holds(&source) && x.nanFloat(source, floatOf(f, t))
}

// splitNaNAt returns the size of the split set of NaNs that starts with part first of the source's bytes,
// if the target's have one of it; or else 0.
func (x *matcher) splitNaNAt(source, target []mbyte, at int, first part) int {
	next := at + source[at].pieces()
	if source[at].marks&nanSet == 0 || next >= len(source) {
		return 0
	}
	second, ok := x.source.wholeAt(source, next)
	if !ok {
		return 0
	}
	if x.source.program.layout.BigEndian {
		first, second = second, first
	}
	s := [2]cell{x.source.decodeCell(source, first), x.source.decodeCell(source, second)}
	if !s[1].is(nanSet) || !x.source.nans.sets[s[1].ref].split ||
		!x.splitNaN(s[:], []cell{x.target.decodeCell(target, first), x.target.decodeCell(target, second)}) {
		return 0
	}
	return int(first.width+second.width) / 8
}

func (x *matcher) nanFloat(s, t float) bool {
	if x.strict || (t.cells[0].marks|t.cells[1].marks)&(poison|undef|pointer) != 0 || !x.source.admitsNaN(&s, t.bits()) {
		return false
	}
	top := s.top()
	deps := top.deps | s.cells[0].deps
	x.entangled = x.entangled || x.nans&deps != 0
	x.nans |= deps
	covered := x.target.nans.holds(&t) && t.top().loose&^top.loose&s.sign() == 0 &&
		!slices.ContainsFunc(x.target.nans.members(t.top().ref), func(nan num.Int) bool {
			return !x.source.admitsNaN(&s, s.format.WithSign(nan, top.bits&s.sign() != 0))
		})
	for _, c := range t.lane() {
		if covered {
			x.relies |= c.poisonDepends()
		} else {
			x.relies |= c.depends()
		}
	}
	return true
}
