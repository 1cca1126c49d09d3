package vm

import (
	"fmt"

	"github.com/cilium/ebpf/asm"

	"github.com/irrefute/irrefute/backends/internal/machine"
)

func (c *cpu) jump(in *Instruction) *machine.Fault {
	width := 32
	if in.Op.Class() == asm.JumpClass {
		width = 64
	}
	distance := int64(in.Offset)
	switch op := in.Op.JumpOp(); {
	case op == asm.Call:
		return c.call(in)
	case op == asm.Exit:
		c.exit()
		return nil
	case in.Op == asm.Ja.Op(asm.RegSource):
		if c.regs.PC = c.regs.GPR[in.Dst]; !c.isCode(c.regs.PC) {
			// Position-independent code adds the table's address, which no loader expects.
			return &machine.Fault{Kind: machine.Limit, Detail: "an indirect jump through a table of a kind that the loader does not know"}
		}
		return nil
	case op == asm.Ja && width == 32:
		distance = int64(in.Imm)
	case op != asm.Ja:
		taken, ok := compare(op, truncate(c.regs.GPR[in.Dst], width), truncate(c.operand(in), width), width)
		if !ok {
			return unknown(in)
		}
		if !taken {
			return nil
		}
	}
	c.regs.PC += uint64(distance * InstructionSize)
	return nil
}

func compare(op asm.JumpOp, x, y uint64, width int) (taken, ok bool) {
	sx, sy := signExtend(x, width), signExtend(y, width)
	switch op {
	case asm.JEq:
		return x == y, true
	case asm.JNE:
		return x != y, true
	case asm.JSet:
		return x&y != 0, true
	case asm.JGT:
		return x > y, true
	case asm.JGE:
		return x >= y, true
	case asm.JLT:
		return x < y, true
	case asm.JLE:
		return x <= y, true
	case asm.JSGT:
		return sx > sy, true
	case asm.JSGE:
		return sx >= sy, true
	case asm.JSLT:
		return sx < sy, true
	case asm.JSLE:
		return sx <= sy, true
	}
	return false, false
}

func (c *cpu) call(in *Instruction) *machine.Fault {
	id := uint64(uint32(in.Imm))
	switch {
	case in.Op.Source() == asm.RegSource:
		// LLVM named the register in the immediate until release 18, and in
		// the destination since. The other field is zero.
		register := uint32(in.Dst) | uint32(in.Imm)
		if register > uint32(asm.RFP) {
			return unknown(in)
		}
		id = c.regs.GPR[register]
		if c.isCode(id) {
			return c.enter(id)
		}
	case in.Src == asm.PseudoCall:
		return c.enter(c.regs.PC + uint64(int64(in.Imm)*InstructionSize))
	case in.Src == asm.PseudoKfuncCall:
		return &machine.Fault{Kind: machine.Syscall, Detail: fmt.Sprintf("it calls kernel function %d", id)}
	case in.Src != 0:
		return unknown(in)
	}
	c.done = !c.helper(id, c.regs)
	return nil
}

func (c *cpu) enter(addr uint64) *machine.Fault {
	if c.regs.GPR[asm.RFP]-c.stack.Addr < 2*FrameSize {
		return &machine.Fault{Kind: machine.Limit, Detail: "the stack is exhausted"}
	}
	f := frame{returnTo: c.regs.PC}
	copy(f.saved[:], c.regs.GPR[asm.R6:])
	c.frames = append(c.frames, f)
	c.regs.GPR[asm.RFP] -= FrameSize
	c.regs.PC = addr
	return nil
}

// clobbered is what a caller finds in R1 to R5, which no call preserves.
const clobbered = 0xc10b_be2e_d0d0_5a5a

func (c *cpu) exit() {
	last := len(c.frames) - 1
	if last < 0 {
		c.done = true
		return
	}
	for r := asm.R1; r <= asm.R5; r++ {
		if r != asm.R2 || !c.ReturnsPairs {
			c.regs.GPR[r] = clobbered
		}
	}
	copy(c.regs.GPR[asm.R6:], c.frames[last].saved[:])
	c.regs.PC = c.frames[last].returnTo
	c.frames = c.frames[:last]
}
