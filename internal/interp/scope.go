package interp

import (
	"slices"

	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
)

// view is the part of an origin that tracks the pointers based on one argument of one call.
type view struct {
	// parent is nil for an object's own origin.
	parent *origin
	// frame is nil once the call is over.
	frame *frame
	rules *param
	// param is the argument's position, and address its value.
	param   int
	address uint64
	// lasting is set for a view that belongs to no call. If room is not zero, it allows only that many bytes from address.
	lasting bool
	room    uint64
	// denied is what cannot be done through the view while it has no frame.
	denied ir.Access
	// shadow says how each byte of the object has been accessed during the call, if that matters.
	shadow []uint8
	// stored is set once such a pointer has been in memory; escaped is what the outside may do through one that it has kept.
	stored  bool
	escaped ir.Access
	// shields is set once noalias has kept a callee from writing the object.
	shields bool
}

// The bits of a shadow: the accesses through the view, those that went around it, and bytes still to be initialized.
const (
	readThrough = 1 << iota
	writtenThrough
	readAround
	writtenAround
	uninitialized
	storedOnEntry
)

func (v *origin) basedOn(ancestor *origin) bool {
	for ; v != nil; v = v.parent {
		if v == ancestor {
			return true
		}
	}
	return false
}

func (m *Machine) active() []*frame { return m.frames[:m.depth] }

func (m *Machine) restricted() bool {
	return slices.ContainsFunc(m.active(), func(f *frame) bool { return f.contract.Binds || f.contract.limitsMemory() })
}

// promisedByCallers returns the promises of all the calls under way.
func (m *Machine) promisedByCallers() promises {
	var p promises
	for _, f := range m.active() {
		p |= f.contract.promises
	}
	return p
}

// enterContract copies the byval arguments, and gives views to those that carry promises.
func (m *Machine) enterContract(f *frame) {
	c := f.contract
	m.Misfit = m.Misfit || c.misfit
	if outer := f.outer; outer != nil && (c.has(noRecurse) || outer.contract.has(noRecurse)) {
		m.undefined("a norecurse function is called within itself")
	}
	m.bind(f, f.fn.Params, f.regs)
}

func (m *Machine) bind(f *frame, params []Value, r []mem.Cell) {
	c := f.contract
	if !c.Binds {
		return
	}
	for i, param := range params {
		rules, cells := &c.Params[i], param.in(r)
		for j := range cells {
			p := &cells[j]
			if rules.copyAlign != 0 {
				*p = m.copyForCallee(p, rules)
			}
			if rules.pointer && p.Is(mem.Pointer) && (rules.limited() || c.arg != c.other) {
				p.Ref = m.newView(f, i, p)
			}
		}
	}
}

// copyForCallee makes the copy of a byval argument the caller's doing, and so holds it to the scopes that the call names.
func (m *Machine) copyForCallee(p *mem.Cell, rules *param) mem.Cell {
	callee := m.frame
	if m.depth--; m.depth > 0 {
		m.frame = m.frames[m.depth-1]
	}
	copied := m.copyArgument(p, rules)
	m.depth, m.frame = m.depth+1, callee
	return copied
}

func (m *Machine) copyArgument(p *mem.Cell, rules *param) mem.Cell {
	o := m.Allocate(stackObject, rules.copySize, rules.copyAlign)
	if from := m.access(p, rules.copySize, 1, ir.Read); from != nil {
		o.copied, o.Written, o.holdsPointers = true, true, m.accessed.holdsPointers
		copy(m.Contents(o), from)
	}
	return m.pointerTo(o.ref)
}

func (m *Machine) newView(f *frame, param int, p *mem.Cell) uint16 {
	parent, rules := m.origins[p.Ref], &f.contract.Params[param]
	v, ref := m.newOrigin()
	o := parent.object
	v.object, v.parent, v.frame, v.rules, v.param, v.address = o, parent, f, rules, param, p.Bits
	m.storeOnEntry(p, rules)
	if !rules.noAlias && !rules.deadOnUnwind && rules.initializes == nil || m.Contents(o) == nil {
		return ref
	}
	v.shadow = append(v.shadow, make([]uint8, o.Size)...)
	if rules.noAlias {
		o.Guards = append(o.Guards, v)
	}
	for _, r := range rules.initializes {
		from, to := o.clip(p.Bits, r.Lo.Int64(), r.Hi.Int64())
		for i := from; i < to; i++ {
			v.shadow[i] = uninitialized
		}
	}
	for from, to := o.clip(p.Bits, 0, int64(rules.writable)); from < to && rules.deadOnUnwind; from++ {
		v.shadow[from] |= storedOnEntry
	}
	return ref
}

