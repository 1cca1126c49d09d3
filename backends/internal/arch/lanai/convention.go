package lanai

import (
	"encoding/binary"
	"slices"

	"github.com/irrefute/irrefute/backends/internal/arch/lanai/vm"
	"github.com/irrefute/irrefute/backends/internal/machine"
)

// The registers that the convention gives a meaning.
const (
	regSP     = 4
	regFP     = 5
	regFirst  = 6 // the first argument of a helper
	regResult = 8
	regLink   = 15
)

// wideReturn is where an import goes to store a result of four words through
// the pointer that it was given. No code is there: the processor does that job.
const wideReturn = machine.ReturnAddress + vm.WordSize

// Convention passes each value as words, the most significant first and
// without padding. A C function has them all on the stack, above its return
// address. A run-time helper has the first four in registers, as under fastcc.
// Floats travel as integers, and a result of up to two words is in r8 and r9.
type Convention struct{}

func registers(numbers ...int) []machine.Loc {
	locs := make([]machine.Loc, len(numbers))
	for i, n := range numbers {
		locs[i] = machine.Loc{Bank: machine.GPR, Index: n, Bytes: vm.WordSize}
	}
	return locs
}

// resultRegisters hold a result from its most significant word down. Compiled code uses only two.
func resultRegisters() []machine.Loc { return registers(regResult, regResult+1, 12, 13) }

func words(p machine.Param) int { return (p.Bits + 31) / 32 }

// scalar leaves out byval, which llc passes as a pointer to a copy that the caller makes.
func scalar(p machine.Param) bool {
	return p.Class != machine.ByValue && p.Class != machine.Vector && p.Class != machine.X87 && (p.Bits <= 64 || p.Bits == 128)
}

// slot takes locs from the most significant word down.
func slot(p machine.Param, locs []machine.Loc) machine.Slot {
	slices.Reverse(locs)
	return machine.Slot{Param: p, Locs: locs, Supplied: 32 * len(locs), Promised: 32 * len(locs)}
}

// Place lays out a call.
func (c Convention) Place(s machine.Signature) (machine.Placement, bool) {
	wide := words(s.Result) > 2
	if !scalar(s.Result) || wide && !s.Helper {
		return machine.Placement{}, false
	}
	placement := machine.Placement{Stack: c.Pushed()}
	var free []machine.Loc
	if s.Helper {
		free = registers(regFirst, regFirst+1, 18, 19)
	}
	if s.Result.Bits > 0 {
		placement.Result = slot(s.Result, resultRegisters()[:words(s.Result)])
	}
	if wide {
		placement.Result.Through, free = wideReturn, free[1:]
	}
	for _, p := range s.Params {
		if !scalar(p) {
			return machine.Placement{}, false
		}
		locs := make([]machine.Loc, words(p))
		for i := range locs {
			if len(free) > 0 {
				locs[i], free = free[0], free[1:]
			} else {
				locs[i] = machine.Loc{Bank: machine.Stack, Index: placement.Stack, Bytes: vm.WordSize}
				placement.Stack += vm.WordSize
			}
		}
		placement.Params = append(placement.Params, slot(p, locs))
	}
	return placement, true
}

// SP returns the number of the stack pointer.
func (Convention) SP() int { return regSP }

// Pushed is the size of the return address, which the caller pushes and the callee pops.
func (Convention) Pushed() int { return vm.WordSize }

// Alignment is that of the stack before the return address is pushed.
func (Convention) Alignment() int { return 8 }

// Enter leaves the return address where a caller does: on the stack, and in r15.
func (Convention) Enter(regs *machine.Regs, frame []byte) {
	regs.GPR[regLink] = machine.ReturnAddress
	binary.BigEndian.PutUint32(frame, machine.ReturnAddress)
}

// Leave pops the return address.
func (Convention) Leave(regs *machine.Regs, m *machine.Memory) bool {
	top, ok := m.Bytes(regs.GPR[regSP], vm.WordSize, false)
	if ok {
		regs.PC = uint64(binary.BigEndian.Uint32(top))
		regs.GPR[regSP] += vm.WordSize
	}
	return ok
}

// Preserved lists the frame pointer alone: a caller saves every other register itself.
func (Convention) Preserved() []machine.Register {
	return []machine.Register{{Loc: registers(regFP)[0], Name: "fp"}}
}

// Scratch lists every register that can be written, but the stack and frame pointers.
func (Convention) Scratch() []machine.Loc {
	numbers := []int{vm.PC + 1}
	for n := regFP + 1; n < 32; n++ {
		numbers = append(numbers, n)
	}
	return registers(numbers...)
}
