package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"golang.org/x/term"

	"github.com/irrefute/irrefute/check/prove"
	"github.com/irrefute/irrefute/combine/rules"
	"github.com/irrefute/irrefute/fuzz"
	"github.com/irrefute/irrefute/internal/text"
	"github.com/irrefute/irrefute/reports"
)

type fuzzCmd struct {
	Time        budget           `default:"1m" placeholder:"D" help:"How long to run. Default: ${default}."`
	Out         string           `default:"out" placeholder:"DIR" help:"The folder for findings. Default: ${default}."`
	Passes      []string         `sep:"none" placeholder:"P" help:"A pipeline to test (repeatable)."`
	Target      []string         `placeholder:"T" help:"A target to test (repeatable). With neither this nor --passes: the usual pipelines and every target."`
	OptArg      []string         `sep:"none" placeholder:"ARG" help:"Pass an argument on to opt (repeatable)."`
	LLCArg      []string         `name:"llc-arg" sep:"none" placeholder:"ARG" help:"Pass an argument on to llc, in place of random ones (repeatable)."`
	Corpus      []string         `sep:"none" placeholder:"FILE|DIR" help:"A .ll file to mutate, a folder of them, a source file or a compilation database (repeatable)."`
	Generator   []fuzz.Generator `enum:"random,near-miss,seeds,corpus,feedback,c,csmith,intrinsics,exhaustive" placeholder:"G" help:"Use only this source of programs (repeatable): ${enum}."`
	NoCoverage  bool             `help:"Do not watch which of LLVM's code the programs reach."`
	Seed        *uint64          `placeholder:"N" help:"Decides the programs. Default: resume what was stopped in DIR, else random."`
	Shard       fuzz.Shard       `placeholder:"I/N" help:"Do one of N disjoint parts of the campaign."`
	Batches     uint32           `placeholder:"N" help:"Stop after N batches."`
	TriageShare share            `default:"${triageShare}" placeholder:"F" help:"The most of the time to spend on triage. Default: ${default}."`
	SolverShare share            `default:"${solverShare}" placeholder:"F" help:"The most of the time to spend in the solver. Default: ${default}."`
	JSON        bool             `name:"json" help:"Print a JSON object for each finding, and a summary last."`
	newsFlags
	subjectFlags
	baselineFlag
	oracleFlags
	jobsFlag
}

// share is a fraction.
type share float64

func (s share) Validate() error {
	if s >= 0 && s <= 1 {
		return nil
	}
	return errors.New("must be from 0 to 1")
}

// knownFlag names issues that do not set the exit status.
type knownFlag struct {
	Known string `placeholder:"PATH" help:"Known issues, which do not set the exit status: a file of them, a folder of findings, or shipped."`
}

// newsFlags say what fails a campaign.
type newsFlags struct {
	knownFlag
	NoShippedKnown bool             `help:"Count the bugs of LLVM that irrefute ships as known issues as new."`
	FailOn         reports.Severity `placeholder:"LEVEL" help:"Exit with 1 only for a new group at least so grave: c, value, poison or crash. Default: crash."`
}

func (f newsFlags) issues() (reports.Issues, error) {
	if f.NoShippedKnown {
		return reports.ReadIssues(f.Known)
	}
	return reports.WithShipped(f.Known)
}

func (cmd *fuzzCmd) Run(ctx context.Context) error {
	var fired rules.Tally
	cmd.fired = fired.Add
	subject, err := cmd.subject(ctx)
	if err != nil {
		return err
	}
	known, err := cmd.issues()
	if err != nil {
		return err
	}
	oracle := cmd.plainOracle()
	if oracle.Baseline, err = cmd.baseline(ctx); err != nil {
		return err
	}
	view := &campaignView{json: cmd.JSON, known: known, total: time.Duration(cmd.Time), animate: term.IsTerminal(int(os.Stderr.Fd()))}
	summary, err := fuzz.Campaign{
		Subject: subject, Passes: cmd.Passes, Targets: cmd.Target, OptArgs: cmd.OptArg, LLCArgs: cmd.LLCArg,
		Corpus: cmd.Corpus, Generators: cmd.Generator, Blind: cmd.NoCoverage,
		Time: time.Duration(cmd.Time), Batches: int(cmd.Batches), Jobs: int(cmd.Jobs), Seed: cmd.Seed, Shard: cmd.Shard, Out: cmd.Out,
		Oracle: oracle, TriageShare: float64(cmd.TriageShare), SolverShare: float64(cmd.SolverShare),
		Known: known, FailOn: cmd.FailOn, Observer: view,
	}.Run(ctx)
	if summary != nil {
		err = errors.Join(err, prove.RecordFired(cmd.Out, fired.Counts()), view.summarize(summary, cmd.Out))
	}
	if err != nil && summary != nil {
		complain(err)
		return statusUsage
	}
	if err == nil && summary.Failing > 0 {
		return statusFinding
	}
	return err
}

// campaignView shows a campaign as it goes.
type campaignView struct {
	json, animate bool
	known         reports.Issues
	total         time.Duration
	lastLine      float64 // when progress was last printed, if it is not animated
}

func (v *campaignView) clear() {
	if v.animate {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
}

func (v *campaignView) Note(message string) {
	v.clear()
	fmt.Fprintln(os.Stderr, text.Printable(message))
}

func (v *campaignView) Finding(f *reports.Finding) {
	v.clear()
	// A reader that has gone away must not stop the campaign; the summary reports it.
	_ = printFinding(f, v.known, v.json)
}

func (v *campaignView) Progress(t reports.Totals) {
	line := fmt.Sprintf("%v/%v  %d generated  %d checked  %.0f/s  %s", time.Duration(t.Seconds)*time.Second, v.total,
		t.Generated, t.Checked, float64(t.Checked)/t.Seconds, text.Count(t.Findings, "finding"))
	if v.animate {
		fmt.Fprint(os.Stderr, "\r\x1b[K", line)
	} else if t.Seconds-v.lastLine >= min(max(2, v.lastLine/2), 60) {
		v.lastLine = t.Seconds
		fmt.Fprintln(os.Stderr, line)
	}
}

func (v *campaignView) summarize(s *fuzz.Summary, out string) error {
	v.clear()
	if v.json {
		return jsonLines().Encode(s)
	}
	percent := func(n, of int) float64 { return 100 * float64(n) / float64(max(of, 1)) }
	lines := fmt.Sprintf("%s, seed %d: %d functions generated and %d checked (%.1f%%) in %.0f s\n",
		s.Subject, s.Seed, s.Generated, s.Checked, percent(s.Checked, s.Generated), s.Seconds)
	if s.Generated > 0 {
		lines += "  " + verdictCounts(s.Verdicts) + "\n"
	}
	if s.Optimized > 0 {
		lines += fmt.Sprintf("  the optimizer changed %.1f%% of the %d that it was given\n", percent(s.Changed, s.Optimized), s.Optimized)
	}
	if whole := reports.WholeReach(s.Reach); whole.Blocks > 0 {
		lines += fmt.Sprintf("  it reached %d of the %d blocks of machine code that were watched\n", whole.Reached, whole.Blocks)
	}
	lines += "  " + text.Count(s.Findings, "finding")
	if s.Repeats > 0 {
		lines += " and " + text.Count(s.Repeats, "repeat")
	}
	if s.Groups > 0 {
		lines += fmt.Sprintf(" in %s, %d new; see them with: %s", text.Count(s.Groups, "group"), s.New, text.Command([]string{"irrefute", "report", out}))
	}
	_, err := fmt.Println(text.Printable(lines))
	return err
}
