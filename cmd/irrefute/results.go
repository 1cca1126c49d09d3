package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/text"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/reports"
)

// resultPrinter prints results for a person or a script, and counts them.
type resultPrinter struct {
	subject string
	json    *json.Encoder // nil for a person

	verdicts                   map[check.Verdict]int
	total, checked, unreadable int
	// followed and skipped count RUN lines.
	followed, skipped int
	// explain, unless nil, returns the known issue that a finding is.
	explain func(started, check.Result) *reports.Issue
	// apart has a line for each result that a known issue or the baseline accounts for. The counts leave those out.
	apart []string
}

func newResultPrinter(subject string, asJSON bool) *resultPrinter {
	p := &resultPrinter{subject: subject, verdicts: map[check.Verdict]int{}}
	if asJSON {
		p.json = jsonLines()
	}
	return p
}

func jsonLines() *json.Encoder {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	return encoder
}

// printFile prints what a file, or one of its RUN lines, gave.
func (p *resultPrinter) printFile(file started) error {
	if file.err != nil {
		complain(file.err)
		p.unreadable++
	}
	switch {
	case file.skipped != "":
		note(file.skipped)
		p.skipped += min(file.line, 1)
	case file.results != nil:
		p.followed += min(file.line, 1)
		for r := range file.results {
			if err := p.print(file, r); err != nil {
				return err
			}
		}
	}
	return nil
}

// resultRecord is a line of JSON.
type resultRecord struct {
	File string `json:"file"`
	// Run is the number of a RUN line, which asked for the experiment.
	Run int `json:"run,omitempty"`
	*check.Experiment
	check.Result
	Known   string `json:"known,omitempty"`
	Subject string `json:"subject"`
}

func (p *resultPrinter) print(file started, r check.Result) error {
	record, place := resultRecord{File: file.path, Run: file.line, Result: r, Subject: p.subject}, file.path
	if file.line != 0 {
		record.Experiment, place = &file.experiment, fmt.Sprintf("%s:%d", file.path, file.line)
	}
	lines := fmt.Sprintf("%s: %s: %s\n", place, symbol(r.Function), verdictLine(r))
	if r.Baseline == "" && p.explain != nil {
		if issue := p.explain(file, r); issue != nil {
			record.Known = issue.Name
		}
	}
	switch {
	case r.Baseline != "":
		p.apart = append(p.apart, "also with the baseline, "+r.Baseline+": "+lines)
	case record.Known != "":
		p.apart = append(p.apart, "known as "+record.Known+": "+lines)
	default:
		p.verdicts[r.Verdict]++
		if p.total++; r.Checked() || r.Verdict == check.Tested {
			p.checked++
		}
	}
	if p.json != nil {
		return p.json.Encode(record)
	} else if r.Baseline+record.Known != "" {
		return nil
	}
	if r.Counterexample != nil {
		lines += text.Indent(r.Counterexample.String(), "  ")
	}
	if r.Fault != nil {
		lines += faultLines(r.Fault)
	}
	if r.Command != nil {
		lines += "  command: " + text.Command(r.Command) + "\n"
	}
	if r.Batched {
		lines += "  it shows only beside the file's other functions\n"
	}
	_, err := fmt.Print(text.Printable(lines))
	return err
}

func verdictLine(r check.Result) string {
	line := string(r.Verdict)
	switch {
	case r.Verdict == check.Tested:
		line += " on " + text.Count(int(r.Inputs), "input")
		if r.Blocks > 0 {
			line += fmt.Sprintf(", which ran %d of %s (%d%%)", r.BlocksRun, text.Count(r.Blocks, "block"), 100*r.BlocksRun/r.Blocks)
		}
	case r.Verdict == check.Suspect && r.Counterexample != nil:
		line += " (" + string(r.Counterexample.Check) + ")"
	case r.Counterexample != nil:
		return fmt.Sprintf("%s (%s)", line, r.Counterexample.Check)
	case r.Method != "":
		line += " (" + string(r.Method) + ")"
	}
	if r.Reason != "" {
		line += ": " + r.Reason
	}
	return line
}

func (p *resultPrinter) summarize() {
	if p.followed+p.skipped > 0 {
		note(fmt.Sprintf("followed %s, and skipped %d", text.Count(p.followed, "RUN line"), p.skipped))
	}
	total, counts := p.total+len(p.apart), verdictCounts(p.verdicts)
	if p.apart != nil {
		counts = strings.TrimPrefix(fmt.Sprintf("%s, %d listed apart", counts, len(p.apart)), ", ")
	}
	switch {
	case total == 0 && p.unreadable == 0:
		fmt.Fprintf(os.Stderr, "%s: no externally visible function to check\n", p.subject)
	case total > 0 && p.json == nil:
		fmt.Printf("%s%s: %s: %s\n", text.Printable(strings.Join(p.apart, "")), p.subject, text.Count(total, "function"), counts)
	}
}

func verdictCounts(counts map[check.Verdict]int) string {
	var parts []string
	for _, v := range check.Verdicts() {
		if counts[v] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[v], v))
		}
	}
	return strings.Join(parts, ", ")
}

func symbol(name string) string { return string(ir.AppendName([]byte{'@'}, name)) }
