package encode

import (
	"fmt"
	"slices"

	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/smt/internal/term"
)

// site is a call with the attributes of the instruction and, for a declaration,
// those of the callee together.
type site struct {
	in         *ir.Instr
	fn         *ir.Function // nil if the callee is unknown code
	callee     lane
	args       []value
	attrs, ret ir.Attrs
	params     []ir.Attrs
	// promising is set if the call itself limits what a definition does with memory.
	promising bool
}

func newSite(in *ir.Instr, fn *ir.Function, args []value) *site {
	s := &site{in: in, fn: fn, args: slices.Clone(args), attrs: in.Call.Attrs, ret: in.Call.RetAttrs}
	declared := fn != nil && fn.IsDeclaration() && fn.Sig == in.Call.Sig
	if declared {
		s.attrs, s.ret = slices.Concat(s.attrs, fn.Attrs), slices.Concat(s.ret, fn.RetAttrs)
	}
	for i := range args {
		s.params = append(s.params, in.Call.Arg(i))
		if declared && i < len(fn.Params) {
			s.params[i] = slices.Concat(s.params[i], fn.Params[i].Attrs)
		}
	}
	return s
}

func (r *run) call(in *ir.Instr, args []value) {
	if len(in.Call.Bundles) > 0 && in.Intrinsic() != ir.Assume {
		panic(unsupported("operand bundle %q", in.Call.Bundles[0].Tag))
	}
	var returns, unwinds []exit
	before := r.state
	for _, c := range r.callees(in) {
		r.state = before
		if r.reach = r.reach.And(c.when); !r.reach.IsFalse() {
			s := newSite(in, c.fn, args)
			s.callee = c.pointer
			returned, unwound := r.callSite(s)
			returns, unwinds = append(returns, returned), append(unwinds, unwound)
		}
	}
	returned, unwound := r.join(returns), r.join(unwinds)
	if in.Op == ir.Call {
		r.unwind(unwound)
	} else if r.state = unwound.state; !r.reach.IsFalse() {
		r.jump(r.True, in.Succs()[1], unwound.value)
	}
	if r.state = returned.state; r.reach.IsFalse() {
		return
	}
	r.define(in, r.applyMetadata(in, returned.value))
	if in.Op == ir.Invoke {
		r.jump(r.True, in.Succs()[0], nil)
	}
}

// callee is one thing that a call may call.
type callee struct {
	when    expr
	fn      *ir.Function
	pointer lane
}

func (r *run) callees(in *ir.Instr) []callee {
	if fn := in.CalledFunction(); fn != nil {
		return []callee{{when: r.True, fn: fn}}
	}
	p := r.defined(r.operand(in.Callee())[0])
	r.forbid(p.bits.Is(0).And(r.Bool(!r.nullIsValid(in.Callee().Type()))))
	var found []callee
	unknown := r.True
	term.Walk(func(t expr) {
		if o := r.objects[t]; o != nil && o.kind == globalObject {
			fn, ok := r.symbol(o).(*ir.Function)
			when := p.obj.Eq(o.id).And(p.alt.Is(0))
			if ok && !when.IsFalse() && (when.IsTrue() || fn.Sig == in.Call.Sig) {
				found, unknown = append(found, callee{when: when, fn: fn}), unknown.And(when.Not())
			}
		}
	}, p.obj)
	// A stray pointer that happens to equal a function is no fair example.
	if !unknown.IsFalse() {
		r.prefer(unknown.Implies(r.inBounds(p, in.Callee().Type(), r.Int(64, 1))))
	}
	return append(found, callee{when: unknown, pointer: p})
}

