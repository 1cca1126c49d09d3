package interp

import (
	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/ir"
)

// Limits on what Compile accepts.
const (
	maxValueCells = 1 << 14
	maxFrameCells = 1 << 20
	maxIntWidth   = 1 << 14
)

// Value is the registers that hold an operand or a result.
type Value struct {
	at int
	*mem.Shape
}

func (v Value) in(r []mem.Cell) []mem.Cell { return r[v.at : v.at+len(v.Parts)] }

// stride returns the distance between lanes, or 0 if one scalar serves them all.
func (v Value) stride() int {
	if !v.Ty.IsVector() {
		return 0
	}
	return mem.Limbs(v.Width())
}

func (c *compiler) shape(t *ir.Type) *mem.Shape {
	if s, ok := c.shapes[t]; ok {
		return s
	}
	s := &mem.Shape{Ty: t}
	if !t.IsVoid() {
		c.flatten(s, t, 0)
		s.Size = int(c.layout.StoreSize(t))
	}
	bits := 0
	for _, p := range s.Parts {
		bits += int(p.Width)
		s.Gaps = s.Gaps || p.Width%8 != 0
	}
	s.Gaps = s.Gaps || bits != 8*s.Size
	s.Wide = len(s.Parts) != len(s.Lanes)
	c.shapes[t] = s
	return s
}

func (c *compiler) flatten(s *mem.Shape, t *ir.Type, at int) {
	if !t.IsAggregate() {
		c.flattenLanes(s, t, at)
		return
	}
	if !t.Sized() || t.Members() > maxValueCells || c.layout.StoreSize(t) > 16*maxValueCells {
		refuse("a value of type %s", t)
	}
	for i := range t.Members() {
		c.flatten(s, t.Member(i), at+int(memberOffset(c.layout, t, i)))
	}
}

func memberOffset(layout *ir.Layout, t *ir.Type, i int) uint64 {
	if t.Kind == ir.StructKind {
		return layout.FieldOffset(t, i)
	}
	return uint64(i) * layout.AllocSize(t.Elem)
}

// flattenLanes lays out a scalar or a vector, which is stored as one integer.
func (c *compiler) flattenLanes(s *mem.Shape, t *ir.Type, at int) {
	lane, n := c.laneShape(t.Scalar()), t.Lanes(c.options.VScale)
	c.needs.Scalable = c.needs.Scalable || t.Scalable
	if len(s.Parts)+n*mem.Limbs(lane.Width) > maxValueCells {
		refuse("a value of type %s", s.Ty)
	}
	size, from := (n*lane.Width+7)/8, len(s.Parts)
	place := func(bit, width int) mem.Part {
		if c.layout.BigEndian {
			return mem.Part{First: int32(at + size - 1 - bit/8), Dir: -1, Shift: uint8(bit % 8), Width: uint8(width)}
		}
		return mem.Part{First: int32(at + bit/8), Dir: 1, Shift: uint8(bit % 8), Width: uint8(width)}
	}
	for i := range n {
		lane.Cell = len(s.Parts)
		s.Lanes = append(s.Lanes, lane)
		position := i
		if c.layout.BigEndian {
			position = n - 1 - i
		}
		for j := range mem.Limbs(lane.Width) {
			s.Parts = append(s.Parts, place(position*lane.Width+64*j, mem.LimbWidth(lane.Width, j)))
		}
	}
	if top := place(n*lane.Width, 0); top.Shift != 0 {
		s.Spares = append(s.Spares, mem.Spare{At: int(top.First), Mask: 0xff << top.Shift, From: from, To: len(s.Parts)})
	}
}

func (c *compiler) laneShape(t *ir.Type) mem.LaneShape {
	if f, ok := t.Float(); ok {
		word, _ := f.Word()
		return mem.LaneShape{Ty: t, Width: t.Bits, Format: word}
	}
	switch t.Kind {
	case ir.IntKind:
		if t.Bits <= maxIntWidth {
			return mem.LaneShape{Ty: t, Width: t.Bits}
		}
	case ir.PointerKind:
		if width := c.layout.PointerBits(t.AddrSpace); width <= 64 && width%8 == 0 {
			c.program.addressBits = min(c.program.addressBits, width)
			return mem.LaneShape{Ty: t, Width: width}
		}
		refuse("pointers of %d bits", c.layout.PointerBits(t.AddrSpace))
	default:
	}
	refuse("the type %s", t)
	return mem.LaneShape{}
}