// IsTransient reports whether what is stored through a pointer may be dead once some call is over.
func (m *Machine) IsTransient(p *mem.Cell) bool {
	for v := m.origins[p.Ref]; v.parent != nil; v = v.parent {
		if v.rules != nil && v.rules.deadOnUnwind {
			return true
		}
	}
	return false
}

// storeOnEntry counts the bytes behind a writable argument as stored.
func (m *Machine) storeOnEntry(p *mem.Cell, rules *param) {
	if o := m.Object(p.Ref); rules.writable != 0 {
		from, to := o.clip(p.Bits, 0, int64(rules.writable))
		o.Granted.Add(from, to)
		if o.noteStore(from, to); o.Constant {
			m.undefined("a writable argument points to a constant")
		}
	}
}

// clip returns the offsets of the bytes from address+lo to address+hi that lie in the object.
func (o *Object) clip(address uint64, lo, hi int64) (from, to int) {
	at := int64(address - o.Base)
	return int(min(max(at+lo, 0), int64(o.Size))), int(min(max(at+hi, 0), int64(o.Size)))
}

// allowed returns what the calls under way let be done through an origin.
func (m *Machine) allowed(through *origin) ir.Access {
	o, access := through.object, ir.ReadWrite
	for v := through; v.parent != nil; v = v.parent {
		if access &^= v.denied; v.frame != nil {
			access &= v.rules.access
		}
	}
	for i := m.depth - 1; i >= 0; i-- {
		f := m.frames[i]
		if o.Local() && int(o.ref) >= f.base {
			break
		}
		if o.Kind == stackObject && int(o.ref) >= f.barred {
			return ir.NoAccess
		}
		if c := f.contract; c.arg != c.other && through.isArgumentOf(f) {
			access &= c.arg
		} else {
			access &= c.other
		}
	}
	if o.Constant && through.provenance() != ir.NoAccess {
		return ir.Read
	}
	return access
}

