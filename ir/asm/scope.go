package asm

import (
	"strconv"

	"github.com/irrefute/irrefute/ir"
)

// A name is a text or, if that is empty, a number.
type name struct {
	text string
	id   int
}

func (n name) String() string {
	if n.text == "" {
		return strconv.Itoa(n.id)
	}
	return string(ir.AppendName(nil, n.text))
}

// A table holds what the names of one scope stand for.
type table[V comparable] struct {
	named    map[string]V
	numbered map[int]V
	next     int // the least number that a definition may take
}

func (t *table[V]) get(n name) V {
	if n.text == "" {
		return t.numbered[n.id]
	}
	return t.named[n.text]
}

func (t *table[V]) set(n name, v V) {
	if t.named == nil {
		t.named, t.numbered = map[string]V{}, map[int]V{}
	}
	if n.text == "" {
		t.numbered[n.id] = v
	} else {
		t.named[n.text] = v
	}
}

func (t *table[V]) reset() {
	// Clearing costs as much as the map once held.
	if len(t.named)+len(t.numbered) > 256 {
		t.named, t.numbered = nil, nil
	}
	clear(t.named)
	clear(t.numbered)
	t.next = 0
}

func isNumbered(t token) bool {
	switch t.kind {
	case tLocalID, tGlobalID, tLabelID, tMetaID, tAttrID:
		return true
	}
	return false
}

// nameOf returns the name that a token refers to.
func (p *parser) nameOf(t token) name {
	if !isNumbered(t) {
		if t.text == "" {
			p.failAt(t, "an empty name refers to nothing")
		}
		return name{text: t.text}
	}
	id, err := strconv.ParseUint(t.text, 10, 32)
	if err != nil {
		p.failAt(t, "this number is too large")
	}
	return name{id: int(id)}
}

// newName returns the name that a definition takes: that of its token, or the
// next number if the token has no text. Numbers may be skipped but must rise.
func (p *parser) newName(t token, next *int) name {
	n := name{id: *next}
	if t.text != "" {
		n = p.nameOf(t)
	}
	if n.text == "" {
		if n.id < *next {
			p.failAt(t, "numbers must rise: expected %d or more, found %d", *next, n.id)
		}
		*next = n.id + 1
	}
	return n
}

// checkUse fails unless a value that has type has may be used as a want.
// Among typed pointers, an opaque one stands for a callee whose signature
// comes later in the text, and fits any.
func (p *parser) checkUse(at token, sigil byte, has, want *ir.Type) {
	if has == want || has.IsPointer() && ir.SameShape(has, want) && (has.Elem == nil || want.Elem == nil) {
		return
	}
	p.failAt(at, "%c%v has type %v, but is used as %v", sigil, p.nameOf(at), has, want)
}
