package check

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/irrefute/irrefute/backends"
	"github.com/irrefute/irrefute/check/internal/inputs"
	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/compare"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
)

const (
	// quickExecutions is the effort of a quick check, in runs of a function that
	// has no memory and makes no calls. That costs half of what compiling it did.
	quickExecutions = 24
	// fewestExecutions is how many defined inputs are executed, however dear they are.
	fewestExecutions = 4
	// deepExecutions is how many times the usual number of inputs any other check tries.
	// Two ways of rounding differ on few inputs, so a function that is mostly
	// float arithmetic gets more.
	deepExecutions, deepRoundings = 5, 100
	// helpersPerRun calls of run-time helpers cost as much as one plain run.
	helpersPerRun = 3
	// round is how many inputs are executed at once.
	round = 100
	// simplifying is the time that may go into making a counterexample plainer, in at most so many tries.
	simplifying, simplifyingTries = time.Second, 1000
)

// execution is the evidence so far about one function's machine code.
type execution struct {
	*worker
	program  *interp.Program
	observer compare.Observer
	code     *backends.Function
	alone    bool // in its object, so a counterexample is final
	// parts is into how many the function's budget is divided, one for each vscale.
	parts int

	agreed      uint64
	informative bool
	steps       int    // interpreted so far
	questions   int    // put to the solver
	doubt       string // why some input showed nothing
	unable      string // why some defined input could not be executed
	// suspect is the first difference that a caveat could have caused.
	suspect *Result
}

func (e *execution) judge(ctx context.Context) (Result, error) {
	deadline := time.Now().Add(e.Timeout / time.Duration(e.parts))
	kinds := inputs.Options{Seed: e.Seed, Active: true}
	if e.Hint != nil && e.Hint.Executed {
		kinds.Hint = e.Hint
	}
	chooser := inputs.New(kinds, e.program.Needs())
	tries := chooser.Worthwhile(max(e.Inputs*depth(e.program.Needs())/e.parts, 1))
	wanted := tries
	if e.Quick {
		wanted = min(e.Inputs, quickExecutions)
		tries = min(tries, 4*wanted)
	}
	dearest := max(1, wanted/fewestExecutions)
	more := func() bool { return tries > 0 && wanted > 0 && !e.spent(e.steps) && time.Now().Before(deadline) }
	// The first few runs show what the helpers cost that the machine code calls, each of which switches processes twice.
	for size, helping := fewestExecutions, 0; more(); size = round {
		var trials []*backends.Trial
		for ; more() && len(trials) < size; tries-- {
			if t := e.trial(inputs.Clone(chooser.Next())); t != nil {
				trials = append(trials, t)
				wanted -= min(effort(t.Expected)+helping, dearest)
			}
		}
		d, err := e.execute(ctx, trials)
		if e.Quick && size == fewestExecutions {
			for _, t := range trials {
				helping = max(helping, (t.Imports-len(t.Expected.Calls))/helpersPerRun)
			}
			wanted -= len(trials) * min(helping, dearest-1)
		}
		if unable, ok := errors.AsType[*backends.NotExecutableError](err); ok {
			return Result{Verdict: Unsupported, Reason: unable.Reason}, nil
		}
		switch {
		case err != nil:
			return Result{}, err
		case d != nil:
			return e.wrong(ctx, d), nil
		case e.unable != "" && e.agreed == 0 && len(trials) > 0 && size == round:
			tries = 0
		}
	}
	switch {
	case e.suspect != nil:
		return *e.suspect, nil
	case e.agreed > 0:
		return Result{Verdict: Tested, Method: Executed, Inputs: e.agreed, Informative: e.informative}, nil
	case e.unable != "":
		return Result{Verdict: Unsupported, Reason: e.unable}, nil
	}
	return Result{Verdict: Unknown, Reason: "no input gave a defined run (" + cmp.Or(e.doubt, "out of time") + ")"}, nil
}

// depth returns how many times the usual number of inputs a function deserves.
func depth(needs interp.Needs) int {
	const small = 12
	size, rounds := 0, false
	for _, f := range needs.Functions {
		for in := range f.Instrs() {
			size++
			rounds = rounds || in.Type().Scalar().IsFloat() && (in.Op.IsBinary() || in.Op.IsCast() && in.Op != ir.BitCast || in.Intrinsic().IsPure())
		}
	}
	if !rounds {
		return deepExecutions
	}
	return max(deepExecutions, deepRoundings*small/max(size, small))
}

// effort estimates what it costs to execute and compare a run, from how much there is to compare.
func effort(o *runs.Outcome) int {
	const bytesPerRun, callsPerRun = 256, 2
	bytes, calls := 0, 0
	count := func(states []runs.ObjectState) {
		for _, s := range states {
			bytes += len(s.Bytes)
		}
	}
	count(o.Memory)
	for _, c := range o.Calls {
		count(c.Memory)
		if c.Callee != "" {
			calls++
		}
	}
	return 1 + bytes/bytesPerRun + calls/callsPerRun
}

