package interp

import (
	"slices"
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
	if x.moved(source, target, common) {
		x.cannotTell(movedReason)
		return
	}
	i, j := x.nextEvent(source, 0), x.nextEvent(target, 0)
	for ; !x.certain(); i, j = x.nextEvent(source, i+1), x.nextEvent(target, j+1) {
		x.here = site{check: CheckCalls, event: i, targetEvent: j}
		if i == len(source) && j == len(target) || common && (i == len(source) || j == len(target)) {
			break
		}
		if i == len(source) || j == len(target) || !x.sameEvent(&source[i], &target[j]) {
			x.outOfStep(source, target, j)
			return
		}
		failed := x.failed
		x.event(&source[i], &target[j])
		twin := func(c contact) bool { return c.callee == source[i].callee }
		if !failed && x.failed && source[i].movable && slices.ContainsFunc(source[i+1:], twin) {
			x.failed = false
			x.cannotTell(movedReason)
			return
		}
	}
	for j := range target {
		if t := &target[j]; t.kind == PureCall && !slices.ContainsFunc(source, func(s contact) bool { return s.callee == t.callee }) {
			x.weaken("only the target calls " + t.callee)
		}
	}
}

const movedReason = "a call that only writes through its arguments may have been moved or dropped"

// moved reports whether the events differ in order, and some are of the kind that passes treat like stores.
func (x *matcher) moved(source, target []contact, common bool) bool {
	isMovable := func(c contact) bool { return c.movable }
	if !slices.ContainsFunc(source, isMovable) && !slices.ContainsFunc(target, isMovable) {
		return false
	}
	i, j := x.nextEvent(source, 0), x.nextEvent(target, 0)
	for i < len(source) && j < len(target) && x.sameEvent(&source[i], &target[j]) {
		i, j = x.nextEvent(source, i+1), x.nextEvent(target, j+1)
	}
	return j < len(target) || i < len(source) && !common
}

func (x *matcher) sameEvent(s, t *contact) bool {
	return s.kind == t.kind && s.callee == t.callee && s.size == t.size && (x.observed || s.kind != EventCall ||
		slices.EqualFunc(s.types, t.types, func(a, b value) bool { return sameLanes(a.shape, b.shape) }))
}

func (x *matcher) outOfStep(source, target []contact, j int) {
	isPure := func(c contact) bool { return c.kind == PureCall && c.callee == target[j].callee }
	switch {
	case j < len(target) && slices.ContainsFunc(source, isPure):
		x.cannotTell("a call is an event only in the target, which may have dropped its attributes")
	case j == len(target) && x.target.ending == DidNotReturn && x.source.ending != DidNotReturn:
		x.fail(0, "the target stops early")
	default:
		x.fail(0, "the events differ")
	}
	x.murky = "the events differ"
}

func (x *matcher) event(s, t *contact) {
	if s.kind != EventCall {
		// Passes split and rename the allocas that they cannot remove.
		if p := &s.args[0]; !p.is(pointer) || !x.source.object(p.ref).private() {
			x.cell(*p, t.args[0], s.types[0].width(), 0)
		}
		x.here.argument = 1
		x.bytes(s.bytes, t.bytes)
		return
	}
	at := 0
	for i, arg := range s.types {
		x.here.argument = i
		x.lanes(arg.shape, s.args[at:], t.args[at:])
		at += len(arg.parts)
	}
	for _, seen := range s.memory {
		id := x.source.identify(seen.object)
		i := slices.IndexFunc(t.memory, func(o snapshot) bool { return x.target.identify(o.object) == id })
		switch {
		case i >= 0:
			x.states(seen.object, t.memory[i].object, seen.bytes, t.memory[i].bytes)
		case x.observed:
		case seen.object.private() || x.target.concealed || seen.bytes == nil:
			x.weaken("a callee can read an object only in the source")
		default:
			x.fail(0, "the target's attributes keep the callee from reading "+id.String())
		}
	}
	if lost := s.may &^ t.may &^ (mayUnwind | mayHang); lost != 0 && !x.observed {
		x.fail(0, "the target's attributes rule out that the callee "+lost.String())
	}
}

func (f freedoms) String() string {
	switch {
	case f&(mayWriteHidden|mayWriteOther) != 0:
		return "writes memory"
	case f&mayFree != 0:
		return "frees memory"
	}
	return "reads memory"
}
