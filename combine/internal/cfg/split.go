package cfg

import (
	"slices"

	"github.com/irrefute/irrefute/combine/internal/debuginfo"
	"github.com/irrefute/irrefute/combine/internal/instr"
	"github.com/irrefute/irrefute/internal/analysis"
	"github.com/irrefute/irrefute/ir"
)

// Edge is one successor of a terminator.
type Edge struct {
	Term  *ir.Instr
	Index int
}

// From returns the block that the edge leaves.
func (e Edge) From() *ir.Block { return e.Term.Parent() }

// To returns the block that the edge enters.
func (e Edge) To() *ir.Block { return e.Term.Succs()[e.Index] }

// Splittable reports whether a block can be put on the edge. One cannot where
// the target is named by its address, or is the pad of a funclet.
func (e Edge) Splittable() bool {
	first := e.To().FirstNonPhi()
	isFunclet := first.Op.IsPad() && first.Op != ir.LandingPad
	isTokenPad := first.Op == ir.LandingPad && first.Type() == ir.Token // no phi could join its copies
	return e.Term.Op != ir.IndirectBr && e.Term.Op != ir.CallBr && !isFunclet && !isTokenPad
}

// EdgesInto returns the edges into b from the blocks that satisfy from.
func EdgesInto(b *ir.Block, from func(*ir.Block) bool) []Edge {
	var edges []Edge
	for _, pred := range Distinct(b.Preds()) {
		for i, succ := range pred.Succs() {
			if succ == b && from(pred) {
				edges = append(edges, Edge{pred.Last(), i})
			}
		}
	}
	return edges
}

// SplitPredecessors makes edges into one block meet in a new block on their
// way there. It returns nil, and changes nothing, if one is not Splittable.
// The edges must not mix the back edges of a loop with its entries.
func (g *Graph) SplitPredecessors(edges []Edge, suffix string) *ir.Block {
	if slices.ContainsFunc(edges, func(e Edge) bool { return !e.Splittable() }) {
		return nil
	}
	if edges[0].To().FirstNonPhi().Op == ir.LandingPad {
		return g.splitLandingPad(edges, suffix)
	}
	return g.splitEdges(suffix, edges)[0]
}

// BreakCriticalEdges puts a block on each edge that leaves a block with several
// successors and enters one with several predecessors, unless it is for exceptions.
func BreakCriticalEdges(g *Graph) {
	critical := map[*ir.Block][][]Edge{}
	for _, b := range g.Func.Blocks {
		for i, succ := range b.Succs() {
			if e := (Edge{b.Last(), i}); len(b.Succs()) > 1 && len(succ.Edges()) > 1 && e.Splittable() && !succ.FirstNonPhi().Op.IsPad() {
				critical[succ] = append(critical[succ], []Edge{e})
			}
		}
	}
	for _, b := range g.Func.Blocks {
		if groups := critical[b]; groups != nil {
			g.splitEdges(".crit_edge", groups...)
		}
	}
}

// splitEdges gives each group of edges, all into one block, a new block to
// pass through. Doing many groups at once spares a scan of the phis for each.
func (g *Graph) splitEdges(suffix string, groups ...[]Edge) []*ir.Block {
	dest := groups[0][0].To()
	origin := dest.FirstNonPhi()
	blocks := make([]*ir.Block, len(groups))
	var moved []*ir.Block
	for i, edges := range groups {
		b := g.Func.NewBlock(instr.Named(dest.Name, suffix))
		g.Place(edges[len(edges)-1].From(), b)
		if len(edges) == 1 {
			origin = edges[0].Term
		}
		debuginfo.Inherit(ir.AtEnd(b).Br(dest), origin)
		for _, e := range edges {
			e.Term.SetSucc(e.Index, b)
			moved = append(moved, e.From())
		}
		g.interpose(b)
		blocks[i] = b
	}
	for phi := range dest.Phis() {
		inputs := TakeInputs(phi, moved...)
		for _, b := range blocks {
			phi.AddIncoming(g.mergeInputs(phi, inputs, b), b)
		}
		g.losePhiInput(phi)
	}
	return blocks
}

