package bpf

import (
	"github.com/irrefute/irrefute/backends/internal/mir"
	"github.com/irrefute/irrefute/internal/fault"
)

// faultyImm takes any constant of 32 unsigned bits to fit an immediate.
func (s selector) faultyImm(c int64) int64 {
	if c>>32 == 0 && s.faults.Has(fault.BPFUnsignedImm) {
		return int64(int32(c))
	}
	return c
}

// faultyCond has one wrong row in its table of jumps.
func (s selector) faultyCond(cond mir.Cond) mir.Cond {
	if cond == mir.GtU && s.faults.Has(fault.BPFSignedJump) {
		return mir.GtS
	}
	return cond
}
