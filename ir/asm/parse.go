package asm

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/irrefute/irrefute/ir"
)

// pointerStyle is how the pointer types of a file are read.
type pointerStyle uint8

const (
	undecided pointerStyle = iota // as opaque, until the first T* shows otherwise
	typed
	opaque
)

// Parse reads a module; name is the file's, for errors, which are of type *Error.
//
// A file that writes only typed pointers keeps them, and its module's Release
// is 14. One that mixes the two styles, or whose pointee types do not agree,
// is read with opaque pointers, as LLVM itself does from release 17 on.
func Parse(name string, src []byte) (*ir.Module, error) { return parse(name, src, nil, nil) }

func parse(name string, src []byte, omitted *Omissions, rescue *salvage) (*ir.Module, error) {
	if len(src) > MaxSize {
		return nil, &Error{name, 1, 1, fmt.Sprintf("the file is larger than the limit of %d bytes", MaxSize)}
	}
	text := string(src)
	start := func(style pointerStyle) *parser {
		p := newParser(name, text, style)
		p.omitted, p.salvage = omitted, rescue
		return p
	}
	first := start(undecided)
	m, err := first.run()
	if !first.metTypedPointer {
		return m, err
	}
	strict := start(typed)
	strict.salvage = nil
	if m, err := strict.run(); err == nil {
		return m, nil
	}
	return start(opaque).run()
}

type parser struct {
	lexer
	module          *ir.Module
	style           pointerStyle
	metTypedPointer bool
	depth           int
	omitted         *Omissions // nil unless the text may have been pasted
	salvage         *salvage   // nil unless reading goes on after a mistake

	types      table[*ir.Type]
	typeTokens []token             // where each of module.Types is defined
	extents    map[*ir.Type]extent // of the types that have an alias
	symbols    table[ir.Value]     // a symbol, or a *forward
	forwards   []*forward
	comdats    map[string]*ir.Comdat
	nodes      map[int]*ir.Node
	namedNodes map[string]*ir.NamedMetadata
	groups     map[int]ir.Attrs
	groupUses  []groupUse
	blockUses  map[name][]blockUse // by function
	undefined  map[mentioned]token // the first mention of each type, comdat and node not yet defined

	body     body
	operands []ir.Value     // a stack, from which lists are cut to size
	ints     [256]*ir.Const // recent integer constants, to share
}

func newParser(file, src string, style pointerStyle) *parser {
	return &parser{
		lexer: newLexer(file, src), module: ir.NewModule(), style: style,
		extents: map[*ir.Type]extent{}, comdats: map[string]*ir.Comdat{}, nodes: map[int]*ir.Node{},
		namedNodes: map[string]*ir.NamedMetadata{}, groups: map[int]ir.Attrs{},
		blockUses: map[name][]blockUse{}, undefined: map[mentioned]token{},
	}
}

func (p *parser) run() (m *ir.Module, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *Error:
			err = r
		default:
			panic(r)
		}
	}()
	if p.style == typed {
		p.readableUpTo(14)
	}
	for p.next(); p.tok.kind != tEOF; {
		if p.salvage != nil {
			p.topLevelOrSkip()
		} else {
			p.topLevel()
		}
	}
	if p.salvage != nil && p.salvage.changed {
		return nil, nil
	}
	p.resolve()
	return p.module, nil
}

// readableUpTo notes a spelling that releases after r do not have.
func (p *parser) readableUpTo(r ir.Release) { p.module.Release = min(p.module.Release, r) }

// readableFrom notes a spelling that releases before r do not have.
func (p *parser) readableFrom(r ir.Release) {
	if p.module.Release >= ir.Usual {
		p.module.Release = max(p.module.Release, r)
	}
}

func (p *parser) topLevel() {
	switch p.tok.kind {
	case tLocal, tLocalID:
		p.typeDefinition()
	case tGlobal, tGlobalID:
		p.globalOrAlias()
	case tComdat:
		p.comdatDefinition()
	case tMetaID:
		p.nodeDefinition()
	case tMetaName:
		p.namedMetadata()
	case tSummaryID:
		p.summaryEntry()
	default:
		p.directive()
	}
}

func (p *parser) directive() {
	switch p.word() {
	case "define", "declare":
		p.function()
	case "attributes":
		p.groupDefinition()
	case "source_filename":
		p.next()
		p.expect('=')
		p.module.SourceName = p.str()
	case "target":
		p.target()
	case "module":
		p.moduleAsm()
	case "uselistorder":
		p.useOrder()
	case "uselistorder_bb":
		p.blockUseOrder()
	default:
		if strings.HasPrefix(p.src, "BC\xc0\xde") {
			p.fail("this is bitcode, not text; convert it with llvm-dis")
		}
		p.unexpected("a definition or a declaration")
	}
}

