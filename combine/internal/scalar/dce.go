// Package scalar holds the passes that work on values and leave every edge of
// the control-flow graph as it is.
package scalar

import (
	"slices"

	"github.com/irrefute/irrefute/combine/internal/cfg"
	"github.com/irrefute/irrefute/combine/internal/debuginfo"
	"github.com/irrefute/irrefute/internal/analysis"
	"github.com/irrefute/irrefute/ir"
)

// DCE erases the instructions that no effect depends on, cycles of phis included.
func DCE(g *cfg.Graph) {
	live := map[*ir.Instr]bool{}
	var work []*ir.Instr
	for in := range g.Func.Instrs() {
		if !removable(g, in) {
			live[in] = true
			work = append(work, in)
		}
	}
	for i := 0; i < len(work); i++ {
		for _, arg := range work[i].Args() {
			if def, ok := arg.(*ir.Instr); ok && !live[def] {
				live[def] = true
				work = append(work, def)
			}
		}
	}

	// Users go first, so that a debug value is salvaged through a whole chain.
	// Unreachable blocks have no such order, and come after the others.
	blocks := analysis.ReversePostorder(g.Func)
	slices.Reverse(blocks)
	for _, b := range append(blocks, g.Func.Blocks...) {
		for in := b.Last(); in != nil; {
			prev := in.Prev()
			if !live[in] {
				erase(in)
			}
			in = prev
		}
	}
}

func erase(in *ir.Instr) {
	debuginfo.Salvage(in)
	in.Erase()
}
