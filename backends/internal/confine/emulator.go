package confine

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// emulatorFilter returns the filter of the emulator with this process ID. It
// lets through only the execve that has ticket as a spare fourth argument.
//
// A call that is not listed fails as if the kernel lacked it, so an emulator
// or C library that tries a newer one falls back. The exception is a write to
// any descriptor but standard output and error, which kills with SIGSYS.
func emulatorFilter(pid int, ticket uint64) ([]unix.SockFilter, error) {
	rules := []rule{
		allow("write", integer(0, unix.Stdout)),
		allow("write", integer(0, unix.Stderr)),
		allow("writev", integer(0, unix.Stderr)),
		{name: "write", action: unix.SECCOMP_RET_KILL_PROCESS},
		allow("execve", word(3, ticket)),
		allow("clone", argument(0, unix.CLONE_THREAD, unix.CLONE_THREAD)),
		allow("kill", integer(0, pid)),
		allow("tgkill", integer(0, pid)),
		allow("prlimit64", integer(0, 0), word(2, 0)),
		allow("fcntl", integer(1, unix.F_GETFL)),
		allow("fcntl", integer(1, unix.F_GETFD)),
		allow("fcntl", integer(1, unix.F_SETFD)),
		allow("madvise", integer(2, unix.MADV_DONTNEED)),
		allow("madvise", integer(2, unix.MADV_HUGEPAGE)),
	}
	for _, names := range [][]string{
		// These open nothing once the process is sealed.
		{"open", "openat"},
		{"read", "pread64", "lseek", "close", "fstat", "newfstatat", "statx", "access", "faccessat", "readlink", "readlinkat", "getdents64"},
		{"brk", "mmap", "mremap", "mprotect", "munmap"},
		{"rt_sigaction", "rt_sigprocmask", "rt_sigreturn", "rt_sigsuspend", "sigaltstack", "setitimer", "restart_syscall"},
		{"futex", "membarrier", "rseq", "set_robust_list", "set_tid_address", "arch_prctl", "sched_yield", "exit", "exit_group"},
		{"clock_gettime", "gettimeofday", "clock_nanosleep", "nanosleep"},
		{"getpid", "gettid", "getuid", "geteuid", "getgid", "getegid", "getrlimit", "getrandom", "uname", "sysinfo", "sched_getaffinity"},
	} {
		for _, name := range names {
			rules = append(rules, allow(name))
		}
	}
	return assemble(rules, unix.SECCOMP_RET_ERRNO|uint32(unix.ENOSYS))
}

// Seal stops an emulator that Command started from opening any file. It must
// come before the first untrusted instruction. The kernel finds a descriptor
// before it looks at a path, so an open that fails creates and truncates
// nothing, and the filter does not let the limit be raised again.
func Seal(pid int) error {
	if err := unix.Prlimit(pid, unix.RLIMIT_NOFILE, &unix.Rlimit{}, nil); err != nil {
		return fmt.Errorf("%w: taking away the emulator's descriptors: %w", ErrUnavailable, err)
	}
	return nil
}
