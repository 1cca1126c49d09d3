package backends

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/backends/internal/codegen/bpf"
	"github.com/irrefute/irrefute/backends/internal/codegen/mips"
	"github.com/irrefute/irrefute/backends/internal/codegen/x86"
	"github.com/irrefute/irrefute/backends/internal/lower"
	"github.com/irrefute/irrefute/backends/internal/mir"
	"github.com/irrefute/irrefute/backends/internal/object"
	"github.com/irrefute/irrefute/backends/internal/regalloc"
	"github.com/irrefute/irrefute/internal/fault"
	"github.com/irrefute/irrefute/ir"
)

// CompileOptions adjusts Compile. The zero value gives a correct ELF object.
type CompileOptions struct {
	// Assembly asks for assembly text, in the syntax that llvm-mc reads.
	Assembly bool
	// Faults are the seeded bugs to switch on.
	Faults fault.Set
}

// Refusal says why one function, variable or alias cannot be compiled.
type Refusal struct {
	Symbol ir.Symbol
	Reason string
}

func (r Refusal) String() string {
	return fmt.Sprintf("@%s: unsupported: %s", ir.AppendName(nil, r.Symbol.Info().Name), r.Reason)
}

// UnsupportedError lists every symbol of a module that cannot be compiled.
// Without those, and whatever refers to them, the module compiles.
type UnsupportedError struct {
	Refusals []Refusal
}

func (e *UnsupportedError) Error() string {
	lines := make([]string, len(e.Refusals))
	for i, r := range e.Refusals {
		lines[i] = r.String()
	}
	return strings.Join(lines, "\n")
}

// codeGenerators has the built-in ones, by the name of their target.
var codeGenerators = map[string]func(bigEndian bool, faults fault.Set) *mir.Machine{
	"x86-64": func(_ bool, faults fault.Set) *mir.Machine { return x86.Machine(faults) },
	"mips":   mips.Machine, "mipsel": mips.Machine, "bpf": bpf.Machine, "bpfeb": bpf.Machine,
}

func (t Target) codeGenerator(faults fault.Set) (*mir.Machine, error) {
	if describe, ok := codeGenerators[t.Name]; ok {
		return describe(t.BigEndian, faults), nil
	}
	return nil, fmt.Errorf("the built-in compiler has no code generator for %s: it has %s", t, strings.Join(slices.Sorted(maps.Keys(codeGenerators)), ", "))
}

// BuiltinLayout returns the data layout that Compile gives a module that states
// none, or an error if the built-in compiler does not have the target.
func (t Target) BuiltinLayout() (*ir.Layout, error) {
	machine, err := t.codeGenerator(fault.Set{})
	if err != nil {
		return nil, err
	}
	if t.BigEndian {
		return ir.ParseLayout("E-" + machine.Layout)
	}
	return ir.ParseLayout("e-" + machine.Layout)
}

// Compile translates a valid module with the built-in code generator, and
// returns an ELF relocatable object or assembly text. It leaves m as it is.
// If parts of m are beyond it, the error is an *UnsupportedError.
func Compile(m *ir.Module, target Target, options CompileOptions) ([]byte, error) {
	machine, err := target.codeGenerator(options.Faults)
	if err != nil {
		return nil, err
	}
	layout := m.Layout
	if layout.String() == "" {
		if layout, err = target.BuiltinLayout(); err != nil {
			return nil, err
		}
	}
	if layout.BigEndian != target.BigEndian || layout.PointerBits(0) != target.PointerBits {
		return nil, fmt.Errorf("the data layout %q does not have the byte order and pointer width of %s", layout, target)
	}
	if len(m.Asm) > 0 {
		return nil, errors.New("the built-in compiler does not read module-level assembly")
	}
	file := object.NewFile(&machine.Format, options.Assembly)
	if refusals := defineAll(m, lower.New(m, layout, machine, file), file); len(refusals) > 0 {
		return nil, &UnsupportedError{refusals}
	}
	if options.Assembly {
		return file.Listing(), nil
	}
	return file.ELF(), nil
}

func defineAll(m *ir.Module, l *lower.Module, file *object.File) []Refusal {
	var refusals []Refusal
	try := func(s ir.Symbol, define func() error) {
		if !lower.IsEmitted(s) {
			return
		}
		if err := define(); err != nil {
			refusals = append(refusals, Refusal{s, err.Error()})
		}
	}
	for _, f := range m.Functions {
		try(f, func() error { return compileFunction(f, l, file) })
	}
	for _, g := range m.Globals {
		try(g, func() error { return l.Global(g) })
	}
	for _, a := range m.Aliases {
		try(a, func() error { return l.Alias(a) })
	}
	return refusals
}

// compileFunction is the whole pipeline: lower and legalize, allocate
// registers, then select and encode.
func compileFunction(f *ir.Function, l *lower.Module, file *object.File) error {
	code, err := l.Function(f)
	if err != nil {
		return err
	}
	regalloc.Allocate(l.Machine, code)
	if code.Frame > l.MaxFrame {
		return l.FrameTooLarge()
	}
	file.DefineCode(l.SymbolOf(f), int64(f.Align), len(code.Params), code.Tables, func(a *object.Assembler) { l.Select(code, a) })
	return nil
}
