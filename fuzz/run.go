package fuzz

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/fuzz/internal/seed"
	"github.com/irrefute/irrefute/fuzz/internal/share"
	"github.com/irrefute/irrefute/internal/text"
	"github.com/irrefute/irrefute/reports"
)

// run is a campaign under way.
type run struct {
	Campaign
	traits check.Traits
	arms   []*arm
	store  *reports.Store
	lock   io.Closer
	start  time.Time
	// shipped and corpus are the seeds that come with irrefute, and the user's.
	shipped, corpus []*seed.Seed
	machines        []seed.Machine // for the optimizer
	frontEnd        *frontEnd      // nil if there is none
	eyes            []*eyes

	lookForReleases sync.Once
	installed       []check.Subject

	mu                         sync.Mutex // guards the rest, and the Observer
	record                     *reports.Campaign
	first, claimed             uint64          // this run's first batch, and the next to hand out
	finished                   map[uint64]bool // batches from record.Next on that are done
	turns                      *share.Table    // of the arms
	exercised                  census
	excuses                    map[string]string // by experiment, why some function was not checked
	triageTime, solverTime     time.Duration
	halvingTime, shrinkingTime time.Duration
	mutations                  *share.Table // of the kinds of mutation
	backlog                    []backlog
	// absorbed are the files of pioneers, below Out, that the arms' own take the place of.
	absorbed   []string
	complaints atomic.Int32
	ledger
}

// open starts the record, where a campaign that was stopped early left off if there is one.
func (r *run) open() error {
	earlier, err := reports.Read(r.Out)
	if err != nil {
		return err
	}
	r.start, r.finished, r.exercised, r.excuses = time.Now(), map[uint64]bool{}, census{}, map[string]string{}
	r.ledger = newLedger(earlier.Findings, r.Subject)
	r.record = &reports.Campaign{
		ID:      fmt.Sprintf("%s-%08x", r.start.UTC().Format("20060102-150405"), rand.Uint32()),
		Subject: r.Subject.Name(), Seed: uint64(rand.Uint32()), Shard: r.Shard.String(), Scope: r.scope(), Started: r.start.UTC().Truncate(time.Second),
		Experiments: map[string]*reports.Totals{}, Generators: map[string]*reports.Totals{}, Mutators: map[string]*reports.Totals{}, Unstored: map[string]int{},
	}
	if r.record.Planned = r.Time.Seconds(); r.Seed != nil {
		r.record.Seed = *r.Seed
	}
	for _, a := range r.arms {
		r.record.Arms = append(r.record.Arms, a.String())
	}
	for _, old := range slices.Backward(earlier.Campaigns) {
		if old.Finished || old.Subject != r.record.Subject || old.Shard != r.record.Shard || old.Scope != r.record.Scope || r.Seed != nil && old.Seed != *r.Seed {
			continue
		}
		// A record that is locked belongs to a campaign that is still running.
		if lock, err := r.store.Lock(old.ID); err == nil {
			r.record.Seed, r.record.Next, r.record.Enumerated = old.Seed, old.Next, old.Enumerated
			old.Ending, old.Finished = cmp.Or(old.Ending, reports.Killed), true
			r.takeOver(earlier.Findings, old)
			r.note(fmt.Sprintf("resuming the campaign of %s at batch %d", old.Started.Format(time.DateTime), old.Next))
			if err := errors.Join(r.store.SaveCampaign(old), lock.Close()); err != nil {
				return err
			}
			break
		}
	}
	r.first, r.claimed = r.record.Next, r.record.Next
	if r.lock, err = r.store.Lock(r.record.ID); err != nil {
		return err
	}
	return r.save()
}

// scope tells apart campaigns that were asked to test different things. It is empty for the default.
func (r *run) scope() string {
	words := slices.Concat(r.Passes, r.Targets, r.OptArgs, r.LLCArgs)
	for _, g := range r.Generators {
		words = append(words, string(g))
	}
	return strings.Join(words, " ")
}

func (r *run) announcement() string {
	var names []string
	minor := 0
	for _, a := range r.arms {
		if a.minor {
			minor++
		} else if a.Passes == "" || a.Target == "" {
			names = append(names, a.String())
		}
	}
	if minor > 0 {
		names = append(names, text.Count(minor, "other pipeline"))
	}
	return fmt.Sprintf("fuzzing %s for %v with seed %d: %s", r.Subject.Name(), r.Time, r.record.Seed, strings.Join(names, ", "))
}

func (r *run) note(message string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.Observer != nil {
		r.Observer.Note(message)
	}
}

