package fuzz

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/fuzz/internal/mutate"
	"github.com/irrefute/irrefute/fuzz/internal/seed"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/reports"
)

// Review asks whether a patch is right. It checks the tests that the patch touches, and then their
// mutants. Only a function for which the two builds write other code can show a new fault, so no other is judged.
type Review struct {
	Subject check.Subject
	// Oracle has the build without the patch as its Baseline.
	Oracle check.Options
	Tests  []*check.Test
	// Time is that of the mutants.
	Time time.Duration
	Jobs int
	Seed uint64
	// Out, unless empty, is the folder for findings.
	Out string
	// Note and Found, unless nil, are told of a line that cannot be run, and of each new fault. They are not called at the same time.
	Note  func(string)
	Found func(*reports.Finding)
}

const (
	// mostReported faults make a comment long enough.
	mostReported = 3
	// reviewSolverShare is the most of a job's time that goes to the solver, which finds the faults that need one constant.
	reviewSolverShare = 0.3
)

type review struct {
	Review
	store *reports.Store

	mu     sync.Mutex // guards the rest, and each family
	report reports.Review
	lines  []*reviewLine
}

// reviewLine is a RUN line with the programs that it is given.
type reviewLine struct {
	check.TestRun
	test     *check.Test
	settings gen.Settings
	families []*family
}

// family is a function of a test, and those of its descendants on which the builds differ.
type family struct {
	root      *seed.Seed
	differs   bool
	differing []*seed.Seed
}

// Run runs the review until its time is up or ctx ends, which is no error.
func (given Review) Run(ctx context.Context) (_ *reports.Review, err error) {
	r := &review{Review: given}
	r.report.Subject, r.report.Baseline, r.report.Seed = r.Subject.Name(), r.Oracle.Baseline.Name(), r.Seed
	if r.Out != "" {
		if r.store, err = reports.Create(r.Out); err != nil {
			return nil, err
		}
	}
	for _, t := range r.Tests {
		if err := r.checkTest(ctx, t); err != nil {
			return nil, err
		}
	}
	start := time.Now()
	jobs, working := errgroup.WithContext(ctx)
	for i := 0; i < max(r.Jobs, 1) && r.lines != nil; i++ {
		jobs.Go(func() error { return r.mutate(working, rand.New(rand.NewPCG(r.Seed, uint64(i))), start) })
	}
	err = jobs.Wait()
	if r.report.Seconds = time.Since(start).Seconds(); err == nil && r.report.Tests.Tried == 0 {
		err = fmt.Errorf("%w: no RUN line of these tests applies", ErrNothingChecked)
	}
	return &r.report, err
}

func (r *review) checkTest(ctx context.Context, t *check.Test) error {
	options := r.Oracle
	options.Jobs = r.Jobs
	c := check.New(r.Subject, options)
	defer c.Close()
	r.report.Files++
	for _, run := range t.Runs {
		var round reviewRound
		if run.Skipped == "" {
			if err := round.judge(ctx, c, t.Module, run.Experiment); err != nil {
				run.Skipped = err.Error()
			}
		}
		if run.Skipped != "" {
			if r.report.Skipped++; r.Note != nil {
				r.Note(fmt.Sprintf("%s:%d: skipping this RUN line: %s", t.Path, run.Line, run.Skipped))
			}
			continue
		}
		r.report.Lines++
		round.count(&r.report.Tests)
		if err := r.collect(ctx, t, run, round.results, "test"); err != nil {
			return err
		}
		l := &reviewLine{TestRun: run, test: t, settings: gen.ForOptimizer(r.Subject.Release())}
		if g, err := run.Codegen(); err == nil {
			if l.settings = gen.ForTarget(g.Target.Name, r.Subject.Release()).ForArguments(run.LLCArgs); check.TraitsOf(r.Subject).Plain {
				l.settings = l.settings.Builtin()
			}
		}
		l.settings.Layout = t.Module.Layout.String()
		for _, f := range t.Module.Functions {
			if s, ok := seed.New(f, r.Subject.Release(), seed.SmallSize); ok && !f.Linkage.IsLocal() {
				l.families = append(l.families, &family{root: s, differs: round.sure && slices.Contains(round.differing, f.Name)})
			}
		}
		if l.families != nil {
			r.lines = append(r.lines, l)
		}
	}
	return nil
}

