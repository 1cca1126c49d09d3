package standin

import (
	"slices"

	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
)

// Program returns main in a module that also has what it needs of a library, which may be nil,
// and where the intrinsics that have a model have a body. Copied instructions keep their locations.
func Program(main *ir.Function, library *ir.Module) *ir.Function {
	roots := meaning.WithStartup(main)
	isModelled := func(s ir.Symbol) bool { return needsStandIn(s) && s.(*ir.Function).IsIntrinsic() }
	if library == nil && !slices.ContainsFunc(ir.Reach(roots...), func(s ir.Symbol) bool { return isModelled(s) || hasEmptyAssembly(s) }) {
		return main
	}
	m := main.Module().Extract(roots...)
	if library != nil {
		m = link(m, library)
	}
	for _, f := range m.Functions {
		if dropEmptyAssembly(f); isModelled(f) {
			define(f)
		}
	}
	return m.Function(main.Name)
}

// link resolves the declarations of m by name, whatever linkage the library gives them.
// Where both define a name, each keeps its own: the compiler under test has touched only one.
func link(m, library *ir.Module) *ir.Module {
	roots := meaning.Startup(library)
	for s := range m.Symbols() {
		if found := library.Lookup(s.Info().Name); found != nil && s.IsDeclaration() {
			roots = append(roots, found)
		}
	}
	linked := library.Extract(roots...)
	for _, s := range slices.Collect(linked.Symbols()) {
		if own := m.Lookup(s.Info().Name); own != nil && !own.IsDeclaration() {
			linked.Rename(s, s.Info().Name+".library")
		}
	}
	linked.Include(m, "", func(_, _ ir.Symbol) bool { return true })
	linked.Release, linked.Triple, linked.Layout, linked.NamedMetadata = m.Release, m.Triple, m.Layout, m.NamedMetadata
	return linked
}
