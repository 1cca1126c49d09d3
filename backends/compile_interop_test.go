package backends_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/irrefute/irrefute/backends/internal/mctest"
	"github.com/irrefute/irrefute/internal/proc"
	"github.com/irrefute/irrefute/internal/testenv"
)

func runTool(tb testing.TB, name string, args ...string) *proc.Result {
	tb.Helper()
	result, err := proc.Run(tb.Context(), proc.Command{Path: testenv.Tool(tb, name), Args: args})
	if err != nil {
		tb.Fatal(err)
	}
	if !result.OK() {
		tb.Fatalf("%s %s: %s\n%s", name, strings.Join(args, " "), result.Status(), result.Stderr)
	}
	return result
}

// Each side of the calls in testdata/interop is compiled by clang, and by us
// from clang's IR. A failure's exit status is a line of caller.c.
func TestCallsToAndFromClang(t *testing.T) {
	for name, emulator := range map[string]string{"x86-64": "qemu-x86_64", "mips": "qemu-mips", "mipsel": "qemu-mipsel"} {
		t.Run(name, func(t *testing.T) {
			target, dir := builtinTarget(t, name), t.TempDir()
			clang := func(source string, args ...string) []byte {
				args = append(args, "--target="+target.Triple, "-ffreestanding", "-fno-pic", "-ffp-contract=off", "-o-")
				return runTool(t, "clang-22", append(args, filepath.Join("testdata", "interop", source+".c"))...).Stdout
			}
			write := func(name string, object []byte) string {
				path := filepath.Join(dir, name)
				if err := os.WriteFile(path, object, 0o600); err != nil {
					t.Fatal(err)
				}
				return path
			}
			start := write("start.o", clang("start", "-c"))
			for ours, theirs := range map[string]string{"caller": "callee", "callee": "caller"} {
				other := write(theirs+".o", clang(theirs, "-c", "-O2"))
				for _, level := range []string{"-O0", "-O2"} {
					m := parseModule(t, string(clang(ours, "-S", "-emit-llvm", level)))
					object := mustCompile(t, m, target, false)
					mctest.Compare(t, target.Triple, mustCompile(t, m, target, true), object)

					own, program := write("ours.o", object), filepath.Join(dir, fmt.Sprint("our-", ours, level))
					if text := runTool(t, "llvm-objdump-22", "-dr", own).Stdout; strings.Contains(string(text), "<unknown>") {
						t.Errorf("llvm-objdump cannot read all of the code:\n%s", text)
					}
					runTool(t, "ld.lld-22", "--fatal-warnings", "-e", "start", "-o", program, start, own, other)
					if name == "x86-64" && runtime.GOARCH == "amd64" {
						runTool(t, program)
					} else {
						runTool(t, emulator, program)
					}
				}
			}
		})
	}
}
