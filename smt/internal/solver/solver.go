// Package solver decides whether a term can be true.
//
// It tries the cheapest way first: simplification, enumeration and decision
// diagrams in this process, then Z3 and cvc5 as long-lived children. A model is
// evaluated before it is believed. A child that dies, hangs or talks nonsense
// costs one answer, and is started afresh for the next.
package solver

import (
	"context"
	"errors"
	"time"

	"github.com/irrefute/irrefute/smt/internal/bdd"
	"github.com/irrefute/irrefute/smt/internal/term"
)

// Answer is what is known of a formula. If it is decided, a nil Model means
// that the formula is never true.
type Answer struct {
	Decided bool
	Model   *term.Model
}

// Impossible reports whether the formula was shown never to hold.
func (a Answer) Impossible() bool { return a.Decided && a.Model == nil }

// Solver belongs to one goroutine.
type Solver struct {
	sessions []*session
	// Dump, if set, is given each formula as an SMT-LIB script.
	Dump func(script string)
	// Failure is the last thing that went wrong with a child, for the caller to
	// read and clear.
	Failure error
}

// New returns a Solver that uses the programs, of which there is at least one.
func New(programs []Program) *Solver {
	s := &Solver{}
	for _, p := range programs {
		s.sessions = append(s.sessions, &session{Program: p})
	}
	return s
}

// Close ends the children.
func (s *Solver) Close() {
	for _, child := range s.sessions {
		child.close()
	}
}

// Within returns a context that has the given share of the time left in ctx.
func Within(ctx context.Context, share float64) (context.Context, context.CancelFunc) {
	deadline, _ := ctx.Deadline()
	return context.WithTimeout(ctx, time.Duration(share*float64(time.Until(deadline))))
}

// Work that costs about as much as the smallest query to a child.
const (
	cheapEnumeration = 200_000
	cheapDiagram     = 60_000
)

// Work for a formula that proved hard. The diagram's limit bounds its memory.
const (
	largestDiagram      = 7_000_000
	enumerationPerMilli = 500_000
)

// formula is a goal in the forms that the methods read.
type formula struct {
	goal, plain *term.Term // plain has no floats or functions
	extend      func(*term.Model)
	enumerator  *term.Enumerator
	text        *question
}

func prepare(goal *term.Term) *formula {
	f := &formula{goal: goal}
	f.plain, f.extend = goal.WithoutFunctions()
	f.plain = f.plain.Lower()
	f.enumerator = term.NewEnumerator(f.plain)
	return f
}

func (f *formula) question(hard bool) question {
	if f.text == nil {
		f.text = &question{}
		f.text.script, f.text.declared = term.Script(f.plain, nil)
	}
	return question{f.text.script, f.text.declared, hard}
}

// Solve decides goal before ctx, which must have a deadline, ends.
func (s *Solver) Solve(ctx context.Context, goal *term.Term) Answer {
	if s.Dump != nil && !goal.IsConst() {
		s.dump("QF_BV", prepare(goal).question(false))
	}
	return s.solve(ctx, goal, s.cheaply, s.randomly, s.bySteering(3), s.abstractly, s.briefly, s.patiently,
		s.byCases, s.narrowly, s.byDiagram, s.thoroughly)
}

// A method is one way to decide a formula.
type method func(context.Context, *formula) Answer

func (s *Solver) solve(ctx context.Context, goal *term.Term, methods ...method) Answer {
	simple := goal.Propagate()
	if simple.IsFalse() {
		return Answer{Decided: true}
	}
	f := prepare(simple)
	for _, try := range methods {
		if ctx.Err() != nil {
			break
		}
		a := try(ctx, f)
		if a.Model != nil && !a.Model.Holds(goal) {
			s.Failure = errors.New("the solver's model does not satisfy the query")
			s.Close()
		} else if a.Decided {
			return a
		}
	}
	return Answer{}
}

// lift turns an answer for the plain form into one for the goal.
func (f *formula) lift(a Answer) Answer {
	if a.Model != nil {
		f.extend(a.Model)
	}
	return a
}

