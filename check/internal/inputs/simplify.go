package inputs

import (
	"slices"

	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir/num"
)

// Clone returns a copy of an input whose arguments and memory are its own.
func Clone(in *runs.Input) *runs.Input {
	out := *in
	out.Args, out.Objects, out.Globals = slices.Clone(in.Args), slices.Clone(in.Objects), slices.Clone(in.Globals)
	for i := range out.Objects {
		out.Objects[i].Bytes = slices.Clone(out.Objects[i].Bytes)
	}
	for i := range out.Globals {
		out.Globals[i].Bytes = slices.Clone(out.Globals[i].Bytes)
	}
	return &out
}

// HasUndef reports whether undef may come in through an argument, memory or a call.
func HasUndef(in *runs.Input) bool {
	lanes := func(all []runs.Lane) bool {
		return slices.ContainsFunc(all, func(l runs.Lane) bool { return l.State == runs.Undef })
	}
	bytes := func(c runs.Contents) bool { return slices.ContainsFunc(c.Undef, func(b byte) bool { return b != 0 }) }
	return in.World.Undef || lanes(in.Args) ||
		slices.ContainsFunc(in.Objects, func(o runs.Object) bool { return bytes(o.Contents) }) ||
		slices.ContainsFunc(in.Globals, func(g runs.GlobalInput) bool { return bytes(g.Contents) }) ||
		slices.ContainsFunc(in.World.Answers, func(a runs.Answer) bool { return lanes(a.Result) }) ||
		slices.ContainsFunc(in.World.Replies, func(r runs.Reply) bool {
			return lanes(r.Result) || slices.ContainsFunc(r.Writes, func(w runs.Write) bool { return bytes(w.Contents) })
		})
}

// Simplify returns an input for which fails still holds, with as few bits set
// and as little memory and outside help as it can find in so many tries.
func Simplify(in *runs.Input, tries int, fails func(*runs.Input) bool) *runs.Input {
	s := &simplifier{best: Clone(in), fails: fails, tries: tries}
	s.try(func(in *runs.Input) { in.World.Passive = true })
	if in.World.Undef {
		s.try(func(in *runs.Input) { in.World.Undef = false })
	}
	s.try(func(in *runs.Input) { in.World.Seed = 0 })
	for i := range slices.Backward(s.best.Globals) {
		if !s.try(func(in *runs.Input) { in.Globals = slices.Delete(in.Globals, i, i+1) }) {
			s.contents(func(in *runs.Input) *runs.Contents { return &in.Globals[i].Contents })
		}
	}
	for i := range s.best.Objects {
		s.contents(func(in *runs.Input) *runs.Contents { return &in.Objects[i].Contents })
	}
	for i := range s.best.Args {
		s.replace(i)
	}
	for i := range s.best.Args {
		s.clearBits(i)
	}
	return s.best
}

type simplifier struct {
	best  *runs.Input
	fails func(*runs.Input) bool
	tries int // that are left
}

func (s *simplifier) try(change func(*runs.Input)) bool {
	if s.tries--; s.tries < 0 {
		return false
	}
	candidate := Clone(s.best)
	change(candidate)
	if !s.fails(candidate) {
		return false
	}
	s.best = candidate
	return true
}

func (s *simplifier) set(i int, v num.Int) bool {
	return s.try(func(in *runs.Input) { in.Args[i].State, in.Args[i].Bits = runs.Defined, v })
}

// replace tries the plainest values in lane i.
func (s *simplifier) replace(i int) {
	lane := s.best.Args[i]
	for _, plain := range uniform {
		v := num.FromInt(lane.Bits.Width(), plain)
		if lane.State == runs.Defined && v.Eq(lane.Bits) || s.set(i, v) || lane.Object.Kind != runs.NoObject {
			return
		}
	}
}

func (s *simplifier) clearBits(i int) {
	lane := s.best.Args[i]
	if lane.State != runs.Defined || lane.Bits.IsOnes() {
		return
	}
	for bit := lane.Bits.BitLen() - 1; bit >= 0 && s.tries > 0; bit-- {
		if v := s.best.Args[i].Bits; v.Bit(bit) {
			s.set(i, v.Xor(num.One(v.Width()).Shl(bit)))
		}
	}
}

// contents clears what it can of one stretch of memory, in ever smaller pieces.
func (s *simplifier) contents(of func(*runs.Input) *runs.Contents) {
	s.try(func(in *runs.Input) { of(in).Poison, of(in).Undef = nil, nil })
	for i := range slices.Backward(of(s.best).Pointers) {
		s.try(func(in *runs.Input) { of(in).Pointers = slices.Delete(slices.Clone(of(in).Pointers), i, i+1) })
	}
	var clearRange func(from, to int)
	clearRange = func(from, to int) {
		if !slices.ContainsFunc(of(s.best).Bytes[from:to], func(b byte) bool { return b != 0 }) ||
			s.try(func(in *runs.Input) { clear(of(in).Bytes[from:to]) }) || to-from == 1 {
			return
		}
		clearRange((from+to)/2, to)
		clearRange(from, (from+to)/2)
	}
	clearRange(0, len(of(s.best).Bytes))
}
