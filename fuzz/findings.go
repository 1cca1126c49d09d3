package fuzz

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/reports"
)

// longestTriage is the most time that one finding gets.
const longestTriage = 20 * time.Second

// collect passes the findings of a batch to the ledger, the smallest first, and returns how many were written.
func (j *job) collect(ctx context.Context, b *batch, results []check.Result, quick *check.Checker) (written int, err error) {
	unlike := 0
	for _, r := range findingsBySize(results) {
		s := &suspect{Sketch: reports.NewSketch(b.Experiment, r)}
		if !j.consider(s, b.Only(r.Stage), &unlike) {
			continue
		}
		// Time may be up, and a finding is worth one more run.
		sure := true
		if r.Verdict == check.Wrong {
			r, sure = confirm(context.WithoutCancel(ctx), b.Only(r.Stage), r, quick, j.prover)
			b.yieldOf(r.Function).surprised = sure && s.like == nil
		} else if r.Slow {
			// The prover's time limit is several times that of a batch.
			r, sure = recurs(ctx, b.Only(r.Stage), r.Source, r, j.prover)
		}
		if !sure {
			i := slices.IndexFunc(results, func(other check.Result) bool { return other.Function == r.Function })
			results[i] = check.Result{Function: r.Function, Verdict: check.Unknown, Reason: "a failure did not show again"}
			continue
		}
		s.Finding = reports.NewFinding(j.Subject, b.Experiment, r)
		s.Seed, s.Generator = j.record.Seed, string(b.generator)
		if err := j.keep(s, r.Slow); err != nil {
			return written, err
		}
		if b.yieldOf(r.Function).kept = s.written; s.written {
			written++
		}
	}
	return written, nil
}

// findingsBySize returns the results that blame the subject, the smallest function first.
func findingsBySize(results []check.Result) []check.Result {
	found := slices.DeleteFunc(slices.Clone(results), func(r check.Result) bool { return !r.Verdict.IsFinding() })
	size := func(r check.Result) int { return r.Source.Function(r.Function).Size() }
	slices.SortStableFunc(found, func(a, b check.Result) int { return size(a) - size(b) })
	return found
}

// consider reports whether a suspect is worth triage, and counts it unless it is to be written at once.
func (r *run) consider(s *suspect, e check.Experiment, unlike *int) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	admitted := r.admit(s, unlike)
	if s.like != nil {
		r.record.Unstored[s.like.signature.String()]++
	} else if !admitted {
		unreduced := reports.Finding{Verdict: s.Sketch.Signature.Verdict, Experiment: e}
		r.record.Unstored[unreduced.GroupedBy().String()]++
	}
	return admitted
}

// confirm looks for a miscompile again, with its function alone. If no checker sees it so, it needs its batch, or else it was none of the subject's.
func confirm(ctx context.Context, e check.Experiment, r check.Result, checkers ...*check.Checker) (_ check.Result, sure bool) {
	if again, ok := recurs(ctx, e, r.Source.Extract(meaning.Roots(r.Source.Function(r.Function))...), r, checkers...); ok {
		return again, true
	}
	r.Batched = true
	_, sure = recurs(ctx, e, r.Source, r, checkers[0])
	return r, sure
}

// recurs returns the first result that a checker gives r's function in m, and that has r's verdict.
func recurs(ctx context.Context, e check.Experiment, m *ir.Module, r check.Result, checkers ...*check.Checker) (check.Result, bool) {
	for _, c := range checkers {
		results, err := c.Run(ctx, m, e)
		if err != nil {
			break
		}
		for again := range results {
			if again.Function == r.Function && again.Verdict == r.Verdict {
				return again, true
			}
		}
	}
	return r, false
}

// takeOver has the findings wait for triage that a campaign left unreduced when it was stopped.
func (r *run) takeOver(findings []*reports.Finding, stopped *reports.Campaign) {
	for _, f := range findings {
		if f.Subject != stopped.Subject || f.Seed != stopped.Seed || f.IsReduced() || len(r.waiting) >= mostWaiting {
			continue
		}
		if sketch, slow := f.Sketch(); sketch != nil && !slow {
			s := &suspect{Finding: f, Sketch: sketch, written: true}
			r.enter(f, 0)
			r.enqueue(s)
		}
	}
}

