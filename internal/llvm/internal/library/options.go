package library

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
)

// options are the arguments that belong to opt and llc themselves, by name. Each may differ from request to request.
type options map[string]string

var toolOptions = []string{
	"S", "o", "passes", "mtriple", "mcpu", "mattr", "data-layout", "aa-pipeline", "disable-output", "disable-verify", "verify-each",
	"disable-loop-unrolling", "strip-debug", "print-passes", "print-pipeline-passes", "version",
	"O", "filetype", "relocation-model", "code-model", "target-abi", "float-abi", "frame-pointer", "fp-contract", "asm-verbose",
}

// split returns the tool's own options, and the arguments for LLVM's parser, which hold for the life of a process.
func split(args []string) (own options, shared []string) {
	own = options{}
	for i := 0; i < len(args); i++ {
		name, value, joined := strings.Cut(strings.TrimLeft(args[i], "-"), "=")
		switch {
		case len(name) == 2 && name[0] == 'O':
			own["O"] = name[1:]
		case !strings.HasPrefix(args[i], "-") || !slices.Contains(toolOptions, name):
			shared = append(shared, args[i])
		case name == "o" && !joined:
			i++
		case name == "mattr" && own[name] != "":
			own[name] += "," + value
		default:
			own[name] = value
		}
	}
	return own, shared
}

// has reports whether a switch is on.
func (o options) has(name string) bool {
	value, given := o[name]
	return given && value != "false" && value != "0"
}

var machineInText = regexp.MustCompile(`^(?:target triple = |"target-(?:cpu|features)"=)"[^"]*"`)

// machine names all that a request is compiled for. Backends write their own choices,
// such as the least size of a jump table, into shared options, so a process keeps to one machine.
func (o options) machine(input []byte) []string {
	var named []string
	for _, start := range []string{"target triple", `"target-`} {
		for rest := input; ; rest = rest[1:] {
			i := bytes.Index(rest, []byte(start))
			if i < 0 {
				break
			}
			rest = rest[i:]
			named = append(named, string(machineInText.Find(rest)))
		}
	}
	slices.Sort(named)
	return append(slices.Compact(named), o["mtriple"], o["mcpu"], o["mattr"])
}

// Narrate is the argument that has each optional pass named in the log as it starts, and skips none.
const Narrate = "-opt-bisect-limit=-1"

// isReusable reports whether a process with these arguments does the same for each request. One that counts passes does not.
func isReusable(args []string) bool {
	return !slices.ContainsFunc(args, func(arg string) bool {
		return arg != Narrate && strings.Contains(arg, "bisect") || strings.Contains(arg, "debug-counter") || strings.Contains(arg, "-stop-") || strings.Contains(arg, "-start-")
	})
}
