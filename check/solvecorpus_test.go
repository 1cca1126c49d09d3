package check_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/internal/testenv/cases"
	"github.com/irrefute/irrefute/ir"
)

// proofBudget is what Alive2 had for one query when it was measured.
const proofBudget = 2 * time.Second

func table(tb testing.TB, path string) (rows [][]string) {
	text, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if !strings.HasPrefix(line, "#") {
			rows = append(rows, strings.Split(strings.TrimSpace(line), "\t"))
		}
	}
	return rows
}

// judgeFile returns "correct" or "wrong" as Alive2 would, or "" if some pair stays open.
func judgeFile(t *testing.T, c *check.Checker, path string) string {
	m, err := check.Load(t.Context(), path, nil)
	if err != nil {
		return ""
	}
	results, err := c.Pairs(t.Context(), m)
	if err != nil {
		return ""
	}
	verdict := "correct"
	for r := range results {
		switch {
		case strings.HasPrefix(r.Reason, check.InternalError):
			t.Errorf("%s: %s", path, r.Reason)
		case r.Verdict == check.Wrong:
			return "wrong"
		case r.Verdict != check.Proved && r.Verdict != check.Bounded && r.Verdict != check.Vacuous:
			verdict = ""
		}
	}
	return verdict
}

func TestAlive2Pairs(t *testing.T) {
	testenv.Tool(t, "z3")
	dir := testenv.Shared(t, "data/pairs")
	explained := map[string]bool{}
	for _, row := range table(t, "testdata/alive2-differences.tsv") {
		explained[row[0]] = true
	}
	c := check.New(cases.Builtin(t), check.Options{Timeout: proofBudget})
	defer c.Close()
	theirs, ours := 0, 0
	for i, row := range table(t, filepath.Join(dir, "alive2.tsv")) {
		if row[1] != "correct" && row[1] != "wrong" || i%6 != 0 && !testenv.Full() {
			continue
		}
		theirs++
		verdict := judgeFile(t, c, filepath.Join(dir, row[0]))
		if verdict != "" {
			ours++
		}
		if verdict != "" && verdict != row[1] && !explained[row[0]] {
			t.Errorf("%s is %s for us and %s for Alive2", row[0], verdict, row[1])
		}
	}
	if t.Logf("decided %d of the %d that Alive2 decides", ours, theirs); testenv.Full() && 5*ours < 4*theirs {
		t.Error("that is less than 80%")
	}
}

// BenchmarkCastProofs proves LLVM's cast folds, and compares the CPU time with
// Alive2's: that of the alive-tv which ALIVE_TV names, or else the recorded one.
func BenchmarkCastProofs(b *testing.B) {
	testenv.Tool(b, "z3")
	subject := cases.LLVM(b, ir.Usual)
	files := testenv.Files(b, testenv.Shared(b, "data/llvm/valid/casts"), ".ll")
	start, proved := testenv.AllCPU(b), 0
	for b.Loop() {
		for _, path := range files {
			m, err := check.Load(b.Context(), path, subject)
			if err != nil {
				b.Fatal(err)
			}
			for _, r := range cases.Run(b, subject, check.Options{Timeout: proofBudget}, m, check.Experiment{Passes: "instcombine"}) {
				if r.Verdict == check.Proved {
					proved++
				}
			}
		}
	}
	seconds := (testenv.AllCPU(b) - start).Seconds() / float64(b.N)
	b.ReportMetric(float64(proved/b.N), "proved")
	b.ReportMetric(seconds, "cpu-s")
	b.ReportMetric(seconds/alive2Seconds(b, files), "of-alive2-time")
}

func alive2Seconds(b *testing.B, files []string) (seconds float64) {
	alive := os.Getenv("ALIVE_TV")
	if alive == "" {
		b.Log("ALIVE_TV is not set: comparing with Alive2's recorded times, from another run")
		for _, row := range table(b, testenv.Shared(b, "data/llvm/alive2-casts.tsv")) {
			s, _ := strconv.ParseFloat(row[len(row)-1], 64) // a heading counts as 0
			seconds += s
		}
		return seconds
	}
	start := testenv.AllCPU(b)
	for _, path := range files {
		after := filepath.Join(b.TempDir(), "after.ll")
		optimize := exec.Command(testenv.Tool(b, "opt-22"), "-S", "-passes=instcombine<no-verify-fixpoint>", path, "-o", after)
		if err := optimize.Run(); err != nil {
			b.Fatal(err)
		}
		// Its exit status only says whether it found something wrong.
		if out, err := exec.Command(alive, "--disable-undef-input", "--smt-to=2000", path, after).Output(); len(out) == 0 {
			b.Fatalf("%s printed nothing: %v", alive, err)
		}
	}
	return (testenv.AllCPU(b) - start).Seconds()
}