func (r *run) callSite(s *site) (returned, unwound exit) {
	in, fn, args := s.in, s.fn, s.args
	// Unknown code may well take other arguments than it was declared with.
	if fn != nil && (!fn.IsDeclaration() || fn.IsIntrinsic()) && (fn.Sig != in.Call.Sig || fn.Conv != in.Call.Conv) {
		panic(unsupported("a call that does not match the type or convention of @%s", fn.Name))
	}
	r.approximate(r.Bool(fn != nil && fn.Conv != in.Call.Conv), "a call with the wrong convention works")
	for i, a := range in.CallArgs() {
		s.args[i] = r.constrain(s.params[i], a.Type(), s.args[i])
	}
	result, modelled := value(nil), false
	switch {
	case fn != nil && !fn.IsDeclaration():
		returned, unwound = r.enter(s)
	case fn != nil && fn.IsIntrinsic():
		r.checkIntrinsicSite(s)
		result, modelled = r.intrinsic(in, s.args), true
	case fn != nil && fn.Sig == in.Call.Sig:
		result, modelled = r.heap(s)
	}
	if modelled {
		returned, unwound = exit{state: r.state, value: result}, r.join(nil)
	} else if fn == nil || fn.IsDeclaration() {
		returned, unwound = r.external(s)
	}
	if s.attrs.Has(ir.AttrNoUnwind) {
		r.undefined, unwound.reach = r.undefined.Or(unwound.reach), r.False
	}
	if r.state = returned.state; !r.reach.IsFalse() {
		r.forbid(r.Bool(s.attrs.Has(ir.AttrNoReturn)))
		returned.value = r.constrain(s.ret, in.Type(), r.callFlags(s, returned.value))
		if s.attrs.Has(ir.AttrNoCreateUndefOrPoison) && (fn == nil || in.Intrinsic() == ir.NoIntrinsic || in.Call.Attrs.Has(ir.AttrNoCreateUndefOrPoison)) {
			returned.value = r.noNewPoison(args, returned.value)
		}
		returned.state = r.state
	}
	return returned, unwound
}

// callFlags applies the fast-math flags of a call that has not applied them itself.
func (r *run) callFlags(s *site, v value) value {
	id := s.in.Intrinsic()
	if id >= ir.FAbs && id <= ir.ReduceFMaximum || s.in.Flags&ir.Fast == 0 {
		return v
	}
	if id == ir.NoIntrinsic {
		r.unchecked(r.True, "what fast-math flags allow in a call")
	}
	return r.passThrough(s.in, v)
}

// checkIntrinsicSite accounts for attributes that a call adds to an intrinsic's own.
func (r *run) checkIntrinsicSite(s *site) {
	for _, attrs := range s.in.Call.ArgAttrs {
		if r.noteAttrs(attrs); attrs.Has(ir.AttrReturned) || attrs.Has(ir.AttrWritable) {
			r.unchecked(r.True, "returned or writable on a call of an intrinsic")
		}
	}
	if s.in.Intrinsic() == ir.PtrMask && (s.in.Call.RetAttrs.Has(ir.AttrNoAlias) || limitsCaptures(s.in.Call.Arg(0))) {
		r.unchecked(r.True, "noalias or captures(...) on a call of llvm.ptrmask")
	}
	if r.noteAttrs(s.in.Call.Attrs, s.in.Call.RetAttrs); s.in.Intrinsic().IsPure() {
		return
	}
	if s.in.Intrinsic() == ir.MemMove && slices.ContainsFunc(s.in.Call.ArgAttrs, func(a ir.Attrs) bool { return a.Has(ir.AttrNoAlias) }) {
		r.unchecked(r.True, "noalias on a call of llvm.memmove")
	}
	if s.in.Intrinsic() < ir.LifetimeStart {
		r.checkTail(s)
	}
	if s.in.Call.Attrs.Effects().Intersect(s.fn.Attrs.Effects()) != s.fn.Attrs.Effects() {
		r.unchecked(r.True, "memory(...) on a call of an intrinsic")
	}
	for i, attrs := range s.in.Call.ArgAttrs {
		if own := s.fn.Params[i].Attrs; allowed(own)&^allowed(attrs) != 0 && allowed(attrs) != ir.ReadWrite {
			r.unchecked(r.True, "readonly or writeonly on a call of an intrinsic")
		}
	}
}

