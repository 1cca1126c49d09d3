package encode

import (
	"fmt"
	"slices"

	"github.com/irrefute/irrefute/ir"
)

// event is a contact with the outside. The k-th event of either side gets the
// same reply, which is right as long as the two have made the same events.
type event struct {
	// before is the state in which it happens, and index its place in the order.
	before state
	index  expr
	// name tells apart what is done, and how the arguments are passed.
	name string
	// callee is the address that is called, if it is known; direct is its symbol.
	callee expr
	direct string
	args   value
	types  []*ir.Type // of args; nil for a byte
	// reads returns whether the callee can read an object. It is nil if it reads none.
	reads func(obj expr) expr

	// The reply, for a model.
	site           *site
	result         value
	unwinds, hangs expr
	key            expr // of a call that is no event: all that its result depends on
}

// view is memory as a call that is no event found it. Equal views have equal versions.
type view struct {
	*event
	run     *run
	version expr
}

func (r *run) emit(e *event) {
	r.loose = true
	e.before, e.index = r.state, r.events
	r.calls = append(r.calls, e)
	r.events = r.events.Add(r.events.Like(1))
}

// foreignValue returns a value of type t that the outside makes up.
func (r *run) foreignValue(name string, key expr, t *ir.Type) value {
	types := r.laneTypes(t)
	return build(len(types), func(i int) lane {
		l := r.foreign(r.state, fmt.Sprint(name, i), key, r.width(types[i]), types[i].IsPointer())
		if types[i].IsPointer() {
			return r.locate(l, types[i])
		}
		return l
	})
}

// describe returns the event that a call makes.
func (r *run) describe(s *site) *event {
	e := &event{site: s, callee: s.callee.bits, name: string(s.in.Call.Conv) + r.convention(s.ret)}
	if s.fn != nil {
		e.direct = symbolKey(s.fn)
		if o := r.globals[e.direct]; o != nil {
			e.callee = o.base
		}
	}
	e.name += fmt.Sprint(r.signature(s.in.Type()), s.in.Call.Sig.Variadic, len(s.in.Call.Sig.Fields))
	for i, a := range s.in.CallArgs() {
		if s.params[i].Has(ir.AttrInAlloca) || s.params[i].Has(ir.AttrPreallocated) || a.Type() == ir.MetadataType {
			panic(unsupported("inalloca, preallocated or metadata arguments"))
		}
		e.name += r.signature(a.Type()) + r.convention(s.params[i])
		copied := s.params[i].Find(ir.AttrByVal)
		if copied == nil {
			e.args, e.types = append(e.args, s.args[i]...), append(e.types, r.laneTypes(a.Type())...)
			continue
		}
		if size := r.storeSize(copied.Type); size > 0 {
			at, dead := r.touch(s.args[i][0], a.Type(), r.Int(64, size), 1, ir.Read)
			e.args = append(e.args, r.use(build(size, func(j int) lane { return r.bytes.read(at.plus(j)).taint(dead) }))...)
			e.types = append(e.types, make([]*ir.Type, size)...)
		}
	}
	return e
}

// signature names a type in a way that is the same in both modules.
func (w *world) signature(t *ir.Type) string {
	text := "("
	for _, scalar := range w.laneTypes(t) {
		if scalar.IsPointer() {
			scalar = ir.Pointer(scalar.AddrSpace)
		}
		text += scalar.String() + " "
	}
	return fmt.Sprint(text, t.IsVector(), ")")
}

// mayAccess returns a function that says whether a call can access an object in
// one way, or nil if it can access none.
func (r *run) mayAccess(s *site, how ir.Access) func(obj expr) expr {
	effects, before := s.attrs.Effects(), r.state
	var passed []expr
	for i, v := range s.args {
		for _, p := range v {
			if p.obj != nil && effects.Arg&allowed(s.params[i])&how != 0 && !s.params[i].Has(ir.AttrByVal) {
				passed = append(passed, p.obj)
			}
		}
	}
	others := (effects.Other|effects.Errno)&how != 0
	if !others && passed == nil {
		return nil
	}
	return func(obj expr) expr {
		can := r.Bool(others).And(r.visible(before, obj))
		for _, p := range passed {
			can = r.Any(can, obj.Eq(p), p.Eq(r.anyObject()).And(r.visible(before, obj)))
		}
		return can
	}
}

// external calls code that is not in the module.
func (r *run) external(s *site) (returned, unwound exit) {
	if s.attrs.Has(ir.AttrReturnsTwice) {
		panic(unsupported("returns_twice"))
	}
	r.approximate(r.Bool(s.attrs.Has(ir.AttrConvergent)), "convergent calls run on one thread")
	r.checkCallees(r.True)
	r.checkTail(s)
	e := r.describe(s)
	e.reads = r.mayAccess(s, ir.Read)
	writes := r.mayAccess(s, ir.Write)
	r.passPointers(s)
	if s.fn != nil && s.attrs.Effects().Any()&ir.Write == 0 && s.attrs.Has(ir.AttrNoUnwind) && willReturn(s.attrs) {
		return r.answer(e), r.join(nil)
	}
	r.emit(e)
	r.checkPromises(s, "", e.index)
	if writes != nil {
		r.clobber(e.index, writes)
	}
	if s.attrs.Effects().Any()&ir.Write != 0 && !s.attrs.Has(ir.AttrNoFree) && !r.entry.Attrs.Has(ir.AttrNoFree) {
		r.release(e.index, writes)
	}
	e.result = r.returnedArgument(s, r.foreignValue("result", e.index, s.in.Type()))
	r.checkAllocation(s, e.result)
	e.hangs, e.unwinds = r.Apply("hangs", 1, e.index), r.Apply("unwinds", 1, e.index)
	r.forbid(r.Bool(willReturn(s.attrs)).And(e.hangs))
	r.stop(e.hangs)
	returned = exit{state: r.state, value: e.result}
	unwound = exit{state: r.state, value: r.foreignValue("exception", e.index, exceptionType())}
	returned.reach, unwound.reach = r.reach.And(e.unwinds.Not()), r.reach.And(e.unwinds)
	return returned, unwound
}

