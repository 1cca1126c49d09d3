package cover

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"

	"github.com/irrefute/irrefute/internal/proc"
)

const program = `
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
void crashed(int signal) { _Exit(9); }
int first(int n) { if (n > 1) return 7; fputs("few\n", stderr); return n; }
int last(int n) { if (n > 2) __asm__("int3"); return 0; }
int main(int n, char **words) { struct sigaction a = {crashed}; sigaction(SIGTRAP, &a, 0); return first(n) + last(n); }
`

func build(t *testing.T, args ...string) string {
	if runtime.GOARCH != "amd64" {
		t.Skip("only x86-64 can be watched")
	}
	source, path := filepath.Join(t.TempDir(), "a.c"), filepath.Join(t.TempDir(), "a")
	if err := os.WriteFile(source, []byte(program), 0o666); err != nil {
		t.Fatal(err)
	}
	mustRun(t, "clang-22", append(args, source, "-o", path)...)
	return path
}

func TestABlockIsToldOfOnceUntilItIsArmedAgain(t *testing.T) {
	for _, args := range [][]string{{"-pie"}, {"-no-pie"}, {"-pie", "-fuse-ld=lld-22"}} {
		m, err := Open(build(t, args...), []Landmark{{Symbol: "first", Part: "first"}, {Symbol: "last"}})
		if err != nil {
			t.Fatal(err)
		}
		defer m.Close()
		run := func(words ...string) (*proc.Result, []Hit, string) {
			r, err := proc.Run(t.Context(), proc.Command{Path: Path, Args: words, Files: m.Files(), Env: []string{"LD_PRELOAD=" + HandlerPath}})
			if err != nil {
				t.Fatal(err)
			}
			hits, rest := m.Hits(r.Stderr)
			return r, hits, string(rest)
		}
		r, hits, log := run()
		if r.Exit != 1 || log != "few\n" || len(hits) != 3 || !hits[0].New || hits[0].Logged != 0 || hits[2].Logged != len(log) {
			t.Fatalf("%v: it %s, wrote %q and reached %v", args, r.Status(), log, hits)
		}
		if n := m.Frontier([]Block{hits[0].Block}); n != 1 || m.Reach()["first"] != (Reach{4, 3}) {
			t.Errorf("%v: the frontier is %d, and the reach %v", args, n, m.Reach())
		}
		if _, again, _ := run(); len(again) != 0 {
			t.Errorf("%v: told again of %v", args, again)
		}
		m.Arm(hits[0].Block, hits[1].Block)
		m.Disarm(hits[1].Block)
		if r, other, _ := run("two"); r.Exit != 7 || len(other) != 2 || other[0].Block != hits[0].Block || other[0].New || !other[1].New {
			t.Errorf("%v: it %s on the other path, and reached %v", args, r.Status(), other)
		}
		if r, _, _ := run("two", "three"); r.Signal != syscall.SIGTRAP {
			t.Errorf("%v: at a trap of its own it %s", args, r.Status())
		}
	}
}

func TestFilesThatCannotBeWatched(t *testing.T) {
	path := build(t)
	if _, err := Open(path, []Landmark{{Symbol: "absent", Part: "some"}}); !errors.Is(err, ErrNoLandmarks) {
		t.Errorf("without its symbols: %v", err)
	}
	whole, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for size := 0; size < len(whole)-1; size += 997 {
		if err := os.WriteFile(path, whole[:size], 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := Open(path, []Landmark{{Symbol: "first", Part: "some"}}); err == nil {
			t.Errorf("the first %d bytes were taken for a program", size)
		}
	}
}
