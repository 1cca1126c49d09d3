package main

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/text"
	"github.com/irrefute/irrefute/llvm"
)

// input is a file of IR, or one for a front end.
type input struct {
	path   string
	source *llvm.Source
	// err says why a compilation database could not be read.
	err error
}

// inputs returns the files that the arguments name, with those of a compilation database in its place.
func (f compilerFlags) inputs(paths ...string) (all []input, err error) {
	anySource, allSources := slices.ContainsFunc(paths, llvm.IsSource), !slices.ContainsFunc(paths, func(path string) bool { return !llvm.IsSource(path) })
	switch {
	case f.OptArg != nil && f.Passes == "" && !allSources:
		return nil, errors.New("--opt-arg needs --passes")
	case f.LLCArg != nil && f.Target == "" && !allSources:
		return nil, errors.New("--llc-arg needs --target")
	case f.CCArg != nil && !anySource:
		return nil, errors.New("--cc-arg needs a source file or a compilation database")
	case f.Against != "" && (anySource || llvm.IsSource(f.Against)):
		return nil, errors.New("--against compares two files of IR")
	}
	for _, path := range paths {
		if !llvm.IsSource(path) {
			all = append(all, input{path: path})
			continue
		}
		sources, notes, err := llvm.Sources(path, f.CCArg)
		for _, message := range notes {
			note(message)
		}
		if err != nil {
			all = append(all, input{path: path, err: err})
		}
		for _, s := range sources {
			all = append(all, input{path: s.Path, source: &s})
		}
	}
	return all, nil
}

// said has the notes that have been printed, which would otherwise be repeated for each file.
var said sync.Map

func translate(ctx context.Context, c *check.Checker, file llvm.Source) (*check.Source, error) {
	s, err := c.Translate(ctx, file)
	if failure, ok := errors.AsType[*llvm.FrontEndError](err); ok {
		note(strings.TrimSuffix(failure.Log, "\n"))
		return nil, fmt.Errorf("%s: %s", file.Path, failure.Summary)
	} else if err != nil {
		return nil, err
	}
	if _, known := said.LoadOrStore(s.Note, true); !known && s.Note != "" {
		note(s.Note)
	}
	return s, nil
}

// started is the checking of one file, once it is under way.
type started struct {
	path    string
	results iter.Seq[check.Result]
	// experiment and source are what a finding records.
	experiment check.Experiment
	source     *check.Source
	err        error
	// fatal is set if the error is not the file's own.
	fatal bool
}

// start reads a file and starts to judge it. With whole, a program is run through both stages, and its other functions are left alone.
func (f compilerFlags) start(ctx context.Context, c *check.Checker, judge judge, in input, whole bool) (s started) {
	s = started{path: in.path, experiment: f.experiment(), err: in.err}
	switch {
	case in.err != nil:
	case in.source == nil:
		m, err := load(ctx, in.path, c.Subject())
		if s.err = err; err != nil {
			return s
		}
		if s.results, s.err = judge(ctx, m); errors.Is(s.err, check.ErrNoPairs) {
			s.err = fmt.Errorf("%s: %w", in.path, s.err)
		} else {
			s.fatal = s.err != nil
		}
	default:
		if s.source, s.err = translate(ctx, c, *in.source); s.err != nil {
			return s
		}
		if s.experiment = s.source.Experiment(s.experiment); whole && f.Target == "" && check.IsProgram(s.source.Module.Function("main")) {
			var r check.Result
			r, s.err = c.Program(ctx, s.source, s.experiment)
			s.results = slices.Values([]check.Result{r})
		} else {
			s.results, s.err = c.RunSource(ctx, s.source, s.experiment)
		}
		s.fatal = s.err != nil
	}
	return s
}

// faultLines shows the line at which a program is undefined, and how the run came there.
func faultLines(f *check.Fault) (lines string) {
	if f.Text != "" {
		lines = fmt.Sprintf("%5d | %s\n", f.Line, f.Text)
	}
	for i, p := range f.Stack {
		if len(f.Stack) > 1 {
			lines += fmt.Sprintf("%s %s, in %s\n", map[bool]string{true: "at", false: "called from"}[i == 0], p, p.Function)
		}
	}
	return text.Indent(lines, "  ")
}
