package analysis

import (
	"iter"
	"slices"

	"github.com/irrefute/irrefute/ir"
)

// Loops is the forest of a function's natural loops. A cycle that can be
// entered at two blocks is not a loop, and neither is an unreachable one.
type Loops struct {
	all       []*Loop // each after the loops inside it
	innermost map[*ir.Block]*Loop
}

// Loop is a header with every block that reaches one of its back edges
// without passing it.
type Loop struct {
	// Header dominates the loop. Whoever rotates the loop sets it.
	Header *ir.Block
	// Parent is the loop around this one, or nil.
	Parent *Loop

	forest      *Loops
	own         []*ir.Block // in no inner loop; may hold blocks that were removed
	first, last int         // forest.all[first:last+1] is the nest, ending with this loop
}

// NewLoops finds the loops of the function whose dominator tree is dom.
func NewLoops(dom *Dominators) *Loops {
	loops := &Loops{innermost: map[*ir.Block]*Loop{}}
	blocks := dom.Preorder()
	var found []*Loop
	outermost := map[*Loop]*Loop{}
	for _, header := range slices.Backward(blocks) {
		var latches []*ir.Block
		for _, edge := range header.Edges() {
			if from := edge.Parent(); dom.Reachable(from) && dom.Dominates(header, from) {
				latches = append(latches, from)
			}
		}
		if len(latches) > 0 {
			l := &Loop{Header: header, forest: loops}
			l.claim(latches, dom, outermost)
			found = append(found, l)
		}
	}
	for _, b := range blocks {
		if l := loops.innermost[b]; l != nil {
			l.own = append(l.own, b)
		}
	}
	loops.number(found)
	return loops
}

// claim walks back from the latches to the header, and takes the blocks and
// the finished loops that it meets. outermost is a union-find forest of loops.
func (l *Loop) claim(work []*ir.Block, dom *Dominators, outermost map[*Loop]*Loop) {
	innermost := l.forest.innermost
	innermost[l.Header] = l
	for len(work) > 0 {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		switch inner := findRoot(innermost[b], outermost); {
		case inner == l || !dom.Reachable(b):
			continue
		case inner == nil:
			innermost[b] = l
		default:
			inner.Parent, outermost[inner] = l, l
			b = inner.Header
		}
		for _, edge := range b.Edges() {
			work = append(work, edge.Parent())
		}
	}
}

func findRoot(l *Loop, above map[*Loop]*Loop) *Loop {
	for above[l] != nil {
		if skip := above[above[l]]; skip != nil {
			above[l] = skip
		}
		l = above[l]
	}
	return l
}

// number lays the loops out in postorder. In found, inner loops come first.
func (ls *Loops) number(found []*Loop) {
	size := map[*Loop]int{}
	for _, l := range found {
		size[l]++
		size[l.Parent] += size[l]
	}
	ls.all = make([]*Loop, len(found))
	free := map[*Loop]int{}
	for _, l := range slices.Backward(found) {
		l.first = free[l.Parent]
		l.last = l.first + size[l] - 1
		free[l], free[l.Parent] = l.first, l.last+1
		ls.all[l.last] = l
	}
}

// All returns the loops, each after those inside it. The slice is read-only.
func (ls *Loops) All() []*Loop { return ls.all }

// Of returns the innermost loop that contains b, or nil.
func (ls *Loops) Of(b *ir.Block) *Loop { return ls.innermost[b] }

// Add records that the new block b is in the loop l, or in none if l is nil.
func (ls *Loops) Add(b *ir.Block, l *Loop) {
	if l != nil {
		ls.innermost[b] = l
		l.own = append(l.own, b)
	}
}

// Remove records that b, which is no header, is gone.
func (ls *Loops) Remove(b *ir.Block) { delete(ls.innermost, b) }

// Contains reports whether b is in the loop, or in one inside it.
func (l *Loop) Contains(b *ir.Block) bool {
	inner := l.forest.innermost[b]
	return inner != nil && l.first <= inner.last && inner.last <= l.last
}

// Blocks yields the blocks of the loop and of those inside it.
func (l *Loop) Blocks() iter.Seq[*ir.Block] {
	return func(yield func(*ir.Block) bool) {
		for _, inner := range slices.Backward(l.forest.all[l.first : l.last+1]) {
			for _, b := range inner.own {
				if l.forest.innermost[b] == inner && !yield(b) {
					return
				}
			}
		}
	}
}

// Preheader returns the block outside the loop that has the only edge into it
// and no other successor, or nil.
func (l *Loop) Preheader() *ir.Block {
	if b := l.solePred(false); b != nil && b.Last().Op == ir.Br && len(b.Succs()) == 1 {
		return b
	}
	return nil
}

// Latch returns the block that has the loop's only back edge, or nil.
func (l *Loop) Latch() *ir.Block { return l.solePred(true) }

func (l *Loop) solePred(inside bool) *ir.Block {
	var sole *ir.Block
	for _, edge := range l.Header.Edges() {
		if l.Contains(edge.Parent()) == inside {
			if sole != nil {
				return nil
			}
			sole = edge.Parent()
		}
	}
	return sole
}
