package compare

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
)

// nextEvent returns the index of the first contact from i on whose order counts.
func (x *matcher) nextEvent(contacts []interp.Contact, i int) int {
	for i < len(contacts) && (contacts[i].Kind == runs.PureCall || x.observed && contacts[i].Kind != runs.EventCall) {
		i++
	}
	return i
}

// events compares the two lists of events, or only as many as both have.
func (x *matcher) events(common bool) {
	source, target := x.source.Contacts, x.target.Contacts
	i, j := x.nextEvent(source, 0), x.nextEvent(target, 0)
	for ; !x.certain(); i, j = x.nextEvent(source, i+1), x.nextEvent(target, j+1) {
		x.here = site{check: CheckCalls, event: i, targetEvent: j}
		if i == len(source) && j == len(target) || common && j == len(target) && x.caveatOf(source, i).What == "" {
			break
		}
		// From an event that may have been rewritten on, the world's replies may not suit the target.
		before, caveat := x.murky, x.caveatOf(source, i).Or(x.caveatOf(target, j))
		if i < len(source) && source[i].IsMuted() && !x.observed {
			caveat = caveat.Or(meaning.Caveat{What: "a function that promises to write nothing calls @" + source[i].Callee + ", and may have been dropped or merged", Causes: meaning.Events})
		}
		x.murky = before.Or(caveat)
		if i == len(source) || j == len(target) || !x.sameEvent(&source[i], &target[j]) {
			x.outOfStep(source, target, i, j)
			return
		}
		failures := x.failures
		if x.event(&source[i], &target[j]); caveat.IsSet() && failures == x.failures && x.murky == caveat && !slices.ContainsFunc(source[i].Args, isIndefinite) {
			x.murky = before
		}
	}
}

// isIndefinite reports whether an argument also matches the other one that a rewritten call is given.
func isIndefinite(c mem.Cell) bool { return c.Loose != 0 || c.Is(mem.Poison|mem.Undef) }

func (x *matcher) caveatOf(contacts []interp.Contact, i int) meaning.Caveat {
	if i == len(contacts) {
		return meaning.Caveat{}
	}
	c := &contacts[i]
	repeated := func(all []interp.Contact) bool {
		first := slices.IndexFunc(all, func(other interp.Contact) bool { return other.Callee == c.Callee })
		return slices.ContainsFunc(all[first+1:], func(other interp.Contact) bool { return other.Callee == c.Callee })
	}
	if c.Mergeable && (repeated(x.source.Contacts) || repeated(x.target.Contacts)) {
		return c.Caveat.Or(meaning.Caveat{What: "calls of @" + c.Callee + " may have been merged", Causes: meaning.Events})
	}
	return c.Caveat
}

func (x *matcher) sameEvent(s, t *interp.Contact) bool {
	return s.Kind == t.Kind && s.Callee == t.Callee && s.Size == t.Size && (x.observed || s.Kind != runs.EventCall ||
		len(s.Bytes) == len(t.Bytes) && slices.EqualFunc(s.Types, t.Types, func(a, b interp.Value) bool { return ir.SameShape(a.Ty, b.Ty) }))
}

func (x *matcher) outOfStep(source, target []interp.Contact, i, j int) {
	isPure := func(c interp.Contact) bool { return c.Kind == runs.PureCall && c.Callee == target[j].Callee }
	switch {
	case j < len(target) && slices.ContainsFunc(source, isPure):
		x.cannotTell("a call is an event only in the target, which may have lost the attributes of a caller")
	case j < len(target) && target[j].Unbuilt && (x.source.Computed || i < len(source) && source[i].Callee == interp.Output):
		x.cannotTell("a library call may have been inlined into a function that has no built-ins")
	case j == len(target) && x.target.Ending == runs.DidNotReturn && x.source.Ending != runs.DidNotReturn:
		x.fail(0, "the target stops early")
	default:
		x.fail(0, "the events differ")
	}
}

