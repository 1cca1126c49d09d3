package interp

import (
	"slices"

	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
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

// See gives a local object the next number, when the outside first meets it.
func (m *Machine) See(o *Object) {
	if o.Local() && o.Index < 0 {
		o.Index = len(m.Seen)
		m.Seen = append(m.Seen, o)
	}
}

// escape lets the outside keep a pointer, and do as much through it.
func (m *Machine) escape(v *origin, access ir.Access) {
	o := v.object
	if access &= v.provenance(); access == ir.NoAccess {
		return
	}
	m.See(o)
	o.sealed, o.Visible = access == ir.Read && (o.sealed || !o.Visible), true
	for ; v.parent != nil; v = v.parent {
		v.escaped |= access
	}
}

// pointersIn calls visit for each pointer in an object.
func (m *Machine) pointersIn(o *Object, visit func(*origin)) {
	if o.Dead || o.Bytes == nil && (o.Kind != SymbolObject || o.Symbol.Variable == nil || o.Symbol.IsDeclaration() ||
		o.Size > uint64(m.Program.Options.Memory/16) || len(o.Symbol.Initializer().Links) == 0) {
		return
	}
	if bytes := m.Contents(o); o.holdsPointers {
		for i := range bytes {
			if bytes[i].Marks&mem.Pointer != 0 && (i == 0 || bytes[i-1].Ref != bytes[i].Ref) {
				visit(m.origins[bytes[i].Ref])
			}
		}
	}
}

// publish lets the outside have the pointers among the cells, and all that can be reached from what it has.
func (m *Machine) publish(cells []mem.Cell) {
	grew := true
	keep := func(v *origin) {
		was := v.object.Visible
		m.See(v.object)
		m.escape(v, ir.ReadWrite)
		grew = grew || v.object.Visible != was
	}
	for i := range cells {
		if cells[i].Is(mem.Pointer) {
			keep(m.origins[cells[i].Ref])
		}
	}
	for grew {
		grew = false
		m.EachVisible(func(o *Object) { m.pointersIn(o, keep) })
	}
}

// EachVisible visits the objects that the outside can reach, in an order that does not depend on when they were made.
func (m *Machine) EachVisible(visit func(*Object)) {
	for _, v := range m.origins[1:m.outsideEnd()] {
		if v.object.Visible {
			visit(v.object)
		}
	}
	for _, o := range m.world {
		if o != nil && o.Visible {
			visit(o)
		}
	}
	for i := 0; i < len(m.Seen); i++ { //nolint:intrange // visit may add to seen.
		if m.Seen[i].Visible {
			visit(m.Seen[i])
		}
	}
}

// outsideEnd returns the first origin after the symbols and the caller's objects.
func (m *Machine) outsideEnd() int { return 1 + len(m.Places.Places) + len(m.in.Objects) }

// argument is a pointer among the arguments of an external call.
type argument struct {
	p     *mem.Cell
	rules *param
	// cell is its place in the contact, and number that of its argument if it is all of that, else -1.
	cell, number int
}

// eachPointer visits the pointers to objects among a call's arguments: in machine
// code those of pointer type, and otherwise also those in integers and aggregates.
func (m *Machine) eachPointer(site *callSite, call *Contact, visit func(argument)) {
	at := len(call.Args) - CellCount(site.args)
	for i, arg := range site.args {
		rules, number := &call.Contract.Params[i], i
		if len(arg.Parts) > 1 {
			number = -1
		}
		for range arg.Parts {
			if call.Args[at].Is(mem.Pointer) && (rules.pointer || !m.Program.Options.Linked) {
				visit(argument{&call.Args[at], rules, at, number})
			}
			at++
		}
	}
}

// accessThrough returns what an external call may do through one of its arguments.
func (m *Machine) accessThrough(site *callSite, c *contract, p *mem.Cell, rules *param) ir.Access {
	access := c.arg & rules.access
	switch {
	case rules.copyAlign != 0:
		return ir.Read
	case isTail(site.in) && m.ownStack(p):
		return ir.NoAccess
	case !rules.pointer:
		access = c.other
	}
	return access & m.allowed(m.origins[p.Ref])
}

// reach lists what an external call can get at.
func (m *Machine) reach(site *callSite, call *Contact) []reached {
	m.reached, m.Concealed = m.reached[:0], false
	c, linked := call.Contract, m.Program.Options.Linked
	add := func(r reached) {
		o := r.through.object
		if i := slices.IndexFunc(o.Guards, func(g *origin) bool { return !r.through.basedOn(g) }); i >= 0 {
			m.Concealed, o.Guards[i].shields = true, o.Guards[i].shields || r.access&ir.Write != 0
		} else if !o.Dead {
			m.reached = append(m.reached, r)
		}
	}
	m.eachPointer(site, call, func(a argument) {
		if kept := call.Handling[a.cell].Kept(); linked || m.isEvent(site, call) && kept&m.keptBySource(call, a.cell)&^ir.CaptureAddressIsNull != 0 {
			m.See(m.Object(a.p.Ref))
		}
		add(reached{m.origins[a.p.Ref], m.accessThrough(site, c, a.p, a.rules), a.p.Bits, a.cell, a.number, a.rules.initializes})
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
	m.EachVisible(func(o *Object) {
		through := m.keptOrigin(o)
		access := c.other & m.allowed(through)
		if o.sealed {
			access &= ir.Read
		}
		if !slices.ContainsFunc(m.reached[:direct], func(r reached) bool { return r.through.object == o && (linked || access&^r.access == 0) }) &&
			(!isTail(site.in) || !m.ownStack(&mem.Cell{Marks: mem.Pointer, Ref: o.ref})) {
			add(reached{through: through, access: access, address: o.Base, arg: -1, number: -1})
		}
	})
	return m.reached
}

// isEvent reports whether a call keeps its place, even if it is the repeat of one that writes nothing or reads nothing.
func (m *Machine) isEvent(site *callSite, call *Contact) bool {
	c := call.Contract
	return c.writes() && !m.movable(site, c) || call.May&(MayUnwind|MayHang) != 0
}

// keptOrigin returns what the outside's pointers to an object are based on.
func (m *Machine) keptOrigin(o *Object) *origin {
	if n := len(o.Guards); n > 0 && o.Guards[n-1].escaped != ir.NoAccess {
		return o.Guards[n-1]
	}
	return m.origins[o.ref]
}

// Snapshot is an object as an event's callee could read it.
type Snapshot struct {
	Object *Object
	// Bytes is nil if the object had not been written.
	Bytes []mem.Byte
	// Cell is the argument's through which the callee reaches it, or -1.
	Cell int
	// Stores are the object's recent ones, if the callee may synchronize.
	Stores       mem.Bitmap
	Synchronizes bool
}

func (m *Machine) takeSnapshots(list []reached, may freedoms) []Snapshot {
	from := len(m.snapshots)
	m.fuel -= len(list) / 4 // each call may add an object, which every later one then sees
	for _, r := range list {
		o := r.through.object
		if r.access&ir.Read == 0 || o.Constant && (r.arg < 0 || m.Program.Options.Linked) || r.unread != nil && m.Program.Options.Linked {
			continue
		}
		s := Snapshot{Object: o, Cell: r.arg, Synchronizes: may&maySynchronize != 0 && may&mayReadOther != 0}
		if s.Synchronizes && len(o.Recent) > 0 {
			s.Stores = slices.Clone(o.Recent)
		}
		if (o.Written || r.unread != nil) && m.Contents(o) != nil {
			s.Bytes = m.Keep(o.Bytes)
			for _, span := range r.unread {
				from, to := o.clip(r.address, span.Lo.Int64(), span.Hi.Int64())
				mem.FillBytes(s.Bytes[from:to], mem.PoisonByte)
			}
			m.pointersIn(o, func(v *origin) { m.See(v.object) })
		}
		m.snapshots = append(m.snapshots, s)
	}
	for _, s := range m.snapshots[from:] {
		if s.Synchronizes {
			s.Object.Recent = s.Object.Recent[:0]
		}
	}
	return m.snapshots[from:]
}

// Keep returns a copy of bytes that lasts until the next run.
func (m *Machine) Keep(bytes []mem.Byte) []mem.Byte {
	if m.fuel -= len(bytes) / 16; m.keptEarlier+len(m.kept) > m.Program.Options.Memory {
		m.Stop(runs.OutOfFuel, "the limit of memory was reached")
	}
	// The earlier copies hold on to a full buffer, so its bytes do not move to the next.
	if cap(m.kept)-len(m.kept) <= len(bytes) {
		const largest = 1 << 18
		m.keptEarlier += len(m.kept)
		m.kept = make([]mem.Byte, 0, max(len(bytes)+1, min(2*cap(m.kept), largest)))
	}
	from := len(m.kept)
	m.kept = append(m.kept, bytes...)
	return m.kept[from:]
}
