package interp

import (
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// Flow says how one run used its input: what it read, what it computed from
// that, and what it compared. It is a guide to the next input, and no verdict
// rests on it, so it may be incomplete or inexact.
type Flow struct {
	Ending runs.Ending
	Reads  []Read
	// Terms[0] stands for all that does not come from the input. Operands come before their users.
	Terms  []Term
	Forks  []Fork
	Events []Event
	// Fault is the instruction at which the run was undefined or met a limit, if
	// that is known. Operands are its own, and for a load then the value that it read.
	Fault    *ir.Instr
	Operands []Traced

	machine *Machine
}

// Traced is up to 64 bits of a value, and how it came from the input.
type Traced struct {
	// Bits, for a pointer, is its address.
	Bits uint64
	// Term is an index into Flow.Terms.
	Term int32
	// object is the origin of the object that it points into, or 0.
	object uint16
}

// Term is a read of the input, or one operation on what came from there.
type Term struct {
	// Op is 0 for a read. An operation without a second operand has only X. That of
	// GetElementPtr adds the offset Y. Load and Call depend on their operands in some other way.
	Op   ir.Opcode
	Pred ir.Predicate
	// Width is that of the result, and From that of X.
	Width, From uint8
	// Read is an index into Flow.Reads.
	Read int32
	X, Y Traced
	// Result is what the operation gave, or but for poison would have given.
	Result Traced
}

// Part names a part of an Input.
type Part uint8

// The parts.
const (
	// InArgs is lane At of the arguments.
	InArgs Part = iota
	// InMemory is what Object holds at offset At.
	InMemory
	// InResult is lane At of the result of the event numbered Event.
	InResult
	// InWrites is what that event leaves at offset At from the argument that Object names.
	InWrites
)

// Place is where in an Input a value is given.
type Place struct {
	Part      Part
	Object    runs.ObjectID
	Event, At int
}

// Read is one scalar that a run took from its input.
type Read struct {
	Place
	Type *ir.Type
	// Blank is set if it was undef or poison.
	Blank bool
}

// Fork is one run of an instruction that can go several ways. The ways of a
// program are numbered, and this instruction's are First to First+Ways-1. They are:
// for a switch its successors; for an ordered icmp less, equal and greater; for
// any other icmp unequal and equal; for the rest false and true.
type Fork struct {
	At                 *ir.Instr
	First, Ways, Taken int32
	X, Y               Traced
}

// Event is an external call that took a Reply.
type Event struct {
	runs.Reply
	At        *ir.Instr
	MayUnwind bool
}

// IsPointer reports whether the value points into an object.
func (v Traced) IsPointer() bool { return v.object != 0 }

// Locate returns a pointer as an object and an offset of 64 bits, with the size of that object.
func (f *Flow) Locate(v Traced) (pointer runs.Lane, size uint64) {
	if !v.IsPointer() {
		return runs.Lane{Bits: num.FromUint(64, v.Bits)}, 0
	}
	m := f.machine
	o := m.Object(v.object)
	return runs.Lane{Bits: num.FromUint(64, v.Bits-o.Base), Object: m.Identify(o)}, o.Size
}
