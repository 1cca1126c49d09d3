package fuzz

import (
	"context"
	"fmt"
	"slices"

	"github.com/irrefute/irrefute/fuzz/internal/seed"
	"github.com/irrefute/irrefute/internal/llvm"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/reports"
)

// eyes is the coverage of one or both of the subject's tools.
type eyes struct {
	*llvm.Coverage
	strikes []uint8 // by block; guarded by the run's mutex
}

// startTracing gives eyes to the arms of one stage, or says why not.
func (r *run) startTracing(ctx context.Context) {
	// Where LLVM's objects lie differs from run to run, and so do some of the blocks that it reaches.
	if r.traits.Tools == nil || r.isRepeatable() || r.Blind {
		return
	}
	var tools []string
	for _, a := range r.arms {
		if tool := a.tool(); tool != "" && !slices.Contains(tools, tool) {
			tools = append(tools, tool)
		}
	}
	byTool, err := r.traits.Tools.Cover(ctx, tools...)
	if err != nil {
		if ctx.Err() == nil {
			r.note(fmt.Sprintf("going on without coverage of %s: %v", r.Subject.Name(), err))
		}
		return
	}
	for _, a := range r.arms {
		coverage := byTool[a.tool()]
		i := slices.IndexFunc(r.eyes, func(e *eyes) bool { return e.Coverage == coverage })
		if i >= 0 {
			a.eyes = r.eyes[i]
		} else if coverage != nil {
			a.eyes = &eyes{coverage, make([]uint8, coverage.Len())}
			r.eyes = append(r.eyes, a.eyes)
		}
	}
}

func (r *run) stopTracing() {
	for _, e := range r.eyes {
		e.Close()
	}
}

// tool returns the one that the arm runs, or "" for a chain.
func (a *arm) tool() string {
	switch {
	case a.Target == "":
		return "opt"
	case a.Passes == "":
		return "llc"
	}
	return ""
}

// reach returns how much of each part has been reached. Two static tools each have a copy of a part, and the better one counts.
func (r *run) reach() (parts map[string]reports.Reach) {
	for _, e := range r.eyes {
		if parts == nil {
			parts = map[string]reports.Reach{}
		}
		for name, part := range e.Reach() {
			if part.Reached >= parts[name].Reached && part.Blocks > 0 {
				parts[name] = reports.Reach(part)
			}
		}
	}
	return parts
}

// newWatcher returns the subject for a batch. Narration costs a third of what a second run does, so while a third
// of an arm's batches reach armed blocks, they are narrated at once.
func (r *run) newWatcher(b *batch) *watcher {
	w := &watcher{Subject: r.Subject, tried: map[extent]bool{}}
	// The first round of many arms is not traced, so that even a short campaign gets to its end.
	if b.arm.eyes != nil && (b.size > firstBatchSize || len(r.arms) <= fewArms) {
		r.mu.Lock()
		defer r.mu.Unlock()
		w.trace, w.narrated = &llvm.Trace{Coverage: b.arm.eyes.Coverage}, b.arm.dryness < 2.0/3
	}
	return w
}

func unitsOf(m *ir.Module) map[string]string {
	units := map[string]string{}
	for _, f := range m.Functions {
		if f.IsDeclaration() || f.Linkage.IsLocal() {
			continue
		}
		for _, s := range ir.Reach(f) {
			if g, ok := s.(*ir.Function); ok && (g == f || g.Linkage.IsLocal()) {
				units[g.Name] = f.Name
			}
		}
	}
	return units
}

// pioneerMutants fills a batch with mutants of the arm's pioneers. For a backend, it takes the arguments of the first.
func (r *run) pioneerMutants(b *batch) {
	frontier := b.arm.eyes.Frontier
	if _, setting := b.arm.corpus.Pick(b.rand, nil, frontier); b.Target != "" && b.rand.IntN(4) > 0 {
		fresh := r.emptyBatch(b.arm, b.rand, setting)
		b.Experiment, b.settings, b.setting = fresh.Experiment, fresh.settings, setting
	}
	b.mutants(func() *seed.Seed {
		s, _ := b.arm.corpus.Pick(b.rand, &b.setting, frontier)
		return s
	})
}
