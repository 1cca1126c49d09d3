package interp

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/irrefute/irrefute/internal/interp/internal/scalar"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
)

func TestEveryOpcodeIsKnown(t *testing.T) {
	refused := []ir.Opcode{ir.IndirectBr, ir.CallBr, ir.CatchSwitch, ir.CatchRet, ir.CleanupRet, ir.CatchPad, ir.CleanupPad}
	for op := range ir.Opcodes() {
		if (lowererOf(op) == nil) != slices.Contains(refused, op) {
			t.Errorf("%s must be either modelled or listed as refused", op)
		}
	}
}

func TestEveryIntrinsicIsKnown(t *testing.T) {
	compiled := map[ir.Intrinsic]bool{}
	files, _ := filepath.Glob("testdata/*.ll")
	for _, file := range files {
		text, _ := os.ReadFile(file)
		m, err := asm.Parse(file, text)
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range m.Functions {
			if _, err := Compile(f, Options{}); err == nil {
				for in := range f.Instrs() {
					compiled[in.Intrinsic()] = true
				}
			}
		}
	}
	for id := range ir.Intrinsics() {
		if !compiled[id] && scalar.OfIntrinsic(id) == nil && reductions[id] == nil && !id.IsDebug() {
			t.Errorf("%s is in no table, and no function in testdata that compiles calls it", id)
		}
	}
}
