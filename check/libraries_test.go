package check

import (
	"context"
	"flag"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/irrefute/irrefute/internal/llvm"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/ir/verify"
)

var (
	librarySample  = flag.Int("library.sample", 40, "how many functions of each library are checked")
	librarySeed    = flag.Uint64("library.seed", 1, "what picks the functions and the comparisons")
	libraryTimeout = flag.Duration("library.timeout", 4*time.Second, "the budget for one function")
	libraryKeep    = flag.String("library.keep", "", "a folder that gets the pairs with an unwanted verdict")
)

// realLibraries has a file of testdata/libraries for each, with a header that it needs.
var realLibraries = [][2]string{
	{"uthash.c", "uthash.h"}, {"xxhash.c", "xxhash.h"}, {"fmt.cc", "fmt/format.h"}, {"json.cc", "nlohmann/json.hpp"}, {"std.rs", ""},
}

// frontEnd returns what the compiler hands to its optimizer at -O2.
func frontEnd(b *testing.B, file, header string) *ir.Module {
	if _, err := os.Stat(filepath.Join("/usr/include", header)); err != nil {
		b.Skipf("%s is not installed", header)
	}
	tool, args := "clang-22", "-O2 -Xclang -disable-llvm-passes -S -emit-llvm"
	if filepath.Ext(file) == ".rs" {
		tool, args = "rustc", "-O -C no-prepopulate-passes -C codegen-units=1 --crate-type lib --emit llvm-ir"
	}
	text, err := exec.CommandContext(b.Context(), testenv.Tool(b, tool), append(strings.Fields(args), "-o", "-", filepath.Join("testdata/libraries", file))...).Output()
	if err != nil {
		b.Fatal(err)
	}
	m, err := verify.Read(file, text)
	if err != nil {
		b.Fatal(err)
	}
	return m
}

// eachLibrary gives measure each function of a library with its optimized form, in an order drawn from the seed.
func eachLibrary(b *testing.B, measure func(b *testing.B, c *Checker, pairs [][2]*ir.Function)) {
	testenv.Tool(b, "opt-22")
	tools, err := llvm.Find(b.Context(), "22")
	if err != nil {
		b.Fatal(err)
	}
	for _, library := range realLibraries {
		b.Run(library[0], func(b *testing.B) {
			c := New(LLVM(tools), Options{Timeout: *libraryTimeout, Undef: true})
			defer c.Close()
			var pairs [][2]*ir.Function
			_, err := c.passes(b.Context(), frontEnd(b, library[0], library[1]), Pipeline{Passes: "default<O2>"}, func(part batch, out *ir.Module) {
				for _, f := range stillUnits(part.units, out) {
					if !wasDiscarded(f, out) {
						pairs = append(pairs, [2]*ir.Function{f, out.Function(f.Name)})
					}
				}
			})
			if err != nil {
				b.Fatal(err)
			}
			rand.New(rand.NewPCG(*librarySeed, 0)).Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
			for b.Loop() {
				measure(b, c, pairs)
			}
		})
	}
}

// judgePair logs a result that is not one of those wanted, and reports whether it is.
func judgePair(ctx context.Context, b *testing.B, c *Checker, source, target *ir.Function, wanted ...Verdict) (Result, bool) {
	r := c.Refines(ctx, source, target)
	if slices.Contains(wanted, r.Verdict) {
		return r, true
	}
	hash := fnv.New32a()
	hash.Write([]byte(source.Name))
	id := fmt.Sprintf("%08x", hash.Sum32())
	b.Logf("%s %.70s: %s, %d of %d blocks, %d inputs, %.1f s: %.200s", id, source.Name, r.Verdict, r.BlocksRun, r.Blocks, r.Inputs, r.Seconds, r.Reason)
	for i, f := range []*ir.Function{source, target} {
		if *libraryKeep == "" {
			break
		}
		if err := os.WriteFile(filepath.Join(*libraryKeep, id+[...]string{".ll", ".after.ll"}[i]), asm.Print(f.Module().Extract(f)), 0o644); err != nil {
			b.Fatal(err)
		}
	}
	return r, false
}

// BenchmarkLibraryVerdicts measures how much of real code at -O2 gets a proof or is tested.
func BenchmarkLibraryVerdicts(b *testing.B) {
	eachLibrary(b, func(b *testing.B, c *Checker, pairs [][2]*ir.Function) {
		counts := map[Verdict]float64{}
		var share float64
		pairs = pairs[:min(len(pairs), *librarySample)]
		for _, p := range pairs {
			r, _ := judgePair(b.Context(), b, c, p[0], p[1], Proved, Bounded, Tested)
			if counts[r.Verdict]++; r.Verdict == Tested {
				share += float64(r.BlocksRun) / float64(r.Blocks)
			}
		}
		b.ReportMetric(float64(len(pairs)), "functions")
		for verdict, n := range counts {
			b.ReportMetric(n, string(verdict))
		}
		b.ReportMetric(100*share/max(counts[Tested], 1), "%blocks")
	})
}

// BenchmarkLibraryFaults measures how often one negated comparison in an optimized function is caught.
func BenchmarkLibraryFaults(b *testing.B) {
	eachLibrary(b, func(b *testing.B, c *Checker, pairs [][2]*ir.Function) {
		rng := rand.New(rand.NewPCG(*librarySeed, 1))
		planted, caught := 0, 0
		for _, p := range pairs {
			if planted == *librarySample {
				break
			}
			target := p[1].Module().Extract(p[1]).Function(p[1].Name)
			comparisons := slices.DeleteFunc(slices.Collect(target.Instrs()), func(in *ir.Instr) bool { return in.Op != ir.ICmp && in.Op != ir.FCmp })
			if len(comparisons) == 0 {
				continue
			}
			in := comparisons[rng.IntN(len(comparisons))]
			in.Pred, in.Name = in.Pred.Inverse(), "negated"
			if _, ok := judgePair(b.Context(), b, c, p[0], target, Wrong); ok {
				caught++
			}
			planted++
		}
		b.ReportMetric(float64(planted), "planted")
		b.ReportMetric(float64(caught), "caught")
	})
}
