package asm

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
)

// body is the scope of the function being read. Until it is defined, a block
// is empty and any other local is a parameter of no function.
type body struct {
	function  *ir.Function
	locals    table[ir.Value]
	undefined map[mentioned]token
}

func (b *body) start(f *ir.Function) {
	b.function, b.undefined = f, nil
	b.locals.reset()
}

// unnamed returns a token without text, for a definition here that has no name.
func (p *parser) unnamed() token { return token{pos: p.tok.pos, line: p.tok.line} }

func (p *parser) local(at token, t *ir.Type) ir.Value {
	n := p.nameOf(at)
	if v := p.body.locals.get(n); v != nil {
		p.checkUse(at, '%', v.Type(), t)
		return v
	}
	var v ir.Value
	if t == ir.Label {
		v = p.body.function.NewBlock(n.text)
	} else {
		v = ir.NewParam(n.text, t)
	}
	if p.body.undefined == nil {
		p.body.undefined = map[mentioned]token{}
	}
	p.body.locals.set(n, v)
	p.body.undefined[mentioned{local: v}] = at
	return v
}

// claim returns the name that a definition of type t takes, and what has stood for it so far, if anything.
func (p *parser) claim(at token, t *ir.Type) (name, ir.Value) {
	n := p.newName(at, &p.body.locals.next)
	old := p.body.locals.get(n)
	if old != nil {
		use := p.body.undefined[mentioned{local: old}]
		if !fulfil(p.body.undefined, mentioned{local: old}) {
			p.failAt(at, "%%%v is defined twice", n)
		}
		p.checkUse(use, '%', t, old.Type())
	}
	return n, old
}

// defineLocal gives v its place in the scope, and returns the name that it is to keep.
func (p *parser) defineLocal(at token, v ir.Value) string {
	if v.Type() == ir.Label {
		p.failAt(at, "only a block can have the type label")
	}
	n, old := p.claim(at, v.Type())
	if old != nil {
		old.(*ir.Param).ReplaceUses(v)
	}
	p.body.locals.set(n, v)
	return n.text
}

func (p *parser) functionBody(function name) {
	p.expect('{')
	for more := true; more; more = p.tok.kind != '}' && p.word() != "uselistorder" {
		p.block()
	}
	for p.word() == "uselistorder" {
		p.useOrder()
	}
	p.failOnUndefined(p.body.undefined)
	p.expect('}')
	p.resolveBlocks(function, &p.body.locals)
}

func (p *parser) block() {
	at := p.unnamed()
	if p.tok.kind == tLabel || p.tok.kind == tLabelID {
		at = p.take()
	}
	f := p.body.function
	n, old := p.claim(at, ir.Label)
	b, mentioned := old.(*ir.Block)
	if !mentioned {
		b = f.NewBlock(n.text)
		p.body.locals.set(n, b)
	}
	f.Blocks = append(f.Blocks, b)
	for b.Terminator() == nil {
		b.Append(p.statement())
	}
}

// statement reads an instruction with its debug records, name and attachments.
func (p *parser) statement() *ir.Instr {
	var records []*ir.DebugRecord
	for p.tok.kind == tRecord {
		records = append(records, p.debugRecord())
	}
	at := p.unnamed()
	switch p.tok.kind {
	case tLocal, tLocalID:
		at = p.take()
		p.expect('=')
	case tLabel, tLabelID, '}':
		p.fail("the block before this has no terminator, such as ret or br")
	}
	in := watch(p.instruction())
	in.Line, in.Debug = at.line, records
	for p.accept(',') || p.tok.kind == tMetaName {
		in.Metadata = append(in.Metadata, p.attachment())
	}
	if !in.Type().IsVoid() {
		in.Name = p.defineLocal(at, in)
	} else if at.text != "" {
		p.failAt(at, "this %v has no result to name", in.Op)
	}
	return in
}

// context is where an operand stands. Only those of instructions can be locals.
type context uint8

const (
	inInstruction context = iota
	inExpression
)

func (p *parser) operand(where context, t *ir.Type) ir.Value {
	if where == inInstruction {
		return p.value(t)
	}
	return p.constant(t)
}

func (p *parser) typedOperand(where context) ir.Value { return p.operand(where, p.valueType()) }

// value reads an instruction's operand.
func (p *parser) value(t *ir.Type) ir.Value {
	switch {
	case t == ir.MetadataType:
		return &ir.MetadataValue{Metadata: p.metadataOperand(inInstruction)}
	case p.tok.kind == tLocal || p.tok.kind == tLocalID:
		return p.local(p.take(), t)
	}
	return p.constant(t)
}

func (p *parser) typedValue() ir.Value { return p.value(p.valueType()) }

func (p *parser) blockName() *ir.Block { return p.local(p.localName(), ir.Label).(*ir.Block) }

// label reads "label %name".
func (p *parser) label() *ir.Block {
	p.expectWord("label")
	return p.blockName()
}

func (p *parser) useOrder() {
	p.next()
	where := inExpression
	if p.body.function != nil {
		where = inInstruction
	}
	at := p.tok
	v := p.typedOperand(where)
	if param, ok := v.(*ir.Param); ok && param.Parent() == nil || v.Type() == ir.MetadataType {
		p.failAt(at, "this value has no uses to order")
	}
	i := p.addUseOrder(v)
	if f, ok := v.(*forward); ok {
		f.patches = append(f.patches, func(v ir.Value) { p.module.UseOrders[i].Value = v })
	}
}

func (p *parser) blockUseOrder() {
	p.next()
	function := p.globalName()
	p.expect(',')
	block := p.localName()
	i := p.addUseOrder(nil)
	p.useBlock(function, block, func(b *ir.Block) { p.module.UseOrders[i].Value = b })
}

// addUseOrder reads the permutation of v's uses, and returns its place in the module's list.
func (p *parser) addUseOrder(v ir.Value) int {
	p.expect(',')
	at := p.expect('{')
	var order []int
	p.list('}', func() { order = append(order, int(p.unsigned(32))) })
	sorted := slices.Compact(slices.Sorted(slices.Values(order)))
	if slices.IsSorted(order) || len(sorted) != len(order) || sorted[len(sorted)-1] != len(order)-1 {
		p.failAt(at, "expected a permutation that changes the order")
	}
	p.module.UseOrders = append(p.module.UseOrders, ir.UseOrder{In: p.body.function, Value: v, Order: order})
	return len(p.module.UseOrders) - 1
}
