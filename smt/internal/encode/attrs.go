package encode

import (
	"cmp"

	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

func inRanges(x expr, ranges []num.Range) expr {
	b := x.Builder()
	in := b.False
	for _, g := range ranges {
		in = in.Or(x.Sub(b.Const(g.Lo)).Ult(b.Const(g.Hi.Sub(g.Lo))))
	}
	return in
}

// violates returns whether a lane breaks one of the attributes that make poison.
func (r *run) violates(attrs ir.Attrs, t *ir.Type, l lane) expr {
	bad := r.False
	for _, a := range attrs {
		switch {
		case a.Quoted:
		case a.Kind == ir.AttrRange:
			bad = bad.Or(inRanges(l.bits, a.Ranges).Not())
		case a.Kind == ir.AttrNoFPClass:
			r.needCanonical(t, l)
			bad = bad.Or(inClass(format(t), l, a.Classes))
		case a.Kind == ir.AttrNonNull:
			if r.objects[l.obj] == nil || t.AddrSpace != 0 || !l.alt.Is(0).IsTrue() {
				bad = bad.Or(r.addressOf(l).Is(0))
			}
		case a.Kind == ir.AttrAlign:
			bad = bad.Or(misaligned(l, a.Ints[0]))
		}
	}
	return bad
}

// constrain applies the attributes that speak of a value itself.
func (r *run) constrain(attrs ir.Attrs, t *ir.Type, v value) value {
	if len(attrs) == 0 || len(v) == 0 {
		return v
	}
	types := r.laneTypes(t)
	return build(len(v), func(i int) lane {
		l := v[i].taint(r.violates(attrs, types[i], v[i]))
		for _, a := range attrs {
			switch {
			case a.Quoted:
			case a.Kind == ir.AttrNoUndef:
				l = r.defined(l)
			case a.Kind == ir.AttrDereferenceable:
				l = r.defined(l)
				r.forbid(r.dereferenceable(l, types[i], r.Uint(64, a.Ints[0])).Not())
			case (a.Kind == ir.AttrSRet || a.Kind == ir.AttrByRef) && a.Type != nil && a.Type.Sized() && r.size(a.Type) > 0:
				l = r.defined(l)
				r.forbid(r.dereferenceable(l, types[i], r.Uint(64, r.layout.StoreSize(a.Type))).Not())
				r.forbid(r.Bool(a.Kind == ir.AttrSRet).And(misaligned(l, cmp.Or(attrs.Int(ir.AttrAlign), r.layout.Align(a.Type)))))
			case a.Kind == ir.AttrDereferenceableOrNull:
				l = r.defined(l)
				r.forbid(l.bits.Is(0).Or(r.dereferenceable(l, types[i], r.Uint(64, a.Ints[0]))).Not())
			}
		}
		return l
	})
}

// receive applies a parameter's attributes on entry.
func (r *run) receive(p *ir.Param, v value) value {
	attrs := p.Attrs
	if len(r.stack) == 1 && attrs.Has(ir.AttrByVal) {
		attrs = attrs.Without(ir.AttrAlign) // the entry function sees only the copy
	}
	v = r.constrain(attrs, p.Type(), v)
	if copied := attrs.Find(ir.AttrByVal); copied != nil {
		return value{r.copyArgument(v[0], p, copied.Type)}
	}
	if attrs.Has(ir.AttrWritable) {
		r.storeOnEntry(attrs, p.Type(), v[0])
	}
	return v
}

// storeOnEntry counts the dereferenceable bytes behind a writable argument as stored.
func (r *run) storeOnEntry(attrs ir.Attrs, t *ir.Type, p lane) {
	size := max(attrs.Int(ir.AttrDereferenceable), attrs.Int(ir.AttrDereferenceableOrNull))
	if result := attrs.Find(ir.AttrSRet); result != nil && result.Type.Sized() {
		size = max(size, r.layout.StoreSize(result.Type))
	}
	r.when(r.Bool(size > 0).And(p.bits.Is(0).Not()), func() {
		p = r.resolve(p, t)
		r.forbid(r.writable(p.obj).Not())
		r.granted = append(r.granted, access{reach: r.reach, escaped: r.False, size: r.Uint(r.keyBits, size), at: r.placeOf(p), writes: true})
	})
}

// deliver applies the current function's attributes to what it returns.
func (r *run) deliver(v value) value {
	f := r.frame()
	r.forbid(r.Bool(f.fn.Attrs.Has(ir.AttrNoReturn)))
	for i, p := range f.fn.Params {
		if p.Attrs.Has(ir.AttrReturned) {
			r.checkReturned(r.bitcast(p.Type(), f.fn.Result(), f.args[i]), v)
		}
	}
	v = r.constrain(f.fn.RetAttrs, f.fn.Result(), v)
	if f.fn.Attrs.Has(ir.AttrNoCreateUndefOrPoison) {
		v = r.noNewPoison(f.args, v)
	}
	if f.fn.RetAttrs.Has(ir.AttrDereferenceable) || f.fn.RetAttrs.Has(ir.AttrDereferenceableOrNull) {
		r.forbid(r.madeSince(f.firstLocal, v[0].obj).And(r.isStack(v[0].obj)))
	}
	r.checkResult(v)
	if len(r.stack) == 1 {
		r.escapeAll(v)
	}
	return v
}

// checkReturned makes it undefined behaviour to return another value than the
// argument. Poison in its place is a doubtful case, and held against the target only.
func (r *run) checkReturned(arg, result value) {
	arg = each(arg, r.witnessed())
	for i, l := range each(result, r.witnessed()) {
		differs := l.poison.Ite(r.Bool(r.isTarget), l.bits.Ne(arg[i].bits))
		if l.obj != nil && r.isTarget {
			differs = differs.Or(r.sameProvenance(arg[i], l).Not())
		}
		r.loose = true
		r.forbid(arg[i].poison.Not().And(differs))
	}
}

// applyMetadata applies the attachments that speak of an instruction's result.
func (r *run) applyMetadata(in *ir.Instr, v value) value {
	attrs := meaning.MetadataAttrs(in)
	if r.Release < meaning.MetadataMakesPoison && len(attrs) > 0 {
		for i, t := range r.laneTypes(in.Type()) {
			r.forbid(r.violates(attrs, t, v[i]).And(v[i].poison.Not()))
		}
	}
	return r.constrain(attrs, in.Type(), v)
}
