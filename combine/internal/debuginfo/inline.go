package debuginfo

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
)

const (
	assignIDKind                   = "DIAssignID"
	metaAssignID ir.AttachmentKind = assignIDKind
	inlinedAtKey                   = "inlinedAt"
)

// Inliner adapts the debug information of one inlined copy of a function.
type Inliner struct {
	site      *ir.Node // the call's location; nil if the caller has no debug information
	described bool     // both functions have debug information
	copies    map[*ir.Node]*ir.Node
}

// NewInliner returns the Inliner for a direct call.
func NewInliner(call *ir.Instr) *Inliner {
	site := lineZero(call.Parent().Parent())
	if site == nil {
		return &Inliner{copies: map[*ir.Node]*ir.Node{}}
	}
	if written := call.Metadata.Find(ir.MetaDebug); written != nil {
		site = written
	}
	if call.CalledFunction().Metadata.Find(ir.MetaDebug) == nil {
		return &Inliner{site: site, copies: map[*ir.Node]*ir.Node{}}
	}
	// Distinct, so that two calls on one line stay two instances of the callee.
	site = &ir.Node{Kind: locationKind, Distinct: true, Fields: site.Fields}
	return &Inliner{site: site, described: true, copies: map[*ir.Node]*ir.Node{}}
}

// Adapt makes a copied instruction, and its records, say that they were inlined at the call.
func (n *Inliner) Adapt(in *ir.Instr) {
	if !n.described {
		in.Debug, in.Metadata = nil, in.Metadata.Without(ir.MetaDebug, metaAssignID)
	}
	in.Metadata = slices.Clone(in.Metadata)
	for i, attached := range in.Metadata {
		if attached.Kind == ir.MetaLoop {
			in.Metadata[i].Node = n.loop(attached.Node)
		} else {
			in.Metadata[i].Node = n.node(attached.Node)
		}
	}
	for _, record := range in.Debug {
		for i, operand := range record.Operands {
			if node, ok := operand.(*ir.Node); ok {
				record.Operands[i] = n.node(node)
			}
		}
	}
	needsLocation := in.Op != ir.Alloca && (!n.described || in.Call != nil)
	if needsLocation && n.site != nil && in.Metadata.Find(ir.MetaDebug) == nil {
		in.Metadata = in.Metadata.With(ir.MetaDebug, n.site)
	}
}

// node returns what stands in the copy for a location or an assignment's ID.
func (n *Inliner) node(old *ir.Node) *ir.Node {
	if old.Kind != locationKind && old.Kind != assignIDKind {
		return old
	}
	if copied := n.copies[old]; copied != nil {
		return copied
	}
	copied := &ir.Node{Kind: old.Kind, Distinct: old.Distinct}
	n.copies[old] = copied
	if old.Kind == locationKind {
		at := n.site
		if inner, ok := old.Field(inlinedAtKey).(*ir.Node); ok {
			at = n.node(inner)
		}
		copied.Fields = slices.DeleteFunc(slices.Clone(old.Fields), func(f ir.Field) bool { return f.Name == inlinedAtKey })
		copied.Fields = append(copied.Fields, ir.Field{Name: inlinedAtKey, Value: at})
	}
	return copied
}

// loop copies a loop's ID, which refers to itself and to the loop's locations.
func (n *Inliner) loop(old *ir.Node) *ir.Node {
	if copied := n.copies[old]; copied != nil {
		return copied
	}
	copied := &ir.Node{Distinct: true}
	n.copies[old] = copied
	for _, field := range old.Fields {
		switch node, _ := field.Value.(*ir.Node); {
		case node == old:
			field.Value = copied
		case node == nil || node.Kind != locationKind:
		case n.described:
			field.Value = n.node(node)
		default:
			continue
		}
		copied.Fields = append(copied.Fields, field)
	}
	return copied
}
