package combine_test

import (
	"os"
	"testing"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/combine"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/convert"
	"github.com/irrefute/irrefute/ir/verify"
)

func quickOrFull(quick, full int) int {
	if testenv.Full() {
		return full
	}
	return quick
}

func readFile(tb testing.TB, path string) []byte {
	tb.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return text
}

func parse(tb testing.TB, name string, text []byte) *ir.Module {
	tb.Helper()
	m, err := verify.Read(name, text)
	if err != nil {
		tb.Fatal(err)
	}
	m, _ = convert.To(m, ir.Usual)
	return m
}

// optimize returns an optimized copy of m. After each pass the module is
// verified, and the kept analyses are compared with fresh ones.
func optimize(m *ir.Module, pipeline string) (*ir.Module, error) {
	out := m.Clone()
	return out, combine.Run(out, pipeline, combine.Options{VerifyEach: true})
}

// newChecker returns the oracle, without a solver, for the built-in compiler with these faults.
func newChecker(tb testing.TB, faults ...string) *check.Checker {
	tb.Helper()
	return checkerWith(tb, check.Options{Quick: true}, faults...)
}

func checkerWith(tb testing.TB, options check.Options, faults ...string) *check.Checker {
	tb.Helper()
	subject, err := check.Builtin(check.BuiltinOptions{Faults: faults})
	if err != nil {
		tb.Fatal(err)
	}
	c := check.New(subject, options)
	tb.Cleanup(c.Close)
	return c
}

// judge reports each function of before that after does not refine, and
// returns how many were really checked.
func judge(t *testing.T, c *check.Checker, before, after *ir.Module) (checked int) {
	t.Helper()
	for r := range c.Against(t.Context(), before, after) {
		if r.Verdict.IsFinding() {
			t.Errorf("@%s is %s: %s %+v", r.Function, r.Verdict, r.Reason, r.Counterexample)
		}
		if r.Checked() {
			checked++
		}
	}
	return checked
}
