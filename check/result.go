// Package check answers whether a compiler changed what a function means.
//
// A Checker runs a Subject and judges each function that outside code can call
// with the cheapest test that decides it: unchanged, chosen inputs, every input,
// then a solver. Wrong is said only of a counterexample that the interpreter
// has run, and Proved only when no input, choice, bound or construct is left
// out. A difference that a caveat could have caused is Suspect, never agreement.
package check

import (
	"time"

	"github.com/irrefute/irrefute/ir"
)

// Verdict is what is known about one function.
type Verdict string

// The verdicts.
const (
	Proved      Verdict = "proved"      // refines on every input
	Bounded     Verdict = "bounded"     // proved up to the bound or approximation in Reason
	Vacuous     Verdict = "vacuous"     // the source is undefined on every input
	Tested      Verdict = "tested"      // agreed on Inputs defined inputs, with no proof
	Suspect     Verdict = "suspect"     // the two differ, but the caveat in Reason may allow that
	Wrong       Verdict = "wrong"       // there is a counterexample
	Crash       Verdict = "crash"       // the subject died, hung or wrote invalid output
	Unknown     Verdict = "unknown"     // neither a proof nor a defined run
	Unsupported Verdict = "unsupported" // uses something that is not modelled
)

// Verdicts returns every verdict: those that show agreement, strongest first, then the rest.
func Verdicts() []Verdict {
	return []Verdict{Proved, Bounded, Tested, Vacuous, Suspect, Wrong, Crash, Unknown, Unsupported}
}

// IsFinding reports whether the verdict blames the subject.
func (v Verdict) IsFinding() bool { return v == Wrong || v == Crash }

// Method is how a verdict was reached.
type Method string

// The methods.
const (
	Identical  Method = "identical"
	Sampled    Method = "sampled"
	Exhaustive Method = "exhaustive"
	SMT        Method = "smt"
	Executed   Method = "executed"
)

// Stage is a half of a compiler.
type Stage string

// The stages.
const (
	Optimizer Stage = "opt"
	Backend   Stage = "llc"
)

// Result is the judgement of one function.
type Result struct {
	Function       string          `json:"function"`
	Verdict        Verdict         `json:"verdict"`
	Method         Method          `json:"method,omitempty"`
	Reason         string          `json:"reason,omitempty"`
	Counterexample *Counterexample `json:"counterexample,omitempty"`
	// Inputs counts those on which the source was defined and the two sides agreed.
	Inputs uint64 `json:"inputs,omitempty"`
	// Blocks counts the target's, with those of the internal functions that it reaches, and
	// BlocksRun those that ran on such inputs. They are set if the verdict is Tested, except in a quick check.
	Blocks    int     `json:"blocks,omitempty"`
	BlocksRun int     `json:"blocks_run,omitempty"`
	Seconds   float64 `json:"seconds"`

	// Stage and Command say, of a finding or a suspect, which run of the subject it came from.
	Stage   Stage    `json:"stage,omitempty"`
	Command []string `json:"command,omitempty"`
	// Batched is set if a finding shows only beside the module's other functions.
	Batched bool `json:"batched,omitempty"`
	// Baseline names Options.Baseline, if that fails in the same way.
	Baseline string `json:"baseline,omitempty"`
	// Fault is set if a source file's whole program has undefined behaviour.
	Fault *Fault `json:"undefined,omitempty"`
	// Experiment is the one that gave the result, where a whole program was followed through several.
	Experiment Experiment `json:"-"`

	// Informative is set if some run gave a result that is not poison, or had a visible effect.
	Informative bool `json:"-"`
	// Undefined says where the source is undefined on some input that was tried.
	Undefined string `json:"-"`
	// Changed is set if the optimizer changed the function, or something that it reaches.
	Changed bool `json:"-"`
	// Slow is set for a crash that takes seconds to show: a hang, or memory running out.
	Slow bool `json:"-"`
	// Source is the module that the subject was given, and
	// Output what the optimizer made of it. Log is what a subject that crashed said.
	Source, Output *ir.Module `json:"-"`
	Log            string     `json:"-"`
}

// Checked reports whether there was a proof, or a defined run with something to compare.
func (r Result) Checked() bool {
	return r.Verdict == Proved || r.Verdict == Bounded || r.Verdict == Wrong || r.Verdict == Tested && r.Informative
}

func (r Result) timed(start time.Time) Result {
	r.Seconds = (time.Since(start) + time.Duration(r.Seconds*float64(time.Second))).Round(time.Microsecond).Seconds()
	return r
}
