package fuzz

import (
	"fmt"
	"slices"

	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/fuzz/internal/feedback"
	"github.com/irrefute/irrefute/fuzz/internal/mutate"
	"github.com/irrefute/irrefute/fuzz/internal/nearmiss"
	"github.com/irrefute/irrefute/fuzz/internal/seed"
	"github.com/irrefute/irrefute/fuzz/internal/share"
	"github.com/irrefute/irrefute/fuzz/internal/tiny"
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
	CPrograms       Generator = "c"          // functions in C that are shaped like real ones, through Clang
	CsmithMutants   Generator = "csmith"     // mutants of the functions in Csmith's programs
	NativeCalls     Generator = "intrinsics" // calls of a target's own intrinsics
	TinyFunctions   Generator = "exhaustive" // every short chain of operations on tiny integers
)

// source is a generator as one arm uses it.
type source struct {
	Generator
	prior float64
	// fill adds functions to the batch's module. It may add none.
	fill func(*batch)
}

// With more than fewArms, only the first source of each is sure of a turn, since a turn for each would take minutes.
const fewArms = 4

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
		a.pool, a.corpus = feedback.NewPool(int(poolBytes*a.prior/total)), &feedback.Corpus{}
		var own []float64
		for _, s := range a.sources {
			own = append(own, s.prior)
		}
		if a.turns, priors = share.New(own...), append(priors, a.prior); len(r.arms) > fewArms {
			a.turns.SkipFirstTurns()
		}
	}
	if priors == nil && r.corpus == nil && slices.Contains(r.Generators, CorpusMutants) {
		return fmt.Errorf("the generator %s needs a folder to mutate: give --corpus", CorpusMutants)
	} else if priors == nil {
		return fmt.Errorf("the generators %v have no programs for these passes and targets", r.Generators)
	}
	var odds []float64
	for _, kind := range mutate.Kinds() {
		odds = append(odds, kind.Odds)
	}
	r.turns, r.mutations = share.New(priors...), share.New(odds...)
	return nil
}

func (r *run) sourcesFor(a *arm) []source {
	sources := []source{{RandomPrograms, 40, (*batch).random}}
	mutantsOf := func(g Generator, prior float64, all []*seed.Seed) {
		suited := slices.Clone(slices.DeleteFunc(slices.Clone(all), func(s *seed.Seed) bool { return !a.suits(s) })) // without the spare room
		if len(suited) > 0 {
			// A few seeds have few mutants worth trying.
			prior *= min(1, 0.2+float64(len(suited))/500)
			sources = append(sources, source{g, prior, func(b *batch) { b.mutants(func() *seed.Seed { return suited[b.rand.IntN(len(suited))] }) }})
		}
	}
	mutantsOf(CorpusMutants, 70, r.corpus)
	mutantsOf(SeedMutants, 15, r.shipped)
	sources = append(sources, source{FeedbackMutants, 45, r.feedbackMutants})
	if r.frontEnd != nil {
		prior := 8.0
		if isWholePipeline(a.Passes) || a.settings.Focus != 0 {
			prior = 60
		}
		if sources = append(sources, source{CPrograms, prior, r.cPrograms}); r.frontEnd.csmith != nil {
			sources = append(sources, source{CsmithMutants, 3, r.csmithMutants})
		}
	}
	if r.callsNative(a) {
		prior := 4.0
		if a.Target != "" {
			prior = 15
		}
		sources = append(sources, source{NativeCalls, prior, (*batch).native})
	}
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
	return slices.DeleteFunc(sources, func(s source) bool { return !r.uses(s.Generator) })
}

func (r *run) uses(g Generator) bool {
	return len(r.Generators) == 0 || slices.Contains(r.Generators, g)
}

// feedbackMutants fills a batch with mutants of the arm's pioneers or of its pool, by how many each has.
func (r *run) feedbackMutants(b *batch) {
	if pioneers := b.arm.corpus.Len(); pioneers > 0 && b.rand.IntN(2*pioneers+b.arm.pool.Len()) < 2*pioneers {
		r.pioneerMutants(b)
	} else {
		b.mutants(func() *seed.Seed { return b.arm.pool.Pick(b.rand) })
	}
}

func (a *arm) suits(s *seed.Seed) bool {
	return a.settings.Features.Has(s.Traits) && (a.settings.Focus == 0 || a.settings.Focus&s.Traits != 0)
}

// random fills a batch from the generator, and now and then gives each program something that the generator never writes.
func (b *batch) random() {
	const oneIn = 4
	if b.rand.IntN(oneIn) > 0 {
		b.module = gen.Batch(b.settings, b.rand.Uint64(), b.size)
		return
	}
	m, settings := &mutate.Mutator{Rand: b.rand, Settings: b.settings}, b.settings
	extension := mutate.SomeExtension(b.rand, settings)
	settings.Focus, settings.Always = settings.Focus|extension.Focus, settings.Always|extension.Needs
	for n := range b.size {
		f := gen.Function(settings, b.rand.Uint64())
		f.Module().Rename(f, seed.Entry)
		m.Extend(f, extension)
		b.add(m, f, 0, n)
	}
}

// add changes a program in n places, and puts it in the batch if it is still fit.
func (b *batch) add(m *mutate.Mutator, f *ir.Function, n, number int) bool {
	f.Module().Layout = b.module.Layout
	// One program with scalable vectors would cost all of them their machine.
	lacksScale := b.Target == "" && b.setting.Triple != "" && b.setting.MostScale == 0
	if !m.Function(f, n) || !seed.Fits(f.Module(), b.settings) || lacksScale && slices.ContainsFunc(f.Module().Functions, usesScalableVectors) || !seed.Ends(f) {
		return false
	}
	if len(m.Made) > 0 && b.mutated != nil {
		b.mutated[seed.Name(number)] = m.Made
	}
	seed.Add(b.module, f, number)
	return true
}

// addUnchanged puts in the batch each function of m that can be a seed, and is fit.
func (b *batch) addUnchanged(m *ir.Module) {
	mutator := &mutate.Mutator{Rand: b.rand, Settings: b.settings}
	for i, s := range seed.All(m, b.settings.Release, seed.MaxSize) {
		b.add(mutator, s.Function(), 0, i)
	}
}

func (b *batch) mutants(next func() *seed.Seed) {
	parent := func() *ir.Function {
		if s := next(); s != nil {
			return s.Function()
		}
		return nil
	}
	m := &mutate.Mutator{Rand: b.rand, Settings: b.settings, Donor: parent, Odds: b.odds}
	for n, tries, room := 0, 0, b.arm.instructions(); n < b.size && tries < 4*b.size && room > 0; tries++ {
		f := parent()
		if f == nil {
			return
		}
		if size := f.Size(); b.add(m, f, 1+b.rand.IntN(1+b.rand.IntN(4+size/40)), n) {
			n, room = n+1, room-size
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
