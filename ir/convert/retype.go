package convert

import (
	"slices"
	"strings"

	"github.com/irrefute/irrefute/ir"
)

// A retyper gives every pointer the release's style. Towards typed pointers it
// keeps the pointees that are there, and chooses the others by how each
// pointer is made or used, as a front end would have: old optimizers look
// through few casts. A pointer in memory, or with nothing to go by, is an i8*.
type retyper struct {
	*converter
	types   map[*ir.Type]*ir.Type
	oldSigs map[*ir.Function]*ir.Type
	casts   map[cast]*ir.Instr
}

func (c *converter) retype() {
	r := &retyper{c, map[*ir.Type]*ir.Type{}, map[*ir.Function]*ir.Type{}, map[cast]*ir.Instr{}}
	m := c.module
	old := slices.Clone(m.Types)
	for i, t := range old { // first the names, so that long chains of them cost no stack
		m.Types[i] = r.rename(t)
	}
	for _, t := range old {
		r.fillBody(t)
	}
	for s := range m.Symbols() {
		r.symbolType(s)
	}
	for s := range m.Symbols() {
		r.symbolOperands(s)
	}
	for in := range c.instrs {
		r.result(in)
	}
	for in := range c.instrs {
		r.operands(in)
	}
	c.eachMetadataValue(func(m *ir.ValueMetadata) { m.Set(r.value(m.Value())) })
	m.UseOrders = nil
}

func (c *converter) pointerTo(pointee *ir.Type, space int) *ir.Type {
	if !c.release.TypedPointers() {
		pointee = nil
	}
	return ir.TypedPointer(pointee, space)
}

// pointingAt returns the pointer type, or vector of them, that is like t but for its pointee.
func (r *retyper) pointingAt(t, pointee *ir.Type) *ir.Type {
	return t.WithScalar(r.pointerTo(pointee, t.Scalar().AddrSpace))
}

// isOpen reports whether a value of type t is a pointer whose pointee is still to be chosen.
func (r *retyper) isOpen(t *ir.Type) bool {
	return t.Scalar().IsPointer() && t.Scalar().Elem == nil && r.release.TypedPointers()
}

// rename makes the struct that stands for t, since other modules share t itself.
func (r *retyper) rename(t *ir.Type) *ir.Type {
	renamed := ir.NamedStruct(t.Name)
	r.types[t], r.types[renamed] = renamed, renamed
	return renamed
}

func (r *retyper) fillBody(t *ir.Type) {
	if !t.Opaque {
		r.types[t].SetBody(t.Packed, r.typeList(t.Fields)...)
	}
}

func (r *retyper) typeList(types []*ir.Type) []*ir.Type {
	list := make([]*ir.Type, len(types))
	for i, t := range types {
		list[i] = r.typ(t)
	}
	return list
}

// typ returns t in the release's style. It leaves its own results as they are.
func (r *retyper) typ(t *ir.Type) *ir.Type {
	if t.Kind < ir.PointerKind || t.Kind > ir.FuncKind {
		return t
	}
	result, known := r.types[t]
	switch {
	case known:
		return result
	case t.Named:
		result = r.rename(t)
		r.fillBody(t)
	case t.IsPointer() && t.Elem == nil:
		result = r.pointerTo(ir.I8, t.AddrSpace)
	case t.IsPointer():
		result = r.pointerTo(r.typ(t.Elem), t.AddrSpace)
	case t.IsVector():
		result = t.WithScalar(r.typ(t.Elem))
	case t.Kind == ir.ArrayKind:
		result = ir.Array(t.Len, r.typ(t.Elem))
	case t.Kind == ir.FuncKind:
		result = signature(r.typ(t.Elem), r.typeList(t.Fields), t.Variadic)
	case t.Packed:
		result = ir.PackedStruct(r.typeList(t.Fields)...)
	default:
		result = ir.Struct(r.typeList(t.Fields)...)
	}
	r.types[t] = result
	return result
}

func signature(result *ir.Type, params []*ir.Type, variadic bool) *ir.Type {
	if variadic {
		return ir.VariadicFunc(result, params...)
	}
	return ir.Func(result, params...)
}

// typedAttrs converts the types in a list. It also returns the pointee that
// the list demands of its parameter, if any.
func (r *retyper) typedAttrs(list ir.Attrs) (_ ir.Attrs, pointee *ir.Type) {
	for _, a := range list {
		if a.Type != nil {
			a.Type = r.typ(a.Type)
			list, pointee = list.With(a), a.Type
		}
	}
	return list, pointee
}

func (r *retyper) symbolType(s ir.Symbol) {
	var pointee *ir.Type
	switch s := s.(type) {
	case *ir.Global:
		s.ValueType = r.typ(s.ValueType)
		if isStructorList := s.Name == "llvm.global_ctors" || s.Name == "llvm.global_dtors"; isStructorList && s.Init != nil {
			entry := s.ValueType.Elem.Fields
			s.ValueType = ir.Array(s.ValueType.Len, ir.Struct(entry[0], r.pointingAt(entry[1], ir.Func(ir.Void)), entry[2]))
		}
		pointee = s.ValueType
	case *ir.Alias:
		s.ValueType = r.typ(s.ValueType)
		pointee = s.ValueType
	case *ir.Function:
		r.functionType(s)
		pointee = s.Sig
	}
	s.Info().Ty = r.pointingAt(s.Type(), pointee)
}

