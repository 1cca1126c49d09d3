package llvm

import (
	"syscall"
	"testing"

	"github.com/irrefute/irrefute/internal/proc"
)

func TestACrashIsNoRefusalWhateverItSays(t *testing.T) {
	const exit, abort, fault = 0, syscall.SIGABRT, syscall.SIGSEGV
	for _, c := range []struct {
		signal  syscall.Signal
		log     string
		refuses bool
	}{
		{exit, "error: <unknown>:0:0: in function f i8 (): too many arguments", true},
		{exit, "error: unsupported symbol modifier", true},
		{abort, "LLVM ERROR: unable to legalize instruction: %2:_(s7) = G_ADD (in function: f)", true},
		{abort, "LLVM ERROR: Unsupported dynamic stack allocation", true},
		{abort, "LLVM ERROR: Unsupported library call operation!", false},
		{abort, "LLVM ERROR: Not yet implemented", false},
		{abort, "LLVM ERROR: Cannot select: t3: i32 = frob", false},
		{abort, "error: this is not supported\nllc: X.cpp:1: Assertion `ok' failed.", false},
		{exit, "<unknown>:0: error: fixup value out of range", false},
		{fault, "LLVM ERROR: this is not supported on MIPS", false},
		{fault, "error: unsupported relocation\nStack dump:", false},
	} {
		r := &proc.Result{Stderr: []byte(c.log), Signal: c.signal, Exit: 1}
		if c.signal != exit {
			r.Exit = -1
		}
		if got := refusal(r); (got != "") != c.refuses {
			t.Errorf("%q: got %q", c.log, got)
		}
	}
}
