package check

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
)

// A unit is judged with all that it reaches, so a long chain of calls between units would cost
// the square of its length. Far up such a chain, a unit is first judged with the units that it calls as
// unknown functions. If that is proved, and they are too, it is proved. Otherwise it is judged as usual.

// longChain is how many units must lie below one, each calling the next, for that to be tried.
const longChain = 16

// chain judges the units of one module against their counterparts in another.
type chain map[*ir.Function]*chainLink

type chainLink struct {
	// callees are the units that it reaches through no other unit.
	callees []*ir.Function
	// height is the length of the longest chain below it. It is negative while that is being worked
	// out, and for a unit that reaches a cycle of units, or a variable that only its module can name.
	height int

	once   sync.Once
	result Result
}

func newChain(units []*ir.Function, after *ir.Module) chain {
	c := chain{}
	if len(units) <= longChain {
		return c
	}
	isUnit := map[ir.Symbol]bool{}
	for _, f := range units {
		other := after.Function(f.Name)
		isUnit[f] = !f.Linkage.IsLocal() && !meaning.Replaceable(f) && f.Name != "main" && other != nil && !other.IsDeclaration() && other.Sig == f.Sig
		if _, known := meaning.LibraryOf(f); known {
			isUnit[f] = false
		}
	}
	var measure func(f *ir.Function) int
	measure = func(f *ir.Function) int {
		if l := c[f]; l != nil {
			return l.height
		}
		l, height := &chainLink{height: -1}, 0
		c[f] = l
		for _, s := range ir.ReachUpTo(func(s ir.Symbol) bool { return isUnit[s] && s != f }, f)[1:] {
			if g, isVariable := s.(*ir.Global); isVariable && g.Linkage.IsLocal() && !g.Constant {
				return -1
			} else if isUnit[s] {
				below := measure(s.(*ir.Function))
				if below < 0 {
					return -1
				}
				l.callees, height = append(l.callees, s.(*ir.Function)), max(height, below+1)
			}
		}
		l.height = height
		return height
	}
	for _, f := range units {
		if isUnit[f] {
			measure(f)
		}
	}
	return c
}

// refines is worker.refines for a unit and its counterpart.
func (c chain) refines(ctx context.Context, w *worker, f, target *ir.Function) Result {
	l := c[f]
	if l == nil || l.height < 0 {
		return w.refines(ctx, f, target)
	}
	start := time.Now()
	l.once.Do(func() {
		l.result = Result{Verdict: Unknown, Reason: InternalError + "a function that it calls could not be judged"}
		var below []Result
		for i := 0; l.height >= longChain && i < len(l.callees); i++ {
			below = append(below, c.refines(ctx, w, l.callees[i], target.Module().Function(l.callees[i].Name)))
		}
		own := time.Now()
		r, ok := l.byParts(ctx, w, f, target.Module(), below)
		if !ok {
			r = w.refines(ctx, f, target)
		}
		l.result = r.timed(own)
	})
	// The caller adds the time of this call, which may have gone to other units.
	r := l.result
	r.Seconds -= time.Since(start).Round(time.Microsecond).Seconds()
	return r
}

// byParts gives both sides the target's declarations of the callees, whose promises their own proofs have shown.
func (l *chainLink) byParts(ctx context.Context, w *worker, f *ir.Function, out *ir.Module, callees []Result) (Result, bool) {
	if len(callees) == 0 {
		return Result{}, false
	}
	weakest := Result{Verdict: Proved, Method: Identical}
	cut := map[string]bool{}
	for i, callee := range l.callees {
		below := callees[i]
		if below.Verdict != Proved && below.Verdict != Bounded {
			return Result{}, false
		}
		if cut[callee.Name] = true; weakest.Verdict == Proved && (below.Verdict == Bounded || below.Method != Identical) {
			weakest = below
		}
	}
	isCut := func(s ir.Symbol) bool { return cut[s.Info().Name] }
	before, after := f.Module().ExtractUpTo(isCut, f), out.ExtractUpTo(isCut, out.Function(f.Name))
	for _, g := range slices.DeleteFunc(slices.Clone(before.Functions), func(g *ir.Function) bool { return !isCut(g) }) {
		own := out.Function(g.Name)
		g.Attrs, g.RetAttrs = own.Attrs, own.RetAttrs
		for i, p := range g.Params {
			p.Attrs = own.Params[i].Attrs
		}
	}
	r := w.refines(ctx, before.Function(f.Name), after.Function(f.Name))
	if r.Method == Identical {
		r.Method = weakest.Method
	}
	if r.Changed = r.Changed || weakest.Changed; weakest.Verdict == Bounded {
		r = r.despite(weakest.Reason)
	}
	if !w.Undef && weakest.Method != Identical {
		r = r.despite("no function that it calls is given undef")
	}
	return r, r.Verdict == Proved || r.Verdict == Bounded
}
