package interp

import (
	"slices"

	"github.com/irrefute/irrefute/internal/interp/internal/scalar"
	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir/num"
)

// Identify returns the name that an object has outside this run.
func (m *Machine) Identify(o *Object) runs.ObjectID {
	switch o.Kind {
	case callerObject:
		return runs.ObjectID{Kind: runs.CallerObject, Index: o.Index}
	case SymbolObject:
		return runs.ObjectID{Kind: runs.GlobalObject, Name: o.Symbol.Name}
	case WorldObject:
		return runs.ObjectID{Kind: runs.WorldObject, Index: o.Index}
	case stackObject, heapObject:
		return runs.ObjectID{Kind: runs.LocalObject, Index: o.Index}
	default:
		return runs.ObjectID{}
	}
}

// Find returns the object with an identity, or nil.
func (m *Machine) Find(id runs.ObjectID) *Object {
	switch i := id.Index; {
	case id.Kind == runs.GlobalObject:
		if at, ok := m.Places.byName[id.Name]; ok {
			return m.Object(uint16(1 + at))
		}
	case i < 0:
	case id.Kind == runs.CallerObject && i < len(m.in.Objects):
		return m.Object(uint16(1 + len(m.Places.Places) + i))
	case id.Kind == runs.LocalObject && i < len(m.Seen):
		return m.Seen[i]
	case id.Kind == runs.WorldObject && i < len(m.Journal.Objects):
		return m.worldObject(i)
	case id.Kind == runs.ArgumentObject && i < len(m.passed) && m.passed[i].Is(mem.Pointer):
		return m.Object(m.passed[i].Ref)
	}
	return nil
}

// lookup is find, and stops the run if there is no such object.
func (m *Machine) lookup(id runs.ObjectID) *Object {
	o := m.Find(id)
	if o == nil {
		m.Stop(runs.Unmodelled, "the input or the world names "+id.String()+", which this run does not have")
	}
	return o
}

// ImportLanes writes a value from outside the run into cells.
func (m *Machine) ImportLanes(cells []mem.Cell, s *mem.Shape, lanes []runs.Lane) {
	for i := range s.Lanes {
		l := &s.Lanes[i]
		m.importLane(l.Of(cells), l.Width, &lanes[i])
	}
}

func (m *Machine) importLane(cells []mem.Cell, width int, l *runs.Lane) {
	for j := range cells {
		switch w := mem.LimbWidth(width, j); l.State {
		case runs.Poison:
			cells[j] = mem.Cell{Marks: mem.Poison}
		case runs.Undef:
			cells[j] = mem.UndefCell(w)
		default:
			cells[j] = mem.Cell{Bits: l.Bits.Limb(j) & scalar.Mask(w)}
		}
	}
	if l.State != runs.Defined || l.Object.Kind == runs.NoObject {
		return
	}
	if o := m.lookup(l.Object); o != nil && l.Object.Kind == runs.ArgumentObject {
		offset := cells[0].Bits
		cells[0] = m.passed[l.Object.Index]
		cells[0].Bits = (cells[0].Bits + offset) & scalar.Mask(width)
	} else if o != nil {
		mask := scalar.Mask(width)
		if o.Base > mask || o.Size > mask-o.Base {
			m.Stop(runs.Unmodelled, "an object lies beyond the address space of a pointer to it")
		}
		cells[0] = mem.Cell{Bits: (o.Base + cells[0].Bits) & mask, Ref: o.ref, Marks: mem.Pointer}
	}
}

// ImportContents overwrites the first bytes of a stretch of o.
func (m *Machine) ImportContents(o *Object, bytes []mem.Byte, c *runs.Contents) {
	for i, b := range c.Bytes[:min(len(c.Bytes), len(bytes))] {
		bytes[i] = mem.Byte{Bits: b}
	}
	for i, free := range c.Undef[:min(len(c.Undef), len(bytes))] {
		bytes[i].Bits, bytes[i].Undef = bytes[i].Bits&^free, free
	}
	for i, poisoned := range c.Poison[:min(len(c.Poison), len(bytes))] {
		if poisoned {
			bytes[i] = mem.PoisonByte
		}
	}
	for i := range c.Pointers {
		if p := &c.Pointers[i]; p.At >= 0 && p.Size > 0 && p.Size <= 8 && p.At+p.Size <= len(bytes) {
			var value [1]mem.Cell
			m.importLane(value[:], 8*p.Size, &p.Pointer)
			mem.EncodeCell(bytes, m.wordPart(p.At, p.Size), value[0])
			o.holdsPointers = true
		}
	}
}

// ExportLanes returns a value in a form that outlasts the run.
func (m *Machine) ExportLanes(cells []mem.Cell, s *mem.Shape) []runs.Lane {
	lanes := make([]runs.Lane, len(s.Lanes))
	for i := range s.Lanes {
		l := &s.Lanes[i]
		lanes[i] = m.ExportLane(l.Of(cells), l.Width, l.Ty.IsPointer())
	}
	return lanes
}

