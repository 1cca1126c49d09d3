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
	moves := 0
	if g.has(AtomicMoves) {
		moves = 1
	}
	var in *ir.Instr
	switch g.weighted(8, 3, moves, moves) {
	case 0:
		op := g.rmwOp(t)
		if op.IsFloat() {
			t = map[*ir.Type]*ir.Type{ir.I32: ir.Float, ir.I64: ir.Double}[t]
		}
		in = g.b.AtomicRMW(op, at.ptr, g.storable(t), order, align)
		g.add(in, !g.oneIn(5))
	case 1:
		expected := g.operandOrConstant(t, 3)
		if g.coin() { // So that it succeeds on more inputs.
			g.b.Store(g.operand(t), at.ptr, align)
		}
		in = g.b.CmpXchg(at.ptr, expected, g.storable(t), order, pick(g, ir.Monotonic, ir.AcquireOrder, ir.SeqCst), align)
		if g.may(Undef, 2) { // Like undef, it leaves a choice.
			in.Flags = ir.Weak
		}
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
		in.Flags |= ir.Volatile
	}
	if order != ir.Monotonic && g.may(AtomicMoves, 6) {
		g.b.New(ir.Fence, ir.Void).Atomic = &ir.Atomic{Ordering: order}
	}
	if _, local := o.ptr.(*ir.Instr); local || g.oneIn(4) {
		g.keep(g.load(ir.I64, g.address(o, ir.I64)))
	}
}

// rmwOp returns an operation that the release has, for an access as wide as t.
func (g *generator) rmwOp(t *ir.Type) ir.RMWOp {
	var allowed []ir.RMWOp
	for op := range ir.RMWOps() {
		needs, since := Features(0), ir.Oldest
		switch op {
		case ir.RMWNand, ir.RMWMax, ir.RMWMin, ir.RMWUMax, ir.RMWUMin:
			needs = AtomicCompares
		case ir.RMWUIncWrap, ir.RMWUDecWrap:
			needs, since = AtomicWraps, 16
		case ir.RMWUSubCond, ir.RMWUSubSat:
			needs, since = AtomicWraps, 20
		case ir.RMWFAdd, ir.RMWFSub:
			needs = AtomicCompares | Floats
		case ir.RMWFMax, ir.RMWFMin:
			needs, since = AtomicCompares|Floats|FloatLibrary, 15
		case ir.RMWFMaximumNum, ir.RMWFMinimumNum:
			needs, since = AtomicCompares|Floats|FloatLibrary, 23
			if !g.allows(ir.MaximumNum) {
				continue
			}
		case ir.RMWFMaximum, ir.RMWFMinimum:
			needs, since = AtomicCompares|Floats|FloatLibrary, 21
			if !g.allows(ir.Maximum) { // They are lowered by way of it.
				continue
			}
		}
		if g.has(needs) && g.Release >= since && (!op.IsFloat() || t.Bits >= 32) {
			allowed = append(allowed, op)
		}
	}
	return pick(g, allowed...)
}
