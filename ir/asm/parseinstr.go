package asm

import (
	"fmt"
	"iter"

	"github.com/irrefute/irrefute/ir"
)

func byKeyword[T fmt.Stringer](values iter.Seq[T]) map[string]T {
	table := map[string]T{}
	for v := range values {
		table[v.String()] = v
	}
	return table
}

// leadingFlags are those written just after the opcode.
const leadingFlags = ir.Cleanup - 1

var (
	opcodes         = byKeyword(ir.Opcodes())
	flagsByKeyword  = byKeyword(leadingFlags.All())
	intPredicates   = byKeyword(ir.Predicates(ir.ICmp))
	floatPredicates = byKeyword(ir.Predicates(ir.FCmp))
	rmwOps          = byKeyword(ir.RMWOps())
)

func (p *parser) flags(op ir.Opcode) ir.Flags {
	var flags ir.Flags
	for word := p.word(); word != "" && !isIntType(word); word = p.word() {
		flag := flagsByKeyword[word]
		if word == "fast" {
			flag = ir.Fast
		}
		if flag == 0 {
			break
		}
		if !op.FlagsUpTo(ir.Latest).Has(flag) {
			p.fail("%v cannot be %s", op, word)
		}
		flags |= flag
		p.next()
	}
	return flags
}

// predicate reads one if op is a comparison.
func (p *parser) predicate(op ir.Opcode) ir.Predicate {
	table := intPredicates
	if op == ir.FCmp {
		table = floatPredicates
	} else if op != ir.ICmp {
		return 0
	}
	pred, ok := table[p.word()]
	if !ok {
		p.unexpected("a predicate of " + op.String())
	}
	p.next()
	return pred
}

func (p *parser) instruction() *ir.Instr {
	tail := ir.NoMarker
	op := opcodes[p.word()]
	if op == 0 {
		for tail = ir.Tail; !p.acceptWord(tailKeywords[tail]); tail++ {
			if tail == ir.NoTail {
				p.unexpected("an instruction")
			}
		}
		p.expectWord("call")
		op = ir.Call
	} else {
		p.next()
	}
	isAtomic := (op == ir.Load || op == ir.Store) && p.acceptWord("atomic")
	var flags ir.Flags
	if !op.IsTerminator() {
		flags = p.flags(op)
	}
	pred := p.predicate(op)

	var in *ir.Instr
	switch {
	case op.IsCall():
		in = p.call(op, tail)
	case op.IsPad():
		in = p.pad(op)
	case op.IsTerminator():
		in = p.terminator(op)
	case op >= ir.Alloca && op <= ir.AtomicRMW:
		in = p.memory(op, isAtomic)
	case op == ir.Phi:
		in = p.phi()
	case op == ir.VAArg:
		list := p.typedValue()
		p.expect(',')
		in = ir.NewInstr(op, p.valueType(), list)
	default:
		in = p.operation(op, inInstruction)
	}
	if flags&^op.Flags() != 0 || op == ir.AtomicRMW && in.Atomic.RMW >= ir.RMWFMaximumNum {
		p.readableFrom(23)
	}
	in.Flags |= flags
	in.Pred = pred
	return in
}

// more takes a comma, and reports whether an operand follows it rather than an attachment.
func (p *parser) more() bool { return p.accept(',') && p.tok.kind != tMetaName }

func (p *parser) nextOperand(where context) ir.Value {
	p.expect(',')
	return p.typedOperand(where)
}

// operation reads the operands of an opcode that constant expressions have too.
func (p *parser) operation(op ir.Opcode, where context) *ir.Instr {
	if op == ir.GetElementPtr {
		return p.gep(where)
	}
	at := p.tok
	t := p.valueType()
	x := p.operand(where, t)
	switch {
	case op.IsBinary(), op == ir.ICmp, op == ir.FCmp:
		p.expect(',')
		second := t
		if where == inExpression {
			second = p.valueType()
		}
		if !op.IsBinary() {
			t = t.WithScalar(ir.I1)
		}
		return ir.NewInstr(op, t, x, p.operand(where, second))
	case op.IsCast():
		p.expectWord("to")
		return ir.NewInstr(op, p.valueType(), x)
	case op == ir.Select:
		y := p.nextOperand(where)
		return ir.NewInstr(op, y.Type(), x, y, p.nextOperand(where))
	case op == ir.ExtractValue, op == ir.InsertValue:
		return p.memberOperation(op, where, at, x)
	case op == ir.FNeg, op == ir.Freeze:
		return ir.NewInstr(op, t, x)
	case !t.IsVector():
		p.failAt(at, "%v needs a vector, not %v", op, t)
	}
	y := p.nextOperand(where)
	switch op {
	case ir.ExtractElement:
		return ir.NewInstr(op, t.Elem, x, y)
	case ir.InsertElement:
		return ir.NewInstr(op, t, x, y, p.nextOperand(where))
	}
	p.expect(',')
	return new(ir.Builder).Shuffle(x, y, p.mask(t))
}

