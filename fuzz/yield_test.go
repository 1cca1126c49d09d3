package fuzz

import (
	"cmp"
	"os"
	"testing"
	"time"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/llvm"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/reports"
)

// benchTime is the length of a benchmark's campaigns, unless IRREFUTE_BENCH_TIME gives another.
func benchTime(b *testing.B, usual time.Duration) time.Duration {
	d, err := time.ParseDuration(cmp.Or(os.Getenv("IRREFUTE_BENCH_TIME"), usual.String()))
	if err != nil {
		b.Fatal(err)
	}
	return d
}

// BenchmarkYield gives each generator the same time on LLVM 14's instcombine,
// and reports the miscompiles and crashes that it finds there. Causes
// are the groups of miscompiles, of which half the time goes into reducing.
func BenchmarkYield(b *testing.B) {
	tools, err := llvm.Find(b.Context(), "14")
	if err != nil {
		b.Skip(err)
	}
	for _, g := range []Generator{RandomPrograms, NearMisses, SeedMutants, CorpusMutants, FeedbackMutants, TinyFunctions} {
		b.Run(string(g), func(b *testing.B) {
			c := Campaign{
				Subject: check.LLVM(tools), Passes: []string{"instcombine"}, Generators: []Generator{g},
				Time: benchTime(b, 30*time.Second), Seed: new(uint64(1)), TriageShare: 0.5,
			}
			if g == CorpusMutants {
				c.Corpus = []string{testenv.Shared(b, "data/llvm/valid/InstCombine")}
			}
			for b.Loop() {
				c.Out = b.TempDir()
				s, err := c.Run(b.Context())
				if err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(float64(s.Checked)/s.Seconds, "checked/s")
				b.ReportMetric(100*float64(s.Checked)/float64(s.Generated), "%checked")
				b.ReportMetric(100*float64(s.Changed)/float64(s.Generated), "%changed")
				b.ReportMetric(60*float64(s.Verdicts[check.Wrong])/s.Seconds, "wrong/min")
				b.ReportMetric(float64(causesIn(b, c.Out)), "causes")
				b.ReportMetric(60*float64(s.Verdicts[check.Crash])/s.Seconds, "crash/min")
			}
		})
	}
}

func causesIn(b *testing.B, out string) (n int) {
	contents, err := reports.Read(out)
	if err != nil {
		b.Fatal(err)
	}
	for _, g := range contents.Groups(nil) {
		if lead := g.Lead(); lead.Verdict == check.Wrong && lead.IsReduced() {
			n++
		}
	}
	return n
}
