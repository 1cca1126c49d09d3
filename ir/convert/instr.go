package convert

import (
	"slices"
	"strings"

	"github.com/irrefute/irrefute/internal/spec"
	"github.com/irrefute/irrefute/ir"
)

func (c *converter) instr(in *ir.Instr) {
	c.operation(in)
	in.Align = c.alignment(in.Align)
	for i, arg := range in.Args() {
		if k, ok := arg.(*ir.Const); ok && k.Kind != ir.IntConst {
			in.SetArg(i, c.constant(k))
			c.expandOperand(in, i)
		}
	}
	switch in.Op {
	case ir.Call, ir.Invoke, ir.CallBr:
		c.call(in)
	case ir.Alloca:
		c.checkStorable(in.ElemType)
	case ir.Load, ir.Store, ir.AtomicRMW:
		c.checkStorable(in.AccessType())
		if in.Atomic != nil && atomicSince(in) > c.release {
			c.lose("such atomic %v of %v", in.Op, in.AccessType())
		}
	}
	c.attachments(in)
	if isMalformedDebugCall(in) || in.Op == ir.Phi && len(in.Args()) == 0 && c.release < 16 {
		in.Erase()
	}
}

// isMalformedDebugCall reports whether in is a call that LLVM drops as it reads.
func isMalformedDebugCall(in *ir.Instr) bool {
	if in.Call == nil || in.CalledFunction() != nil {
		return false
	}
	f, ok := in.Callee().(*ir.Function)
	return ok && f.Intrinsic().IsDebug()
}

// operation converts what an instruction and a constant expression have in common.
func (c *converter) operation(in *ir.Instr) {
	c.checkType(in.Type())
	if in.ElemType != nil {
		c.checkType(in.ElemType)
	}
	in.Flags &^= c.lacking(in)
	if in.Op == ir.PtrToAddr && c.release < 22 {
		in.Op = ir.PtrToInt // which truncates to the same bits
	}
}

// lacking returns the flags that in cannot have in the release.
func (c *converter) lacking(in *ir.Instr) ir.Flags {
	var flags ir.Flags
	var since ir.Release
	switch in.Op {
	case ir.Or, ir.ZExt:
		flags, since = ir.Disjoint|ir.NNeg, 18
	case ir.UIToFP, ir.Trunc, ir.GetElementPtr:
		flags, since = ir.NNeg|ir.NUW|ir.NSW|ir.NUSW, 19
	case ir.ICmp, ir.FPExt, ir.FPTrunc:
		flags, since = ir.SameSign|ir.Fast, 20
	}
	if in.Type().Kind == ir.StructKind {
		flags, since = ir.Fast, 20
	}
	if c.release >= since {
		flags = 0
	}
	return flags | ir.Fast&^in.Op.FlagsUpTo(c.release)
}

func (c *converter) checkStorable(t *ir.Type) {
	if c.release < 17 && len(t.Fields) > 0 && t.Fields[0].Scalable {
		c.lose("structs of scalable vectors in memory")
	}
}

func atomicSince(in *ir.Instr) ir.Release {
	t, op := in.AccessType(), in.Atomic.RMW
	switch {
	case in.Op != ir.AtomicRMW && t.IsVector():
		return 22
	case in.Op != ir.AtomicRMW:
		return ir.Oldest
	case op >= ir.RMWFMaximumNum, in.Flags.Has(ir.Elementwise):
		return 23
	case op == ir.RMWFMaximum, op == ir.RMWFMinimum:
		return 21
	case op == ir.RMWUSubCond, op == ir.RMWUSubSat:
		return 20
	case t.IsVector():
		return 19
	case op == ir.RMWUIncWrap, op == ir.RMWUDecWrap:
		return 16
	case op == ir.RMWFMax, op == ir.RMWFMin, t.IsPointer():
		return 15
	}
	return ir.Oldest
}

