package gen

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
)

// accesses makes loads and stores that may overlap, in one object or two.
func (g *generator) accesses() {
	if o, ok := g.object(1, 1, false); ok {
		g.accessesTo(o)
	}
}

func (g *generator) accessesTo(o object) {
	t := g.accessType(o.size)
	at := g.address(o, t)
	for left := g.few(4); left >= 0; left-- {
		if !o.readOnly && (left > 0 || g.oneIn(3)) && !g.oneIn(3) {
			g.store(g.storable(t), at)
		} else {
			g.add(g.load(t, at), left == 0 || !g.may(Volatile, 8))
		}
		if left == 0 {
			break
		}
		switch g.intn(4) {
		case 0:
			t = g.accessType(g.sizeOf(t))
		case 1:
			o, _ = g.object(1, 1, false)
			fallthrough
		case 2:
			t = g.accessType(o.size)
			at = g.address(o, t)
		}
	}
	if _, local := o.ptr.(*ir.Instr); local && g.latest() == nil {
		g.keep(g.load(t, at)) // Or nothing would show what was stored.
	}
}

// splitAccess loads or stores a value in pieces, in either byte order or nearly so.
func (g *generator) splitAccess() {
	piece := pick(g, ir.I8, ir.I8, ir.I16, ir.I32)
	n, size := min(pick(g, 2, 4, 4, 3, 8), 64/piece.Bits), piece.Bits/8
	o, ok := g.object(n*size, 1, true)
	if !ok {
		return
	}
	whole := g.intAtLeast(n * piece.Bits)
	start := g.offset(o.place, g.few(o.size-n*size+1))
	reversed, storing := g.coin(), g.oneIn(3)
	v := ir.Value(ir.Zero(whole))
	if storing {
		v = g.storable(whole)
	}
	for i := range n {
		position := i
		if reversed {
			position = n - 1 - i
		}
		if g.oneIn(4 * n) {
			position = g.intn(n)
		}
		at, shift := g.offset(start, i*size), ir.ConstInt(whole, int64(position*piece.Bits))
		if storing {
			g.store(g.b.Cast(ir.Trunc, g.b.Binary(ir.LShr, v, shift), piece), at)
			continue
		}
		extension := ir.ZExt
		if g.oneIn(4 * n) {
			extension = ir.SExt
		}
		v = g.b.Binary(ir.Or, v, g.b.Binary(ir.Shl, g.b.Cast(extension, g.load(piece, at), whole), shift))
		if g.oneIn(4 * n) {
			g.store(g.operand(piece), g.address(o, piece))
		}
	}
	if storing {
		v = g.load(piece, g.address(o, piece))
	}
	g.keep(v)
}

// pointerGames computes with addresses, in ways that do not depend on where objects lie.
func (g *generator) pointerGames() {
	o, ok := g.object(8, 1, false)
	if !ok {
		return
	}
	t := g.accessType(4)
	a, b := g.address(o, t), g.address(o, t)
	either := place{align: min(a.align, b.align)}
	space := o.ptr.Type().AddrSpace
	word := ir.Int(g.layout.IndexBits(space))
	choice := g.intn(4)
	if g.has(PointerCasts) && g.allowsWidth(word.Bits) && word.Bits == g.layout.PointerBits(space) {
		choice = g.intn(9)
	}
	switch choice {
	case 0:
		g.keep(g.b.Cmp(pick(g, ir.EQ, ir.NE, ir.ULT, ir.UGE), a.ptr, b.ptr))
	case 1:
		either.ptr = g.b.Select(g.condition(), a.ptr, b.ptr)
	case 2, 3:
		either.ptr = g.choosePointer(a.ptr, b.ptr)
	case 4, 5:
		cast := ir.PtrToInt
		if g.Release >= 22 && g.coin() {
			cast = ir.PtrToAddr
		}
		g.keep(g.b.Binary(ir.Sub, g.b.Cast(cast, a.ptr, word), g.b.Cast(cast, b.ptr, word)))
	case 6: // the low bits, which the object's alignment decides
		g.keep(g.b.Binary(ir.And, g.b.Cast(ir.PtrToInt, a.ptr, ir.I32), ir.ConstInt(ir.I32, int64(o.align-1))))
	case 7:
		g.keep(g.b.Cmp(ir.EQ, g.b.Cast(ir.IntToPtr, g.b.Cast(ir.PtrToInt, a.ptr, word), a.ptr.Type()), b.ptr))
	default:
		either.ptr = g.b.Intrinsic(ir.PtrMask, a.ptr.Type(), a.ptr, ir.ConstInt(word, -int64(min(o.align, 4))))
	}
	if either.ptr == nil {
		return
	}
	if !o.readOnly && g.coin() {
		g.store(g.storable(t), either)
		either = a
	}
	g.keep(g.load(t, either))
}

