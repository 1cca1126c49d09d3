package fuzz

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/irrefute/irrefute/corpus"
	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/fuzz/internal/feedback"
	"github.com/irrefute/irrefute/fuzz/internal/mutate"
	"github.com/irrefute/irrefute/fuzz/internal/nearmiss"
	"github.com/irrefute/irrefute/fuzz/internal/seed"
	"github.com/irrefute/irrefute/fuzz/internal/share"
	"github.com/irrefute/irrefute/fuzz/internal/tiny"
	"github.com/irrefute/irrefute/internal/text"
	"github.com/irrefute/irrefute/ir"
)

// Generator names a source of programs.
type Generator string

// The generators.
const (
	RandomPrograms  Generator = "random"     // idioms, their near misses, and statements around them
	NearMisses      Generator = "near-miss"  // the patterns of our own rewrite rules, with one thing changed
	SeedMutants     Generator = "seeds"      // mutants of the programs that ship
	CorpusMutants   Generator = "corpus"     // mutants of the user's programs
	FeedbackMutants Generator = "feedback"   // mutants of programs that made the subject do something new
	TinyFunctions   Generator = "exhaustive" // every short chain of operations on tiny integers
)

// source is a generator as one arm uses it.
type source struct {
	Generator
	prior float64
	// fill adds functions to the batch's module. It may add none.
	fill func(*batch)
}

// ErrNoSeeds is the error of a corpus in which no function can be mutated.
var ErrNoSeeds = errors.New("no function in a .ll file there can be a seed")

func (r *run) loadSeeds(ctx context.Context) error {
	var shipped seed.Folder
	if err := shipped.Load(ctx, corpus.Seeds(), ".", r.Subject.Release()); err != nil {
		return err
	}
	r.shipped = shipped.Seeds
	for _, dir := range r.Corpus {
		var folder seed.Folder
		files, root := os.DirFS(dir), "."
		if info, err := os.Stat(dir); err != nil {
			return err
		} else if !info.IsDir() {
			files, root = os.DirFS(filepath.Dir(dir)), filepath.Base(dir)
		}
		if err := folder.Load(ctx, files, root, r.Subject.Release()); err != nil {
			return fmt.Errorf("%s: %w", dir, err)
		}
		note := fmt.Sprintf("%s: %s from %s", dir, text.Count(len(folder.Seeds), "seed"), text.Count(folder.Files, "file"))
		if n := len(folder.Skipped); n > 0 {
			note += fmt.Sprintf("; skipped %d, as in %v", n, folder.Skipped[0])
		}
		if r.note(note); len(folder.Seeds) == 0 {
			return fmt.Errorf("%s: %w", dir, ErrNoSeeds)
		}
		r.corpus = append(r.corpus, folder.Seeds...)
	}
	return nil
}

// prepareSources gives each arm its generators, and leaves out an arm that none suits.
func (r *run) prepareSources() error {
	const poolBytes = 32 << 20 // for the programs of all pools
	var priors []float64
	total := 0.0
	r.arms = slices.DeleteFunc(r.arms, func(a *arm) bool {
		a.sources, total = r.sourcesFor(a), total+a.prior
		return len(a.sources) == 0
	})
	for _, a := range r.arms {
		a.pool = feedback.NewPool(int(poolBytes * a.prior / total))
		var own []float64
		for _, s := range a.sources {
			own = append(own, s.prior)
		}
		a.turns, priors = share.New(own...), append(priors, a.prior)
	}
	if priors == nil && r.corpus == nil && slices.Contains(r.Generators, CorpusMutants) {
		return fmt.Errorf("the generator %s needs a folder to mutate: give --corpus", CorpusMutants)
	} else if priors == nil {
		return fmt.Errorf("the generators %v have no programs for these passes and targets", r.Generators)
	}
	r.turns = share.New(priors...)
	return nil
}

func (r *run) sourcesFor(a *arm) []source {
	sources := []source{{RandomPrograms, 40, (*batch).random}}
	mutantsOf := func(g Generator, prior float64, all []*seed.Seed) {
		suited := slices.DeleteFunc(slices.Clone(all), func(s *seed.Seed) bool { return !a.suits(s) })
		if len(suited) > 0 {
			// A few seeds have few mutants worth trying.
			prior *= min(1, 0.2+float64(len(suited))/500)
			sources = append(sources, source{g, prior, func(b *batch) { b.mutants(func() *seed.Seed { return suited[b.rand.IntN(len(suited))] }) }})
		}
	}
	mutantsOf(CorpusMutants, 70, r.corpus)
	mutantsOf(SeedMutants, 15, r.shipped)
	sources = append(sources, source{FeedbackMutants, 25, func(b *batch) { b.mutants(func() *seed.Seed { return a.pool.Pick(b.rand) }) }})
	if a.settings.Focus == 0 {
		prior := 6.0
		if a.Target == "" && r.traits.OurRules {
			prior = 40 // They are near its own rules.
		}
		sources = append(sources, source{NearMisses, prior, (*batch).nearMisses})
		if a.Target == "" {
			sources = append(sources, source{TinyFunctions, 3, r.enumerate})
		}
	}
	return slices.DeleteFunc(sources, func(s source) bool { return len(r.Generators) > 0 && !slices.Contains(r.Generators, s.Generator) })
}

