package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/llvm"
	"github.com/irrefute/irrefute/internal/ordered"
	"github.com/irrefute/irrefute/internal/text"
	"github.com/irrefute/irrefute/reports"
)

type triageCmd struct {
	Input string `arg:"" name:"file" help:"A file of IR, C, C++ or Rust; a finding's folder; or a campaign's, for its unreduced findings."`
	compilerFlags
	Function string `placeholder:"NAME" help:"Triage only this function."`
	Test     string `placeholder:"SCRIPT" help:"Reduce while SCRIPT FILE exits with 0, in place of the oracle."`
	Out      string `placeholder:"DIR" help:"The folder for findings. Default: out, or the one that the input is in."`
	JSON     bool   `name:"json" help:"Print one JSON object a line."`
	Known    string `placeholder:"PATH" help:"Known issues to compare the findings with, beside the shipped ones."`
	subjectFlags
	baselineFlag
	oracleFlags
	jobsFlag

	// unreadable is set if a finding is damaged, or a file of a compilation database could not be compiled.
	unreadable bool
	options    check.Options
	// known only labels the findings.
	known reports.Issues
}

func (cmd *triageCmd) Run(ctx context.Context) error {
	subject, err := cmd.subject(ctx)
	if err != nil {
		return err
	}
	if cmd.known, err = reports.WithShipped(cmd.Known); err != nil {
		return err
	}
	cmd.options = cmd.oracle()
	if cmd.options.Baseline, err = cmd.baseline(ctx); err != nil {
		return err
	} else if cmd.Baseline != nil && cmd.Against+cmd.Test != "" {
		return errors.New("--baseline cannot be used with --against or --test")
	}
	var findings []*reports.Finding
	home := "out"
	if info, statErr := os.Stat(cmd.Input); statErr == nil && info.IsDir() {
		findings, home, err = cmd.stored()
	} else {
		findings, err = cmd.confirm(ctx, subject)
	}
	if err == nil && len(findings) == 0 && cmd.unreadable {
		return statusUsage
	} else if err != nil || len(findings) == 0 {
		return err
	}
	store, err := reports.Create(cmp.Or(cmd.Out, home))
	if err != nil {
		return err
	}
	releases, own := check.Installed(ctx), reports.OwnSubjects(context.WithoutCancel(ctx))
	type outcome struct {
		*reports.Finding
		err error
	}
	exit := statusOK
	if cmd.unreadable {
		exit = statusUsage
	}
	for done := range ordered.Map(findings, int(cmd.Jobs), func(f *reports.Finding) outcome {
		subject, err := subject, error(nil)
		if f.Dir != "" && !cmd.chosen() {
			subject, err = own(f)
		}
		if err == nil {
			err = cmd.triage(ctx, f, subject, releases, store)
		}
		return outcome{f, err}
	}) {
		switch {
		case errors.Is(done.err, reports.ErrGone):
			fmt.Fprintf(os.Stderr, "%s: %v\n", done.ID, done.err)
		case errors.Is(done.err, reports.ErrUnconfirmed):
			note(cmd.Input + ": suspect: " + done.err.Error())
			exit = cmp.Or(exit, statusSuspect)
		case done.err != nil:
			complain(fmt.Errorf("%s: %w", done.ID, done.err))
			exit = statusUsage
		default:
			if exit != statusUsage && (done.Baseline == "" || cmd.Baseline == nil) {
				exit = statusFinding
			}
			if err := printFinding(done.Finding, cmd.known, cmd.JSON); err != nil {
				return err
			}
		}
	}
	return exit
}

// triage saves what it has even if it is interrupted.
func (cmd *triageCmd) triage(ctx context.Context, f *reports.Finding, subject check.Subject, releases []check.Subject, store *reports.Store) error {
	if f.Test == "" {
		triager := reports.Triager{Subject: subject, Options: cmd.options, Releases: releases, Known: cmd.known, Log: func(message string) {
			fmt.Fprintln(os.Stderr, text.Printable(symbol(f.Function)+": "+message))
		}}
		if err := triager.Triage(ctx, f); err != nil && ctx.Err() == nil {
			return err
		}
	}
	return store.Save(f)
}

// stored returns the findings to triage in a folder, and the store that they are in.
func (cmd *triageCmd) stored() ([]*reports.Finding, string, error) {
	if cmd.experiment().String()+cmd.Against+cmd.Test != "" {
		return nil, "", errors.New("a finding says itself what to run: leave out --passes, --target, --against and --test")
	}
	contents, err := readStores(cmd.Input)
	if err != nil {
		return nil, "", err
	}
	if cmd.unreadable = contents.Skipped != nil; !reports.IsFinding(cmd.Input) {
		return slices.DeleteFunc(contents.Findings, (*reports.Finding).IsReduced), cmd.Input, nil
	}
	home := "out"
	if parent, err := filepath.Abs(filepath.Join(cmd.Input, "..")); err == nil && filepath.Base(parent) == "findings" {
		home = filepath.Join(cmd.Input, "..", "..")
	}
	return contents.Findings, home, nil
}

