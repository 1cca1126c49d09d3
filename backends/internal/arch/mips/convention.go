package mips

import (
	"fmt"
	"slices"

	"github.com/irrefute/irrefute/backends/internal/machine"
)

// The general registers that have a role.
const (
	zero = 0
	at   = 1
	v0   = 2
	v1   = 3
	a0   = 4
	a1   = 5
	a2   = 6
	a3   = 7
	s0   = 16
	s7   = 23
	t8   = 24
	t9   = 25
	k0   = 26
	k1   = 27
	gp   = 28
	sp   = 29
	fp   = 30
	ra   = 31

	firstFloatArgument = 12
)

// Convention is o32 or n64.
type Convention struct {
	Word      int // 4 for o32, 8 for n64
	BigEndian bool
	SoftFloat bool

	globalPointer uint64 // for code that does not set $gp itself
}

func (c Convention) gpr(n int) machine.Loc {
	return machine.Loc{Bank: machine.GPR, Index: n, Bytes: c.Word}
}

// fpr is a whole double: on a 32-bit FPU, an even register with the next.
func fpr(n int) machine.Loc { return machine.Loc{Bank: machine.FPR, Index: n, Bytes: 8} }

func (c Convention) inFPR(p machine.Param) bool {
	return (p.Class == machine.Float || p.Class == machine.Quad) && !c.SoftFloat
}

// passes reports whether the ABI has the type. The long double of o32 is a double.
func (c Convention) passes(p machine.Param) bool {
	return p.Class != machine.Vector && p.Class != machine.X87 && (p.Class != machine.Quad || c.Word == 8)
}

func (c Convention) words(p machine.Param) int { return (p.Bits + 8*c.Word - 1) / (8 * c.Word) }

// slot takes locs in the order of memory.
func (c Convention) slot(p machine.Param, locs ...machine.Loc) machine.Slot {
	if c.BigEndian && p.Class != machine.ByValue {
		slices.Reverse(locs)
	}
	return machine.Slot{
		Param: p, Locs: locs, Supplied: c.words(p) * 8 * c.Word, Promised: 8 * c.Word,
		Canonical: c.Word == 8 && p.Bits <= 32 && p.Class != machine.ByValue,
	}
}

// Place lays out a call. Both ABIs lay the arguments out like a struct, of
// which the first words travel in registers.
func (c Convention) Place(s machine.Signature) (machine.Placement, bool) {
	var placement machine.Placement
	registers, home := 4, 4 // o32 leaves room on the stack for those words
	if c.Word == 8 {
		registers, home = 8, 0
	}
	word, leading := 0, !s.Variadic
	for i, p := range s.Params {
		if !c.passes(p) {
			return placement, false
		}
		words := c.words(p)
		if p.Class == machine.Quad && word%2 != 0 {
			return placement, false // The ABI aligns it, but LLVM leaves that to the front end.
		}
		if p.Class == machine.ByValue && p.Align > c.Word || p.Class != machine.ByValue && c.Word == 4 && words > 1 {
			word += word % 2
		}
		leading = leading && i < 2 && c.inFPR(p)
		var locs []machine.Loc
		for w := word; w < word+words; w++ {
			if w < registers {
				locs = append(locs, c.gpr(a0+w))
			} else {
				locs = append(locs, machine.Loc{Bank: machine.Stack, Index: (w - registers + home) * c.Word, Bytes: c.Word})
			}
		}
		switch named := !s.Variadic || i < s.Fixed; {
		case c.Word == 4 && leading:
			locs = []machine.Loc{fpr(firstFloatArgument + 2*i)}
		case c.Word == 8 && named && c.inFPR(p) && word < registers:
			locs = []machine.Loc{fpr(firstFloatArgument + word), fpr(firstFloatArgument + word + 1)}[:words]
		}
		placement.Params = append(placement.Params, c.slot(p, locs...))
		word += words
	}
	placement.Stack = (max(word, registers) - registers + home) * c.Word
	locs := []machine.Loc{c.gpr(v0), c.gpr(v1), c.gpr(a0), c.gpr(a1)}[:c.words(s.Result)]
	switch quad := s.Result.Class == machine.Quad; {
	case quad && c.SoftFloat:
		locs = []machine.Loc{c.gpr(v0), c.gpr(a0)}
	case quad:
		locs = []machine.Loc{fpr(0), fpr(2)}
	case c.inFPR(s.Result):
		locs = []machine.Loc{fpr(0)}
	}
	placement.Result = c.slot(s.Result, locs...)
	return placement, c.passes(s.Result)
}

// SP returns the number of the stack pointer.
func (Convention) SP() int { return sp }

// Pushed returns zero: the return address is in a register.
func (Convention) Pushed() int { return 0 }

// Alignment returns what a caller aligns the stack to.
func (c Convention) Alignment() int { return 2 * c.Word }

// Enter sets the return address, and $t9, from which PIC computes $gp.
func (c Convention) Enter(regs *machine.Regs, _ []byte) {
	regs.GPR[ra], regs.GPR[t9], regs.GPR[gp] = machine.ReturnAddress, regs.PC, c.globalPointer
}

// Leave goes to the return address.
func (Convention) Leave(regs *machine.Regs, _ *machine.Memory) bool {
	regs.PC = regs.GPR[ra]
	return true
}

// floats returns the floating-point registers that a callee must preserve, or the others.
func (c Convention) floats(preserved bool) (numbers []int) {
	first, step := 20, 2
	if c.Word == 8 {
		first, step = 24, 1
	}
	for n := 0; n < 32 && !c.SoftFloat; n += step {
		if n >= first == preserved {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

// Preserved lists the callee-saved registers.
func (c Convention) Preserved() []machine.Register {
	saved := []machine.Register{{Loc: c.gpr(fp), Name: "$fp"}}
	for n := s0; n <= s7; n++ {
		saved = append(saved, machine.Register{Loc: c.gpr(n), Name: fmt.Sprintf("$s%d", n-s0)})
	}
	if c.Word == 8 {
		saved = append(saved, machine.Register{Loc: c.gpr(gp), Name: "$gp"})
	}
	for _, n := range c.floats(true) {
		saved = append(saved, machine.Register{Loc: fpr(n), Name: fmt.Sprintf("$f%d", n)})
	}
	return saved
}

// Scratch lists the caller-saved registers.
func (c Convention) Scratch() []machine.Loc {
	locs := []machine.Loc{c.gpr(t8), c.gpr(t9)}
	for n := at; n < s0; n++ {
		locs = append(locs, c.gpr(n))
	}
	for _, n := range c.floats(false) {
		locs = append(locs, fpr(n))
	}
	return locs
}
