package interp

import (
	"cmp"
	"fmt"

	"github.com/irrefute/irrefute/internal/analysis"
	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
)

// Options are the parameters of the semantics and the limits of a run. Zero means the default.
type Options struct {
	// Release is the one whose Language Reference applies; by default the newest.
	Release ir.Release
	// VScale is the value of vscale; by default the least that the function's vscale_range allows.
	VScale int
	// Fuel is the number of steps, Depth that of nested calls, and Memory that of bytes touched.
	Fuel, Depth, Memory int
	// Linked is set for a program whose machine code is to be run beside it. Every
	// call of the outside is then just what an executor can see and answer.
	Linked bool
	// QuietsResults is set for a linked program whose functions may make a signaling NaN quiet when they return it.
	QuietsResults bool
	// ListBytes is the size of a va_list in a linked program.
	ListBytes int
	// Evaluate, if it is set, gives the meaning of the calls that stand for intrinsics, or nil for one that has none.
	Evaluate func(call *ir.Instr) Evaluator
	// Whole is set for the main function of a closed program, which is to be run by Execute.
	Whole bool
	// Blamable is set for a whole program that Blame may be called on. It runs more slowly.
	Blamable bool
	// Cover asks for the program's Coverage.
	Cover bool

	tracer *Tracer
}

const (
	defaultFuel   = 50_000
	defaultDepth  = 300
	defaultMemory = 1 << 20
)

// UnsupportedError names a construct that is not modelled.
type UnsupportedError struct{ What string }

func (e *UnsupportedError) Error() string { return e.What + " is not modelled" }

// refuse abandons a compilation, up to the nearest call of refusal.
func refuse(format string, args ...any) {
	panic(&UnsupportedError{What: fmt.Sprintf(format, args...)})
}

// refusal runs a compilation, and returns what it was refused for, if it was.
func refusal(compile func()) (err *UnsupportedError) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case *UnsupportedError:
			err = failure
		default:
			panic(failure)
		}
	}()
	compile()
	return nil
}

// Program is a compiled function with all that it reaches. It belongs to one goroutine at a time.
type Program struct {
	Options Options
	needs   Needs
	Layout  *ir.Layout
	Entry   *Function
	Symbols []*Symbol
	shapes  map[*ir.Type]*mem.Shape
	// addressBits is the width of the narrowest pointer in use.
	addressBits int
	// anyNaN is set if the target has NaN payloads of its own.
	anyNaN bool
	// Claims is set if some access has a claim, and castsSpaces if some pointer changes its address space.
	Claims, castsSpaces bool
	// callClaims is set if a call of a definition has a claim, which then holds of the callee's accesses.
	callClaims bool
	Steps      int

	alone    *Machine
	coverage *Coverage
}

// Needs says what an Input for a program should hold.
type Needs struct {
	// Params has the scalar type of each lane of each parameter, and Result those of the result.
	Params [][]*ir.Type
	Result []*ir.Type
	// Globals are the variables reached; Inputs are those among them whose contents are an input.
	Globals, Inputs []*ir.Global
	// Functions are the definitions reached, the entry first; Externals are the declarations that the World plays.
	Functions, Externals []*ir.Function
	// Nullable names the symbols whose address may be null.
	Nullable []string
	// LoadsPointers is set if the caller's objects should hold pointers.
	LoadsPointers bool
	// Scalable is set if the meaning depends on Options.VScale.
	Scalable bool
}

// Compile prepares f, which must be valid, to be run. Its error is an *UnsupportedError.
func Compile(f *ir.Function, o Options) (*Program, error) {
	if f.IsDeclaration() {
		return nil, &UnsupportedError{What: "a function without a body"}
	}
	o.Release = cmp.Or(o.Release, ir.Latest)
	o.VScale = cmp.Or(o.VScale, int(f.Attrs.Int(ir.AttrVScaleRange)), 1)
	if o.Whole {
		o.Fuel, o.Depth, o.Memory = wholeFuel, wholeDepth, wholeMemory
	}
	usual := o.Fuel == 0 && o.Depth == 0 && !o.Linked
	o.Fuel, o.Depth, o.Memory = cmp.Or(o.Fuel, defaultFuel), cmp.Or(o.Depth, defaultDepth), cmp.Or(o.Memory, defaultMemory)
	p := &Program{Options: o, Layout: f.Module().Layout.At(o.Release, o.VScale), shapes: map[*ir.Type]*mem.Shape{}, addressBits: 64}
	if o.Cover {
		p.coverage = &Coverage{}
	}
	p.anyNaN = hasOwnNaNs(f.Module().Triple)
	if err := refusal(func() { newCompiler(p).compile(f) }); err != nil {
		return nil, err
	}
	if usual {
		// There must be enough to go once through a large program.
		p.Options.Fuel, p.Options.Depth = max(o.Fuel, 4*p.Steps), max(o.Depth, min(2*len(p.needs.Functions), wholeDepth))
	}
	for _, param := range p.Entry.Params {
		p.needs.Params = append(p.needs.Params, param.LaneTypes())
	}
	p.needs.Result = p.Entry.Result.LaneTypes()
	return p, nil
}

// Needs says what an Input should hold. Its slices are read-only.
func (p *Program) Needs() Needs { return p.needs }

// Run runs the program once, making the given choices, and the plainest ones elsewhere.
func (p *Program) Run(in *runs.Input, choices ...runs.Choice) *runs.Outcome {
	return p.run(in, choices, counting)
}

// Trace is Run, and also records each value on the way.
func (p *Program) Trace(in *runs.Input, choices ...runs.Choice) *runs.Outcome {
	return p.run(in, choices, Tracing)
}

func (p *Program) run(in *runs.Input, choices []runs.Choice, d detail) *runs.Outcome {
	if p.alone == nil {
		p.alone = NewMachine(p, PlaceSymbols(p), &Journal{})
	}
	p.alone.Journal.Reset()
	p.alone.Run(in, Policy{Pinned: choices}, d)
	return p.alone.Outcome()
}

// Symbol is a global variable or a function, as an object in memory.
type Symbol struct {
	ir.Symbol
	Name        string
	slot        int
	Size, align uint64
	Program     *Program
	Function    *Function // nil for a variable
	Variable    *ir.Global
	// Internal is set if the outside cannot name the symbol, or if its address is of no significance.
	Internal bool
	// changeable is set for an internal variable that some code may write.
	changeable bool
	image      *Image
}

// Function is a compiled definition, or a declaration.
type Function struct {
	Source *ir.Function
	name   string
	slot   int // of its symbol
	Params []Value
	Result *mem.Shape
	Steps  []step
	// registers is a frame with its constants in place, but for the addresses.
	registers []mem.Cell
	addresses []address
	Contract  *contract
	forest    *analysis.Loops // once it has been asked for
	// scoped is set if some claim of its instructions ends with the call.
	scoped bool
	// computes is set if it calls a library function that is modelled.
	computes bool
	// trusted is set for a function of a whole program's library. It is taken to be correct.
	trusted bool
}

// address says that a register holds the address of a symbol.
type address struct{ register, slot int }
