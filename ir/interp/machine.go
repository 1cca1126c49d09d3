package interp

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// detail is how much a run records beyond what a comparison needs.
type detail uint8

const (
	bare detail = iota
	// counting numbers the visits to each instruction, by which choices are named.
	counting
	tracing
)

// maxTrace bounds a trace; a longer one loses its middle.
const maxTrace = 2000

// machine runs one program, again and again, in the same buffers.
type machine struct {
	program *Program
	in      *Input
	verdict
	chooser
	memory
	outside
	thrown
	// process is nil unless the program is whole.
	*process
	// follows is set for a target, which gets the replies that the source has drawn.
	follows bool
	// watchesReads is set for a source whose target has claims.
	watchesReads bool

	step *step
	// next is the step to run after this one, or leave.
	next, fuel int
	work       int    // the steps of all runs so far
	stack      uint64 // the bytes that this run has put on the stack
	frames     []*frame
	// innermost has, by the slot of a function, its latest call that is under way.
	innermost []*frame
	// frame is frames[depth-1].
	frame *frame
	depth int
	// calls counts the frames so far.
	calls  int
	result []cell

	// effects counts the steps that changed more than registers; spinning is set while that is being watched.
	effects  int
	spinning bool

	detail detail
	// watching is set when afterStep has work to do.
	watching bool
	visits   []int
	trace    []TraceStep

	bits, loose [3]num.Int
}

// leave as the next step ends a function.
const leave = -1

// verdict is how a run ended, and how far that can be trusted.
type verdict struct {
	stopped bool
	ending  Ending
	reason  string
	at      *ir.Instr
	// risk has the choices that may lead down another path or to undefined behaviour.
	risk depSet
	// partial has the choices of which trying every value does not cover every behaviour.
	partial depSet
	caveats
	breaches []breach
	relied   Reliance
}

// frame is one call of a defined function.
type frame struct {
	fn       *function
	contract *contract
	regs     []cell
	result   []cell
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

func newMachine(p *Program, places *placement, j *journal) *machine {
	m := &machine{program: p, innermost: make([]*frame, len(p.symbols))}
	m.places, m.journal, m.slots = places, j, places.slotsOf(p)
	m.anyNaN = p.anyNaN
	return m
}

// reset readies the machine for a run on in.
func (m *machine) reset(in *Input, p policy, d detail) {
	m.in, m.verdict = in, verdict{partial: unknown, breaches: m.breaches[:0]}
	m.step, m.frame, m.depth, m.calls, m.result = nil, nil, 0, 0, nil
	m.thrown = thrown{exception: m.exception[:0]}
	m.fuel, m.stack = m.program.options.Fuel, 0
	if len(p.pinned) > 0 {
		d = max(d, counting)
	}
	m.detail, m.watching, m.trace = d, d != bare, nil
	if d != bare {
		m.visits = append(m.visits[:0], make([]int, m.program.steps+1)...)
	}
	m.chooser.reset(p)
	m.outside.reset()
	m.resetMemory()
}

func (m *machine) run(in *Input, p policy, d detail) {
	m.reset(in, p, d)
	entry := m.program.entry
	f := m.push(entry, entry.contract)
	lanes := in.Args
	for _, param := range entry.params {
		if len(lanes) < len(param.lanes) {
			m.stop(Unmodelled, "the input has too few arguments")
			return
		}
		m.importLanes(param.in(f.regs), param.shape, lanes)
		lanes = lanes[len(param.lanes):]
	}
	m.execute(f)
	m.work += m.steps()
	m.checkUnchanging()
	switch {
	case m.stopped:
	case m.unwinding:
		m.ending = Unwound
		m.publish(m.exception)
	default:
		m.result = f.result
		m.publish(m.result)
	}
}

// steps returns the fuel that the run has used.
func (m *machine) steps() int { return m.program.options.Fuel - m.fuel }

// push makes a frame, into which the caller then puts the arguments.
func (m *machine) push(fn *function, c *contract) *frame {
	f := m.nextFrame(c)
	if f.fn != fn {
		f.fn, f.regs = fn, append(f.regs[:0], fn.registers...)
	}
	for _, a := range fn.addresses {
		f.regs[a.register] = m.pointerTo(m.slots[a.slot])
	}
	return f
}

func (m *machine) nextFrame(c *contract) *frame {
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
func (m *machine) execute(f *frame) {
	caller, site, next, leaks := m.frame, m.step, m.next, m.leaks
	m.frame, m.computed = f, m.computed || f.fn.computes
	f.permitted, f.belowTail = f.contract.arg&f.contract.other, f.barred != f.base
	if caller != nil {
		f.permitted, f.belowTail = f.permitted&caller.permitted, f.belowTail || caller.belowTail
	}
	m.depth++
	f.outer, m.innermost[f.fn.slot] = m.innermost[f.fn.slot], f
	m.enterContract(f)
	steps, r := f.fn.steps, f.regs
	for pc := 0; pc != leave && !m.stopped; pc = m.next {
		s := &steps[pc]
		m.step, m.next = s, pc+1
		if m.fuel--; m.fuel < 0 && !m.refuel() {
			m.exhausted(f, pc)
			break
		}
		s.run(m, s, r)
		if m.watching && !m.stopped {
			m.afterStep(s, r)
		}
	}
	if !m.stopped {
		m.leaveContract(f)
		m.release(f, leaks)
	}
	m.depth--
	m.innermost[f.fn.slot] = f.outer
	m.frame, m.step, m.next = caller, site, next
}

func (m *machine) afterStep(s *step, r []cell) {
	if s.shared && s.dst.shape != nil {
		m.share(s.dst.in(r))
	}
	if m.process != nil && m.blaming {
		m.suspect(s, r)
	}
	if !s.last || m.detail == bare {
		return
	}
	m.visits[s.id]++
	if m.detail == tracing {
		if len(m.trace) == maxTrace {
			m.trace = slices.Delete(m.trace, maxTrace/2, maxTrace*3/4)
		}
		m.trace = append(m.trace, TraceStep{At: s.at, Depth: m.depth - 1, Value: m.exportLanes(s.result.in(r), s.result.shape)})
	}
}

// share notes that the cells may be read twice. An unstable one would then be
// chosen twice, which a run does not do.
func (m *machine) share(cells []cell) {
	for i := range cells {
		if cells[i].is(unstable) {
			m.partial |= cells[i].depends()
		}
	}
}

// stop ends the run. The step at hand goes on to its end, but only the first stop counts.
func (m *machine) stop(e Ending, reason string) {
	if m.stopped {
		return
	}
	m.stopped, m.ending, m.reason = true, e, reason
	if m.step != nil {
		m.at = m.step.at
	}
	if e == Undefined && m.process != nil {
		m.faultStack, m.failed = m.callStack(), true
	}
}

func (m *machine) undefined(reason string) { m.stop(Undefined, reason) }

// defined makes it undefined behaviour for c to be poison or undef, and reports whether it is neither.
func (m *machine) defined(c *cell, complaint string) bool {
	m.risk |= c.poisonDepends()
	if c.is(unstable) && c.loose != 0 {
		// If it really varies, it is undef. The marks do not say so for certain.
		m.risk |= c.deps
		m.partial |= c.deps
	}
	if c.is(poison | undef) {
		m.undefined(complaint)
		return false
	}
	return true
}

// decide returns the bits of a value that steers the run, and so must be defined.
func (m *machine) decide(c *cell, complaint string) uint64 {
	if c.plain() {
		return c.bits
	}
	if !m.defined(c, complaint) {
		return 0
	}
	n := m.asNumber(*c)
	m.risk |= n.depends()
	return n.bits
}
