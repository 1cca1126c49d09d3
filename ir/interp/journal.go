package interp

import (
	"cmp"
	"slices"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/interp/internal/scalar"
	"github.com/irrefute/irrefute/ir/num"
)

// journal is what the world has done so far on one input. The first run to
// ask draws a reply that suits its attributes; every later run gets the same.
type journal struct {
	replies   []journaled
	questions []question
	// given counts the Replies of the input that have been given or passed over.
	given int
	// taken marks the Answers of the input that have been given.
	taken   []bool
	objects []madeUp
}

type journaled struct {
	callee string
	Reply
	// kept has what the callee may keep of each argument cell.
	kept []ir.Capture
}

// madeUp is an object that the world has returned.
type madeUp struct {
	size, align, seed uint64
	// fresh is set if only the program has a pointer to it.
	fresh bool
}

func (j *journal) reset() {
	j.replies, j.taken, j.objects = j.replies[:0], j.taken[:0], j.objects[:0]
	j.questions, j.given = j.questions[:0], 0
}

func (m *machine) tame() bool { return m.in.World.Tame || m.in.World.Passive }

// known returns what the journal has for the event that is being made, or nil.
func (m *machine) known(call *contact) *journaled {
	if j := m.journal; m.events < len(j.replies) && j.replies[m.events].callee == call.callee && len(j.replies[m.events].kept) == len(call.handling) {
		return &j.replies[m.events]
	}
	return nil
}

// keptBySource returns what the callee keeps of an argument cell. A target that has dropped a promise still calls the same code.
func (m *machine) keptBySource(call *contact, cell int) ir.Capture {
	if call.event > 0 && call.event <= len(m.journal.replies) {
		if kept := m.journal.replies[call.event-1].kept; cell < len(kept) {
			return kept[cell]
		}
	} else if known := m.known(call); known != nil && call.kind == EventCall {
		return known.kept[cell]
	}
	return ir.CaptureAll
}

// replyFor returns the reply to the next event.
func (m *machine) replyFor(site *callSite, call *contact, list []reached) Reply {
	j, k, known := m.journal, m.events, m.known(call)
	m.events++
	call.event = m.events
	if known != nil && len(known.Result) == len(site.dst.lanes) {
		return known.Reply
	}
	seed := mix(m.in.World.Seed, uint64(k))
	r, given := m.givenReply(call)
	if !given && call.contract != nil && !site.opaque {
		// A call that unwinds may do so before it writes anything.
		if r.Ending = m.drawEnding(call.contract, call.may, seed); r.Ending != Unwound || seed>>41%2 == 0 {
			r.Writes = m.drawWrites(call, list, seed)
		}
		r.Misses = mix(seed, 5) & 0xff00 * (seed >> 40 % 2)
	}
	if m.program.options.Linked {
		r.Misses = 0 // An executor's exception has every type.
	}
	if w := &m.in.World; w.Cut != Returned && w.CutAt == k {
		r.Ending, r.Misses = w.Cut, 0
	}
	r.Result = m.fitResult(site, call, r.Result, seed)
	if k == len(j.replies) {
		made := journaled{callee: call.callee, Reply: r}
		for _, h := range call.handling {
			made.kept = append(made.kept, h.kept())
		}
		j.replies = append(j.replies, made)
	}
	return r
}

// givenReply takes the next of the input's replies that suits a call.
func (m *machine) givenReply(call *contact) (Reply, bool) {
	j, replies := m.journal, m.in.World.Replies
	i := slices.IndexFunc(replies[j.given:], func(r Reply) bool { return r.To == "" || r.To == call.callee })
	if i < 0 {
		return Reply{}, false
	}
	j.given += i + 1
	return replies[j.given-1], true
}

// fitResult returns the given result if it suits the call, and else draws one.
func (m *machine) fitResult(site *callSite, call *contact, given []Lane, seed uint64) []Lane {
	c := cmp.Or(call.contract, site.contract)
	switch {
	case len(given) != len(site.dst.lanes):
		return m.drawResult(site, c, seed)
	case c.has(freshResult) && site.dst.ty.IsPointer() && given[0].State == Defined && (given[0].Object.Kind != NoObject || !given[0].Bits.IsZero()):
		return []Lane{m.newWorldObject(site.results, c, site.dst.width(), seed)}
	}
	return given
}

func (m *machine) drawEnding(c *contract, may freedoms, seed uint64) Ending {
	odds := uint64(32)
	if slices.ContainsFunc(m.active(), func(f *frame) bool { return f.site.unwind != nil }) {
		odds = 3
	}
	switch unwinds := may&mayUnwind != 0; {
	case c.has(noReturn) && (may&mayHang != 0 || !unwinds):
		return DidNotReturn
	case c.has(noReturn) || unwinds && (!m.tame() || m.in.World.Throws && !m.in.World.Passive) && mix(seed, 1)%odds == 0:
		return Unwound
	}
	return Returned
}

