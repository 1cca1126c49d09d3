package reports

import (
	"cmp"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/internal/text"
)

// Group is the findings that seem to have one cause.
type Group struct {
	// Findings has the gravest first, and of those the smallest reduced case.
	Findings []*Finding
	// Unstored counts those that campaigns met, and took for more of the same.
	Unstored int
	// Known is the issue that explains the group, or nil.
	Known *Issue

	// model is the finding that the others were compared with.
	model *Finding
}

// Lead returns the finding that stands for the group.
func (g *Group) Lead() *Finding { return g.Findings[0] }

// Count returns how often the fault was met.
func (g *Group) Count() int { return len(g.Findings) + g.Unstored }

// IsNew reports whether the group is neither a known issue nor a fault that the baseline has too.
func (g *Group) IsNew() bool { return g.Known == nil && g.Lead().Baseline == "" }

// Status returns "new", "baseline", or what the known-issues file says.
func (g *Group) Status() string {
	switch {
	case g.IsNew():
		return "new"
	case g.Known == nil:
		return "baseline"
	}
	return string(g.Known.Status)
}

// Groups sorts the findings into groups: new ones first, then the gravest, then the commonest.
//
// The findings that a known issue explains are one group, which no other joins. Of the rest, each is compared with
// the smallest of a group, never with another member, so that a chain of resemblances cannot join two causes.
func (c *Contents) Groups(known Issues) []*Group {
	findings := slices.Clone(c.Findings)
	slices.SortStableFunc(findings, func(a, b *Finding) int { return cmp.Compare(a.rank(), b.rank()) })
	var groups []*Group
	byPlace, bySignature := map[string][]*Group{}, map[string]*Group{}
	for _, f := range findings {
		s, issue := f.GroupedBy(), known.Explaining(f)
		key := s.Place
		if issue != nil {
			key = "known " + issue.Name
		}
		g := bySignature[s.String()]
		if g == nil || f.hasEvidence() || contradict(f, g.model) {
			g = nil
			if i := slices.IndexFunc(byPlace[key], func(g *Group) bool { return issue != nil || g.model.goesWith(f) }); i >= 0 {
				g = byPlace[key][i]
			}
		}
		if g == nil {
			g = &Group{Known: issue, model: f}
			groups, byPlace[key] = append(groups, g), append(byPlace[key], g)
		}
		// What has only a signature goes with a new group, if there is one.
		if g.Findings = append(g.Findings, f); bySignature[s.String()] == nil || g.IsNew() && !bySignature[s.String()].IsNew() {
			bySignature[s.String()] = g
		}
	}
	for _, run := range c.Campaigns {
		for signature, n := range run.Unstored {
			if g := bySignature[signature]; g != nil {
				g.Unstored += n
			}
		}
	}
	for _, g := range groups {
		slices.SortStableFunc(g.Findings, func(a, b *Finding) int {
			return cmp.Or(before(a.Triage != nil, b.Triage != nil), cmp.Compare(b.Severity(), a.Severity()))
		})
	}
	slices.SortStableFunc(groups, func(a, b *Group) int {
		return cmp.Or(before(a.IsNew(), b.IsNew()), cmp.Compare(b.Lead().Severity(), a.Lead().Severity()), b.Count()-a.Count())
	})
	return groups
}

// goesWith reports whether two new findings at one place are shown as one. That takes less than it does to call one known.
func (f *Finding) goesWith(other *Finding) bool {
	if f.SameCause(other) {
		return !other.Signature.IsZero()
	}
	return f.hasEvidence() && other.hasEvidence() && f.Verdict == other.Verdict && f.identity.symptom == other.identity.symptom &&
		!contradict(f, other) && f.identity.SameShape(other.identity.Rewrite)
}

// before orders what has a property before what lacks it.
func before(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// rank puts reduced findings first, the smallest foremost.
func (f *Finding) rank() int {
	const unreduced = 1 << 30
	if f.Triage == nil {
		return unreduced
	}
	return f.Triage.After
}

// GroupedBy returns the signature, or for a finding of which nothing is known
// yet, one that only its like have.
func (f *Finding) GroupedBy() Signature {
	if f.Signature.IsZero() {
		return Signature{Verdict: f.Verdict, Place: "unreduced_" + text.Word(strings.TrimSpace(f.Passes+" "+f.Target))}
	}
	return f.Signature
}
