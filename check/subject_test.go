package check_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/llvm"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/internal/testenv/cases"
)

// faultyOpt returns LLVM 22 behind a script that does something else when its input matches a pattern.
func faultyOpt(t *testing.T, pattern, instead string) check.Subject {
	t.Helper()
	dir := t.TempDir()
	script := fmt.Sprintf(`#!/bin/sh
real() { printf '%%s\n' "$input" | %s "$@"; }
[ "$1" = --version ] || input=$(cat)
case $input in %s) %s;; *) real "$@";; esac
`, testenv.Tool(t, "opt-22"), pattern, instead)
	if err := os.WriteFile(filepath.Join(dir, "opt"), []byte(script), 0o777); err != nil {
		t.Fatal(err)
	}
	tools, err := llvm.Find(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	return check.LLVM(tools)
}

func functions(n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, "define i8 @f%d(i8 %%x) {\n  %%y = add i8 %%x, %d\n  %%z = add i8 %%y, 0\n  ret i8 %%z\n}\n", i, 100+i)
	}
	return b.String()
}

func TestAFaultCostsOnlyTheFunctionThatCausedIt(t *testing.T) {
	for name, c := range map[string]struct {
		pattern, instead string
		want             check.Verdict
		batched          bool
	}{
		"signal":     {"*103*", "kill -SEGV $$", check.Crash, false},
		"exit":       {"*103*", "exit 3", check.Crash, false},
		"hang":       {"*103*", "sleep 600", check.Crash, false},
		"rubbish":    {"*103*", "echo rubbish", check.Crash, false},
		"silence":    {"*103*", "true", check.Crash, false},
		"invalid":    {"*103*", `real "$@" | sed 's/ret i8 %y/ret i9 0/'`, check.Crash, false},
		"miscompile": {"*103*", `real "$@" | sed s/103/104/`, check.Wrong, false},
		"in company": {"*103*104*", `real "$@" | sed s/103/104/`, check.Wrong, true},
		"refusal":    {"*103*", "echo 'opt: <stdin>:1:1: error: not today' >&2; exit 1", check.Unsupported, false},
	} {
		subject := faultyOpt(t, c.pattern, c.instead)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			results := cases.Run(t, subject, check.Options{Jobs: 2, Timeout: 5e9}, cases.Read(t, functions(6)), check.Experiment{Passes: "instcombine"})
			culprit := results["f3"]
			if culprit.Verdict != c.want || culprit.Batched != c.batched {
				t.Errorf("@f3 is %s (%s), batched %v", culprit.Verdict, culprit.Reason, culprit.Batched)
			}
			if c.want.IsFinding() && !c.batched && len(culprit.Source.Functions) != 1 {
				t.Errorf("the finding has %d functions", len(culprit.Source.Functions))
			}
			for _, innocent := range []string{"f0", "f1", "f2", "f4", "f5"} {
				if r := results[innocent]; r.Verdict != check.Proved {
					t.Errorf("@%s is %s: %s", innocent, r.Verdict, r.Reason)
				}
			}
		})
	}
}

func TestACrashThatTakesTwoFunctionsIsKeptWithThem(t *testing.T) {
	subject := faultyOpt(t, "*100*101*", "kill -ABRT $$")
	results := cases.Run(t, subject, check.Options{}, cases.Read(t, functions(2)), check.Experiment{Passes: "instcombine"})
	if r := results["f0"]; r.Verdict != check.Crash || !r.Batched || len(r.Source.Functions) != 2 || results["f1"].Verdict != check.Proved {
		t.Fatalf("got %+v", results)
	}
}

func TestABatchThatIsOnlyTooLargeForTheMemoryIsNoCrash(t *testing.T) {
	const starve = `printf "LLVM ERROR: out of memory\nRunning pass 'P'\n" >&2; kill -ABRT $$`
	for pattern, want := range map[string]check.Verdict{"*100*101*": check.Proved, "*100*": check.Crash} {
		results := cases.Run(t, faultyOpt(t, pattern, starve), check.Options{}, cases.Read(t, functions(2)), check.Experiment{Passes: "instcombine"})
		if r := results["f0"]; r.Verdict != want || r.Slow != (want == check.Crash) || results["f1"].Verdict != check.Proved {
			t.Errorf("%s: got %+v", pattern, results)
		}
	}
}

func TestAHangThatNamesItsFunctionIsNotSearchedFor(t *testing.T) {
	log := filepath.Join(t.TempDir(), "hangs")
	subject := faultyOpt(t, "*' 103'*", fmt.Sprintf(`echo >>%q; trap "echo \"Running pass 'P' on function '@f3'\" >&2; exit 1" ABRT; while :; do :; done`, log))
	results := cases.Run(t, subject, check.Options{Quick: true}, cases.Read(t, functions(64)), check.Experiment{Passes: "instcombine"})
	hangs, err := os.ReadFile(log)
	if r := results["f3"]; r.Verdict != check.Crash || !r.Slow || err != nil || len(hangs) != 2 {
		t.Fatalf("after %d hangs (%v), @f3 is %s: %s", len(hangs), err, r.Verdict, r.Reason)
	}
}

func TestAQuickCheckGivesUpOnABatchOfCrashes(t *testing.T) {
	for quick, want := range map[bool]int{true: 6, false: 8} {
		crashes := 0
		for _, r := range cases.Run(t, faultyOpt(t, "*add*", "kill -SEGV $$"), check.Options{Quick: quick}, cases.Read(t, functions(8)), check.Experiment{Passes: "instcombine"}) {
			if r.Verdict == check.Crash {
				crashes++
			} else if r.Verdict != check.Unknown {
				t.Errorf("@%s is %s", r.Function, r.Verdict)
			}
		}
		if crashes != want {
			t.Errorf("quick %v: %d crashes, want %d", quick, crashes, want)
		}
	}
}

func TestASubjectThatIsKilledOnceHasNotCrashed(t *testing.T) {
	for _, signal := range []string{"KILL", "SEGV"} {
		once := filepath.Join(t.TempDir(), "once")
		subject := faultyOpt(t, "*100*101*", fmt.Sprintf(`mkdir %q 2>/dev/null && kill -%s $$; real "$@"`, once, signal))
		for _, r := range cases.Run(t, subject, check.Options{}, cases.Read(t, functions(2)), check.Experiment{Passes: "instcombine"}) {
			if r.Verdict != check.Proved {
				t.Errorf("after SIG%s, @%s is %s: %s", signal, r.Function, r.Verdict, r.Reason)
			}
		}
	}
}

func TestAMistypedProcessorIsBadUsage(t *testing.T) {
	c := check.New(cases.LLVM(t, 22), check.Options{})
	defer c.Close()
	for _, arg := range []string{"-mcpu=v9", "-mattr=+alu32,+alu33"} {
		_, err := c.Run(t.Context(), cases.Read(t, functions(1)), check.Experiment{Target: "bpf", LLCArgs: []string{arg}})
		if err == nil || !strings.Contains(err.Error(), "not a recognized") {
			t.Errorf("%s: %v", arg, err)
		}
	}
}
