package verify

import (
	"slices"

	"github.com/irrefute/irrefute/internal/spec"
	"github.com/irrefute/irrefute/ir"
)

// exclusive lists sets of attributes of which one place can have at most one.
var exclusive = [][]ir.AttrKind{
	{ir.AttrByVal, ir.AttrInAlloca, ir.AttrPreallocated, ir.AttrByRef, ir.AttrSRet, "nest"},
	{ir.AttrByVal, ir.AttrInAlloca, ir.AttrPreallocated, ir.AttrByRef, ir.AttrInReg, "nest"},
	{ir.AttrZeroExt, ir.AttrSignExt, "noext"},
	{ir.AttrSRet, ir.AttrReturned},
	{ir.AttrNoInline, ir.AttrAlwaysInline},
	{ir.AttrOptNone, "optsize"},
	{ir.AttrOptNone, "minsize"},
	{"sanitize_realtime", "sanitize_realtime_blocking"},
}

// exclusiveOnValues is as exclusive, but for a function these combine.
var exclusiveOnValues = [][]ir.AttrKind{
	{ir.AttrReadNone, ir.AttrReadOnly, ir.AttrWriteOnly},
	{ir.AttrReadNone, ir.AttrReadOnly, ir.AttrWritable},
}

// unique lists the attributes that at most one parameter can have.
var unique = [...]ir.AttrKind{ir.AttrSRet, ir.AttrReturned, "nest", "swiftself", "swiftasync", "swifterror"}

func (v *verifier) declaredAttrs(f *ir.Function) {
	v.signatureAttrs(f.Sig, f.Attrs, f.RetAttrs, len(f.Params), func(i int) (*ir.Type, ir.Attrs) {
		return f.Params[i].Type(), f.Params[i].Attrs
	})
	v.require(!f.Attrs.Has("builtin"), "builtin is only for calls")
	v.require(!f.Attrs.Has("jumptable") || f.Unnamed == ir.UnnamedAddr, "jumptable needs unnamed_addr")
	for _, p := range f.Params {
		v.require(f.IsIntrinsic() || !p.Attrs.Has(ir.AttrImmArg), "immarg is only for intrinsics")
	}
}

func (v *verifier) callAttrs(in *ir.Instr) {
	info, args := in.Call, in.CallArgs()
	v.signatureAttrs(info.Sig, info.Attrs, info.RetAttrs, len(args), func(i int) (*ir.Type, ir.Attrs) {
		return args[i].Type(), info.Arg(i)
	})
	for _, attrs := range info.ArgAttrs[min(len(args), len(info.ArgAttrs)):] {
		v.require(len(attrs) == 0, "there are attributes past the last argument")
	}
}

func (v *verifier) signatureAttrs(sig *ir.Type, own, result ir.Attrs, count int, param func(int) (*ir.Type, ir.Attrs)) {
	v.attrs(own, spec.OnFunction, nil)
	v.attrs(result, spec.OnResult, sig.Elem)
	var seen [len(unique)]bool
	for i := range count {
		t, attrs := param(i)
		if len(attrs) == 0 {
			continue
		}
		v.attrs(attrs, spec.OnParam, t)
		for k, kind := range unique {
			if attrs.Has(kind) {
				v.require(!seen[k], "only one parameter can be %s", kind)
				seen[k] = true
			}
		}
		v.require(!attrs.Has(ir.AttrSRet) || i < min(2, len(sig.Fields)), "sret is only for the first two fixed parameters")
		v.require(!attrs.Has(ir.AttrReturned) || ir.SameShape(t, sig.Elem) || t.IsVector() && v.layout.CanCast(ir.BitCast, t, sig.Elem),
			"a returned parameter must have the result's type")
	}
	if size := own.Find(ir.AttrAllocSize); size != nil {
		for _, i := range size.Ints {
			v.require(i < uint64(len(sig.Fields)) && sig.Fields[i].IsInt(), "allocsize must name integer parameters")
		}
	}
}

// attrs checks the attributes of one place; t is the type of the value there, if any.
func (v *verifier) attrs(list ir.Attrs, place spec.Place, t *ir.Type) {
	for i := range list {
		if a := &list[i]; !a.Quoted {
			described, _ := spec.Attr(a.Kind)
			if described.Place&place == 0 || a.Kind == ir.AttrAlign && t == nil {
				v.fail("the attribute %s cannot stand there", a.Kind)
			}
			if t != nil && !describes(described.Subject, t) {
				v.fail("the attribute %s does not apply to %v", a.Kind, t)
			}
			v.attrArguments(a, described.Form, t)
		}
	}
	if len(list) < 2 {
		return
	}
	v.atMostOne(list, exclusive)
	if t != nil {
		v.atMostOne(list, exclusiveOnValues)
	}
}

func (v *verifier) atMostOne(list ir.Attrs, sets [][]ir.AttrKind) {
	for _, set := range sets {
		if first := slices.IndexFunc(set, list.Has); first >= 0 {
			if second := slices.IndexFunc(set[first+1:], list.Has); second >= 0 {
				v.fail("the attributes %s and %s exclude each other", set[first], set[first+1+second])
			}
		}
	}
}

func describes(subject spec.Subject, t *ir.Type) bool {
	switch subject {
	case spec.Integer:
		return t.IsInt()
	case spec.Integers:
		return t.Scalar().IsInt()
	case spec.Pointer:
		return t.IsPointer()
	case spec.Pointers:
		return t.Scalar().IsPointer()
	case spec.Floats:
		return isFloats(t)
	}
	return !t.IsVoid()
}

func (v *verifier) attrArguments(a *ir.Attr, form spec.Form, t *ir.Type) {
	ok := true
	switch form {
	case spec.Align:
		ok = len(a.Ints) == 1 && a.Ints[0] != 0 && a.Ints[0]&(a.Ints[0]-1) == 0
	case spec.Ints:
		ok = len(a.Ints) > 0 && (a.Ints[0] != 0 || a.Kind == ir.AttrAllocSize)
		if a.Kind == ir.AttrVScaleRange && len(a.Ints) > 1 {
			ok = ok && (a.Ints[1] == 0 || a.Ints[1] >= a.Ints[0])
		}
	case spec.Type:
		ok = a.Type != nil && (a.Kind == ir.AttrElementType || a.Kind == ir.AttrSRet || v.factsOf(a.Type).sized)
	case spec.Range:
		ok = len(a.Ranges) == 1
		for _, r := range a.Ranges {
			ok = ok && r.Lo.Width() == t.Scalar().Bits && r.Hi.Width() == r.Lo.Width() && (!r.Lo.Eq(r.Hi) || r.Lo.IsZero())
		}
	case spec.Ranges:
		ok = len(a.Ranges) > 0
		for i, r := range a.Ranges {
			ok = ok && r.Lo.Int64() < r.Hi.Int64() && (i == 0 || a.Ranges[i-1].Hi.Int64() < r.Lo.Int64())
		}
	case spec.Classes:
		ok = a.Classes != 0 && a.Classes <= ir.AnyClass
	}
	if !ok {
		v.printable = false
		v.fail("the attribute %s has an invalid argument", a.Kind)
	}
}
