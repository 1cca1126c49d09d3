package backends_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/internal/proc"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/ir/verify"
)

// compileCost returns the CPU time that work takes, the collector's included,
// and the bytes that it allocates.
func compileCost(b *testing.B, work func()) (time.Duration, uint64) {
	b.Helper()
	sample := func() (time.Duration, uint64) {
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		return testenv.Own(b).CPU, memory.TotalAlloc
	}
	runtime.GC()
	cpu, bytes := sample()
	work()
	cpuAfter, bytesAfter := sample()
	return cpuAfter - cpu, bytesAfter - bytes
}

// Both sides read and verify the same text, and write an object file.
func BenchmarkCompileAgainstLLC(b *testing.B) {
	llc := testenv.Tool(b, "llc-22")
	for _, name := range []string{"x86-64", "mips", "bpf"} {
		b.Run(name, func(b *testing.B) {
			target := builtinTarget(b, name)
			args := append(target.LLCArgs(ir.Usual, []string{"-O2"}), "-filetype=obj", "-o=-")
			var ours, theirs time.Duration
			functions := 0
			for b.Loop() {
				for seed := range uint64(12) {
					m := supportedPart(b, generatedBatch(b, name, seed, 200), target)
					text := asm.Print(m)
					result, err := proc.Run(b.Context(), proc.Command{Path: llc, Args: args, Stdin: text})
					if err != nil {
						b.Fatal(err)
					}
					if !result.OK() {
						continue // llc has limits, and bugs, of its own
					}
					cpu, _ := compileCost(b, func() {
						read, err := verify.Read("batch.ll", text)
						if err != nil {
							b.Fatal(err)
						}
						mustCompile(b, read, target, false)
					})
					ours, theirs, functions = ours+cpu, theirs+result.CPU, functions+len(gen.Entries(m))
				}
			}
			if functions == 0 {
				b.Fatal("llc compiled no batch")
			}
			b.ReportMetric(float64(functions)/ours.Seconds(), "functions/s")
			b.ReportMetric(theirs.Seconds()/ours.Seconds(), "x-llc")
		})
	}
}

// longFunction has about size instructions, in small loops within one large
// one, with calls, and with values that live for a given number of loops.
func longFunction(size, lifetime int) string {
	var text strings.Builder
	text.WriteString("declare i32 @g(i32)\ndefine i32 @f(ptr %p, i32 %v0) {\nentry:\n  br label %b0\nb0:\n  br label %b1\n")
	loops := size / 10
	for i := 1; i <= loops; i++ {
		fmt.Fprintf(&text, `b%[1]d:
  %%i%[1]d = phi i32 [ %%v%[2]d, %%b%[2]d ], [ %%v%[1]d, %%b%[1]d ]
  %%q%[1]d = getelementptr i32, ptr %%p, i32 %[1]d
  %%a%[1]d = load i32, ptr %%q%[1]d
  %%m%[1]d = mul i32 %%a%[1]d, %%v%[3]d
  %%s%[1]d = lshr i32 %%m%[1]d, %%i%[1]d
  %%k%[1]d = call i32 @g(i32 %%s%[1]d)
  %%v%[1]d = xor i32 %%k%[1]d, %%i%[1]d
  store i32 %%v%[1]d, ptr %%q%[1]d
  %%c%[1]d = icmp slt i32 %%v%[1]d, %%a%[1]d
  br i1 %%c%[1]d, label %%b%[1]d, label %%b%[4]d
`, i, i-1, max(i-lifetime, 0), i+1)
	}
	fmt.Fprintf(&text, "b%d:\n  br i1 %%c1, label %%b0, label %%exit\nexit:\n  ret i32 %%v%d\n}\n", loops+1, loops)
	return text.String()
}

// Growth is the cost of an instruction among 100,000 over that among 10,000.
func BenchmarkCompileLongFunction(b *testing.B) {
	for name, lifetime := range map[string]int{"x86-64": 500, "mips": 500, "bpf": 30} {
		b.Run(name, func(b *testing.B) {
			target := builtinTarget(b, name)
			cost := func(size int) (seconds, bytes float64) {
				const total = 500_000
				m := parseModule(b, longFunction(size, lifetime))
				cpu, allocated := compileCost(b, func() {
					for range total / size {
						mustCompile(b, m, target, false)
					}
				})
				return cpu.Seconds() / total, float64(allocated) / total
			}
			for b.Loop() {
				smallTime, smallBytes := cost(10_000)
				largeTime, largeBytes := cost(100_000)
				b.ReportMetric(largeTime*1e9, "ns/instruction")
				b.ReportMetric(largeBytes, "B/instruction")
				b.ReportMetric(largeTime/smallTime, "time-growth")
				b.ReportMetric(largeBytes/smallBytes, "memory-growth")
			}
		})
	}
}
