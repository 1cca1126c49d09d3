package standin

import (
	"slices"
	"strings"

	"github.com/irrefute/irrefute/ir"
)

// On one thread, these intrinsics give back their first argument, or do nothing.
var hints = strings.Fields(`threadlocal.address ssa.copy arithmetic.fence expect.with.probability
	annotation ptr.annotation var.annotation prefetch pseudoprobe`)

// hintModel returns the model of such an intrinsic, and whether f is one.
func hintModel(f *ir.Function) (model, bool) {
	named := slices.ContainsFunc(hints, func(name string) bool { return strings.HasPrefix(f.Name+".", "llvm."+name+".") })
	if f.Result().IsVoid() {
		return model{build: func(body) ir.Value { return nil }}, named
	}
	return model{build: func(b body) ir.Value { return b.args[0] }}, named && len(f.Params) > 0 && f.Params[0].Type() == f.Result()
}
