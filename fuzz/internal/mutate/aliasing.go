package mutate

import (
	"slices"

	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/ir"
)

// These mutations make claims about which accesses overlap. A false one makes the program undefined, and a
// true one becomes false where a pass moves it to another access, or keeps it on one that it has changed.

func touchesMemory(in *ir.Instr) bool {
	return in.Op == ir.Load || in.Op == ir.Store || in.Op == ir.Call && !in.Intrinsic().IsPure() && slices.ContainsFunc(in.CallArgs(), isPointer)
}

func isPointer(v ir.Value) bool { return v.Type().IsPointer() }

func isCopy(in *ir.Instr) bool { return in.Intrinsic() == ir.MemCpy || in.Intrinsic() == ir.MemMove }

func node(fields ...ir.Metadata) *ir.Node {
	n := &ir.Node{}
	for _, field := range fields {
		n.Fields = append(n.Fields, ir.Field{Value: field})
	}
	return n
}

// ownNode returns a node that is like no other.
func ownNode(fields ...ir.Metadata) *ir.Node {
	n := node(append([]ir.Metadata{nil}, fields...)...)
	n.Distinct, n.Fields[0].Value = true, n
	return n
}

// claimApart puts some accesses in a scope, and says of others that they keep out of it.
func (m *Mutator) claimApart() bool {
	unclaimed := func(in *ir.Instr) bool {
		return touchesMemory(in) && in.Metadata.Find(ir.MetaAliasScope) == nil && in.Metadata.Find(ir.MetaNoAlias) == nil
	}
	scopes, made := node(ownNode(ownNode())), 0
	for _, kind := range []ir.AttachmentKind{ir.MetaAliasScope, ir.MetaNoAlias, pick(m, ir.MetaAliasScope, ir.MetaNoAlias)}[:2+m.Rand.IntN(2)] {
		if in := m.instruction(unclaimed); in != nil && m.has(gen.Metadata) {
			in.Metadata, made = in.Metadata.With(kind, scopes), made+1
		}
	}
	return made > 0
}

// claimTypes gives accesses the types that Clang would: by size, or as the member of a struct or of a union, and a copy as the whole struct.
func (m *Mutator) claimTypes() bool {
	if !m.has(gen.Metadata) || m.instruction(func(in *ir.Instr) bool { return in.Metadata.Find(ir.MetaTBAA) != nil }) != nil {
		return false
	}
	sized := m.oneIn(2) // The newer of the two forms has sizes.
	number := func(n uint64) ir.Metadata { return ir.NewValueMetadata(ir.ConstInt(ir.I64, int64(n))) }
	scalar := func(name string, parent *ir.Node, size uint64) *ir.Node {
		if sized {
			return node(parent, number(size), ir.MetadataString(name))
		}
		return node(ir.MetadataString(name), parent, number(0))
	}
	tag := func(base, access *ir.Node, offset, size uint64) *ir.Node {
		return node([]ir.Metadata{base, access, number(offset), number(size)}[:map[bool]int{false: 3, true: 4}[sized]]...)
	}
	char, layout, types, made := scalar("char", node(ir.MetadataString("root")), 1), m.f.Module().Layout, map[*ir.Type][2]*ir.Node{}, false
	const members = 4
	var whole *ir.Node
	type access struct {
		pointer ir.Value
		t       *ir.Type
	}
	tags := map[access]*ir.Node{} // A front end gives one lvalue one tag.
	for in := range m.f.Instrs() {
		if in.Op != ir.Load && in.Op != ir.Store || in.AccessType().Scalable || m.oneIn(6) {
			continue
		}
		t := in.AccessType()
		size := layout.StoreSize(t)
		if types[t][0] == nil {
			own := scalar(t.String(), char, size)
			fields := []ir.Metadata{ir.MetadataString("record of " + t.String())}
			if sized {
				fields = []ir.Metadata{char, number(members * size), fields[0]}
			}
			for i := range uint64(members) {
				fields = append(fields, []ir.Metadata{own, number(i * size), number(size)}[:map[bool]int{false: 2, true: 3}[sized]]...)
			}
			types[t] = [2]*ir.Node{own, node(fields...)}
		}
		own, record, lvalue := types[t][0], types[t][1], access{in.Pointer(), t}
		switch {
		case tags[lvalue] != nil:
		case m.oneIn(2):
			tags[lvalue] = pick(m, tag(own, own, 0, size), tag(char, char, 0, size))
		default:
			tags[lvalue], whole = tag(record, own, m.Rand.Uint64N(members)*size, size), tag(record, record, 0, members*size)
		}
		in.Metadata, made = in.Metadata.With(ir.MetaTBAA, tags[lvalue]), true
	}
	for in := range m.f.Instrs() {
		if isCopy(in) && sized && whole != nil {
			in.Metadata = in.Metadata.With(ir.MetaTBAA, whole)
		}
	}
	return made
}
