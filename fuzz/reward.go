package fuzz

import (
	"math"
	"time"

	"github.com/irrefute/irrefute/fuzz/internal/mutate"
	"github.com/irrefute/irrefute/reports"
)

// yield is what one function of a batch was good for.
type yield struct {
	blocks int  // that it was the first to reach
	kept   bool // it was written down as a finding
	// surprised is set if it showed a miscompile unlike all that are known.
	surprised bool
}

// worth counts in new groups. The first batch to enter some part reaches thousands of blocks, and says little of the next.
func worth(blocks int, surprised bool) float64 {
	const rootOfBlocksPerGroup = 10
	sum := math.Sqrt(float64(blocks)) / rootOfBlocksPerGroup
	if surprised {
		sum++
	}
	return sum
}

func (b *batch) yieldOf(function string) *yield {
	if b.yields[function] == nil {
		b.yields[function] = &yield{}
	}
	return b.yields[function]
}

// reward tells the tables what a batch yielded. A campaign of so many batches
// takes no account of time, so that with one job its seed decides it.
func (r *run) reward(b *batch, spent time.Duration, novel int) {
	const novelPerGroup = 1000
	cost, surprised := spent.Seconds(), false
	for _, y := range b.yields {
		surprised = surprised || y.surprised && r.Batches == 0
	}
	if r.Batches > 0 {
		cost = 1
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if found := worth(b.blocks, surprised); b.generator != replayed {
		r.turns.Report(b.armIndex, cost, found)
		b.arm.turns.Report(b.sourceIndex, cost, found+float64(novel)/novelPerGroup)
	}
	r.rewardMutations(b, spent)
}

// rewardMutations must be called with mu held.
func (r *run) rewardMutations(b *batch, spent time.Duration) {
	kinds := mutate.Kinds()
	totals, rewards := make([]reports.Totals, len(kinds)), make([]float64, len(kinds))
	for name, made := range b.mutated {
		y := b.yieldOf(name)
		for _, kind := range made {
			t := &totals[kind]
			t.Generated, t.Blocks, t.Seconds = t.Generated+1, t.Blocks+y.blocks, t.Seconds+spent.Seconds()/float64(len(b.mutated)*len(made))
			if rewards[kind] += worth(y.blocks, y.surprised); y.kept {
				t.Findings++
			}
		}
	}
	for kind, t := range totals {
		if t.Generated == 0 {
			continue
		}
		if addTo(r.record.Mutators, kinds[kind].Name, t); b.arm.eyes != nil {
			r.mutations.Report(kind, t.Seconds, rewards[kind])
		}
	}
}
