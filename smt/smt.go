// Package smt proves that one function refines another, or finds the input that
// shows it does not.
//
// It is a second statement of the semantics, independent of the interpreter.
// Proved leaves out no input, choice or path. Bounded names what was left out. A
// counterexample is only a candidate until the interpreter has replayed it,
// which is the caller's job.
//
// The encoder may give the world and the target more behaviours than they have, and the source fewer, but never the
// reverse. Floats become integer circuits of our own, which both solvers read. Each lane of each check is a
// query, which goes from cheap steps in process (enumeration, decision diagrams, random inputs, cases, uninterpreted
// products) to Z3, and then to Z3 and cvc5 at once. The source's choices are universally quantified: each is first
// replaced by what the target chose, and a model that another choice answers adds that one as an instance.
package smt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/compare"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/internal/proc"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/smt/internal/encode"
	"github.com/irrefute/irrefute/smt/internal/solver"
)

// DefaultUnroll is the bound where Options.Unroll is zero. A loop that no input
// can leave early is then followed for up to fixedTrips.
const (
	DefaultUnroll = 8
	fixedTrips    = 64
)

// Options are the parameters of a Prover.
type Options struct {
	// Release is the one whose Language Reference applies; by default the newest.
	Release ir.Release
	// Unroll is how often a loop may go round, or a function call itself.
	Unroll int
	// UndefInputs lets arguments, the caller's memory and what external code gives be undef.
	UndefInputs bool
	// DumpDir, unless empty, gets each query as an SMT-LIB file.
	DumpDir string
}

// Status is what a Prover found.
type Status uint8

// The statuses.
const (
	Undecided   Status = iota // time ran out, or a solver failed
	Unsupported               // the pair uses something that is not encoded
	Proved
	Bounded // proved up to the bounds or approximations in Reason
	Vacuous // the source is undefined on every input
	Refuted
)

// Result is the answer for one pair of functions.
type Result struct {
	Status Status
	Reason string
	// Counterexample is set if the status is Refuted. If it has undef, and the
	// other inputs have a proof, Reason is that of a Bounded one.
	Counterexample *Counterexample
}

// Counterexample is an input on which the encoder found refinement to fail.
type Counterexample struct {
	Check   compare.Check
	Input   *runs.Input
	Choices []runs.Choice // the target's
	VScale  int
	// Exact is set if the encoder allowed no more than the interpreter does, so
	// that one of the two is at fault if the interpreter sees no failure.
	Exact bool
	// Certain is set if the failure is real even where the interpreter cannot try all of the source's choices.
	Certain bool
	// Rereads is set if the failure may take two readings of one value that comes from undef.
	Rereads bool
}

// WithoutUndef is the reason of a proof that leaves out the inputs with undef.
const WithoutUndef = "no input has undef"

// Solver is an outside program that a Prover can use.
type Solver struct {
	Name string // of the program, and of its Debian package
	Path string // empty if it is not installed
}

// Solvers looks for the solvers on PATH.
func Solvers() []Solver {
	var all []Solver
	for _, d := range []solver.Dialect{solver.Z3, solver.CVC5} {
		path, _ := proc.Find(d.String(), d.String()) // a missing one has no path
		all = append(all, Solver{d.String(), path})
	}
	return all
}

// ErrNoSolver says that no proof can be tried.
var ErrNoSolver = errors.New("no SMT solver is installed (apt-get install z3 cvc5)")

// Prover keeps solvers running from one pair to the next. It belongs to one
// goroutine at a time.
type Prover struct {
	options Options
	solver  *solver.Solver
}

// New returns a Prover, which must be closed. Solvers start when they are first needed.
func New(o Options) (*Prover, error) {
	var programs []solver.Program
	for d, s := range Solvers() {
		if s.Path != "" {
			programs = append(programs, solver.Program{Dialect: solver.Dialect(d), Path: s.Path})
		}
	}
	if programs == nil {
		return nil, ErrNoSolver
	}
	o.Release = cmp.Or(o.Release, ir.Latest)
	return &Prover{o, solver.New(programs)}, nil
}

// Close stops the solvers.
func (p *Prover) Close() { p.solver.Close() }

// Pair is a question.
type Pair struct {
	Source, Target *ir.Function
	// Defined says that the source is known to have a defined run, which spares
	// the query for one.
	Defined bool
	// CleanMemory leaves out the inputs in which the outside has put poison in memory.
	CleanMemory bool
}

