package meaning_test

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/ir"
)

// A function that LLVM knows and we do not gains attributes that look like a miscompile.
func TestEveryFunctionThatLLVMKnowsIsListed(t *testing.T) {
	opt, err := filepath.EvalSymlinks(testenv.Tool(t, "opt-22"))
	if err != nil {
		t.Fatal(err)
	}
	for _, triple := range []string{"x86_64-linux-gnu", "aarch64-apple-macosx", "x86_64-pc-windows-msvc", "powerpc64-ibm-aix"} {
		out, err := exec.CommandContext(t.Context(), filepath.Join(filepath.Dir(opt), "llvm-tli-checker"), "--dump-tli", "--triple="+triple).Output()
		known := regexp.MustCompile(`(?m)^ +available: '([^']+)'`).FindAllSubmatch(out, -1)
		if err != nil || len(known) < 100 {
			t.Fatalf("%s: %d names, %v", triple, len(known), err)
		}
		for _, name := range known {
			if _, ok := meaning.LibraryOf(ir.NewFunction(string(name[1]), ir.Func(ir.Void))); !ok {
				t.Errorf("%s has %s", triple, name[1])
			}
		}
	}
}
