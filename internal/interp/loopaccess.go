package interp

import (
	"cmp"

	"github.com/irrefute/irrefute/internal/interp/internal/scalar"
	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
)

var histogramUpdates = map[ir.Intrinsic]*scalar.Meaning{
	ir.HistogramAdd: scalar.OfOpcode(ir.Add), ir.HistogramUAddSat: scalar.OfIntrinsic(ir.UAddSat),
	ir.HistogramUMin: scalar.OfIntrinsic(ir.UMin), ir.HistogramUMax: scalar.OfIntrinsic(ir.UMax),
}

// accessSome emits a load or a store that has a mask and a length. args[at] says where, and a stride may follow it.
func (c *compiler) accessSome(in *ir.Instr, dst, data Value, at int, args []Value) {
	pointers, unit, last := args[at], data.Ty, len(args)-1
	if id := in.Intrinsic(); id == ir.VPStridedLoad || id == ir.VPStridedStore {
		pointers = c.stridedPointers(pointers, args[at+1], data.Ty)
	}
	if pointers.Ty.IsVector() {
		unit = unit.Elem
	}
	c.masked(dst, data, pointers, c.predicate(args[last-1], args[last]), cmp.Or(in.Call.Arg(at).Int(ir.AttrAlign), c.layout.Align(unit)))
}

// movedPointer returns a pointer of the given width, offset bytes further on.
func movedPointer(p mem.Cell, offset uint64, width int) mem.Cell {
	if !p.Is(mem.Poison | mem.Undef) {
		// The addition carries a loose bit upwards.
		p.Bits, p.Loose = (p.Bits+offset)&scalar.Mask(width), (p.Loose|-p.Loose)&scalar.Mask(width)
	}
	return p
}

// stridedPointers emits a pointer for each lane of a vector of type t, each stride bytes after the one before.
func (c *compiler) stridedPointers(base, stride Value, t *ir.Type) Value {
	dst, distance := c.temp(t.WithScalar(base.Ty)), c.resize(stride, 64, ir.SExt, 0)
	c.do(dst, func(m *Machine, _ *step, r []mem.Cell) {
		each, defined := m.steering(distance, r, 1)
		for i := range dst.Lanes {
			if r[dst.at+i] = movedPointer(r[base.at], uint64(i)*each, base.Width()); !defined && i > 0 {
				r[dst.at+i] = poisonCell
			}
		}
	})
	return dst
}

// packedPointers emits pointers under which the enabled lanes of a vector of type t lie side by side.
func (c *compiler) packedPointers(base, mask Value, t *ir.Type) Value {
	dst, size := c.temp(t.WithScalar(base.Ty)), uint64(c.shape(t.Elem).Size)
	c.do(dst, func(m *Machine, _ *step, r []mem.Cell) {
		var offset uint64
		for i := range dst.Lanes {
			if r[dst.at+i] = movedPointer(r[base.at], offset, base.Width()); m.enabled(&r[mask.at+i]) {
				offset += size
			}
		}
	})
	return dst
}

// loadFirst emits llvm.vp.load.ff, which may stop after any lane, and can fault only in the first.
func (c *compiler) loadFirst(in *ir.Instr, dst, p, mask, length Value) {
	data := c.slice(dst, 0, dst.Ty.Fields[0])
	active, count, size := c.predicate(mask, length), c.temp(ir.I32), uint64(c.shape(data.Ty.Elem).Size)
	c.do(count, func(m *Machine, _ *step, r []mem.Cell) {
		most, base := r[length.at].Bits, r[p.at]
		n := m.chooseLength(most, min(most, 1))
		r[count.at] = mem.Cell{Bits: n}
		m.Risk |= base.Depends()
		if n > 1 && (!base.Is(mem.Pointer) || !m.Object(base.Ref).holds(base.Bits, 0)) {
			if r[active.at].Bits == 0 || !base.Is(mem.Poison|mem.Undef) && m.resolve(&base, size) != nil {
				m.Stop(runs.Unmodelled, "it is not known which object llvm.vp.load.ff reads")
			}
			return
		}
		for i := uint64(1); i < most; i++ {
			if i >= n || !m.Object(base.Ref).holds(base.Bits+i*size, size) {
				r[active.at+int(i)] = mem.Cell{}
			}
		}
	})
	loaded := c.temp(data.Ty)
	c.masked(loaded, c.operand(ir.Poison(data.Ty)), p, active, cmp.Or(in.Call.Arg(0).Int(ir.AttrAlign), c.layout.Align(data.Ty)))
	c.move(dst, loaded, count)
}

// histogram updates what each enabled pointer points to, one after another, so that equal pointers add up.
func (c *compiler) histogram(update *scalar.Meaning, pointers, operand, mask Value) {
	c.inMemory(operand.Ty)
	for i := range pointers.Lanes {
		old := c.temp(operand.Ty)
		c.do(old, func(m *Machine, _ *step, r []mem.Cell) {
			if clear(old.in(r)); m.enabled(&r[mask.at+i]) {
				m.load(old.in(r), old.Shape, &r[pointers.at+i], 1)
			}
		})
		updated := c.compute(update, 0, operand.Ty, old, operand)
		c.do(Value{}, func(m *Machine, _ *step, r []mem.Cell) {
			if m.enabled(&r[mask.at+i]) {
				m.store(updated.in(r), updated.Shape, &r[pointers.at+i], 1)
			}
		})
	}
}

// fillPattern emits llvm.experimental.memset.pattern.
func (c *compiler) fillPattern(in *ir.Instr, to, pattern, count Value) {
	if c.inMemory(pattern.Ty); immediate(in.Arg(3)) != 0 {
		refuse("a volatile %s", in.Intrinsic())
	}
	c.requireWord(count)
	size := c.layout.AllocSize(pattern.Ty)
	c.do(Value{}, func(m *Machine, _ *step, r []mem.Cell) {
		m.share(pattern.in(r))
		for i, n := uint64(0), m.length(&r[count.at]); i < n && size > 0 && !m.Stopped; i++ {
			p := movedPointer(r[to.at], i*size, to.Width())
			m.store(pattern.in(r), pattern.Shape, &p, 1)
		}
	})
}
