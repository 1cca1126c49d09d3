package fuzz

import (
	"context"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/irrefute/irrefute/backends"
	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/internal/testenv/cases"
	"github.com/irrefute/irrefute/ir"
)

// compilations is a subject that remembers what it compiled.
type compilations struct {
	check.Subject
	modules  []*ir.Module
	codegens []check.Codegen
}

func (c *compilations) Compile(ctx context.Context, m *ir.Module, g check.Codegen, limit time.Duration) ([]byte, error) {
	object, err := c.Subject.Compile(ctx, m, g, limit)
	if err == nil {
		c.modules, c.codegens = append(c.modules, m), append(c.codegens, g)
	}
	return object, err
}

// replay returns the time that llc needs for each generated function once,
// without what the executor adds to a module.
func (c *compilations) replay(b *testing.B) (total time.Duration) {
	added := func(f *ir.Function) bool { return f != nil && strings.HasPrefix(f.Name, "irrefute.") }
	done := map[string]bool{}
	for i, m := range c.modules {
		for _, f := range m.Functions {
			// An external function that calls the executor was only declared.
			if slices.ContainsFunc(slices.Collect(f.Instrs()), func(in *ir.Instr) bool { return added(in.CalledFunction()) }) {
				f.Blocks = nil
			}
		}
		var fresh []ir.Symbol
		for _, f := range gen.Entries(m) {
			if !added(f) && !done[f.Name] {
				fresh, done[f.Name] = append(fresh, f), true
			}
		}
		if fresh == nil {
			continue
		}
		before, _ := resourcesUsed(b, syscall.RUSAGE_CHILDREN)
		if _, err := c.Subject.Compile(b.Context(), m.Extract(fresh...), c.codegens[i], time.Hour); err != nil {
			// A crash of llc may depend on what else is in the module.
			b.Log(err)
		}
		after, _ := resourcesUsed(b, syscall.RUSAGE_CHILDREN)
		total += after - before
	}
	return total
}

func resourcesUsed(b *testing.B, who int) (cpu time.Duration, peakMB float64) {
	var u syscall.Rusage
	if err := syscall.Getrusage(who, &u); err != nil {
		b.Fatal(err)
	}
	return time.Duration(u.Utime.Nano() + u.Stime.Nano()), float64(u.Maxrss) / 1024
}

// BenchmarkBackendCampaign reports the processor time of a campaign, with all
// its children, over that of llc alone on the same functions.
func BenchmarkBackendCampaign(b *testing.B) {
	spent := func() (cpu time.Duration, peakMB float64) {
		own, ownPeak := resourcesUsed(b, syscall.RUSAGE_SELF)
		children, childPeak := resourcesUsed(b, syscall.RUSAGE_CHILDREN)
		return own + children, ownPeak + childPeak
	}
	for _, target := range backends.Targets() {
		b.Run(target.Name, func(b *testing.B) {
			if err := target.Ready(); err != nil {
				b.Skip(err)
			}
			for b.Loop() {
				subject := &compilations{Subject: cases.LLVM(b, ir.Latest)}
				campaign := Campaign{
					Subject: subject, Targets: []string{target.Name},
					Generators: []Generator{RandomPrograms}, Time: time.Hour, Batches: 10, Jobs: 1, Seed: new(uint64(1)), Out: b.TempDir(),
				}
				before, _ := spent()
				summary, err := campaign.Run(b.Context())
				if err != nil {
					b.Fatal(err)
				}
				after, peakMB := spent()
				b.ReportMetric(float64(after-before)/float64(subject.replay(b)), "x-llc")
				b.ReportMetric(peakMB, "peak-MB")
				b.ReportMetric(100*float64(summary.Checked)/float64(summary.Generated), "%checked")
			}
		})
	}
}
