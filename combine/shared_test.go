package combine_test

import (
	"regexp"
	"slices"
	"testing"

	"github.com/irrefute/irrefute/internal/proc"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/ir/asm"
)

var (
	definition = regexp.MustCompile(`(?ms)^define [^@]*@("[^"]*"|[^(]*)\(.*?^}`)
	// Comments, and the numbers of attribute groups and metadata, change with other functions.
	incidental = regexp.MustCompile(` *;.*|[#!]\d+`)
)

// bodies returns the text of each function of a printed module, by name.
func bodies(module []byte) map[string]string {
	byName := map[string]string{}
	for _, match := range definition.FindAllSubmatch(module, -1) {
		byName[string(match[1])] = string(incidental.ReplaceAll(match[0], nil))
	}
	return byName
}

// throughLLVM returns the functions of a module after a pipeline of opt-22's.
func throughLLVM(t *testing.T, module []byte, pipeline string) (functions map[string]string, complaint string) {
	t.Helper()
	result, err := proc.Run(t.Context(), proc.Command{Path: testenv.Tool(t, "opt-22"), Args: []string{"-S", "-passes=" + pipeline}, Stdin: module})
	if err != nil {
		t.Fatal(err)
	}
	if !result.OK() {
		return nil, result.Status() + "\n" + string(result.Stderr)
	}
	// Broken debug information is dropped with only a warning.
	return bodies(result.Stdout), regexp.MustCompile(`(?s).*invalid debug info.*`).FindString(string(result.Stderr))
}

// TestLLVMsOwnTests runs each pass on LLVM's tests of it, or on those of all the
// control-flow passes if it has none. opt must accept the output, the oracle
// must find nothing wrong, and most of what LLVM's pass changes must change.
// It takes a sample of the files unless IRREFUTE_FULL is set.
func TestLLVMsOwnTests(t *testing.T) {
	all := []string{"Inline", "LoopRotate", "LoopSimplify", "SimplifyCFG", "TailCallElim"}
	for _, test := range []struct {
		pass       string
		folders    []string
		leastShare int // in percent
	}{
		{"loop-rotate", []string{"LoopRotate"}, 70},
		{"loop-simplify", []string{"LoopSimplify"}, 70},
		{"tailcallelim", []string{"TailCallElim"}, 70},
		{"simplifycfg", []string{"SimplifyCFG"}, 0},
		{"inline", []string{"Inline"}, 0},
		{"break-crit-edges", all, 70},
		{"lcssa", all, 70},
		{"mem2reg", all, 70},
		{"early-cse", all, 70},
		{"dce", all, 70},
		{"default<O2>", all, 0},
	} {
		t.Run(test.pass, func(t *testing.T) {
			var files []string
			for _, folder := range test.folders {
				files = append(files, testenv.Files(t, testenv.Shared(t, "data/llvm/valid/"+folder), ".ll")...)
			}
			var sum tally
			for chunk := range slices.Chunk(files, quickOrFull(len(files)/4+1, 1)) {
				t.Run(chunk[0], func(t *testing.T) { sum.add(t, chunk[0], test.pass) })
			}
			t.Logf("%d functions checked; %d changed of the %d that LLVM changes", sum.checked, sum.both, sum.theirs)
			if testenv.Full() && sum.both*100 < sum.theirs*test.leastShare {
				t.Errorf("that is less than %d%%", test.leastShare)
			}
		})
	}
}

type tally struct{ checked, theirs, both int }

func (sum *tally) add(t *testing.T, path, pass string) {
	before := parse(t, path, readFile(t, path))
	after, err := optimize(before, pass)
	if err != nil {
		t.Fatal(err)
	}
	sum.checked += judge(t, newChecker(t), before, after)

	source := asm.Print(before)
	original, known := throughLLVM(t, source, "verify")
	ours, complaint := throughLLVM(t, asm.Print(after), "verify")
	if complaint != "" && known == "" {
		t.Fatalf("opt rejects the output: %s", complaint)
	}
	theirs, complaint := throughLLVM(t, source, pass)
	if theirs == nil {
		t.Skipf("LLVM's own pass fails: %s", complaint)
	}
	for name, body := range original {
		if theirs[name] == body {
			continue
		}
		sum.theirs++
		if ours[name] != body {
			sum.both++
		} else {
			t.Logf("only LLVM changes @%s", name)
		}
	}
}

// TestEveryValidFile wants valid output, and right analyses, from files that were
// written for other purposes. It takes a sample unless IRREFUTE_FULL is set.
func TestEveryValidFile(t *testing.T) {
	const pipeline = "loop-rotate,break-crit-edges,inline,tailcallelim,default<O2>"
	for chunk := range slices.Chunk(testenv.Files(t, testenv.Shared(t, "data/llvm/valid"), ".ll"), quickOrFull(25, 1)) {
		if _, err := optimize(parse(t, chunk[0], readFile(t, chunk[0])), pipeline); err != nil {
			t.Errorf("%s: %v", chunk[0], err)
		}
	}
}
