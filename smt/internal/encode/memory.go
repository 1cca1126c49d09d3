package encode

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
)

// place is one byte of one object.
type place struct{ obj, offset expr }

func (p place) plus(n int) place { return place{p.obj, p.offset.Add(p.offset.Like(n))} }
func (p place) key() expr        { return p.obj.Concat(p.offset) }

func (w *world) placeOf(p lane) place { return place{p.obj, p.alt.ZExt(w.keyBits)} }

// log is a store with its history: the latest change, which knows those before
// it. It is never altered, so paths share what happened before they parted.
type log struct {
	lookup func(at place) lane
	memo   map[place]lane
}

func newLog(lookup func(place) lane) *log { return &log{lookup, map[place]lane{}} }

func (l *log) read(at place) lane {
	found, ok := l.memo[at]
	if !ok {
		found = l.lookup(at)
		l.memo[at] = found
	}
	return found
}

// fork returns x where c holds, and y elsewhere.
func fork(c expr, x, y *log) *log {
	if x == y {
		return x
	}
	return newLog(func(at place) lane { return choose(c, x.read(at), y.read(at)) })
}

// change returns the log in which the places that hit picks hold what content says.
func (r *run) change(before *log, hit func(place) expr, content func(place) lane) *log {
	return newLog(func(at place) lane {
		r.spend()
		switch c := hit(at); {
		case c.IsTrue():
			return content(at)
		case c.IsFalse():
			return before.read(at)
		default:
			return choose(c, content(at), before.read(at))
		}
	})
}

// mark sets an object's truth value in a log.
func (r *run) mark(before *log, obj, to expr) *log {
	return r.change(before, func(at place) expr { return at.obj.Eq(obj) }, func(place) lane { return r.plain(to) })
}

func (r *run) flag(l *log, obj expr) expr { return l.read(place{obj: obj}).bits }

// beforeAll stands for the count of events in the bytes that were there at the start.
const (
	countBits = 16
	beforeAll = -1
)

func (r *run) start() state {
	unset := newLog(func(place) lane { return r.plain(r.False) })
	s := state{reach: r.True, dead: unset, escaped: unset, events: r.Zero(countBits), epoch: r.Zero(countBits), leaked: r.Zero(r.tagBits)}
	s.declared = newLog(func(place) lane { return r.plain(r.Zero(2 * countBits)) })
	s.bytes = newLog(func(at place) lane {
		return byCase(at.obj, choose, func(obj expr) lane { return r.initialByte(s, place{obj, at.offset}) })
	})
	return s
}

func (r *run) initialByte(start state, at place) lane {
	local := isLocal(at.obj)
	if local.IsTrue() {
		return r.undefByte()
	}
	if o := r.objects[at.obj]; o != nil {
		if bytes := r.constantBytes(o); len(bytes) > 0 {
			return r.pickByte(bytes, at.offset, at.offset.Like(0))
		}
	}
	given := r.foreignByte(start, r.Int(countBits, beforeAll), r.True, at)
	// An unknown pointer may point to a constant. Unknown bytes allow for that
	// too, so only small ones are worth spelling out.
	const smallConstant = 16
	for _, o := range r.known {
		if o.kind == globalObject && !at.obj.IsConst() && o.size.Below(smallConstant+1).IsTrue() {
			if bytes := r.constantBytes(o); len(bytes) > 0 {
				given = choose(at.obj.Eq(o.id), r.pickByte(bytes, at.offset, at.offset.Like(0)), given)
			}
		}
	}
	if local.IsFalse() {
		return given
	}
	return choose(local, r.undefByte(), given)
}

// question is a byte that the outside wrote during an event, if when holds.
type question struct {
	event, when expr
	at          place
	reply       lane
	undef       expr // the bits of reply that are undef
}

// pointerLoad is a place from which a pointer was loaded.
type pointerLoad struct {
	at  place
	typ *ir.Type
}

