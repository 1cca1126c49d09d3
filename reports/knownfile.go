package reports

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/corpus"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
)

// knownFormat is the version of known-issues file that is written. Format 1 has only lines with a signature.
const knownFormat = 2

// Shipped returns the issues that come with irrefute.
var Shipped = sync.OnceValues(func() (Issues, error) { return parseIssues("known-issues.txt", corpus.KnownIssues()) })

// ShippedName stands for the shipped issues where a path is expected.
const ShippedName = "shipped"

// WithShipped is ReadIssues with the shipped issues added.
func WithShipped(path string) (Issues, error) {
	own, err := ReadIssues(path)
	shipped, damage := Shipped()
	return slices.Concat(own, shipped), cmp.Or(err, damage)
}

// ReadIssues reads a known-issues file, or takes each finding in a folder for an issue. For an empty path there are none.
func ReadIssues(path string) (Issues, error) {
	if path == "" {
		return nil, nil
	} else if _, err := os.Stat(path); err != nil && path == ShippedName {
		return Shipped()
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return issuesIn(path)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return parseIssues(path, text)
}

func issuesIn(dir string) (issues Issues, err error) {
	contents, err := Read(dir)
	if err != nil {
		return nil, err
	}
	for _, g := range contents.Groups(nil) {
		for _, f := range g.Findings {
			issues = append(issues, Issue{Name: g.Lead().ID, Status: Accepted, Note: "in " + dir, reproducer: f})
		}
	}
	return issues, errors.Join(contents.Skipped...)
}

// entry is the line of JSON that describes a reproducer.
type entry struct {
	Verdict check.Verdict `json:"verdict"`
	Subject string        `json:"subject"`
	check.Experiment
	Function     string       `json:"function,omitempty"`
	Place        string       `json:"place"`
	Symptom      symptom      `json:"symptom"`
	Undef        bool         `json:"undef,omitempty"`
	WrongIn      []ir.Release `json:"wrong_in,omitempty"`
	RightIn      []ir.Release `json:"right_in,omitempty"`
	StockIsRight bool         `json:"stock_is_right,omitempty"`
}

// issueParser reads a file a line at a time.
type issueParser struct {
	issues Issues
	// open is the line of the issue whose reproducer is being read, or 0.
	open  int
	entry *entry
	// sides has the source and the output, and starts the lines that they begin at.
	sides  [2][]byte
	starts [2]int
}

// lineError is a mistake in a known-issues file.
type lineError struct {
	line int
	error
}

func parseIssues(path string, text []byte) (Issues, error) {
	var p issueParser
	var mistake *lineError
	for i, line := range strings.Split(string(bytes.TrimPrefix(text, []byte("\ufeff"))), "\n") {
		if mistake == nil {
			mistake = p.line(i+1, strings.TrimSpace(line))
		}
	}
	if mistake == nil {
		mistake = p.finish()
	}
	if mistake != nil {
		return nil, fmt.Errorf("%s:%d: %w", path, mistake.line, mistake.error)
	}
	return p.issues, nil
}

func (p *issueParser) line(number int, line string) *lineError {
	var err error
	switch words := strings.Fields(line); {
	case line == "" || line[0] == '#':
	case p.open != 0 && p.entry == nil && line[0] == '{':
		p.entry = &entry{Function: "f"}
		err = json.Unmarshal([]byte(line), p.entry)
	case p.entry != nil && (line[0] == '<' || line[0] == '>'):
		side := strings.IndexByte("<>", line[0])
		p.sides[side], p.starts[side] = append(append(p.sides[side], line[1:]...), '\n'), cmp.Or(p.starts[side], number)
	case len(words) >= 2 && words[0] == "format":
		if n, bad := strconv.Atoi(words[1]); bad != nil || n > knownFormat {
			err = fmt.Errorf("format %.20s is past %d: %w", words[1], knownFormat, ErrNewerFormat)
		}
	case len(words) >= 2 && (words[0] == string(Reported) || words[0] == string(Accepted)):
		if mistake := p.finish(); mistake != nil {
			return mistake
		}
		issue := Issue{Name: words[1], Status: Status(words[0]), Note: strings.Join(words[2:], " ")}
		if strings.Contains(issue.Name, ":") {
			err = issue.signature.UnmarshalText([]byte(issue.Name))
		} else {
			p.open = number
		}
		p.issues = append(p.issues, issue)
	default:
		err = fmt.Errorf("want %s or %s, then a name, then any note; or a line of the reproducer that follows those", Reported, Accepted)
	}
	if err != nil {
		return &lineError{number, err}
	}
	return nil
}

// finish gives the open issue its reproducer.
func (p *issueParser) finish() *lineError {
	defer func() { *p = issueParser{issues: p.issues} }()
	e := p.entry
	if p.open == 0 {
		return nil
	} else if e == nil || !e.Verdict.IsFinding() || p.sides[0] == nil {
		return &lineError{p.open, errors.New("this issue needs a reproducer, as 'irrefute report --accept' writes one")}
	}
	var modules [2]*ir.Module
	for i, text := range p.sides {
		var err error
		if text != nil {
			modules[i], err = asm.Parse("", text)
		}
		if mistake, ok := errors.AsType[*asm.Error](err); ok {
			return &lineError{p.starts[i] + mistake.Line - 1, errors.New(mistake.Cause)}
		} else if text != nil && (err != nil || modules[i].Function(e.Function) == nil) {
			return &lineError{p.starts[i], fmt.Errorf("this does not define @%s", e.Function)}
		}
	}
	f := &Finding{
		Verdict: e.Verdict, Subject: e.Subject, Experiment: e.Experiment, Signature: Signature{Verdict: e.Verdict, Place: e.Place},
		Counterexample: &check.Counterexample{Undef: e.Undef}, files: files{reducedFile: p.sides[0]},
		Triage: &Triage{Experiment: e.Experiment, Function: e.Function, WrongIn: e.WrongIn, RightIn: e.RightIn, StockIsRight: e.StockIsRight},
	}
	f.identify(modules[0], modules[1])
	f.identity.symptom, p.issues[len(p.issues)-1].reproducer = e.Symptom, f
	return nil
}

// digest tells one reduced case from another, however it is laid out.
func (f *Finding) digest() string {
	return fmt.Sprintf("%.4x", sha256.Sum256(bytes.Join(bytes.Fields(f.file(reducedFile)), nil)))
}

// appendIssue adds a reduced finding to the text of a known-issues file.
func appendIssue(file []byte, issue Issue) []byte {
	f, t := issue.reproducer, issue.reproducer.Triage
	e := entry{f.Verdict, f.Subject, t.Experiment, t.Function, f.Signature.Place, f.identity.symptom, f.needsUndef(), t.WrongIn, t.RightIn, t.StockIsRight}
	if e.Function == "f" {
		e.Function = ""
	}
	out := bytes.NewBuffer(fmt.Appendf(file, "\n%s\n", strings.Join(strings.Fields(fmt.Sprint(issue.Status, " ", issue.Name, " ", issue.Note)), " ")))
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(e) // It has only words and numbers.
	for i, name := range []fileName{reducedFile, outputFile} {
		for line := range strings.Lines(string(f.file(name))) {
			// A backend is given its own triple and layout.
			if line != "\n" && !strings.HasPrefix(line, "source_filename") && (e.Target == "" || !strings.HasPrefix(line, "target ")) {
				out.WriteString("<>"[i:i+1] + " " + line)
			}
		}
	}
	return out.Bytes()
}

// Accept adds the reduced findings of the new groups to a known-issues file, which need not exist. It returns how many groups those are.
func (r *Report) Accept(path string) (accepted int, err error) {
	old, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, err
	}
	listed, err := parseIssues(path, old)
	if err != nil {
		return 0, err
	}
	var added []byte
	for _, g := range r.Groups {
		before := len(listed)
		for _, f := range g.Findings {
			if issue := (Issue{Name: g.Lead().ID, Status: Accepted, Note: g.Lead().Title(), reproducer: f}); g.IsNew() && f.IsReduced() && f.hasEvidence() && listed.Explaining(f) == nil {
				added, listed = appendIssue(added, issue), append(listed, issue)
			}
		}
		accepted += min(len(listed)-before, 1)
	}
	if added == nil {
		return 0, nil
	} else if format := fmt.Sprintf("format %d\n", knownFormat); !bytes.Contains(old, []byte(format)) {
		added = append([]byte("\n"+format), added...)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return 0, err
	}
	_, err = file.Write(added)
	return accepted, errors.Join(err, file.Close())
}
