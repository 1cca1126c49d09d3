package trial

import (
	"slices"

	"github.com/irrefute/irrefute/backends/internal/harness"
	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// callSite is how one call instruction passes its values.
type callSite struct {
	harness.Shape
	placement machine.Placement
	direct    bool
	args      [][]*ir.Type // the lanes of each
	result    []*ir.Type
}

func (f *Function) site(at *ir.Instr) *callSite {
	if s := f.calls[at]; s != nil {
		return s
	}
	s := &callSite{result: f.laneTypes(nil, at.Type())}
	for _, arg := range at.CallArgs() {
		s.args = append(s.args, f.laneTypes(nil, arg.Type()))
	}
	if s.Shape, s.direct = f.exe.harness.ABI.Call(at); s.direct {
		s.placement, _ = f.exe.Convention.Place(s.Signature)
	}
	f.calls[at] = s
	return s
}

func (f *Function) laneTypes(lanes []*ir.Type, t *ir.Type) []*ir.Type {
	switch {
	case t.IsVoid():
		return lanes
	case !t.IsAggregate():
		return append(lanes, slices.Repeat([]*ir.Type{t.Scalar()}, t.Lanes(max(f.setting.VScale, 1)))...)
	}
	for i := range t.Members() {
		lanes = f.laneTypes(lanes, t.Member(i))
	}
	return lanes
}

// external is a call of an external function, taken for one that the interpreter made.
type external struct {
	*callSite
	expected *runs.Call
	frame    machine.Frame
	cells    *harness.Buffer // nil unless the call comes from a thunk
	buffer   []byte
	args     []runs.Lane
	returned num.Int     // the sret pointer
	repeated []runs.Lane // the argument with the attribute returned
	// copies has the arguments that are passed by value in registers or on the stack.
	copies map[runs.ObjectID][]byte
}

// replay answers a call of an external function as the interpreter's world did.
func (r *run) replay(callee string, regs *machine.Regs, cells *harness.Buffer) {
	index := r.match(callee, regs, cells)
	if index < 0 && r.isSpeculatable(callee) {
		r.giveUp("the machine code makes a speculatable call that the source does not")
		return
	}
	if index < 0 {
		// What is recorded so far differs from every run of the source.
		r.seen.Calls = append(r.seen.Calls, runs.Call{Kind: runs.EventCall, Callee: callee})
		r.seen.Ending, r.stopped = runs.DidNotReturn, true
		return
	}
	r.replayed[index] = true
	expected := &r.Expected.Calls[index]
	call := r.decode(expected, regs, cells)
	if call == nil {
		return
	}
	r.learnLocals(call)
	if expected.Kind == runs.EventCall {
		r.seen.Calls = append(r.seen.Calls, runs.Call{Kind: runs.EventCall, At: expected.At, Callee: callee, Args: call.args, Memory: r.readable(call)})
	}
	if expected.Ending == runs.DidNotReturn {
		r.seen.Ending, r.stopped = expected.Ending, true
		return
	}
	for _, w := range expected.Writes {
		if _, own := call.copies[w.Object]; !own {
			r.write(w)
		}
	}
	if r.throws = expected.Ending == runs.Unwound; !r.throws {
		r.answer(call)
	}
}

func (r *run) isSpeculatable(callee string) bool {
	f := r.externals[callee]
	return f != nil && f.Attrs.Has(ir.AttrSpeculatable)
}

// match returns the index of the interpreter's call that this one stands for, or -1.
func (r *run) match(callee string, regs *machine.Regs, cells *harness.Buffer) int {
	event, eventsSeen := -1, false
	var pure []int
	for i, c := range r.Expected.Calls {
		switch {
		case c.Kind == runs.EventCall && !r.replayed[i] && !eventsSeen:
			if eventsSeen = true; c.Callee == callee {
				event = i
			}
		case c.Kind == runs.PureCall && c.Callee == callee:
			pure = append(pure, i)
		}
	}
	if len(pure) == 0 {
		return event
	}

	// A pure call may be dropped, merged or moved, so it is known by its arguments.
	hasArguments := func(i int) bool {
		defer func(seen runs.Outcome) { r.seen = seen }(r.seen) // a wrong guess blames no one
		call := r.decode(&r.Expected.Calls[i], regs, cells)
		return call != nil && slices.EqualFunc(call.expected.Args, call.args, r.mayBe)
	}
	same := slices.DeleteFunc(slices.Clone(pure), func(i int) bool { return !hasArguments(i) })
	switch {
	case event >= 0 && len(same) == 0:
		return event
	case event >= 0 && hasArguments(event):
		r.Doubt = "the calls of @" + callee + " cannot be told apart"
		return event
	case len(same) == 0 && r.isSpeculatable(callee):
		return -1
	case len(same) == 0:
		r.blame("the machine code calls @%s with arguments that the source never gives it", callee)
		return pure[0]
	}
	for _, i := range same[1:] {
		if !slices.EqualFunc(r.Expected.Calls[i].Result, r.Expected.Calls[same[0]].Result, sameLane) {
			r.Doubt = "the calls of @" + callee + " cannot be told apart"
		}
	}
	if fresh := slices.IndexFunc(same, func(i int) bool { return !r.replayed[i] }); fresh >= 0 {
		return same[fresh]
	}
	return same[len(same)-1]
}

func sameLane(a, b runs.Lane) bool {
	return a.State == b.State && (a.State != runs.Defined || a.Object == b.Object && a.Bits.Eq(b.Bits))
}

// mayBe reports whether the machine may hold got where the interpreter had want.
func (r *run) mayBe(want, got runs.Lane) bool {
	if _, known := r.base(want.Object); !known || !certain(want) {
		return true
	}
	return r.bits(want, got.Bits.Width()).Eq(got.Bits)
}

// decode reads a call's arguments. It returns nil if the run cannot go on.
func (r *run) decode(expected *runs.Call, regs *machine.Regs, cells *harness.Buffer) *external {
	call := &external{callSite: r.site(expected.At), expected: expected, cells: cells, copies: map[runs.ObjectID][]byte{}}
	placement := call.placement
	if cells != nil {
		placement, _ = r.exe.Convention.Place(r.exe.harness.BufferSignature())
	} else if !call.direct {
		r.giveUp("a call of @" + expected.Callee + " passes a type that has no C calling convention")
		return nil
	}
	var ok bool
	if call.frame, ok = r.frame(regs, &placement); !ok {
		return nil
	}
	if cells != nil {
		addr, _ := call.frame.Get(&placement.Params[0])
		if call.buffer, ok = r.processor.Memory().Bytes(addr.Uint64(), uint64(cells.Size), true); !ok || len(cells.Args) != len(expected.Args) {
			r.giveUp("the arguments of @" + expected.Callee + " cannot be read")
			return nil
		}
		call.args = r.loadCells(call.buffer, cells.Args, slices.Concat(call.callSite.args...))
	}
	at := 0
	for i, lanes := range call.callSite.args {
		want := expected.Args[at:][:len(lanes)]
		switch {
		case cells != nil:
		case call.Params[i].Class == machine.ByValue:
			// The copy has no address that we could report.
			call.args = append(call.args, runs.Lane{Bits: num.Zero(r.exe.pointerBits)})
			call.copies[want[0].Object] = call.frame.GetBytes(&placement.Params[i])
		default:
			call.args = append(call.args, r.receive(call.frame, &placement.Params[i], want, "an argument of @"+expected.Callee)...)
		}
		if harness.ArgumentAttrs(expected.At, i).Has(ir.AttrReturned) {
			call.repeated = call.args[at:][:len(lanes)]
		}
		if attrs := harness.ArgumentAttrs(expected.At, i); attrs.Has(ir.AttrByVal) && call.args[at].Bits.Uint64()%max(attrs.Int(ir.AttrAlign), 1) != 0 {
			r.blame("the copy of a byval argument of @%s is not aligned to %d bytes", expected.Callee, attrs.Int(ir.AttrAlign))
		}
		if i == call.Returned && cells == nil {
			call.returned = call.args[at].Bits
		}
		at += len(lanes)
	}
	return call
}

// learnLocals notes where the allocas lie whose addresses a call passes.
func (r *run) learnLocals(call *external) {
	for i, want := range call.expected.Args {
		_, copied := call.copies[want.Object]
		if got := call.args[i]; want.Object.Kind == runs.LocalObject && want.Object.Index >= 0 && certain(want) && !copied {
			if r.locals == nil {
				r.locals = map[runs.ObjectID]uint64{}
			}
			r.locals[want.Object] = got.Bits.Sub(resize(want.Bits, got.Bits.Width())).Uint64()
		}
	}
}

// readable returns what the callee finds in the objects that the interpreter's could read.
func (r *run) readable(call *external) []runs.ObjectState {
	var states []runs.ObjectState
	for _, want := range call.expected.Memory {
		contents, found := call.copies[want.Object]
		if addr, known := r.base(want.Object); known && !found {
			contents, found = r.processor.Memory().Bytes(addr, uint64(len(want.Bytes)), false)
		}
		if found {
			states = append(states, runs.ObjectState{Object: want.Object, Contents: runs.Contents{Bytes: slices.Clone(contents)}})
		}
	}
	return states
}

func (r *run) write(w runs.Write) {
	addr, known := r.base(w.Object)
	if !known {
		r.giveUp("an external call writes to memory whose address the executor does not know")
		return
	}
	b, ok := r.processor.Memory().Bytes(addr+uint64(w.At), uint64(extent(w.Contents)), true)
	if !ok {
		r.blame("the machine code passes an invalid pointer to an external function")
		return
	}
	r.fill(b, w.Contents)
}

// reply returns the lanes of a call's result.
func (call *external) reply() []runs.Lane {
	if len(call.repeated) == len(call.result) {
		return call.repeated
	}
	if len(call.expected.Result) == len(call.result) {
		return call.expected.Result
	}
	// The world gives no answer to a pure call of poison.
	return slices.Repeat([]runs.Lane{{State: runs.Poison}}, len(call.result))
}

func (r *run) answer(call *external) {
	if r.clobber(call.frame.Regs); call.cells == nil {
		r.popped = uint64(call.placement.Popped)
	}
	switch result := &call.placement.Result; {
	case call.cells != nil:
		r.storeCells(call.buffer, call.cells.Result, call.reply(), call.result)
	case call.Returned >= 0:
		call.frame.Put(result, call.returned, &r.noise)
	case result.Bits > 0:
		r.pass(call.frame, result, call.reply())
		r.through = result.Through
	}
}
