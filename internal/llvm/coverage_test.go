package llvm

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/irrefute/irrefute/internal/cover"
	"github.com/irrefute/irrefute/internal/testenv"
)

const plain = "define i32 @plain(i32 %x) {\n  ret i32 %x\n}"

const plainAndRich = plain + `
define i32 @rich(i32 %x, float %y) {
  %r = call i32 @inner(i32 %x, float %y)
  ret i32 %r
}
define internal i32 @inner(i32 %x, float %y) noinline {
  %q = sdiv i32 %x, 7
  %z = fptosi float %y to i32
  %r = mul i32 %q, %z
  ret i32 %r
}
`

func TestTracedRunsAgreeAndTellWhichFunctionReachedABlock(t *testing.T) {
	testenv.Tool(t, "opt-22")
	if runtime.GOARCH != "amd64" {
		t.Skip("only x86-64 can be watched")
	}
	tools, err := Find(t.Context(), "22")
	if err != nil {
		t.Fatal(err)
	}
	path, _, err := tools.codeOf(t.Context(), "opt")
	if err != nil {
		t.Fatal(err)
	}
	library, err := Find(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	for _, build := range []*Toolchain{tools, library} {
		byTool, err := build.Cover(t.Context(), "opt", "llc")
		if err != nil || byTool["opt"] != byTool["llc"] {
			t.Fatal(build.Path, byTool, err)
		}
		defer byTool["opt"].Close()
		for part, inv := range map[string]Invocation{"InstCombine": build.Opt("instcombine"), "X86 backend": build.LLC("-mtriple=x86_64")} {
			trace := func(module string) (map[string][]cover.Hit, []byte) {
				trace := &Trace{Coverage: byTool[inv.Tool], Units: map[string]string{"plain": "plain", "rich": "rich", "inner": "rich"}}
				out, err := trace.Run(t.Context(), inv, []byte(module), time.Minute)
				if err != nil {
					t.Fatal(err)
				}
				return trace.Hits, out
			}
			trace(plain)
			before := byTool["opt"].Reach()[part].Reached
			hits, traced := trace(plainAndRich)
			stock, err := build.Run(t.Context(), inv, []byte(plainAndRich), time.Minute)
			if err != nil || !bytes.Equal(stock, traced) {
				t.Errorf("%s, %s: the stock build writes something else: %v", build.Path, inv.Tool, err)
			}
			if gained := byTool["opt"].Reach()[part].Reached - before; gained < 100 || len(hits["rich"]) < 20*len(hits["plain"])+gained/2 {
				t.Errorf("%s, %s: %d new blocks; %d hits for the rich function, and %d for the plain", build.Path, part, gained, len(hits["rich"]), len(hits["plain"]))
			}
			if again, _ := trace(plainAndRich); len(again["rich"]) > len(hits["rich"])/20 {
				t.Errorf("%s, %s: %d hits the second time", build.Path, inv.Tool, len(again["rich"]))
			}
		}
	}
}

// Debian's builds are Clang's and stripped. That of release 23 is GCC's, with all its symbols.
func TestEveryPartIsFoundInEachBuild(t *testing.T) {
	for _, spec := range []string{"14", "22", os.Getenv("IRREFUTE_LLVM_23")} {
		tools, err := Find(t.Context(), spec)
		if err != nil || spec == "" || runtime.GOARCH != "amd64" {
			t.Logf("leaving out %q: %v", spec, err)
			continue
		}
		byTool, err := tools.Cover(t.Context(), "opt")
		if err != nil {
			t.Fatal(tools, err)
		}
		reach := byTool["opt"].Reach()
		byTool["opt"].Close()
		for _, mark := range landmarks() {
			if blocks := reach[mark.Part].Blocks; mark.Part != "" && (blocks < 3000 || blocks > 400_000) {
				t.Errorf("%v: %d blocks in %s", tools, blocks, mark.Part)
			}
		}
	}
}

func TestTheLogNamesTheUnit(t *testing.T) {
	trace := &Trace{Units: map[string]string{"f": "f", "helper": "g"}}
	for subject, want := range map[string]string{
		"helper": "g", "(helper, other)": "g", "function (helper)": "g", "loop %l in function helper": "g", "[module]": "", "module (<stdin>)": "",
		"Loop at depth 1 containing: %l<header>": "f", "l": "f", "helper.specialized.1": "f",
	} {
		log := "BISECT: running pass (1) sroa on f\nBISECT: running pass (2) gvn on " + subject + "\nwarning: no pass\n"
		if got := trace.lastUnit([]byte(log)); got != want {
			t.Errorf("%s: %q, want %q", subject, got, want)
		}
	}
}

// scripted returns a build whose opt runs some lines of shell, and then copies its input.
func scripted(t *testing.T, lines string) *Toolchain {
	dir := t.TempDir()
	script := "#!/bin/sh\n[ \"$1\" = --version ] && echo LLVM version 22.1.8 && exit\n" + lines + "\ncat\n"
	if err := os.WriteFile(filepath.Join(dir, "opt"), []byte(script), 0o777); err != nil {
		t.Fatal(err)
	}
	tools, err := Find(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	return tools
}

func TestAScriptCannotBeWatched(t *testing.T) {
	if _, err := scripted(t, "").Cover(t.Context(), "opt"); err == nil || !strings.Contains(err.Error(), "no ELF file") {
		t.Error(err)
	}
}

func TestAToolThatIsHeldUpHasNotHung(t *testing.T) {
	const limit = 400 * time.Millisecond
	tools := scripted(t, `[ -e "$0.ran" ] || { : > "$0.ran"; exec sleep 60; }`)
	if out, err := tools.Run(t.Context(), tools.Opt("dce"), []byte("module"), limit); string(out) != "module" {
		t.Errorf("held up once: %q, %v", out, err)
	}
	for _, lines := range []string{"while :; do :; done", "exec sleep 60"} {
		tools = scripted(t, lines)
		_, err := tools.Run(t.Context(), tools.Opt("dce"), nil, limit)
		if f, ok := errors.AsType[*Failure](err); !ok || f.Cause != Hung {
			t.Errorf("%s: %v", lines, err)
		}
	}
}
