package fuzz

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/fuzz/internal/seed"
)

const (
	// batchSize functions share one start of the subject. The first batch of
	// each arm is small, so that even a short campaign gets to them all.
	batchSize, firstBatchSize = 200, 20
	// quickInputs are tried on each function. Few faults need more, and those are the solver's.
	quickInputs = 64
	// solverBudget is the most that the solver spends on one function.
	solverBudget = 300 * time.Millisecond
)

// job is one of a campaign's parallel workers.
type job struct {
	*run
	prover *check.Checker
	lost   int // batches in a row that could not be run
}

func (r *run) work(ctx context.Context) error {
	options := r.Oracle
	options.Jobs, options.Timeout = 1, min(cmp.Or(options.Timeout, solverBudget), solverBudget)
	j := &job{run: r, prover: check.New(r.Subject, options)}
	defer j.prover.Close()
	for ctx.Err() == nil {
		n, more := r.claim()
		var err error
		if more {
			err = j.runBatch(ctx, n)
		}
		triaged := false
		if err == nil {
			triaged, err = r.triageOne(ctx, !more)
		}
		if ctx.Err() == nil && (err != nil || !more && !triaged) {
			return err
		}
	}
	return nil
}

func (j *job) runBatch(ctx context.Context, n uint64) error {
	start := time.Now()
	b := j.newBatch(ctx, n)
	options := j.Oracle
	options.Jobs, options.Quick, options.Seed, options.Inputs = 1, true, b.rand.Uint64(), cmp.Or(options.Inputs, quickInputs)
	options.Unconfirmed = true // most findings are only counted
	options.ModelsOnly = b.generator != NativeCalls
	subject := j.newWatcher(b)
	quick := check.New(subject, options)
	defer quick.Close()
	pending, err := quick.Run(ctx, b.module, b.Experiment)
	if err != nil {
		return j.lose(ctx, n, b, err)
	}
	j.lost = 0
	results := slices.Collect(pending)
	novel := b.learn(results, subject.objects)
	if trace := subject.stop(); trace != nil {
		maps.Copy(novel, j.explore(ctx, b, results, trace))
	}
	searched := time.Since(start)
	j.prove(ctx, b, results, novel)
	kept, err := j.collect(ctx, b, results, quick)
	if err != nil {
		return err
	}
	j.account(b, results, kept, time.Since(start))
	j.reward(b, searched, len(novel))
	if ctx.Err() != nil {
		return nil
	}
	j.complete(n, b)
	if start = time.Now(); b.arm.eyes != nil && j.within(&j.shrinkingTime, shrinkingShare) {
		j.shrink(ctx, b.arm, b.rand)
		j.charge(&j.shrinkingTime, time.Since(start))
	}
	return nil
}

// lose gives up on a batch that could not be run. A night's campaign goes on
// past one, but not past so many in a row that something must be broken.
func (j *job) lose(ctx context.Context, n uint64, b *batch, err error) error {
	const mostLost = 10
	if j.lost++; ctx.Err() != nil || j.lost >= mostLost {
		return err
	}
	j.note(fmt.Sprintf("skipping batch %d of %v: %v", n, b.Experiment, err))
	j.complete(n, nil)
	return nil
}

// prove gives the solver, while its share of the time lasts, the functions
// that were changed and only tested or suspect: first those that were rewritten in a new
// way, and the smallest first.
func (j *job) prove(ctx context.Context, b *batch, results []check.Result, novel map[string]bool) {
	if b.Target != "" {
		return
	}
	var open []*check.Result
	sizes := map[*check.Result]int{}
	for i := range results {
		if r := &results[i]; r.Verdict == check.Tested || r.Verdict == check.Suspect {
			open, sizes[r] = append(open, r), r.Source.Function(r.Function).Size()
			if !novel[r.Function] {
				sizes[r] += seed.MaxSize
			}
		}
	}
	slices.SortStableFunc(open, func(a, b *check.Result) int { return sizes[a] - sizes[b] })
	for _, r := range open {
		if ctx.Err() != nil || !j.within(&j.solverTime, j.SolverShare) {
			return
		}
		start := time.Now()
		solve(ctx, j.prover, b.Experiment, r)
		j.charge(&j.solverTime, time.Since(start))
	}
}

// solve gives the full oracle a function that a quick check of the optimizer left open.
func solve(ctx context.Context, prover *check.Checker, e check.Experiment, r *check.Result) {
	if r.Verdict != check.Tested && r.Verdict != check.Suspect {
		return
	}
	switch proof := prover.Refines(ctx, r.Source.Function(r.Function), r.Output.Function(r.Function)); proof.Verdict {
	case check.Proved, check.Bounded, check.Suspect:
		if r.Verdict == check.Tested {
			r.Verdict, r.Method = proof.Verdict, proof.Method
		}
	case check.Wrong:
		if !proof.Counterexample.StartsWithPoison() {
			proof.Source, proof.Output = r.Source, r.Output
			proof.Stage, proof.Command = check.Optimizer, prover.Subject().OptimizeCommand(e.Pipeline())
			*r = prover.WithBaseline(ctx, e, proof)
		}
	}
}
