package asm

import (
	"slices"

	"github.com/irrefute/irrefute/internal/spec"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// attrs writes each attribute after a space.
func (p *printer) attrs(list ir.Attrs) *printer {
	for i := range list {
		p.text(" ").attr(&list[i])
	}
	return p
}

// functionAttrs writes keywords in place, where they are easiest to read, and
// a list with quoted attributes, which tends to be long and repeated, as a group.
func (p *printer) functionAttrs(list ir.Attrs) {
	if p.inline || !slices.ContainsFunc(list, func(a ir.Attr) bool { return a.Quoted }) {
		p.attrs(list)
		return
	}
	start := len(p.out)
	for i, attr := range list {
		if described, _ := spec.Attr(attr.Kind); described.Form == spec.Align && !attr.Quoted {
			p.text(" ").text(string(attr.Kind)).text("=").unsigned(attr.Ints[0])
		} else {
			p.text(" ").attr(&list[i])
		}
	}
	id, known := p.groupIDs[string(p.out[start:])]
	if !known {
		id = len(p.groups)
		p.groups = append(p.groups, string(p.out[start:]))
		p.groupIDs[p.groups[id]] = id
	}
	p.out = p.out[:start]
	p.text(" #").number(id)
}

func (p *printer) groupDefinitions() {
	for id, group := range p.groups {
		if id == 0 {
			p.paragraph()
		}
		p.text("attributes #").number(id).text(" = {").text(group).text(" }\n")
	}
}

func (p *printer) attr(a *ir.Attr) *printer {
	if a.Quoted {
		return p.quoted(string(a.Kind)).property("=", a.Text)
	}
	p.text(string(a.Kind))
	described, _ := spec.Attr(a.Kind)
	switch {
	case described.Form == spec.Bare, described.Form == spec.Word && a.Text == "", described.Form == spec.Size && a.Ints == nil:
		return p
	case a.Kind == ir.AttrAlign:
		return p.text(" ").unsigned(a.Ints[0])
	}
	p.text("(")
	switch described.Form {
	case spec.Align, spec.Ints, spec.Size:
		for i, n := range a.Ints {
			p.comma(i).unsigned(n)
		}
	case spec.Type:
		p.typ(a.Type)
	case spec.Word, spec.Denormal:
		p.text(a.Text)
	case spec.String:
		p.quoted(a.Text)
	case spec.Range:
		p.text("i").number(a.Ranges[0].Lo.Width()).text(" ").bounds(a.Ranges[0])
	case spec.Ranges:
		for i, r := range a.Ranges {
			p.comma(i).text("(").bounds(r).text(")")
		}
	case spec.Classes:
		writeSet(p, classNames, a.Classes, " ")
		p.textIf(a.Classes == 0, "0")
	case spec.Memory:
		p.memoryEffects(a.Memory)
	case spec.Captures:
		p.captures(a.Captures)
	}
	return p.text(")")
}

func (p *printer) bounds(r num.Range) *printer {
	p.out = appendInteger(append(appendInteger(p.out, r.Lo), ", "...), r.Hi)
	return p
}

func writeSet[T ~uint8 | ~uint16](p *printer, names []setName[T], set T, separator string) {
	rest := set
	for _, n := range names {
		if rest&n.set == n.set && (n.set != 0 || set == 0) {
			p.textIf(rest != set, separator).text(n.word)
			rest &^= n.set
		}
	}
}

func (p *printer) memoryEffects(e ir.MemoryEffects) {
	written := 0
	if e.Other != ir.NoAccess || e.Any() == ir.NoAccess {
		writeSet(p, accessNames, e.Other, "")
		written++
	}
	for i, access := range locations(&e) {
		if *access != e.Other {
			writeSet(p.comma(written).text(locationNames[i]).text(": "), accessNames, *access, "")
			written++
		}
	}
}

func (p *printer) captures(c ir.Captures) {
	if c.Other != ir.CaptureNone || c.Ret == c.Other {
		writeSet(p, captureNames, c.Other, ", ")
	}
	if c.Ret != c.Other {
		writeSet(p.textIf(c.Other != ir.CaptureNone, ", ").text("ret: "), captureNames, c.Ret, ", ")
	}
}
