package check

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
)

// wasDiscarded reports whether out lacks a definition that other modules may
// have too. An optimizer drops such a one once it has inlined all its calls.
func wasDiscarded(f *ir.Function, out *ir.Module) bool {
	kept := out.Function(f.Name)
	return f.Linkage.IsDiscardable() && !f.Linkage.IsLocal() && f.DLLStorage == "" && (kept == nil || kept.IsDeclaration())
}

// keeping returns a copy of the batch with just the named units, which an
// optimizer then has to keep. Each gets the linkage that allows just what its own
// does, but for dropping it; unlike a list of used symbols, that survives reduction.
func (b batch) keeping(names map[string]bool) batch {
	kept := b.only(slices.DeleteFunc(slices.Clone(b.units), func(f *ir.Function) bool { return !names[f.Name] })...)
	for _, f := range kept.units {
		if f.Linkage.IsInterposable() {
			f.Linkage = ir.WeakAny
		} else {
			f.Linkage = ir.WeakODR
		}
	}
	return kept
}
