// Package confine keeps the process that runs untrusted machine code from
// touching anything outside itself.
//
// Each kind of process gets a seccomp filter that lists what it may do. A
// native driver installs its own. An emulator cannot be asked to, so it is
// started under one, and is sealed once it has opened all the files it needs.
// A whole program is linked statically, and started under one that opens none.
// Nothing here depends on the emulated architecture, or needs privileges.
package confine

import (
	"errors"
	"fmt"
	"sync"
	"unsafe"

	"github.com/elastic/go-seccomp-bpf/arch"
	"golang.org/x/sys/unix"
)

// ErrUnavailable is in the error of a host that cannot confine a process.
var ErrUnavailable = errors.New("machine code cannot be confined here, so it is not run")

// Available returns nil if this host can confine a process.
func Available() error { return available() }

var available = sync.OnceValue(func() error {
	if _, err := arch.GetInfo(""); err != nil {
		return fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	// This is the newest of the actions that the filters use.
	action := uint32(unix.SECCOMP_RET_KILL_PROCESS)
	_, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_GET_ACTION_AVAIL, 0, uintptr(unsafe.Pointer(&action)))
	if errno == 0 {
		// A kernel that takes filters gets as far as reading this one.
		if _, _, errno = unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, 0); errno == unix.EFAULT {
			return nil
		}
	}
	return Refused(errno)
})

// Refused returns the error for a kernel that answers a filter with cause.
func Refused(cause error) error {
	return fmt.Errorf("%w: it takes the seccomp filters of Linux 4.14 or later (%w)", ErrUnavailable, cause)
}
