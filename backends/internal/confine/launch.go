package confine

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/irrefute/irrefute/internal/proc"
)

// launchFlag makes any program that links this package a launcher.
const launchFlag = "--irrefute-confine-and-exec"

// Command returns c, changed to run under the emulator's filter.
//
// Go cannot run code between fork and exec, so the child starts as a copy of
// this program, which confines itself and becomes c.Path before main is reached.
func Command(c proc.Command) proc.Command {
	c.Path, c.Args = "/proc/self/exe", append([]string{launchFlag, strconv.Itoa(len(c.Files)), c.Path}, c.Args...)
	return c
}

// Packages are initialized on the first thread, and must be for this: only that
// thread has the signal that kills it when its parent dies.
func init() {
	if len(os.Args) > 3 && os.Args[1] == launchFlag {
		fmt.Fprintln(os.Stderr, launch(os.Args[2], os.Args[3:]))
		syscall.Exit(1)
	}
}

// launch returns only if it fails. It confines one thread, and execve ends the others.
func launch(files string, command []string) error {
	argv, badArgument := syscall.SlicePtrFromStrings(command)
	env, badVariable := syscall.SlicePtrFromStrings(os.Environ())
	passed, badCount := strconv.Atoi(files)
	ticket := rand.Uint64()
	filter, err := emulatorFilter(os.Getpid(), ticket)
	if err := errors.Join(badArgument, badVariable, badCount, err); err != nil {
		return err
	}
	if err := dropDescriptors(unix.Stderr + 1 + passed); err != nil {
		return err
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return Refused(err)
	}
	if err := forbidWriting(); err != nil {
		return fmt.Errorf("%w: Landlock: %w", ErrUnavailable, err)
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	if _, _, errno := unix.RawSyscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&program))); errno != 0 {
		return Refused(errno)
	}
	_, _, errno := unix.RawSyscall6(unix.SYS_EXECVE,
		uintptr(unsafe.Pointer(argv[0])), uintptr(unsafe.Pointer(&argv[0])), uintptr(unsafe.Pointer(&env[0])), uintptr(ticket), 0, 0)
	return fmt.Errorf("starting %s: %w", command[0], errno)
}

// dropDescriptors keeps from the next program those that we were started with
// by accident, which it could otherwise read or map.
func dropDescriptors(first int) error {
	open, err := os.ReadDir("/proc/self/fd")
	for _, entry := range open {
		if fd, _ := strconv.Atoi(entry.Name()); fd >= first {
			unix.CloseOnExec(fd)
		}
	}
	return err
}
