package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/backends"
	"github.com/irrefute/irrefute/internal/llvm/lit"
)

// Test is one of LLVM's tests.
type Test struct {
	Path string
	// File has no module if no line applies.
	File
	Runs []TestRun
}

// TestRun is a RUN line, as an experiment or with the reason why it is none.
type TestRun struct {
	Line int
	Experiment
	Skipped string
}

// ReadTest reads a file with its RUN lines.
func ReadTest(ctx context.Context, path string, subject Subject) (*Test, error) {
	text, err := ReadText(path)
	if err != nil {
		return nil, err
	}
	t := &Test{Path: path}
	runs := lit.Read(text, func(tool string) lit.Options { return TraitsOf(subject).Tools.Options(ctx, tool) })
	if slices.ContainsFunc(runs, func(r lit.Run) bool { return r.Skipped == "" }) {
		if t.File, err = Parse(ctx, path, text, subject); err != nil {
			return nil, err
		}
	}
	seen := map[string]int{}
	for _, r := range runs {
		run := TestRun{r.Line, Experiment{Passes: r.Passes, OptArgs: r.OptArgs}, r.Skipped}
		if r.Skipped == "" && r.Compiles {
			run.Skipped = run.aim(r, t.Module.Triple)
		}
		if key := fmt.Sprintf("%#v", run.Experiment); run.Skipped == "" && seen[key] != 0 {
			run.Skipped = fmt.Sprintf("it does what line %d does", seen[key])
		} else if run.Skipped == "" {
			seen[key] = r.Line
		}
		t.Runs = append(t.Runs, run)
	}
	return t, nil
}

// aim sets the target of a line that compiles, or says why it has none of ours.
func (run *TestRun) aim(r lit.Run, triple string) string {
	arch := ""
	for _, arg := range slices.Concat(r.OptArgs, r.LLCArgs) {
		if named, ok := strings.CutPrefix(arg, "-mtriple="); ok {
			triple = named
		} else if named, ok := strings.CutPrefix(arg, "-march="); ok {
			arch = named
		}
	}
	if arch != "" {
		_, rest, _ := strings.Cut(triple, "-")
		triple = strings.ReplaceAll(arch, "x86-64", "x86_64") + "-" + cmp.Or(rest, "unknown")
	}
	run.Target = cmp.Or(triple, nativeTarget)
	namesTarget := func(arg string) bool { return strings.HasPrefix(arg, "-mtriple=") || strings.HasPrefix(arg, "-march=") }
	run.OptArgs, run.LLCArgs = slices.DeleteFunc(slices.Clone(r.OptArgs), namesTarget), slices.DeleteFunc(slices.Clone(r.LLCArgs), namesTarget)
	if _, err := backends.ParseTarget(run.Target); err != nil {
		return "code for " + run.Target + " cannot be executed"
	}
	return ""
}