func (a *arm) suits(s *seed.Seed) bool {
	return a.settings.Features.Has(s.Traits) && (a.settings.Focus == 0 || a.settings.Focus&s.Traits != 0)
}

// newBatch decides whose turn it is, and makes the programs.
func (r *run) newBatch(rng *rand.Rand) *batch {
	b := &batch{rand: rng, size: batchSize}
	r.mu.Lock()
	i, first := r.turns.Pick(rng)
	b.arm, b.armIndex = r.arms[i], i
	b.sourceIndex, _ = b.arm.turns.Pick(rng)
	r.mu.Unlock()
	if first {
		b.size = firstBatchSize
	} else if b.arm.Target != "" && !r.traits.Plain {
		b.size *= 2 // to make up for starting a linker and an emulator as well
	}
	b.Experiment = r.experiment(b.arm, rng)
	machine := b.arm.machines[max(rng.IntN(3*len(b.arm.machines))-2*len(b.arm.machines), 0)]
	b.settings = b.arm.settings.ForArguments(b.LLCArgs)
	b.settings.Layout = machine.layout
	b.module = ir.NewModule()
	b.module.Layout, _ = ir.ParseLayout(machine.layout) // It was printed from one.
	s := b.arm.sources[b.sourceIndex]
	b.generator = s.Generator
	if s.fill(b); len(b.module.Functions) == 0 { // as when feedback has nothing to go on yet
		b.generator = RandomPrograms
		b.random()
	}
	// None of our targets has scalable vectors, and it is no bug that their cost models abort on them.
	if b.arm.Target != "" || !slices.ContainsFunc(b.module.Functions, usesScalableVectors) {
		b.module.Triple = machine.triple
	}
	return b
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

// reward tells the tables what a batch yielded. A campaign of so many batches
// takes no account of time, so that with one job its seed decides it.
func (r *run) reward(b *batch, spent time.Duration, novel int) {
	const novelPerFinding = 1000
	cost, found := spent.Seconds(), 0.0
	if r.Batches > 0 {
		cost = 1
	} else if b.surprised {
		found = 1
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.turns.Report(b.armIndex, cost, found)
	b.arm.turns.Report(b.sourceIndex, cost, found+float64(novel)/novelPerFinding)
}

func (b *batch) random() {
	b.module = gen.Batch(b.settings, b.rand.Uint64(), b.size)
}

// add changes a program in n places, and puts it in the batch if it is still fit.
func (b *batch) add(m *mutate.Mutator, f *ir.Function, n, number int) bool {
	f.Module().Layout = b.module.Layout
	if !m.Function(f, n) || !seed.Fits(f.Module(), b.settings) || !seed.Ends(f) {
		return false
	}
	seed.Add(b.module, f, number)
	return true
}

func (b *batch) mutants(next func() *seed.Seed) {
	parent := func() *ir.Function {
		if s := next(); s != nil {
			return s.Function()
		}
		return nil
	}
	m := &mutate.Mutator{Rand: b.rand, Settings: b.settings, Donor: parent}
	for n, tries := 0, 0; n < b.size && tries < 4*b.size; tries++ {
		f := parent()
		if f == nil {
			return
		}
		if b.add(m, f, 1+b.rand.IntN(1+b.rand.IntN(4)), n) {
			n++
		}
	}
}

func (b *batch) nearMisses() {
	const perRule = 10
	m := &mutate.Mutator{Rand: b.rand, Settings: b.settings}
	for n, tries := 0, 0; n < b.size && tries < b.size; tries++ {
		instances := nearmiss.Instances(b.rand, nearmiss.Rule(b.rand))
		for range min(perRule, b.size-n, 3*len(instances)) {
			f := nearmiss.Program(b.rand, instances[b.rand.IntN(len(instances))])
			changes := b.rand.IntN(2)
			switch b.rand.IntN(3) {
			case 0: // A pattern says little of flags, and a fold most often errs by keeping one.
				m.AddFlags(f)
			case 1: // An instance may be at the very edge of what its rule allows.
				m.NudgeWidth(f)
			}
			if b.add(m, f, changes, n) {
				n++
			}
		}
	}
}

// enumerate gives a pipeline the next tiny functions that are this shard's.
func (r *run) enumerate(b *batch) {
	r.mu.Lock()
	if r.record.Enumerated == nil {
		r.record.Enumerated = map[string]uint64{}
	}
	first := r.record.Enumerated[b.Passes]
	r.record.Enumerated[b.Passes] += uint64(b.size)
	r.mu.Unlock()
	for i := range uint64(b.size) {
		tiny.Add(b.module, r.Shard.number(first+i))
	}
}
