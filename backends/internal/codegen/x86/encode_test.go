package x86

import (
	"fmt"
	"testing"

	"github.com/irrefute/irrefute/backends/internal/mctest"
	"github.com/irrefute/irrefute/backends/internal/mir"
	"github.com/irrefute/irrefute/backends/internal/object"
	"github.com/irrefute/irrefute/internal/fault"
)

// operandsFor returns the r/m operands that an assembler encodes with this
// row, and not with some other that means the same.
func operandsFor(op opcode, outside object.SymbolID) []operand {
	var operands []operand
	for r := rax; r <= r15; r++ {
		switch {
		case op == aluFromRM, op == compare32, op == load32, op == load64, op == aluImm32 && r == rax:
		case encodings[op].rm == xmmSize:
			operands = append(operands, direct(r-rax+xmm0))
		case encodings[op].rm != 0:
			operands = append(operands, direct(r))
		}
		if op != xmmHighToLow && op != doubleFromBits && op != doubleToBits {
			operands = append(operands, at(r, 0), at(r, []int64{-128, 127, 128, -129}[r%4]))
		}
	}
	if len(operands) > 16 {
		operands = append(operands, operand{memory: true, symbol: outside, offset: 12})
	}
	return operands
}

func TestEveryEncodingAgreesWithLLVM(t *testing.T) {
	immediates := map[int]int64{1: 5, 2: -1234, 4: 0x12345678, 8: 0x123456789abcdef0}
	mctest.Code(t, "x86_64", &Machine(fault.Set{}).Format, func(a *object.Assembler, outside object.SymbolID) {
		e := encoder{Assembler: a}
		for op := range opcodeCount {
			enc, first := encodings[op], rax
			if enc.reg == xmmSize {
				first = xmm0
			}
			if len(enc.names) == 0 {
				t.Errorf("opcode %d has no encoding", op)
			}
			for v, name := range enc.names {
				for i, rm := range operandsFor(op, outside) {
					if in := (inst{op, variant(v), first + mir.Value(i*7%16), rm, immediates[enc.imm]}); name != "" {
						e.emit(withoutUnused(in))
					}
				}
			}
		}
		e.callSymbol(outside)
	})
}

func withoutUnused(in inst) inst {
	if form := encodings[in.op].form; form == bare || form == onlyRM {
		in.reg = mir.None
	}
	if encodings[in.op].form >= inOpcode {
		in.rm = operand{}
	}
	return in
}

func TestJumpsGrowJustWhenLLVMsDo(t *testing.T) {
	for _, gap := range []int{123, 124, 125, 126, 127, 128} {
		t.Run(fmt.Sprint(gap), func(t *testing.T) {
			mctest.Code(t, "x86_64", &Machine(fault.Set{}).Format, func(a *object.Assembler, _ object.SymbolID) {
				e := encoder{Assembler: a}
				for cond := range always + 1 {
					top, bottom := a.NewLabel(), a.NewLabel()
					e.jumpTo(cond, bottom)
					a.Mark(top)
					for range gap {
						e.emit(inst{op: plain})
					}
					a.Mark(bottom)
					e.jumpTo(cond, top)
				}
			})
		})
	}
}
