package vm

import (
	"encoding/binary"
	"math/bits"

	"github.com/cilium/ebpf/asm"

	"github.com/irrefute/irrefute/backends/internal/machine"
)

func (c *cpu) arithmetic(in *Instruction) *machine.Fault {
	op := in.Op.ALUOp()
	if op == asm.Swap {
		return c.swap(in)
	}
	width := 32
	if in.Op.Class() == asm.ALU64Class {
		width = 64
	}
	x, y := truncate(c.regs.GPR[in.Dst], width), truncate(c.operand(in), width)
	var result uint64
	var ok bool
	if in.Offset == 0 {
		result, ok = plain(op, x, y, width)
	} else {
		result, ok = signed(op, int(in.Offset), x, y, width)
	}
	if !ok {
		return unknown(in)
	}
	c.regs.GPR[in.Dst] = truncate(result, width)
	return nil
}

// plain computes an operation whose offset field is zero.
func plain(op asm.ALUOp, x, y uint64, width int) (uint64, bool) {
	shift := y & uint64(width-1)
	switch op {
	case asm.Add:
		return x + y, true
	case asm.Sub:
		return x - y, true
	case asm.Mul:
		return x * y, true
	case asm.Div:
		if y == 0 {
			return 0, true
		}
		return x / y, true
	case asm.Mod:
		if y == 0 {
			return x, true
		}
		return x % y, true
	case asm.Or:
		return x | y, true
	case asm.And:
		return x & y, true
	case asm.Xor:
		return x ^ y, true
	case asm.LSh:
		return x << shift, true
	case asm.RSh:
		return x >> shift, true
	case asm.ArSh:
		return uint64(signExtend(x, width) >> shift), true
	case asm.Neg:
		return -x, true
	case asm.Mov:
		return y, true
	}
	return 0, false
}

// signed computes the variants that the offset field selects.
func signed(op asm.ALUOp, offset int, x, y uint64, width int) (uint64, bool) {
	switch {
	case op == asm.Mov && offset == 1:
		// A cast between address spaces, of which this machine has one.
		return y, width == 64
	case op == asm.Mov:
		if offset != 8 && offset != 16 && offset != 32 || offset >= width {
			return 0, false
		}
		return uint64(signExtend(y, offset)), true
	case offset != 1 || op != asm.Div && op != asm.Mod:
		return 0, false
	case y == 0:
		return plain(op, x, y, width)
	case op == asm.Div:
		return uint64(signExtend(x, width) / signExtend(y, width)), true
	}
	return uint64(signExtend(x, width) % signExtend(y, width)), true
}

func (c *cpu) swap(in *Instruction) *machine.Fault {
	width := int(in.Imm)
	if width != 16 && width != 32 && width != 64 {
		return unknown(in)
	}
	v := truncate(c.regs.GPR[in.Dst], width)
	toBig, isBig := in.Op.Endianness() == asm.BE, c.memory.Order == binary.BigEndian
	if in.Op.Class() == asm.ALU64Class || toBig != isBig {
		v = bits.ReverseBytes64(v) >> (64 - width)
	}
	c.regs.GPR[in.Dst] = v
	return nil
}
