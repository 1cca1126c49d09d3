package loops

import (
	"slices"

	"github.com/irrefute/irrefute/combine/internal/cfg"
	"github.com/irrefute/irrefute/combine/internal/instr"
	"github.com/irrefute/irrefute/internal/analysis"
	"github.com/irrefute/irrefute/ir"
)

// Close puts the function in loop-closed SSA form: a value that is used outside
// its loop passes through a phi in an exit block.
func Close(g *cfg.Graph) {
	if g.Closed {
		return
	}
	g.Closed = true
	c := closer{Graph: g, sites: map[*analysis.Loop]*cfg.Sites{}}
	var work []*ir.Instr
	for _, b := range g.Func.Blocks {
		if g.Loops().Of(b) != nil {
			work = slices.AppendSeq(work, b.Instrs())
		}
	}
	// A new phi may lie in another loop, which its value must then leave too.
	for i := 0; i < len(work); i++ {
		work = append(work, c.close(work[i])...)
	}
}

type closer struct {
	*cfg.Graph
	frontiers analysis.Frontiers
	sites     map[*analysis.Loop]*cfg.Sites
}

// close reroutes the uses of in outside its innermost loop, and returns the new phis.
func (c *closer) close(in *ir.Instr) []*ir.Instr {
	var escaping []ir.Use
	for _, use := range in.Uses() {
		if c.LacksExitPhi(use) {
			escaping = append(escaping, use)
		}
	}
	if len(escaping) == 0 {
		return nil
	}
	l := c.Loops().Of(in.Parent())
	leaving := oneTripBehind(c.Graph, in, l)
	v := cfg.Variable{Sites: c.sitesOf(l), Type: in.Type(), Name: instr.Named(in.Name, ".lcssa")}
	v.Assigned = func(b *ir.Block) ir.Value {
		if l.Contains(b) {
			return leaving
		}
		return nil
	}
	for _, use := range escaping {
		use.User.SetArg(use.Index, v.AtStart(cfg.UseBlock(use)))
	}
	return v.Phis
}

// sitesOf returns where values that leave l need phis: in its exit blocks, and
// wherever paths from those meet.
func (c *closer) sitesOf(l *analysis.Loop) *cfg.Sites {
	if c.sites[l] != nil {
		return c.sites[l]
	}
	if c.frontiers == nil {
		c.frontiers = c.Dominators().Frontiers()
	}
	var exits []*ir.Block
	for _, edges := range exitEdges(l) {
		exits = append(exits, edges[0].To())
	}
	joins := c.frontiers.Iterated(exits)
	for _, exit := range exits {
		joins[exit] = true
	}
	c.sites[l] = c.NewSites(nil, joins)
	return c.sites[l]
}
