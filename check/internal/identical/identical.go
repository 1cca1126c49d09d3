// Package identical decides whether two functions, with all that they reach,
// are the same but for names of locals, spellings and debug information. A yes
// is a proof of refinement, so whatever could have a meaning is compared.
package identical

import (
	"slices"

	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// Functions reports whether a and b are identical. They may have different names.
func Functions(a, b *ir.Function) bool {
	am, bm := a.Module(), b.Module()
	if am.Layout.String() != bm.Layout.String() || !slices.Equal(am.Asm, bm.Asm) {
		return false
	}
	c := &comparison{root: [2]*ir.Function{a, b}, layout: am.Layout, same: map[ir.Value]ir.Value{}}
	if !c.function(a, b) || am != bm && (meaning.Breach(a, b) != "" || !c.attachments(a.Metadata, b.Metadata)) {
		return false
	}
	for i := 0; i < len(c.pending); i++ { //nolint:intrange // the list grows
		if !c.symbol(c.pending[i][0], c.pending[i][1]) {
			return false
		}
	}
	return true
}

type comparison struct {
	root    [2]*ir.Function
	layout  *ir.Layout
	same    map[ir.Value]ir.Value // the counterparts of a's locals, blocks and symbols
	pending [][2]ir.Symbol        // taken to be the same, and still to be compared
	nodes   map[[2]*ir.Node]bool
}

func (c *comparison) symbol(a, b ir.Symbol) bool {
	ai, bi := a.Info(), b.Info()
	if ai.Linkage != bi.Linkage || ai.Align != bi.Align || ai.Section != bi.Section ||
		ai.ThreadLocal != bi.ThreadLocal || ai.Unnamed != bi.Unnamed || !c.attachments(ai.Metadata, bi.Metadata) ||
		meaning.Replaceable(a) != meaning.Replaceable(b) || meaning.Breach(a, b) != "" {
		return false
	}
	switch a := a.(type) {
	case *ir.Function:
		b, ok := b.(*ir.Function)
		// LLVM gives an intrinsic its attributes itself, whatever the declaration says.
		return ok && (a.IsIntrinsic() || a == c.root[0] && b == c.root[1] || c.function(a, b))
	case *ir.Global:
		b, ok := b.(*ir.Global)
		return ok && ir.SameShape(a.ValueType, b.ValueType) && a.Constant == b.Constant &&
			a.ExternallyInitialized == b.ExternallyInitialized && sameAttrs(a.Attrs, b.Attrs) && c.value(a.Init, b.Init)
	case *ir.Alias:
		b, ok := b.(*ir.Alias)
		return ok && a.IFunc == b.IFunc && c.value(a.Target, b.Target)
	}
	return false
}

func (c *comparison) function(a, b *ir.Function) bool {
	if len(a.Blocks) != len(b.Blocks) || !ir.SameShape(a.Sig, b.Sig) || a.Conv != b.Conv || a.GC != b.GC ||
		!sameAttrs(a.Attrs, b.Attrs) || !sameAttrs(a.RetAttrs, b.RetAttrs) {
		return false
	}
	for i, p := range a.Params {
		if !sameAttrs(p.Attrs, b.Params[i].Attrs) {
			return false
		}
		c.same[p] = b.Params[i]
	}
	var pairs [][2]*ir.Instr
	for i, block := range a.Blocks {
		c.same[block] = b.Blocks[i]
		x, y := skipDebug(block.First()), skipDebug(b.Blocks[i].First())
		for ; x != nil && y != nil && x.Op == y.Op; x, y = skipDebug(x.Next()), skipDebug(y.Next()) {
			c.same[x] = y
			pairs = append(pairs, [2]*ir.Instr{x, y})
		}
		if x != nil || y != nil {
			return false
		}
	}
	return c.value(a.Personality, b.Personality) && c.value(a.Prefix, b.Prefix) && c.value(a.Prologue, b.Prologue) &&
		!slices.ContainsFunc(pairs, func(p [2]*ir.Instr) bool { return !c.instr(p[0], p[1]) })
}

func skipDebug(in *ir.Instr) *ir.Instr {
	for in != nil && in.Intrinsic().IsDebug() {
		in = in.Next()
	}
	return in
}

func (c *comparison) instr(a, b *ir.Instr) bool {
	if a.Op != b.Op || a.Pred != b.Pred || flags(a) != flags(b) || c.align(a) != c.align(b) ||
		!ir.SameShape(a.Type(), b.Type()) || !ir.SameShape(a.ElemType, b.ElemType) || !slices.Equal(a.Indices, b.Indices) ||
		!bothNilOr(a.Atomic, b.Atomic, func(a, b ir.Atomic) bool { return a == b }) ||
		!bothNilOr(a.InRange, b.InRange, sameRange) || !bothNilOr(a.Call, b.Call, sameCall) ||
		!c.attachments(a.Metadata, b.Metadata) {
		return false
	}
	sameBlock := func(a, b *ir.Block) bool { return c.same[a] == b }
	if !slices.EqualFunc(a.Succs(), b.Succs(), sameBlock) || a.Op == ir.Phi && !slices.EqualFunc(a.Incoming(), b.Incoming(), sameBlock) {
		return false
	}
	// The roots may each call themselves, but their addresses are not the same.
	if a.Call != nil && a.Callee() == c.root[0] && b.Callee() == c.root[1] {
		return slices.EqualFunc(a.Args()[:len(a.Args())-1], b.Args()[:len(b.Args())-1], c.value)
	}
	return slices.EqualFunc(a.Args(), b.Args(), c.value)
}

func flags(in *ir.Instr) ir.Flags {
	if in.Flags.Has(ir.InBounds) {
		return in.Flags | ir.NUSW
	}
	return in.Flags
}

// align returns the alignment that LLVM's reader fills in where none is written.
func (c *comparison) align(in *ir.Instr) uint64 {
	if in.Align == 0 {
		switch in.Op {
		case ir.Alloca:
			return c.layout.PreferredAlign(in.ElemType)
		case ir.Load, ir.Store:
			return c.layout.Align(in.AccessType())
		case ir.CmpXchg, ir.AtomicRMW:
			return c.layout.StoreSize(in.AccessType())
		}
	}
	return in.Align
}

func bothNilOr[T ir.Atomic | ir.CallInfo | num.Range](a, b *T, same func(a, b T) bool) bool {
	return a == b || a != nil && b != nil && same(*a, *b)
}

func sameCall(a, b ir.CallInfo) bool {
	for i := range max(len(a.ArgAttrs), len(b.ArgAttrs)) {
		if !sameAttrs(a.Arg(i), b.Arg(i)) {
			return false
		}
	}
	return ir.SameShape(a.Sig, b.Sig) && a.Conv == b.Conv && a.Tail == b.Tail && slices.Equal(a.Bundles, b.Bundles) &&
		sameAttrs(a.Attrs, b.Attrs) && sameAttrs(a.RetAttrs, b.RetAttrs)
}
