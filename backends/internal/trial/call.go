package trial

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/backends/internal/harness"
	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// run is a trial in progress.
type run struct {
	*Function
	*Trial
	call  machine.Call
	start machine.Regs
	noise machine.Noise
	// arena holds the caller's objects and then the wrapper's buffer; canary lies above the arguments.
	arena, canary machine.Span
	bufferAt      int

	seen     runs.Outcome
	stopped  bool   // by us, in an import
	replayed []bool // by index in Expected.Calls
	locals   map[runs.ObjectID]uint64
	// through is the code by which the import that is being served returns, if it needs any.
	through uint64
	// popped is how many bytes of its arguments that import takes off the stack, and throws is set if it unwinds.
	popped   uint64
	throws   bool
	landings int
}

// The reads of every call, before those of globals.
const (
	arenaRead = iota
	canaryRead
	globalReads
)

func (r *run) giveUp(why string) {
	if r.Unable == "" {
		r.Unable = why
	}
}

// blame records the first thing that the code did which no defined run may do.
func (r *run) blame(format string, args ...any) {
	if r.seen.Ending != runs.Undefined {
		r.seen.Ending, r.seen.Reason = runs.Undefined, fmt.Sprintf(format, args...)
	}
}

// prepare lays a trial out as a call, or sets Unable.
func (f *Function) prepare(t *Trial) *run {
	r := &run{Function: f, Trial: t, noise: machine.Noise(t.Input.World.Seed), replayed: make([]bool, len(t.Expected.Calls))}
	r.call.Resets, r.call.Import = f.resets, r.serve
	// A frame that is larger than the guard below the stack jumps over it, and may land anywhere.
	if t.Expected.Stack > machine.StackSize/2 {
		r.giveUp(fmt.Sprintf("its allocas take more than %d MB of stack", machine.StackSize/2>>20))
	}
	if r.layOutArena(); t.Unable != "" {
		return r
	}
	r.enter()
	r.call.Writes = append(r.call.Writes, r.arena)
	r.call.Reads = []machine.Span{arenaRead: blank(r.arena), canaryRead: blank(r.canary)}
	for _, g := range t.Input.Globals {
		s := f.symbols[g.Name]
		if n := min(extent(g.Contents), int(s.Size)); n > 0 {
			data := make([]byte, n)
			r.fill(data, g.Contents)
			r.call.Writes = append(r.call.Writes, machine.Span{Addr: s.Addr, Data: data})
		}
	}
	for _, o := range t.Expected.Memory {
		if s, ok := r.global(o.Object); ok {
			r.call.Reads = append(r.call.Reads, machine.Span{Addr: s.Addr, Data: make([]byte, s.Size)})
		}
	}
	return r
}

func blank(s machine.Span) machine.Span {
	return machine.Span{Addr: s.Addr, Data: make([]byte, len(s.Data))}
}

// global returns the variable that id names, if its final contents can be read.
func (r *run) global(id runs.ObjectID) (symbol, bool) {
	s := r.symbols[id.Name]
	return s, id.Kind == runs.GlobalObject && s.writable
}

func (r *run) layOutArena() {
	r.arena.Addr = machine.ArenaBase(r.exe.pointerBits)
	var size uint64
	if n := len(r.Input.Objects); n > 0 {
		size = r.Input.Objects[n-1].Address + uint64(r.Input.Objects[n-1].Size) + guard - r.arena.Addr
	}
	if r.buffer != nil {
		r.bufferAt = int(machine.AlignUp(size, harness.BufferAlign))
		size = uint64(r.bufferAt + r.buffer.Size)
	}
	if size > machine.ArenaSize {
		r.giveUp(fmt.Sprintf("the caller's objects take more than %d MB", machine.ArenaSize>>20))
		return
	}
	r.arena.Data = r.noise.Bytes(int(size))
	for i, o := range r.Input.Objects {
		contents := r.object(r.arena.Data, i)
		clear(contents)
		r.fill(contents, o.Contents)
	}
}

// object returns the part of a copy of the arena that is the caller's ith object.
func (r *run) object(arena []byte, i int) []byte {
	o := &r.Input.Objects[i]
	return arena[o.Address-r.arena.Addr:][:o.Size:o.Size]
}

