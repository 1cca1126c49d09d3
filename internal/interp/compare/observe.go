package compare

import (
	"slices"

	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
)

// Observer compares a program with runs of its machine code. It belongs to one goroutine at a time.
type Observer struct{ pair *Pair }

// NewObserver prepares that comparison.
func NewObserver(p *interp.Program) Observer {
	pair := newPair(p, p)
	pair.observed, pair.source.AnyNaN, pair.Insistent = true, true, true
	return Observer{pair}
}

// Admits decides whether the program could have done what machine code was
// seen to do. Of seen it reads Ending (Undefined for a fault), Reason, Result,
// Memory, and the Callee, Args and Memory of the Calls of kind EventCall.
// Objects that are left out are not compared. Pointers may be bare addresses.
// A NaN result may have any payload. The verdict is Unmatched where the program has too many choices to try.
func (o Observer) Admits(in *runs.Input, seen *runs.Outcome) Result {
	pair := o.pair
	pair.journal.Reset()
	pair.relied = 0
	pair.runSource(in, interp.Policy{Few: pair.Budget * sourceFactor})
	pair.sourceIsAtDefaults = true
	if r, over := pair.sourceEnded(); over {
		return r
	}
	informative := informative(pair.source)
	if replay(pair.target, in, seen, pair.source); pair.target.Ending > runs.Undefined {
		return Result{Reason: pair.target.Reason}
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
func replay(m *interp.Machine, in *runs.Input, seen *runs.Outcome, model *interp.Machine) {
	m.Reset(in, interp.Policy{}, interp.Bare)
	for _, o := range model.Seen {
		m.See(m.Allocate(o.Kind, o.Size, o.Align))
	}
	expected := model.Contacts
	for i := range seen.Calls {
		call := &seen.Calls[i]
		if call.Kind != runs.EventCall {
			continue
		}
		next := slices.IndexFunc(expected, func(c interp.Contact) bool { return c.Kind == runs.EventCall })
		c := interp.Contact{Kind: runs.EventCall, Callee: call.Callee}
		if next >= 0 && expected[next].Callee == call.Callee {
			c.Types = expected[next].Types
			c.Args = replayLanes(m, call.Args, c.Types...)
		}
		expected = expected[next+1:]
		for j := range call.Memory {
			if o, bytes := replayState(m, &call.Memory[j]); o != nil {
				c.Memory = append(c.Memory, interp.Snapshot{Object: o, Bytes: m.Keep(bytes), Cell: -1})
			}
		}
		m.Contacts = append(m.Contacts, c)
	}
	if seen.Ending == runs.Returned {
		m.Result = replayLanes(m, seen.Result, interp.Value{Shape: m.Program.Entry.Result})
	}
	for i := range seen.Memory {
		if o, bytes := replayState(m, &seen.Memory[i]); o != nil {
			o.Written = true
			copy(m.Contents(o), bytes)
		}
	}
	if !m.Stopped {
		m.Ending, m.Reason = seen.Ending, seen.Reason
	}
}

func replayLanes(m *interp.Machine, lanes []runs.Lane, types ...interp.Value) []mem.Cell {
	from := len(m.Arguments)
	m.Arguments = append(m.Arguments, make([]mem.Cell, interp.CellCount(types))...)
	cells := m.Arguments[from:]
	for _, t := range types {
		if len(lanes) < len(t.Lanes) {
			m.Stop(runs.Unmodelled, "a value that was seen has too few lanes")
			break
		}
		m.ImportLanes(cells, t.Shape, lanes)
		cells, lanes = cells[len(t.Parts):], lanes[len(t.Lanes):]
	}
	return m.Arguments[from:]
}

// replayState returns an object and what was seen of it. Bytes that were not seen get no say.
func replayState(m *interp.Machine, state *runs.ObjectState) (*interp.Object, []mem.Byte) {
	o := m.Find(state.Object)
	if o == nil || o.Size > uint64(m.Program.Options.Memory) {
		return nil, nil
	}
	bytes := m.Scratch(int(o.Size))
	mem.FillBytes(bytes, mem.Byte{Marks: unseen})
	m.ImportContents(o, bytes, &state.Contents)
	return o, bytes
}

// unseen marks a byte of a replayed state that the record leaves out. No byte of a run has this mark.
const unseen = mem.Poison