// choosePointer returns a or b, by way of a stack slot or a phi if it can.
func (g *generator) choosePointer(a, b ir.Value) ir.Value {
	cond := g.condition()
	switch {
	case g.roomOnStack(a.Type()) && g.coin():
		slot := g.alloca(a.Type(), g.layout.Align(a.Type()))
		g.b.Store(g.b.Select(cond, a, b), slot.ptr, slot.align)
		loaded := g.b.Load(a.Type(), slot.ptr, slot.align)
		g.annotate(loaded)
		return loaded
	case g.has(Branches):
		return g.phiOf(cond, a, b)
	}
	return g.b.Select(cond, a, b)
}

// constantTable returns a private array.
func (g *generator) constantTable(elems []ir.Value) object {
	t := ir.Array(len(elems), elems[0].Type())
	table := g.module.AddGlobal(g.symbol("table"), t, ir.Aggregate(t, elems...))
	table.Linkage, table.Constant, table.Align = ir.Private, true, g.layout.Align(t)
	return object{place: place{table, table.Align}, size: g.sizeOf(t), readOnly: true}
}

// tableLookup reads a constant table, and often compares what it finds.
func (g *generator) tableLookup() {
	t := g.accessType(8).Scalar()
	elems := make([]ir.Value, g.between(2, 12))
	for i := range elems {
		if elems[i] = g.constant(t); i > 0 && g.oneIn(3) {
			elems[i] = elems[i-1]
		}
	}
	table := g.constantTable(elems)
	if g.layout.AllocSize(t) == g.layout.StoreSize(t) {
		g.globals = append(g.globals, table)
	}
	v := g.load(t, g.element(table, t, g.bounded(g.indexType(), len(elems)-1)))
	if t.IsInt() && g.coin() {
		v = g.b.Cmp(g.intPredicate(), v, pick(g, elems...))
	}
	g.keep(v)
}

// A variable is a stack slot that is only ever accessed whole or by member.
type variable struct {
	place
	t *ir.Type
}

// localVariable keeps a value of any type in a stack slot, as a front end
// would, for the statements inside it to update.
func (g *generator) localVariable() {
	t := g.valueType()
	if g.may(Aggregates, 3) {
		t = g.aggregateType(1)
	}
	if t.Scalable || !g.roomOnStack(t) {
		return
	}
	v := variable{g.alloca(t, g.layout.Align(t)), t}
	scoped := g.may(MemoryIntrinsics, 3)
	if scoped {
		g.b.Intrinsic(ir.LifetimeStart, ir.Void, v.ptr)
	}
	g.store(g.storable(t), v.place)
	g.variables = append(g.variables, v)
	switch {
	case g.may(Loops, 3):
		g.countedLoop()
	case g.may(Branches, 2):
		g.ifElse()
	default:
		g.nested()
	}
	g.variables = g.variables[:len(g.variables)-1]
	g.keepMembers(g.load(t, v.place))
	if scoped {
		g.b.Intrinsic(ir.LifetimeEnd, ir.Void, v.ptr)
	}
}

// assign updates a variable, or one member of it.
func (g *generator) assign(v variable) {
	if v.t.IsAggregate() {
		v.place, v.t = g.field(v.place, v.t)
	}
	next := g.storable(v.t)
	if g.coin() {
		next = g.accumulate(g.load(v.t, v.place), next)
	}
	g.store(next, v.place)
}

