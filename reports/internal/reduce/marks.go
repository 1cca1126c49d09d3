package reduce

import (
	"github.com/irrefute/irrefute/internal/edit"
	"github.com/irrefute/irrefute/ir"
)

// stripModule removes, a kind at a time, what a large file is mostly made of.
func stripModule(view) []step {
	everywhere := func(strip func(*ir.Instr)) step {
		return func(p *program) {
			for _, f := range p.Module.Functions {
				for in := range f.Instrs() {
					strip(in)
				}
			}
		}
	}
	return []step{
		func(p *program) {
			m := p.Module
			m.NamedMetadata, m.Asm, m.Comdats, m.SourceName = nil, nil, nil, ""
			for s := range m.Symbols() {
				s.Info().Metadata, s.Info().Comdat = nil, nil
			}
			everywhere(func(in *ir.Instr) {
				in.Debug, in.Metadata = nil, in.Metadata.Without(ir.MetaDebug, "DIAssignID")
				if in.Intrinsic().IsDebug() {
					in.Erase()
				}
			})(p)
		},
		everywhere(func(in *ir.Instr) { in.Metadata = nil }),
		func(p *program) {
			for _, f := range p.Module.Functions {
				f.Attrs = nil
			}
		},
		func(p *program) { p.Module.Types = namedTypes(p.Module) },
	}
}

// namedTypes returns the module's named structs that something in it mentions.
func namedTypes(m *ir.Module) []*ir.Type {
	used := map[*ir.Type]bool{}
	var note func(*ir.Type)
	note = func(t *ir.Type) {
		if t != nil && !used[t] {
			used[t] = true
			note(t.Elem)
			for _, field := range t.Fields {
				note(field)
			}
		}
	}
	noteAttrs := func(attrs ir.Attrs) {
		for _, attr := range attrs {
			note(attr.Type)
		}
	}
	var noteInstr func(*ir.Instr)
	var noteValue func(ir.Value)
	noteValue = func(v ir.Value) {
		if k, ok := v.(*ir.Const); ok {
			note(k.Ty)
			if k.Expr != nil {
				noteInstr(k.Expr)
			}
			for _, elem := range k.Elems {
				noteValue(elem)
			}
		}
	}
	noteInstr = func(in *ir.Instr) {
		note(in.Type())
		note(in.ElemType)
		for i, arg := range in.Args() {
			noteValue(arg)
			if in.Call != nil {
				noteAttrs(in.Call.Arg(i))
			}
		}
	}
	for _, g := range m.Globals {
		note(g.ValueType)
		noteValue(g.Init)
	}
	for _, a := range m.Aliases {
		note(a.ValueType)
		noteValue(a.Target)
	}
	for _, f := range m.Functions {
		note(f.Sig)
		for _, p := range f.Params {
			noteAttrs(p.Attrs)
		}
		for in := range f.Instrs() {
			noteInstr(in)
		}
	}
	var kept []*ir.Type
	for _, t := range m.Types {
		if used[t] {
			kept = append(kept, t)
		}
	}
	return kept
}

// dropMarks removes flags, attributes and metadata, one at a time.
func dropMarks(v view) []step {
	steps := []step{
		func(p *program) { p.Module.Triple = "" },
		func(p *program) { p.Module.Triple, p.Module.Layout = "", ir.DefaultLayout },
	}
	for _, f := range v.Module.Functions {
		steps = append(steps, atSymbol(f, func(_ *program, f *ir.Function) { f.Personality = nil }))
		for _, attr := range f.Attrs {
			steps = append(steps, atSymbol(f, func(_ *program, f *ir.Function) { f.Attrs = f.Attrs.Without(attr.Kind) }))
		}
		for _, attr := range f.RetAttrs {
			steps = append(steps, atSymbol(f, func(_ *program, f *ir.Function) { f.RetAttrs = f.RetAttrs.Without(attr.Kind) }))
		}
		for _, param := range f.Params {
			for _, attr := range param.Attrs {
				if !isABI(attr.Kind) || len(edit.Callers(f)) == 0 {
					steps = append(steps, atParam(param, func(p *ir.Param) { p.Attrs = p.Attrs.Without(attr.Kind) }))
				}
			}
		}
	}
	return append(steps, eachInstr(v, instrMarks)...)
}

// isABI reports whether a caller and its callee must agree on the attribute.
func isABI(kind ir.AttrKind) bool {
	return kind == ir.AttrByVal || kind == ir.AttrSRet || kind == ir.AttrSignExt || kind == ir.AttrZeroExt || kind == ir.AttrInReg
}

func instrMarks(in *ir.Instr) []step {
	var steps []step
	add := func(change func(*ir.Instr)) {
		steps = append(steps, at(in, func(_ *program, in *ir.Instr) { change(in) }))
	}
	for flag := range (in.Flags &^ (ir.Cleanup | ir.UnwindsToCaller)).All() {
		add(func(in *ir.Instr) { in.Flags &^= flag })
	}
	for _, attached := range in.Metadata {
		add(func(in *ir.Instr) { in.Metadata = in.Metadata.Without(attached.Kind) })
	}
	if in.Call == nil {
		return steps
	}
	add(func(in *ir.Instr) { in.Call.Tail = ir.NoMarker })
	add(func(in *ir.Instr) { in.Call.Attrs = nil })
	for _, attr := range in.Call.RetAttrs {
		if !isABI(attr.Kind) {
			add(func(in *ir.Instr) { in.Call.RetAttrs = in.Call.RetAttrs.Without(attr.Kind) })
		}
	}
	for i, attrs := range in.Call.ArgAttrs {
		for _, attr := range attrs {
			if !isABI(attr.Kind) {
				add(func(in *ir.Instr) { in.Call.SetArg(i, in.Call.Arg(i).Without(attr.Kind)) })
			}
		}
	}
	return steps
}
