// Package forall finds an input on which a formula holds for every choice of
// the source, or shows that there is none.
//
// Solvers do badly on quantified bit-vectors, but the choice that makes a source
// match its target is nearly always an obvious one: what the target chose, or
// what it computed. So the choices are replaced by such terms. If no input is
// left, there was none. If one is, either some other choice answers it, and that
// is added as a further instance, or none does, and it is a counterexample.
package forall

import (
	"context"

	"github.com/irrefute/irrefute/ir/num"
	"github.com/irrefute/irrefute/smt/internal/encode"
	"github.com/irrefute/irrefute/smt/internal/solver"
	"github.com/irrefute/irrefute/smt/internal/term"
)

type expr = *term.Term

// instance gives a term for each choice. One may mention other choices.
type instance map[expr]expr

// search is the state of one question.
type search struct {
	*solver.Solver
	query   *encode.Query
	bad     expr
	choices []*encode.Choice // those that bad depends on
	free    map[expr]bool    // their variables
	targets []*encode.Choice // the target's that bad depends on
	// The guesses, from strongest to weakest.
	same, wanted, similar instance
}

// The solver's own quantifiers get a turn after this many instances.
const (
	quantifyAfter = 5
	mostInstances = 64
)

// Solve looks for a model of given in which bad is true for all of the source's
// choices. wants suggest how the source might choose.
func Solve(ctx context.Context, s *solver.Solver, q *encode.Query, given, bad expr, wants []encode.Want) solver.Answer {
	x := &search{Solver: s, query: q, bad: bad, free: map[expr]bool{}}
	if x.choices = Choices(q.SourceChoices, bad); len(x.choices) == 0 {
		return s.Solve(ctx, withFacts(q, given.And(bad)))
	}
	for _, c := range x.choices {
		x.free[c.Var] = true
	}
	x.guess(wants)
	goal := given.And(x.apply(x.combine(x.same, x.wanted, x.similar)))
	for round := range mostInstances {
		a := s.Solve(ctx, withFacts(q, goal))
		if a.Model == nil {
			return a
		}
		next := x.apply(x.combine(x.wanted, x.same, x.similar))
		if a.Model.Holds(next) {
			answer := s.Solve(ctx, a.Model.Fix(bad.Not(), x.free))
			if answer.Model == nil {
				return solver.Answer{Decided: answer.Decided, Model: keepIf(answer.Decided, a.Model)}
			}
			next = x.generalize(ctx, a.Model, answer.Model)
		}
		goal = goal.And(next)
		if round == quantifyAfter && x.quantify(ctx, withFacts(q, given.And(bad))) {
			return solver.Answer{Decided: true}
		}
	}
	return solver.Answer{}
}

func keepIf(ok bool, m *term.Model) *term.Model {
	if ok {
		return m
	}
	return nil
}

func withFacts(q *encode.Query, goal expr) expr {
	if goal.IsFalse() {
		return goal
	}
	return goal.And(q.Facts(goal))
}

func (x *search) quantify(ctx context.Context, goal expr) bool {
	ctx, cancel := solver.Within(ctx, 0.3)
	defer cancel()
	return x.NeverForAll(ctx, goal, x.free)
}

// Choices returns those of all that t depends on.
func Choices(all []*encode.Choice, t expr) []*encode.Choice {
	if len(all) == 0 {
		return nil
	}
	present := map[expr]bool{}
	for _, v := range term.Vars(t) {
		present[v] = true
	}
	var found []*encode.Choice
	for _, c := range all {
		if present[c.Var] {
			found = append(found, c)
		}
	}
	return found
}

// combine takes each choice from the first guess that has it.
func (x *search) combine(guesses ...instance) instance {
	all := instance{}
	for _, c := range x.choices {
		for _, g := range guesses {
			if all[c.Var] == nil && g[c.Var] != nil {
				all[c.Var] = g[c.Var]
			}
		}
	}
	return all
}

// resolver returns a Rewriter that removes every choice of the source: by its
// term in the instance, or else, as also where terms go in a circle, by its default.
func (x *search) resolver(in instance) *term.Rewriter {
	open, byVar := map[expr]bool{}, map[expr]*encode.Choice{}
	for _, c := range x.query.SourceChoices {
		byVar[c.Var] = c
	}
	values := instance{}
	var resolve func(t expr) expr
	resolve = func(t expr) expr {
		c := byVar[t]
		switch {
		case c == nil:
			return nil
		case values[t] != nil:
			return values[t]
		case open[t]:
			return t.Like(0)
		}
		v := in[t]
		if v == nil {
			v = c.Default
		}
		if v == nil {
			v = t.Like(0)
		}
		// A rewriter of its own keeps a value that broke a circle out of the formula.
		open[t] = true
		values[t] = term.NewRewriter(resolve).Rewrite(v)
		return values[t]
	}
	return term.NewRewriter(resolve)
}

func (x *search) apply(in instance) expr { return x.resolver(in).Rewrite(x.bad) }

// generalize returns an instance of bad that is false in the model m, given
// values of the choices that make it so. Terms serve better than the values
// themselves, since they answer other inputs too.
func (x *search) generalize(ctx context.Context, m, values *term.Model) expr {
	trial, exact, general := m.Clone(), instance{}, instance{}
	for _, c := range x.choices {
		trial.Set(c.Var, values.Eval(c.Var))
		exact[c.Var] = c.Var.Builder().Const(values.Eval(c.Var))
	}
	for _, c := range x.choices {
		known := trial.Eval(c.Var)
		candidates := x.candidates(c)
		worth := make([]num.Int, len(candidates))
		for i, t := range candidates {
			worth[i] = trial.Eval(t)
		}
		for i, v := range worth {
			if !v.Eq(known) {
				if trial.Set(c.Var, v); ctx.Err() != nil || trial.Holds(x.bad) {
					trial.Set(c.Var, known)
					continue
				}
			}
			general[c.Var] = candidates[i]
			break
		}
		if general[c.Var] == nil {
			general[c.Var] = exact[c.Var]
		}
	}
	if next := x.apply(general); !m.Holds(next) {
		return next
	}
	return x.apply(exact)
}
