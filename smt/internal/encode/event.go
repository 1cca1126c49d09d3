package encode

import (
	"fmt"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/internal/meaning"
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
	// reads and writes return whether the callee can do so to an object. Each is nil if it can to none.
	reads, writes func(obj expr) expr

	// The reply, for a model.
	site           *site
	result         value
	unwinds, hangs expr
	key            expr // of a call that is no event: all that its result depends on
}

func (r *run) emit(e *event) {
	r.played = true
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

// foreignResult is foreignValue, with undef if the inputs may have that.
func (r *run) foreignResult(name string, key expr, t *ir.Type) value {
	v := r.foreignValue(name, key, t)
	for i := 0; i < len(v) && r.UndefInputs; i++ {
		v[i] = r.undefWhere(r.Apply(fmt.Sprint(name, i, ".undef"), v[i].bits.Width(), key), v[i], r.laneTypes(t)[i])
	}
	return v
}

// describe returns the event that a call makes.
func (r *run) describe(s *site) *event {
	e := &event{site: s, callee: s.callee.bits, name: string(s.in.Call.Conv)}
	e.name += r.passing(s.ret, s.params) + ";" + r.passing(s.in.Call.RetAttrs, s.in.Call.ArgAttrs)
	if s.fn != nil {
		e.direct = symbolKey(s.fn)
		if _, builtin := meaning.Builtin(s.in, s.fn); builtin {
			e.name += " builtin"
		}
		if o := r.globals[e.direct]; o != nil {
			e.callee = o.base
		}
	}
	e.name += fmt.Sprint(r.signature(s.in.Type()), s.in.Call.Sig.Variadic, len(s.in.Call.Sig.Fields))
	for i, a := range s.in.CallArgs() {
		if a.Type() == ir.MetadataType {
			panic(unsupported("metadata arguments"))
		}
		e.name += r.signature(a.Type())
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
	if s.fn != nil {
		// The interpreter knows more of these than that they are some function.
		r.loose = r.loose || s.callsLibrary() || strings.HasPrefix(s.fn.Name, meaning.OpaquePrefix)
		switch old := r.source.Module().Function(s.fn.Name); {
		case old == nil:
		case s.fn.Attrs.Has(ir.AttrSpeculatable) && !old.Attrs.Has(ir.AttrSpeculatable):
			r.unchecked(r.True, "speculatable")
		case s.fn.Sig != s.in.Call.Sig && r.promisesMore(old, s.fn):
			r.unchecked(r.True, "what a declaration promises of a call with another type")
		}
	}
	r.checkCallees(r.True)
	r.checkTail(s)
	e := r.describe(s)
	e.reads = r.mayAccess(s, ir.Read)
	writes := r.mayAccess(s, ir.Write)
	e.writes = writes
	r.passPointers(s)
	if s.fn != nil && s.attrs.Effects().Any()&ir.Write == 0 && s.attrs.Has(ir.AttrNoUnwind) && willReturn(s.attrs) {
		return r.answer(e), r.join(nil)
	}
	r.emit(e)
	r.checkPromises(s, "", e.index)
	if !s.attrs.Has(ir.AttrNoSync) && s.attrs.Effects().Other != ir.NoAccess {
		r.epoch = r.events
	}
	if writes != nil {
		r.clobber(s, e.index, writes)
	}
	if s.attrs.Effects().Any()&ir.Write != 0 && !s.attrs.Has(ir.AttrNoFree) && !r.entry.Attrs.Has(ir.AttrNoFree) {
		r.release(e.index, writes)
	}
	e.result = r.callResult(s, "result", e.index)
	r.checkAllocation(s, e.result)
	e.hangs, e.unwinds = r.Apply("hangs", 1, e.index), r.Apply("unwinds", 1, e.index)
	r.forbid(r.Bool(willReturn(s.attrs)).And(e.hangs))
	r.stop(e.hangs)
	r.forbid(r.Bool(!r.mayThrow()).And(e.unwinds))
	returned = exit{state: r.state, value: e.result}
	unwound = exit{state: r.state, value: r.foreignValue("exception", e.index, exceptionType())}
	returned.reach, unwound.reach = r.reach.And(e.unwinds.Not()), r.reach.And(e.unwinds)
	return returned, unwound
}

// passPointers lets the callee keep the pointers that it may capture.
func (r *run) passPointers(s *site) {
	for i, v := range s.args {
		for _, p := range v {
			if p.obj != nil && !isLocal(p.obj).IsFalse() {
				r.handed = append(r.handed, p.obj)
			}
		}
		if c := s.params[i].Captures(); (c.Other|c.Ret)&ir.CaptureProvenance != 0 && !s.params[i].Has(ir.AttrByVal) {
			r.escapeAll(v)
		}
	}
}

// callResult returns what external code gives. A library function gives no undef.
func (r *run) callResult(s *site, name string, key expr) value {
	for i, attrs := range s.params {
		if attrs.Has(ir.AttrReturned) {
			return r.bitcast(s.in.Arg(i).Type(), s.in.Type(), s.args[i])
		}
	}
	if s.callsLibrary() {
		return r.foreignValue(name, key, s.in.Type())
	}
	return r.foreignResult(name, key, s.in.Type())
}

func (s *site) callsLibrary() (known bool) {
	if s.fn != nil {
		_, known = meaning.LibraryOf(s.fn)
	}
	return known
}

// clobber lets an event write to objects.
func (r *run) clobber(s *site, index expr, writes func(obj expr) expr) {
	during := r.state
	hit := func(at place) expr {
		if can := writes(at.obj); !can.IsFalse() {
			return r.All(can, r.writable(at.obj), r.Apply("writes", 1, index.Concat(at.key())))
		}
		return r.False
	}
	holds := r.leaked
	for _, p := range slices.Concat(s.args...) {
		if p.obj != nil {
			holds = holds.Or(p.tags)
		}
	}
	r.overwritings = append(r.overwritings, overwriting{r.reach, holds, hit})
	r.bytes = r.change(r.bytes, hit, func(at place) lane { return r.foreignByte(during, index, hit(at).And(during.reach), at) })
}
