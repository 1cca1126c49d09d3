package confine

import (
	"math"

	"github.com/elastic/go-seccomp-bpf/arch"
	"golang.org/x/sys/unix"
)

// The offsets in struct seccomp_data. Every host that arch knows is little-endian.
const (
	numberAt       = 0
	architectureAt = 4
	callerAt       = 8
	argumentsAt    = 16
)

// test holds if the bits under mask, of the 64 at an offset, have a value.
type test struct {
	at          uint32
	mask, value uint64
}

func argument(n int, mask, value uint64) test { return test{argumentsAt + 8*uint32(n), mask, value} }

func word(n int, value uint64) test { return argument(n, math.MaxUint64, value) }

// integer tests an argument of C's type int, whose upper half the kernel ignores.
func integer(n, value int) test { return argument(n, math.MaxUint32, uint64(uint32(value))) }

// rule says what becomes of a system call that passes all the tests.
type rule struct {
	name   string
	tests  []test
	action uint32
}

func allow(name string, tests ...test) rule { return rule{name, tests, unix.SECCOMP_RET_ALLOW} }

// assemble returns a filter that takes the action of the first rule that
// matches. No rule matches a call through another entry, such as int 0x80 or
// x32, since its architecture or number differs.
//
// The assembler of go-seccomp-bpf cannot test the caller's address, and after
// a failed test of an argument it takes that argument for the call's number.
func assemble(rules []rule, otherwise uint32) ([]unix.SockFilter, error) {
	host, err := arch.GetInfo("")
	if err != nil {
		return nil, err
	}
	var filter []unix.SockFilter
	for _, r := range rules {
		// The host may lack a call, as AArch64 lacks open.
		if number, ok := host.SyscallNames[r.name]; ok {
			tests := []test{{numberAt, math.MaxUint32, uint64(number)}, {architectureAt, math.MaxUint32, uint64(host.ID)}}
			filter = append(filter, clause(append(tests, r.tests...), r.action)...)
		}
	}
	return append(filter, clause(nil, otherwise)...), nil
}

// clause returns action if all the tests hold, and else goes on after its end.
func clause(tests []test, action uint32) []unix.SockFilter {
	const compare = unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K
	var code []unix.SockFilter
	for _, t := range tests {
		for half := range uint32(2) {
			mask := uint32(t.mask >> (32 * half))
			if mask == 0 {
				continue
			}
			code = append(code, unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: t.at + 4*half})
			if mask != math.MaxUint32 {
				code = append(code, unix.SockFilter{Code: unix.BPF_ALU | unix.BPF_AND | unix.BPF_K, K: mask})
			}
			code = append(code, unix.SockFilter{Code: compare, K: uint32(t.value >> (32 * half))})
		}
	}
	for i := range code {
		if code[i].Code == compare {
			code[i].Jf = uint8(len(code) - i)
		}
	}
	return append(code, unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: action})
}
