package interp

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
)

// freedoms is a set of things that an event may do, as far as all attributes allow.
type freedoms uint8

const (
	mayReadHidden freedoms = 1 << iota
	mayWriteHidden
	mayReadOther
	mayWriteOther
	mayFree
	mayUnwind
	mayHang
)

// contact is an external call or a volatile access.
type contact struct {
	kind   CallKind
	at     *ir.Instr
	callee string
	args   []cell
	types  []value
	may    freedoms
	// movable is set for an event that is no more than its writes through its arguments.
	movable bool
	// memory is what an event could read; bytes and size are those of a volatile access.
	memory []snapshot
	bytes  []mbyte
	size   int
	reply  Reply
}

// outside is the record of a run's dealings with the world.
type outside struct {
	journal  *journal
	contacts []contact
	events   int
	// hiddenWrites counts the events that may have changed what the module cannot reach.
	hiddenWrites int
	// asked has the fingerprints of the events that write nothing, whose repeats are not events.
	asked []uint64
	// seen has the local objects that the outside has met, and world those that it made.
	seen, world []*object
	// unfamiliar names something that was done and that LLVM may rewrite in ways that are not modelled.
	unfamiliar string
	// library is the like for a backend, which rewrites only library calls.
	library string
	// concealed is set if written memory was kept from a callee because of noalias.
	concealed bool
	lists     []vaList

	reached   []reached
	arguments []cell
	snapshots []snapshot
	kept      []mbyte
}

func (o *outside) reset() {
	o.contacts, o.asked, o.seen, o.world, o.lists = o.contacts[:0], o.asked[:0], o.seen[:0], o.world[:0], o.lists[:0]
	o.arguments, o.snapshots, o.kept = o.arguments[:0], o.snapshots[:0], o.kept[:0]
	o.events, o.hiddenWrites, o.unfamiliar, o.library, o.concealed = 0, 0, "", "", false
}

// record starts a contact, with copies of its arguments.
func (m *machine) record(kind CallKind, r []cell, args ...value) contact {
	from := len(m.arguments)
	for _, arg := range args {
		m.arguments = append(m.arguments, arg.in(r)...)
	}
	m.leaks++
	m.fuel -= 8
	return contact{kind: kind, at: m.step.at, args: m.arguments[from:], types: args}
}

// volatile records the access that was just made, to the address in args[0].
func (m *machine) volatile(kind CallKind, r []cell, size int, args ...value) {
	m.relied |= OnWorld
	p := &r[args[0].at]
	if m.stopped {
		if m.ending == Undefined && !p.is(pointer|poison|undef) {
			m.ending, m.reason = Unmodelled, "a volatile access to an address outside every object"
		}
		return
	}
	c := m.record(kind, r, slices.Clone(args)...)
	if c.size = size; kind == VolatileStore && size > 0 {
		at := int(p.bits - m.accessed.base)
		c.bytes = m.keep(m.accessed.bytes[at : at+size])
		m.pointersIn(m.accessed, func(v *origin) { m.see(v.object) })
	}
	m.contacts = append(m.contacts, c)
}

// callOutside makes a call of a declaration, or of unknown code if fn is nil.
func (m *machine) callOutside(site *callSite, fn *function, c *contract, r []cell) {
	var call contact
	if fn == nil {
		call = m.record(EventCall, r, append([]value{site.target}, site.args...)...)
	} else {
		call = m.record(EventCall, r, site.args...)
		call.callee = fn.name
	}
	args := call.args
	if fn == nil {
		args = args[1:]
	}
	m.noteCallee(site, fn, c)
	m.passByValue(site, c, args)
	list := m.reach(site, c, args)
	call.may = m.freedoms(site, c)
	writes := (c.arg|c.other|c.hidden)&ir.Write != 0
	call.movable = writes && (c.other|c.hidden)&ir.Write == 0 && call.may&(mayUnwind|mayHang) == 0
	if !writes {
		m.answer(site, c, &call, args, list)
	}
	if call.kind == EventCall {
		call.memory = m.takeSnapshots(list)
		m.reply(site, c, &call, list, writes)
	}
	if c.returned >= 0 && len(call.reply.Result) > 0 && sameLanes(site.args[c.returned].shape, site.dst.shape) {
		copy(site.dst.in(r), site.args[c.returned].in(r))
	}
	eachPointer(site, c, args, func(p *cell, rules *param) {
		switch o := m.object(p.ref); {
		case rules.copyAlign != 0:
			o.dead = true
		case writes && rules.captured():
			m.escape(m.origins[p.ref])
		}
	})
	m.contacts = append(m.contacts, call)
}

// noteCallee records what a call of the outside makes the run rely on.
func (m *machine) noteCallee(site *callSite, fn *function, c *contract) {
	if fn != nil && (fn.library || c.has(allocator)) {
		m.library = "the library function " + fn.name
		m.unfamiliar = m.library
		m.relied |= OnWorld
	}
	if fn != nil && fn.source.Conv != site.in.Call.Conv {
		m.mayBeUndefined("a call has another convention than its callee")
	}
	if slices.ContainsFunc(c.params, func(p param) bool { return p.deadOnUnwind || p.noAlias && p.copyAlign == 0 }) {
		m.mayBeUndefined("noalias and dead_on_unwind are not checked on external calls")
	}
	pointers := slices.ContainsFunc(c.params, func(p param) bool { return p.pointer })
	caught := slices.ContainsFunc(m.active(), func(f *frame) bool { return f.site.unwind != nil })
	unchecked := m.promisedByCallers()&^c.promises&(noRecurse|noSync) != 0
	// The callee may call back into the module, which no world here does.
	exposed := slices.ContainsFunc(m.origins[1:1+len(m.places.places)], func(v *origin) bool { return v.object.written })
	if len(site.in.Uses()) > 0 || exposed || pointers || caught || unchecked || m.restricted() || site.callee == nil {
		m.relied |= OnWorld
	}
}

