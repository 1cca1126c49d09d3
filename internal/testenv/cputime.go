package testenv

import (
	"syscall"
	"testing"
	"time"
)

// CPUTime returns the processor time that this process has used so far. Unlike
// the clock, it is little disturbed by whatever else the machine is doing.
func CPUTime(tb testing.TB) time.Duration {
	tb.Helper()
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		tb.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
