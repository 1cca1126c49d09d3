package interp

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/meaning"
)

// Mismatch says how the target differs from the source in what callers and
// other modules count on, or returns "". It then differs on every input.
func (p *Pair) Mismatch() string { return p.mismatch }

// compareInterfaces looks at the two functions, and at the visible symbols that either reaches.
func (p *Pair) compareInterfaces(source, target *Program) {
	a, b := source.entry.source, target.entry.source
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
	for _, at := range p.source.places.places {
		before, after := a.Module().Lookup(at.symbol.name), b.Module().Lookup(at.symbol.name)
		if before == nil || after == nil {
			continue
		}
		why := meaning.Breach(before, after)
		if x, y := imageOf(source, before), imageOf(target, after); why == "" && x != nil && y != nil && !x.allows(y) {
			why = "its initializer has changed"
		}
		if why != "" {
			p.mismatch = ObjectID{Kind: GlobalObject, Name: at.symbol.name}.String() + " is visible to other modules, and " + why
			return
		}
	}
}

// imageOf returns the initializer of a visible variable, or nil if it has none that can be looked at.
func imageOf(p *Program, s ir.Symbol) *image {
	g, ok := s.(*ir.Global)
	if !ok || g.Init == nil || g.Linkage.IsLocal() || g.Linkage == ir.Appending || !g.ValueType.Sized() {
		return nil
	}
	if i := slices.IndexFunc(p.symbols, func(own *symbol) bool { return own.variable == g }); i >= 0 && p.symbols[i].size <= uint64(p.options.Memory) {
		return p.symbols[i].initializer()
	}
	if size := p.layout.AllocSize(g.ValueType); size <= uint64(p.options.Memory) {
		return (&symbol{variable: g, size: size, program: p}).initializer()
	}
	return nil
}

// allows reports whether no byte of other is known to differ from what im has. Addresses are left out.
func (im *image) allows(other *image) bool {
	var address bitmap
	for _, l := range slices.Concat(im.links, other.links) {
		low := int(l.part.first) + min(int(l.part.dir), 0)*(int(l.part.width)/8-1)
		address.add(low, low+int(l.part.width)/8)
	}
	for i, b := range im.bytes[:min(len(im.bytes), len(other.bytes))] {
		o := other.bytes[i]
		if !address.has(i) && b.loose|o.loose == 0 && (b.bits^o.bits|o.undef|o.poison)&^(b.undef|b.poison) != 0 {
			return false
		}
	}
	return true
}
