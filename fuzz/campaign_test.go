package fuzz

import (
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/internal/testenv/cases"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/reports"
)

// runCampaign runs until the campaign's batches are done, however long that takes.
func runCampaign(tb testing.TB, c Campaign) (*Summary, *reports.Contents) {
	tb.Helper()
	if c.Out = tb.TempDir(); c.Time == 0 {
		c.Time = time.Hour
	}
	if c.Seed == nil {
		c.Seed = new(uint64(1))
	}
	summary, err := c.Run(tb.Context())
	if err != nil {
		tb.Fatal(err)
	}
	contents, err := reports.Read(c.Out)
	if err != nil {
		tb.Fatal(err)
	}
	return summary, contents
}

func TestASeedRepeatsItselfAndShardsDoNot(t *testing.T) {
	programs := func(shard Shard) map[string]map[string]int {
		_, contents := runCampaign(t, Campaign{Subject: cases.Builtin(t), Passes: []string{"dce"}, Batches: 2, Shard: shard})
		return contents.Campaigns[0].Exercised
	}
	same := func(a, b map[string]map[string]int) bool { return maps.EqualFunc(a, b, maps.Equal) }
	if first := programs(Shard{0, 2}); !same(first, programs(Shard{0, 2})) || same(first, programs(Shard{1, 2})) {
		t.Fatal("a shard must have programs of its own, and always the same")
	}
}

func TestOneBugIsNotReducedAgainAndAgain(t *testing.T) {
	summary, contents := runCampaign(t, Campaign{
		Subject: cases.Builtin(t, "speculate-division"), Passes: []string{"simplifycfg"}, Batches: 30, TriageShare: 1,
		Oracle: check.Options{Inputs: 8},
	})
	reduced := 0
	for _, f := range contents.Findings {
		if f.Triage != nil {
			reduced++
		}
	}
	if met := summary.Findings + summary.Repeats; met < 16 || reduced == 0 || reduced > met/3 || len(contents.Findings) != summary.Findings {
		t.Fatalf("%d met, %d kept, %d on disk, %d reduced", met, summary.Findings, len(contents.Findings), reduced)
	}
}

// memoryWatch notes the resident memory of this process as a campaign goes.
type memoryWatch struct{ megabytes []float64 }

func (*memoryWatch) Note(string)              {}
func (*memoryWatch) Finding(*reports.Finding) {}

func (w *memoryWatch) Progress(reports.Totals) {
	text, _ := os.ReadFile("/proc/self/statm")
	if fields := strings.Fields(string(text)); len(fields) > 1 {
		pages, _ := strconv.ParseFloat(fields[1], 64)
		w.megabytes = append(w.megabytes, pages*float64(os.Getpagesize())/(1<<20))
	}
}

// BenchmarkOptimizerCampaign runs default<O2> with one job and with two. The
// solver and triage are off, so that opt is the only child.
func BenchmarkOptimizerCampaign(b *testing.B) {
	watch := &memoryWatch{}
	c := Campaign{Subject: cases.LLVM(b, ir.Usual), Passes: []string{"default<O2>"}, Time: 20 * time.Second, Observer: watch}
	for b.Loop() {
		own := testenv.Own(b).CPU
		before := testenv.Children(b).CPU
		c.Jobs = 1
		one, _ := runCampaign(b, c)
		c.Jobs, watch.megabytes = 2, nil
		two, _ := runCampaign(b, c)
		after := testenv.Children(b).CPU
		half := len(watch.megabytes) / 2
		b.ReportMetric(float64(testenv.Own(b).CPU-own)/float64(after-before), "own-cpu/opt")
		b.ReportMetric(float64(two.Generated)/float64(one.Generated), "two-jobs/one")
		b.ReportMetric(float64(two.Generated)/two.Seconds, "functions/s")
		b.ReportMetric(slices.Max(watch.megabytes), "peak-MB")
		b.ReportMetric(slices.Max(watch.megabytes[half:])/slices.Max(watch.megabytes[:half]), "late-MB/early")
	}
}