// enter sets up the registers and the stack.
func (r *run) enter() {
	c, regs := r.exe.Convention, &r.call.Regs
	for i := range regs.GPR {
		regs.GPR[i] = r.noise.Next() >> (64 - r.exe.pointerBits)
	}
	for i := range r.exe.Floats {
		regs.FPR[i] = r.noise.Next()
	}
	// Like objects, the stack is aligned as well as is promised and no better.
	top := machine.StackBase(r.exe.pointerBits) + machine.StackSize
	sp := top - 16<<10 + uint64(c.Alignment()-c.Pushed())
	frame := machine.Frame{Regs: regs, Stack: r.noise.Bytes(r.placement.Stack + 2*guard), Order: r.exe.Image.Order}
	if sp+uint64(len(frame.Stack)) > top {
		r.giveUp("the arguments take too much stack")
		return
	}
	if r.buffer != nil {
		for lane, align := range r.copied {
			if r.bits(r.Input.Args[lane], r.exe.pointerBits).Uint64()%align != 0 {
				r.giveUp("a byval argument is less aligned than the wrapper that copies it may assume")
			}
		}
		r.storeCells(r.arena.Data[r.bufferAt:], r.buffer.Args, r.Input.Args, slices.Concat(r.params...))
		frame.Put(&r.placement.Params[0], num.FromUint(r.exe.pointerBits, r.arena.Addr+uint64(r.bufferAt)), &r.noise)
	} else {
		args := r.Input.Args
		for i, types := range r.params {
			r.pass(frame, &r.placement.Params[i], args[:len(types)])
			args = args[len(types):]
		}
	}
	regs.PC, regs.GPR[c.SP()] = r.entry, sp
	c.Enter(regs, frame.Stack)
	r.start = *regs
	r.canary = machine.Span{Addr: sp + uint64(r.placement.Stack), Data: frame.Stack[r.placement.Stack:]}
	r.call.Writes = append(r.call.Writes, machine.Span{Addr: sp, Data: frame.Stack})
}

// pass puts the lanes of one value in its slot.
func (r *run) pass(frame machine.Frame, slot *machine.Slot, lanes []runs.Lane) {
	if slot.Class == machine.ByValue {
		offset := r.bits(lanes[0], r.exe.pointerBits).Uint64() - r.arena.Addr
		if size := uint64(len(r.arena.Data)); offset > size || uint64(slot.Bits/8) > size-offset {
			r.giveUp("a byval argument does not point to an object of the caller's")
			return
		}
		frame.PutBytes(slot, r.arena.Data[offset:][:slot.Bits/8])
		return
	}
	width := slot.Bits / len(lanes)
	v := r.bits(lanes[0], width)
	for _, l := range lanes[1:] {
		v = r.bits(l, width).Concat(v)
	}
	frame.Put(slot, v, &r.noise)
}

// receive is the inverse of pass. It blames the code for a value that is not
// extended as promised, if want says that the value is certain.
func (r *run) receive(frame machine.Frame, slot *machine.Slot, want []runs.Lane, what string) []runs.Lane {
	v, extended := frame.Get(slot)
	if !extended && certain(want[0]) {
		r.blame("%s is not extended as its attribute promises: its register or slot holds %#x", what, frame.Word(slot.Locs[0]))
	}
	lanes, width := make([]runs.Lane, len(want)), slot.Bits/len(want)
	for i := range lanes {
		lanes[i].Bits = v.Extract(i*width, width)
	}
	return lanes
}

func certain(l runs.Lane) bool { return l.State == runs.Defined && !l.Loose }

func (r *run) laneBits(t *ir.Type) int {
	if t.IsPointer() {
		return r.exe.pointerBits
	}
	return t.Bits
}

func (r *run) storeCells(buffer []byte, cells []harness.Cell, lanes []runs.Lane, types []*ir.Type) {
	for i, c := range cells {
		v := r.bits(lanes[i], r.laneBits(types[i]))
		if open := 8*c.Bytes - v.Width(); open > 0 {
			v = num.FromUint(open, r.noise.Next()).Concat(v)
		}
		machine.Encode(r.exe.Image.Order, buffer[c.Offset:][:c.Bytes], v)
	}
}

