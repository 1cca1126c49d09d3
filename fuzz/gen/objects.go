package gen

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
)

// An object is a stretch of memory with every byte initialized, and no pointer
// among them, so that it may be read as any type.
type object struct {
	place
	size     int
	readOnly bool
}

// A place is an address and the alignment that it is sure to have.
type place struct {
	ptr   ir.Value
	align uint64
}

// alignAfter returns the alignment that is left after adding offset.
func alignAfter(align uint64, offset int) uint64 {
	both := align | uint64(offset)
	return both & -both
}

func (g *generator) sizeOf(t *ir.Type) int { return int(g.layout.StoreSize(t)) }

// object returns an old or a new object that is at least so large and so
// aligned. It fails if the features or the limits allow none.
func (g *generator) object(size int, align uint64, writable bool) (object, bool) {
	var old []object
	for _, o := range slices.Concat(g.globals, g.objects) {
		if o.size >= size && o.align >= align && (!writable || !o.readOnly) {
			old = append(old, o)
		}
	}
	if old == nil || g.oneIn(4) {
		if o, ok := g.newObject(size, align); ok {
			return o, true
		}
	}
	if old == nil {
		return object{}, false
	}
	return pick(g, old...), true
}

func (g *generator) newObject(size int, align uint64) (object, bool) {
	size = (max(size, pick(g, 8, 16, 16, 32)) + 7) &^ 7
	align = max(align, pick[uint64](g, 8, 4, 8, 16, 1, 2))
	var makers []func(int, uint64) object
	if g.has(PointerParams) && g.roomForParam() && g.fn.Linkage == ir.External {
		makers = append(makers, g.callerObject)
	}
	if g.has(Globals) {
		makers = append(makers, g.globalObject)
	}
	if g.has(Allocas) && g.stack+size <= g.MaxStack {
		makers = append(makers, g.stackObject)
	}
	if makers == nil {
		return object{}, false
	}
	return pick(g, makers...)(size, align), true
}

func (g *generator) callerObject(size int, align uint64) object {
	p := g.addParam(ir.Ptr)
	p.Attrs = ir.Attrs{ir.IntAttr(ir.AttrAlign, align), ir.IntAttr(ir.AttrDereferenceable, uint64(size))}
	if size <= 16 && align == 1 && g.coin() {
		p.Attrs = nil // Now an access must not be moved ahead of its condition.
	}
	if g.may(Attributes, 4) {
		p.Attrs = append(p.Attrs, ir.Attr{Kind: pick(g, ir.AttrNoAlias, ir.AttrNonNull, ir.AttrNoUndef)})
	}
	o := object{place: place{p, align}, size: size}
	g.objects = append(g.objects, o)
	return o
}

func (g *generator) globalObject(size int, align uint64) object {
	elem := pick(g, ir.I32, ir.I8, ir.I64, ir.I16)
	t := ir.Array(size/g.sizeOf(elem), elem)
	init := ir.Zero(t)
	if t.Len <= 32 && !g.oneIn(4) {
		init = g.constant(t)
	}
	global := g.module.AddGlobal(g.symbol("var"), t, init)
	global.Align = align
	if g.oneIn(6) {
		global.Linkage = ir.Internal
	}
	o := object{place: place{global, align}, size: size}
	if g.may(AddressSpaces, 2) {
		global.Ty = ir.Pointer(1)
		if g.coin() {
			o.ptr = g.b.Cast(ir.AddrSpaceCast, global, ir.Ptr)
			g.objects = append(g.objects, o)
			return o
		}
	}
	g.globals = append(g.globals, o)
	return o
}

// alloca reserves a t in the entry block.
func (g *generator) alloca(t *ir.Type, align uint64) place {
	g.stack += int(g.layout.AllocSize(t))
	entry := ir.Builder{Block: g.fn.Entry(), Before: g.fn.Entry().First()}
	return place{entry.Alloca(t, align), align}
}

func (g *generator) roomOnStack(t *ir.Type) bool {
	return g.has(Allocas) && g.stack+int(g.layout.AllocSize(t)) <= g.MaxStack
}

func (g *generator) stackObject(size int, align uint64) object {
	elem := pick(g, ir.I32, ir.I8, ir.I64)
	o := object{place: g.alloca(ir.Array(size/g.sizeOf(elem), elem), align), size: size}
	if g.may(MemoryIntrinsics, 4) {
		g.b.Intrinsic(ir.LifetimeStart, ir.Void, o.ptr)
	}
	g.initialize(o)
	return o
}

// initialize writes every byte of o, whose size is a multiple of 8, and makes it available.
func (g *generator) initialize(o object) {
	if g.has(MemoryIntrinsics) && (o.size > 32 || g.oneIn(3)) {
		g.fillBytes(ir.MemSet, o.place, g.operandOrConstant(ir.I8, 2), ir.ConstInt(ir.I64, int64(o.size)))
	} else {
		t := ir.I64
		if o.size <= 16 && g.coin() {
			t = ir.I32
		}
		for offset := 0; offset < o.size; offset += t.Bits / 8 {
			at := g.offset(o.place, offset)
			g.b.Store(g.operandOrConstant(t, 2), at.ptr, at.align)
		}
	}
	g.objects = append(g.objects, o)
}

