package bpf

import (
	"strings"
	"testing"

	"github.com/irrefute/irrefute/backends/internal/mctest"
	"github.com/irrefute/irrefute/backends/internal/mir"
	"github.com/irrefute/irrefute/backends/internal/object"
	"github.com/irrefute/irrefute/internal/fault"
)

func eachOrder(t *testing.T, emit func(e encoder, outside object.SymbolID)) {
	for _, triple := range []string{"bpfeb", "bpfel"} {
		t.Run(triple, func(t *testing.T) {
			mctest.Code(t, triple, &Machine(triple == "bpfeb", fault.Set{}).Format, func(a *object.Assembler, outside object.SymbolID) {
				emit(encoder{a}, outside)
			})
		})
	}
}

// sample returns an instruction whose operands differ from round to round.
func sample(op opcode, round int, outside object.SymbolID) inst {
	in, enc := inst{op: op}, encodings[op]
	has := func(field string) bool { return strings.Contains(enc.text, field) }
	if has("$d") {
		in.dst = r0 + mir.Value(round%10)
	}
	if has("$o") || has("$l") && op != jaLong {
		in.offset = []int64{-32768, 32767, 0}[round%3]
	}
	switch {
	case has("$s"), enc.withRegister != 0 && round%2 == 0:
		in.src = r0 + mir.Value((round+3)%10)
	case op == call, op == loadImm64 && round == 0:
		in.symbol = outside
	case op == loadImm64:
		in.imm = -0x123456789abcdef * int64(round)
	case has("$x"):
		in.imm = []int64{-1 << 31, 1<<31 - 1, 7}[round%3]
	}
	return in
}

func TestEveryEncodingAgreesWithLLVM(t *testing.T) {
	eachOrder(t, func(e encoder, outside object.SymbolID) {
		for op := range opcodeCount {
			if encodings[op].text == "" {
				t.Errorf("opcode %d has no encoding", op)
			}
			for round := range 12 {
				e.emit(sample(op, round, outside))
			}
		}
	})
}

func TestJumpsAtTheEdgeOfTheirReach(t *testing.T) {
	eachOrder(t, func(e encoder, _ object.SymbolID) {
		for gap := jumpReach/word - 1; gap <= jumpReach/word; gap++ {
			top, bottom := e.NewLabel(), e.NewLabel()
			e.jump(inst{op: jslt, dst: r1, src: r2}, bottom)
			e.Mark(top)
			for range gap {
				e.emit(inst{op: exit})
			}
			e.Mark(bottom)
			e.jump(inst{op: ja}, top)
		}
	})
}
