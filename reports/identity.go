package reports

import (
	"regexp"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/reports/internal/cause"
)

// identity is the evidence of a finding's reduced case.
type identity struct {
	*cause.Evidence
	symptom symptom
}

// symptom is how a fault shows: as a wrong value, as poison, by what is undefined in the target, or by where the subject died.
type symptom string

const (
	wrongValue  symptom = "value"
	wrongPoison symptom = "poison"
)

var (
	mentionsPoison = regexp.MustCompile(`\b(?:poison|undef)\b`)
	// What varies is a register or an address. A trap is only one of the ways in which a wrong value shows.
	undefinedFor = regexp.MustCompile(`^the target is undefined: (?:the machine code (?:traps|calls).*|([^:]*))`)
	particulars  = regexp.MustCompile(`register \S+| at 0x\w+|\d+|[%@]\S+`)
)

// needsPoison reports whether a difference takes poison or undef, in the input or in what either side gives.
func needsPoison(c *check.Counterexample) bool {
	return c.Undef || c.Check == "poison" || mentionsPoison.MatchString(c.Detail) || slices.ContainsFunc(c.Inputs, mentionsPoison.MatchString)
}

func symptomOf(c *check.Counterexample, signature Signature) symptom {
	switch {
	case c == nil:
		return symptom(strings.Join(signature.Traits, ","))
	case needsPoison(c):
		return wrongPoison
	}
	if match := undefinedFor.FindStringSubmatch(c.Detail); match != nil && match[1] != "" {
		return symptom(strings.Join(strings.Fields(particulars.ReplaceAllString(match[1], "")), " "))
	}
	return wrongValue
}

// identify notes the evidence of a source and its output, which may be nil.
func (f *Finding) identify(source, output *ir.Module) {
	_, name := f.reduced()
	var target *ir.Function
	if output != nil && f.Verdict == check.Wrong {
		target = output.Function(name)
	}
	if f.identity = (identity{}); source.Function(name) != nil {
		f.identity = identity{cause.Of(source.Function(name), target), symptomOf(f.Counterexample, f.Signature)}
		f.identity.Conditions = conditionsOf(source.Function(name), f.Experiment)
	}
}

// conditionsOf leaves out one that says little: an optimizer treats half as any float, and a fault is only easier to see in it.
func conditionsOf(source *ir.Function, e check.Experiment) []string {
	return slices.DeleteFunc(cause.Conditions(source), func(condition string) bool { return condition == cause.Half && e.Target == "" })
}

// hasEvidence reports whether the finding's cause can be compared with another's. A crash names its place before it is reduced.
func (f *Finding) hasEvidence() bool {
	return f.identity.Evidence != nil && (f.Triage != nil || f.Verdict == check.Crash && !f.Signature.IsZero())
}

// looksLike reports whether other shows the fault of f, wherever each of them was found.
func (f *Finding) looksLike(other *Finding) bool {
	own, theirs := f.identity, other.identity
	switch {
	case !f.hasEvidence() || !other.hasEvidence() || f.Verdict != other.Verdict || own.symptom != theirs.symptom || contradict(f, other):
		return false
	case f.Target != "" && selector(f.experiment()) != selector(other.experiment()) && f.Triage != nil && other.Triage != nil:
		return false
	case f.Verdict == check.Crash:
		return !isVague.MatchString(string(own.symptom)) || own.MayHold(theirs.Evidence)
	case f.Target != "" && own.symptom != wrongValue && own.symptom != wrongPoison:
		return other.Target != "" // Few faults break one and the same rule of a calling convention.
	}
	return own.Explains(theirs.Evidence)
}

func (f *Finding) experiment() check.Experiment {
	e, _ := f.reduced()
	return e
}

// distance counts the differences in the evidence of two findings.
func (f *Finding) distance(other *Finding) int {
	if !f.hasEvidence() || !other.hasEvidence() {
		return 0
	}
	n := f.identity.Distance(other.identity.Evidence)
	if f.Signature.Place != other.Signature.Place {
		n += 3
	}
	return n
}

// isVague matches the sites of a crash that many faults share.
var isVague = regexp.MustCompile(`did_not_finish|Broken_|Do_not_know|^in_pass|out_of_memory|^$`)

