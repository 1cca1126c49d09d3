// Package edit changes programs in ways that alter their meaning, for reducing
// and mutating them. It works in place on modules in the latest release's
// form. An edit may leave a module invalid: callers verify, and discard those.
package edit

import (
	"math/bits"
	"slices"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// Rescale replaces one integer type by another, or one float type by another,
// throughout the module. With relative set, a constant that is defined by the
// old width (its sign bit, the width less one) becomes the new width's.
func Rescale(m *ir.Module, from, to *ir.Type, relative bool) {
	r := &retyper{module: m, relative: relative, change: func(t *ir.Type) *ir.Type {
		if t.Scalar() == from {
			return t.WithScalar(to)
		}
		return t
	}}
	r.run()
}

// Relane gives every fixed vector of n lanes the lanes listed in keep instead,
// which may repeat. With scalar set, keep has one lane, and they become scalars.
func Relane(m *ir.Module, n int, keep []int, scalar bool) {
	r := &retyper{module: m, lanes: n, keep: keep, change: func(t *ir.Type) *ir.Type {
		switch {
		case !t.IsVector() || t.Scalable || t.Len != n:
			return t
		case scalar:
			return t.Elem
		}
		return ir.Vector(len(keep), t.Elem)
	}}
	r.run()
}

type retyper struct {
	module   *ir.Module
	change   func(*ir.Type) *ir.Type // of a scalar or a vector
	relative bool
	lanes    int
	keep     []int
}

func (r *retyper) typ(t *ir.Type) *ir.Type {
	if t == nil || !t.Contains(func(part *ir.Type) bool { return r.change(part) != part }) {
		return t
	}
	var fields []*ir.Type
	for _, field := range t.Fields {
		fields = append(fields, r.typ(field))
	}
	switch {
	case t.Kind == ir.ArrayKind:
		return ir.Array(t.Len, r.typ(t.Elem))
	case t.Kind == ir.StructKind && t.Packed:
		return ir.PackedStruct(fields...)
	case t.Kind == ir.StructKind:
		return ir.Struct(fields...)
	case t.Kind == ir.FuncKind && t.Variadic:
		return ir.VariadicFunc(r.typ(t.Elem), fields...)
	case t.Kind == ir.FuncKind:
		return ir.Func(r.typ(t.Elem), fields...)
	}
	return r.change(t)
}

func (r *retyper) run() {
	for _, g := range r.module.Globals {
		g.ValueType, g.Init = r.typ(g.ValueType), r.constant(g.Init)
	}
	functions := slices.DeleteFunc(slices.Clone(r.module.Functions), (*ir.Function).IsIntrinsic)
	for _, f := range functions {
		for _, p := range f.Params {
			p.Attrs = r.attrs(p.Attrs, p.Type())
			p.SetType(r.typ(p.Type()))
		}
		f.RetAttrs = r.attrs(f.RetAttrs, f.Result())
		f.SetSignature(r.typ(f.Result()), f.Sig.Variadic, f.Params...)
		var reshaped []*ir.Instr
		for in := range f.Instrs() {
			if r.instr(in) {
				reshaped = append(reshaped, in)
			}
		}
		for _, in := range reshaped {
			repair(in)
		}
	}
}

func (r *retyper) attrs(attrs ir.Attrs, of *ir.Type) ir.Attrs {
	attrs = slices.Clone(attrs)
	for i := range attrs {
		attrs[i].Type = r.typ(attrs[i].Type)
		if to := r.typ(of).Scalar(); attrs[i].Kind == ir.AttrRange && to.IsInt() {
			limits := attrs[i].Ranges[0]
			attrs[i].Ranges = []num.Range{{Lo: r.integer(limits.Lo, to.Bits), Hi: r.integer(limits.Hi, to.Bits)}}
		}
	}
	return attrs
}

// instr retypes one instruction, and reports whether its opcode may no longer suit it.
func (r *retyper) instr(in *ir.Instr) bool {
	old := in.Type()
	r.laneOperands(in)
	id := in.Intrinsic()
	for i, arg := range in.Args() {
		if !isFixedOperand(in, id, i) {
			in.SetArg(i, r.constant(arg))
		}
	}
	in.SetType(r.typ(old))
	in.ElemType = r.typ(in.ElemType)
	if in.Type() != old {
		in.Metadata = in.Metadata.Without(ir.MetaRange)
	}
	if call := in.Call; call != nil {
		call.RetAttrs = r.attrs(call.RetAttrs, old)
		for i := range min(len(call.ArgAttrs), len(call.Sig.Fields)) {
			call.ArgAttrs[i] = r.attrs(call.ArgAttrs[i], call.Sig.Fields[i])
		}
		if id == ir.NoIntrinsic {
			call.Sig = r.typ(call.Sig)
		}
	}
	return id != ir.NoIntrinsic || in.Op.IsCast() || in.Op >= ir.ExtractElement && in.Op <= ir.ShuffleVector
}

// isFixedOperand reports whether an operand's type is dictated by the instruction.
func isFixedOperand(in *ir.Instr, id ir.Intrinsic, i int) bool {
	switch in.Op {
	case ir.GetElementPtr:
		return i > 0 && ir.IsConstant(in.Arg(i)) && !in.Arg(i).Type().IsVector()
	case ir.ExtractElement, ir.InsertElement:
		return i == len(in.Args())-1 && ir.IsConstant(in.Arg(i))
	}
	return id != ir.NoIntrinsic && id.IsImmediate(i)
}

// laneOperands makes lane numbers follow the lanes that are kept.
func (r *retyper) laneOperands(in *ir.Instr) {
	if r.keep == nil || in.Op < ir.ExtractElement || in.Op > ir.ShuffleVector {
		return
	}
	place := func(lane int) int {
		if at := slices.Index(r.keep, lane); at >= 0 {
			return at
		}
		return lane % len(r.keep)
	}
	// The operand may have been retyped already, so its old length is told by either.
	operand := in.Arg(0).Type()
	affected := !operand.IsVector() || operand.Len == r.lanes || operand.Len == len(r.keep)
	if in.Op != ir.ShuffleVector {
		last := len(in.Args()) - 1
		if lane, ok := ir.BitsOf(in.Arg(last)); ok && affected {
			in.SetArg(last, ir.ConstInt(in.Arg(last).Type(), int64(place(int(lane.Clamp(uint64(r.lanes)))))))
		}
		return
	}
	if len(in.Indices) == r.lanes {
		mask := make([]int, len(r.keep))
		for i, lane := range r.keep {
			mask[i] = in.Indices[lane]
		}
		in.Indices = mask
	}
	for i, lane := range in.Indices {
		if affected && lane != ir.PoisonLane {
			in.Indices[i] = lane/r.lanes*len(r.keep) + place(lane%r.lanes)
		}
	}
}

func (r *retyper) constant(v ir.Value) ir.Value {
	k, ok := v.(*ir.Const)
	if !ok || r.typ(k.Ty) == k.Ty {
		return v
	}
	to := r.typ(k.Ty)
	switch k.Kind {
	case ir.IntConst:
		return ir.ConstBits(to, r.integer(k.Bits, to.Bits))
	case ir.FloatConst:
		from, fromOK := k.Ty.Format()
		if format, ok := to.Format(); ok && fromOK {
			return ir.ConstBits(to, num.FromUint(to.Bits, format.Convert(from, k.Bits.Uint64())))
		}
	case ir.UndefConst, ir.PoisonConst:
		return &ir.Const{Kind: k.Kind, Ty: to}
	case ir.AggregateConst, ir.SplatConst, ir.StringConst:
		return r.aggregate(k, to)
	}
	return ir.Zero(to)
}

func (r *retyper) aggregate(k *ir.Const, to *ir.Type) ir.Value {
	member := func(i int) ir.Value {
		if k.Ty.IsVector() && r.keep != nil {
			i = r.keep[i]
		}
		return r.constant(k.Member(i))
	}
	switch {
	case k.Ty.IsVector() && !to.IsVector():
		return member(0)
	case k.Kind == ir.SplatConst:
		return ir.Splat(to, member(0))
	}
	members := make([]ir.Value, to.Members())
	for i := range members {
		members[i] = member(i)
	}
	return ir.Aggregate(to, members...)
}

func (r *retyper) integer(v num.Int, width int) num.Int {
	old := v.Width()
	if !r.relative || old < 4 {
		return v.SExt(width)
	}
	for delta := int64(-1); delta <= 1; delta++ {
		switch base := v.Sub(num.FromInt(old, delta)); {
		case base.IsMinSigned():
			return num.MinSigned(width).Add(num.FromInt(width, delta))
		case base.Eq(num.FromInt(old, int64(old))):
			return num.FromInt(width, int64(width)+delta)
		}
	}
	switch {
	case v.Eq(num.FromInt(old, int64(old/2))):
		return num.FromInt(width, int64(width/2))
	case old > 8 && v.Eq(num.FromInt(old, int64(bits.Len(uint(old-1))))):
		return num.FromInt(width, int64(bits.Len(uint(width-1))))
	}
	return v.SExt(width)
}
