package fuzz

import (
	"context"
	"math/rand/v2"

	"github.com/irrefute/irrefute/backends"
	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/fuzz/internal/seed"
	"github.com/irrefute/irrefute/ir"
)

// processors are those that programs for the optimizer are tuned for, since the vectorizers do only what a cost model favours.
// The odds follow how many people compile for each. The ranges of vscale are those that Clang gives.
var processors = []struct {
	target, cpu           string
	since                 ir.Release
	odds                  int
	leastScale, mostScale uint64
}{
	{"x86-64", "", ir.Oldest, 10, 0, 0},
	{"x86-64", "x86-64-v2", ir.Oldest, 2, 0, 0},
	{"x86-64", "x86-64-v3", ir.Oldest, 8, 0, 0},
	{"x86-64", "skylake-avx512", ir.Oldest, 3, 0, 0},
	{"x86-64", "znver4", 16, 4, 0, 0},
	{"aarch64", "neoverse-n1", ir.Oldest, 3, 0, 0},
	{"aarch64", "apple-m1", ir.Oldest, 2, 0, 0},
	{"aarch64", "neoverse-v1", 16, 2, 1, 16},
	{"aarch64", "neoverse-v2", 16, 4, 1, 16},
	{"riscv64", "sifive-p670", 18, 3, 2, 1024},
	{"riscv64", "spacemit-x60", 19, 2, 4, 1024},
	{"armv7", "cortex-a15", ir.Oldest, 1, 0, 0},
	{"ppc64le", "pwr9", ir.Oldest, 1, 0, 0},
	{"s390x", "z15", ir.Oldest, 1, 0, 0},
	{"mips", "", ir.Oldest, 2, 0, 0},
	{"", "", ir.Oldest, 3, 0, 0},
}

// optimizerMachines returns those that the subject has, each as often as its odds. The user's own arguments may name another.
func (r *run) optimizerMachines(ctx context.Context) (machines []seed.Machine) {
	for _, p := range processors {
		m := seed.Machine{CPU: p.cpu, LeastScale: p.leastScale, MostScale: p.mostScale}
		if p.target != "" {
			if len(r.OptArgs) > 0 || p.cpu != "" && r.traits.Tools == nil || r.Subject.Release() < p.since {
				continue
			}
			target, _ := backends.ParseTarget(p.target)
			layout, err := r.Subject.Layout(ctx, check.Codegen{Target: target})
			if err != nil {
				continue
			}
			m.Layout, m.Triple = layout.String(), target.Triple
		}
		for range p.odds {
			machines = append(machines, m)
		}
	}
	return machines
}

// machineFor returns the machine of an arm's batch n. Some batches in a row have the same, since a child that serves a library keeps to one.
func (r *run) machineFor(a *arm, n uint64) seed.Machine {
	const inARow = 6
	return a.machines[rand.New(rand.NewPCG(r.record.Seed, ^r.Shard.number(n/inARow))).IntN(len(a.machines))]
}
