package tailcall

import (
	"github.com/irrefute/irrefute/combine/internal/cfg"
	"github.com/irrefute/irrefute/combine/internal/instr"
	"github.com/irrefute/irrefute/internal/fault"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// accumulates reports whether in's operation has an identity.
func accumulates(g *cfg.Graph, in *ir.Instr) bool {
	_, ok := instr.Identity(in)
	return ok || in.Op == ir.Sub && g.Faults.Has(fault.TailAccumulatesSub)
}

// startValue returns the identity of step's operation.
func startValue(g *cfg.Graph, step *ir.Instr) num.Int {
	if bits, ok := instr.Identity(step); ok && !g.Faults.Has(fault.TailStartsAtZero) {
		return bits
	}
	return num.Zero(step.Type().Scalar().Bits)
}

// stepFlags returns no flags.
func stepFlags(g *cfg.Graph, step *ir.Instr) ir.Flags {
	if g.Faults.Has(fault.TailKeepsFlags) {
		return step.Flags
	}
	return 0
}
