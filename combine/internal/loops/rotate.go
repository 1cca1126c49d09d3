package loops

import (
	"slices"

	"github.com/irrefute/irrefute/combine/internal/cfg"
	"github.com/irrefute/irrefute/combine/internal/debuginfo"
	"github.com/irrefute/irrefute/combine/internal/fold"
	"github.com/irrefute/irrefute/combine/internal/instr"
	"github.com/irrefute/irrefute/internal/analysis"
	"github.com/irrefute/irrefute/ir"
)

// maxHeaderSize bounds the instructions that rotation copies, phis aside.
const maxHeaderSize = 16

// Rotate moves the test of each loop from its top to its bottom, and leaves a
// copy in front as a guard:
//
//	while (test) body    becomes    if (test) do body while (test)
//
// It needs loops simplified and closed, makes them so, and leaves them so.
func Rotate(g *cfg.Graph) {
	Simplify(g)
	Close(g)
	for _, l := range g.Loops().All() {
		if r := planRotation(g, l); r != nil {
			r.copyHeader()
			r.rewriteUses()
			r.restoreForm()
		}
	}
}

// rotation is the rotation of one loop, whose header branches to body or exit.
type rotation struct {
	*cfg.Graph
	loop                          *analysis.Loop
	preheader, header, body, exit *ir.Block
	// first maps each value of the header to what it is on the first trip.
	first *ir.Mapping
}

func planRotation(g *cfg.Graph, l *analysis.Loop) *rotation {
	header, preheader, latch := l.Header, l.Preheader(), l.Latch()
	// A latch that does more than jump already has the loop's test.
	if preheader == nil || latch == nil || cfg.JumpTarget(latch) == nil || !cfg.IsCondBr(header.Last()) || g.Pinned(header) {
		return nil
	}
	body, exit := header.Succs()[0], header.Succs()[1]
	if l.Contains(exit) {
		body, exit = exit, body
	}
	if l.Contains(exit) || cfg.SolePred(body) == nil {
		return nil
	}
	for in, size := header.FirstNonPhi(), 1; in != nil; in, size = in.Next(), size+1 {
		if size > maxHeaderSize || !instr.Copyable(in) {
			return nil
		}
	}
	return &rotation{Graph: g, loop: l, preheader: preheader, header: header, body: body, exit: exit, first: ir.NewMapping()}
}

// copyHeader makes the preheader do the header's work for the first trip.
func (r *rotation) copyHeader() {
	for phi := range r.body.Phis() {
		instr.Replace(phi, phi.Arg(0))
	}
	for phi := range r.header.Phis() {
		r.first.Values[phi] = phi.IncomingValue(r.preheader)
	}
	cfg.DropInputs(r.header, r.preheader)
	dropAliasScopes(r.header)

	jump := r.preheader.Last()
	for in := r.header.FirstNonPhi(); in != nil; in = in.Next() {
		r.preheader.Append(r.first.Instr(in))
	}
	jump.Erase()
	for in := r.header.FirstNonPhi(); in != nil; in = in.Next() {
		copied := r.first.Values[in].(*ir.Instr)
		if k := fold.Instr(copied); k != nil {
			instr.Replace(copied, k)
			r.first.Values[in] = k
		}
	}
	skipGuard(r)
	for phi := range r.exit.Phis() {
		phi.AddIncoming(r.first.Value(phi.IncomingValue(r.header)), r.preheader)
	}
}

// dropAliasScopes removes no-alias claims from a header that opens their scope:
// after rotation it shares a trip with the body of the trip before.
func dropAliasScopes(header *ir.Block) {
	if slices.ContainsFunc(slices.Collect(header.Instrs()), func(in *ir.Instr) bool { return in.Intrinsic() == ir.ScopeDecl }) {
		for in := range header.Instrs() {
			instr.DropAliasScopes(in)
		}
	}
}

// rewriteUses gives the body a phi for each value of the header that is used
// past it. The loop is closed, so the body dominates all such uses.
func (r *rotation) rewriteUses() {
	merged := map[ir.Value]ir.Value{}
	for in := range r.header.Instrs() {
		for _, use := range slices.Clone(in.Uses()) {
			if cfg.UseBlock(use) == r.header || loseCopy(r, in, use) {
				continue
			}
			if merged[in] == nil {
				phi := cfg.NewPhi(r.body, in.Type(), in.Name)
				phi.AddIncoming(r.first.Value(in), r.preheader)
				phi.AddIncoming(in, r.header)
				merged[in] = phi
			}
			use.User.SetArg(use.Index, merged[in])
		}
	}
	r.rewriteDebugUses(merged)
}

// rewriteDebugUses does the same for debug records, but makes no phi for them:
// a variable whose value has none is lost.
func (r *rotation) rewriteDebugUses(merged map[ir.Value]ir.Value) {
	var blockOf map[*ir.DebugRecord]*ir.Block
	for in := range r.header.Instrs() {
		for _, use := range slices.Clone(in.DebugUses()) {
			if blockOf == nil {
				blockOf = debuginfo.Blocks(r.loop.Blocks())
			}
			switch b := blockOf[use.Record]; {
			case b == r.header:
			case b != nil && merged[in] != nil:
				use.Set(merged[in])
			default:
				use.Set(ir.Poison(in.Type()))
			}
		}
	}
}

// restoreForm tells the analyses that the body is now the header, and gives the
// loop a preheader and a dedicated exit again.
func (r *rotation) restoreForm() {
	// The guard dominates all that the header did, and the header nothing.
	r.Dominators().Remove(r.header)
	r.Dominators().AddLeaf(r.header)
	r.loop.Header = r.body

	guard, test, backEdge := r.preheader.Last(), r.header.Last(), r.header.Edges()[0]
	guard.Metadata = guard.Metadata.Without(ir.MetaLoop)
	if id := backEdge.Metadata.Find(ir.MetaLoop); id != nil {
		test.Metadata = test.Metadata.With(ir.MetaLoop, id)
	}
	r.MergeIntoPred(r.header)
	r.SplitPredecessors([]cfg.Edge{{Term: guard, Index: slices.Index(guard.Succs(), r.body)}}, ".ph")
	r.SplitPredecessors(cfg.EdgesInto(r.exit, r.loop.Contains), ".loopexit")
	if outer := r.loop.Parent; outer != nil && !outer.Contains(r.exit) {
		r.SplitPredecessors([]cfg.Edge{{Term: guard, Index: slices.Index(guard.Succs(), r.exit)}}, ".skipped")
	}
}
