package combine_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/irrefute/irrefute/combine"
	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/ir"
)

// shape is a family of functions that grow by repeating one piece, in which N
// stands for the piece's number and M for the next one's.
type shape struct{ name, piece string }

// Each piece starts at the label bN, and may use the slot %p, the callee @small
// and the block exit, where a phi takes a different value along each edge.
func shapes() []shape {
	const step = "%vN = load i32, ptr %p\n%wN = mul i32 %vN, %x\nstore i32 %wN, ptr %p\n%cN = icmp ult i32 %wN, N\n"
	return []shape{
		{"straight", step + "br label %bM"},
		{"diamonds", step + "br i1 %cN, label %tN, label %bM\ntN:\ncall void @work(i32 %wN)\nstore i32 N, ptr %p\nbr label %bM"},
		{"early-exits", step + "br i1 %cN, label %exit, label %bM"},
		{"loops", step + "br i1 %cN, label %tN, label %bM\ntN:\ncall void @work(i32 %wN)\nbr label %bN"},
		{"loops-with-exits", step + "br i1 %cN, label %tN, label %exit\ntN:\n%dN = icmp eq i32 %vN, 7\nbr i1 %dN, label %bN, label %bM"},
		{"back-edges", step + "br i1 %cN, label %b0, label %bM"},
		{"calls", step + "%rN = call i32 @small(i32 %wN)\nstore i32 %rN, ptr %p\nbr label %bM"},
	}
}

func (s shape) module(b *testing.B, size int) *ir.Module {
	var out strings.Builder
	out.WriteString("declare void @work(i32)\ndefine internal i32 @small(i32 %x) {\n%s = alloca i32\nstore i32 %x, ptr %s\n" +
		"%v = load i32, ptr %s\n%r = xor i32 %v, 5\nret i32 %r\n}\n" +
		"define i32 @f(i32 %x) {\n%p = alloca i32\nstore i32 %x, ptr %p\nbr label %b0\n")
	pieces := size / (strings.Count(s.piece, "\n") + 1 - strings.Count(s.piece, ":"))
	for n := range pieces {
		out.WriteString(strings.NewReplacer("N", fmt.Sprint(n), "M", fmt.Sprint(n+1)).Replace("bN:\n" + s.piece + "\n"))
	}
	fmt.Fprintf(&out, "b%d:\nbr label %%exit\nexit:\n%%r = load i32, ptr %%p\nret i32 %%r\n}\n", pieces)
	return parse(b, s.name, []byte(out.String()))
}

func measure(b *testing.B, m *ir.Module, pipeline string) (seconds, bytes float64) {
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	start := testenv.Own(b).CPU
	if err := combine.Run(m, pipeline, combine.Options{}); err != nil {
		b.Fatal(err)
	}
	seconds = (testenv.Own(b).CPU - start).Seconds()
	runtime.ReadMemStats(&after)
	return seconds, float64(after.TotalAlloc - before.TotalAlloc)
}

// BenchmarkScaling reports how much more a function of 100,000 instructions
// costs than one of 10,000. Linear growth gives 10, and quadratic 100.
func BenchmarkScaling(b *testing.B) {
	const pipeline = "default<O2>,break-crit-edges"
	for _, s := range shapes() {
		b.Run(s.name, func(b *testing.B) {
			for b.Loop() {
				smallTime, smallBytes := measure(b, s.module(b, 10_000), pipeline)
				largeTime, largeBytes := measure(b, s.module(b, 100_000), pipeline)
				b.ReportMetric(largeTime, "s/100k")
				b.ReportMetric(largeTime/smallTime, "time-ratio")
				b.ReportMetric(largeBytes/smallBytes, "memory-ratio")
			}
		})
	}
}

func BenchmarkGeneratedFunctions(b *testing.B) {
	const batches, each = 100, 50
	for b.Loop() {
		total := 0.0
		for seed := range uint64(batches) {
			seconds, _ := measure(b, gen.Batch(gen.ForOptimizer(ir.Usual), seed, each), "default<O2>")
			total += seconds
		}
		b.ReportMetric(batches*each/total, "functions/s")
	}
}
