package interp

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// reached is an object that an external call can get at.
type reached struct {
	through *origin
	access  ir.Access
	// address is where the callee's pointer into the object points.
	address uint64
	// arg and number are the cell and number of an argument, or -1.
	arg, number int
	// unread has the offsets from address that the callee writes before it reads them.
	unread []num.Range
}

// see gives a local object the next number, when the outside first meets it.
func (m *machine) see(o *object) {
	if o.local() && o.index < 0 {
		o.index = len(m.seen)
		m.seen = append(m.seen, o)
	}
}

// escape lets the outside keep a pointer, and do as much through it.
func (m *machine) escape(v *origin, access ir.Access) {
	o := v.object
	if access &= v.provenance(); access == ir.NoAccess {
		return
	}
	m.see(o)
	o.sealed, o.visible = access == ir.Read && (o.sealed || !o.visible), true
	for ; v.parent != nil; v = v.parent {
		v.escaped |= access
	}
}

// pointersIn calls visit for each pointer in an object.
func (m *machine) pointersIn(o *object, visit func(*origin)) {
	if o.dead || o.bytes == nil && (o.kind != symbolObject || o.symbol.variable == nil || o.symbol.IsDeclaration() ||
		o.size > uint64(m.program.options.Memory/16) || len(o.symbol.initializer().links) == 0) {
		return
	}
	if bytes := m.contents(o); o.holdsPointers {
		for i := range bytes {
			if bytes[i].marks&pointer != 0 && (i == 0 || bytes[i-1].ref != bytes[i].ref) {
				visit(m.origins[bytes[i].ref])
			}
		}
	}
}

// publish lets the outside have the pointers among the cells, and all that can be reached from what it has.
func (m *machine) publish(cells []cell) {
	grew := true
	keep := func(v *origin) {
		was := v.object.visible
		m.see(v.object)
		m.escape(v, ir.ReadWrite)
		grew = grew || v.object.visible != was
	}
	for i := range cells {
		if cells[i].is(pointer) {
			keep(m.origins[cells[i].ref])
		}
	}
	for grew {
		grew = false
		m.eachVisible(func(o *object) { m.pointersIn(o, keep) })
	}
}

// eachVisible visits the objects that the outside can reach, in an order that does not depend on when they were made.
func (m *machine) eachVisible(visit func(*object)) {
	for _, v := range m.origins[1:m.outsideEnd()] {
		if v.object.visible {
			visit(v.object)
		}
	}
	for _, o := range m.world {
		if o != nil && o.visible {
			visit(o)
		}
	}
	for i := 0; i < len(m.seen); i++ { //nolint:intrange // visit may add to seen.
		if m.seen[i].visible {
			visit(m.seen[i])
		}
	}
}

// outsideEnd returns the first origin after the symbols and the caller's objects.
func (m *machine) outsideEnd() int { return 1 + len(m.places.places) + len(m.in.Objects) }

// argument is a pointer among the arguments of an external call.
type argument struct {
	p     *cell
	rules *param
	// cell is its place in the contact, and number that of its argument if it is all of that, else -1.
	cell, number int
}

// eachPointer visits the pointers to objects among a call's arguments: in machine
// code those of pointer type, and otherwise also those in integers and aggregates.
func (m *machine) eachPointer(site *callSite, call *contact, visit func(argument)) {
	at := len(call.args) - cellCount(site.args)
	for i, arg := range site.args {
		rules, number := &call.contract.params[i], i
		if len(arg.parts) > 1 {
			number = -1
		}
		for range arg.parts {
			if call.args[at].is(pointer) && (rules.pointer || !m.program.options.Linked) {
				visit(argument{&call.args[at], rules, at, number})
			}
			at++
		}
	}
}

// accessThrough returns what an external call may do through one of its arguments.
func (m *machine) accessThrough(site *callSite, c *contract, p *cell, rules *param) ir.Access {
	access := c.arg & rules.access
	switch {
	case rules.copyAlign != 0:
		return ir.Read
	case isTail(site.in) && m.ownStack(p):
		return ir.NoAccess
	case !rules.pointer:
		access = c.other
	}
	return access & m.allowed(m.origins[p.ref])
}

