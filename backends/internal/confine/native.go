package confine

import "golang.org/x/sys/unix"

// DriverSize is how much code a driver may make its system calls from.
const DriverSize = 1 << 12

// Call is a system call, with its first arguments.
type Call struct {
	Name string
	Args []uint64
}

// DriverFilter returns the filter of a native process. It allows just these
// calls, and only from the code at driver, a multiple of DriverSize. Any other
// is not made, and raises SIGSYS.
func DriverFilter(driver uint64, calls []Call) ([]unix.SockFilter, error) {
	var rules []rule
	for _, c := range calls {
		tests := []test{{callerAt, ^uint64(DriverSize - 1), driver}}
		for i, arg := range c.Args {
			tests = append(tests, word(i, arg))
		}
		rules = append(rules, allow(c.Name, tests...))
	}
	return assemble(rules, unix.SECCOMP_RET_TRAP)
}