func (f *formula) enumerate(ctx context.Context, steps int64) Answer {
	if f.enumerator == nil || f.enumerator.Steps() > steps {
		return Answer{}
	}
	m, err := f.enumerator.Run(ctx)
	return f.lift(Answer{err == nil, m})
}

func (f *formula) diagram(ctx context.Context, steps int) Answer {
	m, decided := bdd.Solve(ctx, f.plain, steps)
	return f.lift(Answer{decided, m})
}

func (s *Solver) cheaply(ctx context.Context, f *formula) Answer {
	if a := f.enumerate(ctx, cheapEnumeration); a.Decided {
		return a
	}
	if a := f.diagram(ctx, cheapDiagram); a.Decided {
		return a
	}
	return f.enumerate(ctx, 100*cheapEnumeration)
}

// briefly gives the first child a short turn.
func (s *Solver) briefly(ctx context.Context, f *formula) Answer {
	const longest = 150 * time.Millisecond
	ctx, cancel := Within(ctx, 0.5)
	defer cancel()
	ctx, cancel = context.WithTimeout(ctx, longest)
	defer cancel()
	const largeScript = 2000
	q := f.question(false)
	q.hard = len(q.script) > largeScript
	return f.lift(s.race(ctx, q, s.sessions[:1]))
}

// patiently gives the first child a long turn at a formula without products or
// floats, which is the kind that it nearly always finishes.
func (s *Solver) patiently(ctx context.Context, f *formula) Answer {
	if f.goal.Abstract((*term.Term).Costly) != f.goal {
		return Answer{}
	}
	ctx, cancel := Within(ctx, 0.6)
	defer cancel()
	return f.lift(s.race(ctx, f.question(true), s.sessions[:1]))
}

func (s *Solver) byDiagram(ctx context.Context, f *formula) Answer {
	deadline, _ := ctx.Deadline()
	if a := f.enumerate(ctx, time.Until(deadline).Milliseconds()*enumerationPerMilli); a.Decided {
		return a
	}
	ctx, cancel := Within(ctx, 0.6)
	defer cancel()
	return f.diagram(ctx, largestDiagram)
}

// thoroughly gives all children the rest of the time.
func (s *Solver) thoroughly(ctx context.Context, f *formula) Answer {
	// A short race is not worth the restart of its loser.
	const worthARace = 500 * time.Millisecond
	runners := s.sessions
	if deadline, _ := ctx.Deadline(); time.Until(deadline) < worthARace {
		runners = runners[:1]
	}
	return f.lift(s.race(ctx, f.question(true), runners))
}

// race returns the first decision of any of the children.
func (s *Solver) race(ctx context.Context, q question, runners []*session) Answer {
	type finish struct {
		Answer
		err error
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	finishes := make(chan finish)
	for _, child := range runners {
		go func() {
			a, err := child.ask(ctx, q)
			finishes <- finish{a, err}
		}()
	}
	var first Answer
	for range runners {
		switch f := <-finishes; {
		case f.err != nil:
			s.Failure = f.err
		case f.Decided && !first.Decided:
			first = f.Answer
			cancel()
		}
	}
	return first
}

// NeverForAll reports whether a child showed that no value of the other
// variables makes goal true for all values of the bound ones.
func (s *Solver) NeverForAll(ctx context.Context, goal *term.Term, bound map[*term.Term]bool) bool {
	// Replacing a function by variables is exact only outside the quantifier.
	var args []*term.Term
	term.Walk(func(t *term.Term) {
		if t.Op() == term.OpApply {
			args = append(args, t.Args()...)
		}
	}, goal)
	for _, v := range term.Vars(args...) {
		if bound[v] {
			return false
		}
	}
	var q question
	q.script, q.declared = term.Script(prepare(goal).plain, bound)
	if s.Dump != nil {
		s.dump("BV", q)
	}
	return s.race(ctx, q, s.sessions).Impossible()
}

func (s *Solver) dump(logic string, q question) {
	s.Dump("(set-logic " + logic + ")\n" + q.script + "(check-sat)\n")
}
