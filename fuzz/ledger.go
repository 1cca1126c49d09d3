package fuzz

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"time"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/reports"
)

// Bounds on what a campaign keeps, and so on its use of disk and memory.
const (
	// mostAlike findings that resemble one reduced finding are kept unreduced.
	mostAlike = 5
	// mostUnlike findings that resemble none are kept from one batch. Where there are more, they are mostly one bug.
	mostUnlike = 4
	// mostWaiting findings wait for triage; past that, new ones are only counted.
	mostWaiting = 200
	// longestTriage is the most time that one finding gets.
	longestTriage = time.Minute
)

// ledger decides which findings are worth keeping and reducing.
//
// A finding that resembles a reduced one is probably the same bug again, but
// only reducing it can tell. So of the findings that resemble one, only the
// 2nd, 8th, 32nd and so on are reduced; and when one of those turns out to be
// something else, the count starts again.
type ledger struct {
	own     []*reports.Finding // what this run has kept
	causes  []*cause
	waiting []suspect
	ids     map[string]bool
}

// cause is a reduced finding, and the count of those that have resembled it.
type cause struct {
	*reports.Finding
	alike, kept int
}

// suspect is a finding that waits for triage.
type suspect struct {
	*reports.Finding
	result check.Result
	// sample is set if it resembles that cause, and is to be reduced all the same.
	sample *cause
}

func newLedger(earlier []*reports.Finding, subject check.Subject) ledger {
	l := ledger{ids: map[string]bool{}}
	for _, f := range earlier {
		if f.Subject == subject.Name() {
			l.learn(f)
		}
	}
	return l
}

func (l *ledger) learn(f *reports.Finding) {
	same := func(c *cause) bool {
		return slices.Equal(c.Triage.Kinds, f.Triage.Kinds) && c.Signature.SameCause(f.Signature)
	}
	if f.IsReduced() && !slices.ContainsFunc(l.causes, same) {
		l.causes = append(l.causes, &cause{Finding: f})
	}
}

// resemblance returns the most particular cause that a result could have, if any.
func (l *ledger) resemblance(e check.Experiment, result check.Result) (best *cause) {
	for _, c := range l.causes {
		if (best == nil || len(c.Triage.Kinds) > len(best.Triage.Kinds)) && c.Resembles(e, result) {
			best = c
		}
	}
	return best
}

// due counts one more finding like c, and reports whether to reduce it.
func (c *cause) due() bool {
	c.alike++
	return bits.OnesCount(uint(c.alike)) == 1 && bits.TrailingZeros(uint(c.alike))%2 == 1
}

// admission is what becomes of a finding that is worth writing down.
type admission struct {
	like   *cause // that it resembles, if any
	reduce bool
}

// admit decides on a finding that is not yet confirmed. One that is too like others is only counted.
func (r *run) admit(b *batch, result check.Result) (admission, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	guess := reports.Finding{Verdict: result.Verdict, Experiment: b.Only(result.Stage)}
	a := admission{like: r.resemblance(guess.Experiment, result)}
	if a.like != nil {
		guess.Signature, a.reduce = a.like.Signature, a.like.due()
	} else {
		b.surprised = b.surprised || result.Verdict == check.Wrong
		b.unlike++
		a.reduce = b.unlike <= mostUnlike
	}
	a.reduce = a.reduce && len(r.waiting) < mostWaiting
	if !a.reduce && (a.like == nil || a.like.kept >= mostAlike) {
		r.record.Unstored[guess.GroupedBy().String()]++
		return a, false
	}
	if !a.reduce {
		a.like.kept++
	}
	return a, true
}

// keep writes a finding down, unless the very same is there already.
func (r *run) keep(b *batch, result check.Result, a admission) (bool, error) {
	f := reports.NewFinding(r.Subject, b.Experiment, result)
	f.Seed, f.Generator = r.record.Seed, string(b.generator)
	r.mu.Lock()
	defer r.mu.Unlock()
	if a.like != nil {
		f.Signature = a.like.Signature
	}
	if r.ids[f.ID] {
		r.record.Unstored[f.GroupedBy().String()]++
		return false, nil
	}
	if a.reduce {
		r.waiting = append(r.waiting, suspect{f, result, a.like})
	}
	r.ids[f.ID], r.own = true, append(r.own, f)
	return true, r.publish(f)
}

// publish must be called with mu held.
func (r *run) publish(f *reports.Finding) error {
	err := r.store.Save(f)
	if err == nil && r.Observer != nil {
		r.Observer.Finding(f)
	}
	return err
}

// next returns the finding to reduce now, and the time that it may take.
func (r *run) next(idle bool) (suspect, time.Duration, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	// Triage is paced, so that a burst of findings does not stop the search.
	limit := min(r.allowance(r.TriageShare, r.Time)-r.triageTime, longestTriage)
	if !idle && r.triageTime > r.allowance(r.TriageShare, time.Since(r.start)) || limit <= 0 {
		return suspect{}, 0, nil
	}
	for len(r.waiting) > 0 {
		// One that resembles nothing goes first.
		i := max(slices.IndexFunc(r.waiting, func(s suspect) bool { return s.sample == nil }), 0)
		s := r.waiting[i]
		r.waiting = slices.Delete(r.waiting, i, i+1)
		// What it resembles may have been reduced while it waited.
		if like := r.resemblance(s.Experiment, s.result); s.sample == nil && like != nil {
			if s.Signature, s.sample = like.Signature, like; !like.due() {
				like.kept++
				if err := r.store.Save(s.Finding); err != nil {
					return suspect{}, 0, err
				}
				continue
			}
		}
		r.triageTime += limit // until it is known how long it took
		return s, limit, nil
	}
	return suspect{}, 0, nil
}

// triageOne reduces a finding, if one is waiting and there is time for it.
func (r *run) triageOne(ctx context.Context, idle bool) (bool, error) {
	s, limit, err := r.next(idle)
	if s.Finding == nil {
		return false, err
	}
	start := time.Now()
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	triager := reports.Triager{Subject: r.Subject, Options: r.Oracle, Releases: r.releases(limited)}
	err = triager.Triage(limited, s.Finding)
	r.charge(&r.triageTime, time.Since(start)-limit)
	if err != nil {
		if !errors.Is(err, limited.Err()) {
			r.note(fmt.Sprintf("finding %s stays unreduced: %v", s.ID, err))
		}
		return true, nil
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	if s.sample != nil && !s.Signature.SameCause(s.sample.Signature) {
		s.sample.alike = 0
	}
	r.learn(s.Finding)
	return true, r.publish(s.Finding)
}

// releases returns the installed releases, which are looked for once.
func (r *run) releases(ctx context.Context) []check.Subject {
	r.lookForReleases.Do(func() {
		if check.BuiltinOptionsOf(r.Subject) == nil {
			r.installed = check.Installed(ctx)
		}
	})
	return r.installed
}
