package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/llvm"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/internal/text"
	"github.com/irrefute/irrefute/ir"
)

// input is a file of IR, or one for a front end.
type input struct {
	path   string
	source *llvm.Source
	// err says why a compilation database could not be read.
	err error
}

// filesIn returns the paths, with the files of those extensions that a folder holds in its place.
func filesIn(paths []string, extensions ...string) (files []string, err error) {
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			files = append(files, path)
			continue
		}
		before := len(files)
		err := fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && slices.Contains(extensions, filepath.Ext(name)) {
				files = append(files, filepath.Join(path, name))
			}
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		} else if len(files) == before {
			return nil, fmt.Errorf("%s holds no %s file", path, strings.Join(extensions, " or "))
		}
	}
	return files, nil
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
	path string
	// line is that of the RUN line, if one is followed. If it is not, skipped says why.
	line    int
	skipped string
	// results may be there beside an error, for the functions that could be read.
	results iter.Seq[check.Result]
	// experiment and source are what a finding records.
	experiment check.Experiment
	source     *check.Source
	file       string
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
		file, err := noted(check.Read(ctx, in.path, c.Subject()))
		if s.err = err; err != nil {
			return s
		}
		if file.Invalid && !slices.ContainsFunc(c.Units(file.Module), func(f *ir.Function) bool { return meaning.Unread(f) == "" }) {
			s.err = file.Unread
			return s
		}
		if s.results, s.err = judge(ctx, file.Module); errors.Is(s.err, check.ErrNoPairs) {
			s.err = cmp.Or(file.Unread, fmt.Errorf("%s: %w", in.path, s.err))
		} else if s.fatal = s.err != nil; file.Invalid && !s.fatal {
			s.err = file.Unread
		}
	default:
		if s.source, s.err = translate(ctx, c, *in.source); s.err != nil {
			return s
		}
		if s.file = in.source.Path; !filepath.IsAbs(s.file) {
			s.file = filepath.Join(in.source.Dir, s.file)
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
