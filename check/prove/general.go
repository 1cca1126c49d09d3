package prove

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/check/prove/internal/anywidth"
	"github.com/irrefute/irrefute/combine/rules"
)

// Inherited is the method of an instance that has only its rule's proof for all widths.
const Inherited check.Method = "all-widths"

// generalProof is the outcome of trying to prove a rule for all widths.
type generalProof struct {
	methods []check.Method // nil if there is no proof
	reason  error
	// unsettled is set if more time, or a solver that works, might give a proof.
	unsettled bool
	// leads are instances at which the lemmas let the rule fail.
	leads   []rules.Instance
	seconds float64
}

func (g generalProof) holds() bool { return g.methods != nil }

// failsEarly looks for a counterexample where most wrong rules have one, which
// costs far less than to see every method fail.
func (p *Prover) failsEarly(ctx context.Context, instances []rules.Instance) bool {
	const few = 24
	outcomes := p.each(ctx, instances[:min(few, len(instances))], func(in rules.Instance) check.Result {
		return judge(ctx, p.probing, in.Obligation())
	})
	return len(outcomes) > 0 && outcomes[len(outcomes)-1].Verdict == check.Wrong
}

func (p *Prover) proveForAllWidths(ctx context.Context, r *rules.Rule, instances []rules.Instance) (g generalProof) {
	claims, err := r.Claims(!p.options.NoUndef)
	if err != nil {
		return generalProof{reason: err}
	}
	if p.failsEarly(ctx, instances) {
		return generalProof{reason: anywidth.ErrNoProof}
	}
	p.turns <- struct{}{}
	prover, start := <-p.general, time.Now()
	defer func() {
		g.seconds = time.Since(start).Seconds()
		p.general <- prover
		<-p.turns
	}()
	var used []anywidth.Method
	for _, c := range claims {
		for _, way := range c.Failures {
			methods, failure := prover.Refute(ctx, way, c.Widths)
			if failure == nil {
				used = append(used, methods...)
				continue
			}
			for _, widths := range failure.Leads {
				g.leads = append(g.leads, c.Instances(widths)...)
			}
			g.reason, g.unsettled = failure.Err, !errors.Is(failure.Err, anywidth.ErrNoProof)
			return g
		}
	}
	for _, m := range anywidth.Methods()[1:] {
		if slices.Contains(used, m) {
			g.methods = append(g.methods, check.Method(m))
		}
	}
	// Every method starts with algebra, so that is only named alone.
	if g.methods == nil {
		g.methods = []check.Method{check.Method(anywidth.Algebra)}
	}
	return g
}

// conclude adds the proof to a result, unless the fixed widths speak against it.
func (g generalProof) conclude(result *Result) {
	result.Seconds += g.seconds
	switch {
	case result.Verdict == check.Wrong && g.holds():
		result.Reason = check.InternalError + ": the rule also has a proof for all widths, which is therefore false"
	case !result.Passed():
	case g.holds() && result.Verdict == check.Proved:
		result.AllWidths, result.AllWidthsBy = true, g.methods
	case g.reason != nil:
		result.NotAllWidths = g.reason.Error()
	}
}