func (m *machine) drawWrites(call *contact, list []reached, seed uint64) []Write {
	var writes []Write
	write := func(r reached, from, to int) {
		o := r.through.object
		id, at := m.identify(o), from
		if r.number >= 0 && !m.program.options.Linked {
			id, at = ObjectID{Kind: ArgumentObject, Index: r.number}, from-int(r.address-o.base)
		}
		// What the run has already set apart, the callee leaves alone.
		if id.Index < 0 || slices.ContainsFunc(o.records, func(r record) bool {
			return r.meets(from, to) && (r.claim == invariant || slices.ContainsFunc(call.claims, r.excludes))
		}) {
			return
		}
		seed = mix(seed, uint64(from))
		bytes, mask := make([]byte, to-from), [...]uint8{1, 0xff}[seed>>8%2]
		for i := range bytes {
			bytes[i] = uint8(mix(seed, uint64(i))) & mask
		}
		writes = append(writes, Write{Object: id, At: at, Contents: Contents{Bytes: bytes}})
	}
	for _, r := range list {
		o := r.through.object
		seed = mix(seed, 2)
		if m.in.World.Passive || r.access&ir.Write == 0 || seed%2 == 0 || !o.holds(r.address, 1) || o.size > 1<<12 {
			continue
		}
		at := int64(0)
		if seed>>8%2 == 0 {
			at = int64(seed>>16%o.size) - int64(r.address-o.base)
		}
		from, to := o.clip(r.address, at, at+1<<(seed>>4%4))
		if m.contents(o) != nil && !slices.ContainsFunc(o.bytes[from:to], func(b mbyte) bool { return b.marks&pointer != 0 }) {
			write(r, from, to)
		}
	}
	for _, r := range list {
		for _, span := range r.unread {
			if from, to := r.through.object.clip(r.address, span.Lo.Int64(), span.Hi.Int64()); r.access&ir.Write != 0 {
				write(r, from, min(to, from+m.program.options.Memory))
			}
		}
	}
	return writes
}

func cellCount(values []value) int {
	n := 0
	for _, v := range values {
		n += len(v.parts)
	}
	return n
}

// newAnswer returns what a call does that is a function of what it is given.
func (m *machine) newAnswer(site *callSite, c *contract, call *contact, list []reached, seed uint64) (r Reply) {
	given := false
	if c.writes() {
		if r, given = m.givenReply(call); !given {
			r.Writes = m.drawWrites(call, list, seed)
		}
	} else if r.Result = m.givenAnswer(call); r.Result == nil {
		// It may be an event too, whose reply is still to be taken.
		taken := m.journal.given
		next, _ := m.givenReply(call)
		r.Result, m.journal.given = next.Result, taken
	}
	// A call that only the target makes may be one that it has speculated, and the callee keeps its promises there too.
	if m.follows && c.has(speculatable) && (len(site.results) > 0 || c.has(noNewPoison)) {
		r.Result = nil
	}
	r.Ending, r.Result = Returned, m.fitResult(site, call, r.Result, seed)
	return r
}

func (m *machine) givenAnswer(call *contact) []Lane {
	answers, j := m.in.World.Answers, m.journal
	if len(answers) == 0 {
		return nil
	}
	j.taken = append(j.taken, make([]bool, len(answers)-len(j.taken))...)
	args := m.exportArgs(call)
	var result []Lane
	for i, a := range answers {
		if a.Callee != call.callee || !slices.EqualFunc(a.Args, args, sameLane) {
			continue
		}
		if result = a.Result; !j.taken[i] {
			j.taken[i] = true
			break
		}
	}
	return result
}

func sameLane(a, b Lane) bool {
	local := a.Object.Kind == LocalObject && b.Object.Kind == LocalObject
	return a.State == b.State && (a.State != Defined || (local || a.Object == b.Object) && a.Bits.Eq(b.Bits))
}

// drawResult makes up a result that keeps the promises of the call's attributes.
func (m *machine) drawResult(site *callSite, c *contract, seed uint64) []Lane {
	if c.returned >= 0 && sameLanes(site.args[c.returned].shape, site.dst.shape) {
		if site.dst.ty.IsPointer() && m.passed[c.returned].is(pointer) && !m.program.options.Linked {
			return []Lane{{Object: ObjectID{Kind: ArgumentObject, Index: c.returned}, Bits: num.Zero(site.dst.width())}}
		}
		return m.exportLanes(site.args[c.returned].in(m.frame.regs), site.dst.shape)
	}
	lanes := make([]Lane, len(site.dst.lanes))
	for i, l := range site.dst.lanes {
		seed = mix(seed, 3)
		if l.ty.IsPointer() {
			lanes[i] = m.drawPointer(site, c, &l, seed)
			continue
		}
		if m.in.World.Undef && seed>>48%8 == 0 && !site.known && !site.results.Has(ir.AttrNoUndef) && !c.has(noNewPoison) {
			lanes[i] = Lane{State: Undef, Bits: num.Zero(l.width)}
			continue
		}
		lanes[i].Bits = drawBits(&l, seed)
		for try := uint64(0); try < 16 && !keeps(site.results, &l, &lanes[i].Bits, seed); try++ {
			lanes[i].Bits = drawBits(&l, mix(seed, try))
		}
	}
	return lanes
}

