package corpus_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/cpu"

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

// onlySuspect lists the cases whose fault takes a second thread to see.
var onlySuspect = []string{"atomic-swap-becomes-store"}

// cureIsOnlyTested lists the cases whose right output is beyond the solver: a product in two formats, and a library function.
var cureIsOnlyTested = []string{"cast-fptrunc-binop-ninf", "ic-fmod-nnan"}

// needAVX512 lists the cases that no emulator runs.
var needAVX512 = []string{"x86-ternlog-rotated-table"}

func expected(c cases.Case, release ir.Release) check.Verdict {
	switch wrong := slices.Contains(c.WrongIn, release); {
	case wrong && slices.Contains(onlySuspect, c.Name):
		return check.Suspect
	case wrong:
		return check.Wrong
	case c.Stage == "llc", release >= 23 && slices.Contains(cureIsOnlyTested, c.Name):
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
	case check.Proved:
		testenv.Tool(t, "z3")
	}
	r := cases.Run(t, cases.LLVM(t, release), options, c.Module, c.Experiment)["f"]
	if r.Verdict == check.Unsupported && strings.Contains(r.Reason, "lacks an instruction") && slices.Contains(needAVX512, c.Name) && !cpu.X86.HasAVX512VL {
		t.Skip(r.Reason)
	}
	if r.Verdict != want || want == check.Tested && !r.Informative {
		t.Errorf("want %s, got %s: %s", want, r.Verdict, r.Reason)
	}
}
