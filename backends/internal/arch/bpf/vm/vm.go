// Package vm interprets eBPF as RFC 9669 defines it, in either byte order,
// with the indirect calls, indirect jumps and ordered loads and stores that
// LLVM adds to it.
//
// No program can harm the host: every access is checked against the memory's
// segments and the live stack frames, and every run has a budget of
// instructions.
package vm

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/cilium/ebpf/asm"

	"github.com/irrefute/irrefute/backends/internal/machine"
)

const (
	// InstructionSize is the size of all instructions but the wide load.
	InstructionSize = 8
	// FrameSize is the stack that each active function has.
	FrameSize = 512
)

// Instruction is one decoded instruction.
type Instruction struct {
	Op       asm.OpCode
	Dst, Src asm.Register
	Offset   int16
	Imm      int32
}

// Decode decodes the first InstructionSize bytes of b.
func Decode(order binary.ByteOrder, b []byte) Instruction {
	dst, src := b[1]&15, b[1]>>4
	if order == binary.BigEndian {
		dst, src = src, dst
	}
	return Instruction{
		Op:  asm.OpCode(b[0]),
		Dst: asm.Register(dst), Src: asm.Register(src),
		Offset: int16(order.Uint16(b[2:])), Imm: int32(order.Uint32(b[4:])),
	}
}

// Encode is the inverse of Decode.
func (in Instruction) Encode(order binary.ByteOrder, b []byte) {
	b[0], b[1] = byte(in.Op), byte(in.Dst|in.Src<<4)
	if order == binary.BigEndian {
		b[1] = byte(in.Dst<<4 | in.Src)
	}
	order.PutUint16(b[2:], uint16(in.Offset))
	order.PutUint32(b[4:], uint32(in.Imm))
}

// Helper serves a call of helper function id, or of an address outside the
// code. It returns false to end the run.
type Helper func(id uint64, regs *machine.Regs) bool

// Machine is a memory whose code has been decoded.
type Machine struct {
	// ReturnsPairs lets a function give back the second half of its result in R2.
	ReturnsPairs bool

	memory *machine.Memory
	codeAt uint64
	code   []Instruction
}

// New returns a machine that runs the first executable segment of m.
func New(m *machine.Memory) *Machine {
	vm := &Machine{memory: m}
	if i := slices.IndexFunc(m.Segments, func(s machine.Segment) bool { return s.Executable }); i >= 0 {
		vm.codeAt = m.Segments[i].Addr
		for rest := m.Segments[i].Data; len(rest) >= InstructionSize; rest = rest[InstructionSize:] {
			vm.code = append(vm.code, Decode(m.Order, rest))
		}
	}
	return vm
}

// Run executes from regs.PC until the first function exits, or fuel
// instructions have run. R10 must point into a segment, which is the stack.
func (vm *Machine) Run(regs *machine.Regs, fuel int, helper Helper) *machine.Fault {
	c := cpu{Machine: vm, regs: regs, helper: helper, top: regs.GPR[asm.RFP]}
	if c.stack = vm.memory.Find(c.top-FrameSize, FrameSize); c.stack == nil {
		return trap("no stack at %#x", c.top)
	}
	for ; !c.done; fuel-- {
		if fuel == 0 {
			return &machine.Fault{Kind: machine.Hang, Detail: "ran out of fuel"}
		}
		if fault := c.step(); fault != nil {
			return fault
		}
	}
	return nil
}

type cpu struct {
	*Machine
	stack  *machine.Segment
	top    uint64 // of the first frame
	regs   *machine.Regs
	helper Helper
	frames []frame
	done   bool
}

// frame is what a call saves: BPF code does not preserve R6 to R9 itself.
type frame struct {
	returnTo uint64
	saved    [asm.RFP - asm.R6 + 1]uint64
}

func trap(format string, args ...any) *machine.Fault {
	return &machine.Fault{Kind: machine.Trap, Detail: fmt.Sprintf(format, args...)}
}

func unknown(in *Instruction) *machine.Fault {
	return &machine.Fault{Kind: machine.Limit, Detail: fmt.Sprintf(
		"the BPF machine lacks opcode %#02x with offset %d and immediate %d", uint8(in.Op), in.Offset, in.Imm)}
}

func (c *cpu) isCode(addr uint64) bool {
	return addr%InstructionSize == 0 && (addr-c.codeAt)/InstructionSize < uint64(len(c.code))
}

func (c *cpu) fetch() *Instruction {
	if !c.isCode(c.regs.PC) {
		return nil
	}
	c.regs.PC += InstructionSize
	return &c.code[(c.regs.PC-c.codeAt)/InstructionSize-1]
}

func (c *cpu) step() (fault *machine.Fault) {
	in := c.fetch()
	if in == nil {
		return trap("jump to %#x, which is no instruction", c.regs.PC)
	}
	if in.Dst > asm.RFP || in.Src > asm.RFP {
		// LLVM writes r11 for a stack pointer, which BPF does not have.
		return &machine.Fault{Kind: machine.Limit, Detail: "the BPF machine has no register above r10"}
	}
	frame := c.regs.GPR[asm.RFP]
	switch class := in.Op.Class(); {
	case class.IsJump():
		return c.jump(in)
	case class.IsALU():
		fault = c.arithmetic(in)
	case class == asm.LdClass:
		fault = c.loadImmediate(in)
	default:
		fault = c.access(in)
	}
	if c.regs.GPR[asm.RFP] != frame {
		return trap("write to r10, which is read-only")
	}
	return fault
}

// operand returns the second operand of an arithmetic or jump instruction.
func (c *cpu) operand(in *Instruction) uint64 {
	if in.Op.Source() == asm.RegSource {
		return c.regs.GPR[in.Src]
	}
	return uint64(int64(in.Imm))
}

func (c *cpu) loadImmediate(in *Instruction) *machine.Fault {
	if !in.Op.IsDWordLoad() || in.Src != 0 {
		return unknown(in)
	}
	high := c.fetch()
	if high == nil {
		return trap("the code ends within a wide load")
	}
	c.regs.GPR[in.Dst] = uint64(high.Imm)<<32 | uint64(uint32(in.Imm))
	return nil
}

func signExtend(v uint64, bits int) int64 { return int64(v<<(64-bits)) >> (64 - bits) }

func truncate(v uint64, bits int) uint64 { return v << (64 - bits) >> (64 - bits) }
