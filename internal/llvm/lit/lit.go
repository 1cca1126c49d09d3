// Package lit reads the RUN lines of LLVM's tests, and says what each asks opt and llc to do with its file.
//
// A line may come from anybody's pull request, so it is only read, and never run. What
// is kept of it is a pipeline and options that load no code and name no file.
package lit

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Run is what one line does with the test's file.
type Run struct {
	Line int
	// Passes is empty if the line only compiles.
	Passes  string
	OptArgs []string
	// Compiles is set if it ends in llc.
	Compiles bool
	LLCArgs  []string
	// Skipped, unless empty, says why the line does not apply.
	Skipped string
}

// mostLine is the most bytes in a line with its continuations.
const mostLine = 1 << 16

var (
	runLine = regexp.MustCompile(`(?:^|[^\w-])RUN:(.*)`)
	// A condition is about what the build has, and one that lacks it refuses the command.
	condition = regexp.MustCompile(`%if\s[^%]*%\{|%\}`)
)

// Read returns a Run for each line, and more for a line that runs several tools side by side. It asks
// kinds only about options that it does not know itself.
func Read(text []byte, kinds func(tool string) Options) (runs []Run) {
	r := reader{kinds: kinds, files: map[string]Run{}}
	start, command := 0, ""
	for i, line := range strings.Split(string(text), "\n") {
		if !strings.Contains(line, "RUN:") || !runLine.MatchString(line) {
			continue
		}
		part, continues := strings.CutSuffix(strings.TrimSpace(runLine.FindStringSubmatch(line)[1]), `\`)
		if start = cmp.Or(start, i+1); len(command) <= mostLine {
			command += part + " "
		}
		if !continues {
			runs, start, command = append(runs, r.line(start, command)...), 0, ""
		}
	}
	if start != 0 {
		runs = append(runs, Run{Line: start, Skipped: "it ends in a backslash, and no line continues it"})
	}
	return runs
}

type reader struct {
	kinds func(tool string) Options
	// files says, of those that earlier lines wrote, how they came from the test's.
	files map[string]Run
}

func (r *reader) line(number int, text string) (runs []Run) {
	commands, err := split(condition.ReplaceAllString(text, " "))
	switch {
	case len(text) > mostLine:
		err = fmt.Errorf("it is longer than %d bytes", mostLine)
	case strings.Contains(text, "%else"):
		err = errors.New("it depends on a condition of lit's")
	}
	if err != nil {
		return []Run{{Line: number, Skipped: err.Error()}}
	}
	foreign := Run{Skipped: "its input is not the file as it stands"}
	piped, pending := foreign, false
	for _, c := range commands {
		out, isTool := r.command(c, piped)
		// What one tool hands to the next is checked as a part of that.
		if isTool && pending && c.readsPipe() {
			runs = runs[:len(runs)-1]
		}
		if out.Line = number; isTool {
			runs = append(runs, out)
		}
		pending = c.piped && (isTool || pending && c.passesOn())
		if !isTool && !c.passesOn() || out.Compiles {
			out = foreign
		}
		if piped = foreign; c.output != "" {
			r.files[c.output] = out
		} else if c.piped {
			piped = out
		}
	}
	for i, run := range runs {
		if run.Skipped == "" && run.Passes == "" && !run.Compiles {
			runs[i].Skipped = "it runs no pass"
		}
	}
	if runs == nil {
		return []Run{{Line: number, Skipped: "it runs neither opt nor llc"}}
	}
	return runs
}

// command returns what a command's output is, and whether it is opt or llc.
func (r *reader) command(c command, piped Run) (out Run, isTool bool) {
	if c.name == "not" {
		isTool = slices.Contains(c.args, "opt") || slices.Contains(c.args, "llc")
		return Run{Skipped: "it expects the tool to fail"}, isTool
	}
	switch from, known := r.files[c.input]; {
	case c.input == "%s":
	case c.readsPipe():
		out = piped
	case known:
		out = from
	default:
		out.Skipped = "its input is not the file as it stands"
	}
	if isTool = c.name == "opt" || c.name == "llc"; !isTool || out.Skipped != "" {
		return out, isTool
	}
	passes, args, err := vet(c.name, c.args, r.kinds)
	switch {
	case err != nil:
		out.Skipped = err.Error()
	case c.name == "llc":
		out.Compiles, out.LLCArgs = true, args
	default:
		if out.Passes != "" && passes != "" {
			passes = "module(" + out.Passes + "),module(" + passes + ")"
		}
		out.Passes = cmp.Or(passes, out.Passes)
		out.OptArgs = slices.Concat(out.OptArgs, slices.DeleteFunc(args, func(arg string) bool { return slices.Contains(out.OptArgs, arg) }))
	}
	return out, true
}
