package vm

import (
	"encoding/binary"

	"github.com/irrefute/irrefute/backends/internal/machine"
)

// transfer is what a load or store moves between memory and its register.
type transfer struct {
	size            uint32
	store, unsigned bool
}

// accessByOffset executes the RM format.
func (vm *Machine) accessByOffset(in instruction) *machine.Fault {
	return vm.indexed(in, transfer{size: WordSize, store: in.bit(28)}, vm.r[in.rs1()]+in.signed(16), in.field(16, 2))
}

// accessByRegister executes the RRM format.
func (vm *Machine) accessByRegister(in instruction) *machine.Fault {
	op := in.operation()
	t := transfer{size: [4]uint32{2, WordSize, 1, 0}[in.field(1, 2)], store: in.bit(28), unsigned: in.bit(0)}
	if op >= opShift {
		t.size = WordSize
	}
	if op >= opSelect || t.size == 0 {
		return unknown(in)
	}
	moved, _, _ := vm.compute(op, vm.r[in.rs1()], vm.r[in.rs2()])
	return vm.indexed(in, t, moved, in.field(16, 2))
}

// accessSpecial executes the SLS, SLI and SPLS formats.
func (vm *Machine) accessSpecial(in instruction) *machine.Fault {
	switch {
	case !in.bit(17):
		return vm.move(in.rd(), transfer{size: WordSize, store: in.bit(16)}, in.absolute()&^3)
	case !in.bit(16):
		vm.setLoaded(in.rd(), in.absolute())
		return nil
	case !in.bit(15):
		t := transfer{size: 2 - in.field(14, 1), store: in.bit(13), unsigned: in.bit(12)}
		return vm.indexed(in, t, vm.r[in.rs1()]+in.signed(10), in.field(10, 2))
	}
	return unknown(in)
}

// The bits of an addressing mode say what becomes of the base once it is moved by the offset.
const (
	keepMoved   = 1 << iota // it is written back
	accessMoved             // it is the address, in place of the base
)

func (vm *Machine) indexed(in instruction, t transfer, moved, mode uint32) *machine.Fault {
	addr := vm.r[in.rs1()]
	if mode&accessMoved != 0 {
		addr = moved
	}
	fault := vm.move(in.rd(), t, addr)
	// A loaded value arrives a cycle after the moved base, and so replaces it.
	if fault == nil && mode&keepMoved != 0 && (t.store || in.rd() != in.rs1()) {
		vm.set(in.rs1(), moved)
	}
	return fault
}

func (vm *Machine) move(r uint32, t transfer, addr uint32) *machine.Fault {
	if addr&(t.size-1) != 0 {
		return trap("misaligned access to %d bytes at %#x", t.size, addr)
	}
	cell, fault := vm.bytes(uint64(addr), uint64(t.size), t.store)
	switch {
	case fault != nil:
		return fault
	case t.store:
		machine.PutUint(binary.BigEndian, cell, uint64(vm.r[r]))
	case t.unsigned:
		vm.setLoaded(r, uint32(machine.Uint(binary.BigEndian, cell)))
	default:
		vm.setLoaded(r, signExtend(uint32(machine.Uint(binary.BigEndian, cell)), 8*len(cell)))
	}
	return nil
}

// setLoaded writes a register with the timing of a load, which gives a jump two delay slots.
func (vm *Machine) setLoaded(r, v uint32) {
	if r == PC {
		vm.ahead[2] = v
	} else {
		vm.set(r, v)
	}
}

func (vm *Machine) bytes(addr, size uint64, write bool) ([]byte, *machine.Fault) {
	// Most accesses are to the stack. They are aligned, so none lies partly outside it.
	if s := &vm.memory.Segments[vm.stack]; addr-s.Addr < uint64(len(s.Data)) {
		return s.Data[addr-s.Addr:][:size], nil
	}
	if fault := vm.GrowStack(addr); fault != nil {
		return nil, fault
	}
	b, ok := vm.memory.Bytes(addr, size, write)
	if !ok {
		return nil, trap("invalid access to %d bytes at %#x", size, addr)
	}
	return b, nil
}
