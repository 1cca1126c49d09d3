package check

import (
	"context"

	"github.com/irrefute/irrefute/check/internal/inputs"
	"github.com/irrefute/irrefute/ir/interp"
)

// sample is the second tier: it compares the functions on n more chosen
// inputs, and decides only by finding a counterexample.
func (t *trial) sample(ctx context.Context, n int) (Result, bool) {
	for _, in := range t.instances {
		var worst *interp.Difference
		for i := range in.inputs.Worthwhile(n / len(t.instances)) {
			if i > 0 && (ctx.Err() != nil || t.spent(in.pair.Steps()*len(t.instances))) {
				break
			}
			input := in.inputs.Next()
			compared := in.pair.Compare(input)
			switch compared.Verdict {
			case interp.Agrees, interp.AgreesOnTried:
				t.agreed++
				t.informative = t.informative || compared.Informative
			case interp.Differs:
				if worst == nil || gravity(compared.Difference) > gravity(worst) {
					worst = keep(compared.Difference)
				}
			case interp.Inconclusive:
				t.doubt = compared.Reason
			case interp.SourceUndefined:
				if t.undefined == "" {
					t.undefined = compared.Reason
					if !t.Quick {
						t.undefined = undefinedAt(in.source.Run(input), compared.Reason)
					}
				}
			}
			if worst != nil && (gravity(worst) == gravest || i >= in.patience) {
				break
			}
		}
		if worst != nil {
			return in.wrong(worst, Sampled), true
		}
	}
	return Result{}, false
}

// spent reports whether a quick check has interpreted as many steps as one
// function may have. Without this, a batch costs what its few long loops do.
func (o Options) spent(steps int) bool {
	const stepsPerInput, fewestInputs = 1000, 64
	return o.Quick && steps > stepsPerInput*max(o.Inputs, fewestInputs)
}

// keep returns a difference that does not share the chooser's input.
func keep(d *interp.Difference) *interp.Difference {
	kept := *d
	kept.Input = inputs.Clone(d.Input)
	return &kept
}

const gravest = 3

// gravity ranks counterexamples by how well they persuade: a wrong value from
// defined arguments does best, poison from poison worst.
func gravity(d *interp.Difference) int {
	rank := gravest
	if d.Check == interp.CheckPoison || d.Check == interp.CheckUndefined {
		rank--
	}
	for _, lane := range d.Input.Args {
		if lane.State != interp.Defined {
			return rank - 2
		}
	}
	return rank
}

// wrong returns the verdict for a difference, with the simplest input that shows one as grave.
func (in *instance) wrong(d *interp.Difference, method Method) Result {
	choices := d.Target.Choices
	input := inputs.Simplify(d.Input, in.patience, func(candidate *interp.Input) bool {
		again := in.pair.Compare(candidate, choices...)
		return again.Verdict == interp.Differs && gravity(again.Difference) >= gravity(d)
	})
	replayed := in.pair.Compare(input, choices...)
	if replayed.Verdict != interp.Differs {
		return Result{Verdict: Unknown, Reason: InternalError + "a counterexample did not replay: " + d.Detail}
	}
	example := explain(in.source, in.target, replayed.Difference)
	example.VScale = in.vscale
	return Result{Verdict: Wrong, Method: method, Reason: example.Detail, Counterexample: example}
}
