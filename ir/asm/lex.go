package asm

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

// A tokenKind is one of the constants below, or a punctuation character standing for itself.
type tokenKind uint8

const (
	tEOF       tokenKind = iota
	tWord                // keyword, or a type such as i32
	tLabel               // name: or "name":
	tLabelID             // 7:
	tLocal               // %name
	tLocalID             // %7
	tGlobal              // @name
	tGlobalID            // @7
	tComdat              // $name
	tMetaName            // !name
	tMetaID              // !7
	tAttrID              // #7
	tRecord              // #dbg_value
	tSummaryID           // ^7
	tString              // "text"
	tInt                 // -12, u0xFF, s0xFF
	tFloat               // 1.5e3, 0x1.8p3, f0x3C00, -inf, +nan(0x1), 0x3FF0000000000000, 0xH3C00
	tEllipsis            // ...
)

// A token's text has no sigil, quotes or colon, and its escapes are undone.
type token struct {
	text string
	pos  int32
	line int32
	kind tokenKind
}

// A lexer holds the current token of a file. Token texts share the memory of src.
// It reports a mistake by panicking with an *Error, which Parse recovers.
type lexer struct {
	file string
	src  string
	off  int
	line int32
	tok  token
}

func newLexer(file, src string) lexer {
	return lexer{file: file, src: strings.TrimPrefix(src, "\ufeff"), line: 1}
}

// failAt stops reading with an error at the token t.
func (l *lexer) failAt(t token, format string, args ...any) {
	before := l.src[:t.pos]
	column := utf8.RuneCountInString(before[strings.LastIndexAny(before, "\r\n")+1:]) + 1
	panic(&Error{File: l.file, Line: int(t.line), Column: column, Cause: fmt.Sprintf(format, args...)})
}

func (l *lexer) fail(format string, args ...any) { l.failAt(l.tok, format, args...) }

func isDigit(c byte) bool { return c-'0' < 10 }

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

func isHex(c byte) bool { return isDigit(c) || (c|0x20)-'a' < 6 }

