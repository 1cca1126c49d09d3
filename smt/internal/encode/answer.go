package encode

import (
	"cmp"
	"slices"

	"github.com/irrefute/irrefute/ir"
)

// view is memory as a call that is no event found it. Equal views have equal versions.
type view struct {
	*event
	run     *run
	version expr
}

// answer evaluates a call that is no event: a function of its arguments and of
// the memory that it can read.
func (r *run) answer(e *event) exit {
	s := e.site
	r.played = true
	e.before, e.index = r.state, r.events
	key := r.False
	if s.attrs.Effects().Any() != ir.NoAccess {
		key, r.loose = r.version(e), true
	}
	for _, l := range e.args {
		all := l.bits
		if l.obj != nil {
			all = all.Concat(l.obj)
		}
		key = key.Concat(l.poison).Concat(l.poison.Ite(all.Like(0), all))
		r.loose = r.loose || l.hasUndef()
	}
	name := e.direct + e.name
	e.key = key
	// Only the source's word counts for that.
	if declared := cmp.Or(r.source.Module().Function(s.fn.Name), s.fn); !declared.Attrs.Has(ir.AttrSpeculatable) {
		r.forbid(r.Apply(name+" is undefined", 1, key))
	}
	r.checkPromises(s, name, key)
	e.result = r.callResult(s, name, key)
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
	if e.before.bytes == v.before.bytes && e.before.dead == v.before.dead {
		return r.True
	}
	if e.reads == nil || v.reads == nil {
		return r.False
	}
	same := r.True
	for _, s := range slices.Concat(r.spans, v.run.spans) {
		same = same.And(e.reads(s.obj).Or(v.reads(s.obj)).Not())
	}
	mortal := slices.Concat(r.freed, v.run.freed)
	for _, o := range r.known {
		if o.hasLifetime {
			mortal = append(mortal, o.id)
		}
	}
	for _, obj := range mortal {
		same = same.And(e.reads(obj).And(v.reads(obj)).Implies(r.flag(e.before.dead, obj).Eq(r.flag(v.before.dead, obj))))
	}
	here, there := r.witnessed(), v.run.witnessed()
	for _, at := range slices.Concat(r.written, v.run.written) {
		if read := e.reads(at.obj).Or(v.reads(at.obj)); !read.IsFalse() {
			x, y := here(e.before.bytes.read(at)), there(v.before.bytes.read(at))
			same = same.And(read.Implies(r.All(x.poison.Eq(y.poison), x.bits.Eq(y.bits), x.obj.Eq(y.obj))))
		}
	}
	return same
}
