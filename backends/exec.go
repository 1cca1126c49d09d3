package backends

import (
	"bytes"
	"cmp"
	"context"
	"debug/elf"
	"errors"
	"fmt"

	"github.com/irrefute/irrefute/backends/internal/confine"
	"github.com/irrefute/irrefute/backends/internal/harness"
	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/backends/internal/target"
	"github.com/irrefute/irrefute/backends/internal/trial"
	"github.com/irrefute/irrefute/ir"
)

// Confinable returns nil if this host can confine machine code, without which only our own emulators run any.
func Confinable() error { return confine.Available() }

// Executor executes what one compiler, given one list of arguments, makes for a target.
type Executor struct {
	target Target
	abi    harness.ABI
}

// NewExecutor returns the executor of code from llc of the given release, with
// the user's arguments and the resulting layout. The built-in code generators
// count as the latest release.
func NewExecutor(t Target, release ir.Release, args []string, layout *ir.Layout) (*Executor, error) {
	d, config := t.descriptor, t.configure(release, args)
	abi := d.ABI(config)
	if layout.PointerBits(0) != t.PointerBits || layout.BigEndian != t.BigEndian || abi.Refusal != "" {
		return nil, fmt.Errorf("the arguments %q select an ABI that %v does not have", args, t)
	}
	return &Executor{target: t, abi: harness.ABI{
		ABI: abi, Target: d, Config: config, Layout: layout, InexactFloats: inexactOption(args), Helpers: d.Helpers(),
	}}, t.Ready()
}

// Plain suits e to a compiler that writes no unwind tables, and that passes vectors,
// half and i128 in its own way. A function with one of those is called through a wrapper.
func (e *Executor) Plain() {
	e.abi.Int128, e.abi.Half, e.abi.Vectors, e.abi.Unwinding = false, false, false, nil
}

// Screen returns why f cannot be executed, or nil.
func (e *Executor) Screen(f *ir.Function) error { return e.abi.Screen(f) }

// Scales returns the values of vscale at which to execute a function that has passed Screen. It is just 0 where there is no such thing.
func (e *Executor) Scales(f *ir.Function) []int { return e.abi.Scales(f) }

// QuietsResults reports whether a signaling NaN may be made quiet when a function returns it.
func (e *Executor) QuietsResults() bool { return e.abi.QuietsResults }

// ListBytes returns the size of a va_list.
func (e *Executor) ListBytes() int { return cmp.Or(e.abi.ListBytes, e.target.PointerBits/8) }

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
	loaded, err := t.descriptor.Runner.Load(ctx, t.descriptor, h.executor.abi.Config, target.Object{File: file, Raw: object})
	if malformed, ok := errors.AsType[*machine.MalformedError](err); ok {
		return nil, &ObjectError{t, malformed.Cause}
	} else if err != nil {
		return nil, err
	}
	executable, err := trial.New(h.harness, loaded)
	if err != nil {
		return nil, &ObjectError{t, err}
	}
	return executable, nil
}

func (t Target) open(object []byte) (*elf.File, error) {
	file, err := elf.NewFile(bytes.NewReader(object))
	if err != nil {
		return nil, fmt.Errorf("it is truncated, or not ELF: %w", err)
	}
	switch class := map[int]elf.Class{32: elf.ELFCLASS32, 64: elf.ELFCLASS64}[t.PointerBits]; {
	case file.Machine != t.descriptor.Machine || file.Class != class || file.ByteOrder != t.descriptor.Order():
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
type Executable = trial.Executable

// Setting is what an architecture leaves to each processor, such as the length of scalable vectors.
type Setting = machine.Setting

// Function is the machine code of one function. Place gives an input the
// addresses that its objects will have; Run executes a batch of trials, each
// from fresh globals. A trap or a hang belongs to the one trial.
type Function = trial.Function

// Trial is one input, the interpreter's run of it, and what the machine code did.
type Trial = trial.Trial
