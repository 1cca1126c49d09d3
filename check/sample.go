package check

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/irrefute/irrefute/check/internal/inputs"
	"github.com/irrefute/irrefute/internal/interp/compare"
	"github.com/irrefute/irrefute/internal/interp/runs"
)

// sample is the second tier: it compares the functions on n more chosen
// inputs, and decides only by finding a counterexample. It keeps the first suspect.
func (t *trial) sample(ctx context.Context, n int) (Result, bool) {
	for _, in := range t.instances {
		var worst *compare.Difference
		var steered []*runs.Input
		agreed := t.agreed
		for i := range in.inputs.Worthwhile(n / len(t.instances)) {
			if (i > 0 || t.sampled) && (ctx.Err() != nil || t.spent(in.pair.Steps()*len(t.instances))) {
				break
			}
			input := in.inputs.Next()
			t.sampled = t.sampled || in == t.instances[len(t.instances)-1]
			switch compared := t.compare(ctx, in, input); {
			case compared.Verdict == compare.Differs && (worst == nil || gravity(compared.Difference) > gravity(worst)):
				worst = keep(compared.Difference)
			case compared.Verdict == compare.Inconclusive && compared.Steered:
				steered = append(steered, inputs.Clone(input))
			}
			if worst != nil && (gravity(worst) == gravest || i >= in.patience) {
				break
			}
		}
		if worst != nil {
			return in.report(worst, compare.Differs, Sampled), true
		}
		// Another rounding takes another path on a few inputs, but not on most.
		if len(steered) > int(t.agreed-agreed) {
			in.pair.Wary = true
			if compared := in.pair.Compare(steered[0]); compared.Verdict == compare.Suspect {
				t.noteSuspect(in, compared, Sampled)
			}
		}
	}
	return Result{}, false
}

// sampleAtLength gives a pair on which no run has ended within the usual limits those that the timeout allows.
func (t *trial) sampleAtLength(ctx context.Context, budget time.Duration) (Result, bool) {
	if t.agreed > 0 || !t.starved || budget < 2*t.setup {
		return Result{}, false
	}
	long, err := t.refuelled()
	if err != nil {
		return Result{}, false
	}
	ctx, cancel := context.WithTimeout(ctx, budget)
	defer cancel()
	for _, in := range long.instances {
		in.patience = 8
	}
	// One that is endless would use up the budget on every input.
	r, ok := long.sample(ctx, len(long.instances))
	if !ok && long.agreed > 0 {
		r, ok = long.sample(ctx, t.Inputs)
	}
	if long.agreed > 0 || long.suspect != nil {
		*t = *long
	}
	return r, ok
}

// compare runs both functions on one input, and adds what that shows, short of a counterexample, to the evidence.
func (t *trial) compare(ctx context.Context, in *instance, input *runs.Input) compare.Result {
	// A difference that has been found is simplified and replayed with no deadline.
	in.pair.Deadline, _ = ctx.Deadline()
	defer func() { in.pair.Deadline = time.Time{} }()
	defer t.limitSteps(in)()
	blocks := in.target.Coverage()
	if blocks != nil {
		blocks.Settle(false)
	}
	compared := in.pair.Compare(input)
	switch compared.Verdict {
	case compare.Agrees, compare.AgreesOnTried:
		t.agreed++
		t.informative = t.informative || compared.Informative
		if blocks != nil {
			blocks.Settle(true)
		}
	case compare.Suspect:
		t.noteSuspect(in, compared, Sampled)
	case compare.Inconclusive:
		t.doubt = compared.Reason
		t.starved = t.starved || strings.HasPrefix(compared.Reason, "the limit of ")
	case compare.SourceUndefined:
		if t.undefined == "" {
			t.undefined = compared.Reason
			if !t.Quick {
				t.undefined = undefinedAt(in.source.Run(input), compared.Reason)
			}
		}
	}
	return compared
}

// limitSteps bounds what a quick check spends on one input or one sweep, until the result
// is called. The cost that was foreseen for those leaves out loops and the choices that they make.
func (t *trial) limitSteps(in *instance) (unlimit func()) {
	const mostSteps = 500_000
	if t.Quick && t.Sweep == 0 {
		in.pair.MostSteps = in.pair.Steps() + mostSteps
	}
	return func() { in.pair.MostSteps = 0 }
}

// spent reports whether a quick check has interpreted as many steps as one
// function may have. Without this, a batch costs what its few long loops do.
func (o Options) spent(steps int) bool {
	const stepsPerInput, fewestInputs = 1000, 64
	return o.Quick && steps > stepsPerInput*max(o.Inputs, fewestInputs)
}

// keep returns a difference that does not share the chooser's input.
func keep(d *compare.Difference) *compare.Difference {
	kept := *d
	kept.Input = inputs.Clone(d.Input)
	return &kept
}

const gravest = 3

// gravity ranks counterexamples by how well they persuade: a wrong value from
// defined arguments does best, poison from poison worst.
func gravity(d *compare.Difference) int {
	rank := gravest
	if d.Check == compare.CheckPoison || d.Check == compare.CheckUndefined {
		rank--
	}
	if slices.ContainsFunc(d.Input.Args, func(l runs.Lane) bool { return l.State != runs.Defined }) || inputs.HasUndef(d.Input) {
		return rank - 2
	}
	return rank
}

// noteSuspect keeps a difference that a caveat could have caused, unless there is one already.
func (t *trial) noteSuspect(in *instance, compared compare.Result, method Method) {
	switch {
	case compared.Caveat.Opaque:
		t.opaque = compared.Caveat.What
	case t.suspect == nil:
		d := keep(compared.Difference)
		t.suspect = func() Result { return in.report(d, compare.Suspect, method) }
	}
}

// report returns the result for a difference on which the interpreter gives
// the verdict, with the simplest input that shows one as grave.
func (in *instance) report(d *compare.Difference, verdict compare.Verdict, method Method) Result {
	choices, tries := d.Target.Choices, in.patience
	if verdict == compare.Unmatched {
		tries = 0 // The solver vouches for this input alone.
	}
	const mostSteps = 5_000_000
	start := in.pair.Steps()
	input := inputs.Simplify(d.Input, tries, func(candidate *runs.Input) bool {
		if in.pair.Steps()-start > mostSteps {
			return false
		}
		again := in.pair.Compare(candidate, choices...)
		return again.Verdict == verdict && !again.Caveat.Opaque && gravity(again.Difference) >= gravity(d)
	})
	replayed := in.pair.Compare(input, choices...)
	if replayed.Difference == nil || replayed.Verdict != verdict && replayed.Verdict != compare.Differs {
		return Result{Verdict: Unknown, Reason: InternalError + "a counterexample did not replay: " + d.Detail}
	}
	example := explain(in.source, in.target, replayed.Difference)
	if example.VScale = in.vscale; replayed.Verdict == compare.Suspect {
		return Result{Verdict: Suspect, Method: method, Reason: replayed.Reason, Counterexample: example}
	}
	return Result{Verdict: Wrong, Method: method, Reason: example.Detail, Counterexample: example}
}
