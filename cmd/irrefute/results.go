package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/text"
	"github.com/irrefute/irrefute/ir"
)

// resultPrinter prints results for a person or a script, and counts them.
type resultPrinter struct {
	subject string
	json    *json.Encoder // nil for a person

	verdicts                   map[check.Verdict]int
	total, checked, unreadable int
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

func (p *resultPrinter) print(file string, r check.Result) error {
	p.verdicts[r.Verdict]++
	p.total++
	if r.Checked() || r.Verdict == check.Tested {
		p.checked++
	}
	if p.json != nil {
		return p.json.Encode(struct {
			File string `json:"file"`
			check.Result
			Subject string `json:"subject"`
		}{file, r, p.subject})
	}
	lines := fmt.Sprintf("%s: %s: %s\n", file, symbol(r.Function), verdictLine(r))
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
	switch {
	case p.total == 0 && p.unreadable == 0:
		fmt.Fprintf(os.Stderr, "%s: no externally visible function to check\n", p.subject)
	case p.total > 0 && p.json == nil:
		fmt.Printf("%s: %s: %s\n", p.subject, text.Count(p.total, "function"), verdictCounts(p.verdicts))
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
