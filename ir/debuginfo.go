package ir

import "slices"

// DebugKinds returns the kinds of attachment that are only debug information.
func DebugKinds() []AttachmentKind { return []AttachmentKind{MetaDebug, "DIAssignID", "heapallocsite"} }

// StripDebugInfo removes all debug information, and any other node that holds some directly.
func (m *Module) StripDebugInfo() {
	isDebug := func(m Metadata) bool {
		n, ok := m.(*Node)
		return ok && n.Kind != ""
	}
	holdsDebug := func(n *Node) bool {
		return isDebug(n) || slices.ContainsFunc(n.Fields, func(f Field) bool { return isDebug(f.Value) })
	}
	strip := func(list Attachments) Attachments {
		return slices.DeleteFunc(list.Without(DebugKinds()...), func(a Attachment) bool { return holdsDebug(a.Node) })
	}
	for s := range m.Symbols() {
		s.Info().Metadata = strip(s.Info().Metadata)
	}
	for _, f := range m.Functions {
		for in := range f.Instrs() {
			in.Metadata, in.Debug = strip(in.Metadata), nil
			if in.Intrinsic().IsDebug() {
				in.Erase()
			}
		}
	}
	m.NamedMetadata = slices.DeleteFunc(m.NamedMetadata, func(named *NamedMetadata) bool {
		return named.Name == "llvm.dbg.cu" || slices.ContainsFunc(named.Nodes, holdsDebug)
	})
}
