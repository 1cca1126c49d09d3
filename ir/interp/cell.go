package interp

import (
	"github.com/irrefute/irrefute/ir/interp/internal/scalar"
	"github.com/irrefute/irrefute/ir/num"
)

// depSet is a set of the choices of a run. Choices far apart share a bit.
type depSet uint32

const (
	// unknown stands for the choices that cannot be enumerated: addresses, and inexact results.
	unknown depSet = 1 << 31
	// doubted stands for what a caveat is about.
	doubted depSet = 1 << 30

	uncounted = unknown | doubted
)

func dep(choice int) depSet { return 1 << (choice % 30) }

type marks uint8

const (
	poison marks = 1 << iota
	// undef says that each loose bit is free, and is chosen anew at each use.
	undef
	// shaky says that whether the value is poison depends on a choice.
	shaky
	// unstable says that the value was computed from undef, so that two uses may disagree.
	unstable
	// nanSet says that the value is any NaN of the set numbered ref.
	nanSet
	// pointer says that the value is an address with the origin numbered ref.
	// Its loose bits are those of the offset, not of where the object lies.
	pointer
	// wild says that a pointer has been an integer, and so may reach other objects.
	wild
	// initial, in memory, says that a byte still has its starting value, which some code may change.
	initial
)

// cell is up to 64 bits of one lane. All cells of a lane agree on poison.
type cell struct {
	bits uint64
	// loose has the bits that other choices may change, and deps those choices.
	loose uint64
	deps  depSet
	ref   uint16
	marks marks
}

func (c *cell) is(m marks) bool { return c.marks&m != 0 }

// plain reports whether the cell is just its bits.
func (c *cell) plain() bool { return c.loose|uint64(c.marks) == 0 }

// depends returns the choices that can change the cell.
func (c cell) depends() depSet {
	if c.loose == 0 && !c.is(shaky) {
		return 0
	}
	return c.deps
}

// poisonDepends returns the choices that can change whether the cell is poison.
func (c *cell) poisonDepends() depSet {
	if c.is(shaky) {
		return c.deps
	}
	return 0
}

// poisonUnless returns poison that the given choices might have avoided.
func poisonUnless(deps depSet) cell {
	if deps == 0 {
		return cell{marks: poison}
	}
	return cell{marks: poison | shaky, deps: deps}
}

// mayPoison notes that the given choices might have made the cell poison.
func (c *cell) mayPoison(deps depSet) {
	if deps != 0 && c.marks&(poison|shaky) != poison {
		c.deps |= deps
		c.marks |= shaky
	}
}

func undefCell(width int) cell { return cell{loose: scalar.Mask(width), marks: undef} }

// unknownCell holds bits that are only an example of what the value may be.
func unknownCell(bits uint64, width int) cell {
	return cell{bits: bits, loose: scalar.Mask(width), deps: unknown, marks: shaky}
}

func fill(cells []cell, c cell) {
	for i := range cells {
		cells[i] = c
	}
}

// limbs returns the number of cells in a lane.
func limbs(width int) int { return (width + 63) / 64 }

// limbWidth returns the number of bits in cell i of a lane.
func limbWidth(width, i int) int { return min(width-64*i, 64) }

// withLimb returns v with the next cell of its lane put on top.
func withLimb(v num.Int, bits uint64, width int) num.Int {
	top := num.FromUint(width, bits)
	if v.Width() == 0 {
		return top
	}
	return top.Concat(v)
}

// sharePoison makes the cells of one lane agree on poison.
func sharePoison(lane []cell) {
	var deps depSet
	poisoned := false
	for i := range lane {
		if lane[i].marks&(poison|shaky) == poison {
			fill(lane, cell{marks: poison})
			return
		}
		poisoned = poisoned || lane[i].is(poison)
		deps |= lane[i].poisonDepends()
	}
	if poisoned {
		fill(lane, poisonUnless(deps))
	}
	for i := range lane {
		lane[i].mayPoison(deps)
	}
}

// mix scrambles a seed with one more word.
func mix(seed, word uint64) uint64 {
	x := (seed^word)*0x9e3779b97f4a7c15 + seed>>29 + 0x632be59bd9b4e019
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

func mixText(seed uint64, text string) uint64 {
	for i := range len(text) {
		seed = mix(seed, uint64(text[i]))
	}
	return seed
}
