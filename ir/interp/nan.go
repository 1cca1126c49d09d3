package interp

import (
	"math"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/ir/num"
)

// nanSets holds the sets of NaNs that the results of one run were chosen from.
//
// The top cell of such a result has the number of its set. If there is a low cell,
// it is plain where all members agree on it. Otherwise the set is split: it belongs to that
// one result, and the low cell has the number before it, which is no other set's.
type nanSets struct {
	sets []nanOptions
	pool []num.Int
}

// nanOptions lists the positive NaNs of a set, the one without a payload first.
type nanOptions struct {
	format   num.Float // 0 for the low cell of a split set
	split    bool
	from, to int
}

func (n *nanSets) reset() { n.sets, n.pool = n.sets[:0], n.pool[:0] }

func (n *nanSets) members(ref uint16) []num.Int { return n.pool[n.sets[ref].from:n.sets[ref].to] }

// holds reports whether x is known to be one of a set of NaNs.
func (n *nanSets) holds(x *float) bool {
	top, low := x.top(), &x.cells[0]
	switch {
	case !top.is(nanSet) || n.sets[top.ref].format != x.format:
		return false
	case n.sets[top.ref].split:
		return low.is(nanSet) && low.ref == top.ref-1
	}
	return low == top || low.loose == 0 && !low.is(whole) && low.bits == n.members(top.ref)[0].Limb(0)
}

// under returns the float whose top cell is c, and whose low cell, if it has one, is that of a set which is not split.
func (n *nanSets) under(ref uint16, c *cell) float {
	x := floatOf(n.sets[ref].format, []cell{{bits: n.members(ref)[0].Limb(0)}})
	*x.top() = *c
	return x
}

// hasOwnNaNs reports whether the triple's arithmetic makes payloads that the general rule does not.
func hasOwnNaNs(triple string) bool {
	return slices.ContainsFunc([]string{"wasm", "sparc", "mips", "nvptx"}, func(arch string) bool {
		return strings.HasPrefix(triple, arch)
	})
}

// collect makes the set of NaNs in format to that may come of the operands.
func (n *nanSets) collect(operands []float, to num.Float, quietOnly, anyNaN bool) uint16 {
	start := len(n.pool)
	n.pool = append(n.pool, to.NaN())
	split := anyNaN
	offer := func(nan num.Int) {
		if !slices.ContainsFunc(n.pool[start:], nan.Eq) && to.IsNaN(nan) {
			n.pool, split = append(n.pool, nan), split || nan.Limb(0) != n.pool[start].Limb(0)
		}
	}
	for i := range operands {
		o := &operands[i]
		inputs := []num.Int{o.bits()}
		if n.holds(o) {
			inputs = n.members(o.top().ref)
		}
		for _, x := range inputs {
			if o.format.IsNaN(x) {
				moved := to.Carry(o.format, x)
				offer(to.Quiet(moved))
				if !quietOnly {
					offer(moved)
				}
			}
		}
	}
	if split = split && to.Width() > 64; split {
		n.sets = append(n.sets, nanOptions{})
	}
	for ref := len(n.sets) - 1; ref >= max(len(n.sets)-8, 0) && !split; ref-- {
		if n.sets[ref].format == to && slices.EqualFunc(n.members(uint16(ref)), n.pool[start:], num.Int.Eq) {
			n.pool = n.pool[:start]
			return uint16(ref)
		}
	}
	n.sets = append(n.sets, nanOptions{to, split, start, len(n.pool)})
	return uint16(len(n.sets) - 1)
}

// chooseNaN picks the result of a Math operation that gives a NaN.
func (m *machine) chooseNaN(operands []float, to num.Float, quietOnly bool) float {
	x := floatOf(to, nil)
	if len(m.nans.sets) >= math.MaxUint16-1 {
		m.stop(OutOfFuel, "the limit of distinct NaNs was reached")
		return x
	}
	ref, sign := m.nans.collect(operands, to, quietOnly, m.anyNaN), to.SignBit()
	var buffer [16]num.Int
	options, loose := buffer[:0], sign
	for _, nan := range m.nans.members(ref) {
		options = append(options, nan, nan.Or(sign))
		loose = loose.Or(nan.Xor(options[0]))
	}
	bits, deps := m.chooseFloat(whichNaN, ResultOperand, options...)
	if m.anyNaN {
		loose = loose.Or(num.LowBits(x.width, to.FractionBits()))
		m.partial |= deps
	}
	x.cells[0] = cell{bits: bits.Limb(0)}
	if m.nans.sets[ref].split {
		x.cells[0] = cell{bits: bits.Limb(0), loose: loose.Limb(0), deps: deps, ref: ref - 1, marks: nanSet}
	}
	top := limbs(x.width) - 1
	x.cells[top] = cell{bits: bits.Limb(top), loose: loose.Limb(top), deps: deps, ref: ref, marks: nanSet}
	return x
}

// admitsNaN reports whether the set of s has the NaN x.
func (m *machine) admitsNaN(s *float, x num.Int) bool {
	f, top := s.format, s.top()
	if top.loose&s.sign() == 0 && (top.bits&s.sign() != 0) != x.Negative() {
		return false
	}
	return m.anyNaN && f.IsNaN(x) && f.IsCanonical(x) || slices.ContainsFunc(m.nans.members(top.ref), f.Abs(x).Eq)
}
