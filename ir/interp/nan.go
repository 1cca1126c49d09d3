package interp

import (
	"math"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/ir/num"
)

// nanSets holds the sets of NaNs that the results of one run were chosen from.
type nanSets struct {
	sets []nanOptions
	pool []uint64
}

// nanOptions lists the positive NaNs of a set, the one without a payload first.
type nanOptions struct {
	format   num.Format
	from, to int
}

func (n *nanSets) reset() { n.sets, n.pool = n.sets[:0], n.pool[:0] }

func (n *nanSets) members(ref uint16) []uint64 { return n.pool[n.sets[ref].from:n.sets[ref].to] }

// holds reports whether c is known to be one of a set of NaNs in format f.
func (n *nanSets) holds(c *cell, f num.Format) bool { return c.is(nanSet) && n.sets[c.ref].format == f }

// hasOwnNaNs reports whether the triple's arithmetic makes payloads that the general rule does not.
func hasOwnNaNs(triple string) bool {
	return slices.ContainsFunc([]string{"wasm", "sparc", "mips", "nvptx"}, func(arch string) bool {
		return strings.HasPrefix(triple, arch)
	})
}

// collect makes the set of NaNs in format to that may come of the operands, which are in format from.
func (n *nanSets) collect(operands []cell, from, to num.Format, quietOnly bool) uint16 {
	start := len(n.pool)
	n.pool = append(n.pool, to.NaN())
	offer := func(nan uint64) {
		if !slices.Contains(n.pool[start:], nan) && to.IsNaN(nan) {
			n.pool = append(n.pool, nan)
		}
	}
	for i := range operands {
		inputs := []uint64{operands[i].bits}
		if n.holds(&operands[i], from) {
			inputs = n.members(operands[i].ref)
		}
		for _, x := range inputs {
			if from.IsNaN(x) {
				moved := to.Inf() | x<<(64-from.FractionBits())>>(64-to.FractionBits())
				offer(moved | to.QuietBit())
				if !quietOnly {
					offer(moved)
				}
			}
		}
	}
	for ref := len(n.sets) - 1; ref >= max(len(n.sets)-8, 0); ref-- {
		if n.sets[ref].format == to && slices.Equal(n.members(uint16(ref)), n.pool[start:]) {
			n.pool = n.pool[:start]
			return uint16(ref)
		}
	}
	n.sets = append(n.sets, nanOptions{to, start, len(n.pool)})
	return uint16(len(n.sets) - 1)
}

// chooseNaN picks the result of a Math operation that gives a NaN.
func (m *machine) chooseNaN(operands []cell, from, to num.Format, quietOnly bool) cell {
	if len(m.nans.sets) == math.MaxUint16 {
		m.stop(OutOfFuel, "the limit of distinct NaNs was reached")
		return cell{}
	}
	c := cell{ref: m.nans.collect(operands, from, to, quietOnly), marks: nanSet, loose: to.SignBit()}
	var buffer [16]uint64
	options := buffer[:0]
	for _, nan := range m.nans.members(c.ref) {
		options = append(options, nan, nan|to.SignBit())
		c.loose |= nan ^ to.NaN()
	}
	c.bits, c.deps = m.chooseAmong(whichNaN, ResultOperand, to.Width(), options...)
	if m.anyNaN {
		c.loose |= 2*to.QuietBit() - 1
		m.partial |= c.deps
	}
	return c
}

// admitsNaN reports whether the set of s has the NaN x.
func (m *machine) admitsNaN(s *cell, x uint64) bool {
	f := m.nans.sets[s.ref].format
	return (s.bits^x)&f.SignBit()&^s.loose == 0 && (m.anyNaN && f.IsNaN(x) || slices.Contains(m.nans.members(s.ref), f.Abs(x)))
}
