package reports

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/proc"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/internal/testenv/cases"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/reports/internal/reduce"
)

const buriedLines = 500

func triage(tb testing.TB, f *Finding, subject check.Subject, releases ...check.Subject) {
	tb.Helper()
	if err := (&Triager{Subject: subject, Releases: releases}).Triage(tb.Context(), f); err != nil {
		tb.Fatal(err)
	}
}

// sample returns a few cases of different kinds, or all with IRREFUTE_FULL.
func sample(tb testing.TB, names ...string) []cases.Case {
	return slices.DeleteFunc(cases.All(tb), func(c cases.Case) bool { return !testenv.Full() && !slices.Contains(names, c.Name) })
}

// giveUp ends the test of a case that does not show its fault. That is a failure if the case is known to show it.
func giveUp(t *testing.T, known bool, why string) {
	t.Helper()
	if known {
		t.Fatal(why)
	}
	t.Skip(why)
}

func TestBuriedCasesComeBackSmall(t *testing.T) {
	pinned := map[string]string{
		"cast-fptrunc-binop-ninf": "4 instructions: wrong:instcombine:fpext,fptrunc",
		"loop-flatten-outer-use":  "15 instructions: wrong:loop-flatten:+phi,br",
		"x86-bswap-halfword":      "6 instructions: wrong:x86-64:logic,lshr,sext,shl,trunc",
	}
	small, tried := 0, 0
	for _, c := range sample(t, slices.Collect(maps.Keys(pinned))...) {
		t.Run(c.Name, func(t *testing.T) {
			f, subject := buried(t, c, c.Experiment, buriedLines)
			want, isPinned := pinned[c.Name]
			if f == nil {
				giveUp(t, isPinned, "the fault does not show once it is buried")
			}
			triage(t, f, subject)
			if got := fmt.Sprintf("%d instructions: %v", f.Triage.After, f.Signature); isPinned && got != want {
				t.Errorf("got %s, want %s", got, want)
			}
			own := reduce.Case{Module: c.Module}.Size()
			t.Logf("%d instructions, buried in %d, came back as %d: %v\n%s%s", own, f.Triage.Before, f.Triage.After, f.Signature, f.file(reducedFile), f.Reason)
			if tried++; f.Triage.After <= own+2 {
				small++
			}
		})
	}
	if t.Logf("%d of %d came back within two instructions", small, tried); small*10 < tried*9 {
		t.Fail()
	}
}

func TestThePassAtFaultIsNamed(t *testing.T) {
	known := []string{"cast-fptrunc-binop-ninf", "ic-select-bittest-shift"}
	// These passes share the faulty fold or analysis, and come first in the pipeline.
	earlier := map[string]string{"is-fabs-fmul-nan-sign": "early-cse", "mem-tbaa-copy-ignored": "instcombine"}
	for _, c := range sample(t, known...) {
		if c.Experiment.Passes == "" || strings.ContainsAny(c.Experiment.Passes, ",<") {
			continue
		}
		t.Run(c.Name, func(t *testing.T) {
			subject, e := cases.LLVM(t, c.WrongIn[len(c.WrongIn)-1]), c.Experiment
			e.Passes = "default<O2>"
			r := cases.Run(t, subject, check.Options{Timeout: 2e9}, c.Module, e)["f"]
			if r.Verdict != check.Wrong {
				giveUp(t, slices.Contains(known, c.Name), "the fault does not show under default<O2>")
			}
			f := NewFinding(subject, e, r)
			triage(t, f, subject)
			want := cmp.Or(earlier[c.Name], c.Experiment.Passes)
			if f.Triage.Pass != want || !strings.Contains(f.Triage.Passes, want) {
				t.Errorf("blamed %q, and reproduces with %q", f.Triage.Pass, f.Triage.Passes)
			}
		})
	}
}

