package interp

import (
	"slices"

	"github.com/irrefute/irrefute/internal/interp/internal/scalar"
	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
)

// Bounds on what a Tracer follows.
const (
	mostTerms     = 1 << 14
	largestTagged = 1 << 15
	// mostCompared is for the bytes of a comparison of memory, and mostWritten for those that a callee may fill in.
	mostCompared, mostWritten = 32, 256
)

// Tracer runs a function and follows its input through registers and memory.
// It belongs to one goroutine at a time.
type Tracer struct {
	machine *Machine
	flow    Flow
	ways    int32
	// terms has, for each depth of calls, the term in each register.
	terms [][]int32
	// memory has the tags of each object, and regions the places that tags count from.
	memory  []tagged
	regions []Place
	// passed has the cells of the latest call's arguments, and returned the terms of the latest result.
	passed   []Traced
	returned []int32
	// risky is the latest instruction that may have ended the run, in the frame at riskyDepth.
	risky      *probe
	riskyDepth int
}

// tag says that a byte is byte at of a term, or if source is negative, of region ^source.
type tag struct{ source, at int32 }

type tagged struct {
	// base tells the object from earlier ones with the same origin.
	base uint64
	tags []tag
}

// NewTracer prepares f, as Compile does.
func NewTracer(f *ir.Function, o Options) (*Tracer, error) {
	t := &Tracer{}
	o.tracer = t
	p, err := Compile(f, o)
	if err != nil {
		return nil, err
	}
	t.machine = NewMachine(p, PlaceSymbols(p), &Journal{})
	return t, nil
}

// Ways returns the number of ways that the program's forks have in all.
func (t *Tracer) Ways() int { return int(t.ways) }

// Steps returns the fuel that all runs so far have used.
func (t *Tracer) Steps() int { return t.machine.Work }

// Run makes one run, with the plainest choices. The flow is valid until the next.
func (t *Tracer) Run(in *runs.Input) *Flow {
	m, f := t.machine, &t.flow
	*f = Flow{machine: m, Reads: f.Reads[:0], Terms: append(f.Terms[:0], Term{}), Forks: f.Forks[:0], Events: f.Events[:0], Operands: f.Operands[:0]}
	for i := range t.memory {
		t.memory[i].tags = t.memory[i].tags[:0]
	}
	t.regions, t.risky = t.regions[:0], nil
	m.Journal.Reset()
	m.Run(in, Policy{}, Bare)
	for i := range m.Contacts {
		if c := &m.Contacts[i]; c.event == len(f.Events)+1 {
			f.Events = append(f.Events, Event{Reply: c.reply, At: c.At, MayUnwind: c.May&MayUnwind != 0})
			f.Events[c.event-1].To = c.Callee
		}
	}
	if f.Ending = m.Ending; m.Ending >= runs.Undefined && t.risky != nil && (m.at == nil || m.at.Op != ir.Unreachable) {
		t.blame(t.risky, m.frames[t.riskyDepth-1].regs, t.terms[t.riskyDepth])
	}
	return f
}

func (t *Tracer) blame(p *probe, r []mem.Cell, terms []int32) {
	f := &t.flow
	f.Fault = p.in
	for _, arg := range p.args {
		f.Operands = append(f.Operands, t.first(arg, r, terms))
	}
	if p.in.Op == ir.Load && len(p.dst.Parts) > 0 {
		f.Operands = append(f.Operands, f.Terms[terms[p.dst.at]].Result)
	}
}

// traced returns a cell with its term. Poison has lost its bits, which the term still has.
func (t *Tracer) traced(c *mem.Cell, term int32) Traced {
	switch {
	case c.Is(mem.Pointer):
		return Traced{c.Bits, term, t.machine.Object(c.Ref).ref}
	case c.Is(mem.Poison):
		return t.flow.Terms[term].Result
	}
	return Traced{Bits: c.Bits, Term: term}
}

// first returns the lowest cell of a value.
func (t *Tracer) first(v Value, r []mem.Cell, terms []int32) Traced {
	if len(v.Parts) == 0 {
		return Traced{}
	}
	return t.traced(&r[v.at], terms[v.at])
}

// add returns the result of an operation, with a new term if an operand has one.
func (t *Tracer) add(term Term) Traced {
	term.Result.Term = 0
	if f := &t.flow; (term.Op == 0 || term.X.Term|term.Y.Term != 0) && len(f.Terms) < mostTerms {
		term.Result.Term = int32(len(f.Terms))
		f.Terms = append(f.Terms, term)
	}
	return term.Result
}

func (t *Tracer) word(op ir.Opcode, x, y Traced, result uint64) Traced {
	return t.add(Term{Op: op, Width: 64, From: 64, X: x, Y: y, Result: Traced{Bits: result}})
}

