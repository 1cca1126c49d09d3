package confine

import (
	"golang.org/x/sys/unix"

	"github.com/irrefute/irrefute/internal/proc"
)

// Program returns c, changed to run a static executable that is untrusted from
// its first instruction. It can write to standard output and error, and has no environment.
func Program(c proc.Command) proc.Command { return launched(programFlag, c) }

// programFilter is as emulatorFilter, but no call that takes a path is listed.
// What is not listed fails, so the C library and Rust's start without it.
func programFilter(pid int, ticket uint64) ([]unix.SockFilter, error) {
	rules := []rule{
		allow("execve", word(3, ticket)),
		allow("clone", argument(0, unix.CLONE_THREAD, unix.CLONE_THREAD)),
		allow("kill", integer(0, pid)),
		allow("tgkill", integer(0, pid)),
		allow("prlimit64", integer(0, 0), word(2, 0)),
		allow("read", integer(0, unix.Stdin)),
		allow("madvise", integer(2, unix.MADV_DONTNEED)),
		// Shared memory, and memory that grows like a stack, would not count towards the limit.
		allow("mmap", argument(3, unix.MAP_TYPE|unix.MAP_ANONYMOUS|unix.MAP_GROWSDOWN, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)),
	}
	for _, name := range []string{"write", "writev"} {
		rules = append(rules, allow(name, integer(0, unix.Stdout)), allow(name, integer(0, unix.Stderr)))
	}
	for _, names := range [][]string{
		{"brk", "mremap", "mprotect", "munmap", "poll", "ppoll"},
		{"rt_sigaction", "rt_sigprocmask", "rt_sigreturn", "sigaltstack", "restart_syscall"},
		{"futex", "rseq", "set_robust_list", "set_tid_address", "arch_prctl", "sched_yield", "exit", "exit_group"},
		{"clock_gettime", "gettimeofday", "time", "clock_nanosleep", "nanosleep", "getpid", "gettid", "getrandom"},
	} {
		for _, name := range names {
			rules = append(rules, allow(name))
		}
	}
	return assemble(rules, unix.SECCOMP_RET_ERRNO|uint32(unix.ENOSYS))
}
