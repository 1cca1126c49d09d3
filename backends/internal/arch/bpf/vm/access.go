package vm

import (
	"github.com/cilium/ebpf/asm"

	"github.com/irrefute/irrefute/backends/internal/machine"
)

// Values of an atomic instruction's immediate, besides those of add, and, or
// and xor, which are their arithmetic opcodes.
const (
	atomicFetch   = 0x001
	atomicXchg    = 0x0e1
	atomicCmpXchg = 0x0f1
	loadAcquire   = 0x100
	storeRelease  = 0x110
)

// access executes a load, a store or an atomic operation.
func (c *cpu) access(in *Instruction) *machine.Fault {
	class, mode := in.Op.Class(), in.Op.Mode()
	if class == asm.StXClass && mode == asm.AtomicMode {
		switch in.Imm {
		case loadAcquire:
			class, mode = asm.LdXClass, asm.MemMode
		case storeRelease:
			mode = asm.MemMode
		}
	}
	base := in.Dst
	if class == asm.LdXClass {
		base = in.Src
	}
	r, order := &c.regs.GPR, c.memory.Order
	cell, fault := c.bytes(r[base]+uint64(int64(in.Offset)), in.Op.Size().Sizeof(), class != asm.LdXClass)
	switch {
	case fault != nil:
		return fault
	case class == asm.LdXClass && mode == asm.MemMode:
		r[in.Dst] = machine.Uint(order, cell)
	case class == asm.LdXClass && mode == asm.MemSXMode && len(cell) < 8:
		r[in.Dst] = uint64(signExtend(machine.Uint(order, cell), 8*len(cell)))
	case class == asm.StClass && mode == asm.MemMode:
		machine.PutUint(order, cell, uint64(int64(in.Imm)))
	case class == asm.StXClass && mode == asm.MemMode:
		machine.PutUint(order, cell, r[in.Src])
	case class == asm.StXClass && mode == asm.AtomicMode && len(cell) >= 4:
		return c.atomic(in, cell)
	default:
		return unknown(in)
	}
	return nil
}

func (c *cpu) bytes(addr uint64, size int, write bool) ([]byte, *machine.Fault) {
	b, ok := c.memory.Bytes(addr, uint64(size), write)
	if ok && addr-c.stack.Addr < uint64(len(c.stack.Data)) {
		ok = addr >= c.regs.GPR[asm.RFP]-FrameSize && addr+uint64(size) <= c.top
	}
	if !ok {
		return nil, trap("invalid access to %d bytes at %#x", size, addr)
	}
	return b, nil
}

func (c *cpu) atomic(in *Instruction, cell []byte) *machine.Fault {
	r, width := &c.regs.GPR, 8*len(cell)
	old, updated := machine.Uint(c.memory.Order, cell), r[in.Src]
	switch in.Imm {
	case atomicXchg:
		r[in.Src] = old
	case atomicCmpXchg:
		if truncate(r[asm.R0], width) != old {
			updated = old
		}
		r[asm.R0] = old
	default:
		op := asm.ALUOp(in.Imm &^ atomicFetch)
		if in.Imm>>8 != 0 || op != asm.Add && op != asm.And && op != asm.Or && op != asm.Xor {
			return unknown(in)
		}
		updated, _ = plain(op, old, updated, width)
		if in.Imm&atomicFetch != 0 {
			r[in.Src] = old
		}
	}
	machine.PutUint(c.memory.Order, cell, updated)
	return nil
}
