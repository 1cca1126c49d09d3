package llvm

import (
	"bytes"
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/irrefute/irrefute/internal/proc"
)

// Cause is why a tool failed.
type Cause uint8

// The causes.
const (
	Crashed     Cause = iota // it died on valid input
	Hung                     // it outran its time limit on valid input
	Rejected                 // its reader or verifier refused the input
	Unsupported              // it said that it cannot compile some construct
	BadUsage                 // it refused its arguments
)

// Failure is a run of a tool that gave no output.
type Failure struct {
	Cause    Cause
	Message  string   // one line
	Log      string   // its standard error
	Suspects []string // the functions that the log blames
}

func (f *Failure) Error() string { return f.Message }

var (
	// A backend's diagnostic names a function; a refusal that is only a fatal error says so in words.
	refusal = regexp.MustCompile(`(?im)^(?:\S+ )?error: .*in function |` +
		`^(?:LLVM ERROR|(?:\S+ )?error): .*(?:not (?:yet |currently )?(?:supported|implemented)|unsupported|` +
		`(?:does ?n[o']t|don't|cannot|can't) support|only (?:\w+ )*supported|supports only|is not available|` +
		`unable to (?:legalize|translate|lower|map)|cannot select: (?:%|G_)|invalid usage|out of (?:insn )?range|inline asm)`)
	bisectLine = regexp.MustCompile(`(?m)^BISECT: .*\n`)
	invalid    = regexp.MustCompile(`error: |Broken (?:module|function) found`)
	blame      = regexp.MustCompile(`(?:[Ii]n function:? |on function ['"]@?)([^\s'")]+)`)
	notable    = regexp.MustCompile(`(?im)^.*(?:error|assertion|unreachable executed|unknown|invalid).*$`)
	passing    = regexp.MustCompile(`Running pass ['"]([^'"]+)['"]`)
)

// diagnose finds the cause by experiment where it can, since messages vary
// with the release: bad arguments fail on an empty module too, and bad input
// fails when it is only verified.
func (t *Toolchain) diagnose(ctx context.Context, inv Invocation, module []byte, limit time.Duration, r *proc.Result) error {
	// The list of passes that bisecting asks for must not make one crash look like another.
	r.Stderr = bisectLine.ReplaceAll(r.Stderr, nil)
	f := &Failure{Cause: Crashed, Message: inv.Tool + " " + r.Status(), Log: string(r.Stderr)}
	if line := headline(r.Stderr); line != "" {
		f.Message += ": " + line
	}
	for _, match := range blame.FindAllStringSubmatch(f.Log, -1) {
		if !slices.Contains(f.Suspects, match[1]) {
			f.Suspects = append(f.Suspects, match[1])
		}
	}
	switch {
	case r.TimedOut:
		f.Cause, f.Message = Hung, inv.Tool+" did not finish in "+limit.Round(time.Second).String()
		return f
	case inv.Tool == "llc" && refusal.Match(r.Stderr) && f.Suspects != nil:
		f.Cause, f.Message = Unsupported, string(lineAround(r.Stderr, refusal))
		return f
	}

	empty, err := t.start(ctx, inv, nil, limit)
	if err != nil {
		return err
	}
	if empty.Exit > 0 && len(empty.Stderr) > 0 || bytes.Contains(empty.Stderr, []byte("LLVM ERROR")) {
		f.Cause, f.Message = BadUsage, headline(empty.Stderr)
		return f
	}
	verified, err := t.start(ctx, Invocation{"opt", []string{"-passes=verify", "-disable-output"}}, module, limit)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err == nil && !verified.OK() && invalid.Match(verified.Stderr):
		first, _, _ := bytes.Cut(verified.Stderr, []byte("\n"))
		f.Cause, f.Message = Rejected, t.String()+" rejects the input: "+withoutPlace(string(first))
	case inv.Tool == "llc" && refusal.Match(r.Stderr):
		f.Cause, f.Message = Unsupported, string(lineAround(r.Stderr, refusal))
	}
	return f
}

// headline picks the line of a log that says most.
func headline(log []byte) string {
	line := notable.Find(log)
	if passes := passing.FindAllSubmatch(log, -1); line == nil && passes != nil {
		return "in pass " + string(passes[len(passes)-1][1])
	}
	if line == nil {
		line, _, _ = bytes.Cut(log, []byte("\n"))
	}
	const longest = 300
	return strings.TrimSpace(string(line[:min(len(line), longest)]))
}

func lineAround(log []byte, pattern *regexp.Regexp) []byte {
	line, _, _ := bytes.Cut(log[pattern.FindIndex(log)[0]:], []byte("\n"))
	return bytes.TrimSpace(line)
}

// withoutPlace drops a position in text that the user never saw.
func withoutPlace(message string) string {
	if _, cause, ok := strings.Cut(message, "error: "); ok {
		return cause
	}
	return message
}
