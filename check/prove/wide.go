package prove

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/combine/rules"
)

// wideInstances returns the leads, and the other instances that lie beyond the listed ones. There
// are none if the options keep to narrow widths, or to what has fired.
func (p *Prover) wideInstances(r *rules.Rule, listed, leads []rules.Instance) ([]rules.Instance, error) {
	standard := slices.Max(rules.StandardWidths())
	if p.options.Fired != nil || !slices.ContainsFunc(p.options.Widths, func(w int) bool { return w >= standard }) {
		return nil, nil
	}
	known := map[string]bool{}
	for _, in := range listed {
		known[in.String()] = true
	}
	wide, err := r.WideInstances()
	return slices.DeleteFunc(append(wide, leads...), func(in rules.Instance) bool { return known[in.String()] }), err
}

// search looks for a counterexample among instances that may be beyond a
// solver. Finding none adds nothing to what the result claims.
func (p *Prover) search(ctx context.Context, instances []rules.Instance, general bool, result *Result) {
	var open atomic.Int32
	outcomes := p.each(ctx, instances, func(in rules.Instance) check.Result {
		outcome := judge(ctx, p.probing, in.Obligation())
		if isDecided(outcome.Verdict) || general || in.Bounded() != "" || open.Load() >= patience {
			return outcome
		}
		spent := outcome.Seconds
		if outcome = judge(ctx, p.hasty, in.Obligation()); !isDecided(outcome.Verdict) {
			open.Add(1)
		}
		outcome.Seconds += spent
		return outcome
	})
	for i, o := range outcomes {
		if result.Seconds += o.Seconds; o.Verdict == check.Wrong {
			result.refute(instances[i], o)
		}
	}
}
