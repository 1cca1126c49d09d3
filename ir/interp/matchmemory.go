package interp

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/meaning"
)

// states compares what two objects held, nil standing for what they started with.
func (x *matcher) states(a, b *object, source, target []mbyte) {
	x.here.object = a
	switch {
	case source == nil && target == nil:
	case a.size > b.size:
		x.cannotTell("an object is smaller in the target")
	case b.size > uint64(x.source.program.options.Memory):
		x.fail(unknown, "the limit of memory was reached")
	default:
		x.bytes(x.source.orInitial(a, source), x.target.orInitial(b, target))
	}
	x.here.object = nil
}

func (m *machine) orInitial(o *object, bytes []mbyte) []mbyte {
	if bytes == nil {
		m.relied |= OnCallerMemory
		bytes = m.scratch(int(o.size))
		m.initialize(o, bytes)
	}
	return bytes
}

func (m *machine) ifWritten(o *object) []mbyte {
	if !o.written {
		return nil
	}
	return m.contents(o)
}

// failAt records a certain difference in what was done to an object.
func (x *matcher) failAt(o *object, what string) {
	x.here.object = o
	x.fail(0, what)
	x.here.object = nil
}

func (x *matcher) finalMemory() {
	s, t := x.source, x.target
	x.here.check = CheckMemory
	s.eachVisible(func(a *object) {
		b := t.find(s.identify(a))
		switch {
		case a.constant:
		case a.dead:
			if x.accesses(a, b); !a.local() && !x.observed && b != nil && !b.dead {
				x.failAt(a, "only the source frees it")
			}
		case x.observed && (b == nil || !b.written):
		case b == nil:
			x.cannotTell("an object escapes only from the source")
		case b.dead:
			x.failAt(a, "only the target frees it")
		default:
			x.states(a, b, s.ifWritten(a), t.ifWritten(b))
			x.accesses(a, b)
		}
	})
	for ref := 1; ref <= len(s.places.places); ref++ {
		a, b := s.object(uint16(ref)), t.object(uint16(ref))
		switch {
		case a.visible || !a.written && !b.written || x.observed && !b.written:
		case x.shared || x.observed:
			x.states(a, b, s.ifWritten(a), t.ifWritten(b))
		default:
			// Another function may read the global, or the pass may have seen that none does.
			trial := *x
			trial.failed = false
			trial.states(a, b, s.ifWritten(a), t.ifWritten(b))
			why := "the two leave different values in the internal global @" + a.symbol.name
			if at := trial.where.at; trial.certain() && a.stored.has(at) && b.stored.has(at) && b.bytes[at].plain() && x.sameVariable(a, b) {
				x.here.object, x.here.at = a, at
				x.doubt(why + ", which a later call may read")
				x.here.object = nil
			} else if trial.failed || trial.relies != x.relies {
				x.weaken(why)
			}
		}
	}
}

// sameVariable reports whether no pass has given an internal global another form or another name.
func (x *matcher) sameVariable(a, b *object) bool {
	return a.symbol.Info().Name != "" && a.symbol.variable != nil && b.symbol.variable != nil &&
		ir.SameShape(a.symbol.variable.ValueType, b.symbol.variable.ValueType)
}

// isShared reports whether code outside the run may be using an object, so that its accesses are to be compared.
func (x *matcher) isShared(a *object) bool {
	return !x.observed && !x.failed && !a.constant && !a.private() && (a.kind != worldObject || !x.source.journal.objects[a.index].fresh)
}

// accesses compares how the two have used an object by the end of the run. b may be nil.
func (x *matcher) accesses(a, b *object) {
	if b != nil && x.isShared(a) {
		x.stores(a, a.recent, b.recent)
		x.claims(a, b)
	}
}

// stores checks that the target writes no byte which the source leaves alone, since another thread may be using it.
func (x *matcher) stores(a *object, source, target bitmap) {
	if a.kind == symbolObject && a.symbol.Info().ThreadLocal != "" {
		return
	}
	for w, word := range target {
		if extra := word &^ source.word(w) &^ a.granted.word(w); extra != 0 {
			x.failAt(a, fmt.Sprintf("only the target stores to byte %d, which can race with another thread", 64*w+bits.TrailingZeros64(extra)))
			return
		}
	}
}

// claims checks that the target's metadata says no more of the caller's memory than the source's does.
func (x *matcher) claims(a, b *object) {
	for i := range b.records {
		claimed := &b.records[i]
		if claimed.endsWithCall() {
			continue
		}
		for w := range max(len(claimed.read), len(claimed.written)) {
			// A load that the source does not make is one whose value is not used.
			open := (claimed.read.word(w) | claimed.written.word(w)) & (a.read.word(w) | a.stored.word(w))
			for j := range a.records {
				if r := &a.records[j]; open != 0 && x.implies(r.claim, claimed.claim) {
					open &^= r.read.word(w) | r.written.word(w)
				}
			}
			if open == 0 {
				continue
			}
			what := "never changes"
			if claimed.kind == typeClaim {
				what = "is accessed only as " + claimed.tag.String()
			}
			x.failAt(a, fmt.Sprintf("only the target promises that byte %d %s, and the caller may break that", 64*w+bits.TrailingZeros64(open), what))
			return
		}
	}
}

func (x *matcher) implies(source, target *claim) bool {
	if source.kind != typeClaim || target.kind != typeClaim {
		return source == target
	}
	if x.types == nil {
		x.types = &meaning.Types{}
	}
	return x.types.Tag(source.node).Implies(x.types.Tag(target.node))
}

// orders looks for an atomic access or a fence of the source that the target has made weaker.
func (x *matcher) orders() {
	if len(x.target.orders) == mostOrders {
		return
	}
	for _, o := range x.source.orders {
		if !slices.ContainsFunc(x.target.orders, func(other order) bool { return other.covers(o) }) {
			x.doubt(fmt.Sprintf("the target has nothing as strong as the source's %v access or fence, and other threads are not modelled", o.ordering))
		}
	}
}
