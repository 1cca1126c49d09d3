package lit

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Options has the values that each of a tool's options may be given, for those that take a
// switch, a number or one of some words. One that takes any text could name a file, and is left out.
type Options map[string]*regexp.Regexp

var (
	helpLine  = regexp.MustCompile(`^\s+--?([\w.-]+)(?:\[?=<([^>]*)>\]?)?\s|^\s+=([\w.-]+)\s`)
	aSwitch   = regexp.MustCompile(`^(?i:|true|false|0|1)$`)
	aNumber   = regexp.MustCompile(`^-?\d[\w.]*$`)
	plainText = regexp.MustCompile(`^[\w+,.:-]*$`)
)

// ParseHelp reads what a tool prints for --help-hidden.
func ParseHelp(help []byte) Options {
	options, last, words := Options{}, "", ""
	for line := range strings.Lines(string(help)) {
		switch match := helpLine.FindStringSubmatch(line); {
		case match == nil:
		case match[3] != "":
			words += "|" + regexp.QuoteMeta(match[3])
			options[last] = regexp.MustCompile("^(?:" + words[1:] + ")$")
		default:
			last, words = match[1], ""
			if kind := match[2]; kind == "" || kind == "value" {
				options[last] = aSwitch
			} else if slices.Contains([]string{"int", "uint", "long", "ulong", "number"}, kind) {
				options[last] = aNumber
			}
		}
	}
	return options
}

func anyOf(names ...string) *regexp.Regexp {
	return regexp.MustCompile(`^(?:` + strings.Join(names, "|") + `)$`)
}

var (
	// machine options take text, which is never a file's name.
	machine = anyOf("mtriple|march|mcpu|mattr|target-abi|data-layout|aa-pipeline|relocation-model|code-model")
	// immaterial options say only how and where output is written, or what is reported and verified on the way.
	immaterial = anyOf(
		"S|o|f|disable-output|filetype|stats.*|debug.*|enable-debugify|pass-remarks.*|print.*|time-.*|.*verify-.*|asm-.*|show-.*|.*uselistorder",
		"module-summary|thinlto-bc|addrsig|.*-asm-syntax|.*-printing|.*-debug-hash|fast-isel-abort|fast-isel-report-on-fallback|no-integrated-as",
	)
	// reaching options and passes write a file of their own choice, read one, or start a program.
	reaching = regexp.MustCompile(`(?:^|-)(?:plugin|exec|view|dot|dump|save|write|export|import|output|out|file|filename|dir|directory|path|log|` +
		`trace|interactive|model|temps|profile|profiling|gcov|summary|graph|print|repro|replay|embed|instrumentor)s?(?:-|$)|^load`)
	// altering options and passes are meant to change what a program does.
	altering = regexp.MustCompile(`unsafe|-fp-math|fp-contract|(?:^|-)(?:assume-no|assume-closed|ignore|[atmn]san|hwasan|dfsan|tysan|rtsan|sancov|sanmd|pgo|memprof|` +
		`instrprof|instrument|coro|lower-invoke|forceattrs|force-attribute|bounds-checking|kcfi|statepoints|safepoints|lowertypetests|wholeprogramdevirt|` +
		`extract-blocks|pseudo-probe|trigger)(?:-|$)`)
	partial = anyOf("(?:stop|start)-(?:after|before)|run-pass|opt-bisect-limit")

	level     = regexp.MustCompile(`^O[0-3sz]$`)
	pipeline  = regexp.MustCompile(`^[\w<>(),;=-]+$`)
	passName  = regexp.MustCompile(`([\w-]+)(<[^>]*>)?`)
	printPass = regexp.MustCompile(`(^|[,(])print[\w-]*(?:<[^>]*>)?(?:,|$|(\)))`)
)

// vet returns the pipeline and the options that bear on a tool's output, or says why the tool cannot be given them.
func vet(tool string, given []string, kinds func(string) Options) (passes string, args []string, err error) {
	for _, arg := range given {
		name, value, _ := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		switch {
		case tool == "opt" && (name == "passes" || name == "p"):
			passes = value
		case tool == "opt" && level.MatchString(name):
			passes = "default<" + name + ">"
		case immaterial.MatchString(name):
		case level.MatchString(name) && value == "", machine.MatchString(name) && plainText.MatchString(value):
			args = append(args, "-"+strings.TrimLeft(arg, "-"))
		case partial.MatchString(name):
			return "", nil, fmt.Errorf("-%s runs only a part of the compiler", name)
		case altering.MatchString(name):
			return "", nil, fmt.Errorf("-%s lets the compiler change what a program does", name)
		case reaching.MatchString(name):
			return "", nil, fmt.Errorf("-%s could load code or name a file", name)
		case kinds(tool)[name] == nil || !kinds(tool)[name].MatchString(value):
			return "", nil, fmt.Errorf("%s is not a switch or a number that %s lists, so it could name a file", arg, tool)
		default:
			args = append(args, "-"+strings.TrimLeft(arg, "-"))
		}
	}
	passes, err = vetPasses(strings.Join(strings.Fields(passes), ""))
	return passes, args, err
}

func vetPasses(passes string) (string, error) {
	for printPass.MatchString(passes) {
		passes = printPass.ReplaceAllString(passes, "$1$2")
		passes = strings.TrimSuffix(strings.ReplaceAll(passes, ",)", ")"), ",")
	}
	if passes != "" && !pipeline.MatchString(passes) {
		return "", fmt.Errorf("the pipeline %s could name a file", passes)
	}
	for _, match := range passName.FindAllStringSubmatch(passes, -1) {
		switch name, parameters := match[1], match[2]; {
		case altering.MatchString(name):
			return "", fmt.Errorf("the pass %s is meant to change what a program does", name)
		case reaching.MatchString(name) && !strings.HasPrefix(name, "load-store") || strings.Contains(strings.ReplaceAll(parameters, "profile", ""), "file"):
			return "", fmt.Errorf("the pass %s could read or write a file", name)
		}
	}
	return passes, nil
}
