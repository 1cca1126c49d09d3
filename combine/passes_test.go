package combine_test

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/fault"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/ir/asm"
)

var update = flag.Bool("update", false, "rewrite the .want files")

// TestPasses runs the pipeline that each file's first line names. The output
// must be the .want file beside it, and refine the input. A function whose name
// starts with "keep" must be left alone.
func TestPasses(t *testing.T) {
	c := newChecker(t)
	for _, path := range testenv.Files(t, "testdata/passes", ".ll") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text := readFile(t, path)
			pipeline, _, _ := strings.Cut(strings.TrimPrefix(string(text), "; passes: "), "\n")
			before := parse(t, path, text)
			after, err := optimize(before, pipeline)
			if err != nil {
				t.Fatal(err)
			}
			if judge(t, c, before, after) == 0 {
				t.Error("the oracle checked nothing")
			}
			got, wantPath := asm.Print(after), strings.TrimSuffix(path, ".ll")+".want"
			old, now := bodies(asm.Print(before)), bodies(got)
			for name := range old {
				if strings.HasPrefix(name, "keep") && old[name] != now[name] {
					t.Errorf("@%s was changed", name)
				}
			}
			if *update {
				if err := os.WriteFile(wantPath, got, 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if !bytes.Equal(got, readFile(t, wantPath)) {
				t.Errorf("the output differs from %s; if it is right, run with -update:\n%s", wantPath, got)
			}
		})
	}
}

// TestOracleCatchesEachFault runs each fault's pass on the file of its name:
// the result must be proved or tested without the fault, and a finding with it.
func TestOracleCatchesEachFault(t *testing.T) {
	for _, f := range fault.All() {
		if f.Pass == "" {
			continue // these are tested beside their code
		}
		t.Run(string(f.Name), func(t *testing.T) {
			path := filepath.Join("testdata/faults", string(f.Name)+".ll")
			m := parse(t, path, readFile(t, path))
			verdict := func(c *check.Checker) (last check.Verdict) {
				results, err := c.Passes(t.Context(), m, check.Pipeline{Passes: f.Pass})
				if err != nil {
					t.Fatal(err)
				}
				for r := range results {
					last = r.Verdict
				}
				return last
			}
			if v := verdict(newChecker(t)); v != check.Proved && v != check.Tested {
				t.Errorf("without the fault: %s", v)
			}
			want := check.Wrong
			if f.Name == fault.SplitLosesPhiInput {
				want = check.Crash
			}
			if v := verdict(newChecker(t, string(f.Name))); v != want {
				t.Errorf("with the fault: %s, want %s", v, want)
			}
		})
	}
}
