// Package encode states in terms what it takes for one function to refine
// another.
//
// Each side is executed symbolically against one world: the arguments, the
// caller's memory, and the replies of external code. A value is its bits and a
// poison term; undefined behaviour is kept apart.
//
// The invariant that makes a proof true: the world and the target may be given
// more behaviours than they have, and the source fewer, but never the reverse.
// Whatever cannot be kept to that is recorded as a Caveat, or is unsupported.
// The price is a model that is no counterexample, which replay catches.
package encode

import (
	"context"
	"errors"
	"fmt"

	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/compare"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/smt/internal/term"
)

type expr = *term.Term

// Options are the parameters of an encoding.
type Options struct {
	Release ir.Release
	// Unroll is how often a loop may go round, or a function call itself.
	Unroll int
	// FixedTrips, if greater, replaces Unroll for a loop that no input can leave early.
	FixedTrips int
	// UndefInputs lets any bits of arguments, of the caller's memory and of what external code gives be undef.
	UndefInputs bool
	// CleanMemory keeps poison out of the caller's memory, and of what external code writes.
	CleanMemory bool
	// VScale, if zero, is an input, and scalable vectors give ErrScalable.
	VScale int
}

// ErrScalable asks for a value of Options.VScale.
var ErrScalable = errors.New("scalable vectors need a value of vscale")

// ErrTooLarge says that the encoding outgrew its limit of size.
var ErrTooLarge = errors.New("the function is too large to encode")

// The limits that keep an encoding, and then its proof, within a few hundred megabytes.
const (
	mostTerms        = 400_000
	mostTermsInProof = 1_000_000
	mostSteps        = 1_000_000
	mostLanes        = 4096
	widestInt        = 4096
)

// Query is the refinement of one pair. It holds if, for all values of the
// other variables that fit the facts, some value of SourceChoices makes Excused
// true, or else every obligation.
type Query struct {
	Obligations []Obligation
	// Excused is Undefined, or that the source passed a bound.
	Excused expr
	// Undefined is that the source has undefined behaviour.
	Undefined expr
	// Unfinished is that either side passed a bound.
	Unfinished expr
	// Cut is set if one of those bounds is on loops or recursion.
	Cut bool

	SourceChoices, TargetChoices []*Choice
	// TargetValues are the arguments and what the target computed: the likely
	// values for a choice of the source.
	TargetValues []expr
	Caveats      []Caveat
	// Loose is set if a model need not be a counterexample for the interpreter.
	Loose bool
	// Played is set if external code has a part. The interpreter may then not follow a model, although that is real.
	Played bool
	// Rereads is set if the outside looks twice at something of the target's that comes from undef.
	Rereads bool

	world          *world
	source, target *run
}

// Obligation is one part of one check.
type Obligation struct {
	Check compare.Check
	Holds expr
	// Wants are what would make it hold.
	Wants []Want
}

// Want is a value of the source that should equal one of the target.
type Want struct {
	Source, Target expr
	Format         *term.Format // if they are floats
}

// Caveat is a condition under which the encoding is only an approximation.
type Caveat struct {
	When   expr
	Reason string
	// OfSource is set if it arose in running the source.
	OfSource bool
	// Avoidable is set if it arose in comparing the two, and so holds only for some choices of the source.
	Avoidable bool
}

// abort carries an error out of the encoder's recursion.
type abort struct{ error }

func unsupported(format string, args ...any) abort {
	return abort{&interp.UnsupportedError{What: fmt.Sprintf(format, args...)}}
}

// Catch is deferred to turn the end of time or room for a Query's terms into
// an error. Any work on them may come to that, not only Encode.
func Catch(err *error) {
	switch p := recover().(type) {
	case nil:
	case abort:
		*err = p.error
	default:
		panic(p)
	}
}

// Encode states that target refines source. Its error is an
// *interp.UnsupportedError, ErrScalable, ErrTooLarge or that of ctx.
func Encode(ctx context.Context, source, target *ir.Function, o Options) (q *Query, err error) {
	defer Catch(&err)
	w := newWorld(ctx, source, target, o)
	// The target goes first, so that the source can place its objects alike.
	q = &Query{world: w, target: w.execute(target, true)}
	q.source = w.execute(source, false)
	q.source.excuseOverwrites()
	q.compare()
	w.checkMerging()
	if objection := meaning.Objection(o.Release, source, target, false); objection != "" {
		w.caveats = append(w.caveats, Caveat{When: w.True, Reason: objection, OfSource: true})
	}
	w.ordinary = w.ordinary.And(q.initialized())
	w.finished = true
	q.Undefined = q.source.undefined
	for i, c := range w.caveats {
		if !c.OfSource {
			w.caveats[i].When = c.When.And(q.Undefined.Not())
		}
	}
	q.Excused = q.Undefined.Or(q.source.unfinished)
	q.Unfinished = q.source.unfinished.Or(q.target.unfinished)
	q.Cut = q.source.cut || q.target.cut
	q.SourceChoices, q.TargetChoices, q.Played = q.source.choices, q.target.choices, w.played
	q.TargetValues, q.Caveats, q.Loose = q.target.computed, w.caveats, w.loose || len(w.caveats) > 0
	return q, nil
}

// Facts returns what is true of every real world and bears on goal.
func (q *Query) Facts(goal *term.Term) *term.Term {
	w := q.world
	all := w.True
	if len(w.facts) == 0 {
		return all
	}
	present := map[expr]bool{}
	term.Walk(func(t expr) { present[t] = true }, goal)
	for _, f := range w.facts {
		if present[f.about] || f.about.Op() == term.OpApply && len(q.SourceChoices) > 0 {
			all = all.And(f.holds)
		}
	}
	if w.comparesAddresses {
		all = all.And(w.separation(func(e extent) bool { return e.lasting && present[e.about] }))
	}
	return all
}
