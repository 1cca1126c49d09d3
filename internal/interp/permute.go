package interp

import (
	"slices"

	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/ir"
)

func (c *compiler) interleave(dst Value, parts []Value) {
	lanes := make([]Value, len(dst.Lanes))
	for i := range lanes {
		lanes[i] = c.lane(parts[i%len(parts)], i/len(parts))
	}
	c.move(dst, lanes...)
}

func (c *compiler) deinterleave(dst, whole Value) {
	parts := len(dst.Ty.Fields)
	lanes, each := make([]Value, len(whole.Lanes)), len(whole.Lanes)/parts
	for i := range lanes {
		lanes[i] = c.lane(whole, i%each*parts+i/each)
	}
	c.move(dst, lanes...)
}

// splat emits a vector of type t with x in each lane.
func (c *compiler) splat(t *ir.Type, x Value) Value {
	dst := c.temp(t)
	c.move(dst, slices.Repeat([]Value{x}, len(dst.Lanes))...)
	return dst
}

// span returns the cells of the lanes of a vector from one index up to another.
func (v Value) span(r []mem.Cell, from, to int) []mem.Cell {
	each := len(v.Parts) / len(v.Lanes)
	return v.in(r)[from*each : to*each]
}

var poisonCell = mem.Cell{Marks: mem.Poison}

// splice emits a window on x followed by y, which starts offset lanes into x, or that many before its end.
func (c *compiler) splice(dst, x, y, offset Value, fromEnd bool) {
	n := len(dst.Lanes)
	c.do(dst, func(m *Machine, _ *step, r []mem.Cell) {
		shift := m.index(offset, r, 2)
		if shift > uint64(n) {
			mem.Fill(dst.in(r), poisonCell)
			return
		}
		start := int(shift)
		if fromEnd {
			start = n - start
		}
		copied := copy(dst.in(r), x.span(r, start, n))
		copy(dst.in(r)[copied:], y.in(r))
	})
}

// spliceFirst emits llvm.experimental.vp.splice, in which each of the two vectors has a length of its own.
func (c *compiler) spliceFirst(dst Value, args []Value, offset int) {
	x, y, mask, xLength, yLength := args[0], args[1], args[3], args[4], args[5]
	unset := c.operand(ir.Undef(dst.Ty))
	c.do(dst, func(m *Machine, _ *step, r []mem.Cell) {
		first, second := m.explicitLength(&r[xLength.at], x), m.explicitLength(&r[yLength.at], y)
		if offset < -first || offset >= first {
			m.undefined("the offset of a splice is outside its first vector")
			return
		}
		copy(dst.in(r), unset.in(r))
		window := dst.span(r, 0, second)
		copied := copy(window, x.span(r, (offset+first)%first, first))
		copy(window[copied:], y.in(r))
		for i := range second {
			if !m.enabled(&r[mask.at+i]) {
				mem.Fill(dst.span(r, i, i+1), poisonCell)
			}
		}
	})
}

// reverseFirst emits a vector that starts with the first lanes of v in reverse order. The rest mean nothing.
func (c *compiler) reverseFirst(v, length Value) Value {
	dst := c.temp(v.Ty)
	c.do(dst, func(m *Machine, _ *step, r []mem.Cell) {
		n := m.explicitLength(&r[length.at], v)
		clear(dst.in(r))
		for i := range n {
			copy(dst.span(r, i, i+1), v.span(r, n-1-i, n-i))
		}
	})
	return dst
}

// compress emits the enabled lanes of v side by side, and then the remaining lanes of rest.
func (c *compiler) compress(dst, v, mask, rest Value) {
	unset := c.operand(ir.Undef(dst.Ty))
	c.do(dst, func(m *Machine, _ *step, r []mem.Cell) {
		var marks mem.Marks
		for _, lane := range mask.in(r) {
			marks, m.Risk = marks|lane.Marks, m.Risk|lane.Depends()
		}
		switch {
		case marks&mem.Poison != 0:
			mem.Fill(dst.in(r), poisonCell)
		case marks&mem.Undef != 0:
			copy(dst.in(r), unset.in(r))
		default:
			copy(dst.in(r), rest.in(r))
			out := dst.in(r)
			for i := range v.Lanes {
				if m.enabled(&r[mask.at+i]) {
					out = out[copy(out, v.span(r, i, i+1)):]
				}
			}
		}
	})
}
