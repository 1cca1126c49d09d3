package cfg

import "github.com/irrefute/irrefute/ir"

// References calls found for each mention of a symbol or a block in the
// module's operands, initializers and metadata. Neither has a list of uses.
func References(m *ir.Module, found func(ir.Value)) {
	w := walker{found: found, seen: map[*ir.Node]bool{}}
	for s := range m.Symbols() {
		w.attachments(s.Info().Metadata)
		switch s := s.(type) {
		case *ir.Global:
			w.values(s.Init)
		case *ir.Alias:
			w.values(s.Target)
		case *ir.Function:
			w.function(s)
		}
	}
	for _, named := range m.NamedMetadata {
		for _, node := range named.Nodes {
			w.metadata(node)
		}
	}
	for len(w.pending) > 0 {
		node := w.pending[len(w.pending)-1]
		w.pending = w.pending[:len(w.pending)-1]
		for _, field := range node.Fields {
			w.metadata(field.Value)
		}
	}
}

type walker struct {
	found   func(ir.Value)
	seen    map[*ir.Node]bool
	pending []*ir.Node // chains of nodes are too long for recursion
}

func (w *walker) function(f *ir.Function) {
	w.values(f.Prefix, f.Prologue, f.Personality)
	for in := range f.Instrs() {
		w.values(in.Args()...)
		w.attachments(in.Metadata)
		for _, record := range in.Debug {
			for _, operand := range record.Operands {
				w.metadata(operand)
			}
		}
	}
}

func (w *walker) values(values ...ir.Value) {
	for _, v := range values {
		switch v := v.(type) {
		case ir.Symbol, *ir.Block:
			w.found(v)
		case *ir.Const:
			w.values(v.Operands()...)
		case *ir.MetadataValue:
			w.metadata(v.Metadata)
		}
	}
}

func (w *walker) attachments(list ir.Attachments) {
	for _, attached := range list {
		w.metadata(attached.Node)
	}
}

func (w *walker) metadata(m ir.Metadata) {
	switch m := m.(type) {
	case *ir.ValueMetadata:
		w.values(m.Value())
	case *ir.Node:
		if m != nil && !w.seen[m] {
			w.seen[m] = true
			w.pending = append(w.pending, m)
		}
	}
}
