package testenv

import (
	"syscall"
	"testing"
	"time"
)

// Usage is what some processes have used so far. Unlike the clock, processor
// time is little disturbed by whatever else the machine is doing.
type Usage struct {
	CPU time.Duration
	// PeakMB is the most memory that any one of them has had resident.
	PeakMB float64
}

// Own returns the usage of this process.
func Own(tb testing.TB) Usage { return usage(tb, syscall.RUSAGE_SELF) }

// Children returns the usage of this process's children that have ended.
func Children(tb testing.TB) Usage { return usage(tb, syscall.RUSAGE_CHILDREN) }

// AllCPU returns the processor time of this process and of its children that have ended.
func AllCPU(tb testing.TB) time.Duration { return Own(tb).CPU + Children(tb).CPU }

func usage(tb testing.TB, who int) Usage {
	var u syscall.Rusage
	if err := syscall.Getrusage(who, &u); err != nil {
		tb.Fatal(err)
	}
	return Usage{time.Duration(u.Utime.Nano() + u.Stime.Nano()), float64(u.Maxrss) / 1024}
}
