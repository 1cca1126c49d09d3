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

// These flags make any program that links this package a launcher.
const (
	emulatorFlag = "--irrefute-confine-and-exec"
	programFlag  = "--irrefute-confine-and-run"
)

// LaunchFailure begins the standard error of a child that did not become its command.
const LaunchFailure = "irrefute's launcher: "

// Command returns c, changed to run under the emulator's filter.
//
// Go cannot run code between fork and exec, so the child starts as a copy of
// this program, which confines itself and becomes c.Path before main is reached.
func Command(c proc.Command) proc.Command { return launched(emulatorFlag, c) }

func launched(flag string, c proc.Command) proc.Command {
	c.Path, c.Args = "/proc/self/exe", append([]string{flag, strconv.Itoa(len(c.Files)), c.Path}, c.Args...)
	return c
}

// Packages are initialized on the first thread, and must be for this: only that
// thread has the signal that kills it when its parent dies.
func init() {
	if len(os.Args) > 3 && (os.Args[1] == emulatorFlag || os.Args[1] == programFlag) {
		fmt.Fprintf(os.Stderr, "%s%v\n", LaunchFailure, launch(os.Args[1], os.Args[2], os.Args[3:]))
		syscall.Exit(1)
	}
}

// launch returns only if it fails. It confines one thread, and execve ends the others.
func launch(flag, files string, command []string) error {
	environment, filterFor := os.Environ(), emulatorFilter
	if flag == programFlag {
		environment, filterFor = nil, programFilter
	}
	argv, badArgument := syscall.SlicePtrFromStrings(command)
	env, badVariable := syscall.SlicePtrFromStrings(environment)
	passed, badCount := strconv.Atoi(files)
	ticket := rand.Uint64()
	filter, err := filterFor(os.Getpid(), ticket)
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
