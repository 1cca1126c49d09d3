package compare

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
)

// Mismatch says how the target differs from the source in what callers and
// other modules count on, or returns "". It then differs on every input.
func (p *Pair) Mismatch() string { return p.mismatch }

// compareInterfaces looks at the two functions, and at the visible symbols that either reaches.
func (p *Pair) compareInterfaces(source, target *interp.Program) {
	a, b := source.Entry.Source, target.Entry.Source
	if was, is := meaning.Interface(a), meaning.Interface(b); was != is {
		p.mismatch = fmt.Sprintf("the source is called with %s, and the target with %s", cmp.Or(was, "no attribute"), cmp.Or(is, "no attribute"))
		return
	}
	switch {
	case b.Attrs.Has(ir.AttrSpeculatable) && !a.Attrs.Has(ir.AttrSpeculatable):
		p.unequal = "speculatable is not checked"
	case a.Module().Layout.String() != b.Module().Layout.String():
		p.unequal = "the data layouts differ"
	}
	if p.shared {
		return
	}
	for _, at := range p.source.Places.Places {
		before, after := a.Module().Lookup(at.Symbol.Name), b.Module().Lookup(at.Symbol.Name)
		if before == nil || after == nil {
			continue
		}
		why := meaning.Breach(before, after)
		if x, y := imageOf(source, before), imageOf(target, after); why == "" && x != nil && y != nil && !allows(x, y) {
			why = "its initializer has changed"
		}
		if why != "" {
			p.mismatch = runs.ObjectID{Kind: runs.GlobalObject, Name: at.Symbol.Name}.String() + " is visible to other modules, and " + why
			return
		}
	}
}

// imageOf returns the initializer of a visible variable, or nil if it has none that can be looked at.
func imageOf(p *interp.Program, s ir.Symbol) *interp.Image {
	g, ok := s.(*ir.Global)
	if !ok || g.Init == nil || g.Linkage.IsLocal() || g.Linkage == ir.Appending || !g.ValueType.Sized() {
		return nil
	}
	if i := slices.IndexFunc(p.Symbols, func(own *interp.Symbol) bool { return own.Variable == g }); i >= 0 && p.Symbols[i].Size <= uint64(p.Options.Memory) {
		return p.Symbols[i].Initializer()
	}
	if size := p.Layout.AllocSize(g.ValueType); size <= uint64(p.Options.Memory) {
		return (&interp.Symbol{Variable: g, Size: size, Program: p}).Initializer()
	}
	return nil
}

// allows reports whether no byte of other is known to differ from what im has. Addresses are left out.
func allows(im *interp.Image, other *interp.Image) bool {
	var address mem.Bitmap
	for _, l := range slices.Concat(im.Links, other.Links) {
		low := int(l.Part.First) + min(int(l.Part.Dir), 0)*(int(l.Part.Width)/8-1)
		address.Add(low, low+int(l.Part.Width)/8)
	}
	for i, b := range im.Bytes[:min(len(im.Bytes), len(other.Bytes))] {
		o := other.Bytes[i]
		if !address.Has(i) && b.Loose|o.Loose == 0 && (b.Bits^o.Bits|o.Undef|o.Poison)&^(b.Undef|b.Poison) != 0 {
			return false
		}
	}
	return true
}
