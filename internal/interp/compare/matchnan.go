package compare

import (
	"slices"

	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/ir/num"
)

// nan reports whether s is a set of NaNs that has t.
func (x *matcher) nan(s, t *mem.Cell) bool {
	sets := &x.source.Nans
	if !s.Is(mem.NanSet) || sets.Sets[s.Ref].Format == 0 || sets.Sets[s.Ref].Split {
		return false
	}
	return x.nanFloat(sets.Under(s.Ref, s), sets.Under(s.Ref, t))
}

// splitNaN is nan for two cells, the low one first, which only together are one of a set.
func (x *matcher) splitNaN(s, t []mem.Cell) bool {
	sets := &x.source.Nans
	if !s[1].Is(mem.NanSet) || !sets.Sets[s[1].Ref].Split {
		return false
	}
	f := sets.Sets[s[1].Ref].Format
	source := interp.FloatOf(f, s)
	return sets.Holds(&source) && x.nanFloat(source, interp.FloatOf(f, t))
}

// splitNaNAt returns the size of the split set of NaNs that starts with part first of the source's bytes,
// if the target's have one of it; or else 0.
func (x *matcher) splitNaNAt(source, target []mem.Byte, at int, first mem.Part) int {
	next := at + source[at].Pieces()
	if source[at].Marks&mem.NanSet == 0 || next >= len(source) {
		return 0
	}
	second, ok := x.source.WholeAt(source, next)
	if !ok {
		return 0
	}
	if x.source.Program.Layout.BigEndian {
		first, second = second, first
	}
	s := [2]mem.Cell{x.source.DecodeCell(source, first), x.source.DecodeCell(source, second)}
	if !s[1].Is(mem.NanSet) || !x.source.Nans.Sets[s[1].Ref].Split ||
		!x.splitNaN(s[:], []mem.Cell{x.target.DecodeCell(target, first), x.target.DecodeCell(target, second)}) {
		return 0
	}
	return int(first.Width+second.Width) / 8
}

func (x *matcher) nanFloat(s, t interp.Float) bool {
	if x.strict || (t.Cells[0].Marks|t.Cells[1].Marks)&(mem.Poison|mem.Undef|mem.Pointer) != 0 || !x.source.AdmitsNaN(&s, t.Bits()) {
		return false
	}
	top := s.Top()
	deps := top.Deps | s.Cells[0].Deps
	x.entangled = x.entangled || x.nans&deps != 0
	x.nans |= deps
	covered := x.target.Nans.Holds(&t) && t.Top().Loose&^top.Loose&s.Sign() == 0 &&
		!slices.ContainsFunc(x.target.Nans.Members(t.Top().Ref), func(nan num.Int) bool {
			return !x.source.AdmitsNaN(&s, s.Format.WithSign(nan, top.Bits&s.Sign() != 0))
		})
	for _, c := range t.Lane() {
		if covered {
			x.relies |= c.PoisonDepends()
		} else {
			x.relies |= c.Depends()
		}
	}
	return true
}