// claim hands out the next batch, if there is to be one.
func (r *run) claim() (uint64, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	// The last moments are for triage, since a finding that is left unreduced cannot be told to be known.
	closing := r.TriageShare > 0 && time.Since(r.start) > r.Time-min(r.Time/25, longestTriage)
	if closing || r.Batches > 0 && r.claimed-r.first >= uint64(r.Batches) {
		return 0, false
	}
	r.claimed++
	return r.claimed - 1, true
}

// complete notes that batch n is done with. b is nil if it could not be run.
func (r *run) complete(n uint64, b *batch) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if b != nil && b.generator == replayed && !b.file.shipped {
		r.absorbed = append(r.absorbed, b.file.name)
	}
	for r.finished[n] = true; r.finished[r.record.Next]; r.record.Next++ {
		delete(r.finished, r.record.Next)
	}
}

// allowance is a share of the time that all jobs have together in d.
func (r *run) allowance(share float64, d time.Duration) time.Duration {
	return time.Duration(share * float64(r.Jobs) * float64(d))
}

// within reports whether an account has so far had less than its share of the time.
func (r *run) within(account *time.Duration, share float64) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return *account < r.allowance(share, time.Since(r.start))
}

func (r *run) charge(account *time.Duration, spent time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	*account += spent
}

// account counts the results of a batch, of which so many findings were kept.
func (r *run) account(b *batch, results []check.Result, kept int, spent time.Duration) {
	totals := reports.Totals{Generated: len(results), Findings: kept, Blocks: b.blocks, Seconds: spent.Seconds(), Verdicts: map[check.Verdict]int{}}
	seen := census{}
	name, excuse := b.String(), ""
	for _, result := range results {
		totals.Verdicts[result.Verdict]++
		if result.Checked() {
			totals.Checked++
			seen.add(b.module.Function(result.Function))
		} else {
			excuse = result.Reason
		}
		if b.Target == "" {
			totals.Optimized++
			if result.Changed {
				totals.Changed++
			}
		}
		if strings.HasPrefix(result.Reason, check.InternalError) {
			r.complain(b, result)
		}
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	r.excuses[name] = excuse
	r.exercised.merge(seen)
	r.record.Add(totals)
	addTo(r.record.Experiments, name, totals)
	addTo(r.record.Generators, string(b.generator), totals)
}

func addTo(all map[string]*reports.Totals, name string, totals reports.Totals) {
	if all[name] == nil {
		all[name] = &reports.Totals{}
	}
	all[name].Add(totals)
}

// complain tells of the first few faults of irrefute's own.
func (r *run) complain(b *batch, result check.Result) {
	const mostComplaints = 5
	if r.complaints.Add(1) <= mostComplaints {
		r.note(fmt.Sprintf("%v: @%s: %s", b.Experiment, result.Function, result.Reason))
	}
}

// totals must be called with mu held.
func (r *run) totals() reports.Totals {
	totals := r.record.Totals
	totals.Seconds, totals.Verdicts = time.Since(r.start).Round(time.Millisecond).Seconds(), maps.Clone(totals.Verdicts)
	return totals
}

func (r *run) progress() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.Observer != nil {
		r.Observer.Progress(r.totals())
	}
	r.mark(false)
}

// mark adds to the timeline if a moment is due. They grow apart, so that
// there are only a few hundred however long the campaign runs.
func (r *run) mark(anyway bool) {
	now, last := r.totals(), 0.0
	if n := len(r.record.Timeline); n > 0 {
		last = r.record.Timeline[n-1].Seconds
	}
	if now.Seconds-last >= max(1, last/50) || anyway {
		r.record.Timeline = append(r.record.Timeline, reports.Moment{Seconds: now.Seconds, Checked: now.Checked, Findings: now.Findings, Reached: reports.Reached(r.reach())})
	}
}

func (r *run) save() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.mark(r.record.Ending != "")
	r.record.Totals, r.record.Exercised, r.record.Reach = r.totals(), r.exercised.table(), r.reach()
	return r.store.SaveCampaign(r.record)
}

func (r *run) summary() *Summary {
	s := &Summary{
		Totals: r.totals(), Subject: r.record.Subject, Seed: r.record.Seed, Generators: r.record.Generators, Reach: r.record.Reach,
		TriageSeconds: r.triageTime.Round(time.Millisecond).Seconds(), SolverSeconds: r.solverTime.Round(time.Millisecond).Seconds(),
	}
	report := (&reports.Contents{Findings: r.findings()}).Report(r.Known)
	s.Groups, s.New, s.Failing, s.Suspect = len(report.Groups), report.New(reports.Crashes), report.New(r.FailOn), s.Verdicts[check.Suspect]
	for _, n := range r.record.Unstored {
		s.Repeats += n
	}
	return s
}
