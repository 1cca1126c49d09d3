package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/ordered"
	"github.com/irrefute/irrefute/internal/text"
	"github.com/irrefute/irrefute/reports"
)

// readStores names on standard error whatever it has to skip.
func readStores(dirs ...string) (*reports.Contents, error) {
	contents, err := reports.Read(dirs...)
	if err != nil {
		return nil, err
	}
	for _, skipped := range contents.Skipped {
		complain(fmt.Errorf("skipping %w", skipped))
	}
	return contents, nil
}

// refusal is the status for contents that held something damaged, or of a newer format: the answer is then not whole.
func refusal(contents *reports.Contents) status {
	if contents.Skipped != nil {
		return statusUsage
	}
	return statusOK
}

type reportCmd struct {
	Dirs   []string `arg:"" name:"dir" help:"Folders that fuzz or triage wrote to."`
	Out    string   `placeholder:"DIR" help:"Where to write report.md and report.html. Default: the first folder."`
	JSON   bool     `name:"json" help:"Print a JSON object for each group."`
	Accept string   `placeholder:"FILE" help:"Add the reduced findings of the new groups to this known-issues file."`
	newsFlags
}

func (cmd *reportCmd) Run() error {
	known, err := cmd.issues()
	if err != nil {
		return err
	}
	contents, err := readStores(cmd.Dirs...)
	if err != nil {
		return err
	}
	report, out := contents.Report(known), cmp.Or(cmd.Out, cmd.Dirs[0])
	if cmd.Out == "" && reports.IsFinding(out) {
		out = "." // a finding has a report.md of its own
	}
	page, err := report.HTML()
	markdownPath, pagePath := filepath.Join(out, "report.md"), filepath.Join(out, "report.html")
	if err := errors.Join(err, os.MkdirAll(out, 0o777), os.WriteFile(markdownPath, report.Markdown(), 0o666), os.WriteFile(pagePath, page, 0o666)); err != nil {
		return err
	}
	for _, g := range report.Groups {
		if err := cmd.print(g); err != nil {
			return err
		}
	}
	fmt.Fprintf(os.Stderr, "%s\nwrote %s and %s\n", report.Headline(), markdownPath, pagePath)
	for _, warning := range report.Warnings()[:len(report.Warnings())-len(report.Damaged)] {
		note(warning)
	}
	if cmd.Accept != "" {
		accepted, err := report.Accept(cmd.Accept)
		if err != nil {
			return err
		}
		note(fmt.Sprintf("added %s to %s", text.Count(accepted, "group"), cmd.Accept))
	}
	if report.New(cmd.FailOn) > 0 {
		return max(statusFinding, refusal(contents))
	}
	return refusal(contents)
}

func (cmd *reportCmd) print(g *reports.Group) error {
	lead, issue := g.Lead(), cmp.Or(g.Known, &reports.Issue{})
	if !cmd.JSON {
		title := lead.Title()
		if !lead.IsReduced() {
			title += "; not yet reduced"
		}
		_, err := fmt.Println(text.Printable(fmt.Sprintf("%5d× %-8s %-6s %s\n       %s  %v", g.Count(), g.Status(), lead.Severity(), title, lead.Dir, cmp.Or(issue.Name, lead.GroupedBy().String()))))
		return err
	}
	var ids []string
	for _, f := range g.Findings {
		ids = append(ids, f.ID)
	}
	return jsonLines().Encode(struct {
		Title     string            `json:"title"`
		Verdict   check.Verdict     `json:"verdict"`
		Status    string            `json:"status"`
		Known     string            `json:"known,omitempty"`
		Severity  reports.Severity  `json:"severity"`
		Reduced   bool              `json:"reduced"`
		Count     int               `json:"count"`
		Signature reports.Signature `json:"signature"`
		Dir       string            `json:"dir"`
		Findings  []string          `json:"findings"`
	}{lead.Title(), lead.Verdict, g.Status(), issue.Name, lead.Severity(), lead.IsReduced(), g.Count(), lead.GroupedBy(), lead.Dir, ids})
}

type replayCmd struct {
	Dirs []string `arg:"" name:"dir" help:"Findings, or folders that fuzz or triage wrote to. Each runs on the subject that it was found with, unless one is named."`
	JSON bool     `name:"json" help:"Print one JSON object a line."`
	knownFlag
	subjectFlags
	oracleFlags
	jobsFlag
}

// replayed is what became of one finding.
type replayed struct {
	ID    string        `json:"id"`
	Dir   string        `json:"dir"`
	Title string        `json:"title"`
	State reports.State `json:"state"`
	Known bool          `json:"known,omitempty"`
	check.Result
	Subject string `json:"subject"`
	err     error
}

func (cmd *replayCmd) Run(ctx context.Context) error {
	known, err := reports.ReadIssues(cmd.Known)
	if err != nil {
		return err
	}
	contents, err := readStores(cmd.Dirs...)
	if err != nil {
		return err
	}
	subjectFor, err := cmd.subjects(ctx)
	if err != nil {
		return err
	}
	exit, states := refusal(contents), map[reports.State]int{}
	for r := range ordered.Map(contents.Findings, int(cmd.Jobs), func(f *reports.Finding) replayed {
		r := replayed{ID: f.ID, Dir: f.Dir, Title: f.Title(), Known: known.Explaining(f) != nil, Subject: f.Subject}
		subject, err := subjectFor(f)
		if r.err = err; err == nil {
			r.Subject = subject.Name()
			r.State, r.Result, r.err = f.Replay(ctx, subject, cmd.plainOracle())
		}
		return r
	}) {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if r.err != nil {
			complain(fmt.Errorf("skipping %s: %w", r.Dir, r.err))
			r.State, r.Verdict, r.Reason = reports.Undecided, check.Unknown, r.err.Error()
			if !cmd.chosen() { // Another build may lack the finding's pass or option.
				exit = statusUsage
			}
		}
		if states[r.State]++; r.State == reports.Failing && !r.Known {
			exit = max(exit, statusFinding)
		}
		if err := cmd.print(r); err != nil {
			return err
		}
	}
	fmt.Fprintf(os.Stderr, "%d failing, %d fixed, %d undecided\n", states[reports.Failing], states[reports.Fixed], states[reports.Undecided])
	return exit
}

// subjects returns what gives each finding its subject: the one that is named, or else its own.
func (f subjectFlags) subjects(ctx context.Context) (func(*reports.Finding) (check.Subject, error), error) {
	if !f.chosen() {
		return reports.OwnSubjects(context.WithoutCancel(ctx)), nil
	}
	subject, err := f.subject(ctx)
	return func(*reports.Finding) (check.Subject, error) { return subject, nil }, err
}

func (cmd *replayCmd) print(r replayed) error {
	if cmd.JSON {
		return jsonLines().Encode(r)
	}
	state := map[reports.State]string{reports.Failing: "still fails", reports.Fixed: "fixed", reports.Undecided: "undecided"}[r.State]
	_, err := fmt.Println(text.Printable(fmt.Sprintf("%s: %s with %s (%s): %s", r.Dir, state, r.Subject, verdictLine(r.Result), r.Title)))
	return err
}
