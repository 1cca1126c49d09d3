package mem

import (
	"github.com/irrefute/irrefute/internal/interp/internal/scalar"
	"github.com/irrefute/irrefute/ir/num"
)

// Choices is a set of the choices of a run. Choices far apart share a bit.
type Choices uint32

// The special choices.
const (
	// Unknown stands for the choices that cannot be enumerated: addresses, and inexact results.
	Unknown Choices = 1 << 31
	// Doubted stands for what a caveat is about.
	Doubted Choices = 1 << 30

	Uncounted = Unknown | Doubted
)

// Choice returns the set of one choice.
func Choice(choice int) Choices { return 1 << (choice % 30) }

// Marks say what a value is beside its bits.
type Marks uint8

// The marks.
const (
	Poison Marks = 1 << iota
	// Undef says that each loose bit is free, and is chosen anew at each use.
	Undef
	// Shaky says that whether the value is poison depends on a choice.
	Shaky
	// Unstable says that the value was computed from undef, so that two uses may disagree.
	Unstable
	// NanSet says that the value is any NaN of the set numbered ref.
	NanSet
	// Pointer says that the value is an address with the origin numbered ref.
	// Its loose bits are those of the offset, not of where the object lies.
	Pointer
	// Wild says that a pointer has been an integer, and so may reach other objects.
	Wild
	// Initial says that a byte of memory still has its starting value, which some code may change.
	Initial
)

// Cell is up to 64 bits of one lane. All cells of a lane agree on poison.
type Cell struct {
	Bits uint64
	// Loose has the bits that other choices may change, and deps those choices.
	Loose uint64
	Deps  Choices
	Ref   uint16
	Marks Marks
}

// Is reports whether the cell has any of the marks.
func (c *Cell) Is(m Marks) bool { return c.Marks&m != 0 }

// Plain reports whether the cell is just its bits.
func (c *Cell) Plain() bool { return c.Loose|uint64(c.Marks) == 0 }

// Depends returns the choices that can change the cell.
func (c Cell) Depends() Choices {
	if c.Loose == 0 && !c.Is(Shaky) {
		return 0
	}
	return c.Deps
}

// PoisonDepends returns the choices that can change whether the cell is poison.
func (c *Cell) PoisonDepends() Choices {
	if c.Is(Shaky) {
		return c.Deps
	}
	return 0
}

// PoisonUnless returns poison that the given choices might have avoided.
func PoisonUnless(deps Choices) Cell {
	if deps == 0 {
		return Cell{Marks: Poison}
	}
	return Cell{Marks: Poison | Shaky, Deps: deps}
}

// MayPoison notes that the given choices might have made the cell poison.
func (c *Cell) MayPoison(deps Choices) {
	if deps != 0 && c.Marks&(Poison|Shaky) != Poison {
		c.Deps |= deps
		c.Marks |= Shaky
	}
}

// UndefCell returns a cell whose bits are all undef.
func UndefCell(width int) Cell { return Cell{Loose: scalar.Mask(width), Marks: Undef} }

// UnknownCell holds bits that are only an example of what the value may be.
func UnknownCell(bits uint64, width int) Cell {
	return Cell{Bits: bits, Loose: scalar.Mask(width), Deps: Unknown, Marks: Shaky}
}

// Fill sets each cell to c.
func Fill(cells []Cell, c Cell) {
	for i := range cells {
		cells[i] = c
	}
}

// Limbs returns the number of cells in a lane.
func Limbs(width int) int { return (width + 63) / 64 }

// LimbWidth returns the number of bits in cell i of a lane.
func LimbWidth(width, i int) int { return min(width-64*i, 64) }

// WithLimb returns v with the next cell of its lane put on top.
func WithLimb(v num.Int, bits uint64, width int) num.Int {
	top := num.FromUint(width, bits)
	if v.Width() == 0 {
		return top
	}
	return top.Concat(v)
}

// SharePoison makes the cells of one lane agree on poison.
func SharePoison(lane []Cell) {
	var deps Choices
	poisoned := false
	for i := range lane {
		if lane[i].Marks&(Poison|Shaky) == Poison {
			Fill(lane, Cell{Marks: Poison})
			return
		}
		poisoned = poisoned || lane[i].Is(Poison)
		deps |= lane[i].PoisonDepends()
	}
	if poisoned {
		Fill(lane, PoisonUnless(deps))
	}
	for i := range lane {
		lane[i].MayPoison(deps)
	}
}

// Mix scrambles a seed with one more word.
func Mix(seed, word uint64) uint64 {
	x := (seed^word)*0x9e3779b97f4a7c15 + seed>>29 + 0x632be59bd9b4e019
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// MixText is Mix for a text.
func MixText(seed uint64, text string) uint64 {
	for i := range len(text) {
		seed = Mix(seed, uint64(text[i]))
	}
	return seed
}
