package encode

import (
	"fmt"
	"slices"

	"github.com/irrefute/irrefute/ir"
)

// state is all that changes along a path, apart from SSA values.
type state struct {
	// reach is the condition for being here.
	reach expr
	// bytes is memory; dead and escaped hold one truth value for each object.
	bytes, dead, escaped *log
	// declared holds, for each alias scope, a number that changes whenever it begins anew.
	declared *log
	// events counts the events so far, and epoch those up to the last that may have synchronized.
	events, epoch expr
	// leaked has the tags of the pointers that the outside may hold.
	leaked expr
}

// exit is a state that leaves a block or a function, with the values that go
// along: the phis' operands, the result, or the exception.
type exit struct {
	state
	value value
	slots []value
}

// frame is one activation of a function.
type frame struct {
	*shape
	fn   *ir.Function
	args []value
	call *site // nil for the entry function
	// local holds the current block's values, and slots those from other blocks.
	local   map[*ir.Instr]value
	slots   []value
	pending map[*ir.Block][]exit
	waiting int // exits made and not yet taken up

	returns, unwinds []exit
	exception        value
	// The frame's locals begin with the copies of byval arguments, which are its caller's, and then come its own.
	firstLocal, firstOwn int
}

func (r *run) frame() *frame { return r.stack[len(r.stack)-1] }

// join merges exits, of which at most one is taken.
func (r *run) join(exits []exit) exit {
	all := exit{state: r.state}
	all.reach = r.False
	for _, e := range slices.Backward(exits) {
		if c := e.reach; all.reach.IsFalse() && !c.IsFalse() {
			all = e
		} else if !c.IsFalse() {
			c = c.Beyond(all.reach)
			all = exit{
				state: state{
					reach: e.reach.Or(all.reach),
					bytes: fork(c, e.bytes, all.bytes), dead: fork(c, e.dead, all.dead), escaped: fork(c, e.escaped, all.escaped),
					declared: fork(c, e.declared, all.declared), events: c.Ite(e.events, all.events),
					epoch: c.Ite(e.epoch, all.epoch), leaked: c.Ite(e.leaked, all.leaked),
				},
				value: chooseValue(c, e.value, all.value),
				slots: r.joinSlots(c, e.slots, all.slots),
			}
		}
	}
	return all
}

func (r *run) joinSlots(c expr, x, y []value) []value {
	out := make([]value, len(x))
	for i := range out {
		if r.spend(); x[i] != nil && y[i] != nil {
			out[i] = chooseValue(c, x[i], y[i])
		}
	}
	return out
}

// when runs f on the paths where c holds.
func (r *run) when(c expr, f func()) {
	if c.IsFalse() || r.reach.IsFalse() {
		return
	}
	skipped := r.state
	skipped.reach, r.reach = r.reach.And(c.Not()), r.reach.And(c)
	f()
	r.state = r.join([]exit{{state: r.state}, {state: skipped}}).state
}

// follow executes a function's body, and returns its two ways out.
func (r *run) follow(fn *ir.Function, args []value, call *site) (returned, unwound exit) {
	if r.shapes[fn] == nil {
		r.shapes[fn] = newShape(fn)
	}
	f := &frame{
		shape: r.shapes[fn], fn: fn, local: map[*ir.Instr]value{},
		pending: map[*ir.Block][]exit{}, firstLocal: len(r.locals), call: call,
	}
	at := r.at
	r.stack = append(r.stack, f)
	for i, p := range fn.Params {
		f.args = append(f.args, r.receive(p, args[i]))
	}
	f.firstOwn = len(r.locals)
	f.pending[fn.Entry()] = []exit{{state: r.state, slots: make([]value, len(f.homes))}}
	r.runRegions(f.regions)
	leave := func(exits []exit) exit {
		e := r.join(exits)
		r.state = e.state
		r.popLocals(f.firstLocal)
		return exit{state: r.state, value: e.value}
	}
	returned, unwound = leave(f.returns), leave(f.unwinds)
	r.stack, r.at = r.stack[:len(r.stack)-1], at
	return returned, unwound
}

func (r *run) runRegions(regions []region) {
	for _, g := range regions {
		if g.loop == nil {
			r.runBlock(g.block)
		} else {
			r.runLoop(g.loop)
		}
	}
}

