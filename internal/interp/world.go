package interp

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
)

// freedoms is a set of things that an event may do, as far as all attributes allow.
type freedoms uint16

// The freedoms of a callee.
const (
	mayReadHidden freedoms = 1 << iota
	mayWriteHidden
	mayReadOther
	mayWriteOther
	mayFree
	maySynchronize
	mayCallBack
	mayRecurse
	MayUnwind
	MayHang
)

func (f freedoms) String() string {
	return [...]string{
		"reads memory", "writes memory", "reads memory", "writes memory", "frees memory", "synchronizes with another thread",
		"calls back into the module", "calls its caller again", "unwinds", "does not return",
	}[bits.TrailingZeros16(uint16(f))]
}

// Contact is an external call or a volatile access.
type Contact struct {
	Kind   runs.CallKind
	At     *ir.Instr
	Callee string
	Args   []mem.Cell
	Types  []Value
	// Contract is nil unless the call is one that the world plays; handling then has an entry for each of args.
	Contract *contract
	Handling []handling
	May      freedoms
	Claims   []*Claim
	// Question is the index in the journal of a call that is a function of what it is given, or -1.
	Question int
	// event counts the calls that are events from 1, once this one has had its reply.
	event int
	// effects is the machine's count of them when a call had ended.
	effects int
	// Caveat is set if LLVM may rewrite the contact in ways that are not modelled.
	Caveat meaning.Caveat
	// Unbuilt is set for a library function that attributes make an ordinary one.
	Unbuilt bool
	// Mergeable is set if too little is certain of the call to tell whether another one is the same.
	Mergeable bool
	// Memory is what an event could read. bytes are what it stored or printed, and size is that of a volatile access.
	Memory []Snapshot
	Bytes  []mem.Byte
	Size   int
	reply  runs.Reply
}

// IsMuted reports whether a call could write beyond its arguments, were it not for the promises of the calls under way.
func (c *Contact) IsMuted() bool {
	return c.Contract != nil && (c.Contract.other|c.Contract.hidden)&ir.Write != 0 && c.May&(mayWriteHidden|mayWriteOther) == 0
}

// outside is the record of a run's dealings with the world.
type outside struct {
	Journal  *Journal
	Contacts []Contact
	events   int
	// hiddenWrites counts the events that may have changed what the module cannot reach.
	hiddenWrites int
	// asked has the questions of the events that write nothing, whose repeats are not events.
	asked []int
	// Seen has the local objects that the outside has met, and world those that it made.
	Seen, world []*Object
	// Concealed is set if the latest callee was kept from memory because of noalias.
	Concealed bool
	// Computed is set once a function with a modelled library call has run, and shadowed counts the calls of definitions with the name of one.
	Computed bool
	// Misfit is set once a definition has been called with other passing attributes than it has.
	Misfit   bool
	Shadowed int
	lists    []vaList
	Orders   []Order
	// landings has the values of the landing pads so far, and cleaning the frame of the latest if that is a cleanup.
	landings [][]runs.Lane
	cleaning *frame

	// passed has the first cell of each argument of the latest call.
	passed      []mem.Cell
	reached     []reached
	Arguments   []mem.Cell
	handlings   []handling
	snapshots   []Snapshot
	kept        []mem.Byte
	keptEarlier int // bytes of this run in the buffers before kept
}

func (o *outside) reset() {
	o.Contacts, o.asked, o.Seen, o.world, o.lists = o.Contacts[:0], o.asked[:0], o.Seen[:0], o.world[:0], o.lists[:0]
	o.Arguments, o.snapshots, o.kept, o.handlings = o.Arguments[:0], o.snapshots[:0], o.kept[:0], o.handlings[:0]
	o.keptEarlier = 0
	o.Orders, o.passed, o.Misfit = o.Orders[:0], o.passed[:0], false
	o.landings, o.cleaning = nil, nil
	o.events, o.hiddenWrites, o.Shadowed, o.Concealed, o.Computed = 0, 0, 0, false, false
}

