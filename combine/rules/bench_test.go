package rules_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/irrefute/irrefute/combine"
	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/internal/proc"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/ir/verify"
)

// cpuTime returns the processor time that work takes, the collector's included.
func cpuTime(b *testing.B, work func()) time.Duration {
	runtime.GC()
	start := testenv.Own(b).CPU
	work()
	return testenv.Own(b).CPU - start
}

func read(tb testing.TB, text []byte) *ir.Module {
	tb.Helper()
	m, err := verify.Read("t.ll", text)
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

func instCombine(tb testing.TB, m *ir.Module) {
	tb.Helper()
	if err := combine.Run(m, "instcombine", combine.Options{}); err != nil {
		tb.Fatal(err)
	}
}

// chains are pieces of a long function: piece N takes %vN to %vM.
var chains = []struct{ name, piece string }{
	{"casts", "%aN = zext i32 %vN to i64\n%bN = add i64 %aN, N\n%cN = trunc i64 %bN to i16\n%dN = sext i16 %cN to i32\n" +
		"%eN = and i32 %dN, 4095\n%fN = icmp ult i32 %eN, %x\n%gN = zext i1 %fN to i32\n%vM = xor i32 %gN, %vN\n"},
	{"nothing-to-fold", "%aN = mul i32 %vN, %x\n%bN = lshr i32 %aN, 3\n%cN = icmp slt i32 %bN, %vN\n%vM = select i1 %cN, i32 %aN, i32 %x\n"},
	{"one-deep-tree", "%aN = zext i32 %x to i64\n%wM = add i64 %wN, %aN\n%bN = trunc i64 %wM to i32\n%vM = xor i32 %vN, %bN\n"},
	{"phis", "%cN = icmp eq i32 %vN, N\n%aN = zext i32 %vN to i64\nbr i1 %cN, label %tN, label %jN\ntN:\nbr label %jN\n" +
		"jN:\n%pN = phi i64 [ 7, %tN ], [ %aN, %kN ]\n%qN = trunc i64 %pN to i32\n%vM = add i32 %qN, %x\nbr label %kM\nkM:\n"},
}

func longFunction(piece string, size int) []byte {
	var out strings.Builder
	out.WriteString("define i32 @f(i32 %x, i32 %v0, i64 %w0) {\nk0:\n")
	pieces := size / (strings.Count(piece, "\n") - strings.Count(piece, ":"))
	for n := range pieces {
		out.WriteString(strings.NewReplacer("N", fmt.Sprint(n), "M", fmt.Sprint(n+1)).Replace(piece))
	}
	return fmt.Appendf(nil, "%sret i32 %%v%d\n}\n", out.String(), pieces)
}

// BenchmarkRewriteScaling reports how much more a function of 100,000
// instructions costs than one of 10,000. Linear growth gives 10.
func BenchmarkRewriteScaling(b *testing.B) {
	for _, chain := range chains {
		b.Run(chain.name, func(b *testing.B) {
			cost := func(size, repeats int) (seconds float64) {
				for range repeats {
					m := read(b, longFunction(chain.piece, size))
					seconds += cpuTime(b, func() { instCombine(b, m) }).Seconds()
				}
				return seconds / float64(repeats)
			}
			cost(100, 1) // reads the rules
			for b.Loop() {
				small, large := cost(10_000, 10), cost(100_000, 1)
				b.ReportMetric(large, "s/100k")
				b.ReportMetric(large/small, "time-ratio")
			}
		})
	}
}

// BenchmarkRewriteAgainstOpt reports how many times as fast as opt-22 we are on
// the same file: from text to text, and in the pass alone.
func BenchmarkRewriteAgainstOpt(b *testing.B) {
	opt := testenv.Tool(b, "opt-22")
	settings := gen.ForOptimizer(ir.Usual)
	settings.Always = settings.Features
	generated := gen.Batch(settings, 1, 5000)
	for name, text := range map[string][]byte{"generated": asm.Print(generated), "long": longFunction(chains[0].piece, 100_000)} {
		b.Run(name, func(b *testing.B) {
			theirs := func(passes string) float64 {
				result, err := proc.Run(b.Context(), proc.Command{Path: opt, Args: []string{"-S", "-passes=" + passes}, Stdin: text, Time: 5 * time.Minute})
				if err != nil || !result.OK() {
					b.Fatal(err, result)
				}
				return result.CPU.Seconds()
			}
			for b.Loop() {
				var m *ir.Module
				reading := cpuTime(b, func() { m = read(b, text) })
				pass := cpuTime(b, func() { instCombine(b, m) })
				writing := cpuTime(b, func() { asm.Print(m) })
				whole := theirs("instcombine<no-verify-fixpoint>")
				b.ReportMetric(whole/(reading+pass+writing).Seconds(), "speedup")
				b.ReportMetric((whole-theirs("no-op-module"))/pass.Seconds(), "pass-speedup")
			}
		})
	}
}
