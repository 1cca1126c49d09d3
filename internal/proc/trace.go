package proc

import (
	"os/exec"
	"runtime"
	"sync/atomic"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Breakpoint is told that the first thread of a child has stopped at the one-byte breakpoint of x86-64
// at some address. If it reports that the instruction is back in its place, the child goes on from there.
type Breakpoint func(pid int, address uint64) (removed bool)

// tracer follows one child. A nil tracer follows none.
type tracer struct {
	handler atomic.Pointer[Breakpoint]
	ended   chan struct{}
}

// launch starts a child, under a tracer if it has breakpoints.
func launch(cmd *exec.Cmd, c Command) (*tracer, error) {
	if c.Breakpoint == nil {
		if err := cmd.Start(); err != nil {
			return nil, err
		}
		return nil, limit(cmd, c)
	}
	t, started := &tracer{ended: make(chan struct{})}, make(chan error)
	t.tell(c.Breakpoint)
	cmd.SysProcAttr.Ptrace = true
	go func() {
		// Only the thread that started the child may trace it.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(t.ended)
		err := cmd.Start()
		if err == nil {
			err = limit(cmd, c)
		}
		if started <- err; err == nil {
			t.follow(cmd.Process.Pid)
		}
	}()
	return t, <-started
}

// tell says who hears of breakpoints from now on.
func (t *tracer) tell(b Breakpoint) {
	if t != nil {
		t.handler.Store(&b)
	}
}

// wait returns when the child has ended. Before that, any other wait for it would take a stop for its end.
func (t *tracer) wait() {
	if t != nil {
		<-t.ended
	}
}

// The values of si_code that matter here, from sigaction(2).
const sentByUser, childTrapped, sentByKernel = 0, 4, 0x80

// follow resumes the child at each stop until it ends, and leaves it to be reaped.
func (t *tracer) follow(pid int) {
	for {
		var event, signal unix.Siginfo
		if err := unix.Waitid(unix.P_PID, pid, &event, unix.WEXITED|unix.WNOWAIT, nil); err == unix.EINTR {
			continue
		} else if err != nil || event.Code != childTrapped {
			return
		}
		// These fail only if the child has been killed, or has no signal to take.
		_, _, _ = unix.Syscall6(unix.SYS_PTRACE, unix.PTRACE_GETSIGINFO, uintptr(pid), 0, uintptr(unsafe.Pointer(&signal)), 0, 0)
		isExec := signal.Code == sentByUser
		if signal.Signo == int32(syscall.SIGTRAP) && (isExec || signal.Code == sentByKernel && t.stepBack(pid)) {
			signal.Signo = 0
		}
		_ = unix.PtraceCont(pid, int(signal.Signo))
	}
}

func (t *tracer) stepBack(pid int) bool {
	var registers unix.PtraceRegs
	if unix.PtraceGetRegs(pid, &registers) != nil {
		return false
	}
	registers.SetPC(registers.PC() - 1)
	return (*t.handler.Load())(pid, registers.PC()) && unix.PtraceSetRegs(pid, &registers) == nil
}
