package check

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/irrefute/irrefute/backends"
	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/internal/proc"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/ir/verify"
)

var (
	csmithPrograms = flag.Int("csmith.programs", 100, "how many programs are checked")
	csmithSeed     = flag.Int("csmith.seed", 1, "the seed of the first one")
)

func runTool(b *testing.B, dir, tool string, limit time.Duration, args ...string) *proc.Result {
	r, err := proc.Run(b.Context(), proc.Command{Path: testenv.Tool(b, tool), Args: args, Dir: dir, Time: limit})
	if err != nil {
		b.Fatal(err)
	}
	return r
}

// nativeEnd runs a module for at most a second, with no optimization in the backend.
func nativeEnd(b *testing.B, c *Checker, s *Source, m *ir.Module) (end backends.ProgramEnd) {
	if err := withHost(s.Tools, m, s.Linking, func(h host) (err error) {
		end, err = (&build{module: m, args: []string{"-O0", independentCode}}).run(b.Context(), c, h, time.Second)
		return err
	}); err != nil {
		b.Fatal(err)
	}
	return end
}

// eachCsmith gives use the programs that end within a second natively.
func eachCsmith(b *testing.B, c *Checker, count int, use func(seed int, s *Source, end backends.ProgramEnd)) {
	dir := b.TempDir()
	for seed := *csmithSeed; count > 0; seed++ {
		runTool(b, dir, "csmith", time.Minute, "--seed", strconv.Itoa(seed), "--output", "p.c")
		s := translateFile(b, c, filepath.Join(dir, "p.c"), "-w", "-I/usr/include/csmith")
		if end := nativeEnd(b, c, s, s.Module); end.Finished {
			use(seed, s, end)
			count--
		}
	}
}

// plant returns a copy of m in which one comparison, operation or stored constant is another.
func plant(m *ir.Module, rng *rand.Rand) *ir.Module {
	m = m.Clone()
	var changes []func()
	for _, f := range m.Functions {
		for in := range f.Instrs() {
			if other, ok := map[ir.Opcode]ir.Opcode{ir.Add: ir.Sub, ir.Sub: ir.Add, ir.And: ir.Or, ir.Or: ir.And, ir.Xor: ir.And, ir.ZExt: ir.SExt, ir.SExt: ir.ZExt}[in.Op]; ok {
				changes = append(changes, func() { in.Op, in.Flags = other, 0 })
			} else if in.Op == ir.ICmp {
				changes = append(changes, func() { in.Pred = in.Pred.Inverse() })
			} else if in.Op == ir.Store && in.Arg(0).Type().IsInt() {
				changes = append(changes, func() { in.SetArg(0, ir.Before(in).Binary(ir.Xor, in.Arg(0), ir.ConstInt(in.Arg(0).Type(), 1))) })
			}
		}
	}
	if len(changes) > 0 {
		changes[rng.IntN(len(changes))]()
	}
	return m
}

// BenchmarkCsmith measures how many programs are decided at -O2, and how many faults that change their output are caught.
func BenchmarkCsmith(b *testing.B) {
	c := sourceChecker(b, DefaultTimeout)
	for b.Loop() {
		counts := map[string]float64{}
		eachCsmith(b, c, *csmithPrograms, func(seed int, s *Source, end backends.ProgramEnd) {
			out, err := c.optimize(b.Context(), batch{module: s.Module}, s.Experiment(Experiment{}).Pipeline())
			if err != nil {
				b.Fatal(err)
			}
			r := c.Refines(b.Context(), s.Module.Function("main"), out.Function("main"))
			if counts[string(r.Verdict)]++; !r.Checked() || r.Verdict == Wrong {
				b.Logf("seed %d: %s after %.1f s: %s", seed, r.Verdict, r.Seconds, r.Reason)
			}
			const tries = 5
			rng := rand.New(rand.NewPCG(uint64(seed), 0))
			for range tries {
				faulty := plant(out, rng)
				if changed := nativeEnd(b, c, s, faulty); !changed.Finished || changed.Stdout == end.Stdout {
					continue
				}
				counts["planted"]++
				if r := c.Refines(b.Context(), s.Module.Function("main"), faulty.Function("main")); r.Verdict == Wrong {
					counts["caught"]++
				} else {
					b.Logf("seed %d with a fault: %s: %s", seed, r.Verdict, r.Reason)
				}
				break
			}
		})
		for name, n := range counts {
			b.ReportMetric(n, name)
		}
	}
}

