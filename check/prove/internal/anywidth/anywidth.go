// Package anywidth shows that a condition of package claim holds at no width.
//
// Each method only ever weakens the condition, so one that finds it impossible
// has a proof, and one that does not has shown nothing. The solver is told only
// the condition and cases of the lemmas in lemmas.lisp.
package anywidth

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/irrefute/irrefute/combine/rules/claim"
	"github.com/irrefute/irrefute/smt"
)

// Method is a way to prove something for all widths.
type Method string

// The methods, in the order that they are tried.
const (
	Algebra  Method = "algebra"  // simplification alone
	Automata Method = "automata" // values as streams of bits
	Modular  Method = "modular"  // integers modulo 2^w
	Bits     Method = "bits"     // values as functions from an index to a bit
	Ring     Method = "ring"     // polynomials, and then the others
)

// Methods lists them all.
func Methods() []Method { return []Method{Algebra, Automata, Modular, Bits, Ring} }

const (
	widestLead = 1 << 14 // the widest integer of the interpreter, which must replay a counterexample
	mostCases  = 70      // of small widths
)

// ErrNoProof says that every method ran to its end.
var ErrNoProof = errors.New("no method finds a proof")

// Failure is why a condition was not refuted.
type Failure struct {
	Err error
	// Leads are values of the widths at which the lemmas let it hold.
	Leads [][]int
}

// Prover belongs to one goroutine at a time, and must be closed.
type Prover struct {
	solver  *smt.Integers
	missing error // why there is no solver
	budget  time.Duration
}

// New returns a Prover that gives each query a budget. With no solver it has only some methods.
func New(budget time.Duration) *Prover {
	solver, err := smt.NewIntegers()
	return &Prover{solver, err, budget}
}

// Close stops the solvers.
func (p *Prover) Close() {
	if p.solver != nil {
		p.solver.Close()
	}
}

// Refute returns the methods that together show the condition never to hold.
func (p *Prover) Refute(ctx context.Context, c *claim.Term, widths []*claim.Term) ([]Method, *Failure) {
	a := attempt{Prover: p, Failure: Failure{Err: ErrNoProof}, widths: widths, methods: Methods(), cases: mostCases}
	if !a.decide(ctx, c) {
		return nil, &a.Failure
	}
	return a.used, nil
}

type attempt struct {
	*Prover
	Failure
	widths        []*claim.Term
	methods, used []Method
	cases         int // that may yet be split off
}

// decide tries each method. If none will do and some constant wraps at small
// widths, it tries those widths one by one, and the others together.
func (a *attempt) decide(ctx context.Context, c *claim.Term) bool {
	c = claim.Simplify(c)
	methods := a.methods
	if i := slices.Index(methods, Ring); i > 0 && slices.ContainsFunc(claim.Parts(c), func(t *claim.Term) bool { return t.Op == claim.Times }) {
		// Single bits seldom get anywhere with a product, and are slow to fail.
		methods = slices.Clone(methods)
		methods[i-1], methods[i] = methods[i], methods[i-1]
	}
	for _, m := range methods {
		if a.refutes(ctx, m, c) {
			a.used = append(a.used, m)
			return true
		}
	}
	width, roomy := wrappingWidth(c)
	if a.cases -= roomy + 1; width == nil || a.cases < 0 {
		return false
	}
	b := c.Builder()
	for n := range roomy + 1 {
		when := width.Equal(b.Int(int64(n - 1)))
		if n == 0 {
			when = b.Int(int64(roomy)).AtMost(width)
		}
		if !a.decide(ctx, b.All(c, when)) {
			return false
		}
	}
	return true
}

// wrappingWidth returns a natural variable to whose bits a constant is cut, and
// the least value at which every such constant fits with a sign.
func wrappingWidth(c *claim.Term) (width *claim.Term, roomy int) {
	claim.Walk(func(t *claim.Term) {
		if (t.Op == claim.Low || t.Op == claim.Wrap) && t.Args[0].Op == claim.Const && t.Args[1].Op == claim.Natural {
			if width = cmp.Or(width, t.Args[1]); width == t.Args[1] {
				roomy = max(roomy, t.Args[0].Value.BitLen()+1)
			}
		}
	}, c)
	return width, roomy
}

func (a *attempt) refutes(ctx context.Context, m Method, c *claim.Term) bool {
	switch m {
	case Algebra:
		return c.IsFalse()
	case Automata:
		return !slices.ContainsFunc(claim.Parts(c), isFloat) && neverHolds(ctx, asStreams(c))
	case Ring:
		more := withRingFacts(c)
		if more == c {
			return false
		}
		c = claim.Simplify(more)
		return slices.ContainsFunc([]Method{Algebra, Automata, Modular, Bits}, func(m Method) bool { return a.refutes(ctx, m, c) })
	}
	t := newTheory(c)
	if t.addNumbers(); m == Modular {
		return a.solve(ctx, t)
	}
	t.addBits()
	for range 2 {
		before := len(t.facts)
		if t.spreadBits(); a.solve(ctx, t) {
			return true
		} else if len(t.facts) == before {
			break
		}
	}
	return false
}

func (a *attempt) solve(ctx context.Context, t *theory) bool {
	if a.solver == nil {
		a.Err = a.missing
	}
	// One query that runs out of time is enough, since the next are larger.
	if !errors.Is(a.Err, ErrNoProof) {
		return false
	}
	conditions := append([]*claim.Term{t.goal}, t.facts...)
	var names []string
	narrow := slices.Clone(conditions)
	for _, w := range a.widths {
		// This also declares a width that the goal has lost.
		w = t.Variable(w.Op, w.Name)
		names, conditions, narrow = append(names, w.Name), append(conditions, w.Negative().Not()), append(narrow, w.AtMost(t.Int(widestLead)))
	}
	possible, lead, err := a.solver.Solve(ctx, script(conditions, false), names, a.budget)
	if err != nil {
		a.Err = err
	}
	if err != nil || !possible {
		return err == nil
	}
	if slices.ContainsFunc(lead, func(w int) bool { return w < 0 || w > widestLead }) {
		_, lead, _ = a.solver.Solve(ctx, script(narrow, false), names, a.budget) // without a lead, nothing is lost but the search
	}
	if lead != nil && !slices.ContainsFunc(a.Leads, func(old []int) bool { return slices.Equal(old, lead) }) {
		a.Leads = append(a.Leads, lead)
	}
	return false
}
