// Package simplifycfg removes blocks and branches that a function does not need.
//
// Each transformation looks at one block and its neighbours, keeps phis right,
// and reports whether it changed anything. A block that is no longer needed is
// emptied at once and dropped from the function at the end of the sweep.
package simplifycfg

import (
	"github.com/irrefute/irrefute/combine/internal/cfg"
	"github.com/irrefute/irrefute/internal/analysis"
	"github.com/irrefute/irrefute/ir"
)

// These limits keep the pass linear.
const (
	maxSweeps = 16 // hardly any function needs more than four
	// maxWidth is the most edges into or out of a block that are reshaped one by
	// one, each at the cost of a scan of them all.
	maxWidth = 256
)

// Run simplifies the control flow of a function. It keeps no analysis.
func Run(g *cfg.Graph) {
	s := &simplifier{g}
	for range maxSweeps {
		changed := false
		for _, b := range s.removeUnreachable() {
			if b.First() != nil && s.visit(b) {
				changed = true
			}
		}
		if !changed && !s.mergeReturns() {
			return
		}
	}
	s.removeUnreachable()
}

type simplifier struct{ *cfg.Graph }

// visit simplifies b, and absorbs as much of what follows it as it can.
func (s *simplifier) visit(b *ir.Block) bool {
	if len(b.Edges()) == 0 && b != s.Func.Entry() {
		s.EraseBlock(b)
		return true
	}
	changed := foldPhis(b)
	for unseen := b.FirstNonPhi(); ; changed = true {
		if unseen != nil && foldInstrs(unseen) {
			changed = true
		}
		unseen = nil
		if next := cfg.JumpTarget(b); next != nil && cfg.SolePred(next) == b {
			if first := next.FirstNonPhi(); s.MergeIntoPred(next) {
				unseen = first
				continue
			}
		}
		if !s.simplifyTerminator(b.Last()) {
			return s.threadConstants(b) || s.bypass(b) || changed
		}
	}
}

func (s *simplifier) simplifyTerminator(term *ir.Instr) bool {
	switch {
	case cfg.IsCondBr(term):
		return foldBranch(term) || s.hoistCommon(term) || s.makeSelects(term) || s.mergeBranches(term)
	case term.Op == ir.Switch:
		return foldBranch(term) || pruneCases(term) || s.switchToBranch(term)
	case term.Op == ir.IndirectBr:
		return foldBranch(term)
	case term.Op == ir.Invoke:
		return invokeToCall(term)
	}
	return false
}

// removeUnreachable removes the blocks that the entry does not reach, and
// returns the others in reverse postorder.
func (s *simplifier) removeUnreachable() []*ir.Block {
	order := analysis.ReversePostorder(s.Func)
	if len(order) < len(s.Func.Blocks) {
		reachable := make(map[*ir.Block]bool, len(order))
		for _, b := range order {
			reachable[b] = true
		}
		for _, b := range s.Func.Blocks {
			if !reachable[b] && b.First() != nil {
				cfg.Truncate(b.FirstNonPhi())
			}
		}
		for _, b := range s.Func.Blocks {
			if !reachable[b] && b.First() != nil {
				s.EraseBlock(b)
			}
		}
	}
	s.Tidy()
	return order
}
