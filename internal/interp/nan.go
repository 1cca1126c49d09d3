package interp

import (
	"math"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir/num"
)

// nanSets holds the sets of NaNs that the results of one run were chosen from.
//
// The top cell of such a result has the number of its set. If there is a low cell,
// it is plain where all members agree on it. Otherwise the set is split: it belongs to that
// one result, and the low cell has the number before it, which is no other set's.
type nanSets struct {
	Sets []nanOptions
	pool []num.Int
}

// nanOptions lists the positive NaNs of a set, the one without a payload first.
type nanOptions struct {
	Format   num.Float // 0 for the low cell of a split set
	Split    bool
	from, to int
}

func (n *nanSets) reset() { n.Sets, n.pool = n.Sets[:0], n.pool[:0] }

func (n *nanSets) Members(ref uint16) []num.Int { return n.pool[n.Sets[ref].from:n.Sets[ref].to] }

// Holds reports whether x is known to be one of a set of NaNs.
func (n *nanSets) Holds(x *Float) bool {
	top, low := x.Top(), &x.Cells[0]
	switch {
	case !top.Is(mem.NanSet) || n.Sets[top.Ref].Format != x.Format:
		return false
	case n.Sets[top.Ref].Split:
		return low.Is(mem.NanSet) && low.Ref == top.Ref-1
	}
	return low == top || low.Loose == 0 && !low.Is(mem.Whole) && low.Bits == n.Members(top.Ref)[0].Limb(0)
}

// Under returns the float whose top cell is c, and whose low cell, if it has one, is that of a set which is not split.
func (n *nanSets) Under(ref uint16, c *mem.Cell) Float {
	x := FloatOf(n.Sets[ref].Format, []mem.Cell{{Bits: n.Members(ref)[0].Limb(0)}})
	*x.Top() = *c
	return x
}

// hasOwnNaNs reports whether the triple's arithmetic makes payloads that the general rule does not.
func hasOwnNaNs(triple string) bool {
	return slices.ContainsFunc([]string{"wasm", "sparc", "mips", "nvptx"}, func(arch string) bool {
		return strings.HasPrefix(triple, arch)
	})
}

// collect makes the set of NaNs in format to that may come of the operands.
func (n *nanSets) collect(operands []Float, to num.Float, quietOnly, anyNaN bool) uint16 {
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
		inputs := []num.Int{o.Bits()}
		if n.Holds(o) {
			inputs = n.Members(o.Top().Ref)
		}
		for _, x := range inputs {
			if o.Format.IsNaN(x) {
				moved := to.Carry(o.Format, x)
				offer(to.Quiet(moved))
				if !quietOnly {
					offer(moved)
				}
			}
		}
	}
	if split = split && to.Width() > 64; split {
		n.Sets = append(n.Sets, nanOptions{})
	}
	for ref := len(n.Sets) - 1; ref >= max(len(n.Sets)-8, 0) && !split; ref-- {
		if n.Sets[ref].Format == to && slices.EqualFunc(n.Members(uint16(ref)), n.pool[start:], num.Int.Eq) {
			n.pool = n.pool[:start]
			return uint16(ref)
		}
	}
	n.Sets = append(n.Sets, nanOptions{to, split, start, len(n.pool)})
	return uint16(len(n.Sets) - 1)
}

// chooseNaN picks the result of a Math operation that gives a NaN.
func (m *Machine) chooseNaN(operands []Float, to num.Float, quietOnly bool) Float {
	x := FloatOf(to, nil)
	if len(m.Nans.Sets) >= math.MaxUint16-1 {
		m.Stop(runs.OutOfFuel, "the limit of distinct NaNs was reached")
		return x
	}
	ref, sign := m.Nans.collect(operands, to, quietOnly, m.AnyNaN), to.SignBit()
	var buffer [16]num.Int
	options, loose := buffer[:0], sign
	for _, nan := range m.Nans.Members(ref) {
		options = append(options, nan, nan.Or(sign))
		loose = loose.Or(nan.Xor(options[0]))
	}
	bits, deps := m.chooseFloat(whichNaN, runs.ResultOperand, options...)
	if m.AnyNaN {
		loose = loose.Or(num.LowBits(x.width, to.FractionBits()))
		m.Partial |= deps
	}
	x.Cells[0] = mem.Cell{Bits: bits.Limb(0)}
	if m.Nans.Sets[ref].Split {
		x.Cells[0] = mem.Cell{Bits: bits.Limb(0), Loose: loose.Limb(0), Deps: deps, Ref: ref - 1, Marks: mem.NanSet}
	}
	top := mem.Limbs(x.width) - 1
	x.Cells[top] = mem.Cell{Bits: bits.Limb(top), Loose: loose.Limb(top), Deps: deps, Ref: ref, Marks: mem.NanSet}
	return x
}

// AdmitsNaN reports whether the set of s has the NaN x.
func (m *Machine) AdmitsNaN(s *Float, x num.Int) bool {
	f, top := s.Format, s.Top()
	if top.Loose&s.Sign() == 0 && (top.Bits&s.Sign() != 0) != x.Negative() {
		return false
	}
	return m.AnyNaN && f.IsNaN(x) && f.IsCanonical(x) || slices.ContainsFunc(m.Nans.Members(top.Ref), f.Abs(x).Eq)
}
