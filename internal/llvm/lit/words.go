package lit

import (
	"errors"
	"regexp"
	"slices"
	"strings"
)

// command is one program of a line.
type command struct {
	name string
	// args are its options. One whose value was the next word has been joined to that.
	args          []string
	input, output string
	// piped is set if its output goes to the next command.
	piped bool
}

func (c command) readsPipe() bool { return c.input == "" || c.input == "-" }

// passesOn reports whether the command's output means what its input does.
func (c command) passesOn() bool {
	return slices.Contains([]string{"llvm-as", "llvm-dis", "cat"}, c.name)
}

var (
	token  = regexp.MustCompile(`^\s*(?:(\|\||&&|[|;<]|\d?>>?(?:&\d)?|&>)|((?:[^\s|&;<>'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+))`)
	quoted = regexp.MustCompile(`\\(.)|'([^']*)'|"((?:[^"\\]|\\.)*)"`)
	// separate options may have their value in the next word.
	separate = regexp.MustCompile(`^--?(o|p|passes|mtriple|mcpu|mattr|march|target-abi|relocation-model|filetype|data-layout|pass-remarks\S*|debug-only|stop-after)$`)
)

// split reads a line as a shell would, but expands nothing.
func split(line string) (commands []command, err error) {
	var c command
	redirect := ""
	for strings.TrimSpace(line) != "" {
		match := token.FindStringSubmatch(line)
		if match == nil {
			return nil, errors.New("it is not a plain pipeline of commands")
		}
		line = line[len(match[0]):]
		switch operator, word := match[1], quoted.ReplaceAllString(match[2], "$1$2$3"); {
		case operator == "|" || operator == "||" || operator == "&&" || operator == ";":
			c.piped = operator == "|"
			commands, c = append(commands, c), command{}
		case strings.Contains(operator, ">&"):
		case operator != "":
			redirect = operator
		case redirect != "":
			c.redirect(redirect, word)
			redirect = ""
		default:
			c.add(word)
		}
	}
	return append(commands, c), nil
}

func (c *command) redirect(operator, file string) {
	switch operator {
	case "<":
		c.input = file
	case ">", "1>", "&>":
		c.output = file
	}
}

func (c *command) add(word string) {
	last := len(c.args) - 1
	switch {
	case c.name == "":
		c.name = word
	case last >= 0 && separate.MatchString(c.args[last]) && !strings.Contains(c.args[last], "="):
		c.args[last] += "=" + word
	case c.name != "not" && (word == "-" || !strings.HasPrefix(word, "-")):
		c.input += word // Two of them name no file that is known.
	default:
		c.args = append(c.args, word)
	}
	if last = len(c.args) - 1; last >= 0 && strings.HasPrefix(c.args[last], "-o=") && c.args[last] != "-o=-" {
		c.output = c.args[last][len("-o="):]
	}
}
