package reports

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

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

// OwnSubject returns the compiler that the finding was made with.
func (f *Finding) OwnSubject(ctx context.Context) (check.Subject, error) {
	if f.Builtin == nil && !strings.HasPrefix(f.Subject, "LLVM ") {
		return nil, fmt.Errorf("%s was found with %s, which only its own tests can run; name a subject to try another", f.ID, f.Subject)
	}
	if f.bringsBuild() {
		return nil, fmt.Errorf("%s names a build among the files that it came with, which is not run unasked; name it with --llvm", f.ID)
	}
	subject, err := f.Open(ctx)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; name a build with --llvm", f.ID, err)
	}
	return subject, nil
}

// bringsBuild reports whether the build lies in the finding's own folder, or in the one that holds all findings.
func (f *Finding) bringsBuild() bool {
	real := func(path string) string {
		path, _ = filepath.Abs(path)
		path, _ = filepath.EvalSymlinks(path) // One that does not exist is in no folder.
		return path
	}
	home := real(f.Dir)
	if filepath.Base(filepath.Dir(home)) == findingsDir {
		home = filepath.Dir(home)
	}
	return f.Dir != "" && filepath.IsAbs(f.Build) && (strings.HasPrefix(f.Build, "/proc/") || strings.HasPrefix(real(f.Build), home+"/"))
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
	return stateOf(r), r, err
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
