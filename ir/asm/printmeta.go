package asm

import (
	"fmt"

	"github.com/irrefute/irrefute/internal/spec"
	"github.com/irrefute/irrefute/ir"
)

func (p *printer) metadata(m ir.Metadata) {
	switch m := m.(type) {
	case nil:
		p.text("null")
	case *ir.Node:
		p.node(m)
	case ir.MetadataString:
		p.text("!").quoted(string(m))
	case ir.MetadataLiteral:
		p.text(string(m))
	case *ir.ValueMetadata:
		p.typed(m.Value())
	}
}

// node writes a reference to n, and has it defined at the end of the file.
func (p *printer) node(n *ir.Node) {
	if !n.Distinct && (n.Kind == spec.Expression || n.Kind == spec.ArgList) {
		p.nodeBody(n)
		return
	}
	id, known := p.nodeIDs[n]
	if !known {
		id = len(p.nodes)
		p.nodeIDs[n], p.nodes = id, append(p.nodes, n)
	}
	p.text("!").number(id)
}

func (p *printer) nodeBody(n *ir.Node) {
	if p.text("!"); n.Kind == "" {
		p.text("{").fields(n).text("}")
	} else {
		p.text(n.Kind).text("(").fields(n).text(")")
	}
}

func (p *printer) fields(n *ir.Node) *printer {
	for i, field := range n.Fields {
		p.comma(i).text(field.Name).textIf(field.Name != "", ": ")
		if s, ok := field.Value.(ir.MetadataString); ok && spec.IsTextField(n.Kind, field.Name) {
			p.quoted(string(s))
		} else if tuple, ok := field.Value.(*ir.Node); ok && isBareTuple(n.Kind, field.Name) {
			p.text("{").fields(tuple).text("}")
		} else {
			p.metadata(field.Value)
		}
	}
	return p
}

func (p *printer) metadataName(name string) *printer {
	p.text("!")
	for i := range len(name) {
		if c := name[i]; isNameChar(c) && (i > 0 || !isDigit(c)) {
			p.out = append(p.out, c)
		} else {
			p.out = fmt.Appendf(p.out, `\%02X`, c)
		}
	}
	return p
}

func (p *printer) attachments(separator string, list ir.Attachments) {
	for _, a := range list {
		p.text(separator).metadataName(string(a.Kind)).text(" ").node(a.Node)
	}
}

func (p *printer) record(r *ir.DebugRecord) *printer {
	p.text("#dbg_").text(string(r.Kind)).text("(")
	for i, operand := range r.Operands {
		p.comma(i).metadata(operand)
	}
	return p.text(")")
}

func (p *printer) metadataDefinitions() {
	if len(p.module.NamedMetadata)+len(p.nodes) > 0 {
		p.paragraph()
	}
	for _, named := range p.module.NamedMetadata {
		p.metadataName(named.Name).text(" = !{")
		for i, n := range named.Nodes {
			p.comma(i).node(n)
		}
		p.text("}\n")
	}
	for id := 0; id < len(p.nodes); id++ { //nolint:intrange // writing a node finds more
		p.text("!").number(id).text(" = ").textIf(p.nodes[id].Distinct, "distinct ").nodeBody(p.nodes[id])
		p.text("\n")
	}
}
