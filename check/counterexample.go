package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/check/internal/inputs"
	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/compare"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
)

// Check names the part of refinement that failed.
type Check string

// Counterexample is an input on which two sides differ, written for a person.
type Counterexample struct {
	// Check is "undefined behaviour", "calls", "poison", "value", "memory" or "interface".
	Check  Check  `json:"check"`
	Detail string `json:"detail"`
	// Inputs has a line for each argument, and for the memory and external calls that were set up.
	Inputs []string `json:"inputs"`
	VScale int      `json:"vscale,omitempty"`
	// Undef is set if the input has undef in it.
	Undef bool `json:"undef,omitempty"`
	// Whole is set if the two sides were run as whole programs.
	Whole  bool `json:"whole,omitempty"`
	Source Run  `json:"source"`
	Target Run  `json:"target"`
	// Difference is the same in the interpreter's terms. It is not stored.
	Difference *compare.Difference `json:"-"`
}

// StartsWithPoison reports whether the caller or a callee has put poison in memory. LLVM knowingly
// spreads that when it turns a memcpy into a load and a store.
func (c *Counterexample) StartsWithPoison() bool {
	if c.Difference == nil {
		return false
	}
	in := c.Difference.Input
	return slices.ContainsFunc(in.Objects, func(o runs.Object) bool { return slices.Contains(o.Poison, true) }) ||
		slices.ContainsFunc(in.Globals, func(g runs.GlobalInput) bool { return slices.Contains(g.Poison, true) }) ||
		slices.ContainsFunc(in.World.Replies, func(r runs.Reply) bool {
			return slices.ContainsFunc(r.Writes, func(w runs.Write) bool { return slices.Contains(w.Poison, true) })
		})
}

// Run is what one side did.
type Run struct {
	Outcome string `json:"outcome"`
	Trace   []Step `json:"trace,omitempty"`
}

// Step is one instruction that ran. A step without an instruction stands for
// the middle of a long run, and Value says how many were left out.
type Step struct {
	Instruction string `json:"instruction,omitempty"`
	Value       string `json:"value,omitempty"`
	Depth       int    `json:"depth,omitempty"` // of calls
}

// A trace keeps its first and its last traceEnds steps.
const traceEnds = 40

// explain writes a difference down. Where the target was machine code, source
// is passed for it too.
func explain(source, target *interp.Program, d *compare.Difference) *Counterexample {
	return &Counterexample{
		Check:  Check(d.Check.String()),
		Detail: d.Detail,
		Inputs: append([]string{}, source.Describe(d.Input)...),
		Undef:  inputs.HasUndef(d.Input),
		Source: NewRun(source, d.Source),
		Target: NewRun(target, d.Target),

		Difference: d,
	}
}

// NewRun writes down an outcome of the program.
func NewRun(p *interp.Program, o *runs.Outcome) Run {
	run := Run{Outcome: p.Summarize(o)}
	names := map[*ir.Function]*asm.Scope{}
	for i, step := range o.Trace {
		if left := len(o.Trace) - 2*traceEnds; left > 1 && i >= traceEnds && i < traceEnds+left {
			if i == traceEnds {
				run.Trace = append(run.Trace, Step{Value: fmt.Sprintf("%d more steps", left)})
			}
			continue
		}
		f := step.At.Parent().Parent()
		if names[f] == nil {
			names[f] = asm.Names(f)
		}
		text := Step{Instruction: strings.Join(strings.Fields(names[f].Instr(step.At)), " "), Depth: step.Depth}
		if len(step.Value) > 0 {
			text.Value = p.Format(step.At.Type(), step.Value)
		}
		run.Trace = append(run.Trace, text)
	}
	return run
}

// String lays the counterexample out on several lines.
func (c *Counterexample) String() string {
	var b strings.Builder
	lines := slices.Clone(c.Inputs)
	if c.VScale != 0 {
		lines = append(lines, fmt.Sprintf("vscale = %d", c.VScale))
	}
	if len(lines) > 0 {
		fmt.Fprintf(&b, "input:\n  %s\n", strings.Join(lines, "\n  "))
	}
	fmt.Fprintf(&b, "source:\n%vtarget:\n%vdifference (%s): %s\n", c.Source, c.Target, c.Check, c.Detail)
	return b.String()
}

// String lays the run out, indented, with each value beside its instruction.
func (r Run) String() string {
	const widest, deepest = 60, 8
	lead := func(s Step) string { return strings.Repeat("  ", min(s.Depth, deepest)) + s.Instruction }
	width := 0
	for _, step := range r.Trace {
		if n := len(lead(step)); step.Value != "" && n <= widest {
			width = max(width, n)
		}
	}
	var b strings.Builder
	for _, step := range r.Trace {
		if step.Value == "" {
			fmt.Fprintf(&b, "  %s\n", lead(step))
		} else {
			fmt.Fprintf(&b, "  %-*s  ; %s\n", width, lead(step), step.Value)
		}
	}
	fmt.Fprintf(&b, "  => %s\n", r.Outcome)
	return b.String()
}

// undefinedAt says why and where a run was undefined; otherwise, if it took other choices, just why.
func undefinedAt(o *runs.Outcome, why string) string {
	if o.Ending != runs.Undefined || o.At == nil {
		return why
	}
	f := o.At.Parent().Parent()
	where := fmt.Sprintf("%s at `%s` in @%s", o.Reason, strings.Join(strings.Fields(asm.Names(f).Instr(o.At)), " "), f.Name)
	if o.At.Line != 0 {
		where += fmt.Sprintf(", line %d", o.At.Line)
	}
	return where
}
