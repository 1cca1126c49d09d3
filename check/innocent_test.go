package check_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/internal/testenv/cases"
	"github.com/irrefute/irrefute/ir"
)

// LLVM changes what each of these does, and has the right to. The header
// has the verdict that the file gets instead, and a part of any reason.
func TestLLVMIsNotBlamedForItsFreedoms(t *testing.T) {
	header := regexp.MustCompile(`(?m)^; llvm: (\d+)\s+; (?:passes: (\S+)|target: (.*\S))\s+; verdict: (\w+)(?:\s+; reason: (.*\S))?`)
	for _, path := range testenv.Files(t, "testdata/innocent", ".ll") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			words := header.FindStringSubmatch(string(text))
			if err != nil || words == nil {
				t.Fatalf("no header: %v", err)
			}
			release, _ := strconv.Atoi(words[1])
			e := check.Experiment{Passes: words[2]}
			if target := strings.Fields(words[3]); len(target) > 0 {
				e.Target, e.LLCArgs = target[0], target[1:]
			}
			if g, err := e.Codegen(); err == nil && g.Target.Ready() != nil {
				t.Skip(g.Target.Ready())
			}
			want, reason := check.Verdict(words[4]), words[5]
			if want.IsFinding() {
				t.Fatalf("an innocent file cannot be %s", want)
			}
			if want == check.Proved {
				testenv.Tool(t, "z3")
			}
			options := check.Options{Quick: e.Target != "", Undef: true, Timeout: time.Minute}
			results := cases.Run(t, cases.LLVM(t, ir.Release(release)), options, cases.Read(t, string(text)), e)
			if len(results) != 1 {
				t.Fatalf("%d functions were checked", len(results))
			}
			for _, r := range results {
				if r.Verdict != want || !strings.Contains(r.Reason, reason) {
					t.Errorf("want %s (%s), got %s: %s", want, reason, r.Verdict, r.Reason)
				}
			}
		})
	}
}
