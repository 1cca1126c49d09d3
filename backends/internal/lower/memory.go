package lower

import (
	"github.com/irrefute/irrefute/backends/internal/legal"
	"github.com/irrefute/irrefute/backends/internal/mir"
	"github.com/irrefute/irrefute/ir"
)

// sizeOf returns the stride of a type in an array.
func (l *Module) sizeOf(t *ir.Type) uint64 {
	if t.Contains(func(part *ir.Type) bool { return part.Scalable }) {
		refuse("type %s", t)
	}
	return l.layout.AllocSize(t)
}

// alignment returns a stated alignment, or else the type's own.
func (l *Module) alignment(stated uint64, t *ir.Type) int64 {
	if stated == 0 {
		return int64(l.layout.Align(t))
	}
	return int64(stated)
}

// hasAddressableMembers reports whether t has members that each start on a byte.
func (l *Module) hasAddressableMembers(t *ir.Type) bool {
	return t.IsAggregate() || t.IsVector() && l.layout.Bits(t.Elem)%8 == 0
}

func (l *Module) memberOffset(t *ir.Type, i int) int64 {
	switch t.Kind {
	case ir.StructKind:
		return int64(l.layout.FieldOffset(t, i))
	case ir.VectorKind:
		return int64(i) * int64(l.layout.Bits(t.Elem)/8)
	}
	return int64(i) * int64(l.layout.AllocSize(t.Elem))
}

// eachField visits the integers that a type is stored as. Each holds count
// scalars: one, or all the lanes of a vector that is packed in bits.
func (l *Module) eachField(t *ir.Type, offset int64, visit func(offset int64, count, bits int)) {
	widths := l.shape(t)
	if len(widths) == 0 {
		return
	}
	if !l.hasAddressableMembers(t) {
		visit(offset, len(widths), len(widths)*widths[0])
		return
	}
	for i := range t.Members() {
		l.eachField(t.Member(i), offset+l.memberOffset(t, i), visit)
	}
}

func (l *Module) load(from legal.Address, t *ir.Type) []legal.Int {
	var value []legal.Int
	l.eachField(t, 0, func(offset int64, count, bits int) {
		value = append(value, l.unpack(l.Read(from.Plus(offset), bits), count)...)
	})
	return value
}

func (l *Module) store(to legal.Address, t *ir.Type, value []legal.Int) {
	l.eachField(t, 0, func(offset int64, count, _ int) {
		l.Write(to.Plus(offset), l.pack(value[:count]))
		value = value[count:]
	})
}

// accessed returns the address that a load, store or atomic instruction names.
func (l *Module) accessed(in *ir.Instr) legal.Address {
	t := in.AccessType()
	at := legal.Address{Base: l.scalar(in.Pointer()).Words[0], Align: l.alignment(in.Align, t), Volatile: in.Flags.Has(ir.Volatile)}
	if in.Atomic != nil {
		if size := int64(l.bitsOf(t) / 8); size == 0 || size > min(l.Word(), at.Align) || t.IsVector() {
			refuse("atomic access to %s with alignment %d", t, at.Align)
		}
	}
	return at
}

// fence emits a fence if in is atomic, and its ordering is the given one or
// sequentially consistent. Only a fence for SeqCst orders stores before loads.
func (l *Module) fence(in *ir.Instr, order ir.Ordering) {
	if in.Atomic == nil || in.Atomic.Ordering != order && in.Atomic.Ordering != ir.SeqCst {
		return
	}
	fence := mir.Inst{Op: mir.Fence}
	if order == ir.SeqCst {
		fence.Imm = 1
	}
	l.Emit(fence)
}

