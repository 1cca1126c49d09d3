package encode

import (
	"slices"

	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
)

// heap models malloc, calloc and free. It reports false for any other call.
func (r *run) heap(s *site) (value, bool) {
	const mallocAlign = 16
	l, builtin := meaning.Builtin(s.in, s.fn)
	if !builtin || l.Treatment != meaning.Linked || !slices.Contains([]string{"malloc", "calloc", "free"}, l.Name) {
		return nil, false
	}
	if l.Name == "free" {
		r.free(s)
		return nil, true
	}
	r.approximate(r.True, "malloc and calloc do not fail")
	count, result := r.Int(64, 1), s.fn.Result()
	if l.Name == "calloc" {
		count = r.defined(s.args[1][0]).bits
	}
	size := r.allocationSize(count, r.defined(s.args[0][0]).bits, result)
	p := r.allocate(result, size, mallocAlign, heapObject, s.in)
	if l.Name == "calloc" {
		r.overwrite(r.placeOf(p), size, func(expr) lane { return r.dataByte(r.plain(r.Zero(8))) })
	}
	return value{p}, true
}

func (r *run) free(s *site) {
	p, t := r.defined(s.args[0][0]), s.in.Arg(0).Type()
	r.loose = true
	r.when(p.bits.Is(0).Not(), func() {
		p = r.resolve(p, t)
		r.hiddenEffect()
		start := r.property(p.obj,
			func(o *object) expr { return p.alt.Is(0).And(r.Bool(o.kind == heapObject)) },
			func(obj expr) expr {
				low, _ := r.extent(obj, t, false)
				return r.All(obj.Is(0).Not(), p.alt.Eq(low), r.Apply("heap", 1, obj))
			})
		r.forbid(start.Not().Or(r.flag(r.dead, p.obj)))
		r.checkAccess(p, r.Zero(p.alt.Width()), ir.Write)
		r.forbid(r.Bool(r.entry.Attrs.Has(ir.AttrNoFree)).And(isLocal(p.obj).Not()).Or(r.basedOn(p, isNoFree)))
		r.forbid(r.Bool(s.attrs.Has(ir.AttrNoFree) || s.params[0].Has(ir.AttrNoFree) || s.attrs.Effects().Arg&allowed(s.params[0])&ir.Write == 0))
		r.dead, r.freed = r.mark(r.dead, p.obj, r.True), append(r.freed, p.obj)
	})
}

// release lets an event free objects, and end the lifetimes of allocas where a
// callee can. Whether that counts as writing to them is not settled, so a proof
// must allow for any, and a counterexample uses only those that the call may write.
func (r *run) release(index expr, writes func(obj expr) expr) {
	during := r.state
	if writes == nil {
		writes = func(expr) expr { return r.False }
	}
	r.dead = r.change(r.dead, func(at place) expr {
		can := r.property(at.obj, func(o *object) expr {
			if o.kind == heapObject {
				return r.flag(during.escaped, o.id).Or(writes(o.id))
			}
			return r.Bool(o.hasLifetime && r.Release < meaning.MarkersNeedAllocas).And(writes(o.id))
		}, func(expr) expr { return r.True })
		// LLVM takes a dereferenceable argument to stay so throughout the call.
		for _, a := range r.args {
			if attrs := r.source.Params[a.param].Attrs; attrs.Has(ir.AttrDereferenceable) || attrs.Has(ir.AttrDereferenceableOrNull) || attrs.Has(ir.AttrSRet) {
				can = can.And(at.obj.Ne(a.obj))
			}
		}
		frees := can.And(r.Apply("frees", 1, index.Concat(at.obj)))
		if when := r.All(frees, writes(at.obj), during.reach); !when.IsFalse() {
			r.releases = append(r.releases, question{event: index, when: when, at: at})
		}
		return frees
	}, func(place) lane { return r.plain(r.True) })
}

// checkAllocation holds an allocator to a new object, of the alignment and size that it was asked for.
func (r *run) checkAllocation(s *site, result value) {
	if !s.in.Type().IsPointer() {
		return
	}
	p := r.readAs(0, result[0])
	made := p.poison.Or(p.bits.Is(0)).Not()
	if s.attrs.Has(ir.AttrAllocSize) || slices.ContainsFunc(s.params, func(a ir.Attrs) bool { return a.Has(ir.AttrAllocAlign) }) {
		r.forbid(p.poison.Not().And(r.readAs(-1, result[0]).bits.Ne(p.bits)))
	}
	if s.ret.Has(ir.AttrNoAlias) {
		old := r.property(p.obj, func(*object) expr { return r.True }, func(expr) expr { return r.False })
		for _, a := range r.args {
			if a.obj != nil {
				old = old.Or(a.obj.Eq(p.obj))
			}
		}
		r.forbid(r.All(made, p.obj.Is(0).Not(), old))
	}
	for i, attrs := range s.params {
		if align := s.args[i]; attrs.Has(ir.AttrAllocAlign) && align[0].bits.IsConst() && align[0].bits.Value().IsPowerOfTwo() {
			r.forbid(r.All(made, align[0].poison.Not(), misaligned(p, align[0].bits.Value().Clamp(1<<32))))
		}
	}
	if a := s.attrs.Find(ir.AttrAllocSize); a != nil && len(a.Ints) == 1 && a.Ints[0] < uint64(len(s.args)) {
		if size := s.args[a.Ints[0]][0]; size.bits.IsConst() && !size.bits.Value().IsZero() {
			r.forbid(r.All(made, size.poison.Not(), r.dereferenceable(p, s.in.Type(), size.bits).Not()))
		}
	}
}
