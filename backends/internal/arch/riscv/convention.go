package riscv

import (
	"slices"

	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/backends/internal/unwind"
)

// The registers that have a role. The driver keeps t1 and t3 to itself.
const (
	ra        = 1
	sp        = 2
	a0        = 10 // and fa0
	arguments = 8
)

// box is the bits that are set around a float in a wider register.
const box = 0xffff_ffff << 32

// convention is that of the ELF psABI.
type convention struct {
	machine.Linkage
	word int
	// floatBits is the width of the widest float that is passed in a float register.
	floatBits    int
	halfInFloats bool
}

func newConvention(word, floatBits int, halfInFloats bool) *convention {
	c := &convention{word: word, floatBits: floatBits, halfInFloats: halfInFloats, Linkage: machine.Linkage{StackPointer: sp, Link: ra, Align: 16}}
	saved := func(bank machine.Bank, bytes int) []machine.Loc {
		return slices.Concat(machine.Locs(bank, bytes, 8, 9), machine.Locs(bank, bytes, 18, 27))
	}
	c.Saved = machine.Named("x%d", append(saved(machine.GPR, word), c.gprs(3, 2)...))
	c.Clobbered = slices.Concat(c.gprs(5, 3), c.gprs(a0, 8), c.gprs(28, 4),
		machine.Locs(machine.FPR, 8, 0, 7), machine.Locs(machine.FPR, 8, a0, 17), machine.Locs(machine.FPR, 8, 28, 31))
	if floatBits == 0 {
		c.Clobbered = append(c.Clobbered, saved(machine.FPR, 8)...)
	} else {
		c.Saved = append(c.Saved, machine.Named("f%d", saved(machine.FPR, floatBits/8))...)
	}
	return c
}

// Enter also gives narrow callee-saved floats the only form in which they can be saved.
func (c *convention) Enter(regs *machine.Regs, frame []byte) {
	c.Linkage.Enter(regs, frame)
	for n := 0; c.floatBits == 32 && n < 32; n++ {
		if n == 8 || n == 9 || n >= 18 && n <= 27 {
			regs.FPR[n] |= box
		}
	}
}

func (c *convention) gprs(first, count int) []machine.Loc {
	return machine.Locs(machine.GPR, c.word, first, first+count-1)
}

func (c *convention) inFloats(p machine.Param) bool {
	return (p.Class == machine.Float || p.Class == machine.Half && c.halfInFloats) && p.Bits <= c.floatBits
}

func floatSlot(p machine.Param, n int) machine.Slot {
	p.Extend = machine.Boxed
	return machine.Slot{Param: p, Locs: machine.Locs(machine.FPR, 8, n, n), Supplied: 64}
}

func (c *convention) slot(p machine.Param, locs []machine.Loc) machine.Slot {
	width := 8 * c.word * len(locs)
	return machine.Slot{Param: p, Locs: locs, Supplied: width, Promised: width, Indirect: p.Words(c.word) > 2}
}

// Place lays out a call. What is wider than two words goes by reference.
func (c *convention) Place(s machine.Signature) (placement machine.Placement, ok bool) {
	integers, floats := 0, 0
	ok = s.Result.Class != machine.Vector
	switch words := s.Result.Words(c.word); {
	case c.inFloats(s.Result):
		placement.Result = floatSlot(s.Result, a0)
	case words > 2:
		placement.Result, integers, ok = c.slot(s.Result, c.gprs(a0, 1)), 1, ok && s.Helper
	default:
		placement.Result = c.slot(s.Result, c.gprs(a0, words))
	}
	for i, p := range s.Params {
		named, words := !s.Variadic || i < s.Fixed, p.Words(c.word)
		ok = ok && p.Class != machine.ByValue && p.Class != machine.Vector && (words <= 2 || s.Helper)
		if named && c.inFloats(p) && floats < arguments {
			placement.Params = append(placement.Params, floatSlot(p, a0+floats))
			floats++
			continue
		}
		if words > 2 {
			words = 1
		}
		if !named {
			integers += integers % words
		}
		inRegisters := max(min(words, arguments-integers), 0)
		locs := c.gprs(a0+integers, inRegisters)
		if rest := words - inRegisters; rest > 0 {
			locs = append(locs, placement.Push(rest, c.word, rest*c.word)...)
		}
		integers += inRegisters
		placement.Params = append(placement.Params, c.slot(p, locs))
	}
	return placement, ok
}

func unwinding(word, floatBits int) *unwind.Registers {
	const firstFloat, vectorBytes = 32, 4096 + 0xc22
	return &unwind.Registers{Exception: a0, Selector: a0 + 1, Length: vectorBytes, LengthUnit: block / 8, Column: func(n int) (unwind.Column, bool) {
		switch {
		case n < firstFloat:
			return unwind.Plain(machine.GPR, n, word)
		case n < firstFloat+32 && floatBits == 32:
			return unwind.Column{Locs: machine.Locs(machine.FPR, 4, n-firstFloat, n-firstFloat), Fill: box}, true
		case n < firstFloat+32:
			return unwind.Plain(machine.FPR, n-firstFloat, 8)
		}
		return unwind.Column{}, false
	}}
}
