package fuzz

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/fuzz/internal/feedback"
	"github.com/irrefute/irrefute/fuzz/internal/seed"
	"github.com/irrefute/irrefute/internal/llvm"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/reports"
)

var folder = flag.String("campaign", "", "the folder of a campaign, for the benchmarks that read one")

const (
	// mostShipped bytes of programs ship, with mostShippedSize instructions, which a campaign runs in about a minute.
	mostShipped, mostShippedSize = 2_000_000, 330_000
	// backendDiscount is how much less a backend's program is worth, since it is run again with other arguments.
	backendDiscount = 6
)

// BenchmarkPackStart writes corpus/start afresh from a campaign that was given no corpus.
func BenchmarkPackStart(b *testing.B) {
	if *folder == "" {
		b.Skip("give -campaign")
	}
	r := &run{Campaign: Campaign{Subject: watchable(b), Out: *folder, Jobs: 1}, record: &reports.Campaign{}}
	r.traits = check.TraitsOf(r.Subject)
	var err error
	if r.arms, err = r.plan(b.Context()); err != nil || r.prepareSources() != nil {
		b.Fatal(err)
	}
	r.startTracing(b.Context())
	defer r.stopTracing()
	r.findBacklog()
	rng := rand.New(rand.NewPCG(1, 1))
	// A block goes to a whole pipeline if that reaches it, as it then does in Clang.
	slices.SortStableFunc(r.backlog, func(x, y backlog) int { return cmp.Compare(y.arm.prior, x.arm.prior) })
	for n, file := range slices.DeleteFunc(r.backlog, func(file backlog) bool { return file.shipped }) {
		batch := r.replay(file, uint64(n), rng)
		functions := gen.Entries(batch.module)
		reached := (&explorer{run: r, batch: batch}).probe(b.Context(), functions, nil, true)
		for _, f := range functions {
			if s, ok := seed.New(f, r.Subject.Release(), seed.MaxSize); ok && reached[f.Name] != nil {
				file.arm.corpus.Add(s, batch.setting, reached[f.Name])
			}
		}
	}
	for start, more := time.Now(), true; more && time.Since(start) < benchTime(b, 10*time.Minute); {
		more = false
		for _, a := range r.arms {
			for range 1 + a.corpus.Len()/200 {
				more = a.Target == "" && r.shrink(b.Context(), a, rng) || more
			}
		}
	}
	writeStart(b, r.arms)
}

// writeStart writes the programs that reach most for their size, the best first.
func writeStart(b *testing.B, arms []*arm) {
	type candidate struct {
		feedback.Kept
		arm *arm
	}
	var all []candidate
	for _, a := range arms {
		for _, k := range a.corpus.All() {
			all = append(all, candidate{k, a})
		}
	}
	const overhead = 10 // of a function, in instructions
	worth := func(c candidate) float64 {
		return float64(c.Blocks) / float64(c.Size+overhead) / map[bool]float64{true: 1, false: backendDiscount}[c.arm.Target == ""]
	}
	slices.SortStableFunc(all, func(x, y candidate) int { return cmp.Compare(worth(y), worth(x)) })
	chosen, size := map[*arm][]feedback.Kept{}, 0
	for _, c := range all {
		if size += c.Size + overhead; size <= mostShippedSize {
			chosen[c.arm] = append(chosen[c.arm], c.Kept)
		}
	}
	dir := filepath.Join(testenv.Root(b), "corpus", "start")
	if err := errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o777)); err != nil {
		b.Fatal(err)
	}
	type file struct {
		arm   *arm
		text  []byte
		worth float64
	}
	var files []file
	for _, a := range arms {
		_ = a.pack(chosen[a], func(m *ir.Module, programs []feedback.Kept) error {
			// Each file costs a start of the subject, or two.
			const perFile = 1000
			blocks, size := 0, perFile
			for _, k := range programs {
				blocks, size = blocks+k.Blocks, size+k.Size+overhead
			}
			files = append(files, file{a, asm.Print(m), worth(candidate{feedback.Kept{Seed: &seed.Seed{Size: size}, Blocks: blocks}, a})})
			return nil
		})
	}
	slices.SortStableFunc(files, func(x, y file) int { return cmp.Compare(y.worth, x.worth) })
	const leastWorth = 0.02
	total := 0
	for i, f := range slices.DeleteFunc(files, func(f file) bool { return f.worth < leastWorth }) {
		var packed bytes.Buffer
		w, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression)
		_, err := w.Write(f.text)
		name := fmt.Sprintf("%s%s%03d.ll.gz", fileNameOf(f.arm.String()), pioneerMark, i)
		if err = errors.Join(err, w.Close()); total+packed.Len() > mostShipped {
			break
		}
		total += packed.Len()
		if err := errors.Join(err, os.WriteFile(filepath.Join(dir, name), packed.Bytes(), 0o666)); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkCorpusReach reports what the corpus that a campaign kept reaches under instcombine and default<O3>.
func BenchmarkCorpusReach(b *testing.B) {
	if *folder == "" {
		b.Skip("give -campaign")
	}
	reached := reachOf(b, watchable(b), filepath.Join(*folder, handoverDir), "instcombine", "default<O3>")
	b.ReportMetric(float64(reached["InstCombine"]), "InstCombine")
	b.ReportMetric(float64(reached["vectorizers"]), "vectorizers")
	b.ReportMetric(float64(reached["interprocedural passes"]), "interprocedural")
}

// BenchmarkTracing reports the time of traced runs over that of stock ones, on batches whose blocks have been reached.
func BenchmarkTracing(b *testing.B) {
	subject := watchable(b)
	tools := check.TraitsOf(subject).Tools
	byTool, err := tools.Cover(b.Context(), "opt")
	if err != nil {
		b.Fatal(err)
	}
	defer byTool["opt"].Close()
	for _, passes := range []string{"instcombine", "default<O3>"} {
		var spent [3]time.Duration
		for n := range uint64(15) {
			m := gen.Batch(gen.ForOptimizer(ir.Usual), n, batchSize)
			plain, narrated := &llvm.Trace{Coverage: byTool["opt"]}, &llvm.Trace{Coverage: byTool["opt"], Units: unitsOf(m)}
			for i, s := range []check.Subject{check.Traced(subject, plain), subject, check.Traced(subject, plain), check.Traced(subject, narrated)} {
				before := testenv.AllCPU(b)
				if _, err := s.Optimize(b.Context(), m, check.Pipeline{Passes: passes}, time.Minute); err == nil && i > 0 {
					spent[i-1] += testenv.AllCPU(b) - before
				}
			}
		}
		b.ReportMetric(float64(spent[1])/float64(spent[0]), "traced/stock-"+fileNameOf(passes))
		b.ReportMetric(float64(spent[2])/float64(spent[0]), "narrated/stock-"+fileNameOf(passes))
	}
}
