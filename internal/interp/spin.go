package interp

import (
	"slices"

	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
)

// spinFuel is how many steps a run that is out of fuel gets to show that it never ends.
const spinFuel = 2048

// exhausted ends a run that has used up its fuel at step pc of f. If the frame
// comes back to the very same state with nothing done meanwhile, it loops for ever.
func (m *Machine) exhausted(f *frame, pc int) {
	if (m.SharesAddresses || m.process != nil) && !m.spinning {
		m.spinning, m.fuel = true, spinFuel
		cycle := m.cycle(f, pc)
		m.fuel = 0
		m.spinning = false
		switch {
		case cycle == nil:
		// The promise is about a function's own loops, so that of a caller or of a call does not count.
		case f.fn.Contract.has(mustProgress) || f.fn.mustLeave(cycle):
			m.undefined("a loop that must make progress goes on for ever")
		default:
			if f.contract.has(mustProgress) {
				m.mayBeUndefined("mustprogress is on a call, and not on its callee")
			}
			m.hang(0, "it loops for ever")
		}
	}
	if m.process != nil && m.ctx.Err() != nil {
		m.Stop(runs.OutOfFuel, "time ran out")
	}
	m.Stop(runs.OutOfFuel, "the limit of steps was reached")
}

// cycle returns the blocks that the frame goes round for ever, or nil if that is not seen.
func (m *Machine) cycle(f *frame, start int) (blocks []*ir.Block) {
	progress := func() [4]int { return [...]int{m.effects, len(m.Contacts), len(m.Made), m.used} }
	registers, before := slices.Clone(f.regs), progress()
	for pc := start; pc != leave && m.fuel > 0 && !m.Stopped && progress() == before; pc = m.next {
		if m.fuel--; pc == start && m.fuel < spinFuel-1 && slices.Equal(f.regs, registers) {
			return blocks
		}
		s := &f.fn.Steps[pc]
		if s.at != nil && !slices.Contains(blocks, s.at.Parent()) {
			blocks = append(blocks, s.at.Parent())
		}
		m.step, m.next = s, pc+1
		s.run(m, s, f.regs)
	}
	return nil
}

// mustLeave reports whether a loop around all the blocks promises to make progress.
func (fn *Function) mustLeave(blocks []*ir.Block) bool {
	for l := fn.loops().Of(blocks[0]); l != nil; l = l.Parent {
		if hasProperty(l, "llvm.loop.mustprogress") && !slices.ContainsFunc(blocks, func(b *ir.Block) bool { return !l.Contains(b) }) {
			return true
		}
	}
	return false
}
