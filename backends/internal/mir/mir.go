// Package mir is the machine IR that the built-in code generators share.
//
// A function is one flat list of three-address instructions on machine words
// and floating-point registers. Until registers are allocated it is in SSA
// form: labels take parameters in place of phis, and a definition comes before
// all its uses in the list. Afterwards every operand is a register, a spill
// slot, a constant or a symbol's address, and equal Values are equal places.
package mir

import "github.com/irrefute/irrefute/backends/internal/object"

// Value names an operand. The first few are the physical registers.
type Value int32

// Integer register n is R0+n, and floating-point register n is F0+n.
const (
	None       Value = 0
	R0         Value = 1
	F0         Value = 33
	FirstValue Value = 64 // the first that is not a physical register
)

// IsReg reports whether v is a physical register.
func (v Value) IsReg() bool { return None < v && v < FirstValue }

// Number returns a physical register's number within its class.
func (v Value) Number() int { return int(v-R0) % int(F0-R0) }

// RegSet is a set of physical registers.
type RegSet uint64

// Regs returns the set of the given registers.
func Regs(regs ...Value) RegSet {
	var s RegSet
	for _, r := range regs {
		s |= 1 << r
	}
	return s
}

// Has reports whether r is in the set.
func (s RegSet) Has(r Value) bool { return s>>r&1 != 0 }

// Kind says what a Value stands for.
type Kind uint8

// The kinds of Value.
const (
	Register Kind = iota
	Virtual       // awaits a register or a slot
	Constant      // Imm, sign-extended from a word
	Address       // of Symbol, plus Imm
	Slot          // the memory Imm bytes from the frame pointer
)

// Info describes a Value.
type Info struct {
	Kind  Kind
	Float bool
	width uint8 // the bits from here up are known to be zero
	// frameZeros counts the low bits that are known to be zero in the frame
	// pointer, or in a frame address that was rounded. It is 0 in other values.
	frameZeros uint8
	def        int32 // one more than the index of the defining instruction
	Symbol     object.SymbolID
	Imm        int64
}

// Op is an operation. In the comments a, b, c and d are the instruction's Args.
type Op uint8

// The operations. Those before Store have no effect but their result.
const (
	Move Op = iota
	Add
	Sub
	Mul
	MulHigh // the high word of the unsigned product
	And
	Or
	Xor
	Shl // shifts take b modulo the word size
	LShr
	AShr
	UDiv
	URem
	SDiv
	SRem
	SignExtend // the low Size bytes of a
	Set        // 1 if a Cond b, else 0
	Select     // c if a Cond b, else d

	// Size is that of the floating-point operands or result.
	FromBits // the float whose bits are the words a and, if it is wider, b
	ToBits   // word number Imm of a
	FAdd
	FSub
	FMul
	FDiv
	FSqrt
	FResize // a float of Size bytes in the other format
	FromInt // a signed word, rounded
	ToInt   // truncated to a signed word
	FEq     // comparisons give 0 or 1
	FLess
	FLessEq
	FUnordered

	Load        // Size bytes at a+Imm, zero-extended
	Store       // the low Size bytes of b at a+Imm
	Fence       // Imm is 1 if it orders stores before loads too
	CompareSwap // Size bytes; takes address, old and new as a call does, and returns what it found

	Copy         // all of Copies[Imm] at once
	Pass         // a Copy to the parameters of the label that the next Jump names
	Mark         // places label Imm
	Jump         // to label Imm
	Branch       // to label Imm if a Cond b
	JumpIndirect // to address a, which is one of Tables[Imm]
	Call         // a, with arguments and results in registers
	Return
	Trap
)

// Commutes reports whether the order of op's two operands does not matter.
func (op Op) Commutes() bool {
	return op == Add || Mul <= op && op <= Xor
}

// Cond is a comparison of two words.
type Cond uint8

// Each comparison stands beside its negation.
const (
	Eq Cond = iota
	Ne
	LtU
	GeU
	GtU
	LeU
	LtS
	GeS
	GtS
	LeS
)

// Not returns the comparison that holds when c does not.
func (c Cond) Not() Cond { return c ^ 1 }

// Swapped returns the comparison that holds of (b, a) when c holds of (a, b).
func (c Cond) Swapped() Cond {
	return [...]Cond{Eq, Ne, GtU, LeU, LtU, GeU, GtS, LeS, LtS, GeS}[c]
}

// Signed reports whether c reads its operands as signed.
func (c Cond) Signed() bool { return c >= LtS }

// Unsigned returns the same ordering on unsigned operands.
func (c Cond) Unsigned() Cond {
	if c.Signed() {
		return c - LtS + LtU
	}
	return c
}

// Inst is one instruction.
type Inst struct {
	Op       Op
	Cond     Cond
	Size     uint8
	Volatile bool // a Load that stays even if its result is unused
	Dst      Value
	Args     [4]Value
	Imm      int64
}

// Label returns the label that a Mark, Jump or Branch names.
func (in *Inst) Label() object.Label { return object.Label(in.Imm) }

// Transfer is one assignment of a parallel copy.
type Transfer struct{ Dst, Src Value }

// Func is a function in machine IR.
type Func struct {
	Insts  []Inst
	Values []Info
	Params [][]Value // by label
	Copies [][]Transfer
	Tables []object.JumpTable

	// Frame counts the bytes in use below the frame pointer.
	Frame int64
	// Framed is set by allocation if the function needs a frame pointer.
	Framed bool
}

// NewValue adds an operand.
func (f *Func) NewValue(info Info) Value {
	f.Values = append(f.Values, info)
	return Value(len(f.Values) - 1)
}

// Emit appends an instruction as it is.
func (f *Func) Emit(in Inst) { f.Insts = append(f.Insts, in) }

// Mark places a label. A jump to it from just before becomes a fall-through.
func (f *Func) Mark(label object.Label) {
	if n := len(f.Insts) - 1; n >= 0 && f.Insts[n].Op == Jump && f.Insts[n].Label() == label {
		f.Insts = f.Insts[:n]
	} else if n >= 1 && f.Insts[n].Op == Jump && f.Insts[n-1].Op == Branch && f.Insts[n-1].Label() == label {
		branch := &f.Insts[n-1]
		branch.Cond, branch.Imm = branch.Cond.Not(), f.Insts[n].Imm
		f.Insts = f.Insts[:n]
	}
	f.Emit(Inst{Op: Mark, Imm: int64(label)})
}

// Constant returns the value of v, if it is a constant.
func (f *Func) Constant(v Value) (int64, bool) {
	return f.Values[v].Imm, f.Values[v].Kind == Constant
}

// Reserve sets aside size bytes of the frame, and returns their offset from
// the frame pointer.
func (f *Func) Reserve(size, align int64) int64 {
	f.Frame = AlignUp(f.Frame+size, align)
	return -f.Frame
}

// EachUse calls use with each operand that in reads.
func (f *Func) EachUse(in *Inst, use func(Value)) {
	if in.Op == Copy || in.Op == Pass {
		for _, t := range f.Copies[in.Imm] {
			use(t.Src)
		}
	}
	for _, v := range in.Args {
		if v == None {
			break
		}
		use(v)
	}
}

// AlignUp rounds n up to a multiple of align, a power of two.
func AlignUp(n, align int64) int64 { return (n + align - 1) &^ (align - 1) }

// Fits reports whether n fits a signed field of the given number of bits.
func Fits(n int64, bits int) bool { return n == n<<(64-bits)>>(64-bits) }