// confirm returns the faults that a file shows. If there is none, it says what it saw.
func (cmd *triageCmd) confirm(ctx context.Context, subject check.Subject) ([]*reports.Finding, error) {
	inputs, err := cmd.inputs(cmd.Input)
	switch {
	case err != nil:
		return nil, err
	case cmd.Test != "":
		return cmd.byScript(ctx, subject)
	case cmd.experiment().String()+cmd.Against == "" && !llvm.IsSource(cmd.Input):
		return nil, errors.New("say what goes wrong with the file: --passes, --target, --against or --test")
	}
	options := cmd.options
	options.Jobs, options.Function = int(cmd.Jobs), strings.TrimPrefix(cmd.Function, "@")
	checker := check.New(subject, options)
	defer checker.Close()
	judge, err := cmd.form(ctx, checker)
	if err != nil {
		return nil, err
	}
	var findings []*reports.Finding
	var others []fileResult
	for _, in := range inputs {
		// Each file of a database is only a part of its program.
		file := cmd.start(ctx, checker, judge, in, len(inputs) == 1 && cmp.Or(options.Function, "main") == "main")
		if file.err != nil && (file.fatal || len(inputs) == 1) {
			return nil, file.err
		} else if file.err != nil {
			complain(file.err)
			if cmd.unreadable = true; file.results == nil {
				continue
			}
		}
		for r := range file.results {
			if r.Verdict.IsFinding() {
				findings = append(findings, file.finding(subject, r))
			} else {
				r.Source, r.Output = nil, nil
				others = append(others, fileResult{file.path, r})
			}
		}
	}
	if findings != nil || ctx.Err() != nil {
		return findings, ctx.Err()
	}
	return nil, cmd.acquit(subject, others)
}

func (cmd *triageCmd) byScript(ctx context.Context, subject check.Subject) ([]*reports.Finding, error) {
	if llvm.IsSource(cmd.Input) {
		return nil, errors.New("--test takes a file of IR")
	}
	m, err := load(ctx, cmd.Input, subject)
	if err != nil {
		return nil, err
	}
	path, err := filepath.Abs(cmd.Test)
	if err != nil {
		return nil, err
	}
	f, err := (&reports.Triager{Subject: subject, Options: cmd.oracle()}).ByScript(ctx, m, cmd.experiment(), path)
	return []*reports.Finding{f}, err
}

func (s started) finding(subject check.Subject, r check.Result) *reports.Finding {
	note(symbol(r.Function) + ": confirmed with " + subject.Name() + ": " + verdictLine(r))
	if r.Experiment.String() != "" {
		s.experiment = r.Experiment
	}
	f := reports.NewFinding(subject, s.experiment, r)
	if s.source != nil {
		f.FrontEnd = s.source.Command
		f.KeepProgram(s.file)
	}
	return f
}

type fileResult struct {
	path string
	check.Result
}

// acquit prints the results of an input that shows no fault of the subject.
func (cmd *triageCmd) acquit(subject check.Subject, results []fileResult) error {
	if len(results) == 0 {
		return fmt.Errorf("%s has no such externally visible function to check", cmd.Input)
	}
	out := newResultPrinter(subject.Name(), cmd.JSON)
	for _, r := range results {
		if r.Undefined != "" && !strings.Contains(r.Reason, r.Undefined) {
			r.Reason = strings.TrimPrefix(r.Reason+"; the input itself is undefined for some arguments: "+r.Undefined, "; ")
		}
		if err := out.print(started{path: r.path}, r.Result); err != nil {
			return err
		}
	}
	if len(results) == 1 && results[0].Fault != nil {
		note("a compiler may do anything with such a program, so " + subject.Name() + " is not to blame")
	} else {
		note("no fault of " + subject.Name() + " was found, so there is nothing to reduce")
	}
	switch {
	case cmd.unreadable:
		return statusUsage
	case out.verdicts[check.Suspect] > 0:
		return statusSuspect
	}
	return nil
}

func printFinding(f *reports.Finding, known reports.Issues, asJSON bool) error {
	issue := cmp.Or(known.Explaining(f), &reports.Issue{})
	if asJSON {
		return jsonLines().Encode(struct {
			*reports.Finding
			Dir   string `json:"dir"`
			Title string `json:"title"`
			Known string `json:"known,omitempty"`
		}{f, f.Dir, f.Title(), issue.Name})
	}
	line := fmt.Sprintf("%s: %s: %s", f.Dir, f.Verdict, f.Title())
	if t := f.Triage; t != nil {
		line += fmt.Sprintf(" (reduced from %d to %s)", t.Before, text.Count(t.After, "instruction"))
	}
	if f.Baseline != "" {
		line += "; also with the baseline, " + f.Baseline
	}
	if issue.Name != "" {
		line += "; known as " + issue.Name
	}
	_, err := fmt.Println(text.Printable(line))
	return err
}
