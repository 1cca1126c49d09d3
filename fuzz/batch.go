package fuzz

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/fuzz/internal/feedback"
	"github.com/irrefute/irrefute/fuzz/internal/mutate"
	"github.com/irrefute/irrefute/fuzz/internal/seed"
	"github.com/irrefute/irrefute/ir"
)

// batch is the programs that go to the subject together.
type batch struct {
	check.Experiment
	// ctx is that of its job, for the generators that run other programs.
	ctx       context.Context
	arm       *arm
	generator Generator
	setting   feedback.Setting
	settings  gen.Settings // the arm's, for this batch's machine and arguments
	// armIndex and sourceIndex say whose turn it is, unless it is that of a file.
	armIndex, sourceIndex int
	file                  backlog
	rand                  *rand.Rand
	size                  int
	module                *ir.Module
	// odds are those of each kind of mutation, and mutated has the kinds that made each function.
	odds    []float64
	mutated map[string][]int
	// blocks counts those that it was the first to reach, whichever function did.
	blocks int
	yields map[string]*yield
}

// newBatch decides whose turn it is, and makes the programs.
func (r *run) newBatch(ctx context.Context, n uint64) *batch {
	rng := rand.New(rand.NewPCG(r.record.Seed, r.Shard.number(n)))
	r.mu.Lock()
	i, first := r.turns.Pick(rng)
	a := r.arms[i]
	source := 0
	if !first || len(r.arms) <= fewArms {
		source, _ = a.turns.Pick(rng)
	}
	var file backlog
	if len(r.backlog) > 0 && !first && rng.IntN(3) > 0 {
		file, r.backlog = r.backlog[0], r.backlog[1:]
	}
	var odds []float64
	for kind := range mutate.Kinds() {
		odds = append(odds, r.mutations.Due(kind))
	}
	r.mu.Unlock()
	if file.arm != nil {
		if b := r.replay(file, n, rng); b != nil {
			return b
		}
	}
	b := r.emptyBatch(a, rng, r.drawSetting(a, n, rng))
	b.ctx, b.armIndex, b.sourceIndex, b.generator, b.odds = ctx, i, source, a.sources[source].Generator, odds
	if first {
		b.size = firstBatchSize
	} else if a.Target != "" && !r.traits.Plain {
		b.size *= 2 // to make up for starting a linker and an emulator as well
	}
	if a.sources[source].fill(b); len(b.module.Functions) == 0 { // as when feedback has nothing to go on yet
		b.generator = RandomPrograms
		b.random()
	}
	b.tune()
	return b
}

func (r *run) emptyBatch(a *arm, rng *rand.Rand, setting feedback.Setting) *batch {
	b := &batch{Experiment: a.Experiment, arm: a, rand: rng, size: batchSize, setting: setting, module: ir.NewModule(), mutated: map[string][]int{}, yields: map[string]*yield{}}
	b.LLCArgs = setting.Arguments()
	b.settings = a.settings.ForArguments(b.LLCArgs)
	b.settings.Layout = setting.Layout
	b.module.Layout, _ = ir.ParseLayout(setting.Layout) // It was printed from one.
	return b
}

// tune says what machine the batch is for. It is no bug that a cost model aborts on scalable
// vectors where the processor has none, or on those that no front end would write.
func (b *batch) tune() {
	if b.Target == "" && (b.setting.MostScale == 0 || b.generator == RandomPrograms) && slices.ContainsFunc(b.module.Functions, usesScalableVectors) {
		b.setting.Machine = seed.Machine{Layout: b.setting.Layout}
	}
	b.setting.Tune(b.module)
}

func usesScalableVectors(f *ir.Function) bool {
	scalable := func(v ir.Value) bool { return v.Type().Scalable }
	for in := range f.Instrs() {
		if scalable(in) || slices.ContainsFunc(in.Args(), scalable) {
			return true
		}
	}
	return false
}
