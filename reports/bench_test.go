package reports

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/irrefute/irrefute/internal/proc"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/internal/testenv/cases"
	"github.com/irrefute/irrefute/internal/text"
	"github.com/irrefute/irrefute/reports/internal/reduce"
)

func flagsOf(c cases.Case) []string {
	flags := []string{fmt.Sprint("--llvm=", c.WrongIn[len(c.WrongIn)-1]), "--jobs=1", "--function=f"}
	for flag, values := range map[string][]string{
		"passes": {c.Experiment.Passes}, "target": {c.Experiment.Target}, "opt-arg": c.Experiment.OptArgs, "llc-arg": c.Experiment.LLCArgs,
	} {
		for _, value := range values {
			if value != "" {
				flags = append(flags, "--"+flag+"="+value)
			}
		}
	}
	return flags
}

// reduceWith runs a reducer in dir, and returns its CPU time, its children's included, and the size of its result.
func reduceWith(b *testing.B, dir, result, path string, args ...string) (time.Duration, int) {
	b.Helper()
	r, err := proc.Run(b.Context(), proc.Command{Path: path, Args: args, Dir: dir, Time: 2 * time.Hour, Memory: 8 << 30})
	files, _ := filepath.Glob(filepath.Join(dir, result))
	if err != nil || len(files) != 1 {
		b.Fatalf("%s left %v: %v", path, files, err)
	}
	reduced, err := os.ReadFile(files[0])
	if err != nil {
		b.Fatal(err)
	}
	return r.CPU, reduce.Case{Module: cases.Read(b, string(reduced))}.Size()
}

func writeBuried(b *testing.B, c cases.Case, lines int) string {
	b.Helper()
	f, _ := buried(b, c, c.Experiment, lines)
	if f == nil {
		return ""
	}
	dir := b.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "buried.ll"), f.file(originalFile), 0o666); err != nil {
		b.Fatal(err)
	}
	return dir
}

// BenchmarkAgainstLLVMReduce gives both reducers the same buried cases, and llvm-reduce irrefute check as its test.
func BenchmarkAgainstLLVMReduce(b *testing.B) {
	peer, irrefute := testenv.Tool(b, "llvm-reduce-22"), testenv.Build(b)
	var cpu [2]time.Duration
	var size [2]int
	for b.Loop() {
		for _, c := range sample(b, "cast-fptrunc-binop-ninf", "cast-bitcast-or-disjoint") {
			dir := writeBuried(b, c, buriedLines)
			if dir == "" {
				continue
			}
			// The budget keeps the solver from slowing the test down on cases that pass.
			check := text.Command(append([]string{irrefute, "check", "--json", "--timeout=500ms"}, flagsOf(c)...))
			if err := os.WriteFile(filepath.Join(dir, "test"), []byte("#!/bin/sh\n"+check+` "$1" | grep -q '"verdict":"wrong"'`), 0o777); err != nil {
				b.Fatal(err)
			}
			if r, err := proc.Run(b.Context(), proc.Command{Path: "./test", Args: []string{"buried.ll"}, Dir: dir}); err != nil || !r.OK() {
				b.Logf("%s: left out, since check does not see the fault within the test's budget", c.Name)
				continue
			}
			ourCPU, ours := reduceWith(b, dir, "out/findings/*/reduced.ll", irrefute, append([]string{"triage", "buried.ll"}, flagsOf(c)...)...)
			theirCPU, theirs := reduceWith(b, dir, "peer.ll", peer, "--test=./test", "-o", "peer.ll", "buried.ll")
			b.Logf("%s: %d instructions in %v; llvm-reduce: %d in %v", c.Name, ours, ourCPU, theirs, theirCPU)
			cpu[0], cpu[1], size[0], size[1] = cpu[0]+ourCPU, cpu[1]+theirCPU, size[0]+ours, size[1]+theirs
		}
	}
	b.ReportMetric(float64(cpu[1])/float64(cpu[0]), "llvm-reduce-cpu/ours")
	b.ReportMetric(float64(size[0])/float64(size[1]), "our-size/llvm-reduce")
}

// BenchmarkLargeInput reduces a case that is buried in 20,000 lines.
func BenchmarkLargeInput(b *testing.B) {
	c := cases.Named(b, "cast-fpext-select-negzero")
	f, subject := buried(b, c, c.Experiment, 20_000)
	if f == nil {
		b.Fatal("the fault does not show once it is buried")
	}
	for b.Loop() {
		triage(b, f, subject)
	}
	b.ReportMetric(testenv.Own(b).PeakMB, "peak-MB")
	b.ReportMetric(float64(f.Triage.Before), "instrs-before")
	b.ReportMetric(float64(f.Triage.After), "instrs-after")
}
