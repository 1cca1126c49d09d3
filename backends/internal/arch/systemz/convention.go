package systemz

import (
	"slices"

	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/backends/internal/unwind"
)

// The registers that have a role. The driver keeps r0 and r1 to itself.
const (
	firstArgument, lastArgument = 2, 6
	lastFloatArgument           = 6
	link                        = 14
	sp                          = 15
	// saveArea is the part of its caller's frame in which a callee saves registers.
	saveArea = 160
)

// convention is that of the ELF ABI.
type convention struct{ machine.Linkage }

func newConvention() *convention {
	return &convention{machine.Linkage{
		StackPointer: sp, Link: link, Align: 8,
		Saved:     slices.Concat(machine.Named("r%d", machine.Locs(machine.GPR, 8, 6, 13)), machine.Named("f%d", machine.Locs(machine.FPR, 8, 8, 15))),
		Clobbered: slices.Concat(machine.Locs(machine.GPR, 8, 0, 5), machine.Locs(machine.FPR, 8, 0, 7)),
	}}
}

func inFloats(p machine.Param) bool { return p.Class == machine.Float || p.Class == machine.Half }

// slot puts a narrow float at the top of its register, but at the end of a word of the stack.
func slot(p machine.Param, l machine.Loc) machine.Slot {
	s := machine.Slot{Param: p, Locs: []machine.Loc{l}, High: l.Bank == machine.FPR, Indirect: p.Bits > 64}
	if !inFloats(p) {
		s.Supplied, s.Promised = 64, 64
	}
	return s
}

// Place lays out a call. What is wider than a word goes by reference.
func (c *convention) Place(s machine.Signature) (machine.Placement, bool) {
	placement := machine.Placement{Stack: saveArea}
	integer, float := machine.Loc{Bank: machine.GPR, Index: firstArgument, Bytes: 8}, machine.Loc{Bank: machine.FPR, Bytes: 8}
	if placement.Result = slot(s.Result, integer); inFloats(s.Result) {
		placement.Result = slot(s.Result, float)
	} else if placement.Result.Indirect {
		integer.Index++
	}
	passes := func(p machine.Param) bool {
		return p.Class != machine.ByValue && p.Class != machine.Vector && (p.Bits <= 64 || s.Helper)
	}
	for _, p := range s.Params {
		var l machine.Loc
		switch {
		case !passes(p):
			return placement, false
		case inFloats(p) && float.Index <= lastFloatArgument:
			l, float.Index = float, float.Index+2
		case !inFloats(p) && integer.Index <= lastArgument:
			l, integer.Index = integer, integer.Index+1
		default:
			l = placement.Push(1, 8, 8)[0]
		}
		placement.Params = append(placement.Params, slot(p, l))
	}
	return placement, passes(s.Result)
}

func unwinding() *unwind.Registers {
	floats := [...]int{0, 2, 4, 6, 1, 3, 5, 7, 8, 10, 12, 14, 9, 11, 13, 15}
	return &unwind.Registers{Exception: 6, Selector: 7, Column: func(n int) (unwind.Column, bool) {
		switch {
		case n <= sp:
			return unwind.Plain(machine.GPR, n, 8)
		case n-16 < len(floats):
			return unwind.Plain(machine.FPR, floats[n-16], 8)
		}
		return unwind.Column{}, false
	}}
}
