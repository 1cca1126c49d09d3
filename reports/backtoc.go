package reports

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/irrefute/irrefute/backends"
	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/ir/verify"
	"github.com/irrefute/irrefute/reports/internal/csource"
)

// writeInC gives a miscompile a C program, if the subject's Clang is seen to get that wrong. The error says why it has none.
func (t *Triager) writeInC(ctx context.Context, f *Finding) error {
	c := f.Counterexample
	if f.FrontEnd != nil || f.Verdict != check.Wrong || !f.isOfLLVM() || !f.IsReduced() || c == nil || c.Difference == nil {
		return nil
	}
	m, err := verify.Read(string(reducedFile), f.file(reducedFile))
	if err != nil {
		return err
	}
	e := f.Triage.Experiment
	target, err := backends.ParseTarget(cmp.Or(e.Target, m.Triple, backends.Targets()[0].Name))
	if err != nil {
		return err
	}
	// The optimizer follows the costs of a processor, and some passes run only at the highest level.
	machines := [][]string{e.LLCArgs}
	if e.Target == "" {
		var tuned []string
		if cpu, ok := m.Function(f.Triage.Function).Attrs.Quoted("target-cpu"); ok {
			tuned = []string{"-mcpu=" + cpu}
		}
		machines = [][]string{tuned, append(tuned, "-O3")}
	}
	checker := check.New(t.Subject, t.Options)
	defer checker.Close()
	var last []byte
	for _, exact := range []bool{false, true} {
		program, err := csource.Write(m.Function(f.Triage.Function), c.Difference.Input, c.Difference.Source, exact)
		if err != nil {
			return err
		} else if bytes.Equal(program, last) {
			break
		}
		last = program
		for _, args := range machines {
			r, err := checker.ThroughClang(ctx, program, check.Codegen{Target: target, Args: args})
			if err != nil {
				return err
			}
			// A broken rule of the calling convention need not show in how the program ends.
			if example := r.Counterexample; r.Verdict == check.Wrong && csource.IsRight(example.Difference.Source) && (example.Check == "value" || strings.Contains(example.Detail, "traps")) {
				f.Program, f.files[check.ProgramName], f.Clang, f.Whole = check.ProgramName, program, r.Command, true
				t.log("Clang gets it wrong as a C program too")
				return nil
			}
		}
	}
	return errors.New("what was written for it is compiled as it should be")
}
