package gen

import "github.com/irrefute/irrefute/ir"

// An induction is a variable that makes a loop end.
type induction struct {
	start     ir.Value
	next      func(ir.Value) ir.Value
	more      func(ir.Value) ir.Value // whether to go round again with this value
	trips     int                     // at most
	topTested bool
	isIndex   bool // in the body it is between 0 and trips-1
	bare      bool // the loop carries nothing else and has one exit, so the body must store what it computes
}

// loop makes a loop that carries up to two values beside its induction variable.
func (g *generator) loop(ind induction, fill func(iv ir.Value)) {
	types := []*ir.Type{ind.start.Type()}
	if !ind.bare {
		types = append(g.resultTypes(), types[0])
	}
	last := len(types) - 1
	start := make([]ir.Value, 0, len(types))
	for _, t := range types[:last] {
		start = append(start, g.operandOrConstant(t, 2))
	}
	header, exit := g.newMerge(types...), g.newMerge(types...)
	g.b.Br(g.edge(header, append(start, ind.start)...))

	s, outerTrips := g.open(), g.trips
	g.trips *= max(ind.trips, 1)
	g.enter(header.block)
	now := make([]ir.Value, len(types))
	for i, phi := range header.phis {
		now[i] = phi
		g.offer(phi)
	}
	iv := now[last]
	if ind.isIndex {
		g.indices = append(g.indices, index{iv, ind.trips - 1})
	}
	if ind.topTested {
		g.leaveUnless(ind.more(iv), exit, now)
	}
	g.add(now[0], !ind.bare && g.coin())
	fill(iv)
	if !ind.bare && g.may(Branches, 4) {
		if g.leaveUnless(g.condition(), exit, now); g.oneIn(8) {
			g.values = append(g.values, available{g.undefined(), true})
		}
	}
	if ind.topTested && g.may(Branches, 5) { // A second back edge.
		g.leaveUnless(g.condition(), header, append(now[:last:last], ind.next(iv)))
	}
	next := append(g.carry(s, now[:last]), ind.next(iv))
	if ind.topTested {
		g.b.Br(g.edge(header, next...))
	} else {
		g.branchEitherWay(ind.more(next[last]), g.edge(header, next...), g.edge(exit, pick(g, next, next, now)...))
	}
	if g.may(Metadata, 6) {
		g.b.Block.Last().Metadata = g.b.Block.Last().Metadata.With(ir.MetaLoop, g.loopHints())
	}
	g.close(s)
	g.trips = outerTrips
	g.leaveLoop(exit)
}

// leaveLoop goes on after a loop, and uses its values through phis or directly.
func (g *generator) leaveLoop(exit merge) {
	g.enter(exit.block)
	direct := len(exit.block.Edges()) == 1 && g.coin()
	for i, phi := range exit.phis {
		v := ir.Value(phi)
		if direct {
			v = phi.Arg(0)
			phi.Erase()
		}
		isCounter := i == len(exit.phis)-1
		g.add(v, !isCounter || g.oneIn(3))
	}
}

func (g *generator) leaveUnless(cond ir.Value, exit merge, values []ir.Value) {
	stay := g.block()
	g.branchEitherWay(cond, stay, g.edge(exit, values...))
	g.enter(stay)
}

// branchEitherWay branches on a compare or on its inverse.
func (g *generator) branchEitherWay(cond ir.Value, yes, no *ir.Block) {
	if test, ok := cond.(*ir.Instr); ok && test.Op == ir.ICmp && len(test.Uses()) == 0 && g.coin() {
		test.Pred, yes, no = test.Pred.Inverse(), no, yes
	}
	g.branch(cond, yes, no)
}

// carry returns the next values of a loop's phis: reductions, recurrences and delayed copies.
func (g *generator) carry(s scope, now []ir.Value) []ir.Value {
	next := make([]ir.Value, len(now))
	for i, old := range now {
		t := old.Type()
		v := g.gather(s, t)
		switch choice := g.intn(8); {
		case choice == 7 && i > 0:
			v = g.convert(now[0], t)
		case choice == 6:
		case choice == 5:
			v = g.b.Select(g.convert(v, t.WithScalar(ir.I1)), v, old)
		default:
			v = g.accumulate(old, v)
		}
		next[i] = v
	}
	return next
}

