package debugify

import (
	"bytes"
	"testing"
	"time"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/internal/testenv/cases"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
)

// LLVM drops debug information that is invalid, with only a warning.
func TestLLVMKeepsTheDebugInformation(t *testing.T) {
	m := gen.Batch(gen.ForOptimizer(ir.Usual), 1, 100)
	Module(m)
	out, err := cases.LLVM(t, ir.Usual).Optimize(t.Context(), m, check.Pipeline{Passes: "verify"}, time.Minute)
	if err != nil {
		t.Fatal(err)
	}
	records := func(m *ir.Module) int { return bytes.Count(asm.Print(m), []byte("#dbg_")) }
	if records(m) < 100 || records(out) != records(m) {
		t.Errorf("%d records went in, and %d came out", records(m), records(out))
	}
}
