package meaning

import (
	"slices"

	"github.com/irrefute/irrefute/internal/analysis"
	"github.com/irrefute/irrefute/ir"
)

// Reorderable returns the float instructions of the symbols that count as if they had reassoc, because
// LLVM takes a hint to vectorize a loop as leave to reorder its reductions. Which instructions form a
// reduction shows only after inlining and promotion to registers, so these are all that could.
func Reorderable(symbols []ir.Symbol) map[*ir.Instr]bool {
	var found map[*ir.Instr]bool
	var callees []ir.Symbol
	note := func(in *ir.Instr) {
		if in.Op == ir.FAdd || in.Op == ir.FSub || in.Op == ir.FMul || in.Op == ir.FDiv || in.Intrinsic() == ir.FMulAdd {
			if found == nil {
				found = map[*ir.Instr]bool{}
			}
			found[in] = true
		}
	}
	for _, b := range hintedBlocks(symbols) {
		for in := range b.Instrs() {
			if note(in); in.CalledFunction() != nil {
				callees = append(callees, in.CalledFunction())
			}
		}
	}
	if callees == nil {
		return found
	}
	for _, s := range ir.Reach(callees...) {
		if f, ok := s.(*ir.Function); ok {
			for in := range f.Instrs() {
				note(in)
			}
		}
	}
	return found
}

// hintedBlocks returns the blocks of the loops that allow reordering.
func hintedBlocks(symbols []ir.Symbol) (blocks []*ir.Block) {
	for _, s := range symbols {
		f, ok := s.(*ir.Function)
		if !ok || !slices.ContainsFunc(f.Blocks, func(b *ir.Block) bool { return allowsReordering(b.Terminator()) }) {
			continue
		}
		for _, l := range analysis.NewLoops(analysis.NewDominators(f)).All() {
			if slices.ContainsFunc(l.Header.Edges(), func(edge *ir.Instr) bool { return l.Contains(edge.Parent()) && allowsReordering(edge) }) {
				blocks = slices.AppendSeq(blocks, l.Blocks())
			}
		}
	}
	return blocks
}

func allowsReordering(edge *ir.Instr) bool {
	loop := edge.Metadata.Find(ir.MetaLoop)
	return loop != nil && slices.ContainsFunc(loop.Fields, func(field ir.Field) bool {
		hint, ok := field.Value.(*ir.Node)
		if !ok || hint.Kind != "" || len(hint.Fields) != 2 {
			return false
		}
		name, _ := hint.Fields[0].Value.(ir.MetadataString)
		if name != "llvm.loop.vectorize.enable" && name != "llvm.loop.vectorize.width" {
			return false
		}
		value, ok := ir.BitsOf(hint.ValueAt(1))
		return ok && (value.Clamp(2) == 2 || name == "llvm.loop.vectorize.enable" && !value.IsZero())
	})
}
