package verify

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
)

func (b *body) call(in *ir.Instr) {
	sig, args := in.Call.Sig, in.CallArgs()
	b.require(in.Callee().Type().IsPointer(), "the callee must be a pointer")
	b.require(in.Type() == sig.Elem, "the result must be %v", sig.Elem)
	if len(args) < len(sig.Fields) || len(args) > len(sig.Fields) && !sig.Variadic {
		b.fail("%d arguments do not fit the signature %v", len(args), sig)
	}
	for i, t := range sig.Fields {
		b.requireType(args[i], t)
	}
	b.callAttrs(in)
	b.require(in.Op == ir.Call || in.Call.Tail == ir.NoMarker, "only a call can be a tail call")
	if in.Call.Tail == ir.MustTail {
		b.mustTail(in)
	}
	if callee, ok := in.Callee().(*ir.Function); ok && callee.IsIntrinsic() {
		if callee.Sig == sig {
			b.intrinsic(in, callee)
		} else { // LLVM lets this pass where it replaces the call as it reads
			id := ir.LookupIntrinsic(callee.Name)
			b.require(id == ir.NoIntrinsic || callee.Intrinsic().IsDebug(), "the intrinsic is declared as %v", callee.Sig)
		}
		return
	}
	isSpecial := func(v ir.Value) bool { return v.Type() == ir.MetadataType || v.Type() == ir.Token }
	b.require(!isSpecial(in) && !slices.ContainsFunc(args, isSpecial), "only an intrinsic can take or give a token or metadata")
}

func (b *body) mustTail(in *ir.Instr) {
	b.require(in.Call.Conv == b.f.Conv, "a musttail call must have its caller's convention")
	b.require(in.Call.Sig.Variadic == b.f.Sig.Variadic, "a musttail call must be variadic exactly if its caller is")
	if f, _ := in.Callee().(*ir.Function); b.f.Conv != "tailcc" && b.f.Conv != "swifttailcc" && (f == nil || !f.IsIntrinsic()) {
		b.require(ir.SameShape(in.Call.Sig, b.f.Sig), "a musttail call must have its caller's signature")
	}
	result, next := in, in.Next()
	if next.Op == ir.BitCast && slices.Contains(next.Args(), ir.Value(in)) {
		result, next = next, next.Next()
	}
	isOther := func(v ir.Value) bool { return v != result && !ir.IsConstant(v) }
	b.require(next.Op == ir.Ret && !slices.ContainsFunc(next.Args(), isOther), "a musttail call's result must be returned at once")
}

// ancientArities lists the other numbers of parameters that LLVM accepts, from releases long before 13.
var ancientArities = map[ir.Intrinsic][]int{
	ir.Ctlz: {1}, ir.Cttz: {1}, ir.ObjectSize: {2, 3}, ir.MemCpy: {5}, ir.MemMove: {5}, ir.MemSet: {5}, ir.DbgValue: {4},
}

func (b *body) intrinsic(in *ir.Instr, callee *ir.Function) {
	id, sig, args := callee.Intrinsic(), callee.Sig, in.CallArgs()
	if id == ir.NoIntrinsic {
		named := ir.LookupIntrinsic(callee.Name)
		b.require(named == ir.NoIntrinsic || slices.Contains(ancientArities[named], len(args)), "%v has other parameters", named)
		return
	}
	b.require(in.Op == ir.Call || id == ir.DoNothing, "%v cannot be invoked", id)
	if at, t := id.FormerParam(); t != nil && !id.Accepts(sig) {
		b.require(args[at].Type() == t && isNumber(args[at]), "%v has other parameters", id)
		if t == ir.I32 {
			align, _ := ir.BitsOf(args[at])
			b.requireAlignment(align.Uint64())
		}
		args = slices.Delete(slices.Clone(args), at, at+1)
		sig = ir.Func(sig.Elem, slices.Delete(slices.Clone(sig.Fields), at, at+1)...)
	}
	b.require(id.Accepts(sig) && lanesFit(id, sig), "%v cannot have the signature %v", id, callee.Sig)
	for i, arg := range args {
		b.require(!id.IsImmediate(i) || isNumber(arg), "an argument of %v must be a number", id)
	}
	switch id {
	case ir.IsFPClass:
		mask, _ := ir.BitsOf(args[1])
		b.require(mask.Uint64() <= uint64(ir.AnyClass), "the mask has bits that stand for no class")
	case ir.VectorExtract:
		b.subvector(args[0].Type(), sig.Elem, args[1])
	case ir.VectorInsert:
		b.subvector(sig.Elem, args[1].Type(), args[2])
	case ir.WriteAfterReadMask, ir.ReadAfterWriteMask:
		b.require(isNumber(args[2]), "an argument of %v must be a number", id)
	case ir.VAStart:
		b.require(b.f.Sig.Variadic, "%v needs a variadic function", id)
	case ir.Assume:
		b.assumeBundles(in)
	}
}