// reviewRound is what one module showed.
type reviewRound struct {
	tried     int
	differing []string
	// sure is false if a build failed on the module, so that differing has all its functions.
	sure    bool
	results []check.Result
}

func (round *reviewRound) judge(ctx context.Context, c *check.Checker, m *ir.Module, e check.Experiment) error {
	round.tried = len(c.Units(m))
	if round.differing, round.sure = c.Differing(ctx, m, e); round.differing == nil {
		return nil
	}
	// What a pass does to a function may depend on the others, so a test keeps them.
	if round.sure && len(round.differing) < round.tried {
		var roots []ir.Symbol
		for _, name := range round.differing {
			roots = append(roots, meaning.Roots(m.Function(name))...)
		}
		if part := m.Extract(roots...); c.IsQuick() || !slices.ContainsFunc(m.Functions, func(f *ir.Function) bool { return f.Linkage.IsLocal() }) {
			m = part
		}
	}
	results, err := c.Run(ctx, m, e)
	if err == nil {
		round.results = slices.DeleteFunc(slices.Collect(results), func(r check.Result) bool { return !slices.Contains(round.differing, r.Function) })
	}
	return err
}

func (round *reviewRound) count(tally *reports.ReviewTally) {
	if tally.Tried += round.tried; round.sure {
		tally.Changed += len(round.differing)
	}
	for _, r := range round.results {
		switch {
		case r.Baseline != "":
			tally.Inherited++
		case r.Verdict == check.Suspect:
			tally.Suspect++
		case round.sure && !r.Checked() && r.Verdict != check.Vacuous && r.Verdict != check.Tested && r.Verdict != check.Crash:
			tally.Undecided++
		}
	}
}

func (r *review) mutate(ctx context.Context, rng *rand.Rand, start time.Time) error {
	options := r.Oracle
	options.Timeout, options.Undef = solverBudget, false
	prover := check.New(r.Subject, options)
	defer prover.Close()
	limited, stop := context.WithDeadline(ctx, start.Add(r.Time))
	defer stop()
	var solving time.Duration
	for limited.Err() == nil {
		l, b, parents := r.newBatch(rng)
		options.Quick, options.Inputs, options.Seed, options.ModelsOnly = true, quickInputs, rng.Uint64(), true
		quick := check.New(r.Subject, options)
		var round reviewRound
		err := round.judge(limited, quick, b.module, l.Experiment)
		if quick.Close(); err != nil || limited.Err() != nil {
			continue // The line has been seen to work, so it is these mutants that do not.
		}
		for _, i := range rng.Perm(len(round.results)) {
			if l.Target != "" || solving.Seconds() > reviewSolverShare*time.Since(start).Seconds() {
				break
			}
			began := time.Now()
			solve(limited, prover, l.Experiment, &round.results[i])
			solving += time.Since(began)
		}
		r.learn(rng, b, &round, parents)
		if err := r.collect(ctx, l.test, l.TestRun, round.results, string(CorpusMutants)); err != nil {
			return err
		}
	}
	return nil
}

