package asm

import (
	"slices"

	"github.com/irrefute/irrefute/internal/spec"
	"github.com/irrefute/irrefute/ir"
)

// numberedNode returns the node that !N stands for, which may be defined later.
func (p *parser) numberedNode(at token) *ir.Node {
	id := p.nameOf(at).id
	n := p.nodes[id]
	if n == nil {
		n = &ir.Node{}
		p.nodes[id] = n
		p.undefined[mentioned{node: n}] = at
	}
	return n
}

func (p *parser) nodeDefinition() {
	at := p.take()
	n := p.numberedNode(at)
	if !fulfil(p.undefined, mentioned{node: n}) {
		p.failAt(at, "!%s is defined twice", at.text)
	}
	p.expect('=')
	n.Distinct = p.acceptWord("distinct")
	p.nodeBody(n)
}

func (p *parser) namedMetadata() {
	at := p.take()
	name := at.text
	named := p.namedNodes[name]
	if named == nil {
		named = &ir.NamedMetadata{Name: name, Line: at.line}
		p.namedNodes[name] = named
		p.module.NamedMetadata = append(p.module.NamedMetadata, named)
	}
	p.expect('=')
	p.expect('!')
	p.expect('{')
	p.list('}', func() { named.Nodes = append(named.Nodes, p.node()) })
}

// node reads a reference to a node, or one that is written in place.
func (p *parser) node() *ir.Node {
	if p.tok.kind == tMetaID {
		return p.numberedNode(p.take())
	}
	n := &ir.Node{}
	p.nodeBody(n)
	return n
}

func (p *parser) nodeBody(n *ir.Node) {
	p.enter()
	defer p.leave()
	if p.tok.kind == tMetaName {
		p.specialised(n)
		return
	}
	p.need('!', "a metadata node")
	p.tuple(n)
}

func (p *parser) tuple(n *ir.Node) {
	p.expect('{')
	p.list('}', func() { n.Fields = append(n.Fields, ir.Field{Value: p.metadataOrNull()}) })
}

func (p *parser) metadataOrNull() ir.Metadata {
	if p.acceptWord("null") {
		return nil
	}
	return p.metadataOperand(inExpression)
}

// metadataOperand reads a node, a string or a value. Only an instruction's can mention a local.
func (p *parser) metadataOperand(where context) ir.Metadata {
	switch p.tok.kind {
	case tMetaName:
		if p.tok.text == spec.ArgList && where == inInstruction {
			return p.argList()
		}
		return p.node()
	case tMetaID:
		return p.node()
	case '!':
		if p.at(p.off) != '"' {
			return p.node()
		}
		p.next()
		return ir.MetadataString(p.str())
	}
	return p.valueMetadata(where)
}

func (p *parser) valueMetadata(where context) *ir.ValueMetadata {
	if !p.atType() || p.word() == "metadata" {
		p.unexpected("metadata")
	}
	m := ir.NewValueMetadata(p.typedOperand(where))
	if f, ok := m.Value().(*forward); ok {
		f.patches = append(f.patches, m.Set)
	}
	return m
}

func (p *parser) argList() *ir.Node {
	n := &ir.Node{Kind: spec.ArgList}
	p.next()
	p.expect('(')
	p.list(')', func() { n.Fields = append(n.Fields, ir.Field{Value: p.valueMetadata(inInstruction)}) })
	return n
}

func (p *parser) specialised(n *ir.Node) {
	at := p.take()
	kind, ok := spec.Node(at.text)
	if !ok || at.text == spec.ArgList {
		p.failAt(at, "!%s is not a kind of node that can stand here", at.text)
	}
	n.Kind = at.text
	has := func(name string) bool {
		return slices.ContainsFunc(n.Fields, func(f ir.Field) bool { return f.Name == name })
	}
	p.expect('(')
	p.list(')', func() {
		if n.Kind == spec.Expression {
			n.Fields = append(n.Fields, ir.Field{Value: p.literal()})
			return
		}
		label := p.need(tLabel, "a field's name and a colon")
		if has(label.text) || len(n.Fields) > maxFields || span(label.text, 0, isWordChar) < max(len(label.text), 1) {
			p.failAt(label, "the field %q is repeated, or is not one of !%s", label.text, n.Kind)
		}
		n.Fields = append(n.Fields, ir.Field{Name: label.text, Value: p.fieldValue(n.Kind, label.text)})
	})
	for _, name := range kind.Required {
		if !has(name) {
			p.failAt(at, "!%s needs the field %s", n.Kind, name)
		}
	}
	if !n.Distinct && (n.Kind == "DICompileUnit" || n.Kind == "DIAssignID") {
		p.failAt(at, "!%s must be distinct", n.Kind)
	}
}

// maxFields is more than any specialised node has.
const maxFields = 40

// isBareTuple reports whether the field's value is a tuple written without its "!".
func isBareTuple(kind, field string) bool { return kind == "GenericDINode" && field == "operands" }

func (p *parser) fieldValue(kind, field string) ir.Metadata {
	switch {
	case isBareTuple(kind, field):
		n := &ir.Node{}
		p.tuple(n)
		return n
	case p.tok.kind == tString && spec.IsTextField(kind, field):
		return ir.MetadataString(p.str())
	case p.tok.kind == tInt, p.tok.kind == tWord && p.tok.text != "null" && !p.atType():
		return p.literal()
	}
	return p.metadataOrNull()
}

// literal reads a number or an enumerator, or several joined by "|".
func (p *parser) literal() ir.MetadataLiteral {
	var text string
	for parts := 0; parts == 0 || p.accept('|'); parts++ {
		if p.tok.kind != tInt && p.tok.kind != tWord || parts > maxFields {
			p.unexpected("a number or an enumerator")
		}
		if parts > 0 {
			text += " | "
		}
		text += p.take().text
	}
	return ir.MetadataLiteral(text)
}

func (p *parser) attachment() ir.Attachment {
	kind := p.need(tMetaName, "an attachment, such as !dbg").text
	return ir.Attachment{Kind: ir.AttachmentKind(kind), Node: p.node()}
}

// attachments reads those of a function, which no commas separate.
func (p *parser) attachments() ir.Attachments {
	var list ir.Attachments
	for p.tok.kind == tMetaName {
		list = append(list, p.attachment())
	}
	return list
}

func (p *parser) debugRecord() *ir.DebugRecord {
	at := p.take()
	count := 4
	switch at.text {
	case "dbg_value", "dbg_declare", "dbg_declare_value":
	case "dbg_assign":
		count = 7
	case "dbg_label":
		count = 2
	default:
		p.failAt(at, "#%s is not a kind of debug record", at.text)
	}
	kind := ir.RecordKind(at.text[len("dbg_"):])
	var operands []ir.Metadata
	p.expect('(')
	p.list(')', func() {
		if i := len(operands); kind != ir.DebugLabel && (i == 0 || i == 4) {
			operands = append(operands, p.metadataOperand(inInstruction))
		} else {
			operands = append(operands, p.node())
		}
	})
	if len(operands) != count {
		p.failAt(at, "#%s has %d operands, not %d", at.text, count, len(operands))
	}
	return ir.NewDebugRecord(kind, operands...)
}