// saved returns a regression case as a triaged finding on disk.
func saved(t *testing.T, name string, releases ...ir.Release) *Finding {
	t.Helper()
	c := cases.Named(t, name)
	var subjects []check.Subject
	for _, release := range releases {
		subjects = append(subjects, cases.LLVM(t, release))
	}
	f := NewFinding(subjects[0], c.Experiment, cases.Run(t, subjects[0], check.Options{}, c.Module, c.Experiment)["f"])
	triage(t, f, subjects[0], subjects...)
	store, err := Create(t.TempDir())
	if err := errors.Join(err, store.Save(f)); err != nil {
		t.Fatal(err)
	}
	return f
}

func TestReproducersFailOnlyWhileTheFaultIsThere(t *testing.T) {
	testenv.Tool(t, "ld.lld-22")
	for name, release := range map[string]ir.Release{
		"cast-zext-mul-overflow-check": 15, "x86-bswap-halfword": 14, "mips-atomic-max-subword": 16,
		"mips-half-excess-precision": 19, "bpf-fshl-odd-amount": 14, // LLVM's tools cannot run these.
	} {
		t.Run(name, func(t *testing.T) {
			f := saved(t, name, release, 22)
			if !slices.Equal(f.Triage.WrongIn, []ir.Release{release}) || !slices.Equal(f.Triage.RightIn, []ir.Release{22}) {
				t.Errorf("wrong in %v, right in %v", f.Triage.WrongIn, f.Triage.RightIn)
			}
			path := filepath.Join(f.Dir, string(scriptFile))
			for want, script := range []string{
				strings.NewReplacer(fmt.Sprint("opt-", release), "opt-22", fmt.Sprint("llc-", release), "llc-22").Replace(string(f.file(scriptFile))),
				string(f.file(scriptFile)),
			} {
				if err := os.WriteFile(path, []byte(script), 0o777); err != nil {
					t.Fatal(err)
				}
				if r, err := proc.Run(t.Context(), proc.Command{Path: "sh", Args: []string{path}}); err != nil || r.Exit != want {
					t.Errorf("want status %d from\n%s\ngot %s, %v: %s%s", want, script, r.Status(), err, r.Stdout, r.Stderr)
				}
			}
		})
	}
}

func TestThePairOfAFindingIsWrongByItself(t *testing.T) {
	for name, release := range map[string]ir.Release{"cast-fpext-select-negzero": 22, "loop-flatten-outer-use": 14} {
		f := saved(t, name, release)
		if r := cases.Run(t, cases.LLVM(t, release), check.Options{}, cases.Read(t, string(f.file(pairFile))), check.Experiment{})["src"]; r.Verdict != check.Wrong {
			t.Errorf("%s: %s: %s\n%s", name, r.Verdict, r.Reason, f.file(pairFile))
		}
	}
}

// unsteady is a subject that is correct on every third run, and calls a hook on each.
type unsteady struct {
	check.Subject
	correct check.Subject
	runs    int
	hook    func(runs int)
}

func (s *unsteady) Optimize(ctx context.Context, m *ir.Module, p check.Pipeline, limit time.Duration) (*ir.Module, error) {
	s.runs++
	if s.hook != nil {
		s.hook(s.runs)
	} else if s.runs%3 == 0 {
		return s.correct.Optimize(ctx, m, p, limit)
	}
	return s.Subject.Optimize(ctx, m, p, limit)
}

func faultyDivision(t *testing.T) (*Finding, *unsteady) {
	t.Helper()
	subject := &unsteady{Subject: cases.Builtin(t, "rule-sdiv-to-ashr"), correct: cases.Builtin(t)}
	c := cases.Case{Module: cases.Read(t, "define i32 @f(i32 %x) {\n %h = sdiv i32 %x, 4\n ret i32 %h\n}"), Experiment: check.Experiment{Passes: "instcombine"}}
	r := cases.Run(t, subject.Subject, check.Options{}, bury(t, c, subject, 1, 200), c.Experiment)["f"]
	if r.Verdict != check.Wrong {
		t.Fatalf("%s: %s", r.Verdict, r.Reason)
	}
	return NewFinding(subject, c.Experiment, r), subject
}

