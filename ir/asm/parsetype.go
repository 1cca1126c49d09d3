package asm

import (
	"strconv"
	"strings"

	"github.com/irrefute/irrefute/ir"
)

// primitive returns the type that one word spells, other than iN and ptr.
func primitive(word string) *ir.Type {
	switch word {
	case "void":
		return ir.Void
	case "half":
		return ir.Half
	case "bfloat":
		return ir.BFloat
	case "float":
		return ir.Float
	case "double":
		return ir.Double
	case "x86_fp80":
		return ir.X86FP80
	case "fp128":
		return ir.FP128
	case "ppc_fp128":
		return ir.PPCFP128
	case "label":
		return ir.Label
	case "metadata":
		return ir.MetadataType
	case "token":
		return ir.Token
	case "x86_mmx":
		return ir.X86MMX
	case "x86_amx":
		return ir.X86AMX
	}
	return nil
}

// isIntType reports whether the word is iN, or the byte type bN.
func isIntType(word string) bool {
	return len(word) > 1 && (word[0] == 'i' || word[0] == 'b') && span(word, 1, isDigit) == len(word)
}

// atType reports whether a type starts at the current token.
func (p *parser) atType() bool {
	switch p.tok.kind {
	case '[', '<', '{', tLocal, tLocalID:
		return true
	}
	word := p.word()
	return isIntType(word) || word == "ptr" || word == "target" || primitive(word) != nil
}

// typ reads any type but void.
func (p *parser) typ() *ir.Type {
	at := p.tok
	t := p.typeOrVoid()
	if t.IsVoid() {
		p.failAt(at, "void is only for the result of a function")
	}
	return t
}

func (p *parser) typeOrVoid() *ir.Type {
	depth := p.depth
	p.enter()
	at := p.tok
	t := p.baseType()
	for ; ; p.enter() {
		switch {
		case p.tok.kind == '(':
			t = p.functionType(at, t)
		case p.tok.kind == '*' || p.word() == "addrspace":
			t = p.typedPointer(t)
		default:
			p.depth = depth
			return t
		}
	}
}

func (p *parser) baseType() *ir.Type {
	switch p.tok.kind {
	case tWord:
		return p.wordType()
	case '[':
		p.next()
		n := int(p.unsigned(64)) // lengths past 2^63 wrap, and are printed unsigned
		p.expectWord("x")
		elem := p.memberType()
		p.expect(']')
		return ir.Array(n, elem)
	case '<':
		p.next()
		if p.tok.kind == '{' {
			return ir.PackedStruct(p.fields(true)...)
		}
		return p.vectorType()
	case '{':
		return ir.Struct(p.fields(false)...)
	case tLocal, tLocalID:
		return p.namedType(p.take())
	}
	p.unexpected("a type")
	return nil
}

func (p *parser) wordType() *ir.Type {
	at := p.tok
	if isIntType(at.text) {
		bits, err := strconv.Atoi(at.text[1:])
		if err != nil || bits < 1 || bits > ir.MaxIntWidth {
			p.fail("an integer type must have from 1 to %d bits", ir.MaxIntWidth)
		}
		if p.next(); at.text[0] == 'b' {
			p.readableFrom(23)
			return ir.Byte(bits)
		}
		return ir.Int(bits)
	}
	switch at.text {
	case "ptr":
		if p.style == typed {
			p.fail("ptr among typed pointers")
		}
		p.next()
		p.style = opaque
		t := ir.Pointer(p.addrSpace(0))
		if p.tok.kind == '*' {
			p.fail("ptr* is not a type; write ptr")
		}
		return t
	case "target":
		return p.targetType()
	}
	t := primitive(at.text)
	if t == nil {
		p.unexpected("a type")
	}
	p.next()
	return t
}

func (p *parser) typedPointer(pointee *ir.Type) *ir.Type {
	space := p.addrSpace(0)
	at := p.expect('*')
	if pointee.IsVoid() || pointee == ir.Label || pointee == ir.MetadataType || pointee == ir.Token {
		p.failAt(at, "there are no pointers to %v", pointee)
	}
	if p.style == undecided {
		p.metTypedPointer = true
		p.failAt(at, "typed pointer") // Parse starts again
	}
	return p.pointerTo(pointee, space)
}

// pointerTo returns a pointer type in the file's style.
func (p *parser) pointerTo(pointee *ir.Type, space int) *ir.Type {
	if p.style != typed {
		pointee = nil
	}
	return ir.TypedPointer(pointee, space)
}

// addrSpace reads an optional addrspace(N).
func (p *parser) addrSpace(otherwise int) int {
	if !p.acceptWord("addrspace") {
		return otherwise
	}
	p.expect('(')
	var space int
	if at := p.tok; p.accept(tString) {
		var ok bool
		if space, ok = p.module.Layout.NamedSpace(at.text); !ok {
			p.failAt(at, "the data layout has no address space %q", at.text)
		}
	} else {
		space = int(p.unsigned(24))
	}
	p.expect(')')
	return space
}

func (p *parser) vectorType() *ir.Type {
	scalable := p.acceptWord("vscale")
	if scalable {
		p.expectWord("x")
	}
	at := p.tok
	n := int(p.unsigned(32))
	if n == 0 {
		p.failAt(at, "a vector needs at least one lane")
	}
	p.expectWord("x")
	at = p.tok
	elem := p.typ()
	if !elem.IsInt() && !elem.IsByte() && !elem.IsFloat() && !elem.IsPointer() && elem.Kind != ir.TargetKind {
		p.failAt(at, "there are no vectors of %v", elem)
	}
	p.expect('>')
	if scalable {
		return ir.ScalableVector(n, elem)
	}
	return ir.Vector(n, elem)
}

