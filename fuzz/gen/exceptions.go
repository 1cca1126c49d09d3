package gen

import "github.com/irrefute/irrefute/ir"

// invoke calls things that may unwind, all to one landing pad, which handles that, passes it on or gives up.
func (g *generator) invoke() {
	name := g.name + "_personality"
	if g.module.Function(name) == nil {
		g.module.AddFunction(name, ir.VariadicFunc(ir.I32))
	}
	g.fn.Personality = g.module.Function(name)

	t := g.valueType()
	pad, after := g.newMerge(pick(g, nil, []*ir.Type{t}, []*ir.Type{t, t})...), g.newMerge(t)
	s := g.open()
	for range pick(g, 1, 1, 2, 2, 3) {
		callee, values := g.thrower(), make([]ir.Value, len(pad.phis))
		for i := range values {
			values[i] = g.operand(t, values[:i]...)
		}
		normal, in := g.block(), g.call(callee)
		in.Op, in.Call.Tail = ir.Invoke, ir.NoMarker
		in.AddSucc(normal)
		in.AddSucc(g.edge(pad, values...))
		g.enter(normal)
		g.keepMembers(in)
	}
	g.b.Br(g.edge(after, g.valuesFor(after, s)...))
	g.close(s)
	g.land(pad, after)
	g.arrive(after)
}

// thrower returns a function that may unwind, perhaps through a landing pad of its own.
func (g *generator) thrower() *ir.Function {
	if g.has(ExternalCalls) && g.coin() {
		return g.external(g.signature(g.few(3)))
	}
	f := g.helper(ir.Func(ir.Void))
	g.define(f, func() {
		if g.depth < maxDepth && g.oneIn(3) {
			g.depth++
			g.step((*generator).invoke)
			g.depth--
			return
		}
		if g.has(ExternalCalls) {
			g.keepMembers(g.call(g.external(g.signature(1))))
		}
		g.nested()
	})
	return f
}

func (g *generator) land(pad, after merge) {
	s := g.open()
	defer g.close(s)
	g.arrive(pad)
	exception := ir.Struct(ir.Ptr, ir.I32)
	cleanupOdds := 4
	if g.fn.Linkage.IsLocal() { // Callees often clean up, and their callers catch.
		cleanupOdds = 2
	}
	if !g.oneIn(cleanupOdds) {
		g.b.New(ir.LandingPad, exception, ir.Zero(ir.Ptr))
		if len(pad.phis) == 2 {
			g.takePending(s)
			g.keep(g.accumulate(pad.phis[0], pad.phis[1]))
		}
		if g.coin() {
			g.step((*generator).idiom)
		}
		g.b.Br(g.edge(after, g.valuesFor(after, s)...))
		return
	}
	cleanup := g.b.New(ir.LandingPad, exception)
	cleanup.Flags = ir.Cleanup
	g.observe(g.gather(s, g.theme.scalar))
	if g.may(ExternalCalls, 2) { // as a noexcept function does
		terminate := g.external(ir.Func(ir.Void))
		terminate.Attrs = ir.Attrs{{Kind: ir.AttrNoUnwind}}
		g.call(terminate)
		g.b.Unreachable()
		return
	}
	g.b.New(ir.Resume, ir.Void, cleanup)
}
