package asm_test

import (
	"fmt"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/ir/verify"
)

// sized returns a module of at least that many bytes, in which each function calls the next.
func sized(size int) []byte {
	const function = `define i32 @f%d(ptr noundef %%p, i32 %%n) #0 {
entry:
  %%empty = icmp slt i32 %%n, 1
  br i1 %%empty, label %%done, label %%loop
loop:
  %%i = phi i32 [ 0, %%entry ], [ %%next, %%loop ]
  %%address = getelementptr inbounds i32, ptr %%p, i32 %%i
  %%0 = load i32, ptr %%address, align 4, !range !%[1]d
  %%1 = tail call i32 @f%[2]d(ptr nonnull %%address, i32 %%0)
  store i32 %%1, ptr %%address, align 4
  %%next = add nuw nsw i32 %%i, 1
  %%more = icmp ult i32 %%next, %%n
  br i1 %%more, label %%loop, label %%done
done:
  ret i32 %%n
}
!%[1]d = !{i32 0, i32 %[2]d}
`
	var text []byte
	n := 0
	for ; len(text) < size; n++ {
		text = fmt.Appendf(text, function, n, n+1)
	}
	return fmt.Appendf(text, "declare i32 @f%d(ptr, i32)\nattributes #0 = { nounwind }\n", n)
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// BenchmarkReadScaling reports what reading and verifying cost for each byte of
// text. Both are linear if the ratios are near 1.
func BenchmarkReadScaling(b *testing.B) {
	for b.Loop() {
		var times, heaps []float64
		for _, megabytes := range []int{1, 10, 100} {
			text := sized(megabytes << 20)
			before, start := liveHeap(), cpuTime(b)
			m, err := verify.Read("sized.ll", text)
			if err != nil {
				b.Fatal(err)
			}
			times = append(times, float64(cpuTime(b)-start)/float64(len(text)))
			heaps = append(heaps, (liveHeap()-before)/float64(len(text)))
			runtime.KeepAlive(m)
			runtime.KeepAlive(text)
			b.ReportMetric(times[len(times)-1], fmt.Sprintf("cpu-ns/byte@%dMB", megabytes))
		}
		b.ReportMetric(heaps[2], "heap/byte")
		b.ReportMetric(times[2]/times[0], "time-100MB/1MB")
		b.ReportMetric(heaps[2]/heaps[0], "heap-100MB/1MB")
	}
}

func BenchmarkParse(b *testing.B) {
	text := sized(1 << 20)
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := asm.Parse("sized.ll", text); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkPrint(b *testing.B) {
	m := parse(b, string(sized(1<<20)))
	b.ReportAllocs()
	for b.Loop() {
		b.SetBytes(int64(len(asm.Print(m))))
	}
}