// record starts a contact, with copies of its arguments.
func (m *Machine) record(kind runs.CallKind, r []mem.Cell, args ...Value) Contact {
	from := len(m.Arguments)
	for _, arg := range args {
		m.Arguments = append(m.Arguments, arg.in(r)...)
	}
	m.leaks++
	m.fuel -= 8
	return Contact{Kind: kind, At: m.step.at, Args: m.Arguments[from:], Types: args, Question: -1}
}

// callOutside makes a call of a declaration, or of unknown code if fn is nil.
func (m *Machine) callOutside(site *callSite, fn *Function, c *contract, r []mem.Cell) {
	printed := site.builtin && site.library.Treatment == meaning.Printed && !m.Program.Options.Linked
	for i := 0; printed && i < len(site.args); i++ {
		for _, arg := range site.args[i].in(r) {
			m.defined(&arg, "a library function is given poison or undef")
		}
	}
	if printed && m.print(site, c, r) {
		return
	}
	if site.builtin && site.library.Treatment == meaning.Computed && m.Program.Options.Linked &&
		slices.ContainsFunc(site.args, func(arg Value) bool { return arg.Ty.IsPointer() && !r[arg.at].Is(mem.Pointer) }) {
		m.mayBeUndefined("a library function that a backend may expand is given a pointer to no object")
	}
	var call Contact
	if fn == nil {
		call = m.record(runs.EventCall, r, append([]Value{site.target}, site.args...)...)
	} else if call = m.record(runs.EventCall, r, site.args...); printed {
		call.Callee = site.library.Name
	} else {
		call.Callee = fn.name
	}
	call.Contract, call.Claims, call.May = c, site.claims, m.freedoms(c)
	m.noteCallee(site, fn, &call)
	m.passArguments(site, &call)
	list := m.reach(site, &call)
	if !c.writes() || m.movable(site, c) {
		m.answer(site, &call, list)
	} else if c.onlyWrites() && !m.Program.Options.Linked && !site.opaque {
		m.repeat(site, &call, list)
	}
	if call.Kind == runs.EventCall {
		m.offerKept(call.May)
		call.Memory = m.takeSnapshots(list, call.May)
		m.reply(site, &call, list)
	}
	if !m.Stopped && !m.unwinding {
		m.finishResult(site, &call, r)
	}
	m.retain(site, &call)
	call.effects = m.effects
	m.Contacts = append(m.Contacts, call)
}

// movable reports whether a call is no more than its writes through its arguments, which a pass may treat like stores.
func (m *Machine) movable(site *callSite, c *contract) bool {
	return (c.other|c.hidden)&ir.Write == 0 && c.has(noUnwind) && c.has(willReturn) && !c.has(noReturn) &&
		!m.Program.Options.Linked && !site.opaque
}

// noteCallee records what a call of the outside makes the run rely on, and what is not modelled of it.
func (m *Machine) noteCallee(site *callSite, fn *Function, call *Contact) {
	c := call.Contract
	if site.opaque {
		call.Caveat = meaning.Caveat{What: strings.TrimPrefix(fn.name, meaning.OpaquePrefix), Causes: meaning.Events, Opaque: true}
		if slices.ContainsFunc(site.in.CallArgs(), isCondition) && c.writes() || strings.HasPrefix(call.Caveat.What, "llvm.invariant.") {
			m.mayBeUndefined("what " + call.Caveat.What + " promises is not modelled")
		}
		if c.arg|c.other != ir.NoAccess {
			m.Unseen = m.Unseen.Or(call.Caveat)
		}
	} else if fn != nil {
		m.noteLibrary(site, fn, call)
	}
	if fn != nil && fn.Source.Conv != site.in.Call.Conv {
		m.mayBeUndefined("a call has another convention than its callee")
	}
	pointers := slices.ContainsFunc(call.Args, func(a mem.Cell) bool { return a.Is(mem.Pointer) })
	caught := slices.ContainsFunc(m.active(), func(f *frame) bool { return f.site.unwind != nil })
	// The callee may call back into the module, which no world here does.
	exposed := slices.ContainsFunc(m.origins[1:1+len(m.Places.Places)], func(v *origin) bool { return v.object.Written })
	if len(site.dst.Parts) > 0 || exposed || pointers || caught || m.restricted() || m.depth > 1 || site.callee == nil || call.Caveat.IsSet() {
		m.Relied |= runs.OnWorld
	}
}

