package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/llvm"
	"github.com/irrefute/irrefute/internal/ordered"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/reports"
)

// compilerFlags say what the subject is asked to do with a file.
type compilerFlags struct {
	Against string   `placeholder:"AFTER.ll" help:"Compare with the functions of the same names in this file."`
	Passes  string   `placeholder:"P" help:"Run the subject's optimizer; P is as for opt -passes=."`
	OptArg  []string `sep:"none" placeholder:"ARG" help:"Pass an argument on to opt (repeatable)."`
	Target  string   `placeholder:"T" help:"Compile for T, execute, and compare with the interpreter. With --passes, optimize first."`
	LLCArg  []string `name:"llc-arg" sep:"none" placeholder:"ARG" help:"Pass an argument on to llc (repeatable)."`
	CCArg   []string `name:"cc-arg" sep:"none" placeholder:"ARG" help:"Pass an argument on to Clang or rustc (repeatable). Default: -O2."`
}

func (f compilerFlags) Validate() error {
	if f.Against != "" && f.Passes+f.Target != "" {
		return errors.New("--against cannot be used with --passes or --target")
	}
	return nil
}

func (f compilerFlags) experiment() check.Experiment {
	return check.Experiment{Passes: f.Passes, OptArgs: f.OptArg, Target: f.Target, LLCArgs: f.LLCArg}
}

type checkCmd struct {
	Files []string `arg:"" name:"file" help:"Files or folders of IR (.ll or .bc), files of C, C++ or Rust, or a compile_commands.json; - is standard input."`
	compilerFlags
	Lit      bool   `help:"Take the files for LLVM's tests, and follow their RUN lines."`
	Function string `placeholder:"NAME" help:"Check only this function."`
	Require  string `enum:",proved" default:"" placeholder:"proved" help:"Exit with 1 on any weaker verdict."`
	Bisect   bool   `help:"Exit as git bisect run expects: 1 wrong or crash, 0 checked, else 125."`
	JSON     bool   `name:"json" help:"Print one JSON object a line."`
	Seed     uint64 `placeholder:"N" help:"Seed for the choice of inputs."`
	knownFlag
	subjectFlags
	baselineFlag
	oracleFlags
	jobsFlag
}

// judge starts the checking of one module.
type judge func(context.Context, *ir.Module) (iter.Seq[check.Result], error)

func (cmd *checkCmd) Run(ctx context.Context) error {
	err := cmd.check(ctx)
	if _, decided := errors.AsType[status](err); cmd.Bisect && err != nil && !decided && ctx.Err() == nil {
		complain(err)
		return statusSkip
	}
	return err
}

func (cmd *checkCmd) files() ([]input, error) {
	extensions := []string{".ll", ".bc"}
	if cmd.Lit {
		extensions = extensions[:1]
	}
	paths, err := filesIn(cmd.Files, extensions...)
	switch {
	case err != nil:
		return nil, err
	case cmd.Against != "" && len(paths) != 1:
		return nil, errors.New("--against takes one file to compare with it")
	case cmd.Lit && (cmd.Passes+cmd.Target+cmd.Against != "" || slices.ContainsFunc(paths, llvm.IsSource)):
		return nil, errors.New("--lit takes tests that say themselves what to run: leave out --passes, --target, --against and source files")
	case cmd.Baseline != nil && !cmd.Lit && cmd.Passes+cmd.Target == "" && !slices.ContainsFunc(paths, llvm.IsSource):
		return nil, errors.New("--baseline needs a compiler to be run: give --passes, --target or --lit")
	}
	return cmd.inputs(paths...)
}

func (cmd *checkCmd) check(ctx context.Context) error {
	inputs, err := cmd.files()
	if err != nil {
		return err
	}
	subject, err := cmd.subject(ctx)
	if err != nil {
		return err
	}
	options := cmd.oracle()
	options.Jobs, options.Function, options.Seed = int(cmd.Jobs), strings.TrimPrefix(cmd.Function, "@"), cmd.Seed
	if options.Baseline, err = cmd.baseline(ctx); err != nil {
		return err
	}
	known, err := reports.ReadIssues(cmd.Known)
	if err != nil {
		return err
	}
	checker := check.New(subject, options)
	defer checker.Close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	judge, err := cmd.form(ctx, checker)
	if err != nil {
		return err
	}

	out := newResultPrinter(subject.Name(), cmd.JSON)
	if known != nil {
		triager := reports.Triager{Subject: subject, Options: cmd.oracle(), Known: known, Releases: check.Installed(ctx)}
		out.explain = func(file started, r check.Result) *reports.Issue { return triager.Explain(ctx, file.experiment, r) }
	}
	for parts := range ordered.Map(inputs, 2*int(cmd.Jobs)-1, func(in input) []started {
		if cmd.Lit {
			return startTest(ctx, checker, in.path)
		}
		return []started{cmd.start(ctx, checker, judge, in, false)}
	}) {
		for _, file := range parts {
			if file.fatal || ctx.Err() != nil {
				cancel()
				return cmp.Or(file.err, ctx.Err())
			}
			if err := out.printFile(file); err != nil {
				return err
			}
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	out.summarize()
	return cmd.exit(out)
}

// form returns the one of the command's forms that the flags ask for.
func (f compilerFlags) form(ctx context.Context, c *check.Checker) (judge, error) {
	if f.Against == "" {
		return func(ctx context.Context, m *ir.Module) (iter.Seq[check.Result], error) {
			return c.Run(ctx, m, f.experiment())
		}, nil
	}
	after, err := noted(check.Read(ctx, f.Against, c.Subject()))
	if after.Invalid {
		err = after.Unread
	}
	return func(ctx context.Context, m *ir.Module) (iter.Seq[check.Result], error) {
		return c.Against(ctx, m, after.Module), nil
	}, err
}

func (cmd *checkCmd) exit(out *resultPrinter) error {
	findings := out.verdicts[check.Wrong] + out.verdicts[check.Crash]
	switch {
	case cmd.Bisect && findings > 0:
		return statusFinding
	case cmd.Bisect && (out.checked+len(out.apart) == 0 || out.unreadable > 0 || out.verdicts[check.Suspect] > 0):
		return statusSkip
	case out.unreadable > 0:
		return statusUsage
	case out.total+len(out.apart) == 0 && cmd.Function != "":
		return fmt.Errorf("no externally visible definition of %s to check", symbol(strings.TrimPrefix(cmd.Function, "@")))
	case findings > 0, cmd.Require != "" && out.verdicts[check.Proved] < max(out.total, 1):
		return statusFinding
	case out.verdicts[check.Suspect] > 0:
		return statusSuspect
	}
	return nil
}
