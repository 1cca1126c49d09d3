package encode

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/smt/internal/term"
)

// lane is one scalar, or one byte of memory.
type lane struct {
	// bits is the integer, the float's encoding, or the pointer's address.
	bits, poison expr
	// alt is, for a float, the same number without regard to which NaN, which
	// keeps that choice out of later arithmetic; nil means bits. For a pointer
	// it is the offset from its object's origin.
	alt expr
	// obj and tags are the provenance of a pointer or a byte: its object, and
	// the parameters that it is based on.
	obj, tags expr
}

// value is the lanes of a vector, array or struct in order, or one scalar.
type value []lane

func (l lane) number() expr {
	if l.alt != nil {
		return l.alt
	}
	return l.bits
}

// apply returns l with f applied to each of its terms.
func (l lane) apply(f func(expr) expr) lane {
	for _, t := range []*expr{&l.bits, &l.poison, &l.alt, &l.obj, &l.tags} {
		if *t != nil {
			*t = f(*t)
		}
	}
	return l
}

// taint returns l, made poison where when holds.
func (l lane) taint(when expr) lane {
	l.poison = l.poison.Or(when)
	return l
}

// choose returns x where c holds, and y elsewhere.
func choose(c expr, x, y lane) lane {
	l := lane{bits: c.Ite(x.bits, y.bits), poison: c.Ite(x.poison, y.poison)}
	if x.alt != nil || y.alt != nil {
		l.alt = c.Ite(x.number(), y.number())
	}
	if x.obj != nil {
		l.obj, l.tags = c.Ite(x.obj, y.obj), c.Ite(x.tags, y.tags)
	}
	return l
}

func chooseValue(c expr, x, y value) value {
	if slices.Equal(x, y) {
		return x
	}
	return build(len(x), func(i int) lane { return choose(c, x[i], y[i]) })
}

func build(n int, f func(i int) lane) value {
	v := make(value, n)
	for i := range v {
		v[i] = f(i)
	}
	return v
}

func (w *world) plain(bits expr) lane { return lane{bits: bits, poison: w.False} }

// members returns the number of fields, elements or lanes of t.
func (w *world) members(t *ir.Type) int {
	if !t.IsVector() {
		return t.Members()
	}
	if t.Scalable && w.VScale == 0 {
		panic(abort{ErrScalable})
	}
	return t.Lanes(w.VScale)
}

// laneTypes returns the scalar type of each lane of t.
func (w *world) laneTypes(t *ir.Type) []*ir.Type {
	switch {
	case t.IsVoid():
		return nil
	case !t.IsVector() && !t.IsAggregate():
		w.width(t)
		return []*ir.Type{t}
	}
	var types []*ir.Type
	for i := range w.members(t) {
		w.spend()
		if types = append(types, w.laneTypes(t.Member(i))...); len(types) > mostLanes {
			panic(abort{ErrTooLarge})
		}
	}
	return types
}

// fill returns a value of type t with each lane made by f.
func (w *world) fill(t *ir.Type, f func(*ir.Type) lane) value {
	types := w.laneTypes(t)
	return build(len(types), func(i int) lane { return f(types[i]) })
}

// width returns the number of bits in a scalar type.
func (w *world) width(t *ir.Type) int {
	switch {
	case t.IsPointer():
		return w.layout.PointerBits(t.AddrSpace)
	case t.IsFloat():
		return format(t).Width()
	case t.IsInt() && t.Bits <= widestInt:
		return t.Bits
	}
	panic(unsupported("type %v", t))
}

func format(t *ir.Type) term.Format {
	if f, ok := t.Float(); ok && t.Kind != ir.SmallFloatKind {
		return term.FormatOf(f)
	}
	panic(unsupported("type %v", t))
}

// size returns the distance between the elements of an array of t.
func (w *world) size(t *ir.Type) uint64 {
	if w.VScale == 0 && t.Contains(func(t *ir.Type) bool { return t.Scalable }) {
		panic(abort{ErrScalable})
	}
	return w.layout.AllocSize(t)
}

// fromBits returns the scalar of type t with that encoding; a pointer is to no
// object.
func (w *world) fromBits(t *ir.Type, bits expr) lane {
	l := w.plain(bits)
	if t.IsPointer() {
		l.obj, l.tags, l.alt = w.noObject(), w.Zero(w.tagBits), bits.Trunc(w.layout.IndexBits(t.AddrSpace))
	}
	return l
}

func (w *world) poisonLane(t *ir.Type) lane { return w.fromBits(t, w.Zero(w.width(t))).taint(w.True) }

// constant evaluates a constant or a symbol.
func (r *run) constant(v ir.Value) value {
	c, ok := v.(*ir.Const)
	if !ok {
		return value{r.address(v)}
	}
	switch c.Kind {
	case ir.IntConst, ir.FloatConst:
		r.width(c.Ty)
		return value{r.plain(r.Const(c.Bits))}
	case ir.ZeroConst:
		return r.fill(c.Ty, func(t *ir.Type) lane {
			if t.IsPointer() {
				return r.fromAddress(t, r.plain(r.Zero(r.width(t))))
			}
			return r.plain(r.Zero(r.width(t)))
		})
	case ir.UndefConst:
		return r.fill(c.Ty, r.undef)
	case ir.PoisonConst:
		return r.fill(c.Ty, r.poisonLane)
	case ir.AggregateConst, ir.SplatConst, ir.StringConst:
		all := make(value, 0, len(r.laneTypes(c.Ty)))
		for i := range r.members(c.Ty) {
			all = append(all, r.constant(c.Member(i))...)
		}
		return all
	case ir.ExprConst:
		args := make([]value, len(c.Expr.Args()))
		for i, a := range c.Expr.Args() {
			args[i] = r.constant(a)
		}
		return r.compute(c.Expr, args)
	}
	panic(unsupported("blockaddress, dso_local_equivalent, no_cfi or ptrauth"))
}

// pack returns the bits of lanes as one integer, the way bitcast and memory
// see them.
func (w *world) pack(v value, field func(lane) expr) expr {
	var all expr
	for i := range v {
		if w.layout.BigEndian {
			i = len(v) - 1 - i
		}
		if all == nil {
			all = field(v[i])
		} else {
			all = field(v[i]).Concat(all)
		}
	}
	return all
}

// recut reads the first total bits of v, from the least significant, as lanes
// of another width. A lane is poison if one that it overlaps is.
func (w *world) recut(v value, total, width int) value {
	all := w.pack(v, func(l lane) expr { return l.bits })
	old := v[0].bits.Width()
	n := total / width
	position := func(i, count int) int {
		if w.layout.BigEndian {
			return count - 1 - i
		}
		return i
	}
	return build(n, func(i int) lane {
		w.spend()
		low := position(i, n) * width
		l := w.plain(all.Extract(low, width))
		for j := low / old; j*old < low+width; j++ {
			l = l.taint(v[position(j, len(v))].poison)
		}
		return l
	})
}
