package encode

import (
	"fmt"
	"math/bits"

	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
)

const viaInteger = "a pointer made from an integer reaches whichever object lies there"

// fromAddress returns the pointer of type t that an integer stands for.
func (r *run) fromAddress(t *ir.Type, address lane) lane {
	p := r.fromBits(t, address.bits.ZExt(r.width(t))).taint(address.poison)
	p.obj = r.anyObject()
	return r.spotNull(p, t)
}

// spotNull takes the provenance from an integer zero, where null is no address.
func (r *run) spotNull(p lane, t *ir.Type) lane {
	if r.nullIsValid(t) {
		return p
	}
	p.obj = p.obj.Eq(r.anyObject()).And(p.bits.Is(0)).Ite(r.noObject(), p.obj)
	return p
}

// resolve gives a pointer that came from an integer the object that it points into.
func (r *run) resolve(p lane, t *ir.Type) lane {
	loose := p.obj.Eq(r.anyObject())
	if loose.IsFalse() {
		return p
	}
	r.approximate(loose, viaInteger)
	r.comparesAddresses = true
	address := p.bits.Trunc(p.alt.Width())
	found := p
	found.obj = r.Apply("owner", idBits-1, address).ZExt(idBits)
	for _, e := range r.extents {
		if e.space == t.AddrSpace && (e.owner == nil || e.owner == r) && (e.lasting || e.obj.IsConst()) {
			r.spend()
			found.obj = r.All(e.exists, e.low.Ule(address), address.Ult(e.high)).Ite(e.obj, found.obj)
		}
	}
	return choose(loose, r.locate(found, t), p)
}

func (s scalar) pointerCast() lane {
	p := s.args[0]
	switch s.in.Op {
	case ir.IntToPtr:
		return s.fromAddress(s.to, p)
	case ir.AddrSpaceCast:
		s.castsSpaces, s.loose = true, true
		p.bits = s.Apply(fmt.Sprint("cast", s.from.AddrSpace, ".", s.to.AddrSpace), s.width(s.to), p.bits)
		p.alt = p.alt.SExt(s.layout.IndexBits(s.to.AddrSpace))
		return choose(p.obj.Is(0).Or(p.obj.Eq(s.anyObject())), s.fromAddress(s.to, p), p)
	case ir.PtrToInt:
		s.escape(p)
	default:
		p.bits = p.bits.Trunc(s.layout.IndexBits(s.from.AddrSpace))
	}
	s.comparesAddresses = true
	s.checkCapture(p, ir.CaptureAddress, false)
	return s.plain(p.bits.ZExt(s.width(s.to)))
}

// addressOf returns the bits of a pointer that a comparison looks at.
func (w *world) addressOf(p lane) expr {
	if w.Release >= meaning.ComparesAddresses {
		return p.bits.Trunc(p.alt.Width())
	}
	return p.bits
}

// compareAddresses notes what a comparison of two pointers reveals.
func (r *run) compareAddresses(p, q lane) {
	shown := ir.CaptureAddress
	if p.bits.Is(0).IsTrue() || q.bits.Is(0).IsTrue() {
		shown = ir.CaptureAddressIsNull
	} else if p.obj != q.obj {
		r.comparesAddresses = true
	}
	r.checkCapture(p, shown, false)
	r.checkCapture(q, shown, false)
}

// advance moves a pointer by a number of bytes of the index width.
func advance(p lane, by expr) lane {
	index, width := by.Width(), p.bits.Width()
	low := p.bits.Extract(0, index).Add(by)
	if index < width {
		low = p.bits.Top(width - index).Concat(low)
	}
	p.bits, p.alt = low, p.alt.Add(by)
	return p
}

func (s scalar) maskPointer() lane {
	p, mask := s.args[0], s.args[1].bits
	address := p.bits.Extract(0, p.alt.Width())
	if mask.Width() != address.Width() && address.Width() != p.bits.Width() {
		panic(unsupported("llvm.ptrmask with a mask that is not of the index width"))
	}
	s.comparesAddresses = true
	return advance(p, address.And(mask.ZExt(address.Width())).Sub(address))
}

