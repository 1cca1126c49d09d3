// Package analysis answers questions about the control flow of a function.
// An analysis describes the function as it was when it was computed, unless
// it is told of each change.
package analysis

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
)

// ReversePostorder returns the blocks that the entry reaches, each before its
// successors except along back edges.
func ReversePostorder(f *ir.Function) []*ir.Block {
	if len(f.Blocks) == 1 {
		return []*ir.Block{f.Entry()}
	}
	type visit struct {
		block *ir.Block
		left  int // successors still to try, last first
	}
	order := make([]*ir.Block, 0, len(f.Blocks))
	seen := make(map[*ir.Block]bool, len(f.Blocks))
	seen[f.Entry()] = true
	stack := []visit{{f.Entry(), len(f.Entry().Succs())}}
	for len(stack) > 0 {
		top := &stack[len(stack)-1]
		if top.left == 0 {
			order = append(order, top.block)
			stack = stack[:len(stack)-1]
			continue
		}
		top.left--
		if succ := top.block.Succs()[top.left]; !seen[succ] {
			seen[succ] = true
			stack = append(stack, visit{succ, len(succ.Succs())})
		}
	}
	slices.Reverse(order)
	return order
}
