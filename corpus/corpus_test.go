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

func checkCase(t *testing.T, c cases.Case, release ir.Release) {
	wrong := slices.Contains(c.WrongIn, release)
	options := check.Options{Timeout: time.Second}
	if wrong {
		options.Timeout = time.Minute // it ends at the counterexample, however busy the machine is
	}
	r := cases.Run(t, cases.LLVM(t, release), options, c.Module, c.Experiment)["f"]
	if r.Verdict.IsFinding() != wrong || !wrong && !r.Checked() {
		t.Errorf("%s: %s", r.Verdict, r.Reason)
	}
}
