// Package target is the form of a target's descriptor: all that differs from one
// machine to the next, from its triple to the way in which its code is run.
//
// Nothing outside a descriptor asks which architecture it has. A field that is
// left out means that the target has no such thing.
package target

import (
	"context"
	"debug/elf"
	"encoding/binary"

	"github.com/irrefute/irrefute/backends/internal/helper"
	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/backends/internal/unwind"
	"github.com/irrefute/irrefute/ir"
)

// Family names the targets that share one of LLVM's backends.
type Family string

// Descriptor is one target.
type Descriptor struct {
	Name   string // as on the command line
	Triple string
	Family Family
	// Spellings are the other ways to write the first part of the triple. Modes are
	// those that also select an instruction set, so that llc has to be given them.
	Spellings, Modes []string
	// Environments are the last parts of a triple that have the ABI; by default those of GNU and musl.
	Environments []string
	BigEndian    bool
	PointerBits  int
	Machine      elf.Machine

	// Defaults returns arguments of llc. Each gives way to one of the user's with the same name, but features add up.
	Defaults func(user Config) Arguments
	// Variations are the choices among arguments of llc that a campaign makes for each batch.
	Variations func(ir.Release) []Variation
	// Abilities says what llc can compile.
	Abilities func(Config) Abilities
	// Assemble, if it is set and returns a function, turns into an object the text that llc must write in place of one.
	Assemble func(Config) func(ctx context.Context, text []byte) ([]byte, error)

	// ABI returns how values are passed.
	ABI func(Config) ABI
	// Helpers returns the run-time library, which is shared and must not be changed.
	Helpers func() helper.Library
	// Screen returns why code with a type cannot be held to the interpreter, or nil.
	// Its configuration includes the processor and the features of one function.
	Screen func(Config, *ir.Type) error
	// Scales returns the least and the greatest vscale at which code can be run, or zeros if the processor has no scalable vectors.
	Scales func(Config) (least, greatest int)
	// Intrinsics says how the target's own can be executed.
	Intrinsics Intrinsics

	Runner Runner
	// Opcode tells the first instruction of at least four bytes of code roughly apart from others.
	Opcode func(code []byte) (op uint64, size int)
}

// Order returns the byte order of data.
func (d *Descriptor) Order() binary.ByteOrder {
	if d.BigEndian {
		return binary.BigEndian
	}
	return binary.LittleEndian
}

// ABI is the C calling convention, and which signatures have it in every release.
type ABI struct {
	Convention machine.Convention
	// Int128, Half and Vectors admit those types; Vectors, the 128-bit ones. X87 is set where there is x86_fp80.
	Int128, Half, Vectors, X87 bool
	// ReturnsStructure is set if a function gives back its sret pointer.
	ReturnsStructure bool
	// QuietsResults is set if a signaling NaN may be made quiet when a function returns it.
	QuietsResults bool
	// ListBytes is the size of a va_list that is more than a pointer. LeavesVAArg is set
	// if front ends have to read one themselves, since the backend cannot compile va_arg.
	ListBytes   int
	LeavesVAArg bool
	// Unwinding describes the tables of exceptions, and is nil if the code has none.
	Unwinding *unwind.Registers
	// Refusal, unless empty, says why the arguments select an ABI that cannot be executed.
	Refusal string
}

// Feature is the name of one of the generator's features.
type Feature string

// Abilities narrows or widens what programs are generated. A limit of zero is the usual one.
type Abilities struct {
	// Lacks has the features to leave out, and Has those to put in that most targets lack.
	Lacks, Has []Feature
	Avoid      []ir.Intrinsic

	MaxBits, MaxLanes, MaxParams, MaxStack int
	// LibraryConversions says that llc aborts on a conversion between a float and
	// an integer that is wider than run-time libraries take.
	LibraryConversions bool
}

// Without leaves out features, on a condition.
func (a *Abilities) Without(when bool, features ...Feature) {
	if when {
		a.Lacks = append(a.Lacks, features...)
	}
}

// Avoiding leaves out intrinsics, on a condition.
func (a *Abilities) Avoiding(when bool, intrinsics ...ir.Intrinsic) {
	if when {
		a.Avoid = append(a.Avoid, intrinsics...)
	}
}

// Intrinsics describes the intrinsics that only one family of targets has.
type Intrinsics struct {
	// Prefix begins their names.
	Prefix string
	// Arguments make llc compile as many of them as the runner can execute.
	Arguments Arguments
	// Open, if it is set, reports whether a lane of an intrinsic's result is left
	// unspecified in a way that execution cannot show.
	Open func(c Call, lane int) bool
	// Samples, if it is set, returns those that programs may be generated with. Each is pure, and compiles with Arguments.
	Samples func(ir.Release) []Sample
	// Modelled is set if the samples need not be executed, since the interpreter knows what they mean.
	Modelled bool
	// Contrary is set if the runner heeds machine.Setting.Contrary.
	Contrary bool
}

// Call is one execution of an intrinsic.
type Call struct {
	Name     string
	Result   *ir.Type
	Operands []Argument
}

// Argument is what a Call is given in one place.
type Argument struct {
	Type *ir.Type
	// Lanes has zero for one that is poison or undef.
	Lanes []uint64
	// Immediate is set if it has to be a constant.
	Immediate bool
}

// Object is a relocatable ELF file for the target.
type Object struct {
	*elf.File
	Raw []byte
}

// Runner links code and executes it.
type Runner interface {
	// Ready returns nil if code can be executed here, and otherwise an error that names each missing tool with its package.
	Ready(*Descriptor) error
	// Load links an object. Its error may be a *machine.UnsupportedError or a *machine.MalformedError.
	Load(context.Context, *Descriptor, Config, Object) (*machine.Loaded, error)
	// Standalone says how a program runs without irrefute, or reports that none can.
	Standalone(*Descriptor, Config, machine.Setting) (Standalone, bool)
}

// Builtin is the Runner of a machine that irrefute itself emulates.
type Builtin struct {
	Link       func(*elf.File) (*machine.Image, error)
	Convention machine.Convention
	Start      func(*machine.Image, Config) machine.Processor
}

// Load links an object.
func (b Builtin) Load(_ context.Context, _ *Descriptor, c Config, object Object) (*machine.Loaded, error) {
	image, err := b.Link(object.File)
	if err != nil {
		return nil, err
	}
	return &machine.Loaded{Image: image, Convention: b.Convention, Start: func(machine.Setting) (machine.Processor, error) { return b.Start(image, c), nil }}, nil
}

// Ready returns nil: nothing has to be installed.
func (Builtin) Ready(*Descriptor) error { return nil }

// Standalone reports that no program runs without irrefute.
func (Builtin) Standalone(*Descriptor, Config, machine.Setting) (Standalone, bool) {
	return Standalone{}, false
}

// Standalone is what a script needs to run a program that has no library.
type Standalone struct {
	// Entry is assembly text that calls the function "driver", and exits with its result.
	Entry []string
	// Emulator goes before the program's name, and is empty if the host runs it.
	Emulator []string
}
