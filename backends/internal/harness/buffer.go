package harness

import (
	"math/bits"
	"slices"

	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/ir"
)

// Buffer is the memory that stands in for arguments and a result.
type Buffer struct {
	Size         int
	Args, Result []Cell // one for each lane
}

// Cell is an integer in a buffer, whose low bits are a lane.
type Cell struct {
	Offset, Bytes int
	// needs is one less than the least vscale at which the lane exists.
	needs int
}

// maxVScale is the greatest at which any target runs. A buffer has room for that.
const maxVScale = 16

// At returns the buffer with just the lanes that exist at a vscale.
func (b Buffer) At(vscale int) *Buffer {
	if absent := func(c Cell) bool { return c.needs >= max(vscale, 1) }; slices.ContainsFunc(b.Args, absent) || slices.ContainsFunc(b.Result, absent) {
		b.Args, b.Result = slices.DeleteFunc(slices.Clone(b.Args), absent), slices.DeleteFunc(slices.Clone(b.Result), absent)
	}
	return &b
}

// BufferAlign is the alignment of a buffer, and of each scalar or vector in it.
const BufferAlign = 8

// maxLanes is the most that the arguments and the result of a function may hold.
const maxLanes = 4096

// carriable reports whether a buffer can stand in for a signature.
func carriable(sig *ir.Type) bool {
	total := 0
	for t := range sig.Parts() {
		total += lanes(t)
	}
	return total <= maxLanes
}

// lanes counts up to just past maxLanes, where it also puts what is no plain value.
func lanes(t *ir.Type) int {
	switch {
	case t.IsVoid():
		return 0
	case t.IsInt() || t.IsPointer() || t.IsFloat() && t != ir.PPCFP128:
		return 1
	case t.IsVector() && t.Scalable:
		return min(t.Lanes(maxVScale), maxLanes+1)
	case t.Kind == ir.ArrayKind || t.IsVector():
		return min(min(t.Len, maxLanes+1)*max(1, lanes(t.Elem)), maxLanes+1)
	case t.Kind == ir.StructKind:
		total := 0
		for _, field := range t.Fields {
			total += lanes(field)
		}
		return min(total, maxLanes+1)
	}
	return maxLanes + 1
}

// carrier returns the type in which a scalar or vector is kept in a buffer.
// Integers are widened, so that the harness itself needs no load or store of
// an odd width, and so that they arrive with junk above them.
func carrier(t *ir.Type) *ir.Type {
	scalar := t.Scalar()
	switch {
	case !scalar.IsInt():
		return t
	case scalar.Bits > 64:
		return t.WithScalar(ir.Int(int(machine.AlignUp(uint64(scalar.Bits), 64))))
	}
	return t.WithScalar(ir.Int(max(8, 1<<bits.Len(uint(scalar.Bits-1)))))
}

// mover writes the loads and stores of a buffer, and lays it out as it goes.
type mover struct {
	*ir.Builder
	layout *ir.Layout
	base   ir.Value
	size   int
	cells  []Cell
}

// next returns the address of the next scalar or vector.
func (m *mover) next(t *ir.Type) ir.Value {
	at, bytes := m.size, int(m.layout.StoreSize(t.Scalar()))
	for i := range t.Lanes(maxVScale) {
		m.cells = append(m.cells, Cell{Offset: at + i*bytes, Bytes: bytes, needs: i / t.Lanes(1)})
	}
	// LLVM may widen a load as far as its alignment, but no further.
	m.size += int(machine.AlignUp(uint64(t.Lanes(maxVScale)*bytes), BufferAlign))
	if at == 0 {
		return m.base
	}
	return m.GEP(ir.I8, m.base, ir.ConstInt(ir.I32, int64(at)))
}

// taken returns the cells that were laid out since it was last called.
func (m *mover) taken() []Cell {
	cells := m.cells
	m.cells = nil
	return cells
}

func (m *mover) load(t *ir.Type) ir.Value {
	if !t.IsAggregate() {
		wide := carrier(t)
		v := m.Load(wide, m.next(wide), BufferAlign)
		if wide == t {
			return v
		}
		return m.Cast(ir.Trunc, v, t)
	}
	var v ir.Value = ir.Undef(t)
	for i := range t.Members() {
		v = m.InsertValue(v, m.load(t.Member(i)), i)
	}
	return v
}

func (m *mover) store(v ir.Value) {
	switch t := v.Type(); {
	case t.IsVoid():
	case t.IsAggregate():
		for i := range t.Members() {
			m.store(m.ExtractValue(v, i))
		}
	default:
		wide := carrier(t)
		if wide != t {
			v = m.Cast(ir.ZExt, v, wide)
		}
		m.Store(v, m.next(wide), BufferAlign)
	}
}

// wrap adds a function that calls f with the arguments in a buffer.
func wrap(f *ir.Function, name string) (*ir.Function, Buffer) {
	w := f.Module().AddFunction(name, ir.Func(ir.Void, ir.Ptr))
	for _, attr := range f.Attrs {
		// Among these are the target features, on which the convention depends.
		if attr.Quoted || attr.Kind == ir.AttrVScaleRange || attr.Kind == ir.AttrNoUnwind || attr.Kind == "uwtable" {
			w.Attrs = append(w.Attrs, attr)
		}
	}
	m := mover{Builder: ir.AtEnd(w.AddBlock("")), layout: f.Module().Layout, base: w.Params[0]}
	var args []ir.Value
	for _, p := range f.Params {
		args = append(args, m.load(p.Type()))
	}
	buffer := Buffer{Args: m.taken()}
	call := m.Call(f, args...)
	call.Call.RetAttrs = f.RetAttrs
	for i, p := range f.Params {
		call.Call.SetArg(i, p.Attrs)
	}
	m.store(call)
	m.Ret(nil)
	buffer.Result, buffer.Size = m.taken(), m.size
	return w, buffer
}

// thunk gives the declaration f a body, which hands a buffer to a new import.
func thunk(f *ir.Function, name string) Buffer {
	// Attachments of a declaration, such as its debug information, do not suit a definition.
	f.Metadata, f.DLLStorage = nil, ""
	m := mover{Builder: ir.AtEnd(f.AddBlock("")), layout: f.Module().Layout}
	room := m.Alloca(ir.I8, BufferAlign)
	m.base = room
	for _, p := range f.Params {
		m.store(p)
	}
	buffer := Buffer{Args: m.taken()}
	m.Call(f.Module().AddFunction(name, ir.Func(ir.Void, ir.Ptr)), room)
	var result ir.Value
	if !f.Result().IsVoid() {
		result = m.load(f.Result())
	}
	m.Ret(result)
	buffer.Result, buffer.Size = m.taken(), m.size
	room.ElemType = ir.Array(m.size, ir.I8)
	return buffer
}
