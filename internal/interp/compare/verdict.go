package compare

import (
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/internal/meaning"
)

// Verdict is what comparing two functions on one input showed.
type Verdict uint8

// The verdicts.
const (
	// Inconclusive shows nothing.
	Inconclusive Verdict = iota
	// Agrees holds for every choice of the target.
	Agrees
	// AgreesOnTried holds for the choices that were tried, or up to something that is not modelled.
	AgreesOnTried
	// SourceUndefined means that the source has undefined behaviour under some choice.
	SourceUndefined
	// Differs means that no choice of the source gives what the target gave.
	Differs
	// Suspect is Differs, but for a caveat that could have caused the difference.
	Suspect
	// Unmatched is Differs as far as the source's choices were tried. Only an Insistent pair says so.
	Unmatched
)

func (v Verdict) String() string {
	return [...]string{"inconclusive", "agrees", "agrees on the choices tried", "source undefined", "differs", "suspect", "unmatched"}[v]
}

// Check names one part of refinement.
type Check uint8

// The checks, in the order in which they are made.
const (
	NoCheck Check = iota
	CheckUndefined
	CheckCalls
	CheckPoison
	CheckValue
	CheckMemory
	// CheckInterface is of what callers and other modules count on.
	CheckInterface
)

func (c Check) String() string {
	return [...]string{"", "undefined behaviour", "calls", "poison", "value", "memory", "interface"}[c]
}

// Result is the answer to a comparison on one input.
type Result struct {
	Verdict Verdict
	// Reason says why the verdict is Inconclusive, AgreesOnTried or SourceUndefined.
	Reason string
	// Steered is set for an Inconclusive difference in values that are known, on a path that hangs on some that are not.
	Steered bool
	// Informative is set if the source gave a result that is not all poison, or had a visible effect.
	Informative bool
	// Relied is what either side depended on. If it is empty, Agrees and
	// SourceUndefined hold for these arguments whatever the memory and the world are.
	Relied runs.Reliance
	// Difference is set if the verdict is Differs, Suspect or Unmatched, and Caveat if it is Suspect.
	Difference *Difference
	Caveat     meaning.Caveat
}

// Difference is a counterexample.
type Difference struct {
	Check Check
	// Detail says where the two differ and how, for a person.
	Detail string
	// Input is the one that was given, or a copy in which an external call
	// unwinds or does not return, if it takes that to show the difference.
	Input *runs.Input
	// Source and Target have traces. Target.Choices are the choices that show the difference.
	Source, Target *runs.Outcome
}
