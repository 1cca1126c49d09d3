package bpf

import (
	"github.com/cilium/ebpf/asm"

	"github.com/irrefute/irrefute/backends/internal/arch/bpf/vm"
	"github.com/irrefute/irrefute/backends/internal/machine"
)

// Convention passes up to five integers in R1 to R5, and returns one in R0.
type Convention struct{}

func register(r asm.Register) machine.Loc {
	return machine.Loc{Bank: machine.GPR, Index: int(r), Bytes: 8}
}

// Place lays out a call.
func (Convention) Place(s machine.Signature) (machine.Placement, bool) {
	var placement machine.Placement
	ok := len(s.Params) <= int(asm.R5)
	slot := func(p machine.Param, r asm.Register) machine.Slot {
		ok = ok && p.Class == machine.Integer && p.Bits <= 64
		// With ALU32, LLVM extends only within a 32-bit subregister.
		return machine.Slot{Param: p, Locs: []machine.Loc{register(r)}, Supplied: 64, Promised: 32}
	}
	for i, p := range s.Params {
		placement.Params = append(placement.Params, slot(p, asm.R1+asm.Register(i)))
	}
	if s.Result.Bits > 0 {
		placement.Result = slot(s.Result, asm.R0)
	}
	return placement, ok
}

// SP returns the number of the frame pointer.
func (Convention) SP() int { return int(asm.RFP) }

// Pushed returns zero: the machine keeps return addresses to itself.
func (Convention) Pushed() int { return 0 }

// Alignment is that of a whole frame, since BPF code cannot realign its stack.
func (Convention) Alignment() int { return vm.FrameSize }

// Enter has nothing to add.
func (Convention) Enter(*machine.Regs, []byte) {}

// Leave has nothing to do: the machine goes on after a helper by itself.
func (Convention) Leave(*machine.Regs, *machine.Memory) bool { return true }

// Preserved is empty: the machine, not the code, preserves R6 to R9.
func (Convention) Preserved() []machine.Register { return nil }

// Scratch lists R0 to R5.
func (Convention) Scratch() []machine.Loc {
	var locs []machine.Loc
	for r := asm.R0; r <= asm.R5; r++ {
		locs = append(locs, register(r))
	}
	return locs
}