// offsets returns what each index of a getelementptr adds, and whether working
// that out breaks a promise not to wrap, with a sign and without.
func (s scalar) offsets(width int) (steps []expr, wrapsSigned, wrapsUnsigned expr) {
	t := s.in.ElemType
	wrapsSigned, wrapsUnsigned = s.False, s.False
	for i, l := range s.args[1:] {
		index := l.bits
		if i > 0 && t.Kind == ir.StructKind {
			s.size(t)
			field := int(index.Value().Uint64())
			steps, t = append(steps, s.Uint(width, s.layout.FieldOffset(t, field))), t.Fields[field]
			continue
		}
		if i > 0 {
			if t.IsVector() && s.layout.Bits(t.Elem) != 8*s.size(t.Elem) {
				panic(unsupported("getelementptr into a vector of padded elements"))
			}
			t = t.Elem
		}
		size, narrow := s.Uint(width, s.size(t)), index.SExt(width)
		steps = append(steps, narrow.Mul(size))
		wrapsSigned = s.Any(wrapsSigned, index.Fits(width, true).Not(), wraps(ir.Mul, narrow, size, true))
		wrapsUnsigned = s.Any(wrapsUnsigned, index.Fits(width, false).Not(), wraps(ir.Mul, narrow, size, false))
	}
	return steps, wrapsSigned, wrapsUnsigned
}

func (s scalar) elementPointer() lane {
	if s.in.InRange != nil {
		s.unchecked(s.True, "inrange")
	}
	p := s.args[0]
	width := p.alt.Width()
	steps, wrapsSigned, wrapsUnsigned := s.offsets(width)
	inBounds := s.in.Flags.Has(ir.InBounds)
	// Within an object no address wraps, so offsets can stand in for addresses.
	position, outside, obj := p.bits.Extract(0, width), s.False, p.obj
	if inBounds {
		resolved := s.resolve(p, s.to)
		position, obj, s.loose = resolved.alt, resolved.obj, true
		outside = s.within(obj, s.to, position, position).Not()
	}
	total := s.Zero(width)
	for _, step := range steps {
		next := position.Add(step)
		wrapsSigned = wrapsSigned.Or(wraps(ir.Add, total, step, true))
		wrapsUnsigned = s.Any(wrapsUnsigned, wraps(ir.Add, total, step, false), next.Ult(position))
		if inBounds {
			outside = outside.Or(s.within(obj, s.to, next, next).Not())
		} else {
			wrapsSigned = wrapsSigned.Or(next.Ult(position).Ne(step.Sign()))
		}
		position, total = next, total.Add(step)
	}
	if s.Release >= meaning.ZeroOffsetIsInBounds {
		still := s.True
		for _, index := range s.args[1:] {
			still = still.And(index.bits.Is(0))
		}
		outside = outside.And(still.Not())
	}
	return advance(p, total).taint(s.Any(outside,
		wrapsSigned.And(s.Bool(s.in.Flags.Has(ir.InBounds|ir.NUSW))), wrapsUnsigned.And(s.Bool(s.in.Flags.Has(ir.NUW)))))
}

func misaligned(p lane, align uint64) expr {
	low := min(bits.TrailingZeros64(max(align, 1)), p.bits.Width())
	if low == 0 {
		return p.bits.Builder().False
	}
	return p.bits.Trunc(low).Is(0).Not()
}

// inBounds returns whether size bytes from a resolved pointer lie in its object.
func (r *run) inBounds(p lane, t *ir.Type, size expr) expr {
	r.loose = true
	width := p.alt.Width()
	end := p.alt.Add(size.ZExt(width))
	return r.All(size.Fits(width, false), p.alt.Ule(end), r.within(p.obj, t, p.alt, end))
}

// dereferenceable returns whether size bytes, at least one, could be read.
func (r *run) dereferenceable(p lane, t *ir.Type, size expr) expr {
	p = r.resolve(p, t)
	return r.inBounds(p, t, size).And(r.flag(r.dead, p.obj).Implies(r.isStack(p.obj)))
}

func (r *run) isStack(obj expr) expr {
	return r.property(obj, func(o *object) expr { return r.Bool(o.kind == stackObject) }, func(expr) expr { return r.False })
}

func (r *run) writable(obj expr) expr {
	return r.property(obj,
		func(o *object) expr { return r.Bool(!r.isConstant(o)) },
		func(obj expr) expr { return r.Apply("constant", 1, obj).Not() })
}

// escape lets the outside reach a pointer's object from now on.
func (r *run) escape(p lane) {
	if p.obj == nil {
		return
	}
	r.leaked = r.leaked.Or(p.tags)
	for _, o := range r.known {
		o.shown = o.shown || o.merging && !p.obj.Eq(o.id).IsFalse()
	}
	if !isLocal(p.obj).IsFalse() {
		r.escaped = r.mark(r.escaped, p.obj, r.True)
	}
}

func (r *run) escapeAll(v value) {
	for _, l := range v {
		r.escape(l)
	}
}

// visible returns whether the outside can reach obj in state s.
func (r *run) visible(s state, obj expr) expr { return isLocal(obj).Implies(r.flag(s.escaped, obj)) }
