package prove

import (
	"context"
	"fmt"
	"time"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/combine/rules"
	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/compare"
)

// mostSmallInputs leaves out an instance at small formats that is not so small.
const mostSmallInputs = 1 << 22

// checkSmallFormats holds a rule that cites a theorem about floats to that
// theorem's claim: that the precondition is enough in any format. A failure
// is no counterexample in LLVM's formats, but it leaves the rule only tested.
func (p *Prover) checkSmallFormats(ctx context.Context, r *rules.Rule, result *Result) {
	instances, err := r.SmallInstances()
	if err != nil {
		result.Verdict, result.Declared, result.Reason = check.Tested, false, "at small formats: "+err.Error()
		return
	}
	for i, o := range p.each(ctx, instances, func(in rules.Instance) check.Result { return exhaust(ctx, in) }) {
		result.Seconds += o.Seconds
		switch o.Verdict {
		case check.Proved:
			result.SmallFormats++
		case check.Wrong:
			result.Verdict, result.Declared, result.FailsSmall = check.Tested, false, true
			result.Reason = fmt.Sprintf("the cited theorem does not follow from the precondition: at the small formats %s "+
				"(e is the exponent's bits, m the fraction's), %s", instances[i], o.Reason)
		}
	}
}

// exhaust goes straight to the interpreter, which alone knows small formats.
func exhaust(ctx context.Context, in rules.Instance) check.Result {
	start, m := time.Now(), in.Obligation()
	var programs [2]*interp.Program
	for i, name := range []string{"src", "tgt"} {
		var err error
		if programs[i], err = interp.Compile(m.Function(name), interp.Options{}); err != nil {
			return check.Result{Verdict: check.Unsupported}
		}
	}
	pair, err := compare.NewPair(programs[0], programs[1])
	if err != nil {
		return check.Result{Verdict: check.Unsupported}
	}
	result := check.Result{Verdict: check.Unknown}
	if inputs, _, ok := pair.Space(); ok && inputs <= mostSmallInputs {
		switch swept := pair.Exhaust(ctx); swept.Verdict {
		case compare.Agrees:
			result.Verdict = check.Proved
		case compare.Differs:
			result.Verdict, result.Reason = check.Wrong, swept.Difference.Detail
		}
	}
	result.Seconds = time.Since(start).Seconds()
	return result
}