// Refines decides within the budget whether the target refines the source.
func (p *Prover) Refines(ctx context.Context, pair Pair, budget time.Duration) Result {
	ctx, cancel := context.WithTimeout(ctx, budget)
	defer cancel()
	job := &job{Prover: p, Pair: pair}
	p.solver.Failure, p.solver.Dump = nil, nil
	if p.options.DumpDir != "" {
		p.solver.Dump = job.dump
	}
	r := job.prove(ctx)
	if (r.Status == Proved || r.Status == Bounded) && p.options.UndefInputs && !meaning.UndefIsImmaterial(pair.Source, pair.Target) {
		r = job.addUndef(ctx, r)
	}
	if r.Status == Undecided && p.solver.Failure != nil {
		r.Reason = p.solver.Failure.Error()
	}
	if job.dumpError != nil && r.Status != Refuted {
		r.Reason = strings.TrimPrefix(r.Reason+"; "+job.dumpError.Error(), "; ")
	}
	return r
}

// job is the work on one pair.
type job struct {
	*Prover
	Pair
	// undef is set once the inputs without it have been dealt with.
	scalable, undef bool
	// topic names the queries that are being asked.
	topic     string
	dumpError error
}

// dump writes a query to a file that no other has.
func (j *job) dump(script string) {
	name := strings.Map(func(r rune) rune {
		if r > ' ' && r < 0x7f && !strings.ContainsRune(`/\*`, r) {
			return r
		}
		return '_'
	}, fmt.Sprintf("%.100s.%s", j.Source.Name, j.topic))
	f, err := os.CreateTemp(filepath.Clean(j.options.DumpDir), name+".*.smt2")
	if err == nil {
		_, err = f.WriteString(script)
		err = errors.Join(err, f.Close())
	}
	j.dumpError = cmp.Or(j.dumpError, err)
}

func (j *job) prove(ctx context.Context) Result {
	if r := j.deepen(ctx, 0); !j.scalable {
		return r
	}
	return j.eachScale(ctx)
}

// addUndef extends a proof to the inputs with undef. They come second since they
// cost far more, and since a counterexample without them persuades better.
func (j *job) addUndef(ctx context.Context, plain Result) Result {
	j.undef, j.Defined = true, true
	r, short := j.prove(ctx), strings.TrimSuffix(WithoutUndef+"; "+plain.Reason, "; ")
	switch r.Status {
	case Proved, Bounded:
		return r
	case Refuted:
		r.Reason = short
		return r
	}
	return Result{Status: Bounded, Reason: short + "; with undef, " + r.Reason}
}

// eachScale proves the pair at the smallest values of vscale.
func (j *job) eachScale(ctx context.Context) Result {
	scales, complete := meaning.Scales(j.Source)
	all, done := Result{Status: Vacuous}, 0
	for _, scale := range scales {
		r := j.deepen(ctx, scale)
		if r.Status == Refuted || r.Status < Proved && done == 0 {
			return r
		}
		if r.Status < Proved {
			complete = false
			break
		}
		if done = scale; r.Status != Vacuous && all.Status != Bounded {
			all = r
		}
	}
	switch {
	case complete:
		return all
	case all.Status == Vacuous:
		return Result{Reason: fmt.Sprintf("the source is undefined for vscale up to %d", done)}
	}
	return Result{Status: Bounded, Reason: strings.TrimSuffix(fmt.Sprintf("vscale up to %d; %s", done, all.Reason), "; ")}
}

// deepen proves the pair at a small bound first, which is quick, finds most
// counterexamples, and is something to show if the real bound takes too long.
func (j *job) deepen(ctx context.Context, vscale int) Result {
	const firstBound = 2
	o := encode.Options{Release: j.options.Release, Unroll: j.options.Unroll, UndefInputs: j.undef, CleanMemory: j.CleanMemory, VScale: vscale}
	if o.Unroll == 0 {
		o.Unroll, o.FixedTrips = DefaultUnroll, fixedTrips
	}
	small := o
	small.Unroll = min(o.Unroll, firstBound)
	first, cut := j.attempt(ctx, small)
	if !cut || small == o || first.Status == Refuted {
		return first
	}
	second, _ := j.attempt(ctx, o)
	if second.Status < Proved && first.Status == Bounded {
		return first
	}
	return second
}

// attempt encodes and decides. It also reports whether a larger bound could tell more.
func (j *job) attempt(ctx context.Context, o encode.Options) (r Result, cut bool) {
	err := func() (err error) {
		defer encode.Catch(&err)
		q, err := encode.Encode(ctx, j.Source, j.Target, o)
		if err == nil {
			r, cut = j.decide(ctx, q), q.Cut
		}
		return err
	}()
	if unsupported, ok := errors.AsType[*interp.UnsupportedError](err); ok {
		return Result{Status: Unsupported, Reason: unsupported.What}, false
	}
	j.scalable = j.scalable || errors.Is(err, encode.ErrScalable)
	switch {
	case err == nil:
		return r, cut
	case ctx.Err() != nil:
		return Result{Reason: outOfTime}, false
	}
	return Result{Reason: err.Error()}, false
}
