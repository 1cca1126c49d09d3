package combine

import (
	_ "embed"
	"slices"
	"sync"

	"github.com/irrefute/irrefute/combine/internal/cfg"
	"github.com/irrefute/irrefute/combine/internal/scalar"
	"github.com/irrefute/irrefute/combine/rules"
	"github.com/irrefute/irrefute/internal/fault"
)

// mostSweeps bounds how often the rules run again on one function.
const mostSweeps = 3

func (r *run) instCombine() error {
	set := rules.NewSet(slices.Concat(r.options.Rules, faultyRules(r.options.Faults), rules.Builtin()))
	return r.eachFunction(keepsEdges, func(g *cfg.Graph) error {
		err := set.Rewrite(g.Func, r.options.Fired)
		for sweeps := 0; err == nil && sweeps < mostSweeps && scalar.Sweep(g.Func); sweeps++ {
			err = set.Rewrite(g.Func, r.options.Fired)
		}
		return err
	})
}

//go:embed faults.rules
var faultText []byte

var seededRules = sync.OnceValue(func() []*rules.Rule {
	seeded, err := rules.Parse("faults.rules", faultText)
	if err != nil {
		panic(err)
	}
	return seeded
})

// faultyRules returns the wrong rules that are switched on. The family of each
// is the name of its fault.
func faultyRules(on fault.Set) []*rules.Rule {
	if len(on.Names()) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(seededRules()), func(r *rules.Rule) bool { return !on.Has(fault.Name(r.Family())) })
}