// trial interprets an input. It returns nil unless the machine code is bound
// to behave on it, whatever choices the compiler made.
func (e *execution) trial(in *runs.Input) *backends.Trial {
	in = e.code.Place(in)
	expected := e.program.Run(in)
	e.steps += expected.Steps
	switch {
	case strings.HasPrefix(expected.Reason, cannotExecute):
		e.unable = expected.Reason
	case !endsVisibly(expected):
		e.doubt = cmp.Or(e.doubt, expected.Reason, expected.Ending.String())
	case expected.MayBeUndefined:
		e.doubt = cmp.Or(e.doubt, expected.Doubt, "its path or its being defined depends on a choice")
	case slices.ContainsFunc(expected.Calls, isOfUnknownCode):
		e.unable = "a call through a pointer to unknown code"
	default:
		return &backends.Trial{Input: in, Expected: expected}
	}
	return nil
}

func isOfUnknownCode(c runs.Call) bool {
	return c.Callee == "" && (c.Kind == runs.EventCall || c.Kind == runs.PureCall)
}

// endsVisibly reports whether a run returned or unwound, or ended in an external call that never came back.
func endsVisibly(o *runs.Outcome) bool {
	last := len(o.Calls) - 1
	return o.Ending <= runs.Unwound || o.Ending == runs.DidNotReturn && last >= 0 && o.Calls[last].Ending == runs.DidNotReturn
}

// execute runs trials, and returns the first difference.
func (e *execution) execute(ctx context.Context, trials []*backends.Trial) (*compare.Difference, error) {
	if err := e.code.Run(ctx, trials); err != nil {
		return nil, err
	}
	for _, t := range trials {
		if t.Seen == nil {
			e.unable = cmp.Or(e.unable, t.Unable)
			continue
		}
		if t.Syscall {
			return &compare.Difference{Check: compare.CheckUndefined, Detail: t.Seen.Reason, Input: t.Input, Source: t.Expected, Target: t.Seen}, nil
		}
		if t.Same && e.informative {
			e.agreed++
			continue
		}
		switch compared := e.observer.Admits(t.Input, t.Seen); {
		case compared.Verdict == compare.Agrees || compared.Verdict == compare.AgreesOnTried:
			e.agreed++
			e.informative = e.informative || compared.Informative
		case compared.Verdict == compare.Differs && t.Doubt == "":
			return compared.Difference, nil
		case compared.Verdict == compare.Unmatched:
			if e.doubt = compared.Reason; t.Doubt == "" && e.noChoiceGives(ctx, t) {
				e.questions = 0 // It has to show again.
				return compared.Difference, nil
			}
		case compared.Caveat.Opaque:
			e.unable = cmp.Or(e.unable, compared.Reason)
		case compared.Difference != nil && e.suspect == nil:
			example := explain(e.program, e.program, compared.Difference)
			e.suspect = &Result{Verdict: Suspect, Method: Executed, Reason: cmp.Or(t.Doubt, compared.Reason), Counterexample: example}
		default:
			e.doubt = cmp.Or(t.Doubt, compared.Reason)
		}
	}
	return nil, nil
}

// wrong returns the verdict for a difference, which must show a second time.
func (e *execution) wrong(ctx context.Context, d *compare.Difference) Result {
	replay := func(in *runs.Input) *compare.Difference {
		t := e.trial(in)
		if t == nil {
			return nil
		}
		again, _ := e.execute(ctx, []*backends.Trial{t}) // a run that fails shows no difference
		return again
	}
	input := d.Input
	if deadline := time.Now().Add(simplifying); e.alone {
		input = inputs.Simplify(input, simplifyingTries, func(in *runs.Input) bool { return time.Now().Before(deadline) && replay(in) != nil })
	}
	again := replay(input)
	if again == nil {
		if again = replay(d.Input); again == nil {
			return Result{Verdict: Unknown, Reason: "a difference did not show again: " + d.Detail}
		}
	}
	again.Input = withoutAddresses(again)
	example := explain(e.program, e.program, again)
	reason := example.Detail
	if e.code.Wrapped() {
		reason += " (called through a wrapper, which the subject compiled too)"
	}
	return Result{Verdict: Wrong, Method: Executed, Reason: reason, Counterexample: example}
}

// withoutAddresses returns the input of d without the symbols that it only
// places, unless an address may have played a part.
func withoutAddresses(d *compare.Difference) *runs.Input {
	isPointer := func(l runs.Lane) bool { return l.Object.Kind == runs.GlobalObject }
	if d.Source.Relied&runs.OnAddress != 0 || slices.ContainsFunc(d.Source.Result, isPointer) {
		return d.Input
	}
	in := *d.Input
	in.Globals = slices.DeleteFunc(slices.Clone(in.Globals), func(g runs.GlobalInput) bool { return len(g.Bytes)+len(g.Pointers) == 0 })
	return &in
}
