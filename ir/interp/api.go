// Package interp runs LLVM IR, and decides on given inputs whether one function refines another.
package interp

import (
	"context"

	"github.com/irrefute/irrefute/ir"
)

// Options are the parameters of the semantics and the limits of a run. Zero means the default.
type Options struct {
	// Release is the one whose Language Reference applies; by default the newest.
	Release ir.Release
	// VScale is the value of vscale; by default the least that the function's vscale_range allows.
	VScale int
	// Fuel is the number of steps, Depth that of nested calls, and Memory that of bytes touched.
	Fuel, Depth, Memory int
}

// UnsupportedError names a construct that is not modelled.
type UnsupportedError struct{ What string }

func (e *UnsupportedError) Error() string { return "unsupported: " + e.What }

// Program is a compiled function with all that it reaches. It belongs to one goroutine at a time.
type Program struct{}

// Needs says what an Input for a program should hold.
type Needs struct {
	// Params has the scalar type of each lane of each parameter, and Result those of the result.
	Params [][]*ir.Type
	Result []*ir.Type
	// Globals are the variables reached; Inputs are those among them whose contents are an input.
	Globals, Inputs []*ir.Global
	// Functions are the definitions reached, the entry first; Externals are the declarations that the World plays.
	Functions, Externals []*ir.Function
	// LoadsPointers is set if the caller's objects should hold pointers.
	LoadsPointers bool
	// Scalable is set if the meaning depends on Options.VScale.
	Scalable bool
}

// Compile prepares f to be run. Its error is an *UnsupportedError.
func Compile(f *ir.Function, o Options) (*Program, error) {
	return nil, &UnsupportedError{What: "everything"}
}

// Needs says what an Input should hold.
func (p *Program) Needs() Needs { return Needs{} }

// Run runs the program once, making the given choices, and the plainest ones elsewhere.
func (p *Program) Run(in *Input, choices ...Choice) *Outcome { return nil }

// Trace is Run, and also records each value on the way.
func (p *Program) Trace(in *Input, choices ...Choice) *Outcome { return nil }

// Admits decides whether the program could have done what machine code was
// seen to do. Of seen it reads Ending (Undefined for a fault), Reason, Result,
// Memory (objects that are left out are not compared) and the Callee and Args
// of the Calls of kind EventCall. Pointers may be bare addresses.
func (p *Program) Admits(in *Input, seen *Outcome) Result { return Result{} }

// ParseInput reads arguments as people write them, such as "1, -2.5, <1, poison>, null".
func (p *Program) ParseInput(args string) (*Input, error) { return nil, nil }

// Format writes the lanes of a value of type t for a person.
func (p *Program) Format(t *ir.Type, lanes []Lane) string { return "" }

// Describe lists an input for a person, a line for each argument, object, global and reply.
func (p *Program) Describe(in *Input) []string { return nil }

// Summarize says in one line how a run ended, with its result.
func (p *Program) Summarize(o *Outcome) string { return "" }

// Pair compares a source program with a target. It belongs to one goroutine at a time.
type Pair struct {
	// Budget is the most runs that one comparison spends on trying choices.
	Budget int
}

// NewPair prepares a comparison. Its error is an *UnsupportedError, as when the signatures differ.
func NewPair(source, target *Program) (*Pair, error) { return nil, nil }

// Compare decides whether the target refines the source on one input. The
// target's first run makes the given choices.
func (p *Pair) Compare(in *Input, choices ...Choice) Result { return Result{} }

// Space returns how many inputs Exhaust would try and a rough cost of that in
// nanoseconds, or false if the arguments cannot be enumerated.
func (p *Pair) Space() (inputs, nanoseconds uint64, ok bool) { return 0, 0, false }

// Sweep is the answer to a comparison on every input.
type Sweep struct {
	// Result is Differs with the first counterexample; Agrees, which is a proof;
	// SourceUndefined if that is so on every input; or else AgreesOnTried or
	// Inconclusive, with the reason why the sweep stopped short of a proof.
	Result
	// Defined counts the inputs tried on which the source was defined and the two agreed.
	Defined uint64
}

// Exhaust compares on every value of every argument lane, poison included, and
// undef too if that is asked for. It stops as soon as a proof is out of reach.
func (p *Pair) Exhaust(ctx context.Context, undef bool) Sweep { return Sweep{} }