// newBatch returns mutants for one line, and the family of each by its name.
func (r *review) newBatch(rng *rand.Rand) (*reviewLine, *batch, map[string]*family) {
	const size, favour = 100, 4
	r.mu.Lock()
	l := r.lines[rng.IntN(len(r.lines))]
	for try := 1; try < favour && !slices.ContainsFunc(l.families, (*family).isLively); try++ {
		l = r.lines[rng.IntN(len(r.lines))]
	}
	lively := slices.DeleteFunc(slices.Clone(l.families), func(f *family) bool { return !f.isLively() })
	r.mu.Unlock()
	pick := func() (*family, *ir.Function) {
		r.mu.Lock()
		from := l.families
		if len(lively) > 0 && rng.IntN(favour) > 0 {
			from = lively
		}
		f := from[rng.IntN(len(from))]
		parent := f.root
		if len(f.differing) > 0 && rng.IntN(2) == 0 {
			parent = f.differing[rng.IntN(len(f.differing))]
		}
		r.mu.Unlock()
		return f, parent.Function()
	}
	b := &batch{settings: l.settings, module: ir.NewModule()}
	b.module.Layout, b.module.Triple = l.test.Module.Layout, l.test.Module.Triple
	m := &mutate.Mutator{Rand: rng, Settings: l.settings, Donor: func() *ir.Function { _, f := pick(); return f }}
	parents := map[string]*family{}
	for tries := 0; len(parents) < size && tries < 4*size; tries++ {
		if family, f := pick(); b.add(m, f, 1+rng.IntN(1+rng.IntN(4)), len(parents)) {
			parents[fmt.Sprintf("%s_%d", seed.Entry, len(parents))] = family
		}
	}
	return l, b, parents
}

func (f *family) isLively() bool { return f.differs || len(f.differing) > 0 }

// learn counts a batch, and keeps the smaller of the mutants on which the builds differ.
func (r *review) learn(rng *rand.Rand, b *batch, round *reviewRound, parents map[string]*family) {
	const mostKept = 32
	r.mu.Lock()
	defer r.mu.Unlock()
	round.count(&r.report.Mutants)
	for _, result := range round.results {
		f := parents[result.Function]
		if f == nil || !round.sure || !result.Checked() || result.Verdict.IsFinding() {
			continue
		}
		i, mutant := rng.IntN(mostKept), b.module.Function(result.Function)
		if i < len(f.differing) && mutant.Size() > max(f.differing[i].Size, f.root.Size+2) {
			continue
		}
		if s, ok := seed.New(mutant, r.Subject.Release(), seed.SmallSize); ok && i < len(f.differing) {
			f.differing[i] = s
		} else if ok {
			f.differing = append(f.differing, s)
		}
	}
}

// collect reduces and reports the faults that the baseline lacks, unless they look like one that it has reported.
func (r *review) collect(ctx context.Context, t *check.Test, run check.TestRun, results []check.Result, generator string) error {
	for _, result := range findingsBySize(results) {
		if result.Baseline != "" || r.hasSeen(reports.NewSketch(run.Experiment, result)) {
			continue
		}
		f := reports.NewFinding(r.Subject, run.Experiment, result)
		f.Seed, f.Generator, f.From = r.Seed, generator, fmt.Sprintf("%s:%d", t.Path, run.Line)
		limited, cancel := context.WithTimeout(ctx, longestTriage)
		err := (&reports.Triager{Subject: r.Subject, Options: r.Oracle}).Triage(limited, f)
		// A mutant's fault that a closer look finds in the baseline too, or does not find again, is no news.
		if cancel(); f.Baseline != "" || errors.Is(err, reports.ErrGone) && generator != "test" {
			continue
		}
		if err := r.add(f); err != nil {
			return err
		}
	}
	return nil
}

func (r *review) hasSeen(s *reports.Sketch) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	seen := len(r.report.Findings) >= mostReported || slices.ContainsFunc(r.report.Findings, func(f *reports.Finding) bool { return f.Resembles(s) })
	if seen {
		r.report.Repeats++
	}
	return seen
}

func (r *review) add(f *reports.Finding) (err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if slices.ContainsFunc(r.report.Findings, f.SameCause) {
		r.report.Repeats++
		return nil
	}
	if r.report.Findings = append(r.report.Findings, f); r.store != nil {
		err = r.store.Save(f)
	}
	if r.Found != nil {
		r.Found(f)
	}
	return err
}
