package simplifycfg

import (
	"slices"

	"github.com/irrefute/irrefute/combine/internal/cfg"
	"github.com/irrefute/irrefute/combine/internal/debuginfo"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// pruneCases removes the cases that go where the default does, or nowhere.
func pruneCases(sw *ir.Instr) (changed bool) {
	for i := len(sw.Succs()) - 1; i > 0; i-- {
		if succ := sw.Succs()[i]; succ == sw.Succs()[0] || isDeadEnd(succ) {
			cfg.DropInputs(succ, sw.Parent())
			sw.RemoveCase(i - 1)
			sw.Metadata = sw.Metadata.Without(ir.MetaProfile)
			changed = true
		}
	}
	return changed
}

// switchToBranch turns a switch whose cases are a run of values, all with one
// successor, into a comparison and a branch.
func (s *simplifier) switchToBranch(sw *ir.Instr) bool {
	otherwise, cases := sw.Succs()[0], sw.Succs()[1:]
	if len(cases) == 0 || len(cfg.Distinct(cases)) > 1 {
		return false
	}
	values := make([]num.Int, len(cases))
	for i := range values {
		values[i], _ = ir.BitsOf(sw.Arg(i + 1))
	}
	low, high := slices.MinFunc(values, num.Int.UCmp), slices.MaxFunc(values, num.Int.UCmp)
	span := high.Sub(low)
	if span.Clamp(uint64(len(cases))) != uint64(len(cases)-1) {
		return false
	}

	build, x := ir.Before(sw), sw.Arg(0)
	pred, bound := ir.EQ, low
	if !span.IsZero() {
		pred, bound = ir.ULE, s.rangeBound(span)
		if !low.IsZero() {
			x = debuginfo.Inherit(build.Binary(ir.Sub, x, ir.ConstBits(x.Type(), low)), sw)
		}
	}
	for range cases[1:] {
		cfg.DropInputs(cases[0], sw.Parent())
	}
	inRange := debuginfo.Inherit(build.Cmp(pred, x, ir.ConstBits(x.Type(), bound)), sw)
	cfg.ReplaceTerminator(sw, build.CondBr(inRange, cases[0], otherwise))
	return true
}
