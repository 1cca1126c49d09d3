package encode

import (
	"fmt"
	"slices"

	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
	"github.com/irrefute/irrefute/smt/internal/term"
)

// LargestObject is the size up to which the interpreter can replay an object.
const LargestObject = 1 << 20

// Replayable returns a condition under which a model is a world that the
// interpreter can build, with no object of the caller's larger than size.
func (q *Query) Replayable(size uint64) *term.Term {
	const lowestAddress, greatestVScale = 4096, 16
	w := q.world
	all := w.vscale.Below(greatestVScale + 1)
	for _, f := range w.facts {
		all = all.And(f.holds)
	}
	for _, e := range w.extents {
		if isLocal(e.obj).IsTrue() {
			continue
		}
		fine := w.Any(w.Bool(e.low.Width() < 32 || w.nullIsOK), e.low.Below(lowestAddress).Not(), w.Bool(e.space != 0 && !w.castsSpaces).And(e.low.Is(0)))
		if !e.obj.IsConst() {
			fine = w.All(fine, e.high.Sub(e.low).Below(size+1), w.Apply("constant", 1, e.obj).Not())
			for _, o := range w.known {
				if o.kind == globalObject && o.isInternal() {
					all = all.And(e.obj.Ne(o.id))
				}
			}
		}
		all = all.And(e.exists.Implies(fine))
	}
	return w.All(all, w.ordinary, w.separation(func(e extent) bool { return !isLocal(e.obj).IsTrue() }))
}

func (o *object) isInternal() bool {
	return o.symbols[0] == nil || o.symbols[0].Info().Linkage.IsLocal()
}

// initialized returns that internal globals start at their initializers, as
// they do in the interpreter.
func (q *Query) initialized() expr {
	r, all := q.source, q.world.True
	for _, asked := range r.asked {
		o := r.objects[asked.at.obj]
		if o == nil || o.kind != globalObject || !o.isInternal() || !asked.event.Is(beforeAll).IsTrue() {
			continue
		}
		if bytes := r.initializer(o); len(bytes) > 0 {
			want := r.pickByte(bytes, asked.at.offset, asked.at.offset.Like(0))
			if !want.hasUndef() {
				all = r.All(all, asked.reply.bits.Eq(want.bits), asked.reply.poison.Eq(want.poison), asked.undef.Is(0))
			}
		}
	}
	return all
}

// Example is a model in the interpreter's terms.
type Example struct {
	Input *runs.Input
	// Choices are the target's.
	Choices []runs.Choice
	VScale  int
}

// reader turns a model into an Example.
type reader struct {
	*Query
	*term.Model
	input *runs.Input
	ids   map[uint64]runs.ObjectID
	lows  map[uint64]uint64 // the first offset of each foreign object
	// call is the one whose reply is being read, or nil.
	call *site
}

// Example reads a model.
func (q *Query) Example(m *term.Model) Example {
	return q.newReader(m).example()
}

func (q *Query) newReader(m *term.Model) *reader {
	return &reader{q, m, &runs.Input{World: runs.World{Passive: true}}, map[uint64]runs.ObjectID{}, map[uint64]uint64{}, nil}
}

func (d *reader) example() Example {
	w := d.world
	for _, e := range w.extents {
		d.declare(e)
	}
	events := d.events()
	for _, e := range events {
		for i, v := range e.site.args {
			if c := e.site.params[i].Captures(); (c.Other|c.Ret)&^ir.CaptureAddressIsNull != 0 && e.site.attrs.Effects().Any()&ir.Write != 0 {
				for _, l := range v {
					d.see(l)
				}
			}
		}
	}
	for _, a := range w.args {
		d.input.Args = append(d.input.Args, d.withUndef(d.lane(a.lane), a.undef))
	}
	for _, write := range d.writes(d.number(w.Int(countBits, beforeAll))) {
		d.initialize(write)
	}
	for _, e := range events {
		d.input.World.Replies = append(d.input.World.Replies, d.reply(e))
	}
	d.answers()
	return Example{d.input, d.choices(), int(d.number(w.vscale))}
}

func (d *reader) number(t expr) uint64 { return d.Eval(t).Uint64() }

// declare adds an object to the input.
func (d *reader) declare(e extent) {
	id := d.number(e.obj)
	if _, seen := d.ids[id]; seen || !d.Holds(e.exists) || id >= firstLocalID {
		return
	}
	if o := d.world.objects[e.obj]; o != nil {
		d.ids[id] = runs.ObjectID{Kind: runs.GlobalObject, Name: o.name}
		d.input.Globals = append(d.input.Globals, runs.GlobalInput{Name: o.name, Address: d.number(o.base), Null: d.number(o.base) == 0})
		return
	}
	d.ids[id], d.lows[id] = runs.ObjectID{Kind: runs.CallerObject, Index: len(d.input.Objects)}, d.number(e.low)
	size := d.Eval(e.high.Sub(e.low)).Clamp(LargestObject)
	d.input.Objects = append(d.input.Objects, runs.Object{Size: int(size), Align: 1, Address: d.number(e.low), Null: d.number(e.low) == 0})
}

