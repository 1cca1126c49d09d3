package mips

import (
	"debug/elf"
	"fmt"
	"strings"

	"github.com/irrefute/irrefute/backends/internal/mir"
	"github.com/irrefute/irrefute/backends/internal/object"
)

// inst is one machine instruction. Its registers are in written order.
type inst struct {
	op   opcode
	regs [3]mir.Value
	imm  int64
	// With a symbol, imm is an offset from it, and the instruction takes the
	// part of the sum that fits.
	symbol object.SymbolID
	// target is the name of where a branch or jump goes, if that is a label.
	target string
}

type encoder struct{ *object.Assembler }

// op emits an instruction that has only registers.
func (e encoder) op(op opcode, regs ...mir.Value) {
	in := inst{op: op}
	copy(in.regs[:], regs)
	e.emit(in)
}

// opImm emits an instruction that has up to two registers and a number.
func (e encoder) opImm(op opcode, first, second mir.Value, imm int64) {
	e.emit(inst{op: op, regs: [3]mir.Value{first, second}, imm: imm})
}

// high returns the upper half that, with a sign-extended lower half, makes n.
func high(n int64) int64 { return (n + 0x8000) >> 16 & 0xffff }

func (e encoder) emit(in inst) {
	if e.Listing {
		e.List(e.text(in))
	}
	imm := in.imm
	if in.symbol != 0 {
		kind := elf.R_MIPS_LO16
		switch in.op {
		case lui:
			kind, imm = elf.R_MIPS_HI16, high(imm)
		case j, jal:
			kind = elf.R_MIPS_26
		}
		e.Reloc(uint32(kind), in.symbol, 0)
	}
	enc := &encodings[in.op]
	bits, regs := enc.bits, in.regs[:]
	register := func(position int) {
		bits |= uint32(regs[0].Number()) << position
		regs = regs[1:]
	}
	for _, letter := range []byte(enc.operands) {
		switch letter {
		case 's':
			register(21)
		case 't', 'T':
			register(16)
		case 'd', 'D':
			register(11)
		case 'F':
			register(6)
		case 'm':
			register(21)
			bits |= uint32(uint16(imm))
		case 'i', 'u':
			bits |= uint32(uint16(imm))
		case 'a':
			bits |= uint32(imm) << 6
		case 'x':
			bits |= uint32(imm-1) << 11
		case 'b':
			bits |= uint32(uint16(imm >> 2))
		case 'j':
			bits |= uint32(imm>>2) & (1<<26 - 1)
		}
	}
	e.Code = e.Order().AppendUint32(e.Code, bits)
}

// branchReach is how far a branch goes from its delay slot.
const branchReach = 1 << 17

// branch emits beq or bne and its delay slot. One that cannot reach becomes
// the opposite branch over a jump.
func (e encoder) branch(op opcode, x, y mir.Value, target object.Label) {
	in := inst{op: op, regs: [3]mir.Value{x, y}, imm: e.Place(target) - e.Here() - word}
	if !e.Near(target, branchReach-word, branchReach) {
		e.opImm(beq+bne-op, x, y, 3*word)
		e.op(nop)
		in = inst{op: j, symbol: e.Function(), imm: e.Place(target)}
	}
	if e.Listing {
		in.target = e.LabelName(target)
	}
	e.emit(in)
	e.op(nop)
}

func (e encoder) text(in inst) string {
	enc := &encodings[in.op]
	regs := in.regs[:]
	register := func() string {
		r := regs[0]
		regs = regs[1:]
		return registerName(r)
	}
	operands := make([]string, len(enc.operands))
	for i, letter := range []byte(enc.operands) {
		switch letter {
		case 'm':
			operands[i] = e.immediateText(in) + "(" + register() + ")"
		case 'i', 'u', 'a', 'b', 'j':
			operands[i] = e.immediateText(in)
		case 'x':
			operands[i] = "0, " + e.immediateText(in)
		case 'z':
			operands[i] = "$zero"
		case 'c':
			operands[i] = "$fcc0"
		default:
			operands[i] = register()
		}
	}
	return strings.TrimSpace(enc.name + " " + strings.Join(operands, ", "))
}

func (e encoder) immediateText(in inst) string {
	switch {
	case in.target != "":
		return in.target
	case in.op == beq || in.op == bne:
		return fmt.Sprintf(".%+d", in.imm+word)
	case in.symbol == 0:
		return fmt.Sprint(in.imm)
	case in.op == j || in.op == jal:
		return e.SymbolName(in.symbol, in.imm)
	case in.op == lui:
		return "%hi(" + e.SymbolName(in.symbol, in.imm) + ")"
	}
	return "%lo(" + e.SymbolName(in.symbol, in.imm) + ")"
}

var registerNames = strings.Fields(`zero at v0 v1 a0 a1 a2 a3 t0 t1 t2 t3 t4 t5 t6 t7
	s0 s1 s2 s3 s4 s5 s6 s7 t8 t9 k0 k1 gp sp fp ra`)

func registerName(r mir.Value) string {
	if r >= f0 {
		return fmt.Sprintf("$f%d", r.Number())
	}
	return "$" + registerNames[r.Number()]
}
