package analysis

import (
	"iter"

	"github.com/irrefute/irrefute/ir"
)

// Dominators is the dominator tree of a function.
//
// The tree is held as its Euler tour: a subtree lies between the two marks of
// its root. So Dominates takes constant time, even between updates.
type Dominators struct {
	root  *domNode
	nodes map[*ir.Block]*domNode
}

type domNode struct {
	block        *ir.Block
	parent       *domNode
	enter, leave mark
}

// NewDominators computes the tree in O(edges × log blocks) time.
func NewDominators(f *ir.Function) *Dominators {
	blocks, idom := immediateDominators(f)
	nodes := make([]domNode, len(blocks))
	d := &Dominators{root: &nodes[0], nodes: make(map[*ir.Block]*domNode, len(blocks))}
	for i, b := range blocks {
		n := &nodes[i]
		n.block, n.enter.node, n.leave.node = b, n, n
		d.nodes[b] = n
		if i == 0 {
			n.enter.prev, n.enter.next = &n.enter, &n.enter
		} else {
			n.parent = &nodes[idom[i]]
			n.enter.link(n.parent.leave.prev)
		}
		n.leave.link(&n.enter)
	}
	d.root.enter.spread(2*uint64(len(nodes)), ^uint64(0))
	return d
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

func (n *domNode) children() iter.Seq[*domNode] {
	return func(yield func(*domNode) bool) {
		for m := n.enter.next; m != &n.leave && yield(m.node); {
			m = m.node.leave.next
		}
	}
}

// Preorder returns the reachable blocks, each followed by all that it dominates.
func (d *Dominators) Preorder() []*ir.Block {
	blocks := make([]*ir.Block, 0, len(d.nodes))
	for m := &d.root.enter; m != &d.root.leave; m = m.next {
		if m == &m.node.enter {
			blocks = append(blocks, m.node.block)
		}
	}
	return blocks
}

// Dominates reports whether every path from the entry to b passes a. That is
// so when a is b, and when b is unreachable.
func (d *Dominators) Dominates(a, b *ir.Block) bool {
	above, below := d.nodes[a], d.nodes[b]
	return below == nil || above != nil && above.contains(below)
}

func (n *domNode) contains(other *domNode) bool {
	return other.enter.since(&n.enter) < n.leave.since(&n.enter)
}

// Split records that the new block tail took over the successors of head, and
// is now its only successor.
func (d *Dominators) Split(head, tail *ir.Block) {
	if parent := d.nodes[head]; parent != nil {
		d.add(tail, parent, &parent.enter, &parent.leave)
	}
}

// Interpose records that b, which is not in the tree, took over some of the
// edges into its only successor.
func (d *Dominators) Interpose(b *ir.Block) {
	if succ := d.nodes[b.Succs()[0]]; succ != nil && d.onlyEnteredFrom(succ, b) {
		d.add(b, succ.parent, succ.enter.prev, succ.leave.next)
	} else {
		d.AddLeaf(b)
	}
}

func (d *Dominators) onlyEnteredFrom(n *domNode, pred *ir.Block) bool {
	for _, edge := range n.block.Edges() {
		if from := edge.Parent(); from != pred && !d.Dominates(n.block, from) {
			return false
		}
	}
	return true
}

// AddLeaf records that b, which is not in the tree, dominates no other block.
func (d *Dominators) AddLeaf(b *ir.Block) {
	var parent *domNode
	for _, edge := range b.Edges() {
		pred := d.nodes[edge.Parent()]
		if parent == nil {
			parent = pred
		}
		for pred != nil && !parent.contains(pred) {
			parent = parent.parent
		}
	}
	if parent != nil {
		d.add(b, parent, parent.leave.prev, &parent.leave)
	}
}

// add makes b a child of parent, and the parent of the children between two marks.
func (d *Dominators) add(b *ir.Block, parent *domNode, after, before *mark) {
	n := &domNode{block: b, parent: parent}
	n.enter.node, n.leave.node = n, n
	n.enter.insert(after)
	n.leave.insert(before.prev)
	for child := range n.children() {
		child.parent = n
	}
	d.nodes[b] = n
}

// Remove takes b, which is not the entry, out of the tree. The blocks that it
// dominated pass to its parent.
func (d *Dominators) Remove(b *ir.Block) {
	n := d.nodes[b]
	if n == nil {
		return
	}
	for child := range n.children() {
		child.parent = n.parent
	}
	n.enter.unlink()
	n.leave.unlink()
	delete(d.nodes, b)
}