// see numbers a local object, if this is the first that the outside sees of it.
func (d *reader) see(l lane) {
	if l.obj == nil || d.world.objects[d.world.Const(d.Eval(l.obj))] == nil {
		return
	}
	if id := d.number(l.obj); d.ids[id].Kind == runs.NoObject {
		n := 0
		for _, other := range d.ids {
			if other.Kind == runs.LocalObject {
				n++
			}
		}
		d.ids[id] = runs.ObjectID{Kind: runs.LocalObject, Index: n}
	}
}

// withUndef makes a lane undef if mask, which may be nil, says that it is.
func (d *reader) withUndef(l runs.Lane, mask expr) runs.Lane {
	if mask == nil || l.State != runs.Defined || d.Eval(mask).IsZero() {
		return l
	}
	return runs.Lane{State: runs.Undef, Bits: num.Zero(mask.Width())}
}

// refer returns how the interpreter knows an object, and the offset in it from
// which it counts. A local may have no number, and then goes by the argument that points to it.
func (d *reader) refer(id uint64) (runs.ObjectID, uint64) {
	for i := 0; d.call != nil && id >= firstLocalID && i < len(d.call.args); i++ {
		if v := d.call.args[i]; len(v) == 1 && v[0].obj != nil && d.number(v[0].obj) == id {
			return runs.ObjectID{Kind: runs.ArgumentObject, Index: i}, d.number(v[0].alt)
		}
	}
	return d.ids[id], d.lows[id]
}

func (d *reader) lane(l lane) runs.Lane {
	if p, ok := d.world.partlyUndef[l.bits]; ok {
		l.bits = p.base
		return d.withUndef(d.lane(l), p.mask)
	}
	out := runs.Lane{Bits: d.Eval(l.bits)}
	if d.Holds(l.poison) {
		return runs.Lane{State: runs.Poison, Bits: num.Zero(l.bits.Width())}
	}
	if l.obj == nil {
		return out
	}
	id := d.number(l.obj)
	var origin uint64
	if out.Object, origin = d.refer(id); out.Object.Kind != runs.NoObject {
		if o := d.world.objects[d.world.Uint(idBits, id)]; o != nil {
			origin += d.number(o.base)
		}
		out.Bits = out.Bits.Sub(num.FromUint(out.Bits.Width(), origin))
	}
	return out
}

func (d *reader) lanes(v value) []runs.Lane {
	out := make([]runs.Lane, len(v))
	for i, l := range v {
		out[i] = d.lane(l)
	}
	return out
}

// events returns the calls that happen, in order: the source's, and then any
// more that the target makes.
func (d *reader) events() []*event {
	var happened []*event
	for _, e := range slices.Concat(d.source.calls, d.target.calls) {
		later := len(happened) == 0 || d.number(e.index) > d.number(happened[len(happened)-1].index)
		if e.site != nil && d.Holds(e.before.reach) && later {
			happened = append(happened, e)
		}
	}
	return happened
}

// writes returns what the outside wrote during an event: single bytes, and
// then the pointers that lie over them.
func (d *reader) writes(event uint64) []runs.Write {
	var bytes, pointers []runs.Write
	done := map[[2]uint64]bool{}
	for _, asked := range d.world.asked {
		id, offset := d.number(asked.at.obj), d.number(asked.at.offset)
		object, origin := d.refer(id)
		if d.number(asked.event) != event || !d.Holds(asked.when) || done[[2]uint64{id, offset}] ||
			object.Kind == runs.NoObject || offset-d.lows[id] >= LargestObject {
			continue
		}
		done[[2]uint64{id, offset}] = true
		write := runs.Write{Object: object, At: int(offset - origin)}
		write.Undef = []byte{byte(d.number(asked.undef))}
		write.Bytes, write.Poison = []byte{byte(d.number(asked.reply.bits))}, []bool{d.Holds(asked.reply.poison)}
		bytes = append(bytes, write)
		if p, size := d.pointerAt(asked); p.Object.Kind != runs.NoObject {
			write.Contents = runs.Contents{Bytes: make([]byte, size), Pointers: []runs.StoredPointer{{Size: size, Pointer: p}}}
			pointers = append(pointers, write)
		}
	}
	return append(bytes, pointers...)
}

