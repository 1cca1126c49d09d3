package interp

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/meaning"
)

// freedoms is a set of things that an event may do, as far as all attributes allow.
type freedoms uint16

const (
	mayReadHidden freedoms = 1 << iota
	mayWriteHidden
	mayReadOther
	mayWriteOther
	mayFree
	maySynchronize
	mayCallBack
	mayRecurse
	mayUnwind
	mayHang
)

func (f freedoms) String() string {
	return [...]string{
		"reads memory", "writes memory", "reads memory", "writes memory", "frees memory", "synchronizes with another thread",
		"calls back into the module", "calls its caller again", "unwinds", "does not return",
	}[bits.TrailingZeros16(uint16(f))]
}

// contact is an external call or a volatile access.
type contact struct {
	kind   CallKind
	at     *ir.Instr
	callee string
	args   []cell
	types  []value
	// contract is nil unless the call is one that the world plays; handling then has an entry for each of args.
	contract *contract
	handling []handling
	may      freedoms
	claims   []*claim
	// question is the index in the journal of a call that is a function of what it is given, or -1.
	question int
	// event counts the calls that are events from 1, once this one has had its reply.
	event int
	// caveat is set if LLVM may rewrite the contact in ways that are not modelled.
	caveat meaning.Caveat
	// unbuilt is set for a library function that attributes make an ordinary one.
	unbuilt bool
	// mergeable is set if too little is certain of the call to tell whether another one is the same.
	mergeable bool
	// memory is what an event could read. bytes are what it stored or printed, and size is that of a volatile access.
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
	// asked has the questions of the events that write nothing, whose repeats are not events.
	asked []int
	// seen has the local objects that the outside has met, and world those that it made.
	seen, world []*object
	// concealed is set if the latest callee was kept from memory because of noalias.
	concealed bool
	// computed is set once a function with a modelled library call has run, and shadowed counts the calls of definitions with the name of one.
	computed bool
	// misfit is set once a definition has been called with other passing attributes than it has.
	misfit   bool
	shadowed int
	lists    []vaList
	orders   []order
	// landings has the values of the landing pads so far, and cleaning the frame of the latest if that is a cleanup.
	landings [][]Lane
	cleaning *frame

	// passed has the first cell of each argument of the latest call.
	passed    []cell
	reached   []reached
	arguments []cell
	handlings []handling
	snapshots []snapshot
	kept      []mbyte
}

func (o *outside) reset() {
	o.contacts, o.asked, o.seen, o.world, o.lists = o.contacts[:0], o.asked[:0], o.seen[:0], o.world[:0], o.lists[:0]
	o.arguments, o.snapshots, o.kept, o.handlings = o.arguments[:0], o.snapshots[:0], o.kept[:0], o.handlings[:0]
	o.orders, o.passed, o.misfit = o.orders[:0], o.passed[:0], false
	o.landings, o.cleaning = nil, nil
	o.events, o.hiddenWrites, o.shadowed, o.concealed, o.computed = 0, 0, 0, false, false
}

// record starts a contact, with copies of its arguments.
func (m *machine) record(kind CallKind, r []cell, args ...value) contact {
	from := len(m.arguments)
	for _, arg := range args {
		m.arguments = append(m.arguments, arg.in(r)...)
	}
	m.leaks++
	m.fuel -= 8
	return contact{kind: kind, at: m.step.at, args: m.arguments[from:], types: args, question: -1}
}

// callOutside makes a call of a declaration, or of unknown code if fn is nil.
func (m *machine) callOutside(site *callSite, fn *function, c *contract, r []cell) {
	printed := site.builtin && site.library.Treatment == meaning.Printed && !m.program.options.Linked
	for i := 0; printed && i < len(site.args); i++ {
		for _, arg := range site.args[i].in(r) {
			m.defined(&arg, "a library function is given poison or undef")
		}
	}
	if printed && m.print(site, c, r) {
		return
	}
	var call contact
	if fn == nil {
		call = m.record(EventCall, r, append([]value{site.target}, site.args...)...)
	} else if call = m.record(EventCall, r, site.args...); printed {
		call.callee = site.library.Name
	} else {
		call.callee = fn.name
	}
	call.contract, call.claims, call.may = c, site.claims, m.freedoms(c)
	m.noteCallee(site, fn, &call)
	m.passArguments(site, &call)
	list := m.reach(site, &call)
	if !c.writes() || m.movable(site, c) {
		m.answer(site, &call, list)
	}
	if call.kind == EventCall {
		m.offerKept(call.may)
		call.memory = m.takeSnapshots(list, call.may)
		m.reply(site, &call, list)
	}
	if !m.stopped && !m.unwinding {
		m.finishResult(site, &call, r)
	}
	m.retain(site, &call)
	m.contacts = append(m.contacts, call)
}

// movable reports whether a call is no more than its writes through its arguments, which a pass may treat like stores.
func (m *machine) movable(site *callSite, c *contract) bool {
	return (c.other|c.hidden)&ir.Write == 0 && c.has(noUnwind) && c.has(willReturn) && !c.has(noReturn) &&
		!m.program.options.Linked && !site.opaque
}