// The steps that change the declaration come first, and are screened in one batch with the others.
func TestAFaultThatNeedsALibraryFunctionIsReduced(t *testing.T) {
	subject, e := cases.LLVM(t, 22), check.Experiment{Passes: "libcalls-shrinkwrap"}
	m := cases.Read(t, "declare double @asin(double)\ndefine void @f(half %x, double %y) {\n  %r = call double @asin(double %y)\n  ret void\n}")
	f := NewFinding(subject, e, cases.Run(t, subject, check.Options{}, m, e)["f"])
	if triage(t, f, subject); !strings.Contains(string(f.file(reducedFile)), "@f(double %x)") {
		t.Errorf("it comes down to\n%s", f.file(reducedFile))
	}
}

func TestInputsThatPassDoNotShowAnUnreducedFindingToBeFixed(t *testing.T) {
	faulty, sound := cases.Builtin(t, "rule-sdiv-to-ashr"), cases.Builtin(t)
	m := cases.Read(t, "define i64 @f(i64 %x) {\n %r = sdiv i64 %x, 4\n %s = add i64 %r, 0\n ret i64 %s\n}")
	f := NewFinding(faulty, instcombine, cases.Run(t, faulty, check.Options{}, m, instcombine)["f"])
	if state, r, err := f.Replay(t.Context(), sound, check.Options{Quick: true}); state != Undecided {
		t.Errorf("unreduced, it is %s: %s, %v", state, r.Verdict, err)
	}
	triage(t, f, faulty)
	if state, r, err := f.Replay(t.Context(), sound, check.Options{Quick: true}); state != Fixed {
		t.Errorf("reduced, it is %s: %s, %v", state, r.Verdict, err)
	}
}

// With one input for each check, only the one that is known shows the fault.
func TestAFaultThatOnlyItsOwnInputShowsIsReducedAndNotCalledFixed(t *testing.T) {
	faulty, e := cases.Builtin(t, "shift-skips-extension"), check.Experiment{Target: "x86-64"}
	m := cases.Read(t, "define i8 @f(i8 %x, i8 %y, i8 %z) {\n %s = add i8 %x, %y\n %r = lshr i8 %s, 1\n %t = xor i8 %r, %z\n ret i8 %t\n}")
	r := cases.Run(t, faulty, check.Options{}, m, e)["f"]
	if r.Verdict != check.Wrong {
		t.Fatalf("%s: %s", r.Verdict, r.Reason)
	}
	f, few := NewFinding(faulty, e, r), check.Options{Quick: true, Inputs: 1}
	if err := (&Triager{Subject: faulty, Options: few}).Triage(t.Context(), f); err != nil {
		t.Fatal(err)
	}
	if f.Triage.After >= f.Triage.Before || !f.Triage.RareInput {
		t.Errorf("%+v\n%s", f.Triage, f.file(reducedFile))
	}
	if state, r, err := f.Replay(t.Context(), faulty, few); state != Undecided {
		t.Errorf("it is %s: %s, %v", state, r.Verdict, err)
	}
}

func TestAFlakySubjectIsSurvived(t *testing.T) {
	f, subject := faultyDivision(t)
	triage(t, f, subject)
	if f.Triage.After != 2 || !f.Triage.Flaky {
		t.Fatalf("got %+v\n%s", f.Triage, f.file(reducedFile))
	}
}

func TestAnInterruptLeavesTheBestSoFar(t *testing.T) {
	f, subject := faultyDivision(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	subject.hook = func(runs int) {
		if runs == 16 {
			cancel()
		}
	}
	if err := (&Triager{Subject: subject}).Triage(ctx, f); err != nil || !f.Triage.Interrupted || f.Triage.After >= f.Triage.Before {
		t.Fatalf("got %+v, %v", f.Triage, err)
	}
	if state, r, err := f.Replay(t.Context(), subject.Subject, check.Options{}); state != Failing {
		t.Fatalf("what was left is %s: %s, %v", r.Verdict, r.Reason, err)
	}
}
