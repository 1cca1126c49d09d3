package cfg

import (
	"fmt"
	"slices"

	"github.com/irrefute/irrefute/internal/analysis"
	"github.com/irrefute/irrefute/ir"
)

// Check compares the analyses that were kept with fresh ones.
func (g *Graph) Check() error {
	if g.dom == nil {
		return nil
	}
	dom := analysis.NewDominators(g.Func)
	if kept, fresh := len(g.dom.Preorder()), len(dom.Preorder()); kept != fresh {
		return fmt.Errorf("the kept dominator tree has %d blocks, not %d", kept, fresh)
	}
	for i, b := range g.Func.Blocks {
		if parent := dom.Parent(b); g.dom.Parent(b) != parent || parent != nil && !g.dom.Dominates(parent, b) {
			return fmt.Errorf("the kept dominator of block %d (%q) is wrong", i, b.Name)
		}
	}
	if g.loops == nil {
		return nil
	}
	loops := analysis.NewLoops(dom)
	for i, b := range g.Func.Blocks {
		if !slices.Equal(headers(g.loops.Of(b)), headers(loops.Of(b))) {
			return fmt.Errorf("the kept loop of block %d (%q) is wrong", i, b.Name)
		}
	}
	return g.checkClosed()
}

// headers identifies a loop across analyses, by its own header and its parent's.
func headers(l *analysis.Loop) []*ir.Block {
	switch {
	case l == nil:
		return nil
	case l.Parent == nil:
		return []*ir.Block{l.Header}
	}
	return []*ir.Block{l.Header, l.Parent.Header}
}

func (g *Graph) checkClosed() error {
	if !g.Closed {
		return nil
	}
	for in := range g.Func.Instrs() {
		for _, use := range in.Uses() {
			if g.LacksExitPhi(use) {
				return fmt.Errorf("%s %q leaves its loop without a phi", in.Op, in.Name)
			}
		}
	}
	return nil
}
