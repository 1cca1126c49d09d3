package main

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/fuzz"
	"github.com/irrefute/irrefute/reports"
)

type reviewCmd struct {
	Files  []string `arg:"" name:"test" help:"The tests that the patch touches, or folders of them. Files that do not end in .ll are left out."`
	Passes string   `placeholder:"P" help:"Run this pipeline, in place of the RUN lines."`
	Target string   `placeholder:"T" help:"Compile for T, in place of the RUN lines."`
	OptArg []string `sep:"none" placeholder:"ARG" help:"With --passes, pass an argument on to opt (repeatable)."`
	LLCArg []string `name:"llc-arg" sep:"none" placeholder:"ARG" help:"With --target, pass an argument on to llc (repeatable)."`
	Time   budget   `default:"1m" placeholder:"D" help:"How long to try mutants. Default: ${default}."`
	Out    string   `placeholder:"DIR" help:"Also write the findings to this folder."`
	Seed   *uint64  `placeholder:"N" help:"Decides the mutants. Default: random."`
	JSON   bool     `name:"json" help:"Print a JSON object, in place of the comment."`
	subjectFlags
	baselineFlag
	oracleFlags
	jobsFlag
}

// reviewTimeout is the budget for one function of a test, unless --timeout gives another.
const reviewTimeout = 2 * time.Second

func (cmd *reviewCmd) Run(ctx context.Context) (err error) {
	if cmd.Baseline == nil {
		return errors.New("give the build without the patch as --baseline")
	}
	review := fuzz.Review{
		Oracle: cmd.oracle(), Time: time.Duration(cmd.Time), Jobs: int(cmd.Jobs), Seed: uint64(rand.Uint32()), Out: cmd.Out,
		Note: note, Found: func(f *reports.Finding) { note("found " + f.Title()) },
	}
	if review.Oracle.Timeout == check.DefaultTimeout {
		review.Oracle.Timeout = reviewTimeout
	}
	if cmd.Seed != nil {
		review.Seed = *cmd.Seed
	}
	if review.Subject, err = cmd.subject(ctx); err != nil {
		return err
	}
	if review.Oracle.Baseline, err = cmd.baseline(ctx); err != nil {
		return err
	}
	unreadable, err := cmd.read(ctx, &review)
	if err != nil {
		return err
	}
	report, err := review.Run(ctx)
	if err != nil {
		return err
	}
	if cmd.JSON {
		err = jsonLines().Encode(report)
	} else {
		_, err = os.Stdout.Write(report.Markdown())
	}
	switch {
	case err != nil:
		return err
	case unreadable:
		return statusUsage
	case len(report.Findings) > 0:
		return statusFinding
	case report.Tests.Suspect > 0:
		return statusSuspect
	}
	return nil
}

func (cmd *reviewCmd) read(ctx context.Context, review *fuzz.Review) (unreadable bool, err error) {
	paths, err := filesIn(cmd.Files, ".ll")
	for _, path := range paths {
		if filepath.Ext(path) != ".ll" {
			continue
		}
		t := &check.Test{Path: path, Runs: []check.TestRun{{
			Line: 1, Experiment: check.Experiment{Passes: cmd.Passes, OptArgs: cmd.OptArg, Target: cmd.Target, LLCArgs: cmd.LLCArg},
		}}}
		var problem error
		if cmd.Passes+cmd.Target == "" {
			t, problem = check.ReadTest(ctx, path, review.Subject)
		} else {
			t.File, problem = check.Read(ctx, path, review.Subject)
		}
		if problem == nil {
			if review.Tests = append(review.Tests, t); t.Invalid {
				problem = t.Unread
			}
		}
		if problem != nil {
			complain(problem)
			unreadable = true
		}
	}
	return unreadable, err
}
