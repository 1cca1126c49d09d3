package solver

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/irrefute/irrefute/ir/num"
	"github.com/irrefute/irrefute/smt/internal/term"
)

// The methods here decide a hard formula through easier ones.

// abstractly forgets what multiplications, divisions and float operations
// compute, and keeps only that equal operands give equal results. What is
// impossible even so is impossible.
func (s *Solver) abstractly(ctx context.Context, f *formula) Answer {
	// First only the arithmetic: conversions often carry the argument.
	last := f.goal
	for _, forget := range []func(*term.Term) bool{(*term.Term).IsArithmetic, (*term.Term).Costly} {
		loose := f.goal.Abstract(forget)
		if loose == last {
			continue
		}
		last = loose
		ctx, cancel := Within(ctx, 0.2)
		a := s.solve(ctx, loose, s.cheaply, s.randomly, s.briefly, s.patiently)
		cancel()
		if a.Impossible() {
			return a
		}
	}
	return Answer{}
}

// randomly tries a few assignments, which is enough when most are models.
func (*Solver) randomly(ctx context.Context, f *formula) Answer {
	const tries = 12
	r, vars := rand.New(rand.NewPCG(0, 0)), term.Vars(f.plain)
	for try := 0; try < tries && ctx.Err() == nil; try++ {
		m := term.NewModel()
		for _, v := range vars {
			// Truth values mostly stand for poison and other mishaps.
			if v.Width() > 1 || r.IntN(tries) < try/2 {
				m.Set(v, num.FromInt(v.Width(), r.Int64()>>(try%2*r.IntN(64))))
			}
		}
		if m.Holds(f.plain) {
			return f.lift(Answer{true, m})
		}
	}
	return Answer{}
}

// steering returns a shift amount or a condition on which an operand of a costly
// operation turns, and how many of its values are worth a case each.
func steering(goal *term.Term) (by *term.Term, cases int) {
	var operands []*term.Term
	term.Walk(func(t *term.Term) {
		if t.IsArithmetic() {
			operands = append(operands, t.Args()...)
		}
	}, goal)
	term.Walk(func(t *term.Term) {
		switch a := t.Args(); {
		case t.Op() == term.OpShl || t.Op() == term.OpLShr || t.Op() == term.OpAShr:
			if cases <= 1 {
				by, cases = a[1], t.Width()
			}
		case t.Op() == term.OpIte && t.Width() > 1 && (by == nil || cases == 1 && a[0].ID() < by.ID()):
			by, cases = a[0], 1
		}
	}, operands...)
	return by, cases
}

// bySteering splits on what steers the operands of a product, to the given
// depth. In each case the two sides often multiply the same things, or multiply
// by a power of two.
func (s *Solver) bySteering(depth int) method {
	return func(ctx context.Context, f *formula) Answer {
		by, cases := steering(f.goal)
		if by == nil || depth == 0 {
			return Answer{}
		}
		ctx, cancel := Within(ctx, 0.5)
		defer cancel()
		for i := range cases + 1 {
			when := by.Is(i)
			if i == cases {
				when = by.Below(uint64(cases)).Not()
			}
			a := s.solve(ctx, f.goal.And(when), s.cheaply, s.bySteering(depth-1), s.abstractly, s.briefly)
			if !a.Impossible() {
				return a
			}
		}
		return Answer{Decided: true}
	}
}

// byCases splits the formula's widest disjunction, which is usually the lanes
// of a vector or the ways in which a target can go wrong.
func (s *Solver) byCases(ctx context.Context, f *formula) Answer {
	const mostCases = 64
	parts := f.goal.Conjuncts()
	var cases []*term.Term
	at := 0
	for i, p := range parts {
		if c := p.Not().Conjuncts(); len(c) > len(cases) && len(c) <= mostCases {
			cases, at = c, i
		}
	}
	if len(cases) < 2 {
		return Answer{}
	}
	rest := f.goal.Builder().All(slices.Delete(parts, at, at+1)...)
	open := f.goal.Builder().False
	for _, c := range cases {
		ctx, cancel := Within(ctx, 0.3)
		a := s.solve(ctx, rest.And(c.Not()), s.cheaply, s.abstractly, s.briefly)
		cancel()
		if a.Model != nil {
			return a
		}
		if !a.Decided {
			open = open.Or(c.Not())
		}
	}
	// The methods that follow have only the open cases to deal with.
	*f = *prepare(rest.And(open).Propagate())
	return Answer{Decided: f.goal.IsFalse()}
}

// narrowly looks for a model in which each variable has only a few bits of
// freedom, at one end or the other. It can only find a model, and that is one at
// the real width.
func (s *Solver) narrowly(ctx context.Context, f *formula) Answer {
	const free = 5
	for _, widen := range []func(small *term.Term, width int) *term.Term{(*term.Term).SExt, (*term.Term).Pad} {
		with := map[*term.Term]*term.Term{}
		for _, v := range term.Vars(f.plain) {
			if v.Width() > free {
				with[v] = widen(v.Builder().Var(v.Name(), free), v.Width())
			}
		}
		ctx, cancel := Within(ctx, 0.05)
		a := s.solve(ctx, f.plain.Substitute(with), s.cheaply, s.briefly)
		cancel()
		if a.Model != nil {
			for v, wide := range with {
				a.Model.Set(v, a.Model.Eval(wide))
			}
			return f.lift(a)
		}
	}
	return Answer{}
}
