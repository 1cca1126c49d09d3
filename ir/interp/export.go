package interp

import (
	"slices"

	"github.com/irrefute/irrefute/ir/interp/internal/scalar"
	"github.com/irrefute/irrefute/ir/num"
)

func (m *machine) identify(o *object) ObjectID {
	switch o.kind {
	case callerObject:
		return ObjectID{Kind: CallerObject, Index: o.index}
	case symbolObject:
		return ObjectID{Kind: GlobalObject, Name: o.symbol.name}
	case worldObject:
		return ObjectID{Kind: WorldObject, Index: o.index}
	case stackObject, heapObject:
		return ObjectID{Kind: LocalObject, Index: o.index}
	default:
		return ObjectID{}
	}
}

// find returns the object with an identity, or nil.
func (m *machine) find(id ObjectID) *object {
	switch i := id.Index; {
	case id.Kind == GlobalObject:
		if at, ok := m.places.byName[id.Name]; ok {
			return m.object(uint16(1 + at))
		}
	case i < 0:
	case id.Kind == CallerObject && i < len(m.in.Objects):
		return m.object(uint16(1 + len(m.places.places) + i))
	case id.Kind == LocalObject && i < len(m.seen):
		return m.seen[i]
	case id.Kind == WorldObject && i < len(m.journal.objects):
		return m.worldObject(i)
	case id.Kind == ArgumentObject && i < len(m.passed) && m.passed[i].is(pointer):
		return m.object(m.passed[i].ref)
	}
	return nil
}

// lookup is find, and stops the run if there is no such object.
func (m *machine) lookup(id ObjectID) *object {
	o := m.find(id)
	if o == nil {
		m.stop(Unmodelled, "the input or the world names "+id.String()+", which this run does not have")
	}
	return o
}

func (m *machine) importLanes(cells []cell, s *shape, lanes []Lane) {
	for i := range s.lanes {
		l := &s.lanes[i]
		m.importLane(l.of(cells), l.width, &lanes[i])
	}
}

func (m *machine) importLane(cells []cell, width int, l *Lane) {
	for j := range cells {
		switch w := limbWidth(width, j); l.State {
		case Poison:
			cells[j] = cell{marks: poison}
		case Undef:
			cells[j] = undefCell(w)
		default:
			cells[j] = cell{bits: l.Bits.Limb(j) & scalar.Mask(w)}
		}
	}
	if l.State != Defined || l.Object.Kind == NoObject {
		return
	}
	if o := m.lookup(l.Object); o != nil && l.Object.Kind == ArgumentObject {
		offset := cells[0].bits
		cells[0] = m.passed[l.Object.Index]
		cells[0].bits = (cells[0].bits + offset) & scalar.Mask(width)
	} else if o != nil {
		mask := scalar.Mask(width)
		if o.base > mask || o.size > mask-o.base {
			m.stop(Unmodelled, "an object lies beyond the address space of a pointer to it")
		}
		cells[0] = cell{bits: (o.base + cells[0].bits) & mask, ref: o.ref, marks: pointer}
	}
}

// importContents overwrites the first bytes of a stretch of o.
func (m *machine) importContents(o *object, bytes []mbyte, c *Contents) {
	for i, b := range c.Bytes[:min(len(c.Bytes), len(bytes))] {
		bytes[i] = mbyte{bits: b}
	}
	for i, free := range c.Undef[:min(len(c.Undef), len(bytes))] {
		bytes[i].bits, bytes[i].undef = bytes[i].bits&^free, free
	}
	for i, poisoned := range c.Poison[:min(len(c.Poison), len(bytes))] {
		if poisoned {
			bytes[i] = poisonByte
		}
	}
	for i := range c.Pointers {
		if p := &c.Pointers[i]; p.At >= 0 && p.Size > 0 && p.Size <= 8 && p.At+p.Size <= len(bytes) {
			var value [1]cell
			m.importLane(value[:], 8*p.Size, &p.Pointer)
			encodeCell(bytes, m.wordPart(p.At, p.Size), value[0])
			o.holdsPointers = true
		}
	}
}

func (m *machine) exportLanes(cells []cell, s *shape) []Lane {
	lanes := make([]Lane, len(s.lanes))
	for i := range s.lanes {
		l := &s.lanes[i]
		lanes[i] = m.exportLane(l.of(cells), l.width, l.ty.IsPointer())
	}
	return lanes
}