// accumulate joins two values with an operation that can be reassociated, or nearly.
func (g *generator) accumulate(x, y ir.Value) ir.Value {
	if g.oneIn(4) {
		x, y = y, x
	}
	switch t, extreme := x.Type(), pick(g, ir.SMax, ir.SMin, ir.UMax, ir.UMin); {
	case t.Scalar().IsFloat():
		return g.sometimesFlag(g.b.Binary(pick(g, ir.FAdd, ir.FMul, ir.FSub), x, y))
	case g.mayCall(extreme, 6):
		return g.b.Intrinsic(extreme, t, x, y)
	}
	in := g.b.Binary(pick(g, ir.Add, ir.Add, ir.Add, ir.Xor, ir.Mul, ir.Sub, ir.Or, ir.And), x, y)
	if g.oneIn(4) {
		in.Flags = g.someFlags(in)
	}
	return in
}

func (g *generator) loopHints() *ir.Node {
	id := &ir.Node{Distinct: true}
	hint := &ir.Node{Fields: []ir.Field{{Value: ir.MetadataString("llvm.loop.mustprogress")}}}
	if g.coin() {
		name := pick[ir.MetadataString](g, "llvm.loop.unroll.count", "llvm.loop.interleave.count")
		if !g.has(Floats) && g.coin() { // LLVM takes it as permission to reorder float arithmetic.
			name = "llvm.loop.vectorize.width"
		}
		hint.Fields = []ir.Field{
			{Value: name},
			{Value: ir.NewValueMetadata(ir.ConstInt(ir.I32, pick[int64](g, 2, 4)))},
		}
	}
	id.Fields = []ir.Field{{Value: id}, {Value: hint}}
	return id
}

// tripLimit returns how often a new loop may go round, at most want times.
func (g *generator) tripLimit(want int) int { return clamp(maxTrips/g.trips, 2, want) }

func (g *generator) counterType() *ir.Type {
	if t := g.theme.scalar; t.Bits >= 8 && !g.oneIn(3) {
		return t
	}
	return pick(g, ir.I32, ir.I64, ir.I8, ir.I16)
}

// tripCount returns a number between least, which is 0 or 1, and limit.
func (g *generator) tripCount(t *ir.Type, least, limit int) ir.Value {
	if g.oneIn(3) {
		return ir.ConstInt(t, int64(limit))
	}
	n := g.bounded(t, limit-least)
	if least > 0 {
		n = g.b.Binary(ir.Add, n, ir.ConstInt(t, 1))
	}
	return n
}

// upward counts from 0 by step, while below an end that it does not pass.
func (g *generator) upward(end ir.Value, step, limit int, topTested bool) induction {
	t, pred := end.Type(), pick(g, ir.ULT, ir.SLT, ir.NE)
	if step > 1 && pred == ir.NE {
		pred = ir.ULT
	}
	return induction{
		start: ir.Zero(t), trips: limit, topTested: topTested, isIndex: true,
		next: func(i ir.Value) ir.Value {
			in := g.b.Binary(ir.Add, i, ir.ConstInt(t, int64(step)))
			in.Flags = pick(g, ir.NUW|ir.NSW, 0, ir.NSW, ir.NUW) & g.allowedFlags(in)
			return in
		},
		more: func(i ir.Value) ir.Value { return g.b.Cmp(pred, i, end) },
	}
}

// counter returns an induction that counts up from 0.
func (g *generator) counter(t *ir.Type, limit int) induction {
	if g.coin() {
		return g.upward(g.tripCount(t, 0, limit), 1, limit, true)
	}
	return g.upward(g.tripCount(t, 1, limit), 1, limit, false)
}

// stride returns an induction with any start and step, which may wrap. It is
// sure to meet its end exactly, and every strict compare stops there.
func (g *generator) stride(t *ir.Type, limit int) induction {
	step := ir.ConstInt(t, pick[int64](g, 1, -1, 2, -2, 3, 4))
	ind := induction{start: g.operandOrConstant(t, 2), trips: limit, topTested: g.coin()}
	end := g.b.Binary(ir.Add, ind.start, g.b.Binary(ir.Mul, g.tripCount(t, 1, limit), step))
	pred := pick(g, ir.NE, ir.SLT, ir.ULT)
	if step.Bits.Negative() {
		pred = pred.Swapped()
	}
	ind.next = func(i ir.Value) ir.Value { return g.sometimesFlag(g.b.Binary(ir.Add, i, step)) }
	ind.more = func(i ir.Value) ir.Value { return g.b.Cmp(pred, i, end) }
	return ind
}