// field returns the place and the type of some member of an aggregate.
func (g *generator) field(of place, t *ir.Type) (place, *ir.Type) {
	path, member := g.memberPath(t)
	indices, align := []ir.Value{lane(0)}, of.align
	for inner, k := t, 0; k < len(path); inner, k = inner.Member(path[k]), k+1 {
		indices = append(indices, lane(path[k]))
		if inner.Kind == ir.StructKind {
			align = alignAfter(align, int(g.layout.FieldOffset(inner, path[k])))
		} else {
			align = alignAfter(align, path[k]*int(g.layout.AllocSize(inner.Elem)))
		}
	}
	return place{g.gep(t, of.ptr, true, indices...), align}, member
}

func (g *generator) aggregateType(depth int) *ir.Type {
	member := func() *ir.Type {
		if depth > 0 && g.oneIn(6) {
			return g.aggregateType(depth - 1)
		}
		return pick(g, g.theme.scalar, g.scalarType())
	}
	if g.oneIn(4) {
		return ir.Array(g.between(1, 3), member())
	}
	fields := make([]*ir.Type, g.between(2, 4))
	for i := range fields {
		fields[i] = member()
	}
	if g.oneIn(5) {
		return ir.PackedStruct(fields...)
	}
	return ir.Struct(fields...)
}

// keepMembers keeps v, or if it is an aggregate one or two of its members.
func (g *generator) keepMembers(v ir.Value) {
	if !v.Type().IsAggregate() {
		g.keep(v)
		return
	}
	first, _ := g.memberPath(v.Type())
	g.keep(g.b.ExtractValue(v, first...))
	if second, _ := g.memberPath(v.Type()); !slices.Equal(first, second) {
		g.keep(g.b.ExtractValue(v, second...))
	}
}

// aggregate puts values into a struct or an array, and takes some out again.
func (g *generator) aggregate() {
	t := g.aggregateType(1)
	build := func() ir.Value {
		var v ir.Value = g.constant(t)
		for range g.between(1, 3) {
			path, member := g.memberPath(t)
			v = g.b.InsertValue(v, g.storable(member), path...)
		}
		return v
	}
	v := build()
	if g.passable(t) && g.roomForParam() && g.oneIn(3) {
		v = g.withMember(g.addParam(t), v)
	}
	switch choice := g.intn(4); {
	case choice == 1:
		v = g.b.Select(g.condition(), v, build())
	case choice == 2 && g.has(Branches):
		v = g.phiOf(g.condition(), v, build())
	case choice == 3 && g.has(Poison):
		v = g.b.Unary(ir.Freeze, v)
	}
	g.keepMembers(v)
}

// dynamicAlloca uses an array of a computed length, and then frees it.
func (g *generator) dynamicAlloca() {
	const words = 4
	if g.stack+8*words > g.MaxStack {
		return
	}
	g.stack += 8 * words
	saved := g.b.Intrinsic(ir.StackSave, ir.Ptr)
	in := g.b.New(ir.Alloca, ir.Ptr, g.tripCount(g.indexType(), 1, words))
	in.ElemType, in.Align = ir.I64, pick[uint64](g, 8, 16, 32)
	objects := len(g.objects)
	o := object{place: place{in, in.Align}, size: 8}
	g.initialize(o)
	g.nested()
	g.accessesTo(o)
	g.objects = g.objects[:objects]
	g.b.Intrinsic(ir.StackRestore, ir.Void, saved)
}

func (g *generator) fillBytes(id ir.Intrinsic, to place, from, size ir.Value) *ir.Instr {
	in := g.b.Intrinsic(id, ir.Void, to.ptr, from, size, ir.ConstBool(false))
	in.Call.SetArg(0, ir.Attrs{ir.IntAttr(ir.AttrAlign, to.align)})
	return in
}

func (g *generator) copyBytes(id ir.Intrinsic, to, from place, size ir.Value) {
	g.fillBytes(id, to, from.ptr, size).Call.SetArg(1, ir.Attrs{ir.IntAttr(ir.AttrAlign, from.align)})
}

// bulkMemory sets, copies or moves bytes, and reads some of them back.
func (g *generator) bulkMemory() {
	if to, ok := g.object(8, 1, true); ok {
		g.bulkMemoryTo(to)
	}
}

