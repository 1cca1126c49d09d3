package meaning

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
)

// The variables that list the functions which run before main, and after it.
const (
	ConstructorList = "llvm.global_ctors"
	DestructorList  = "llvm.global_dtors"
)

// Constructors returns those that m defines, in the order in which they run.
func Constructors(m *ir.Module) []*ir.Function { return listed(m.Global(ConstructorList)) }

// Destructors returns those that m defines, in the reverse of the order in which they run.
func Destructors(m *ir.Module) []*ir.Function { return listed(m.Global(DestructorList)) }

// WithStartup returns s, and the lists of constructors and destructors that its module has.
func WithStartup(s ir.Symbol) []ir.Symbol {
	roots := []ir.Symbol{s}
	for _, name := range []string{ConstructorList, DestructorList} {
		if list := s.Info().Module().Lookup(name); list != nil {
			roots = append(roots, list)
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
