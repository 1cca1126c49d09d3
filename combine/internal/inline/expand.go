package inline

import (
	"github.com/irrefute/irrefute/combine/internal/cfg"
	"github.com/irrefute/irrefute/combine/internal/debuginfo"
	"github.com/irrefute/irrefute/combine/internal/instr"
	"github.com/irrefute/irrefute/ir"
)

// expand replaces a call or invoke with a copy of its callee. It returns the
// blocks that may now be merged into their predecessors, the later one first.
func expand(g *cfg.Graph, call *ir.Instr) (seams []*ir.Block) {
	callee, b := call.CalledFunction(), call.Parent()
	if callee.Personality != nil {
		g.Func.Personality = callee.Personality
	}
	if !callee.Attrs.Has(ir.AttrMustProgress) {
		// The callee may loop for ever, which the caller promised that its own code does not.
		g.Func.Attrs = g.Func.Attrs.Without(ir.AttrMustProgress)
	}

	blocks, objects := copyBody(g, call)
	after := splitAfter(g, call)
	g.Place(b, blocks...)
	var returns []*ir.Instr
	for _, copied := range blocks {
		if copied.Last().Op == ir.Ret {
			returns = append(returns, copied.Last())
		}
	}
	if call.Op == ir.Invoke {
		rerouteUnwinding(g, call, blocks)
	}
	call.ReplaceUses(joinReturns(call, returns, after))
	for _, object := range objects {
		debuginfo.Inherit(ir.Before(after.FirstNonPhi()).Intrinsic(ir.LifetimeEnd, ir.Void, object), call)
	}

	if call.Op == ir.Call {
		b.Last().Erase()
	}
	cfg.ReplaceTerminator(call, ir.Before(call).Br(blocks[0]))
	return []*ir.Block{after, blocks[0]}
}

// copyBody returns a copy of the callee's blocks, not yet connected, and the
// stack objects whose life ends when it returns.
func copyBody(g *cfg.Graph, call *ir.Instr) (blocks []*ir.Block, objects []*ir.Instr) {
	callee, mapping := call.CalledFunction(), ir.NewMapping()
	for i, p := range callee.Params {
		mapping.Values[p] = call.Arg(i)
		if isCopied(g, p) {
			object := copyArgument(call, p)
			mapping.Values[p], objects = object, append(objects, object)
		}
	}
	blocks = mapping.Blocks(callee.Blocks, g.Func)
	locations := debuginfo.NewInliner(call)
	for _, b := range blocks {
		for in := range b.Instrs() {
			locations.Adapt(in)
			// The scopes were those of one call, and the frame is another.
			instr.DropAliasScopes(in)
			if in.Call != nil && in.Call.Tail == ir.Tail {
				in.Call.Tail = ir.NoMarker
			}
			if in.Op == ir.Alloca && cfg.HoistAlloca(in) {
				objects = append(objects, in)
			}
		}
	}
	return blocks, objects
}

// copyArgument makes, just before the call, the copy that the byval parameter p points to.
func copyArgument(call *ir.Instr, p *ir.Param) *ir.Instr {
	t, layout := p.Attrs.Find(ir.AttrByVal).Type, p.Parent().Module().Layout
	build := ir.Before(call)
	object := build.Alloca(t, max(layout.PreferredAlign(t), p.Attrs.Int(ir.AttrAlign)))
	object.Name = p.Name
	size := ir.ConstInt(ir.I64, int64(layout.AllocSize(t)))
	debuginfo.Inherit(build.Intrinsic(ir.MemCpy, ir.Void, object, call.Arg(p.Index()), size, ir.ConstBool(false)), call)
	cfg.HoistAlloca(object)
	return object
}

// splitAfter returns a new block, where the call goes on when it returns.
func splitAfter(g *cfg.Graph, call *ir.Instr) *ir.Block {
	if call.Op == ir.Invoke {
		return g.SplitPredecessors([]cfg.Edge{{Term: call}}, ".return")
	}
	return g.SplitBlock(call.Next(), instr.Named(call.CalledFunction().Name, ".exit"))
}

// joinReturns turns the returns into jumps to after, and gives the call's result.
func joinReturns(call *ir.Instr, returns []*ir.Instr, after *ir.Block) ir.Value {
	var result ir.Value = ir.Poison(call.Type())
	if len(returns) == 1 && !call.Type().IsVoid() {
		result = returns[0].Arg(0)
	} else if len(returns) > 1 && !call.Type().IsVoid() {
		phi := cfg.NewPhi(after, call.Type(), call.Name)
		for _, ret := range returns {
			phi.AddIncoming(ret.Arg(0), ret.Parent())
		}
		result = phi
	}
	for _, ret := range returns {
		cfg.ReplaceTerminator(ret, ir.Before(ret).Br(after))
	}
	return result
}
