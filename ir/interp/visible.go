package interp

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
)

// reached is an object that an external call can get at.
type reached struct {
	through *origin
	access  ir.Access
	// address is where the callee's pointer into the object points.
	address uint64
}

// see gives a local object the next number, when the outside first meets it.
func (m *machine) see(o *object) {
	if o.local() && o.index < 0 {
		o.index = len(m.seen)
		m.seen = append(m.seen, o)
	}
}

// escape lets the outside keep a pointer.
func (m *machine) escape(v *origin) {
	m.see(v.object)
	v.object.visible = true
	for ; v.parent != nil; v = v.parent {
		v.escaped = true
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
		grew = grew || !v.object.visible
		m.escape(v)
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

// reach lists what an external call can get at, given its arguments.
func (m *machine) reach(site *callSite, c *contract, args []cell) []reached {
	m.reached = m.reached[:0]
	tail := isTail(site.in)
	add := func(v *origin, access ir.Access, address uint64, byValue bool) {
		o := v.object
		if o.dead || tail && !byValue && m.ownStack(&cell{marks: pointer, ref: o.ref}) {
			return
		}
		if slices.ContainsFunc(o.guards, func(g *origin) bool { return !v.basedOn(g) }) {
			m.concealed = m.concealed || o.written
			return
		}
		m.reached = append(m.reached, reached{v, access & m.allowed(v), address})
	}
	eachPointer(site, c, args, func(p *cell, rules *param) {
		m.see(m.object(p.ref))
		access := c.arg & rules.access
		if rules.initializes != nil {
			access &^= ir.Read
		}
		if rules.copyAlign != 0 {
			access = ir.Read
		}
		add(m.origins[p.ref], access, p.bits, rules.copyAlign != 0)
	})
	direct := len(m.reached)
	if c.other == ir.NoAccess {
		return m.reached
	}
	if c.other == ir.ReadWrite {
		for _, r := range m.reached {
			if r.access&ir.Read != 0 {
				m.pointersIn(r.through.object, m.escape)
			}
		}
		m.publish(nil)
	}
	m.eachVisible(func(o *object) {
		if !slices.ContainsFunc(m.reached[:direct], func(r reached) bool { return r.through.object == o }) {
			add(m.keptOrigin(o), c.other, o.base, false)
		}
	})
	return m.reached
}

// keptOrigin returns what the outside's pointers to an object are based on.
func (m *machine) keptOrigin(o *object) *origin {
	if n := len(o.guards); n > 0 && o.guards[n-1].escaped {
		return o.guards[n-1]
	}
	return m.origins[o.ref]
}

// eachPointer visits the pointers to objects among the cells of a call's arguments.
func eachPointer(site *callSite, c *contract, args []cell, visit func(*cell, *param)) {
	for i, arg := range site.args {
		for j := range arg.parts {
			if args[j].is(pointer) && c.params[i].pointer {
				visit(&args[j], &c.params[i])
			}
		}
		args = args[len(arg.parts):]
	}
}

// snapshot is an object as an event's callee could read it.
type snapshot struct {
	object *object
	// bytes is nil if the object had not been written.
	bytes []mbyte
}

func (m *machine) takeSnapshots(list []reached) []snapshot {
	from := len(m.snapshots)
	m.fuel -= len(list) / 4 // each call may add an object, which every later one then sees
	for _, r := range list {
		o := r.through.object
		if r.access&ir.Read == 0 || o.constant {
			continue
		}
		s := snapshot{object: o}
		if o.written {
			s.bytes = m.keep(m.contents(o))
			m.pointersIn(o, func(v *origin) { m.see(v.object) })
		}
		m.snapshots = append(m.snapshots, s)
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

// fingerprint hashes what a call that writes nothing may depend on. It reports
// false if a run that refines this one might give another hash.
func (m *machine) fingerprint(site *callSite, c *contract, callee string, args []cell, list []reached) (uint64, bool) {
	key, firm := mixText(0, callee), !m.concealed
	for i := range args {
		a := &args[i]
		switch {
		case a.is(pointer) && m.object(a.ref).private():
			key = mix(key, a.bits-m.object(a.ref).base)
		case a.is(nanSet):
			key = mix(key, a.bits&^a.loose)
		default:
			key = mix(key, a.bits)
		}
		firm = firm && a.loose == 0 && !a.is(shaky)
	}
	eachPointer(site, c, args, func(p *cell, rules *param) {
		// A pass may hand such a call the original in place of a copy.
		firm = firm && (rules.captured() || rules.copyAlign != 0 || !m.object(p.ref).private())
	})
	var sum uint64
	for i, r := range list {
		o := r.through.object
		isArgument := slices.ContainsFunc(args, func(a cell) bool { return a.is(pointer) && m.object(a.ref) == o })
		repeated := slices.ContainsFunc(list[:i], func(q reached) bool { return q.through.object == o })
		if r.access&ir.Read != 0 && o.written && !repeated && (isArgument || !o.private()) {
			hash, ok := m.hashChanges(o)
			sum, firm = sum+hash, firm && ok
		}
	}
	if c.hidden&ir.Read != 0 {
		key = mix(key, uint64(m.hiddenWrites))
	}
	return mix(key, sum), firm
}

// private reports whether a pass is free to replace the object by another.
func (o *object) private() bool {
	return o.local() || o.kind == symbolObject && (o.symbol.internal || o.mergeable())
}

// hashChanges hashes the bytes of an object that are no longer as they started.
func (m *machine) hashChanges(o *object) (sum uint64, firm bool) {
	bytes := m.contents(o)
	start := m.scratch(len(bytes))
	m.initialize(o, start)
	var identity uint64
	if !o.private() {
		identity = o.base
	}
	firm = true
	for i := range bytes {
		b := &bytes[i]
		// Only other bits count as a change. A pointer's byte that was loaded
		// and stored again is marked differently, and a pass may drop that store.
		if b.bits != start[i].bits || o.private() {
			sum += mix(identity+uint64(i), uint64(b.bits))
		}
		if *b != start[i] || o.private() {
			firm = firm && b.plain()
		}
	}
	return sum, firm
}
