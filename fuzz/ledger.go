package fuzz

import (
	"cmp"
	"slices"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/reports"
)

// Bounds on what a campaign keeps, and so on its use of disk and memory.
const (
	// mostAlike reduced findings are kept for one cause.
	mostAlike = 5
	// mostUnlike findings that resemble none are kept from one batch. Where there are more, they are mostly one bug.
	mostUnlike = 4
	// mostWaiting findings that resemble none wait for triage, and as many samples. Past that, new ones are only counted.
	mostWaiting = 200
	// mostBytes of findings are written by one campaign.
	mostBytes = 128 << 20
	// smallCase is the size up to which a finding's looks say something about its cause.
	smallCase = 12
)

// ledger decides which findings are worth keeping and reducing.
//
// A finding that resembles a reduced one is probably the same bug again, but
// only reducing it can tell. So some of those are reduced as samples: the small
// ones that look different, and of the rest the square root of their number.
// The less that samples of a cause have shown, the longer the next one waits.
type ledger struct {
	own     []*reports.Finding // what this run has kept
	bytes   int                // of those, when they were first written
	ids     map[string]bool
	models  []model
	waiting []*suspect
}

// model is a finding that others may resemble.
type model struct {
	*reports.Finding
	cause *cause
}

// cause is the record of the findings that seem to show one bug.
type cause struct {
	signature reports.Signature
	kept      int
	// earlier is a finding of it that another campaign kept; met is set once this one has seen its like.
	earlier *reports.Finding
	met     bool
	// alike findings have resembled one of its models, of which so many were
	// taken as samples, and reduced in vain; all since a sample last showed a new cause.
	alike, sampled, vain int
	looks                map[string]bool // the signatures of the small ones
}

// suspect is a finding that is worth triage.
type suspect struct {
	*reports.Finding
	Sketch *reports.Sketch
	like   *cause // that it resembles, if any
	// odd is set if it is small, and looks like no earlier finding that resembled that cause.
	odd bool
	// written is set once it is in the store. A sample is written only when it has been reduced.
	written bool
}

func newLedger(earlier []*reports.Finding, subject check.Subject) ledger {
	l := ledger{ids: map[string]bool{}}
	for _, f := range earlier {
		if f.Subject == subject.Name() && (f.IsReduced() || f.Verdict == check.Crash && !f.Signature.IsZero()) {
			f = f.Outline()
			c, _ := l.learn(f)
			c.kept, c.earlier = c.kept+1, cmp.Or(c.earlier, f)
		}
	}
	return l
}

// findings returns what this run has kept, and for each cause that it only met again, an earlier finding.
func (l *ledger) findings() []*reports.Finding {
	all := slices.Clone(l.own)
	for _, m := range l.models {
		if m.cause.met && m.Finding == m.cause.earlier {
			all = append(all, m.Finding)
		}
	}
	return all
}

// enter notes that a finding is about to be written for the first time.
func (l *ledger) enter(f *reports.Finding, bytes int) {
	l.ids[f.ID], l.own, l.bytes = true, append(l.own, f), l.bytes+bytes
}

// learn makes a model of a crash or a reduced miscompile, and returns its cause.
func (l *ledger) learn(f *reports.Finding) (c *cause, isNew bool) {
	for _, m := range l.models {
		if m.SameCause(f) {
			if c = m.cause; f.Verdict == check.Crash || m.Particulars() <= f.Particulars() && slices.Equal(m.Triage.Kinds, f.Triage.Kinds) {
				return c, false
			}
		}
	}
	if isNew = c == nil; isNew {
		c = &cause{signature: f.Signature, looks: map[string]bool{}}
	}
	l.models = append(l.models, model{f, c})
	for _, s := range l.waiting {
		if s.like == nil && s.Finding != f && f.Resembles(s.Sketch) {
			s.like, s.odd = c, c.isOdd(s.Sketch)
		}
	}
	return c, isNew
}

// resemblance returns the cause of the most particular model that a sketch resembles, if any.
func (l *ledger) resemblance(s *reports.Sketch) (c *cause) {
	most := -1
	for _, m := range l.models {
		if particulars := m.Particulars(); particulars > most && m.Resembles(s) {
			c, most = m.cause, particulars
		}
	}
	return c
}

// isOdd notes the looks of a finding that resembles c, and reports whether they are new.
func (c *cause) isOdd(s *reports.Sketch) bool {
	const mostLooks = 1000
	looks := s.Signature.String()
	if s.Size > smallCase || c.looks[looks] || len(c.looks) == mostLooks || s.Signature.SameCause(c.signature) {
		return false
	}
	c.looks[looks] = true
	return true
}

// admit reports whether a finding is worth triage. unlike counts those of its batch that resembled none.
func (l *ledger) admit(s *suspect, unlike *int) bool {
	if s.like = l.resemblance(s.Sketch); s.like == nil {
		*unlike++
		return *unlike <= mostUnlike && len(l.those(true)) < mostWaiting && l.bytes < mostBytes
	}
	c := s.like
	c.met = true
	if c.alike++; c.signature.Verdict == check.Crash || l.bytes >= mostBytes {
		return false
	}
	if s.odd = c.isOdd(s.Sketch); s.odd {
		return true
	}
	if c.alike < (c.sampled+1)*(c.sampled+1) {
		return false
	}
	c.sampled++
	return true
}

// those returns the waiting suspects that resemble no model, or the others.
func (l *ledger) those(unlike bool) []*suspect {
	return slices.DeleteFunc(slices.Clone(l.waiting), func(s *suspect) bool { return (s.like == nil) != unlike })
}

// enqueue makes a suspect wait. If too many that resemble a model do, the least promising goes.
func (l *ledger) enqueue(s *suspect) {
	l.waiting = append(l.waiting, s)
	if samples := l.those(false); len(samples) > mostWaiting {
		l.remove(slices.MinFunc(samples, byPromise))
	}
}

// next takes the most promising suspect from those that wait, or returns nil. When time
// is short, samples give way: what is left without a signature cannot be a known issue.
func (l *ledger) next(short bool) *suspect {
	from := l.waiting
	if unlike := l.those(true); short && len(unlike) > 0 {
		from = unlike
	}
	if len(from) == 0 {
		return nil
	}
	s := slices.MaxFunc(from, byPromise)
	l.remove(s)
	return s
}

func (l *ledger) remove(s *suspect) {
	l.waiting = slices.DeleteFunc(l.waiting, func(other *suspect) bool { return other == s })
}

func byPromise(a, b *suspect) int { return cmp.Compare(a.promise(), b.promise()) }

// promise is a guess at the chance that triage shows a new miscompile, over the time that it takes.
func (s *suspect) promise() float64 {
	chance := 1.0
	switch {
	case s.Verdict == check.Crash:
		chance = 0.1
	case s.odd:
		chance = 1 / float64(2+s.like.vain)
	case s.like != nil:
		chance = 0.3 / float64(2+s.like.vain)
	}
	cost := 1 + float64(s.Sketch.Size)/25
	if s.Target != "" {
		cost *= 2
	}
	return chance / cost
}

// conclude learns from a suspect that has been reduced, and reports whether to keep it.
func (l *ledger) conclude(s *suspect) bool {
	c, isNew := l.learn(s.Finding)
	if like := s.like; like != nil && isNew {
		like.alike, like.sampled, like.vain = 0, 0, 0
	} else if like != nil {
		like.vain++
	}
	c.kept, c.met = c.kept+1, true
	return s.written || c.kept <= mostAlike
}
