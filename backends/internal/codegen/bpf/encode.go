package bpf

import (
	"fmt"
	"os"

	"github.com/irrefute/irrefute/backends/internal/mir"
	"github.com/irrefute/irrefute/backends/internal/object"
)

// inst is one machine instruction. A jump's distance is its offset, but for
// jaLong, which has it in imm.
type inst struct {
	op          opcode
	dst, src    mir.Value
	offset, imm int64
	symbol      object.SymbolID
	target      string // the name of the label that a jump goes to
}

type encoder struct{ *object.Assembler }

// localCall, in the source field of a call, says that the callee is BPF code.
const localCall = r1

func number(reg mir.Value) byte {
	if reg == mir.None {
		return 0
	}
	return byte(reg.Number())
}

func (e encoder) emit(in inst) {
	if e.Listing {
		e.List(e.text(in))
	}
	enc := &encodings[in.op]
	code := enc.code
	if in.src != mir.None {
		code |= enc.withRegister
	}
	if in.op == call {
		in.src = localCall
		e.Reloc(relocCall, in.symbol, 0)
	} else if in.symbol != 0 {
		e.Reloc(relocLoad, in.symbol, 0)
	}
	regs := number(in.src)<<4 | number(in.dst)
	if e.BigEndian {
		regs = number(in.dst)<<4 | number(in.src)
	}
	e.slot(code, regs, in.offset, in.imm|enc.imm)
	if in.op == loadImm64 {
		e.slot(0, 0, 0, in.imm>>32)
	}
}

func (e encoder) slot(code, regs byte, offset, imm int64) {
	e.Code = append(e.Code, code, regs)
	e.Code = e.Order().AppendUint16(e.Code, uint16(offset))
	e.Code = e.Order().AppendUint32(e.Code, uint32(imm))
}

// jumpReach is how far a jump goes from the instruction after it.
const jumpReach = word << 15

// jump emits ja or a conditional jump. One that cannot reach becomes a long
// jump, under the opposite condition.
func (e encoder) jump(in inst, target object.Label) {
	distance := &in.offset
	if !e.Near(target, jumpReach-word, jumpReach) {
		if in.op != ja {
			in.op, in.offset = jeq+opcode(mir.Cond(in.op-jeq).Not()), 1
			e.emit(in)
		}
		in, distance = inst{op: jaLong}, &in.imm
	}
	*distance = (e.Place(target)-e.Here())/word - 1
	if e.Listing {
		in.target = e.LabelName(target)
	}
	e.emit(in)
}

// text spells an instruction as LLVM's assembler does.
func (e encoder) text(in inst) string {
	return os.Expand(encodings[in.op].text, func(field string) string {
		switch {
		case field == "d":
			return fmt.Sprint(number(in.dst))
		case field == "s":
			return fmt.Sprint(number(in.src))
		case field == "o" && in.offset < 0:
			return fmt.Sprint("- ", -in.offset)
		case field == "o":
			return fmt.Sprint("+ ", in.offset)
		case field == "l" && in.target != "":
			return in.target
		case field == "l":
			return fmt.Sprintf("%+d", in.offset)
		case in.symbol != 0:
			return e.SymbolName(in.symbol, 0)
		case in.src != mir.None:
			return fmt.Sprint("r", number(in.src))
		}
		return fmt.Sprint(in.imm)
	})
}
