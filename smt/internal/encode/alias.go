package encode

import (
	"slices"

	"github.com/irrefute/irrefute/internal/interp/compare"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
)

// This file holds accesses to what noalias and their metadata say of them,
// within a run and against those that the outside may make.

// access is a load or a store.
type access struct {
	reach, tags, size expr
	at                place
	writes            bool
	// epoch is that of the state, or nil for all. escaped says whether the object was a local that others could reach.
	epoch, escaped expr
	before         state

	tag       meaning.Tag
	invariant bool
	// scopes hold within one frame, for as long as declared is not renewed.
	scopes   []meaning.Scopes
	frame    *frame
	declared *log
}

// overwriting is an event that may write to memory. It can use the pointers that have the tags in holds.
type overwriting struct {
	reach, holds expr
	hit          func(place) expr
}

func makesOwnAccesses(in *ir.Instr) bool {
	return in != nil && (in.Call == nil || in.Intrinsic() != ir.NoIntrinsic)
}

func (r *run) newAccess(p lane, size expr, how ir.Access) access {
	a := access{reach: r.reach, tags: p.tags, size: size.ZExt(r.keyBits), at: r.placeOf(p), writes: how&ir.Write != 0}
	a.epoch, a.escaped, a.before = r.epoch, r.flag(r.escaped, p.obj), r.state
	if in := r.at; makesOwnAccesses(in) && len(in.Metadata) > 0 {
		a.tag, a.scopes, a.frame, a.declared = r.types.Tag(in.Metadata.Find(ir.MetaTBAA)), meaning.ScopesOf(in), r.frame(), r.declared
		a.invariant = a.tag.Constant || in.Metadata.Find(ir.MetaInvariantLoad) != nil
	}
	return a
}

// remember makes it undefined behaviour for a to overlap an earlier access that it is set apart from.
func (r *run) remember(a access) {
	guarded := r.paramTags(isNoAlias)
	if isLocal(a.at.obj).IsTrue() {
		guarded = guarded.Like(0)
	}
	r.claims = r.claims || a.tag.IsSet() || a.scopes != nil
	for i := 0; i < len(r.accesses) && (r.claims || !guarded.Is(0).IsTrue()); i++ {
		b := &r.accesses[i]
		if r.spend(); !a.writes && !b.writes {
			continue
		}
		apart := a.tags.And(guarded).Ne(b.tags.And(guarded)).Or(r.scopesExclude(&a, b))
		if a.tag.Excludes(b.tag) {
			// A new lifetime may bring a new type.
			apart = apart.Or(r.Bool(r.isTarget).Or(isLocal(a.at.obj).Not()))
		}
		if !apart.IsFalse() {
			r.forbid(r.All(b.reach, apart, overlap(a.at, b.at, a.size, b.size)))
		}
	}
	r.accesses = append(r.accesses, a)
}

func (r *run) scopesExclude(later, earlier *access) expr {
	apart := r.False
	for _, s := range earlier.scopes {
		if later.frame != earlier.frame || !slices.ContainsFunc(later.scopes, s.Excludes) {
			continue
		}
		lasts := r.True
		for _, scope := range slices.Concat(s.In, s.Outside) {
			lasts = lasts.And(r.flag(later.declared, r.scopeID(scope)).Eq(r.flag(earlier.declared, r.scopeID(scope))))
		}
		apart = apart.Or(lasts)
	}
	return apart
}

func (r *run) scopeID(scope *ir.Node) expr {
	if r.scopeIDs[scope] == nil {
		r.scopeIDs[scope] = r.Int(2*countBits, len(r.scopeIDs))
	}
	return r.scopeIDs[scope]
}

// declareScopes begins scopes anew. In a callee, that may or may not end those of the same name in its callers.
func (r *run) declareScopes(in *ir.Instr) {
	for _, scope := range meaning.DeclaredScopes(in) {
		r.spend()
		r.declared = r.mark(r.declared, r.scopeID(scope), r.Int(2*countBits, r.steps))
	}
	if slices.ContainsFunc(r.stack[:len(r.stack)-1], func(f *frame) bool { return f.fn == r.frame().fn }) {
		r.unchecked(r.True, "a scope in a function that calls itself")
	}
}

// checkInvariants makes the run undefined if bytes that it takes to be invariant
// are otherwise at some access, or at its end.
func (r *run) checkInvariants() {
	for _, a := range r.accesses {
		if !a.invariant {
			continue
		}
		if !a.size.IsConst() || a.size.Below(longestListed+1).IsFalse() {
			r.loose = true
			r.caveat(r.Bool(r.isTarget), "a long invariant access is not checked")
			continue
		}
		when, done := a.reach.And(r.Bool(r.isTarget).Or(isLocal(a.at.obj).Not())), map[state]bool{}
		for _, b := range append(r.accesses, access{before: r.end.state}) {
			if s := b.before; s.bytes != a.before.bytes && !done[s] {
				done[s] = true
				r.undefined = r.undefined.Or(r.All(when, s.reach, r.flag(s.dead, a.at.obj).Not(), r.differ(a, s.bytes)))
			}
		}
	}
}

