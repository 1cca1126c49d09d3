package corpus_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/internal/testenv/cases"
	"github.com/irrefute/irrefute/ir"
)

// The oracle gets no hint: it has to find each counterexample for itself.
func TestRegressionsAreWrongInJustTheirReleases(t *testing.T) {
	for _, c := range cases.All(t) {
		releases := slices.Concat(c.WrongIn, c.RightIn)
		if !testenv.Full() {
			releases = slices.Concat(c.WrongIn[len(c.WrongIn)-1:], c.RightIn[max(len(c.RightIn)-1, 0):])
		}
		for _, release := range releases {
			t.Run(fmt.Sprintf("%s/%d", c.Name, release), func(t *testing.T) {
				t.Parallel()
				checkCase(t, c, release)
			})
		}
	}
}

// undecided lists where the oracle gives less than a counterexample or a proof.
var undecided = map[string]struct {
	verdict  check.Verdict
	releases []ir.Release
}{
	// It takes a second thread to see the fault.
	"atomic-swap-becomes-store": {check.Suspect, []ir.Release{13, 14, 15, 16}},
	// The solver does not check the metadata that the target has.
	"mem-forwarded-copy-keeps-scope": {check.Bounded, []ir.Release{17, 18, 19}},
	"mem-tbaa-copy-ignored":          {check.Bounded, []ir.Release{20, 21, 22}},
}

func expected(c cases.Case, release ir.Release) check.Verdict {
	switch u := undecided[c.Name]; {
	case slices.Contains(u.releases, release):
		return u.verdict
	case slices.Contains(c.WrongIn, release):
		return check.Wrong
	case c.Stage == "llc":
		return check.Tested
	}
	return check.Proved
}

func checkCase(t *testing.T, c cases.Case, release ir.Release) {
	want := expected(c, release)
	options := check.Options{Timeout: time.Minute} // it ends at the counterexample or the proof, however busy the machine is
	switch want {
	case check.Tested:
		options.Timeout = time.Second
	case check.Proved, check.Bounded:
		testenv.Tool(t, "z3")
	}
	r := cases.Run(t, cases.LLVM(t, release), options, c.Module, c.Experiment)["f"]
	if r.Verdict != want || want == check.Tested && !r.Informative {
		t.Errorf("want %s, got %s: %s", want, r.Verdict, r.Reason)
	}
}