func (r *run) loadCells(buffer []byte, cells []harness.Cell, types []*ir.Type) []runs.Lane {
	lanes := make([]runs.Lane, len(cells))
	for i, c := range cells {
		lanes[i].Bits = machine.Decode(r.exe.Image.Order, buffer[c.Offset:][:c.Bytes]).Extract(0, r.laneBits(types[i]))
	}
	return lanes
}

// observe completes the trial from the finished call.
func (r *run) observe() {
	switch fault := r.call.Fault; {
	case fault != nil && fault.Kind == machine.Limit:
		r.giveUp(fault.Detail)
	case fault != nil && fault.Kind == machine.Hang:
		r.blame("the machine code hangs: %s", fault.Detail)
	case fault != nil && fault.Kind == machine.Syscall:
		r.Syscall = true
		r.blame("%s", strings.TrimSuffix("the machine code makes a system call: "+fault.Detail, ": "))
	case fault != nil:
		r.blame("the machine code traps: %s", fault.Detail)
	default:
		if !r.stopped {
			r.observeReturn()
		}
		r.observeMemory()
	}
	if r.Unable == "" {
		// A copy, or a counterexample would keep the whole executable alive.
		r.Seen, r.Same = new(r.seen), r.asExpected()
		if !r.Same && r.Doubt == "" {
			r.Doubt = r.doubt()
		}
	}
}

func (r *run) observeReturn() {
	c := r.exe.Convention
	before, after := machine.Frame{Regs: &r.start}, machine.Frame{Regs: &r.call.Regs}
	popped, when := r.placement.Popped, "on return"
	if r.seen.Ending == runs.Unwound {
		popped, when = 0, "after unwinding"
	}
	if got, want := after.Regs.GPR[c.SP()], before.Regs.GPR[c.SP()]+uint64(c.Pushed()+popped); got != want {
		r.blame("the stack pointer is off by %d %s", int64(got-want), when)
	}
	for _, register := range r.exe.preserved {
		if changed := before.Word(register.Loc) ^ after.Word(register.Loc); changed&cmp.Or(register.Mask, changed) != 0 {
			r.blame("the callee-saved register %s is not preserved %s", register.Name, when)
		}
	}
	switch result := &r.placement.Result; {
	case r.seen.Ending == runs.Unwound:
	case r.buffer != nil:
		r.seen.Result = r.loadCells(r.call.Reads[arenaRead].Data[r.bufferAt:], r.buffer.Result, r.result)
	case r.shape.Returned >= 0:
		if passed := &r.placement.Params[r.shape.Returned]; passed.Locs[0].Bank == machine.GPR && before.Word(passed.Locs[0]) != after.Word(result.Locs[0]) {
			r.blame("the sret pointer is not returned")
		}
	case result.Bits > 0:
		want := r.Expected.Result
		if len(want) == 0 {
			want = slices.Repeat([]runs.Lane{{State: runs.Poison}}, len(r.result))
		}
		r.seen.Result = r.receive(after, result, want, "the result")
	}
}

func (r *run) observeMemory() {
	arena, globals := r.call.Reads[arenaRead].Data, r.call.Reads[globalReads:]
	for _, o := range r.Expected.Memory {
		state := runs.ObjectState{Object: o.Object}
		if _, ok := r.global(o.Object); ok {
			state.Bytes, globals = globals[0].Data, globals[1:]
		} else if o.Object.Kind == runs.CallerObject {
			state.Bytes = r.object(arena, o.Object.Index)
		} else {
			continue
		}
		r.seen.Memory = append(r.seen.Memory, state)
	}
	if !bytes.Equal(r.canary.Data, r.call.Reads[canaryRead].Data) {
		r.blame("the machine code stores into its caller's stack frame")
	}
	for i, o := range r.Input.Objects {
		for _, at := range []uint64{o.Address - guard - r.arena.Addr, o.Address + uint64(o.Size) - r.arena.Addr} {
			if !bytes.Equal(arena[at:][:guard], r.arena.Data[at:][:guard]) {
				r.blame("the machine code stores just outside the caller's object %d", i)
			}
		}
	}
}
