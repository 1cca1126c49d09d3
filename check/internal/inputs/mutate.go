package inputs

import (
	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
)

// mutate makes one change at random, to something that the run used.
func (e *editor) mutate() bool {
	f := e.flow
	switch kind := e.rng.IntN(16); {
	case kind < 6 && len(f.Forks) > 0:
		for range 8 {
			if fork := &f.Forks[e.rng.IntN(len(f.Forks))]; fork.Ways > 1 && fork.X.Term|fork.Y.Term != 0 {
				return e.steer(fork, e.otherWay(fork))
			}
		}
	case kind < 8:
		return e.scatter()
	case kind == 8 && len(f.Events) > 0:
		event := e.rng.IntN(len(f.Events))
		return f.Events[event].MayUnwind && e.unwind(event)
	case kind == 9 && len(e.needs.Externals)+len(f.Events) > 0:
		w := &e.in.World
		w.Seed, w.Passive, w.Replies = e.rng.Uint64(), !e.options.Active || e.chance(2), w.Replies[:e.rng.IntN(len(w.Replies)+1)]
		return true
	}
	return len(f.Reads) > 0 && e.redraw(&f.Reads[e.rng.IntN(len(f.Reads))])
}

// redraw gives a read another value.
func (e *editor) redraw(r *interp.Read) bool {
	switch {
	case r.Type.IsPointer():
		return e.set(r, e.somePointer())
	case r.Type.IsInt() && e.chance(3):
		return e.set(r, number(e.distance()-uint64(e.rng.IntN(2))))
	}
	return e.setLane(r, runs.Lane{Bits: e.draw(r.Type, e.survey.pool(r.Type))})
}

// somePointer returns null, a new object, a function, or a pointer that the run
// has met, which is what closes a list or links it both ways.
func (e *editor) somePointer() goal {
	switch e.rng.IntN(8) {
	case 0:
		return goal{}
	case 1, 2:
		return e.fresh()
	case 3:
		if names := e.survey.callable; len(names) > 0 {
			return goal{object: runs.ObjectID{Kind: runs.GlobalObject, Name: names[e.rng.IntN(len(names))]}}
		}
	}
	for range 8 {
		if v := e.flow.Terms[e.rng.IntN(len(e.flow.Terms))].Result; v.IsPointer() {
			return e.now(v)
		}
	}
	return e.fresh()
}

// scatter draws anew the numbers that no fork and no address depends on. Memory
// starts as zeros, on which many wrong results are the same as the right one.
func (e *editor) scatter() (changed bool) {
	f := e.flow
	steers := make([]bool, len(f.Terms))
	for i := range f.Forks {
		steers[f.Forks[i].X.Term], steers[f.Forks[i].Y.Term] = true, true
	}
	kept := map[interp.Place]bool{}
	for i := len(f.Terms) - 1; i > 0; i-- {
		switch t := &f.Terms[i]; {
		case t.Op == 0 && (steers[i] || t.Result.IsPointer()):
			kept[f.Reads[t.Read].Place] = true
		case steers[i] || t.Op == ir.GetElementPtr:
			steers[t.X.Term], steers[t.Y.Term] = true, true
		}
	}
	for i := range f.Reads {
		if r := &f.Reads[i]; !r.Type.IsPointer() && !kept[r.Place] {
			kept[r.Place] = true
			changed = e.redraw(r) || changed
		}
	}
	// Bytes that are only copied have no read.
	for i := range e.in.Objects {
		if o := &e.in.Objects[i]; len(o.Bytes) == 0 && e.chance(2) {
			o.Bytes, changed = make([]byte, min(o.Size, filledBytes)), true
			for at := range o.Bytes {
				o.Bytes[at] = byte(e.rng.Uint32())
			}
		}
	}
	return changed
}