// isCondition reports whether an argument could be what an intrinsic promises, as that of a guard is.
func isCondition(v ir.Value) bool { return v.Type() == ir.I1 && !ir.IsConstant(v) }

func (m *Machine) noteLibrary(site *callSite, fn *Function, call *Contact) {
	l, known := site.library, site.known
	if site.callee == nil {
		l, known = meaning.LibraryOf(fn.Source)
	}
	switch {
	case call.Contract.has(allocator):
	case !known || l.Treatment == meaning.Described || l.Treatment == meaning.Printed && site.callee != nil:
		call.Unbuilt = known && !site.builtin
		return
	case !site.builtin && site.callee != nil:
		call.Unbuilt = true
		return
	}
	call.Caveat = meaning.Caveat{What: "what the library function " + fn.name + " does is not modelled", Causes: meaning.Events}
}

// passArguments copies the byval arguments, and works out how the callee may use each pointer.
func (m *Machine) passArguments(site *callSite, call *Contact) {
	c, from := call.Contract, len(m.handlings)
	m.handlings, m.passed = append(m.handlings, make([]handling, len(call.Args))...), m.passed[:0]
	call.Handling = m.handlings[from:]
	at := len(call.Args) - CellCount(site.args)
	for i, arg := range site.args {
		if m.passed = append(m.passed, mem.Cell{}); len(arg.Parts) == 0 {
			continue
		}
		if c.Params[i].copyAlign != 0 {
			call.Args[at] = m.copyArgument(&call.Args[at], &c.Params[i])
		}
		if c.Params[i].initializes != nil && call.Args[at].Is(mem.Poison|mem.Undef) {
			m.mayBeUndefined("a callee is to initialize what poison or undef points to")
		}
		m.passed[i], at = call.Args[at], at+len(arg.Parts)
	}
	m.eachPointer(site, call, func(a argument) {
		if a.rules.copyAlign == 0 {
			call.Handling[a.cell] = m.handle(site, c, call.May, a.p, a.rules, call.Args)
			m.storeOnEntry(a.p, a.rules)
		}
	})
}

