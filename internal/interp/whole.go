package interp

import (
	"cmp"
	"context"
	"slices"

	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
)

// A whole program is closed: nothing plays the world, its variables start at
// their initializers, and all that counts is what it prints and how it ends.

const (
	// wholeFuel is how many steps are made between two looks at the clock.
	wholeFuel   = 1 << 12
	wholeDepth  = 20_000
	wholeMemory = 32 << 20
	mostOutput  = 16 << 20
)

// The exit statuses of a program that a signal kills, as a shell reports them.
const (
	statusTrap  = 128 + 4
	statusAbort = 128 + 6
)

// Execution is what a whole program did.
type Execution struct {
	// Ending is Returned for a program that ended in any defined way, with Status.
	Ending runs.Ending
	Status int
	// Reason and At say why and where it ended otherwise.
	Reason string
	At     *ir.Instr
	// Stack has At and the calls that led to it, if it was undefined.
	Stack []*ir.Instr
	// Streams has what was written to standard output, and to standard error.
	Streams [2]Stream
	// Doubt, unless empty, says why another run could have gone otherwise. Contested
	// is a reading of the rules under which the run is no witness of a bug.
	Doubt, Contested string
	// Inexact is set if the run is only an example of what the program may do, and may be none that it can do.
	Inexact string
	Steps   int

	// unsettled is set while it is not known whether the run depends on where its objects lay.
	unsettled *Program
}

// Stream is printed text, of which the first Sure bytes were written before there was any doubt.
type Stream struct {
	Text []byte
	Sure int
}

// process is the state that only a whole program has.
type process struct {
	ctx   context.Context
	limit int // of steps, unless zero
	spent int
	arrangement

	streams [2]Stream
	// inexact names something whose result was made up.
	inexact string
	status  int
	exited  bool
	// atExit has the handlers that are still to run, each a function and its argument.
	atExit [][2]mem.Cell
	// threadHandlers counts those at the end of atExit that belong to the thread.
	threadHandlers int
	// faultStack is the Stack of an Execution.
	faultStack []*ir.Instr
	random     generator
	// statics are the blocks that the C library owns, by name.
	statics map[string]mem.Cell
	exceptions
	collector
	blame
}

// IsMain reports whether f is where a whole program starts.
func IsMain(f *ir.Function) bool {
	params := f.Sig.Fields
	return f.Name == "main" && !f.IsDeclaration() && !f.Linkage.IsLocal() && (f.Result().IsVoid() || f.Result() == ir.I32) &&
		(len(params) == 0 || (len(params) == 2 || len(params) == 3 && params[2].IsPointer()) && params[0] == ir.I32 && params[1].IsPointer())
}

// Execute runs a program that was compiled as Whole, with no arguments, until
// it ends, ctx does, or it has made limit steps, unless that is zero.
func (p *Program) Execute(ctx context.Context, limit int) *Execution {
	return p.execute(&process{ctx: ctx, limit: limit})
}

func (p *Program) execute(state *process) *Execution {
	m := NewMachine(p, PlaceSymbols(p), &Journal{})
	m.process = state
	input := &runs.Input{}
	for _, s := range p.Symbols {
		if s.Info().Linkage == ir.ExternWeak && !isPresent(s) {
			input.Globals = append(input.Globals, runs.GlobalInput{Name: s.Name, Null: true})
		}
	}
	m.Reset(input, Policy{}, Bare)
	m.watching = state.blaming
	for _, f := range meaning.Initializers(p.Entry.Source.Module()) {
		m.callBack(p.symbolNamed(symbolName(f)).Function, m.commandLine()...)
	}
	status := m.callBack(p.Entry, m.commandLine()...)
	if !m.Stopped {
		m.exit(m.decide(&status, "main returns poison or undef"))
	}
	m.checkUnchanging()
	e := &Execution{
		Ending: m.Ending, Status: m.status, Reason: m.Reason, At: m.at, Stack: m.faultStack, Streams: m.streams,
		Doubt: m.doubtSoFar(), Contested: m.Contested.What, Steps: m.spent + m.Steps(),
	}
	if m.Risk&mem.Uncounted != 0 && m.inexact+m.Guess.What != "" {
		e.Inexact = cmp.Or(m.Guess.What, e.Doubt)
	}
	if m.Relied&runs.OnAddress != 0 {
		e.unsettled = p
	}
	if m.exited && m.Ending == runs.DidNotReturn {
		e.Ending = runs.Returned
	}
	return e
}

func (p *Program) symbolNamed(name string) *Symbol {
	return p.Symbols[slices.IndexFunc(p.Symbols, func(s *Symbol) bool { return s.Name == name })]
}

func (m *Machine) doubtSoFar() string {
	switch {
	case m.Doubt.IsSet():
		return m.Doubt.What
	case m.Risk&mem.Uncounted != 0 && m.inexact != "":
		return "the result of " + m.inexact + " is not known"
	case m.Risk&mem.Uncounted != 0:
		return UnknownReason
	case m.Risk != 0:
		return "a value depends on a choice, such as that of an uninitialised bit, of a NaN's sign or of how a product and a sum are rounded"
	}
	return ""
}

