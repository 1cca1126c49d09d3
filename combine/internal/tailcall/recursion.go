package tailcall

import (
	"slices"

	"github.com/irrefute/irrefute/combine/internal/cfg"
	"github.com/irrefute/irrefute/combine/internal/debuginfo"
	"github.com/irrefute/irrefute/combine/internal/instr"
	"github.com/irrefute/irrefute/ir"
)

// site is a recursive call after which the function only returns.
type site struct {
	call *ir.Instr
	// step combines the call's result with something else, and is what is
	// returned; nil if the result is returned as it is.
	step *ir.Instr
}

func eliminateRecursion(g *cfg.Graph, calls []*ir.Instr) {
	f := g.Func
	calls = slices.DeleteFunc(calls, func(call *ir.Instr) bool {
		return call.CalledFunction() != f || call.Call.Conv != f.Conv || len(call.Call.Bundles) > 0
	})
	if len(calls) == 0 || !frameIsReusable(f) {
		return
	}
	var sites []site
	var model *ir.Instr // there is one accumulator, so all steps must be like the first
	constant := constantResult(f)
	for _, call := range calls {
		s, ok := findSite(g, call, constant)
		if ok && model == nil {
			model = s.step
		}
		if ok && (s.step == nil || sameStep(model, s.step)) {
			sites = append(sites, s)
		}
	}
	if len(sites) > 0 {
		makeLoop(g, sites, model)
	}
}

// frameIsReusable reports whether one frame can serve each level of recursion in turn.
func frameIsReusable(f *ir.Function) bool {
	for in := range f.Instrs() {
		if in.Op == ir.Alloca && !instr.IsStaticAlloca(in) || instr.TiedToFrame(in) {
			return false
		}
	}
	return !f.Sig.Variadic && !f.Attrs.Has(ir.AttrConvergent) && !slices.ContainsFunc(f.Params, func(p *ir.Param) bool {
		return instr.PassesCopy(p.Attrs) || p.Attrs.Has(instr.AttrSwiftError) || p.Type() == ir.Token
	})
}

// constantResult returns the constant that every return of f gives, or nil.
func constantResult(f *ir.Function) ir.Value {
	var sole ir.Value
	for _, b := range f.Blocks {
		if ret := b.Last(); ret.Op == ir.Ret && len(ret.Args()) > 0 {
			if !ir.IsConstant(ret.Arg(0)) || sole != nil && !ir.SameValue(sole, ret.Arg(0)) {
				return nil
			}
			sole = ret.Arg(0)
		}
	}
	return sole
}

// findSite checks that what follows a call could as well come before it.
func findSite(g *cfg.Graph, call *ir.Instr, constant ir.Value) (s site, ok bool) {
	b := call.Parent()
	result, returns := returnedBy(b)
	if !returns {
		return s, false
	}
	s.call = call
	for in := call.Next(); in != b.Last(); in = in.Next() {
		switch usesCall := slices.Contains(in.Args(), ir.Value(call)); {
		case usesCall && in == result && len(in.Uses()) == 1 && len(call.Uses()) == 1 && isHarmless(in) && accumulates(g, in):
			s.step = in
		case usesCall || in.Intrinsic() != ir.LifetimeEnd && !isHarmless(in):
			return s, false
		}
	}
	return s, result == nil || result == call || s.step != nil || constant != nil && len(call.Uses()) == 0
}

// isHarmless reports whether in may run even though the call before it would never have returned.
func isHarmless(in *ir.Instr) bool {
	return instr.Speculatable(in) && (in.Call == nil || len(in.Call.RetAttrs)+len(in.Call.ArgAttrs) == 0)
}

// returnedBy returns the value, if any, that the function returns right after b.
func returnedBy(b *ir.Block) (result ir.Value, returns bool) {
	ret := b.Last()
	if next := cfg.JumpTarget(b); next != nil {
		ret = next.FirstNonPhi()
	}
	if ret.Op != ir.Ret || len(ret.Args()) == 0 {
		return nil, ret.Op == ir.Ret
	}
	if phi, ok := ret.Arg(0).(*ir.Instr); ok && phi.Parent() == ret.Parent() && ret.Parent() != b {
		return phi.IncomingValue(b), true
	}
	return ret.Arg(0), true
}

// makeLoop turns the parameters into phis, and the calls into jumps to them.
func makeLoop(g *cfg.Graph, sites []site, model *ir.Instr) {
	entry, header := splitEntry(g)
	phis := make([]*ir.Instr, len(g.Func.Params))
	for i, p := range slices.Backward(g.Func.Params) {
		phis[i] = cfg.NewPhi(header, p.Type(), instr.Named(p.Name, ".tr"))
		p.ReplaceUses(phis[i])
		phis[i].AddIncoming(p, entry)
	}
	var total *accumulator
	if model != nil {
		total = newAccumulator(g, model, entry, header)
	}
	for _, s := range sites {
		b := s.call.Parent()
		for i, arg := range s.call.CallArgs() {
			phis[i].AddIncoming(arg, b)
		}
		if total != nil {
			total.carry(s)
		}
		jumpBack(g, s.call, header)
	}
	g.Tidy()
	if total != nil {
		total.finish()
	}
	for _, phi := range phis {
		if sole := instr.SoleInput(phi); sole != nil {
			instr.Replace(phi, sole)
		}
	}
}

// jumpBack replaces a call, and the return after it, with a jump to the header.
func jumpBack(g *cfg.Graph, call *ir.Instr, header *ir.Block) {
	b := call.Parent()
	returning := cfg.JumpTarget(b)
	cfg.ReplaceTerminator(b.Last(), ir.Before(b.Last()).Br(header))
	debuginfo.Inherit(b.Last(), call)
	call.Erase()
	if returning != nil {
		cfg.DropInputs(returning, b)
		if len(returning.Edges()) == 0 {
			g.EraseBlock(returning)
		}
	}
}

// splitEntry leaves only the allocas in the entry block, and the rest in a new header.
func splitEntry(g *cfg.Graph) (entry, header *ir.Block) {
	entry = g.Func.Entry()
	header = g.SplitBlock(entry.First(), "tailrecurse")
	for in := range header.Instrs() {
		if in.Op == ir.Alloca {
			cfg.HoistAlloca(in)
		}
	}
	return entry, header
}
