package meaning

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
)

// deepestType bounds a walk through type descriptors, which a file may tie in a circle.
const deepestType = 256

// Tag is a !tbaa access tag. Tags that one Types has read can be compared, whatever their modules.
type Tag struct {
	base, access *typeNode
	offset       uint64
	// Constant is set if the tag says that the memory never changes.
	Constant bool
}

type typeNode struct {
	name   string
	parent *typeNode // nil for a root, and for a struct in the old format
	fields []typeField
	// sized is set in the new format, where an access may be of a whole struct.
	sized bool
	root  *typeNode
}

type typeField struct {
	of     *typeNode
	offset uint64
}

// Types reads type descriptors. The zero value is ready to use.
type Types struct {
	byNode map[*ir.Node]*typeNode
	byName map[string][]*typeNode
}

func number(n *ir.Node, i int) uint64 {
	bits, _ := ir.BitsOf(n.ValueAt(i))
	return bits.Uint64()
}

func child(n *ir.Node, i int) *ir.Node {
	if i >= len(n.Fields) {
		return nil
	}
	c, _ := n.Fields[i].Value.(*ir.Node)
	return c
}

// Tag reads an access tag. It returns the zero Tag, which excludes nothing, for a node that is none.
func (ts *Types) Tag(n *ir.Node) Tag {
	if n == nil || len(n.Fields) < 2 {
		return Tag{}
	}
	if child(n, 0) == nil || len(n.Fields) < 3 { // LLVM still reads a bare scalar type, with its own flag
		t := ts.node(&ir.Node{Fields: n.Fields[:2]}, 0) // The flag is no part of the type.
		return Tag{base: t, access: t, Constant: len(n.Fields) == 3 && number(n, 2) == 1}
	}
	tag := Tag{base: ts.node(child(n, 0), 0), access: ts.node(child(n, 1), 0), offset: number(n, 2)}
	if tag.access == nil {
		return Tag{}
	}
	flag := 3
	if tag.access.sized {
		flag = 4
	}
	tag.Constant = number(n, flag) == 1
	return tag
}

func (ts *Types) node(n *ir.Node, depth int) *typeNode {
	if n == nil || depth > deepestType {
		return nil
	}
	if t, ok := ts.byNode[n]; ok {
		return t
	}
	if ts.byNode == nil {
		ts.byNode, ts.byName = map[*ir.Node]*typeNode{}, map[string][]*typeNode{}
	}
	ts.byNode[n] = nil
	t := &typeNode{sized: len(n.Fields) >= 3 && child(n, 0) != nil && child(n, 0) != n}
	name, first, stride := 0, 1, 2
	if t.sized {
		t.parent, name, first, stride = ts.node(child(n, 0), depth+1), 2, 3, 3
	}
	if name < len(n.Fields) {
		text, _ := n.Fields[name].Value.(ir.MetadataString)
		t.name = string(text)
	}
	for i := first; i < len(n.Fields); i += stride {
		if of := ts.node(child(n, i), depth+1); of != nil {
			t.fields = append(t.fields, typeField{of, number(n, i+1)})
		}
	}
	if !t.sized && len(t.fields) == 1 {
		t.parent = t.fields[0].of
	}
	switch {
	case t.parent != nil:
		t.root = t.parent.root
	case t.fields != nil:
		t.root = t.fields[0].of.root
	default:
		t.root = t
	}
	ts.byNode[n] = ts.intern(t, n.Distinct || child(n, 0) == n)
	return ts.byNode[n]
}

func (ts *Types) intern(t *typeNode, distinct bool) *typeNode {
	if distinct {
		return t
	}
	for _, old := range ts.byName[t.name] {
		if old.parent == t.parent && old.sized == t.sized && slices.Equal(old.fields, t.fields) {
			return old
		}
	}
	ts.byName[t.name] = append(ts.byName[t.name], t)
	return t
}

// IsSet reports whether there is a tag.
func (t Tag) IsSet() bool { return t.access != nil }

func (t Tag) String() string {
	if t.base == t.access {
		return t.access.name
	}
	return t.access.name + " in " + t.base.name
}

// step returns the field of t that holds an offset, and the offset within it.
func (t *typeNode) step(offset uint64) (*typeNode, uint64) {
	var found typeField
	for _, f := range t.fields {
		if f.offset <= offset {
			found = f
		}
	}
	return found.of, offset - found.offset
}