func (t *Tracer) read(at Place, l *mem.LaneShape, c *mem.Cell) int32 {
	f := &t.flow
	if len(f.Terms) == mostTerms {
		return 0
	}
	f.Reads = append(f.Reads, Read{at, l.Ty, c.Is(mem.Undef | mem.Poison)})
	return t.add(Term{Width: uint8(min(l.Width, 64)), Read: int32(len(f.Reads) - 1), Result: t.traced(c, 0)}).Term
}

// readLanes gives each lane of v a read, at places that count up from at.
func (t *Tracer) readLanes(at Place, v Value, r []mem.Cell, terms []int32) {
	for i := range v.Lanes {
		l := &v.Lanes[i]
		terms[v.at+l.Cell] = t.read(at, l, &r[v.at+l.Cell])
		at.At++
	}
}

// tags returns those of up to size bytes at p, as far as they exist and are followed.
func (t *Tracer) tags(p Traced, size uint64) []tag {
	o := t.machine.Object(p.object)
	if !p.IsPointer() || o.Size > largestTagged || !o.holds(p.Bits, 1) {
		return nil
	}
	if n := int(o.ref) + 1 - len(t.memory); n > 0 {
		t.memory = append(t.memory, make([]tagged, n)...)
	}
	known := &t.memory[o.ref]
	if len(known.tags) != int(o.Size) || known.base != o.Base {
		known.base, known.tags = o.Base, slices.Grow(known.tags[:0], int(o.Size))[:o.Size]
		if o.Kind == callerObject || o.Kind == SymbolObject && o.Symbol.Variable != nil && isInput(o.Symbol.Variable) {
			t.markRegion(known.tags, Place{Part: InMemory, Object: t.machine.Identify(o)})
		} else {
			clear(known.tags)
		}
	}
	at := p.Bits - o.Base
	return known.tags[at : at+min(size, o.Size-at)]
}

func (t *Tracer) markRegion(tags []tag, from Place) {
	for i := range tags {
		tags[i] = tag{^int32(len(t.regions)), int32(i)}
	}
	t.regions = append(t.regions, from)
}

// span returns where a cell lies among the bytes of its value.
func span(p mem.Part) (from, size int) {
	size = (int(p.Shift) + int(p.Width) + 7) / 8
	return int(p.First) + min(int(p.Dir), 0)*(size-1), size
}

// peek returns the cell that a lane has in the bytes at p, which must exist.
func (t *Tracer) peek(p Traced, at mem.Part) mem.Cell {
	o := t.machine.Object(p.object)
	if bytes := t.machine.Contents(o); bytes != nil {
		return t.machine.DecodeCell(bytes[p.Bits-o.Base:], at)
	}
	return mem.Cell{}
}

// load returns the term of a lane that is loaded from p, whose bytes have the given tags.
func (t *Tracer) load(p Traced, tags []tag, l *mem.LaneShape, at mem.Part) int32 {
	from, _ := span(at)
	switch first := tags[from]; {
	case first.source < 0:
		place := t.regions[^first.source]
		place.At += int(first.at)
		return t.read(place, l, new(t.peek(p, at)))
	case first.source > 0:
		stored := t.flow.Terms[first.source]
		if first.at == 0 && stored.Width == at.Width {
			return first.source
		}
		shift := 8 * uint64(first.at)
		x := t.word(ir.LShr, stored.Result, Traced{Bits: shift}, stored.Result.Bits>>shift)
		return t.add(Term{Op: ir.Trunc, Width: at.Width, From: 64, X: x, Result: Traced{Bits: x.Bits & scalar.Mask(int(at.Width))}}).Term
	case p.Term != 0 && t.machine.Object(p.object).Constant:
		return t.add(Term{Op: ir.Load, Width: at.Width, X: p, Result: t.traced(new(t.peek(p, at)), 0)}).Term
	}
	return 0
}

// compareBytes returns a term that is zero if the bytes at two pointers are the same, in strings up to the end of one that is not an input.
func (t *Tracer) compareBytes(pointers [2]Traced, size uint64, stringed bool) (differ Traced) {
	lane, size := &mem.LaneShape{Ty: ir.I8, Width: 8}, min(size, mostCompared)
	tags := [2][]tag{t.tags(pointers[0], size), t.tags(pointers[1], size)}
	for i, ended := 0, false; i < min(len(tags[0]), len(tags[1])) && !ended; i++ {
		at := mem.Part{First: int32(i), Dir: 1, Width: 8}
		var bytes [2]Traced
		for k, p := range pointers {
			p.Term = 0
			bytes[k] = Traced{Bits: t.peek(p, at).Bits, Term: t.load(p, tags[k], lane, at)}
			ended = ended || stringed && bytes[k] == Traced{}
		}
		x := t.word(ir.Xor, bytes[0], bytes[1], bytes[0].Bits^bytes[1].Bits)
		differ = t.word(ir.Or, differ, x, differ.Bits|x.Bits)
	}
	return differ
}
