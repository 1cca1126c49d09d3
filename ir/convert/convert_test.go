package convert_test

import (
	"bytes"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/internal/proc"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/ir/convert"
	"github.com/irrefute/irrefute/ir/verify"
)

var update = flag.Bool("update", false, "rewrite the .want files")

func load(t *testing.T, path string) *ir.Module {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	m, err := verify.Read(path, text)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// NAME.N.want is NAME.ll converted for release N, and what was lost.
func TestExpected(t *testing.T) {
	for _, path := range testenv.Files(t, "testdata", ".want") {
		name, number, _ := strings.Cut(strings.TrimSuffix(path, ".want"), ".")
		release, _ := strconv.Atoi(number)
		m := load(t, name+".ll")
		before := asm.Print(m)
		converted, lost := convert.To(m, ir.Release(release))
		got := asm.Print(converted)
		for _, function := range slices.Sorted(maps.Keys(lost)) {
			got = fmt.Appendf(got, "; lost @%s: %s\n", function, lost[function])
		}
		if *update {
			if err := os.WriteFile(path, got, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if want, err := os.ReadFile(path); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s: got\n%s", path, got)
		}
		if !bytes.Equal(asm.Print(m), before) {
			t.Errorf("%s: the original changed", path)
		}
	}
}

func TestSharedFilesStayValid(t *testing.T) {
	for i, path := range testenv.Files(t, testenv.Shared(t, "data/llvm/valid"), ".ll") {
		m := load(t, path)
		for _, release := range []ir.Release{ir.Oldest + ir.Release(i%10), ir.Oldest, ir.Latest} {
			convert.InPlace(m, release)
			if err := verify.Module(m); err != nil {
				t.Fatalf("%s for %d: %v", path, release, err)
			}
		}
	}
}

// throughOpt has opt read and print m, and reads that back.
func throughOpt(t *testing.T, opt string, m *ir.Module) error {
	t.Helper()
	r, err := proc.Run(t.Context(), proc.Command{Path: opt, Args: []string{"-S"}, Stdin: asm.Print(m)})
	if err != nil {
		t.Fatal(err)
	}
	if !r.OK() {
		return fmt.Errorf("%s: %.300s", filepath.Base(opt), r.Stderr)
	}
	_, err = verify.Read("the output of "+opt, r.Stdout)
	return err
}

func forEachOpt(t *testing.T, test func(t *testing.T, opt string, release ir.Release)) {
	for release := ir.Oldest; release <= ir.Latest; release++ {
		name := fmt.Sprintf("opt-%d", release)
		t.Run(name, func(t *testing.T) { test(t, testenv.Tool(t, name), release) })
	}
}

func TestEachReleaseReadsOurPrograms(t *testing.T) {
	forEachOpt(t, func(t *testing.T, opt string, release ir.Release) {
		modules := map[string]*ir.Module{}
		for _, path := range append(testenv.Files(t, "testdata", ".ll"), testenv.Files(t, "../asm/testdata", ".ll")...) {
			modules[path] = load(t, path)
		}
		for seed := range uint64(6) {
			modules[fmt.Sprint("seed ", seed)] = gen.Batch(gen.ForOptimizer(release), seed, 40)
		}
		for name, m := range modules {
			if lost := convert.InPlace(m, release); len(lost) > 0 && strings.HasPrefix(name, "seed") {
				t.Errorf("%s: lost %v", name, lost)
			}
			if err := throughOpt(t, opt, m); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	})
}

// A few of the files use a target, or an intrinsic of one, that an old release cannot check.
func TestEachReleaseReadsSharedFiles(t *testing.T) {
	files := testenv.Files(t, testenv.Shared(t, "data/llvm/valid"), ".ll")
	forEachOpt(t, func(t *testing.T, opt string, release ir.Release) {
		tried, failed := 0, 0
		for i, path := range files {
			if i%151 != int(release) && !testenv.Full() {
				continue
			}
			m := load(t, path)
			convert.InPlace(m, release)
			tried++
			if err := throughOpt(t, opt, m); err != nil {
				failed++
				t.Logf("%s: %v", path, err)
			}
		}
		t.Logf("%d of %d files were read", tried-failed, tried)
		if failed*100 > tried {
			t.Error("want 99%")
		}
	})
}

func BenchmarkInPlace(b *testing.B) {
	for _, release := range []ir.Release{14, ir.Latest} {
		b.Run(fmt.Sprint(release), func(b *testing.B) {
			batch := gen.Batch(gen.ForOptimizer(release), 1, 200)
			for b.Loop() {
				b.StopTimer()
				m := batch.Clone()
				b.StartTimer()
				convert.InPlace(m, release)
			}
		})
	}
}