// reach lists what an external call can get at.
func (m *machine) reach(site *callSite, call *contact) []reached {
	m.reached, m.concealed = m.reached[:0], false
	c, linked := call.contract, m.program.options.Linked
	add := func(r reached) {
		o := r.through.object
		if i := slices.IndexFunc(o.guards, func(g *origin) bool { return !r.through.basedOn(g) }); i >= 0 {
			m.concealed, o.guards[i].shields = true, o.guards[i].shields || r.access&ir.Write != 0
		} else if !o.dead {
			m.reached = append(m.reached, r)
		}
	}
	m.eachPointer(site, call, func(a argument) {
		if kept := call.handling[a.cell].kept(); linked || m.isEvent(site, call) && kept&m.keptBySource(call, a.cell)&^ir.CaptureAddressIsNull != 0 {
			m.see(m.object(a.p.ref))
		}
		add(reached{m.origins[a.p.ref], m.accessThrough(site, c, a.p, a.rules), a.p.bits, a.cell, a.number, a.rules.initializes})
	})
	direct := len(m.reached)
	if c.other == ir.NoAccess {
		return m.reached
	}
	if c.other == ir.ReadWrite {
		for _, r := range m.reached {
			if r.access&ir.Read != 0 {
				m.pointersIn(r.through.object, func(v *origin) { m.escape(v, ir.ReadWrite) })
			}
		}
		m.publish(nil)
	}
	m.eachVisible(func(o *object) {
		through := m.keptOrigin(o)
		access := c.other & m.allowed(through)
		if o.sealed {
			access &= ir.Read
		}
		if !slices.ContainsFunc(m.reached[:direct], func(r reached) bool { return r.through.object == o && (linked || access&^r.access == 0) }) &&
			(!isTail(site.in) || !m.ownStack(&cell{marks: pointer, ref: o.ref})) {
			add(reached{through: through, access: access, address: o.base, arg: -1, number: -1})
		}
	})
	return m.reached
}

// isEvent reports whether a call keeps its place, even if it is the repeat of one that writes nothing.
func (m *machine) isEvent(site *callSite, call *contact) bool {
	c := call.contract
	return c.writes() && !m.movable(site, c) || call.may&(mayUnwind|mayHang) != 0
}

// keptOrigin returns what the outside's pointers to an object are based on.
func (m *machine) keptOrigin(o *object) *origin {
	if n := len(o.guards); n > 0 && o.guards[n-1].escaped != ir.NoAccess {
		return o.guards[n-1]
	}
	return m.origins[o.ref]
}

// snapshot is an object as an event's callee could read it.
type snapshot struct {
	object *object
	// bytes is nil if the object had not been written.
	bytes []mbyte
	// cell is the argument's through which the callee reaches it, or -1.
	cell int
	// stores are the object's recent ones, if the callee may synchronize.
	stores       bitmap
	synchronizes bool
}

func (m *machine) takeSnapshots(list []reached, may freedoms) []snapshot {
	from := len(m.snapshots)
	m.fuel -= len(list) / 4 // each call may add an object, which every later one then sees
	for _, r := range list {
		o := r.through.object
		if r.access&ir.Read == 0 || o.constant && (r.arg < 0 || m.program.options.Linked) || r.unread != nil && m.program.options.Linked {
			continue
		}
		s := snapshot{object: o, cell: r.arg, synchronizes: may&maySynchronize != 0 && may&mayReadOther != 0}
		if s.synchronizes && len(o.recent) > 0 {
			s.stores = slices.Clone(o.recent)
		}
		if (o.written || r.unread != nil) && m.contents(o) != nil {
			s.bytes = m.keep(o.bytes)
			for _, span := range r.unread {
				from, to := o.clip(r.address, span.Lo.Int64(), span.Hi.Int64())
				fillBytes(s.bytes[from:to], poisonByte)
			}
			m.pointersIn(o, func(v *origin) { m.see(v.object) })
		}
		m.snapshots = append(m.snapshots, s)
	}
	for _, s := range m.snapshots[from:] {
		if s.synchronizes {
			s.object.recent = s.object.recent[:0]
		}
	}
	return m.snapshots[from:]
}

// keep returns a copy of bytes that lasts until the next run.
func (m *machine) keep(bytes []mbyte) []mbyte {
	from := len(m.kept)
	if m.fuel -= len(bytes) / 16; from > m.program.options.Memory {
		m.stop(OutOfFuel, "the limit of memory was reached")
	}
	m.kept = append(slices.Grow(m.kept, 1), bytes...)
	return m.kept[from:]
}
