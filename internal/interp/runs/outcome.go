package runs

import "github.com/irrefute/irrefute/ir"

// Ending is how a run or a call ended.
type Ending uint8

// The endings.
const (
	Returned Ending = iota
	Unwound
	// DidNotReturn is the end of a run in a trap, or in an external call that never came back.
	DidNotReturn
	// Undefined is undefined behaviour.
	Undefined
	// OutOfFuel is the end of a run at the limit of steps, call depth or memory.
	OutOfFuel
	// Unmodelled is the end of a run at something whose meaning is not modelled.
	Unmodelled
)

func (e Ending) String() string {
	return [...]string{"returned", "unwound", "did not return", "undefined behaviour", "out of fuel", "not modelled"}[e]
}

// Outcome is what one run did.
type Outcome struct {
	Ending Ending
	// Reason and At say why and where a run ended, unless it returned. At is
	// nil if an argument broke a promise of the function's own attributes.
	Reason string
	At     *ir.Instr
	Result []Lane
	// Memory is the final state of every writable object that the outside can see.
	Memory []ObjectState
	// Calls lists the external calls and volatile accesses, in order.
	Calls []Call
	// Landings, for a Linked program, lists the value of each landing pad that was entered.
	Landings [][]Lane
	// Choices lists the choices made, and ChoicesMatter is set if others may
	// give another outcome. Unfixed addresses and inexact results count as choices there.
	Choices       []Choice
	ChoicesMatter bool
	// MayBeUndefined is set if other choices, or a promise that is not
	// modelled, may lead to undefined behaviour or down another path.
	MayBeUndefined bool
	// Doubt, if it is set, is the caveat that makes the run one that may be undefined.
	Doubt  string
	Relied Reliance
	// Steps is the fuel that was used, and Stack the bytes of all allocas and byval copies.
	Steps int
	Stack uint64
	// Trace lists each value on the way, if it was asked for.
	Trace []TraceStep
}

// Reliance is a set of things, other than the bits of its arguments, that a run depended on.
type Reliance uint8

// What a run can rely on.
const (
	// OnCallerMemory is the contents or extent of the caller's objects or of visible globals.
	OnCallerMemory Reliance = 1 << iota
	// OnWorld is what an external call or volatile load did.
	OnWorld
	// OnInitializer is the starting value of an internal global that some code may change.
	OnInitializer
	// OnAddress is where an object lies.
	OnAddress
)

// ObjectState is the contents of one object.
type ObjectState struct {
	Object ObjectID
	Contents
	// Written is set if the run or an external call stored to the object.
	Written bool
	Freed   bool
}

// CallKind says what sort of contact with the outside a Call is.
type CallKind uint8

// The kinds of call.
const (
	// EventCall may write memory, unwind or not return; its place in the order is kept.
	EventCall CallKind = iota
	// PureCall may be dropped, merged or moved.
	PureCall
	VolatileLoad
	VolatileStore
)

// Call is an external call or a volatile access, with what the world did in reply.
type Call struct {
	Kind CallKind
	At   *ir.Instr
	// Callee is empty for a call through a pointer to unknown code, which is
	// then the first of Args. A volatile access has its address there, and then the value stored.
	Callee string
	Args   []Lane
	// Memory, for an EventCall, is what the callee could read of the objects that had been written.
	Memory []ObjectState
	Reply
}

// TraceStep is one value that a run computed, or one instruction without a result.
type TraceStep struct {
	At *ir.Instr
	// Depth is the number of calls between the entry function and At.
	Depth int
	Value []Lane
}
