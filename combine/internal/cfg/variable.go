package cfg

import (
	"maps"
	"slices"

	"github.com/irrefute/irrefute/internal/analysis"
	"github.com/irrefute/irrefute/ir"
)

// Sites says where a variable can get a new value: in the blocks that assign
// it, and at the joins, which need a phi. It holds until an edge changes.
type Sites struct {
	dom     *analysis.Dominators
	joins   map[*ir.Block]bool
	nearest func(*ir.Block) *ir.Block
}

// NewSites returns the sites with these assignments and joins.
func (g *Graph) NewSites(assigning []*ir.Block, joins map[*ir.Block]bool) *Sites {
	dom := g.Dominators()
	return &Sites{dom, joins, dom.Nearest(slices.AppendSeq(slices.Clone(assigning), maps.Keys(joins)))}
}

// Variable puts something that is assigned in several places into SSA form. It
// makes only the phis that are asked for, each in logarithmic time an entry.
type Variable struct {
	*Sites
	Type *ir.Type
	Name string // for the phis
	// Assigned returns the value that b leaves in the variable, or nil if it
	// passes on what it was given.
	Assigned func(b *ir.Block) ir.Value
	// Phis are those made so far.
	Phis []*ir.Instr

	phiOf map[*ir.Block]*ir.Instr
}

// AtStart returns the variable's value on entry to b: undef before any assignment.
func (v *Variable) AtStart(b *ir.Block) ir.Value {
	filled := len(v.Phis)
	value := v.atStart(b)
	for ; filled < len(v.Phis); filled++ {
		phi := v.Phis[filled]
		for _, edge := range phi.Parent().Edges() {
			phi.AddIncoming(v.atEnd(edge.Parent()), edge.Parent())
		}
	}
	return value
}

func (v *Variable) atStart(b *ir.Block) ir.Value {
	if !v.joins[b] {
		if parent := v.dom.Parent(b); parent != nil {
			return v.atEnd(parent)
		}
		return ir.Undef(v.Type)
	}
	if v.phiOf[b] == nil {
		if v.phiOf == nil {
			v.phiOf = map[*ir.Block]*ir.Instr{}
		}
		v.phiOf[b] = NewPhi(b, v.Type, v.Name)
		v.Phis = append(v.Phis, v.phiOf[b])
	}
	return v.phiOf[b]
}

func (v *Variable) atEnd(b *ir.Block) ir.Value {
	if !v.dom.Reachable(b) {
		return ir.Poison(v.Type)
	}
	if value := v.Assigned(b); value != nil {
		return value
	}
	site := v.nearest(b)
	if site == nil {
		return ir.Undef(v.Type)
	}
	if value := v.Assigned(site); value != nil {
		return value
	}
	return v.atStart(site)
}
