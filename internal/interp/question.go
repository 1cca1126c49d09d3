package interp

import (
	"slices"

	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
)

// A call that is no event is a function of its arguments and of the memory that
// it can read. A pass may make those more defined, or hand over a copy, so the
// world answers by facts: what is certain about the first such call. Any call
// of which they all hold gets the same answer.

const (
	// mostQuestions bounds the search for an earlier call. Later ones get an unknown answer.
	mostQuestions = 256
	// The bytes of an object that a pass may replace count from this far before the pointer to this far behind it.
	factsBefore, factsBehind = 64, 256
)

type factKind uint8

const (
	argumentFact factKind = iota
	// aliveFact and byteFact are about what an argument points to.
	aliveFact
	byteFact
	objectFact
	hiddenFact
)

type fact struct {
	kind    factKind
	arg, at int
	object  runs.ObjectID
	value   uint64
}

// question is a call that has been answered.
type question struct {
	callee string
	// cells counts those of the arguments.
	cells int
	facts []fact
	reply runs.Reply
	// origin is the question that got the reply first, and murky is set if no single reply would do.
	origin int
	murky  bool
	// partial is set if something about the call was not certain, and asked once the source has made it.
	partial, Asked bool
	// PerhapsAsked is set once the source has made a call that is this one for all that is certain of it.
	PerhapsAsked bool
}

// observe returns what a fact is about, if that is certain in this run.
func (m *Machine) observe(f *fact, args []mem.Cell) (uint64, bool) {
	switch f.kind {
	case argumentFact:
		a := &args[f.arg]
		return a.Bits, a.Loose == 0 && !a.Is(mem.Poison|mem.Shaky) && (!a.Is(mem.Pointer) || !m.Object(a.Ref).Private())
	case hiddenFact:
		return uint64(m.hiddenWrites), true
	case objectFact:
		if o := m.Find(f.object); o != nil {
			return m.hashChanges(o)
		}
		return 0, false
	}
	p := &args[f.arg]
	if !p.Is(mem.Pointer) || p.Loose != 0 {
		return 0, false
	}
	o, address := m.Object(p.Ref), p.Bits+uint64(f.at)
	switch {
	case f.kind == aliveFact && o.Dead:
		return 0, true
	case f.kind == aliveFact:
		return 1, true
	case !o.holds(address, 1) || o.Size > uint64(m.Program.Options.Memory) || m.Contents(o) == nil:
		return 0, false
	}
	b := &o.Bytes[address-o.Base]
	return uint64(b.Bits), b.Plain()
}

// describeCall lists the facts of a call, and reports whether all about it is certain.
func (m *Machine) describeCall(site *callSite, c *contract, args []mem.Cell, list []reached) (facts []fact, complete bool) {
	complete = !m.Concealed
	note := func(f fact) {
		var ok bool
		if f.value, ok = m.observe(&f, args); ok {
			facts = append(facts, f)
		}
		complete = complete && ok
	}
	for i := range args {
		note(fact{kind: argumentFact, arg: i})
	}
	claimed := site.claims != nil || slices.ContainsFunc(m.active(), func(f *frame) bool { return f.site.claims != nil })
	for _, r := range list {
		switch o := r.through.object; {
		case r.access&ir.Read == 0:
		case claimed || r.unread != nil:
			complete = false // The callee may not read some of it.
		case r.arg >= 0 && o.Private():
			note(fact{kind: aliveFact, arg: r.arg})
			from, to := o.clip(r.address, -factsBefore, factsBehind)
			for at := from; at < to; at++ {
				note(fact{kind: byteFact, arg: r.arg, at: at - int(r.address-o.Base)})
			}
		case !o.Private():
			note(fact{kind: objectFact, object: m.Identify(o)})
		}
	}
	if c.hidden&ir.Read != 0 {
		note(fact{kind: hiddenFact})
	}
	m.fuel -= len(facts) / 8
	return facts, complete
}

// fits reports whether no fact of q is false of a call, and whether all are true.
func (m *Machine) fits(q *question, call *Contact, args []mem.Cell) (possibly, surely bool) {
	if q.callee != call.Callee || q.cells != len(args) {
		return false, false
	}
	surely = true
	for i := range q.facts {
		value, ok := m.observe(&q.facts[i], args)
		differs := ok && value != q.facts[i].value
		if differs && (call.Claims == nil || !m.overlooks(call, &q.facts[i])) {
			return false, false
		}
		surely = surely && ok && !differs
	}
	return true, surely
}

// overlooks reports whether a call's metadata sets it apart from some access to the object that a fact is about.
func (m *Machine) overlooks(call *Contact, f *fact) bool {
	var o *Object
	switch f.kind {
	case objectFact:
		o = m.Find(f.object)
	case byteFact:
		o = m.Object(call.Args[f.arg].Ref)
	default:
	}
	return o != nil && slices.ContainsFunc(o.Records, func(r record) bool { return slices.ContainsFunc(call.Claims, r.excludes) })
}

// ask returns the index of the question that a call is, or -1 if there are too many.
func (m *Machine) ask(site *callSite, c *contract, call *Contact, list []reached) int {
	j, args := m.Journal, call.Args
	like, murky := -1, false
	for i := range j.Questions {
		q := &j.Questions[i]
		switch possibly, surely := m.fits(q, call, args); {
		case surely && len(q.reply.Result) == len(site.dst.Lanes):
			q.Asked = q.Asked || !m.Follows
			return i
		case possibly && !m.Follows:
			// The target may make the two calls the same.
			murky = murky || q.murky || like >= 0 && j.Questions[like].origin != q.origin
			like, q.PerhapsAsked = i, true
		}
	}
	if len(j.Questions) == mostQuestions {
		return -1
	}
	q := question{callee: call.Callee, cells: len(args), origin: len(j.Questions), murky: murky, Asked: !m.Follows}
	var complete bool
	q.facts, complete = m.describeCall(site, c, args, list)
	if q.partial = !complete; like >= 0 && len(j.Questions[like].reply.Result) == len(site.dst.Lanes) {
		q.reply, q.origin = j.Questions[like].reply, j.Questions[like].origin
	} else {
		q.reply = m.newAnswer(site, c, call, list, mem.Mix(mem.MixText(m.in.World.Seed, call.Callee), hashFacts(q.facts)))
	}
	j.Questions = append(j.Questions, q)
	return len(j.Questions) - 1
}

func hashFacts(facts []fact) (hash uint64) {
	for i := range facts {
		hash = mem.Mix(hash, facts[i].value+uint64(facts[i].arg)<<56)
	}
	return hash
}

// Private reports whether a pass is free to replace the object by another.
func (o *Object) Private() bool {
	return o.Local() || o.Kind == SymbolObject && (o.Symbol.Internal || o.Mergeable())
}

// hashChanges hashes the bytes of an object that are no longer as they started.
func (m *Machine) hashChanges(o *Object) (sum uint64, certain bool) {
	if o.Dead {
		return 1, true
	}
	if !o.Written {
		return 0, true
	}
	bytes := m.Contents(o)
	start := m.Scratch(len(bytes))
	m.Initialize(o, start)
	certain = true
	for i := range bytes {
		b := &bytes[i]
		// Only other bits count as a change. A pointer's byte that was loaded
		// and stored again is marked differently, and a pass may drop that store.
		if b.Bits != start[i].Bits {
			sum += mem.Mix(uint64(i), uint64(b.Bits))
		}
		// Undef may be refined to the bytes that it replaced, and the reverse.
		certain = certain && (b.Plain() || *b == start[i] && b.Undef|b.Poison == 0)
	}
	return sum, certain
}
