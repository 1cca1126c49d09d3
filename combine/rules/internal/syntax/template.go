package syntax

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// variant is a rule's lines under one choice from each of its `for` lines.
type variant struct {
	suffix string
	lines  []line
}

// expand gives the variants of a rule's body: one for each combination of the
// choices on its `for` lines.
func expand(file string, body []line) ([]variant, error) {
	isFor := func(l line) bool { return l.tokens[0] == "for" }
	variants := []variant{{lines: slices.DeleteFunc(slices.Clone(body), isFor)}}
	for _, l := range body {
		if !isFor(l) {
			continue
		}
		t, err := parseTemplate(l.tokens[1:])
		if err == nil && len(variants)*len(t.choices) > maxVariants {
			err = fmt.Errorf("a rule may have at most %d variants", maxVariants)
		}
		if err == nil {
			variants, err = t.apply(variants)
		}
		if err != nil {
			return nil, &Error{file, l.number, err.Error()}
		}
	}
	return variants, nil
}

// template is a line `for A B in a1 b1, a2 b2`.
type template struct {
	names   []string
	choices [][][]string // the tokens of each name in each choice
}

func parseTemplate(tokens []string) (template, error) {
	in := slices.Index(tokens, "in")
	if in < 1 || slices.ContainsFunc(tokens[:in], func(t string) bool { return !isWord(t) }) {
		return template{}, errors.New("expected `for NAME… in CHOICE, CHOICE…`")
	}
	t := template{names: tokens[:in]}
	var choice [][]string
	for rest := append(slices.Clone(tokens[in+1:]), ","); len(rest) > 0; rest = rest[1:] {
		switch rest[0] {
		case ",":
			if len(choice) != len(t.names) {
				return t, fmt.Errorf("choice %d has %d parts, and `for` names %d; put a part of several tokens in { }",
					len(t.choices)+1, len(choice), len(t.names))
			}
			t.choices, choice = append(t.choices, choice), nil
		case "{":
			end := slices.Index(rest, "}")
			if end < 0 {
				return t, errors.New("{ has no closing }")
			}
			choice, rest = append(choice, rest[1:end]), rest[end:]
		default:
			choice = append(choice, rest[:1])
		}
	}
	return t, nil
}

func (t template) apply(variants []variant) ([]variant, error) {
	var out []variant
	labels := t.labels()
	for _, v := range variants {
		for i, choice := range t.choices {
			next := variant{suffix: v.suffix + "/" + labels[i]}
			for _, l := range v.lines {
				tokens := t.substitute(l.tokens, choice)
				if len(tokens) > maxTokens {
					return nil, errLongLine
				}
				next.lines = append(next.lines, line{l.number, tokens})
			}
			out = append(out, next)
		}
	}
	return out, nil
}

// substitute also replaces NAME in @llvm.NAME and in NAME?.
func (t template) substitute(tokens []string, choice [][]string) []string {
	var out []string
	for _, token := range tokens {
		bare := strings.TrimSuffix(strings.TrimPrefix(token, "@llvm."), "?")
		switch i := slices.Index(t.names, bare); {
		case i < 0:
			out = append(out, token)
		case bare == token:
			out = append(out, choice[i]...)
		default:
			for _, part := range choice[i] {
				out = append(out, strings.Replace(token, bare, part, 1))
			}
		}
	}
	return out
}

// labels names each choice by as few of its leading words as tell it from the
// others, or by its position if words do not.
func (t template) labels() []string {
	labels := make([]string, len(t.choices))
	for column := range t.names {
		for i, choice := range t.choices {
			for _, token := range choice[column] {
				if namePattern.MatchString(token) {
					labels[i] = strings.TrimPrefix(labels[i]+"-"+token, "-")
				}
			}
		}
		distinct := slices.Compact(slices.Sorted(slices.Values(labels)))
		if len(distinct) == len(labels) && distinct[0] != "" {
			return labels
		}
	}
	for i := range labels {
		labels[i] = fmt.Sprint(i + 1)
	}
	return labels
}