// provenance returns what can be done through an origin, whichever calls are under way.
func (v *origin) provenance() ir.Access {
	access := ir.ReadWrite
	for ; v.parent != nil; v = v.parent {
		access &^= v.denied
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
func (m *Machine) keepPromises(through *origin, bytes []mem.Byte, at int, mode ir.Access) []mem.Byte {
	switch allowed := m.allowed(through); {
	case allowed&mode != 0:
	case allowed == ir.Write:
		bytes = m.readWriteOnly(through.object, bytes, at)
	case mode == ir.Read:
		m.undefined("a read that an attribute or a tail marker rules out")
	default:
		m.undefined("a write that an attribute or a tail marker rules out")
	}
	if through.object.copied && m.frame.contract.arg&mode == 0 {
		m.mayBeUndefined("a function accesses a byval copy, although it promises not to do so through its arguments")
	}
	if m.Program.Claims || m.WatchesReads {
		m.keepClaims(through.object, at, at+len(bytes), mode)
	}
	for _, guard := range through.object.Guards {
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

// readWriteOnly gives poison for the bytes that have not been written, in memory that is only to be written.
func (m *Machine) readWriteOnly(o *Object, bytes []mem.Byte, at int) []mem.Byte {
	if m.depth > 1 && o.Stored.Meets(at, at+len(bytes)) || m.Program.Options.Release < meaning.MetadataMakesPoison {
		m.mayBeUndefined("memory that is only to be written is read")
	}
	bytes = slices.Clone(bytes)
	for i := range bytes {
		if !o.Stored.Has(at + i) {
			bytes[i] = mem.PoisonByte
		}
	}
	return bytes
}

func (m *Machine) track(shadow []uint8, access uint8) {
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

func poisonUninitialized(bytes []mem.Byte, shadow []uint8) []mem.Byte {
	for i, s := range shadow {
		if s&uninitialized != 0 {
			bytes[i] = mem.PoisonByte
		}
	}
	return bytes
}

// leaveContract checks what was promised about the end of a call.
func (m *Machine) leaveContract(f *frame) {
	c := f.contract
	switch {
	case m.unwinding && c.has(noUnwind):
		m.undefined("a nounwind function unwinds")
	case m.unwinding:
	case c.has(noReturn):
		m.undefined("a noreturn function returns")
	case c.Returned >= 0 && c.Returned < len(f.fn.Params):
		m.checkReturned(f.fn.Params[c.Returned].in(f.regs), f.result)
	}
	// These two checks look through all memory, which a long run cannot afford.
	if c.has(freshResult) && len(f.result) == 1 && f.result[0].Is(mem.Pointer) && m.process == nil {
		m.checkFresh(f, m.Object(f.result[0].Ref))
	}
	if (c.size != nil || c.alignedBy >= 0) && len(f.result) == 1 && f.fn.Result.Ty.IsPointer() {
		m.passed = m.passed[:0]
		for _, param := range f.fn.Params {
			m.passed = append(m.passed, f.regs[min(param.at, len(f.regs)-1)])
		}
		m.checkAllocated(c, &f.result[0])
	}
	if c.has(noNewPoison) && !m.unwinding && len(f.fn.Params) > 0 {
		last := f.fn.Params[len(f.fn.Params)-1]
		m.checkNoNewPoison(f.regs[:last.at+len(last.Parts)], f.result)
	} else if c.has(noNewPoison) && !m.unwinding {
		m.checkNoNewPoison(nil, f.result)
	}
	if m.unwinding {
		m.closeViews(f, nil, m.exception)
	} else {
		m.closeViews(f, f.result, nil)
	}
	if f.fn.scoped && m.depth > 1 {
		m.endScopes(f, nil)
	}
}

// checkFresh holds a function to the promise that its result is a new object.
func (m *Machine) checkFresh(f *frame, o *Object) {
	const what = "a noalias result is not a new object"
	isNew := int(o.ref) >= f.base && (o.Local() || o.Kind == WorldObject && m.Journal.Objects[o.Index].Fresh)
	switch {
	case isNew && !o.Visible && (o.Kind == stackObject || m.process != nil || !m.outlives(m.origins[o.ref], f, o)):
	case m.depth > 1:
		// It may be a new part of a pool, and then no more than a noalias argument of all that follows.
		m.mayBeUndefined(what)
	default:
		m.breakPromise(freshResult, what)
	}
}

func (m *Machine) checkNoNewPoison(args, result []mem.Cell) {
	if slices.ContainsFunc(args, func(a mem.Cell) bool { return a.Is(mem.Poison | mem.Undef | mem.Unstable) }) {
		return
	}
	for i := range result {
		m.defined(&result[i], "a nocreateundeforpoison function gives poison or undef")
	}
}

func (m *Machine) checkReturned(arg, result []mem.Cell) {
	for i := range min(len(arg), len(result)) {
		a, r := &arg[i], &result[i]
		switch {
		case *a == *r:
		case a.Is(mem.Poison|mem.Undef) || r.Is(mem.Poison|mem.Undef):
			// A pass may turn that into any value, and so into one that breaks the promise.
			m.mayBeUndefined("poison or undef is returned for an argument that is marked returned")
		case (a.Bits^r.Bits)&^(a.Loose|r.Loose) != 0 && !a.Is(mem.Shaky) && !r.Is(mem.Shaky):
			m.undefined("the result is not the argument that is marked returned")
		case a.Depends()|r.Depends() != 0:
			m.mayBeUndefined("the result may not be the argument that is marked returned")
		}
	}
}

// closeViews ends the views of a call, which has returned or thrown the given cells.
func (m *Machine) closeViews(f *frame, returned, thrown []mem.Cell) {
	for ref := f.base; f.contract.Binds && ref < m.used; ref++ {
		if v := m.origins[ref]; v.frame == f {
			m.closeView(v, returned, thrown)
		}
	}
}

func (m *Machine) closeView(v *origin, returned, thrown []mem.Cell) {
	o, rules, f := v.object, v.rules, v.frame
	o.Guards = slices.DeleteFunc(o.Guards, func(g *origin) bool { return g == v })
	if v.shields && slices.ContainsFunc(v.shadow, func(s uint8) bool { return s&(readThrough|writtenThrough) != 0 }) {
		m.misuse(v, shares, "a callee may write, in another way, what is accessed through a noalias argument")
	}
	for i, s := range v.shadow {
		switch {
		case o.isTable():
		case s&(writtenThrough|storedOnEntry) != 0 && rules.dies(o.Base+uint64(i)-v.address, m.unwinding):
			o.Bytes[i], o.Written = mem.PoisonByte, true
		case s&uninitialized != 0 && !m.unwinding:
			o.Bytes[i], o.Written = mem.UndefByte, true
			o.noteStore(i, i+1)
		}
	}
	var left ir.Captures
	for _, c := range returned {
		left.Ret |= m.partsOf(c.Marks, c.Ref, v)
	}
	for _, c := range thrown {
		left.Other |= m.partsOf(c.Marks, c.Ref, v)
	}
	if v.stored && !rules.captured() && m.process == nil {
		m.eachLasting(f, nil, func(b mem.Byte) { left.Other |= m.partsOf(b.Marks, b.Ref, v) })
	}
	m.capture(v, left)
	v.frame, v.denied = nil, ir.ReadWrite&^accessOf(rules.captures.Other|rules.captures.Ret)
}

// capture checks that parts of a view may be kept.
func (m *Machine) capture(v *origin, parts ir.Captures) {
	const what = "a pointer is captured although its attribute rules that out"
	if allowed := v.rules.captures; parts.Ret != 0 && allowed.Ret|allowed.Other == 0 || parts.Other != 0 && allowed.Other == 0 {
		m.undefined(what)
	}
	m.misuse(v, uses(parts.Other)<<capturing|uses(parts.Ret)<<returning, what)
}

// partsOf returns which parts of the view v are in a cell or a byte.
func (m *Machine) partsOf(has mem.Marks, ref uint16, v *origin) ir.Capture {
	parts := ir.CaptureAll
	if has&mem.Pointer == 0 {
		return ir.CaptureNone // ref may number a set of NaNs.
	}
	for at := m.origins[ref]; at.parent != nil; at = at.parent {
		if at == v {
			return parts
		}
		if at.frame == nil {
			parts &= at.rules.captures.Other | at.rules.captures.Ret
		}
	}
	return ir.CaptureNone
}

// eachLasting visits the bytes of pointers in the memory, other than except, that lasts beyond a frame.
func (m *Machine) eachLasting(f *frame, except *Object, visit func(mem.Byte)) {
	for ref, holder := range m.origins[:m.used] {
		o := holder.object
		if holder.parent != nil || !o.holdsPointers || o.Dead || o == except || o.Local() && ref >= f.base && !o.Visible {
			continue
		}
		for _, b := range o.Bytes {
			if b.Marks&mem.Pointer != 0 {
				visit(b)
			}
		}
	}
}

// outlives reports whether a pointer based on v is in memory, other than except, that lasts beyond a frame.
func (m *Machine) outlives(v *origin, f *frame, except *Object) (found bool) {
	m.eachLasting(f, except, func(b mem.Byte) { found = found || m.origins[b.Ref].basedOn(v) })
	return found
}

// observeAddress notes that the address of a pointer has been looked at.
func (m *Machine) observeAddress(ref uint16) {
	for v := m.origins[ref]; v.parent != nil; v = v.parent {
		if v.frame != nil && v.rules.captures.Other&ir.CaptureAddress != ir.CaptureAddress && (v.frame.fn == nil || !v.frame.fn.trusted) {
			m.mayBeUndefined(addressUsed)
		}
	}
	if o := m.Object(ref); o.Kind == SymbolObject && o.Symbol.Info().Metadata.Find("absolute_symbol") != nil {
		m.mayBeUndefined("!absolute_symbol is not checked")
	}
}

const addressUsed = "the address of a pointer that is not to be captured is used"

// hidesAddresses reports whether some call under way promises not to look at the address of an
// argument that points to no object. Such a pointer has no view to say if it is that one.
func (m *Machine) hidesAddresses() bool {
	return slices.ContainsFunc(m.active(), func(f *frame) bool {
		for i, p := range f.contract.Params {
			if p.pointer && p.captures.Other&ir.CaptureAddress != ir.CaptureAddress &&
				(f.fn == nil || i >= len(f.fn.Params) || slices.ContainsFunc(f.fn.Params[i].in(f.regs), func(c mem.Cell) bool { return !c.Is(mem.Pointer) })) {
				return true
			}
		}
		return false
	})
}