// freedoms returns what a call may do without breaking its own attributes or those of the calls under way.
func (m *Machine) freedoms(c *contract) freedoms {
	hidden, other := c.hidden, c.other
	for _, f := range m.active() {
		hidden, other = hidden&f.contract.hidden, other&f.contract.other
	}
	may := freedoms(hidden) | freedoms(other)<<2
	promised, acts := c.promises|m.promisedByCallers(), (other|hidden)&ir.Write != 0
	if !c.has(noUnwind) && m.mayThrow() {
		may |= MayUnwind
	}
	if promised&willReturn == 0 && (c.writes() || promised&mustProgress == 0) {
		may |= MayHang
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
func (m *Machine) answer(site *callSite, call *Contact, list []reached) {
	c, dst := call.Contract, site.dst.in(m.frame.regs)
	call.Question = m.ask(site, c, call, list)
	if call.Question < 0 {
		m.Stop(runs.OutOfFuel, "the limit of different calls was reached")
		return
	}
	q := &m.Journal.Questions[call.Question]
	if call.May&(MayUnwind|MayHang) == 0 && !c.has(noReturn) || slices.Contains(m.asked, q.origin) {
		call.Kind = runs.PureCall
		m.Relied |= runs.OnWorld
	} else {
		m.asked, call.Mergeable = append(m.asked, q.origin), q.partial
	}
	call.reply = q.reply
	if c.writes() {
		m.writeAll(site, call, list)
	}
	m.ImportLanes(dst, site.dst.Shape, q.reply.Result)
	if q.murky && c.writes() {
		m.Risk |= mem.Unknown
	}
	for i := 0; q.murky && i < len(dst); i++ {
		dst[i] = mem.UnknownCell(dst[i].Bits, int(site.dst.Parts[i].Width))
	}
}

// reply plays the world's part in an event.
func (m *Machine) reply(site *callSite, call *Contact, list []reached) {
	c, answered := call.Contract, call.reply.Result
	call.reply = m.replyFor(site, call, list)
	if call.May&mayWriteHidden != 0 || c.hidden&ir.Write != 0 {
		m.hiddenWrites++
	}
	m.writeAll(site, call, list)
	for _, id := range call.reply.Frees {
		m.freeFromOutside(m.lookup(id), site, call)
	}
	switch ending := call.reply.Ending; {
	case ending == runs.DidNotReturn:
		if !c.writes() && !c.has(mustProgress) && m.promisedByCallers()&mustProgress != 0 {
			m.mayBeUndefined("LLVM takes it that a mustprogress function which writes nothing returns, whatever it calls")
		}
		if !c.writes() && c.has(mustProgress) {
			m.undefined("a mustprogress function that writes nothing does not return")
		}
		m.hang(c.promises, "the call of "+call.Callee+" does not return")
	case ending == runs.Unwound && c.has(noUnwind):
		m.undefined("a nounwind call unwinds")
	case ending == runs.Unwound:
		m.throw(call.reply.Misses)
	case c.has(noReturn):
		m.undefined("a noreturn call returns")
	case c.writes():
		m.ImportLanes(site.dst.in(m.frame.regs), site.dst.Shape, call.reply.Result)
	default:
		call.reply.Result = answered
	}
}

// finishResult holds a result to what the attributes of the call as a whole say of it.
func (m *Machine) finishResult(site *callSite, call *Contact, r []mem.Cell) {
	c, dst := call.Contract, site.dst.in(r)
	if len(dst) == 0 {
		return
	}
	if c.Returned >= 0 && mem.SameLanes(site.args[c.Returned].Shape, site.dst.Shape) {
		copy(dst, site.args[c.Returned].in(r))
	}
	if c.has(noNewPoison) {
		m.checkNoNewPoison(call.Args, dst)
	}
	if p := &dst[0]; site.dst.Ty.IsPointer() {
		if o := m.Object(p.Ref); p.Is(mem.Pointer) && c.has(freshResult) && c.Returned < 0 && (o.Kind != WorldObject || !m.Journal.Objects[o.Index].Fresh) {
			m.undefined("a noalias result is not a new object")
		}
		m.checkAllocated(c, p)
	}
	if site.opaque || m.Program.Options.Linked && call.Kind == runs.PureCall && call.Caveat.IsSet() {
		m.guessed(dst, site.dst.Shape, call.Caveat)
	}
}

// retain lets the callee keep what it may of its arguments.
func (m *Machine) retain(site *callSite, call *Contact) {
	m.eachPointer(site, call, func(a argument) {
		switch {
		case a.rules.copyAlign != 0:
			m.Object(a.p.Ref).Dead = true
		case call.Contract.writes():
			parts := ir.Capture(call.Handling[a.cell].Possible >> capturing & 15)
			m.escape(m.origins[a.p.Ref], accessOf(parts&m.keptBySource(call, a.cell)))
		}
	})
}

// hang ends the run in a call that never comes back.
func (m *Machine) hang(own promises, reason string) {
	if (own|m.promisedByCallers())&willReturn != 0 {
		m.undefined("a willreturn function does not return")
	}
	m.Stop(runs.DidNotReturn, reason)
}
