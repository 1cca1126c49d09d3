package fuzz

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/fault"
	"github.com/irrefute/irrefute/internal/testenv/cases"
	"github.com/irrefute/irrefute/reports"
)

// firstFinding is an observer that ends a campaign at its first finding.
type firstFinding struct{ stop func(*reports.Finding) }

func (firstFinding) Note(string)                  {}
func (firstFinding) Progress(reports.Totals)      {}
func (o firstFinding) Finding(f *reports.Finding) { o.stop(f) }

// timeToFind returns how long a default campaign of one job takes to find a seeded fault, and whether it does in time.
func timeToFind(b *testing.B, name string, limit time.Duration) (took time.Duration, found bool) {
	ctx, cancel := context.WithCancel(b.Context())
	defer cancel()
	start := time.Now()
	var first *reports.Finding
	c := Campaign{Subject: cases.Builtin(b, name), Time: limit, Out: b.TempDir(), SolverShare: DefaultSolverShare, Observer: firstFinding{func(f *reports.Finding) {
		if first == nil {
			first, took = f, time.Since(start)
		}
		cancel()
	}}}
	summary, err := c.Run(ctx)
	if err != nil {
		b.Fatal(err)
	}
	if first == nil {
		b.Logf("not found with seed %d", summary.Seed)
		return limit, false
	}
	switch state, r, err := first.Replay(b.Context(), cases.Builtin(b), check.Options{}); {
	case err != nil:
		b.Fatal(err)
	case state == reports.Failing:
		b.Fatalf("%s is not the fault's: %s\n%s", first.Title(), r.Reason, listing(r.Source, r.Output))
	}
	return took, true
}

// BenchmarkSeededFaults reports how soon a campaign of ten minutes finds each seeded fault.
func BenchmarkSeededFaults(b *testing.B) {
	var times []time.Duration
	found := 0
	for _, f := range fault.All() {
		b.Run(string(f.Name), func(b *testing.B) {
			for b.Loop() {
				took, ok := timeToFind(b, string(f.Name), benchTime(b, 10*time.Minute))
				if times = append(times, took); ok {
					found++
				}
				b.ReportMetric(took.Seconds(), "s-to-find")
			}
		})
	}
	b.Run("all", func(b *testing.B) {
		if times == nil {
			b.Skip("no fault was tried")
		}
		slices.Sort(times)
		b.ReportMetric(100*float64(found)/float64(len(times)), "%found")
		b.ReportMetric(times[len(times)/2].Seconds(), "median-s")
	})
}