func (r *run) runLoop(body []region) {
	f, head := r.frame(), body[0].block
	limit := max(r.Unroll, r.FixedTrips)
	for trip := 0; ; trip++ {
		elsewhere := f.waiting - len(f.pending[head])
		r.runRegions(body)
		if len(f.pending[head]) == 0 {
			return
		}
		if f.waiting-len(f.pending[head]) != elsewhere {
			limit = r.Unroll
		}
		if trip >= limit {
			r.giveUp(r.join(f.take(head)).reach, fmt.Sprintf("loops go round at most %d times", limit))
			return
		}
	}
}

func (f *frame) take(b *ir.Block) []exit {
	exits := f.pending[b]
	f.waiting -= len(exits)
	delete(f.pending, b)
	return exits
}

func (r *run) runBlock(b *ir.Block) {
	f := r.frame()
	entry := r.join(f.take(b))
	if entry.reach.IsFalse() {
		return
	}
	r.state, f.slots = entry.state, entry.slots
	r.visits[b] = append(r.visits[b], r.reach)
	clear(f.local)
	carried := entry.value
	for in := range b.Instrs() {
		if r.spend(); r.reach.IsFalse() {
			return
		}
		r.at = in
		if in.Op != ir.Phi {
			f.exception = carried
			r.step(in)
			continue
		}
		n := len(r.laneTypes(in.Type()))
		r.define(in, r.passThrough(in, carried[:n:n]))
		carried = carried[n:]
	}
}

func (r *run) define(in *ir.Instr, v value) {
	r.frame().local[in] = v
	if r.isTarget {
		for _, l := range v {
			r.computed = append(r.computed, l.bits)
		}
	}
}

// operand evaluates one use of v.
func (r *run) operand(v ir.Value) value {
	f := r.frame()
	switch v := v.(type) {
	case *ir.Param:
		return r.use(f.args[v.Index()])
	case *ir.Instr:
		found, here := f.local[v]
		if !here {
			return r.use(f.slots[f.shape.slots[v]])
		}
		if len(v.Uses()) == 1 {
			return found
		}
		return r.use(found)
	case *ir.MetadataValue:
		return nil
	}
	return r.constant(v)
}

// jump leaves the current block for another where c holds. An exception, if
// any, follows the operands of the phis.
func (r *run) jump(c expr, to *ir.Block, exception value) {
	f, from := r.frame(), r.at.Parent()
	e := exit{state: r.state, slots: make([]value, len(f.homes))}
	if e.reach = r.reach.And(c); e.reach.IsFalse() {
		return
	}
	// A constant expression may trap, but only on its own edge.
	here := r.reach
	r.reach = e.reach
	for phi := range to.Phis() {
		e.value = append(e.value, r.operand(phi.IncomingValue(from))...)
	}
	r.reach = here
	e.value = append(e.value, exception...)
	copy(e.slots, f.slots)
	for in, v := range f.local {
		if i, ok := f.shape.slots[in]; ok {
			e.slots[i] = v
		}
	}
	for i, home := range f.homes {
		if r.spend(); home == to || !f.dominators.Dominates(home, to) {
			e.slots[i] = nil
		}
	}
	f.pending[to] = append(f.pending[to], e)
	f.waiting++
}

func (r *run) terminate(in *ir.Instr, args []value) {
	f := r.frame()
	switch succs := in.Succs(); in.Op {
	case ir.Ret:
		result := r.deliver(slices.Concat(args...))
		f.returns = append(f.returns, exit{state: r.state, value: result})
		f.waiting++
	case ir.Br:
		c := r.True
		if len(args) > 0 {
			c = r.defined(args[0][0]).bits
			r.jump(c.Not(), succs[1], nil)
		}
		r.jump(c, succs[0], nil)
	case ir.Switch:
		x, none := r.defined(args[0][0]).bits, r.True
		for i, c := range args[1:] {
			hit := x.Eq(c[0].bits)
			r.jump(hit, succs[i+1], nil)
			none = none.And(hit.Not())
		}
		r.jump(none, succs[0], nil)
	case ir.Resume:
		r.resume(in, args[0])
	case ir.Unreachable:
		r.forbid(r.True)
	default:
		panic(unsupported("%v", in.Op))
	}
}

// stop ends the run for good where c holds.
func (r *run) stop(c expr) {
	for _, f := range r.stack {
		if f.fn.Attrs.Has(ir.AttrWillReturn) {
			r.forbid(c)
			break
		}
	}
	stopped := r.state
	stopped.reach, r.reach = r.reach.And(c), r.reach.And(c.Not())
	r.stops = append(r.stops, exit{state: stopped})
}
