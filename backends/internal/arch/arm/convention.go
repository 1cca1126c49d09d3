package arm

import (
	"slices"

	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/backends/internal/unwind"
)

// The registers that have a role. The driver keeps r12 to itself.
const (
	arguments = 4
	sp        = 13
	lr        = 14
	// singles is how many float registers there are. Each has an entry, and d16 to d31 follow.
	singles        = 32
	floatArguments = 16
)

// convention is the procedure call standard, by default with floats in their own registers.
type convention struct {
	machine.Linkage
	soft bool
}

func gprs(first, count int) []machine.Loc { return machine.Locs(machine.GPR, 4, first, first+count-1) }

func floats(first, count int) []machine.Loc {
	return machine.Locs(machine.FPR, 4, first, first+count-1)
}

func newConvention(soft bool) *convention {
	return &convention{soft: soft, Linkage: machine.Linkage{
		StackPointer: sp, Link: lr, Align: 8,
		Saved:     slices.Concat(machine.Named("r%d", gprs(4, 8)), machine.Named("s%d", floats(floatArguments, 16))),
		Clobbered: slices.Concat(gprs(0, arguments), floats(0, floatArguments), machine.Locs(machine.FPR, 8, singles, singles+15)),
	}}
}

func slot(p machine.Param, locs []machine.Loc) machine.Slot {
	s := machine.Slot{Param: p, Locs: locs, Supplied: 32 * len(locs)}
	if p.Class == machine.Integer {
		s.Promised = s.Supplied
	}
	return s
}

// Place lays out a call. A float may fill the gap that a double has left.
func (c *convention) Place(s machine.Signature) (placement machine.Placement, ok bool) {
	inFloats := func(p machine.Param) bool { return p.Class != machine.Integer && !c.soft && !s.Variadic }
	passes := func(p machine.Param) bool { return p.Class <= machine.Half }
	integers, taken := 0, uint(0)
	for _, p := range s.Params {
		if !passes(p) || p.Bits > 64 {
			return placement, false
		}
		var locs []machine.Loc
		words := p.Words(4)
		if inFloats(p) {
			mask := uint(1)<<words - 1
			for n := 0; n < floatArguments && locs == nil; n += words {
				if taken&(mask<<n) == 0 {
					locs, taken = floats(n, words), taken|mask<<n
				}
			}
			if locs == nil {
				taken = 1<<floatArguments - 1
			}
		} else if integers += integers % words; integers < arguments {
			locs = gprs(integers, words)
			integers += words
		}
		if locs == nil {
			locs = placement.Push(words, 4, 4*words)
		}
		placement.Params = append(placement.Params, slot(p, locs))
	}
	if placement.Result = slot(s.Result, gprs(0, s.Result.Words(4))); inFloats(s.Result) {
		placement.Result.Locs = floats(0, s.Result.Words(4))
	}
	return placement, passes(s.Result)
}

func unwinding() *unwind.Registers {
	const firstDouble = 256
	return &unwind.Registers{Exception: 0, Selector: 1, ModeBit: 1, Compact: true, Column: func(n int) (unwind.Column, bool) {
		switch d := n - firstDouble; {
		case n < 16:
			return unwind.Plain(machine.GPR, n, 4)
		case d >= 0 && d < 16:
			return unwind.Column{Locs: floats(2*d, 2)}, true
		case d >= 16 && d < 32:
			return unwind.Plain(machine.FPR, singles+d-16, 8)
		}
		return unwind.Column{}, false
	}}
}
