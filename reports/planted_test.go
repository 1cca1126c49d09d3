package reports

import (
	"context"
	"regexp"
	"testing"
	"time"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/internal/testenv/cases"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/ir/verify"
)

// planted is a real compiler with one more fault: an edit of its optimizer's output, or of its backend's input.
type planted struct {
	check.Subject
	from *regexp.Regexp
	to   string
}

func (p planted) Traits() check.Traits { return check.TraitsOf(p.Subject) }

func (p planted) edit(m *ir.Module) *ir.Module {
	edited, err := verify.Read("planted.ll", p.from.ReplaceAll(asm.Print(m), []byte(p.to)))
	if err != nil {
		return m
	}
	return edited
}

func (p planted) Optimize(ctx context.Context, m *ir.Module, pipeline check.Pipeline, limit time.Duration) (*ir.Module, error) {
	out, err := p.Subject.Optimize(ctx, m, pipeline, limit)
	if err != nil {
		return nil, err
	}
	return p.edit(out), nil
}

func (p planted) Compile(ctx context.Context, m *ir.Module, g check.Codegen, limit time.Duration) ([]byte, error) {
	return p.Subject.Compile(ctx, p.edit(m), g, limit)
}

// Each is in a pass or a backend that has shipped issues, most of them with the same operations.
var plantedFaults = [][3]string{
	{"instcombine", `= or (?:disjoint )?`, "= xor "}, {"instcombine", `= add (i\d)`, "= add nsw $1"}, {"bpf", `icmp slt`, "icmp sle"},
	{"instcombine", `@llvm.smin\.`, "@llvm.umin."}, {"instcombine", `= fmul (half|float|double)`, "= fmul ninf $1"},
	{"instcombine", `fcmp olt`, "fcmp ole"}, {"instcombine", `@llvm.fshl\.`, "@llvm.fshr."}, {"instcombine", `@llvm.maxnum\.`, "@llvm.minnum."},
	{"instcombine", `= select i1 (\S+), i1 (\S+), i1 false`, "= and i1 $1, $2"}, {"instcombine", `= trunc (i\d)`, "= trunc nsw $1"},
	{"instcombine", `= sitofp`, "= uitofp"}, {"simplifycfg", `= select i1 (\S+), (i\d+ \S+), (i\d+ \S+)\n`, "= select i1 $1, $3, $2\n"},
	{"gvn", `= lshr `, "= ashr "}, {"sroa", `= zext (?:nneg )?`, "= sext "}, {"dse", `  store i8 .*\n`, ""}, {"vector-combine", `= and <`, "= or <"},
	{"early-cse", `= fneg (\w+) (\S+)`, "= freeze $1 $2"}, {"x86-64", `= sdiv `, "= udiv "}, {"mips", `atomicrmw add`, "atomicrmw sub"},
	{"lanai", `= sub (i\d+) (%\S+), (%\S+)\n`, "= sub $1 $3, $2\n"},
}

// No other build is tried, which would settle it at once, so the cases alone must tell these faults from the known ones.
func TestPlantedFaultsAreNew(t *testing.T) {
	faults, stock, known := plantedFaults, cases.LLVM(t, 22), must(Shipped())
	if !testenv.Full() {
		faults = faults[:2]
	}
	for _, fault := range faults {
		t.Run(fault[0]+fault[1], func(t *testing.T) {
			t.Parallel()
			subject, e, settings := planted{stock, regexp.MustCompile(fault[1]), fault[2]}, check.Experiment{Target: fault[0]}, gen.ForOptimizer(22)
			if _, err := e.Codegen(); err == nil {
				settings = gen.ForTarget(e.Target, 22)
			} else {
				e = check.Experiment{Passes: fault[0]}
			}
			for seed := range uint64(20) {
				m := gen.Batch(settings, seed, 100)
				results := cases.Run(t, subject, check.Options{Quick: true, Inputs: 32, Unconfirmed: true, Baseline: stock}, m, e)
				for _, entry := range gen.Entries(m) {
					if r := results[entry.Name]; r.Verdict == check.Wrong && r.Baseline == "" {
						f := NewFinding(subject, e, r)
						err := (&Triager{Subject: subject, Known: known, Options: check.Options{Timeout: 200 * time.Millisecond}}).Triage(t.Context(), f)
						if err != nil || known.Explaining(f) != nil {
							t.Errorf("%s is known as %+v: %v\n%s", f.Title(), known.Explaining(f), err, f.file(reducedFile))
						}
						t.Log(f.Title())
						return
					}
				}
			}
			t.Error("the fault never shows")
		})
	}
}