func (x *matcher) event(s, t *interp.Contact) {
	if s.Kind != runs.EventCall {
		// Passes split and rename the allocas that they cannot remove.
		if p := &s.Args[0]; !p.Is(mem.Pointer) || !x.source.Object(p.Ref).Private() {
			x.cell(*p, t.Args[0], s.Types[0].Width(), 0)
		}
		x.here.argument = 1
		if len(s.Bytes) == len(t.Bytes) {
			x.bytes(s.Bytes, t.Bytes)
		}
		return
	}
	if !x.observed {
		x.promises(s, t)
		x.bytes(s.Bytes, t.Bytes)
	}
	at := 0
	for i, arg := range s.Types {
		if x.here.argument = i; len(arg.Parts) == 1 && x.byContents(s, at) && t.Args[at].Is(mem.Pointer) && t.Args[at].Loose == 0 {
			x.contents(s, t, at)
		} else {
			x.argument(arg.Shape, s.Args[at:], t.Args[at:])
		}
		at += len(arg.Parts)
	}
	for i := range s.Memory {
		if seen := &s.Memory[i]; seen.Cell < 0 || !x.byContents(s, seen.Cell) {
			x.readable(s, t, seen)
		}
	}
}

// promises checks that the target's call is made in the same way, and promises no more than the source's.
func (x *matcher) promises(s, t *interp.Contact) {
	if lost := s.May &^ t.May &^ (interp.MayUnwind | interp.MayHang); lost != 0 {
		x.fail(0, "the target's attributes rule out that the callee "+lost.String())
	}
	a, b := s.Contract, t.Contract
	if a == nil || b == nil {
		return
	}
	spell := func(passing string) string { return cmp.Or(passing, "no attribute") }
	switch {
	case a.JointPassing != b.JointPassing:
		x.fail(0, fmt.Sprintf("the source passes its values with %s, and the target with %s", spell(a.JointPassing), spell(b.JointPassing)))
	case s.At.Call.Sig.Variadic != t.At.Call.Sig.Variadic:
		x.fail(0, "only one of the calls has variable arguments")
	case b.Returned >= 0 && a.Returned != b.Returned:
		x.fail(0, "only the target takes it that the callee returns its argument")
	case a.Passing != b.Passing:
		x.doubt("an attribute that says how a value is passed is on the callee, but on only one of the calls")
	}
	at := 0
	for i, arg := range s.Types {
		for range arg.Parts {
			if lost := s.Handling[at].Possible & t.Handling[at].RuledOut; lost != 0 {
				x.fail(0, fmt.Sprintf("the target's attributes rule out that the callee %v argument %d", lost, i+1-(len(s.Types)-len(a.Params))))
			}
			at++
		}
	}
}

// argument compares one. Where only one side's is still known to be an address, the callee reaches other objects on the two.
func (x *matcher) argument(s *mem.Shape, source, target []mem.Cell) {
	x.lanes(s, source, target)
	for i := range s.Parts {
		a, b := source[i], target[i]
		if !x.observed && (a.Is(mem.Pointer) && b.Deps&mem.Unknown != 0 && !b.Is(mem.Pointer) || b.Is(mem.Pointer) && a.Deps&mem.Unknown != 0 && !a.Is(mem.Pointer)) {
			x.adrift = true
		}
	}
}

// byContents reports whether all that the source's callee can tell of an argument is what lies behind it.
func (x *matcher) byContents(s *interp.Contact, at int) bool {
	p := &s.Args[at]
	if x.observed || s.Contract == nil || !p.Is(mem.Pointer) || p.Loose != 0 {
		return false
	}
	o := x.source.Object(p.Ref)
	if o.Kind == interp.SymbolObject && o.Symbol.Variable == nil {
		return false
	}
	return o.Private() && (s.Handling[at].Kept()&^ir.CaptureAddressIsNull == 0 || o.Interchangeable())
}

// contents compares what lies around two pointers, whichever objects they point into.
func (x *matcher) contents(s, t *interp.Contact, at int) {
	p, q := s.Args[at], t.Args[at]
	a, b := x.source.Object(p.Ref), x.target.Object(q.Ref)
	x.used(p.Depends())
	x.relies |= q.Depends()
	given := func(c *interp.Contact) int {
		return slices.IndexFunc(c.Memory, func(m interp.Snapshot) bool { return m.Cell == at })
	}
	i, j := given(s), given(t)
	switch {
	case i < 0:
	case j < 0:
		x.fail(0, "only in the source can the callee read what lies behind an argument")
	case max(a.Size, b.Size) > uint64(x.source.Program.Options.Memory):
		x.fail(mem.Unknown, "the limit of memory was reached")
	default:
		source, target := x.hidden(s, a, orInitial(x.source, a, s.Memory[i].Bytes)), orInitial(x.target, b, t.Memory[j].Bytes)
		shift := int(q.Bits-b.Base) - int(p.Bits-a.Base)
		from, to := min(max(-shift, 0), len(source)), max(min(len(source), len(target)-shift), 0)
		if from < to {
			x.here.behind = true
			x.bytes(source[from:to], target[from+shift:to+shift])
			x.here.behind = false
		}
		defined := func(b mem.Byte) bool { return b.Undef|b.Poison != 0xff }
		if slices.ContainsFunc(source[:from], defined) || slices.ContainsFunc(source[to:], defined) {
			x.doubt("the target passes an object that lacks some of the bytes around the source's pointer")
		}
	}
}