// noteCallee records what a call of the outside makes the run rely on, and what is not modelled of it.
func (m *machine) noteCallee(site *callSite, fn *function, call *contact) {
	c := call.contract
	if site.opaque {
		call.caveat = meaning.Caveat{What: strings.TrimPrefix(fn.name, meaning.OpaquePrefix), Causes: meaning.Events, Opaque: true}
		if slices.ContainsFunc(site.in.CallArgs(), isCondition) && c.writes() || strings.HasPrefix(call.caveat.What, "llvm.invariant.") {
			m.mayBeUndefined("what " + call.caveat.What + " promises is not modelled")
		}
		if c.arg|c.other != ir.NoAccess {
			m.unseen = m.unseen.Or(call.caveat)
		}
	} else if fn != nil {
		m.noteLibrary(site, fn, call)
	}
	if fn != nil && fn.source.Conv != site.in.Call.Conv {
		m.mayBeUndefined("a call has another convention than its callee")
	}
	pointers := slices.ContainsFunc(call.args, func(a cell) bool { return a.is(pointer) })
	caught := slices.ContainsFunc(m.active(), func(f *frame) bool { return f.site.unwind != nil })
	// The callee may call back into the module, which no world here does.
	exposed := slices.ContainsFunc(m.origins[1:1+len(m.places.places)], func(v *origin) bool { return v.object.written })
	if len(site.dst.parts) > 0 || exposed || pointers || caught || m.restricted() || m.depth > 1 || site.callee == nil || call.caveat.IsSet() {
		m.relied |= OnWorld
	}
}

// isCondition reports whether an argument could be what an intrinsic promises, as that of a guard is.
func isCondition(v ir.Value) bool { return v.Type() == ir.I1 && !ir.IsConstant(v) }

func (m *machine) noteLibrary(site *callSite, fn *function, call *contact) {
	l, known := site.library, site.known
	if site.callee == nil {
		l, known = meaning.LibraryOf(fn.source)
	}
	switch {
	case call.contract.has(allocator):
	case !known || l.Treatment == meaning.Described || l.Treatment == meaning.Printed && site.callee != nil:
		call.unbuilt = known && !site.builtin
		return
	case !site.builtin && site.callee != nil:
		call.unbuilt = true
		return
	}
	call.caveat = meaning.Caveat{What: "what the library function " + fn.name + " does is not modelled", Causes: meaning.Events}
}

// passArguments copies the byval arguments, and works out how the callee may use each pointer.
func (m *machine) passArguments(site *callSite, call *contact) {
	c, from := call.contract, len(m.handlings)
	m.handlings, m.passed = append(m.handlings, make([]handling, len(call.args))...), m.passed[:0]
	call.handling = m.handlings[from:]
	at := len(call.args) - cellCount(site.args)
	for i, arg := range site.args {
		if m.passed = append(m.passed, cell{}); len(arg.parts) == 0 {
			continue
		}
		if c.params[i].copyAlign != 0 {
			call.args[at] = m.copyArgument(&call.args[at], &c.params[i])
		}
		m.passed[i], at = call.args[at], at+len(arg.parts)
	}
	m.eachPointer(site, call, func(a argument) {
		if a.rules.copyAlign == 0 {
			call.handling[a.cell] = m.handle(site, c, call.may, a.p, a.rules, call.args)
			m.storeOnEntry(a.p, a.rules)
		}
	})
}

// freedoms returns what a call may do without breaking its own attributes or those of the calls under way.
func (m *machine) freedoms(c *contract) freedoms {
	hidden, other := c.hidden, c.other
	for _, f := range m.active() {
		hidden, other = hidden&f.contract.hidden, other&f.contract.other
	}
	may := freedoms(hidden) | freedoms(other)<<2
	promised, acts := c.promises|m.promisedByCallers(), (other|hidden)&ir.Write != 0
	if !c.has(noUnwind) && m.mayThrow() {
		may |= mayUnwind
	}
	if promised&willReturn == 0 && (c.writes() || promised&mustProgress == 0) {
		may |= mayHang
	}
	if promised&noFree == 0 && acts {
		may |= mayFree
	}
	if promised&noSync == 0 && (acts || c.has(convergent)) {
		may |= maySynchronize
	}
	if !c.has(noCallBack) {
		may |= mayCallBack
	}
	if !c.has(noCallBack) && promised&noRecurse == 0 {
		may |= mayRecurse
	}
	return may
}