func (t *typeNode) descendsFrom(ancestor *typeNode) bool {
	for t != nil && t != ancestor {
		t = t.parent
	}
	return t != nil
}

func (t *typeNode) contains(part *typeNode) bool {
	return slices.ContainsFunc(t.fields, func(f typeField) bool { return f.of == part || f.of.contains(part) })
}

// leadsTo reports whether the place that t names is also one that inner names, on the way to its access type and the root.
func (t Tag) leadsTo(inner Tag) bool {
	if inner.base == inner.access && t.access.descendsFrom(inner.access) {
		return true
	}
	for at, offset := t.base, t.offset; at != nil; at, offset = at.step(offset) {
		if at == inner.base {
			return offset == inner.offset
		}
	}
	return false
}

// overlaps reports whether t is of a whole struct, in which inner's place lies.
func (t Tag) overlaps(inner Tag) bool {
	if !t.access.sized || t.access.fields == nil {
		return false
	}
	for at, offset := inner.base, inner.offset; at != nil; at, offset = at.step(offset) {
		if at == t.access {
			return true
		}
	}
	return t.access.contains(inner.base)
}

// Excludes reports whether accesses with the two tags may not overlap.
func (t Tag) Excludes(other Tag) bool {
	return t.IsSet() && other.IsSet() && t.access.root == other.access.root &&
		!t.leadsTo(other) && !other.leadsTo(t) && !t.overlaps(other) && !other.overlaps(t)
}

// Implies reports whether an access with tag t keeps the promise of weaker about its type.
func (t Tag) Implies(weaker Tag) bool {
	return !weaker.IsSet() || t.IsSet() && (t.leadsTo(weaker) || weaker.overlaps(t))
}

// Field is a stretch of a copy, with its tag.
type Field struct {
	Offset, Size uint64
	Tag          *ir.Node
}

// Fields reads !tbaa.struct, which may be nil.
func Fields(n *ir.Node) []Field {
	var fields []Field
	for i := 0; n != nil && i+2 < len(n.Fields); i += 3 {
		fields = append(fields, Field{number(n, i), number(n, i+1), child(n, i+2)})
	}
	return fields
}

// Scopes is what an access's !alias.scope and !noalias say about one domain.
type Scopes struct {
	Domain      *ir.Node
	In, Outside []*ir.Node
}

// ScopesOf reads an instruction's scopes, domain by domain.
func ScopesOf(in *ir.Instr) []Scopes {
	var all []Scopes
	for _, kind := range []ir.AttachmentKind{ir.MetaAliasScope, ir.MetaNoAlias} {
		for _, scope := range ScopeList(in.Metadata.Find(kind)) {
			i := slices.IndexFunc(all, func(s Scopes) bool { return s.Domain == child(scope, 1) })
			if i < 0 {
				i, all = len(all), append(all, Scopes{Domain: child(scope, 1)})
			}
			if kind == ir.MetaNoAlias {
				all[i].Outside = append(all[i].Outside, scope)
			} else {
				all[i].In = append(all[i].In, scope)
			}
		}
	}
	return all
}

// ScopeList returns the scopes that a list, which may be nil, names.
func ScopeList(list *ir.Node) (scopes []*ir.Node) {
	for i := 0; list != nil && i < len(list.Fields); i++ {
		if scope := child(list, i); scope != nil && child(scope, 1) != nil {
			scopes = append(scopes, scope)
		}
	}
	return scopes
}

// DeclaredScopes returns those that a call of llvm.experimental.noalias.scope.decl begins anew.
func DeclaredScopes(call *ir.Instr) []*ir.Node {
	arg, _ := call.Arg(0).(*ir.MetadataValue)
	if arg == nil {
		return nil
	}
	list, _ := arg.Metadata.(*ir.Node)
	return ScopeList(list)
}

// Excludes reports whether two accesses in one run of a function may not overlap.
func (s Scopes) Excludes(other Scopes) bool {
	within := func(in, outside []*ir.Node) bool {
		return in != nil && !slices.ContainsFunc(in, func(scope *ir.Node) bool { return !slices.Contains(outside, scope) })
	}
	return s.Domain == other.Domain && (within(s.In, other.Outside) || within(other.In, s.Outside))
}

// Mentions reports whether one of the scopes has a part in s.
func (s Scopes) Mentions(scopes []*ir.Node) bool {
	return slices.ContainsFunc(scopes, func(n *ir.Node) bool { return slices.Contains(s.In, n) || slices.Contains(s.Outside, n) })
}
