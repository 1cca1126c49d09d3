// Package x86 generates x86-64 code for the System V ABI. It needs nothing
// beyond SSE2.
//
// R10, R11 and XMM15 are never allocated: selection uses them for operands
// that an instruction cannot take where they are.
package x86

import (
	"debug/elf"

	"github.com/irrefute/irrefute/backends/internal/mir"
	"github.com/irrefute/irrefute/backends/internal/object"
	"github.com/irrefute/irrefute/internal/fault"
)

const (
	rax = mir.R0 + iota
	rcx
	rdx
	rbx
	rsp
	rbp
	rsi
	rdi
	r8
	r9
	r10
	r11
	r12
	r13
	r14
	r15

	xmm0  = mir.F0
	xmm15 = mir.F0 + 15
)

const (
	word      = 8
	xmmSize   = 16
	floatArgs = 8
)

var intArgs = [...]mir.Value{rdi, rsi, rdx, rcx, r8, r9}

// Machine describes x86-64 to the shared stages.
func Machine(faults fault.Set) *mir.Machine {
	var floats []mir.Value
	for r := xmm0; r < xmm15; r++ {
		floats = append(floats, r)
	}
	calleeSaved := mir.Regs(rbx, r12, r13, r14, r15)
	ints := []mir.Value{rax, rsi, rdi, rdx, rcx, r8, r9, rbx, r12, r13, r14, r15}
	callerSaved := (mir.Regs(ints...) | mir.Regs(floats...)) &^ calleeSaved
	return &mir.Machine{
		Format: object.Format{
			Machine: elf.EM_X86_64, Word: word, Addends: true, PointerReloc: uint32(elf.R_X86_64_64),
			CodeAlign: 16, LocalPrefix: ".L",
		},
		Layout:  "m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128",
		Faults:  faults,
		MulHigh: true, SignedDivide: true, JumpTables: true, Unaligned: true, MinAtomic: 1,

		Ints: ints, Floats: floats, IntTemp: r11, FloatTemp: xmm15, FloatSlot: xmmSize,
		CalleeSaved: calleeSaved, CallerSaved: callerSaved, Clobbers: clobbers,
		FramePointer: rbp, StackPointer: rsp, StackAlign: 16, MaxFrame: 1 << 30,

		Convention: mir.Convention{
			Assign:  func(args []mir.Arg, _ bool) mir.Plan { return assign(args, floats) },
			IntArgs: intArgs[:], IntResults: []mir.Value{rax, rdx}, FloatResults: floats[:2],
			VectorArgs: true, CallTarget: r10, FloatCount: rax,
			Incoming: 2 * word, VarArgs: varArgs{},
		},
		Select: func(f *mir.Func, a *object.Assembler) { selector{encoder{a, faults}, f}.function() },
	}
}

// clobbers names the registers that some instructions insist on.
func clobbers(f *mir.Func, in *mir.Inst) mir.RegSet {
	switch in.Op {
	case mir.MulHigh, mir.UDiv, mir.URem, mir.SDiv, mir.SRem:
		return mir.Regs(rax, rdx)
	case mir.Shl, mir.LShr, mir.AShr:
		if _, ok := f.Constant(in.Args[1]); !ok {
			return mir.Regs(rcx)
		}
	}
	return 0
}

// assign puts each argument wholly in registers, or wholly on the stack.
func assign(args []mir.Arg, floats []mir.Value) mir.Plan {
	plan := mir.Plan{Places: make([]mir.Place, len(args))}
	for i, arg := range args {
		switch words := int(arg.Size / word); {
		case arg.Class == mir.Integer && plan.Ints+words <= len(intArgs):
			plan.Places[i].Regs = intArgs[plan.Ints:][:words]
			plan.Ints += words
		case arg.Class == mir.Floating && plan.Floats < floatArgs:
			plan.Places[i].Regs = floats[plan.Floats:][:1]
			plan.Floats++
		default:
			plan.Places[i].Offset = plan.Push(arg.Size, arg.Align, word)
		}
	}
	return plan
}

// varArgs has the va_list of the ABI: offsets into an area of saved
// registers, one for each class, and a pointer to the stack arguments.
type varArgs struct{}

// The fields of a va_list, and the ends of the two parts of the saved area.
const (
	listIntOffset   = 0
	listFloatOffset = 4
	listStack       = 8
	listSaved       = 16

	savedInts   = int64(len(intArgs)) * word
	savedFloats = savedInts + floatArgs*xmmSize
)

func (varArgs) ListSize() int64 { return 3 }

func (varArgs) Save(b *mir.Builder) int64 {
	area := b.Reserve(savedFloats, xmmSize)
	for i, r := range intArgs {
		b.Store(rbp, area+int64(i)*word, word, r)
	}
	for i, r := range b.Floats[:floatArgs] {
		b.Store(rbp, area+savedInts+int64(i)*xmmSize, xmmSize, r)
	}
	return area
}

func (varArgs) Start(b *mir.Builder, list mir.Value, named *mir.Plan, saved, stack mir.Value) {
	b.Store(list, listIntOffset, 4, b.Const(int64(named.Ints)*word))
	b.Store(list, listFloatOffset, 4, b.Const(savedInts+int64(named.Floats)*xmmSize))
	b.Store(list, listStack, word, stack)
	b.Store(list, listSaved, word, saved)
}

func (varArgs) Next(b *mir.Builder, list mir.Value, arg mir.Arg) mir.Value {
	field, step, end := int64(listIntOffset), arg.Size, savedInts
	if arg.Class == mir.Floating {
		field, step, end = listFloatOffset, xmmSize, savedFloats
	}
	offset, stack := b.Load(list, field, 4, false), b.Load(list, listStack, word, false)
	inRegister := b.Compare(mir.LeU, offset, b.Const(end-step))
	onStack := b.AlignUp(stack, max(arg.Align, word))
	b.Store(list, field, 4, b.Choose(inRegister, b.Offset(offset, step), offset))
	b.Store(list, listStack, word, b.Choose(inRegister, stack, b.Offset(onStack, mir.AlignUp(arg.Size, word))))
	return b.Choose(inRegister, b.Binary(mir.Add, b.Load(list, listSaved, word, false), offset), onStack)
}
