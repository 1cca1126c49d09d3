package interp

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/ir"
)

// uses is a set of things that a callee may do with a pointer. The lowest bits are an ir.Access.
type uses uint16

const (
	reads uses = 1 << iota
	writes
	frees
	// shares is reaching the same bytes in another way too.
	shares
	// The writes are still there after an exception, and after a return.
	keepsOnUnwind
	keepsOnReturn
	// Four bits of ir.Capture follow for each place.
	capturing = 8
	returning = 12
)

func capturesOf(c ir.Captures) uses { return uses(c.Other)<<capturing | uses(c.Ret|c.Other)<<returning }

func (u uses) String() string {
	switch first := bits.TrailingZeros16(uint16(u)); {
	case first >= returning:
		return "returns"
	case first >= capturing:
		return "captures"
	default:
		return [...]string{"reads through", "writes through", "frees", "has another way to", "unwinds after a write through", "leaves what it wrote through"}[first]
	}
}

// permits returns what a parameter's own attributes allow.
func (p *param) permits() uses {
	u := uses(p.access) | capturesOf(p.captures)
	for i, ruledOut := range [...]bool{p.noFree, p.noAlias, p.deadOnUnwind, p.deadOnReturn} {
		if !ruledOut {
			u |= frees << i
		}
	}
	return u
}

// handling is how one argument of a call may be used: what could make a
// difference there, and what the attributes rule out.
type handling struct{ Possible, RuledOut uses }

// Kept returns what the callee may keep of the pointer.
func (h handling) Kept() ir.Capture {
	return ir.Capture((h.Possible>>capturing | h.Possible>>returning) & 15)
}

// handle works out what an external call may do with the pointer p.
func (m *Machine) handle(site *callSite, c *contract, may freedoms, p *mem.Cell, rules *param, args []mem.Cell) handling {
	through := m.origins[p.Ref]
	o, access := through.object, m.accessThrough(site, c, p, rules)
	permitted := rules.permits()&^uses(ir.ReadWrite) | uses(access)
	for v := through; v.parent != nil; v = v.parent {
		if v.frame != nil || v.lasting {
			permitted &= v.rules.permits() | ^(frees | 15<<capturing)
		}
	}
	if (c.promises|m.promisedByCallers())&noFree != 0 {
		permitted &^= frees
	}
	possible := permitted
	if access&ir.Write == 0 {
		possible &^= frees | keepsOnUnwind | keepsOnReturn
	}
	if o.Kind != callerObject && o.Kind != WorldObject {
		possible &^= frees
	}
	if may&MayUnwind == 0 {
		possible &^= keepsOnUnwind
	}
	if !c.writes() {
		possible &^= 15 << capturing // It can only hand the pointer back.
	}
	if site.builtin && strings.HasPrefix(site.library.Name, "strto") && !site.dst.Ty.IsPointer() && len(args) > 1 && args[1] == (mem.Cell{}) {
		possible &^= 15<<capturing | 15<<returning // Only the end pointer keeps any of the text.
	}
	if len(site.dst.Parts) == 0 {
		possible &^= 15 << returning
	}
	another := slices.ContainsFunc(args, func(a mem.Cell) bool { return a.Is(mem.Pointer) && a.Ref != p.Ref && m.Object(a.Ref) == o }) ||
		count(args, func(a mem.Cell) bool { return a.Is(mem.Pointer) && a.Ref == p.Ref }) > 1
	if !c.writes() || o.Constant || !another && (!o.Visible || c.other == ir.NoAccess || len(o.Guards) > 0) {
		possible &^= shares
	}
	return handling{possible, ^permitted}
}

func count(cells []mem.Cell, is func(mem.Cell) bool) (n int) {
	for _, c := range cells {
		if is(c) {
			n++
		}
	}
	return n
}

// breach is something that a run did or allowed against a promise of the entry
// function. It counts if the source does not make that promise too. If it does,
// the promise may be about less than we take it to be.
type breach struct {
	// param is the parameter whose uses are meant, or -1 for a promise of the whole function.
	param   int
	uses    uses
	promise promises
	What    string
}

// ExcusedBy reports whether the source's run makes the promise that was broken: for its entry function, or for a callee that breaks it too.
func (b *breach) ExcusedBy(source *Machine) bool {
	c := source.Program.Entry.Contract
	if b.param < 0 {
		// LLVM infers the others from a promise to leave all memory alone.
		return c.has(b.promise) || source.broken&b.promise != 0 || b.promise&(noSync|willReturn) != 0 && !c.writes()
	}
	return c.Params[b.param].permits()&(uses(c.arg)|^uses(ir.ReadWrite))&b.uses == 0
}

func (m *Machine) noteBreach(b breach) {
	if !slices.Contains(m.Breaches, b) {
		m.Breaches = append(m.Breaches, b)
	}
}

// breakPromise notes a deed that a promise rules out, if the entry function makes it.
func (m *Machine) breakPromise(p promises, what string) {
	m.broken |= p & m.promisedByCallers()
	if m.frames[0].contract.has(p) {
		m.noteBreach(breach{param: -1, promise: p, What: what})
	}
}

// misuse notes uses of a view, if it is of a parameter of the entry function that rules some of them out.
func (m *Machine) misuse(v *origin, u uses, what string) {
	if u &^= v.rules.permits(); u != 0 && v.frame == m.frames[0] {
		m.noteBreach(breach{param: v.param, uses: u, What: what})
	}
}

// offerKept notes what an event may do through the copies of the entry function's arguments that the outside has kept.
func (m *Machine) offerKept(may freedoms) {
	entry := m.frames[0]
	u := uses(may >> 2 & freedoms(ir.ReadWrite))
	for ref := entry.base; entry.contract.Binds && ref < m.used; ref++ {
		if v := m.origins[ref]; v.frame == entry && v.escaped != ir.NoAccess {
			offered := u & uses(v.escaped)
			if v.object.Constant || v.object.Local() {
				continue
			}
			if may&mayFree != 0 && offered&writes != 0 && v.object.Kind != SymbolObject {
				offered |= frees
			}
			m.misuse(v, offered, "a callee may use a copy of an argument that has escaped, against that argument's attributes")
		}
	}
}
