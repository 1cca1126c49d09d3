// Package cfg edits control flow, and keeps what is known about it right.
//
// A Graph is a function with its dominator tree and its loops, each computed
// when first asked for. SplitBlock, SplitEdges and MergeIntoPred update both,
// and keep phis, loop-closed form and source locations right. A pass that
// changes edges in any other way updates the analyses itself, or calls Forget.
package cfg

import (
	"slices"

	"github.com/irrefute/irrefute/internal/analysis"
	"github.com/irrefute/irrefute/internal/fault"
	"github.com/irrefute/irrefute/ir"
)

// Program is a module that is being optimized.
type Program struct {
	Module *ir.Module
	Faults fault.Set

	graphs map[*ir.Function]*Graph
	pinned map[*ir.Block]bool
}

// NewProgram returns a program in which nothing has been analysed yet.
func NewProgram(m *ir.Module, faults fault.Set) *Program {
	p := &Program{Module: m, Faults: faults, graphs: map[*ir.Function]*Graph{}, pinned: map[*ir.Block]bool{}}
	References(m, func(v ir.Value) {
		if b, ok := v.(*ir.Block); ok {
			p.pinned[b] = true
		}
	})
	return p
}

// Graph returns the graph of a function that has a body.
func (p *Program) Graph(f *ir.Function) *Graph {
	if p.graphs[f] == nil {
		p.graphs[f] = &Graph{Func: f, Program: p}
	}
	return p.graphs[f]
}

// Pinned reports whether b's address is taken, so that it must stay in its function.
func (p *Program) Pinned(b *ir.Block) bool { return p.pinned[b] }

// Graph is a function with the analyses that are kept for it.
type Graph struct {
	*Program
	Func *ir.Function
	// Closed says that the function is in loop-closed SSA form: a value that
	// leaves a loop does so through a phi in an exit block.
	Closed bool

	dom   *analysis.Dominators
	loops *analysis.Loops
	// Inserting into Func.Blocks takes linear time, so it is put off until Tidy.
	following map[*ir.Block][]*ir.Block
}

// Dominators returns the dominator tree.
func (g *Graph) Dominators() *analysis.Dominators {
	if g.dom == nil {
		g.dom = analysis.NewDominators(g.Func)
	}
	return g.dom
}

// Loops returns the loops.
func (g *Graph) Loops() *analysis.Loops {
	if g.loops == nil {
		g.loops = analysis.NewLoops(g.Dominators())
	}
	return g.loops
}

// Forget drops all that is known about the function.
func (g *Graph) Forget() { g.dom, g.loops, g.Closed = nil, nil, false }

// Place arranges for new blocks to be listed just after another one.
func (g *Graph) Place(after *ir.Block, blocks ...*ir.Block) {
	if g.following == nil {
		g.following = map[*ir.Block][]*ir.Block{}
	}
	for _, b := range slices.Backward(blocks) {
		g.following[after] = append(g.following[after], b)
	}
}

// Tidy brings Func.Blocks up to date: blocks that were placed are listed, and
// those that were emptied are removed. It runs after every pass.
func (g *Graph) Tidy() {
	if g.following != nil {
		stack := slices.Clone(g.Func.Blocks)
		slices.Reverse(stack)
		g.Func.Blocks = g.Func.Blocks[:0]
		for len(stack) > 0 {
			b := stack[len(stack)-1]
			stack = append(stack[:len(stack)-1], g.following[b]...)
			g.Func.Blocks = append(g.Func.Blocks, b)
		}
		g.following = nil
	}
	g.Func.RemoveBlocks(func(b *ir.Block) bool { return b.First() == nil })
}

// SolePred returns the block that has the only edge into b, or nil.
func SolePred(b *ir.Block) *ir.Block {
	if edges := b.Edges(); len(edges) == 1 {
		return edges[0].Parent()
	}
	return nil
}

// JumpTarget returns where b goes if it ends in an unconditional branch, else nil.
func JumpTarget(b *ir.Block) *ir.Block {
	if last := b.Last(); last != nil && last.Op == ir.Br && len(last.Succs()) == 1 {
		return last.Succs()[0]
	}
	return nil
}

// IsCondBr reports whether in is a conditional branch.
func IsCondBr(in *ir.Instr) bool { return in.Op == ir.Br && len(in.Succs()) == 2 }

// UseBlock returns the block in which a use needs its value: for a phi, the
// one that the value comes from.
func UseBlock(use ir.Use) *ir.Block {
	if use.User.Op == ir.Phi {
		return use.User.Incoming()[use.Index]
	}
	return use.User.Parent()
}

// NewPhi inserts a phi with no entries at the start of b.
func NewPhi(b *ir.Block, t *ir.Type, name string) *ir.Instr {
	phi := (&ir.Builder{Block: b, Before: b.First()}).Phi(t)
	phi.Name = name
	return phi
}
