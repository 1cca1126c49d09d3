package fuzz

import (
	"cmp"
	"slices"

	"github.com/irrefute/irrefute/backends"
	"github.com/irrefute/irrefute/backends/targets"
	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/fuzz/internal/feedback"
)

// callsNative reports whether an arm can be given a target's own intrinsics. A backend needs arguments of our choosing for them.
func (r *run) callsNative(a *arm) bool {
	if r.traits.Tools == nil {
		return false
	}
	if g, err := a.Codegen(); err == nil {
		return a.LLCArgs == nil && len(g.Target.Samples(a.settings.Release)) > 0
	}
	return a.Passes == "instcombine" || isWholePipeline(a.Passes)
}

// native fills a batch with calls of the intrinsics of its target, or of the machine that it is tuned for.
func (b *batch) native() {
	t, err := backends.ParseTarget(cmp.Or(b.Target, b.setting.Triple))
	if err != nil || t.Ready() != nil {
		return
	}
	settings := b.settings
	settings.Native = slices.DeleteFunc(t.Samples(settings.Release), func(s targets.Sample) bool {
		return b.Target == "" && b.setting.MostScale == 0 && isScalable(s)
	})
	if len(settings.Native) == 0 {
		return
	}
	if b.Target != "" {
		b.LLCArgs = t.IntrinsicArgs()
		b.setting = feedback.NewSetting(b.setting.Machine, b.LLCArgs)
	}
	if !t.HasModels() { // Each function then costs a run of the backend.
		b.size = firstBatchSize
	}
	b.module = gen.Batch(settings, b.rand.Uint64(), b.size)
}

func isScalable(s targets.Sample) bool {
	return s.Result.Scalable || slices.ContainsFunc(s.Operands, func(o targets.Operand) bool { return o.Scalable })
}
