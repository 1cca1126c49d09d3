package cfg

import (
	"slices"

	"github.com/irrefute/irrefute/combine/internal/debuginfo"
	"github.com/irrefute/irrefute/combine/internal/instr"
	"github.com/irrefute/irrefute/ir"
)

// SplitBlock moves at, which is neither a phi nor a pad, and all that follows
// it to a new block, which the old one then jumps to.
func (g *Graph) SplitBlock(at *ir.Instr, name string) *ir.Block {
	head, tail := at.Parent(), g.Func.NewBlock(name)
	g.Place(head, tail)
	moveTail(at, tail)
	debuginfo.Inherit(ir.AtEnd(head).Br(tail), at)
	if g.dom != nil {
		g.dom.Split(head, tail)
	}
	if g.loops != nil {
		g.loops.Add(tail, g.loops.Of(head))
	}
	return tail
}

// MergeIntoPred appends b to its only predecessor, if that just jumps to b.
func (g *Graph) MergeIntoPred(b *ir.Block) bool {
	pred := SolePred(b)
	if pred == nil || pred == b || JumpTarget(pred) != b || g.Pinned(b) {
		return false
	}
	for phi := range b.Phis() {
		instr.Replace(phi, phi.Arg(0))
	}
	debuginfo.Lead(b.First(), pred.Last())
	pred.Last().Erase()
	moveTail(b.First(), pred)
	if g.dom != nil {
		g.dom.Remove(b)
	}
	if g.loops != nil {
		g.loops.Remove(b)
	}
	return true
}

// moveTail appends first and the rest of its block to another block, and tells
// the phis of the successors.
func moveTail(first *ir.Instr, to *ir.Block) {
	from := first.Parent()
	for in := first; in != nil; {
		next := in.Next()
		to.Append(in)
		in = next
	}
	for _, succ := range Distinct(to.Succs()) {
		for phi := range succ.Phis() {
			for i, pred := range phi.Incoming() {
				if pred == from {
					phi.SetIncoming(i, to)
				}
			}
		}
	}
}

// Distinct returns the blocks in their order, without repeats. The result is read-only.
func Distinct(blocks []*ir.Block) []*ir.Block {
	if len(blocks) < 2 || len(blocks) == 2 && blocks[0] != blocks[1] {
		return blocks
	}
	seen := make(map[*ir.Block]bool, len(blocks))
	return slices.DeleteFunc(slices.Clone(blocks), func(b *ir.Block) bool {
		repeated := seen[b]
		seen[b] = true
		return repeated
	})
}

// DropInputs removes from the phis of b the entry for one edge from pred.
func DropInputs(b, pred *ir.Block) {
	for phi := range b.Phis() {
		phi.RemoveIncoming(slices.Index(phi.Incoming(), pred))
	}
}

// Jump replaces a terminator with a jump to one of its successors.
func Jump(term *ir.Instr, to *ir.Block) {
	kept := slices.Index(term.Succs(), to)
	for i, succ := range term.Succs() {
		if i != kept {
			DropInputs(succ, term.Parent())
		}
	}
	ReplaceTerminator(term, ir.Before(term).Br(to))
}

// ReplaceTerminator erases old in favour of the terminator that was built just
// before it, which takes its place in the source and in a loop's description.
func ReplaceTerminator(old, term *ir.Instr) {
	debuginfo.Lead(debuginfo.Inherit(term, old), old)
	if loop := old.Metadata.Find(ir.MetaLoop); loop != nil && len(term.Succs()) > 0 {
		term.Metadata = term.Metadata.With(ir.MetaLoop, loop)
	}
	old.Erase()
}

// Truncate replaces from, and the rest of its block, with unreachable.
func Truncate(from *ir.Instr) {
	b := from.Parent()
	for _, succ := range b.Succs() {
		DropInputs(succ, b)
	}
	for b.Last() != from {
		b.Last().Erase()
	}
	ReplaceTerminator(from, ir.Before(from).Unreachable())
}

// HoistAlloca moves an alloca of constant size to the entry block. Each time that
// its old place is reached it must be uninitialized anew, as a fresh one would
// be, so its life is marked as starting there, unless it has marks of its own.
func HoistAlloca(alloca *ir.Instr) (marked bool) {
	marked = !instr.HasLifetime(alloca) && !alloca.Flags.Has(ir.SwiftErrorSlot)
	if marked {
		ir.Before(alloca).Intrinsic(ir.LifetimeStart, ir.Void, alloca)
	}
	debuginfo.Move(alloca, alloca.Parent().Parent().Entry().First())
	return marked
}

// EraseBlock empties a block that has no predecessor, for Tidy to remove. One
// whose address is taken must stay, and is left with just an unreachable.
func (g *Graph) EraseBlock(b *ir.Block) {
	Truncate(b.First())
	if !g.Pinned(b) {
		b.First().Erase()
	}
}
