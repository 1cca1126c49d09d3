package backends_test

import (
	"errors"
	"os"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/irrefute/irrefute/backends"
	"github.com/irrefute/irrefute/backends/internal/confine"
	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/proc"
	"github.com/irrefute/irrefute/ir/asm"
)

// inOwnProcess reports whether this process is one that the test may damage.
// If it is not, it runs the test in one that is.
func inOwnProcess(t *testing.T) bool {
	t.Helper()
	const variable = "IRREFUTE_TEST_PROCESS"
	if os.Getenv(variable) == t.Name() {
		return true
	}
	r, err := proc.Run(t.Context(), proc.Command{
		Path: "/proc/self/exe", Args: []string{"-test.run", "^" + t.Name() + "$"}, Env: []string{variable + "=" + t.Name()}, Time: 5 * time.Minute, Memory: 8 << 30,
	})
	if err != nil {
		t.Fatal(err)
	}
	if !r.OK() {
		t.Errorf("%s%s", r.Stdout, r.Stderr)
	}
	return false
}

// removeFromKernel makes a system call fail from now on, here and in children.
// call is its number, and perhaps its first argument.
func removeFromKernel(t *testing.T, call ...uint32) {
	t.Helper()
	var filter []unix.SockFilter
	for i, value := range call {
		filter = append(filter,
			unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: uint32(16 * i)},
			unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: value, Jf: uint8(2*(len(call)-i) - 1)})
	}
	filter = append(filter,
		unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)},
		unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW})
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		t.Fatal(err)
	}
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_TSYNC, uintptr(unsafe.Pointer(&program))); errno != 0 {
		t.Fatal(errno)
	}
}

func TestSeccompSufficesWithoutRoot(t *testing.T) {
	if !inOwnProcess(t) {
		return
	}
	removeFromKernel(t, unix.SYS_LANDLOCK_CREATE_RULESET)
	removeFromKernel(t, unix.SYS_PRCTL, unix.PR_SET_SYSCALL_USER_DISPATCH)
	const nobody = 65534
	if os.Getuid() == 0 {
		t.Setenv("TMPDIR", "/tmp")
		if err := syscall.Setuid(nobody); err != nil {
			t.Skip(err)
		}
	}
	TestUnwatchedSystemCallsFail(t)
	for _, e := range entries() {
		if e.configuration == "x86-64" {
			t.Run(e.name, func(t *testing.T) { requireStopped(t, e, strays()[0]) })
		}
	}
}

// requireRefusal holds that no code is run for any of the targets.
func requireRefusal(t *testing.T, names ...string) {
	t.Helper()
	subject, err := check.Builtin(check.BuiltinOptions{})
	if err != nil {
		t.Fatal(err)
	}
	m, err := asm.Parse("victim", []byte(victim))
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range names {
		target := builtinTarget(t, name)
		if _, missing := errors.AsType[*proc.MissingError](target.Ready()); missing {
			continue
		}
		_, err := check.New(subject, check.Options{}).Target(t.Context(), m, check.Codegen{Target: target})
		if err == nil || !strings.Contains(err.Error(), confine.ErrUnavailable.Error()) {
			t.Errorf("%s: error %v, want a refusal", name, err)
		}
	}
}

func TestNothingRunsWithoutSeccomp(t *testing.T) {
	if !inOwnProcess(t) {
		return
	}
	removeFromKernel(t, unix.SYS_SECCOMP)
	requireRefusal(t, "x86-64", "mipsel")
	for _, target := range backends.Targets() {
		if err := target.Ready(); errors.Is(err, confine.ErrUnavailable) == (target.Family == "bpf" || target.Family == "lanai") {
			t.Errorf("%v: Ready() = %v", target, err)
		}
	}
	if !slices.ContainsFunc(check.Tools(t.Context()), func(tool check.Tool) bool { return !tool.Found && strings.Contains(tool.Detail, "seccomp") }) {
		t.Error("the list of tools does not say that seccomp is missing")
	}
}

// Each child's own filter is checked, and not just that the kernel once took one.
func TestNothingRunsIfAFilterIsRefused(t *testing.T) {
	if !inOwnProcess(t) {
		return
	}
	if err := backends.Confinable(); err != nil {
		t.Fatal(err)
	}
	removeFromKernel(t, unix.SYS_SECCOMP)
	requireRefusal(t, "x86-64", "mipsel")
}
