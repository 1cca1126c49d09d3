package interp

import (
	"github.com/irrefute/irrefute/internal/interp/internal/scalar"
	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
)

// divisions is in the order of the intrinsics that divide some lanes.
var divisions = [...]ir.Opcode{ir.UDiv, ir.SDiv, ir.URem, ir.SRem}

// enabled reads a lane of a mask. The Language Reference gives no meaning to one that is not defined.
func (m *Machine) enabled(lane *mem.Cell) bool {
	if lane.Is(mem.Poison | mem.Undef) {
		m.Stop(runs.Unmodelled, "a mask has a poison or undef lane")
	}
	return m.decide(lane, "") != 0
}

// explicitLength reads how many lanes of a vector an operation is to work on.
func (m *Machine) explicitLength(length *mem.Cell, vector Value) int {
	if length.Is(mem.Poison | mem.Undef) {
		m.Stop(runs.Unmodelled, "a vector length is poison or undef")
	}
	n := m.decide(length, "")
	if n > uint64(len(vector.Lanes)) {
		m.undefined("a vector length is greater than the number of lanes")
		return 0
	}
	return int(n)
}

func (c *compiler) laneCount(vector Value) Value { return c.number(ir.I32, int64(len(vector.Lanes))) }

// shorten emits a copy of a mask that is false from the given length on, whatever it had there.
func (c *compiler) shorten(mask, length Value) Value {
	dst := c.temp(mask.Ty)
	c.do(dst, func(m *Machine, _ *step, r []mem.Cell) {
		n := m.explicitLength(&r[length.at], mask)
		copy(dst.in(r), mask.in(r)[:n])
		clear(dst.in(r)[n:])
	})
	return dst
}

// predicate emits the mask of the lanes that a mask and a length both enable. Each of its lanes is plain.
func (c *compiler) predicate(mask, length Value) Value {
	dst := c.temp(mask.Ty)
	c.do(dst, func(m *Machine, _ *step, r []mem.Cell) {
		clear(dst.in(r))
		for i := range m.explicitLength(&r[length.at], mask) {
			r[dst.at+i] = truthCell(m.enabled(&r[mask.at+i]))
		}
	})
	return dst
}

func truthCell(b bool) mem.Cell {
	if b {
		return mem.Cell{Bits: 1}
	}
	return mem.Cell{}
}

// keepEnabled emits a copy of v with poison in the lanes that are not active.
func (c *compiler) keepEnabled(dst, v, active Value) {
	c.emit(selectStep, runSelect, dst, active, v, c.operand(ir.Poison(dst.Ty)))
}

// divideSome emits a division that cannot trap in the lanes that are not active.
func (c *compiler) divideSome(op ir.Opcode, dst, x, y, active Value) {
	c.keepEnabled(dst, c.binary(op, x, c.choose(active, y, c.number(y.Ty, 1))), active)
}

// reduceSome folds the active lanes in order, after the start value.
func (c *compiler) reduceSome(fold *scalar.Meaning, flags ir.Flags, dst, start, vector, active Value) {
	if probe := (scalar.Op{Meaning: fold, Release: c.options.Release}); probe.SeesSignaling() {
		c.anyOrder(start)
		c.anyOrder(c.choose(active, vector, c.splat(vector.Ty, start)))
	}
	total := start
	for i := range vector.Lanes {
		total = c.choose(c.lane(active, i), c.compute(fold, flags, dst.Ty, total, c.lane(vector, i)), total)
	}
	c.withFastMath(flags, dst, func(dst Value) { c.move(dst, total) })
}