// answer plays a call that is a function of what it is given, and decides whether it is an event.
func (m *machine) answer(site *callSite, call *contact, list []reached) {
	c, dst := call.contract, site.dst.in(m.frame.regs)
	call.question = m.ask(site, c, call, list)
	if call.question < 0 {
		m.stop(OutOfFuel, "the limit of different calls was reached")
		return
	}
	q := &m.journal.questions[call.question]
	if call.may&(mayUnwind|mayHang) == 0 && !c.has(noReturn) || slices.Contains(m.asked, q.origin) {
		call.kind = PureCall
		m.relied |= OnWorld
	} else {
		m.asked, call.mergeable = append(m.asked, q.origin), q.partial
	}
	call.reply = q.reply
	if c.writes() {
		m.writeAll(site, call, list)
	}
	m.importLanes(dst, site.dst.shape, q.reply.Result)
	if q.murky && c.writes() {
		m.risk |= unknown
	}
	for i := 0; q.murky && i < len(dst); i++ {
		dst[i] = unknownCell(dst[i].bits, int(site.dst.parts[i].width))
	}
}

// reply plays the world's part in an event.
func (m *machine) reply(site *callSite, call *contact, list []reached) {
	c, answered := call.contract, call.reply.Result
	call.reply = m.replyFor(site, call, list)
	if call.may&mayWriteHidden != 0 || c.hidden&ir.Write != 0 {
		m.hiddenWrites++
	}
	m.writeAll(site, call, list)
	for _, id := range call.reply.Frees {
		m.freeFromOutside(m.lookup(id), site, call)
	}
	switch ending := call.reply.Ending; {
	case ending == DidNotReturn:
		if !c.writes() && !c.has(mustProgress) && m.promisedByCallers()&mustProgress != 0 {
			m.mayBeUndefined("LLVM takes it that a mustprogress function which writes nothing returns, whatever it calls")
		}
		if !c.writes() && c.has(mustProgress) {
			m.undefined("a mustprogress function that writes nothing does not return")
		}
		m.hang(c.promises, "the call of "+call.callee+" does not return")
	case ending == Unwound && c.has(noUnwind):
		m.undefined("a nounwind call unwinds")
	case ending == Unwound:
		m.throw(call.reply.Misses)
	case c.has(noReturn):
		m.undefined("a noreturn call returns")
	case c.writes():
		m.importLanes(site.dst.in(m.frame.regs), site.dst.shape, call.reply.Result)
	default:
		call.reply.Result = answered
	}
}

// finishResult holds a result to what the attributes of the call as a whole say of it.
func (m *machine) finishResult(site *callSite, call *contact, r []cell) {
	c, dst := call.contract, site.dst.in(r)
	if len(dst) == 0 {
		return
	}
	if c.returned >= 0 && sameLanes(site.args[c.returned].shape, site.dst.shape) {
		copy(dst, site.args[c.returned].in(r))
	}
	if c.has(noNewPoison) {
		m.checkNoNewPoison(call.args, dst)
	}
	if p := &dst[0]; site.dst.ty.IsPointer() {
		if o := m.object(p.ref); p.is(pointer) && c.has(freshResult) && c.returned < 0 && (o.kind != worldObject || !m.journal.objects[o.index].fresh) {
			m.undefined("a noalias result is not a new object")
		}
		m.checkAllocated(c, p)
	}
	if site.opaque || m.program.options.Linked && call.kind == PureCall && call.caveat.IsSet() {
		m.guessed(dst, site.dst.shape, call.caveat)
	}
}

// checkAllocated holds the result of the latest call to allocsize and allocalign.
func (m *machine) checkAllocated(c *contract, p *cell) {
	size, align := m.allocation(c)
	switch {
	case c.size == nil && c.alignedBy < 0 || p.is(poison):
	case p.is(undef):
		m.undefined("an allocator gives undef")
	case p.bits%align != 0 || p.is(pointer) && size != 0 && !m.object(p.ref).holds(p.bits, size):
		m.risk |= p.depends()
		m.undefined("a result lacks the size or the alignment that was asked for")
	}
}

// allocation returns the least size and alignment of the result of the latest call.
func (m *machine) allocation(c *contract) (size, align uint64) {
	size, align = min(uint64(len(c.size)), 1), 1
	for _, i := range c.size {
		if i >= uint64(len(m.passed)) || !m.passed[i].plain() {
			return 0, 1
		}
		high, low := bits.Mul64(size, m.passed[i].bits)
		size = low | -min(high, 1)
	}
	if c.alignedBy >= 0 && bits.OnesCount64(m.passed[c.alignedBy].bits) == 1 {
		align = m.passed[c.alignedBy].bits
	}
	return size, align
}

// retain lets the callee keep what it may of its arguments.
func (m *machine) retain(site *callSite, call *contact) {
	m.eachPointer(site, call, func(a argument) {
		switch {
		case a.rules.copyAlign != 0:
			m.object(a.p.ref).dead = true
		case call.contract.writes():
			parts := ir.Capture(call.handling[a.cell].possible >> capturing & 15)
			m.escape(m.origins[a.p.ref], accessOf(parts&m.keptBySource(call, a.cell)))
		}
	})
}

// hang ends the run in a call that never comes back.
func (m *machine) hang(own promises, reason string) {
	if (own|m.promisedByCallers())&willReturn != 0 {
		m.undefined("a willreturn function does not return")
	}
	m.stop(DidNotReturn, reason)
}
