package machine

// Class is the kind of register that a value would like.
type Class uint8

// The classes.
const (
	Integer Class = iota // pointers too
	Float                // float and double
	Half                 // half and bfloat
	Vector               // 128 bits
	ByValue              // a copy of memory
	X87                  // x86_fp80
	Quad                 // fp128
)

// Extension is what fills a register above a narrow integer.
type Extension uint8

// The extensions.
const (
	Junk Extension = iota
	SignExtend
	ZeroExtend
	// Boxed fills with ones, so that a narrow float is a NaN when it is read as a wider one.
	Boxed
)

// Param is an argument or a result, as far as a calling convention cares.
type Param struct {
	Class  Class
	Bits   int // 0 for no result
	Extend Extension
	Align  int // in bytes, of a ByValue
	// Structure is set for an sret pointer.
	Structure bool
}

// Signature is the shape of one call.
type Signature struct {
	Params   []Param
	Result   Param
	Variadic bool
	Fixed    int // how many of Params are named, if Variadic
	// Helper is set for a function of the run-time library, which a backend may call otherwise than it calls a C function.
	Helper bool
}

// Bank is where a word of a value is passed.
type Bank uint8

// The banks.
const (
	GPR Bank = iota
	FPR
	Stack
)

// Loc is a register, or a stack slot at Index bytes above the stack pointer
// that the callee starts with.
type Loc struct {
	Bank  Bank
	Index int
	Bytes int
}

// Slot is where one value is passed.
type Slot struct {
	Param
	// Locs hold the value from its least significant word up; for ByValue,
	// from its lowest address up.
	Locs []Loc
	// Supplied is the width to which we extend an integer that we pass, and
	// Promised the width to which compiled code must extend one. Where ABIs
	// or LLVM's releases disagree, the first is the widest reading and the
	// second the narrowest.
	Supplied, Promised int
	// Canonical says that bits 32 to 63 must repeat bit 31, unless the value
	// is zero-extended.
	Canonical bool
	// High says that the value lies in the top bits of its one register, and AsDouble that a float lies there in the format of a double.
	High, AsDouble bool
	// Indirect says that Locs hold the address of the value, or of the place for a result. Only a helper has such a slot.
	Indirect bool
	// Through, unless it is 0, is the address of code that moves a result from Locs to where it
	// belongs, and returns. Only we can pass such a result: none can be read from compiled code.
	Through uint64
}

// Placement is where all the values of a call are passed.
type Placement struct {
	Params []Slot
	Result Slot
	// Stack is how many bytes above its stack pointer belong to the callee.
	Stack int
	// Popped is how many of those it takes off the stack when it returns.
	Popped int
}

// Register is a register that a callee must preserve.
type Register struct {
	Loc
	Name string
	// Mask, unless it is zero, has the only bits that must be preserved.
	Mask uint64
}

// Convention is a target's C calling convention, seen from outside.
type Convention interface {
	// Place lays out a call, or reports that the target cannot make it.
	Place(Signature) (Placement, bool)
	// SP returns the number of the stack pointer.
	SP() int
	// Enter completes regs, whose PC and stack pointer are set, so that the
	// callee returns to ReturnAddress. frame is the stack that it starts with.
	Enter(regs *Regs, frame []byte)
	// Leave returns from a callee that starts with regs. It reports false if
	// the stack is unreadable.
	Leave(regs *Regs, m *Memory) bool
	// Pushed is how many bytes a call pushes, and a return pops.
	Pushed() int
	// Alignment is what a caller aligns the stack to.
	Alignment() int
	// Preserved lists the callee-saved registers, without the stack pointer.
	Preserved() []Register
	// Scratch lists the registers that an import may overwrite.
	Scratch() []Loc
}
