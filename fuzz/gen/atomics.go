package gen

import "github.com/irrefute/irrefute/ir"

// atomic makes one atomic access. The neighbours of a narrow one stay visible,
// since a backend may widen it.
func (g *generator) atomic() {
	t := ir.I32
	switch {
	case g.may(SubwordAtomics, 2):
		t = pick(g, ir.I8, ir.I16)
	case g.may(WideAtomics, 2):
		t = ir.I64
	}
	size := t.Bits / 8
	o, ok := g.object(8, uint64(max(size, 4)), true)
	if !ok {
		return
	}
	at, align := g.offset(o.place, size*g.intn(o.size/size)), uint64(size)
	order := pick(g, ir.SeqCst, ir.Monotonic, ir.AcquireOrder, ir.ReleaseOrder, ir.AcqRel)
	var in *ir.Instr
	switch g.weighted(8, 3, 1, 1) {
	case 0:
		op := g.rmwOp(t)
		if op.IsFloat() {
			t = map[*ir.Type]*ir.Type{ir.I32: ir.Float, ir.I64: ir.Double}[t]
		}
		in = g.b.AtomicRMW(op, at.ptr, g.storable(t), order, align)
		g.add(in, !g.oneIn(5))
	case 1:
		expected := g.operandOrConstant(t, 3)
		if g.coin() {
			g.b.Store(g.operand(t), at.ptr, align)
		}
		in = g.b.CmpXchg(at.ptr, expected, g.storable(t), order, pick(g, ir.Monotonic, ir.AcquireOrder, ir.SeqCst), align)
		g.keepMembers(in)
	case 2:
		in = g.b.Load(t, at.ptr, align)
		in.Atomic = &ir.Atomic{Ordering: pick(g, ir.SeqCst, ir.Monotonic, ir.AcquireOrder, ir.Unordered)}
		g.keep(in)
	default:
		in = g.b.Store(g.storable(t), at.ptr, align)
		in.Atomic = &ir.Atomic{Ordering: pick(g, ir.SeqCst, ir.Monotonic, ir.ReleaseOrder, ir.Unordered)}
	}
	if g.may(Volatile, 6) {
		in.Flags = ir.Volatile
	}
	if order != ir.Monotonic && g.oneIn(6) {
		g.b.New(ir.Fence, ir.Void).Atomic = &ir.Atomic{Ordering: order}
	}
	if _, local := o.ptr.(*ir.Instr); local || g.oneIn(4) {
		g.keep(g.load(ir.I64, g.address(o, ir.I64)))
	}
}

// rmwOp returns an operation that the release has, for an access as wide as t.
func (g *generator) rmwOp(t *ir.Type) ir.RMWOp {
	last := ir.RMWUMin
	if t.Bits >= 32 && g.may(Floats, 6) {
		last = ir.RMWFSub
		if g.has(FloatLibrary) && g.Release >= 21 {
			last = ir.RMWFMinimum
		} else if g.has(FloatLibrary) && g.Release >= 15 {
			last = ir.RMWFMin
		}
		return ir.RMWOp(g.between(int(ir.RMWFAdd), int(last)))
	}
	if g.Release >= 20 {
		last = ir.RMWUSubSat
	} else if g.Release >= 16 {
		last = ir.RMWUDecWrap
	}
	return ir.RMWOp(g.between(0, int(last)))
}
