package gen

import "github.com/irrefute/irrefute/ir"

// The statements here put something beside ordinary code that a compiler must not move past, merge with it or trust.

// readAround reads a place before something that may write to it, and uses the value, or one lane of it, only afterwards.
func (g *generator) readAround() {
	o, ok := g.object(16, 1, true)
	if !ok {
		return
	}
	t := g.accessType(o.size)
	if lanes := min(pick(g, 2, 4), g.MaxLanes); g.may(Vectors, 3) {
		t = ir.Vector(lanes, ir.Int(pick(g, 128, 64)/lanes))
	}
	at := g.address(o, t)
	before, used := g.load(t, at), g.intn(t.Len)
	switch {
	case g.may(MemoryIntrinsics, 2):
		g.bulkMemoryTo(o)
	case g.oneIn(4):
		g.nested()
	case t.IsVector() && g.coin():
		g.store(g.storable(t.Elem), g.offset(at, used*g.sizeOf(t.Elem)))
	default:
		g.store(g.storable(t.Scalar()), g.address(o, t.Scalar()))
	}
	if t.IsVector() && !g.oneIn(4) {
		g.keep(g.b.ExtractElement(before, lane(used)))
		return
	}
	if g.keep(before); g.coin() {
		g.keep(g.load(t, at))
	}
}

// closed makes a statement that depends on no input, so that an analysis can run it to its end.
func (g *generator) closed() {
	values, params, sealed := g.values, g.params, g.sealed
	objects, indices := g.objects, g.indices
	g.values, g.params, g.sealed, g.objects, g.indices = nil, nil, true, nil, nil
	if g.oneIn(4) {
		g.nested()
	} else {
		g.depth++
		g.countedLoop()
		g.depth--
	}
	g.values, g.params, g.sealed = append(values, g.values...), params, sealed
	g.objects, g.indices = objects, indices
}

// undefined returns a value that no run may compute, or may use. It belongs on a path that some runs avoid.
func (g *generator) undefined() ir.Value {
	t := g.theme.scalar
	switch {
	case g.may(Division, 2):
		return g.b.Binary(pick(g, ir.UDiv, ir.URem), g.operand(t), ir.Zero(t))
	case g.may(Poison, 2):
		return ir.Poison(t)
	}
	return g.b.Binary(ir.Shl, g.operand(t), ir.ConstInt(t, int64(t.Bits)))
}

// decoy computes something simple of an idiom's variables, with flags that mostly make it poison, and keeps it alive
// but out of the result. Whoever needs the same thing for a rewrite of the idiom will find it there.
func (e *expansion) decoy() {
	x, y := pick(e.generator, e.bound...), pick(e.generator, e.bound...)
	t := x.Type()
	if !t.Scalar().IsInt() || t.Scalable || !e.roomOnStack(t) {
		return
	}
	if y == x || y.Type() != t {
		y = ir.ConstInt(t, pick[int64](e.generator, 0, 1, -1))
	}
	in := e.b.Binary(pick(e.generator, ir.Sub, ir.Sub, ir.Add, ir.Or, ir.Mul), y, x)
	in.Flags = e.someFlags(in)
	slot := e.alloca(t, e.layout.Align(t))
	e.b.Store(in, slot.ptr, slot.align).Flags = ir.Volatile
}