// foreignByte returns what the outside put at a place, during an event or before the run.
func (r *run) foreignByte(s state, event, when expr, at place) lane {
	key := event.Concat(at.key())
	q := question{event, when, at, r.foreign(s, "byte", key, 8, true), r.Zero(8)}
	if r.CleanMemory {
		q.reply.poison = r.False
	}
	if !r.UndefInputs {
		r.asked = append(r.asked, q)
		return q.reply
	}
	q.undef = r.Apply("byte.undef", 8, key)
	r.asked = append(r.asked, q)
	return r.undefWhere(q.undef, q.reply, nil)
}

// foreign returns a lane that the outside makes up, as a function of key. It
// can only point to what the outside can reach in state s.
func (r *run) foreign(s state, name string, key expr, width int, provenance bool) lane {
	l := lane{bits: r.Apply(name, width, key), poison: r.Apply(name+".poison", 1, key)}
	if !provenance {
		return l
	}
	l.obj = r.Apply(name+".object", idBits-1, key).ZExt(idBits)
	l.tags = r.Apply(name+".based", r.tagBits, key).And(s.leaked)
	for _, o := range r.locals {
		if escaped := r.flag(s.escaped, o.id); !escaped.IsFalse() {
			l.obj = escaped.And(r.Apply(name+".local", idBits, key).Eq(o.id)).Ite(o.id, l.obj)
		}
	}
	return l
}

// dataByte returns a byte that is no part of a pointer.
func (r *run) dataByte(l lane) lane {
	return lane{bits: l.bits, poison: l.poison, obj: r.anyObject(), tags: r.Zero(r.tagBits)}
}

func (r *run) undefByte() lane { return r.dataByte(r.plain(r.anyBits(8))) }

// pickByte returns the one of bytes, which start at first, that lies at offset.
func (r *run) pickByte(bytes []lane, offset, first expr) lane {
	if d := offset.Sub(first); d.IsConst() {
		return bytes[d.Value().Clamp(uint64(len(bytes)-1))]
	}
	found := bytes[0]
	for i := 1; i < len(bytes); i++ {
		r.spend()
		found = choose(offset.Eq(first.Add(first.Like(i))), bytes[i], found)
	}
	return found
}

// write stores bytes from a place on.
func (r *run) write(to place, bytes []lane) {
	if len(bytes) == 0 {
		return
	}
	for i := range bytes {
		r.written = append(r.written, to.plus(i))
	}
	r.bytes = r.change(r.bytes, func(at place) expr {
		same := at.obj.Eq(to.obj)
		if same.IsFalse() {
			return same
		}
		if d := at.offset.Sub(to.offset); d.IsConst() || len(bytes) > 16 {
			return same.And(d.Below(uint64(len(bytes))))
		}
		hit := r.False
		for i := range bytes {
			hit = hit.Or(at.offset.Eq(to.plus(i).offset))
		}
		return same.And(hit)
	}, func(at place) lane { return r.pickByte(bytes, at.offset, to.offset) })
}

// longestListed is the most bytes of one access that are looked at one by one.
const longestListed = 64

// span is a stretch of an object that was written, and is too long to list.
type span struct{ obj expr }

// overwrite stores size bytes, each of which content gives from its distance to
// the first.
func (r *run) overwrite(to place, size expr, content func(distance expr) lane) {
	size = size.ZExt(r.keyBits)
	if size.Below(longestListed+1).IsTrue() && size.IsConst() {
		for i := range int(size.Value().Uint64()) {
			r.written = append(r.written, to.plus(i))
		}
	} else {
		r.spans = append(r.spans, span{to.obj})
	}
	r.bytes = r.change(r.bytes,
		func(at place) expr { return at.obj.Eq(to.obj).And(at.offset.Sub(to.offset).Ult(size)) },
		func(at place) lane { return content(at.offset.Sub(to.offset)) })
}

// parts calls f for each scalar or vector in t, with its offset.
func (w *world) parts(t *ir.Type, offset int, f func(t *ir.Type, offset int)) {
	if !t.IsAggregate() {
		f(t, offset)
		return
	}
	for i := range t.Members() {
		if w.spend(); t.Kind == ir.StructKind {
			w.parts(t.Fields[i], offset+int(w.layout.FieldOffset(t, i)), f)
		} else {
			w.parts(t.Elem, offset+i*int(w.size(t.Elem)), f)
		}
	}
}

