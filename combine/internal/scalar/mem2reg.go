package scalar

import (
	"slices"

	"github.com/irrefute/irrefute/combine/internal/cfg"
	"github.com/irrefute/irrefute/combine/internal/debuginfo"
	"github.com/irrefute/irrefute/combine/internal/instr"
	"github.com/irrefute/irrefute/internal/analysis"
	"github.com/irrefute/irrefute/ir"
)

// Mem2Reg turns into SSA values the allocas of the entry block that are only
// loaded and stored whole.
func Mem2Reg(g *cfg.Graph) {
	// Promoting a slot that holds another's address can free that one. Each
	// round is a pass over the function, so few levels of that are followed.
	const rounds = 4
	var frontiers analysis.Frontiers
	for range rounds {
		slots := findSlots(g)
		if len(slots) == 0 {
			return
		}
		if frontiers == nil {
			frontiers = g.Dominators().Frontiers()
		}
		var phis []*ir.Instr
		for _, s := range slots {
			phis = append(phis, s.promote(g, frontiers)...)
		}
		removeTrivialPhis(phis)
		debuginfo.DropLostDeclarations(g.Func)
	}
}

// slot is an alloca that can be promoted.
type slot struct {
	alloca *ir.Instr
	// accesses are its users in order, with those of one block together.
	accesses []*ir.Instr
}

func findSlots(g *cfg.Graph) []*slot {
	var slots []*slot
	slotOf := map[ir.Value]*slot{}
	for in := range g.Func.Entry().Instrs() {
		if promotable(in) {
			slotOf[in] = &slot{alloca: in}
			slots = append(slots, slotOf[in])
		}
	}
	if len(slots) == 0 {
		return nil
	}
	for in := range g.Func.Instrs() {
		for _, arg := range in.Args() {
			if s := slotOf[arg]; s != nil {
				s.accesses = append(s.accesses, in)
			}
		}
	}
	return slots
}

func promotable(alloca *ir.Instr) bool {
	if alloca.Op == ir.Alloca && len(alloca.Uses()) == 0 {
		return true
	}
	if !instr.IsStaticAlloca(alloca) || alloca.Flags != 0 {
		return false
	}
	for _, arg := range alloca.Args() {
		if count, _ := ir.BitsOf(arg); !count.IsOne() {
			return false
		}
	}
	return !slices.ContainsFunc(alloca.Uses(), func(use ir.Use) bool {
		in := use.User
		if in.Op == ir.Load || in.Op == ir.Store && use.Index == 1 {
			return in.AccessType() != alloca.ElemType || !instr.IsPlain(in)
		}
		return in.Op != ir.Call || !instr.IsLifetime(in) || len(in.Call.Bundles) > 0
	})
}

// written returns what an access other than a load leaves in the slot. At either
// end of its life that is undef, even where an earlier life left poison.
func (s *slot) written(access *ir.Instr) ir.Value {
	if access.Op == ir.Store {
		return access.Arg(0)
	}
	return ir.Undef(s.alloca.ElemType)
}

// promote removes the slot, and returns the phis that took its place.
func (s *slot) promote(g *cfg.Graph, frontiers analysis.Frontiers) []*ir.Instr {
	var writing []*ir.Block
	var exposed []*ir.Instr // the loads that see what their block was given
	lastWrite := map[*ir.Block]*ir.Instr{}
	for _, in := range s.accesses {
		switch earlier := lastWrite[in.Parent()]; {
		case in.Op != ir.Load:
			lastWrite[in.Parent()] = in
			writing = append(writing, in.Parent())
		case earlier != nil:
			in.ReplaceUses(s.written(earlier))
		default:
			exposed = append(exposed, in)
		}
	}
	keepFirstStore(g, s, lastWrite)

	v := cfg.Variable{Sites: g.NewSites(writing, joinsOf(g, frontiers, writing)), Type: s.alloca.ElemType, Name: s.alloca.Name}
	v.Assigned = func(b *ir.Block) ir.Value {
		if in := lastWrite[b]; in != nil {
			return s.written(in)
		}
		return nil
	}
	for _, load := range exposed {
		load.ReplaceUses(v.AtStart(load.Parent()))
	}
	s.describe(v.Phis)
	for _, in := range s.accesses {
		in.Erase()
	}
	s.alloca.Erase()
	return v.Phis
}

// describe tells debuggers each value of the variables that lived in the slot.
func (s *slot) describe(phis []*ir.Instr) {
	for _, declaration := range debuginfo.Declarations(s.alloca) {
		for _, in := range s.accesses {
			if in.Op == ir.Store {
				debuginfo.Assign(declaration, in.Arg(0), in)
			}
		}
		for _, phi := range phis {
			debuginfo.AssignFirst(declaration, phi)
		}
	}
}

// removeTrivialPhis replaces those of the phis that merge just one value.
func removeTrivialPhis(work []*ir.Instr) {
	for i := 0; i < len(work); i++ {
		phi := work[i]
		sole := instr.SoleInput(phi)
		if sole == nil {
			continue
		}
		for _, use := range phi.Uses() {
			// A wide phi is not worth another scan for each input that changes.
			if use.User.Op == ir.Phi && len(use.User.Args()) <= 8 {
				work = append(work, use.User)
			}
		}
		instr.Replace(phi, sole)
	}
}
