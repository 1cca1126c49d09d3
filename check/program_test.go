package check

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/internal/llvm"
	"github.com/irrefute/irrefute/internal/testenv"
)

func sourceChecker(tb testing.TB, timeout time.Duration) *Checker {
	testenv.Tool(tb, "clang-22")
	testenv.Tool(tb, "opt-22")
	tools, err := llvm.Find(tb.Context(), "22")
	if err != nil {
		tb.Fatal(err)
	}
	c := New(LLVM(tools), Options{Timeout: timeout, Undef: true})
	tb.Cleanup(c.Close)
	return c
}

func translateFile(tb testing.TB, c *Checker, path string, args ...string) *Source {
	if filepath.Ext(path) == ".rs" {
		testenv.Tool(tb, "rustc")
	}
	files, _, err := llvm.Sources(path, args)
	if err != nil {
		tb.Fatal(err)
	}
	s, err := c.Translate(tb.Context(), files[0])
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

func eachProgram(t *testing.T, pattern string, test func(t *testing.T, c *Checker, s *Source)) {
	paths, err := filepath.Glob(filepath.Join("testdata/programs", pattern))
	if err != nil || len(paths) == 0 {
		t.Fatal(paths, err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			c := sourceChecker(t, time.Minute)
			test(t, c, translateFile(t, c, path))
		})
	}
}

func TestTheInterpreterDoesWhatANativeBuildDoes(t *testing.T) {
	eachProgram(t, "*.*", func(t *testing.T, c *Checker, s *Source) {
		w := c.acquire()
		defer c.release(w)
		_, run := w.interpret(t.Context(), s.Module.Function("main"), 0)
		if run.Ending != runs.Returned || run.Doubt != "" {
			t.Fatalf("%v; doubt: %s; after %q", programEnd(run), run.Doubt, run.Streams[0].Text)
		}
		err := withHost(s.Tools, s.Module, s.Linking, func(h host) error {
			end, err := (&build{module: s.Module, args: []string{"-O0", independentCode}}).run(t.Context(), c, h, time.Minute)
			if _, detail := parting(0, []byte(end.Stdout), run.Streams[0].Text); end.Stdout != string(run.Streams[0].Text) {
				t.Errorf("the native build is the source here: %s", detail)
			}
			if want := fmt.Sprintf("exited with status %d", run.Status); end.How != want {
				t.Errorf("the native build %s, and the interpreter %s", end.How, want)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	})
}

func TestCorrectProgramsAreTestedInBothStages(t *testing.T) {
	eachProgram(t, "*.*", func(t *testing.T, c *Checker, s *Source) {
		r, err := c.Program(t.Context(), s, s.Experiment(Experiment{}))
		if err != nil || r.Verdict != Tested || r.Method != Executed || r.BlocksRun == 0 || r.Reason != "the whole program was run" {
			t.Errorf("%s (%s), %d blocks: %s; %v", r.Verdict, r.Method, r.BlocksRun, r.Reason, err)
		}
	})
}

// Each of these has a comment, with words of the cause, on the one line that is at fault.
func TestUndefinedProgramsGetTheirLine(t *testing.T) {
	eachProgram(t, "undefined/*", func(t *testing.T, c *Checker, s *Source) {
		text, err := os.ReadFile(s.File.Path)
		if err != nil {
			t.Fatal(err)
		}
		comment := regexp.MustCompile(`\S +// (.*)`).FindSubmatchIndex(text)
		line, cause := 1+strings.Count(string(text[:comment[0]]), "\n"), string(text[comment[2]:comment[3]])
		r, err := c.Program(t.Context(), s, s.Experiment(Experiment{}))
		if f := r.Fault; err != nil || f == nil || r.Verdict != Unknown || f.File != s.File.Path || f.Line != line ||
			!strings.Contains(f.Cause, cause) || !strings.HasSuffix(f.Text, cause) {
			t.Errorf("want line %d, %q; got %s: %s; %v", line, cause, r.Verdict, r.Reason, err)
		}
	})
}
