package fuzz

import (
	"context"
	"time"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/fuzz/internal/feedback"
	"github.com/irrefute/irrefute/fuzz/internal/seed"
	"github.com/irrefute/irrefute/ir"
)

// watcher is a subject that keeps the objects that it compiles. It serves one job.
type watcher struct {
	check.Subject
	objects [][]byte
}

func (w *watcher) Compile(ctx context.Context, m *ir.Module, g check.Codegen, limit time.Duration) ([]byte, error) {
	object, err := w.Subject.Compile(ctx, m, g, limit)
	if err == nil {
		w.objects = append(w.objects, object)
	}
	return object, err
}

func (w *watcher) Traits() check.Traits { return check.TraitsOf(w.Subject) }

// learn offers the arm's pool each function that was checked, and returns the
// names of those that made the subject do something new. One that showed a bug
// is left out, since its mutants would mostly show that bug again.
func (b *batch) learn(results []check.Result, objects [][]byte) (novel map[string]bool) {
	code := map[string][]feedback.Sign{}
	if g, err := b.Codegen(); err == nil {
		for _, object := range objects {
			for name, signs := range feedback.Code(object, g.Target) {
				code[name] = signs
			}
		}
	}
	novel = map[string]bool{}
	for _, r := range results {
		f, signs := b.module.Function(r.Function), code[r.Function]
		if !r.Checked() || r.Verdict.IsFinding() {
			continue
		}
		if b.Target == "" && r.Changed {
			signs = feedback.Rewrite(r.Source.Function(r.Function), r.Output.Function(r.Function))
		}
		if b.arm.pool.Offer(signs, f.Size(), func() (*seed.Seed, bool) { return seed.New(f, b.arm.settings.Release) }) > 0 {
			novel[r.Function] = true
		}
	}
	return novel
}
