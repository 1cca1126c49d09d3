package ir

import "iter"

// Block is a basic block.
type Block struct {
	Name string // empty if the block is only numbered

	parent      *Function
	first, last *Instr
	edges       []*Instr // the terminators that lead here, once for each edge
	edgeSuccs   []int32  // which of its successors each of those is
}

// Type returns the type label.
func (*Block) Type() *Type { return Label }

// Parent returns the block's function.
func (b *Block) Parent() *Function { return b.parent }

// First returns the first instruction, or nil.
func (b *Block) First() *Instr { return b.first }

// Last returns the last instruction, or nil.
func (b *Block) Last() *Instr { return b.last }

// Terminator returns the last instruction if it ends the block, else nil.
func (b *Block) Terminator() *Instr {
	if b.last != nil && b.last.Op.IsTerminator() {
		return b.last
	}
	return nil
}

// FirstNonPhi returns the first instruction after the phis, or nil.
func (b *Block) FirstNonPhi() *Instr {
	in := b.first
	for in != nil && in.Op == Phi {
		in = in.next
	}
	return in
}

// Instrs yields the instructions in order. The loop's body may erase or move
// the one that it was given.
func (b *Block) Instrs() iter.Seq[*Instr] {
	return func(yield func(*Instr) bool) {
		for in := b.first; in != nil; {
			next := in.next
			if !yield(in) {
				return
			}
			in = next
		}
	}
}

// Phis yields the leading phis, as Instrs does.
func (b *Block) Phis() iter.Seq[*Instr] {
	return func(yield func(*Instr) bool) {
		for in := range b.Instrs() {
			if in.Op != Phi || !yield(in) {
				return
			}
		}
	}
}

// Succs returns the successors, one for each edge. The slice is read-only.
func (b *Block) Succs() []*Block {
	if b.last == nil {
		return nil
	}
	return b.last.Succs()
}

// Edges returns the terminators that lead here, one for each edge. The slice
// is valid until an edge changes.
func (b *Block) Edges() []*Instr { return b.edges }

// Preds returns the predecessors, one for each edge, in a new slice.
func (b *Block) Preds() []*Block {
	preds := make([]*Block, len(b.edges))
	for i, edge := range b.edges {
		preds[i] = edge.parent
	}
	return preds
}

// Append moves in to the end of the block.
func (b *Block) Append(in *Instr) { b.Insert(in, nil) }

// Insert moves in to just before another of the block's instructions, or to
// the end if that is nil.
func (b *Block) Insert(in, before *Instr) {
	in.Detach()
	in.parent, in.next = b, before
	if before != nil {
		in.prev, before.prev = before.prev, in
	} else {
		in.prev, b.last = b.last, in
	}
	if in.prev != nil {
		in.prev.next = in
	} else {
		b.first = in
	}
}