func (p *parser) moduleAsm() {
	p.next()
	p.expectWord("asm")
	var line ir.AsmLine
	if p.accept('(') {
		p.readableFrom(23)
		p.list(')', func() {
			switch at := p.need(tLabel, "a property and a colon"); at.text {
			case "target_cpu":
				line.CPU = p.str()
			case "target_features":
				line.Features = p.str()
			default:
				p.failAt(at, "expected target_cpu or target_features")
			}
		})
	}
	for more := true; more; more = p.tok.kind == tString {
		line.Text = p.str()
		p.module.Asm = append(p.module.Asm, line)
	}
}

func (p *parser) target() {
	p.next()
	if p.acceptWord("triple") {
		p.expect('=')
		p.module.Triple = p.str()
		return
	}
	p.expectWord("datalayout")
	p.expect('=')
	at := p.tok
	layout, err := ir.ParseLayout(p.str())
	if err != nil {
		p.failAt(at, "%v", err)
	}
	if p.module.Layout = layout; slices.Contains(slices.Collect(layout.Fields()), "ve") {
		p.readableFrom(23)
	}
}

// summaryEntry reads ^N = kind: value. It checks only that the parentheses
// balance, as LLVM does when it is not asked for the summary.
func (p *parser) summaryEntry() {
	words := []string{"^" + p.take().text, p.expect('=').text}
	for depth, afterValue := 0, false; ; p.next() {
		kind := p.tok.kind
		isValue := kind == tInt || kind == tWord || kind == tString || kind == tSummaryID
		if kind == tEOF || kind == tFloat || kind == ')' && depth == 0 || isValue && afterValue {
			p.unexpected("the rest of the summary entry")
		}
		words, afterValue = append(words, p.src[p.tok.pos:p.off]), isValue
		switch kind {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 && (kind == ')' || kind == tInt) {
			break
		}
	}
	p.next()
	p.module.Summary = append(p.module.Summary, strings.Join(words, " "))
}

// take returns the current token and moves on.
func (p *parser) take() token {
	t := p.tok
	p.next()
	return t
}

// word returns the current token's text if it is a bare word, else "".
func (p *parser) word() string {
	if p.tok.kind != tWord {
		return ""
	}
	return p.tok.text
}

func (p *parser) accept(kind tokenKind) bool {
	if p.tok.kind != kind {
		return false
	}
	p.next()
	return true
}

func (p *parser) acceptWord(word string) bool { return p.tok.text == word && p.accept(tWord) }

// keyword takes the current word if it is one of words.
func (p *parser) keyword(words ...ir.Keyword) ir.Keyword {
	for _, word := range words {
		if p.acceptWord(string(word)) {
			return word
		}
	}
	return ""
}

func (p *parser) expect(punctuation tokenKind) token {
	if p.tok.kind != punctuation {
		p.unexpected(fmt.Sprintf("'%c'", punctuation))
	}
	return p.take()
}

func (p *parser) expectWord(word string) {
	if !p.acceptWord(word) {
		p.unexpected("'" + word + "'")
	}
}

// need takes a token of the given kind, which what describes.
func (p *parser) need(kind tokenKind, what string) token {
	if p.tok.kind != kind {
		p.unexpected(what)
	}
	return p.take()
}

func (p *parser) unexpected(wanted string) {
	if p.tok.kind == tEOF {
		p.fail("expected %s, found the end of the file", wanted)
	}
	found := strconv.Quote(fmt.Sprintf("%.40s", p.src[p.tok.pos:p.off]))
	p.fail("expected %s, found '%s'", wanted, strings.ReplaceAll(found[1:len(found)-1], `\"`, `"`))
}

func (p *parser) str() string { return p.need(tString, "a string").text }

// unsigned reads a number of at most the given width.
func (p *parser) unsigned(bits int) uint64 {
	t := p.need(tInt, "a number")
	digits, base := t.text, 10
	if hex, ok := strings.CutPrefix(digits, "u0x"); ok {
		digits, base = hex, 16
	}
	n, err := strconv.ParseUint(digits, base, bits)
	if err != nil {
		p.failAt(t, "expected an unsigned number of at most %d bits", bits)
	}
	return n
}

// list reads items separated by commas, and then the token that closes them.
func (p *parser) list(closing tokenKind, item func()) {
	if p.accept(closing) {
		return
	}
	for item(); p.accept(','); {
		item()
	}
	if !p.accept(closing) {
		p.unexpected(fmt.Sprintf("',' or '%c'", closing))
	}
}

// cut removes the operands from position mark on from the stack, and returns them.
func (p *parser) cut(mark int) []ir.Value {
	values := make([]ir.Value, len(p.operands)-mark)
	copy(values, p.operands[mark:])
	p.operands = p.operands[:mark]
	return values
}

func (p *parser) push(v ir.Value) { p.operands = append(p.operands, v) }

// enter and leave bracket whatever can contain itself.
func (p *parser) enter() {
	if p.depth++; p.depth > MaxNesting {
		p.fail("nested deeper than the limit of %d", MaxNesting)
	}
}

func (p *parser) leave() { p.depth-- }
