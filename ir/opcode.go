package ir

import "iter"

// Opcode is the operation of an instruction. Each constant's comment gives
// the operands in order, and the other fields of Instr that it uses.
type Opcode uint8

// The opcodes.
const (
	Ret         Opcode = iota + 1 // the result, if any
	Br                            // none and one successor, or the condition and the true and false successors
	Switch                        // the value, then the cases; successors: the default, then the cases'
	IndirectBr                    // the address
	Invoke                        // as Call; successors: normal, unwind
	CallBr                        // as Call; successors: fallthrough, then the indirect ones
	Resume                        // the exception
	CatchSwitch                   // the parent pad; successors: the handlers, then the unwind block unless UnwindsToCaller
	CatchRet                      // the pad
	CleanupRet                    // the pad; no successor if it unwinds to the caller
	Unreachable

	FNeg

	Add
	Sub
	Mul
	UDiv
	SDiv
	URem
	SRem
	Shl
	LShr
	AShr
	And
	Or
	Xor
	FAdd
	FSub
	FMul
	FDiv
	FRem

	Trunc
	ZExt
	SExt
	FPTrunc
	FPExt
	FPToUI
	FPToSI
	UIToFP
	SIToFP
	PtrToInt
	PtrToAddr
	IntToPtr
	BitCast
	AddrSpaceCast

	ICmp   // two values; Pred
	FCmp   // two values; Pred
	Phi    // one value for each incoming block
	Select // condition, true value, false value
	Freeze

	ExtractElement // vector, index
	InsertElement  // vector, element, index
	ShuffleVector  // two vectors; Indices is the mask
	ExtractValue   // aggregate; Indices
	InsertValue    // aggregate, member; Indices

	Alloca        // the count, if it is written; ElemType, Align
	Load          // pointer; Align, Atomic
	Store         // value, pointer; Align, Atomic
	Fence         // Atomic
	CmpXchg       // pointer, expected, new; Align, Atomic
	AtomicRMW     // pointer, value; Align, Atomic
	GetElementPtr // pointer, indices; ElemType; InRange, or before release 19 Indices for the operand marked inrange

	Call       // the arguments, the operands of bundles, and last the callee; Call
	VAArg      // the list
	LandingPad // the clauses: a filter if of array type, else a catch; Cleanup
	CatchPad   // the catchswitch, then the arguments
	CleanupPad // the parent pad, then the arguments

	opcodeEnd
)

const wrapFlags = NUW | NSW

var opcodes = [opcodeEnd]struct {
	name  string
	flags Flags
}{
	Ret: {name: "ret"}, Br: {name: "br"}, Switch: {name: "switch"}, IndirectBr: {name: "indirectbr"},
	Invoke: {name: "invoke"}, CallBr: {name: "callbr"}, Resume: {name: "resume"},
	CatchSwitch: {"catchswitch", UnwindsToCaller}, CatchRet: {name: "catchret"}, CleanupRet: {name: "cleanupret"},
	Unreachable: {name: "unreachable"},

	Add: {"add", wrapFlags}, Sub: {"sub", wrapFlags}, Mul: {"mul", wrapFlags},
	UDiv: {"udiv", Exact}, SDiv: {"sdiv", Exact}, URem: {name: "urem"}, SRem: {name: "srem"},
	Shl: {"shl", wrapFlags}, LShr: {"lshr", Exact}, AShr: {"ashr", Exact},
	And: {name: "and"}, Or: {"or", Disjoint}, Xor: {name: "xor"},
	FNeg: {"fneg", Fast}, FAdd: {"fadd", Fast}, FSub: {"fsub", Fast},
	FMul: {"fmul", Fast}, FDiv: {"fdiv", Fast}, FRem: {"frem", Fast},

	Trunc: {"trunc", wrapFlags}, ZExt: {"zext", NNeg}, SExt: {name: "sext"},
	FPTrunc: {"fptrunc", Fast}, FPExt: {"fpext", Fast}, FPToUI: {name: "fptoui"}, FPToSI: {name: "fptosi"},
	UIToFP: {"uitofp", NNeg | Fast}, SIToFP: {"sitofp", Fast},
	PtrToInt: {name: "ptrtoint"}, PtrToAddr: {name: "ptrtoaddr"}, IntToPtr: {name: "inttoptr"},
	BitCast: {name: "bitcast"}, AddrSpaceCast: {name: "addrspacecast"},

	ICmp: {"icmp", SameSign}, FCmp: {"fcmp", Fast}, Phi: {"phi", Fast}, Select: {"select", Fast}, Freeze: {name: "freeze"},

	ExtractElement: {name: "extractelement"}, InsertElement: {name: "insertelement"}, ShuffleVector: {name: "shufflevector"},
	ExtractValue: {name: "extractvalue"}, InsertValue: {name: "insertvalue"},

	Alloca: {"alloca", InAllocaSlot | SwiftErrorSlot}, Load: {"load", Volatile}, Store: {"store", Volatile},
	Fence: {name: "fence"}, CmpXchg: {"cmpxchg", Volatile | Weak}, AtomicRMW: {"atomicrmw", Volatile | Elementwise},
	GetElementPtr: {"getelementptr", InBounds | NUSW | NUW},

	Call: {"call", Fast}, VAArg: {name: "va_arg"}, LandingPad: {"landingpad", Cleanup},
	CatchPad: {name: "catchpad"}, CleanupPad: {name: "cleanuppad"},
}

// Opcodes yields every opcode.
func Opcodes() iter.Seq[Opcode] { return span(Ret, opcodeEnd) }

func span[T ~uint8 | ~uint16](first, end T) iter.Seq[T] {
	return func(yield func(T) bool) {
		for v := first; v < end && yield(v); {
			v++
		}
	}
}

// String returns the opcode's keyword.
func (op Opcode) String() string { return opcodes[op].name }

// Flags returns the flags that the opcode can carry in the usual release.
func (op Opcode) Flags() Flags { return op.FlagsUpTo(Usual) }

// FlagsUpTo is Flags, with those that later releases up to the given one have added.
func (op Opcode) FlagsUpTo(release Release) Flags {
	if release <= Usual && (op == UIToFP || op == SIToFP || op == AtomicRMW) {
		return opcodes[op].flags &^ (Fast | Elementwise)
	}
	return opcodes[op].flags
}

// IsTerminator reports whether the opcode ends a block.
func (op Opcode) IsTerminator() bool { return op >= Ret && op <= Unreachable }

// IsBinary reports whether the opcode is integer or float arithmetic on two operands.
func (op Opcode) IsBinary() bool { return op >= Add && op <= FRem }

// IsCast reports whether the opcode is a conversion.
func (op Opcode) IsCast() bool { return op >= Trunc && op <= AddrSpaceCast }

// IsCall reports whether the opcode is call, invoke or callbr.
func (op Opcode) IsCall() bool { return op == Call || op == Invoke || op == CallBr }

// IsPad reports whether the opcode begins a block that exceptions arrive at.
func (op Opcode) IsPad() bool {
	return op == LandingPad || op == CatchPad || op == CleanupPad || op == CatchSwitch
}

// IsCommutative reports whether the two operands can be swapped.
func (op Opcode) IsCommutative() bool {
	switch op {
	case Add, Mul, And, Or, Xor, FAdd, FMul:
		return true
	}
	return false
}