func (m *machine) exportLane(cells []cell, width int, isPointer bool) Lane {
	l := Lane{State: Undef}
	for j, c := range cells {
		w := limbWidth(width, j)
		l.Bits = withLimb(l.Bits, c.bits, w)
		l.Loose = l.Loose || c.loose != 0 || c.is(shaky) || c.is(pointer) && !isPointer && !m.object(c.ref).placed
		if !c.is(undef) || c.loose != scalar.Mask(w) {
			l.State = Defined
		}
	}
	switch c := &cells[0]; {
	case c.is(poison):
		l.State = Poison
	case c.is(pointer) && isPointer:
		o := m.object(c.ref)
		l.Object, l.Bits = m.identify(o), num.FromUint(width, c.bits-o.base)
	}
	return l
}

func (m *machine) exportArgs(c *contact) []Lane {
	var lanes []Lane
	cells := c.args
	for _, t := range c.types {
		lanes = append(lanes, m.exportLanes(cells, t.shape)...)
		cells = cells[len(t.parts):]
	}
	return lanes
}

func (m *machine) exportState(o *object, bytes []mbyte) ObjectState {
	n := len(bytes)
	s := ObjectState{Object: m.identify(o), Written: o.written, Contents: Contents{Bytes: make([]byte, n), Poison: make([]bool, n), Undef: make([]byte, n)}}
	for i, b := range bytes {
		s.Bytes[i], s.Poison[i], s.Undef[i] = b.bits, b.poison != 0, b.undef
		if p, ok := m.wholeAt(bytes, i); ok && b.marks&pointer != 0 {
			lane := m.exportLane([]cell{m.decodeCell(bytes, p)}, int(p.width), true)
			s.Pointers = append(s.Pointers, StoredPointer{At: i, Size: b.pieces(), Pointer: lane})
		}
	}
	return s
}

// outcome describes the run that has just ended.
func (m *machine) outcome() *Outcome {
	out := &Outcome{
		Ending: m.ending, Reason: m.reason, At: m.at, Relied: m.relied, Trace: m.trace, Choices: m.exportChoices(), Steps: m.steps(), Stack: m.stack,
		Landings: m.landings, ChoicesMatter: m.risk != 0, MayBeUndefined: m.risk != 0 || m.doubt.IsSet(),
	}
	if m.ending == Returned {
		out.Result = m.exportLanes(m.result, m.program.entry.result)
	}
	loose := func(lanes []Lane) bool { return slices.ContainsFunc(lanes, func(l Lane) bool { return l.Loose }) }
	out.ChoicesMatter = out.ChoicesMatter || loose(out.Result)
	for i := range m.contacts {
		c := &m.contacts[i]
		call := Call{Kind: c.kind, At: c.at, Callee: c.callee, Args: m.exportArgs(c), Reply: c.reply}
		for _, s := range c.memory {
			if s.bytes != nil {
				call.Memory = append(call.Memory, m.exportState(s.object, s.bytes))
			}
		}
		out.Calls, out.ChoicesMatter = append(out.Calls, call), out.ChoicesMatter || loose(call.Args)
	}
	m.eachVisible(func(o *object) {
		if o.constant || o.kind == stackObject || o.bytes == nil && o.size > uint64(m.program.options.Memory-m.touched) {
			return
		}
		bytes := m.contents(o)
		state := m.exportState(o, bytes)
		state.Freed = o.dead
		out.Memory = append(out.Memory, state)
		out.ChoicesMatter = out.ChoicesMatter || slices.ContainsFunc(bytes, func(b mbyte) bool { return b.deps != 0 })
	})
	return out
}

func (m *machine) exportChoices() []Choice {
	var list []Choice
	for _, c := range m.made {
		if last := len(list) - 1; c.limb > 0 && last >= 0 && list[last].Bits.Width() == 64*c.limb {
			list[last].Bits = withLimb(list[last].Bits, c.bits, c.width)
			continue
		}
		bits := num.FromUint(64*c.limb+c.width, c.bits).Shl(64 * c.limb)
		if c.width > 64 {
			bits = fromWords(c.width, c.bits, c.high)
		}
		list = append(list, Choice{At: c.at, Visit: c.visit, Operand: c.operand, Lane: c.lane, Bits: bits})
	}
	return list
}
