package interp

import (
	"slices"

	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// detail is how much a run records beyond what a comparison needs.
type detail uint8

// The levels of detail.
const (
	Bare detail = iota
	// counting numbers the visits to each instruction, by which choices are named.
	counting
	Tracing
)

// maxTrace bounds a trace; a longer one loses its middle.
const maxTrace = 2000

// Machine runs one program, again and again, in the same buffers.
type Machine struct {
	Program *Program
	in      *runs.Input
	verdict
	chooser
	memory
	outside
	thrown
	// process is nil unless the program is whole.
	*process
	// Follows is set for a target, which gets the replies that the source has drawn.
	Follows bool
	// WatchesReads is set for a source whose target has claims.
	WatchesReads bool

	step *step
	// next is the step to run after this one, or leave.
	next, fuel int
	Work       int    // the steps of all runs so far
	stack      uint64 // the bytes that this run has put on the stack
	frames     []*frame
	// innermost has, by the slot of a function, its latest call that is under way.
	innermost []*frame
	// frame is frames[depth-1].
	frame *frame
	depth int
	// calls counts the frames so far.
	calls  int
	Result []mem.Cell

	// effects counts the steps that changed more than registers; spinning is set while that is being watched.
	effects  int
	spinning bool

	detail detail
	// watching is set when afterStep has work to do.
	watching bool
	visits   []int
	trace    []runs.TraceStep

	bits, loose [3]num.Int
}

// leave as the next step ends a function.
const leave = -1

// verdict is how a run ended, and how far that can be trusted.
type verdict struct {
	Stopped bool
	Ending  runs.Ending
	Reason  string
	at      *ir.Instr
	// Risk has the choices that may lead down another path or to undefined behaviour.
	Risk mem.Choices
	// Partial has the choices of which trying every value does not cover every behaviour.
	Partial mem.Choices
	caveats
	Breaches []breach
	// broken has the promises of any call under way that the run has gone against in such a way.
	broken promises
	Relied runs.Reliance
}

// frame is one call of a defined function.
type frame struct {
	fn       *Function
	contract *contract
	regs     []mem.Cell
	result   []mem.Cell
	varargs  []variadic
	// serial numbers the frames of a run from 1.
	serial int
	// base is the first origin made during the call.
	base int
	// barred is the first origin of the caller's stack, if the call is marked tail; else base.
	barred int
	// permitted is what all the calls under way allow of any memory, and belowTail is set if one of them is marked tail.
	permitted ir.Access
	belowTail bool
	// outer is the next call of the same function further out, if there is one.
	outer *frame
	// site is the call that this frame is making.
	site *callSite
}

// NewMachine returns a machine whose symbols lie at places, and whose external calls go through j.
func NewMachine(p *Program, places *Placement, j *Journal) *Machine {
	m := &Machine{Program: p, innermost: make([]*frame, len(p.Symbols))}
	m.Places, m.Journal, m.slots = places, j, places.slotsOf(p)
	m.AnyNaN = p.anyNaN
	return m
}

// Reset readies the machine for a run on in.
func (m *Machine) Reset(in *runs.Input, p Policy, d detail) {
	m.in, m.verdict = in, verdict{Partial: mem.Unknown, Breaches: m.Breaches[:0]}
	m.step, m.frame, m.depth, m.calls, m.Result = nil, nil, 0, 0, nil
	m.thrown = thrown{exception: m.exception[:0]}
	m.fuel, m.stack = m.Program.Options.Fuel, 0
	if len(p.Pinned) > 0 {
		d = max(d, counting)
	}
	m.detail, m.watching, m.trace = d, d != Bare, nil
	if d != Bare {
		m.visits = append(m.visits[:0], make([]int, m.Program.Steps+1)...)
	}
	m.chooser.reset(p)
	m.outside.reset()
	m.resetMemory()
}

// Run runs the entry on an input, and makes its choices by p.
func (m *Machine) Run(in *runs.Input, p Policy, d detail) {
	m.Reset(in, p, d)
	entry := m.Program.Entry
	f := m.push(entry, entry.Contract)
	lanes := in.Args
	for _, param := range entry.Params {
		if len(lanes) < len(param.Lanes) {
			m.Stop(runs.Unmodelled, "the input has too few arguments")
			return
		}
		m.ImportLanes(param.in(f.regs), param.Shape, lanes)
		lanes = lanes[len(param.Lanes):]
	}
	m.execute(f)
	m.Work += m.Steps()
	m.checkUnchanging()
	switch {
	case m.Stopped:
	case m.unwinding:
		m.Ending = runs.Unwound
		m.publish(m.exception)
	default:
		m.Result = f.result
		m.publish(m.Result)
	}
}

// Steps returns the fuel that the run has used.
func (m *Machine) Steps() int { return m.Program.Options.Fuel - m.fuel }

// push makes a frame, into which the caller then puts the arguments.
func (m *Machine) push(fn *Function, c *contract) *frame {
	f := m.nextFrame(c)
	if f.fn != fn {
		f.fn, f.regs = fn, append(f.regs[:0], fn.registers...)
	}
	for _, a := range fn.addresses {
		f.regs[a.register] = m.pointerTo(m.slots[a.slot])
	}
	return f
}

func (m *Machine) nextFrame(c *contract) *frame {
	if m.depth == len(m.frames) {
		m.frames = append(m.frames, &frame{})
	}
	f := m.frames[m.depth]
	m.calls++
	f.contract, f.result, f.varargs, f.site = c, nil, f.varargs[:0], nil
	f.serial, f.base, f.barred = m.calls, m.used, m.used
	return f
}

// execute runs the frame that push made until it returns or unwinds, or the run stops.
func (m *Machine) execute(f *frame) {
	caller, site, next, leaks := m.frame, m.step, m.next, m.leaks
	m.frame, m.Computed = f, m.Computed || f.fn.computes
	f.permitted, f.belowTail = f.contract.arg&f.contract.other, f.barred != f.base
	if caller != nil {
		f.permitted, f.belowTail = f.permitted&caller.permitted, f.belowTail || caller.belowTail
	}
	m.depth++
	f.outer, m.innermost[f.fn.slot] = m.innermost[f.fn.slot], f
	m.enterContract(f)
	steps, r := f.fn.Steps, f.regs
	for pc := 0; pc != leave && !m.Stopped; pc = m.next {
		s := &steps[pc]
		m.step, m.next = s, pc+1
		if m.fuel--; m.fuel < 0 && !m.refuel() {
			m.exhausted(f, pc)
			break
		}
		s.run(m, s, r)
		if m.watching && !m.Stopped {
			m.afterStep(s, r)
		}
	}
	if !m.Stopped {
		m.leaveContract(f)
		m.release(f, leaks)
	}
	m.depth--
	m.innermost[f.fn.slot] = f.outer
	m.frame, m.step, m.next = caller, site, next
}

func (m *Machine) afterStep(s *step, r []mem.Cell) {
	if s.shared && s.Dst.Shape != nil {
		m.share(s.Dst.in(r))
	}
	if m.process != nil && m.blaming {
		m.suspect(s, r)
	}
	if !s.last || m.detail == Bare {
		return
	}
	m.visits[s.id]++
	if m.detail == Tracing {
		if len(m.trace) == maxTrace {
			m.trace = slices.Delete(m.trace, maxTrace/2, maxTrace*3/4)
		}
		m.trace = append(m.trace, runs.TraceStep{At: s.at, Depth: m.depth - 1, Value: m.ExportLanes(s.result.in(r), s.result.Shape)})
	}
}

// share notes that the cells may be read twice. An unstable one would then be
// chosen twice, which a run does not do.
func (m *Machine) share(cells []mem.Cell) {
	for i := range cells {
		if cells[i].Is(mem.Unstable) {
			m.Partial |= cells[i].Depends()
		}
	}
}

// Stop ends the run. The step at hand goes on to its end, but only the first stop counts.
func (m *Machine) Stop(e runs.Ending, reason string) {
	if m.Stopped {
		return
	}
	m.Stopped, m.Ending, m.Reason = true, e, reason
	if m.step != nil {
		m.at = m.step.at
	}
	if e == runs.Undefined && m.process != nil {
		m.faultStack, m.failed = m.callStack(), true
	}
}

func (m *Machine) undefined(reason string) { m.Stop(runs.Undefined, reason) }

// defined makes it undefined behaviour for c to be poison or undef, and reports whether it is neither.
func (m *Machine) defined(c *mem.Cell, complaint string) bool {
	m.Risk |= c.PoisonDepends()
	if c.Is(mem.Unstable) && c.Loose != 0 {
		// If it really varies, it is undef. The marks do not say so for certain.
		m.Risk |= c.Deps
		m.Partial |= c.Deps
	}
	if c.Is(mem.Poison | mem.Undef) {
		m.undefined(complaint)
		return false
	}
	return true
}

// decide returns the bits of a value that steers the run, and so must be defined.
func (m *Machine) decide(c *mem.Cell, complaint string) uint64 {
	if c.Plain() {
		return c.Bits
	}
	if !m.defined(c, complaint) {
		return 0
	}
	n := m.AsNumber(*c)
	m.Risk |= n.Depends()
	return n.Bits
}
