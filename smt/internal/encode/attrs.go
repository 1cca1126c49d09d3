package encode

import (
	"cmp"
	"slices"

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
			bad = bad.Or(inClass(format(t), l, a.Classes))
		case a.Kind == ir.AttrNonNull:
			bad = bad.Or(l.bits.Is(0))
		case a.Kind == ir.AttrAlign && !attrs.Has(ir.AttrByVal):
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
	v = r.constrain(p.Attrs, p.Type(), v)
	for _, a := range p.Attrs {
		switch {
		case a.Quoted:
		case a.Kind == ir.AttrByVal:
			return value{r.copyArgument(v[0], p, a.Type)}
		case a.Kind == ir.AttrInAlloca || a.Kind == ir.AttrPreallocated || a.Kind == "swifterror":
			panic(unsupported("%s", a.Kind))
		case a.Kind == ir.AttrSRet && a.Type.Sized() && r.size(a.Type) > 0:
			valid := r.dereferenceable(v[0], p.Type(), r.Uint(64, r.layout.StoreSize(a.Type)))
			r.forbid(r.Any(v[0].poison, valid.Not(), misaligned(v[0], cmp.Or(p.Attrs.Int(ir.AttrAlign), r.layout.Align(a.Type)))))
		case a.Kind == ir.AttrWritable && p.Attrs.Has(ir.AttrDereferenceable):
			r.forbid(r.writable(r.resolve(v[0], p.Type()).obj).Not())
		}
	}
	return v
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
	if f.fn.RetAttrs.Has(ir.AttrDereferenceable) || f.fn.RetAttrs.Has(ir.AttrDereferenceableOrNull) {
		r.forbid(r.ownsObject(v[0].obj).And(r.isStack(v[0].obj)))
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
	for i, l := range result {
		differs := l.poison.Ite(r.Bool(r.isTarget), l.bits.Ne(arg[i].bits))
		if l.obj != nil && r.isTarget {
			differs = differs.Or(r.sameProvenance(arg[i], l).Not())
		}
		r.loose = true
		r.forbid(arg[i].poison.Not().And(differs))
	}
}

// noteMetadata accounts for attachments that promise what is not encoded.
func (r *run) noteMetadata(in *ir.Instr) {
	for _, m := range in.Metadata {
		switch m.Kind {
		case ir.MetaRange, ir.MetaNonNull, ir.MetaAlign, ir.MetaNoUndef, ir.MetaDereferenceable, ir.MetaDereferenceableOrNull:
		// A loop's promise to end is kept wherever it ends within the bound.
		case ir.MetaDebug, ir.MetaProfile, ir.MetaLoop, "DIAssignID", "annotation", "srcloc", "nontemporal",
			"unpredictable", "irr_loop", "nosanitize", "pcsections", "make.implicit", "heapallocsite", "memprof", "callsite":
		default:
			r.unchecked(r.True, "!"+string(m.Kind))
		}
	}
}

// applyMetadata applies the attachments that speak of an instruction's result.
func (r *run) applyMetadata(in *ir.Instr, v value) value {
	const poisonSince = 16
	var attrs ir.Attrs
	for _, m := range in.Metadata {
		var ints []num.Int
		for i := range m.Node.Fields {
			if bits, ok := ir.BitsOf(m.Node.ValueAt(i)); ok {
				ints = append(ints, bits)
			}
		}
		a := ir.Attr{Kind: ir.AttrKind(m.Kind)}
		switch m.Kind {
		case ir.MetaRange:
			for ends := range slices.Chunk(ints, 2) {
				a.Ranges = append(a.Ranges, num.Range{Lo: ends[0], Hi: ends[1]})
			}
		case ir.MetaAlign, ir.MetaDereferenceable, ir.MetaDereferenceableOrNull:
			a.Ints = []uint64{ints[0].Uint64()}
		case ir.MetaNonNull, ir.MetaNoUndef:
		default:
			continue
		}
		attrs = append(attrs, a)
	}
	if r.Release < poisonSince && len(attrs) > 0 {
		for i, t := range r.laneTypes(in.Type()) {
			r.forbid(r.violates(attrs, t, v[i]).And(v[i].poison.Not()))
		}
	}
	return r.constrain(attrs, in.Type(), v)
}

// isAdvice reports whether an attribute only steers code generation, and says
// nothing of what the program does.
func isAdvice(a ir.Attr) bool {
	if a.Quoted {
		return a.Text != "true" || !slices.Contains([]ir.AttrKind{
			"unsafe-fp-math", "no-nans-fp-math", "no-infs-fp-math", "no-signed-zeros-fp-math", "approx-func-fp-math",
		}, a.Kind)
	}
	return slices.Contains([]ir.AttrKind{
		ir.AttrAlwaysInline, ir.AttrNoInline, ir.AttrOptNone, ir.AttrNoBuiltin, ir.AttrNoDuplicate, ir.AttrImmArg,
		ir.AttrElementType, "inlinehint", "cold", "hot", "minsize", "optsize", "optdebug", "uwtable", "ssp", "sspreq",
		"sspstrong", "safestack", "noredzone", "noimplicitfloat", "nonlazybind", "nomerge", "noprofile", "builtin",
		"alignstack", "nocf_check", "shadowcallstack", "speculative_load_hardening", "optforfuzzing", "sanitize_address",
		"sanitize_hwaddress", "sanitize_memory", "sanitize_thread", "sanitize_memtag", "nosanitize_coverage",
	}, a.Kind)
}

// isAboutValue reports whether constrain encodes all that an attribute means.
func isAboutValue(a ir.Attr) bool {
	return slices.Contains([]ir.AttrKind{
		ir.AttrRange, ir.AttrNoFPClass, ir.AttrNonNull, ir.AttrAlign, ir.AttrNoUndef,
		ir.AttrDereferenceable, ir.AttrDereferenceableOrNull,
	}, a.Kind)
}

// convention returns the attributes that say how a value is passed, as text.
func (w *world) convention(attrs ir.Attrs) (text string) {
	for _, kind := range conventions {
		if a := attrs.Find(kind); a != nil {
			text += " " + string(kind)
			if kind == ir.AttrByVal {
				text += w.Uint(64, w.size(a.Type)).Value().String()
			}
		}
	}
	return text
}

var conventions = []ir.AttrKind{
	ir.AttrSignExt, ir.AttrZeroExt, ir.AttrInReg, ir.AttrByVal, ir.AttrSRet, "noext", "nest", "swiftself", "swiftasync",
}
