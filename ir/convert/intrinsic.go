package convert

import (
	"slices"
	"strconv"
	"strings"

	"github.com/irrefute/irrefute/ir"
)

// intrinsics gives the calls of modelled intrinsics the release's arguments and names.
func (c *converter) intrinsics() {
	ids := map[ir.Value]ir.Intrinsic{}
	stale := map[ir.Symbol]bool{}
	for _, f := range c.module.Functions {
		if id := f.Intrinsic(); id != ir.NoIntrinsic {
			ids[f] = id
			stale[f] = id.Since() > c.release || c.hasFormerParam(id) != hasFormerParam(id, f.Sig) || f.Name != c.name(id, f.Sig)
		}
	}
	if len(ids) == 0 {
		return
	}
	c.module.Remove(func(s ir.Symbol) bool { return stale[s] })
	for in := range c.instrs {
		if in.Call == nil {
			continue
		}
		f, _ := in.Callee().(*ir.Function)
		if id := ids[f]; id != ir.NoIntrinsic {
			c.intrinsicCall(in, id, stale[f])
		}
	}
}

func (c *converter) hasFormerParam(id ir.Intrinsic) bool {
	_, t := id.FormerParam()
	return t != nil && c.release < 22
}

func hasFormerParam(id ir.Intrinsic, sig *ir.Type) bool {
	_, t := id.FormerParam()
	return t != nil && !id.Accepts(sig)
}

// name returns the full name that the intrinsic has in the release.
func (c *converter) name(id ir.Intrinsic, sig *ir.Type) string {
	if at, _ := id.FormerParam(); hasFormerParam(id, sig) && at < len(sig.Fields) {
		sig = ir.Func(sig.Elem, slices.Delete(slices.Clone(sig.Fields), at, at+1)...)
	}
	if c.release < overloadedSince(id) {
		return id.String()
	}
	name := id.Name(sig)
	if id == ir.WriteAfterReadMask || id == ir.ReadAfterWriteMask || c.release < 23 && (id == ir.ExpandLoad || id == ir.CompressStore) {
		name = strings.TrimSuffix(name, ".p0") // These forms do not spell their pointers.
	}
	if c.release < experimentalUntil(id) {
		return strings.Replace(name, "llvm.", "llvm.experimental.", 1)
	}
	return name
}

// overloadedSince returns the release from which the intrinsic's name has types in it.
func overloadedSince(id ir.Intrinsic) ir.Release {
	switch id {
	case ir.StackSave, ir.StackRestore:
		return 18
	case ir.VAStart, ir.VAEnd, ir.VACopy:
		return 19
	}
	return ir.Oldest
}

// experimentalUntil returns the release that took "experimental" out of the intrinsic's name.
func experimentalUntil(id ir.Intrinsic) ir.Release {
	switch id {
	case ir.VectorExtract, ir.VectorInsert:
		return 15
	case ir.VectorReverse, ir.Splice, ir.Interleave2, ir.Deinterleave2:
		return 19
	case ir.PartialReduceAdd:
		return 22
	case ir.StepVector:
		return 20
	}
	return ir.Oldest
}

// since returns the first release that has the intrinsic at the types of this call.
func since(id ir.Intrinsic, in *ir.Instr) ir.Release {
	t := in.Type()
	if len(in.CallArgs()) > 0 {
		t = in.Arg(0).Type()
	}
	switch {
	case t.IsVector() && (id == ir.LRound || id == ir.LLRound):
		return 20
	case t.IsVector() && (id == ir.LRint || id == ir.LLRint || id == ir.PtrMask):
		return 18
	case (id == ir.SpliceLeft || id == ir.SpliceRight) && !ir.IsConstant(in.Arg(2)),
		(id == ir.WriteAfterReadMask || id == ir.ReadAfterWriteMask) && t.IsInt():
		return 23
	case t.AddrSpace != 0:
		return max(id.Since(), overloadedSince(id))
	}
	return id.Since()
}