// interpose tells the analyses of b, which took over edges into its successor.
func (g *Graph) interpose(b *ir.Block) {
	if g.dom != nil {
		g.dom.Interpose(b)
	}
	if g.loops == nil {
		return
	}
	l := g.loops.Of(b.Succs()[0])
	for preds := b.Preds(); l != nil && !slices.ContainsFunc(preds, l.Contains); {
		l = l.Parent
	}
	g.loops.Add(b, l)
	if l != nil && l.Header == b.Succs()[0] {
		g.moveLoopID(b, l)
	}
}

// moveLoopID keeps a loop's description on its back edge, which now leaves latch.
func (g *Graph) moveLoopID(latch *ir.Block, l *analysis.Loop) {
	for _, old := range latch.Edges() {
		if id := old.Metadata.Find(ir.MetaLoop); id != nil && g.loops.Of(old.Parent()) == l {
			old.Metadata = old.Metadata.Without(ir.MetaLoop)
			latch.Last().Metadata = latch.Last().Metadata.With(ir.MetaLoop, id)
		}
	}
}

// TakeInputs removes from a phi the entries for one edge from each of preds, and returns their values.
func TakeInputs(phi *ir.Instr, preds ...*ir.Block) map[*ir.Block]ir.Value {
	inputs := make(map[*ir.Block]ir.Value, len(preds))
	take := func(i int) {
		inputs[phi.Incoming()[i]] = phi.Arg(i)
		phi.RemoveIncoming(i)
	}
	const fewSearches = 16 // these cost less than looking up every entry in a map
	if len(preds) <= fewSearches {
		for _, pred := range preds {
			take(slices.Index(phi.Incoming(), pred))
		}
		return inputs
	}
	wanted := map[*ir.Block]int{}
	for _, pred := range preds {
		wanted[pred]++
	}
	for i := len(phi.Args()) - 1; i >= 0; i-- {
		if pred := phi.Incoming()[i]; wanted[pred] > 0 {
			wanted[pred]--
			take(i)
		}
	}
	return inputs
}

// mergeInputs returns a value in b that is the input of whichever edge was taken.
func (g *Graph) mergeInputs(old *ir.Instr, inputs map[*ir.Block]ir.Value, b *ir.Block) ir.Value {
	phi := NewPhi(b, old.Type(), instr.Named(old.Name, ".in"))
	for _, edge := range b.Edges() {
		phi.AddIncoming(inputs[edge.Parent()], edge.Parent())
	}
	sole := g.soleInput(phi)
	if sole == nil || g.Closed && g.escapes(sole, b) {
		return phi
	}
	phi.Erase()
	return sole
}

// LacksExitPhi reports whether a use breaks loop-closed form. Tokens are exempt,
// and so are lifetime markers: neither may be given a phi.
func (g *Graph) LacksExitPhi(use ir.Use) bool {
	v := use.User.Arg(use.Index)
	return g.escapes(v, UseBlock(use)) && v.Type() != ir.Token && !instr.IsLifetime(use.User)
}

// escapes reports whether v is computed in a loop that does not contain b.
func (g *Graph) escapes(v ir.Value, b *ir.Block) bool {
	in, ok := v.(*ir.Instr)
	if !ok {
		return false
	}
	l := g.Loops().Of(in.Parent())
	return l != nil && !l.Contains(b) && g.Dominators().Reachable(b)
}

// splitLandingPad splits all the edges into a landing pad, since only unwinding
// may enter one: each new block gets a copy of the pad, and a phi joins them.
func (g *Graph) splitLandingPad(edges []Edge, suffix string) *ir.Block {
	dest, dom := edges[0].To(), g.Dominators()
	chosen := map[*ir.Block]bool{}
	for _, e := range edges {
		chosen[e.From()] = true
	}
	isLatch := func(b *ir.Block) bool { return dom.Reachable(b) && dom.Dominates(dest, b) }
	entries := EdgesInto(dest, func(b *ir.Block) bool { return !chosen[b] && !isLatch(b) })
	backEdges := EdgesInto(dest, func(b *ir.Block) bool { return !chosen[b] && isLatch(b) })
	groups := slices.DeleteFunc([][]Edge{edges, entries, backEdges}, func(group []Edge) bool { return len(group) == 0 })

	pad := dest.FirstNonPhi()
	blocks := g.splitEdges(suffix, groups...)
	phi := NewPhi(dest, pad.Type(), pad.Name)
	for _, b := range blocks {
		copied := ir.NewMapping().Instr(pad)
		b.Insert(copied, b.Last())
		phi.AddIncoming(copied, b)
	}
	instr.Replace(pad, phi)
	return blocks[0]
}