// keep makes a suspect wait for triage, and writes it down at once unless it
// is a sample. One whose every run takes seconds is left to 'irrefute triage'.
func (r *run) keep(s *suspect, slow bool) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ids[s.ID] {
		return nil
	}
	if s.Verdict == check.Crash {
		r.learn(s.Finding)
	}
	if s.written = s.like == nil; !slow {
		r.enqueue(s)
	}
	if !s.written {
		return nil
	}
	r.enter(s.Finding, s.Bytes())
	return r.publish(s.Finding)
}

// publish must be called with mu held.
func (r *run) publish(f *reports.Finding) error {
	err := r.store.Save(f)
	if err == nil && r.Observer != nil {
		r.Observer.Finding(f)
	}
	return err
}

// claimSuspect returns the finding to reduce now, if there is one, and the time that it may take.
func (r *run) claimSuspect(idle bool) (*suspect, time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	// Triage is paced, so that a burst of findings does not stop the search.
	limit := min(r.allowance(r.TriageShare, r.Time)-r.triageTime, longestTriage)
	pace, ending := r.allowance(r.TriageShare, time.Since(r.start)), time.Since(r.start) > r.Time-r.Time/5
	// Samples get half of it. The rest is kept for what resembles nothing, and at the end that may catch up.
	urgent := len(r.those(true)) > 0
	if due := r.triageTime <= pace/2 || urgent && (ending || r.triageTime <= pace); !idle && !due || limit <= 0 {
		return nil, 0
	}
	s := r.next(ending || r.triageTime > pace/2)
	if s != nil {
		r.triageTime += limit // until it is known how long it took
	}
	return s, limit
}

// triageOne reduces a finding, if one is waiting and there is time for it.
func (r *run) triageOne(ctx context.Context, idle bool) (bool, error) {
	s, limit := r.claimSuspect(idle)
	if s == nil {
		return false, nil
	}
	start := time.Now()
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	// Other jobs read the finding, as a model, while this one works.
	f := s.Copy()
	triager := reports.Triager{Subject: r.Subject, Options: r.Oracle, Releases: r.releases(limited), Known: r.Known}
	err := triager.Triage(limited, f)
	r.charge(&r.triageTime, time.Since(start)-limit)
	if err != nil {
		if !errors.Is(err, limited.Err()) {
			r.note(fmt.Sprintf("finding %s stays unreduced: %v", s.ID, err))
		}
		return true, nil
	}
	return true, r.settle(s, f)
}

// settle records what triage made of a suspect.
func (r *run) settle(s *suspect, triaged *reports.Finding) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	guessed := s.Signature
	*s.Finding = *triaged.Outline()
	keep := s.written
	switch {
	case s.Verdict == check.Crash:
		r.rename(guessed, s.Signature)
	case s.IsReduced():
		keep = r.conclude(s)
	case s.like != nil:
		s.like.vain++
	}
	if err := r.labelWaiting(); err != nil || !keep {
		return err
	}
	if !s.written {
		r.record.Unstored[s.like.signature.String()]--
		r.record.Findings++
		r.enter(s.Finding, triaged.Bytes())
	}
	return r.publish(triaged)
}

// labelWaiting gives each written finding that has come to resemble a reduced one the same signature.
func (r *run) labelWaiting() error {
	for _, s := range r.waiting {
		if s.written && s.like != nil && s.Signature.IsZero() {
			s.Signature = s.like.signature
			if err := r.store.Save(s.Finding); err != nil {
				return err
			}
		}
	}
	return nil
}

// rename moves the count of a crash's repeats to the signature that triage gave it.
func (r *run) rename(from, to reports.Signature) {
	for _, m := range r.models {
		if m.cause.signature.String() == from.String() {
			m.cause.signature = to
		}
	}
	if n := r.record.Unstored[from.String()]; n > 0 {
		delete(r.record.Unstored, from.String())
		r.record.Unstored[to.String()] += n
	}
}

// releases returns the installed releases, which are looked for once.
func (r *run) releases(ctx context.Context) []check.Subject {
	r.lookForReleases.Do(func() {
		if r.traits.Tools != nil {
			r.installed = check.Installed(ctx)
		}
	})
	return r.installed
}
