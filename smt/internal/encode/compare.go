package encode

import (
	"slices"

	"github.com/irrefute/irrefute/internal/interp/compare"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/smt/internal/term"
)

// compare lists the obligations.
func (q *Query) compare() {
	src, tgt := q.source, q.target
	q.require(compare.CheckUndefined, tgt.undefined.Not())
	// The other checks may assume what the first one shows.
	live := tgt.undefined.Or(tgt.unfinished).Not()
	q.require(compare.CheckInterface, src.Bool(!src.breached && meaning.Interface(src.entry) == meaning.Interface(tgt.entry)))
	s, t := src.end, tgt.end
	q.require(compare.CheckCalls, live.Implies(src.All(s.events.Eq(t.events), s.returned.Eq(t.returned), s.unwound.Eq(t.unwound))))
	for _, a := range src.calls {
		for _, b := range tgt.calls {
			src.spend()
			q.compareEvents(src.All(a.index.Eq(b.index), tgt.undefined.Not(), a.before.reach, b.before.reach), a, b)
		}
	}
	if both := src.All(live, s.returned, t.returned); !both.IsFalse() {
		q.observe(both, compare.CheckPoison, compare.CheckValue).values(src.laneTypes(src.entry.Result()), s.result, t.result)
	}
	if both := src.All(live, s.unwound, t.unwound); !both.IsFalse() {
		q.observe(both, compare.CheckCalls, compare.CheckCalls).values(src.laneTypes(exceptionType()), s.exception, t.exception)
	}
	ended := live.And(s.returned.Or(s.unwound))
	q.observe(ended, compare.CheckMemory, compare.CheckMemory).memory(s.state, t.state, func(obj expr) expr {
		return src.visible(s.state, obj).And(tgt.visible(t.state, obj))
	})
	q.compareAccesses(live)
}

func (q *Query) require(check compare.Check, holds expr, wants ...Want) {
	if !holds.IsTrue() {
		q.Obligations = append(q.Obligations, Obligation{check, holds, wants})
	}
}

func (q *Query) compareEvents(when expr, a, b *event) {
	w := q.world
	if when.IsFalse() {
		return
	}
	same := w.Bool(a.name == b.name && a.direct == b.direct)
	if a.name == b.name && (a.direct == "" || b.direct == "") && a.site != nil {
		same = w.False
		if a.callee != nil && b.callee != nil && a.callee.Width() == b.callee.Width() {
			same = a.callee.Eq(b.callee)
		}
	}
	q.require(compare.CheckCalls, when.Implies(same))
	if same.IsFalse() {
		return
	}
	o := q.observe(when, compare.CheckCalls, compare.CheckCalls)
	o.values(a.types, a.args, b.args)
	if a.reads != nil && b.reads != nil {
		o.memory(a.before, b.before, func(obj expr) expr { return a.reads(obj).And(b.reads(obj)) })
	}
	if a.writes != nil {
		o.stillAlive(a.before, b.before, a.writes)
	}
}

// observer compares what the outside sees of the two sides at one moment.
type observer struct {
	*Query
	when                    expr
	poisonCheck, valueCheck compare.Check
	// The outside may look twice, and see undef bits differently each time.
	sourceLooks, targetLooks [2]func(lane) lane
}

func (q *Query) observe(when expr, poisonCheck, valueCheck compare.Check) observer {
	o := observer{Query: q, when: when, poisonCheck: poisonCheck, valueCheck: valueCheck}
	for i := range 2 {
		o.sourceLooks[i], o.targetLooks[i] = q.source.settle("undef"), q.target.settle("undef")
	}
	return o
}

func (o observer) values(types []*ir.Type, source, target value) {
	for i, t := range types {
		o.lanes(o.when, t, source[i], target[i])
	}
}

// lanes requires that the target's lane refines the source's. t is nil for a byte.
func (o observer) lanes(when expr, t *ir.Type, source, target lane) {
	for look := range 2 {
		x, y := o.sourceLooks[look](source), o.targetLooks[look](target)
		if x.obj != nil {
			o.require(o.valueCheck, when.Implies(o.gainsRestriction(x, y).Not()))
		}
		matters := when.And(x.poison.Not())
		o.require(o.poisonCheck, matters.Implies(y.poison.Not()))
		matters = matters.And(y.poison.Not())
		want := Want{Source: x.bits, Target: y.bits}
		switch {
		case t != nil && t.IsFloat():
			f := format(t)
			want.Format = &f
			isNaN := f.IsNaN(x.number())
			o.require(o.valueCheck, matters.And(isNaN.Not()).Implies(x.number().Eq(y.number())), Want{Source: x.number(), Target: y.number()})
			o.require(o.valueCheck, matters.And(isNaN).Implies(x.bits.Eq(y.bits)), want)
		case x.obj != nil:
			o.require(o.valueCheck, matters.Implies(x.bits.Eq(y.bits).And(o.provenance(matters, t, x, y))), want)
		default:
			o.require(o.valueCheck, matters.Implies(x.bits.Eq(y.bits)), want)
		}
		if !target.hasUndef() {
			return
		}
		// A second look tells no more than the first, unless the source is bound by a choice.
		if o.Rereads = true; !o.source.isBound(source) {
			return
		}
	}
}

// isBound reports whether l depends on a choice that its uses cannot make anew.
func (r *run) isBound(l lane) bool {
	return slices.ContainsFunc(term.Vars(l.bits, l.poison), func(v expr) bool { return r.byVar[v] != nil && !v.Marked() })
}

