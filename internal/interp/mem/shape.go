package mem

import (
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// Shape is how a type lies in registers and in memory.
type Shape struct {
	Ty    *ir.Type
	Lanes []LaneShape
	Parts []Part // one for each cell
	// Size is the number of bytes that a store writes; gaps is set if the parts do not fill whole bytes of it.
	Size int
	Gaps bool
	// Spares are the unused bits above integers and vectors that are no whole number of bytes.
	Spares []Spare
	Wide   bool
}

// LaneShape is the type of one lane, and its first cell in the value.
type LaneShape struct {
	Ty          *ir.Type
	Width, Cell int
	Format      num.Format // of a float that fits one cell
}

// Of returns the lane's part of a value.
func (l *LaneShape) Of(cells []Cell) []Cell { return cells[l.Cell : l.Cell+Limbs(l.Width)] }

// Part places a cell in memory: its lowest bit is bit shift of byte first, and higher bytes follow in direction dir.
type Part struct {
	First        int32
	Dir          int8
	Shift, Width uint8
}

// Spare are the bits of a stored byte that lie above the value.
type Spare struct {
	At       int
	Mask     uint8
	From, To int // the cells below it
}

// Width returns the number of bits in a lane of a scalar or vector.
func (s *Shape) Width() int { return s.Lanes[0].Width }

// LaneTypes returns the type of each lane.
func (s *Shape) LaneTypes() []*ir.Type {
	types := make([]*ir.Type, len(s.Lanes))
	for i := range s.Lanes {
		types[i] = s.Lanes[i].Ty
	}
	return types
}

// SameLanes reports whether two shapes take up registers in the same way.
func SameLanes(a, b *Shape) bool {
	if len(a.Lanes) != len(b.Lanes) {
		return false
	}
	for i := range a.Lanes {
		if a.Lanes[i].Width != b.Lanes[i].Width {
			return false
		}
	}
	return true
}