// intrinsicCall converts one call. If its callee is stale, it needs another even if nothing else changes.
func (c *converter) intrinsicCall(in *ir.Instr, id ir.Intrinsic, stale bool) {
	switch {
	case (id == ir.MemCpyInline || id == ir.MemSetInline) && (id.Since() > c.release || c.release < 19 && !ir.IsConstant(in.Arg(2))):
		id, stale = map[ir.Intrinsic]ir.Intrinsic{ir.MemCpyInline: ir.MemCpy, ir.MemSetInline: ir.MemSet}[id], true
	case id == ir.DbgAssign && id.Since() > c.release:
		id, stale = ir.DbgValue, true
		for len(in.CallArgs()) > 3 {
			removeArg(in, 3)
		}
	case id == ir.PtrMask && c.release >= 18:
		mask := in.Arg(1)
		index := ir.Int(c.module.Layout.IndexBits(in.Type().Scalar().AddrSpace))
		in.SetArg(1, ir.Before(in).Resize(ir.ZExt, mask, mask.Type().WithScalar(index)))
		stale = stale || in.Arg(1) != mask
	case since(id, in) > c.release:
		c.lose("%s", in.CalledFunction().Name)
		return
	case id == ir.LifetimeStart || id == ir.LifetimeEnd:
		if !c.lifetime(in, id) {
			in.Erase()
			return
		}
		stale = true
	case c.hasFormerParam(id) != hasFormerParam(id, in.Call.Sig):
		c.maskedAlignment(in, id)
	}
	if stale {
		types := make([]*ir.Type, len(in.CallArgs()))
		for i, arg := range in.CallArgs() {
			types[i] = arg.Type()
		}
		in.Call.Sig = ir.Func(in.Type(), types...)
		in.SetArg(len(in.Args())-1, c.declare(c.name(id, in.Call.Sig), in.Call.Sig, in.Callee().Type().AddrSpace))
	}
}

// declare returns a declaration of an intrinsic. LLVM corrects the types in its
// name, so any suffix will do to keep it apart from one with another signature.
func (c *converter) declare(name string, sig *ir.Type, space int) *ir.Function {
	for i, full := 0, name; ; i, full = i+1, name+"."+strconv.Itoa(i) {
		if c.module.Lookup(full) == nil {
			c.module.AddFunction(full, sig).Ty = c.pointerTo(sig, space)
		}
		if f := c.module.Function(full); f != nil && f.Sig == sig {
			return f
		}
	}
}

// lifetime converts a marker, and reports whether to keep it. Release 22 marks
// only whole allocas, and drops other markers as it reads.
func (c *converter) lifetime(in *ir.Instr, id ir.Intrinsic) bool {
	hasSize := hasFormerParam(id, in.Call.Sig)
	if c.release < 22 {
		if !hasSize {
			insertArg(in, 0, ir.ConstInt(ir.I64, -1))
			return !ir.IsConstant(in.Arg(1)) // poison, which marks nothing
		}
		return true
	}
	if hasSize {
		removeArg(in, 0)
	}
	object, _ := in.Arg(0).(*ir.Instr)
	// The bound is for unreachable code, where casts can form a cycle.
	for steps := 0; object != nil && isSameAddress(object) && steps < 100; steps++ {
		object, _ = object.Arg(0).(*ir.Instr)
	}
	if object == nil || object.Op != ir.Alloca {
		return false
	}
	in.SetArg(0, object)
	return true
}

func isSameAddress(in *ir.Instr) bool {
	isOffset := func(index ir.Value) bool {
		bits, ok := ir.BitsOf(index)
		return !ok || !bits.IsZero()
	}
	return in.Op == ir.BitCast || in.Op == ir.AddrSpaceCast ||
		in.Op == ir.GetElementPtr && !slices.ContainsFunc(in.Args()[1:], isOffset)
}

// maskedAlignment moves the alignment of a masked access between an argument and an attribute.
func (c *converter) maskedAlignment(in *ir.Instr, id ir.Intrinsic) {
	at, t := id.FormerParam()
	attrs := in.Call.Arg(at - 1)
	if c.release < 22 {
		in.Call.SetArg(at-1, attrs.Without(ir.AttrAlign))
		insertArg(in, at, ir.ConstInt(t, int64(min(max(attrs.Int(ir.AttrAlign), 1), 1<<29))))
		return
	}
	bits, _ := ir.BitsOf(in.Arg(at))
	align := bits.Uint64()
	if align == 0 {
		align = c.module.Layout.Align(maskedData(id, in.Call.Sig).Elem)
	}
	in.Call.SetArg(at-1, attrs.With(ir.IntAttr(ir.AttrAlign, align)))
	removeArg(in, at)
}

// maskedData returns the vector type that a masked access moves.
func maskedData(id ir.Intrinsic, sig *ir.Type) *ir.Type {
	if id == ir.MaskedStore || id == ir.MaskedScatter {
		return sig.Fields[0]
	}
	return sig.Elem
}

func insertArg(in *ir.Instr, i int, v ir.Value) {
	in.SetArgs(slices.Insert(slices.Clone(in.Args()), i, v)...)
	if i < len(in.Call.ArgAttrs) {
		in.Call.ArgAttrs = slices.Insert(in.Call.ArgAttrs, i, nil)
	}
}

func removeArg(in *ir.Instr, i int) {
	in.SetArgs(slices.Delete(slices.Clone(in.Args()), i, i+1)...)
	if i < len(in.Call.ArgAttrs) {
		in.Call.ArgAttrs = slices.Delete(in.Call.ArgAttrs, i, i+1)
	}
}
