package interp_test

import (
	"context"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/compare"
	"github.com/irrefute/irrefute/internal/proc"
	"github.com/irrefute/irrefute/internal/testenv"
)

const tenInstructions = `
define i16 @%s(i16 %%x, i8 %%y) noinline {
  %%wide = zext i8 %%y to i16
  %%sum = add i16 %%x, %%wide
  %%high = lshr i16 %%sum, 3
  %%mixed = xor i16 %%high, %%x
  %%product = mul i16 %%mixed, %%wide
  %%less = icmp slt i16 %%product, %%sum
  %%gap = sub i16 %%sum, %%product
  %%picked = select i1 %%less, i16 %%gap, i16 %%mixed
  %%moved = shl i16 %%picked, 1
  %%r = or i16 %%moved, %%high
  ret i16 %%r
}
`

// nativeLoop calls @f on every input, eight times over so that starting the process does not count.
const (
	nativeCalls = 8 << 24
	nativeLoop  = `
@sink = global i16 0
define i32 @main() {
entry:
  br label %%loop
loop:
  %%i = phi i32 [ 0, %%entry ], [ %%next, %%loop ]
  %%x = trunc i32 %%i to i16
  %%upper = lshr i32 %%i, 16
  %%y = trunc i32 %%upper to i8
  %%r = call i16 @f(i16 %%x, i8 %%y)
  store volatile i16 %%r, ptr @sink
  %%next = add i32 %%i, 1
  %%more = icmp ult i32 %%next, %d
  br i1 %%more, label %%loop, label %%done
done:
  ret i32 0
}`
)

func command(b *testing.B, c proc.Command) time.Duration {
	b.Helper()
	r, err := proc.Run(b.Context(), c)
	if err != nil {
		b.Fatal(err)
	}
	if !r.OK() {
		b.Fatalf("%s: %s\n%s", c.Path, r.Status(), r.Stderr)
	}
	return r.CPU
}

// sweep returns the processor time that each input of a proof takes.
func sweep(b *testing.B, text string) float64 {
	b.Helper()
	_, pair, err := pairOf(read(b, "pair.ll", text), "f", interp.Options{})
	if err != nil {
		b.Fatal(err)
	}
	inputs, _, _ := pair.Space()
	start := testenv.Own(b).CPU
	for b.Loop() {
		if s := pair.Exhaust(context.Background()); s.Verdict != compare.Agrees {
			b.Fatalf("the sweep is no proof: %+v", s)
		}
	}
	return float64(testenv.Own(b).CPU-start) / float64(b.N) / float64(inputs)
}

// BenchmarkExhaustive compares a sweep, which runs two functions on each input, with one compiled by llc -O2.
func BenchmarkExhaustive(b *testing.B) {
	object, program := filepath.Join(b.TempDir(), "f.o"), filepath.Join(b.TempDir(), "f")
	command(b, proc.Command{
		Path: testenv.Tool(b, "llc-22"), Args: []string{"-O2", "-filetype=obj", "-relocation-model=pic", "-o", object},
		Stdin: fmt.Appendf(nil, tenInstructions+nativeLoop, "f", nativeCalls),
	})
	command(b, proc.Command{Path: testenv.Tool(b, "clang-22"), Args: []string{object, "-o", program}})
	native := float64(command(b, proc.Command{Path: program})) / nativeCalls
	each := sweep(b, fmt.Sprintf(tenInstructions+tenInstructions, "src_f", "tgt_f")) / 2
	b.ReportMetric(native, "native-ns/call")
	b.ReportMetric(each, "interp-ns/call")
	b.ReportMetric(each/native, "x-native")
}

// BenchmarkHalves proves that half multiplication may be done in float. With
// IRREFUTE_FULL it takes all 2^32 pairs; else the second half is made from a byte.
func BenchmarkHalves(b *testing.B) {
	param, second := "i8 %n", "%y = sitofp i8 %n to half"
	if testenv.Full() {
		param, second = "half %y", ""
	}
	b.ReportMetric(sweep(b, fmt.Sprintf(`
define half @src_f(half %%x, %[1]s) {
  %[2]s
  %%a = fpext half %%x to float
  %%b = fpext half %%y to float
  %%product = fmul float %%a, %%b
  %%r = fptrunc float %%product to half
  ret half %%r
}
define half @tgt_f(half %%x, %[1]s) {
  %[2]s
  %%r = fmul half %%x, %%y
  ret half %%r
}`, param, second)), "ns/input")
}
