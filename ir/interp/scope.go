package interp

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
)

// view is the part of an origin that tracks the pointers based on one argument of one call.
type view struct {
	// parent is nil for an object's own origin.
	parent *origin
	// frame is nil once the call is over.
	frame *frame
	rules *param
	// address is the argument's.
	address uint64
	// shadow says how each byte of the object has been accessed during the call, if that matters.
	shadow []uint8
	// stored is set once such a pointer has been in memory, and escaped once the outside has kept one.
	stored, escaped bool
}

// The bits of a shadow: the accesses through the view, those that went around it, and bytes still to be initialized.
const (
	readThrough = 1 << iota
	writtenThrough
	readAround
	writtenAround
	uninitialized
)

func (v *origin) basedOn(ancestor *origin) bool {
	for ; v != nil; v = v.parent {
		if v == ancestor {
			return true
		}
	}
	return false
}

func (m *machine) active() []*frame { return m.frames[:m.depth] }

func (m *machine) restricted() bool {
	return slices.ContainsFunc(m.active(), func(f *frame) bool { return f.contract.binds || f.contract.limitsMemory() })
}

// promisedByCallers returns the promises of all the calls under way.
func (m *machine) promisedByCallers() promises {
	var p promises
	for _, f := range m.active() {
		p |= f.contract.promises
	}
	return p
}

// enterContract copies the byval arguments, and gives views to those that carry promises.
func (m *machine) enterContract(f *frame) {
	c := f.contract
	if c.has(noRecurse) && slices.ContainsFunc(m.frames[:m.depth-1], func(g *frame) bool { return g.fn == f.fn }) {
		m.undefined("a norecurse function is called within itself")
	}
	if !c.binds {
		return
	}
	for i, param := range f.fn.params {
		rules, cells := &c.params[i], param.in(f.regs)
		for j := range cells {
			p := &cells[j]
			if rules.copyAlign != 0 {
				// The copy is the caller's doing.
				m.depth--
				*p = m.copyArgument(p, rules)
				m.depth++
			}
			if rules.pointer && p.is(pointer) && (rules.limited() || c.arg != c.other) {
				p.ref = m.newView(f, rules, p)
			}
		}
	}
}

func (m *machine) copyArgument(p *cell, rules *param) cell {
	o := m.allocate(stackObject, rules.copySize, rules.copyAlign)
	if from := m.access(p, rules.copySize, 1, ir.Read); from != nil {
		o.copied, o.written, o.holdsPointers = true, true, m.accessed.holdsPointers
		copy(m.contents(o), from)
	}
	return m.pointerTo(o.ref)
}

func (m *machine) newView(f *frame, rules *param, p *cell) uint16 {
	parent := m.origins[p.ref]
	v, ref := m.newOrigin()
	o := parent.object
	v.object, v.parent, v.frame, v.rules, v.address = o, parent, f, rules, p.bits
	if !rules.noAlias && !rules.deadOnUnwind && rules.initializes == nil || m.contents(o) == nil {
		return ref
	}
	v.shadow = append(v.shadow, make([]uint8, o.size)...)
	if rules.noAlias {
		o.guards = append(o.guards, v)
	}
	for _, r := range rules.initializes {
		from, to := o.clip(p.bits, r.Lo.Int64(), r.Hi.Int64())
		for i := from; i < to; i++ {
			v.shadow[i] = uninitialized
		}
	}
	return ref
}

// clip returns the offsets of the bytes from address+lo to address+hi that lie in the object.
func (o *object) clip(address uint64, lo, hi int64) (from, to int) {
	at := int64(address - o.base)
	return int(min(max(at+lo, 0), int64(o.size))), int(min(max(at+hi, 0), int64(o.size)))
}

// allowed returns what the calls under way let be done through an origin.
func (m *machine) allowed(through *origin) ir.Access {
	o, access := through.object, ir.ReadWrite
	for v := through; v.parent != nil; v = v.parent {
		if v.frame != nil {
			access &= v.rules.access
		}
	}
	for i := m.depth - 1; i >= 0; i-- {
		f := m.frames[i]
		if o.local() && int(o.ref) >= f.base {
			break
		}
		if o.kind == stackObject && int(o.ref) >= f.barred {
			return ir.NoAccess
		}
		if c := f.contract; c.arg != c.other && through.isArgumentOf(f) {
			access &= c.arg
		} else {
			access &= c.other
		}
	}
	if o.constant {
		return ir.Read
	}
	return access
}

func (v *origin) isArgumentOf(f *frame) bool {
	for ; v.parent != nil; v = v.parent {
		if v.frame == f {
			return true
		}
	}
	return false
}

// keepPromises checks an access to the bytes at an offset against the attributes
// of the calls under way, and returns the bytes as the access sees them.
func (m *machine) keepPromises(through *origin, bytes []mbyte, at int, mode ir.Access) []mbyte {
	switch allowed := m.allowed(through); {
	case allowed&mode != 0:
	case allowed == ir.Write:
		m.mayBeUndefined("memory that is only to be written is read")
	case mode == ir.Read:
		m.undefined("a read that an attribute or a tail marker rules out")
	default:
		m.undefined("a write that an attribute or a tail marker rules out")
	}
	if mode == ir.Write && through.object.copied && m.frame.contract.arg&ir.Write == 0 {
		m.mayBeUndefined("a function that does not write through its arguments writes a byval copy")
	}
	for _, guard := range through.object.guards {
		if !through.basedOn(guard) {
			m.track(guard.shadow[at:at+len(bytes)], uint8(mode)<<2)
		}
	}
	for v := through; v.parent != nil; v = v.parent {
		if v.frame == nil || len(v.shadow) == 0 {
			continue
		}
		shadow := v.shadow[at : at+len(bytes)]
		m.track(shadow, uint8(mode))
		if v.rules.initializes != nil && mode == ir.Read {
			bytes = poisonUninitialized(slices.Clone(bytes), shadow)
		}
	}
	return bytes
}

