package check_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/internal/testenv/cases"
	"github.com/irrefute/irrefute/ir"
)

// LLVM changes what each of these does, and has the right to.
func TestLLVMIsNotBlamedForItsFreedoms(t *testing.T) {
	header := regexp.MustCompile(`(?m)^; llvm: (\d+)\s+; (?:passes: (\S+)|target: (\S+))`)
	for _, path := range testenv.Files(t, "testdata/innocent", ".ll") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			words := header.FindStringSubmatch(string(text))
			if err != nil || words == nil {
				t.Fatalf("no header: %v", err)
			}
			release, _ := strconv.Atoi(words[1])
			e := check.Experiment{Passes: words[2], Target: words[3]}
			if g, err := e.Codegen(); err == nil && g.Target.Ready() != nil {
				t.Skip(g.Target.Ready())
			}
			results := cases.Run(t, cases.LLVM(t, ir.Release(release)), check.Options{Quick: true}, cases.Read(t, string(text)), e)
			if len(results) != 1 {
				t.Fatalf("%d functions were checked", len(results))
			}
			for _, r := range results {
				if r.Verdict.IsFinding() {
					t.Errorf("%s: %s", r.Verdict, r.Reason)
				}
			}
		})
	}
}
