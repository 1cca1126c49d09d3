package inline

import (
	"slices"
	"strings"

	"github.com/irrefute/irrefute/combine/internal/cfg"
	"github.com/irrefute/irrefute/combine/internal/instr"
	"github.com/irrefute/irrefute/ir"
)

// callee is what the inliner needs to know of a function.
type callee struct {
	*ir.Function
	size    int
	movable bool // its body means the same in another function
}

func study(p *cfg.Program, f *ir.Function) *callee {
	c := &callee{Function: f, size: f.Size()}
	if f.Linkage.IsInterposable() || f.Prologue != nil ||
		slices.ContainsFunc([]ir.AttrKind{ir.AttrOptNone, ir.AttrNaked, instr.AttrCoroutine}, f.Attrs.Has) ||
		slices.ContainsFunc(f.Blocks, p.Pinned) {
		return c
	}
	for in := range f.Instrs() {
		switch {
		case in.CalledFunction() == f, // a copy would only unroll the recursion
			instr.TiedToFrame(in), instr.Has(in, ir.AttrNoDuplicate),
			in.Op == ir.IndirectBr, in.Op == ir.CallBr,
			in.Op.IsPad() && (in.Op != ir.LandingPad || in.Type() == ir.Token),
			in.Op == ir.Alloca && !instr.IsStaticAlloca(in): // in a loop, the stack would grow without end
			return c
		}
	}
	c.movable = true
	return c
}

// fits reports whether the callee can take the place of this call.
func (c *callee) fits(call *ir.Instr) bool {
	caller := call.Parent().Parent()
	if !c.movable || call.Call.Conv != c.Conv || len(call.Call.Bundles) > 0 ||
		instr.Has(call, ir.AttrNoInline) || instr.TiedToFrame(call) || !c.suits(caller) {
		return false
	}
	for i := range c.Params {
		attrs := instr.ArgAttrs(call, i)
		if instr.PassesCopy(attrs) && !c.copiesSimply(call, i) {
			return false
		}
	}
	return call.Op == ir.Call || c.unwindsTo(call.Succs()[1].FirstNonPhi())
}

// copiesSimply reports whether argument i is byval, and an alloca can hold its copy.
func (c *callee) copiesSimply(call *ir.Instr, i int) bool {
	byVal := c.Params[i].Attrs.Find(ir.AttrByVal)
	if written := call.Call.Arg(i).Find(ir.AttrByVal); byVal == nil || written != nil && written.Type != byVal.Type {
		return false
	}
	movesStack := strings.Contains(c.Module().Layout.String(), "A") // to another address space
	return c.Params[i].Type() == ir.Ptr && !movesStack &&
		!byVal.Type.Contains(func(t *ir.Type) bool { return t.Scalable })
}

// unwindsTo reports whether the callee's exceptions can be handed to the pad.
func (c *callee) unwindsTo(pad *ir.Instr) bool {
	for in := range c.Instrs() {
		if in.Op == ir.LandingPad && in.Type() != pad.Type() || in.Op == ir.Resume && in.Arg(0).Type() != pad.Type() {
			return false
		}
	}
	return pad.Op == ir.LandingPad && pad.Type() != ir.Token
}

// suits reports whether the callee's code would be compiled alike in the caller.
func (c *callee) suits(caller *ir.Function) bool {
	for _, kind := range []ir.AttrKind{
		ir.AttrStrictFP, "sanitize_address", "sanitize_hwaddress", "sanitize_memory", "sanitize_memtag", "sanitize_thread",
		"safestack", "shadowcallstack",
	} {
		if c.Attrs.Has(kind) != caller.Attrs.Has(kind) {
			return false
		}
	}
	for _, kind := range []ir.AttrKind{ir.AttrNullPointerIsValid, "noimplicitfloat", "speculative_load_hardening", "ssp", "sspreq", "sspstrong"} {
		if c.Attrs.Has(kind) && !caller.Attrs.Has(kind) {
			return false
		}
	}
	for _, key := range []string{
		"target-cpu", "target-features", "use-soft-float", "denormal-fp-math", "denormal-fp-math-f32", "no-builtins",
		"no-infs-fp-math", "no-nans-fp-math", "no-signed-zeros-fp-math", "unsafe-fp-math", "probe-stack",
	} {
		theirs, calleeHas := c.Attrs.Quoted(key)
		if ours, callerHas := caller.Attrs.Quoted(key); theirs != ours || calleeHas != callerHas {
			return false
		}
	}
	return (c.GC == "" || c.GC == caller.GC) &&
		(c.Personality == nil || caller.Personality == nil || ir.SameValue(c.Personality, caller.Personality))
}
