package vm

import (
	"math/bits"

	"github.com/irrefute/irrefute/backends/internal/machine"
)

// operation is what the ALU does. Up to opShift, the values are those of the encoding.
type operation uint8

const (
	opAdd operation = iota
	opAddCarry
	opSub
	opSubBorrow
	opAnd
	opOr
	opXor
	opShift
	opShiftSigned
	opSelect
	opReserved
)

// compute returns the result of an operation below opSelect, with the overflow
// and carry that it would set. Logical operations leave the carry as it is.
func (vm *Machine) compute(op operation, x, y uint32) (result uint32, overflow, carry bool) {
	switch op {
	case opAdd:
		return add(x, y, false)
	case opAddCarry:
		return add(x, y, vm.flags.carry)
	case opSub:
		return add(x, ^y, true)
	case opSubBorrow:
		return add(x, ^y, vm.flags.carry)
	case opAnd:
		return x & y, false, vm.flags.carry
	case opOr:
		return x | y, false, vm.flags.carry
	case opXor:
		return x ^ y, false, vm.flags.carry
	}
	// A negative amount shifts right. Beyond 31 places the result is not defined,
	// and LLVM shifts so far only where it has no use for the result.
	switch {
	case int32(y) >= 0:
		wide := uint64(x) << y
		return uint32(wide), false, wide>>32&1 != 0
	case op == opShiftSigned:
		return uint32(int32(x) >> -y), false, false
	}
	return x >> -y, false, false
}

func add(x, y uint32, carryIn bool) (sum uint32, overflow, carry bool) {
	sum, out := bits.Add32(x, y, number(carryIn))
	return sum, int32((x^sum)&(y^sum)) < 0, out != 0
}

func number(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

func (vm *Machine) apply(in instruction, op operation, y uint32) {
	result, overflow, carry := vm.compute(op, vm.r[in.rs1()], y)
	if in.setsFlags() {
		vm.flags = flags{zero: result == 0, negative: int32(result) < 0, overflow: overflow, carry: carry}
	}
	vm.set(in.rd(), result)
}

// computeByImmediate executes the RI format.
func (vm *Machine) computeByImmediate(in instruction) {
	op, y, high := operation(in.field(28, 3)), in.field(0, 16), in.bit(16)
	if op == opAnd {
		y |= 0xffff_0000
	}
	switch {
	case op == opShift && high:
		op, y = opShiftSigned, in.signed(16)
	case op == opShift:
		y = in.signed(16)
	case high:
		y = bits.RotateLeft32(y, 16)
	}
	// Only in this format does a logical operation clear the carry.
	if in.setsFlags() && op >= opAnd {
		vm.flags.carry = false
	}
	vm.apply(in, op, y)
}

// computeByRegister executes the RR format.
func (vm *Machine) computeByRegister(in instruction) *machine.Fault {
	holds := vm.flags.hold(in.field(0, 3), in.bit(16))
	switch op := in.operation(); {
	case op == opReserved, op == opSelect && in.setsFlags():
		return unknown(in)
	case op == opSelect && holds:
		vm.set(in.rd(), vm.r[in.rs1()])
	case op == opSelect:
		vm.set(in.rd(), vm.r[in.rs2()])
	case holds:
		vm.apply(in, op, vm.r[in.rs2()])
	}
	return nil
}

// count executes popc, leadz and trailz. LLVM describes no form of them that sets flags.
func (vm *Machine) count(in instruction) *machine.Fault {
	switch x := vm.r[in.rs1()]; in.field(0, 18) {
	case 1:
		vm.set(in.rd(), uint32(bits.OnesCount32(x)))
	case 2:
		vm.set(in.rd(), uint32(bits.LeadingZeros32(x)))
	case 3:
		vm.set(in.rd(), uint32(bits.TrailingZeros32(x)))
	default:
		return unknown(in)
	}
	return nil
}
