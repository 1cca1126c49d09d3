package aarch64

import (
	"slices"
	"strconv"

	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/backends/internal/unwind"
)

// The general registers that have a role. The driver keeps x16 and x17 to itself.
const (
	arguments = 8
	structure = 8
	link      = 30
	sp        = 31
)

// convention is the procedure call standard, as Linux has it.
type convention struct {
	machine.Linkage
	bigEndian bool
}

func gprs(first, last int) []machine.Loc { return machine.Locs(machine.GPR, 8, first, last) }

// vector returns the low words of a vector register, the least significant first.
func vector(n, words int) []machine.Loc { return machine.Locs(machine.FPR, 8, 2*n, 2*n+words-1) }

func newConvention(bigEndian bool) *convention {
	c := &convention{bigEndian: bigEndian, Linkage: machine.Linkage{
		StackPointer: sp, Link: link, Align: 16, Saved: machine.Named("x%d", gprs(19, 29)), Clobbered: gprs(0, 18),
	}}
	for n := range 32 {
		halves := vector(n, 2)
		if n >= 8 && n < 16 {
			c.Saved, halves = append(c.Saved, machine.Register{Loc: halves[0], Name: "d" + strconv.Itoa(n)}), halves[1:]
		}
		c.Clobbered = append(c.Clobbered, halves...)
	}
	return c
}

func inVector(p machine.Param) bool { return p.Class != machine.Integer && p.Class != machine.ByValue }

func (c *convention) slot(p machine.Param, locs []machine.Loc) machine.Slot {
	if c.bigEndian && p.Class != machine.ByValue && len(locs) > 1 && locs[0].Bank != machine.FPR {
		slices.Reverse(locs)
	}
	s := machine.Slot{Param: p, Locs: locs, Supplied: max(32, (p.Bits+31)&^31)}
	if p.Bits == 1 && p.Extend == machine.Junk {
		s.Extend, s.Supplied = machine.ZeroExtend, 8 // A bool is a byte that is 0 or 1.
	} else if p.Class == machine.Integer && len(locs) > 0 && locs[0].Bank == machine.GPR {
		s.Promised = s.Supplied
	}
	return s
}

// Place lays out a call.
func (c *convention) Place(s machine.Signature) (placement machine.Placement, ok bool) {
	integers, vectors := 0, 0
	for _, p := range s.Params {
		var locs []machine.Loc
		words := p.Words(8)
		if p.Class == machine.Integer {
			integers += integers % words
		}
		switch {
		case p.Structure:
			locs = gprs(structure, structure)
		case p.Class == machine.ByValue:
			locs = placement.Push(words, 8, max(8, p.Align))
		case inVector(p) && vectors < arguments:
			locs = vector(vectors, words)
			vectors++
		case !inVector(p) && integers < arguments:
			locs = gprs(integers, integers+words-1)
			integers += words
		default:
			locs = placement.Push(words, 8, 8*words)
		}
		placement.Params = append(placement.Params, c.slot(p, locs))
	}
	locs := gprs(0, s.Result.Words(8)-1)
	if inVector(s.Result) {
		locs = vector(0, s.Result.Words(8))
	}
	placement.Result = c.slot(s.Result, locs)
	return placement, true
}

func unwinding() *unwind.Registers {
	const granules, firstVector = 46, 64
	return &unwind.Registers{Exception: 0, Selector: 1, Length: granules, LengthUnit: granule / 64, Column: func(n int) (unwind.Column, bool) {
		switch {
		case n <= sp:
			return unwind.Plain(machine.GPR, n, 8)
		case n >= firstVector && n < firstVector+32:
			return unwind.Plain(machine.FPR, 2*(n-firstVector), 8)
		}
		return unwind.Column{}, false
	}}
}
