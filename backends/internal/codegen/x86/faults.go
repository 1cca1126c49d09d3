package x86

import "github.com/irrefute/irrefute/internal/fault"

// faultyReload compares with only half of a spilled word.
func (e encoder) faultyReload(in inst) inst {
	if in.variant == cmp && e.faults.Has(fault.X86NarrowReload) {
		in.op, in.variant = compare32, 0
	}
	return in
}

// faultyShortOffset takes the one-byte offset to reach one further than it does.
func (e encoder) faultyShortOffset(offset int64) bool {
	return offset == 128 && e.faults.Has(fault.X86Disp8Overflow)
}

// faultyOrdered tests for equality twice, and never for a NaN.
func (e encoder) faultyOrdered(cond variant) variant {
	if e.faults.Has(fault.X86EqualIgnoresNaN) {
		return equal
	}
	return cond
}
