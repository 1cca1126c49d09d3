// Package inline replaces calls with the bodies of their callees.
//
// Callees are finished before their callers, and calls that inlining brings into
// a function are not looked at again. So the pass ends on recursive programs, and
// no call adds more than a fixed number of instructions.
package inline

import (
	"slices"

	"github.com/irrefute/irrefute/combine/internal/cfg"
	"github.com/irrefute/irrefute/ir"
)

// Sizes are in instructions.
const (
	maxCalleeSize = 64
	// maxWantedSize is for a callee that is marked alwaysinline, or is not needed afterwards.
	maxWantedSize = 3000
	// maxGrowth is how many times its size a module may gain, beside one callee of any allowed size.
	maxGrowth = 32
)

// Run inlines the calls that are safe and small, and removes the internal
// functions that this leaves unused.
func Run(p *cfg.Program) {
	n := inliner{Program: p, callees: map[*ir.Function]*callee{}, references: countReferences(p.Module), budget: maxWantedSize}
	for _, f := range p.Module.Functions {
		n.budget += maxGrowth * f.Size()
	}
	for _, f := range calleesFirst(p.Module) {
		if !f.Attrs.Has(ir.AttrOptNone) {
			n.inlineInto(p.Graph(f))
		}
	}
	n.removeUnused()
}

type inliner struct {
	*cfg.Program
	callees    map[*ir.Function]*callee // what is known of each, until it changes
	references map[ir.Value]int         // to each symbol, at the start
	inlined    []*ir.Function
	budget     int
}

func countReferences(m *ir.Module) map[ir.Value]int {
	counts := map[ir.Value]int{}
	cfg.References(m, func(v ir.Value) { counts[v]++ })
	return counts
}

// directCalls returns the calls and invokes in f of functions that have a body.
func directCalls(f *ir.Function) []*ir.Instr {
	var calls []*ir.Instr
	for in := range f.Instrs() {
		if callee := in.CalledFunction(); callee != nil && !callee.IsDeclaration() && in.Op != ir.CallBr {
			calls = append(calls, in)
		}
	}
	return calls
}

// calleesFirst returns the defined functions in postorder of the call graph.
func calleesFirst(m *ir.Module) []*ir.Function {
	type visit struct {
		f        *ir.Function
		finished bool
	}
	var order []*ir.Function
	var stack []visit
	for _, f := range slices.Backward(m.Functions) {
		stack = append(stack, visit{f: f})
	}
	seen := map[*ir.Function]bool{}
	for len(stack) > 0 {
		top := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if top.finished {
			order = append(order, top.f)
		} else if !seen[top.f] && !top.f.IsDeclaration() {
			seen[top.f] = true
			stack = append(stack, visit{top.f, true})
			for _, call := range directCalls(top.f) {
				stack = append(stack, visit{f: call.CalledFunction()})
			}
		}
	}
	return order
}

func (n *inliner) inlineInto(g *cfg.Graph) {
	var seams []*ir.Block
	// Last call first, so that splitting a block never moves an instruction twice.
	for _, call := range slices.Backward(directCalls(g.Func)) {
		f := call.CalledFunction()
		if f == g.Func {
			continue
		}
		if n.callees[f] == nil {
			n.callees[f] = study(n.Program, f)
		}
		if c := n.callees[f]; c.fits(call) && c.size <= min(n.sizeLimit(f), n.budget) {
			g.Forget()
			seams = append(seams, expand(g, call)...)
			n.budget -= c.size
			n.inlined = append(n.inlined, f)
		}
	}
	for _, b := range slices.Backward(seams) {
		g.MergeIntoPred(b)
	}
	g.Tidy()
	delete(n.callees, g.Func)
}

func (n *inliner) sizeLimit(f *ir.Function) int {
	if f.Attrs.Has(ir.AttrAlwaysInline) || f.Linkage.IsLocal() && n.references[f] == 1 {
		return maxWantedSize
	}
	return maxCalleeSize
}

func (n *inliner) removeUnused() {
	if len(n.inlined) == 0 {
		return
	}
	references := countReferences(n.Module)
	unused := map[ir.Symbol]bool{}
	for _, f := range n.inlined {
		unused[f] = f.Linkage.IsLocal() && f.Comdat == nil && references[f] == 0
	}
	n.Module.Remove(func(s ir.Symbol) bool { return unused[s] })
}
