package interp

import (
	"slices"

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
	object  ObjectID
	value   uint64
}

// question is a call that has been answered.
type question struct {
	callee string
	// cells counts those of the arguments.
	cells int
	facts []fact
	reply Reply
	// origin is the question that got the reply first, and murky is set if no single reply would do.
	origin int
	murky  bool
	// partial is set if something about the call was not certain, and asked once the source has made it.
	partial, asked bool
}

// observe returns what a fact is about, if that is certain in this run.
func (m *machine) observe(f *fact, args []cell) (uint64, bool) {
	switch f.kind {
	case argumentFact:
		a := &args[f.arg]
		return a.bits, a.loose == 0 && !a.is(poison|shaky) && (!a.is(pointer) || !m.object(a.ref).private())
	case hiddenFact:
		return uint64(m.hiddenWrites), true
	case objectFact:
		if o := m.find(f.object); o != nil {
			return m.hashChanges(o)
		}
		return 0, false
	}
	p := &args[f.arg]
	if !p.is(pointer) || p.loose != 0 {
		return 0, false
	}
	o, address := m.object(p.ref), p.bits+uint64(f.at)
	switch {
	case f.kind == aliveFact && o.dead:
		return 0, true
	case f.kind == aliveFact:
		return 1, true
	case !o.holds(address, 1) || o.size > uint64(m.program.options.Memory) || m.contents(o) == nil:
		return 0, false
	}
	b := &o.bytes[address-o.base]
	return uint64(b.bits), b.plain()
}

// describeCall lists the facts of a call, and reports whether all about it is certain.
func (m *machine) describeCall(site *callSite, c *contract, args []cell, list []reached) (facts []fact, complete bool) {
	complete = !m.concealed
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
		case r.arg >= 0 && o.private():
			note(fact{kind: aliveFact, arg: r.arg})
			from, to := o.clip(r.address, -factsBefore, factsBehind)
			for at := from; at < to; at++ {
				note(fact{kind: byteFact, arg: r.arg, at: at - int(r.address-o.base)})
			}
		case !o.private():
			note(fact{kind: objectFact, object: m.identify(o)})
		}
	}
	if c.hidden&ir.Read != 0 {
		note(fact{kind: hiddenFact})
	}
	m.fuel -= len(facts) / 8
	return facts, complete
}

// fits reports whether no fact of q is false of a call, and whether all are true.
func (m *machine) fits(q *question, call *contact, args []cell) (possibly, surely bool) {
	if q.callee != call.callee || q.cells != len(args) {
		return false, false
	}
	surely = true
	for i := range q.facts {
		value, ok := m.observe(&q.facts[i], args)
		if ok && value != q.facts[i].value {
			return false, false
		}
		surely = surely && ok
	}
	return true, surely
}

// ask returns the index of the question that a call is, or -1 if there are too many.
func (m *machine) ask(site *callSite, c *contract, call *contact, list []reached) int {
	j, args := m.journal, call.args
	like, murky := -1, false
	for i := range j.questions {
		q := &j.questions[i]
		switch possibly, surely := m.fits(q, call, args); {
		case surely && len(q.reply.Result) == len(site.dst.lanes):
			q.asked = q.asked || !m.follows
			return i
		case possibly && !m.follows:
			// The target may make the two calls the same.
			murky = murky || q.murky || like >= 0 && j.questions[like].origin != q.origin
			like = i
		}
	}
	if len(j.questions) == mostQuestions {
		return -1
	}
	q := question{callee: call.callee, cells: len(args), origin: len(j.questions), murky: murky, asked: !m.follows}
	var complete bool
	q.facts, complete = m.describeCall(site, c, args, list)
	if q.partial = !complete; like >= 0 && len(j.questions[like].reply.Result) == len(site.dst.lanes) {
		q.reply, q.origin = j.questions[like].reply, j.questions[like].origin
	} else {
		q.reply = m.newAnswer(site, c, call, list, mix(mixText(m.in.World.Seed, call.callee), hashFacts(q.facts)))
	}
	j.questions = append(j.questions, q)
	return len(j.questions) - 1
}

func hashFacts(facts []fact) (hash uint64) {
	for i := range facts {
		hash = mix(hash, facts[i].value+uint64(facts[i].arg)<<56)
	}
	return hash
}

// private reports whether a pass is free to replace the object by another.
func (o *object) private() bool {
	return o.local() || o.kind == symbolObject && (o.symbol.internal || o.mergeable())
}

// hashChanges hashes the bytes of an object that are no longer as they started.
func (m *machine) hashChanges(o *object) (sum uint64, certain bool) {
	if o.dead {
		return 1, true
	}
	if !o.written {
		return 0, true
	}
	bytes := m.contents(o)
	start := m.scratch(len(bytes))
	m.initialize(o, start)
	certain = true
	for i := range bytes {
		b := &bytes[i]
		// Only other bits count as a change. A pointer's byte that was loaded
		// and stored again is marked differently, and a pass may drop that store.
		if b.bits != start[i].bits {
			sum += mix(uint64(i), uint64(b.bits))
		}
		// Undef may be refined to the bytes that it replaced, and the reverse.
		certain = certain && (b.plain() || *b == start[i] && b.undef|b.poison == 0)
	}
	return sum, certain
}
