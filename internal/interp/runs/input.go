package runs

import (
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// State says whether a lane holds a value.
type State uint8

// The states of a lane.
const (
	Defined State = iota
	Poison
	Undef
)

// Lane is one scalar. A value of any type is a list of lanes: the elements of
// its vectors, arrays and structs, in order, without padding.
type Lane struct {
	State State
	// Bits is the integer, the float's encoding, or a pointer's offset into
	// Object. With no Object, it is the pointer's address: null is zero.
	Bits   num.Int
	Object ObjectID
	// Loose, in an Outcome, is set if other choices may give other bits or poison.
	Loose bool
}

// ObjectKind says who made an object.
type ObjectKind uint8

// The kinds of object.
const (
	NoObject ObjectKind = iota
	// CallerObject is Input.Objects[Index].
	CallerObject
	// GlobalObject is the global variable or function called Name.
	GlobalObject
	// LocalObject is an alloca or heap block of the run. Index counts them from
	// 0 in the order in which the outside first saw them; it is -1 if it has not.
	LocalObject
	// WorldObject was made up from the seed, as the result of an external call.
	WorldObject
	// ArgumentObject, in a Reply or an Answer, is what the call's argument lane Index
	// points to. Offsets into it count from that pointer.
	ArgumentObject
)

// ObjectID names an object in the same way in every run. The zero value is no object.
type ObjectID struct {
	Kind  ObjectKind
	Index int
	Name  string
}

// Contents is a stretch of memory. Poison and Undef may be shorter than Bytes.
type Contents struct {
	Bytes  []byte
	Poison []bool
	// Undef has, for each byte, the bits that may be anything.
	Undef []byte
	// Pointers lie over Bytes.
	Pointers []StoredPointer
}

// StoredPointer is a pointer in memory, Size bytes long, at offset At.
type StoredPointer struct {
	At, Size int
	Pointer  Lane
}

// Object is memory that the caller owns. Bytes past the end of Contents are zero.
type Object struct {
	Size  int
	Align int
	// Address, unless zero, fixes where the object lies. Null puts it at address zero.
	Address uint64
	Null    bool
	Contents
}

// GlobalInput says how a global variable starts.
type GlobalInput struct {
	Name string
	// Address, unless zero, fixes where the global (or function) lies.
	Address uint64
	// Null puts it at address zero. One that is extern_weak is then not there at all.
	Null bool
	// Contents replaces the first bytes of a global whose contents are an input.
	Contents
}

// Input is all that a run depends on, apart from its own choices. A run does not change it.
type Input struct {
	// Args holds the lanes of all arguments, one after another.
	Args    []Lane
	Objects []Object
	// Globals that are not listed start at their initializer, or at bytes drawn
	// from World.Seed if they have none.
	Globals []GlobalInput
	World   World
}

// World is what external functions do. Whatever it does not spell out is drawn
// from Seed, within what the attributes of the call allow.
type World struct {
	Seed uint64
	// Tame keeps calls without a Reply from unwinding, and from returning
	// pointers to anything but the caller's objects where those will do.
	// Passive does so too, and also keeps them from writing memory.
	Tame, Passive bool
	// Throws lets the calls of a world that is only tame unwind after all.
	Throws bool
	// Undef lets results that are drawn be undef.
	Undef bool
	// Replies are what the calls do that may write, unwind or not return, in order.
	Replies []Reply
	// Answers are the results of the other calls.
	Answers []Answer
	// Cut, unless it is Returned, is how the event numbered CutAt ends, whatever its reply says.
	Cut   Ending
	CutAt int
}

// Reply is what one external call does.
type Reply struct {
	// To, unless empty, is the only callee that the reply suits. Replies that do not suit are passed over.
	To string
	// Ending is Returned, Unwound or DidNotReturn.
	Ending Ending
	// Misses, unless zero, seeds which types an exception does not have. Otherwise it has them all.
	Misses uint64
	// Result, if it has not as many lanes as the call's type, is drawn from the seed.
	Result []Lane
	Writes []Write
	Frees  []ObjectID
}

// Write replaces bytes of an object, from offset At.
type Write struct {
	Object ObjectID
	At     int
	Contents
}

// Answer is the result of a call that is not an event. Several answers with
// equal Callee and Args go to the states of memory in which such a call is
// made, in the order in which they first come up, the source's before the target's.
type Answer struct {
	Callee string
	Args   []Lane
	Result []Lane
}

// ResultOperand is the Operand of a Choice that concerns an instruction's result.
const ResultOperand = -1

// Choice fixes one thing that the semantics leaves open: what an undef operand
// or a zero under nsz is read as, or what a freeze, a NaN result, a minnum, a
// fmuladd or a weak cmpxchg gives. Bits that are not allowed there are ignored.
type Choice struct {
	At *ir.Instr
	// Visit is how many times At has run before.
	Visit int
	// Operand is an index into At's operands, or ResultOperand.
	Operand int
	Lane    int
	Bits    num.Int
}
