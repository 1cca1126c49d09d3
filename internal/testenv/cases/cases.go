// Package cases sets the regression cases up for tests and benchmarks.
package cases

import (
	"cmp"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/corpus"
	"github.com/irrefute/irrefute/internal/llvm"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/verify"
)

// Case is a regression case, ready to run.
type Case struct {
	corpus.Case
	Module     *ir.Module
	Experiment check.Experiment
}

// All returns every case.
func All(tb testing.TB) []Case {
	tb.Helper()
	stored, err := corpus.Regressions()
	if err != nil {
		tb.Fatal(err)
	}
	all := make([]Case, len(stored))
	for i, c := range stored {
		all[i] = Case{c, Read(tb, string(c.Text)), experiment(c)}
	}
	return all
}

// Named returns one case.
func Named(tb testing.TB, name string) Case {
	tb.Helper()
	for _, c := range All(tb) {
		if c.Name == name {
			return c
		}
	}
	tb.Fatalf("no case is called %s", name)
	return Case{}
}

func experiment(c corpus.Case) (e check.Experiment) {
	for _, arg := range c.Args {
		switch option, value, _ := strings.Cut(arg, "="); {
		case option == "-passes":
			e.Passes = value
		case c.Stage == "opt":
			e.OptArgs = append(e.OptArgs, arg)
		case option == "-mtriple":
			e.Target = value
		default:
			e.LLCArgs = append(e.LLCArgs, arg)
		}
	}
	return e
}

// Read parses and verifies IR.
func Read(tb testing.TB, text string) *ir.Module {
	tb.Helper()
	m, err := verify.Read(tb.Name(), []byte(text))
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

// LLVM returns a release as a subject, and skips the test if it is not installed. IRREFUTE_LLVM_N may
// name release N's folder or library, which then does not become the default subject of the other tests.
func LLVM(tb testing.TB, release ir.Release) check.Subject {
	tb.Helper()
	number := strconv.Itoa(int(release))
	tools, err := llvm.Find(tb.Context(), cmp.Or(os.Getenv("IRREFUTE_LLVM_"+number), number))
	if err != nil {
		tb.Skip(err)
	}
	return check.LLVM(tools)
}

// Builtin returns the built-in compiler, with some faults on.
func Builtin(tb testing.TB, faults ...string) check.Subject {
	tb.Helper()
	subject, err := check.Builtin(check.BuiltinOptions{Faults: faults})
	if err != nil {
		tb.Fatal(err)
	}
	return subject
}

// Run returns the results of an experiment, by function. It skips the test if the target cannot be executed here.
func Run(tb testing.TB, subject check.Subject, options check.Options, m *ir.Module, e check.Experiment) map[string]check.Result {
	tb.Helper()
	if g, err := e.Codegen(); err == nil && g.Target.Ready() != nil {
		tb.Skip(g.Target.Ready())
	}
	c := check.New(subject, options)
	defer c.Close()
	results, err := c.Run(tb.Context(), m, e)
	if err != nil {
		tb.Fatal(err)
	}
	byName := map[string]check.Result{}
	for r := range results {
		byName[r.Function] = r
	}
	return byName
}
