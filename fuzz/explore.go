package fuzz

import (
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/fuzz/internal/mutate"
	"github.com/irrefute/irrefute/fuzz/internal/seed"
	"github.com/irrefute/irrefute/internal/cover"
	"github.com/irrefute/irrefute/internal/llvm"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/ir/convert"
)

// A breakpoint tells that a batch reached a new block, but not which function did. So the batch is run again with those
// blocks armed, its smallest function first, while LLVM names the function that each pass works on. What a pass on
// the whole module reached is found by halving. The function then becomes a pioneer in its arm's corpus.

const (
	// halvingShare and shrinkingShare are the parts of a campaign's time that may go to those.
	halvingShare, shrinkingShare = 0.03, 0.04
	// mostHalvings are spent on one batch.
	mostHalvings = 16
	// A block that so many batches have reached with no function to show for it is given up. Most such need a large module.
	mostStrikes = 3
	// rerunLimit is for a run whose output nobody judges.
	rerunLimit = 5 * time.Second
)

// explorer finds out which functions of one batch reached some blocks.
type explorer struct {
	*run
	*batch
	// owned has the blocks by function, and stray those that have been disarmed and have none.
	owned    map[string][]cover.Block
	stray    []cover.Block
	halvings int
}

// explore makes pioneers of the functions that reached armed blocks, and returns their names.
func (r *run) explore(ctx context.Context, b *batch, results []check.Result, trace *llvm.Trace) map[string]bool {
	x := &explorer{run: r, batch: b, owned: map[string][]cover.Block{}}
	for unit, hits := range trace.Hits {
		x.owned[unit] = cover.Blocks(hits)
		for _, hit := range hits {
			if hit.New {
				b.blocks++
			}
		}
	}
	// One that showed a bug is left out, since its mutants would mostly show that bug again.
	var fit []*ir.Function
	for _, result := range results {
		if result.Checked() && !result.Verdict.IsFinding() && result.Verdict != check.Suspect {
			fit = append(fit, b.module.Function(result.Function))
		}
	}
	if len(x.owned[""]) > 0 {
		slices.SortStableFunc(fit, func(f, g *ir.Function) int { return f.Size() - g.Size() })
		if trace.Units == nil {
			asked := x.owned[""]
			x.owned = x.probe(ctx, fit, asked, true)
			x.stray = append(x.stray, without(asked, slices.Concat(slices.Collect(maps.Values(x.owned))...))...)
		}
		start := time.Now()
		x.halve(ctx, fit, x.owned[""])
		r.charge(&r.halvingTime, time.Since(start))
		delete(x.owned, "")
	}
	pioneers := map[string]bool{}
	for _, f := range fit {
		if blocks := x.owned[f.Name]; blocks != nil {
			if s, ok := seed.New(f, b.settings.Release, seed.MaxSize); ok {
				b.arm.corpus.Add(s.Packed(), b.setting, blocks)
				pioneers[f.Name], b.yieldOf(f.Name).blocks = true, min(len(blocks), b.blocks)
				delete(x.owned, f.Name)
			}
		}
	}
	for _, blocks := range x.owned {
		x.stray = append(x.stray, blocks...)
	}
	x.release(len(trace.Hits) == 0)
	return pioneers
}

// release arms the stray blocks again, for another function to reach.
func (x *explorer) release(dry bool) {
	const memory = 0.8
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.arm.dryness *= memory; dry {
		x.arm.dryness += 1 - memory
	}
	for _, block := range x.stray {
		if strikes := &x.arm.eyes.strikes[block]; *strikes < mostStrikes-1 {
			*strikes++
			x.arm.eyes.Arm(block)
		}
	}
}

