package rules_test

import (
	"os"
	"testing"

	"github.com/irrefute/irrefute/internal/proc"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/ir"
)

func casts(f *ir.Function) (n int) {
	for in := range f.Instrs() {
		if in.Op.IsCast() {
			n++
		}
	}
	return n
}

func TestLLVMsCastFiles(t *testing.T) {
	opt, checker := testenv.Tool(t, "opt-22"), newChecker(t)
	var functions, checked, theyLower, weLower int
	for _, path := range testenv.Files(t, testenv.Shared(t, "data/llvm/valid/casts"), ".ll") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		run, err := proc.Run(t.Context(), proc.Command{Path: opt, Args: []string{"-S", "-passes=instcombine<no-verify-fixpoint>", path}})
		if err != nil || !run.OK() {
			t.Fatal(path, err, run)
		}
		before, ours, theirs := read(t, text), read(t, text), read(t, run.Stdout)
		instCombine(t, ours)
		checkValid(t, ours)
		for r := range checker.Against(t.Context(), before, ours) {
			if functions++; r.Checked() {
				checked++
			}
			if r.Verdict.IsFinding() {
				t.Errorf("%s: @%s is %s\n%s", path, r.Function, r.Verdict, r.Counterexample)
			}
		}
		for _, f := range before.Functions {
			if other := theirs.Function(f.Name); other != nil && casts(other) < casts(f) {
				if theyLower++; casts(ours.Function(f.Name)) < casts(f) {
					weLower++
				}
			}
		}
	}
	t.Logf("%d of %d functions checked; fewer casts in %d of the %d where opt has fewer", checked, functions, weLower, theyLower)
	if 10*checked < 9*functions || 10*weLower < 7*theyLower || theyLower == 0 {
		t.Error("want 90% checked, and fewer casts in 70%")
	}
}
