package fuzz

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/irrefute/irrefute/backends"
	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/internal/testenv/cases"
	"github.com/irrefute/irrefute/ir"
)

// baseline is a subject that also times llc alone on each generated function, once.
type baseline struct {
	check.Subject
	b    *testing.B
	done map[string]bool
	// alone is the processor time of llc, and measuring that of all this work.
	alone, measuring time.Duration
}

func (s *baseline) Compile(ctx context.Context, m *ir.Module, g check.Codegen, limit time.Duration) ([]byte, error) {
	object, err := s.Subject.Compile(ctx, m, g, limit)
	if err != nil {
		return nil, err
	}
	start := testenv.AllCPU(s.b)
	if fresh := s.withoutHarness(m); fresh != nil {
		before := testenv.Children(s.b).CPU
		if _, err := s.Subject.Compile(ctx, fresh, g, limit); err != nil {
			s.b.Log(err) // A crash of llc may depend on what else is in the module.
		}
		s.alone += testenv.Children(s.b).CPU - before
	}
	s.measuring += testenv.AllCPU(s.b) - start
	return object, nil
}

// withoutHarness returns those functions of m that are new, without what the executor added; or nil.
func (s *baseline) withoutHarness(m *ir.Module) *ir.Module {
	added := func(f *ir.Function) bool { return f != nil && strings.HasPrefix(f.Name, "irrefute.") }
	var fresh []ir.Symbol
	for _, f := range gen.Entries(m) {
		// An external function that calls the executor was only declared.
		thunk := slices.ContainsFunc(slices.Collect(f.Instrs()), func(in *ir.Instr) bool { return added(in.CalledFunction()) })
		if !added(f) && !thunk && !s.done[f.Name] {
			fresh, s.done[f.Name] = append(fresh, f), true
		}
	}
	if fresh == nil {
		return nil
	}
	m = m.Extract(fresh...)
	for _, f := range m.Functions {
		if slices.ContainsFunc(slices.Collect(f.Instrs()), func(in *ir.Instr) bool { return added(in.CalledFunction()) }) {
			f.Blocks = nil
		}
	}
	return m
}

// BenchmarkBackendCampaign reports the processor time of a campaign without
// triage, with all its children, over that of llc alone on the same functions.
func BenchmarkBackendCampaign(b *testing.B) {
	for _, target := range backends.Targets() {
		b.Run(target.Name, func(b *testing.B) {
			if err := target.Ready(); err != nil {
				b.Skip(err)
			}
			for b.Loop() {
				subject := &baseline{Subject: cases.LLVM(b, ir.Usual), b: b, done: map[string]bool{}}
				start, watch := testenv.AllCPU(b), &memoryWatch{}
				summary, _ := runCampaign(b, Campaign{
					Subject: subject, Targets: []string{target.Name}, Generators: []Generator{RandomPrograms}, Batches: 12, Observer: watch,
				})
				b.ReportMetric(float64(testenv.AllCPU(b)-start-subject.measuring)/float64(subject.alone), "x-llc")
				b.ReportMetric(slices.Max(watch.megabytes), "peak-MB")
				b.ReportMetric(100*float64(summary.Checked)/float64(summary.Generated), "%checked")
			}
		})
	}
}
