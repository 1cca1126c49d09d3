package gen

import (
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// allowedFlags returns the flags that the features and the release allow on in.
func (g *generator) allowedFlags(in *ir.Instr) ir.Flags {
	var allowed ir.Flags
	if g.has(Flags) {
		allowed |= ir.PoisonFlags &^ ir.Fast
	}
	if in.Op == ir.FCmp || in.Type().Scalar().IsFloat() {
		if g.has(FastMath) {
			allowed |= ir.NNaN | ir.NInf | ir.NSZ
		}
		if g.has(LooseMath) {
			allowed |= ir.Reassoc | ir.ARcp | ir.Contract | ir.AFn
		}
	}
	since := ir.Oldest
	switch in.Op {
	case ir.Or, ir.ZExt:
		since = 18
	case ir.Trunc, ir.UIToFP:
		since = 19
	case ir.ICmp, ir.FPExt, ir.FPTrunc:
		since = 20
	}
	if g.Release < since {
		return 0
	}
	return allowed & in.Op.FlagsUpTo(g.Release)
}

// someFlags returns at least one of the flags that in may have, if there are any.
func (g *generator) someFlags(in *ir.Instr) ir.Flags {
	allowed := g.allowedFlags(in)
	var chosen ir.Flags
	for flag := range allowed.All() {
		if g.coin() {
			chosen |= flag
		}
	}
	if chosen == 0 {
		return allowed
	}
	return chosen
}

// sometimesFlag gives in flags at the function's own rate, and returns it.
func (g *generator) sometimesFlag(in *ir.Instr) *ir.Instr {
	odds := g.flagOdds
	if in.Op == ir.ICmp || in.Op == ir.Trunc {
		odds *= 2 // Their flags fail on most inputs.
	}
	if in.Op.Flags() != 0 && g.oneIn(odds) {
		in.Flags |= g.someFlags(in)
	}
	return in
}

// valueAttrs returns attributes for a parameter or a result of type t.
func (g *generator) valueAttrs(t *ir.Type) ir.Attrs {
	if !g.has(Attributes) || !isNumeric(t) {
		return nil
	}
	attrs := g.promises(t, 12)
	extendOdds := 12
	if g.has(BackendShapes) {
		extendOdds = 2
	}
	if t.IsInt() && t.Bits <= 32 && g.oneIn(extendOdds) {
		attrs = append(attrs, ir.Attr{Kind: pick(g, ir.AttrZeroExt, ir.AttrSignExt)})
	}
	return attrs
}

// promises returns attributes that narrow the values of type t, each once in n times.
func (g *generator) promises(t *ir.Type, n int) ir.Attrs {
	if !g.has(Attributes) || !isNumeric(t) {
		return nil
	}
	var attrs ir.Attrs
	if !t.IsVector() && g.oneIn(2*n) {
		attrs = append(attrs, ir.Attr{Kind: ir.AttrNoUndef})
	}
	switch scalar := t.Scalar(); {
	case !g.oneIn(n):
	case scalar.IsInt() && scalar.Bits > 1 && g.Release >= 19:
		attrs = append(attrs, ir.Attr{Kind: ir.AttrRange, Ranges: []num.Range{g.likelyRange(scalar.Bits)}})
	case scalar.IsFloat() && g.Release >= 17:
		classes := pick(g, ir.AnyNaN, ir.AnyInf, ir.AnyNaN|ir.AnyInf, ir.NegZero, ir.AnyZero, ir.AnySubnormal,
			ir.NegInf|ir.NegNormal|ir.NegSubnormal|ir.NegZero, 1<<g.intn(10))
		attrs = append(attrs, ir.Attr{Kind: ir.AttrNoFPClass, Classes: classes})
	}
	return attrs
}

// likelyRange returns a range, neither empty nor full, that many inputs are in.
func (g *generator) likelyRange(width int) num.Range {
	r := num.Range{Lo: num.FromInt(width, pick[int64](g, 0, 0, 1, -1, -8)), Hi: g.intBits(width)}
	if r.Hi.Sub(r.Lo).Clamp(4) < 4 {
		r.Hi = r.Lo.Sub(num.One(width))
	}
	return r
}

// annotate sometimes attaches metadata to a load or a call.
func (g *generator) annotate(in *ir.Instr) {
	if !g.may(Metadata, 5) {
		return
	}
	t := in.Type()
	if in.Op == ir.Load && g.oneIn(3) {
		in.Metadata = in.Metadata.With(ir.MetaNoUndef, ir.Tuple())
	}
	if t.IsInt() && t.Bits > 1 && g.coin() {
		r := g.likelyRange(t.Bits)
		in.Metadata = in.Metadata.With(ir.MetaRange, ir.Tuple(ir.ConstBits(t, r.Lo), ir.ConstBits(t, r.Hi)))
	}
	if t.IsPointer() && in.Op == ir.Load {
		in.Metadata = in.Metadata.With(ir.MetaNonNull, ir.Tuple())
	}
}

// weigh sometimes gives a branch or a switch a profile.
func (g *generator) weigh(in *ir.Instr) {
	if !g.may(Metadata, 8) {
		return
	}
	profile := &ir.Node{Fields: []ir.Field{{Value: ir.MetadataString("branch_weights")}}}
	for range in.Succs() {
		weight := ir.ConstInt(ir.I32, pick[int64](g, 1, 2000, 10))
		profile.Fields = append(profile.Fields, ir.Field{Value: ir.NewValueMetadata(weight)})
	}
	in.Metadata = in.Metadata.With(ir.MetaProfile, profile)
}
