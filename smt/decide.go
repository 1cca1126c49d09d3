package smt

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/internal/interp/compare"
	"github.com/irrefute/irrefute/smt/internal/encode"
	"github.com/irrefute/irrefute/smt/internal/forall"
	"github.com/irrefute/irrefute/smt/internal/solver"
	"github.com/irrefute/irrefute/smt/internal/term"
)

const outOfTime = "the solver ran out of time"

// group is obligations that are decided together.
type group []encode.Obligation

// groups separates the obligations as far as is sound: those that depend on one
// choice of the source must all be met by the same value of it.
func groups(ctx context.Context, q *encode.Query) []group {
	var all []group
	home := map[*encode.Choice]int{}
	for _, o := range q.Obligations {
		if ctx.Err() != nil {
			return []group{q.Obligations}
		}
		all = append(all, nil)
		here := len(all) - 1
		for _, c := range forall.Choices(q.SourceChoices, o.Holds) {
			if old, ok := home[c]; ok && old != here {
				all[here], all[old] = append(all[here], all[old]...), nil
				for other, at := range home {
					if at == old {
						home[other] = here
					}
				}
			}
			home[c] = here
		}
		all[here] = append(all[here], o)
	}
	all = slices.DeleteFunc(all, func(g group) bool { return g == nil })
	// The bytes of memory are many, and alike enough to share a query.
	const together = 8
	var merged []group
	for _, g := range all {
		last := len(merged) - 1
		if last >= 0 && len(all) > 2*together && g[0].Check == merged[last][0].Check && len(merged[last])+len(g) <= 2*together &&
			(g[0].Check == compare.CheckMemory || g[0].Check == compare.CheckCalls) {
			merged[last] = append(merged[last], g...)
		} else {
			merged = append(merged, g)
		}
	}
	return merged
}

// violate looks for a model of given in which the group fails.
func (j *job) violate(ctx context.Context, q *encode.Query, g group, given *term.Term) solver.Answer {
	holds := given.Builder().True
	var wants []encode.Want
	for _, o := range g {
		holds, wants = holds.And(o.Holds), append(wants, o.Wants...)
	}
	j.topic = g[0].Check.String()
	return forall.Solve(ctx, j.solver, q, given, q.Excused.Or(holds).Not(), wants)
}

func (j *job) decide(ctx context.Context, q *encode.Query) Result {
	anything := q.Excused.Builder().True
	all := groups(ctx, q)
	var open Result
	for i, g := range all {
		if ctx.Err() != nil {
			return Result{Reason: cmp.Or(open.Reason, outOfTime)}
		}
		// A hard check leaves a little time, in which a later one may yet fail.
		share := 0.8
		if i == len(all)-1 {
			share = 0.95
		}
		turn, cancel := solver.Within(ctx, share)
		a := j.violate(turn, q, g, anything)
		cancel()
		switch {
		case a.Model != nil:
			r := j.refute(ctx, q, g, a.Model)
			if r.Status == Refuted {
				return r
			}
			open = r
		case !a.Decided && open.Reason == "":
			open.Reason = outOfTime + " on the check of " + g[0].Check.String()
		}
	}
	if open.Reason != "" {
		return open
	}
	return j.qualify(ctx, q)
}

// refute turns a model into a counterexample that the interpreter can run.
func (j *job) refute(ctx context.Context, q *encode.Query, g group, m *term.Model) Result {
	const smallObject = 256
	a := solver.Answer{Decided: true, Model: m}
	for _, size := range []uint64{smallObject, encode.LargestObject} {
		if replayable := q.Replayable(size); a.Model == nil || !a.Model.Holds(replayable) {
			turn, cancel := solver.Within(ctx, 0.6)
			a = j.violate(turn, q, g, replayable)
			cancel()
		}
	}
	if m = a.Model; m == nil {
		why := "only on an input that cannot be replayed"
		if j.undef {
			why = "only where part of a value is undef, or on another input that cannot be replayed"
		}
		if !a.Decided {
			why = "time ran out in the search for an input that can be replayed"
		}
		return Result{Reason: "the check of " + g[0].Check.String() + " fails, but " + why}
	}
	failed := g[max(slices.IndexFunc(g, func(o encode.Obligation) bool { return !m.Holds(o.Holds) }), 0)]
	e := q.Example(m)
	return Result{Status: Refuted, Counterexample: &Counterexample{
		Check: failed.Check, Input: e.Input, Choices: e.Choices, VScale: e.VScale,
		Exact: !q.Loose && !q.Played && !q.Rereads && !j.undef, Certain: !q.Loose, Rereads: q.Rereads,
	}}
}

// qualify says how much a proof of all the obligations is worth.
func (j *job) qualify(ctx context.Context, q *encode.Query) Result {
	b := q.Excused.Builder()
	j.topic = "defined"
	if !q.Unfinished.IsFalse() || !j.Defined && !q.Undefined.IsFalse() {
		turn, cancel := solver.Within(ctx, 0.5)
		a := forall.Solve(turn, j.solver, q, b.True, q.Undefined.Or(q.Unfinished).Not(), nil)
		cancel()
		if a.Impossible() && j.never(ctx, q, q.Unfinished.And(q.Undefined.Not())) {
			return j.vacuous(ctx, q)
		}
		if a.Impossible() || !a.Decided && !q.Unfinished.IsFalse() {
			if !q.Cut {
				return Result{Reason: "no run is known in which " + encode.OnlyCanonical}
			}
			return Result{Reason: "no run is known to end within the bound on loops and recursion"}
		}
	}
	j.topic = "bounds"
	var reasons []string
	for _, c := range q.Caveats {
		if !slices.Contains(reasons, c.Reason) && !j.never(ctx, q, c.When) && !j.avoids(ctx, q, c) {
			reasons = append(reasons, c.Reason)
		}
	}
	if reasons != nil {
		return Result{Status: Bounded, Reason: strings.Join(reasons, "; ")}
	}
	return Result{Status: Proved}
}

// never reports whether goal was shown false for all inputs and choices.
func (j *job) never(ctx context.Context, q *encode.Query, goal *term.Term) bool {
	ctx, cancel := solver.Within(ctx, 0.5)
	defer cancel()
	return goal.IsFalse() || j.solver.Solve(ctx, goal.And(q.Facts(goal))).Impossible()
}

// avoids reports whether the source can always choose so as to meet the obligations without the caveat.
func (j *job) avoids(ctx context.Context, q *encode.Query, c encode.Caveat) bool {
	if !c.Avoidable || len(forall.Choices(q.SourceChoices, c.When)) == 0 {
		return false
	}
	ctx, cancel := solver.Within(ctx, 0.5)
	defer cancel()
	return j.violate(ctx, q, append(slices.Clone(q.Obligations), encode.Obligation{Holds: c.When.Not()}), c.When.Builder().True).Impossible()
}

// vacuous is the result for a source that was found undefined on every input,
// which counts only if no approximation had a part in that.
func (j *job) vacuous(ctx context.Context, q *encode.Query) Result {
	for _, c := range q.Caveats {
		if c.OfSource && !j.never(ctx, q, c.When) {
			return Result{Status: Bounded, Reason: "the source is undefined on every input if " + c.Reason}
		}
	}
	return Result{Status: Vacuous, Reason: "the source is undefined on every input"}
}
