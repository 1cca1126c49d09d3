// Package vm interprets the Lanai instruction set, as LLVM's backend describes
// it. Lanai is big-endian, and each instruction is one word of 32 bits.
//
// No program can harm the host: every access is checked against the memory's
// segments, and every run has a budget of instructions.
//
// Where that description is silent, a shift by more than 31 leaves nothing, and a jump from register 0 counts from the program counter.
package vm

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/irrefute/irrefute/backends/internal/machine"
)

// WordSize is the size of a register, and of an instruction.
const WordSize = 4

// The registers that the processor itself gives a meaning. Writes to the first two are lost.
const (
	Zero = 0
	Ones = 1
	PC   = 2 // reads as the address of the instruction that reads it
)

// Machine is a processor with its memory.
type Machine struct {
	// Fuel is how many more instructions may run.
	Fuel int

	memory *machine.Memory
	code   machine.Span
	stack  int // the index of its segment

	r     [32]uint32
	flags flags
	// ahead has the addresses of the next three instructions. A jump takes
	// effect late because it changes only the second or the third.
	ahead [3]uint32
}

// New returns a machine that runs the first executable segment of m. It adds a stack to m.
func New(m *machine.Memory) *Machine {
	vm := &Machine{memory: m, stack: len(m.Segments)}
	if i := slices.IndexFunc(m.Segments, func(s machine.Segment) bool { return s.Executable }); i >= 0 {
		vm.code = m.Segments[i].Span
	}
	m.Segments = append(m.Segments, machine.Segment{Span: machine.Span{Addr: stackTop()}, Writable: true})
	vm.GrowStack(stackTop() - machine.PageSize)
	return vm
}

// Run executes from regs.PC until control leaves the code, and leaves in regs.PC where it went.
// No calling convention keeps the flags, so they start as junk, which is taken from regs.
func (vm *Machine) Run(regs *machine.Regs) *machine.Fault {
	for i := range vm.r {
		vm.r[i] = uint32(regs.GPR[i])
	}
	vm.r[Zero], vm.r[Ones] = 0, ^uint32(0)
	junk := vm.r[len(vm.r)-1]
	vm.flags = flags{zero: junk&1 != 0, negative: junk&2 != 0, overflow: junk&4 != 0, carry: junk&8 != 0}
	pc := uint32(regs.PC)
	vm.ahead = [3]uint32{pc, pc + WordSize, pc + 2*WordSize}
	fault := vm.run()
	for i, v := range vm.r {
		regs.GPR[i] = uint64(v)
	}
	regs.PC = uint64(vm.ahead[0])
	return fault
}

func (vm *Machine) run() *machine.Fault {
	for ; vm.Fuel > 0; vm.Fuel-- {
		pc := vm.ahead[0]
		offset := uint64(pc - uint32(vm.code.Addr))
		if pc%WordSize != 0 || offset+WordSize > uint64(len(vm.code.Data)) {
			return nil
		}
		vm.r[PC] = pc
		vm.ahead[0], vm.ahead[1], vm.ahead[2] = vm.ahead[1], vm.ahead[2], vm.ahead[2]+WordSize
		if fault := vm.execute(instruction(binary.BigEndian.Uint32(vm.code.Data[offset:]))); fault != nil {
			return fault
		}
	}
	return &machine.Fault{Kind: machine.Hang, Detail: "ran out of fuel"}
}

// execute picks the format by the top four bits.
func (vm *Machine) execute(in instruction) *machine.Fault {
	switch in.field(28, 4) {
	case 0b1000, 0b1001:
		return vm.accessByOffset(in)
	case 0b1010, 0b1011:
		return vm.accessByRegister(in)
	case 0b1100:
		return vm.computeByRegister(in)
	case 0b1101:
		return vm.count(in)
	case 0b1110:
		vm.conditional(in)
	case 0b1111:
		return vm.accessSpecial(in)
	default:
		vm.computeByImmediate(in)
	}
	return nil
}

// set writes a register. A write to PC is a jump with one delay slot.
func (vm *Machine) set(r, v uint32) {
	if r > PC {
		vm.r[r] = v
	} else if r == PC {
		vm.ahead[1], vm.ahead[2] = v, v+WordSize
	}
}

func trap(format string, args ...any) *machine.Fault {
	return &machine.Fault{Kind: machine.Trap, Detail: fmt.Sprintf(format, args...)}
}

func unknown(in instruction) *machine.Fault {
	return &machine.Fault{Kind: machine.Limit, Detail: fmt.Sprintf("the Lanai machine lacks instruction %#08x", uint32(in))}
}