// interpretText reads a program and runs it, and returns what that cost.
func interpretText(b *testing.B, c *Checker, text []byte) (run *interp.Execution, cpu time.Duration, allocated uint64) {
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	start := testenv.Own(b).CPU
	m, err := verify.Read("program", text)
	if err != nil {
		b.Fatal(err)
	}
	w := c.acquire()
	defer c.release(w)
	if _, run = w.interpret(b.Context(), m.Function("main"), 0); run.Ending != runs.Returned {
		b.Fatal(errors.New(run.Reason))
	}
	runtime.ReadMemStats(&after)
	return run, testenv.Own(b).CPU - start, after.TotalAlloc - before.TotalAlloc
}

// BenchmarkAgainstLLI compares the CPU time of whole runs, reading included, with that of LLVM's own interpreter.
func BenchmarkAgainstLLI(b *testing.B) {
	c, dir := sourceChecker(b, time.Minute), b.TempDir()
	var own, theirs time.Duration
	measure := func(s *Source) {
		text := asm.Print(s.Module)
		if err := os.WriteFile(filepath.Join(dir, "p.ll"), text, 0o666); err != nil {
			b.Fatal(err)
		}
		run, cpu, _ := interpretText(b, c, text)
		if r := runTool(b, dir, "lli-22", time.Minute, "-force-interpreter", "p.ll"); r.Exit == run.Status && slices.Equal(r.Stdout, run.Streams[0].Text) {
			own, theirs = own+cpu, theirs+r.CPU
		}
	}
	each := func(name string, all func()) {
		b.Run(name, func(b *testing.B) {
			own, theirs = 0, 0
			for b.Loop() {
				all()
			}
			if own == 0 {
				b.Skip("lli cannot run it")
			}
			b.ReportMetric(float64(theirs)/float64(own), "times-as-fast")
		})
	}
	each("csmith", func() { eachCsmith(b, c, 20, func(_ int, s *Source, _ backends.ProgramEnd) { measure(s) }) })
	for _, name := range []string{"churn.c", "kernels.c"} {
		each(name, func() { measure(translateFile(b, c, "testdata/programs/"+name, "-DROUNDS=300")) })
	}
}

// callChain returns a program in which each of n functions calls the next.
func callChain(n int) []byte {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "define i32 @f%d(i32 %%x) {\n%%y = add i32 %%x, 0\n%%r = call i32 @f%d(i32 %%y)\nret i32 %%r\n}\n", i, i+1)
	}
	fmt.Fprintf(&text, "define i32 @f%d(i32 %%x) {\nret i32 %%x\n}\ndefine i32 @main() {\n%%r = call i32 @f0(i32 0)\nret i32 %%r\n}\n", n)
	return []byte(text.String())
}

// BenchmarkProgramGrowth gives the cost of a program ten times as large or as long, as a multiple of the usual one's.
func BenchmarkProgramGrowth(b *testing.B) {
	c := sourceChecker(b, 10*time.Minute)
	rounds := func(name string) func(int) []byte {
		return func(n int) []byte {
			return asm.Print(translateFile(b, c, "testdata/programs/"+name, "-DROUNDS="+strconv.Itoa(100*n)).Module)
		}
	}
	for name, program := range map[string]func(int) []byte{
		"calls": func(n int) []byte { return callChain(1500 * n) }, "churn.c": rounds("churn.c"), "kernels.c": rounds("kernels.c"), "heap.cc": rounds("heap.cc"),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, cpu, bytes := interpretText(b, c, program(1))
				_, moreCPU, moreBytes := interpretText(b, c, program(10))
				b.ReportMetric(cpu.Seconds(), "s-usual")
				b.ReportMetric(float64(moreCPU)/float64(cpu), "times-cpu")
				b.ReportMetric(float64(moreBytes)/float64(bytes), "times-allocated")
			}
		})
	}
}
