package standin

import (
	"slices"

	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
)

// isReplaceable reports whether s is code in whose place the linker or the loader may put any other.
func isReplaceable(s ir.Symbol) bool {
	switch s := s.(type) {
	case *ir.Function:
		// LLVM inlines a function that asks for it, whatever its linkage.
		return !s.IsDeclaration() && meaning.Replaceable(s) && !s.Attrs.Has(ir.AttrAlwaysInline)
	case *ir.Alias:
		return s.IFunc || meaning.Replaceable(s)
	}
	return false
}

// forget turns what may be replaced into declarations, except for the entries.
func forget(m *ir.Module, entries ...*ir.Function) {
	for _, f := range m.Functions {
		if isReplaceable(f) && !slices.Contains(entries, f) {
			f.DropBody()
		}
	}
	declared := ir.NewMapping()
	for _, a := range slices.Clone(m.Aliases) {
		if !isReplaceable(a) {
			continue
		}
		name := a.Name
		m.Remove(func(s ir.Symbol) bool { return s == a })
		var s ir.Symbol = ir.NewGlobal(name, a.ValueType, nil)
		if a.ValueType.Kind == ir.FuncKind {
			s = ir.NewFunction(name, a.ValueType)
		}
		s.Info().Ty = a.Ty
		m.Add(s)
		declared.Values[a] = s
	}
	if len(declared.Values) > 0 {
		substitute(m, declared)
	}
}

func substitute(m *ir.Module, with *ir.Mapping) {
	for s := range m.Symbols() {
		for _, slot := range ir.Slots(s) {
			*slot = with.Value(*slot)
		}
	}
	for _, f := range m.Functions {
		for in := range f.Instrs() {
			for i, arg := range in.Args() {
				if ir.IsConstant(arg) {
					in.SetArg(i, with.Value(arg))
				}
			}
		}
	}
}

// lend gives the source's declaration the attributes of the target's, since
// LLVM knows those of intrinsics and library functions, and writes them out.
// It reports whether that added any.
func lend(source, target *ir.Function) (added bool) {
	if target == nil || !target.IsDeclaration() || !ir.SameShape(source.Sig, target.Sig) {
		return false
	}
	take := func(own *ir.Attrs, given ir.Attrs) {
		for _, a := range given {
			if old := own.Find(a.Kind); source.IsIntrinsic() || old == nil || old.Memory != a.Memory {
				*own, added = own.With(a), true
			}
		}
	}
	take(&source.Attrs, target.Attrs)
	take(&source.RetAttrs, target.RetAttrs)
	for i, p := range source.Params {
		take(&p.Attrs, target.Params[i].Attrs)
	}
	return added
}
