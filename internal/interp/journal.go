package interp

import (
	"cmp"
	"slices"

	"github.com/irrefute/irrefute/internal/interp/internal/scalar"
	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// Journal is what the world has done so far on one input. The first run to
// ask draws a reply that suits its attributes; every later run gets the same.
type Journal struct {
	asides    []aside
	Replies   []journaled
	Questions []question
	// given counts the Replies of the input that have been given or passed over.
	given int
	// taken marks the Answers of the input that have been given.
	taken   []bool
	Objects []madeUp
}

type journaled struct {
	callee string
	runs.Reply
	// kept has what the callee may keep of each argument cell.
	kept []ir.Capture
}

// madeUp is an object that the world has returned.
type madeUp struct {
	size, align, seed uint64
	// Fresh is set if only the program has a pointer to it.
	Fresh bool
}

// aside is the reply to an event that a run made in the place of another, having made other choices. A later run that makes it too gets the same.
type aside struct {
	journaled
	event int
}

// Reset empties the journal, and keeps its room.
func (j *Journal) Reset() {
	j.Replies, j.taken, j.Objects = j.Replies[:0], j.taken[:0], j.Objects[:0]
	j.Questions, j.given, j.asides = j.Questions[:0], 0, j.asides[:0]
}

func (m *Machine) tame() bool { return m.in.World.Tame || m.in.World.Passive }

// known returns what the journal has for the event that is being made, or nil.
func (m *Machine) known(call *Contact) *journaled {
	if j := m.Journal; m.events < len(j.Replies) && j.Replies[m.events].callee == call.Callee && len(j.Replies[m.events].kept) == len(call.Handling) {
		return &j.Replies[m.events]
	}
	for i := range m.Journal.asides {
		if a := &m.Journal.asides[i]; a.event == m.events && a.callee == call.Callee && len(a.kept) == len(call.Handling) {
			return &a.journaled
		}
	}
	return nil
}

// keptBySource returns what the callee keeps of an argument cell. A target that has dropped a promise still calls the same code.
func (m *Machine) keptBySource(call *Contact, cell int) ir.Capture {
	if call.event > 0 && call.event <= len(m.Journal.Replies) {
		if kept := m.Journal.Replies[call.event-1].kept; cell < len(kept) {
			return kept[cell]
		}
	} else if known := m.known(call); known != nil && call.Kind == runs.EventCall {
		return known.kept[cell]
	}
	return ir.CaptureAll
}

// replyFor returns the reply to the next event.
func (m *Machine) replyFor(site *callSite, call *Contact, list []reached) runs.Reply {
	j, k, known := m.Journal, m.events, m.known(call)
	m.events++
	call.event = m.events
	if known != nil && len(known.Result) == len(site.dst.Lanes) {
		return known.Reply
	}
	seed := mem.Mix(m.in.World.Seed, uint64(k))
	r, given := m.givenReply(call)
	if !given && call.Contract != nil && !site.opaque {
		// A call that unwinds may do so before it writes anything.
		if r.Ending = m.drawEnding(call.Contract, call.May, seed); r.Ending != runs.Unwound || seed>>41%2 == 0 {
			r.Writes = m.drawWrites(call, list, seed)
		}
		r.Misses = mem.Mix(seed, 5) & 0xff00 * (seed >> 40 % 2)
	}
	if m.Program.Options.Linked {
		r.Misses = 0 // An executor's exception has every type.
	}
	if w := &m.in.World; w.Cut != runs.Returned && w.CutAt == k {
		r.Ending, r.Misses = w.Cut, 0
	}
	r.Result = m.fitResult(site, call, r.Result, seed)
	made := journaled{callee: call.Callee, Reply: r}
	for _, h := range call.Handling {
		made.kept = append(made.kept, h.Kept())
	}
	if k == len(j.Replies) {
		j.Replies = append(j.Replies, made)
	} else if known == nil && len(j.asides) < mostQuestions {
		j.asides = append(j.asides, aside{made, k})
	}
	return r
}

// givenReply takes the next of the input's replies that suits a call.
func (m *Machine) givenReply(call *Contact) (runs.Reply, bool) {
	j, replies := m.Journal, m.in.World.Replies
	i := slices.IndexFunc(replies[j.given:], func(r runs.Reply) bool { return r.To == "" || r.To == call.Callee })
	if i < 0 {
		return runs.Reply{}, false
	}
	j.given += i + 1
	return replies[j.given-1], true
}

// fitResult returns the given result if it suits the call, and else draws one.
func (m *Machine) fitResult(site *callSite, call *Contact, given []runs.Lane, seed uint64) []runs.Lane {
	c := cmp.Or(call.Contract, site.contract)
	switch {
	case len(given) != len(site.dst.Lanes):
		return m.drawResult(site, c, seed)
	case c.has(freshResult) && site.dst.Ty.IsPointer() && given[0].State == runs.Defined && (given[0].Object.Kind != runs.NoObject || !given[0].Bits.IsZero()):
		return []runs.Lane{m.newWorldObject(site.results, c, site.dst.Width(), seed)}
	}
	return given
}

func (m *Machine) drawEnding(c *contract, may freedoms, seed uint64) runs.Ending {
	odds := uint64(32)
	if slices.ContainsFunc(m.active(), func(f *frame) bool { return f.site.unwind != nil }) {
		odds = 3
	}
	switch unwinds := may&MayUnwind != 0; {
	case c.has(noReturn) && (may&MayHang != 0 || !unwinds):
		return runs.DidNotReturn
	case c.has(noReturn) || unwinds && (!m.tame() || m.in.World.Throws && !m.in.World.Passive) && mem.Mix(seed, 1)%odds == 0:
		return runs.Unwound
	}
	return runs.Returned
}

func (m *Machine) drawWrites(call *Contact, list []reached, seed uint64) []runs.Write {
	var writes []runs.Write
	write := func(r reached, from, to int) {
		o := r.through.object
		id, at := m.Identify(o), from
		if r.number >= 0 && !m.Program.Options.Linked {
			id, at = runs.ObjectID{Kind: runs.ArgumentObject, Index: r.number}, from-int(r.address-o.Base)
		}
		// What the run has already set apart, the callee leaves alone.
		if id.Index < 0 || slices.ContainsFunc(o.Records, func(r record) bool {
			return r.meets(from, to) && (r.Claim == invariant || slices.ContainsFunc(call.Claims, r.excludes))
		}) {
			return
		}
		seed = mem.Mix(seed, uint64(from))
		bytes, mask := make([]byte, to-from), [...]uint8{1, 0xff}[seed>>8%2]
		for i := range bytes {
			bytes[i] = uint8(mem.Mix(seed, uint64(i))) & mask
		}
		writes = append(writes, runs.Write{Object: id, At: at, Contents: runs.Contents{Bytes: bytes}})
	}
	for _, r := range list {
		o := r.through.object
		seed = mem.Mix(seed, 2)
		if m.in.World.Passive || r.access&ir.Write == 0 || seed%2 == 0 || !o.holds(r.address, 1) || o.Size > 1<<12 {
			continue
		}
		at := int64(0)
		if seed>>8%2 == 0 {
			at = int64(seed>>16%o.Size) - int64(r.address-o.Base)
		}
		from, to := o.clip(r.address, at, at+1<<(seed>>4%4))
		if m.Contents(o) != nil && !slices.ContainsFunc(o.Bytes[from:to], func(b mem.Byte) bool { return b.Marks&mem.Pointer != 0 }) {
			write(r, from, to)
		}
	}
	for _, r := range list {
		for _, span := range r.unread {
			if from, to := r.through.object.clip(r.address, span.Lo.Int64(), span.Hi.Int64()); r.access&ir.Write != 0 {
				write(r, from, min(to, from+m.Program.Options.Memory))
			}
		}
	}
	return writes
}

// CellCount returns how many cells the values fill.
func CellCount(values []Value) int {
	n := 0
	for _, v := range values {
		n += len(v.Parts)
	}
	return n
}

// newAnswer returns what a call does that is a function of what it is given.
func (m *Machine) newAnswer(site *callSite, c *contract, call *Contact, list []reached, seed uint64) (r runs.Reply) {
	given := false
	if c.writes() {
		if r, given = m.givenReply(call); !given {
			r.Writes = m.drawWrites(call, list, seed)
		}
	} else if r.Result = m.givenAnswer(call); r.Result == nil {
		// It may be an event too, whose reply is still to be taken.
		taken := m.Journal.given
		next, _ := m.givenReply(call)
		r.Result, m.Journal.given = next.Result, taken
	}
	// A call that only the target makes may be one that it has speculated, and the callee keeps its promises there too.
	if m.Follows && (c.has(speculatable) || site.opaque) && (len(site.results) > 0 || c.has(noNewPoison)) {
		r.Result = nil
	}
	r.Ending, r.Result = runs.Returned, m.fitResult(site, call, r.Result, seed)
	return r
}

func (m *Machine) givenAnswer(call *Contact) []runs.Lane {
	answers, j := m.in.World.Answers, m.Journal
	if len(answers) == 0 {
		return nil
	}
	j.taken = append(j.taken, make([]bool, len(answers)-len(j.taken))...)
	args := m.ExportArgs(call)
	var result []runs.Lane
	for i, a := range answers {
		if a.Callee != call.Callee || !slices.EqualFunc(a.Args, args, sameLane) {
			continue
		}
		if result = a.Result; !j.taken[i] {
			j.taken[i] = true
			break
		}
	}
	return result
}

func sameLane(a, b runs.Lane) bool {
	local := a.Object.Kind == runs.LocalObject && b.Object.Kind == runs.LocalObject
	return a.State == b.State && (a.State != runs.Defined || (local || a.Object == b.Object) && a.Bits.Eq(b.Bits))
}

// drawResult makes up a result that keeps the promises of the call's attributes.
func (m *Machine) drawResult(site *callSite, c *contract, seed uint64) []runs.Lane {
	if c.Returned >= 0 && mem.SameLanes(site.args[c.Returned].Shape, site.dst.Shape) {
		if site.dst.Ty.IsPointer() && m.passed[c.Returned].Is(mem.Pointer) && !m.Program.Options.Linked {
			return []runs.Lane{{Object: runs.ObjectID{Kind: runs.ArgumentObject, Index: c.Returned}, Bits: num.Zero(site.dst.Width())}}
		}
		return m.ExportLanes(site.args[c.Returned].in(m.frame.regs), site.dst.Shape)
	}
	lanes := make([]runs.Lane, len(site.dst.Lanes))
	for i, l := range site.dst.Lanes {
		seed = mem.Mix(seed, 3)
		if l.Ty.IsPointer() {
			lanes[i] = m.drawPointer(site, c, &l, seed)
			continue
		}
		if m.in.World.Undef && seed>>48%8 == 0 && !site.known && !site.results.Has(ir.AttrNoUndef) && !c.has(noNewPoison) {
			lanes[i] = runs.Lane{State: runs.Undef, Bits: num.Zero(l.Width)}
			continue
		}
		lanes[i].Bits = drawBits(&l, seed)
		for try := uint64(0); try < 16 && !keeps(site.results, &l, &lanes[i].Bits, seed); try++ {
			lanes[i].Bits = drawBits(&l, mem.Mix(seed, try))
		}
	}
	return lanes
}

func drawBits(l *mem.LaneShape, seed uint64) num.Int {
	random, small := mem.Mix(seed, 4), int64(seed>>8%19)-2
	if f, ok := l.Ty.Float(); ok {
		var bits num.Int
		switch seed % 8 {
		case 0, 3:
			bits = num.FromUint(l.Width, seed%8/3)
		case 1:
			bits = f.Inf()
		case 2:
			bits = f.NaN()
		case 4, 5:
			bits = f.FromFloat64(float64(small))
		default:
			if bits = num.FromUint(l.Width, random); l.Width > 64 {
				bits = f.Join(int(random>>1)&(2*f.Bias()+1), fromWords(128, mem.Mix(seed, 5), random))
			}
		}
		return f.WithSign(bits, bits.Negative() != (seed>>4%2 == 1))
	}
	switch seed % 8 {
	case 0:
		return num.MinSigned(l.Width)
	case 1:
		return num.MaxSigned(l.Width)
	case 2, 3, 4:
		return num.FromInt(l.Width, small)
	}
	return num.FromInt(l.Width, int64(random))
}

// keeps moves bits into a promised range, and reports whether they then keep every promise.
func keeps(attrs ir.Attrs, l *mem.LaneShape, bits *num.Int, seed uint64) bool {
	for i := range attrs {
		switch a := &attrs[i]; a.Kind {
		case ir.AttrRange:
			r := a.Ranges[seed>>32%uint64(len(a.Ranges))]
			if size := r.Hi.Sub(r.Lo); !size.IsZero() && !r.Contains(*bits) {
				*bits = r.Lo.Add(bits.URem(size))
			}
		case ir.AttrNoFPClass:
			if f, _ := l.Ty.Float(); f.Class(*bits)&a.Classes != 0 {
				return false
			}
		}
	}
	return true
}

// demands returns the least size and alignment of what the latest call returns a pointer to.
func (m *Machine) demands(attrs ir.Attrs, c *contract) (size, align uint64) {
	r := m.requested(c, atLeast)
	return max(r.size, attrs.Int(ir.AttrDereferenceable), attrs.Int(ir.AttrDereferenceableOrNull)), max(r.align, attrs.Int(ir.AttrAlign))
}

func (m *Machine) drawPointer(site *callSite, c *contract, l *mem.LaneShape, seed uint64) runs.Lane {
	attrs, lane := site.results, runs.Lane{Bits: num.Zero(l.Width)}
	nullable := !attrs.Has(ir.AttrNonNull) && !attrs.Has(ir.AttrDereferenceable)
	size, align := m.demands(attrs, c)
	if nullable && seed%4 == 0 {
		return lane
	}
	if n := len(site.args); n > 0 && seed%4 == 2 && !c.has(freshResult) && !m.tame() && !m.Program.Options.Linked {
		i := int(seed >> 8 % uint64(n))
		p, kept := m.passed[i], c.Params[i].captures
		if o := m.Object(p.Ref); p.Is(mem.Pointer) && site.args[i].Ty == l.Ty && kept.Ret|kept.Other == ir.CaptureAll && c.Params[i].copyAlign == 0 &&
			o.holds(p.Bits, size) && o.Align >= align && p.Bits%align == 0 {
			lane.Object = runs.ObjectID{Kind: runs.ArgumentObject, Index: i}
			return lane
		}
	}
	if n := uint64(len(m.in.Objects)); n > 0 && !c.has(freshResult) && (m.tame() || seed%4 == 1) {
		i := int(seed >> 8 % n)
		if o := m.lookup(runs.ObjectID{Kind: runs.CallerObject, Index: i}); o.Size >= size && o.Align >= align && len(o.Guards) == 0 {
			lane.Object = m.Identify(o)
			return lane
		}
	}
	if !nullable || !m.tame() {
		return m.newWorldObject(attrs, c, l.Width, seed)
	}
	return lane
}

func (m *Machine) newWorldObject(attrs ir.Attrs, c *contract, width int, seed uint64) runs.Lane {
	const usualSize, usualAlign = 128, 16
	size, align := m.demands(attrs, c)
	m.Journal.Objects = append(m.Journal.Objects, madeUp{max(size, usualSize), max(align, usualAlign), seed, c.has(freshResult)})
	return runs.Lane{Bits: num.Zero(width), Object: runs.ObjectID{Kind: runs.WorldObject, Index: len(m.Journal.Objects) - 1}}
}

// worldObject returns the object that the journal lists at an index, which it makes at the first call.
func (m *Machine) worldObject(index int) *Object {
	m.world = append(m.world, make([]*Object, max(index+1-len(m.world), 0))...)
	if m.world[index] != nil {
		return m.world[index]
	}
	// They lie in the upper half of the address space, which reserve leaves alone.
	var base uint64
	limit := scalar.Mask(m.Places.addressBits)
	next := limit>>1 + 1
	for _, made := range m.Journal.Objects[:index+1] {
		base = (next + made.align - 1) &^ (made.align - 1)
		if next = base + made.size + 16; next < base || next > limit {
			m.Stop(runs.OutOfFuel, "the address space is full")
		}
	}
	made := m.Journal.Objects[index]
	o := m.newObject(WorldObject, made.size, made.align)
	o.Index, o.Base, o.Placed, o.Visible = index, base, m.SharesAddresses, !made.Fresh
	m.world[index] = o
	m.leaks++
	return o
}