func isWordChar(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' }

func isNameChar(c byte) bool { return isWordChar(c) || c == '.' || c == '-' || c == '$' }

func isMetaNameChar(c byte) bool { return isNameChar(c) || c == '\\' }

// at returns the byte at offset i, or 0 past the end.
func (l *lexer) at(i int) byte {
	if i < len(l.src) {
		return l.src[i]
	}
	return 0
}

// span returns the end of the run of bytes of one class that starts at i.
func span(s string, i int, class func(byte) bool) int {
	for i < len(s) && class(s[i]) {
		i++
	}
	return i
}

func (l *lexer) emit(kind tokenKind, text string, end int) {
	l.tok.kind, l.tok.text, l.off = kind, text, end
}

// next moves to the following token.
func (l *lexer) next() {
	i := l.skipBlanks()
	l.tok.pos, l.tok.line = int32(i), l.line
	if i == len(l.src) {
		l.emit(tEOF, "", i)
		return
	}
	switch c := l.src[i]; c {
	case '=', ',', '*', '[', ']', '{', '}', '(', ')', '<', '>', '|', ':':
		l.emit(tokenKind(c), l.src[i:i+1], i+1)
	case '%':
		l.name(i+1, tLocal, tLocalID)
	case '@':
		l.name(i+1, tGlobal, tGlobalID)
	case '!':
		l.exclamation(i + 1)
	case '#':
		l.name(i+1, tRecord, tAttrID)
	case '^':
		l.name(i+1, tSummaryID, tSummaryID)
	case '"':
		l.quoted(i, tString)
		if l.at(l.off) == ':' {
			l.tok.kind = tLabel
			l.off++
		}
	default:
		l.bare(i)
	}
}

// skipBlanks passes white space and comments, and returns the offset of the next token.
func (l *lexer) skipBlanks() int {
	s, i := l.src, l.off
	for ; i < len(s); i++ {
		switch s[i] {
		case ' ', '\t':
		case '\n':
			l.line++
		case '\r':
			if l.at(i+1) != '\n' {
				l.line++
			}
		case ';':
			for i+1 < len(s) && s[i+1] != '\n' && s[i+1] != '\r' {
				i++
			}
		case '/':
			if l.at(i+1) != '*' {
				return i
			}
			body, _, closed := strings.Cut(s[i+2:], "*/")
			if !closed {
				l.failAt(token{pos: int32(i), line: l.line}, "this comment is never closed")
			}
			l.line += int32(strings.Count(body, "\n"))
			i += len(body) + 3
		default:
			return i
		}
	}
	return i
}

// name reads what follows a sigil: a number, a plain name or a quoted one.
func (l *lexer) name(i int, named, numbered tokenKind) {
	switch c := l.at(i); {
	case isDigit(c):
		end := span(l.src, i, isDigit)
		l.emit(numbered, l.src[i:end], end)
	case isNameChar(c):
		end := span(l.src, i, isNameChar)
		l.emit(named, l.src[i:end], end)
	case c == '"':
		l.quoted(i, named)
		if strings.IndexByte(l.tok.text, 0) >= 0 {
			l.fail("a name cannot hold a NUL character")
		}
	default:
		l.fail("expected a name or a number after '%c'", l.src[i-1])
	}
}

func (l *lexer) exclamation(i int) {
	switch c := l.at(i); {
	case isDigit(c):
		l.name(i, tMetaID, tMetaID)
	case isMetaNameChar(c):
		end := span(l.src, i, isMetaNameChar)
		l.emit(tMetaName, unescape(l.src[i:end]), end)
	default:
		l.emit('!', "!", i)
	}
}

func (l *lexer) quoted(i int, kind tokenKind) {
	body, _, closed := strings.Cut(l.src[i+1:], `"`)
	if !closed {
		l.fail("this string is never closed")
	}
	l.line += int32(strings.Count(body, "\n"))
	l.emit(kind, unescape(strings.ReplaceAll(body, "\r\n", "\n")), i+len(body)+2)
}

// bare reads a token without a sigil: a label, a word, a number or a comdat.
func (l *lexer) bare(i int) {
	s, c := l.src, l.src[i]
	end := span(s, i, isNameChar)
	switch {
	case end > i && l.at(end) == ':':
		kind := tLabel
		if span(s, i, isDigit) == end {
			kind = tLabelID
		}
		l.emit(kind, s[i:end], end+1)
	case isLetter(c) || c == '_':
		kind := tWord
		if l.at(i+1) == '0' && l.at(i+2) == 'x' && span(s, i+3, isHex) == end && end > i+3 {
			switch c {
			case 'u', 's':
				kind = tInt
			case 'f':
				kind = tFloat
			}
		}
		end = span(s, i, isWordChar)
		l.emit(kind, s[i:end], end)
	case isDigit(c) || (c == '-' || c == '+') && isDigit(l.at(i+1)):
		l.number(i)
	case (c == '-' || c == '+') && specialFloat.MatchString(s[i:]):
		text := specialFloat.FindString(s[i:])
		l.emit(tFloat, text, i+len(text))
	case c == '$':
		l.name(i+1, tComdat, tComdat)
	case strings.HasPrefix(s[i:], "..."):
		l.emit(tEllipsis, "...", i+3)
	default:
		l.badCharacter(i)
	}
}

func (l *lexer) badCharacter(i int) {
	switch rest := l.src[i:]; {
	case strings.HasPrefix(rest, "\xff\xfe"), strings.HasPrefix(rest, "\xfe\xff"):
		l.fail("the file is in UTF-16; save it as UTF-8")
	default:
		r, _ := utf8.DecodeRuneInString(rest)
		l.fail("unexpected character %+q", r)
	}
}

var (
	specialFloat = regexp.MustCompile(`^[-+](?:inf\b|qnan\b|s?nan\(0x[[:xdigit:]]+\))`)
	hexFloat     = regexp.MustCompile(`^[-+]?0x[[:xdigit:]]+\.[[:xdigit:]]*[pP][-+]?\d+`)
)

func (l *lexer) number(i int) {
	s := l.src
	if (l.at(i+1) == 'x' || l.at(i+2) == 'x') && l.at(span(s, i+2, isWordChar)) == '.' {
		if text := hexFloat.FindString(s[i:]); text != "" {
			l.emit(tFloat, text, i+len(text))
			return
		}
	}
	if s[i] == '0' && l.at(i+1) == 'x' {
		end := span(s, i+2, isWordChar)
		l.emit(tFloat, s[i:end], end)
		return
	}
	end := span(s, i+1, isDigit)
	if l.at(end) != '.' {
		l.emit(tInt, s[i:end], end)
		return
	}
	end = span(s, end+1, isDigit)
	if l.at(end)|0x20 == 'e' {
		digits := end + 1
		if c := l.at(digits); c == '-' || c == '+' {
			digits++
		}
		if isDigit(l.at(digits)) {
			end = span(s, digits, isDigit)
		}
	}
	l.emit(tFloat, s[i:end], end)
}

func hexValue(c byte) byte {
	if isDigit(c) {
		return c - '0'
	}
	return (c | 0x20) - 'a' + 10
}

// unescape undoes \\ and \XX. Any other backslash stands for itself.
func unescape(s string) string {
	if strings.IndexByte(s, '\\') < 0 {
		return s
	}
	out := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		switch {
		case s[i] == '\\' && i+1 < len(s) && s[i+1] == '\\':
			out = append(out, '\\')
			i++
		case s[i] == '\\' && i+2 < len(s) && isHex(s[i+1]) && isHex(s[i+2]):
			out = append(out, hexValue(s[i+1])<<4|hexValue(s[i+2]))
			i += 2
		default:
			out = append(out, s[i])
		}
	}
	return string(out)
}
