package fuzz

import (
	"testing"
	"time"

	"github.com/irrefute/irrefute/backends"
	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/testenv/cases"
	"github.com/irrefute/irrefute/ir"
)

// LLVM takes a misspelled intrinsic for an ordinary function, and then gives it no attributes.
func TestLLVMKnowsEachSampleAsPure(t *testing.T) {
	subject, samples := cases.LLVM(t, ir.Usual), 0
	for _, target := range backends.Targets() {
		m := ir.NewModule()
		for _, s := range target.Samples(ir.Usual) {
			var params []*ir.Type
			for _, o := range s.Operands {
				params = append(params, o.Type)
			}
			if m.Function(s.Name) == nil {
				m.AddFunction(s.Name, ir.Func(s.Result, params...))
			}
		}
		read, err := subject.Optimize(t.Context(), m, check.Pipeline{Passes: "verify"}, time.Minute)
		if err != nil {
			t.Fatalf("%v: %v", target, err)
		}
		for _, f := range m.Functions {
			if known := read.Function(f.Name); known == nil || known.Attrs.Effects().Any() != ir.NoAccess {
				t.Errorf("%v: LLVM does not know %s as pure", target, f.Name)
			}
			samples++
		}
	}
	if samples == 0 {
		t.Error("no target has a sample")
	}
}

func TestCallsOfATargetsIntrinsicsAreChecked(t *testing.T) {
	for _, name := range []string{"x86-64", "aarch64", "riscv64"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if target, _ := backends.ParseTarget(name); target.Ready() != nil {
				t.Skip(target.Ready())
			}
			summary, _ := runCampaign(t, Campaign{
				Subject: cases.LLVM(t, ir.Usual), Targets: []string{name}, Generators: []Generator{NativeCalls}, Batches: 1, Oracle: check.Options{Inputs: 8},
			})
			if own := summary.Generators[string(NativeCalls)]; own == nil || own.Checked < own.Generated*3/4 {
				t.Errorf("too few were checked: %+v", own)
			}
		})
	}
}
