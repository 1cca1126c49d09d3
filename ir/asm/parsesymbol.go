package asm

import "github.com/irrefute/irrefute/ir"

// linkage reads the keywords that every symbol can start with, and reports
// whether they say that it is defined elsewhere.
func (p *parser) linkage(s *ir.SymbolInfo) (elsewhere bool) {
	for l := ir.External; l <= ir.ExternWeak; l++ {
		if p.acceptWord(l.String()) {
			s.Linkage, elsewhere = l, l == ir.External || l == ir.ExternWeak
			break
		}
	}
	s.Preemption = p.keyword(ir.DSOLocal, "dso_preemptable")
	p.acceptWord("default")
	s.Visibility = p.keyword("hidden", "protected")
	s.DLLStorage = p.keyword("dllimport", "dllexport")
	return elsewhere
}

func (p *parser) threadLocal() ir.Keyword {
	keyword := p.keyword("thread_local")
	if keyword == "" || !p.accept('(') {
		return keyword
	}
	model := p.keyword("localdynamic", "initialexec", "localexec")
	if model == "" {
		p.unexpected("localdynamic, initialexec or localexec")
	}
	p.expect(')')
	return keyword + "(" + model + ")"
}

func (p *parser) globalOrAlias() {
	at := p.take()
	n := p.newName(at, &p.symbols.next)
	p.expect('=')
	info := ir.SymbolInfo{Name: n.text, Line: at.line}
	elsewhere := p.linkage(&info)
	info.ThreadLocal = p.threadLocal()
	info.Unnamed = p.keyword(ir.UnnamedAddr, ir.LocalUnnamedAddr)
	if kind := p.keyword("alias", "ifunc"); kind != "" {
		p.defineSymbol(at, n, p.alias(&ir.Alias{SymbolInfo: info, IFunc: kind == "ifunc"}))
	} else {
		p.defineSymbol(at, n, p.global(&ir.Global{SymbolInfo: info}, elsewhere))
	}
}

func (p *parser) alias(a *ir.Alias) *ir.Alias {
	a.ValueType = p.typ()
	p.expect(',')
	at := p.tok
	if p.atType() {
		hold(&a.Target, p.typedConstant())
	} else {
		a.Target = p.expression()
	}
	if !a.Target.Type().IsPointer() {
		p.failAt(at, "an alias or an ifunc needs a pointer, not %v", a.Target.Type())
	}
	a.Ty = p.pointerTo(a.ValueType, a.Target.Type().AddrSpace)
	for p.accept(',') {
		if p.acceptWord("partition") {
			a.Partition = p.str()
		} else {
			a.Metadata = append(a.Metadata, p.attachment())
		}
	}
	return a
}

func (p *parser) global(g *ir.Global, elsewhere bool) *ir.Global {
	space := p.addrSpace(0)
	g.ExternallyInitialized = p.acceptWord("externally_initialized")
	if g.Constant = p.acceptWord("constant"); !g.Constant && !p.acceptWord("global") {
		p.unexpected("'global', 'constant', 'alias' or 'ifunc'")
	}
	g.ValueType = p.valueType()
	g.Ty = p.pointerTo(g.ValueType, space)
	if !elsewhere {
		hold(&g.Init, p.constant(g.ValueType))
	}
	for p.accept(',') {
		sanitizer := p.keyword("no_sanitize_address", "no_sanitize_hwaddress", "sanitize_memtag", "sanitize_address_dyninit")
		switch {
		case sanitizer != "":
			g.Sanitizers = append(g.Sanitizers, sanitizer)
		case p.acceptWord("code_model"):
			g.CodeModel = p.str()
		case p.tok.kind == tMetaName:
			g.Metadata = append(g.Metadata, p.attachment())
		case !p.placement(&g.SymbolInfo):
			p.unexpected("a property of a global variable")
		}
	}
	p.functionAttrs(&g.Attrs, nil)
	return g
}

// placement reads a section, partition, comdat or alignment, if one is next.
func (p *parser) placement(s *ir.SymbolInfo) bool {
	at := p.tok
	switch p.keyword("section", "partition", "comdat", "align") {
	case "section":
		s.Section = p.str()
	case "partition":
		s.Partition = p.str()
	case "align":
		s.Align = p.alignment()
	case "comdat":
		at.kind, at.text = tComdat, s.Name
		if p.accept('(') {
			at = p.need(tComdat, "a name that starts with $")
			p.expect(')')
		}
		s.Comdat = p.comdat(at)
	default:
		return false
	}
	return true
}

func (p *parser) comdat(at token) *ir.Comdat {
	name := p.nameOf(at).text
	c := p.comdats[name]
	if c == nil {
		c = &ir.Comdat{Name: name}
		p.comdats[name] = c
		p.undefined[mentioned{comdat: c}] = at
	}
	return c
}

func (p *parser) comdatDefinition() {
	at := p.take()
	c := p.comdat(at)
	if !fulfil(p.undefined, mentioned{comdat: c}) {
		p.failAt(at, "$%v is defined twice", p.nameOf(at))
	}
	p.expect('=')
	p.expectWord("comdat")
	if c.Selection = p.keyword("any", "exactmatch", "largest", "nodeduplicate", "samesize"); c.Selection == "" {
		p.unexpected("any, exactmatch, largest, nodeduplicate or samesize")
	}
	p.module.Comdats = append(p.module.Comdats, c)
}

func (p *parser) function() {
	start := p.take()
	isDefinition := start.text == "define"
	f := &ir.Function{SymbolInfo: ir.SymbolInfo{Line: start.line}}
	if !isDefinition {
		f.Metadata = p.attachments()
	}
	p.linkage(&f.SymbolInfo)
	f.Conv = p.convention()
	f.RetAttrs = p.valueAttrs()
	resultAt := p.tok
	result := p.typeOrVoid()
	p.signature(resultAt, result, nil, false)
	at := p.globalName()
	n := p.newName(at, &p.symbols.next)
	f.Name = n.text

	p.body.start(f)
	var params []*ir.Param
	variadic := p.params(func() { params = append(params, p.param()) })
	f.SetSignature(result, variadic, params...)
	f.Unnamed = p.keyword(ir.UnnamedAddr, ir.LocalUnnamedAddr)
	f.Ty = p.pointerTo(f.Sig, p.addrSpace(p.module.Layout.ProgramSpace))
	p.defineSymbol(at, n, f)
	p.functionProperties(f)
	if isDefinition {
		f.Metadata = p.attachments()
		p.functionBody(n)
	}
	p.body.function = nil
}

func (p *parser) param() *ir.Param {
	param := ir.NewParam("", p.valueType())
	param.Attrs = p.valueAttrs()
	at := p.unnamed()
	if p.tok.kind == tLocal || p.tok.kind == tLocalID {
		at = p.take()
	}
	param.Name = p.defineLocal(at, param)
	return param
}

func (p *parser) functionProperties(f *ir.Function) {
	p.functionAttrs(&f.Attrs, f)
	moveAlignment(f)
	for more := true; more; {
		more = p.placement(&f.SymbolInfo)
	}
	if p.acceptWord("prefalign") {
		p.readableFrom(23)
		p.expect('(')
		f.PreferredAlign = p.alignment()
		p.expect(')')
	}
	if p.acceptWord("gc") {
		f.GC = p.str()
	}
	if p.acceptWord("prefix") {
		hold(&f.Prefix, p.typedConstant())
	}
	if p.acceptWord("prologue") {
		hold(&f.Prologue, p.typedConstant())
	}
	if p.acceptWord("personality") {
		hold(&f.Personality, p.typedConstant())
	}
}