// SameCause reports whether two findings seem to show one bug. f should be the smaller.
func (f *Finding) SameCause(other *Finding) bool {
	if !f.hasEvidence() || !other.hasEvidence() {
		return f.Signature.SameCause(other.Signature) && !contradict(f, other)
	}
	return f.Signature.Place == other.Signature.Place && (f.looksLike(other) || other.looksLike(f))
}

// contradict reports whether two findings cannot have one cause: they are faults of
// different compilers, one came with a patch, or the releases tell them apart.
func contradict(a, b *Finding) bool {
	if a.isOfLLVM() != b.isOfLLVM() || a.Subject == b.Subject && a.Baseline != b.Baseline {
		return true
	}
	if a.Triage == nil || b.Triage == nil {
		return false
	}
	// A fix has cured one and not the other.
	outlives := func(a, b *Triage) bool {
		return len(b.WrongIn) > 0 && slices.ContainsFunc(a.WrongIn, func(r ir.Release) bool {
			return r > slices.Max(b.WrongIn) && slices.Contains(b.RightIn, r)
		})
	}
	// One has come with its own release, and the other is older.
	newer := func(a, b *Triage) bool {
		return len(a.WrongIn) == 1 && slices.ContainsFunc(b.WrongIn, func(r ir.Release) bool { return slices.Contains(a.RightIn, r) })
	}
	return a.Triage.StockIsRight != b.Triage.StockIsRight || outlives(a.Triage, b.Triage) || outlives(b.Triage, a.Triage) || newer(a.Triage, b.Triage) || newer(b.Triage, a.Triage)
}

func (f *Finding) isOfLLVM() bool { return strings.HasPrefix(f.Subject, "LLVM") }

// Sketch is what can be told of a finding before it is reduced.
type Sketch struct {
	// Signature is about right for a crash, and for a miscompile of a small function.
	Signature Signature
	// Size counts the instructions that the function reaches.
	Size int

	baseline   string
	experiment check.Experiment
	evidence   *cause.Evidence
}

// NewSketch describes a result of an experiment.
func NewSketch(e check.Experiment, r check.Result) *Sketch {
	e = e.Only(r.Stage)
	source := r.Source.Function(r.Function)
	s := &Sketch{Signature: newSignature(place(e, ""), r), baseline: r.Baseline, experiment: e, evidence: cause.Of(source, nil)}
	for _, reached := range ir.Reach(source) {
		if f, ok := reached.(*ir.Function); ok {
			s.Size += f.Size()
		}
	}
	return s
}

// Sketch describes a stored finding that is yet to be reduced, and says whether it is a hang. It is nil if the finding cannot be read.
func (f *Finding) Sketch() (s *Sketch, slow bool) {
	m, err := asm.Parse(string(originalFile), f.file(originalFile))
	if err != nil || m.Function(f.Function) == nil {
		return nil, false
	}
	f.load()
	r := check.Result{Function: f.Function, Verdict: f.Verdict, Stage: f.Stage, Reason: f.Reason, Log: string(f.file(logFile)), Source: m, Baseline: f.Baseline}
	return NewSketch(f.Experiment, r), strings.Contains(f.Reason, "did not finish") || strings.Contains(r.Log, "out of memory")
}

// Resembles reports whether a sketch could be of another case of this finding: a crash, or a reduced miscompile.
func (f *Finding) Resembles(c *Sketch) bool {
	e := c.experiment
	switch {
	case c.Signature.Verdict != f.Verdict || family(e) != family(f.Experiment) || c.baseline != f.Baseline:
		return false
	case f.Verdict == check.Crash:
		return slices.Equal(f.Signature.Traits, c.Signature.Traits)
	case !f.hasEvidence():
		return false
	}
	return hasArguments(e, f.Triage.Experiment) && f.identity.MayHold(c.evidence)
}

// Particulars counts what a sketch must have to resemble the finding.
func (f *Finding) Particulars() int {
	if !f.hasEvidence() || f.Verdict == check.Crash {
		return 0
	}
	return len(f.identity.Core()) + len(f.identity.Conditions)
}

// hasArguments reports whether an experiment has the switches, such as -global-isel, that a reduced one needs.
func hasArguments(e, reduced check.Experiment) bool {
	return !slices.ContainsFunc(reduced.LLCArgs, func(arg string) bool { return !strings.Contains(arg, "=") && !slices.Contains(e.LLCArgs, arg) })
}

// family names the targets that share a backend.
func family(e check.Experiment) string {
	g, err := e.Codegen()
	if err != nil {
		return e.Target
	}
	return string(g.Target.Family)
}
