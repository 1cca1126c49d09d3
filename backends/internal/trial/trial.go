// Package trial calls compiled functions on the interpreter's inputs, and
// writes down what they did as the interpreter's outcomes. It does not judge.
//
// The outside world of a trial is a recording: each external call gets the
// reply that the interpreter's run of the same input got.
package trial

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/irrefute/irrefute/backends/internal/harness"
	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/backends/internal/unwind"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
)

// Trial is one run of one function.
type Trial struct {
	// Input has been through Function.Place. Expected is the interpreter's run of it.
	Input    *runs.Input
	Expected *runs.Outcome

	// Seen is what the machine code did. It ends as runs.Undefined after a
	// trap, a hang, a system call, or a breach of the calling convention.
	Seen *runs.Outcome
	// Syscall is set if the code tried to make a system call, which nothing excuses.
	Syscall bool
	// Same is set if Seen is bit for bit what was expected.
	Same bool
	// Imports counts the calls that the machine code made of helpers and external functions.
	Imports int
	// Unable says why Seen is nil: it is the executor that fell short.
	Unable string
	// Doubt, if set, says why a difference would prove nothing.
	Doubt string
}

// maxFaults is how many trials of a function may fault before the rest are
// given up. Each costs a new process, and a hang a second as well.
const maxFaults = 2

// Executable is a compiled harness.
type Executable struct {
	*machine.Loaded
	// processors has one for each setting that has been asked for.
	processors  map[machine.Setting]machine.Processor
	unwinder    *unwind.Unwinder // nil if nothing can unwind
	harness     *harness.Harness
	pointerBits int
	addresses   []uint64
	scratch     []machine.Loc
	preserved   []machine.Register
}

// New is given h compiled.
func New(h *harness.Harness, loaded *machine.Loaded) (*Executable, error) {
	e := &Executable{
		Loaded: loaded, processors: map[machine.Setting]machine.Processor{}, harness: h, pointerBits: h.Module.Layout.PointerBits(0),
		scratch: loaded.Convention.Scratch(), preserved: loaded.Convention.Preserved(),
	}
	size := e.pointerBits / 8
	table, ok := loaded.Image.Bytes(loaded.Image.Symbols[harness.Table], uint64(size*h.Entries), false)
	if !ok {
		return nil, fmt.Errorf("it lacks @%s, so it was not compiled from this module", harness.Table)
	}
	if h.ABI.Unwinding != nil {
		e.unwinder = &unwind.Unwinder{Registers: h.ABI.Unwinding, Image: loaded.Image, Convention: loaded.Convention, Word: size}
	}
	for ; len(table) > 0; table = table[size:] {
		e.addresses = append(e.addresses, machine.Uint(loaded.Image.Order, table[:size]))
	}
	return e, nil
}

// Close ends the child processes, if there are any. A later run starts them again.
func (e *Executable) Close() (err error) {
	for _, p := range e.processors {
		err = errors.Join(err, p.Close())
	}
	clear(e.processors)
	return err
}

// Function is a compiled function with what it reaches.
type Function struct {
	exe       *Executable
	setting   machine.Setting
	processor machine.Processor // once there has been a trial
	doubt     func() string
	// copied has, by lane, the alignment that a wrapper may assume of each pointer that it copies from.
	copied map[int]uint64
	// params and result have the type of each lane.
	params    [][]*ir.Type
	result    []*ir.Type
	entry     uint64
	shape     harness.Shape
	placement machine.Placement
	buffer    *harness.Buffer // nil if the function is called directly
	symbols   map[string]symbol
	order     []string // the keys of symbols
	externals map[string]*ir.Function
	resets    []machine.Range
	calls     map[*ir.Instr]*callSite
}

// symbol is a global variable or a function.
type symbol struct {
	machine.Range
	writable, declared bool
}

