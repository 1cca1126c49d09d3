package asm

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/ir"
)

// ParsePartly is ParsePasted for text that may have words which we do not know. A function,
// variable, type or group of attributes that cannot be read, or in which verify finds a mistake, is
// replaced by one that has ir.AttrUnread. The error is the first mistake, if the rest cannot do without it.
func ParsePartly(name string, src []byte, verify func(*ir.Module) error) (*ir.Module, Omissions, error) {
	// Mistakes of grammar are all found in one round, and each of the others takes its own.
	const mostWork, mostRounds = 1 << 28, 1000
	s := &salvage{entities: splitEntities(strings.TrimPrefix(string(src), "\ufeff"))}
	for round := 0; ; round++ {
		var omitted Omissions
		s.changed = false
		m, err := parse(name, s.text(), &omitted, s)
		if err == nil && m != nil {
			if err = verify(m); err == nil {
				omitted.Unread, m.Partial = s.first, s.first != nil
				return m, omitted, nil
			}
		}
		if mistake, ok := errors.AsType[*Error](err); ok && !s.replace(mistake) || round == mostRounds || round*len(src) > mostWork {
			return nil, omitted, cmp.Or(s.first, mistake)
		}
	}
}

// salvage is a text in which entities are replaced. Each keeps its lines, so that the others keep their places.
type salvage struct {
	entities []entity
	first    *Error
	// changed is set if one was replaced in this round.
	changed bool
}

// entity is a definition or a declaration, with the blank lines and comments after it.
type entity struct {
	text     string
	line     int
	replaced bool
}

var (
	entityStart = regexp.MustCompile(`^[ \t]*(?:(?:define|declare|attributes|target|module|source_filename)\b|[@%$!^](?:[^\s="]|"[^"]*")+\s*=)`)
	symbolName  = regexp.MustCompile(`@(?:[-\w.$]+|"[^"]*")`)
	ownName     = regexp.MustCompile(`^\s*(attributes\s+#\d+|[%!](?:[-\w.$]+|"[^"]*"))`)
	isLocal     = regexp.MustCompile(`^\s*define\s+(?:internal|private)\b`)
)

func splitEntities(text string) []entity {
	entities := []entity{{line: 1}}
	start, line, depth := 0, 1, 0
	for i := 0; i < len(text); i++ {
		skipTo := func(end string) {
			body, _, _ := strings.Cut(text[i+1:], end)
			line, i = line+strings.Count(body, "\n"), i+len(body)
		}
		switch c := text[i]; {
		case c == '"':
			skipTo(`"`)
			i++
		case c == ';':
			skipTo("\n")
		case strings.HasPrefix(text[i:], "/*"):
			skipTo("*/")
		case c == '{':
			depth++
		case c == '}':
			depth--
		case c == '\n':
			if line++; depth == 0 && entityStart.MatchString(text[i+1:]) {
				entities[len(entities)-1].text = text[start : i+1]
				entities, start = append(entities, entity{line: line}), i+1
			}
		}
	}
	entities[len(entities)-1].text = text[start:]
	return entities
}

func (s *salvage) text() (text []byte) {
	for _, e := range s.entities {
		text = append(text, e.text...)
	}
	return text
}

// at returns the index of the entity that has a line.
func (s *salvage) at(line int) int {
	i, found := slices.BinarySearchFunc(s.entities, line, func(e entity, line int) int { return e.line - line })
	if !found {
		i--
	}
	return max(i, 0)
}

// replace puts a stand-in in the place of the entity that has a mistake, and reports whether there is one for it.
func (s *salvage) replace(mistake *Error) bool {
	e := &s.entities[s.at(mistake.Line)]
	s.first = cmp.Or(s.first, mistake)
	mark := fmt.Sprintf(`"%s"=%s`, ir.AttrUnread, ir.AppendQuoted(nil, fmt.Sprintf("line %d: %s", mistake.Line, mistake.Cause)))
	head, _, _ := strings.Cut(strings.TrimSpace(e.text), "\n")
	symbol, own := symbolName.FindString(head), strings.TrimSpace(ownName.FindString(head))
	var standIn string
	switch {
	case e.replaced || !entityStart.MatchString(head) || symbol+own == "":
		return false
	case own == "" && head[0] == '@':
		standIn = symbol + " = external global i8 " + mark
	case own == "" && (strings.HasPrefix(head, "declare") || isLocal.MatchString(head)):
		standIn = "declare void " + symbol + "() " + mark
	case own == "" && strings.HasPrefix(head, "define"):
		standIn = "define weak void " + symbol + "() " + mark + " { ret void }"
	case strings.HasPrefix(own, "attributes"):
		standIn = own + " = { " + mark + " }"
	case strings.HasPrefix(own, "%"):
		standIn = own + " = type opaque"
	case !strings.HasPrefix(own, "!") || !strings.Contains(head, "!DI"): // Debug information can be done without.
		return false
	}
	e.text, e.replaced, s.changed = standIn+strings.Repeat("\n", strings.Count(e.text, "\n")), true, true
	return true
}

// topLevelOrSkip reads an entity. After a mistake it goes on with the next, though only to find more.
func (p *parser) topLevelOrSkip() {
	start := p.tok
	defer func() {
		cause := recover()
		if cause == nil {
			return
		}
		mistake, ok := cause.(*Error)
		if !ok || p.metTypedPointer || !p.salvage.replace(mistake) {
			panic(cause)
		}
		next := p.salvage.at(max(mistake.Line, int(start.line))) + 1
		p.off, p.line, p.depth, p.operands, p.body.function = int(start.pos), start.line, 0, nil, nil
		for p.off < len(p.src) && (next == len(p.salvage.entities) || int(p.line) < p.salvage.entities[next].line) {
			rest, _, _ := strings.Cut(p.src[p.off:], "\n")
			p.off, p.line = min(p.off+len(rest)+1, len(p.src)), p.line+1
		}
		p.next()
	}()
	p.topLevel()
}
