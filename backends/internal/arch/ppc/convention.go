package ppc

import (
	"fmt"
	"slices"

	"github.com/irrefute/irrefute/backends/internal/guest"
	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/backends/internal/unwind"
)

// The registers that have a role. The link and condition registers follow the general ones, and the vectors the floats.
const (
	sp          = 1
	firstInt    = 3
	entry       = 12
	thread      = 13
	lr          = 32
	cr          = 33
	firstVector = 32

	intArguments, floatArguments, vectorArguments = 8, 13, 12
	// header is the part of its caller's frame that every callee may write.
	header = 32
)

// convention is the second ELF ABI.
type convention struct{ machine.Linkage }

func gprs(first, last int) []machine.Loc { return machine.Locs(machine.GPR, 8, first, last) }

// vector returns the halves of a vector register, the less significant first.
func vector(n int) []machine.Loc {
	return []machine.Loc{{Bank: machine.FPR, Index: firstVector + 2*n + 1, Bytes: 8}, {Bank: machine.FPR, Index: firstVector + 2*n, Bytes: 8}}
}

func newConvention() *convention {
	c := &convention{machine.Linkage{
		StackPointer: sp, Link: lr, Align: 16,
		Saved:     slices.Concat(machine.Named("r%d", gprs(thread, 31)), machine.Named("f%d", machine.Locs(machine.FPR, 8, 14, 31))),
		Clobbered: slices.Concat(gprs(0, 0), gprs(firstInt, entry), machine.Locs(machine.FPR, 8, 0, floatArguments), machine.Locs(machine.FPR, 8, firstVector, firstVector+2*20-1)),
	}}
	for n := 20; n < 32; n++ {
		for _, half := range vector(n) {
			c.Saved = append(c.Saved, machine.Register{Loc: half, Name: fmt.Sprintf("v%d", n)})
		}
	}
	c.Saved = append(c.Saved, machine.Register{Loc: machine.Loc{Bank: machine.GPR, Index: cr, Bytes: 4}, Name: "cr2, cr3 or cr4", Mask: 0x00ff_f000})
	return c
}

// Enter also gives the callee its own address, from which it finds its table of contents, and a place for a stack protector's canary.
func (c *convention) Enter(regs *machine.Regs, frame []byte) {
	c.Linkage.Enter(regs, frame)
	regs.GPR[entry], regs.GPR[thread] = regs.PC, guest.DriverStack
}

func slot(p machine.Param, locs []machine.Loc) machine.Slot {
	width := 64 * len(locs)
	if p.Bits == 1 && p.Extend == machine.Junk && locs[0].Bank == machine.Stack {
		p.Extend = machine.ZeroExtend // The callee loads it as an i1, from a byte that must be 0 or 1.
		return machine.Slot{Param: p, Locs: locs, Supplied: 8}
	}
	return machine.Slot{Param: p, Locs: locs, Supplied: width, Promised: width, AsDouble: p.Bits == 32 && locs[0].Bank == machine.FPR}
}

// Place lays out a call. The arguments are laid out like a struct, whose first words
// travel in registers. A float in a register of its own uses up its word all the same.
func (c *convention) Place(s machine.Signature) (placement machine.Placement, ok bool) {
	word, floats, vectors, inMemory := 0, 0, 0, s.Variadic
	for i, p := range s.Params {
		var locs []machine.Loc
		named, words := !s.Variadic || i < s.Fixed, p.Words(8)
		switch {
		case p.Class == machine.ByValue || p.Class == machine.Vector || p.Class == machine.Quad && (!named || vectors == vectorArguments):
			return placement, false
		case p.Class == machine.Float && !named && p.Bits != 64:
			return placement, false
		case p.Class == machine.Quad:
			locs, word = vector(2+vectors), word+word%2
			vectors++
		case p.Class == machine.Float && named && floats < floatArguments:
			floats++
			locs = machine.Locs(machine.FPR, 8, floats, floats)
		}
		for w := word + len(locs); w < word+words; w++ {
			if w < intArguments {
				locs = append(locs, gprs(firstInt+w, firstInt+w)...)
			} else {
				locs, inMemory = append(locs, machine.Loc{Bank: machine.Stack, Index: header + 8*w, Bytes: 8}), true
			}
		}
		placement.Params, word = append(placement.Params, slot(p, locs)), word+words
	}
	if placement.Stack = header; inMemory {
		placement.Stack += 8 * max(word, intArguments)
	}
	switch s.Result.Class {
	case machine.Float:
		placement.Result = slot(s.Result, machine.Locs(machine.FPR, 8, 1, 1))
	case machine.Quad:
		placement.Result = slot(s.Result, vector(2))
	default:
		placement.Result = slot(s.Result, gprs(firstInt, firstInt+s.Result.Words(8)-1))
	}
	return placement, s.Result.Class != machine.Vector
}

func unwinding() *unwind.Registers {
	const firstFloat, firstField, firstAltivec = 32, 68, 77
	return &unwind.Registers{Exception: firstInt, Selector: firstInt + 1, Column: func(n int) (unwind.Column, bool) {
		switch {
		case n < firstFloat:
			return unwind.Plain(machine.GPR, n, 8)
		case n < firstFloat+32:
			return unwind.Plain(machine.FPR, n-firstFloat, 8)
		case n >= firstField && n < firstField+8:
			return unwind.Column{Locs: machine.Locs(machine.GPR, 4, cr, cr), Mask: 0xf000_0000 >> (4 * (n - firstField))}, true
		case n >= firstAltivec && n < firstAltivec+32:
			return unwind.Column{Locs: vector(n - firstAltivec)}, true
		}
		return unwind.Column{}, false
	}}
}
