package backends

import (
	"bytes"
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"strings"

	"github.com/irrefute/irrefute/backends/internal/confine"
	"github.com/irrefute/irrefute/backends/internal/harness"
	"github.com/irrefute/irrefute/backends/internal/helper"
	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/backends/internal/run/bpf"
	"github.com/irrefute/irrefute/backends/internal/run/mips"
	"github.com/irrefute/irrefute/backends/internal/run/x86"
	"github.com/irrefute/irrefute/backends/internal/trial"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/interp"
	"github.com/irrefute/irrefute/ir/num"
)

// Ready returns nil if code for t can be executed here, and otherwise an error
// that names each missing emulator, linker and library with its package, or
// says that the code could not be confined.
func (t Target) Ready() error {
	var missing error
	switch t.Arch {
	case BPF:
		return nil
	case X86:
		missing = x86.Ready()
	case MIPS:
		missing = mips.Ready(t.mipsConvention(), t.cpu == "mips32r6")
	}
	return errors.Join(Confinable(), missing)
}

// Confinable returns nil if this host can confine machine code, without which only BPF is executed.
func Confinable() error { return confine.Available() }

func (t Target) mipsConvention() mips.Convention {
	return mips.Convention{Word: t.PointerBits / 8, BigEndian: t.BigEndian, SoftFloat: strings.Contains(t.features, "+soft-float")}
}

// longDouble returns the format of C's long double, or 0 if that is no wider than double.
func (t Target) longDouble() num.Float {
	switch {
	case t.Arch == X86:
		return num.Extended
	case t.Arch == MIPS && t.PointerBits == 64:
		return num.Quad
	}
	return 0
}

// Executor executes what one compiler, given one list of arguments, makes for a target.
type Executor struct {
	target Target
	abi    harness.ABI
	// extended is set if the arguments allow instructions that a host may lack.
	extended bool
}

// NewExecutor returns the executor of code from llc of the given release, with
// the user's arguments and the resulting layout. The built-in code generators
// count as the latest release.
func NewExecutor(t Target, release ir.Release, args []string, layout *ir.Layout) (*Executor, error) {
	if layout.PointerBits(0) != t.PointerBits || layout.BigEndian != t.BigEndian {
		return nil, fmt.Errorf("the arguments %q select an ABI that %v does not have", args, t)
	}
	e := &Executor{target: t, abi: harness.ABI{
		Layout: layout, Features: features(args), InexactFloats: inexactOption(args), Helpers: helper.NewLibrary(t.PointerBits, t.longDouble()),
	}}
	e.extended = e.abi.Features != "" || options(args, "mcpu") != nil
	switch t.Arch {
	case X86:
		convention := x86.Convention{HalfInGPR: release < 15}
		e.abi.Convention, e.abi.Half = convention, !convention.HalfInGPR
		e.abi.X86, e.abi.Int128, e.abi.Vectors = true, true, true
	case MIPS:
		e.abi.Convention = t.mipsConvention()
	case BPF:
		e.abi.Convention = bpf.Convention{}
	}
	return e, t.Ready()
}

// ScalarsOnly makes e call through a wrapper every function that has a vector,
// half or i128 in its signature, for a compiler that passes those in its own way.
func (e *Executor) ScalarsOnly() { e.abi.Int128, e.abi.Half, e.abi.Vectors = false, false, false }

// Screen returns why f cannot be executed, or nil.
func (e *Executor) Screen(f *ir.Function) error { return e.abi.Screen(f) }

// Harness is some functions, with what it takes to call them from outside.
type Harness struct {
	// Module is what is to be compiled. The functions in it are unchanged.
	Module *ir.Module

	executor *Executor
	harness  *harness.Harness
}

// Harness prepares functions of m that have passed Screen. It does not change m.
func (e *Executor) Harness(m *ir.Module, functions []*ir.Function) *Harness {
	h := harness.Build(m, functions, e.abi)
	return &Harness{Module: h.Module, executor: e, harness: h}
}

// Blamed returns the function that is at fault when a compiler fails on the one of that name in Module.
func (*Harness) Blamed(name string) string { return harness.Original(name) }

// NotExecutableError says that an object file is sound, but needs something
// that the linker or the emulator does not have.
type NotExecutableError = machine.UnsupportedError

// ObjectError says that a file is not an object for the target.
type ObjectError struct {
	Target Target
	Cause  error
}

func (e *ObjectError) Error() string {
	return fmt.Sprintf("not a valid object file for %v: %v", e.Target, e.Cause)
}

func (e *ObjectError) Unwrap() error { return e.Cause }

// Load links the object that Module was compiled to. Its error may be an
// *ObjectError or a *NotExecutableError.
func (h *Harness) Load(ctx context.Context, object []byte) (*Executable, error) {
	t := h.executor.target
	file, err := t.open(object)
	if err != nil {
		return nil, &ObjectError{t, err}
	}
	var loaded *machine.Loaded
	switch convention := h.executor.abi.Convention.(type) {
	case x86.Convention:
		loaded, err = x86.Load(file, convention, h.executor.extended)
	case mips.Convention:
		loaded, err = mips.Load(ctx, file, object)
	case bpf.Convention:
		loaded, err = bpf.Load(file)
	}
	if malformed, ok := errors.AsType[*machine.MalformedError](err); ok {
		return nil, &ObjectError{t, malformed.Cause}
	} else if err != nil {
		return nil, err
	}
	executable, err := trial.New(h.harness, loaded)
	if err != nil {
		return nil, &ObjectError{t, err}
	}
	return &Executable{executable}, nil
}

func (t Target) open(object []byte) (*elf.File, error) {
	file, err := elf.NewFile(bytes.NewReader(object))
	if err != nil {
		return nil, fmt.Errorf("it is truncated, or not ELF: %w", err)
	}
	class := map[int]elf.Class{32: elf.ELFCLASS32, 64: elf.ELFCLASS64}[t.PointerBits]
	switch arch := map[elf.Machine]Arch{elf.EM_X86_64: X86, elf.EM_MIPS: MIPS, elf.EM_BPF: BPF}[file.Machine]; {
	case arch != t.Arch || file.Class != class || file.ByteOrder != t.order():
		return nil, fmt.Errorf("it is for %v, %v, %v", file.Machine, file.Class, file.Data)
	case file.Type != elf.ET_REL:
		return nil, fmt.Errorf("its type is %v", file.Type)
	}
	for _, s := range file.Sections {
		if size := uint64(len(object)); s.Type != elf.SHT_NOBITS && (s.Offset > size || s.FileSize > size-s.Offset) {
			return nil, fmt.Errorf("it is truncated in %s", s.Name)
		}
	}
	return file, nil
}

// Executable is a compiled harness. It belongs to one goroutine at a time, and must be closed.
type Executable struct{ executable *trial.Executable }

// Function returns the machine code of p, whose entry is one of the harness's functions.
func (e *Executable) Function(p *interp.Program) *Function { return e.executable.Function(p) }

// Close ends the child process, if there is one.
func (e *Executable) Close() error { return e.executable.Close() }

// Function is the machine code of one function. Place gives an input the
// addresses that its objects will have; Run executes a batch of trials, each
// from fresh globals. A trap or a hang belongs to the one trial.
type Function = trial.Function

// Trial is one input, the interpreter's run of it, and what the machine code did.
type Trial = trial.Trial