func (m *machine) track(shadow []uint8, access uint8) {
	for i := range shadow {
		s := shadow[i] | access
		if access == writtenThrough {
			s &^= uninitialized
		}
		if s&(readThrough|writtenThrough) != 0 && s&(readAround|writtenAround) != 0 && s&(writtenThrough|writtenAround) != 0 {
			m.undefined("memory that is written is accessed both through a noalias argument and otherwise")
		}
		shadow[i] = s
	}
}

func poisonUninitialized(bytes []mbyte, shadow []uint8) []mbyte {
	for i, s := range shadow {
		if s&uninitialized != 0 {
			bytes[i] = poisonByte
		}
	}
	return bytes
}

// leaveContract checks what was promised about the end of a call.
func (m *machine) leaveContract(f *frame) {
	c := f.contract
	switch {
	case m.unwinding && c.has(noUnwind):
		m.undefined("a nounwind function unwinds")
	case m.unwinding:
	case c.has(noReturn):
		m.undefined("a noreturn function returns")
	case c.returned >= 0 && c.returned < len(f.fn.params):
		m.checkReturned(f.fn.params[c.returned].in(f.regs), f.result)
	case c.has(freshResult) && len(f.result) == 1 && f.result[0].is(pointer):
		if o := m.object(f.result[0].ref); !o.local() || int(o.ref) < f.base || o.visible {
			m.mayBeUndefined("a noalias result is not a new object")
		}
	}
	for ref := f.base; c.binds && ref < m.used; ref++ {
		if v := m.origins[ref]; v.frame == f {
			m.closeView(v, f.result)
		}
	}
}

func (m *machine) checkReturned(arg, result []cell) {
	for i := range min(len(arg), len(result)) {
		a, r := &arg[i], &result[i]
		switch {
		case *a == *r:
		case a.is(poison|undef) || r.is(poison|undef):
			// A pass may turn that into any value, and so into one that breaks the promise.
			m.mayBeUndefined("poison or undef is returned for an argument that is marked returned")
		case (a.bits^r.bits)&^(a.loose|r.loose) != 0 && !a.is(shaky) && !r.is(shaky):
			m.undefined("the result is not the argument that is marked returned")
		case a.depends()|r.depends() != 0:
			m.mayBeUndefined("the result may not be the argument that is marked returned")
		}
	}
}

func (m *machine) closeView(v *origin, result []cell) {
	o, rules := v.object, v.rules
	v.frame = nil
	o.guards = slices.DeleteFunc(o.guards, func(g *origin) bool { return g == v })
	dies := rules.deadOnReturn || rules.deadOnUnwind && m.unwinding
	for i, s := range v.shadow {
		switch {
		case dies && s&writtenThrough != 0:
			o.bytes[i] = poisonByte
		case s&uninitialized != 0 && !m.unwinding:
			o.bytes[i], o.written = undefByte, true
		}
	}
	returned := slices.ContainsFunc(result, func(c cell) bool { return c.is(pointer) && m.origins[c.ref].basedOn(v) })
	if returned && rules.captures.Ret|rules.captures.Other == ir.CaptureNone ||
		rules.captures.Other == ir.CaptureNone && v.stored && m.outlives(v) {
		m.undefined("a pointer is captured although its attribute rules that out")
	}
}

// outlives reports whether a pointer based on v is in memory that lasts beyond the frame that is ending.
func (m *machine) outlives(v *origin) bool {
	for ref, holder := range m.origins[:m.used] {
		o := holder.object
		if holder.parent != nil || !o.holdsPointers || o.dead || o.local() && ref >= m.frame.base {
			continue
		}
		if slices.ContainsFunc(o.bytes, func(b mbyte) bool { return b.marks&pointer != 0 && m.origins[b.ref].basedOn(v) }) {
			return true
		}
	}
	return false
}

// observeAddress notes that the address of a pointer has been looked at.
func (m *machine) observeAddress(ref uint16) {
	for v := m.origins[ref]; v.parent != nil; v = v.parent {
		if v.frame != nil && v.rules.captures.Other&ir.CaptureAddress != ir.CaptureAddress {
			m.mayBeUndefined(addressUsed)
		}
	}
}

const addressUsed = "the address of a pointer that is not to be captured is used"

// hidesAddresses reports whether some call under way promises not to look at an
// argument's address. A pointer to no object has no view to say if it is that one.
func (m *machine) hidesAddresses() bool {
	return slices.ContainsFunc(m.active(), func(f *frame) bool {
		return slices.ContainsFunc(f.contract.params, func(p param) bool {
			return p.pointer && p.captures.Other&ir.CaptureAddress != ir.CaptureAddress
		})
	})
}
