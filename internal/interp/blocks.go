package interp

import (
	"slices"

	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/ir"
)

// Coverage says which blocks of a program have run. Those count that no check of
// another function answers for: the entry's, and those of the internal functions
// that it reaches. One that ends in unreachable with no call before it does not.
type Coverage struct {
	blocks []*ir.Block
	// seen has the blocks that are kept, and those that are fresh.
	seen  []bool
	fresh []int
	kept  int
}

// Coverage returns the program's, which is nil unless Options.Cover is set.
func (p *Program) Coverage() *Coverage { return p.coverage }

// Settle keeps or forgets the blocks that have run since it was last called.
func (c *Coverage) Settle(keep bool) {
	if keep && !c.seen[0] {
		c.seen[0], c.fresh = true, append(c.fresh, 0)
	}
	for _, i := range c.fresh {
		if c.seen[i] = keep; keep {
			c.kept++
		}
	}
	c.fresh = c.fresh[:0]
}

// Count returns how many blocks have been kept, and how many there are.
func (c *Coverage) Count() (run, all int) { return c.kept, len(c.blocks) }

// Missed returns the blocks that have not run.
func (c *Coverage) Missed() (blocks []*ir.Block) {
	for i, b := range c.blocks {
		if !c.seen[i] {
			blocks = append(blocks, b)
		}
	}
	return blocks
}

// cover emits the step that notes that a block has run. The very first needs
// none, which leaves straight-line code fit to run over columns.
func (c *compiler) cover(b *ir.Block) {
	cov, f := c.program.coverage, b.Parent()
	if cov == nil || c.fn.trusted || f != c.needs.Functions[0] && !f.Linkage.IsLocal() && !c.options.Whole || len(cov.blocks) > 0 && isDeadEnd(b) {
		return
	}
	i := len(cov.blocks)
	if cov.blocks, cov.seen = append(cov.blocks, b), append(cov.seen, false); i == 0 {
		return
	}
	c.at = b.First()
	c.do(Value{}, func(m *Machine, _ *step, _ []mem.Cell) {
		if m.fuel++; !cov.seen[i] {
			cov.seen[i], cov.fresh = true, append(cov.fresh, i)
		}
	})
}

func isDeadEnd(b *ir.Block) bool {
	return b.Terminator().Op == ir.Unreachable && !slices.ContainsFunc(slices.Collect(b.Instrs()), func(in *ir.Instr) bool { return in.Call != nil })
}
