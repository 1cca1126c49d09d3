package meaning

import (
	"slices"
	"strings"

	"github.com/irrefute/irrefute/ir"
)

// The variables that list the functions which run before main, and after it.
const (
	ConstructorList = "llvm.global_ctors"
	DestructorList  = "llvm.global_dtors"
)

// Constructors returns those that m defines, in the order in which they run.
func Constructors(m *ir.Module) []*ir.Function { return listed(m.Global(ConstructorList)) }

// Initializers returns all that runs before main: first what a library has put in the section for that, and then the constructors.
func Initializers(m *ir.Module) (all []*ir.Function) {
	for _, g := range m.Globals {
		if f := initializer(g); f != nil {
			all = append(all, f)
		}
	}
	return append(all, Constructors(m)...)
}

func initializer(g *ir.Global) *ir.Function {
	if f, ok := g.Init.(*ir.Function); ok && strings.HasPrefix(g.Section, ".init_array") && !f.IsDeclaration() {
		return f
	}
	return nil
}

// LibraryAttr marks the functions that a whole program has from its language's library.
const LibraryAttr ir.AttrKind = "irrefute.library"

// Destructors returns those that m defines, in the reverse of the order in which they run.
func Destructors(m *ir.Module) []*ir.Function { return listed(m.Global(DestructorList)) }

// WithStartup returns s, and the variables of its module that name what runs before and after main.
func WithStartup(s ir.Symbol) []ir.Symbol {
	return append([]ir.Symbol{s}, Startup(s.Info().Module())...)
}

// Startup returns the variables that name what runs before and after main.
func Startup(m *ir.Module) (roots []ir.Symbol) {
	for _, g := range m.Globals {
		if g.Name == ConstructorList || g.Name == DestructorList || initializer(g) != nil {
			roots = append(roots, g)
		}
	}
	return roots
}

func listed(g *ir.Global) (all []*ir.Function) {
	if g == nil {
		return nil
	}
	list, ok := g.Init.(*ir.Const)
	if !ok {
		return nil
	}
	entries := slices.DeleteFunc(slices.Clone(list.Elems), func(v ir.Value) bool {
		entry, ok := v.(*ir.Const)
		return !ok || len(entry.Elems) < 2
	})
	slices.SortStableFunc(entries, func(a, b ir.Value) int {
		x, _ := ir.BitsOf(a.(*ir.Const).Elems[0])
		y, _ := ir.BitsOf(b.(*ir.Const).Elems[0])
		return x.Big().Cmp(y.Big())
	})
	for _, entry := range entries {
		if f, ok := entry.(*ir.Const).Elems[1].(*ir.Function); ok && !f.IsDeclaration() && f.Name != "" && len(f.Params) == 0 {
			all = append(all, f)
		}
	}
	return all
}
