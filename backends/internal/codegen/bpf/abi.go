// Package bpf generates eBPF code, in both byte orders, for version 3 of the
// instruction set. Only a function too long for a 16-bit jump needs version 4.
//
// r0 and r9 are never allocated: selection uses them for operands that are not
// in registers. Whatever runs the code keeps r6 to r9 across a call, and gives
// each call a frame of its own, so there is no prologue.
package bpf

import (
	"debug/elf"

	"github.com/irrefute/irrefute/backends/internal/mir"
	"github.com/irrefute/irrefute/backends/internal/object"
	"github.com/irrefute/irrefute/internal/fault"
)

const (
	r0 = mir.R0 + iota
	r1
	r2
	r3
	r4
	r5
	r6
	r7
	r8
	r9
	r10
)

const word = 8

// The relocations, which debug/elf does not name.
const (
	relocLoad    = 1  // R_BPF_64_64
	relocPointer = 2  // R_BPF_64_ABS64
	relocCall    = 10 // R_BPF_64_32
)

var intArgs = [...]mir.Value{r1, r2, r3, r4, r5}

// Machine describes BPF to the shared stages.
func Machine(bigEndian bool, faults fault.Set) *mir.Machine {
	return &mir.Machine{
		Format: object.Format{
			Machine: elf.EM_BPF, Word: word, BigEndian: bigEndian, PointerReloc: relocPointer, CodeAlign: word, LocalPrefix: ".L",
		},
		Layout:    "m:e-p:64:64-i64:64-i128:128-n32:64-S128",
		Faults:    faults,
		MinAtomic: 4,

		Ints: []mir.Value{r1, r2, r3, r4, r5, r6, r7, r8}, IntTemp: r0, CallerSaved: mir.Regs(intArgs[:]...),
		FramePointer: r10, StackAlign: word, MaxFrame: 512,

		Convention: mir.Convention{
			Assign: assign, IntArgs: intArgs[:], IntResults: []mir.Value{r0}, CallTarget: r9, VarArgs: mir.PointerList{},
		},
		Select: func(f *mir.Func, a *object.Assembler) { selector{encoder{a}, f, faults}.function() },
	}
}

// assign puts up to five words in registers. BPF has no convention for more,
// nor for byval or variadic arguments; ours keeps those in the caller's frame,
// and gives r5 over to pointing at them.
func assign(args []mir.Arg, variadic bool) mir.Plan {
	plan := mir.Plan{Places: make([]mir.Place, len(args))}
	regs, bytes := intArgs[:], int64(0)
	for _, arg := range args {
		bytes += arg.Size
		variadic = variadic || arg.Class == mir.ByValue
	}
	if variadic || bytes > int64(len(regs))*word {
		regs, plan.Area = regs[:len(regs)-1], r5
	}
	for i, arg := range args {
		if words := int(arg.Size / word); arg.Class == mir.Integer && !arg.Variadic && words <= len(regs) {
			plan.Places[i].Regs, regs = regs[:words], regs[words:]
		} else {
			plan.Places[i].Offset = plan.Push(arg.Size, word, word)
		}
	}
	return plan
}
