package reports

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/ir/verify"
)

// State is what has become of a finding.
type State string

// The states.
const (
	Failing State = "failing"
	Fixed   State = "fixed"
	// Undecided is for a case that the subject no longer reads, or that nothing could be shown about.
	Undecided State = "undecided"
)

// OwnSubjects returns what finds the compiler that a finding was made with. That opens each build once, and may be used by many goroutines.
func OwnSubjects(ctx context.Context) func(*Finding) (check.Subject, error) {
	var mu sync.Mutex
	builds := map[[2]string]check.Subject{}
	return func(f *Finding) (subject check.Subject, err error) {
		mu.Lock()
		defer mu.Unlock()
		key := [2]string{f.Subject, f.Build}
		switch {
		case f.Builtin != nil:
			return f.Open(ctx)
		case !f.isOfLLVM():
			return nil, fmt.Errorf("it was found with %s, which only its own tests can run; name a subject to try another", f.Subject)
		case f.bringsBuild():
			return nil, errors.New("it names a build among the files that it came with, which is not run unasked; name that with --llvm")
		case builds[key] == nil:
			if builds[key], err = f.Open(ctx); err != nil {
				return nil, fmt.Errorf("%w; name a build with --llvm", err)
			}
		}
		return builds[key], nil
	}
}

// bringsBuild reports whether the build lies in the finding's own folder, or in the one that holds all findings.
func (f *Finding) bringsBuild() bool {
	resolved := func(path string) string {
		path, _ = filepath.Abs(path)
		path, _ = filepath.EvalSymlinks(path) // One that does not exist is in no folder.
		return path
	}
	home := resolved(f.Dir)
	if filepath.Base(filepath.Dir(home)) == findingsDir {
		home = filepath.Dir(home)
	}
	return f.Dir != "" && filepath.IsAbs(f.Build) && (strings.HasPrefix(f.Build, "/proc/") || strings.HasPrefix(resolved(f.Build), home+"/"))
}

// Replay runs a finding again. It is fixed only if the reduced case and the original both pass.
func (f *Finding) Replay(ctx context.Context, subject check.Subject, options check.Options) (State, check.Result, error) {
	options.Undef = options.Undef || f.needsUndef()
	if f.Passes+f.Target == "" {
		if f.Test != "" {
			return Undecided, check.Result{Verdict: check.Unknown, Reason: "only its test script can tell"}, nil
		}
		source, target, err := f.readPair()
		if err != nil {
			return Undecided, check.Result{}, err
		}
		c := check.New(subject, options)
		defer c.Close()
		r := c.Refines(ctx, source, target)
		return stateOf(r), r, ctx.Err()
	}
	e, function := f.reduced()
	r, err := f.rerun(ctx, subject, options, reducedFile, e, function)
	if err == nil && f.Triage != nil && !r.Verdict.IsFinding() {
		original, err := f.rerun(ctx, subject, options, originalFile, f.Experiment, f.Function)
		if err == nil && original.Verdict.IsFinding() {
			r = original
		}
	}
	if r.Verdict == check.Tested && f.needsItsInput() {
		r.Verdict, r.Reason = check.Unknown, "the inputs that were tried may lack the one that showed the fault"
	}
	return stateOf(r), r, err
}

// needsItsInput reports whether a check may miss the fault. A finding's own input is stored only as text.
func (f *Finding) needsItsInput() bool {
	isWhole := f.Counterexample != nil && f.Counterexample.Whole
	return f.Verdict == check.Wrong && !isWhole && (!f.IsReduced() || f.Triage.RareInput)
}

func (f *Finding) rerun(ctx context.Context, subject check.Subject, options check.Options, name fileName, e check.Experiment, function string) (check.Result, error) {
	m, err := verify.Read(f.Dir+"/"+string(name), f.file(name))
	if err != nil {
		return check.Result{}, err
	}
	o := oracle{subject: subject, options: options}
	results, err := o.run(ctx, m, "", e)
	if err != nil {
		return check.Result{}, err
	}
	i := slices.IndexFunc(results, func(r check.Result) bool { return r.Function == function })
	if i < 0 {
		return check.Result{}, fmt.Errorf("%s/%s does not define @%s", f.Dir, name, function)
	}
	return results[i], nil
}

func stateOf(r check.Result) State {
	switch {
	case r.Verdict.IsFinding():
		return Failing
	case r.Checked() || r.Verdict == check.Tested || r.Verdict == check.Vacuous:
		return Fixed
	}
	return Undecided
}
