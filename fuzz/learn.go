package fuzz

import (
	"context"
	"time"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/fuzz/internal/feedback"
	"github.com/irrefute/irrefute/fuzz/internal/seed"
	"github.com/irrefute/irrefute/internal/llvm"
	"github.com/irrefute/irrefute/ir"
)

// watcher is a subject that keeps the objects that it compiles, and may trace its runs. It serves one batch.
type watcher struct {
	check.Subject
	objects  [][]byte
	trace    *llvm.Trace
	narrated bool
	// tried has the modules that have been traced.
	tried map[extent]bool
}

// stop ends the tracing, and returns the trace.
func (w *watcher) stop() *llvm.Trace {
	trace := w.trace
	w.trace = nil
	return trace
}

// submit calls the subject. It traces the batch, and the first run of each larger part that the batch is split into. So no
// crash is reported from a traced run: it is narrowed down to one function, or else its module is tried again.
func submit[T *ir.Module | []byte](w *watcher, m *ir.Module, call func(check.Subject) (T, error)) (T, error) {
	const few = 4 // as one function with what it takes to execute it
	entries := gen.Entries(m)
	if w.trace == nil || len(entries) == 0 || len(entries) <= few && len(w.tried) > 0 || w.tried[extent{entries[0].Name, len(entries)}] {
		return call(w.Subject)
	}
	if w.tried[extent{entries[0].Name, len(entries)}] = true; w.narrated {
		w.trace.Units = unitsOf(m)
	}
	out, err := call(check.Traced(w.Subject, w.trace))
	if err != nil && len(entries) <= few {
		return call(w.Subject)
	}
	return out, err
}

// extent tells the parts of a batch apart.
type extent struct {
	first     string
	functions int
}

func (w *watcher) Optimize(ctx context.Context, m *ir.Module, p check.Pipeline, limit time.Duration) (*ir.Module, error) {
	return submit(w, m, func(s check.Subject) (*ir.Module, error) { return s.Optimize(ctx, m, p, limit) })
}

func (w *watcher) Compile(ctx context.Context, m *ir.Module, g check.Codegen, limit time.Duration) ([]byte, error) {
	object, err := submit(w, m, func(s check.Subject) ([]byte, error) { return s.Compile(ctx, m, g, limit) })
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
		// Blocks say more of an optimizer. A backend's patterns are in tables, which blocks do not show.
		if b.Target == "" && r.Changed && b.arm.eyes == nil {
			signs = feedback.Rewrite(r.Source.Function(r.Function), r.Output.Function(r.Function))
		}
		if b.arm.pool.Offer(signs, f.Size(), func() (*seed.Seed, bool) { return seed.New(f, b.arm.settings.Release, seed.SmallSize) }) > 0 {
			novel[r.Function] = true
		}
	}
	return novel
}
