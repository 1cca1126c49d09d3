package syntax

import (
	"fmt"
	"regexp"
	"strings"
)

// line is the tokens of one logical line: a line that ends in a comma, && or
// || runs on into the next.
type line struct {
	number int
	tokens []string
}

var (
	tokenPattern = regexp.MustCompile(`^(?:` +
		`[us](?:>>|[<>]=?)` +
		`|[%@][\w.]+` +
		`|0x[[:xdigit:]]+|\d+(?:\.\d+(?:[eE][-+]?\d+)?)?` +
		`|[A-Za-z_]\w*\??` +
		`|"[^"]*"` +
		`|=>|<<|>>|[=!<>]=|&&|\|\||[-+*/%&|^~!<>=,()\[\]{}])`)
	headingPattern = regexp.MustCompile(`^(family|rule|lemma)(?:\s+([^;]*?))?\s*(?:;.*)?$`)
	namePattern    = regexp.MustCompile(`^\w[\w./-]*$`)
)

// scan splits a file into logical lines, without comments or empty lines.
func scan(file, src string) ([]line, error) {
	var lines []line
	runsOn := false
	number := 0
	for text := range strings.Lines(strings.TrimPrefix(src, "\uFEFF")) {
		number++
		tokens, err := scanLine(strings.TrimSpace(text))
		if err != nil {
			return nil, &Error{file, number, err.Error()}
		}
		if len(tokens) == 0 {
			continue
		}
		if !runsOn {
			lines = append(lines, line{number: number})
		}
		last := &lines[len(lines)-1]
		if last.tokens = append(last.tokens, tokens...); len(last.tokens) > maxTokens {
			return nil, &Error{file, last.number, errLongLine.Error()}
		}
		end := tokens[len(tokens)-1]
		runsOn = end == "," || end == "&&" || end == "||"
	}
	return lines, nil
}

var errLongLine = fmt.Errorf("a line may hold at most %d tokens", maxTokens)

func scanLine(text string) ([]string, error) {
	// Names of rules and families may hold hyphens, so they are not scanned.
	if m := headingPattern.FindStringSubmatch(text); m != nil {
		if !namePattern.MatchString(m[2]) {
			return nil, fmt.Errorf("%s needs a name made of letters, digits and - _ . /", m[1])
		}
		return m[1:], nil
	}
	var tokens []string
	for text != "" && text[0] != ';' {
		token := tokenPattern.FindString(text)
		switch {
		case token == "" && text[0] == '"':
			return nil, fmt.Errorf("the string %.20s… has no closing quote", text)
		case token == "":
			return nil, fmt.Errorf("unexpected character %.1q", text)
		case len(tokens) == maxTokens:
			return nil, errLongLine
		}
		tokens = append(tokens, token)
		text = strings.TrimLeft(text[len(token):], " \t")
	}
	return tokens, nil
}

func isWord(token string) bool {
	return token != "" && precedence(token) == 0 &&
		(token[0] == '_' || 'a' <= token[0]|0x20 && token[0]|0x20 <= 'z')
}

func isNumber(token string) bool { return token != "" && '0' <= token[0] && token[0] <= '9' }

func hasSigil(token string, sigil byte) bool { return len(token) > 1 && token[0] == sigil }
