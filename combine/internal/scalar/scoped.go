package scalar

import (
	"hash/maphash"
	"iter"
	"slices"

	"github.com/irrefute/irrefute/internal/analysis"
	"github.com/irrefute/irrefute/ir"
)

// scoped is a table of instructions, each visible in the blocks that some block
// dominates. It must be used in a preorder of the dominator tree, where an entry
// that is out of scope once stays so, and can be dropped when it is next met.
type scoped[K comparable] struct {
	dom     *analysis.Dominators
	entries map[K][]scopedEntry
}

type scopedEntry struct {
	scope *ir.Block
	in    *ir.Instr
}

func newScoped[K comparable](dom *analysis.Dominators) scoped[K] {
	return scoped[K]{dom, map[K][]scopedEntry{}}
}

func (s scoped[K]) add(key K, scope *ir.Block, in *ir.Instr) {
	s.entries[key] = append(s.inScope(key, scope), scopedEntry{scope, in})
}

// visible yields the entries for key that b can see, the latest first.
func (s scoped[K]) visible(key K, b *ir.Block) iter.Seq2[*ir.Block, *ir.Instr] {
	return func(yield func(*ir.Block, *ir.Instr) bool) {
		for _, e := range slices.Backward(s.inScope(key, b)) {
			if !yield(e.scope, e.in) {
				return
			}
		}
	}
}

func (s scoped[K]) inScope(key K, b *ir.Block) []scopedEntry {
	entries := s.entries[key]
	for len(entries) > 0 && !s.dom.Dominates(entries[len(entries)-1].scope, b) {
		entries = entries[:len(entries)-1]
		s.entries[key] = entries
	}
	return entries
}

// The seed decides which entries share a key, and never what a pass does.
var seed = maphash.MakeSeed()

// hashInstr gives the same for twins, whatever the order of their operands.
func hashInstr(in *ir.Instr) uint64 {
	type operation struct {
		op        ir.Opcode
		pred      ir.Predicate
		typ, elem *ir.Type
	}
	sum := maphash.Comparable(seed, operation{in.Op, min(in.Pred, in.Pred.Swapped()), in.Type(), in.ElemType})
	for _, arg := range in.Args() {
		sum += hashValue(arg)
	}
	for i, index := range in.Indices {
		sum += maphash.Comparable(seed, [2]int{i, index})
	}
	return sum
}

// hashValue gives the same for values that are ir.SameValue.
func hashValue(v ir.Value) uint64 {
	k, ok := v.(*ir.Const)
	switch {
	case !ok:
		return maphash.Comparable(seed, v)
	case k.Kind == ir.IntConst || k.Kind == ir.FloatConst:
		return maphash.Comparable(seed, [2]uint64{k.Bits.Uint64(), uint64(k.Bits.BitLen())})
	case k.Kind == ir.ExprConst:
		return hashInstr(k.Expr)
	}
	sum := maphash.String(seed, k.Bytes)
	for _, elem := range k.Elems {
		sum = 31*sum + hashValue(elem)
	}
	return sum
}
