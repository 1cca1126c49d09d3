package llvm_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/irrefute/irrefute/backends"
	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/internal/llvm"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
)

// both returns one release as its tools and as its library.
func both(tb testing.TB) (tools, library *llvm.Toolchain) {
	tb.Helper()
	paths, _ := filepath.Glob(filepath.Join(testenv.Tool(tb, "opt-22"), "../../lib/*/libLLVM.so.22.1"))
	if paths == nil {
		tb.Skip("LLVM 22 has no shared library here")
	}
	tools, err := llvm.Find(tb.Context(), "22")
	library, other := llvm.Find(tb.Context(), paths[0])
	if err := errors.Join(err, other); err != nil || library.Version != tools.Version || !library.IsLibrary() {
		tb.Fatalf("got %v and %v: %v", tools, library, err)
	}
	return tools, library
}

var fpExceptions = regexp.MustCompile(`.*Tag_ABI_FP_exceptions`)

func TestALibraryWritesWhatItsToolsDo(t *testing.T) {
	tools, library := both(t)
	rng, rounds := rand.New(rand.NewPCG(1, 0)), 2
	if testenv.Full() {
		rounds = 20
	}
	same := func(inv llvm.Invocation, m *ir.Module) {
		want, wantErr := tools.Run(t.Context(), inv, asm.Print(m), 5*time.Second)
		got, err := library.Run(t.Context(), inv, asm.Print(m), 5*time.Second)
		// The C interface cannot say that floats do not trap, which ARM's objects note.
		got, want = fpExceptions.ReplaceAll(got, nil), fpExceptions.ReplaceAll(want, nil)
		if !bytes.Equal(got, want) || (err == nil) != (wantErr == nil) {
			t.Errorf("%v: the library gives %d bytes and %v, and the tool %d and %v", inv, len(got), err, len(want), wantErr)
		}
	}
	for range rounds {
		for _, target := range backends.Targets() {
			args := target.LLCArgs(22, target.Vary(22, rng))
			m := gen.Batch(gen.ForTarget(target.Name, 22).ForArguments(args), rng.Uint64(), 4)
			if target.Assembler(args) == nil {
				same(llvm.Invocation{Tool: "llc", Args: args}, m)
			}
		}
		m := gen.Batch(gen.ForOptimizer(22), rng.Uint64(), 20)
		for _, passes := range []string{"instcombine", "default<O2>", "default<Oz>"} {
			same(tools.Opt(passes), m)
		}
		same(tools.Opt("default<O3>", "-mtriple=x86_64-linux-gnu", "-mcpu=haswell", "-inline-threshold=500"), gen.Batch(gen.ForTarget("x86-64", 22), rng.Uint64(), 20))
	}
}

func TestALibraryFailsAsItsToolsDo(t *testing.T) {
	_, library := both(t)
	const valid = "define i8 @f(i8 %x) {\n  ret i8 %x\n}\n"
	for _, c := range []struct {
		inv   llvm.Invocation
		input string
		cause llvm.Cause
		says  string
	}{
		{library.Opt("no-such-pass"), valid, llvm.BadUsage, "no-such-pass"},
		{library.Opt("dce", "-no-such-option"), valid, llvm.BadUsage, "no-such-option"},
		{library.LLC("-mcpu=none-such"), valid, llvm.BadUsage, "none-such"},
		{library.Opt("dce"), strings.Replace(valid, "ret i8", "ret i16", 1), llvm.Rejected, "rejects the input"},
		{library.Opt("trigger-crash-function"), valid, llvm.Crashed, "signal"},
		{library.LLC("-mtriple=bpf"), "define i8 @f(i64, i64, i64, i64, i64, i64) { ret i8 0 }", llvm.Unsupported, "arguments"},
	} {
		_, err := library.Run(t.Context(), c.inv, []byte(c.input), time.Minute)
		failure, ok := errors.AsType[*llvm.Failure](err)
		if !ok || failure.Cause != c.cause || !strings.Contains(failure.Message, c.says) || c.cause == llvm.Crashed && !slices.Contains(failure.Suspects, "f") {
			t.Errorf("%v: got %#v", c.inv, err)
		}
		if out, err := library.Run(t.Context(), library.Opt("dce"), []byte(valid), time.Minute); err != nil || !bytes.Contains(out, []byte("ret i8 %x")) {
			t.Errorf("after %v: got %q and %v", c.inv, out, err)
		}
	}
}

func TestALibraryIsStoppedAtItsTimeLimit(t *testing.T) {
	_, library := both(t)
	long := asm.Print(gen.Batch(gen.ForOptimizer(22), 1, 2000))
	_, err := library.Run(t.Context(), library.Opt("default<O3>"), long, 50*time.Millisecond)
	if failure, ok := errors.AsType[*llvm.Failure](err); !ok || failure.Cause != llvm.Hung {
		t.Errorf("got %v", err)
	}
}

// children counts the processes that this one has started, and that have not ended.
func children(t *testing.T) (n int) {
	t.Helper()
	lists, _ := filepath.Glob("/proc/self/task/*/children")
	if lists == nil {
		t.Skip("this kernel does not list a process's children")
	}
	for _, list := range lists {
		pids, _ := os.ReadFile(list) // A thread may have ended.
		n += len(bytes.Fields(pids))
	}
	return n
}

func TestAFrugalRunThatTakesAllItsMemoryHasItToItself(t *testing.T) {
	tools, library := both(t)
	const greedy = "define void @f(ptr %p, ptr %q) {\n  %v = load [3000000 x i8], ptr %p\n  store [3000000 x i8] %v, ptr %q\n  ret void\n}\n"
	for _, level := range []string{"-O1", "-O2", "-O3"} {
		if _, err := library.Run(t.Context(), library.LLC(level, "-mtriple=x86_64", "-align-all-functions="+level[2:]), nil, time.Minute); err != nil {
			t.Fatal(err)
		}
	}
	before := children(t)
	for _, subject := range []*llvm.Toolchain{tools, library} {
		_, err := subject.Run(llvm.Frugally(t.Context()), subject.LLC("-O0", "-mtriple=x86_64"), []byte(greedy), time.Minute)
		if failure, ok := errors.AsType[*llvm.Failure](err); !ok || failure.Cause != llvm.Outgrew || !strings.Contains(failure.Message, "llc outgrew 384 MB") {
			t.Errorf("%v: got %v", subject, err)
		}
	}
	// One has been started since, to see whether the arguments were at fault.
	if after := children(t); before < 3 || after > 1 {
		t.Errorf("%d children waited before, and %d after", before, after)
	}
}

// BenchmarkLibrary reports how many times as fast as the tools the library is, on one function and on a batch.
func BenchmarkLibrary(b *testing.B) {
	tools, library := both(b)
	for name, size := range map[string]int{"1": 1, "200": 200} {
		text := asm.Print(gen.Batch(gen.ForTarget("x86-64", 22), 1, size))
		for _, inv := range []llvm.Invocation{tools.Opt("instcombine"), tools.Opt("default<O2>"), tools.LLC("-O2")} {
			b.Run(name+"/"+inv.Tool+inv.Args[1], func(b *testing.B) {
				spent := map[*llvm.Toolchain]time.Duration{}
				for round := range 11 {
					for _, t := range []*llvm.Toolchain{tools, library} {
						start := time.Now()
						if _, err := t.Run(b.Context(), inv, text, time.Minute); err != nil {
							b.Fatal(err)
						} else if round > 0 {
							spent[t] += time.Since(start)
						}
					}
				}
				b.ReportMetric(float64(spent[tools])/float64(spent[library]), "x-tools")
			})
		}
	}
}
