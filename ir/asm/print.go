package asm

import (
	"strconv"

	"github.com/irrefute/irrefute/ir"
)

// Print returns the module's text. Locals that share a name get suffixes.
// Where releases spell one thing differently, m.Release decides.
func Print(m *ir.Module) []byte {
	size := 1 << 10
	for _, f := range m.Functions {
		size += 100 + 48*f.Size()
	}
	p := newPrinter(m)
	p.out = make([]byte, 0, size)
	p.header()
	for _, g := range m.Globals {
		p.global(g)
	}
	for _, a := range m.Aliases {
		p.alias(a)
	}
	orders := currentUseOrders(m)
	for i, f := range m.Functions {
		if i == 0 || !f.IsDeclaration() || !m.Functions[i-1].IsDeclaration() {
			p.paragraph()
		}
		p.function(f, orders[f])
	}
	p.useOrders(orders[nil])
	p.groupDefinitions()
	p.metadataDefinitions()
	for _, entry := range m.Summary {
		p.text(entry).text("\n")
	}
	return p.out
}

// A printer appends text to out. Methods that return it do so for chaining.
type printer struct {
	out     []byte
	module  *ir.Module
	release ir.Release
	current *ir.Function

	typeIDs   map[*ir.Type]int
	symbolIDs map[ir.Symbol]int
	locals    map[*ir.Function]labels
	nodeIDs   map[*ir.Node]int
	nodes     []*ir.Node
	groupIDs  map[string]int
	groups    []string
	inline    bool // write no references to attribute groups
	taken     table[bool]
}

func newPrinter(m *ir.Module) *printer {
	p := &printer{
		module: m, release: m.Release, typeIDs: map[*ir.Type]int{}, locals: map[*ir.Function]labels{},
		nodeIDs: map[*ir.Node]int{}, groupIDs: map[string]int{},
	}
	for _, t := range m.Types {
		if t.Name == "" {
			p.typeIDs[t] = len(p.typeIDs)
		}
	}
	return p
}

func (p *printer) text(s string) *printer {
	p.out = append(p.out, s...)
	return p
}

func (p *printer) textIf(condition bool, s string) *printer {
	if condition {
		p.text(s)
	}
	return p
}

// keyword writes a keyword and a space, unless it is empty.
func (p *printer) keyword(k ir.Keyword) *printer { return p.text(string(k)).textIf(k != "", " ") }

// comma separates item i of a list from the one before.
func (p *printer) comma(i int) *printer { return p.textIf(i > 0, ", ") }

func (p *printer) unsigned(n uint64) *printer {
	p.out = strconv.AppendUint(p.out, n, 10)
	return p
}

func (p *printer) number(n int) *printer { return p.unsigned(uint64(n)) }

func (p *printer) quoted(s string) *printer {
	p.out = ir.AppendQuoted(p.out, s)
	return p
}

func (p *printer) name(s string) *printer {
	p.out = ir.AppendName(p.out, s)
	return p
}

func (p *printer) typ(t *ir.Type) *printer {
	p.out = t.Append(p.out, p.typeIDs)
	return p
}

// property writes a prefix and a string, unless that is empty.
func (p *printer) property(prefix, s string) *printer {
	if s != "" {
		p.text(prefix).quoted(s)
	}
	return p
}

// paragraph leaves an empty line, if there is text before it and none yet.
func (p *printer) paragraph() { p.textIf(len(p.out) > 1 && p.out[len(p.out)-2] != '\n', "\n") }

func (p *printer) header() {
	m := p.module
	p.property("source_filename = ", m.SourceName).textIf(m.SourceName != "", "\n")
	p.property("target datalayout = ", m.Layout.String()).textIf(m.Layout.String() != "", "\n")
	p.property("target triple = ", m.Triple).textIf(m.Triple != "", "\n")
	for _, line := range m.Asm {
		if p.text("module asm"); line.CPU+line.Features != "" {
			p.text("(").property("target_features: ", line.Features).textIf(line.CPU != "" && line.Features != "", ", ").property("target_cpu: ", line.CPU).text(")")
		}
		p.text(" ").quoted(line.Text).text("\n")
	}
	p.paragraph()
	for _, t := range m.Types {
		p.typ(t).text(" = type ")
		p.out = append(t.AppendBody(p.out, p.typeIDs), '\n')
	}
	for _, c := range m.Comdats {
		p.text("$").name(c.Name).text(" = comdat ").text(string(c.Selection)).text("\n")
	}
	p.paragraph()
}

func (p *printer) linkage(s *ir.SymbolInfo) *printer {
	if s.Linkage != ir.External {
		p.keyword(ir.Keyword(s.Linkage.String()))
	}
	return p.keyword(s.Preemption).keyword(s.Visibility).keyword(s.DLLStorage)
}