// probe gives the subject some of the functions with some blocks armed again, and returns all
// that they reach, by function. Unless it is narrated, those are under "".
func (x *explorer) probe(ctx context.Context, functions []*ir.Function, blocks []cover.Block, narrated bool) map[string][]cover.Block {
	var roots []ir.Symbol
	place := map[string]int{}
	for i, f := range functions {
		roots, place[f.Name] = append(roots, f), i+1
	}
	m := x.module.Extract(roots...)
	slices.SortStableFunc(m.Functions, func(f, g *ir.Function) int { return place[f.Name] - place[g.Name] })
	convert.InPlace(m, x.Subject.Release())
	trace := &llvm.Trace{Coverage: x.arm.eyes.Coverage}
	if narrated {
		trace.Units = unitsOf(m)
	}
	invocation := x.traits.Tools.Opt(x.batch.Passes, append(slices.Clone(x.batch.OptArgs), "-disable-output")...)
	if g, err := x.Codegen(); err == nil {
		invocation = x.traits.Tools.LLC(g.Target.LLCArgs(x.Subject.Release(), g.Args)...)
	}
	trace.Arm(blocks...)
	_, _ = trace.Run(ctx, invocation, asm.Print(m), rerunLimit) // A run that fails has no hits.
	trace.Disarm(blocks...)
	reached := map[string][]cover.Block{}
	for unit, hits := range trace.Hits {
		reached[unit] = cover.Blocks(hits)
	}
	return reached
}

// without returns the blocks that are not among some others.
func without(blocks, others []cover.Block) []cover.Block {
	sorted := slices.Sorted(slices.Values(others))
	return slices.DeleteFunc(slices.Clone(blocks), func(b cover.Block) bool { _, found := slices.BinarySearch(sorted, b); return found })
}

// halve looks for the owners of blocks that some functions may reach together.
func (x *explorer) halve(ctx context.Context, functions []*ir.Function, blocks []cover.Block) {
	for len(blocks) > 0 && len(functions) > 0 && x.halvings < mostHalvings && (x.halvings > 0 || x.within(&x.halvingTime, halvingShare)) {
		x.halvings++
		half := functions[:(len(functions)+1)/2]
		reached := x.probe(ctx, half, blocks, false)[""]
		functions, blocks = functions[len(half):], without(blocks, reached)
		if len(half) > 1 {
			x.halve(ctx, half, reached)
		} else if len(reached) > 0 {
			x.owned[half[0].Name] = append(x.owned[half[0].Name], reached...)
		}
	}
	x.stray = append(x.stray, blocks...)
}

// shrink tries smaller forms of some of an arm's pioneers, and reports whether there were any to try.
func (r *run) shrink(ctx context.Context, a *arm, rng *rand.Rand) bool {
	trials := a.corpus.Unshrunk(rng, a.instructions())
	if len(trials) == 0 {
		return false
	}
	b := r.emptyBatch(a, rng, trials[0].Setting)
	m := &mutate.Mutator{Rand: rng, Settings: b.settings}
	smaller := make([]*ir.Function, len(trials))
	var blocks []cover.Block
	for i, t := range trials {
		f := t.Seed.Function()
		if f.Module().Layout = b.module.Layout; m.Shrink(f, t.Cuts) && b.add(m, f, 0, i) {
			smaller[i], blocks = b.module.Function(seed.Name(i)), append(blocks, t.Blocks...)
		}
	}
	b.tune()
	x := &explorer{run: r, batch: b}
	reached := x.probe(ctx, slices.DeleteFunc(slices.Clone(smaller), func(f *ir.Function) bool { return f == nil }), blocks, true)
	a.eyes.Arm(without(slices.Concat(slices.Collect(maps.Values(reached))...), blocks)...)
	for i, t := range trials {
		var s *seed.Seed
		if f := smaller[i]; f != nil && len(without(t.Blocks, slices.Concat(reached[f.Name], reached[""]))) == 0 {
			if shrunk, ok := seed.New(f, b.settings.Release, t.Seed.Size-1); ok {
				s = shrunk.Packed()
			}
		}
		a.corpus.Shrunk(t, s)
	}
	return true
}
