package mips

import (
	"slices"

	"github.com/irrefute/irrefute/backends/internal/mir"
	"github.com/irrefute/irrefute/internal/fault"
)

// faultyOffsetFits takes the offset field to reach one further than it does.
func (s selector) faultyOffsetFits(offset int64) bool {
	return offset == 1<<15 && s.faults.Has(fault.MIPSOffsetOverflow)
}

// faultyLogicImm lets a small negative constant into a field that is zero-extended.
func (s selector) faultyLogicImm(logical bool, c int64) int64 {
	if logical && c < -1 && mir.Fits(c, 16) && s.faults.Has(fault.MIPSSignedLogicImm) {
		return c & 0xffff
	}
	return c
}

// faultyArgs forgets that a pair of words is aligned as a pair.
func faultyArgs(faults fault.Set, args []mir.Arg) []mir.Arg {
	if !faults.Has(fault.MIPSPairUnaligned) {
		return args
	}
	args = slices.Clone(args)
	for i := range args {
		args[i].Align = word
	}
	return args
}
