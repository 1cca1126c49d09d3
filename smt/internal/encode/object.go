package encode

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/smt/internal/term"
)

// An object's ID is 0 for none; then come the globals, and up to firstLocalID
// the foreign objects, which belong to the caller or to external code and are
// known only through uninterpreted functions. The last ID marks an address that
// was an integer, and may be used to reach any object.
const (
	idBits       = 16
	firstLocalID = 1 << (idBits - 1)
)

func (w *world) noObject() expr  { return w.Zero(idBits) }
func (w *world) anyObject() expr { return w.Ones(idBits) }

// In memory, anyObject marks data. The bytes of a pointer that was an integer have
// castByte, and those of one that is null plus an offset have bareByte.
func (w *world) castByte() expr { return w.Int(idBits, -2) }
func (w *world) bareByte() expr { return w.Int(idBits, -3) }

// isLocal returns whether a resolved pointer's object was made by the run.
func isLocal(obj expr) expr { return obj.Sign() }

type objectKind uint8

const (
	globalObject objectKind = iota
	stackObject
	heapObject
)

// object is a global or something that a run allocated. Offsets into it start
// at zero, whereas those into a foreign object are plain addresses.
type object struct {
	kind           objectKind
	name           string
	id, base, size expr
	align          uint64
	// symbols are a global's declarations in the source and in the target.
	symbols [2]ir.Symbol
	// shown is set if the target may reveal the object; claimed once the source shares a local.
	shown, claimed bool
	lasting        bool // as in extent
	// hasLifetime is set for an alloca with markers, and merging for a global that only the target lets be merged.
	hasLifetime, merging bool
}

// extent is the addresses [low, high) of an object, if exists holds.
type extent struct {
	about, obj, low, high, exists expr
	space                         int
	// lasting is set if no other object can have these addresses during the run.
	lasting bool
	// owner is the one run that has the object, or nil.
	owner *run
}

func (w *world) newObject(o *object, id int, t *ir.Type, owner *run) {
	if len(w.known) >= firstLocalID/2 {
		panic(abort{ErrTooLarge})
	}
	width := w.width(t)
	about := w.Var(o.name+".address", width-min(bits.TrailingZeros64(o.align), width-1))
	o.id, o.base = w.Int(idBits, id), about.Pad(width)
	index := w.layout.IndexBits(t.AddrSpace)
	if o.size.Fits(index-1, false).IsFalse() {
		panic(unsupported("an object that fills half the address space"))
	}
	low := o.base.Extract(0, index)
	high := low.Add(o.size.ZExt(index))
	placed := low.Ule(high).And(w.Bool(t.AddrSpace == 0).Implies(o.base.Is(0).Not()))
	w.facts = append(w.facts, fact{about, placed})
	w.extents = append(w.extents, extent{about, o.id, low, high, w.True, t.AddrSpace, o.lasting, owner})
	w.objects[o.id], w.known = o, append(w.known, o)
}

// property returns something about the object with ID obj.
func (w *world) property(obj expr, known func(*object) expr, foreign func(obj expr) expr) expr {
	return byCase(obj, expr.Ite, func(obj expr) expr {
		if o := w.objects[obj]; o != nil {
			return known(o)
		}
		result := foreign(obj)
		for _, o := range w.known {
			if is := obj.Eq(o.id); !is.IsFalse() {
				w.spend()
				result = is.Ite(known(o), result)
			}
		}
		return result
	})
}

// byCase applies f to each term that t chooses among, and chooses among the results.
func byCase[T any](t expr, ite func(c expr, x, y T) T, f func(expr) T) T {
	done := map[expr]T{}
	var visit func(expr) T
	visit = func(t expr) T {
		result, ok := done[t]
		if ok {
			return result
		}
		if a := t.Args(); t.Op() == term.OpIte {
			result = ite(a[0], visit(a[1]), visit(a[2]))
		} else {
			result = f(t)
		}
		done[t] = result
		return result
	}
	return visit(t)
}

// locate works out a pointer's offset from its address and object.
func (w *world) locate(p lane, t *ir.Type) lane {
	index := w.layout.IndexBits(t.AddrSpace)
	origin := w.property(p.obj, func(o *object) expr { return o.base.ZExt(index) }, func(expr) expr { return w.Zero(index) })
	p.alt = p.bits.Trunc(index).Sub(origin)
	return p
}

