//go:build !gofuzz

package fuzz

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/irrefute/irrefute/backends"
	"github.com/irrefute/irrefute/internal/testenv"
)

var seedsDir = flag.String("seeds", "", "write each target's seeds to a folder of its name in this one, for go-fuzz, and run none")

func FuzzReader(f *testing.F) {
	var seeds [][]byte
	for _, dir := range []string{"asm", "convert", "verify"} {
		for _, path := range testenv.Files(f, filepath.Join("../ir", dir, "testdata"), ".ll") {
			text, err := os.ReadFile(path)
			if err != nil {
				f.Fatal(err)
			}
			seeds = append(seeds, text)
			for part := range strings.SplitSeq(string(text), "\n\n") {
				seeds = append(seeds, []byte(part))
			}
		}
	}
	drive(f, seeds, readEnvironment().reader, nil)
}

func FuzzOptimizer(f *testing.F) {
	try, err := readEnvironment().optimizer()
	drive(f, Seeds(128), try, err)
}

func FuzzX86(f *testing.F)  { driveBackend(f, "x86-64") }
func FuzzMIPS(f *testing.F) { driveBackend(f, "mips") }
func FuzzBPF(f *testing.F)  { driveBackend(f, "bpf") }

func driveBackend(f *testing.F, family backends.Family) {
	try, err := readEnvironment().backend(family)
	drive(f, Seeds(24), try, err)
}

func FuzzEncoder(f *testing.F) {
	try, done, err := readEnvironment().encoder()
	if err == nil {
		f.Cleanup(done)
	}
	drive(f, Seeds(16), try, err)
}

// FuzzLLVM has few seeds, since a plain go test runs them, and LLVM's bugs should not fail that.
func FuzzLLVM(f *testing.F) {
	try, err := readEnvironment().realLLVM(f.Context())
	drive(f, Seeds(4), try, err)
}

// drive gives a target to the engine, unless setting it up went wrong.
func drive(f *testing.F, seeds [][]byte, try tryFunc, setup error) {
	if errors.Is(setup, errCannotRun) {
		f.Skip(setup)
	} else if setup != nil {
		f.Fatal(setup)
	}
	if *seedsDir != "" {
		writeSeeds(f, filepath.Join(*seedsDir, f.Name(), "corpus"), seeds)
		f.Skip("the seeds are written")
	}
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := try(t.Context(), data); err != nil {
			t.Fatal(err)
		}
	})
}

func writeSeeds(f *testing.F, dir string, seeds [][]byte) {
	err := os.MkdirAll(dir, 0o777)
	for i, seed := range seeds {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, fmt.Sprint("seed-", i)), seed, 0o666))
	}
	if err != nil {
		f.Fatal(err)
	}
}