func (p *parser) mask(operand *ir.Type) []int {
	at := p.tok
	t := p.typ()
	if !t.IsVector() || t.Elem != ir.I32 || t.Scalable != operand.Scalable {
		p.failAt(at, "%v is not the type of a mask for %v", t, operand)
	}
	if t.Len > MaxMaskLanes {
		p.failAt(at, "a mask is limited to %d lanes", MaxMaskLanes)
	}
	c, _ := p.constant(t).(*ir.Const)
	mask := make([]int, t.Len)
	for i := range mask {
		switch lane, _ := c.Member(i).(*ir.Const); {
		case lane == nil || lane.Kind == ir.ExprConst:
			p.failAt(at, "the lanes of a mask must be numbers, undef or poison")
		case lane.Kind == ir.IntConst:
			mask[i] = int(lane.Bits.Uint64())
		default:
			mask[i] = ir.PoisonLane
		}
	}
	return mask
}

func (p *parser) memberOperation(op ir.Opcode, where context, at token, aggregate ir.Value) *ir.Instr {
	var in *ir.Instr
	if op == ir.InsertValue {
		in = ir.NewInstr(op, aggregate.Type(), aggregate, p.nextOperand(where))
	} else {
		in = ir.NewInstr(op, nil, aggregate)
	}
	for p.more() {
		in.Indices = append(in.Indices, int(p.unsigned(32)))
	}
	member := in.IndexedType()
	if member == nil || len(in.Indices) == 0 {
		p.failAt(at, "the indices %v name no member of %v", in.Indices, aggregate.Type())
	}
	if op == ir.ExtractValue {
		in.SetType(member)
	}
	return in
}

func (p *parser) gep(where context) *ir.Instr {
	at := p.tok
	elem := p.typ()
	mark := len(p.operands)
	pointer := p.nextOperand(where)
	p.push(pointer)
	shape := pointer.Type()
	var inRange []int
	for p.more() {
		if where == inExpression && p.acceptWord("inrange") {
			p.readableUpTo(18)
			inRange = []int{len(p.operands) - mark}
		}
		index := p.typedOperand(where)
		if p.push(index); index.Type().IsVector() {
			shape = index.Type()
		}
	}
	if !pointer.Type().Scalar().IsPointer() {
		p.failAt(at, "getelementptr needs a pointer, not %v", pointer.Type())
	}
	in := ir.NewInstr(ir.GetElementPtr, nil, p.cut(mark)...)
	in.ElemType, in.Indices = elem, inRange
	target := in.IndexedType()
	if target == nil {
		p.failAt(at, "these indices name no member of %v", elem)
	}
	in.SetType(shape.WithScalar(p.pointerTo(target, pointer.Type().Scalar().AddrSpace)))
	return in
}

func (p *parser) phi() *ir.Instr {
	in := ir.NewInstr(ir.Phi, p.valueType())
	for more := p.tok.kind == '['; more; more = p.more() {
		p.expect('[')
		v := p.value(in.Type())
		p.expect(',')
		in.AddIncoming(v, p.blockName())
		p.expect(']')
	}
	return in
}

func (p *parser) memory(op ir.Opcode, isAtomic bool) *ir.Instr {
	var in *ir.Instr
	switch op {
	case ir.Alloca:
		return p.alloca()
	case ir.Fence:
		in = ir.NewInstr(op, ir.Void)
	case ir.Load:
		in = ir.NewInstr(op, p.valueType(), p.nextOperand(inInstruction))
	case ir.Store:
		in = ir.NewInstr(op, ir.Void, p.typedValue(), p.nextOperand(inInstruction))
	case ir.CmpXchg:
		pointer, expected := p.typedValue(), p.nextOperand(inInstruction)
		in = ir.NewInstr(op, ir.Struct(expected.Type(), ir.I1), pointer, expected, p.nextOperand(inInstruction))
	case ir.AtomicRMW:
		rmw, ok := rmwOps[p.word()]
		if !ok {
			p.unexpected("an operation of atomicrmw")
		}
		p.next()
		pointer, v := p.typedValue(), p.nextOperand(inInstruction)
		in = ir.NewInstr(op, v.Type(), pointer, v)
		in.Atomic = p.atomic(op)
		in.Atomic.RMW = rmw
	}
	if isAtomic || op == ir.Fence || op == ir.CmpXchg {
		in.Atomic = p.atomic(op)
	}
	if op != ir.Fence && p.more() {
		p.expectWord("align")
		in.Align = p.alignment()
	}
	return in
}

func (p *parser) atomic(op ir.Opcode) *ir.Atomic {
	a := &ir.Atomic{}
	if p.acceptWord("syncscope") {
		p.expect('(')
		a.Scope = p.str()
		p.expect(')')
	}
	if a.Ordering = p.ordering(); op == ir.CmpXchg {
		a.Failure = p.ordering()
	}
	return a
}

func (p *parser) ordering() ir.Ordering {
	for o := ir.Unordered; o <= ir.SeqCst; o++ {
		if p.acceptWord(o.String()) {
			return o
		}
	}
	p.unexpected("an ordering, such as seq_cst")
	return 0
}

func (p *parser) alloca() *ir.Instr {
	in := ir.NewInstr(ir.Alloca, nil)
	in.ElemType = p.valueType()
	more := p.more()
	if more && p.atType() {
		in.SetArgs(p.typedValue())
		more = p.more()
	}
	if more && p.acceptWord("align") {
		in.Align = p.alignment()
		more = p.more()
	}
	if more && p.word() != "addrspace" {
		p.unexpected("'align' or 'addrspace'")
	}
	in.SetType(p.pointerTo(in.ElemType, p.addrSpace(0)))
	return in
}
