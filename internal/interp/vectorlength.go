package interp

import (
	"github.com/irrefute/irrefute/internal/interp/internal/scalar"
	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
)

// chooseLength picks how many lanes the hardware takes at a time. A run keeps to the longest or to the shortest:
// LLVM may compute one length twice, and those of a loop must not grow. The rest are never tried, so no run is a proof.
func (m *Machine) chooseLength(longest, shortest uint64) uint64 {
	if longest == shortest {
		return longest
	}
	if m.lengths == 0 {
		var picked uint64
		m.lane = 0
		picked, m.lengths = m.chooseAmong(WhichLength, runs.ResultOperand, 32, longest, shortest)
		m.short, m.Made[len(m.Made)-1].Options = picked == shortest, 0
	}
	if m.Risk |= m.lengths; m.short {
		return shortest
	}
	return longest
}

// vectorLength emits llvm.experimental.get.vector.length. The shortest length spreads the count evenly over the fewest rounds.
func (c *compiler) vectorLength(dst, count Value, lanes uint64, scalable bool) {
	if c.requireWord(count); int32(lanes) <= 0 {
		refuse("a vector length of no lanes")
	}
	if scalable {
		c.needs.Scalable = true
		lanes *= uint64(max(c.options.VScale, 1))
	}
	c.do(dst, func(m *Machine, _ *step, r []mem.Cell) {
		n, defined := m.steering(count, r, 0)
		if defined && n > lanes {
			rounds := (n-1)/lanes + 1
			n = m.chooseLength(lanes, (n-1)/rounds+1)
		}
		if r[dst.at] = (mem.Cell{Bits: n}); !defined || n > scalar.Mask(32) {
			r[dst.at] = poisonCell
		}
	})
}
