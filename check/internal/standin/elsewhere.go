package standin

import "github.com/irrefute/irrefute/ir"

// isDropped reports whether s is the copy of a definition that is elsewhere, of which the target has kept only a declaration.
func isDropped(s ir.Symbol, target *ir.Module) bool {
	if s.Info().Linkage != ir.AvailableExternally {
		return false
	}
	declared := target.Lookup(s.Info().Name)
	return declared != nil && declared.IsDeclaration()
}

// restoreDropped gives the target the source's copies of definitions again, since those still say what the symbols mean.
func restoreDropped(from, to *ir.Module) {
	const suffix = ".irrefute.restored"
	var dropped []ir.Symbol
	for s := range from.Symbols() {
		if isDropped(s, to) {
			dropped = append(dropped, s)
		}
	}
	if dropped == nil {
		return
	}
	part := from.Extract(dropped...)
	to.Include(part, suffix, func(_, other ir.Symbol) bool { return !other.Info().Linkage.IsLocal() && !isDropped(other, to) })
	defined := ir.NewMapping()
	for s := range part.Symbols() {
		name := s.Info().Name
		copied := to.Lookup(name + suffix)
		if copied == nil || s.Info().Linkage.IsLocal() {
			continue
		}
		if declared := to.Lookup(name); declared != nil {
			takeClaims(copied, declared)
			to.Remove(func(s ir.Symbol) bool { return s == declared })
			defined.Values[declared] = copied
		}
		to.Rename(copied, name)
	}
	substitute(to, defined)
}

// takeClaims has a definition promise what the declaration did that it replaces, so that this is checked.
func takeClaims(defined, declared ir.Symbol) {
	switch own := defined.(type) {
	case *ir.Global:
		if other, ok := declared.(*ir.Global); ok {
			own.Constant, own.Align = other.Constant, other.Align
		}
	case *ir.Function:
		if other, ok := declared.(*ir.Function); ok && ir.SameShape(own.Sig, other.Sig) {
			own.Conv, own.Attrs, own.RetAttrs = other.Conv, other.Attrs, other.RetAttrs
			for i, p := range own.Params {
				p.Attrs = other.Params[i].Attrs
			}
		}
	}
}