func (r *retyper) functionType(f *ir.Function) {
	r.oldSigs[f] = f.Sig
	f.Attrs, _ = r.typedAttrs(f.Attrs)
	id := f.Intrinsic()
	if r.symbol = f; (id == ir.NoIntrinsic || id.IsInterpreted()) && needsPointees(f.Name) && slices.ContainsFunc(f.Sig.Fields, r.isOpen) {
		r.lose("opaque pointers, and the pointee types of %s are not known", f.Name)
	}
	alignAt, former := id.FormerParam()
	for i, p := range f.Params {
		var pointee *ir.Type
		p.Attrs, pointee = r.typedAttrs(p.Attrs)
		switch {
		case pointee != nil, !r.isOpen(p.Type()):
		case former == ir.I32 && i == alignAt-1 && maskedData(id, f.Sig).IsVector():
			if pointee = r.typ(maskedData(id, f.Sig)); p.Type().IsVector() {
				pointee = pointee.Elem
			}
		case p.Attrs.Has("swifterror"):
			pointee = r.typ(ir.Ptr)
		default:
			pointee = r.usedAs(p, 2)
		}
		p.SetType(r.choose(p.Type(), pointee))
	}
	f.SetSignature(r.typ(f.Result()), f.Sig.Variadic, f.Params...)
}

// needsPointees reports whether an intrinsic is of a family in which a pointer
// must point to some other type than i8.
func needsPointees(name string) bool {
	name, isIntrinsic := strings.CutPrefix(name, "llvm.")
	return isIntrinsic && slices.ContainsFunc([]string{
		"gc", "experimental.gc.", "stackprotector", "masked.", "vp.", "experimental.vp.", "matrix.",
		"aarch64.", "arm.", "amdgcn.", "hexagon.", "nvvm.", "riscv.", "wasm.",
	}, func(family string) bool { return strings.HasPrefix(name, family) })
}

// choose converts t, giving it the pointee if there is one.
func (r *retyper) choose(t, pointee *ir.Type) *ir.Type {
	if pointee == nil {
		return r.typ(t)
	}
	return r.pointingAt(t, pointee)
}

// usedAs returns what the first access through the pointer v takes it to
// point to, looking through at most depth phis and selects; nil if there is none.
func (r *retyper) usedAs(v ir.Local, depth int) *ir.Type {
	const enough = 8 // uses to look at, so that the search stays small
	for _, use := range v.Uses()[:min(len(v.Uses()), enough)] {
		switch in := use.User; in.Op {
		case ir.Load, ir.Store, ir.AtomicRMW, ir.CmpXchg:
			if in.Pointer() == v {
				return r.typ(in.AccessType())
			}
		case ir.GetElementPtr:
			return r.typ(in.ElemType)
		case ir.Call, ir.Invoke:
			if in.Callee() == v {
				return r.typ(in.Call.Sig)
			}
		case ir.Phi, ir.Select, ir.Freeze:
			if depth == 0 {
				continue
			}
			if pointee := r.usedAs(in, depth-1); pointee != nil {
				return pointee
			}
		}
	}
	return nil
}

func (r *retyper) symbolOperands(s ir.Symbol) {
	for _, slot := range ir.Slots(s) {
		*slot = r.value(*slot)
	}
	switch s := s.(type) {
	case *ir.Global:
		if s.Init != nil {
			s.Init = r.constantAs(s.Init, s.ValueType)
		}
	case *ir.Alias:
		want := s.Ty
		if s.IFunc {
			want = r.pointingAt(s.Target.Type(), ir.Func(s.Ty))
		}
		s.Target = r.constantAs(s.Target, want)
	}
}

// value returns a constant with the type that it has by itself, and any other value as it is.
func (r *retyper) value(v ir.Value) ir.Value {
	k, ok := v.(*ir.Const)
	if !ok {
		return v
	}
	t := r.typ(k.Ty)
	switch k.Kind {
	case ir.ExprConst:
		expr := copyExpr(k, func(v ir.Value) ir.Value { return v })
		r.result(expr)
		r.operands(expr)
		if expr.Op == ir.BitCast && expr.Arg(0).Type() == expr.Type() {
			return expr.Arg(0)
		}
		return ir.ConstExpr(expr)
	case ir.AggregateConst, ir.SplatConst:
		return r.constantAs(withOperands(k, r.value), t)
	case ir.DSOLocalConst, ir.NoCFIConst:
		t = k.Elems[0].Type()
	}
	if t == k.Ty {
		return k
	}
	return &ir.Const{Kind: k.Kind, Ty: t, Elems: k.Elems}
}

// constantAs gives a converted constant or symbol a type of the same shape.
func (r *retyper) constantAs(v ir.Value, t *ir.Type) ir.Value {
	k, _ := v.(*ir.Const)
	switch {
	case k != nil && (k.Kind == ir.AggregateConst || k.Kind == ir.SplatConst):
		i := -1
		members := withOperands(k, func(member ir.Value) ir.Value {
			i++
			return r.constantAs(member, t.Member(i))
		})
		if members.Ty == t {
			return members
		}
		return &ir.Const{Kind: k.Kind, Ty: t, Elems: members.Elems}
	case v.Type() == t:
		return v
	case k == nil:
	case k.Kind == ir.ZeroConst || k.Kind == ir.UndefConst || k.Kind == ir.PoisonConst:
		return &ir.Const{Kind: k.Kind, Ty: t}
	case k.Kind == ir.ExprConst && k.Expr.Op == ir.IntToPtr:
		return ir.ConstExpr(ir.NewInstr(ir.IntToPtr, t, k.Expr.Arg(0)))
	}
	return ir.ConstExpr(ir.NewInstr(ir.BitCast, t, v))
}
