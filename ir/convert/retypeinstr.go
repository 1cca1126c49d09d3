package convert

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
)

// result converts in's own types and its constants. Its operands may not fit until operands has run.
func (r *retyper) result(in *ir.Instr) {
	for i, arg := range in.Args() {
		if k, ok := arg.(*ir.Const); ok {
			in.SetArg(i, r.value(k))
		}
	}
	if in.ElemType != nil {
		in.ElemType = r.typ(in.ElemType)
	}
	t := in.Type()
	var pointee *ir.Type
	switch {
	case in.Op == ir.Alloca:
		pointee = in.ElemType
	case in.Op == ir.GetElementPtr:
		pointee = in.IndexedType()
	case in.Op.IsCall():
		r.callType(in)
		t = in.Call.Sig.Elem
	case r.isOpen(t):
		pointee = r.pointeeOf(in)
	}
	in.SetType(r.choose(t, pointee))
}

// pointeeOf chooses what the result of in points to, or returns nil.
func (r *retyper) pointeeOf(in *ir.Instr) *ir.Type {
	switch in.Op {
	case ir.Load:
		if stored := in.Pointer().Type().Elem; stored != nil && ir.SameShape(stored, in.Type()) {
			return r.typ(stored).Scalar().Elem
		}
	case ir.ExtractValue, ir.AtomicRMW, ir.LandingPad:
		return nil
	case ir.AddrSpaceCast, ir.ExtractElement, ir.ShuffleVector, ir.Freeze:
		return r.typ(in.Arg(0).Type()).Scalar().Elem
	case ir.Phi:
		// The result of an invoke cannot be cast on the edge that carries it here.
		if i := slices.IndexFunc(in.Args(), isTerminator); i >= 0 {
			return r.typ(in.Arg(i).Type()).Scalar().Elem
		}
	}
	if pointee := r.usedAs(in, 2); pointee != nil {
		return pointee
	}
	for _, arg := range in.Args() {
		if t := arg.Type().Scalar(); in.Op != ir.Load && t.IsPointer() && t.Elem != nil && !isLiteral(arg) {
			return r.typ(t.Elem)
		}
	}
	return nil
}

func isTerminator(v ir.Value) bool {
	in, ok := v.(*ir.Instr)
	return ok && in.Op.IsTerminator()
}

// isLiteral reports whether v can take any pointee without a cast.
func isLiteral(v ir.Value) bool {
	k, ok := v.(*ir.Const)
	return ok && len(k.Operands()) == 0
}

// callType gives a call its callee's signature, as far as its own attributes allow.
func (r *retyper) callType(in *ir.Instr) {
	info := in.Call
	sig := r.typ(info.Sig)
	callee, _ := in.Callee().(*ir.Function)
	if callee != nil && r.oldSigs[callee] == info.Sig {
		sig = callee.Sig
	}
	info.Attrs, _ = r.typedAttrs(info.Attrs)
	for i := range info.ArgAttrs {
		var pointee *ir.Type
		if info.ArgAttrs[i], pointee = r.typedAttrs(info.ArgAttrs[i]); pointee != nil && i < len(sig.Fields) {
			params := slices.Clone(sig.Fields)
			params[i] = r.pointingAt(params[i], pointee)
			sig = signature(sig.Elem, params, sig.Variadic)
		}
	}
	info.Sig = sig
	last := len(in.Args()) - 1
	if a, ok := in.Callee().(*ir.InlineAsm); ok {
		a = new(*a)
		a.Ty = r.pointerTo(sig, 0)
		in.SetArg(last, a)
	} else if callee != nil && callee.IsIntrinsic() && callee.Sig != sig && r.problems[callee] == "" { // which cannot be cast
		in.SetArg(last, r.declare(callee.Name, sig, callee.Ty.AddrSpace))
	}
}