// sameProvenance returns whether y can do all that x can, given equal addresses.
func (r *run) sameProvenance(x, y lane) expr {
	return r.Any(x.obj.Eq(y.obj), x.obj.Is(0), x.obj.Eq(r.anyObject()))
}

func (o observer) provenance(when expr, t *ir.Type, x, y lane) expr {
	tgt := o.target
	same := tgt.sameProvenance(x, y)
	if t == nil {
		data, cast, bare := tgt.anyObject(), tgt.castByte(), tgt.bareByte()
		o.narrows(tgt.All(when, x.obj.Eq(cast), y.obj.Ne(cast), y.obj.Ne(data)))
		// Bytes that are copied as integers stay the pointer that they were.
		same = tgt.Any(same, x.obj.Eq(cast), x.obj.Eq(bare), y.obj.Eq(data), y.obj.Eq(cast))
		return y.obj.Eq(bare).Ite(x.obj.Eq(bare).Or(x.obj.Is(0)), same)
	}
	tgt.loose = tgt.loose || x.obj != y.obj
	if !tgt.nullIsValid(t) {
		same = same.Or(x.bits.Is(0))
	}
	o.narrows(tgt.All(when, x.bits.Eq(y.bits), x.obj.Eq(tgt.anyObject()), y.obj.Ne(tgt.anyObject())))
	return same
}

// narrows notes that the target shows a pointer into one object, where the source's came from an integer.
func (o observer) narrows(when expr) {
	w := o.world
	if when = when.And(o.source.undefined.Not()); when.IsFalse() {
		return
	}
	if i := slices.IndexFunc(w.caveats, func(c Caveat) bool { return c.Avoidable }); i >= 0 {
		w.caveats[i].When = w.caveats[i].When.Or(when)
		return
	}
	w.caveats = append(w.caveats, Caveat{When: when, Reason: viaInteger, OfSource: true, Avoidable: true})
}

// gainsRestriction returns whether the target shows a pointer that is based on a
// restricted parameter, where the source shows something else.
func (o observer) gainsRestriction(x, y lane) expr {
	tgt, own := o.target, y
	own.tags = y.tags.And(x.tags.Not())
	gains := y.poison.Not().And(x.poison.Ite(
		tgt.basedOn(y, func(p *ir.Param) bool {
			return limitsCaptures(p.Attrs) && (o.valueCheck != compare.CheckValue || p.Attrs.Captures().Ret != ir.CaptureAll)
		}),
		tgt.basedOn(own, func(p *ir.Param) bool { return restricts(p.Attrs) }).And(x.obj.Ne(tgt.anyObject()))))
	tgt.loose = tgt.loose || !gains.IsFalse()
	return gains
}

// memory requires that what seen picks is refined. Only bytes that a side wrote can differ.
func (o observer) memory(s, t state, seen func(obj expr) expr) {
	src, tgt := o.source, o.target
	if o.when.IsFalse() {
		return
	}
	compare := func(at place) {
		if when := o.when.And(seen(at.obj)); !when.IsFalse() {
			if when = when.And(src.flag(s.dead, at.obj).Not()); !when.IsFalse() {
				o.lanes(when, nil, s.bytes.read(at), t.bytes.read(at))
			}
		}
	}
	for _, at := range distinct(src.written, tgt.written) {
		compare(at)
	}
	for _, long := range distinct(src.spans, tgt.spans) {
		o.atEveryOffset(func(offset expr) { compare(place{long.obj, offset}) })
	}
	for _, obj := range distinct(src.freed, tgt.freed) {
		o.require(o.valueCheck, o.when.And(seen(obj)).Implies(src.flag(s.dead, obj).Eq(tgt.flag(t.dead, obj))))
	}
	o.stillAlive(s, t, seen)
}

// stillAlive requires that no object which used picks has ended only in the target.
func (o observer) stillAlive(s, t state, used func(obj expr) expr) {
	src, tgt := o.source, o.target
	mortal := slices.Clone(tgt.freed)
	for _, local := range tgt.locals {
		if local.claimed {
			mortal = append(mortal, local.id)
		}
	}
	for _, obj := range mortal {
		o.require(o.valueCheck, src.All(o.when, used(obj), tgt.flag(t.dead, obj)).Implies(src.flag(s.dead, obj)))
	}
}

// atEveryOffset lets one unknown offset stand for all in what require adds. That
// is exact unless the source could make a different choice for each.
func (q *Query) atEveryOffset(require func(offset expr)) {
	src := q.source
	first, made := len(q.Obligations), len(src.choices)
	require(src.Var("offset", src.keyBits))
	for _, ob := range q.Obligations[first:] {
		shared := slices.ContainsFunc(term.Vars(ob.Holds), func(v expr) bool {
			// A trial only says whether the source is undefined, which no offset changes.
			return src.byVar[v] != nil && v.Name() != trialChoice && slices.Index(src.choices, src.byVar[v]) < made
		})
		src.caveat(src.Bool(shared), "the bytes of a long memset or memcpy are compared one by one")
	}
}

func distinct[T comparable](a, b []T) []T {
	seen := map[T]bool{}
	return slices.DeleteFunc(slices.Concat(a, b), func(x T) bool {
		again := seen[x]
		seen[x] = true
		return again
	})
}
