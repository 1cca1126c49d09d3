// Package prove proves rewrite rules: for all widths at once where it can, and
// instance by instance with the oracle of package check.
//
// A rule is Proved only if every instance that was asked for is, and some values
// meet its precondition. A result lists the instances that it speaks for, and
// claims no others unless it has AllWidths.
package prove

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/combine/rules"
	"github.com/irrefute/irrefute/internal/text"
	"github.com/irrefute/irrefute/ir/asm"
)

// Result is the judgement of one rule.
type Result struct {
	File    string        `json:"file"`
	Line    int           `json:"line"`
	Rule    string        `json:"rule"`
	Family  string        `json:"family"`
	Verdict check.Verdict `json:"verdict"`
	// Method is the one that decided most instances, or that found the counterexample.
	Method check.Method `json:"method,omitempty"`
	Reason string       `json:"reason,omitempty"`
	// Declared is set if the rule is Bounded in just the way that its file says.
	Declared bool `json:"declared,omitempty"`

	// AllWidths is set if the rule is Proved, and one proof covers every integer
	// width. AllWidthsBy lists that proof's methods.
	AllWidths   bool           `json:"all_widths,omitempty"`
	AllWidthsBy []check.Method `json:"all_widths_by,omitempty"`
	// NotAllWidths says why a rule that passed has no such proof.
	NotAllWidths string `json:"not_all_widths,omitempty"`

	// Instance is the smallest that is wrong, and Pair its @src and @tgt as a file.
	Instance       string                `json:"instance,omitempty"`
	Pair           string                `json:"pair,omitempty"`
	Counterexample *check.Counterexample `json:"counterexample,omitempty"`

	Groups []Group `json:"instances,omitempty"`
	// SmallFormats counts the instances at formats that LLVM lacks, each of which
	// was tried on every input.
	SmallFormats int `json:"small_formats,omitempty"`
	// FailsSmall is set if one of those has a counterexample.
	FailsSmall bool `json:"fails_at_small_formats,omitempty"`

	Cached  bool    `json:"cached,omitempty"`
	Seconds float64 `json:"seconds"`

	open string // the smallest instance that was not decided
}

// Group is the instances that got one verdict by one method.
type Group struct {
	Verdict   check.Verdict `json:"verdict"`
	Method    check.Method  `json:"method,omitempty"`
	Instances []string      `json:"types"`
}

// Passed reports whether the rule is proved, or bounded as it declares.
func (r Result) Passed() bool { return r.Verdict == check.Proved || r.Declared }

// Requirement is the least that a result must be. The zero value asks that it has Passed.
type Requirement string

// The stricter requirements.
const (
	RequireProved    Requirement = "proved"
	RequireAllWidths Requirement = "all-widths"
)

// Meets reports whether the result is as good as is required. None meets an unknown requirement.
func (r Result) Meets(least Requirement) bool {
	return map[Requirement]bool{"": r.Passed(), RequireProved: r.Verdict == check.Proved, RequireAllWidths: r.AllWidths}[least]
}

// Scope says for which widths a rule that passed holds, and by which methods or why not for all.
func (r Result) Scope() string {
	if !r.AllWidths {
		return "only at the types that were tried: " + r.NotAllWidths
	}
	var methods []string
	for _, m := range r.AllWidthsBy {
		methods = append(methods, string(m))
	}
	return "for all widths (" + strings.Join(methods, ", ") + ")"
}

func (r *Result) add(instance string, verdict check.Verdict, method check.Method) {
	i := slices.IndexFunc(r.Groups, func(g Group) bool { return g.Verdict == verdict && g.Method == method })
	if i < 0 {
		i, r.Groups = len(r.Groups), append(r.Groups, Group{Verdict: verdict, Method: method})
	}
	r.Groups[i].Instances = append(r.Groups[i].Instances, instance)
}

// refute makes r wrong, by the outcome of one instance.
func (r *Result) refute(in rules.Instance, o check.Result) {
	r.Verdict, r.Method, r.Reason, r.Declared = check.Wrong, o.Method, "", false
	r.Instance, r.Counterexample = in.String(), o.Counterexample
	r.Pair = fmt.Sprintf("; %s at %s\n%s", in.Rule().Name(), cmp.Or(in.String(), "its only types"), asm.Print(in.Obligation()))
}

func (r *Result) sortGroups() {
	slices.SortStableFunc(r.Groups, func(x, y Group) int { return cmp.Compare(len(y.Instances), len(x.Instances)) })
}

// String names the verdict and the method.
func (g Group) String() string {
	if g.Method == "" {
		return string(g.Verdict)
	}
	return fmt.Sprintf("%s (%s)", g.Verdict, g.Method)
}

// String gives the verdict on one line, and any counterexample below it.
func (r Result) String() string {
	if r.Counterexample != nil {
		return fmt.Sprintf("wrong (%s) at %s\n%s\n%s", r.Counterexample.Check, cmp.Or(r.Instance, "its only types"),
			text.Indent(r.Counterexample.String(), "  "), text.Indent(strings.TrimSpace(r.Pair+r.Reason), "  "))
	}
	var parts []string
	for _, g := range r.Groups {
		parts = append(parts, fmt.Sprintf("%d %s", len(g.Instances), g))
	}
	if r.SmallFormats > 0 {
		parts = append(parts, fmt.Sprintf("%d at small formats (exhaustive)", r.SmallFormats))
	}
	line := string(r.Verdict)
	if parts != nil {
		line += " [" + strings.Join(parts, ", ") + "]"
	}
	if r.Reason != "" {
		line += ": " + r.Reason
	} else if r.Verdict == check.Proved {
		line += " " + r.Scope()
	}
	return line
}
