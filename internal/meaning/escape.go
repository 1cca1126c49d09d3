package meaning

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
)

// Escaping returns the internal definitions whose address may get to code
// outside m, each with a symbol that lets it out. A pass must keep what they mean.
func Escaping(m *ir.Module) map[*ir.Function]ir.Symbol {
	if !slices.ContainsFunc(m.Functions, func(f *ir.Function) bool { return f.Linkage.IsLocal() }) {
		return nil
	}
	found := map[*ir.Function]ir.Symbol{}
	var note func(v ir.Value, by ir.Symbol)
	note = func(v ir.Value, by ir.Symbol) {
		switch v := v.(type) {
		case *ir.Function:
			if v.Linkage.IsLocal() && found[v] == nil && by != v {
				found[v] = by
			}
		case *ir.Const:
			for _, part := range v.Operands() {
				if v.Kind != ir.BlockAddressConst {
					note(part, by)
				}
			}
		}
	}
	for _, g := range m.Globals {
		if g.Linkage != ir.Appending || g.Name == ConstructorList || g.Name == DestructorList {
			note(g.Init, g)
		}
	}
	for _, a := range m.Aliases {
		if !a.Linkage.IsLocal() {
			note(a.Target, a)
		}
	}
	for _, f := range m.Functions {
		for in := range f.Instrs() {
			for _, v := range handedOn(in) {
				note(v, f)
			}
		}
	}
	return found
}

// handedOn returns the operands of which an instruction may let others have a copy.
func handedOn(in *ir.Instr) []ir.Value {
	switch {
	case in.Op == ir.ICmp:
		return nil
	case in.Call == nil:
		return in.Args()
	}
	if f := in.CalledFunction(); f != nil && (f.IsIntrinsic() || f.Metadata.Find("callback") != nil) {
		return nil
	}
	return in.CallArgs()
}

// Roots returns what a module must have for a pass to keep the meaning of f:
// f itself and, if it is internal, a visible symbol through which it escapes. A program also has its constructors.
func Roots(f *ir.Function) []ir.Symbol {
	roots := []ir.Symbol{f}
	if f.Name == "main" {
		return WithStartup(f)
	} else if !f.Linkage.IsLocal() {
		return roots
	}
	by := Escaping(f.Module())[f]
	for s := range f.Module().Symbols() {
		if by != nil && !s.Info().Linkage.IsDiscardable() && slices.Contains(ir.Reach(s), by) {
			return append(roots, s)
		}
	}
	return roots
}
