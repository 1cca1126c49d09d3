package fuzz

import (
	"fmt"
	"strings"
	"testing"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/testenv/cases"
	"github.com/irrefute/irrefute/reports"
)

var instcombine = check.Experiment{Passes: "instcombine"}

// suspectOf returns a miscompile of a chain of operations, from which the optimizer took the first.
func suspectOf(t *testing.T, ops ...string) *suspect {
	t.Helper()
	chain := func(ops []string) string {
		var b strings.Builder
		for i, op := range ops {
			fmt.Fprintf(&b, "%%v%d = %s i8 %%v%d, 3\n", i+1, op, i)
		}
		return fmt.Sprintf("define i8 @f(i8 %%v0) {\n%sret i8 %%v%d\n}", &b, len(ops))
	}
	r := check.Result{Function: "f", Verdict: check.Wrong, Stage: check.Optimizer, Source: cases.Read(t, chain(ops)), Output: cases.Read(t, chain(ops[1:]))}
	r.Counterexample = &check.Counterexample{Check: "value"}
	return &suspect{Finding: reports.NewFinding(cases.Builtin(t), instcombine, r), Sketch: reports.NewSketch(instcombine, r)}
}

// reducedTo makes a suspect the reduced finding of one operation.
func reducedTo(s *suspect, op string) *suspect {
	s.Triage, s.Signature = &reports.Triage{Experiment: instcombine, Function: "f", Kinds: []string{op}}, reports.Signature{Verdict: check.Wrong, Place: "instcombine", Traits: []string{op}}
	return s
}

func TestFewOfTheFindingsLikeAReducedOneAreSampled(t *testing.T) {
	var l ledger
	l.conclude(reducedTo(suspectOf(t, "sdiv"), "sdiv"))
	admitted := func(n int, ops ...string) (samples []*suspect) {
		for range n {
			if s := suspectOf(t, ops...); l.admit(s, new(0)) {
				samples = append(samples, s)
			}
		}
		return samples
	}
	samples, kept := admitted(100, "sdiv", "add"), 1
	for _, s := range samples {
		if l.conclude(reducedTo(s, "sdiv")) {
			kept++
		}
	}
	if len(samples) != 10 || kept != mostAlike {
		t.Errorf("of 100 findings, %d were samples and %d are kept", len(samples), kept)
	}

	// This one has the known operation too, but the optimizer changed another.
	odd := admitted(3, "mul", "sdiv")
	if len(odd) != 1 || !odd[0].odd {
		t.Fatalf("%d samples of three findings that look different", len(odd))
	}
	if !l.conclude(reducedTo(odd[0], "mul")) || len(admitted(1, "sdiv", "add")) != 1 {
		t.Error("a new cause must be kept, and start the count again")
	}
}

func TestABatchFullOfOneNewBugGivesFewFindings(t *testing.T) {
	var l ledger
	unlike, admitted := 0, 0
	for range 50 {
		if l.admit(suspectOf(t, "sdiv"), &unlike) {
			admitted++
		}
	}
	if admitted != mostUnlike {
		t.Errorf("%d were admitted", admitted)
	}
}

func TestTriageTakesWhatIsUnlikeAndSmallFirst(t *testing.T) {
	var l ledger
	l.conclude(reducedTo(suspectOf(t, "sdiv"), "sdiv"))
	sample, large, small := suspectOf(t, "sdiv"), suspectOf(t, "mul", "add", "add", "add"), suspectOf(t, "shl")
	for _, s := range []*suspect{sample, large, small} {
		l.admit(s, new(0))
		l.enqueue(s)
	}
	for i, want := range []*suspect{small, large, sample, nil} {
		if l.next(false) != want {
			t.Errorf("turn %d went to another", i)
		}
	}
}
