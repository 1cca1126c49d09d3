package prove

import (
	"context"
	"fmt"
	"iter"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/combine/rules"
)

// Mutation is the judgement of a rule with one small change.
type Mutation struct {
	Change string `json:"change"`
	Result
}

// Mutations yields the judgement of each mutant of each rule. A mutant that is
// not Wrong shows a precondition that is stronger than it need be, a flag that
// could be had, or else a blind spot of the prover.
func (p *Prover) Mutations(ctx context.Context, list []*rules.Rule) iter.Seq[Mutation] {
	var mutants []rules.Mutant
	for _, r := range list {
		mutants = append(mutants, r.Mutants()...)
	}
	return inOrder(ctx, p, mutants, func(m rules.Mutant) Mutation { return Mutation{m.Change, p.Rule(ctx, m.Rule)} })
}

// Refuted reports whether the mutant has a counterexample, if only at small float formats.
func (m Mutation) Refuted() bool { return m.Verdict == check.Wrong || m.FailsSmall }

// Explained reports whether the mutant was refuted, or shown to be harmless.
func (m Mutation) Explained() bool { return m.Refuted() || m.Verdict == check.Vacuous || m.Passed() }

// String says on one line what became of the mutant.
func (m Mutation) String() string {
	switch {
	case m.Verdict == check.Wrong:
		return fmt.Sprintf("%s: refuted at %s", m.Change, m.Instance)
	case m.FailsSmall:
		return fmt.Sprintf("%s: refuted: %s", m.Change, m.Reason)
	case m.Verdict == check.Vacuous:
		return fmt.Sprintf("%s: sound, since it never applies: %s", m.Change, m.Reason)
	case m.Passed():
		return fmt.Sprintf("%s: sound too: %s", m.Change, m.Result)
	}
	return fmt.Sprintf("%s: not decided: %s", m.Change, m.Result)
}
