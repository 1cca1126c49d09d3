package encode

import (
	"slices"

	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
)

func (r *run) intrinsic(in *ir.Instr, args []value) value {
	switch id := in.Intrinsic(); {
	case id == ir.NoIntrinsic:
		panic(unsupported("%s", in.CalledFunction().Name))
	case !id.IsPure():
		return r.effectfulIntrinsic(in, args)
	case id >= ir.SAddOverflow && id <= ir.UMulOverflow:
		return r.withOverflow(in, args)
	case id <= ir.UShlSat:
		return r.lanewise(in, args, scalar.integerIntrinsic)
	case id == ir.FrExp:
		return r.splitFloat(in, args)
	case id <= ir.Cos:
		return r.lanewise(in, args, scalar.floatIntrinsic)
	case id <= ir.ReduceFMaximum:
		return r.reduce(in, args)
	}
	return r.otherIntrinsic(in, args)
}

func (r *run) otherIntrinsic(in *ir.Instr, args []value) value {
	t := in.Type()
	switch in.Intrinsic() {
	case ir.VectorReverse:
		v := slices.Clone(args[0])
		slices.Reverse(v)
		return v
	case ir.VectorExtract:
		if first, ok := r.subvector(t, args[0], args[1][0]); ok {
			return args[0][first:][:r.members(t)]
		}
		return r.fill(t, r.poisonLane)
	case ir.VectorInsert:
		if first, ok := r.subvector(in.Arg(1).Type(), args[0], args[2][0]); ok {
			v := slices.Clone(args[0])
			copy(v[first:], args[1])
			return v
		}
		return r.fill(t, r.poisonLane)
	case ir.StepVector:
		return build(len(r.laneTypes(t)), func(i int) lane { return r.plain(r.Int(t.Elem.Bits, i)) })
	case ir.VScale:
		return value{{bits: r.vscale.ZExt(r.width(t)), poison: r.vscale.Fits(t.Bits, false).Not()}}
	case ir.PtrMask:
		return r.lanewise(in, args, scalar.maskPointer)
	case ir.Expect:
		return args[0]
	case ir.IsConstantValue:
		r.approximate(r.True, "llvm.is.constant may give either answer")
		return value{r.plain(r.pick("constant", 1, nil).Var)}
	}
	panic(unsupported("%v", in.Intrinsic()))
}

// subvector returns where a part of type t lies in whole, if it fits.
func (r *run) subvector(t *ir.Type, whole value, index lane) (first int, ok bool) {
	first = int(index.bits.Value().Clamp(mostLanes + 1))
	if t.Scalable {
		first *= r.VScale
	}
	return first, first+r.members(t) <= len(whole)
}

func (r *run) effectfulIntrinsic(in *ir.Instr, args []value) value {
	switch id := in.Intrinsic(); id {
	case ir.MemCpy, ir.MemCpyInline, ir.MemMove, ir.MemSet, ir.MemSetInline:
		r.transfer(in, args[0][0], args[1][0], args[2][0], args[3][0].bits.IsTrue())
	case ir.MaskedLoad, ir.MaskedGather, ir.MaskedStore, ir.MaskedScatter:
		return r.masked(in, args)
	case ir.LifetimeStart, ir.LifetimeEnd:
		r.lifetime(in, args[len(args)-1][0])
	case ir.StackSave:
		return value{r.allocate(in.Type(), r.Zero(64), 1, stackObject, nil)}
	case ir.StackRestore:
		mark := slices.Index(r.locals, r.objects[args[0][0].obj])
		if mark < 0 {
			panic(unsupported("llvm.stackrestore to an unknown point"))
		}
		r.popLocals(mark + 1)
	case ir.Assume:
		r.forbid(r.defined(args[0][0]).bits.Not())
		for i, bundle := range in.Call.Bundles {
			r.assume(bundle.Tag, in.BundleArgs(i))
		}
	case ir.Trap:
		r.hiddenEffect()
		r.forbid(r.Bool(in.Call.Attrs.Has(ir.AttrWillReturn)))
		r.emit(&event{name: id.String()})
		r.stop(r.True)
	case ir.SideEffect:
		r.hiddenEffect()
		r.emit(&event{name: id.String()})
	case ir.VAStart:
		r.startList(in, args[0][0])
	case ir.VACopy:
		r.storeCursor(args[0][0], in.Arg(0).Type(), r.load(args[1][0], in.Arg(1).Type(), ir.I8, 1)[0])
	case ir.VAEnd:
		r.approximate(r.True, listsAreOpaque)
	case ir.ScopeDecl:
		r.declareScopes(in)
	case ir.DoNothing:
	default:
		panic(unsupported("%v", id))
	}
	return nil
}

// assume applies an operand bundle of llvm.assume.
func (r *run) assume(tag string, operands []ir.Value) {
	kind := ir.AttrKind(tag)
	c := meaning.Construct{Kind: meaning.Assumption, Name: tag}
	switch {
	case !r.encodes(c):
		r.unchecked(r.True, c.String())
		return
	case meaning.Lookup(r.Release, c).Standing == meaning.Harmless:
		return
	}
	var args value
	for _, o := range operands {
		for _, l := range r.operand(o) {
			args = append(args, r.defined(l))
		}
	}
	switch kind {
	case "separate_storage":
		p, q := r.resolve(args[0], operands[0].Type()), r.resolve(args[1], operands[1].Type())
		r.loose = true
		r.forbid(p.obj.Is(0).Not().And(p.obj.Eq(q.obj)))
	case ir.AttrNonNull:
		r.forbid(r.addressOf(args[0]).Is(0))
	case ir.AttrDereferenceable:
		r.forbid(args[1].bits.Is(0).Or(r.dereferenceable(args[0], operands[0].Type(), args[1].bits)).Not())
	case ir.AttrAlign:
		address := args[0].bits
		if len(args) > 2 {
			address = address.Sub(args[2].bits.SExt(address.Width()))
		}
		align := args[1].bits.ZExt(address.Width())
		mask := align.Sub(align.Like(1))
		power := align.And(mask).Is(0).And(align.Is(0).Not())
		r.unchecked(power.Not(), "an alignment that is no power of two")
		r.forbid(power.And(address.And(mask).Is(0).Not()))
	}
}