// extent returns the addresses of a foreign object, as pointers of type t see them.
func (w *world) extent(obj expr, t *ir.Type, lasting bool) (low, high expr) {
	index := w.layout.IndexBits(t.AddrSpace)
	if obj == w.noObject() {
		return w.Zero(index), w.Zero(index)
	}
	low, high = w.Apply(fmt.Sprint("start", t.AddrSpace), index, obj), w.Apply(fmt.Sprint("end", t.AddrSpace), index, obj)
	if !slices.ContainsFunc(w.extents, func(e extent) bool { return e.about == low }) {
		exists := isLocal(obj).Not().And(obj.Below(uint64(len(w.globals) + 1)).Not())
		w.extents = append(w.extents, extent{low, obj, low, high, exists, t.AddrSpace, lasting, nil})
		placed := low.Ule(high).And(high.Sub(low).Sign().Not())
		if !w.nullIsValid(t) {
			placed = placed.And(low.Is(0).Not())
		}
		w.facts = append(w.facts, fact{low, placed})
	}
	none := obj.Is(0)
	return none.Ite(low.Like(0), low), none.Ite(low.Like(0), high)
}

func (w *world) nullIsValid(t *ir.Type) bool { return w.nullIsOK || t.AddrSpace != 0 }

// within returns whether the offsets from first to last lie in or at the end of obj.
func (w *world) within(obj expr, t *ir.Type, first, last expr) expr {
	return w.property(obj,
		func(o *object) expr { return last.Ule(o.size.ZExt(last.Width())) },
		func(obj expr) expr {
			low, high := w.extent(obj, t, false)
			return low.Ule(first).And(last.Ule(high))
		})
}

// separation returns that no two of the chosen objects overlap.
func (w *world) separation(chosen func(extent) bool) expr {
	const most = 24 // leaving some out only weakens the fact
	extents := slices.DeleteFunc(slices.Clone(w.extents), func(e extent) bool { return !chosen(e) })
	extents = extents[:min(len(extents), most)]
	all := w.True
	for i, a := range extents {
		for _, b := range extents[:i] {
			if a.space == b.space && (a.owner == nil || b.owner == nil || a.owner == b.owner) {
				all = all.And(w.All(a.exists, b.exists, a.obj.Ne(b.obj)).Implies(a.high.Ule(b.low).Or(b.high.Ule(a.low))))
			}
		}
	}
	return all
}

// allocate returns a pointer of type t to a new object, which by, if not nil,
// asked for. Where the source's object could be the target's, it is: that fixes
// the source's choice of address to the one that can match.
func (r *run) allocate(t *ir.Type, size expr, align uint64, kind objectKind, by ir.Value) lane {
	o := &object{kind: kind, size: size, align: align, shown: by != nil && mayShow(by, map[ir.Value]bool{})}
	o.lasting = len(r.stack) == 1 && kind == stackObject && by != nil
	if in, ok := by.(*ir.Instr); ok {
		o.hasLifetime = kind == stackObject && hasLifetime(in)
		o.name, o.lasting = in.Name, o.lasting && in.Parent() == r.entry.Entry() && !o.hasLifetime
	}
	if twin := r.twin(o); twin != nil {
		o, twin.claimed, twin.hasLifetime = twin, true, twin.hasLifetime || o.hasLifetime
		r.extents[slices.IndexFunc(r.extents, func(e extent) bool { return e.obj == o.id })].owner = nil
	} else {
		r.newObject(o, firstLocalID+len(r.known), t, r)
		r.avoidArguments(r.extents[len(r.extents)-1], t)
	}
	r.locals, r.loose = append(r.locals, o), true
	return r.pointerTo(o, t)
}

// avoidArguments has the source place an object where no argument points, so
// that the caller cannot have guessed its address.
func (r *run) avoidArguments(e extent, t *ir.Type) {
	for _, a := range r.args {
		if !r.isTarget && a.typ.IsPointer() && a.typ.AddrSpace == t.AddrSpace {
			address := a.bits.Extract(0, e.low.Width())
			r.facts = append(r.facts, fact{e.about, address.Ult(e.low).Or(e.high.Ult(address))})
		}
	}
}

