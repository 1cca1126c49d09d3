package encode

import (
	"slices"

	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
)

// This file checks what a defined function's attributes promise of its
// behaviour. Pointers are traced to the parameters of the entry function only,
// so a promise about memory that a callee makes is left unchecked.

// willReturn reports whether a call of external code with these attributes comes back.
func willReturn(attrs ir.Attrs) bool {
	return attrs.Has(ir.AttrWillReturn) || attrs.Has(ir.AttrMustProgress) && attrs.Effects().Any()&ir.Write == 0
}

// allowed returns the accesses that a parameter's attributes permit.
func allowed(attrs ir.Attrs) ir.Access {
	how := ir.ReadWrite
	for kind, left := range map[ir.AttrKind]ir.Access{ir.AttrReadNone: ir.NoAccess, ir.AttrReadOnly: ir.Read, ir.AttrWriteOnly: ir.Write} {
		if attrs.Has(kind) {
			how &= left
		}
	}
	return how
}

// checkDefinition accounts for the attributes of a function that is about to run.
func (r *run) checkDefinition(fn *ir.Function) {
	if fn.Prologue != nil {
		panic(unsupported("prologue data in @%s", fn.Name))
	}
	r.noteAttrs(append(paramAttrs(fn), fn.Attrs, fn.RetAttrs)...)
	if fn.Attrs.Has(ir.AttrSpeculatable) && (fn != r.entry || !r.source.Attrs.Has(ir.AttrSpeculatable)) {
		r.unchecked(r.True, "speculatable")
	}
	if fn.RetAttrs.Has(ir.AttrNoAlias) {
		r.unchecked(r.True, "noalias on a result")
	}
	r.approximate(r.Bool(fn.Attrs.Has(ir.AttrNullPointerIsValid) != r.nullIsOK), "null_pointer_is_valid is the same throughout")
	if a := fn.Attrs.Find(ir.AttrVScaleRange); a != nil {
		least, most := a.Ints[0], a.Ints[len(a.Ints)-1]
		r.forbid(r.vscale.Below(least).Or(r.Bool(most != 0).And(r.vscale.Below(most + 1).Not())))
		if !meaning.ScaleIsPowerOfTwo(r.source) {
			r.forbid(r.vscale.And(r.vscale.Sub(r.vscale.Like(1))).Is(0).Not())
		}
	}
}

// basedOn returns whether p derives from a parameter of the entry function for
// which pick is true.
func (r *run) basedOn(p lane, pick func(*ir.Param) bool) expr {
	return p.tags.And(r.paramTags(pick)).Is(0).Not()
}

func (r *run) paramTags(pick func(*ir.Param) bool) expr {
	mask := r.Zero(r.tagBits)
	for i, param := range r.entry.Params {
		if pick(param) {
			mask = mask.Or(r.tag(i))
		}
	}
	return mask
}

// entryForbids returns whether the entry function's attributes rule out one
// kind of access through the resolved pointer p.
func (r *run) entryForbids(p lane, how ir.Access) expr {
	effects := r.entry.Attrs.Effects()
	if !r.isTarget {
		effects.Other |= effects.Errno // any address might be that of errno
	}
	bad := r.basedOn(p, func(param *ir.Param) bool { return allowed(param.Attrs)&how == 0 })
	outside := p.tags.Is(0).Ite(r.Bool(effects.Other&how == 0), r.Bool(effects.Arg&how == 0))
	// The copy of a byval argument is local, but counts as the caller's.
	outside = outside.And(isLocal(p.obj).Implies(p.tags.Is(0).Not()))
	if how == ir.Read && !outside.IsFalse() {
		outside = outside.And(r.writable(p.obj))
	}
	return bad.Or(outside)
}

// checkAccess holds an access to what the running functions promise.
func (r *run) checkAccess(p lane, size expr, how ir.Access) {
	if len(r.stack) == 0 {
		return
	}
	if how&ir.Write != 0 {
		r.forbid(r.entryForbids(p, ir.Write))
	}
	if how&ir.Read != 0 {
		// What may be written may also be read, as long as that does not show.
		r.forbid(r.entryForbids(p, ir.Read).And(r.entryForbids(p, ir.Write)))
		if hidden := r.entryForbids(p, ir.Read).And(r.entryForbids(p, ir.Write).Not()); !hidden.IsFalse() {
			r.unchecked(hidden, "reading write-only memory")
		}
	}
	r.remember(r.newAccess(p, size, how))
	r.checkCallees(r.madeSince(r.frame().firstOwn, p.obj).Not())
}

// madeSince returns whether obj is one of the locals from the given one on.
func (r *run) madeSince(first int, obj expr) expr {
	own := r.False
	for _, o := range r.locals[first:] {
		own = own.Or(obj.Eq(o.id))
	}
	return own
}

