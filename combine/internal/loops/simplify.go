// Package loops gives loops their canonical forms: simplified, closed and
// rotated. All three passes keep the dominator tree and the loops right as
// they go, and none changes how the loops nest.
package loops

import (
	"slices"

	"github.com/irrefute/irrefute/combine/internal/cfg"
	"github.com/irrefute/irrefute/internal/analysis"
	"github.com/irrefute/irrefute/ir"
)

// Simplify gives each loop a preheader, a single back edge, and exit blocks
// that only the loop leads to, as far as its edges can be split.
func Simplify(g *cfg.Graph) {
	for _, l := range g.Loops().All() {
		if l.Preheader() == nil {
			g.SplitPredecessors(cfg.EdgesInto(l.Header, outside(l)), ".preheader")
		}
		for _, edges := range exitEdges(l) {
			if slices.ContainsFunc(edges[0].To().Edges(), func(term *ir.Instr) bool { return !l.Contains(term.Parent()) }) {
				g.SplitPredecessors(edges, ".loopexit")
			}
		}
		if l.Latch() == nil {
			g.SplitPredecessors(cfg.EdgesInto(l.Header, l.Contains), ".backedge")
		}
	}
}

func outside(l *analysis.Loop) func(*ir.Block) bool {
	return func(b *ir.Block) bool { return !l.Contains(b) }
}

// exitEdges returns the edges that leave a loop, grouped by where they go.
func exitEdges(l *analysis.Loop) [][]cfg.Edge {
	var groups [][]cfg.Edge
	groupOf := map[*ir.Block]int{}
	for b := range l.Blocks() {
		for i, succ := range b.Succs() {
			if l.Contains(succ) {
				continue
			}
			if _, known := groupOf[succ]; !known {
				groupOf[succ] = len(groups)
				groups = append(groups, nil)
			}
			groups[groupOf[succ]] = append(groups[groupOf[succ]], cfg.Edge{Term: b.Last(), Index: i})
		}
	}
	return groups
}
