package reports

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/testenv/cases"
)

// crash returns a finding that needs no compiler to make.
func crash(tb testing.TB, function, reason string) *Finding {
	tb.Helper()
	m := cases.Read(tb, "define void @f() { ret void }")
	m.Rename(m.Function("f"), function)
	r := check.Result{Function: function, Verdict: check.Crash, Reason: reason, Log: reason, Stage: check.Optimizer, Source: m, Command: []string{"opt", reason}}
	return NewFinding(cases.Builtin(tb), check.Experiment{Passes: "dce"}, r)
}

func newStore(tb testing.TB, findings ...*Finding) *Store {
	tb.Helper()
	store, err := Create(tb.TempDir())
	for _, f := range findings {
		err = errors.Join(err, store.Save(f))
	}
	if err != nil {
		tb.Fatal(err)
	}
	return store
}

func TestReadersOnlyEverSeeWholeFindings(t *testing.T) {
	const findings = 20
	store := newStore(t)
	var writers sync.WaitGroup
	for writer := range 2 {
		writers.Go(func() {
			for i := range findings {
				f := crash(t, fmt.Sprint("f", i), "boom")
				if writer == 0 {
					f.Triage = &Triage{Function: f.Function}
				}
				if err := store.Save(f); err != nil {
					t.Error(err)
				}
			}
		})
	}
	done := make(chan struct{})
	go func() { writers.Wait(); close(done) }()
	for finished := false; !finished; {
		select {
		case <-done:
			finished = true
		default:
		}
		c, err := Read(store.dir)
		if err != nil || c.Skipped != nil || finished && len(c.Findings) != findings {
			t.Fatalf("read %d findings, skipped %v, %v", len(c.Findings), c.Skipped, err)
		}
	}
}

func TestAFailedWriteLeavesNothingAndLosesNothing(t *testing.T) {
	f := crash(t, "f", "boom")
	store := newStore(t, f)
	for _, next := range []*Finding{f, crash(t, "g", "boom")} {
		next.Triage, next.files["no/such/folder"] = &Triage{}, nil
		if store.Save(next) == nil {
			t.Fatal("the write did not fail")
		}
	}
	c, err := Read(store.dir)
	left, _ := os.ReadDir(filepath.Join(store.dir, scratchDir))
	if err != nil || len(c.Findings) != 1 || c.Findings[0].Triage != nil || c.Skipped != nil || len(left) > 0 {
		t.Fatalf("got %+v, %v, and %v left over", c, err, left)
	}
}

func TestDamagedAndNewerFindingsAreNamedAndSkipped(t *testing.T) {
	for content, want := range map[string]string{
		`{"format": 1, "verd`:                                              "unexpected end",
		`{"format": 2, "verdict": ["x"]}`:                                  "needs a newer irrefute",
		`{"verdict": "wrong"}`:                                             "no format",
		`{"format": 1, "verdict": "proved"}`:                               "lacks a verdict",
		`{"format": 1, "verdict": "wrong", "function": "f", "id": "../x"}`: "usable id",
	} {
		bad := crash(t, "bad", "boom")
		store := newStore(t, bad, crash(t, "good", "boom"))
		if err := os.WriteFile(filepath.Join(bad.Dir, string(recordFile)), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
		c, err := Read(store.dir)
		if err != nil || len(c.Findings) != 1 || len(c.Skipped) != 1 ||
			!strings.Contains(c.Skipped[0].Error(), want) || !strings.Contains(c.Skipped[0].Error(), bad.ID) {
			t.Errorf("%s: got %+v, %v", content, c, err)
		}
	}
}

func TestKnownIssuesReadTheSameHoweverTheyAreSaved(t *testing.T) {
	const clean = "format 1\n# nightly\nreported wrong:gvn:add,add.nsw see the tracker\n\naccepted crash:bpf:stack\n"
	for _, text := range []string{clean, "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), strings.TrimSpace(strings.ReplaceAll(clean, " ", "\t"))} {
		issues, err := parseIssues("known", []byte(text))
		if err != nil || len(issues) != 2 || issues[0].Note != "see the tracker" || issues[1].signature.String() != "crash:bpf:stack" {
			t.Errorf("%q: got %+v, %v", text, issues, err)
		}
	}
	for _, text := range []string{"\nfixed wrong:a:b", "\nreported wrong", "\nreported", "\nformat 3", "\naccepted name-alone"} {
		if _, err := parseIssues("known", []byte(text)); err == nil || !strings.HasPrefix(err.Error(), "known:2: ") {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func FuzzParseIssues(f *testing.F) {
	f.Add([]byte("format 1\nreported wrong:gvn:add,add.nsw note\n"))
	f.Add([]byte(oneIssue))
	f.Fuzz(func(t *testing.T, text []byte) {
		issues, _ := parseIssues("known", text)
		for _, issue := range issues {
			if issues.Explaining(cmp.Or(issue.reproducer, &Finding{Signature: issue.signature})) == nil {
				t.Fatalf("%v does not match itself", issue.Name)
			}
		}
	})
}
