// Package mips generates MIPS32 release 2 code for the o32 ABI, in both byte
// orders, with hardware floating point and absolute addresses.
//
// $t8, $t9, $f16 and $f18 are never allocated: selection uses them for
// operands that are not in registers. $at holds what an immediate field cannot,
// for one instruction. Only even floating-point registers are used, and their
// halves are reached with mthc1 and mfhc1, so either FPU mode will do.
package mips

import (
	"debug/elf"

	"github.com/irrefute/irrefute/backends/internal/mir"
	"github.com/irrefute/irrefute/backends/internal/object"
	"github.com/irrefute/irrefute/internal/fault"
)

const (
	zero = mir.R0
	at   = mir.R0 + 1
	v0   = mir.R0 + 2
	v1   = mir.R0 + 3
	a0   = mir.R0 + 4
	s0   = mir.R0 + 16
	t8   = mir.R0 + 24
	t9   = mir.R0 + 25
	sp   = mir.R0 + 29
	fp   = mir.R0 + 30
	ra   = mir.R0 + 31

	f0  = mir.F0
	f12 = mir.F0 + 12
	f16 = mir.F0 + 16
	f18 = mir.F0 + 18
)

const (
	word       = 4
	stackAlign = 8
	// linkage is what lies between the frame pointer and the arguments: the
	// caller's frame pointer and the return address.
	linkage = 2 * word
)

// The ELF flags. Code that is not position-independent may still be linked
// with code that is, if it calls through $t9.
const (
	flagNoReorder = 0x1
	flagCallsPIC  = 0x4
	flagO32       = 0x1000
	flagMIPS32R2  = 0x70000000
)

var (
	intArgs   = [...]mir.Value{a0, a0 + 1, a0 + 2, a0 + 3}
	floatArgs = [...]mir.Value{f12, f12 + 2}
)

// Machine describes MIPS32 to the shared stages.
func Machine(bigEndian bool, faults fault.Set) *mir.Machine {
	var ints, floats []mir.Value
	for r := v0; r < t8; r++ {
		ints = append(ints, r)
	}
	for r := f0; r < f16; r += 2 {
		floats = append(floats, r)
	}
	calleeSaved := mir.Regs(ints[s0-v0:]...)
	return &mir.Machine{
		Format: object.Format{
			Machine: elf.EM_MIPS, Flags: flagNoReorder | flagCallsPIC | flagO32 | flagMIPS32R2,
			Word: word, BigEndian: bigEndian, PointerReloc: uint32(elf.R_MIPS_32), CodeAlign: word, LocalPrefix: "$",
			Preamble: "\t.abicalls\n\t.option pic0\n\t.set mips32r2\n\t.set noreorder\n\t.set nomacro\n\t.set noat\n",
		},
		Layout:  "m:m-p:32:32-i8:8:32-i16:16:32-i64:64-n32-S64",
		Faults:  faults,
		MulHigh: true, SignedDivide: true, JumpTables: true, MinAtomic: word,

		Ints: ints, Floats: floats, IntTemp: t8, FloatTemp: f18, FloatSlot: 8,
		CalleeSaved: calleeSaved, CallerSaved: (mir.Regs(ints...) | mir.Regs(floats...)) &^ calleeSaved,
		FramePointer: fp, StackPointer: sp, StackAlign: stackAlign, MaxFrame: 1 << 30,

		Convention: mir.Convention{
			Assign:  func(args []mir.Arg, variadic bool) mir.Plan { return assign(faultyArgs(faults, args), variadic) },
			IntArgs: intArgs[:], IntResults: ints[:4], FloatResults: floats[:2],
			InRegAtTop: bigEndian, CallTarget: t9, Incoming: linkage, HomeArea: int64(len(intArgs)) * word, VarArgs: mir.PointerList{},
		},
		Select: func(f *mir.Func, a *object.Assembler) { selector{encoder{a}, f, faults}.function() },
	}
}

// assign lays the arguments out like a struct, whose first four words travel
// in registers. Up to two floats that lead the list take float registers.
func assign(args []mir.Arg, variadic bool) mir.Plan {
	plan := mir.Plan{Places: make([]mir.Place, len(args))}
	for i, arg := range args {
		place := &plan.Places[i]
		place.Offset = plan.Push(arg.Size, min(arg.Align, stackAlign), word)
		if arg.Class == mir.Floating && !variadic && plan.Floats == i && i < len(floatArgs) {
			place.Regs = floatArgs[i:][:1]
			plan.Floats++
		} else if first := place.Offset / word; first < int64(len(intArgs)) {
			place.Regs = intArgs[first:min(plan.Stack/word, int64(len(intArgs)))]
		}
	}
	return plan
}