// pointerAt returns the pointer that begins with a byte, if one was loaded from there.
func (d *reader) pointerAt(first question) (p runs.Lane, size int) {
	w := d.world
	for _, load := range w.pointers {
		if d.Eval(load.at.key()).Eq(d.Eval(first.at.key())) {
			size = w.storeSize(load.typ)
			l := w.recut(build(size, func(i int) lane {
				return d.source.foreign(d.source.end.state, "byte", first.event.Concat(first.at.plus(i).key()), 8, false)
			}), w.width(load.typ), w.width(load.typ))[0]
			l.obj = first.reply.obj
			return d.lane(l), size
		}
	}
	return p, 0
}

// initialize puts bytes into the starting contents of an object.
func (d *reader) initialize(write runs.Write) {
	var contents *runs.Contents
	end := write.At + len(write.Bytes)
	switch id := write.Object; id.Kind {
	case runs.CallerObject:
		if o := &d.input.Objects[id.Index]; end <= o.Size {
			contents = &o.Contents
		}
	case runs.GlobalObject:
		o := d.world.globals["@"+id.Name]
		if o != nil && !o.isInternal() && !d.source.isConstant(o) && uint64(end) <= d.number(o.size) {
			contents = &d.input.Globals[slices.IndexFunc(d.input.Globals, func(g runs.GlobalInput) bool { return g.Name == id.Name })].Contents
		}
	}
	if contents == nil {
		return
	}
	missing := max(end-len(contents.Bytes), 0)
	contents.Bytes, contents.Poison = append(contents.Bytes, make([]byte, missing)...), append(contents.Poison, make([]bool, missing)...)
	copy(contents.Bytes[write.At:], write.Bytes)
	copy(contents.Poison[write.At:], write.Poison)
	contents.Undef = append(contents.Undef, make([]byte, missing)...)
	copy(contents.Undef[write.At:], write.Undef)
	for _, p := range write.Pointers {
		p.At = write.At
		contents.Pointers = append(contents.Pointers, p)
	}
}

func (d *reader) reply(e *event) runs.Reply {
	d.call = e.site
	defer func() { d.call = nil }()
	reply := runs.Reply{Result: d.lanes(e.result), Writes: d.writes(d.number(e.index))}
	if fn := e.site.fn; fn != nil {
		reply.To = fn.Name
	}
	if d.Holds(e.hangs) {
		reply.Ending = runs.DidNotReturn
	} else if d.Holds(e.unwinds) {
		reply.Ending = runs.Unwound
	}
	for _, f := range d.world.releases {
		id, _ := d.refer(d.number(f.at.obj))
		if d.number(f.event) == d.number(e.index) && d.Holds(f.when) && id.Kind != runs.NoObject && !slices.Contains(reply.Frees, id) {
			reply.Frees = append(reply.Frees, id)
		}
	}
	return reply
}

func (d *reader) answers() {
	seen := map[string]bool{}
	for _, e := range slices.Concat(d.source.answers, d.target.answers) {
		if key := fmt.Sprint(e.direct, d.Eval(e.key)); d.Holds(e.before.reach) && !seen[key] {
			seen[key] = true
			answer := runs.Answer{Callee: e.site.fn.Name, Args: d.lanes(e.args), Result: d.lanes(e.result)}
			d.input.World.Answers = append(d.input.World.Answers, answer)
		}
	}
}

func (d *reader) choices() []runs.Choice {
	// Of the many readings of an undef, the ones that matter are not zero.
	read := map[expr]num.Int{}
	for _, c := range slices.Backward(d.target.choices) {
		if v, later := read[c.Var]; !later || !d.Eval(c.Var).IsZero() {
			read[c.Var] = d.Eval(c.Var)
		} else {
			read[c.Var] = v
		}
		if c.parent != nil && !read[c.Var].IsZero() {
			read[c.parent] = read[c.Var]
		}
	}
	m := d.Clone()
	for v, bits := range read {
		m.Set(v, bits)
	}
	var choices []runs.Choice
	taken := map[*ir.Block][]int{} // how many of the first visits happened
	for _, h := range d.target.hints {
		b := h.at.Parent()
		if taken[b] == nil {
			taken[b] = []int{0}
			for i, reach := range d.target.visits[b] {
				taken[b] = append(taken[b], taken[b][i]+int(d.number(reach)))
			}
		}
		if before := taken[b][h.visit]; taken[b][h.visit+1] > before {
			choices = append(choices, runs.Choice{At: h.at, Visit: before, Operand: h.operand, Lane: h.lane, Bits: m.Eval(h.bits)})
		}
	}
	return choices
}
