package rules_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/internal/proc"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
)

func casts(f *ir.Function) (n int) {
	for in := range f.Instrs() {
		if in.Op.IsCast() {
			n++
		}
	}
	return n
}

// tally counts functions: all, those that the oracle checked, those in which
// opt leaves fewer casts, and those of the last in which we do too.
type tally struct{ functions, checked, theyLower, weLower int }

func (n *tally) add(t *testing.T, checker *check.Checker, name string, text []byte) {
	run, err := proc.Run(t.Context(), proc.Command{Path: testenv.Tool(t, "opt-22"), Args: []string{"-S", "-passes=instcombine<no-verify-fixpoint>"}, Stdin: text})
	if err != nil || !run.OK() {
		t.Fatal(name, err, run)
	}
	before, ours, theirs := read(t, text), read(t, text), read(t, run.Stdout)
	instCombine(t, ours)
	checkValid(t, ours)
	for r := range checker.Against(t.Context(), before, ours) {
		if n.functions++; r.Checked() {
			n.checked++
		}
		if r.Verdict.IsFinding() {
			t.Errorf("%s: @%s is %s\n%s", name, r.Function, r.Verdict, r.Counterexample)
		}
	}
	for _, f := range before.Functions {
		if other := theirs.Function(f.Name); other != nil && casts(other) < casts(f) {
			if n.theyLower++; casts(ours.Function(f.Name)) < casts(f) {
				n.weLower++
			}
		}
	}
}

func (n *tally) want(t *testing.T, percent int) {
	t.Logf("%d of %d functions checked; fewer casts in %d of the %d where opt has fewer", n.checked, n.functions, n.weLower, n.theyLower)
	if 10*n.checked < 9*n.functions || 100*n.weLower < percent*n.theyLower || n.theyLower == 0 {
		t.Errorf("want 90%% checked, and fewer casts in %d%%", percent)
	}
}

func TestCastsInLLVMsFiles(t *testing.T) {
	var n tally
	checker := newChecker(t)
	for _, path := range testenv.Files(t, testenv.Shared(t, "data/llvm/valid/casts"), ".ll") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		n.add(t, checker, path, text)
	}
	n.want(t, 90)
}

// The floor leaves room for the luck of a quick run's few programs.
func TestCastsInGeneratedPrograms(t *testing.T) {
	var n tally
	checker := newChecker(t)
	for i := range uint64(map[bool]int{false: 10, true: 200}[testenv.Full()]) {
		m, err := check.Convert(gen.Batch(gen.ForOptimizer(22), 200_000+i, 50), 22)
		if err != nil {
			t.Fatal(err)
		}
		n.add(t, checker, fmt.Sprint("batch ", i), asm.Print(m))
	}
	n.want(t, 75)
}