// Function returns the compiled form of one of the harness's roots, on a processor with the setting.
// externals are the declarations that the interpreter's world plays.
func (e *Executable) Function(root *ir.Function, externals []*ir.Function, setting machine.Setting) *Function {
	f := &Function{exe: e, setting: setting, copied: map[int]uint64{}, symbols: map[string]symbol{}, externals: map[string]*ir.Function{}, calls: map[*ir.Instr]*callSite{}}
	for _, p := range root.Params {
		if byValue := p.Attrs.Find(ir.AttrByVal); byValue != nil {
			f.copied[len(slices.Concat(f.params...))] = max(p.Attrs.Int(ir.AttrAlign), root.Module().Layout.Align(byValue.Type))
		}
		f.params = append(f.params, f.laneTypes(nil, p.Type()))
	}
	f.result = f.laneTypes(nil, root.Result())
	if w, ok := e.harness.Wrappers[root]; ok {
		f.entry, f.buffer = e.addresses[w.Index], w.At(setting.VScale)
		f.shape = harness.Shape{Signature: e.harness.BufferSignature(), Returned: -1}
	} else {
		f.entry = e.addresses[e.harness.Index[root]]
		f.shape, _ = e.harness.ABI.Function(root)
	}
	f.placement, _ = e.Convention.Place(f.shape.Signature)
	reached := ir.Reach(root)
	f.doubt = sync.OnceValue(func() string { return e.doubt(f.entry, reached) })
	functionsToo := slices.ContainsFunc(reached, mayTakeAddress)
	for _, s := range reached {
		if i, ok := e.harness.Index[s]; ok && (functionsToo || !mentionsFunction(s)) {
			f.addSymbol(s, e.addresses[i])
		}
	}
	for _, external := range externals {
		f.externals[strings.TrimPrefix(external.Name, "\x01")] = external
	}
	return f
}

// doubt says why the processor may get wrong the code at entry or that of some symbols. Each ends where the next in the table starts.
func (e *Executable) doubt(entry uint64, symbols []ir.Symbol) string {
	if e.Doubt == nil {
		return ""
	}
	starts := []uint64{entry}
	for _, s := range symbols {
		if i, ok := e.harness.Index[s]; ok {
			starts = append(starts, e.addresses[i])
		}
	}
	for _, start := range starts {
		code := machine.Range{Addr: start &^ 1, Size: machine.ImageLimit}
		for _, next := range e.addresses {
			if next > start {
				code.Size = min(code.Size, next-start)
			}
		}
		if why := e.Doubt(code); why != "" {
			return why
		}
	}
	return ""
}

// mayTakeAddress reports whether s may use a function otherwise than by calling
// it. If nothing does, inputs need not be cluttered with their addresses.
func mayTakeAddress(s ir.Symbol) bool {
	f, ok := s.(*ir.Function)
	if !ok {
		g, ok := s.(*ir.Global)
		return !ok || mentionsFunction(g.Init)
	}
	for in := range f.Instrs() {
		args := in.Args()
		if in.CalledFunction() != nil {
			args = args[:len(args)-1]
		}
		if slices.ContainsFunc(args, mentionsFunction) {
			return true
		}
	}
	return false
}

func mentionsFunction(v ir.Value) bool {
	switch v := v.(type) {
	case *ir.Function:
		return true
	case *ir.Const:
		return slices.ContainsFunc(v.Operands(), mentionsFunction)
	}
	return false
}

func (f *Function) addSymbol(s ir.Symbol, addr uint64) {
	found := symbol{Range: machine.Range{Addr: addr}}
	switch s := s.(type) {
	case *ir.Alias:
		return
	case *ir.Global:
		found.Size, found.declared = s.Module().Layout.AllocSize(s.ValueType), s.IsDeclaration()
		if _, found.writable = f.exe.Image.Bytes(addr, found.Size, true); found.writable {
			f.resets = append(f.resets, found.Range)
		}
	}
	if name := s.Info().Name; name != "" {
		f.symbols[name] = found
		f.order = append(f.order, name)
	}
}

// Wrapped reports whether the function is called through a wrapper.
func (f *Function) Wrapped() bool { return f.buffer != nil }

// Run makes the trials, and sets Seen or Unable in each.
func (f *Function) Run(ctx context.Context, trials []*Trial) (err error) {
	if f.processor = f.exe.processors[f.setting]; f.processor == nil {
		if f.processor, err = f.exe.Start(f.setting); err != nil {
			return err
		}
		f.exe.processors[f.setting] = f.processor
	}
	var runs []*run
	var calls []*machine.Call
	for _, t := range trials {
		if r := f.prepare(t); t.Unable == "" {
			runs, calls = append(runs, r), append(calls, &r.call)
		}
	}
	for faults := 0; len(runs) > 0; {
		if faults == maxFaults {
			for _, r := range runs {
				r.Unable = "earlier inputs faulted"
			}
			break
		}
		n, err := f.processor.Run(ctx, calls)
		if err != nil {
			return err
		}
		if fault := calls[n-1].Fault; fault != nil && fault.Kind == machine.Retry {
			n--
			runs[n].Doubt, runs[n].Imports = "", 0
			runs[n] = f.prepare(runs[n].Trial)
			calls[n] = &runs[n].call
		} else if fault != nil {
			faults++
		}
		for _, r := range runs[:n] {
			r.observe()
		}
		runs, calls = runs[n:], calls[n:]
	}
	return nil
}
