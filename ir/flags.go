package ir

import (
	"iter"
	"math/bits"
	"strings"
)

// Flags is a set of the optional keywords of an instruction.
type Flags uint32

// The flags, in the order that LLVM prints them.
const (
	InBounds Flags = 1 << iota // implies NUSW, whether or not that is set
	NUSW
	NUW
	NSW
	Exact
	Disjoint
	NNeg
	SameSign
	Reassoc
	NNaN
	NInf
	NSZ
	ARcp
	Contract
	AFn
	Weak
	Volatile
	Elementwise
	InAllocaSlot
	SwiftErrorSlot
	Cleanup
	UnwindsToCaller

	// Fast is all the fast-math flags.
	Fast = Reassoc | NNaN | NInf | NSZ | ARcp | Contract | AFn
	// PoisonFlags are those that make poison when their promise is broken.
	PoisonFlags = InBounds | NUSW | NUW | NSW | Exact | Disjoint | NNeg | SameSign | NNaN | NInf
)

var flagNames = [...]string{
	"inbounds", "nusw", "nuw", "nsw", "exact", "disjoint", "nneg", "samesign",
	"reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn",
	"weak", "volatile", "elementwise", "inalloca", "swifterror", "cleanup", "unwind to caller",
}

// Has reports whether any flag of g is in f.
func (f Flags) Has(g Flags) bool { return f&g != 0 }

// All yields the flags of the set one by one.
func (f Flags) All() iter.Seq[Flags] {
	return func(yield func(Flags) bool) {
		for rest := f; rest != 0 && yield(rest&-rest); {
			rest &= rest - 1
		}
	}
}

// String returns the keywords, separated by spaces.
func (f Flags) String() string {
	var names []string
	for flag := range f.All() {
		names = append(names, flagNames[bits.TrailingZeros32(uint32(flag))])
	}
	return strings.Join(names, " ")
}

// Predicate is the condition of a comparison.
type Predicate uint8

// The float predicates are sets of outcomes: 1 equal, 2 greater, 4 less, 8 unordered.
const (
	FFalse Predicate = iota
	FOEQ
	FOGT
	FOGE
	FOLT
	FOLE
	FONE
	FORD
	FUNO
	FUEQ
	FUGT
	FUGE
	FULT
	FULE
	FUNE
	FTrue

	EQ
	NE
	UGT
	UGE
	ULT
	ULE
	SGT
	SGE
	SLT
	SLE
)

var predicateNames = [...]string{
	"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true",
	"eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle",
}

// Predicates yields the predicates of ICmp or FCmp.
func Predicates(op Opcode) iter.Seq[Predicate] {
	if op == FCmp {
		return span(FFalse, FTrue+1)
	}
	return span(EQ, SLE+1)
}

// String returns the predicate's keyword.
func (p Predicate) String() string { return predicateNames[p] }

// IsFloat reports whether the predicate is fcmp's.
func (p Predicate) IsFloat() bool { return p <= FTrue }

// IsSigned reports whether the predicate orders signed integers.
func (p Predicate) IsSigned() bool { return p >= SGT }

// Inverse returns the predicate that holds exactly when p does not.
func (p Predicate) Inverse() Predicate {
	if p.IsFloat() {
		return p ^ FTrue
	}
	return [...]Predicate{NE, EQ, ULE, ULT, UGE, UGT, SLE, SLT, SGE, SGT}[p-EQ]
}

// Swapped returns the predicate that means p with the operands exchanged.
func (p Predicate) Swapped() Predicate {
	if p.IsFloat() {
		return p&FUEQ | p&FOGT<<1 | p&FOLT>>1
	}
	return [...]Predicate{EQ, NE, ULT, ULE, UGT, UGE, SLT, SLE, SGT, SGE}[p-EQ]
}

// Ordering is the memory order of an atomic instruction.
type Ordering uint8

// The orderings.
const (
	NotAtomic Ordering = iota
	Unordered
	Monotonic
	AcquireOrder
	ReleaseOrder
	AcqRel
	SeqCst
)

// String returns the ordering's keyword.
func (o Ordering) String() string {
	return [...]string{"", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"}[o]
}

// RMWOp is the operation of an atomicrmw.
type RMWOp uint8

// The operations.
const (
	RMWXchg RMWOp = iota
	RMWAdd
	RMWSub
	RMWAnd
	RMWNand
	RMWOr
	RMWXor
	RMWMax
	RMWMin
	RMWUMax
	RMWUMin
	RMWUIncWrap
	RMWUDecWrap
	RMWUSubCond
	RMWUSubSat
	RMWFAdd
	RMWFSub
	RMWFMax
	RMWFMin
	RMWFMaximum
	RMWFMinimum
	RMWFMaximumNum
	RMWFMinimumNum
)

// RMWOps yields every operation of atomicrmw.
func RMWOps() iter.Seq[RMWOp] { return span(RMWXchg, RMWFMinimumNum+1) }

// IsFloat reports whether the operation is float arithmetic.
func (op RMWOp) IsFloat() bool { return op >= RMWFAdd }

// Computes returns the opcode or the intrinsic that makes the new value of the old one and the operand, if one does.
func (op RMWOp) Computes() (Opcode, Intrinsic) {
	return rmwOpcodes[op], rmwIntrinsics[op]
}

var (
	rmwOpcodes    = map[RMWOp]Opcode{RMWAdd: Add, RMWSub: Sub, RMWAnd: And, RMWOr: Or, RMWXor: Xor, RMWFAdd: FAdd, RMWFSub: FSub}
	rmwIntrinsics = map[RMWOp]Intrinsic{
		RMWMax: SMax, RMWMin: SMin, RMWUMax: UMax, RMWUMin: UMin, RMWUSubSat: USubSat, RMWFMax: MaxNum, RMWFMin: MinNum,
		RMWFMaximum: Maximum, RMWFMinimum: Minimum, RMWFMaximumNum: MaximumNum, RMWFMinimumNum: MinimumNum,
	}
)

// String returns the operation's keyword.
func (op RMWOp) String() string {
	return [...]string{
		"xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin",
		"uinc_wrap", "udec_wrap", "usub_cond", "usub_sat", "fadd", "fsub", "fmax", "fmin", "fmaximum", "fminimum",
		"fmaximumnum", "fminimumnum",
	}[op]
}
