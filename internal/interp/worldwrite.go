package interp

import (
	"slices"

	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
)

// writeAll makes the stores of a call's reply, and those that its attributes imply.
func (m *Machine) writeAll(site *callSite, call *Contact, list []reached) {
	returns := call.reply.Ending == runs.Returned
	for _, r := range list {
		for _, span := range r.unread {
			if o := r.through.object; returns && r.access&ir.Write != 0 && m.Contents(o) != nil {
				from, to := o.clip(r.address, span.Lo.Int64(), span.Hi.Int64())
				m.write(r.through, from, to, func(bytes []mem.Byte) { mem.FillBytes(bytes, mem.UndefByte) })
			}
		}
	}
	for i := range call.reply.Writes {
		w := &call.reply.Writes[i]
		through, at := m.route(w, m.withStranger(w, call, list))
		if through == nil {
			return
		}
		m.write(through, at, at+len(w.Bytes), func(bytes []mem.Byte) {
			m.ImportContents(through.object, bytes, &w.Contents)
			m.doubtLibraryWrite(site, call, bytes)
		})
		m.eachPointer(site, call, func(a argument) {
			if o := through.object; m.origins[a.p.Ref] == through && o.Bytes != nil && a.rules.deadOnUnwind {
				for i := at; i < at+len(w.Bytes); i++ {
					if a.rules.dies(o.Base+uint64(i)-a.p.Bits, !returns) {
						o.Bytes[i] = mem.PoisonByte
					}
				}
			}
		})
	}
}

// withStranger adds to what a call can reach the object of a store, if that is the world's own and this run has
// not met it. So it is when a pass has dropped the call that returned its address.
func (m *Machine) withStranger(w *runs.Write, call *Contact, list []reached) []reached {
	if w.Object.Kind != runs.WorldObject {
		return list
	}
	o := m.Find(w.Object)
	if o == nil || !o.Visible || slices.ContainsFunc(list, func(r reached) bool { return r.through.object == o }) {
		return list
	}
	through := m.keptOrigin(o)
	return append(slices.Clip(list), reached{through: through, access: call.Contract.other & m.allowed(through), address: o.Base, arg: -1, number: -1})
}

// doubtLibraryWrite marks what a library function writes, unless it has been given the attributes that say whether it may.
func (m *Machine) doubtLibraryWrite(site *callSite, call *Contact, bytes []mem.Byte) {
	if !site.builtin || call.Contract.has(noFree) || m.Program.Options.Linked {
		return
	}
	m.Guess = m.Guess.Or(meaning.Caveat{What: "what the library function " + call.Callee + " writes is not modelled", Causes: meaning.Values})
	for i := range bytes {
		bytes[i].Loose, bytes[i].Deps, bytes[i].Marks = ^bytes[i].Undef, bytes[i].Deps|mem.Doubted, bytes[i].Marks|mem.Shaky
	}
}

// route returns what a store of the world's goes through, and its offset. It stops the run if there is no such way.
func (m *Machine) route(w *runs.Write, list []reached) (*origin, int) {
	o, at := m.lookup(w.Object), w.At
	if o == nil {
		return nil, 0
	}
	if w.Object.Kind == runs.ArgumentObject {
		at += int(m.passed[w.Object.Index].Bits - o.Base)
		m.Risk |= m.passed[w.Object.Index].Depends()
	}
	writable := func(r reached) bool { return r.through.object == o && r.access&ir.Write != 0 }
	i := slices.IndexFunc(list, func(r reached) bool {
		return writable(r) && w.Object.Kind == runs.ArgumentObject && r.number == w.Object.Index
	})
	if i < 0 {
		i = slices.IndexFunc(list, writable)
	}
	switch {
	case at < 0 || !o.holds(o.Base+uint64(at), uint64(len(w.Bytes))):
		m.Stop(runs.Unmodelled, "an external call writes outside an object")
	case i < 0 && (len(o.Guards) > 0 || o.Private() && !o.Visible && w.Object.Kind != runs.ArgumentObject):
		m.Stop(runs.Unmodelled, "an external call writes an object that it cannot reach")
	case o.Dead:
		m.undefined("the call writes to an object that no longer exists")
	case i < 0:
		m.undefined("the call writes memory, which an attribute or a tail marker rules out")
	case m.Contents(o) != nil:
		return list[i].through, at
	}
	return nil, 0
}

func (m *Machine) write(through *origin, from, to int, fill func([]mem.Byte)) {
	o := through.object
	m.keepPromises(through, o.Bytes[from:to], from, ir.Write)
	fill(o.Bytes[from:to])
	o.noteStore(from, to)
	o.Written = true
	m.effects++
}

// freeFromOutside lets an event free an object, which may be nil, or end its lifetime.
func (m *Machine) freeFromOutside(o *Object, site *callSite, call *Contact) {
	if o == nil {
		return
	}
	kept := o.Kind != stackObject && (call.Contract.promises|m.promisedByCallers())&noFree != 0
	m.eachPointer(site, call, func(a argument) {
		kept = kept || o.Kind != stackObject && m.Object(a.p.Ref) == o && call.Handling[a.cell].RuledOut&frees != 0
	})
	if o.Dead = true; kept {
		m.undefined("the call frees memory, which an attribute rules out")
	}
}
