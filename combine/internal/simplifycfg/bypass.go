package simplifycfg

import (
	"slices"

	"github.com/irrefute/irrefute/combine/internal/cfg"
	"github.com/irrefute/irrefute/combine/internal/debuginfo"
	"github.com/irrefute/irrefute/combine/internal/instr"
	"github.com/irrefute/irrefute/ir"
)

// bypass sends the predecessors of a block that only jumps straight to its target.
func (s *simplifier) bypass(b *ir.Block) bool {
	to := cfg.JumpTarget(b)
	if to == nil || to == b || !isJunction(b) || s.Pinned(b) || b.Last().Metadata.Find(ir.MetaLoop) != nil {
		return false
	}
	onlyWay := cfg.SolePred(to) == b
	changed := s.reroute(b, to, cfg.EdgesInto(b, func(*ir.Block) bool { return true }))
	if changed && len(b.Edges()) == 0 {
		if onlyWay {
			debuginfo.Lead(to.FirstNonPhi(), b.Last())
		}
		s.EraseBlock(b)
	}
	return changed
}

// threadConstants lets the edges for which a phi decides b's branch skip b.
func (s *simplifier) threadConstants(b *ir.Block) (changed bool) {
	term := b.Last()
	if !cfg.IsCondBr(term) && term.Op != ir.Switch || !isJunction(b) {
		return false
	}
	cond, ok := term.Arg(0).(*ir.Instr)
	if !ok || cond.Parent() != b {
		return false
	}
	goesTo := map[*ir.Block]*ir.Block{}
	for i, pred := range cond.Incoming() {
		goesTo[pred] = successorFor(term, cond.Arg(i))
	}
	decided := map[*ir.Block][]cfg.Edge{}
	for _, e := range cfg.EdgesInto(b, func(pred *ir.Block) bool { return pred != b }) {
		decided[goesTo[e.From()]] = append(decided[goesTo[e.From()]], e)
	}
	for _, to := range cfg.Distinct(b.Succs()) {
		if edges := decided[to]; len(edges) > 0 && to != b && s.reroute(b, to, edges) {
			changed = true
		}
	}
	return changed
}

// isJunction reports whether b is only phis and a terminator, and those phis are
// needed no further than the edges out of b.
func isJunction(b *ir.Block) bool {
	if b.FirstNonPhi() != b.Last() || len(b.Edges()) > maxWidth || isBesideWideBlock(b) {
		return false
	}
	for phi := range b.Phis() {
		if slices.ContainsFunc(phi.Uses(), func(use ir.Use) bool { return cfg.UseBlock(use) != b }) {
			return false
		}
	}
	return true
}

func isBesideWideBlock(b *ir.Block) bool {
	return slices.ContainsFunc(b.Edges(), func(term *ir.Instr) bool { return len(term.Succs()) > maxWidth }) ||
		slices.ContainsFunc(b.Succs(), func(succ *ir.Block) bool { return len(succ.Edges()) > maxWidth })
}

// reroute makes edges into the junction b go to its successor to instead. An
// edge stays if its block also leads to that directly, with other phi inputs.
func (s *simplifier) reroute(b, to *ir.Block, edges []cfg.Edge) bool {
	edges = slices.DeleteFunc(edges, func(e cfg.Edge) bool { return !e.Splittable() })
	phis := slices.Collect(to.Phis())
	inputs := make([]func(*ir.Block) ir.Value, len(phis))
	for i, phi := range phis {
		inputs[i] = inputsThrough(b, phi)
	}
	var moved []*ir.Block
	for _, e := range edges {
		if s.conflicts(e.From(), to, inputs) {
			continue
		}
		for i, phi := range phis {
			phi.AddIncoming(inputs[i](e.From()), e.From())
		}
		e.Term.SetSucc(e.Index, to)
		moved = append(moved, e.From())
	}
	if len(moved) == 0 {
		return false
	}
	for phi := range b.Phis() {
		cfg.TakeInputs(phi, moved...)
		// The phi no longer dominates the debug records that follow it.
		debuginfo.Lose(phi)
	}
	return true
}

// inputsThrough returns what a phi after the junction b gets from each predecessor of b.
func inputsThrough(b *ir.Block, phi *ir.Instr) func(pred *ir.Block) ir.Value {
	v := phi.IncomingValue(b)
	inner, ok := v.(*ir.Instr)
	if !ok || inner.Parent() != b {
		return func(*ir.Block) ir.Value { return v }
	}
	byPred := make(map[*ir.Block]ir.Value, len(inner.Args()))
	for i, pred := range inner.Incoming() {
		byPred[pred] = inner.Arg(i)
	}
	return func(pred *ir.Block) ir.Value { return byPred[pred] }
}

// conflicts reports whether pred has an edge to b already, whose inputs to b's
// phis are not the given ones.
func (s *simplifier) conflicts(pred, b *ir.Block, inputs []func(*ir.Block) ir.Value) bool {
	if len(inputs) == 0 || !slices.Contains(pred.Succs(), b) {
		return false
	}
	phi := b.First()
	for _, input := range inputs {
		if s.ignoreConflict(phi, pred, input); !ir.SameValue(phi.IncomingValue(pred), input(pred)) {
			return true
		}
		phi = phi.Next()
	}
	return false
}

// mergeReturns gives the function one return, so that branches to returns can become selects.
func (s *simplifier) mergeReturns() bool {
	var returns []*ir.Instr
	for _, b := range s.Func.Blocks {
		if ret := b.Last(); ret != nil && ret.Op == ir.Ret && !endsTailCall(ret) {
			returns = append(returns, ret)
		}
	}
	if len(returns) < 2 {
		return false
	}
	common := s.Func.AddBlock("common.ret")
	var result ir.Value
	if t := s.Func.Result(); !t.IsVoid() {
		phi := cfg.NewPhi(common, t, "common.ret.op")
		for _, ret := range returns {
			phi.AddIncoming(ret.Arg(0), ret.Parent())
		}
		result = phi
	}
	ir.AtEnd(common).Ret(result)
	for _, ret := range returns {
		cfg.ReplaceTerminator(ret, ir.Before(ret).Br(common))
	}
	return true
}

// endsTailCall reports whether a return must stay beside the call before it.
func endsTailCall(ret *ir.Instr) bool {
	in := ret.Prev()
	if in != nil && in.Op == ir.BitCast {
		in = in.Prev()
	}
	return in != nil && instr.TiedToFrame(in)
}
