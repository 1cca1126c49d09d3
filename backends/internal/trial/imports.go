package trial

import (
	"fmt"

	"github.com/irrefute/irrefute/backends/internal/helper"
	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/ir/num"
)

// maxImports is how many times one run may call us. Each takes two context switches.
const maxImports = 50_000

// serve plays the import that the code has called. It reports whether the run goes on.
func (r *run) serve(index int, regs *machine.Regs) bool {
	imports := r.exe.Image.Imports
	if r.Imports++; r.Imports > maxImports {
		r.giveUp(fmt.Sprintf("more than %d calls of run-time helpers", maxImports))
	} else if index < 0 || index >= len(imports) {
		r.blame("the machine code calls an address at which there is no function")
	} else {
		r.dispatch(imports[index], regs)
	}
	switch {
	case r.through != 0:
		regs.PC, r.through = r.through, 0
	case !r.exe.Convention.Leave(regs, r.processor.Memory()):
		r.blame("the machine code makes a call with an invalid stack pointer")
	case r.throws:
		r.throw(regs)
	}
	regs.GPR[r.exe.Convention.SP()] += r.popped
	r.popped, r.throws = 0, false
	r.stopped = r.stopped || r.Unable != "" || r.seen.Reason != ""
	return !r.stopped
}

func (r *run) dispatch(name string, regs *machine.Regs) {
	if thunk, ok := r.exe.harness.Thunks[name]; ok {
		r.replay(thunk.Callee, regs, thunk.At(r.setting.VScale))
	} else if external, ok := r.externals[name]; ok {
		r.replay(external.Name, regs, nil)
	} else if h, ok := r.exe.harness.ABI.Helpers[name]; ok {
		r.help(name, h, regs)
	} else if r.throws = resumes(name); !r.throws {
		r.giveUp("the executor lacks the run-time helper " + name)
	}
}

// frame returns the callee's view of a call with the given placement.
func (r *run) frame(regs *machine.Regs, p *machine.Placement) (machine.Frame, bool) {
	stack, ok := r.processor.Memory().Bytes(regs.GPR[r.exe.Convention.SP()], uint64(p.Stack), true)
	if !ok {
		r.blame("the machine code makes a call with an invalid stack pointer")
	}
	return machine.Frame{Regs: regs, Stack: stack, Order: r.exe.Image.Order}, ok
}

// clobber does the worst that a callee may do to its caller's registers.
func (r *run) clobber(regs *machine.Regs) {
	for _, l := range r.exe.scratch {
		machine.Frame{Regs: regs}.SetWord(l, r.noise.Next())
	}
}

func (r *run) help(name string, h helper.Helper, regs *machine.Regs) {
	placement, ok := r.exe.Convention.Place(h.Signature)
	if !ok {
		r.giveUp("the target has no calling convention for the run-time helper " + name)
		return
	}
	frame, ok := r.frame(regs, &placement)
	if !ok {
		return
	}
	call := helper.Call{Args: make([]num.Int, len(placement.Params)), Memory: r.processor.Memory()}
	for i := range placement.Params {
		if slot := &placement.Params[i]; slot.Indirect {
			call.Args[i] = machine.Decode(frame.Order, r.behind(frame, slot, false))
		} else {
			call.Args[i], _ = frame.Get(slot)
		}
	}
	result := h.Run(&call)
	if call.Fault != "" {
		r.blame("the machine code calls %s with %s", name, call.Fault)
	}
	if placement.Result.Indirect {
		machine.Encode(frame.Order, r.behind(frame, &placement.Result, true), result)
	}
	if r.clobber(regs); placement.Result.Bits > 0 && !placement.Result.Indirect {
		frame.Put(&placement.Result, result, &r.noise)
		r.through = placement.Result.Through
	}
}

// behind returns the memory of a value that is passed by reference.
func (r *run) behind(frame machine.Frame, slot *machine.Slot, write bool) []byte {
	b, ok := r.processor.Memory().Bytes(frame.Word(slot.Locs[0]), uint64(slot.Bits/8), write)
	if !ok {
		r.blame("the machine code passes an invalid pointer to a run-time helper")
		return make([]byte, slot.Bits/8)
	}
	return b
}