// operands casts those operands of in that do not have the type that it needs.
func (r *retyper) operands(in *ir.Instr) {
	if !r.release.TypedPointers() {
		return
	}
	t := in.Type()
	switch in.Op {
	case ir.Ret:
		r.coerceAll(in, 0, in.Parent().Parent().Result())
	case ir.Phi, ir.Freeze:
		r.coerceAll(in, 0, t)
	case ir.Select:
		r.coerceAll(in, 1, t)
	case ir.ICmp:
		if isLiteral(in.Arg(0)) {
			r.coerceAll(in, 0, in.Arg(1).Type())
		} else {
			r.coerceAll(in, 1, in.Arg(0).Type())
		}
	case ir.ShuffleVector:
		r.coerceAll(in, 0, in.Arg(0).Type().WithScalar(t.Elem))
	case ir.ExtractElement:
		r.coerce(in, 0, in.Arg(0).Type().WithScalar(t))
	case ir.InsertElement:
		r.coerce(in, 0, t)
		r.coerce(in, 1, t.Elem)
	case ir.InsertValue:
		r.coerce(in, 1, in.IndexedType())
	case ir.GetElementPtr:
		r.pointAt(in, 0, in.ElemType)
	case ir.Load:
		r.pointAt(in, 0, t)
	case ir.Store:
		if stored := in.Pointer().Type().Elem; stored.IsPointer() && ir.SameShape(stored, in.AccessType()) {
			r.coerce(in, 0, stored)
		}
		r.pointAt(in, 1, in.AccessType())
	case ir.CmpXchg:
		r.coerceAll(in, 1, t.Fields[0])
		r.pointAt(in, 0, t.Fields[0])
	case ir.AtomicRMW:
		r.coerce(in, 1, t)
		r.pointAt(in, 0, t)
	case ir.Call, ir.Invoke, ir.CallBr:
		r.callOperands(in)
	}
}

func (r *retyper) callOperands(in *ir.Instr) {
	sig := in.Call.Sig
	for i := range in.CallArgs() {
		if i < len(sig.Fields) {
			r.coerce(in, i, sig.Fields[i])
		} else if _, pointee := r.typedAttrs(in.Call.Arg(i)); pointee != nil {
			r.pointAt(in, i, pointee)
		}
	}
	r.pointAt(in, len(in.Args())-1, sig)
}

func (r *retyper) pointAt(in *ir.Instr, i int, pointee *ir.Type) {
	if t := in.Arg(i).Type(); t.Scalar().Elem != pointee {
		r.coerce(in, i, r.pointingAt(t, pointee))
	}
}

func (r *retyper) coerceAll(in *ir.Instr, first int, t *ir.Type) {
	for i := first; i < len(in.Args()); i++ {
		r.coerce(in, i, t)
	}
}

// A cast is a local seen at another type.
type cast struct {
	value ir.Value
	to    *ir.Type
}

// coerce makes operand i have type t. A local is cast once for all its uses,
// just after its definition, if there is room there.
func (r *retyper) coerce(in *ir.Instr, i int, t *ir.Type) {
	v := in.Arg(i)
	if v.Type() == t {
		return
	}
	if ir.IsConstant(v) {
		in.SetArg(i, r.constantAs(v, t))
		return
	}
	if made := r.casts[cast{v, t}]; made != nil {
		in.SetArg(i, made)
		return
	}
	if at := afterDefinition(v); at != nil {
		r.casts[cast{v, t}] = ir.Before(at).Cast(ir.BitCast, v, t)
		in.SetArg(i, r.casts[cast{v, t}])
	} else if at := placeFor(in, i); at != v && !at.Op.IsPad() {
		setOperand(in, i, ir.Before(at).Cast(ir.BitCast, v, t))
	} else {
		r.lose("place for a cast on an edge of exception handling")
	}
}

// afterDefinition returns the first instruction that a use of the local v can stand before, or nil.
func afterDefinition(v ir.Value) *ir.Instr {
	if p, ok := v.(*ir.Param); ok {
		return p.Parent().Entry().First()
	}
	at := v.(*ir.Instr).Next()
	for at != nil && (at.Op == ir.Phi || at.Op.IsPad()) {
		at = at.Next()
	}
	return at
}
