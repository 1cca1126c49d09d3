package proc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// command gives the child a process group of its own, so that a terminal's
// Ctrl-C reaches only us (and is never mistaken for a crash of the child),
// and so that its own children die with it.
func command(ctx context.Context, c Command) *exec.Cmd {
	cmd := exec.CommandContext(ctx, c.Path, c.Args...)
	cmd.Dir, cmd.ExtraFiles = c.Dir, c.Files
	if c.Env != nil {
		cmd.Env = append(os.Environ(), c.Env...)
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = 5 * time.Second
	return cmd
}

// start limits the data segment rather than the address space, of which an
// emulator reserves gigabytes that it never touches.
func start(cmd *exec.Cmd, c Command) error {
	if c.Log != nil {
		cmd.Stderr = c.Log.file
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	for resource, limit := range map[int]uint64{unix.RLIMIT_DATA: cmp.Or(c.Memory, DefaultMemory), unix.RLIMIT_CORE: 0} {
		err := unix.Prlimit(cmd.Process.Pid, resource, &unix.Rlimit{Cur: limit, Max: limit}, nil)
		// ESRCH: it has ended already. EPERM: it inherited a tighter limit.
		if err != nil && !errors.Is(err, unix.ESRCH) && !errors.Is(err, unix.EPERM) {
			return errors.Join(fmt.Errorf("limiting %s: %w", cmd.Path, err), cmd.Cancel(), cmd.Wait())
		}
	}
	return nil
}

// watch calls stop when the process has had the time of c, unless ctx ends first. What it returns says whether it has.
func watch(ctx context.Context, p *os.Process, c Command, stop func()) *atomic.Bool {
	var late atomic.Bool
	go func() {
		if !outlasts(ctx, p.Pid, c.Time) {
			return
		}
		late.Store(true)
		if c.LastWords && p.Signal(syscall.SIGABRT) == nil {
			outlasts(ctx, p.Pid, time.Second/2)
		}
		stop()
	}()
	return &late
}

// scheduled returns how long a process has had a core, and how long it has waited for one. A kernel without these statistics gives 0.
func scheduled(pid int) (running, waiting time.Duration) {
	stats, _ := os.ReadFile(fmt.Sprintf("/proc/%d/schedstat", pid))
	_, _ = fmt.Sscan(string(stats), &running, &waiting)
	return running, waiting
}

func waited(pid int) time.Duration {
	_, waiting := scheduled(pid)
	return waiting
}

// outlasts waits until ctx ends or the process has had its time, and reports
// which. Time that it spent waiting for a core is not counted, up to a bound,
// so that an overloaded machine does not make a compiler seem to hang.
func outlasts(ctx context.Context, pid int, limit time.Duration) bool {
	const mostStretch = 20
	start, before := time.Now(), waited(pid)
	for left := limit; left > limit/100 && time.Since(start)/mostStretch < limit; {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(left):
		}
		left = limit - (time.Since(start) - (waited(pid) - before))
	}
	return true
}