// passPointers lets the callee keep the pointers that it may capture.
func (r *run) passPointers(s *site) {
	for i, v := range s.args {
		if c := s.params[i].Captures(); (c.Other|c.Ret)&ir.CaptureProvenance != 0 && !s.params[i].Has(ir.AttrByVal) {
			r.escapeAll(v)
		}
	}
}

func (r *run) returnedArgument(s *site, result value) value {
	for i, attrs := range s.params {
		if attrs.Has(ir.AttrReturned) {
			return r.bitcast(s.in.Arg(i).Type(), s.in.Type(), s.args[i])
		}
	}
	return result
}

// clobber lets an event write to objects.
func (r *run) clobber(index expr, writes func(obj expr) expr) {
	during := r.state
	hit := func(at place) expr {
		if can := writes(at.obj); !can.IsFalse() {
			return r.All(can, r.writable(at.obj), r.Apply("writes", 1, index.Concat(at.key())))
		}
		return r.False
	}
	r.bytes = r.change(r.bytes, hit, func(at place) lane { return r.foreignByte(during, index, hit(at).And(during.reach), at) })
}

// release lets an event free objects. Whether that counts as writing to them is
// not settled, so a proof must allow for any, and a counterexample uses only
// those that the call may write.
func (r *run) release(index expr, writes func(obj expr) expr) {
	during := r.state
	r.dead = r.change(r.dead, func(at place) expr {
		can := r.property(at.obj,
			func(o *object) expr { return r.Bool(o.kind == heapObject).And(r.flag(during.escaped, o.id)) },
			func(expr) expr { return r.True })
		// LLVM takes a dereferenceable argument to stay so throughout the call.
		for _, a := range r.args {
			if attrs := r.source.Params[a.param].Attrs; attrs.Has(ir.AttrDereferenceable) || attrs.Has(ir.AttrDereferenceableOrNull) || attrs.Has(ir.AttrSRet) {
				can = can.And(at.obj.Ne(a.obj))
			}
		}
		frees := can.And(r.Apply("frees", 1, index.Concat(at.obj)))
		if writes != nil && !frees.IsFalse() {
			r.releases = append(r.releases, question{event: index, when: r.All(frees, writes(at.obj), during.reach), at: at})
		}
		return frees
	}, func(place) lane { return r.plain(r.True) })
}

// answer evaluates a call that is no event: a function of its arguments and of
// the memory that it can read.
func (r *run) answer(e *event) exit {
	s := e.site
	r.loose = true
	e.before, e.index = r.state, r.events
	key, poisoned := r.False, r.False
	if s.attrs.Effects().Any() != ir.NoAccess {
		key = r.version(e)
	}
	for _, l := range e.args {
		all := l.bits
		if l.obj != nil {
			all = all.Concat(l.obj)
		}
		key = key.Concat(l.poison).Concat(l.poison.Ite(all.Like(0), all))
		poisoned = poisoned.Or(l.poison)
	}
	name := e.direct + e.name
	e.key = key
	if !s.attrs.Has(ir.AttrSpeculatable) {
		r.forbid(r.Apply(name+" is undefined", 1, key))
	}
	r.checkPromises(s, name, key)
	result := r.foreignValue(name, key, s.in.Type())
	// Poison may be answered with anything, but the interpreter's world answers it with poison.
	for _, l := range result {
		r.prefer(poisoned.Implies(l.poison))
	}
	e.result = r.returnedArgument(s, result)
	r.answers = append(r.answers, e)
	return exit{state: r.state, value: e.result}
}

// version numbers the state of memory that a call reads.
func (r *run) version(e *event) expr {
	version := r.Int(countBits, len(r.views))
	for _, v := range slices.Backward(r.views) {
		if v.direct != e.direct {
			continue
		}
		same := v.index.Eq(e.index).And(v.before.reach)
		if e.reads != nil || v.reads != nil {
			same = same.And(r.sameMemory(e, v))
		}
		version = same.Ite(v.version, version)
	}
	r.views = append(r.views, view{e, r, version})
	return version
}

// sameMemory returns a condition under which two calls, made after the same
// events, surely read the same bytes.
func (r *run) sameMemory(e *event, v view) expr {
	if e.before.bytes == v.before.bytes {
		return r.True
	}
	if e.reads == nil || v.reads == nil {
		return r.False
	}
	same := r.True
	for _, s := range slices.Concat(r.spans, v.run.spans) {
		same = same.And(e.reads(s.obj).Or(v.reads(s.obj)).Not())
	}
	for _, at := range slices.Concat(r.written, v.run.written) {
		if read := e.reads(at.obj).Or(v.reads(at.obj)); !read.IsFalse() {
			x, y := e.before.bytes.read(at), v.before.bytes.read(at)
			if x.hasUndef() || y.hasUndef() {
				same = same.And(read.Not())
				continue
			}
			same = same.And(read.Implies(r.All(x.poison.Eq(y.poison), x.bits.Eq(y.bits), x.obj.Eq(y.obj))))
		}
	}
	return same
}
