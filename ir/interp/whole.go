package interp

import (
	"cmp"
	"context"
	"slices"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/meaning"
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
	Ending Ending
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
	atExit [][2]cell
	// threadHandlers counts those at the end of atExit that belong to the thread.
	threadHandlers int
	// faultStack is the Stack of an Execution.
	faultStack []*ir.Instr
	random     generator
	// statics are the blocks that the C library owns, by name.
	statics map[string]cell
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
	m := newMachine(p, placeSymbols(p), &journal{})
	m.process = state
	input := &Input{}
	for _, s := range p.symbols {
		if s.Info().Linkage == ir.ExternWeak && !isPresent(s) {
			input.Globals = append(input.Globals, GlobalInput{Name: s.name, Null: true})
		}
	}
	m.reset(input, policy{}, bare)
	m.watching = state.blaming
	for _, f := range meaning.Initializers(p.entry.source.Module()) {
		m.callBack(p.symbolNamed(symbolName(f)).function, m.commandLine()...)
	}
	status := m.callBack(p.entry, m.commandLine()...)
	if !m.stopped {
		m.exit(m.decide(&status, "main returns poison or undef"))
	}
	m.checkUnchanging()
	e := &Execution{
		Ending: m.ending, Status: m.status, Reason: m.reason, At: m.at, Stack: m.faultStack, Streams: m.streams,
		Doubt: m.doubtSoFar(), Contested: m.contested.What, Steps: m.spent + m.steps(),
	}
	if m.risk&uncounted != 0 && m.inexact+m.guess.What != "" {
		e.Inexact = cmp.Or(m.guess.What, e.Doubt)
	}
	if m.relied&OnAddress != 0 {
		e.unsettled = p
	}
	if m.exited && m.ending == DidNotReturn {
		e.Ending = Returned
	}
	return e
}

func (p *Program) symbolNamed(name string) *symbol {
	return p.symbols[slices.IndexFunc(p.symbols, func(s *symbol) bool { return s.name == name })]
}

func (m *machine) doubtSoFar() string {
	switch {
	case m.doubt.IsSet():
		return m.doubt.What
	case m.risk&uncounted != 0 && m.inexact != "":
		return "the result of " + m.inexact + " is not known"
	case m.risk&uncounted != 0:
		return unknownReason
	case m.risk != 0:
		return "a value depends on a choice, such as that of an uninitialised bit, of a NaN's sign or of how a product and a sum are rounded"
	}
	return ""
}

// commandLine returns argc, argv and the empty environment.
func (m *machine) commandLine() []cell {
	const name = "./program"
	word := m.program.layout.PointerBits(0) / 8
	_, made := m.statics["arguments"]
	list := m.static("arguments", uint64(2*word))
	if !made {
		text := m.block(uint64(len(name)+1), heapAlign, true)
		for i, char := range []byte(name) {
			m.storeWord(text, uint64(i), 1, cell{bits: uint64(char)})
		}
		m.storeWord(list, 0, word, text)
	}
	return []cell{{bits: 1}, list, m.static("environment", uint64(word))}
}

// storeWord and loadWord access a scalar of up to 8 bytes at an offset from p.
func (m *machine) storeWord(p cell, offset uint64, size int, v cell) {
	p.bits += offset
	if bytes := m.access(&p, uint64(size), 1, ir.Write); bytes != nil {
		if encodeCell(bytes, m.wordPart(0, size), v); v.is(pointer) {
			m.storedPointer(v.ref)
		}
	}
}

func (m *machine) loadWord(p cell, offset uint64, size int) cell {
	p.bits += offset
	if bytes := m.access(&p, uint64(size), 1, ir.Read); bytes != nil {
		return m.decodeCell(bytes, m.wordPart(0, size))
	}
	return cell{}
}

// callBack calls a definition, which may be nil, on behalf of the library. Arguments that it does not take are left out.
func (m *machine) callBack(fn *function, args ...cell) (result cell) {
	if fn != nil && fn.steps == nil {
		m.program.giveBody(fn)
	}
	switch {
	case m.stopped || m.unwinding:
		return cell{}
	case fn == nil || fn.steps == nil || len(fn.params) > len(args) || slices.ContainsFunc(fn.params, func(p value) bool { return len(p.parts) != 1 }):
		m.stop(Unmodelled, "the library is to call something other than a suitable function of the program")
		return cell{}
	case m.depth >= m.program.options.Depth:
		m.stop(OutOfFuel, "the limit of call depth was reached")
		return cell{}
	}
	f := m.push(fn, fn.contract)
	for i, param := range fn.params {
		f.regs[param.at] = args[i]
	}
	if m.execute(f); len(f.result) > 0 {
		return f.result[0]
	}
	return cell{}
}

// functionAt returns the function that p points to, or nil.
func (m *machine) functionAt(p cell) *function {
	if o := m.object(p.ref); p.is(pointer) && o.kind == symbolObject && p.bits == o.base {
		return o.symbol.function
	}
	return nil
}

// exit runs the handlers and the destructors, and ends the program.
func (m *machine) exit(status uint64) {
	for len(m.atExit) > 0 {
		last := m.atExit[len(m.atExit)-1]
		m.atExit, m.threadHandlers = m.atExit[:len(m.atExit)-1], max(m.threadHandlers-1, 0)
		m.callBack(m.functionAt(last[0]), last[1])
	}
	for _, f := range slices.Backward(meaning.Destructors(m.program.entry.source.Module())) {
		m.callBack(m.program.symbolNamed(symbolName(f)).function)
	}
	m.end(int(status & 0xff))
}

// end ends the program at once.
func (m *machine) end(status int) {
	if !m.stopped {
		m.status, m.exited = status, true
		m.stop(DidNotReturn, "")
	}
}

// refuel lets a whole program go on while there is time. It is called between two steps.
func (m *machine) refuel() bool {
	if m.process == nil || m.ctx.Err() != nil || m.limit != 0 && m.spent > m.limit {
		return false
	}
	m.spent, m.fuel, m.made = m.spent+m.steps(), m.program.options.Fuel, m.made[:0]
	m.watching = m.blaming
	m.collect()
	return true
}

// show adds text to what the program has printed on a stream.
func (m *machine) show(stream int, text []byte) {
	s := &m.streams[stream]
	if m.stopped {
		return
	}
	if s.Text = append(s.Text, text...); m.doubtSoFar() == "" {
		s.Sure = len(s.Text)
	}
	if len(s.Text) > mostOutput {
		m.stop(OutOfFuel, "the limit of output was reached")
	}
}

// orStop emits what compile does. If that is refused, it emits a step that ends a run which gets there.
func (c *compiler) orStop(compile func()) {
	start := len(c.fn.steps)
	if err := refusal(compile); err != nil {
		c.fn.steps = c.fn.steps[:start]
		c.do(value{}, func(m *machine, _ *step, _ []cell) { m.stop(Unmodelled, err.Error()) })
	}
}
