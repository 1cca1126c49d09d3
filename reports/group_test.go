package reports

import (
	"slices"
	"testing"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/internal/fault"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/internal/testenv/cases"
	"github.com/irrefute/irrefute/ir"
)

// generated returns n triaged findings of a seeded fault in generated programs.
func generated(t *testing.T, f fault.Fault, n int) (findings []*Finding) {
	t.Helper()
	const mostBatches, size = 500, 100
	subject, e := cases.Builtin(t, string(f.Name)), check.Experiment{Passes: f.Pass}
	for seed := uint64(0); seed < mostBatches && len(findings) < n; seed++ {
		m := gen.Batch(gen.ForOptimizer(ir.Usual), seed, size)
		results := cases.Run(t, subject, check.Options{Quick: true, Inputs: 32}, m, e)
		for _, entry := range gen.Entries(m) {
			if r := results[entry.Name]; r.Verdict.IsFinding() && len(findings) < n {
				findings = append(findings, NewFinding(subject, e, r))
				triage(t, findings[len(findings)-1], subject)
			}
		}
	}
	return findings
}

// disguised returns n triaged findings of a regression case, each buried in other code.
func disguised(t *testing.T, c cases.Case, n int) (findings []*Finding) {
	t.Helper()
	const lines = 30
	subject := cases.LLVM(t, c.WrongIn[len(c.WrongIn)-1])
	for seed := uint64(0); seed < uint64(4*n) && len(findings) < n; seed++ {
		if r := cases.Run(t, subject, check.Options{Function: "f"}, bury(t, c, subject, seed, lines), c.Experiment)["f"]; r.Verdict == check.Wrong {
			findings = append(findings, NewFinding(subject, c.Experiment, r))
			triage(t, findings[len(findings)-1], subject)
		}
	}
	return findings
}

// No release but its own is tried on a finding, so the reduced cases alone must tell the causes apart.
func TestGroupsFollowCauses(t *testing.T) {
	faults := []fault.Name{
		"rule-select-to-logic", "inline-shares-byval", "speculate-division", "rule-nneg-unproven", "split-loses-phi-input",
		"lcssa-one-trip-behind", "rotate-skips-guard", "tail-starts-at-zero", "cse-load-across-join", "forward-ignores-conflict",
	}
	bugs := []string{
		"cast-fpext-select-negzero", "cast-fptrunc-binop-ninf", "cast-bfloat-frem-shrink", "cast-sext-or-udiv-lanes", "ic-fabs-nan-sign",
		"ic-rotate-compare-odd-width", "ic-select-bittest-shift", "ic-select-fmul-flags", "ic-srem-mul-shl", "ic-uadd-sat-poison-lane",
	}
	each := 10
	if !testenv.Full() {
		faults, bugs, each = faults[:3], bugs[:2], 2
	}
	var contents Contents
	causeOf := map[*Finding]string{}
	add := func(cause string, variants func(*testing.T) []*Finding) {
		t.Run(cause, func(t *testing.T) {
			findings := variants(t)
			if len(findings) < each {
				t.Errorf("only %d variants", len(findings))
			}
			for _, f := range findings {
				contents.Findings, causeOf[f] = append(contents.Findings, f), cause
			}
		})
	}
	for _, f := range fault.All() {
		if slices.Contains(faults, f.Name) {
			add(string(f.Name), func(t *testing.T) []*Finding { return generated(t, f, each) })
		}
	}
	for _, name := range bugs {
		add(name, func(t *testing.T) []*Finding { return disguised(t, cases.Named(t, name), each) })
	}
	largest := map[string]int{}
	for _, g := range contents.Groups(nil) {
		largest[causeOf[g.Lead()]] = max(largest[causeOf[g.Lead()]], g.Count())
		t.Logf("%2d× %s: %v", g.Count(), causeOf[g.Lead()], g.Lead().Signature)
		if i := slices.IndexFunc(g.Findings, func(f *Finding) bool { return causeOf[f] != causeOf[g.Lead()] }); i >= 0 {
			t.Errorf("%s is grouped with %s", causeOf[g.Findings[i]], causeOf[g.Lead()])
		}
	}
	// The variants of a cause may be reduced to more than one form of it.
	together := 0
	for _, n := range largest {
		together += n
	}
	if t.Logf("%d of %d findings are in the largest group of their cause", together, len(causeOf)); 10*together < 9*len(causeOf) {
		t.Error("that is under 90%")
	}
}