func (m *machine) passByValue(site *callSite, c *contract, args []cell) {
	for i, arg := range site.args {
		if c.params[i].copyAlign != 0 {
			args[0] = m.copyArgument(&args[0], &c.params[i])
		}
		args = args[len(arg.parts):]
	}
}

// freedoms returns what a call may do without breaking its own attributes or those of the calls under way.
func (m *machine) freedoms(site *callSite, c *contract) freedoms {
	hidden, other := c.hidden, c.other
	unwinds, settled := !c.has(noUnwind), site.unwind != nil
	for i := m.depth - 1; i >= 0; i-- {
		f := m.frames[i]
		hidden, other = hidden&f.contract.hidden, other&f.contract.other
		settled = settled || f.site.unwind != nil
		unwinds = unwinds && (settled || !f.contract.has(noUnwind))
	}
	may := freedoms(hidden) | freedoms(other)<<2
	promised := c.promises | m.promisedByCallers()
	idle := (c.arg|c.other|c.hidden)&ir.Write == 0
	if unwinds {
		may |= mayUnwind
	}
	if promised&willReturn == 0 && (!idle || promised&mustProgress == 0) {
		may |= mayHang
	}
	if promised&noFree == 0 && (other|hidden)&ir.Write != 0 {
		may |= mayFree
	}
	return may
}

// answer gives the result of a call that writes nothing, and decides whether it is an event.
func (m *machine) answer(site *callSite, c *contract, call *contact, args []cell, list []reached) {
	key, firm := m.fingerprint(site, c, call.callee, args, list)
	if call.callee == "" {
		key = mix(key, call.args[0].bits)
	}
	poisoned := slices.ContainsFunc(args, func(a cell) bool { return a.is(poison) })
	if call.may&(mayUnwind|mayHang) == 0 && !c.has(noReturn) || slices.Contains(m.asked, key) {
		call.kind = PureCall
	} else {
		m.asked = append(m.asked, key)
		if !firm || poisoned {
			m.unfamiliar = "a call of " + call.callee + " that may be merged with another"
		}
	}
	dst := site.dst.in(m.frame.regs)
	if poisoned && !c.has(noReturn) {
		fill(dst, cell{marks: poison})
	} else {
		m.importLanes(dst, site.dst.shape, m.answerFor(key, site, c, call))
	}
	for i := 0; !firm && i < len(dst); i++ {
		dst[i] = unknownCell(dst[i].bits, int(site.dst.parts[i].width))
	}
	call.reply.Result = m.journal.answers[key]
}

// reply plays the world's part in an event.
func (m *machine) reply(site *callSite, c *contract, call *contact, list []reached, writes bool) {
	answered := call.reply.Result
	call.reply = m.replyFor(site, c, call, list)
	m.events++
	if call.may&mayWriteHidden != 0 || c.hidden&ir.Write != 0 {
		m.hiddenWrites++
	}
	for i := range call.reply.Writes {
		m.write(&call.reply.Writes[i], list)
	}
	for _, id := range call.reply.Frees {
		if o := m.lookup(id); o != nil && (c.promises|m.promisedByCallers())&noFree == 0 {
			o.dead = true
		} else if o != nil {
			m.undefined("the call frees memory, which an attribute rules out")
		}
	}
	switch ending := call.reply.Ending; {
	case ending == DidNotReturn:
		m.hang(c.promises, "the call of "+call.callee+" does not return")
	case ending == Unwound && c.has(noUnwind):
		m.undefined("a nounwind call unwinds")
	case ending == Unwound:
		m.unwinding, m.exception = true, m.exception[:0]
	case c.has(noReturn):
		m.undefined("a noreturn call returns")
	case writes:
		m.importLanes(site.dst.in(m.frame.regs), site.dst.shape, call.reply.Result)
	default:
		call.reply.Result = answered
	}
}

// hang ends the run in a call that never comes back.
func (m *machine) hang(own promises, reason string) {
	if (own|m.promisedByCallers())&willReturn != 0 {
		m.undefined("a willreturn function does not return")
	}
	m.stop(DidNotReturn, reason)
}

// write makes a store of the world's.
func (m *machine) write(w *Write, list []reached) {
	o := m.lookup(w.Object)
	if o == nil {
		return
	}
	i := slices.IndexFunc(list, func(r reached) bool { return r.through.object == o && r.access&ir.Write != 0 })
	switch {
	case w.At < 0 || !o.holds(o.base+uint64(w.At), uint64(len(w.Bytes))):
		m.stop(Unmodelled, "an external call writes outside an object")
	case i < 0 && (len(o.guards) > 0 || o.private() && !o.visible):
		m.stop(Unmodelled, "an external call writes an object that it cannot reach")
	case i < 0:
		m.undefined("the call writes memory, which an attribute or a tail marker rules out")
	case m.contents(o) != nil:
		bytes := o.bytes[w.At : w.At+len(w.Bytes)]
		m.keepPromises(list[i].through, bytes, w.At, ir.Write)
		m.importContents(o, bytes, &w.Contents)
		o.written = true
	}
}
