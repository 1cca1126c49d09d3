package scalar

import (
	"slices"

	"github.com/irrefute/irrefute/combine/internal/cfg"
	"github.com/irrefute/irrefute/combine/internal/instr"
	"github.com/irrefute/irrefute/internal/analysis"
	"github.com/irrefute/irrefute/internal/fault"
	"github.com/irrefute/irrefute/ir"
)

// removable is instr.Removable.
func removable(g *cfg.Graph, in *ir.Instr) bool {
	return instr.Removable(in) || in.Op == ir.Load && g.Faults.Has(fault.DCEDropsVolatileLoad)
}

// absorb is instr.Absorb.
func absorb(g *cfg.Graph, kept, twin *ir.Instr) {
	if !g.Faults.Has(fault.CSEKeepsFlags) {
		instr.Absorb(kept, twin)
	}
}

// swappedSub reports false.
func swappedSub(g *cfg.Graph, a, b *ir.Instr) bool {
	return g.Faults.Has(fault.CSESwapsSub) && a.Op == ir.Sub && b.Op == ir.Sub &&
		ir.SameValue(a.Arg(0), b.Arg(1)) && ir.SameValue(a.Arg(1), b.Arg(0))
}

// memoryPred returns the block whose memory b starts with: its sole predecessor, or nil.
func memoryPred(g *cfg.Graph, b *ir.Block) *ir.Block {
	if g.Faults.Has(fault.CSELoadAcrossJoin) {
		return g.Dominators().Parent(b)
	}
	return cfg.SolePred(b)
}

// keepFirstStore follows the search for each block's last write to a slot.
func keepFirstStore(g *cfg.Graph, s *slot, lastWrite map[*ir.Block]*ir.Instr) {
	if g.Faults.Has(fault.Mem2RegKeepsFirstStore) {
		for _, in := range slices.Backward(s.accesses) {
			if in.Op == ir.Store {
				lastWrite[in.Parent()] = in
			}
		}
	}
}

// joinsOf is frontiers.Iterated.
func joinsOf(g *cfg.Graph, frontiers analysis.Frontiers, writing []*ir.Block) map[*ir.Block]bool {
	if !g.Faults.Has(fault.Mem2RegShallowFrontier) {
		return frontiers.Iterated(writing)
	}
	joins := map[*ir.Block]bool{}
	for _, b := range writing {
		for _, join := range frontiers[b] {
			joins[join] = true
		}
	}
	return joins
}
