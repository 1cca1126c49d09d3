package mips

import (
	"strings"
	"testing"

	"github.com/irrefute/irrefute/backends/internal/mctest"
	"github.com/irrefute/irrefute/backends/internal/mir"
	"github.com/irrefute/irrefute/backends/internal/object"
	"github.com/irrefute/irrefute/internal/fault"
)

func eachOrder(t *testing.T, emit func(e encoder, outside object.SymbolID)) {
	for _, triple := range []string{"mips", "mipsel"} {
		t.Run(triple, func(t *testing.T) {
			mctest.Code(t, triple, &Machine(triple == "mips", fault.Set{}).Format, func(a *object.Assembler, outside object.SymbolID) {
				emit(encoder{a}, outside)
			})
		})
	}
}

// sample returns an instruction whose operands differ from round to round.
func sample(op opcode, round int, outside object.SymbolID) inst {
	in, next := inst{op: op}, 0
	for _, letter := range encodings[op].operands {
		number := mir.Value(round+11*next)%30 + 1
		switch {
		case strings.ContainsRune("stdm", letter):
			in.regs[next] = mir.R0 + number
			next++
		case strings.ContainsRune("TDF", letter):
			in.regs[next] = f0 + number&^1
			next++
		}
		switch letter {
		case 'i', 'm':
			in.imm = []int64{-32768, 32767, 5}[round%3]
		case 'u':
			in.imm = []int64{0, 65535, 0x8000}[round%3]
		case 'a', 'x':
			in.imm = int64(round + 1)
		case 'b':
			in.imm = 0
		case 'j':
			in.symbol = outside
		}
	}
	return in
}

func TestEveryEncodingAgreesWithLLVM(t *testing.T) {
	eachOrder(t, func(e encoder, outside object.SymbolID) {
		for op := nop; op < opcodeCount; op++ {
			if encodings[op].name == "" {
				t.Errorf("opcode %d has no encoding", op)
			}
			for round := range 30 {
				e.emit(sample(op, round, outside))
			}
		}
		for _, offset := range []int64{0, 0x7fff, 0x8000, -0x8001, 0x12348765} {
			e.emit(inst{op: lui, regs: [3]mir.Value{at}, symbol: outside, imm: offset})
			e.emit(inst{op: lw, regs: [3]mir.Value{v0, at}, symbol: outside, imm: offset})
		}
	})
}

func TestBranchesAtTheEdgeOfTheirReach(t *testing.T) {
	eachOrder(t, func(e encoder, _ object.SymbolID) {
		for gap := branchReach/word - 3; gap <= branchReach/word; gap++ {
			top, bottom := e.NewLabel(), e.NewLabel()
			e.branch(beq, v0, v1, bottom)
			e.Mark(top)
			for range gap {
				e.op(nop)
			}
			e.Mark(bottom)
			e.branch(bne, v0, v1, top)
		}
	})
}
