package interp

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/meaning"
)

// nextEvent returns the index of the first contact from i on whose order counts.
func (x *matcher) nextEvent(contacts []contact, i int) int {
	for i < len(contacts) && (contacts[i].kind == PureCall || x.observed && contacts[i].kind != EventCall) {
		i++
	}
	return i
}

// events compares the two lists of events, or only as many as both have.
func (x *matcher) events(common bool) {
	source, target := x.source.contacts, x.target.contacts
	i, j := x.nextEvent(source, 0), x.nextEvent(target, 0)
	for ; !x.certain(); i, j = x.nextEvent(source, i+1), x.nextEvent(target, j+1) {
		x.here = site{check: CheckCalls, event: i, targetEvent: j}
		if i == len(source) && j == len(target) || common && j == len(target) && x.caveatOf(source, i).What == "" {
			break
		}
		// From an event that may have been rewritten on, the world's replies may not suit the target.
		before, caveat := x.murky, x.caveatOf(source, i).Or(x.caveatOf(target, j))
		x.murky = before.Or(caveat)
		if i == len(source) || j == len(target) || !x.sameEvent(&source[i], &target[j]) {
			x.outOfStep(source, target, i, j)
			return
		}
		failures := x.failures
		if x.event(&source[i], &target[j]); failures == x.failures && x.murky == caveat {
			x.murky = before
		}
	}
}

func (x *matcher) caveatOf(contacts []contact, i int) meaning.Caveat {
	if i == len(contacts) {
		return meaning.Caveat{}
	}
	c := &contacts[i]
	repeated := func(all []contact) bool {
		first := slices.IndexFunc(all, func(other contact) bool { return other.callee == c.callee })
		return slices.ContainsFunc(all[first+1:], func(other contact) bool { return other.callee == c.callee })
	}
	if c.mergeable && (repeated(x.source.contacts) || repeated(x.target.contacts)) {
		return c.caveat.Or(meaning.Caveat{What: "calls of @" + c.callee + " may have been merged", Causes: meaning.Events})
	}
	return c.caveat
}

func (x *matcher) sameEvent(s, t *contact) bool {
	return s.kind == t.kind && s.callee == t.callee && s.size == t.size && (x.observed || s.kind != EventCall ||
		len(s.bytes) == len(t.bytes) && slices.EqualFunc(s.types, t.types, func(a, b value) bool { return ir.SameShape(a.ty, b.ty) }))
}

func (x *matcher) outOfStep(source, target []contact, i, j int) {
	isPure := func(c contact) bool { return c.kind == PureCall && c.callee == target[j].callee }
	switch {
	case j < len(target) && slices.ContainsFunc(source, isPure):
		x.cannotTell("a call is an event only in the target, which may have lost the attributes of a caller")
	case j < len(target) && target[j].unbuilt && (x.source.computed || i < len(source) && source[i].callee == output):
		x.cannotTell("a library call may have been inlined into a function that has no built-ins")
	case j == len(target) && x.target.ending == DidNotReturn && x.source.ending != DidNotReturn:
		x.fail(0, "the target stops early")
	default:
		x.fail(0, "the events differ")
	}
}

func (x *matcher) event(s, t *contact) {
	if s.kind != EventCall {
		// Passes split and rename the allocas that they cannot remove.
		if p := &s.args[0]; !p.is(pointer) || !x.source.object(p.ref).private() {
			x.cell(*p, t.args[0], s.types[0].width(), 0)
		}
		x.here.argument = 1
		if len(s.bytes) == len(t.bytes) {
			x.bytes(s.bytes, t.bytes)
		}
		return
	}
	if !x.observed {
		x.promises(s, t)
		x.bytes(s.bytes, t.bytes)
	}
	at := 0
	for i, arg := range s.types {
		if x.here.argument = i; len(arg.parts) == 1 && x.byContents(s, at) && t.args[at].is(pointer) && t.args[at].loose == 0 {
			x.contents(s, t, at)
		} else {
			x.argument(arg.shape, s.args[at:], t.args[at:])
		}
		at += len(arg.parts)
	}
	for i := range s.memory {
		if seen := &s.memory[i]; seen.cell < 0 || !x.byContents(s, seen.cell) {
			x.readable(s, t, seen)
		}
	}
}

// promises checks that the target's call is made in the same way, and promises no more than the source's.
func (x *matcher) promises(s, t *contact) {
	if lost := s.may &^ t.may &^ (mayUnwind | mayHang); lost != 0 {
		x.fail(0, "the target's attributes rule out that the callee "+lost.String())
	}
	a, b := s.contract, t.contract
	if a == nil || b == nil {
		return
	}
	spell := func(passing string) string { return cmp.Or(passing, "no attribute") }
	switch {
	case a.jointPassing != b.jointPassing:
		x.fail(0, fmt.Sprintf("the source passes its values with %s, and the target with %s", spell(a.jointPassing), spell(b.jointPassing)))
	case s.at.Call.Sig.Variadic != t.at.Call.Sig.Variadic:
		x.fail(0, "only one of the calls has variable arguments")
	case b.returned >= 0 && a.returned != b.returned:
		x.fail(0, "only the target takes it that the callee returns its argument")
	case a.passing != b.passing:
		x.doubt("an attribute that says how a value is passed is on the callee, but on only one of the calls")
	}
	at := 0
	for i, arg := range s.types {
		for range arg.parts {
			if lost := s.handling[at].possible & t.handling[at].ruledOut; lost != 0 {
				x.fail(0, fmt.Sprintf("the target's attributes rule out that the callee %v argument %d", lost, i+1-(len(s.types)-len(a.params))))
			}
			at++
		}
	}
}