// enter follows a call to a definition.
func (r *run) enter(s *site) (returned, unwound exit) {
	depth, once := 0, s.fn.Attrs.Has(ir.AttrNoRecurse) || s.attrs.Has(ir.AttrNoRecurse)
	for _, f := range r.stack {
		if f.fn == s.fn {
			depth, once = depth+1, once || f.call != nil && f.call.attrs.Has(ir.AttrNoRecurse)
		}
	}
	r.forbid(r.Bool(depth > 0 && once))
	if depth > r.Unroll {
		r.giveUp(r.reach, fmt.Sprintf("functions call themselves at most %d deep", r.Unroll))
		r.reach = r.False
	}
	if r.reach.IsFalse() {
		return r.join(nil), r.join(nil)
	}
	r.approximate(r.Bool(meaning.Replaceable(s.fn) || r.isTarget && meaning.Inexact(s.fn)), "the linker keeps this definition of @"+s.fn.Name)
	if !meaning.PassesAlike(r.layout, s.in, s.fn) {
		r.unchecked(r.True, "a call that passes values otherwise than its callee takes them")
	}
	r.checkDefinition(s.fn)
	s.promising = s.attrs.Effects() != ir.UniformEffects(ir.ReadWrite)
	for i, attrs := range s.params {
		s.promising = s.promising || restricts(attrs)
		if i < len(s.fn.Params) && attrs.Has(ir.AttrByVal) && !s.fn.Params[i].Attrs.Has(ir.AttrByVal) {
			panic(unsupported("byval on a call but not on its callee"))
		}
	}
	for _, a := range slices.Concat(append(s.params, s.attrs, s.ret)...) {
		switch a.Kind {
		case ir.AttrNoFree, ir.AttrNoSync, ir.AttrNoRecurse:
			s.promising = true
		case ir.AttrReturned, ir.AttrWritable:
			r.unchecked(r.True, string(a.Kind)+" on a call")
		}
	}
	if r.noteAttrs(append(s.params, s.attrs, s.ret)...); s.ret.Has(ir.AttrNoAlias) {
		r.unchecked(r.True, "noalias on a result")
	}
	r.checkTail(s)
	stops := len(r.stops)
	returned, unwound = r.follow(s.fn, s.args, s)
	if s.attrs.Has(ir.AttrWillReturn) || r.isTarget && willReturn(s.attrs) {
		r.undefined = r.undefined.Or(r.join(r.stops[stops:]).reach)
	}
	return returned, unwound
}

func paramAttrs(f *ir.Function) []ir.Attrs {
	lists := make([]ir.Attrs, len(f.Params))
	for i, p := range f.Params {
		lists[i] = p.Attrs
	}
	return lists
}

// passing spells how a result and arguments with these attributes are passed.
func (w *world) passing(result ir.Attrs, args []ir.Attrs) string {
	text := meaning.Passing(w.layout, result)
	for i, attrs := range args {
		if how := meaning.Passing(w.layout, attrs); how != "" {
			text += fmt.Sprint(",", i, how)
		}
	}
	return text
}

// checkTail accounts for the promise of tail that the callee leaves the caller's
// allocas alone.
func (r *run) checkTail(s *site) {
	if s.in.Call.Tail != ir.Tail && s.in.Call.Tail != ir.MustTail {
		return
	}
	for _, o := range r.locals[r.frame().firstLocal:] {
		reachable := r.flag(r.escaped, o.id)
		for i, v := range s.args {
			for _, p := range v {
				if p.obj != nil && !s.params[i].Has(ir.AttrByVal) {
					reachable = reachable.Or(p.obj.Eq(o.id))
				}
			}
		}
		if o.kind == stackObject && !reachable.IsFalse() {
			r.unchecked(reachable, "tail on a call that can reach an alloca")
		}
	}
}