// checkCallees notes that a callee's promises about memory are at stake where when holds.
func (r *run) checkCallees(when expr) {
	for _, f := range r.stack[1:] {
		promises := f.call.promising || f.fn.Attrs.Effects() != ir.UniformEffects(ir.ReadWrite) ||
			f.fn.Attrs.Has(ir.AttrNoFree) || f.fn.Attrs.Has(ir.AttrNoSync) || f.fn.Attrs.Has(ir.AttrNoRecurse) ||
			slices.ContainsFunc(f.fn.Params, func(p *ir.Param) bool { return restricts(p.Attrs) })
		if promises {
			r.unchecked(when, "what a callee's attributes promise about memory")
		}
	}
}

// restricts reports whether attributes limit what is done with a pointer.
func restricts(attrs ir.Attrs) bool {
	return allowed(attrs) != ir.ReadWrite || attrs.Has(ir.AttrNoAlias) || attrs.Has(ir.AttrNoFree) || limitsCaptures(attrs)
}

func limitsCaptures(attrs ir.Attrs) bool { return attrs.Captures() != ir.Attrs(nil).Captures() }

func isNoAlias(p *ir.Param) bool { return p.Attrs.Has(ir.AttrNoAlias) }

func isNoFree(p *ir.Param) bool { return p.Attrs.Has(ir.AttrNoFree) }

// hiddenEffect accounts for a write to the memory that the module cannot reach.
func (r *run) hiddenEffect() {
	r.checkCallees(r.True)
	if r.source.Attrs.Effects().Inaccessible&^r.entry.Attrs.Effects().Inaccessible&ir.Write != 0 {
		r.unchecked(r.True, "what memory(...) promises of inaccessible memory")
	}
}

func (r *run) checkVolatile() {
	r.checkCallees(r.True)
	effects := r.entry.Attrs.Effects()
	if r.entry.Attrs.Has(ir.AttrNoSync) && r.Release < meaning.VolatileIsNoSync || effects.Inaccessible != ir.ReadWrite {
		r.unchecked(r.True, "what nosync or memory(...) promise of volatile accesses")
	}
}

// newlyUncaptured returns whether p is based on a parameter of which the target,
// but not the source, promises that these parts are not captured.
func (r *run) newlyUncaptured(p lane, parts ir.Capture, byReturn bool) expr {
	if !r.isTarget || p.obj == nil {
		return r.False
	}
	return r.basedOn(p, func(param *ir.Param) bool {
		permits := func(c ir.Captures) ir.Capture {
			if byReturn {
				return c.Ret
			}
			return c.Other
		}
		return parts&permits(r.source.Params[param.Index()].Attrs.Captures())&^permits(param.Attrs.Captures()) != 0
	})
}

// checkCapture accounts for a use that may capture parts of p. A certain
// capture breaks the promise; of the others too little is known.
func (r *run) checkCapture(p lane, parts ir.Capture, certain bool) {
	if p.obj == nil {
		return
	}
	if len(r.stack) > 0 && slices.ContainsFunc(r.stack[1:], func(f *frame) bool {
		return f.call.promising || slices.ContainsFunc(f.fn.Params, func(p *ir.Param) bool { return restricts(p.Attrs) })
	}) {
		r.checkCallees(r.True)
	}
	if bad := r.newlyUncaptured(p, parts, false).And(p.poison.Not()); certain {
		r.forbidCapture(p, bad)
	} else if !bad.IsFalse() {
		r.unchecked(bad, "captures(...)")
	}
}

// forbidCapture is forbid, for a use of p. The interpreter sees no capture of a pointer to no object.
func (r *run) forbidCapture(p lane, bad expr) {
	if !bad.IsFalse() {
		r.loose = true
		r.prefer(bad.Implies(p.obj.Is(0).Not()))
		r.forbid(bad)
	}
}

func (r *run) checkStoredPointer(p lane, holder expr) {
	r.checkCapture(p, ir.CaptureAll, isLocal(holder).IsFalse())
}

// checkResult accounts for the pointers that a function returns.
func (r *run) checkResult(v value) {
	for _, p := range v {
		if len(r.stack) == 1 {
			r.forbidCapture(p, r.newlyUncaptured(p, ir.CaptureAll, true).And(p.poison.Not()))
		} else if f := r.frame(); p.obj != nil && (f.call.promising || slices.ContainsFunc(f.fn.Params, func(p *ir.Param) bool {
			return p.Attrs.Captures().Ret != ir.CaptureAll
		})) {
			r.unchecked(r.True, "captures(...) of a callee")
		}
	}
}
