package reports

import (
	"cmp"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/text"
	"github.com/irrefute/irrefute/ir"
)

// Group is the findings that seem to have one cause.
type Group struct {
	// Findings has the smallest reduced case first.
	Findings []*Finding
	// Unstored counts those that campaigns met, and took for more of the same.
	Unstored int
	// Known is the line of the known-issues file that covers the group, or nil.
	Known *Issue
}

// Lead returns the finding that stands for the group.
func (g *Group) Lead() *Finding { return g.Findings[0] }

// Count returns how often the fault was met.
func (g *Group) Count() int { return len(g.Findings) + g.Unstored }

// Groups sorts the findings into groups: new ones first, then the commonest.
//
// Each finding joins the group whose lead it is most like, never one of
// another member, so that a chain of resemblances cannot join two causes.
func (c *Contents) Groups(known Issues) []*Group {
	findings := slices.Clone(c.Findings)
	slices.SortStableFunc(findings, func(a, b *Finding) int { return cmp.Compare(a.rank(), b.rank()) })
	var groups []*Group
	byPlace := map[string][]*Group{}
	bySignature := map[string]*Group{}
	for _, f := range findings {
		s := f.GroupedBy()
		g := bySignature[s.String()]
		if g == nil || contradict(f, g.Lead()) {
			g = closest(byPlace[s.Place], f)
		}
		if g == nil {
			g = &Group{Known: known.Find(s)}
			groups, byPlace[s.Place] = append(groups, g), append(byPlace[s.Place], g)
		}
		g.Findings, g.Known = append(g.Findings, f), cmp.Or(g.Known, known.Find(s))
		bySignature[s.String()] = cmp.Or(bySignature[s.String()], g)
	}
	for _, run := range c.Campaigns {
		for signature, n := range run.Unstored {
			if g := bySignature[signature]; g != nil {
				g.Unstored += n
			}
		}
	}
	slices.SortStableFunc(groups, func(a, b *Group) int {
		if isNew := a.Known == nil; isNew != (b.Known == nil) {
			return map[bool]int{true: -1, false: 1}[isNew]
		}
		return b.Count() - a.Count()
	})
	return groups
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

func closest(groups []*Group, f *Finding) *Group {
	var best *Group
	most := sameCause
	for _, g := range groups {
		if likeness := f.GroupedBy().likeness(g.Lead().GroupedBy()); likeness >= most && !contradict(f, g.Lead()) {
			best, most = g, likeness
		}
	}
	return best
}

// SameCause reports whether two findings that have signatures seem to show one bug.
func (f *Finding) SameCause(other *Finding) bool {
	return f.Signature.SameCause(other.Signature) && !contradict(f, other)
}

// contradict reports whether two findings cannot have one cause: a fix cured
// one and not the other, or they are faults of different compilers.
func contradict(a, b *Finding) bool {
	if (a.Builtin == nil) != (b.Builtin == nil) || a.Subject == b.Subject && a.Baseline != b.Baseline {
		return true
	}
	if a.Triage == nil || b.Triage == nil {
		return false
	}
	outlives := func(a, b *Triage) bool {
		return len(b.WrongIn) > 0 && slices.ContainsFunc(a.WrongIn, func(r ir.Release) bool {
			return r > slices.Max(b.WrongIn) && slices.Contains(b.RightIn, r)
		})
	}
	return outlives(a.Triage, b.Triage) || outlives(b.Triage, a.Triage)
}

// Sketch is what can be told of a finding before it is reduced.
type Sketch struct {
	// Signature is about right for a crash, and for a miscompile of a small function.
	Signature Signature
	// Size counts the instructions that the function reaches.
	Size int

	baseline   string
	experiment check.Experiment
	kinds      map[string]int
}

// NewSketch describes a result of an experiment.
func NewSketch(e check.Experiment, r check.Result) *Sketch {
	e = e.Only(r.Stage)
	s := &Sketch{Signature: newSignature(place(e, ""), r), baseline: r.Baseline, experiment: e, kinds: featuresOf(r.Source, r.Function)}
	for _, reached := range ir.Reach(r.Source.Function(r.Function)) {
		if f, ok := reached.(*ir.Function); ok {
			s.Size += f.Size()
		}
	}
	return s
}

// Resembles reports whether a sketch could be of another case of this finding: a crash, or a reduced miscompile.
func (f *Finding) Resembles(c *Sketch) bool {
	e := c.experiment
	switch {
	case c.Signature.Verdict != f.Verdict || family(e) != family(f.Experiment) || c.baseline != f.Baseline:
		return false
	case f.Verdict == check.Crash:
		return slices.Equal(f.Signature.Traits, c.Signature.Traits)
	case f.Triage == nil:
		return false
	}
	// An argument that the fault needs, such as -global-isel, must be there too.
	if slices.ContainsFunc(f.Triage.LLCArgs, func(arg string) bool { return !strings.Contains(arg, "=") && !slices.Contains(e.LLCArgs, arg) }) {
		return false
	}
	return !slices.ContainsFunc(f.Triage.Kinds, func(kind string) bool {
		// The reducer narrows floats as far as it can, so half in an optimizer's case says little.
		return c.kinds[kind] == 0 && (kind != typePrefix+"float16" || e.Target != "")
	})
}

// family names the targets that share a backend.
func family(e check.Experiment) string {
	g, err := e.Codegen()
	if err != nil {
		return e.Target
	}
	return string(g.Target.Family)
}
