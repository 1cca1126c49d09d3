package identical

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

func (c *comparison) value(a, b ir.Value) bool {
	if a == nil || b == nil {
		return a == b
	}
	if !ir.SameShape(a.Type(), b.Type()) {
		return false
	}
	if known, ok := c.same[a]; ok {
		return known == b
	}
	switch a := a.(type) {
	case ir.Symbol:
		b, ok := b.(ir.Symbol)
		switch {
		case !ok:
			return false
		case a == b:
			return true
		case a.Info().Name == "" || a.Info().Name != b.Info().Name:
			return false
		}
		c.same[a] = b
		c.pending = append(c.pending, [2]ir.Symbol{a, b})
		return true
	case *ir.Const:
		b, ok := b.(*ir.Const)
		return ok && c.constant(a, b)
	case *ir.InlineAsm:
		b, ok := b.(*ir.InlineAsm)
		return ok && *a == *b
	case *ir.MetadataValue:
		b, ok := b.(*ir.MetadataValue)
		return ok && c.metadata(a.Metadata, b.Metadata)
	}
	return false
}

func (c *comparison) constant(a, b *ir.Const) bool {
	switch {
	case a.Kind == ir.ExprConst || b.Kind == ir.ExprConst:
		return a.Kind == b.Kind && c.instr(a.Expr, b.Expr)
	case a.Kind == b.Kind:
		return a.Bits.Eq(b.Bits) && a.Bytes == b.Bytes && slices.EqualFunc(a.Elems, b.Elems, c.value)
	case !a.Ty.IsVector() && !a.Ty.IsAggregate():
		return false
	}
	// Two spellings of one aggregate. If neither lists its members, the first stands for them all.
	n := 1
	if listed := func(k *ir.Const) bool { return k.Kind == ir.AggregateConst || k.Kind == ir.StringConst }; listed(a) || listed(b) || a.Ty.Kind == ir.StructKind {
		n = a.Ty.Members()
	}
	for i := range min(n, a.Ty.Members()) {
		if !c.value(a.Member(i), b.Member(i)) {
			return false
		}
	}
	return true
}

func (c *comparison) attachments(a, b ir.Attachments) bool {
	if len(a)+len(b) == 0 {
		return true
	}
	debug := []ir.AttachmentKind{ir.MetaDebug, "DIAssignID"}
	a, b = a.Without(debug...), b.Without(debug...)
	return len(a) == len(b) && !slices.ContainsFunc(a, func(at ir.Attachment) bool {
		other := b.Find(at.Kind)
		return other == nil || !c.metadata(at.Node, other)
	})
}

// deepestMetadata bounds the nodes that one comparison visits.
const deepestMetadata = 10_000

func (c *comparison) metadata(a, b ir.Metadata) bool {
	switch a := a.(type) {
	case *ir.ValueMetadata:
		b, ok := b.(*ir.ValueMetadata)
		return ok && c.value(a.Value(), b.Value())
	case *ir.Node:
		b, ok := b.(*ir.Node)
		return ok && c.node(a, b)
	}
	return a == b
}

// node pairs the tuples of the two sides one to one, since the identity of a
// node (an alias scope, a type of TBAA) can be its whole meaning.
func (c *comparison) node(a, b *ir.Node) bool {
	if a.Kind != "" || b.Kind != "" {
		return a.Kind == b.Kind // debug information
	}
	if c.nodes == nil {
		c.nodes = map[[2]*ir.Node]bool{}
	}
	if c.nodes[[2]*ir.Node{a, b}] {
		return true
	}
	if identified(a) != identified(b) || len(c.nodes) > deepestMetadata {
		return false
	}
	if identified(a) {
		left, right := [2]*ir.Node{a, nil}, [2]*ir.Node{nil, b}
		if c.nodes[left] || c.nodes[right] {
			return false
		}
		c.nodes[left], c.nodes[right] = true, true
	}
	c.nodes[[2]*ir.Node{a, b}] = true
	return slices.EqualFunc(a.Fields, b.Fields, func(a, b ir.Field) bool { return c.metadata(a.Value, b.Value) })
}

func identified(n *ir.Node) bool { return n.Distinct || len(n.Fields) > 0 && n.Fields[0].Value == n }

func sameAttrs(a, b ir.Attrs) bool {
	within := func(a, b ir.Attrs) bool {
		return !slices.ContainsFunc(a, func(x ir.Attr) bool {
			return !slices.ContainsFunc(b, x.Same)
		})
	}
	return within(a, b) && within(b, a)
}

func sameRange(a, b num.Range) bool { return a.Lo.Eq(b.Lo) && a.Hi.Eq(b.Hi) }
