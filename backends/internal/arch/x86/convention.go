package x86

import (
	"encoding/binary"

	"github.com/irrefute/irrefute/backends/internal/machine"
)

// The general registers, in encoding order.
const (
	rax = iota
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
)

const vectorArguments = 8

// Convention is the System V calling convention.
type Convention struct {
	// HalfInGPR passes half as an integer, as LLVM did before release 15.
	HalfInGPR bool
}

func gpr(n int) machine.Loc { return machine.Loc{Bank: machine.GPR, Index: n, Bytes: 8} }

func xmm(n, words int) []machine.Loc {
	return []machine.Loc{{Bank: machine.FPR, Index: 2 * n, Bytes: 8}, {Bank: machine.FPR, Index: 2*n + 1, Bytes: 8}}[:words]
}

func (c Convention) inGPR(p machine.Param) bool {
	return p.Class == machine.Integer || p.Class == machine.Half && c.HalfInGPR
}

// Place lays out a call.
func (c Convention) Place(s machine.Signature) (machine.Placement, bool) {
	placement := machine.Placement{Stack: c.Pushed()}
	integers, vectors := []int{rdi, rsi, rdx, rcx, r8, r9}, 0
	for _, p := range s.Params {
		slot, words := machine.Slot{Param: p, Supplied: max(32, (p.Bits+31)&^31)}, (p.Bits+63)/64
		if p.Bits <= 16 {
			slot.Promised = 32
		}
		align := 8 * words
		switch {
		case p.Class == machine.ByValue:
			align = max(8, p.Align)
		case p.Class == machine.X87: // always in memory
		case c.inGPR(p) && len(integers) >= words:
			for _, r := range integers[:words] {
				slot.Locs = append(slot.Locs, gpr(r))
			}
			integers = integers[words:]
		case c.inGPR(p) && words > 1:
			// LLVM split and under-aligned these until release 18.
			return placement, false
		case !c.inGPR(p) && vectors < vectorArguments:
			slot.Locs = xmm(vectors, words)
			vectors++
		}
		if slot.Locs == nil {
			placement.Stack = c.Pushed() + int(machine.AlignUp(uint64(placement.Stack-c.Pushed()), uint64(align)))
			for range words {
				slot.Locs = append(slot.Locs, machine.Loc{Bank: machine.Stack, Index: placement.Stack, Bytes: 8})
				placement.Stack += 8
			}
		}
		placement.Params = append(placement.Params, slot)
	}
	placement.Result = c.result(s.Result)
	return placement, true
}

func (c Convention) result(p machine.Param) machine.Slot {
	slot, words := machine.Slot{Param: p, Supplied: max(32, (p.Bits+31)&^31)}, (p.Bits+63)/64
	if !c.inGPR(p) {
		if slot.Locs = xmm(0, words); p.Class == machine.X87 {
			slot.Through = returnX87
		}
		return slot
	}
	slot.Locs = []machine.Loc{gpr(rax), gpr(rdx)}[:words]
	if p.Bits == 1 {
		slot.Promised = 8
	}
	return slot
}

// SP returns the number of the stack pointer.
func (Convention) SP() int { return rsp }

// Pushed returns the size of a return address.
func (Convention) Pushed() int { return 8 }

// Alignment returns what a caller aligns the stack to.
func (Convention) Alignment() int { return 16 }

// Enter pushes the return address, and tells a variadic callee in AL that any
// of the vector registers may hold arguments.
func (Convention) Enter(regs *machine.Regs, frame []byte) {
	binary.LittleEndian.PutUint64(frame, machine.ReturnAddress)
	regs.GPR[rax] = regs.GPR[rax]&^0xff | vectorArguments
}

// Leave pops the return address.
func (Convention) Leave(regs *machine.Regs, m *machine.Memory) bool { return pop(regs, m, 8) }

func pop(regs *machine.Regs, m *machine.Memory, size uint64) bool {
	top, ok := m.Bytes(regs.GPR[rsp], size, false)
	if ok {
		regs.PC = machine.Uint(binary.LittleEndian, top)
		regs.GPR[rsp] += size
	}
	return ok
}

// Preserved lists the callee-saved registers.
func (Convention) Preserved() []machine.Register {
	return []machine.Register{
		{Loc: gpr(rbx), Name: "rbx"}, {Loc: gpr(rbp), Name: "rbp"}, {Loc: gpr(r12), Name: "r12"},
		{Loc: gpr(r13), Name: "r13"}, {Loc: gpr(r14), Name: "r14"}, {Loc: gpr(r15), Name: "r15"},
	}
}

// Scratch lists the caller-saved registers.
func (Convention) Scratch() []machine.Loc {
	var locs []machine.Loc
	for _, r := range []int{rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11} {
		locs = append(locs, gpr(r))
	}
	for n := range 16 {
		locs = append(locs, xmm(n, 2)...)
	}
	return locs
}