// atomic lowers cmpxchg and atomicrmw.
func (l *Module) atomic(in *ir.Instr) []legal.Int {
	address, operand := l.accessed(in).Base, l.scalar(in.Arg(1))
	if in.Op == ir.AtomicRMW {
		return []legal.Int{l.Update(address, operand.Bits, func(old legal.Int) legal.Int { return modify(in.Atomic.RMW, old, operand) })}
	}
	next := l.scalar(in.Arg(2))
	old := l.Update(address, operand.Bits, func(old legal.Int) legal.Int { return old.Is(mir.Eq, operand).Choose(next, old) })
	return []legal.Int{old, old.Is(mir.Eq, operand)}
}

func modify(op ir.RMWOp, old, x legal.Int) legal.Int {
	switch op {
	case ir.RMWXchg:
		return x
	case ir.RMWNand:
		return old.And(x).Not()
	case ir.RMWUIncWrap:
		return old.Is(mir.GeU, x).Choose(x.Like(0), old.Plus(1))
	case ir.RMWUDecWrap:
		return old.Plus(-1).Pick(mir.LtU, x)
	case ir.RMWUSubCond:
		return old.Is(mir.GeU, x).Choose(old.Sub(x), old)
	}
	opcode, intrinsic := op.Computes()
	if opcode != 0 {
		return binary(opcode, old, x)
	}
	return scalarIntrinsic(intrinsic, []legal.Int{old, x}, x.Bits)
}

// elementAddress lowers one lane of a getelementptr. The constant part is
// added last, where a load or store can fold it.
func (l *Module) elementAddress(in *ir.Instr, args []legal.Int) legal.Int {
	address, offset, t := args[0], int64(0), in.ElemType
	for i, arg := range args[1:] {
		index := arg.Resize(address.Bits, true)
		c, known := l.Constant(index.Words[0])
		if i > 0 && t.Kind == ir.StructKind {
			offset += l.memberOffset(t, int(c))
			t = t.Member(int(c))
			continue
		}
		stride := int64(l.sizeOf(t))
		if i > 0 {
			stride, t = l.memberOffset(t, 1), t.Elem
		}
		if known {
			offset += c * stride
		} else {
			address = address.Add(index.Mul(index.Like(stride)))
		}
	}
	return l.pointer(l.Offset(address.Words[0], offset))
}

// reserve sets aside frame memory, and returns its offset from the frame pointer.
func (l *Module) reserve(size uint64, align int64) int64 {
	if size > uint64(l.MaxFrame) || l.Frame > l.MaxFrame {
		refuse("%s", l.FrameTooLarge())
	}
	return l.Reserve(max(int64(size), 1), align)
}

// local returns the address of new frame memory of any alignment.
func (l *Module) local(size uint64, align int64) mir.Value {
	if align <= l.StackAlign {
		return l.Offset(l.FramePointer, l.reserve(size, align))
	}
	padded := min(size, uint64(l.MaxFrame)) + uint64(align-l.StackAlign)
	return l.AlignFrame(l.Offset(l.FramePointer, l.reserve(padded, l.StackAlign)+align-1), align)
}

func (l *Module) alloca(in *ir.Instr) []legal.Int {
	count := l.Number(l.bitsOf(in.Type()), 1)
	if len(in.Args()) > 0 {
		count = l.scalar(in.Arg(0)).ZExt(l.WordBits())
	}
	size, align := l.sizeOf(in.ElemType), l.alignment(in.Align, in.ElemType)
	if n, known := count.Constant(); known && !l.blocks[in.Parent()].inLoop {
		beyond := uint64(l.MaxFrame) + 1
		size = min(size, beyond) * n.Clamp(beyond)
		if align > l.StackAlign {
			return []legal.Int{l.pointer(l.local(size, align))}
		}
		l.allocas[in] = l.reserve(size, align)
		return nil
	}
	top := l.stack().Sub(count.Mul(count.Like(int64(size))))
	aligned := l.AlignFrame(top.Words[0], max(align, l.StackAlign))
	l.SetStack(aligned)
	return []legal.Int{l.pointer(aligned)}
}

func (l *Module) stack() legal.Int {
	if l.StackPointer == mir.None {
		refuse("a stack frame of varying size")
	}
	return l.pointer(l.Stack())
}
