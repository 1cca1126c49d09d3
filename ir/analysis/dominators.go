package analysis

import "github.com/irrefute/irrefute/ir"

// Dominators is the dominator tree of a function.
type Dominators struct {
	nodes map[*ir.Block]*domNode
}

type domNode struct {
	block       *ir.Block
	parent      *domNode
	children    []*ir.Block
	rank        int // in reverse postorder
	enter, size int // the subtree is the preorder interval [enter, enter+size)
}

// NewDominators computes the tree by the iteration of Cooper, Harvey and Kennedy.
func NewDominators(f *ir.Function) *Dominators {
	order := ReversePostorder(f)
	nodes := make([]domNode, len(order))
	d := &Dominators{nodes: make(map[*ir.Block]*domNode, len(order))}
	for i, b := range order {
		nodes[i] = domNode{block: b, rank: i, size: 1}
		d.nodes[b] = &nodes[i]
	}
	for changed := true; changed; {
		changed = false
		for i := 1; i < len(nodes); i++ {
			var parent *domNode
			for _, edge := range nodes[i].block.Edges() {
				if pred := d.nodes[edge.Parent()]; pred != nil && (pred.parent != nil || pred.rank == 0) {
					parent = meet(parent, pred)
				}
			}
			changed = changed || nodes[i].parent != parent
			nodes[i].parent = parent
		}
	}
	for i := len(nodes) - 1; i > 0; i-- {
		nodes[i].enter = nodes[i].parent.size // for now, relative to the parent
		nodes[i].parent.size += nodes[i].size
	}
	for i := 1; i < len(nodes); i++ {
		parent := nodes[i].parent
		nodes[i].enter += parent.enter
		parent.children = append(parent.children, nodes[i].block)
	}
	return d
}

func meet(a, b *domNode) *domNode {
	for a != nil && a != b {
		if a.rank > b.rank {
			a = a.parent
		} else {
			b = b.parent
		}
	}
	return b
}

// Reachable reports whether some path leads from the entry to b.
func (d *Dominators) Reachable(b *ir.Block) bool { return d.nodes[b] != nil }

// Parent returns b's immediate dominator; nil for the entry and unreachable blocks.
func (d *Dominators) Parent(b *ir.Block) *ir.Block {
	if n := d.nodes[b]; n != nil && n.parent != nil {
		return n.parent.block
	}
	return nil
}

// Children returns the blocks that the reachable block b immediately dominates.
func (d *Dominators) Children(b *ir.Block) []*ir.Block { return d.nodes[b].children }

// Dominates reports whether every path from the entry to b passes a. That is
// so when a is b, and when b is unreachable.
func (d *Dominators) Dominates(a, b *ir.Block) bool {
	above, below := d.nodes[a], d.nodes[b]
	return below == nil || above != nil && above.enter <= below.enter && below.enter < above.enter+above.size
}
