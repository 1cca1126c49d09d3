package vm

// flags describe a result. After a subtraction, carry means that nothing was borrowed.
type flags struct{ zero, negative, overflow, carry bool }

// hold reports whether one of the eight tests, or its inverse, is true.
func (f flags) hold(test uint32, invert bool) bool {
	holds := true
	switch test {
	case 1: // hi, ls
		holds = f.carry && !f.zero
	case 2: // cc, cs
		holds = !f.carry
	case 3: // ne, eq
		holds = !f.zero
	case 4: // vc, vs
		holds = !f.overflow
	case 5: // pl, mi
		holds = !f.negative
	case 6: // ge, lt
		holds = f.negative == f.overflow
	case 7: // gt, le
		holds = f.negative == f.overflow && !f.zero
	}
	return holds != invert
}

// conditional executes the BR, SCC and BRR formats.
func (vm *Machine) conditional(in instruction) {
	switch holds := vm.flags.hold(in.field(25, 3), in.bit(0)); {
	case in.bit(1) && !in.bit(24):
		vm.set(in.rs1(), number(holds))
	case !holds:
	case !in.bit(1):
		vm.set(PC, in.field(0, 25)&^3)
	default:
		// LLVM calls this branch relative to PC, yet always encodes r0 as its base.
		base := in.rs1()
		if base == Zero {
			base = PC
		}
		vm.set(PC, vm.r[base]+in.signed(16)&^3)
	}
}
