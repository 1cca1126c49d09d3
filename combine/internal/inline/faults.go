package inline

import (
	"github.com/irrefute/irrefute/combine/internal/cfg"
	"github.com/irrefute/irrefute/combine/internal/instr"
	"github.com/irrefute/irrefute/internal/fault"
	"github.com/irrefute/irrefute/ir"
)

// isCopied reports whether p is byval.
func isCopied(g *cfg.Graph, p *ir.Param) bool {
	return p.Attrs.Has(ir.AttrByVal) && !g.Faults.Has(fault.InlineSharesByVal)
}

// mayUnwind is instr.MayUnwind.
func mayUnwind(g *cfg.Graph, call *ir.Instr) bool {
	return instr.MayUnwind(call) && !g.Faults.Has(fault.InlineSkipsHandler)
}