// wrapping returns an induction so narrow that it may start and end anywhere:
// an odd step visits every value.
func (g *generator) wrapping(limit int) induction {
	t := ir.Int(g.between(2, 5))
	for 1<<t.Bits > limit {
		t = ir.Int(t.Bits - 1)
	}
	end, step := g.operandOrConstant(t, 2), ir.ConstInt(t, int64(2*g.intn(8)+1))
	return induction{
		start: g.operandOrConstant(t, 2), trips: 1 << t.Bits, topTested: g.coin(),
		next: func(i ir.Value) ir.Value { return g.b.Binary(ir.Add, i, step) },
		more: func(i ir.Value) ir.Value { return g.b.Cmp(ir.NE, i, end) },
	}
}

func (g *generator) countedLoop() {
	t, limit := g.counterType(), g.tripLimit(pick(g, 4, 3, 8, 8, 16, 33))
	var ind induction
	switch {
	case g.may(OddWidths, 5):
		ind = g.wrapping(g.tripLimit(32))
	case g.coin():
		ind = g.stride(t, limit)
	default:
		ind = g.counter(t, limit)
	}
	g.loop(ind, func(iv ir.Value) {
		if g.coin() {
			g.keep(g.convert(iv, g.theme.scalar))
		}
		if g.may(Branches, 4) && g.depth < maxDepth { // Something that only some trips do.
			g.keep(g.b.Cmp(g.intPredicate(), iv, g.operandOrConstant(iv.Type(), 2)))
			g.ifElse()
		} else if !g.oneIn(6) {
			g.nested()
		}
	})
}

// loopNest makes two loops over one row-major index, or over a triangle.
func (g *generator) loopNest() {
	t, rows := g.counterType(), g.tripLimit(g.between(2, 5))
	columns := clamp(maxTrips/g.trips/rows, 2, g.between(2, 6))
	width, topTested := g.tripCount(t, 1, columns), g.oneIn(3)
	g.loop(g.counter(t, rows), func(i ir.Value) {
		row := g.sometimesFlag(g.b.Binary(ir.Mul, i, width))
		inner := g.upward(width, 1, columns, topTested)
		if g.oneIn(5) {
			inner = g.upward(i, 1, rows, true)
		}
		g.depth++
		g.loop(inner, func(j ir.Value) {
			flat := g.sometimesFlag(g.b.Binary(ir.Add, row, j))
			g.indices = append(g.indices, index{flat, (rows-1)*columns + inner.trips - 1})
			g.keep(flat)
			g.nested()
		})
		g.depth--
	})
}

// matrixLoop writes each element of a matrix in two loops that do nothing else, as those who flatten or interchange loops want them.
func (g *generator) matrixLoop() {
	t, elem := pick(g, ir.I32, ir.I64), pick(g, ir.I8, ir.I32, ir.I16)
	rows := g.tripLimit(g.between(2, 4))
	columns := clamp(maxTrips/g.trips/rows, 2, g.between(2, 4))
	o, ok := g.object(rows*columns*int(g.layout.AllocSize(elem)), 1, true)
	if !ok {
		return
	}
	height, width, other := g.tripCount(t, 1, rows), g.tripCount(t, 1, columns), g.operandOrConstant(elem, 2)
	outer, inner := g.upward(height, 1, rows, false), g.upward(width, 1, columns, false)
	outer.bare, inner.bare = true, true
	g.loop(outer, func(i ir.Value) {
		row := g.sometimesFlag(g.b.Binary(ir.Mul, i, width))
		g.loop(inner, func(j ir.Value) {
			flat := g.sometimesFlag(g.b.Binary(ir.Add, j, row))
			if g.oneIn(4) {
				flat = g.b.Binary(ir.Add, g.b.Binary(ir.Mul, j, height), i)
			}
			at := g.element(o, elem, flat)
			v := g.convert(pick[ir.Value](g, flat, row, i, j, other), elem)
			if g.oneIn(3) {
				v = g.accumulate(g.load(elem, at), v)
			}
			g.store(g.accumulate(v, other), at)
		})
	})
	g.keep(g.load(elem, g.address(o, elem)))
}

