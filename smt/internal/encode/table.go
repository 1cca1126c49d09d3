package encode

import (
	"slices"

	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
)

// encodes reports whether, by the table, nothing that a construct means is left out here.
func (w *world) encodes(c meaning.Construct) bool {
	standing := meaning.Lookup(w.Release, c).Standing
	if standing == meaning.Refused {
		panic(unsupported("%s", c))
	}
	return standing == meaning.Modelled || standing == meaning.Harmless
}

func (w *world) encodesAttr(a ir.Attr) bool {
	return meaning.IsOff(&a) || w.encodes(meaning.OfAttr(&a))
}

// noteAttrs accounts for the attributes that promise what is not encoded.
func (r *run) noteAttrs(lists ...ir.Attrs) {
	for _, attrs := range lists {
		for _, a := range attrs {
			if !r.encodesAttr(a) {
				r.unchecked(r.True, meaning.OfAttr(&a).String())
			}
		}
	}
}

// promisesMore reports whether a function has an attribute with a meaning that its old form lacks.
func (w *world) promisesMore(old, f *ir.Function) bool {
	before := append(paramAttrs(old), old.Attrs, old.RetAttrs)
	return !slices.EqualFunc(append(paramAttrs(f), f.Attrs, f.RetAttrs), before, func(now, was ir.Attrs) bool {
		return !slices.ContainsFunc(now, func(a ir.Attr) bool {
			return meaning.Lookup(w.Release, meaning.OfAttr(&a)).Standing != meaning.Harmless && !slices.ContainsFunc(was, a.Same)
		})
	})
}

// noteMetadata does the same for an instruction's attachments.
func (r *run) noteMetadata(in *ir.Instr) {
	for _, m := range in.Metadata {
		c := meaning.Construct{Kind: meaning.Metadata, Name: string(m.Kind)}
		aboutAccesses := m.Kind == ir.MetaTBAA || m.Kind == ir.MetaAliasScope || m.Kind == ir.MetaNoAlias || m.Kind == ir.MetaInvariantLoad
		switch {
		case !r.encodes(c):
			r.unchecked(r.True, c.String())
		case aboutAccesses && !makesOwnAccesses(in):
			r.unchecked(r.True, c.String()+" on a call")
		}
	}
}
