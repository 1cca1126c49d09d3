package inputs

import (
	"slices"

	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// Bounds on the memory that a search builds.
const (
	firstSize   = 128
	largestSize = 1 << 14
	mostObjects = 200
	mostReplies = 64
)

// editor changes an input, in the light of the flow that it had before.
type editor struct {
	*Chooser
	in   *runs.Input
	flow *interp.Flow
	// effort is how many more terms it may visit; they are shared, so there are far more paths than terms.
	effort int
	// pinned counts the events whose replies it has written into the input.
	pinned int
}

func (c *Chooser) edit(in *runs.Input, flow *interp.Flow) *editor {
	return &editor{Chooser: c, in: Clone(in), flow: flow, effort: 400}
}

// goal is a value that is wanted: a number, or an offset into an object.
type goal struct {
	bits   uint64
	object runs.ObjectID
}

func number(bits uint64) goal { return goal{bits: bits} }

func (g goal) plus(n uint64) goal { return goal{g.bits + n, g.object} }

func (g goal) isPointer() bool { return g.object.Kind != runs.NoObject }

// now returns the value that v had.
func (e *editor) now(v interp.Traced) goal {
	pointer, _ := e.flow.Locate(v)
	return goal{pointer.Bits.Uint64(), pointer.Object}
}

// fresh returns a pointer to a new object full of zeros; null, if there are too many.
func (e *editor) fresh() goal {
	if len(e.in.Objects) >= mostObjects {
		return goal{}
	}
	e.in.Objects = append(e.in.Objects, runs.Object{Size: firstSize, Align: objectAlign})
	return goal{object: runs.ObjectID{Kind: runs.CallerObject, Index: len(e.in.Objects) - 1}}
}

// canName reports whether the caller can have a pointer to an object.
func (e *editor) canName(id runs.ObjectID) bool {
	return id.Kind == runs.CallerObject || id.Kind == runs.GlobalObject && e.survey.public[id.Name] != nil
}

// grow makes room for size bytes in one of the caller's objects, and reports whether that changed it.
func (e *editor) grow(id runs.ObjectID, size uint64) bool {
	if id.Kind != runs.CallerObject || size > largestSize || int(size) <= e.in.Objects[id.Index].Size {
		return false
	}
	e.in.Objects[id.Index].Size = int(min(2*size, largestSize))
	return true
}

// set makes a read give g, and reports whether the input can say that.
func (e *editor) set(r *interp.Read, g goal) bool {
	width := int(e.layout.Bits(r.Type))
	if g.isPointer() && (!e.canName(g.object) || !r.Type.IsPointer() && (r.Part != interp.InMemory || width != e.layout.PointerBits(0))) {
		return false
	}
	e.grow(g.object, g.bits)
	return e.setLane(r, runs.Lane{Bits: num.FromInt(width, int64(g.bits)), Object: g.object})
}

func (e *editor) setLane(r *interp.Read, lane runs.Lane) bool {
	size := int(e.layout.StoreSize(r.Type))
	switch {
	case r.Part == interp.InArgs:
		e.in.Args[r.At] = lane
	case r.Part == interp.InMemory && r.At+size <= largestSize:
		e.store(e.contentsOf(r.Object), r.At, size, lane)
	case r.Part == interp.InResult && e.pin(r.Event):
		reply := &e.in.World.Replies[r.Event]
		reply.Result = slices.Clone(e.flow.Events[r.Event].Result)
		for i := range reply.Result {
			if !canRepeat(reply.Result[i].Object) {
				reply.Result[i].Object = e.fresh().object
			}
		}
		reply.Result[r.At] = lane
	case r.Part == interp.InWrites && e.pin(r.Event):
		reply, w := &e.in.World.Replies[r.Event], runs.Write{Object: r.Object, At: r.At}
		e.store(&w.Contents, 0, size, lane)
		reply.Writes = append(slices.DeleteFunc(slices.Clone(reply.Writes), func(old runs.Write) bool {
			return old.Object == w.Object && old.At == w.At && len(old.Bytes) <= size
		}), w)
	default:
		return false
	}
	return true
}

func (e *editor) contentsOf(id runs.ObjectID) *runs.Contents {
	if id.Kind == runs.CallerObject {
		return &e.in.Objects[id.Index].Contents
	}
	i := slices.IndexFunc(e.in.Globals, func(g runs.GlobalInput) bool { return g.Name == id.Name })
	if i < 0 {
		i, e.in.Globals = len(e.in.Globals), append(e.in.Globals, runs.GlobalInput{Name: id.Name})
	}
	return &e.in.Globals[i].Contents
}

func (e *editor) store(m *runs.Contents, at, size int, lane runs.Lane) {
	m.Bytes = append(m.Bytes, make([]byte, max(at+size-len(m.Bytes), 0))...)
	m.Poison, m.Undef = nil, nil
	m.Pointers = slices.DeleteFunc(slices.Clone(m.Pointers), func(p runs.StoredPointer) bool { return p.At < at+size && at < p.At+p.Size })
	if lane.Object.Kind == runs.NoObject {
		e.encode(m.Bytes[at:at+size], lane.Bits)
		return
	}
	clear(m.Bytes[at : at+size])
	m.Pointers = append(m.Pointers, runs.StoredPointer{At: at, Size: size, Pointer: lane})
}

// pin writes into the input what the events up to the given one did, so that each has a reply of its own number.
func (e *editor) pin(event int) bool {
	if event >= min(mostReplies, len(e.flow.Events)) {
		return false
	}
	replies := slices.Clone(e.in.World.Replies)
	replies = append(replies, make([]runs.Reply, max(event+1-len(replies), 0))...)
	for ; e.pinned <= event; e.pinned++ {
		r := e.flow.Events[e.pinned].Reply
		r.Writes = slices.DeleteFunc(slices.Clone(r.Writes), func(w runs.Write) bool { return !canRepeat(w.Object) })
		if slices.ContainsFunc(r.Result, func(l runs.Lane) bool { return !canRepeat(l.Object) }) {
			r.Result = nil
		}
		replies[e.pinned] = r
	}
	e.in.World.Replies = replies
	return true
}

// canRepeat reports whether an object has the same name in other runs.
func canRepeat(id runs.ObjectID) bool {
	return id.Kind != runs.LocalObject && id.Kind != runs.WorldObject
}

// unwind makes an event throw.
func (e *editor) unwind(event int) bool {
	if !e.pin(event) {
		return false
	}
	e.in.World.Replies = e.in.World.Replies[:event+1]
	e.in.World.Replies[event].Ending = runs.Unwound
	return true
}

// root returns the read that a pointer is based on, or nil.
func (e *editor) root(v interp.Traced) *interp.Term {
	for v.Term != 0 {
		switch t := &e.flow.Terms[v.Term]; t.Op {
		case 0:
			return t
		case ir.GetElementPtr, ir.Add, ir.Sub, ir.And:
			v = t.X
		default:
			return nil
		}
	}
	return nil
}

// isAddress reports whether v is a pointer, if only a null one, that the input gives.
func (e *editor) isAddress(v interp.Traced) bool {
	t := e.root(v)
	return t != nil && (e.flow.Reads[t.Read].Type.IsPointer() || t.Result.IsPointer()) && (v.Term == t.Result.Term || v.IsPointer() || e.flow.Terms[v.Term].Op == ir.GetElementPtr)
}