// commandLine returns argc, argv and the empty environment.
func (m *Machine) commandLine() []mem.Cell {
	const name = "./program"
	word := m.Program.Layout.PointerBits(0) / 8
	_, made := m.statics["arguments"]
	list := m.static("arguments", uint64(2*word))
	if !made {
		text := m.block(uint64(len(name)+1), heapAlign, true)
		for i, char := range []byte(name) {
			m.storeWord(text, uint64(i), 1, mem.Cell{Bits: uint64(char)})
		}
		m.storeWord(list, 0, word, text)
	}
	return []mem.Cell{{Bits: 1}, list, m.static("environment", uint64(word))}
}

// storeWord and loadWord access a scalar of up to 8 bytes at an offset from p.
func (m *Machine) storeWord(p mem.Cell, offset uint64, size int, v mem.Cell) {
	p.Bits += offset
	if bytes := m.access(&p, uint64(size), 1, ir.Write); bytes != nil {
		if mem.EncodeCell(bytes, m.wordPart(0, size), v); v.Is(mem.Pointer) {
			m.storedPointer(v.Ref)
		}
	}
}

func (m *Machine) loadWord(p mem.Cell, offset uint64, size int) mem.Cell {
	p.Bits += offset
	if bytes := m.access(&p, uint64(size), 1, ir.Read); bytes != nil {
		return m.DecodeCell(bytes, m.wordPart(0, size))
	}
	return mem.Cell{}
}

// callBack calls a definition, which may be nil, on behalf of the library. Arguments that it does not take are left out.
func (m *Machine) callBack(fn *Function, args ...mem.Cell) (result mem.Cell) {
	if fn != nil && fn.Steps == nil {
		m.Program.giveBody(fn)
	}
	switch {
	case m.Stopped || m.unwinding:
		return mem.Cell{}
	case fn == nil || fn.Steps == nil || len(fn.Params) > len(args) || slices.ContainsFunc(fn.Params, func(p Value) bool { return len(p.Parts) != 1 }):
		m.Stop(runs.Unmodelled, "the library is to call something other than a suitable function of the program")
		return mem.Cell{}
	case m.depth >= m.Program.Options.Depth:
		m.Stop(runs.OutOfFuel, "the limit of call depth was reached")
		return mem.Cell{}
	}
	f := m.push(fn, fn.Contract)
	for i, param := range fn.Params {
		f.regs[param.at] = args[i]
	}
	if m.execute(f); len(f.result) > 0 {
		return f.result[0]
	}
	return mem.Cell{}
}

// functionAt returns the function that p points to, or nil.
func (m *Machine) functionAt(p mem.Cell) *Function {
	if o := m.Object(p.Ref); p.Is(mem.Pointer) && o.Kind == SymbolObject && p.Bits == o.Base {
		return o.Symbol.Function
	}
	return nil
}

// exit runs the handlers and the destructors, and ends the program.
func (m *Machine) exit(status uint64) {
	for len(m.atExit) > 0 {
		last := m.atExit[len(m.atExit)-1]
		m.atExit, m.threadHandlers = m.atExit[:len(m.atExit)-1], max(m.threadHandlers-1, 0)
		m.callBack(m.functionAt(last[0]), last[1])
	}
	for _, f := range slices.Backward(meaning.Destructors(m.Program.Entry.Source.Module())) {
		m.callBack(m.Program.symbolNamed(symbolName(f)).Function)
	}
	m.end(int(status & 0xff))
}

// end ends the program at once.
func (m *Machine) end(status int) {
	if !m.Stopped {
		m.status, m.exited = status, true
		m.Stop(runs.DidNotReturn, "")
	}
}

// refuel lets a whole program go on while there is time. It is called between two steps.
func (m *Machine) refuel() bool {
	if m.process == nil || m.ctx.Err() != nil || m.limit != 0 && m.spent > m.limit {
		return false
	}
	m.spent, m.fuel, m.Made = m.spent+m.Steps(), m.Program.Options.Fuel, m.Made[:0]
	m.watching = m.blaming
	m.collect()
	return true
}

// show adds text to what the program has printed on a stream.
func (m *Machine) show(stream int, text []byte) {
	s := &m.streams[stream]
	if m.Stopped {
		return
	}
	if s.Text = append(s.Text, text...); m.doubtSoFar() == "" {
		s.Sure = len(s.Text)
	}
	if len(s.Text) > mostOutput {
		m.Stop(runs.OutOfFuel, "the limit of output was reached")
	}
}

// orStop emits what compile does. If that is refused, it emits a step that ends a run which gets there.
func (c *compiler) orStop(compile func()) {
	start := len(c.fn.Steps)
	if err := refusal(compile); err != nil {
		c.fn.Steps = c.fn.Steps[:start]
		c.do(Value{}, func(m *Machine, _ *step, _ []mem.Cell) { m.Stop(runs.Unmodelled, err.Error()) })
	}
}
