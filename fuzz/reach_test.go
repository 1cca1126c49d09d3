package fuzz

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/corpus"
	"github.com/irrefute/irrefute/internal/llvm"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/internal/testenv/cases"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/reports"
)

// listener keeps a campaign's notes, and may act on its findings.
type listener struct {
	notes     []string
	onFinding func(*reports.Finding)
}

func (l *listener) Note(message string)   { l.notes = append(l.notes, message) }
func (*listener) Progress(reports.Totals) {}

func (l *listener) Finding(f *reports.Finding) {
	if l.onFinding != nil {
		l.onFinding(f)
	}
}

func (l *listener) count(words string) int {
	return len(slices.DeleteFunc(slices.Clone(l.notes), func(note string) bool { return !strings.Contains(note, words) }))
}

func watchable(tb testing.TB) check.Subject {
	if runtime.GOARCH != "amd64" {
		tb.Skip("only x86-64 can be watched")
	}
	return cases.LLVM(tb, ir.Usual)
}

func mustRun(t *testing.T, c Campaign) *Summary {
	t.Helper()
	c.Time = time.Hour
	summary, err := c.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return summary
}

// reachOf returns what the .ll files in a folder reach under some pipelines.
func reachOf(tb testing.TB, subject check.Subject, dir string, pipelines ...string) map[string]int {
	tools := check.TraitsOf(subject).Tools
	byTool, err := tools.Cover(tb.Context(), "opt")
	if err != nil {
		tb.Fatal(err)
	}
	defer byTool["opt"].Close()
	for _, path := range testenv.Files(tb, dir, ".ll") {
		text, err := os.ReadFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		for _, passes := range pipelines {
			trace := &llvm.Trace{Coverage: byTool["opt"]}
			_, _ = trace.Run(tb.Context(), tools.Opt(passes, "-disable-output"), text, time.Minute) // What it reached before a crash counts.
		}
	}
	reached := map[string]int{}
	for name, part := range byTool["opt"].Reach() {
		reached[name] = part.Reached
	}
	return reached
}

func TestPioneersReachWhatTheCampaignDidAndAreHandedOn(t *testing.T) {
	const passes, part = "instcombine,dce", "InstCombine" // No programs ship for this pipeline.
	heard := &listener{}
	c := Campaign{Subject: watchable(t), Passes: []string{passes}, Batches: 6, Out: t.TempDir(), Observer: heard}
	first := mustRun(t, c)
	dir := filepath.Join(c.Out, handoverDir)
	kept := reachOf(t, c.Subject, dir, passes)[part]
	if reached := first.Reach[part].Reached; reached < 10_000 || kept < reached*85/100 || first.Blocks < reached/2 {
		t.Fatalf("the campaign reached %d blocks, credited %d in all parts, and kept programs for %d", reached, first.Blocks, kept)
	}

	files := testenv.Files(t, dir, ".ll")
	damaged := filepath.Join(dir, "instcombine-dce@-damaged.ll") // It sorts first.
	if err := os.WriteFile(damaged, []byte("define"), 0o666); err != nil {
		t.Fatal(err)
	}
	c.Batches, c.Generators = len(files)+14, []Generator{FeedbackMutants}
	second := mustRun(t, c)
	if second.Generators[string(replayed)] == nil || heard.count(filepath.Base(damaged)) != 1 {
		t.Fatalf("%v, with the notes %q", second.Generators, heard.notes)
	}
	if _, err := os.Stat(damaged); err != nil {
		t.Error("a file that could not be read is gone")
	}
	if again := reachOf(t, c.Subject, dir, passes)[part]; again < kept*97/100 {
		t.Errorf("the corpus reached %d blocks, and after another campaign %d", kept, again)
	}
}

func TestWhatAPassOnTheWholeModuleReachesHasAnOwner(t *testing.T) {
	c := Campaign{Subject: watchable(t), Passes: []string{"deadargelim"}, Generators: []Generator{RandomPrograms}, Batches: 3, Out: t.TempDir()}
	mustRun(t, c)
	if files, _ := filepath.Glob(filepath.Join(c.Out, handoverDir, "*"+pioneerMark+"*.ll")); len(files) == 0 {
		t.Error("no program was kept")
	}
}

func TestASubjectThatCannotBeWatchedIsStillTested(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "opt"), []byte("#!/bin/sh\nexec "+testenv.Tool(t, "opt-22")+` "$@"`), 0o777); err != nil {
		t.Fatal(err)
	}
	tools, err := llvm.Find(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	heard := &listener{}
	s := mustRun(t, Campaign{Subject: check.LLVM(tools), Passes: []string{"dce", "gvn"}, Batches: 2, Out: t.TempDir(), Observer: heard})
	if s.Checked == 0 || s.Reach != nil || heard.count("without coverage") != 1 {
		t.Errorf("%d checked, with the reach %v and the notes %q", s.Checked, s.Reach, heard.notes)
	}
}

func TestCampaignsTakeCAndSourceFiles(t *testing.T) {
	testenv.Tool(t, "clang-22")
	source := filepath.Join(t.TempDir(), "sum.c")
	if err := os.WriteFile(source, []byte("\ufeffstatic int twice(int x) { return x + x; }\r\nint sum(int *p) { return twice(p[0]) ^ p[1]; }"), 0o666); err != nil {
		t.Fatal(err)
	}
	generators := []Generator{CPrograms, CorpusMutants}
	if llvm.FindCsmith() != nil {
		generators = append(generators, CsmithMutants)
	}
	for _, g := range generators {
		s, _ := runCampaign(t, Campaign{Subject: cases.LLVM(t, ir.Usual), Passes: []string{"default<O1>"}, Corpus: []string{source}, Generators: []Generator{g}, Batches: 1})
		if totals := s.Generators[string(g)]; totals == nil || totals.Checked < 5 {
			t.Errorf("%s: %+v", g, totals)
		}
	}
}

func TestAResumedCampaignReducesWhatWasLeft(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	c := Campaign{
		Subject: cases.Builtin(t, "speculate-division"), Passes: []string{"simplifycfg"}, Time: time.Hour, Seed: new(uint64(1)), Out: t.TempDir(),
		Oracle: check.Options{Inputs: 8}, Observer: &listener{onFinding: func(*reports.Finding) { stop() }},
	}
	if _, err := c.Run(ctx); err != nil {
		t.Fatal(err)
	}
	left, err := reports.Read(c.Out)
	if err != nil || len(left.Findings) == 0 || left.Findings[0].IsReduced() {
		t.Fatal(left, err)
	}
	c.Batches, c.TriageShare, c.Observer = 1, 1, nil
	mustRun(t, c)
	after, err := reports.Read(c.Out)
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range after.Findings {
		if !f.IsReduced() && slices.ContainsFunc(left.Findings, func(old *reports.Finding) bool { return old.ID == f.ID }) {
			t.Errorf("%s is still unreduced", f.ID)
		}
	}
}

func TestTheProgramsThatShipAreSmallAndValid(t *testing.T) {
	names, _ := fs.Glob(corpus.Start(), "*")
	bytes := 0
	for i, name := range names {
		packed, _ := fs.ReadFile(corpus.Start(), name)
		if bytes += len(packed); i%16 == 0 || testenv.Full() {
			text, err := (&run{}).read(backlog{name: name, shipped: true})
			if err != nil {
				t.Fatal(name, err)
			}
			cases.Read(t, string(text))
		}
	}
	if len(names) == 0 || bytes > mostShipped {
		t.Errorf("%d files have %d bytes", len(names), bytes)
	}
}