// differ returns whether the bytes of a are otherwise in another state of memory.
func (r *run) differ(a access, other *log) expr {
	found := r.False
	for i := range int(a.size.Value().Uint64()) {
		r.spend()
		x, y := a.before.bytes.read(a.at.plus(i)), other.read(a.at.plus(i))
		x, y = r.witnessed()(x), r.witnessed()(y)
		found = r.Any(found, x.poison.Ne(y.poison), x.poison.Not().And(x.bits.Ne(y.bits)))
	}
	return found
}

// excuseOverwrites makes the source undefined where an event writes what the run reaches only through a noalias argument.
func (r *run) excuseOverwrites() {
	const largest = 16
	guarded := r.paramTags(isNoAlias)
	for _, a := range r.accesses {
		through := a.tags.And(guarded)
		if through.Is(0).IsTrue() || !a.size.IsConst() || isLocal(a.at.obj).IsTrue() {
			continue
		}
		for _, e := range r.overwritings {
			barred := through.And(e.holds.Not()).Is(0).Not()
			for i := range int(a.size.Value().Clamp(largest)) {
				r.spend()
				r.undefined = r.undefined.Or(r.All(a.reach, e.reach, barred, isLocal(a.at.obj).Not(), e.hit(a.at.plus(i))))
			}
		}
	}
}

// compareAccesses requires that the target's accesses are as safe beside those
// of the caller, of callees and of other threads as the source's are.
func (q *Query) compareAccesses(live expr) {
	src, tgt := q.source, q.target
	src.accesses = append(src.accesses, src.granted...)
	for _, t := range slices.Concat(tgt.accesses, tgt.granted) {
		when := live.And(t.reach)
		if t.writes {
			shared := tgt.property(t.at.obj, func(o *object) expr { return tgt.Bool(o.kind == globalObject && !o.isThreadLocal()) },
				func(expr) expr { return tgt.True })
			q.requireEachByte(when.And(shared.Or(t.escaped)), t, false, func(s access) expr {
				if s.epoch == nil || t.epoch == nil {
					return src.Bool(s.writes)
				}
				return src.Bool(s.writes).And(s.epoch.Eq(t.epoch))
			})
		}
		if !t.tag.IsSet() && !t.invariant {
			continue
		}
		reachable := tgt.visible(tgt.end.state, t.at.obj)
		for _, obj := range tgt.handed {
			reachable = reachable.Or(obj.Eq(t.at.obj))
		}
		if when = when.And(reachable); t.tag.IsSet() {
			q.requireEachByte(when, t, !t.writes, func(s access) expr { return src.Bool(s.tag.Implies(t.tag) && (s.writes || !t.writes)) })
		}
		if t.invariant {
			q.requireEachByte(when, t, true, func(s access) expr { return src.Bool(s.invariant) })
		}
	}
}

// requireEachByte requires that each byte of t is in an access of the source that
// is like it. A load may also be speculated: of bytes that the source leaves alone.
func (q *Query) requireEachByte(when expr, t access, speculated bool, like func(access) expr) {
	src := q.source
	for _, s := range src.accesses {
		if src.spend(); s.at == t.at && s.size == t.size && like(s).IsTrue() {
			if s.reach == t.reach {
				return
			}
			when = when.And(s.reach.Not())
		}
	}
	if when.IsFalse() {
		return
	}
	covered := func(at place) expr {
		alike, touched := src.False, src.Bool(!speculated)
		for _, s := range src.accesses {
			if src.spend(); !like(s).IsFalse() || speculated {
				has := src.All(s.reach, s.at.obj.Eq(at.obj), at.offset.Sub(s.at.offset).Ult(s.size))
				alike, touched = alike.Or(has.And(like(s))), touched.Or(has)
			}
		}
		return touched.Implies(alike)
	}
	if !t.size.IsConst() || t.size.Below(longestListed+1).IsFalse() {
		q.atEveryOffset(func(distance expr) {
			q.require(compare.CheckMemory, when.And(distance.Ult(t.size)).Implies(covered(place{t.at.obj, t.at.offset.Add(distance)})))
		})
		return
	}
	all := src.True
	for i := range int(t.size.Value().Uint64()) {
		all = all.And(covered(t.at.plus(i)))
	}
	q.require(compare.CheckMemory, when.Implies(all))
}
