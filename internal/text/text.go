// Package text prepares words for people and shells. What came from a user or
// a tool stays text: it cannot steer a terminal or run as a command.
package text

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// Count returns a number with a noun, such as "1 input" or "3 inputs".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Indent puts prefix before each line.
func Indent(s, prefix string) string {
	var b strings.Builder
	for line := range strings.Lines(s) {
		b.WriteString(prefix + line)
	}
	return b.String()
}

// Printable replaces control characters, other than newline and tab.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, s)
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// Command returns the words as a POSIX shell command.
func Command(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if !plainWord.MatchString(word) {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		quoted[i] = word
	}
	return strings.Join(quoted, " ")
}

var notInWord = regexp.MustCompile(`[^\w.+<>-]+`)

// Word makes one word of a phrase, with underscores for whatever is not a letter, a digit or one of . + - < >.
func Word(s string) string { return strings.Trim(notInWord.ReplaceAllString(s, "_"), "_") }
