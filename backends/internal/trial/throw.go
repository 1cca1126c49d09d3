package trial

import (
	"errors"

	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/backends/internal/unwind"
	"github.com/irrefute/irrefute/internal/interp/runs"
)

// resumes reports whether compiled code calls an import to pass on the exception that it has cleaned up after.
func resumes(name string) bool { return name == "_Unwind_Resume" || name == "__cxa_end_cleanup" }

// throw carries an exception from the import that has just returned with regs to a landing pad, or out of the function.
func (r *run) throw(regs *machine.Regs) {
	u := r.exe.unwinder
	if u == nil {
		r.giveUp("an external call unwinds, and the code has no tables for that")
		return
	}
	r.clobber(regs)
	u.VScale = r.setting.VScale
	landed, err := u.Throw(regs, r.processor.Memory())
	switch {
	case errors.Is(err, unwind.ErrUnmodelled):
		r.giveUp(err.Error())
	case err != nil:
		r.blame("an exception cannot be unwound: %v", err)
	case !landed:
		r.seen.Ending = runs.Unwound
	case r.landings < len(r.Expected.Landings):
		value := r.Expected.Landings[r.landings]
		if r.landings++; len(value) != 2 {
			r.giveUp("a landing pad whose value is not a pointer and a selector")
			return
		}
		regs.GPR[u.Exception], regs.GPR[u.Selector] = r.bits(value[0], r.exe.pointerBits).Uint64(), r.bits(value[1], 32).Uint64()
	}
}