// storeSize returns how many bytes a value of type t takes.
func (w *world) storeSize(t *ir.Type) int {
	if w.size(t) > 8*mostLanes {
		panic(abort{ErrTooLarge})
	}
	return int(w.layout.StoreSize(t))
}

// toBytes lays a value out in size bytes, with undef for padding.
func (r *run) toBytes(t *ir.Type, v value, size int) []lane {
	bytes := make([]lane, size)
	r.parts(t, 0, func(t *ir.Type, offset int) {
		lanes := v[:len(r.laneTypes(t))]
		v = v[len(lanes):]
		width := lanes[0].bits.Width()
		if width%8 != 0 {
			copy(bytes[offset:], r.oddBytes(lanes))
			return
		}
		for i, b := range r.recut(lanes, len(lanes)*width, 8) {
			bytes[offset+i] = r.dataByte(b)
			if from := lanes[i*8/width]; from.obj != nil {
				bytes[offset+i].obj, bytes[offset+i].tags = r.storedObject(from), from.tags
			}
		}
	})
	for i := range bytes {
		if bytes[i].bits == nil {
			bytes[i] = r.undefByte()
		}
	}
	return bytes
}

// storedObject returns the object of a pointer's bytes.
func (w *world) storedObject(p lane) expr {
	return byCase(p.obj, expr.Ite, func(obj expr) expr {
		switch obj {
		case w.anyObject():
			return w.castByte()
		case w.noObject():
			return p.bits.Is(0).Ite(obj, w.bareByte())
		}
		return obj
	})
}

// loadedObject is the reverse.
func (w *world) loadedObject(first lane) expr {
	return byCase(first.obj, expr.Ite, func(obj expr) expr {
		switch obj {
		case w.castByte():
			return w.anyObject()
		case w.bareByte():
			return w.noObject()
		}
		return obj
	})
}

// strayBits returns whether the bytes of a value that does not fill them show that it was stored as another type.
func (r *run) strayBits(bytes value, used int) expr {
	spare := 8*len(bytes) - used
	if spare == 0 {
		return r.False
	}
	top := bytes[len(bytes)-1]
	if r.layout.BigEndian {
		top = bytes[0]
	}
	return r.readAs(0, top).bits.Top(spare).Is(0).Not()
}

// oddBytes lays out lanes that are not whole bytes.
func (r *run) oddBytes(lanes value) []lane {
	if lanes[0].obj != nil {
		panic(unsupported("pointers that are not whole bytes"))
	}
	for _, l := range lanes[1:] {
		r.approximate(l.poison.Ne(lanes[0].poison), "poison in memory is kept for whole bytes")
	}
	total := len(lanes) * lanes[0].bits.Width()
	single := r.recut(lanes, total, 1)
	padding := build(-total&7, func(int) lane { return r.plain(r.anyBits(1)) })
	if r.layout.BigEndian {
		single, padding = padding, single
	}
	bytes := r.recut(slices.Concat(single, padding), (total+7)&^7, 8)
	return build(len(bytes), func(i int) lane { return r.dataByte(bytes[i]) })
}

// read returns the value of type t that lies at a place. A pointer has the
// provenance of its first byte.
func (r *run) read(from place, t *ir.Type) value {
	var v value
	r.parts(t, 0, func(t *ir.Type, offset int) {
		scalar, n := t.Scalar(), len(r.laneTypes(t))
		width := r.width(scalar)
		bytes := build(r.storeSize(t), func(i int) lane { return r.bytes.read(from.plus(offset + i)) })
		stray := r.strayBits(bytes, n*width)
		for i, l := range r.recut(bytes, n*width, width) {
			if r.preferWhole(l); !stray.IsFalse() {
				l.bits = stray.Ite(r.anyBits(width), l.bits)
			}
			if scalar.IsPointer() {
				first := i * width / 8
				r.pointers = append(r.pointers, pointerLoad{from.plus(offset + first), scalar})
				l.obj, l.tags = r.loadedObject(bytes[first]), bytes[first].tags
				l = r.locate(r.spotNull(l, scalar), scalar)
			}
			v = append(v, l)
		}
	})
	return r.use(v)
}