func drawBits(l *laneShape, seed uint64) num.Int {
	random, small := mix(seed, 4), int64(seed>>8%19)-2
	if f, ok := l.ty.Float(); ok {
		var bits num.Int
		switch seed % 8 {
		case 0, 3:
			bits = num.FromUint(l.width, seed%8/3)
		case 1:
			bits = f.Inf()
		case 2:
			bits = f.NaN()
		case 4, 5:
			bits = f.FromFloat64(float64(small))
		default:
			if bits = num.FromUint(l.width, random); l.width > 64 {
				bits = f.Join(int(random>>1)&(2*f.Bias()+1), fromWords(128, mix(seed, 5), random))
			}
		}
		return f.WithSign(bits, bits.Negative() != (seed>>4%2 == 1))
	}
	switch seed % 8 {
	case 0:
		return num.MinSigned(l.width)
	case 1:
		return num.MaxSigned(l.width)
	case 2, 3, 4:
		return num.FromInt(l.width, small)
	}
	return num.FromInt(l.width, int64(random))
}

// keeps moves bits into a promised range, and reports whether they then keep every promise.
func keeps(attrs ir.Attrs, l *laneShape, bits *num.Int, seed uint64) bool {
	for i := range attrs {
		switch a := &attrs[i]; a.Kind {
		case ir.AttrRange:
			r := a.Ranges[seed>>32%uint64(len(a.Ranges))]
			if size := r.Hi.Sub(r.Lo); !size.IsZero() && !r.Contains(*bits) {
				*bits = r.Lo.Add(bits.URem(size))
			}
		case ir.AttrNoFPClass:
			if f, _ := l.ty.Float(); f.Class(*bits)&a.Classes != 0 {
				return false
			}
		}
	}
	return true
}

// demands returns the least size and alignment of what the latest call returns a pointer to.
func (m *machine) demands(attrs ir.Attrs, c *contract) (size, align uint64) {
	size, align = m.allocation(c)
	return max(size, attrs.Int(ir.AttrDereferenceable), attrs.Int(ir.AttrDereferenceableOrNull)), max(align, attrs.Int(ir.AttrAlign))
}

func (m *machine) drawPointer(site *callSite, c *contract, l *laneShape, seed uint64) Lane {
	attrs, lane := site.results, Lane{Bits: num.Zero(l.width)}
	nullable := !attrs.Has(ir.AttrNonNull) && !attrs.Has(ir.AttrDereferenceable)
	size, align := m.demands(attrs, c)
	if nullable && seed%4 == 0 {
		return lane
	}
	if n := len(site.args); n > 0 && seed%4 == 2 && !c.has(freshResult) && !m.tame() && !m.program.options.Linked {
		i := int(seed >> 8 % uint64(n))
		p, kept := m.passed[i], c.params[i].captures
		if o := m.object(p.ref); p.is(pointer) && site.args[i].ty == l.ty && kept.Ret|kept.Other == ir.CaptureAll && c.params[i].copyAlign == 0 &&
			o.holds(p.bits, size) && o.align >= align && p.bits%align == 0 {
			lane.Object = ObjectID{Kind: ArgumentObject, Index: i}
			return lane
		}
	}
	if n := uint64(len(m.in.Objects)); n > 0 && !c.has(freshResult) && (m.tame() || seed%4 == 1) {
		i := int(seed >> 8 % n)
		if o := m.lookup(ObjectID{Kind: CallerObject, Index: i}); o.size >= size && o.align >= align && len(o.guards) == 0 {
			lane.Object = m.identify(o)
			return lane
		}
	}
	if !nullable || !m.tame() {
		return m.newWorldObject(attrs, c, l.width, seed)
	}
	return lane
}

func (m *machine) newWorldObject(attrs ir.Attrs, c *contract, width int, seed uint64) Lane {
	const usualSize, usualAlign = 128, 16
	size, align := m.demands(attrs, c)
	m.journal.objects = append(m.journal.objects, madeUp{max(size, usualSize), max(align, usualAlign), seed, c.has(freshResult)})
	return Lane{Bits: num.Zero(width), Object: ObjectID{Kind: WorldObject, Index: len(m.journal.objects) - 1}}
}

// worldObject returns the object that the journal lists at an index, which it makes at the first call.
func (m *machine) worldObject(index int) *object {
	m.world = append(m.world, make([]*object, max(index+1-len(m.world), 0))...)
	if m.world[index] != nil {
		return m.world[index]
	}
	// They lie in the upper half of the address space, which reserve leaves alone.
	var base uint64
	limit := scalar.Mask(m.places.addressBits)
	next := limit>>1 + 1
	for _, made := range m.journal.objects[:index+1] {
		base = (next + made.align - 1) &^ (made.align - 1)
		if next = base + made.size + 16; next < base || next > limit {
			m.stop(OutOfFuel, "the address space is full")
		}
	}
	made := m.journal.objects[index]
	o := m.newObject(worldObject, made.size, made.align)
	o.index, o.base, o.placed, o.visible = index, base, m.sharesAddresses, !made.fresh
	m.world[index] = o
	m.leaks++
	return o
}