func (c *converter) call(in *ir.Instr) {
	info, args := in.Call, in.CallArgs()
	c.checkConvention(info.Conv)
	info.Attrs, info.RetAttrs = c.attrs(info.Attrs, nil).Without(ir.AttrDenormalEnv), c.attrs(info.RetAttrs, in.Type())
	for i, attrs := range info.ArgAttrs[:min(len(args), len(info.ArgAttrs))] {
		info.ArgAttrs[i] = c.attrs(attrs, args[i].Type())
	}
	if a, ok := in.Callee().(*ir.InlineAsm); ok {
		c.inlineAsm(in, a)
	}
	for _, bundle := range info.Bundles {
		if bundle.Tag == "clang.arc.attachedcall" && bundle.Count > 0 && c.release < 14 {
			c.lose("function in a %s bundle", bundle.Tag)
		}
	}
	if len(info.Bundles) > 0 && in.Intrinsic() == ir.Assume {
		c.assumptions(in)
	}
}

func (c *converter) inlineAsm(in *ir.Instr, a *ir.InlineAsm) {
	// Release 15 replaced callbr's blockaddress arguments with "!" constraints.
	if len(in.Succs()) > 1 && in.Op == ir.CallBr && strings.Contains(a.Constraints, "!") != (c.release >= 15) {
		c.lose("callbr of this form")
	}
	// From release 14 on, an operand that is passed by address says what it points to.
	args, i := in.CallArgs(), 0
	for constraint := range strings.SplitSeq(a.Constraints, ",") {
		isIndirect := strings.HasPrefix(strings.TrimPrefix(constraint, "="), "*")
		if i == len(args) || !isIndirect && strings.IndexAny(constraint, "=~!") == 0 {
			continue
		}
		switch attrs, pointee := in.Call.Arg(i), args[i].Type().Elem; {
		case !isIndirect:
		case c.release < 14:
			in.Call.SetArg(i, attrs.Without(ir.AttrElementType))
		case pointee != nil && !attrs.Has(ir.AttrElementType):
			in.Call.SetArg(i, attrs.With(ir.Attr{Kind: ir.AttrElementType, Type: pointee}))
		}
		i++
	}
}

// assumptions drops the bundles of an llvm.assume that the release does not know.
func (c *converter) assumptions(in *ir.Instr) {
	operands := slices.Clone(in.CallArgs())
	var kept []ir.Bundle
	for i, bundle := range in.Call.Bundles {
		args := in.BundleArgs(i)
		described, _ := spec.Attr(ir.AttrKind(bundle.Tag))
		since := described.Since
		if bundle.Tag == "separate_storage" {
			since = 16
		} else if bundle.Tag == "dereferenceable" && !ir.IsConstant(args[1]) {
			since = 21
		}
		// Release 23 refuses the bundles that it makes no use of.
		used := slices.Contains([]string{"align", "cold", "dereferenceable", "dereferenceable_or_null", "ignore", "nonnull", "noundef", "separate_storage"}, bundle.Tag)
		if since <= c.release && (used || c.release < 23) {
			kept, operands = append(kept, bundle), append(operands, args...)
		}
	}
	in.SetArgs(append(operands, in.Callee())...)
	in.Call.Bundles = kept
}

func (c *converter) attachments(in *ir.Instr) {
	for _, a := range in.Metadata {
		fields := a.Node.Fields
		switch {
		case a.Kind == ir.MetaRange && in.Type().IsVector() && c.release < 17,
			a.Kind == "DIAssignID" && c.release < 16, a.Kind == ir.MetaNoFPClass && c.release < 23:
			in.Metadata = in.Metadata.Without(a.Kind)
		case a.Kind == ir.MetaProfile && c.release < 19 && len(fields) > 1 && fields[1].Value == ir.MetadataString("expected"):
			in.Metadata = in.Metadata.With(a.Kind, &ir.Node{Fields: slices.Concat(fields[:1], fields[2:])})
		}
	}
}
