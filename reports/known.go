package reports

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/ir/verify"
)

// Status is what has been done about a known issue.
type Status string

// The statuses.
const (
	Reported Status = "reported"
	Accepted Status = "accepted"
)

// Issue is one reproducer of a known fault. Those of one fault have the same Name.
type Issue struct {
	Name   string
	Status Status
	Note   string

	reproducer *Finding
	// signature stands in for the reproducer in a line of format 1.
	signature Signature
}

// Issues are the faults that need not fail a nightly run.
type Issues []Issue

// Explaining returns the issue that a finding is another case of, or nil. Of several it is the closest.
func (issues Issues) Explaining(f *Finding) (best *Issue) {
	for i := range issues {
		if issue := &issues[i]; issue.explains(f) && (best == nil || issue.distance(f) < best.distance(f)) {
			best = issue
		}
	}
	return best
}

func (issue *Issue) distance(f *Finding) int {
	if issue.reproducer == nil {
		return math.MaxInt
	}
	return issue.reproducer.distance(f)
}

func (issue *Issue) explains(f *Finding) bool {
	k := issue.reproducer
	switch {
	case k == nil:
		return issue.signature.SameCause(f.GroupedBy())
	case k.ID == f.ID:
		return true
	case !k.looksLike(f):
		return false
	}
	if f.Triage != nil {
		if fails, tried := f.Triage.Tried[issue.key()]; tried {
			return fails
		}
	}
	// Without a trial, it must have been seen to fail in this very place.
	e, own := f.experiment(), k.experiment()
	samePlace := k.Signature.Place == f.Signature.Place || f.Triage == nil && e.Target == ""
	return samePlace && hasArguments(e, own) && (own.Target == e.Target || f.Verdict == check.Crash) &&
		(k.Subject == f.Subject || k.Triage != nil && slices.Contains(k.Triage.WrongIn, f.Release))
}

// key names a reproducer in a finding's record.
func (issue *Issue) key() string { return issue.Name + "/" + issue.reproducer.digest() }

// trialTime is the budget for seeing the fault of a reproducer.
const trialTime = 2 * time.Second

// tryKnown gives the finding's own command each reproducer that it looks like, until one fails. A fault
// that several passes or targets share is then known in all of them, and one that has been fixed explains nothing.
func (t *Triager) tryKnown(ctx context.Context, f *Finding) {
	f.Triage.Tried = nil
	var alike []*Issue
	for i := range t.Known {
		if k := t.Known[i].reproducer; k != nil && (k.Target == "") == (f.Target == "") && k.looksLike(f) && t.Known.mayReach(&t.Known[i], f) {
			alike = append(alike, &t.Known[i])
		}
	}
	slices.SortStableFunc(alike, func(a, b *Issue) int { return a.distance(f) - b.distance(f) })
	const mostTrials = 6
	for _, issue := range alike[:min(len(alike), mostTrials)] {
		fails := issue.reproducer.failsUnder(ctx, t.Subject, f.Triage.Experiment)
		if ctx.Err() != nil {
			return
		} else if f.Triage.Tried == nil {
			f.Triage.Tried = map[string]bool{}
		}
		if f.Triage.Tried[issue.key()] = fails; fails {
			return
		}
	}
}

// mayReach reports whether an issue could be behind a finding on its backend. A new fault of another backend
// may break the same reproducer, so there the issue must be known to be shared, or the finding to be old.
func (issues Issues) mayReach(issue *Issue, f *Finding) bool {
	own := family(issue.reproducer.Experiment)
	return own == family(f.Experiment) || len(f.Triage.WrongIn) > 1 || slices.ContainsFunc(issues, func(other Issue) bool {
		return other.Name == issue.Name && other.reproducer != nil && family(other.reproducer.Experiment) != own
	})
}

// failsUnder reports whether the reduced case shows its fault in some experiment.
func (f *Finding) failsUnder(ctx context.Context, subject check.Subject, e check.Experiment) bool {
	m, err := verify.Read(string(reducedFile), f.file(reducedFile))
	if err != nil {
		return false
	}
	_, function := f.reduced()
	o := oracle{subject: subject, options: check.Options{Timeout: trialTime, Undef: f.needsUndef()}}
	results, _ := o.run(ctx, m, function, e) // An error is an argument that does not suit it.
	return len(results) == 1 && results[0].Verdict == f.Verdict && (f.Verdict == check.Wrong || symptom(check.CrashSite(results[0])) == f.identity.symptom)
}

// Explain returns the known issue that a result is, or nil. That takes reducing it.
func (t *Triager) Explain(ctx context.Context, e check.Experiment, r check.Result) *Issue {
	if len(t.Known) == 0 || !r.Verdict.IsFinding() || r.Source == nil {
		return nil
	}
	f := NewFinding(t.Subject, e, r)
	if t.Triage(ctx, f) != nil {
		return nil
	}
	return t.Known.Explaining(f)
}
