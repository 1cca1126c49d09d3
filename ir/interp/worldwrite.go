package interp

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/meaning"
)

// writeAll makes the stores of a call's reply, and those that its attributes imply.
func (m *machine) writeAll(site *callSite, call *contact, list []reached) {
	returns := call.reply.Ending == Returned
	for _, r := range list {
		for _, span := range r.unread {
			if o := r.through.object; returns && r.access&ir.Write != 0 && m.contents(o) != nil {
				from, to := o.clip(r.address, span.Lo.Int64(), span.Hi.Int64())
				m.write(r.through, from, to, func(bytes []mbyte) { fillBytes(bytes, undefByte) })
			}
		}
	}
	for i := range call.reply.Writes {
		w := &call.reply.Writes[i]
		through, at := m.route(w, list)
		if through == nil {
			return
		}
		m.write(through, at, at+len(w.Bytes), func(bytes []mbyte) {
			m.importContents(through.object, bytes, &w.Contents)
			m.doubtLibraryWrite(site, call, bytes)
		})
		m.eachPointer(site, call, func(a argument) {
			if o := through.object; m.origins[a.p.ref] == through && o.bytes != nil && a.rules.deadOnUnwind {
				for i := at; i < at+len(w.Bytes); i++ {
					if a.rules.dies(o.base+uint64(i)-a.p.bits, !returns) {
						o.bytes[i] = poisonByte
					}
				}
			}
		})
	}
}

// doubtLibraryWrite marks what a library function writes, unless it has been given the attributes that say whether it may.
func (m *machine) doubtLibraryWrite(site *callSite, call *contact, bytes []mbyte) {
	if !site.builtin || call.contract.has(noFree) || m.program.options.Linked {
		return
	}
	m.guess = m.guess.Or(meaning.Caveat{What: "what the library function " + call.callee + " writes is not modelled", Causes: meaning.Values})
	for i := range bytes {
		bytes[i].loose, bytes[i].deps, bytes[i].marks = ^bytes[i].undef, bytes[i].deps|doubted, bytes[i].marks|shaky
	}
}

// route returns what a store of the world's goes through, and its offset. It stops the run if there is no such way.
func (m *machine) route(w *Write, list []reached) (*origin, int) {
	o, at := m.lookup(w.Object), w.At
	if o == nil {
		return nil, 0
	}
	if w.Object.Kind == ArgumentObject {
		at += int(m.passed[w.Object.Index].bits - o.base)
		m.risk |= m.passed[w.Object.Index].depends()
	}
	writable := func(r reached) bool { return r.through.object == o && r.access&ir.Write != 0 }
	i := slices.IndexFunc(list, func(r reached) bool {
		return writable(r) && w.Object.Kind == ArgumentObject && r.number == w.Object.Index
	})
	if i < 0 {
		i = slices.IndexFunc(list, writable)
	}
	switch {
	case at < 0 || !o.holds(o.base+uint64(at), uint64(len(w.Bytes))):
		m.stop(Unmodelled, "an external call writes outside an object")
	case i < 0 && (len(o.guards) > 0 || o.private() && !o.visible && w.Object.Kind != ArgumentObject):
		m.stop(Unmodelled, "an external call writes an object that it cannot reach")
	case o.dead:
		m.undefined("the call writes to an object that no longer exists")
	case i < 0:
		m.undefined("the call writes memory, which an attribute or a tail marker rules out")
	case m.contents(o) != nil:
		return list[i].through, at
	}
	return nil, 0
}

func (m *machine) write(through *origin, from, to int, fill func([]mbyte)) {
	o := through.object
	m.keepPromises(through, o.bytes[from:to], from, ir.Write)
	fill(o.bytes[from:to])
	o.noteStore(from, to)
	o.written = true
	m.effects++
}

// freeFromOutside lets an event free an object, which may be nil, or end its lifetime.
func (m *machine) freeFromOutside(o *object, site *callSite, call *contact) {
	if o == nil {
		return
	}
	kept := o.kind != stackObject && (call.contract.promises|m.promisedByCallers())&noFree != 0
	m.eachPointer(site, call, func(a argument) {
		kept = kept || o.kind != stackObject && m.object(a.p.ref) == o && call.handling[a.cell].ruledOut&frees != 0
	})
	if o.dead = true; kept {
		m.undefined("the call frees memory, which an attribute rules out")
	}
}
