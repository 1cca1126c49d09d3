package asm

import "github.com/irrefute/irrefute/ir"

var tailKeywords = [...]string{ir.Tail: "tail", ir.MustTail: "musttail", ir.NoTail: "notail"}

func (p *parser) terminator(op ir.Opcode) *ir.Instr {
	in := ir.NewInstr(op, ir.Void)
	switch op {
	case ir.Ret:
		if t := p.typeOrVoid(); !t.IsVoid() {
			in.SetArgs(p.value(t))
		}
	case ir.Resume:
		in.SetArgs(p.typedValue())
	case ir.Br:
		if p.word() != "label" {
			in.SetArgs(p.typedValue())
			p.expect(',')
			in.AddSucc(p.label())
			p.expect(',')
		}
		in.AddSucc(p.label())
	case ir.Switch:
		p.switchCases(in)
	case ir.IndirectBr:
		in.SetArgs(p.typedValue())
		p.expect(',')
		p.labels(in)
	case ir.CatchRet:
		p.expectWord("from")
		in.SetArgs(p.value(ir.Token))
		p.expectWord("to")
		in.AddSucc(p.label())
	case ir.CleanupRet:
		p.expectWord("from")
		in.SetArgs(p.value(ir.Token))
		p.unwinds(in)
	}
	return in
}

func (p *parser) switchCases(in *ir.Instr) {
	in.SetArgs(p.typedValue())
	p.expect(',')
	in.AddSucc(p.label())
	p.expect('[')
	for !p.accept(']') {
		at := p.tok
		c, ok := p.typedConstant().(*ir.Const)
		if !ok || c.Kind != ir.IntConst {
			p.failAt(at, "a case must be an integer")
		}
		p.expect(',')
		in.AddCase(c, p.label())
	}
}

// labels reads successors in square brackets.
func (p *parser) labels(in *ir.Instr) {
	p.expect('[')
	p.list(']', func() { in.AddSucc(p.label()) })
}

// unwinds reads where in unwinds to, and reports whether that is a block.
func (p *parser) unwinds(in *ir.Instr) bool {
	p.expectWord("unwind")
	if p.acceptWord("to") {
		p.expectWord("caller")
		return false
	}
	in.AddSucc(p.label())
	return true
}

func (p *parser) pad(op ir.Opcode) *ir.Instr {
	if op == ir.LandingPad {
		return p.landingPad()
	}
	p.expectWord("within")
	parent := p.value(ir.Token)
	if op == ir.CatchSwitch {
		in := ir.NewInstr(op, ir.Token, parent)
		if p.labels(in); !p.unwinds(in) {
			in.Flags = ir.UnwindsToCaller
		}
		return in
	}
	mark := len(p.operands)
	p.push(parent)
	p.expect('[')
	p.list(']', func() { p.push(p.typedValue()) })
	return ir.NewInstr(op, ir.Token, p.cut(mark)...)
}

func (p *parser) landingPad() *ir.Instr {
	in := ir.NewInstr(ir.LandingPad, p.valueType())
	if p.acceptWord("cleanup") {
		in.Flags = ir.Cleanup
	}
	mark := len(p.operands)
	for p.word() == "catch" || p.word() == "filter" {
		at := p.take()
		clause := p.typedConstant()
		if (clause.Type().Kind == ir.ArrayKind) != (at.text == "filter") {
			p.failAt(at, "a filter must be an array, and a catch must not")
		}
		p.push(clause)
	}
	in.SetArgs(p.cut(mark)...)
	return in
}

func (p *parser) call(op ir.Opcode, tail ir.TailKind) *ir.Instr {
	info := &ir.CallInfo{Tail: tail, Conv: p.convention(), RetAttrs: p.valueAttrs()}
	space := p.addrSpace(p.module.Layout.ProgramSpace)
	at := p.tok
	info.Sig = p.typeOrVoid()
	callee := p.callee(space)

	mark := len(p.operands)
	var buffer [8]*ir.Type
	types := buffer[:0]
	forwards := p.params(func() {
		t := p.valueType()
		if attrs := p.valueAttrs(); attrs != nil {
			info.SetArg(len(types), attrs)
		}
		types = append(types, t)
		p.push(p.value(t))
	})
	if forwards != (tail == ir.MustTail && p.body.function.Sig.Variadic) {
		p.failAt(at, "the arguments end in '...' exactly in a musttail call from a variadic function")
	}
	if info.Sig.Kind != ir.FuncKind {
		info.Sig = p.signature(at, info.Sig, types, false)
	}
	p.functionAttrs(&info.Attrs, nil)
	if p.accept('[') {
		p.list(']', func() { info.Bundles = append(info.Bundles, p.bundle()) })
	}
	p.push(p.completeCallee(callee, info.Sig))

	in := ir.NewInstr(op, info.Sig.Elem, p.cut(mark)...)
	in.Call = info
	if op != ir.Call {
		p.expectWord("to")
		in.AddSucc(p.label())
	}
	switch op {
	case ir.Invoke:
		p.expectWord("unwind")
		in.AddSucc(p.label())
	case ir.CallBr:
		p.labels(in)
	}
	return in
}

// callee reads what is called, as an opaque pointer: its signature is not known yet.
func (p *parser) callee(space int) ir.Value {
	if !p.acceptWord("asm") {
		return p.value(ir.Pointer(space))
	}
	a := &ir.InlineAsm{
		Ty: ir.Ptr, SideEffect: p.acceptWord("sideeffect"), AlignStack: p.acceptWord("alignstack"),
		IntelDialect: p.acceptWord("inteldialect"), Unwind: p.acceptWord("unwind"), Text: p.str(),
	}
	p.expect(',')
	a.Constraints = p.str()
	return a
}

// completeCallee gives a callee that took its type from the call the pointee that it lacks.
func (p *parser) completeCallee(callee ir.Value, sig *ir.Type) ir.Value {
	switch v := callee.(type) {
	case *ir.InlineAsm:
		v.Ty = p.pointerTo(sig, 0)
	case *ir.Const:
		if v.Ty.Elem == nil {
			v.Ty = p.pointerTo(sig, v.Ty.AddrSpace)
		}
	}
	return callee
}

func (p *parser) bundle() ir.Bundle {
	b := ir.Bundle{Tag: p.str()}
	p.expect('(')
	p.list(')', func() {
		p.push(p.typedValue())
		b.Count++
	})
	return b
}
