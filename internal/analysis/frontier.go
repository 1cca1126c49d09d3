package analysis

import (
	"cmp"
	"slices"

	"github.com/irrefute/irrefute/ir"
)

// Frontiers gives, for each block, the blocks where its dominance ends: those
// that it does not strictly dominate, though it dominates a predecessor.
type Frontiers map[*ir.Block][]*ir.Block

// Frontiers computes the dominance frontiers. Updates of d do not reach them.
func (d *Dominators) Frontiers() Frontiers {
	frontiers := Frontiers{}
	for _, join := range d.Preorder() {
		top := d.nodes[join].parent
		for _, edge := range join.Edges() {
			for n := d.nodes[edge.Parent()]; n != nil && n != top; n = n.parent {
				known := frontiers[n.block]
				if len(known) > 0 && known[len(known)-1] == join {
					break
				}
				frontiers[n.block] = append(known, join)
			}
		}
	}
	return frontiers
}

// Iterated returns the blocks that need a phi for a variable that is assigned
// in the given blocks.
func (f Frontiers) Iterated(blocks []*ir.Block) map[*ir.Block]bool {
	joins := map[*ir.Block]bool{}
	work := slices.Clone(blocks)
	for i := 0; i < len(work); i++ {
		for _, join := range f[work[i]] {
			if !joins[join] {
				joins[join] = true
				work = append(work, join)
			}
		}
	}
	return joins
}

// Nearest returns a function that finds, in logarithmic time, the nearest of
// the given blocks that dominates the reachable block b, or nil if none does.
// It holds until the tree is updated.
func (d *Dominators) Nearest(among []*ir.Block) func(b *ir.Block) *ir.Block {
	var marks []*mark
	for _, b := range among {
		if n := d.nodes[b]; n != nil {
			marks = append(marks, &n.enter, &n.leave)
		}
	}
	inOrder := func(a, b *mark) int { return cmp.Compare(a.since(&d.root.enter), b.since(&d.root.enter)) }
	slices.SortFunc(marks, inOrder)
	marks = slices.Compact(marks)

	// inside[i] is the answer for the stretch of the tour that ends at marks[i].
	inside, open := []*ir.Block{nil}, []*ir.Block{nil}
	for _, m := range marks {
		if m == &m.node.enter {
			open = append(open, m.node.block)
		} else {
			open = open[:len(open)-1]
		}
		inside = append(inside, open[len(open)-1])
	}
	return func(b *ir.Block) *ir.Block {
		i, _ := slices.BinarySearchFunc(marks, &d.nodes[b].leave, inOrder)
		return inside[i]
	}
}
