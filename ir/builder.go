package ir

import "slices"

// Builder makes instructions, works out their types, and inserts them. It
// neither folds nor checks. Flags, alignment and the like are set on the
// instruction that it returns. With a nil Block it inserts nothing.
type Builder struct {
	Block  *Block
	Before *Instr // nil for the end of the block
}

// AtEnd returns a builder that appends to b.
func AtEnd(b *Block) *Builder { return &Builder{Block: b} }

// Before returns a builder that inserts just before in.
func Before(in *Instr) *Builder { return &Builder{Block: in.parent, Before: in} }

// New inserts any instruction.
func (b *Builder) New(op Opcode, result *Type, args ...Value) *Instr {
	in := NewInstr(op, result, args...)
	if b.Block != nil {
		b.Block.Insert(in, b.Before)
	}
	return in
}

// Unary inserts fneg or freeze.
func (b *Builder) Unary(op Opcode, x Value) *Instr { return b.New(op, x.Type(), x) }

// Binary inserts arithmetic.
func (b *Builder) Binary(op Opcode, x, y Value) *Instr { return b.New(op, x.Type(), x, y) }

// Cast inserts a conversion.
func (b *Builder) Cast(op Opcode, x Value, to *Type) *Instr { return b.New(op, to, x) }

// Resize makes the integer x as wide as to: with the extension ext, with a
// truncation, or by doing nothing.
func (b *Builder) Resize(ext Opcode, x Value, to *Type) Value {
	switch from := x.Type().Scalar().Bits; {
	case from < to.Scalar().Bits:
		return b.Cast(ext, x, to)
	case from > to.Scalar().Bits:
		return b.Cast(Trunc, x, to)
	}
	return x
}

// Cmp inserts icmp or fcmp, as the predicate says.
func (b *Builder) Cmp(p Predicate, x, y Value) *Instr {
	op := ICmp
	if p.IsFloat() {
		op = FCmp
	}
	in := b.New(op, x.Type().WithScalar(I1), x, y)
	in.Pred = p
	return in
}

// Select inserts a select.
func (b *Builder) Select(cond, x, y Value) *Instr { return b.New(Select, x.Type(), cond, x, y) }

// Phi inserts a phi with no entries.
func (b *Builder) Phi(t *Type) *Instr { return b.New(Phi, t) }

// ExtractElement inserts an extractelement.
func (b *Builder) ExtractElement(vector, index Value) *Instr {
	return b.New(ExtractElement, vector.Type().Elem, vector, index)
}

// InsertElement inserts an insertelement.
func (b *Builder) InsertElement(vector, elem, index Value) *Instr {
	return b.New(InsertElement, vector.Type(), vector, elem, index)
}

// Shuffle inserts a shufflevector.
func (b *Builder) Shuffle(x, y Value, mask []int) *Instr {
	t := x.Type()
	in := b.New(ShuffleVector, intern(Type{Kind: VectorKind, Len: len(mask), Elem: t.Elem, Scalable: t.Scalable}), x, y)
	in.Indices = mask
	return in
}

// ExtractValue inserts an extractvalue.
func (b *Builder) ExtractValue(aggregate Value, path ...int) *Instr {
	t := aggregate.Type()
	for _, i := range path {
		t = t.Member(i)
	}
	in := b.New(ExtractValue, t, aggregate)
	in.Indices = path
	return in
}

// InsertValue inserts an insertvalue.
func (b *Builder) InsertValue(aggregate, member Value, path ...int) *Instr {
	in := b.New(InsertValue, aggregate.Type(), aggregate, member)
	in.Indices = path
	return in
}

// Alloca inserts an alloca of one t in address space 0.
func (b *Builder) Alloca(t *Type, align uint64) *Instr {
	in := b.New(Alloca, Ptr)
	in.ElemType, in.Align = t, align
	return in
}

// Load inserts a load.
func (b *Builder) Load(t *Type, pointer Value, align uint64) *Instr {
	in := b.New(Load, t, pointer)
	in.Align = align
	return in
}

// Store inserts a store.
func (b *Builder) Store(v, pointer Value, align uint64) *Instr {
	in := b.New(Store, Void, v, pointer)
	in.Align = align
	return in
}

// AtomicRMW inserts an atomicrmw.
func (b *Builder) AtomicRMW(op RMWOp, pointer, v Value, order Ordering, align uint64) *Instr {
	in := b.New(AtomicRMW, v.Type(), pointer, v)
	in.Atomic, in.Align = &Atomic{Ordering: order, RMW: op}, align
	return in
}

// CmpXchg inserts a cmpxchg.
func (b *Builder) CmpXchg(pointer, expected, next Value, success, failure Ordering, align uint64) *Instr {
	in := b.New(CmpXchg, Struct(next.Type(), I1), pointer, expected, next)
	in.Atomic, in.Align = &Atomic{Ordering: success, Failure: failure}, align
	return in
}

// GEP inserts a getelementptr on an opaque pointer.
func (b *Builder) GEP(elem *Type, pointer Value, indices ...Value) *Instr {
	result := pointer.Type()
	for _, index := range indices {
		if index.Type().IsVector() {
			result = index.Type().WithScalar(result.Scalar())
		}
	}
	in := b.New(GetElementPtr, result, append([]Value{pointer}, indices...)...)
	in.ElemType = elem
	return in
}

// Call inserts a direct call, with the callee's convention.
func (b *Builder) Call(callee *Function, args ...Value) *Instr {
	in := b.CallIndirect(callee.Sig, callee, args...)
	in.Call.Conv = callee.Conv
	return in
}

// CallIndirect inserts a call of any pointer.
func (b *Builder) CallIndirect(sig *Type, callee Value, args ...Value) *Instr {
	in := b.New(Call, sig.Elem, append(slices.Clip(args), callee)...)
	in.Call = &CallInfo{Sig: sig}
	return in
}

// Intrinsic inserts a call of an intrinsic, which it declares in the block's
// module if need be.
func (b *Builder) Intrinsic(id Intrinsic, result *Type, args ...Value) *Instr {
	params := make([]*Type, len(args))
	for i, arg := range args {
		params[i] = arg.Type()
	}
	return b.Call(b.Block.parent.module.Declare(id, Func(result, params...)), args...)
}

// Invoke inserts a direct invoke.
func (b *Builder) Invoke(callee *Function, normal, unwind *Block, args ...Value) *Instr {
	in := b.Call(callee, args...)
	in.Op = Invoke
	return withSuccs(in, normal, unwind)
}

// Ret inserts a return; v is nil in a function that returns void.
func (b *Builder) Ret(v Value) *Instr {
	if v == nil {
		return b.New(Ret, Void)
	}
	return b.New(Ret, Void, v)
}

// Br inserts an unconditional branch.
func (b *Builder) Br(to *Block) *Instr { return withSuccs(b.New(Br, Void), to) }

// CondBr inserts a conditional branch.
func (b *Builder) CondBr(cond Value, yes, no *Block) *Instr {
	return withSuccs(b.New(Br, Void, cond), yes, no)
}

// Switch inserts a switch with no cases.
func (b *Builder) Switch(v Value, otherwise *Block) *Instr {
	return withSuccs(b.New(Switch, Void, v), otherwise)
}

// Unreachable inserts unreachable.
func (b *Builder) Unreachable() *Instr { return b.New(Unreachable, Void) }

func withSuccs(in *Instr, succs ...*Block) *Instr {
	for _, succ := range succs {
		in.AddSucc(succ)
	}
	return in
}
