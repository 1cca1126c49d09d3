package guest

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/irrefute/irrefute/backends/internal/confine"
	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/internal/proc"
)

// confineDriver makes a native driver give up all but the system calls that
// scripts make from now on. The kernel's answer is left at confinement.
func (s *script) confineDriver() error {
	filter, err := confine.DriverFilter(DriverBase, []confine.Call{
		{Name: "setitimer", Args: []uint64{uint64(unix.ItimerVirtual), timer, 0}},
		{Name: "read", Args: []uint64{uint64(unix.Stdin), turn, 1}},
		{Name: "write", Args: []uint64{uint64(unix.Stdout), reasons + importing, 1}},
		{Name: "write", Args: []uint64{uint64(unix.Stdout), reasons + finished, 1}},
		{Name: "exit_group"},
	})
	if err != nil {
		return err
	}
	code, err := binary.Append(nil, s.Order, filter)
	program := s.constant(s.appendWords(nil, uint64(len(filter)), s.constant(code)))
	// Kernels that let the harmless uprobe calls past every filter have this to catch them.
	s.syscall(unix.SYS_PRCTL, unix.PR_SET_SYSCALL_USER_DISPATCH, unix.PR_SYS_DISPATCH_ON, DriverBase, confine.DriverSize)
	s.syscall(unix.SYS_PRCTL, unix.PR_SET_NO_NEW_PRIVS, 1)
	s.emit(s.Routines.Syscall, unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, program, 0, 0, 0, confinement)
	return err
}

// maxWatched is how many addresses fit in one argument of a command.
const maxWatched = 8192

// watch makes the emulator of c die before it makes a system call for image.
//
// QEMU answers some calls without the kernel, and makes others for itself, so
// no filter can tell what its guest did. But it can translate one instruction
// at a time, as each is reached, and log those at chosen addresses; and its
// filter kills it when it writes to a log. Bytes that only look like a system
// call are never reached. Most images have no such bytes, and run at full speed.
func (p *Platform) watch(c *proc.Command, image *machine.Image) error {
	var watched []string
	for _, segment := range image.Segments {
		for i := 0; segment.Executable && i < len(segment.Data); {
			addr := segment.Addr + uint64(i)
			found, step := p.Scan(addr, segment.Data[i:])
			if i += step; found {
				watched = append(watched, fmt.Sprintf("%#x+1", addr))
			}
		}
	}
	if len(watched) > maxWatched {
		return &machine.UnsupportedError{Reason: fmt.Sprintf("the code looks like a system call in more than %d places", maxWatched)}
	}
	if len(watched) > 0 {
		c.Args = append(c.Args, "-d", "in_asm", "-D", os.DevNull, "-dfilter", strings.Join(watched, ","))
		// QEMU 8.1 renamed the option. It rejects a flag that it does not know, but not a variable.
		c.Env = append(c.Env, "QEMU_SINGLESTEP=1", "QEMU_ONE_INSN_PER_TB=1")
	}
	return nil
}

// endedBySyscall reports whether a child that was lost in the middle of a call,
// and not through its signal handler, made a system call. An emulator
// that gives up for a reason of its own says so first.
func endedBySyscall(end *proc.Result) bool {
	exited := end.Signal == 0
	return complaint(end) == "" && (end.Signal == syscall.SIGSYS || exited)
}

// complaint returns the first line of the child's standard error that is no warning.
func complaint(end *proc.Result) string {
	for line := range bytes.Lines(end.Stderr) {
		if line = bytes.TrimSpace(line); len(line) > 0 && !bytes.Contains(line, []byte("warning:")) {
			return string(line)
		}
	}
	return ""
}
