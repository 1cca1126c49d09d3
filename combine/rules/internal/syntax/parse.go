package syntax

import (
	"fmt"
	"slices"
	"strings"
)

// MaxBytes is the size of the largest rule file.
const MaxBytes = 1 << 20

// format is the version of the language. A file that states none is of the first.
const format = "1"

// Other limits on a rule file. The limit on tokens also bounds nesting.
const (
	maxLines    = 64 // of one rule
	maxTokens   = 256
	maxVariants = 256 // of one rule
	maxRules    = 1 << 13
)

// Parse reads a rule file. Its errors are of type *Error.
func Parse(file string, src []byte) ([]*Rule, error) {
	if len(src) > MaxBytes {
		return nil, &Error{file, 1, fmt.Sprintf("a rule file may hold at most %d bytes", MaxBytes)}
	}
	lines, err := scan(file, string(src))
	if err != nil {
		return nil, err
	}
	if len(lines) > 0 && lines[0].tokens[0] == "format" {
		if !slices.Equal(lines[0].tokens[1:], []string{format}) {
			return nil, &Error{file, lines[0].number, "this irrefute reads only `format " + format + "`; the file may need a newer one"}
		}
		lines = lines[1:]
	}
	var rules []*Rule
	family := ""
	for len(lines) > 0 {
		head := lines[0]
		lines = lines[1:]
		if !isHeading(head) {
			return nil, &Error{file, head.number, fmt.Sprintf("expected `rule`, `lemma` or `family`, found %q", head.tokens[0])}
		}
		if head.tokens[0] == "family" {
			family = head.tokens[1]
			continue
		}
		end := slices.IndexFunc(lines, isHeading)
		if end < 0 {
			end = len(lines)
		}
		heading := Rule{File: file, Line: head.number, Name: head.tokens[1], Family: family, Lemma: head.tokens[0] == "lemma"}
		variants, err := parseVariants(heading, lines[:end])
		if err != nil {
			return nil, err
		}
		if rules = append(rules, variants...); len(rules) > maxRules {
			return nil, &Error{file, head.number, fmt.Sprintf("a file may hold at most %d rules", maxRules)}
		}
		lines = lines[end:]
	}
	return rules, nil
}

func isHeading(l line) bool {
	return len(l.tokens) == 2 && slices.Contains([]string{"family", "rule", "lemma"}, l.tokens[0]) &&
		namePattern.MatchString(l.tokens[1])
}

func parseVariants(heading Rule, body []line) ([]*Rule, error) {
	if len(body) > maxLines {
		return nil, &Error{heading.File, heading.Line, fmt.Sprintf("a rule may have at most %d lines", maxLines)}
	}
	variants, err := expand(heading.File, body)
	if err != nil {
		return nil, err
	}
	var rules []*Rule
	for _, v := range variants {
		r := heading
		r.Name += v.suffix
		if err := r.parseBody(v.lines); err != nil {
			return nil, err
		}
		rules = append(rules, &r)
	}
	return rules, nil
}

func (r *Rule) parseBody(lines []line) error {
	side := &r.Source
	for _, l := range lines {
		p := parser{tokens: l.tokens}
		switch first := p.next(); {
		case first == "=>" && side == &r.Source:
			side = &r.Target
		case first == "where" || first == "unless":
			r.Clauses = append(r.Clauses, Clause{l.number, first == "unless", p.expr(1)})
		case first == "bounded" && r.Bound == nil:
			r.Bound = p.bound(l.number)
		case first == "=>" || first == "bounded":
			p.fail("a rule has only one `%s`", first)
		case hasSigil(first, '%'):
			*side = append(*side, p.instr(l.number, first[1:]))
		default:
			p.fail("expected `%%name = …`, `=>`, `where`, `unless`, `for` or `bounded`, found %q", first)
		}
		if len(p.tokens) > 0 {
			p.unexpected("the end of the line")
		}
		if p.cause != "" {
			return &Error{r.File, l.number, p.cause}
		}
	}
	if len(r.Source) == 0 || len(r.Target) == 0 {
		return &Error{r.File, r.Line, fmt.Sprintf("%s needs a source, a line `=>` and a replacement", r.Name)}
	}
	return nil
}

// parser reads one line. After its first failure it has no tokens left, so
// every loop ends and the first cause stands.
type parser struct {
	tokens []string
	cause  string
}

func (p *parser) fail(format string, args ...any) {
	if p.cause == "" {
		p.cause = fmt.Sprintf(format, args...)
	}
	p.tokens = nil
}

func (p *parser) unexpected(want string) {
	if len(p.tokens) == 0 {
		p.fail("expected %s, found the end of the line", want)
		return
	}
	p.fail("expected %s, found %q", want, p.tokens[0])
}

func (p *parser) peek(ahead int) string {
	if ahead < len(p.tokens) {
		return p.tokens[ahead]
	}
	return ""
}

func (p *parser) next() string {
	token := p.peek(0)
	if token != "" {
		p.tokens = p.tokens[1:]
	}
	return token
}

func (p *parser) accept(token string) bool { return p.peek(0) == token && p.next() != "" }

func (p *parser) expect(token string) {
	if !p.accept(token) {
		p.unexpected("`" + token + "`")
	}
}

func (p *parser) bound(line int) *Bound {
	if !hasSigil(p.peek(0), '"') || p.peek(0) == `""` {
		p.unexpected("the theorem that stands in for a proof, in quotes")
	}
	b := &Bound{Line: line, Theorem: strings.Trim(p.next(), `"`)}
	if p.accept("when") {
		b.When = p.expr(1)
	}
	return b
}

// expr reads an expression whose operators bind at least as tightly as floor.
func (p *parser) expr(floor int) *Expr {
	left := p.primary()
	for precedence(p.peek(0)) >= floor {
		op := p.next()
		left = &Expr{Binary, op, []*Expr{left, p.expr(precedence(op) + 1)}}
	}
	return left
}

func (p *parser) primary() *Expr {
	switch token := p.peek(0); {
	case token == "<":
		return p.typ()
	case p.accept("("):
		e := p.expr(1)
		p.expect(")")
		return e
	case token == "-" || token == "~" || token == "!":
		return &Expr{Unary, p.next(), []*Expr{p.primary()}}
	case hasSigil(token, '%'):
		return &Expr{Kind: Value, Text: p.next()[1:]}
	case isNumber(token):
		return &Expr{Kind: Number, Text: p.next()}
	case isWord(token) && p.peek(1) == "(":
		call := &Expr{Kind: Call, Text: p.next()}
		p.parenthesized(func() { call.Args = append(call.Args, p.expr(1)) })
		return call
	case isWord(token):
		return &Expr{Kind: Name, Text: p.next()}
	}
	p.unexpected("a value")
	return &Expr{}
}

func (p *parser) parenthesized(item func()) {
	p.expect("(")
	if p.accept(")") {
		return
	}
	for item(); p.accept(","); {
		item()
	}
	p.expect(")")
}

func (p *parser) typ() *Expr {
	switch {
	case p.accept("<"):
		lanes := p.primary()
		p.expect("x")
		vector := &Expr{Kind: Vector, Args: []*Expr{lanes, p.typ()}}
		p.expect(">")
		return vector
	case p.peek(0) == "i" && p.peek(1) == "(":
		return p.primary()
	case isWord(p.peek(0)):
		return &Expr{Kind: Name, Text: p.next()}
	}
	p.unexpected("a type")
	return &Expr{}
}
