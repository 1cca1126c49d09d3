package encode

import (
	"fmt"
	"slices"

	"github.com/irrefute/irrefute/ir"
)

// checkPromises holds external code to the attributes of the call and of the
// entry function. For each thing that they rule out, the world says whether the
// callee does it, and doing it is undefined behaviour. So the source's promises
// excuse the target's, and one that only the target makes fails the proof.
func (r *run) checkPromises(s *site, prefix string, key expr) {
	never := func(when expr, deed string) {
		if !when.IsFalse() {
			r.forbid(when.And(r.Apply(prefix+" callee "+deed, 1, key)))
		}
	}
	effects, outer := s.attrs.Effects(), r.entry.Attrs.Effects()
	both := effects.Intersect(outer)
	for _, how := range []ir.Access{ir.Read, ir.Write} {
		for i, a := range []ir.Access{both.Other, both.Inaccessible, both.Errno, both.Target[0], both.Target[1]} {
			never(r.Bool(a&how == 0), fmt.Sprint("access ", how, " class ", i))
		}
	}
	has := func(kind ir.AttrKind) bool { return s.attrs.Has(kind) || r.entry.Attrs.Has(kind) }
	never(r.Bool(has(ir.AttrNoFree) || both.Any()&ir.Write == 0), "frees")
	never(r.Bool(has(ir.AttrNoSync) || both.Any() == ir.NoAccess), "synchronizes")
	never(r.Bool(has(ir.AttrNoRecurse) || s.attrs.Has(ir.AttrNoCallback)), "calls its caller")
	never(r.Bool(s.attrs.Has(ir.AttrNoCallback)), "calls back")
	for i, p := range r.entry.Params {
		if kept := r.leaked.And(r.tag(i)).Is(0).Not(); !kept.IsFalse() {
			for _, how := range []ir.Access{ir.Read, ir.Write} {
				never(kept.And(r.Bool(allowed(p.Attrs)&outer.Arg&how == 0 || both.Other&how == 0)), fmt.Sprint("access ", how, " through kept ", i))
			}
		}
	}
	if r.isTarget && slices.ContainsFunc(r.entry.Params, func(p *ir.Param) bool {
		old := r.source.Params[p.Index()].Attrs
		return isNoAlias(p) && !old.Has(ir.AttrNoAlias) || p.Attrs.Has(ir.AttrNoFree) && !old.Has(ir.AttrNoFree)
	}) {
		r.unchecked(r.True, "what noalias or nofree promise of external calls")
	}
	other := func(attrs ir.Attrs, where string) {
		for _, a := range attrs {
			if !r.encodesAttr(a) || a.Kind == ir.AttrNoAlias || a.Kind == ir.AttrReturned || a.Kind == ir.AttrNoFree && where != "" {
				r.loose = true
				never(r.True, fmt.Sprint("breaks ", where, a.Kind, a.Ints, a.Ranges, a.Text))
			}
		}
	}
	other(s.attrs, "")
	other(s.ret, "result ")
	for i, v := range s.args {
		if other(s.params[i], fmt.Sprint(i, " ")); s.params[i].Has(ir.AttrWritable) {
			r.storeOnEntry(s.params[i], s.in.Arg(i).Type(), v[0])
		}
		for j, p := range v {
			if p.obj != nil && !s.params[i].Has(ir.AttrByVal) {
				r.checkArgument(p, s, i, func(when expr, deed string) { never(when, fmt.Sprint(deed, " through ", i, ".", j)) })
			}
		}
	}
}

// checkArgument lists what the callee must not do with a pointer.
func (r *run) checkArgument(p lane, s *site, i int, never func(when expr, deed string)) {
	permitted := s.attrs.Effects().Arg & allowed(s.params[i])
	for _, how := range []ir.Access{ir.Read, ir.Write} {
		never(r.Bool(permitted&how == 0).Or(r.entryForbids(p, how)), fmt.Sprint("access ", how))
	}
	captures := s.params[i].Captures()
	if s.attrs.Effects().Any()&ir.Write == 0 && s.attrs.Has(ir.AttrNoUnwind) && s.in.Type().IsVoid() && willReturn(s.attrs) {
		captures = ir.Captures{} // it has no way to pass anything on
	}
	for part := ir.CaptureAddressIsNull; part <= ir.CaptureProvenance; part <<= 1 {
		claimed := r.newlyUncaptured(p, part, false)
		never(r.Bool(captures.Other&part == 0).Or(claimed), fmt.Sprint("capture ", part))
		never(r.Bool(captures.Ret&part == 0).Or(claimed), fmt.Sprint("return ", part))
	}
}
