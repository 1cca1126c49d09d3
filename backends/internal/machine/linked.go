package machine

import "fmt"

// Linkage is all of a convention but the placing of values, for a machine whose calls leave the return address in a register.
type Linkage struct {
	StackPointer, Link int
	Align              int
	Saved              []Register
	Clobbered          []Loc
}

// SP returns the number of the stack pointer.
func (l *Linkage) SP() int { return l.StackPointer }

// Pushed returns zero: the return address is in a register.
func (*Linkage) Pushed() int { return 0 }

// Alignment returns what a caller aligns the stack to.
func (l *Linkage) Alignment() int { return l.Align }

// Enter sets the return address.
func (l *Linkage) Enter(regs *Regs, _ []byte) { regs.GPR[l.Link] = ReturnAddress }

// Leave goes to the return address.
func (l *Linkage) Leave(regs *Regs, _ *Memory) bool {
	regs.PC = regs.GPR[l.Link]
	return true
}

// Preserved lists the callee-saved registers.
func (l *Linkage) Preserved() []Register { return l.Saved }

// Scratch lists the caller-saved registers.
func (l *Linkage) Scratch() []Loc { return l.Clobbered }

// Locs returns the registers of a bank from first to last.
func Locs(bank Bank, bytes, first, last int) (locs []Loc) {
	for n := first; n <= last; n++ {
		locs = append(locs, Loc{Bank: bank, Index: n, Bytes: bytes})
	}
	return locs
}

// Named gives each register the name that the format makes of its number.
func Named(format string, locs []Loc) (registers []Register) {
	for _, l := range locs {
		registers = append(registers, Register{Loc: l, Name: fmt.Sprintf(format, l.Index)})
	}
	return registers
}

// Words returns how many words of a size a value takes.
func (p Param) Words(bytes int) int { return (p.Bits + 8*bytes - 1) / (8 * bytes) }

// Push gives a value the next words of the stack, from an offset that has the alignment.
func (p *Placement) Push(words, bytes, align int) (locs []Loc) {
	p.Stack = int(AlignUp(uint64(p.Stack), uint64(align)))
	for range words {
		locs = append(locs, Loc{Bank: Stack, Index: p.Stack, Bytes: bytes})
		p.Stack += bytes
	}
	return locs
}
