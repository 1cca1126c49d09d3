package reports

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/irrefute/irrefute/check"
)

// knownFormat is the newest version of known-issues file that is read.
const knownFormat = 1

// Status is what has been done about a known issue.
type Status string

// The statuses.
const (
	Reported Status = "reported"
	Accepted Status = "accepted"
)

// Issue is a line of a known-issues file.
type Issue struct {
	Name      string
	Status    Status
	Signature Signature
	Note      string
}

// Issues are the groups that need not fail a nightly run.
type Issues []Issue

// ReadIssues reads a known-issues file; for an empty path there are none.
func ReadIssues(path string) (Issues, error) {
	if path == "" {
		return nil, nil
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return parseIssues(path, text)
}

func parseIssues(path string, text []byte) (Issues, error) {
	var issues Issues
	for i, line := range strings.Split(string(bytes.TrimPrefix(text, []byte("\ufeff"))), "\n") {
		words := strings.Fields(line)
		var err error
		switch {
		case len(words) == 0 || words[0][0] == '#':
		case len(words) >= 2 && words[0] == "format":
			if n, bad := strconv.Atoi(words[1]); bad != nil || n > knownFormat {
				err = fmt.Errorf("format %.20s is past %d: %w", words[1], knownFormat, ErrNewerFormat)
			}
		case len(words) >= 2 && (words[0] == string(Reported) || words[0] == string(Accepted)):
			issue := Issue{Status: Status(words[0]), Note: strings.Join(words[2:], " ")}
			err = issue.Signature.UnmarshalText([]byte(words[1]))
			issues = append(issues, issue)
		default:
			err = fmt.Errorf("want %s or %s, then a signature, then any note", Reported, Accepted)
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, i+1, err)
		}
	}
	return issues, nil
}

// Explain returns the known issue that a result is, or nil.
func (t *Triager) Explain(ctx context.Context, e check.Experiment, r check.Result) *Issue { return nil }

// Find returns the issue that a signature has the cause of, or nil.
func (issues Issues) Find(s Signature) *Issue {
	for i := range issues {
		if issues[i].Signature.SameCause(s) {
			return &issues[i]
		}
	}
	return nil
}
