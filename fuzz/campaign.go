// Package fuzz runs campaigns: it makes programs, gives them to a subject in
// batches, and keeps and triages what goes wrong.
//
// Batches are numbered. A batch's choices follow from the campaign's seed and
// its number, so that shards do disjoint work and a killed campaign can go on.
// What it chooses among depends on what earlier batches yielded and cost.
package fuzz

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/fuzz/internal/steady"
	"github.com/irrefute/irrefute/internal/llvm"
	"github.com/irrefute/irrefute/reports"
)

// The shares of a campaign's time that go to triage and to the solver, unless it says otherwise.
const (
	DefaultTriageShare = 0.5
	DefaultSolverShare = 0.10
)

// Campaign says what to fuzz, and for how long.
type Campaign struct {
	Subject check.Subject
	// Passes and Targets are what is tested. If both are empty, that is the
	// usual pipelines, and every target that can be executed here.
	Passes, Targets []string
	// OptArgs and LLCArgs are passed on. Without LLCArgs, each batch gets random ones.
	OptArgs, LLCArgs []string
	// Corpus names .ll files, folders of them, source files and compilation databases to mutate, beside the seeds that ship.
	Corpus []string
	// Generators, unless empty, are the only ones to use.
	Generators []Generator

	// Blind leaves LLVM's coverage unwatched.
	Blind bool

	Time time.Duration
	// Batches, unless zero, ends the campaign after that many.
	Batches int
	Jobs    int
	// Seed decides the programs. If it is nil, a campaign that was stopped
	// early in Out is resumed, or else a seed is drawn.
	Seed  *uint64
	Shard Shard
	// Out is the folder for findings.
	Out string

	// Oracle says how hard triage and the solver try.
	Oracle check.Options
	// TriageShare and SolverShare are the most of the time that each may take.
	TriageShare, SolverShare float64
	// Known are the issues that do not count as new.
	Known reports.Issues
	// FailOn is the least severity that counts as Failing.
	FailOn reports.Severity
	// Observer, unless nil, is told how things go.
	Observer Observer
}

// Observer hears from a campaign. Its methods are not called at the same time.
type Observer interface {
	// Note reports something for a person, such as a target that is left out.
	Note(message string)
	// Finding reports a finding when it is first written, and again after triage.
	Finding(f *reports.Finding)
	// Progress is called several times a second.
	Progress(totals reports.Totals)
}

// Summary is what a campaign did.
type Summary struct {
	reports.Totals
	Subject string `json:"subject"`
	Seed    uint64 `json:"seed"`
	// Groups counts the causes that its findings seem to have, and New those that are no known issue.
	Groups int `json:"groups"`
	New    int `json:"new"`
	// Failing counts the new groups that are at least as grave as FailOn.
	Failing int `json:"failing"`
	// Repeats counts the findings that were too like earlier ones to keep.
	Repeats int `json:"repeats"`
	// Suspect counts the functions with a difference that something not modelled may allow.
	Suspect int `json:"suspect"`
	// Generators has the totals of each source of programs.
	Generators map[string]*reports.Totals `json:"generators"`
	// Reach says how much of each part of LLVM was reached, if that was watched.
	Reach map[string]reports.Reach `json:"reach,omitempty"`
	// TriageSeconds and SolverSeconds are summed over the jobs.
	TriageSeconds float64 `json:"triage_seconds"`
	SolverSeconds float64 `json:"solver_seconds"`
}

// ErrNothingChecked is the error of a campaign, or of a target that was named, in which no function was checked.
var ErrNothingChecked = errors.New("no function was checked")

// Run runs the campaign until its time is up or ctx ends, which is no error.
// If it got under way, there is a summary even with an error.
func (c Campaign) Run(ctx context.Context) (*Summary, error) {
	c.Jobs = max(c.Jobs, 1)
	r := &run{Campaign: c, traits: check.TraitsOf(c.Subject)}
	var err error
	if r.arms, err = r.plan(ctx); err != nil {
		return nil, err
	}
	if err := r.loadSeeds(ctx); err != nil {
		return nil, err
	}
	r.frontEnd = r.findFrontEnd(ctx)
	if err := r.prepareSources(); err != nil {
		return nil, err
	}
	r.startTracing(ctx)
	defer r.stopTracing()
	if r.store, err = reports.Create(c.Out); err != nil {
		return nil, err
	}
	if err := r.open(); err != nil {
		return nil, err
	}
	defer r.lock.Close() //nolint:errcheck // it is only a lock
	if err := r.recall(ctx); err != nil {
		return nil, err
	}
	r.note(r.announcement())

	const sharedRoom, roomPerJob = 192 << 20, 128 << 20
	defer steady.Keep(sharedRoom + roomPerJob*int64(c.Jobs))()

	limited, stop := context.WithTimeout(llvm.Frugally(ctx), c.Time)
	defer stop()
	jobs, working := errgroup.WithContext(limited)
	for range c.Jobs {
		jobs.Go(func() error { return r.work(working) })
	}
	done := make(chan error, 1)
	go func() { done <- jobs.Wait() }()
	err = r.watch(limited, done, stop)

	switch {
	case err != nil:
		r.record.Ending = reports.Failed
	case ctx.Err() != nil:
		r.record.Ending = reports.Interrupted
	default:
		r.record.Ending, r.record.Finished = reports.Completed, true
	}
	err = errors.Join(err, r.save(), r.remember())
	return r.summary(), cmp.Or(err, r.idleArm())
}

// watch reports progress, and saves the record, until the jobs are done. A job
// that is stuck in our own code is left behind, so that a night's run ends.
func (r *run) watch(ctx context.Context, done <-chan error, stop func()) error {
	const tick, ticksToSave, ticksToRemember, ticksOfGrace = 200 * time.Millisecond, 25, 6000, 150
	late := 0
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for n := 1; ; n++ {
		select {
		case err := <-done:
			return err
		case <-ticker.C:
		}
		if ctx.Err() != nil {
			if late++; late > ticksOfGrace {
				r.note(check.InternalError + "a job did not stop, and its batch is lost")
				return nil
			}
		}
		r.progress()
		var err error
		if n%ticksToSave == 0 {
			err = r.save()
		}
		if n%ticksToRemember == 0 {
			err = errors.Join(err, r.remember())
		}
		if err != nil {
			stop()
			return errors.Join(err, <-done)
		}
	}
}

// idleArm returns an error if nothing was checked, or nothing on a target that was named and tried.
func (r *run) idleArm() error {
	for _, target := range r.Targets {
		if t := r.record.Experiments[target]; t != nil && t.Generated > 0 && t.Checked+t.Findings == 0 {
			return fmt.Errorf("%w on %s, as in: %s", ErrNothingChecked, target, r.excuses[target])
		}
	}
	if r.record.Checked+r.record.Findings == 0 {
		return ErrNothingChecked
	}
	return nil
}
