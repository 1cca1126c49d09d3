package interp

import (
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// Limits on what Compile accepts.
const (
	maxValueCells = 1 << 14
	maxFrameCells = 1 << 20
	maxIntWidth   = 1 << 14
)

// shape is how a type lies in registers and in memory.
type shape struct {
	ty    *ir.Type
	lanes []laneShape
	parts []part // one for each cell
	// size is the number of bytes that a store writes; gaps is set if the parts do not fill whole bytes of it.
	size int
	gaps bool
	// spares are the unused bits above integers and vectors that are no whole number of bytes.
	spares []spare
	wide   bool
}

type laneShape struct {
	ty          *ir.Type
	width, cell int
	format      num.Format // of a float that fits one cell
}

func (l *laneShape) of(cells []cell) []cell { return cells[l.cell : l.cell+limbs(l.width)] }

// part places a cell in memory: its lowest bit is bit shift of byte first, and higher bytes follow in direction dir.
type part struct {
	first        int32
	dir          int8
	shift, width uint8
}

type spare struct {
	at       int
	mask     uint8
	from, to int // the cells below it
}

// value is the registers that hold an operand or a result.
type value struct {
	at int
	*shape
}

func (v value) in(r []cell) []cell { return r[v.at : v.at+len(v.parts)] }

// stride returns the distance between lanes, or 0 if one scalar serves them all.
func (v value) stride() int {
	if !v.ty.IsVector() {
		return 0
	}
	return limbs(v.width())
}

// width returns the number of bits in a lane of a scalar or vector.
func (s *shape) width() int { return s.lanes[0].width }

func (c *compiler) shape(t *ir.Type) *shape {
	if s, ok := c.shapes[t]; ok {
		return s
	}
	s := &shape{ty: t}
	if !t.IsVoid() {
		c.flatten(s, t, 0)
		s.size = int(c.layout.StoreSize(t))
	}
	bits := 0
	for _, p := range s.parts {
		bits += int(p.width)
		s.gaps = s.gaps || p.width%8 != 0
	}
	s.gaps = s.gaps || bits != 8*s.size
	s.wide = len(s.parts) != len(s.lanes)
	c.shapes[t] = s
	return s
}

func (c *compiler) flatten(s *shape, t *ir.Type, at int) {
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
func (c *compiler) flattenLanes(s *shape, t *ir.Type, at int) {
	lane, n := c.laneShape(t.Scalar()), t.Lanes(c.options.VScale)
	c.needs.Scalable = c.needs.Scalable || t.Scalable
	if len(s.parts)+n*limbs(lane.width) > maxValueCells {
		refuse("a value of type %s", s.ty)
	}
	size, from := (n*lane.width+7)/8, len(s.parts)
	place := func(bit, width int) part {
		if c.layout.BigEndian {
			return part{int32(at + size - 1 - bit/8), -1, uint8(bit % 8), uint8(width)}
		}
		return part{int32(at + bit/8), 1, uint8(bit % 8), uint8(width)}
	}
	for i := range n {
		lane.cell = len(s.parts)
		s.lanes = append(s.lanes, lane)
		position := i
		if c.layout.BigEndian {
			position = n - 1 - i
		}
		for j := range limbs(lane.width) {
			s.parts = append(s.parts, place(position*lane.width+64*j, limbWidth(lane.width, j)))
		}
	}
	if top := place(n*lane.width, 0); top.shift != 0 {
		s.spares = append(s.spares, spare{int(top.first), 0xff << top.shift, from, len(s.parts)})
	}
}

func (c *compiler) laneShape(t *ir.Type) laneShape {
	if f, ok := t.Float(); ok {
		word, _ := f.Word()
		return laneShape{ty: t, width: t.Bits, format: word}
	}
	switch t.Kind {
	case ir.IntKind:
		if t.Bits <= maxIntWidth {
			return laneShape{ty: t, width: t.Bits}
		}
	case ir.PointerKind:
		if width := c.layout.PointerBits(t.AddrSpace); width <= 64 && width%8 == 0 {
			c.program.addressBits = min(c.program.addressBits, width)
			return laneShape{ty: t, width: width}
		}
		refuse("pointers of %d bits", c.layout.PointerBits(t.AddrSpace))
	default:
	}
	refuse("the type %s", t)
	return laneShape{}
}

func (s *shape) laneTypes() []*ir.Type {
	types := make([]*ir.Type, len(s.lanes))
	for i := range s.lanes {
		types[i] = s.lanes[i].ty
	}
	return types
}

// sameLanes reports whether two shapes take up registers in the same way.
func sameLanes(a, b *shape) bool {
	if len(a.lanes) != len(b.lanes) {
		return false
	}
	for i := range a.lanes {
		if a.lanes[i].width != b.lanes[i].width {
			return false
		}
	}
	return true
}
