package compare

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
)

// states compares what two objects held, nil standing for what they started with.
func (x *matcher) states(a, b *interp.Object, source, target []mem.Byte) {
	x.here.object = a
	switch {
	case source == nil && target == nil:
	case a.Size > b.Size:
		x.cannotTell("an object is smaller in the target")
	case b.Size > uint64(x.source.Program.Options.Memory):
		x.fail(mem.Unknown, "the limit of memory was reached")
	default:
		x.bytes(orInitial(x.source, a, source), orInitial(x.target, b, target))
	}
	x.here.object = nil
}

func orInitial(m *interp.Machine, o *interp.Object, bytes []mem.Byte) []mem.Byte {
	if bytes == nil {
		m.Relied |= runs.OnCallerMemory
		bytes = m.Scratch(int(o.Size))
		m.Initialize(o, bytes)
	}
	return bytes
}

func ifWritten(m *interp.Machine, o *interp.Object) []mem.Byte {
	if !o.Written {
		return nil
	}
	return m.Contents(o)
}

// failAt records a certain difference in what was done to an object.
func (x *matcher) failAt(o *interp.Object, what string) {
	x.here.object = o
	x.fail(0, what)
	x.here.object = nil
}

func (x *matcher) finalMemory() {
	s, t := x.source, x.target
	x.here.check = CheckMemory
	s.EachVisible(func(a *interp.Object) {
		b := t.Find(s.Identify(a))
		switch {
		case a.Constant:
		case a.Dead:
			if x.accesses(a, b); !a.Local() && !x.observed && b != nil && !b.Dead {
				x.failAt(a, "only the source frees it")
			}
		case x.observed && (b == nil || !b.Written):
		case b == nil:
			x.cannotTell("an object escapes only from the source")
		case b.Dead:
			x.failAt(a, "only the target frees it")
		default:
			x.states(a, b, ifWritten(s, a), ifWritten(t, b))
			x.accesses(a, b)
		}
	})
	for ref := 1; ref <= len(s.Places.Places); ref++ {
		a, b := s.Object(uint16(ref)), t.Object(uint16(ref))
		switch {
		case a.Visible || !a.Written && !b.Written || x.observed && !b.Written:
		case x.shared || x.observed:
			x.states(a, b, ifWritten(s, a), ifWritten(t, b))
		default:
			// Another function may read the global, or the pass may have seen that none does.
			trial := *x
			trial.failed = false
			trial.states(a, b, ifWritten(s, a), ifWritten(t, b))
			why := "the two leave different values in the internal global @" + a.Symbol.Name
			if at := trial.where.at; trial.certain() && a.Stored.Has(at) && b.Stored.Has(at) && b.Bytes[at].Plain() && x.sameVariable(a, b) {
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
func (x *matcher) sameVariable(a, b *interp.Object) bool {
	return a.Symbol.Info().Name != "" && a.Symbol.Variable != nil && b.Symbol.Variable != nil &&
		ir.SameShape(a.Symbol.Variable.ValueType, b.Symbol.Variable.ValueType)
}

// isShared reports whether code outside the run may be using an object, so that its accesses are to be compared.
func (x *matcher) isShared(a *interp.Object) bool {
	return !x.observed && !x.failed && !a.Constant && !a.Private() && (a.Kind != interp.WorldObject || !x.source.Journal.Objects[a.Index].Fresh)
}

// accesses compares how the two have used an object by the end of the run. b may be nil.
func (x *matcher) accesses(a, b *interp.Object) {
	if b != nil && x.isShared(a) {
		x.stores(a, a.Recent, b.Recent)
		x.claims(a, b)
	}
}

// stores checks that the target writes no byte which the source leaves alone, since another thread may be using it.
func (x *matcher) stores(a *interp.Object, source, target mem.Bitmap) {
	if a.Kind == interp.SymbolObject && a.Symbol.Info().ThreadLocal != "" {
		return
	}
	defer func() {
		x.unshown = slices.DeleteFunc(x.unshown, func(s interp.Snapshot) bool { return s.Object == a })
	}()
	for w, word := range target {
		extra := word &^ source.Word(w) &^ a.Granted.Word(w)
		for _, earlier := range x.unshown {
			if earlier.Object == a {
				extra &^= earlier.Stores.Word(w)
			}
		}
		if extra != 0 {
			x.failAt(a, fmt.Sprintf("only the target stores to byte %d, which can race with another thread", 64*w+bits.TrailingZeros64(extra)))
			return
		}
	}
}

// claims checks that the target's metadata says no more of the caller's memory than the source's does.
func (x *matcher) claims(a, b *interp.Object) {
	for i := range b.Records {
		claimed := &b.Records[i]
		if claimed.EndsWithCall() {
			continue
		}
		for w := range max(len(claimed.Read), len(claimed.Written)) {
			// A load that the source does not make is one whose value is not used.
			open := claimed.Read.Word(w)&a.Read.Word(w) | claimed.Written.Word(w)&(a.Read.Word(w)|a.Stored.Word(w))
			for j := range a.Records {
				if r := &a.Records[j]; open != 0 && x.implies(r.Claim, claimed.Claim) {
					open &^= r.Read.Word(w) | r.Written.Word(w)
				}
			}
			if open == 0 {
				continue
			}
			what := "never changes"
			if claimed.Kind == interp.TypeClaim {
				what = "is accessed only as " + claimed.Tag.String()
			}
			why := fmt.Sprintf("only the target promises that byte %d %s", 64*w+bits.TrailingZeros64(open), what)
			if claimed.Overreaches && open&claimed.Written.Word(w) == 0 {
				x.doubt(why + ", perhaps in a lane that is not used")
				continue
			}
			x.failAt(a, why+", and the caller may break that")
			return
		}
	}
}

func (x *matcher) implies(source, target *interp.Claim) bool {
	if source.Kind != interp.TypeClaim || target.Kind != interp.TypeClaim {
		return source == target
	}
	if x.types == nil {
		x.types = &meaning.Types{}
	}
	return x.types.Tag(source.Node).Implies(x.types.Tag(target.Node))
}

// orders looks for an atomic access or a fence of the source that the target has made weaker.
func (x *matcher) orders() {
	if len(x.target.Orders) == interp.MostOrders {
		return
	}
	for _, o := range x.source.Orders {
		if !slices.ContainsFunc(x.target.Orders, func(other interp.Order) bool { return other.Covers(o) }) {
			x.doubt(fmt.Sprintf("the target has nothing as strong as the source's %v access or fence, and other threads are not modelled", o.Ordering))
		}
	}
}
