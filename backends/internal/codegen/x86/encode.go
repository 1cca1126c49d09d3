package x86

import (
	"debug/elf"
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/irrefute/irrefute/backends/internal/mir"
	"github.com/irrefute/irrefute/backends/internal/object"
	"github.com/irrefute/irrefute/internal/fault"
)

// operand is a register, or the memory at a register or symbol plus offset.
type operand struct {
	reg    mir.Value
	memory bool
	symbol object.SymbolID
	offset int64
}

func direct(reg mir.Value) operand { return operand{reg: reg} }

func at(base mir.Value, offset int64) operand {
	return operand{reg: base, memory: true, offset: offset}
}

// inst is one machine instruction.
type inst struct {
	op      opcode
	variant variant
	reg     mir.Value
	rm      operand
	imm     int64
}

type encoder struct {
	*object.Assembler
	faults fault.Set
}

func number(reg mir.Value) byte {
	if reg == mir.None {
		return 0
	}
	return byte(reg.Number())
}

func (e encoder) emit(in inst) {
	enc := &encodings[in.op]
	if e.Listing {
		e.List(e.text(in))
	}
	reg, rm := number(in.reg), number(in.rm.reg)
	last := enc.code[len(enc.code)-1] + enc.step*byte(in.variant)
	if enc.form == inOpcode {
		last, reg, rm = last+reg&7, 0, reg
	} else if enc.form == onlyRM && enc.step == 0 {
		reg = byte(in.variant)
	}
	e.Code = append(e.Code, enc.prefix...)
	rex := reg>>3<<2 | rm>>3
	if enc.wide {
		rex |= 8
	}
	// Without a REX prefix, byte registers 4 to 7 are AH to BH.
	if rex != 0 || enc.reg == 1 && reg >= 4 || enc.rm == 1 && rm >= 4 && !in.rm.memory {
		e.Code = append(e.Code, 0x40|rex)
	}
	e.Code = append(append(e.Code, enc.code[:len(enc.code)-1]...), last)
	if enc.form < inOpcode {
		e.modRM(reg&7, in.rm, enc.imm)
	}
	e.number(in.imm, enc.imm)
}

// modRM writes the bytes that name an operand, which imm more will follow.
func (e encoder) modRM(reg byte, rm operand, imm int) {
	const needsSIB, needsOffset = 4, 5
	base := number(rm.reg) & 7
	mode, size := byte(2), 4
	switch {
	case !rm.memory:
		e.Code = append(e.Code, 3<<6|reg<<3|base)
		return
	case rm.symbol != 0:
		e.Code = append(e.Code, reg<<3|needsOffset)
		e.Reloc(uint32(elf.R_X86_64_PC32), rm.symbol, rm.offset-4-int64(imm))
		e.number(0, 4)
		return
	case rm.offset == 0 && base != needsOffset:
		mode, size = 0, 0
	case mir.Fits(rm.offset, 8) || e.faultyShortOffset(rm.offset):
		mode, size = 1, 1
	}
	e.Code = append(e.Code, mode<<6|reg<<3|base)
	if base == needsSIB {
		e.Code = append(e.Code, 0x24)
	}
	e.number(rm.offset, size)
}

func (e encoder) number(n int64, size int) {
	e.Code = binary.LittleEndian.AppendUint64(e.Code, uint64(n))[:len(e.Code)+size]
}

// always is the condition of a jump that has none.
const always variant = 16

func (e encoder) jumpTo(cond variant, target object.Label) {
	name, short, long := "jmp", []byte{0xeb}, []byte{0xe9}
	if cond != always {
		name, short, long = jumpNames[cond], []byte{0x70 + byte(cond)}, []byte{0x0f, 0x80 + byte(cond)}
	}
	if e.Listing {
		e.List(name + " " + e.LabelName(target))
	}
	code, size := long, 4
	if e.Near(target, 128-2, 127+2) {
		code, size = short, 1
	}
	e.Code = append(e.Code, code...)
	e.number(e.Place(target)-e.Here()-int64(size), size)
}

func (e encoder) callSymbol(symbol object.SymbolID) {
	if e.Listing {
		e.List("callq " + e.SymbolName(symbol, 0))
	}
	e.Code = append(e.Code, 0xe8)
	e.Reloc(uint32(elf.R_X86_64_PLT32), symbol, -4)
	e.number(0, 4)
}

// text spells an instruction in AT&T syntax.
func (e encoder) text(in inst) string {
	enc := &encodings[in.op]
	var operands []string
	if enc.before != "" {
		operands = append(operands, enc.before)
	}
	if enc.imm > 0 {
		operands = append(operands, fmt.Sprintf("$%d", in.imm))
	}
	switch enc.form {
	case toReg:
		operands = append(operands, e.operandText(in.rm, enc.rm), registerName(in.reg, enc.reg))
	case toRM:
		operands = append(operands, registerName(in.reg, enc.reg), e.operandText(in.rm, enc.rm))
	case onlyRM:
		operands = append(operands, e.operandText(in.rm, enc.rm))
	case inOpcode:
		operands = append(operands, registerName(in.reg, enc.reg))
	}
	if enc.after != "" {
		operands = append(operands, enc.after)
	}
	name := enc.names[in.variant]
	if len(operands) > 0 && !strings.HasSuffix(name, "*") {
		name += " "
	}
	return name + strings.Join(operands, ", ")
}

func (e encoder) operandText(rm operand, size int) string {
	switch {
	case !rm.memory:
		return registerName(rm.reg, size)
	case rm.symbol != 0:
		return e.SymbolName(rm.symbol, rm.offset) + "(%rip)"
	}
	return fmt.Sprintf("%d(%s)", rm.offset, registerName(rm.reg, word))
}

func registerName(reg mir.Value, size int) string {
	n := reg.Number()
	switch {
	case reg >= xmm0:
		return fmt.Sprintf("%%xmm%d", n)
	case reg >= r8:
		return fmt.Sprintf("%%r%d%s", n, [...]string{1: "b", 2: "w", 4: "d", 8: ""}[size])
	}
	name := [...]string{"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"}[n]
	if size == 1 {
		return "%" + strings.TrimSuffix(name, "x") + "l"
	}
	return "%" + [...]string{2: "", 4: "e", 8: "r"}[size] + name
}