func (r *run) twin(o *object) *object {
	var found *object
	for _, other := range r.known {
		if r.isTarget || !o.shown || !other.shown || other.claimed || slices.Contains(r.locals, other) ||
			other.kind != o.kind || other.size != o.size || other.align < o.align || o.lasting && !other.lasting {
			continue
		}
		if found == nil || other.name == o.name && found.name != o.name {
			found = other
		}
	}
	return found
}

func (w *world) pointerTo(o *object, t *ir.Type) lane {
	return lane{
		bits: o.base.ZExt(w.width(t)), poison: w.False, alt: w.Zero(w.layout.IndexBits(t.AddrSpace)),
		obj: o.id, tags: w.Zero(w.tagBits),
	}
}

func usesOf(v ir.Value) []ir.Use { return v.(interface{ Uses() []ir.Use }).Uses() }

// mayShow guesses whether more is done with a pointer than to load and store.
func mayShow(p ir.Value, seen map[ir.Value]bool) bool {
	if seen[p] {
		return false
	}
	seen[p] = true
	return slices.ContainsFunc(usesOf(p), func(u ir.Use) bool {
		switch in := u.User; in.Op {
		case ir.Load, ir.Store:
			return in.Flags.Has(ir.Volatile) || in.Op == ir.Store && u.Index == 0
		case ir.GetElementPtr, ir.BitCast, ir.Phi, ir.Select:
			return mayShow(in, seen)
		}
		return u.User.Intrinsic() != ir.LifetimeStart && u.User.Intrinsic() != ir.LifetimeEnd
	})
}

// hasLifetime reports whether an alloca is dead until llvm.lifetime.start.
func hasLifetime(p *ir.Instr) bool {
	return slices.ContainsFunc(p.Uses(), func(u ir.Use) bool {
		in := u.User
		return in.Intrinsic() == ir.LifetimeStart || (in.Op == ir.BitCast || in.Op == ir.GetElementPtr) && hasLifetime(in)
	})
}

func (r *run) alloca(in *ir.Instr, args []value) lane {
	size := r.Uint(64, r.size(in.ElemType))
	if len(args) > 0 {
		size = r.allocationSize(r.defined(args[0][0]).bits, size, in.Type())
	}
	p := r.allocate(in.Type(), size, r.alignment(in, in.ElemType), stackObject, in)
	if hasLifetime(in) {
		r.dead = r.mark(r.dead, p.obj, r.True)
	}
	return p
}

// allocationSize multiplies a count and a size, and leaves out the runs in
// which no such object could exist.
func (r *run) allocationSize(count, size expr, t *ir.Type) expr {
	width := max(count.Width(), size.Width(), 64)
	total := count.ZExt(2 * width).Mul(size.ZExt(2 * width))
	room := min(r.layout.IndexBits(t.AddrSpace), 64) - 2
	fits := total.Fits(room, false)
	r.giveUp(r.reach.And(fits.Not()), "allocations fit in the address space")
	r.reach = r.reach.And(fits)
	return total.Extract(0, room).ZExt(64)
}

func (r *run) alignment(in *ir.Instr, t *ir.Type) uint64 {
	if in.Align != 0 {
		return in.Align
	}
	if in.Op == ir.Alloca {
		return r.layout.PreferredAlign(t)
	}
	if in.Op != ir.Load && in.Op != ir.Store {
		return r.layout.StoreSize(t)
	}
	return r.layout.Align(t)
}

// popLocals ends the stack objects from the given one on.
func (r *run) popLocals(first int) {
	for _, o := range r.locals[first:] {
		if o.kind == stackObject && !r.reach.IsFalse() {
			r.dead = r.mark(r.dead, o.id, r.True)
		}
	}
}

func (r *run) lifetime(in *ir.Instr, p lane) {
	if p.poison.IsTrue() {
		return
	}
	o := r.objects[p.obj]
	if o == nil || o.kind != stackObject || !p.poison.IsFalse() || !p.alt.Is(0).IsTrue() {
		panic(unsupported("%v of something other than an alloca", in.Intrinsic()))
	}
	ends := in.Intrinsic() == ir.LifetimeEnd
	r.dead = r.mark(r.dead, o.id, r.Bool(ends))
	if !ends {
		r.overwrite(r.placeOf(p), o.size, func(expr) lane { return r.undefByte() })
	}
}