func (p *parser) memberType() *ir.Type {
	at := p.tok
	t := p.typ()
	switch t.Kind {
	case ir.FuncKind, ir.LabelKind, ir.MetadataKind, ir.TokenKind:
		p.failAt(at, "an array or a struct cannot hold %v", t)
	}
	return t
}

// fields reads { types }, and the > after those of a packed struct.
func (p *parser) fields(packed bool) []*ir.Type {
	var fields []*ir.Type
	p.expect('{')
	p.list('}', func() { fields = append(fields, p.memberType()) })
	if packed {
		p.expect('>')
	}
	return fields
}

// valueType reads a type that values can have.
func (p *parser) valueType() *ir.Type {
	at := p.tok
	t := p.typ()
	if t.Kind == ir.FuncKind {
		p.failAt(at, "no value has the function type %v; use a pointer", t)
	}
	return t
}

// params reads a parenthesised list that may end in "...", and reports whether it did.
func (p *parser) params(param func()) (variadic bool) {
	p.expect('(')
	if p.tok.kind == ',' && strings.HasPrefix(p.src[p.off:], " ...") {
		p.next() // old releases print this comma in a musttail call without arguments
	}
	p.list(')', func() {
		if variadic {
			p.fail("nothing can follow '...'")
		}
		if variadic = p.accept(tEllipsis); !variadic {
			param()
		}
	})
	return variadic
}

func (p *parser) functionType(at token, result *ir.Type) *ir.Type {
	var params []*ir.Type
	variadic := p.params(func() { params = append(params, p.valueType()) })
	return p.signature(at, result, params, variadic)
}

func (p *parser) signature(at token, result *ir.Type, params []*ir.Type, variadic bool) *ir.Type {
	if result.Kind == ir.FuncKind || result == ir.Label || result == ir.MetadataType {
		p.failAt(at, "a function cannot return %v", result)
	}
	if variadic {
		return ir.VariadicFunc(result, params...)
	}
	return ir.Func(result, params...)
}

func (p *parser) targetType() *ir.Type {
	p.next()
	p.expect('(')
	name := p.str()
	var types []*ir.Type
	var ints []int
	for p.accept(',') {
		if p.tok.kind == tInt || len(ints) > 0 {
			ints = append(ints, int(p.unsigned(32)))
		} else {
			types = append(types, p.typeOrVoid())
		}
	}
	p.expect(')')
	return ir.TargetType(name, types, ints)
}

func (p *parser) namedType(at token) *ir.Type {
	n := p.nameOf(at)
	t := p.types.get(n)
	if t == nil {
		t = ir.NamedStruct(n.text)
		p.types.set(n, t)
		p.undefined[mentioned{typ: t}] = at
	}
	return t
}

func (p *parser) typeDefinition() {
	at := p.take()
	n := p.nameOf(at)
	p.expect('=')
	p.expectWord("type")
	start := p.lexer
	packed := p.accept('<')
	if p.tok.kind != '{' && (packed || p.word() != "opaque") {
		p.lexer = start
		p.typeAlias(at, n)
		return
	}
	t := p.namedType(at)
	if !fulfil(p.undefined, mentioned{typ: t}) {
		p.failAt(at, "the type %%%v is defined twice", n)
	}
	if !p.acceptWord("opaque") {
		t.SetBody(packed, p.fields(packed)...)
	}
	p.module.Types, p.typeTokens = append(p.module.Types, t), append(p.typeTokens, at)
}

// typeAlias reads a name for a type that is not a struct. The name is not kept.
func (p *parser) typeAlias(at token, n name) {
	t := p.typ()
	if p.types.get(n) != nil {
		p.failAt(at, "%%%v is not a struct, so it must be defined once and before it is used", n)
	}
	p.measure(at, t, 0, p.extents, false)
	p.types.set(n, t)
}

// An extent is the size of a type written out in full. Names let a small file
// build a type that no walk would get through.
type extent struct{ depth, parts int }

func (p *parser) checkNamedTypes() {
	known := map[*ir.Type]extent{}
	for i, t := range p.module.Types {
		p.measure(p.typeTokens[i], t, 0, known, true)
	}
}

// measure fails if t is past the limits or contains itself. It looks either
// into named structs, as a layout does, or into pointees, as a writer does.
func (p *parser) measure(at token, t *ir.Type, above int, known map[*ir.Type]extent, intoNames bool) extent {
	e, seen := known[t]
	if seen && e.parts == 0 {
		p.failAt(at, "the type %v contains itself", t)
	}
	if !seen && above <= MaxNesting {
		known[t] = extent{}
		e = extent{1, 1}
		add := func(part *ir.Type) {
			inner := p.measure(at, part, above+1, known, intoNames)
			e = extent{max(e.depth, inner.depth+1), e.parts + inner.parts}
		}
		if intoNames || !t.Named {
			for part := range t.Parts() {
				add(part)
			}
		}
		if !intoNames && t.IsPointer() && t.Elem != nil {
			add(t.Elem)
		}
		known[t] = e
	}
	if above+e.depth > MaxNesting {
		p.failAt(at, "this type is nested deeper than the limit of %d", MaxNesting)
	}
	if e.parts > MaxTypeParts {
		p.failAt(at, "this type has more parts than the limit of %d", MaxTypeParts)
	}
	return e
}
