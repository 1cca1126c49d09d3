package fuzz

import (
	"os"
	"strconv"
	"testing"
	"time"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/llvm"
)

// BenchmarkYield gives each generator the same time on LLVM 14's instcombine,
// and reports the miscompiles and crashes that it finds there. A few seconds
// show mostly its speed; set IRREFUTE_YIELD_SECONDS to judge what pays.
func BenchmarkYield(b *testing.B) {
	tools, err := llvm.Find(b.Context(), "14")
	if err != nil {
		b.Skip(err)
	}
	seconds, _ := strconv.Atoi(os.Getenv("IRREFUTE_YIELD_SECONDS"))
	for _, g := range []Generator{RandomPrograms, NearMisses, SeedMutants, CorpusMutants, FeedbackMutants, TinyFunctions} {
		b.Run(string(g), func(b *testing.B) {
			c := Campaign{
				Subject: check.LLVM(tools), Passes: []string{"instcombine"}, Generators: []Generator{g},
				Time: time.Duration(max(seconds, 6)) * time.Second, Seed: new(uint64(1)),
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
				b.ReportMetric(60*float64(s.Verdicts[check.Crash])/s.Seconds, "crash/min")
			}
		})
	}
}
