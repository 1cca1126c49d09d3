package encode

import (
	"slices"

	"github.com/irrefute/irrefute/internal/analysis"
	"github.com/irrefute/irrefute/ir"
)

// region is a block, or a loop whose first region is the block that heads it.
// Edges between regions lead forward, except those to the head of a loop from
// within. Irreducible loops fit too.
type region struct {
	block *ir.Block
	loop  []region
}

// shape is what is worked out once about a function.
type shape struct {
	regions    []region
	dominators *analysis.Dominators
	// slots numbers the instructions that are used outside their own block, and
	// homes has their blocks.
	slots map[*ir.Instr]int
	homes []*ir.Block
}

func newShape(f *ir.Function) *shape {
	if len(f.Blocks) == 1 {
		return &shape{regions: []region{{block: f.Entry()}}}
	}
	s := &shape{
		regions:    regions(analysis.ReversePostorder(f)),
		dominators: analysis.NewDominators(f), slots: map[*ir.Instr]int{},
	}
	for in := range f.Instrs() {
		if slices.ContainsFunc(in.Uses(), func(u ir.Use) bool { return u.User.Parent() != in.Parent() || u.User.Op == ir.Phi }) {
			s.slots[in] = len(s.homes)
			s.homes = append(s.homes, in.Parent())
		}
	}
	return s
}

// regions orders blocks, which are in reverse postorder, by their strongly
// connected components. Each is what its first block is reached from.
func regions(blocks []*ir.Block) []region {
	free := make(map[*ir.Block]bool, len(blocks))
	for _, b := range blocks {
		free[b] = true
	}
	var out []region
	for _, head := range blocks {
		if !free[head] {
			continue
		}
		members, body := []*ir.Block{head}, map[*ir.Block]bool{}
		delete(free, head)
		for i := 0; i < len(members); i++ {
			for _, p := range members[i].Preds() {
				if free[p] {
					members, body[p] = append(members, p), true
					delete(free, p)
				}
			}
		}
		if len(members) == 1 && !slices.Contains(head.Succs(), head) {
			out = append(out, region{block: head})
			continue
		}
		out = append(out, region{loop: append([]region{{block: head}}, regions(orderWithin(head, body))...)})
	}
	return out
}

// orderWithin returns the blocks of a loop's body in reverse postorder.
func orderWithin(head *ir.Block, body map[*ir.Block]bool) []*ir.Block {
	var order []*ir.Block
	var visit func(*ir.Block)
	visit = func(b *ir.Block) {
		for _, s := range b.Succs() {
			if body[s] {
				delete(body, s)
				visit(s)
				order = append(order, s)
			}
		}
	}
	visit(head)
	slices.Reverse(order)
	return order
}
