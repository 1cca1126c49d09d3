package asm

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/ir"
)

// A forward stands for a symbol that is used before it is defined.
type forward struct {
	at      token
	typ     *ir.Type
	uses    []ir.Use
	patches []func(ir.Value) // for the places that are no operand of an instruction
	defined bool
}

func (f *forward) Type() *ir.Type { return f.typ }

// symbol returns the symbol that the token names, or a stand-in for it.
// Whoever keeps the result must pass it to watch or hold.
func (p *parser) symbol(at token, t *ir.Type) ir.Value {
	n := p.nameOf(at)
	v := p.symbols.get(n)
	if v == nil {
		f := &forward{at: at, typ: t}
		p.forwards = append(p.forwards, f)
		p.symbols.set(n, f)
		return f
	}
	p.checkUse(at, '@', v.Type(), t)
	if f, ok := v.(*forward); ok && t.Elem != nil {
		f.typ = t
	}
	return v
}

// watch arranges for the operands of in that are stand-ins to be replaced.
func watch(in *ir.Instr) *ir.Instr {
	for i, arg := range in.Args() {
		if f, ok := arg.(*forward); ok {
			f.uses = append(f.uses, ir.Use{User: in, Index: i})
		}
	}
	return in
}

// hold stores v in slot, and later the symbol that it stands for.
func hold(slot *ir.Value, v ir.Value) {
	*slot = v
	if f, ok := v.(*forward); ok {
		f.patches = append(f.patches, func(v ir.Value) { *slot = v })
	}
}

func (p *parser) defineSymbol(at token, n name, s ir.Symbol) {
	switch old := p.symbols.get(n).(type) {
	case nil:
	case *forward:
		p.checkUse(old.at, '@', s.Type(), old.typ)
		for _, use := range old.uses {
			use.User.SetArg(use.Index, s)
		}
		for _, patch := range old.patches {
			patch(s)
		}
		old.uses, old.patches, old.defined = nil, nil, true
	default:
		p.failAt(at, "@%v is defined twice", n)
	}
	p.symbols.set(n, s)
	p.module.Add(s)
}

// A blockUse is a mention of a block from outside its function.
type blockUse struct {
	function, block token
	found           func(*ir.Block)
}

func (p *parser) useBlock(function, block token, found func(*ir.Block)) {
	n := p.nameOf(function)
	p.blockUses[n] = append(p.blockUses[n], blockUse{function, block, found})
}

// resolveBlocks answers the mentions so far of one function's blocks.
func (p *parser) resolveBlocks(function name, locals *table[ir.Value]) {
	for _, use := range p.blockUses[function] {
		b, ok := locals.get(p.nameOf(use.block)).(*ir.Block)
		if !ok {
			p.failAt(use.block, "%%%v is not a block of @%v that can be named here", p.nameOf(use.block), function)
		}
		use.found(b)
	}
	delete(p.blockUses, function)
}

// resolve completes the module once the whole file is read.
func (p *parser) resolve() {
	lost := p.setAsideLostNodes()
	p.failOnUndefined(p.undefined)
	p.checkNamedTypes()
	p.applyGroups()
	var intrinsics []*forward
	for _, f := range p.forwards {
		switch {
		case f.defined:
		case strings.HasPrefix(f.at.text, "llvm."):
			intrinsics = append(intrinsics, f)
		default:
			p.failAt(f.at, "@%v is never declared", p.nameOf(f.at))
		}
	}
	slices.SortFunc(intrinsics, func(a, b *forward) int { return cmp.Compare(a.at.text, b.at.text) })
	for _, f := range intrinsics {
		p.declareIntrinsic(f)
	}

	byPosition := func(a, b []blockUse) int { return cmp.Compare(a[0].function.pos, b[0].function.pos) }
	for _, uses := range slices.SortedFunc(maps.Values(p.blockUses), byPosition) {
		n := p.nameOf(uses[0].function)
		f, ok := p.symbols.get(n).(*ir.Function)
		if !ok {
			p.failAt(uses[0].function, "@%v is not a function", n)
		}
		var blocks table[ir.Value]
		for _, b := range f.Blocks {
			if b.Name != "" {
				blocks.set(name{text: b.Name}, b)
			}
		}
		p.resolveBlocks(n, &blocks)
	}
	p.doWithout(lost)
}

// failOnUndefined reports the earliest of the mentions, if there is one.
func (p *parser) failOnUndefined(mentions map[mentioned]token) {
	if len(mentions) == 0 {
		return
	}
	at := slices.MinFunc(slices.Collect(maps.Values(mentions)), func(a, b token) int { return cmp.Compare(a.pos, b.pos) })
	sigil := p.src[at.pos]
	if at.kind == tComdat {
		sigil = '$'
	}
	p.failAt(at, "%c%v is never defined", sigil, p.nameOf(at))
}

// declareIntrinsic declares an intrinsic that is only called. Its name may
// lack the types, and then stands for a different function at each signature.
func (p *parser) declareIntrinsic(f *forward) {
	isArgument := func(use ir.Use) bool { return use.User.Call == nil || use.Index != len(use.User.Args())-1 }
	if len(f.patches) > 0 || len(f.uses) == 0 || slices.ContainsFunc(f.uses, isArgument) {
		p.failAt(f.at, "the intrinsic @%v can only be called", p.nameOf(f.at))
	}
	id := ir.LookupIntrinsic(f.at.text)
	for _, use := range slices.Backward(f.uses) {
		sig, full := use.User.Call.Sig, f.at.text
		if id != ir.NoIntrinsic && strings.HasPrefix(full, id.String()) && id.Accepts(sig) {
			full = id.Name(sig)
		}
		// LLVM corrects the types in a name, so any that tell two signatures apart will do.
		for taken := p.module.Lookup(full); taken != nil; taken = p.module.Lookup(full) {
			if callee, ok := taken.(*ir.Function); ok && callee.Sig == sig {
				break
			}
			full = string(sig.AppendMangled([]byte(full + ".")))
		}
		callee := p.module.Function(full)
		if callee == nil {
			callee = p.module.AddFunction(full, sig)
			callee.Ty, callee.Line = p.pointerTo(sig, f.typ.AddrSpace), f.at.line
		}
		use.User.SetArg(use.Index, callee)
	}
}

// A mentioned is something whose memory exists from its first mention, to be
// filled in by its definition. Exactly one field is set.
type mentioned struct {
	typ    *ir.Type
	comdat *ir.Comdat
	node   *ir.Node
	local  ir.Value
}

// fulfil reports whether m was mentioned and still awaited its definition.
func fulfil(mentions map[mentioned]token, m mentioned) bool {
	_, awaited := mentions[m]
	delete(mentions, m)
	return awaited
}
