package reports

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/text"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/reports/internal/cause"
)

// Signature labels a finding in a way that its variants mostly share. Only a known-issues
// file of format 1, and a finding that is not yet reduced, have nothing better. It is written as one word, such as "wrong:instcombine:+ashr,sdiv".
type Signature struct {
	Verdict check.Verdict
	// Place is the pass at fault, else the pipeline or the family of targets.
	Place string
	// Traits, sorted, are the kinds of instruction and flag that the pass changed,
	// or for a backend those in the reduced case. A crash has one: where it died.
	Traits []string
}

// IsZero reports whether there is no signature.
func (s Signature) IsZero() bool { return s.Verdict == "" }

func (s Signature) String() string {
	return string(s.Verdict) + ":" + s.Place + ":" + strings.Join(s.Traits, ",")
}

// MarshalText writes the signature as one word.
func (s Signature) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads what MarshalText wrote.
func (s *Signature) UnmarshalText(text []byte) error {
	parts := strings.Split(string(text), ":")
	if len(parts) != 3 || !check.Verdict(parts[0]).IsFinding() {
		return fmt.Errorf("%.80q is not a signature, which looks like wrong:instcombine:add,add.nsw", text)
	}
	*s = Signature{check.Verdict(parts[0]), parts[1], slices.Sorted(strings.FieldsFuncSeq(parts[2], func(r rune) bool { return r == ',' }))}
	return nil
}

// likeness is the share of the traits of either signature that both have.
func (s Signature) likeness(other Signature) float64 {
	if s.Verdict != other.Verdict || s.Place != other.Place {
		return 0
	}
	shared := 0
	for _, trait := range s.Traits {
		if _, ok := slices.BinarySearch(other.Traits, trait); ok {
			shared++
		}
	}
	return float64(shared+1) / float64(len(s.Traits)+len(other.Traits)-shared+1)
}

// sameCause is the likeness from which two findings are taken to have one cause.
const sameCause = 0.7

// SameCause reports whether two signatures are alike enough to have one cause.
func (s Signature) SameCause(other Signature) bool { return s.likeness(other) >= sameCause }

// place names what is to blame in an experiment of one stage, given the pass at fault if that is known.
func place(e check.Experiment, pass string) string {
	if e.Target == "" {
		return cmp.Or(pass, e.Passes)
	}
	return family(e) + selector(e)
}

// selector returns the switch that asks for an instruction selector, if there is one. Each is a compiler of its own.
func selector(e check.Experiment) (switches string) {
	for _, name := range []string{"-global-isel", "-fast-isel"} {
		if slices.Contains(e.LLCArgs, name) {
			switches += name
		}
	}
	return switches
}

// newSignature describes a reduced result.
func newSignature(place string, r check.Result) Signature {
	s, source := Signature{Verdict: r.Verdict, Place: text.Word(place)}, r.Source.Function(r.Function)
	switch {
	case r.Verdict == check.Crash:
		s.Traits = []string{check.CrashSite(r)}
	case r.Output != nil && r.Stage != check.Backend:
		s.Traits = rewrite(source, r.Output.Function(r.Function))
	default:
		s.Traits = slices.Sorted(maps.Keys(cause.Kinds(source)))
	}
	if len(s.Traits) == 0 { // It only passes a value on.
		s.Traits = cause.Types(source)
	}
	return s
}

// rewrite names what a pass took away, and after a "+" what it brought in.
// What it left alone is only the scaffolding that makes the fault visible, and
// varies from one variant to the next. So does the arithmetic that a pass moves
// or copies when it changes the control flow.
func rewrite(source, target *ir.Function) []string {
	var changed, flow []string
	before, after := cause.Kinds(source), cause.Kinds(target)
	all := maps.Clone(before)
	maps.Copy(all, after)
	for _, kind := range slices.Sorted(maps.Keys(all)) {
		trait := kind
		if after[kind] > before[kind] {
			trait = "+" + kind
		}
		operation, _, flagged := strings.Cut(kind, ".")
		// A flag that goes with its instruction says nothing more; one that outlives it does.
		if before[kind] == after[kind] || flagged && after[kind] == 0 && after[operation] < before[operation] {
			continue
		}
		if changed = append(changed, trait); slices.Contains([]string{"br", "switch", "phi", "call", "invoke"}, kind) {
			flow = append(flow, trait)
		}
	}
	if flow != nil {
		changed = flow
	}
	if changed == nil {
		changed = cause.Of(source, target).Swaps
	}
	if changed == nil {
		// It changed only operands or types.
		changed = slices.Collect(maps.Keys(before))
	}
	slices.Sort(changed)
	return changed
}