// argument compares one. Where only one side's is still known to be an address, the callee reaches other objects on the two.
func (x *matcher) argument(s *shape, source, target []cell) {
	x.lanes(s, source, target)
	for i := range s.parts {
		a, b := source[i], target[i]
		if !x.observed && (a.is(pointer) && b.deps&unknown != 0 && !b.is(pointer) || b.is(pointer) && a.deps&unknown != 0 && !a.is(pointer)) {
			x.adrift = true
		}
	}
}

// byContents reports whether all that the source's callee can tell of an argument is what lies behind it.
func (x *matcher) byContents(s *contact, at int) bool {
	p := &s.args[at]
	if x.observed || s.contract == nil || !p.is(pointer) || p.loose != 0 {
		return false
	}
	o := x.source.object(p.ref)
	if o.kind == symbolObject && o.symbol.variable == nil {
		return false
	}
	return o.private() && (s.handling[at].kept()&^ir.CaptureAddressIsNull == 0 || o.interchangeable())
}

// interchangeable reports whether the object is a constant whose address has no significance.
func (o *object) interchangeable() bool {
	return o.mergeable() && o.symbol.variable != nil && o.symbol.Info().Unnamed != ""
}

// contents compares what lies around two pointers, whichever objects they point into.
func (x *matcher) contents(s, t *contact, at int) {
	p, q := s.args[at], t.args[at]
	a, b := x.source.object(p.ref), x.target.object(q.ref)
	x.used(p.depends())
	x.relies |= q.depends()
	given := func(c *contact) int { return slices.IndexFunc(c.memory, func(m snapshot) bool { return m.cell == at }) }
	i, j := given(s), given(t)
	switch {
	case i < 0:
	case j < 0:
		x.fail(0, "only in the source can the callee read what lies behind an argument")
	case max(a.size, b.size) > uint64(x.source.program.options.Memory):
		x.fail(unknown, "the limit of memory was reached")
	default:
		source, target := x.hidden(s, a, x.source.orInitial(a, s.memory[i].bytes)), x.target.orInitial(b, t.memory[j].bytes)
		shift := int(q.bits-b.base) - int(p.bits-a.base)
		from, to := min(max(-shift, 0), len(source)), max(min(len(source), len(target)-shift), 0)
		if from < to {
			x.here.behind = true
			x.bytes(source[from:to], target[from+shift:to+shift])
			x.here.behind = false
		}
		defined := func(b mbyte) bool { return b.undef|b.poison != 0xff }
		if slices.ContainsFunc(source[:from], defined) || slices.ContainsFunc(source[to:], defined) {
			x.doubt("the target passes an object that lacks some of the bytes around the source's pointer")
		}
	}
}

// hidden returns what an event could read of an object, with poison where its metadata says that it does not look.
func (x *matcher) hidden(s *contact, o *object, bytes []mbyte) []mbyte {
	if s.claims == nil || len(o.records) == 0 {
		return bytes
	}
	bytes = slices.Clone(x.source.orInitial(o, bytes))
	for i := range bytes {
		if o.setApart(s.claims, i) {
			bytes[i] = poisonByte
		}
	}
	return bytes
}

// readable compares an object that the source's callee could read.
func (x *matcher) readable(s, t *contact, seen *snapshot) {
	id := x.source.identify(seen.object)
	i := slices.IndexFunc(t.memory, func(o snapshot) bool { return x.target.identify(o.object) == id })
	if seen.cell >= 0 && id.Kind == LocalObject && id.Index < 0 {
		i = slices.IndexFunc(t.memory, func(o snapshot) bool { return o.cell == seen.cell })
	}
	other := x.target.find(id)
	switch {
	case seen.object.constant:
	case i >= 0:
		x.states(seen.object, t.memory[i].object, x.hidden(s, seen.object, seen.bytes), t.memory[i].bytes)
		if seen.synchronizes && t.memory[i].synchronizes && x.isShared(seen.object) {
			x.stores(seen.object, seen.stores, t.memory[i].stores)
		}
	case x.observed:
	case other == nil || other.kind == symbolObject && other.symbol.internal || len(other.guards) > 0 || x.target.concealed || seen.bytes == nil:
		x.weaken("a callee can read an object only in the source")
	case x.target.program.entry.contract.binds && !other.local():
		x.weaken("a callee can read an object only in the source")
	default:
		x.fail(0, "only in the source can the callee read "+id.String())
	}
}

// speculation checks that the target makes no call which may be undefined, unless the source makes it too.
func (x *matcher) speculation() {
	for i := range x.target.contacts {
		t := &x.target.contacts[i]
		if t.kind != PureCall || t.caveat.IsSet() || t.unbuilt || x.source.journal.questions[t.question].asked {
			continue
		}
		if f := x.source.program.entry.source.Module().Function(t.callee); f == nil || f.Attrs.Has(ir.AttrSpeculatable) {
			continue
		}
		var deps depSet
		for _, a := range t.args {
			deps |= a.depends()
		}
		x.fail(deps&uncounted, "only the target calls @"+t.callee+" with these arguments and this memory, and the callee may be undefined on them")
	}
}