// ExportLane is ExportLanes for one lane.
func (m *Machine) ExportLane(cells []mem.Cell, width int, isPointer bool) runs.Lane {
	l := runs.Lane{State: runs.Undef}
	for j, c := range cells {
		w := mem.LimbWidth(width, j)
		l.Bits = mem.WithLimb(l.Bits, c.Bits, w)
		l.Loose = l.Loose || c.Loose != 0 || c.Is(mem.Shaky) || c.Is(mem.Pointer) && !isPointer && !m.Object(c.Ref).Placed
		if !c.Is(mem.Undef) || c.Loose != scalar.Mask(w) {
			l.State = runs.Defined
		}
	}
	switch c := &cells[0]; {
	case c.Is(mem.Poison):
		l.State = runs.Poison
	case c.Is(mem.Pointer) && isPointer:
		o := m.Object(c.Ref)
		l.Object, l.Bits = m.Identify(o), num.FromUint(width, c.Bits-o.Base)
	}
	return l
}

// ExportArgs is ExportLanes for all the arguments of a call.
func (m *Machine) ExportArgs(c *Contact) []runs.Lane {
	var lanes []runs.Lane
	cells := c.Args
	for _, t := range c.Types {
		lanes = append(lanes, m.ExportLanes(cells, t.Shape)...)
		cells = cells[len(t.Parts):]
	}
	return lanes
}

func (m *Machine) exportState(o *Object, bytes []mem.Byte) runs.ObjectState {
	n := len(bytes)
	s := runs.ObjectState{Object: m.Identify(o), Written: o.Written, Contents: runs.Contents{Bytes: make([]byte, n), Poison: make([]bool, n), Undef: make([]byte, n)}}
	for i, b := range bytes {
		s.Bytes[i], s.Poison[i], s.Undef[i] = b.Bits, b.Poison != 0, b.Undef
		if p, ok := m.WholeAt(bytes, i); ok && b.Marks&mem.Pointer != 0 {
			lane := m.ExportLane([]mem.Cell{m.DecodeCell(bytes, p)}, int(p.Width), true)
			s.Pointers = append(s.Pointers, runs.StoredPointer{At: i, Size: b.Pieces(), Pointer: lane})
		}
	}
	return s
}

// Outcome describes the run that has just ended.
func (m *Machine) Outcome() *runs.Outcome {
	out := &runs.Outcome{
		Ending: m.Ending, Reason: m.Reason, At: m.at, Relied: m.Relied, Trace: m.trace, Choices: m.exportChoices(), Steps: m.Steps(), Stack: m.stack,
		Landings: m.landings, ChoicesMatter: m.Risk != 0, MayBeUndefined: m.Risk != 0 || m.Doubt.IsSet(), Doubt: m.Doubt.What,
	}
	if m.Ending == runs.Returned {
		out.Result = m.ExportLanes(m.Result, m.Program.Entry.Result)
	}
	loose := func(lanes []runs.Lane) bool {
		return slices.ContainsFunc(lanes, func(l runs.Lane) bool { return l.Loose })
	}
	out.ChoicesMatter = out.ChoicesMatter || loose(out.Result)
	for i := range m.Contacts {
		c := &m.Contacts[i]
		call := runs.Call{Kind: c.Kind, At: c.At, Callee: c.Callee, Args: m.ExportArgs(c), Reply: c.reply}
		for _, s := range c.Memory {
			if s.Bytes != nil {
				call.Memory = append(call.Memory, m.exportState(s.Object, s.Bytes))
			}
		}
		out.Calls, out.ChoicesMatter = append(out.Calls, call), out.ChoicesMatter || loose(call.Args)
	}
	m.EachVisible(func(o *Object) {
		if o.Constant || o.Kind == stackObject || o.Bytes == nil && o.Size > uint64(m.Program.Options.Memory-m.touched) {
			return
		}
		bytes := m.Contents(o)
		state := m.exportState(o, bytes)
		state.Freed = o.Dead
		out.Memory = append(out.Memory, state)
		out.ChoicesMatter = out.ChoicesMatter || slices.ContainsFunc(bytes, func(b mem.Byte) bool { return b.Deps != 0 })
	})
	return out
}

func (m *Machine) exportChoices() []runs.Choice {
	var list []runs.Choice
	for _, c := range m.Made {
		if last := len(list) - 1; c.limb > 0 && last >= 0 && list[last].Bits.Width() == 64*c.limb {
			list[last].Bits = mem.WithLimb(list[last].Bits, c.bits, c.width)
			continue
		}
		bits := num.FromUint(64*c.limb+c.width, c.bits).Shl(64 * c.limb)
		if c.width > 64 {
			bits = fromWords(c.width, c.bits, c.high)
		}
		list = append(list, runs.Choice{At: c.at, Visit: c.visit, Operand: c.operand, Lane: c.lane, Bits: bits})
	}
	return list
}
