package gen

import "github.com/irrefute/irrefute/ir"

// registerPressure keeps more values alive than there are registers, across
// something that clobbers many, so that they are spilled and reloaded.
func (g *generator) registerPressure() {
	types := []*ir.Type{g.valueType(), pick(g, ir.I32, ir.I64, ir.I8, ir.I16)}
	// Spill slots count against the stack.
	n := min(g.between(6, 36), (g.MaxStack-g.stack)/max(g.sizeOf(types[0]), 8))
	live := make([]ir.Value, max(n, 2))
	g.stack += 8 * len(live)
	s := g.open()
	o, loaded := g.object(8, 1, false)
	loaded = loaded && g.may(Volatile, 2)
	for i := range live {
		t := pick(g, types...)
		if loaded && !t.Scalable && t.Scalar().Bits%8 == 0 && g.sizeOf(t) <= o.size { // It cannot be computed again, or in part.
			at := g.offset(o.place, g.sizeOf(t)*g.intn(o.size/g.sizeOf(t)))
			in := g.b.Load(t, at.ptr, at.align)
			in.Flags, live[i] = ir.Volatile, in
			continue
		}
		live[i] = g.blend(g.operand(t), g.constant(t))
		if i >= 2 && g.coin() {
			live[i] = g.blend(g.convert(live[i-1], t), live[i])
		}
		if t.Scalar().IsInt() && g.oneIn(3) {
			live[i] = g.b.Binary(ir.Mul, live[i], g.operand(t))
		}
	}
	if g.clobber(); g.coin() { // A reload or a spill may be folded into so small a step.
		for i, v := range live {
			if t := v.Type(); t.Scalar().IsInt() && t.Scalar().Bits%16 == 0 && g.allowsWidth(t.Scalar().Bits/2) {
				live[i] = g.convert(g.convert(v, t.WithScalar(ir.Int(t.Scalar().Bits/2))), t)
			}
		}
		g.clobber()
	}
	// Each use needs the one before it, and the first needs the call.
	sum := g.gather(s, pick(g, types[0], ir.I64))
	for _, v := range live {
		v = g.convert(v, sum.Type())
		if sum.Type().Scalar().IsInt() {
			sum = g.b.Binary(ir.Mul, sum, ir.ConstInt(sum.Type(), 3))
		}
		sum = g.blend(sum, v)
	}
	g.keep(sum)
}

// clobber does something that needs many registers.
func (g *generator) clobber() {
	switch {
	case g.has(ExternalCalls) && !g.oneIn(4):
		g.callExternal()
	case g.has(Calls) && !g.oneIn(4):
		g.callHelper()
	default:
		g.nested()
	}
}

// manyArguments passes more than fits in registers, of mixed sizes and kinds.
func (g *generator) manyArguments() {
	params := make([]*ir.Type, g.between(g.MaxParams/2, g.MaxParams))
	for i := range params {
		params[i] = g.asPassable(pick(g, g.scalarType(), g.valueType()))
	}
	sig := ir.Func(g.asPassable(g.scalarType()), params...)
	if g.may(ExternalCalls, 3) {
		g.keep(g.call(g.external(sig)))
		return
	}
	f := g.helper(sig)
	g.define(f, func() {
		var sum ir.Value = ir.Zero(ir.I64)
		for _, p := range g.params {
			p.Attrs = g.valueAttrs(p.Type()).Without(ir.AttrRange, ir.AttrNoFPClass)
			sum = g.blend(g.b.Binary(ir.Mul, sum, ir.ConstInt(ir.I64, 5)), g.convert(p, ir.I64))
		}
		g.keep(sum)
	})
	g.keep(g.call(f))
}

// farAccess reaches an object from a base so far away that the offset is at the
// edge of an immediate field. A call hides the base from the code generator.
func (g *generator) farAccess() {
	o, ok := g.object(16, 1, true)
	if !ok {
		return
	}
	distance := g.fieldEdge() - int64(g.intn(3)*4)
	if _, local := o.ptr.(*ir.Instr); local && distance > int64(g.MaxStack) {
		distance = -distance // An address below the frame counts as part of it.
	}
	f := g.helper(ir.Func(ir.Void))
	f.Attrs = ir.Attrs{{Kind: ir.AttrNoInline}}
	g.define(f, func() {
		inner := o
		inner.ptr = g.b.GEP(ir.I8, g.addParam(o.ptr.Type()), ir.ConstInt(ir.I64, distance))
		inner.size = 16
		g.objects = append(g.objects, inner)
		if g.may(Atomics, 4) {
			g.atomic()
		}
		g.accessesTo(inner)
	})
	g.keepMembers(g.call(f, g.b.GEP(ir.I8, o.ptr, ir.ConstInt(ir.I64, -distance))))
	g.accessesTo(o)
}

// largeFrame uses both ends of an alloca so large that offsets from the stack
// pointer are at the edge of an immediate field.
func (g *generator) largeFrame() {
	const window = 16
	size := 1<<pick(g, 7, 8, 11, 12, 15, 16) + 8*g.between(-8, 4)
	t := ir.Array(size, ir.I8)
	if !g.roomOnStack(t) {
		return
	}
	frame := g.alloca(t, pick[uint64](g, 8, 4, 16, 1, 32, 64))
	ends := []object{{place: frame, size: window}, {place: g.offset(frame, size-window), size: window}}
	if g.coin() {
		ends = ends[1:]
	}
	for _, end := range ends {
		g.initialize(end)
	}
	for _, end := range ends {
		g.accessesTo(end)
		// An unknown index keeps the stores from being forwarded.
		elem := g.accessType(8)
		g.keep(g.load(elem, g.element(end, elem, g.bounded(g.indexType(), window/int(g.layout.AllocSize(elem))-1))))
	}
}
