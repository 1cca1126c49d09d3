package llvm

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/irrefute/irrefute/internal/proc"
)

// Cause is why a tool failed.
type Cause uint8

// The causes.
const (
	Crashed     Cause = iota // it died on valid input
	Hung                     // it outran its time limit on valid input
	Outgrew                  // it ran out of memory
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
	// Refusals has the line that says why, for each function that a backend declined by name.
	Refusals map[string]string
}

func (f *Failure) Error() string { return f.Message }

var (
	// A backend that declines something in good order writes an error, which names a function if it can, and goes on.
	diagnostic = regexp.MustCompile(`(?m)^(?:\S+ )?error: .*in function .*`)
	declining  = regexp.MustCompile(`(?im)^(?:LLVM ERROR|(?:\S+ )?error): .*(?:not (?:yet |currently )?(?:supported|implemented)|unsupported|no libcall available|` +
		`is already defined|exponent does not match|inline asm|invalid usage of the XADD).*`)
	// These are the refusals for which llc aborts, as it does on a fault of its own. GlobalISel is known to be incomplete.
	aborting = regexp.MustCompile(`(?im)^LLVM ERROR: (?:unable to (?:legalize|translate|lower|map) |cannot select: (?:%|G_)|unable to allocate function|` +
		`unsupported (?:calling convention|dynamic stack allocation|atomic operation|signed division)|invalid usage of the XADD|branch target out of insn range|` +
		`.*(?:(?:is|are) not (?:currently )?(?:supported|available) (?:on|for|in|with|by)|(?:target|ABI) (?:does ?n[o']t|cannot) support|only supported (?:on|for|in|with)|` +
		`marked musttail|exponent does not match|lower than the Zvl)).*`)
	bisectLine = regexp.MustCompile(`(?m)^BISECT: .*\n`)
	invalid    = regexp.MustCompile(`error: |LLVM ERROR|Broken (?:module|function) found`)
	blame      = regexp.MustCompile(`(?:[Ii]n function:? |on function ['"]@?)([^\s'")]+)`)
	notable    = regexp.MustCompile(`(?im)^.*(?:error|assertion|unreachable executed|unknown|invalid).*$`)
	ignored    = regexp.MustCompile(`(?m)^'\+?(.+)' is not a recognized (?:processor|feature) for this target`)
	starved    = regexp.MustCompile(`(?m)^(?:LLVM ERROR|fatal error)(?:: runtime)?: out of memory`)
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
		// Where it was stopped differs from run to run.
		f.Cause, f.Message, f.Log = Hung, inv.Tool+" did not finish in "+limit.Round(time.Second).String(), ""
		return f
	case inv.Tool == "llc" && refusal(r) != "" && f.Suspects != nil:
		f.Cause, f.Message, f.Refusals = Unsupported, refusal(r), refusals(f.Log)
		return f
	}

	if !t.accepted.has(inv) {
		empty, err := t.start(ctx, inv, nil, limit)
		if err != nil {
			return err
		}
		if empty.Exit > 0 && len(empty.Stderr) > 0 || bytes.Contains(empty.Stderr, []byte("LLVM ERROR")) {
			f.Cause, f.Message = BadUsage, headline(empty.Stderr)
			return f
		}
		t.accepted.add(inv)
	}
	if !pastVerifier(inv, r.Stderr) {
		verified, err := t.start(ctx, Invocation{"opt", []string{"-passes=verify", "-disable-output"}}, module, limit)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err == nil && !verified.OK() && invalid.Match(verified.Stderr) {
			first, _, _ := bytes.Cut(verified.Stderr, []byte("\n"))
			f.Cause, f.Message = Rejected, t.String()+" rejects the input: "+withoutPlace(string(first))
			return f
		}
	}
	switch {
	case inv.Tool == "llc" && refusal(r) != "":
		f.Cause, f.Message = Unsupported, refusal(r)
	case starved.Match(r.Stderr):
		f.Cause, f.Message = Outgrew, fmt.Sprintf("%s outgrew %d MB: %s", inv.Tool, toolMemory(ctx, limit)>>20, starved.Find(r.Stderr))
	}
	return f
}

// refusal returns the line in which llc declined its input, or "" if it crashed. Words alone do not
// tell: it must also have ended as it does on a refusal, or have named the function before it went on to crash.
func refusal(r *proc.Result) string {
	line := diagnostic.Find(r.Stderr)
	switch {
	case line != nil || bytes.Contains(r.Stderr, []byte("Assertion")) || bytes.Contains(r.Stderr, []byte("UNREACHABLE")):
	case r.Exit == 1 && !bytes.Contains(r.Stderr, []byte("Stack dump")) && declining.Match(r.Stderr):
		line = declining.Find(r.Stderr)
	case r.Exit == 1 || r.Signal == syscall.SIGABRT:
		line = aborting.Find(r.Stderr)
	}
	return string(bytes.TrimSpace(line))
}

// ignoredArgument returns the warning that a processor or a feature which the
// arguments name does not exist, if there is one. A function's attributes may name others.
func ignoredArgument(inv Invocation, log []byte) string {
	for _, match := range ignored.FindAllSubmatch(log, -1) {
		names := func(arg string) bool {
			return slices.Contains(strings.FieldsFunc(arg, func(r rune) bool { return strings.ContainsRune("=,+", r) }), string(match[1]))
		}
		if slices.ContainsFunc(inv.Args, names) {
			return string(match[0])
		}
	}
	return ""
}

func refusals(log string) map[string]string {
	reasons := map[string]string{}
	for line := range strings.Lines(log) {
		if match := blame.FindStringSubmatch(line); match != nil && (diagnostic.MatchString(line) || aborting.MatchString(line)) && reasons[match[1]] == "" {
			reasons[match[1]] = strings.TrimSpace(line)
		}
	}
	return reasons
}

// pastVerifier reports whether a tool's log shows that it found its input valid:
// both verify it before they run a pass, unless they are told not to.
func pastVerifier(inv Invocation, log []byte) bool {
	return passing.Match(log) && !slices.ContainsFunc(inv.Args, func(arg string) bool { return strings.Contains(arg, "disable-verify") })
}

// invocations remembers those whose arguments a tool has lately taken. The zero value is empty.
type invocations struct {
	mu     sync.Mutex
	latest []Invocation
}

func (s *invocations) has(inv Invocation) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.ContainsFunc(s.latest, func(other Invocation) bool { return other.Tool == inv.Tool && slices.Equal(other.Args, inv.Args) })
}

func (s *invocations) add(inv Invocation) {
	const most = 256
	s.mu.Lock()
	defer s.mu.Unlock()
	s.latest = append(s.latest[max(len(s.latest)-most, 0):], inv)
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

// withoutPlace drops a position in text that the user never saw.
func withoutPlace(message string) string {
	if _, cause, ok := strings.Cut(message, "error: "); ok {
		return cause
	}
	return message
}
