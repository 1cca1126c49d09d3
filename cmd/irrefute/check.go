package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/ordered"
	"github.com/irrefute/irrefute/ir"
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
	Files []string `arg:"" name:"file" help:"Files of IR (.ll or .bc), of C, C++ or Rust, or a compile_commands.json; - is standard input."`
	compilerFlags
	Function string `placeholder:"NAME" help:"Check only this function."`
	Require  string `enum:",proved" default:"" placeholder:"proved" help:"Exit with 1 on any weaker verdict."`
	Bisect   bool   `help:"Exit as git bisect run expects: 1 wrong or crash, 0 checked, else 125."`
	JSON     bool   `name:"json" help:"Print one JSON object a line."`
	Seed     uint64 `placeholder:"N" help:"Seed for the choice of inputs."`
	subjectFlags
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

func (cmd *checkCmd) check(ctx context.Context) error {
	if cmd.Against != "" && len(cmd.Files) != 1 {
		return errors.New("--against takes one file to compare with it")
	}
	inputs, err := cmd.inputs(cmd.Files...)
	if err != nil {
		return err
	}
	subject, err := cmd.subject(ctx)
	if err != nil {
		return err
	}
	options := cmd.oracle()
	options.Jobs, options.Function, options.Seed = int(cmd.Jobs), strings.TrimPrefix(cmd.Function, "@"), cmd.Seed
	checker := check.New(subject, options)
	defer checker.Close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	judge, err := cmd.form(ctx, checker)
	if err != nil {
		return err
	}

	out := newResultPrinter(subject.Name(), cmd.JSON)
	for file := range ordered.Map(inputs, 2*int(cmd.Jobs)-1, func(in input) started { return cmd.start(ctx, checker, judge, in, false) }) {
		switch {
		case file.fatal || ctx.Err() != nil:
			cancel()
			return cmp.Or(file.err, ctx.Err())
		case file.err != nil:
			complain(file.err)
			out.unreadable++
			continue
		}
		for r := range file.results {
			if err := out.print(file.path, r); err != nil {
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
	after, err := load(ctx, f.Against, c.Subject())
	return func(ctx context.Context, m *ir.Module) (iter.Seq[check.Result], error) {
		return c.Against(ctx, m, after), nil
	}, err
}

func (cmd *checkCmd) exit(out *resultPrinter) error {
	findings := out.verdicts[check.Wrong] + out.verdicts[check.Crash]
	switch {
	case cmd.Bisect && findings > 0:
		return statusFinding
	case cmd.Bisect && (out.checked == 0 || out.unreadable > 0 || out.verdicts[check.Suspect] > 0):
		return statusSkip
	case out.unreadable > 0:
		return statusUsage
	case out.total == 0 && cmd.Function != "":
		return fmt.Errorf("no externally visible definition of %s to check", symbol(strings.TrimPrefix(cmd.Function, "@")))
	case findings > 0, cmd.Require != "" && out.verdicts[check.Proved] < max(out.total, 1):
		return statusFinding
	case out.verdicts[check.Suspect] > 0:
		return statusSuspect
	}
	return nil
}
