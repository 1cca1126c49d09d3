package interp

import "slices"

// Observer compares a program with runs of its machine code. It belongs to one goroutine at a time.
type Observer struct{ pair *Pair }

// NewObserver prepares that comparison.
func NewObserver(p *Program) Observer {
	pair := newPair(p, p)
	pair.observed, pair.source.anyNaN, pair.Insistent = true, true, true
	return Observer{pair}
}

// Admits decides whether the program could have done what machine code was
// seen to do. Of seen it reads Ending (Undefined for a fault), Reason, Result,
// Memory, and the Callee, Args and Memory of the Calls of kind EventCall.
// Objects that are left out are not compared. Pointers may be bare addresses.
// A NaN result may have any payload. The verdict is Unmatched where the program has too many choices to try.
func (o Observer) Admits(in *Input, seen *Outcome) Result {
	pair := o.pair
	pair.journal.reset()
	pair.relied = 0
	pair.runSource(in, policy{few: pair.Budget * sourceFactor})
	pair.sourceIsAtDefaults = true
	if r, over := pair.sourceEnded(); over {
		return r
	}
	informative := pair.source.informative()
	if pair.target.replay(in, seen, pair.source); pair.target.ending > Undefined {
		return Result{Reason: pair.target.reason}
	}
	r := pair.searchSource(in)
	r.Informative, r.Relied = informative && r.Verdict != SourceUndefined, pair.relied
	if r.Verdict >= Differs {
		r.Difference = pair.explain(in)
		r.Difference.Target = seen
	}
	return r
}

// replay puts the machine in the state that was seen. Types and local objects are taken from the model's run.
func (m *machine) replay(in *Input, seen *Outcome, model *machine) {
	m.reset(in, policy{}, bare)
	for _, o := range model.seen {
		m.see(m.allocate(o.kind, o.size, o.align))
	}
	expected := model.contacts
	for i := range seen.Calls {
		call := &seen.Calls[i]
		if call.Kind != EventCall {
			continue
		}
		next := slices.IndexFunc(expected, func(c contact) bool { return c.kind == EventCall })
		c := contact{kind: EventCall, callee: call.Callee}
		if next >= 0 && expected[next].callee == call.Callee {
			c.types = expected[next].types
			c.args = m.replayLanes(call.Args, c.types...)
		}
		expected = expected[next+1:]
		for j := range call.Memory {
			if o, bytes := m.replayState(&call.Memory[j]); o != nil {
				c.memory = append(c.memory, snapshot{object: o, bytes: m.keep(bytes), cell: -1})
			}
		}
		m.contacts = append(m.contacts, c)
	}
	if seen.Ending == Returned {
		m.result = m.replayLanes(seen.Result, value{shape: m.program.entry.result})
	}
	for i := range seen.Memory {
		if o, bytes := m.replayState(&seen.Memory[i]); o != nil {
			o.written = true
			copy(m.contents(o), bytes)
		}
	}
	if !m.stopped {
		m.ending, m.reason = seen.Ending, seen.Reason
	}
}

func (m *machine) replayLanes(lanes []Lane, types ...value) []cell {
	from := len(m.arguments)
	m.arguments = append(m.arguments, make([]cell, cellCount(types))...)
	cells := m.arguments[from:]
	for _, t := range types {
		if len(lanes) < len(t.lanes) {
			m.stop(Unmodelled, "a value that was seen has too few lanes")
			break
		}
		m.importLanes(cells, t.shape, lanes)
		cells, lanes = cells[len(t.parts):], lanes[len(t.lanes):]
	}
	return m.arguments[from:]
}

// replayState returns an object and what was seen of it. Bytes that were not seen get no say.
func (m *machine) replayState(state *ObjectState) (*object, []mbyte) {
	o := m.find(state.Object)
	if o == nil || o.size > uint64(m.program.options.Memory) {
		return nil, nil
	}
	bytes := m.scratch(int(o.size))
	fillBytes(bytes, mbyte{marks: unseen})
	m.importContents(o, bytes, &state.Contents)
	return o, bytes
}

// unseen marks a byte of a replayed state that the record leaves out. No byte of a run has this mark.
const unseen = poison