// gep makes address arithmetic that stays in its object.
func (g *generator) gep(elem *ir.Type, ptr ir.Value, forward bool, indices ...ir.Value) ir.Value {
	b := &g.b
	asConstant := g.has(ConstantExpressions) && ir.IsConstant(ptr) &&
		!slices.ContainsFunc(indices, func(i ir.Value) bool { return !ir.IsConstant(i) })
	if asConstant {
		b = &ir.Builder{}
	}
	in := b.GEP(elem, ptr, indices...)
	if g.has(Flags) {
		in.Flags = pick(g, ir.InBounds, ir.InBounds, 0)
		if g.Release >= 19 && g.oneIn(3) {
			in.Flags |= ir.NUSW
			if forward && g.coin() {
				in.Flags = in.Flags&ir.InBounds | ir.NUW
			}
		}
	}
	if asConstant {
		return ir.ConstExpr(in)
	}
	return in
}

func (g *generator) indexType() *ir.Type { return pick(g, ir.I64, ir.I64, ir.I32) }

// offset returns the place n bytes on, counted in bytes, in elements or in fields.
func (g *generator) offset(p place, n int) place {
	if n == 0 {
		return p
	}
	moved := place{align: alignAfter(p.align, n)}
	switch unit := pick(g, 1, 1, 2, 4, 8, 0); {
	case unit == 0 && n > 0:
		moved.ptr = g.gep(ir.PackedStruct(ir.Array(n, ir.I8), ir.I8), p.ptr, true, ir.Zero(ir.I32), lane(1))
	case unit > 1 && n%unit == 0 && g.layout.AllocSize(ir.Int(8*unit)) == uint64(unit):
		moved.ptr = g.gep(ir.Int(8*unit), p.ptr, n > 0, ir.ConstInt(g.indexType(), int64(n/unit)))
	default:
		moved.ptr = g.gep(ir.I8, p.ptr, n > 0, ir.ConstInt(g.indexType(), int64(n)))
	}
	return moved
}

// element returns the place of element i of o, seen as an array.
func (g *generator) element(o object, elem *ir.Type, i ir.Value) place {
	stride := int(g.layout.AllocSize(elem))
	at := place{align: alignAfter(o.align, stride)}
	if o.size >= stride && g.oneIn(3) {
		at.ptr = g.gep(ir.Array(o.size/stride, elem), o.ptr, true, ir.Zero(i.Type()), i)
	} else {
		at.ptr = g.gep(elem, o.ptr, true, i)
	}
	return at
}

// address returns a place in o that has room for a t.
func (g *generator) address(o object, t *ir.Type) place {
	room, stride := o.size-g.sizeOf(t), int(g.layout.AllocSize(t))
	switch g.weighted(5, 2+4*min(len(g.indices), 1), 1, 1) {
	case 1:
		return g.element(o, t, g.bounded(g.indexType(), min(room/stride, 127)))
	case 2:
		return g.offset(o.place, g.intn(room+1))
	case 3: // past it, and back
		beyond := g.between(1, o.size)
		return g.offset(g.offset(o.place, beyond), stride*g.few(room/stride+1)-beyond)
	}
	return g.offset(o.place, stride*g.few(room/stride+1))
}

// accessType returns a type of at most size bytes, with no bit of padding.
func (g *generator) accessType(size int) *ir.Type {
	t := g.valueType()
	if g.oneIn(3) {
		t = g.scalarType()
	}
	if t.Scalable || t.Scalar().Bits%8 != 0 || g.sizeOf(t) > size {
		t = pick(g, ir.I32, ir.I8, ir.I16, ir.I64)
	}
	if g.sizeOf(t) > size {
		return ir.I8
	}
	return t
}

// accessAlign returns an alignment that a place has, often less than the type's own.
func (g *generator) accessAlign(t *ir.Type, at place) uint64 {
	align := min(at.align, g.layout.Align(t))
	if g.oneIn(5) || g.may(BackendShapes, 4) {
		return pick(g, 1, max(align/2, 1), at.align)
	}
	return align
}

func (g *generator) load(t *ir.Type, at place) ir.Value {
	in := g.b.Load(t, at.ptr, g.accessAlign(t, at))
	if g.may(Volatile, 6) {
		in.Flags = ir.Volatile
	}
	if !g.careful {
		g.annotate(in)
	}
	return in
}

func (g *generator) store(v ir.Value, at place) {
	in := g.b.Store(v, at.ptr, g.accessAlign(v.Type(), at))
	if g.may(Volatile, 6) {
		in.Flags = ir.Volatile
	}
}

// storable returns a value of type t, made from the latest pending one if there is any.
func (g *generator) storable(t *ir.Type) ir.Value {
	if v := g.latest(); v != nil && !g.oneIn(4) {
		return g.convert(g.operand(v.Type()), t)
	}
	return g.operandOrConstant(t, 4)
}
