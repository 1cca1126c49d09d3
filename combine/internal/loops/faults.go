package loops

import (
	"slices"

	"github.com/irrefute/irrefute/combine/internal/cfg"
	"github.com/irrefute/irrefute/internal/analysis"
	"github.com/irrefute/irrefute/internal/fault"
	"github.com/irrefute/irrefute/ir"
)

// oneTripBehind returns in, the value that leaves l.
func oneTripBehind(g *cfg.Graph, in *ir.Instr, l *analysis.Loop) ir.Value {
	if g.Faults.Has(fault.LCSSAOneTripBehind) {
		for phi := range l.Header.Phis() {
			if slices.Contains(phi.Args(), ir.Value(in)) {
				return phi
			}
		}
	}
	return in
}

// skipGuard follows the copying of the header's test.
func skipGuard(r *rotation) {
	if guard := r.preheader.Last(); r.Faults.Has(fault.RotateSkipsGuard) {
		guard.SetArg(0, ir.ConstBool(guard.Succs()[0] == r.body))
	}
}

// loseCopy reports false, and leaves a use of the header's value in to be rewritten.
func loseCopy(r *rotation, in *ir.Instr, use ir.Use) bool {
	lose := r.Faults.Has(fault.RotateLosesCopy) && in.Op == ir.Phi && use.User.Parent() == r.header
	if lose {
		use.User.SetArg(use.Index, r.first.Value(in))
	}
	return lose
}
