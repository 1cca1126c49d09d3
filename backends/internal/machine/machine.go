// Package machine is what all targets share when code is executed: the address
// map, memory, registers, calls, and the description of a calling convention.
//
// It knows nothing of IR. A Processor runs calls that are already laid out as
// registers and bytes, and never interprets them.
package machine

import "context"

// The sizes of a register file. A target may count a special register as a general one.
const (
	GPRs = 34
	FPRs = 96
)

// Regs is a register file. A vector register takes two FPR entries.
type Regs struct {
	GPR [GPRs]uint64
	FPR [FPRs]uint64
	PC  uint64
}

// Setting is what an architecture leaves to each processor. The zero value is the usual one.
type Setting struct {
	// VScale is that of scalable vectors.
	VScale int
	// Contrary makes the other choice wherever an instruction may do one of two things.
	Contrary bool
}

// Span is a run of bytes at an address.
type Span struct {
	Addr uint64
	Data []byte
}

// Range is a run of addresses.
type Range struct{ Addr, Size uint64 }

// Call is one entry into a program.
type Call struct {
	Regs   Regs    // on entry; afterwards, on return
	Resets []Range // restored from the image before the call
	Writes []Span  // stored after the resets
	Reads  []Span  // filled after the call

	// Import serves a call of the image's import with this index. It gets the
	// registers at the stub's entry and leaves those to resume with, or
	// returns false to abandon the whole call.
	Import func(index int, regs *Regs) bool

	Fault *Fault // why the call did not return
}

// FaultKind says whose fault it is that a call did not return.
type FaultKind uint8

// The kinds of fault.
const (
	Trap    FaultKind = iota // the code did something illegal
	Hang                     // the code did not finish
	Syscall                  // the code tried to call the kernel; Detail, if any, says how
	Limit                    // the processor lacks an instruction, or stack
	Retry                    // the processor has changed, and the call should be made again
)

// Fault is the abnormal end of a call.
type Fault struct {
	Kind   FaultKind
	Detail string
}

// Processor executes one image.
type Processor interface {
	// Run makes calls in order, up to and including the first that faults,
	// and returns how many it made.
	Run(ctx context.Context, calls []*Call) (int, error)
	// Memory is the program's memory, for use while an import is served.
	Memory() *Memory
	Close() error
}

// UnsupportedError says that an object is sound, but cannot be executed here.
type UnsupportedError struct{ Reason string }

func (e *UnsupportedError) Error() string { return e.Reason }

// Loaded is an object that is ready to be called.
type Loaded struct {
	Image      *Image
	Convention Convention
	// Floats is how many entries of Regs.FPR the processor has.
	Floats int
	// Start returns a new processor for the image.
	Start func(Setting) (Processor, error)
	// Doubt, if it is set, says why the processor may get a range of code wrong, or returns "".
	Doubt func(Range) string
}

// MalformedError says that an object breaks the rules of ELF.
type MalformedError struct{ Cause error }

func (e *MalformedError) Error() string { return e.Cause.Error() }