// hidden returns what an event could read of an object, with poison where its metadata says that it does not look.
func (x *matcher) hidden(s *interp.Contact, o *interp.Object, bytes []mem.Byte) []mem.Byte {
	if s.Claims == nil || len(o.Records) == 0 {
		return bytes
	}
	bytes = slices.Clone(orInitial(x.source, o, bytes))
	for i := range bytes {
		if o.SetApart(s.Claims, i) {
			bytes[i] = mem.PoisonByte
		}
	}
	return bytes
}

// readable compares an object that the source's callee could read.
func (x *matcher) readable(s, t *interp.Contact, seen *interp.Snapshot) {
	id := x.source.Identify(seen.Object)
	// Through one argument a callee may see less of an object than through another.
	unnamed := seen.Cell >= 0 && id.Kind == runs.LocalObject && id.Index < 0
	i := slices.IndexFunc(t.Memory, func(o interp.Snapshot) bool {
		return o.Cell == seen.Cell && (unnamed || x.target.Identify(o.Object) == id)
	})
	if i < 0 && !unnamed {
		i = slices.IndexFunc(t.Memory, func(o interp.Snapshot) bool { return x.target.Identify(o.Object) == id })
	}
	other := x.target.Find(id)
	if seen.Stores != nil && (i < 0 || !t.Memory[i].Synchronizes) {
		x.unshown = append(x.unshown, *seen)
	}
	switch {
	case seen.Object.Constant:
	case i >= 0:
		x.states(seen.Object, t.Memory[i].Object, x.hidden(s, seen.Object, seen.Bytes), t.Memory[i].Bytes)
		if seen.Synchronizes && t.Memory[i].Synchronizes && x.isShared(seen.Object) {
			x.stores(seen.Object, seen.Stores, t.Memory[i].Stores)
		}
	case x.observed:
	case other == nil || other.Kind == interp.SymbolObject && other.Symbol.Internal || len(other.Guards) > 0 || x.target.Concealed || seen.Bytes == nil:
		x.weaken("a callee can read an object only in the source")
	case x.target.Program.Entry.Contract.Binds && !other.Local():
		x.weaken("a callee can read an object only in the source")
	default:
		x.fail(0, "only in the source can the callee read "+id.String())
	}
}

// speculation checks that the target makes no call which may be undefined, unless the source makes it too.
func (x *matcher) speculation() {
	for i := range x.target.Contacts {
		t := &x.target.Contacts[i]
		if t.Kind != runs.PureCall || t.Question < 0 || t.Caveat.IsSet() || t.Unbuilt || x.source.Journal.Questions[t.Question].Asked {
			continue
		}
		if f := x.source.Program.Entry.Source.Module().Function(t.Callee); f == nil || f.Attrs.Has(ir.AttrSpeculatable) {
			continue
		}
		if x.source.Journal.Questions[t.Question].PerhapsAsked {
			x.weaken("the source's choices decide whether it calls @" + t.Callee + " as the target does")
			continue
		}
		var deps mem.Choices
		for _, a := range t.Args {
			deps |= a.Depends()
		}
		x.fail(deps&mem.Uncounted, "only the target calls @"+t.Callee+" with these arguments and this memory, and the callee may be undefined on them")
	}
}

// mistypedCalls checks that a library function which the target has brought in is called as what it is.
func (x *matcher) mistypedCalls() {
	source, target := x.source.Program.Entry.Source.Module(), x.target.Program.Entry.Source.Module()
	for i := range x.target.Contacts {
		t := &x.target.Contacts[i]
		if !t.Caveat.IsSet() || source.Function(t.Callee) != nil {
			continue
		}
		if f := target.Function(t.Callee); f != nil && meaning.Mistyped(f) {
			x.fail(0, "only the target calls @"+t.Callee+", and with other types than the library function has")
		}
	}
}