func (g *generator) bulkMemoryTo(to object) {
	for range g.between(1, 2) {
		from, _ := g.object(1, 1, false)
		n := min(pick(g, 4, 8, 1, 2, 16, g.between(1, 32)), to.size, from.size)
		var size ir.Value = ir.ConstInt(g.indexType(), int64(n))
		inline := g.oneIn(5)
		if !inline && g.may(ComputedLengths, 4) {
			size = g.bounded(g.indexType(), n)
		}
		dst := g.offset(to.place, g.few(to.size-n+1))
		if g.oneIn(3) {
			id := ir.MemSet
			if inline && g.Release >= ir.MemSetInline.Since() {
				id = ir.MemSetInline
			}
			g.fillBytes(id, dst, g.operandOrConstant(ir.I8, 2), size)
			continue
		}
		id := ir.MemMove
		if distinct(to.ptr, from.ptr) {
			if id = ir.MemCpy; inline {
				id = ir.MemCpyInline
			}
		}
		g.copyBytes(id, dst, g.offset(from.place, g.few(from.size-n+1)), size)
	}
	t := g.accessType(to.size)
	g.keep(g.load(t, g.address(to, t)))
}

// distinct reports whether two objects' addresses are sure to be in different allocations.
func distinct(a, b ir.Value) bool {
	isAlloca := func(v ir.Value) bool {
		in, ok := v.(*ir.Instr)
		return ok && in.Op == ir.Alloca
	}
	_, globalA := a.(*ir.Global)
	_, globalB := b.(*ir.Global)
	return a != b && (isAlloca(a) || isAlloca(b) || globalA && globalB)
}

// maskedAccess reads or writes some lanes of a vector, side by side or scattered.
func (g *generator) maskedAccess() {
	elem := pick(g, ir.I32, ir.I8, ir.I16, ir.I64)
	t := ir.Vector(min(pick(g, 2, 4), g.MaxLanes), elem)
	o, ok := g.object(g.sizeOf(t), 1, true)
	if !ok {
		return
	}
	mask := g.operandOrConstant(t.WithScalar(ir.I1), 2)
	at, load, store := g.address(o, t), ir.MaskedLoad, ir.MaskedStore
	if g.coin() {
		last := ir.ConstInt(t.WithScalar(ir.I32), int64(floorPowerOfTwo(o.size/g.sizeOf(elem))-1))
		at.ptr = g.gep(elem, o.ptr, true, g.b.Binary(ir.And, g.operandOrConstant(last.Ty, 2), last))
		at.align, load, store = alignAfter(o.align, g.sizeOf(elem)), ir.MaskedGather, ir.MaskedScatter
	}
	aligned := ir.Attrs{ir.IntAttr(ir.AttrAlign, at.align)}
	if g.coin() {
		g.b.Intrinsic(store, ir.Void, g.storable(t), at.ptr, mask).Call.SetArg(1, aligned)
		g.keep(g.load(elem, g.address(o, elem)))
		return
	}
	in := g.b.Intrinsic(load, t, at.ptr, mask, g.operandOrConstant(t, 2))
	in.Call.SetArg(0, aligned)
	g.keep(in)
}

// hint calls an intrinsic that must not change what the program does.
func (g *generator) hint() {
	switch g.intn(4) {
	case 0:
		g.b.Intrinsic(ir.DoNothing, ir.Void)
	case 1:
		g.b.Intrinsic(ir.SideEffect, ir.Void)
	case 2:
		domain, scope := &ir.Node{Distinct: true}, &ir.Node{Distinct: true}
		domain.Fields, scope.Fields = []ir.Field{{Value: domain}}, []ir.Field{{Value: scope}, {Value: domain}}
		g.b.Intrinsic(ir.ScopeDecl, ir.Void, &ir.MetadataValue{Metadata: &ir.Node{Fields: []ir.Field{{Value: scope}}}})
	default:
		if o, ok := g.object(1, 1, false); ok { // Whatever bound it gives, there is room for the access.
			no := ir.ConstBool(false)
			room := g.b.Intrinsic(ir.ObjectSize, ir.I32, g.address(o, ir.I8).ptr, no, no, no)
			g.keep(g.b.Cmp(ir.NE, room, ir.Zero(ir.I32)))
		}
	}
	g.step((*generator).idiom)
}
