package ir

import (
	"iter"
	"slices"
)

// Metadata is a *Node, a MetadataString, a *ValueMetadata or a
// MetadataLiteral. nil is null.
type Metadata interface{ isMetadata() }

// Node is a tuple !{...}, or a specialised node such as !DILocation(...).
type Node struct {
	Kind     string // such as "DILocation"; empty for a tuple
	Distinct bool
	Fields   []Field
}

// Field is an operand of a node. Those of tuples, DIExpression and DIArgList
// have no name.
type Field struct {
	Name  string
	Value Metadata
}

// MetadataString is !"text", or a string in a specialised node.
type MetadataString string

// MetadataLiteral is a number, a boolean, an enumerator, or flags joined by
// "|", in a specialised node.
type MetadataLiteral string

// ValueMetadata is a value inside metadata. It follows Local.ReplaceUses, and
// becomes poison when its instruction is erased.
type ValueMetadata struct {
	// Record is the debug record that this is a location of, if it is one.
	Record *DebugRecord

	value Value
}

func (*Node) isMetadata()           {}
func (MetadataString) isMetadata()  {}
func (MetadataLiteral) isMetadata() {}
func (*ValueMetadata) isMetadata()  {}

// NewValueMetadata wraps a value.
func NewValueMetadata(v Value) *ValueMetadata {
	m := &ValueMetadata{}
	m.Set(v)
	return m
}

// Value returns the wrapped value.
func (m *ValueMetadata) Value() Value { return m.value }

// Set changes the wrapped value.
func (m *ValueMetadata) Set(v Value) {
	if l := asLocal(m.value); l != nil {
		for i, use := range slices.Backward(l.debugUses) {
			if use == m {
				l.debugUses = slices.Delete(l.debugUses, i, i+1)
				break
			}
		}
	}
	m.value = v
	if l := asLocal(v); l != nil {
		l.debugUses = append(l.debugUses, m)
	}
}

// Tuple returns !{values...}.
func Tuple(values ...Value) *Node {
	n := &Node{Fields: make([]Field, len(values))}
	for i, v := range values {
		n.Fields[i].Value = NewValueMetadata(v)
	}
	return n
}

// Field returns the operand of that name, or nil.
func (n *Node) Field(name string) Metadata {
	for _, field := range n.Fields {
		if field.Name == name {
			return field.Value
		}
	}
	return nil
}

// ValueAt returns operand i if there is one and it wraps a value, else nil.
func (n *Node) ValueAt(i int) Value {
	if i < len(n.Fields) {
		if m, ok := n.Fields[i].Value.(*ValueMetadata); ok {
			return m.value
		}
	}
	return nil
}

// Properties yields the names of the operands that are tuples headed by a string, as those of a loop are.
func (n *Node) Properties() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, field := range n.Fields {
			if property, ok := field.Value.(*Node); ok && property.Kind == "" && len(property.Fields) > 0 {
				if name, ok := property.Fields[0].Value.(MetadataString); ok && !yield(string(name)) {
					return
				}
			}
		}
	}
}

// Flags yields the name of each module flag, and its value if that is a constant.
func (m *Module) Flags() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for _, named := range m.NamedMetadata {
			if named.Name != "llvm.module.flags" {
				continue
			}
			for _, flag := range named.Nodes {
				if len(flag.Fields) < 2 {
					continue
				}
				if name, ok := flag.Fields[1].Value.(MetadataString); ok && !yield(string(name), flag.ValueAt(2)) {
					return
				}
			}
		}
	}
}

// NamedMetadata is !name = !{...}.
type NamedMetadata struct {
	Name  string
	Nodes []*Node
	Line  int32 // in the file that it was read from, else 0
}

// AttachmentKind is the name of an attachment, without the "!".
type AttachmentKind string

// The attachments that have a meaning for us.
const (
	MetaAliasScope            AttachmentKind = "alias.scope"
	MetaAlign                 AttachmentKind = "align"
	MetaInvariantLoad         AttachmentKind = "invariant.load"
	MetaNoAlias               AttachmentKind = "noalias"
	MetaTBAA                  AttachmentKind = "tbaa"
	MetaTBAAStruct            AttachmentKind = "tbaa.struct"
	MetaDebug                 AttachmentKind = "dbg"
	MetaDereferenceable       AttachmentKind = "dereferenceable"
	MetaDereferenceableOrNull AttachmentKind = "dereferenceable_or_null"
	MetaLoop                  AttachmentKind = "llvm.loop"
	MetaNoFPClass             AttachmentKind = "nofpclass"
	MetaNonNull               AttachmentKind = "nonnull"
	MetaNoUndef               AttachmentKind = "noundef"
	MetaProfile               AttachmentKind = "prof"
	MetaRange                 AttachmentKind = "range"
)

// Attachment is a node attached to an instruction or a symbol.
type Attachment struct {
	Kind AttachmentKind
	Node *Node
}

// Attachments is a list of attachments. It is never changed in place, so it may be shared.
type Attachments []Attachment

// Find returns the first node of that kind, or nil.
func (a Attachments) Find(kind AttachmentKind) *Node {
	for _, attached := range a {
		if attached.Kind == kind {
			return attached.Node
		}
	}
	return nil
}

// With returns the list with n in the place of any node of that kind.
func (a Attachments) With(kind AttachmentKind, n *Node) Attachments {
	return append(a.Without(kind), Attachment{kind, n})
}

// Without returns a new list that lacks those kinds.
func (a Attachments) Without(kinds ...AttachmentKind) Attachments {
	return slices.DeleteFunc(slices.Clone(a), func(at Attachment) bool { return slices.Contains(kinds, at.Kind) })
}

// RecordKind is the word after "#dbg_".
type RecordKind string

// The debug records, and their operands.
const (
	DebugValue        RecordKind = "value"         // location, variable, expression, source location
	DebugDeclare      RecordKind = "declare"       // the same
	DebugDeclareValue RecordKind = "declare_value" // the same
	DebugAssign       RecordKind = "assign"        // location, variable, expression, ID, address, its expression, source location
	DebugLabel        RecordKind = "label"         // label, source location
)

// DebugRecord is a line such as #dbg_value(...).
type DebugRecord struct {
	Kind     RecordKind
	Operands []Metadata
}

// NewDebugRecord returns a record, and makes the values among its operands,
// those in a DIArgList too, point back at it.
func NewDebugRecord(kind RecordKind, operands ...Metadata) *DebugRecord {
	r := &DebugRecord{Kind: kind, Operands: operands}
	claim := func(m Metadata) {
		if v, ok := m.(*ValueMetadata); ok {
			v.Record = r
		}
	}
	for _, operand := range operands {
		claim(operand)
		if n, ok := operand.(*Node); ok && n.isArgList() {
			for _, field := range n.Fields {
				claim(field.Value)
			}
		}
	}
	return r
}

// isArgList reports whether n is the one kind of node that can hold locals.
func (n *Node) isArgList() bool { return n.Kind == "DIArgList" }