func (p *printer) addrSpace(prefix string, space int) *printer {
	return p.text(prefix).text("addrspace(").number(space).text(")")
}

// codeSpace writes the address space of a function or a callee, unless it goes without saying.
func (p *printer) codeSpace(t *ir.Type) {
	if t.AddrSpace != 0 || p.module.Layout.ProgramSpace != 0 {
		p.addrSpace(" ", t.AddrSpace)
	}
}

func (p *printer) placement(s *ir.SymbolInfo, separator string) {
	if s.Section != "" {
		p.text(separator).property("section ", s.Section)
	}
	if s.Partition != "" {
		p.text(separator).property("partition ", s.Partition)
	}
	if s.Comdat != nil {
		p.text(separator).text("comdat($").name(s.Comdat.Name).text(")")
	}
	if s.Align != 0 {
		p.text(separator).text("align ").unsigned(s.Align)
	}
}

func (p *printer) global(g *ir.Global) {
	p.value(g).text(" = ").textIf(g.Init == nil && g.Linkage == ir.External, "external ")
	p.linkage(&g.SymbolInfo).keyword(g.ThreadLocal).keyword(g.Unnamed)
	if g.Ty.AddrSpace != 0 {
		p.addrSpace("", g.Ty.AddrSpace).text(" ")
	}
	p.textIf(g.ExternallyInitialized, "externally_initialized ")
	p.textIf(g.Constant, "constant ").textIf(!g.Constant, "global ").typ(g.ValueType)
	if g.Init != nil {
		p.text(" ").value(g.Init)
	}
	p.placement(&g.SymbolInfo, ", ")
	p.property(", code_model ", g.CodeModel)
	for _, sanitizer := range g.Sanitizers {
		p.text(", ").text(string(sanitizer))
	}
	p.attachments(", ", g.Metadata)
	p.functionAttrs(g.Attrs)
	p.text("\n")
}

func (p *printer) alias(a *ir.Alias) {
	p.value(a).text(" = ").linkage(&a.SymbolInfo).keyword(a.ThreadLocal).keyword(a.Unnamed)
	p.textIf(a.IFunc, "ifunc ").textIf(!a.IFunc, "alias ").typ(a.ValueType).text(", ")
	p.typed(a.Target).property(", partition ", a.Partition)
	p.attachments(", ", a.Metadata)
	p.text("\n")
}

func (p *printer) function(f *ir.Function, orders []ir.UseOrder) {
	p.current = f
	p.functionHeader(f)
	if !f.IsDeclaration() {
		p.attachments(" ", f.Metadata)
		p.text(" {\n")
		for i, b := range f.Blocks {
			p.block(b, i == 0)
		}
		p.useOrders(orders)
		p.text("}")
	}
	p.text("\n")
	p.current = nil
	delete(p.locals, f)
}

func (p *printer) functionHeader(f *ir.Function) {
	if f.IsDeclaration() {
		p.text("declare")
		p.attachments(" ", f.Metadata)
	} else {
		p.text("define")
	}
	p.text(" ").linkage(&f.SymbolInfo).keyword(ir.Keyword(f.Conv))
	for i := range f.RetAttrs {
		p.attr(&f.RetAttrs[i]).text(" ")
	}
	p.typ(f.Result()).text(" ").value(f).text("(")
	for i, param := range f.Params {
		p.comma(i).typ(param.Type()).attrs(param.Attrs)
		if !f.IsDeclaration() || param.Name != "" {
			p.text(" ").value(param)
		}
	}
	if f.Sig.Variadic {
		p.comma(len(f.Params)).text("...")
	}
	p.text(")").textIf(f.Unnamed != "", " ").text(string(f.Unnamed)).codeSpace(f.Ty)
	p.functionAttrs(f.Attrs)
	p.placement(&f.SymbolInfo, " ")
	if f.PreferredAlign != 0 {
		p.text(" prefalign(").unsigned(f.PreferredAlign).text(")")
	}
	p.property(" gc ", f.GC)
	for i, v := range [...]ir.Value{f.Prefix, f.Prologue, f.Personality} {
		if v != nil {
			p.text([...]string{" prefix ", " prologue ", " personality "}[i]).typed(v)
		}
	}
}

func (p *printer) block(b *ir.Block, isEntry bool) {
	if !isEntry || b.Name != "" {
		p.textIf(!isEntry, "\n").localName(b, b.Name, p.current).text(":\n")
	}
	for in := b.First(); in != nil; in = in.Next() {
		for _, r := range in.Debug {
			p.text("    ").record(r).text("\n")
		}
		p.text("  ").instr(in).text("\n")
	}
}
