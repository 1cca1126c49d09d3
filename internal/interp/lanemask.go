package interp

import (
	"iter"
	"slices"

	"github.com/irrefute/irrefute/internal/interp/internal/scalar"
	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/ir"
)

// steering reads an operand of at most 64 bits on which all lanes of a result hang, and reports whether it is not poison.
func (m *Machine) steering(v Value, r []mem.Cell, operand int) (uint64, bool) {
	return m.index(v, r, operand), !r[v.at].Is(mem.Poison)
}

func (c *compiler) requireWord(v Value) {
	if v.Width() > 64 {
		refuse("%s on integers of over 64 bits", c.at.Intrinsic())
	}
}

// setPrefix makes the first n lanes of a mask true, and the rest false.
func setPrefix(mask []mem.Cell, n uint64) {
	for i := range mask {
		mask[i] = truthCell(uint64(i) < n)
	}
}

func (c *compiler) activeLaneMask(dst, base, limit Value) {
	c.requireWord(base)
	c.do(dst, func(m *Machine, _ *step, r []mem.Cell) {
		from, hasFrom := m.steering(base, r, 0)
		to, hasTo := m.steering(limit, r, 1)
		if setPrefix(dst.in(r), to-min(from, to)); !hasFrom || !hasTo {
			mem.Fill(dst.in(r), poisonCell)
		}
	})
}

// dependenceMask emits the mask of the lanes that can be accessed at first and then at second without a hazard.
// After a write, a second address that is lower counts too.
func (c *compiler) dependenceMask(dst, first, second Value, size uint64, afterWrite bool) {
	if c.requireWord(first); size == 0 || size > 1<<32 {
		refuse("a dependence mask for elements of %d bytes", size)
	}
	highest, whole := scalar.Mask(first.Width()), size*uint64(len(dst.Lanes))
	c.do(dst, func(m *Machine, _ *step, r []mem.Cell) {
		a, hasA := m.steering(first, r, 0)
		b, hasB := m.steering(second, r, 1)
		ahead, behind := (b-a)&highest, (a-b)&highest
		switch distance := min(ahead, behind); {
		case !hasA || !hasB || distance < whole && highest-max(a, b) < whole:
			mem.Fill(dst.in(r), poisonCell)
		case distance == 0 || behind <= ahead && !afterWrite:
			mem.Fill(dst.in(r), truthCell(true))
		default:
			setPrefix(dst.in(r), (distance-1)/size+1)
		}
	})
}

// firstSet emits the index of the first active lane that is not zero, or else length. Later lanes may be
// poison: a loop with an early exit computes them for iterations that never run.
func (c *compiler) firstSet(dst, v, active, length Value, noneIsPoison bool) {
	if c.requireWord(dst); uint64(len(v.Lanes)) > scalar.Mask(dst.Width()) {
		refuse("%s with a result too narrow for the number of lanes", c.at.Intrinsic())
	}
	set := c.choose(active, c.compare(ir.NE, v, c.number(v.Ty, 0)), c.number(active.Ty, 0))
	c.do(dst, func(m *Machine, _ *step, r []mem.Cell) {
		found, defined := m.findLane(set.in(r), slices.All)
		switch {
		case !defined || found < 0 && noneIsPoison:
			r[dst.at] = poisonCell
		case found < 0:
			r[dst.at] = mem.Cell{Bits: r[length.at].Bits}
		default:
			r[dst.at] = mem.Cell{Bits: uint64(found)}
		}
	})
}

// lastActive emits the last lane of v that the mask enables, or else otherwise.
func (c *compiler) lastActive(dst, v, mask, otherwise Value) {
	c.do(dst, func(m *Machine, _ *step, r []mem.Cell) {
		switch found, defined := m.findLane(mask.in(r), slices.Backward); {
		case !defined:
			mem.Fill(dst.in(r), poisonCell)
		case found < 0:
			copy(dst.in(r), otherwise.in(r))
		default:
			copy(dst.in(r), v.span(r, found, found+1))
		}
	})
}

// findLane returns the first true lane of a mask in some order, or -1, and whether no poison came before it.
func (m *Machine) findLane(mask []mem.Cell, order func([]mem.Cell) iter.Seq2[int, mem.Cell]) (int, bool) {
	for i, lane := range order(mask) {
		m.lane = i
		lane = m.settle(lane, 1, 0, 1)
		if m.Risk |= lane.Depends(); lane.Is(mem.Poison) || lane.Bits != 0 {
			return i, !lane.Is(mem.Poison)
		}
	}
	return -1, true
}

// matchLanes emits the mask of the enabled lanes of v that equal some lane of wanted.
func (c *compiler) matchLanes(dst, v, wanted, mask Value) {
	none := c.number(dst.Ty, 0)
	v, found := c.settled(v, 0), none
	for i := range wanted.Lanes {
		found = c.binary(ir.Or, found, c.compare(ir.EQ, v, c.splat(v.Ty, c.lane(wanted, i))))
	}
	c.move(dst, c.choose(mask, found, none))
}