func isNumber(v ir.Value) bool {
	c, ok := v.(*ir.Const)
	return ok && c.Kind == ir.IntConst
}

// lanesFit checks what an intrinsic's signature in package ir leaves open.
func lanesFit(id ir.Intrinsic, sig *ir.Type) bool {
	if id.IsInterpreted() {
		return loopLanesFit(id, sig.Elem, sig.Fields)
	}
	result, params := sig.Elem, sig.Fields
	switch id {
	case ir.BSwap:
		return result.Scalar().Bits%16 == 0
	case ir.SCmp, ir.UCmp:
		return sameLanes(result, params[0]) && result.Scalar().Bits >= 2
	case ir.FPToSISat, ir.FPToUISat, ir.LRound, ir.LLRound, ir.LRint, ir.LLRint:
		return sameLanes(result, params[0])
	case ir.LdExp, ir.PtrMask:
		return sameLanes(result, params[1])
	case ir.FrExp:
		return sameLanes(result.Fields[0], result.Fields[1])
	case ir.StepVector:
		return result.IsVector() && result.Elem.Bits >= 8
	case ir.MaskedGather:
		return sameLanes(result, params[0])
	case ir.MaskedScatter:
		return sameLanes(params[0], params[1])
	}
	isPointers := func(t *ir.Type) bool { return t.IsVector() && t.Elem.IsPointer() }
	switch {
	case id == ir.MaskedLoad:
		return params[0].IsPointer()
	case id == ir.MaskedStore:
		return params[1].IsPointer()
	case id == ir.ObjectSize, !id.IsPure():
		return !isPointers(result) && !slices.ContainsFunc(params, isPointers)
	}
	return true
}

func (b *body) subvector(whole, part *ir.Type, index ir.Value) {
	b.require(whole.Elem == part.Elem && (whole.Scalable || !part.Scalable), "%v cannot be part of %v", part, whole)
	bits, _ := ir.BitsOf(index)
	at, length := bits.Uint64(), uint64(part.Len)
	b.require(at%length == 0, "the index must be a multiple of the part's length")
	b.require(whole.Scalable != part.Scalable || at < uint64(whole.Len) && at+length <= uint64(whole.Len), "the part overruns the vector")
}

func (b *body) assumeBundles(in *ir.Instr) {
	for i, bundle := range in.Call.Bundles {
		args := in.BundleArgs(i)
		fits := true
		switch bundle.Tag {
		case "align":
			fits = (len(args) == 2 || len(args) == 3) && args[0].Type().IsPointer() &&
				args[1].Type().IsInt() && args[len(args)-1].Type().IsInt()
		case "dereferenceable", "dereferenceable_or_null":
			fits = len(args) == 2 && args[0].Type().IsPointer() && args[1].Type().IsInt()
		case "separate_storage":
			fits = len(args) == 2 && args[0].Type().IsPointer() && args[1].Type().IsPointer()
		case "nonnull", "noundef":
			fits = len(args) == 1
		}
		b.require(fits, "the bundle %q has the wrong operands", bundle.Tag)
	}
}