// shrinkingLoop runs until the bits of a value are used up, as loops that count
// ones, zeros or digits do.
func (g *generator) shrinkingLoop() {
	t := g.theme.scalar
	if t.Bits < 2 || t.Bits*g.trips > maxTrips {
		t = ir.I8
	}
	one := ir.ConstInt(t, 1)
	ind := induction{start: g.operand(t), trips: t.Bits, topTested: g.coin()}
	pred, end := ir.NE, ir.Zero(t)
	switch choice := g.intn(5); {
	case choice == 0:
		ind.next = func(x ir.Value) ir.Value { return g.b.Binary(ir.And, x, g.b.Binary(ir.Add, x, ir.ConstInt(t, -1))) }
	case choice == 1 && g.has(Division) && t.Bits > 4:
		ind.next = func(x ir.Value) ir.Value { return g.b.Binary(ir.UDiv, x, ir.ConstInt(t, pick[int64](g, 10, 3))) }
	case choice == 2:
		pred, end = ir.UGT, g.constant(t)
		fallthrough
	case choice == 3:
		ind.next = func(x ir.Value) ir.Value { return g.b.Binary(ir.LShr, x, one) }
	default:
		ind.next = func(x ir.Value) ir.Value { return g.b.Binary(ir.Shl, x, one) }
	}
	ind.more = func(x ir.Value) ir.Value { return g.b.Cmp(pred, x, end) }
	g.loop(ind, func(x ir.Value) {
		if g.oneIn(3) {
			g.keep(x)
			g.nested()
			return
		}
		g.takePending(scope{values: len(g.values) - 1})
		g.values = append(g.values, available{ir.ConstInt(g.theme.scalar, 1), true})
	})
}

// arrayLoop fills, copies, maps or reduces arrays, perhaps unrolled by hand.
func (g *generator) arrayLoop() {
	elem := g.accessType(8).Scalar()
	size := int(g.layout.AllocSize(elem))
	factor := pick(g, 1, 1, 1, 2, 3, 4)
	count := max(g.tripLimit(pick(g, 8, 4, 16, 64/size))/factor, 1) * factor
	from, ok := g.object(count*size, 1, false)
	if !ok {
		g.countedLoop()
		return
	}
	to, stores := g.object(count*size, 1, true)
	stores = stores && !g.oneIn(3)
	fill := g.operandOrConstant(elem, 2)
	t := pick(g, ir.I64, ir.I32)
	end := g.tripCount(t, 1, count)
	g.loop(g.upward(end, factor, count-factor+1, g.oneIn(3)), func(iv ir.Value) {
		same := g.choices
		for k := range factor {
			g.choices = same
			i := iv
			if k > 0 {
				i = g.b.Binary(ir.Add, iv, ir.ConstInt(t, int64(k)))
			}
			v := fill
			if !stores || !g.oneIn(4) {
				v = g.load(elem, g.element(from, elem, i))
			}
			if g.coin() {
				v = g.accumulate(v, fill)
			}
			if stores {
				g.store(v, g.element(to, elem, i))
			} else {
				g.keep(v)
			}
		}
	})
	if stores {
		g.keep(g.load(elem, g.address(to, elem)))
	}
}

// pointerLoop walks a pointer through an object, up to an end pointer.
func (g *generator) pointerLoop() {
	elem := pick(g, ir.I8, ir.I32, ir.I16)
	count := g.tripLimit(pick(g, 4, 8))
	stride := int(g.layout.AllocSize(elem))
	o, ok := g.object(count*stride, 1, false)
	if !ok {
		return
	}
	end, pred := g.gep(elem, o.ptr, true, g.tripCount(g.indexType(), 1, count)), pick(g, ir.NE, ir.ULT)
	g.loop(induction{
		start: o.ptr, trips: count, topTested: g.coin(),
		next: func(p ir.Value) ir.Value { return g.gep(elem, p, true, ir.ConstInt(ir.I64, 1)) },
		more: func(p ir.Value) ir.Value { return g.b.Cmp(pred, p, end) },
	}, func(p ir.Value) {
		at := place{p, alignAfter(o.align, stride)}
		g.keep(g.load(elem, at))
		g.nested()
		if !o.readOnly && g.oneIn(3) {
			g.store(g.storable(elem), at)
		}
	})
}

// irreducibleLoop makes a cycle of two blocks, either of which may be entered first.
func (g *generator) irreducibleLoop() {
	t, counter := g.valueType(), g.counterType()
	limit := g.tripLimit(6)
	start := []ir.Value{g.operand(t), g.tripCount(counter, 0, limit)}
	halves := [2]merge{g.newMerge(t, counter), g.newMerge(t, counter)}
	exit := g.newMerge(t)
	g.branch(g.condition(), g.edge(halves[0], start...), g.edge(halves[1], start...))
	outerTrips := g.trips
	g.trips *= limit
	for i, half := range halves {
		s := g.open()
		g.enter(half.block)
		g.keep(half.phis[0])
		g.nested()
		v, left := g.gather(s, t), half.phis[1]
		fewer := g.b.Binary(ir.Add, left, ir.ConstInt(counter, -1))
		g.branch(g.b.Cmp(ir.NE, left, ir.Zero(counter)), g.edge(halves[1-i], v, fewer), g.edge(exit, v))
		g.close(s)
	}
	g.trips = outerTrips
	g.arrive(exit)
}
