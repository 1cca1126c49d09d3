package interp

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
)

// spinFuel is how many steps a run that is out of fuel gets to show that it never ends.
const spinFuel = 2048

// exhausted ends a run that has used up its fuel at step pc of f. If the frame
// comes back to the very same state with nothing done meanwhile, it loops for ever.
func (m *machine) exhausted(f *frame, pc int) {
	if m.sharesAddresses && !m.spinning && !hasLoopMetadata(f.fn.source) {
		m.spinning, m.fuel = true, spinFuel
		forever := m.repeats(f, pc) && m.relied&OnWorld == 0
		m.spinning = false
		switch {
		case !forever:
		case m.promisedByCallers()&mustProgress != 0:
			m.undefined("a mustprogress function loops for ever")
		default:
			m.hang(0, "it loops for ever")
		}
	}
	m.stop(OutOfFuel, "the limit of steps was reached")
}

func (m *machine) repeats(f *frame, start int) bool {
	progress := func() [4]int { return [...]int{m.effects, len(m.contacts), len(m.made), m.used} }
	registers, before := slices.Clone(f.regs), progress()
	for pc := start; pc != leave && m.fuel > 0 && !m.stopped && progress() == before; pc = m.next {
		if m.fuel--; pc == start && m.fuel < spinFuel-1 && slices.Equal(f.regs, registers) {
			return true
		}
		s := &f.fn.steps[pc]
		m.step, m.next = s, pc+1
		s.run(m, s, f.regs)
	}
	return false
}

// hasLoopMetadata reports whether some loop of f may promise to end.
func hasLoopMetadata(f *ir.Function) bool {
	return slices.ContainsFunc(f.Blocks, func(b *ir.Block) bool { return b.Last().Metadata.Find(ir.MetaLoop) != nil })
}
