package interp

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/interp/internal/scalar"
	"github.com/irrefute/irrefute/ir/num"
)

// journal is what the world has done so far on one input. The first run to
// ask draws a reply that suits its attributes; every later run gets the same.
type journal struct {
	replies []journaled
	answers map[uint64][]Lane
	// taken marks the Answers of the input that have been given.
	taken   []bool
	objects []madeUp
}

type journaled struct {
	callee string
	Reply
}

// madeUp is an object that the world has returned.
type madeUp struct {
	size, align, seed uint64
	// fresh is set if only the program has a pointer to it.
	fresh bool
}

func (j *journal) reset() {
	j.replies, j.taken, j.objects = j.replies[:0], j.taken[:0], j.objects[:0]
	if len(j.answers) > 0 {
		clear(j.answers)
	}
}

func (m *machine) tame() bool { return m.in.World.Tame || m.in.World.Passive }

func (m *machine) replyFor(site *callSite, c *contract, call *contact, list []reached) Reply {
	j, k := m.journal, m.events
	if k < len(j.replies) && j.replies[k].callee == call.callee && len(j.replies[k].Result) == len(site.dst.lanes) {
		return j.replies[k].Reply
	}
	seed := mix(m.in.World.Seed, uint64(k))
	var r Reply
	if k < len(m.in.World.Replies) {
		r = m.in.World.Replies[k]
	} else {
		r.Ending, r.Writes = m.drawEnding(site, c, call.may, seed), m.drawWrites(site, c, call, list, seed)
	}
	if len(r.Result) != len(site.dst.lanes) {
		r.Result = m.drawResult(site, c, seed)
	}
	if k == len(j.replies) {
		j.replies = append(j.replies, journaled{call.callee, r})
	}
	return r
}

func (m *machine) drawEnding(site *callSite, c *contract, may freedoms, seed uint64) Ending {
	odds := uint64(32)
	if site.unwind != nil {
		odds = 3
	}
	switch unwinds := may&mayUnwind != 0; {
	case c.has(noReturn) && (may&mayHang != 0 || !unwinds):
		return DidNotReturn
	case c.has(noReturn) || unwinds && !m.tame() && mix(seed, 1)%odds == 0:
		return Unwound
	}
	return Returned
}

func (m *machine) drawWrites(site *callSite, c *contract, call *contact, list []reached, seed uint64) []Write {
	var writes []Write
	write := func(o *object, from, to int) {
		seed = mix(seed, uint64(from))
		bytes, mask := make([]byte, to-from), [...]uint8{1, 0xff}[seed>>8%2]
		for i := range bytes {
			bytes[i] = uint8(mix(seed, uint64(i))) & mask
		}
		writes = append(writes, Write{Object: m.identify(o), At: from, Contents: Contents{Bytes: bytes}})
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
			write(o, from, to)
		}
	}
	eachPointer(site, c, call.args[len(call.args)-cellCount(site.args):], func(p *cell, rules *param) {
		for _, r := range rules.initializes {
			from, to := m.object(p.ref).clip(p.bits, r.Lo.Int64(), r.Hi.Int64())
			write(m.object(p.ref), from, min(to, from+m.program.options.Memory))
		}
	})
	return writes
}

func cellCount(values []value) int {
	n := 0
	for _, v := range values {
		n += len(v.parts)
	}
	return n
}

// answerFor returns the result of a call that writes nothing and has the given fingerprint.
func (m *machine) answerFor(key uint64, site *callSite, c *contract, call *contact) []Lane {
	j := m.journal
	if result, ok := j.answers[key]; ok && len(result) == len(site.dst.lanes) {
		return result
	}
	result := m.givenAnswer(call)
	if replies := m.in.World.Replies; result == nil && m.events < len(replies) && call.kind == EventCall {
		result = replies[m.events].Result
	}
	if len(result) != len(site.dst.lanes) {
		result = m.drawResult(site, c, mix(m.in.World.Seed, key))
	}
	if j.answers == nil {
		j.answers = map[uint64][]Lane{}
	}
	j.answers[key] = result
	return result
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
	return a.State == b.State && (a.State != Defined || a.Object == b.Object && a.Bits.Eq(b.Bits))
}

// drawResult makes up a result that keeps the promises of the call's attributes.
func (m *machine) drawResult(site *callSite, c *contract, seed uint64) []Lane {
	if c.returned >= 0 && sameLanes(site.args[c.returned].shape, site.dst.shape) {
		return m.exportLanes(site.args[c.returned].in(m.frame.regs), site.dst.shape)
	}
	lanes := make([]Lane, len(site.dst.lanes))
	for i, l := range site.dst.lanes {
		seed = mix(seed, 3)
		if l.ty.IsPointer() {
			lanes[i] = m.drawPointer(site.results, c, l.width, seed)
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
	if f := l.format; f != 0 {
		options := [...]uint64{0, f.Inf(), f.NaN(), 1, f.FromInt64(small), f.FromInt64(small), random, random}
		return num.FromUint(l.width, options[seed%8]^f.SignBit()*(seed>>4%2))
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
			if l.format.Class(bits.Uint64())&a.Classes != 0 {
				return false
			}
		}
	}
	return true
}

func (m *machine) drawPointer(attrs ir.Attrs, c *contract, width int, seed uint64) Lane {
	const usualSize, usualAlign = 128, 16
	lane := Lane{Bits: num.Zero(width)}
	nullable := !attrs.Has(ir.AttrNonNull) && !attrs.Has(ir.AttrDereferenceable)
	size, align := max(attrs.Int(ir.AttrDereferenceable), attrs.Int(ir.AttrDereferenceableOrNull)), attrs.Int(ir.AttrAlign)
	if nullable && seed%4 == 0 {
		return lane
	}
	if n := uint64(len(m.in.Objects)); n > 0 && !c.has(freshResult) && (m.tame() || seed%4 == 1) {
		i := int(seed >> 8 % n)
		if o := m.lookup(ObjectID{Kind: CallerObject, Index: i}); o.size >= size && o.align >= align && len(o.guards) == 0 {
			lane.Object = m.identify(o)
			return lane
		}
	}
	if !nullable || !m.tame() {
		lane.Object = ObjectID{Kind: WorldObject, Index: len(m.journal.objects)}
		m.journal.objects = append(m.journal.objects, madeUp{max(size, usualSize), max(align, usualAlign), seed, c.has(freshResult)})
	}
	return lane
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
