package ir

import "slices"

// Clone returns a copy of the module that shares nothing changeable with it.
func (m *Module) Clone() *Module {
	out, c := m.copySymbols(slices.Collect(m.Symbols()), nil)
	out.Summary = slices.Clone(m.Summary)
	for _, order := range m.UseOrders {
		order.In, _ = c.Values[order.In].(*Function)
		order.Value = c.Value(order.Value)
		out.UseOrders = append(out.UseOrders, order)
	}
	return out
}

// Include adds a copy of each symbol of other, which should have the same
// layout, with the suffix on its name unless it is a declaration whose name is
// free, and with more if that is taken too. Where m has a symbol of that name and type which is an intrinsic, or
// of which share holds, that is used instead. Named metadata is not copied.
func (m *Module) Include(other *Module, suffix string, share func(own, other Symbol) bool) {
	c := &Mapping{Values: map[Value]Value{}, nodes: map[*Node]*Node{}}
	var added []Symbol
	for s := range other.Symbols() {
		name := s.Info().Name
		own := m.Lookup(name)
		f, isFunction := s.(*Function)
		if own != nil && SameShape(own.Type(), s.Type()) && (isFunction && f.IsIntrinsic() || share(own, s)) {
			c.Values[s] = own
			continue
		}
		copied := c.outlineSymbol(s)
		if name != "" && (own != nil || !s.IsDeclaration()) {
			for name += suffix; m.Lookup(name) != nil; {
				name += "_"
			}
			copied.Info().Name = name
		}
		copied.Info().Comdat = nil
		c.Values[s] = copied
		m.Add(copied)
		added = append(added, s)
	}
	for _, s := range added {
		c.fillSymbol(s)
	}
	c.finish()
	for _, t := range other.Types {
		// A struct that was read from another text is written under the same name, and so is the same there.
		if !slices.ContainsFunc(m.Types, func(own *Type) bool { return own == t || t.Name != "" && own.Name == t.Name }) {
			m.Types = append(m.Types, t)
		}
	}
}

// Extract returns a copy of the module with only the roots and what they
// reach. Where metadata names a symbol that is left out, it gets poison.
func (m *Module) Extract(roots ...Symbol) *Module {
	kept := map[Symbol]bool{}
	for _, s := range Reach(roots...) {
		kept[s] = true
	}
	out, _ := m.copySymbols(slices.DeleteFunc(slices.Collect(m.Symbols()), func(s Symbol) bool { return !kept[s] }), nil)
	return out
}

// ExtractUpTo is Extract, but makes declarations of the functions of which last holds. Its
// symbols are in the order in which they are reached, so it costs no more than what it copies.
func (m *Module) ExtractUpTo(last func(Symbol) bool, roots ...Symbol) *Module {
	isLast := func(s Symbol) bool {
		_, isFunction := s.(*Function)
		return isFunction && last(s)
	}
	out, _ := m.copySymbols(ReachUpTo(isLast, roots...), isLast)
	return out
}

// copySymbols leaves out the bodies of the functions of which declared holds, unless that is nil.
func (m *Module) copySymbols(kept []Symbol, declared func(Symbol) bool) (*Module, *Mapping) {
	out := NewModule()
	out.Release, out.SourceName, out.Triple, out.Layout, out.Partial = m.Release, m.SourceName, m.Triple, m.Layout, m.Partial
	out.Asm, out.Types, out.Comdats = slices.Clone(m.Asm), slices.Clone(m.Types), slices.Clone(m.Comdats)

	c := &Mapping{Values: map[Value]Value{}, nodes: map[*Node]*Node{}, from: m}
	var whole []Symbol
	for _, s := range kept {
		original := s
		if declared != nil && declared(s) {
			bare := *s.(*Function)
			bare.Blocks, bare.Linkage, bare.Comdat, bare.Metadata, bare.Prefix, bare.Prologue, bare.Personality = nil, External, nil, nil, nil, nil, nil
			s = &bare
		} else {
			whole = append(whole, s)
		}
		copied := c.outlineSymbol(s)
		c.Values[original] = copied
		out.Add(copied)
	}
	for _, s := range whole {
		c.fillSymbol(s)
	}
	for _, named := range m.NamedMetadata {
		copied := &NamedMetadata{Name: named.Name}
		for _, n := range named.Nodes {
			copied.Nodes = append(copied.Nodes, c.node(n))
		}
		out.NamedMetadata = append(out.NamedMetadata, copied)
	}
	c.finish()
	return out, c
}

func (c *Mapping) finish() {
	for i := 0; i < len(c.pending); i++ { //nolint:intrange // the list grows
		c.mapFields(c.pending[i])
	}
}

// outlineSymbol copies all of s that other symbols can refer to.
func (c *Mapping) outlineSymbol(s Symbol) Symbol {
	switch s := s.(type) {
	case *Global:
		return new(*s)
	case *Alias:
		return new(*s)
	}
	f := s.(*Function)
	copied := new(*f)
	copied.Params = nil
	for _, p := range f.Params {
		param := NewParam(p.Name, p.typ)
		param.Attrs = p.Attrs
		copied.addParam(param)
		c.Values[p] = param
	}
	copied.Blocks = c.outline(f.Blocks, copied)
	return copied
}

func (c *Mapping) fillSymbol(s Symbol) {
	copied := c.Values[s].(Symbol)
	copied.Info().Metadata = c.attachments(s.Info().Metadata)
	switch copied := copied.(type) {
	case *Global:
		copied.Init = c.Value(copied.Init)
	case *Alias:
		copied.Target = c.Value(copied.Target)
	case *Function:
		copied.Prefix, copied.Prologue = c.Value(copied.Prefix), c.Value(copied.Prologue)
		copied.Personality = c.Value(copied.Personality)
		c.fillBlocks(copied.Blocks, s.(*Function).Blocks)
	}
}
