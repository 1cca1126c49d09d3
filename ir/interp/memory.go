package interp

import (
	"math"
	"slices"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/interp/internal/scalar"
	"github.com/irrefute/irrefute/ir/meaning"
)

type objectKind uint8

const (
	noObject objectKind = iota
	callerObject
	symbolObject
	worldObject
	stackObject
	heapObject
)

// object is one allocation.
type object struct {
	objectState
	// buffer backs bytes from run to run.
	buffer []mbyte
	// guards are the views through which noalias parameters point here.
	guards []*origin
	// stored has the bytes that have been written, and read, in a program with claims, those that have been read.
	stored, read bitmap
	// recent has those written since a callee could last synchronize and read them, and granted those that are writable.
	recent, granted bitmap
	records         []record
}

type objectState struct {
	kind objectKind
	ref  uint16
	// index is the place in Input.Objects or in the journal; for a local, its number once the outside has seen it.
	index             int
	symbol            *symbol
	start             *Contents
	base, size, align uint64
	// bytes is nil until the object is touched.
	bytes []mbyte

	constant, dead, written bool
	// visible is set if the outside can reach the object at any time, and sealed if it can then only read it.
	visible, sealed bool
	// placed is set if the address is an input rather than a choice, and exposed once it has been an integer.
	placed, exposed bool
	holdsPointers   bool
	// popped is set for an alloca whose frame is gone, and copied for a byval argument.
	zeroed, popped, copied bool
	// offSpace is set for an alloca outside address space 0.
	offSpace bool
}

func (o *object) local() bool { return o.kind >= stackObject }

// holds reports whether size bytes at the address lie inside the object.
func (o *object) holds(address, size uint64) bool {
	offset := address - o.base
	return offset <= o.size && size <= o.size-offset
}

// origin is what a pointer is based on: an object, or a view of one through a parameter with attributes.
type origin struct {
	object *object
	view
	own object
	// live is set during a collection.
	live bool
}

// placement lists the symbols of the programs that are compared, so that each has the same address in both.
type placement struct {
	places []place
	byName map[string]int
	// addressBits is the width of the narrowest pointer in use.
	addressBits int
}

type place struct {
	symbol      *symbol
	size, align uint64
}

func placeSymbols(programs ...*Program) *placement {
	pl := &placement{byName: map[string]int{}, addressBits: 64}
	for _, p := range programs {
		pl.addressBits = min(pl.addressBits, p.addressBits)
		for _, s := range p.symbols {
			i, seen := pl.byName[s.name]
			if !seen {
				pl.byName[s.name] = len(pl.places)
				pl.places = append(pl.places, place{s, s.size, s.align})
				continue
			}
			// A pass may raise the alignment of what the module defines.
			pl.places[i].size = max(pl.places[i].size, s.size)
			if !s.IsDeclaration() && !meaning.Replaceable(s.Symbol) {
				pl.places[i].align = max(pl.places[i].align, s.align)
			}
		}
	}
	return pl
}

// slotsOf returns the origin of each of a program's symbols.
func (pl *placement) slotsOf(p *Program) []uint16 {
	slots := make([]uint16, len(p.symbols))
	for i, s := range p.symbols {
		slots[i] = uint16(1 + pl.byName[s.name])
	}
	return slots
}

// memory holds the origins: none, the symbols, the caller's objects, and then those of the run.
type memory struct {
	places  *placement
	slots   []uint16
	origins []*origin
	used    int
	// sharesAddresses is set if the other side of the comparison has the same addresses for the outside's objects.
	sharesAddresses bool
	// nullIsUsed is set if the entry function allows an object at null in address space 0, and the input has one.
	nullIsUsed bool
	// top is the next free address, and fixed the objects that it must step over.
	top   uint64
	fixed []*object
	// touched counts the bytes in use, and leaks the times that a pointer may have outlived its frame.
	touched, leaks int
	spare          []mbyte
	// accessed is the object of the latest access.
	accessed *object
	// groups has the value that was last accessed at each address with !invariant.group.
	groups map[uint64]cell
	// unchanging has invariant bytes as they were before a store, which must leave them so.
	unchanging []stretch
}

func (m *machine) resetMemory() {
	m.used, m.touched, m.fixed, m.unchanging = 0, 0, m.fixed[:0], m.unchanging[:0]
	m.top, m.groups = 1<<(min(m.places.addressBits, 32)/2-2), nil
	m.newObject(noObject, 0, 1)
	for _, p := range m.places.places {
		m.newObject(symbolObject, 0, 1).symbol = p.symbol
	}
	for i, s := range m.program.symbols {
		m.origins[m.slots[i]].object.symbol = s
	}
	for i := range m.in.Globals {
		if at, ok := m.places.byName[m.in.Globals[i].Name]; ok {
			o := m.origins[1+at].object
			o.start, o.base, o.placed = &m.in.Globals[i].Contents, m.in.Globals[i].Address, m.in.Globals[i].Null
		}
	}
	for i := range m.places.places {
		o := m.origins[1+i].object
		o.size, o.align, o.visible = o.symbol.size, o.symbol.align, !o.symbol.internal
		o.constant = o.symbol.variable == nil || o.symbol.variable.Constant
		if o.absent() {
			o.size = 0
		}
	}
	for i := range m.in.Objects {
		given := &m.in.Objects[i]
		o := m.newObject(callerObject, uint64(max(given.Size, len(given.Bytes))), uint64(max(given.Align, 1)))
		o.index, o.start, o.base, o.visible, o.placed = i, &given.Contents, given.Address, true, given.Null
	}
	m.placeOutside()
	m.nullIsUsed = slices.ContainsFunc(m.in.Objects, func(o Object) bool { return o.Null }) && m.program.entry.source.Attrs.Has(ir.AttrNullPointerIsValid)
}

// absent reports whether the object is an extern_weak symbol that was not linked in.
func (o *object) absent() bool {
	return o.placed && o.base == 0 && o.kind == symbolObject && o.symbol.Info().Linkage == ir.ExternWeak
}

func (m *machine) placeOutside() {
	for _, origin := range m.origins[1:m.used] {
		if o := origin.object; o.base != 0 {
			o.placed, m.fixed = true, append(m.fixed, o)
		}
	}
	for i, origin := range m.origins[1:m.used] {
		o := origin.object
		size, align := o.size, o.align
		if o.kind == symbolObject {
			size, align = m.places.places[i].size, m.places.places[i].align
		}
		if !o.placed {
			o.base, o.placed = m.reserve(size, align), m.sharesAddresses && o.visible
		} else if m.sharesAddresses && o.base%align != 0 {
			m.stop(Unmodelled, "the input gives "+m.identify(o).String()+" an address that is not aligned")
		}
	}
}

// reserve finds an address with no more alignment than is promised, so that a claim of more shows.
func (m *machine) reserve(size, align uint64) uint64 {
	const gap = 64
	limit := scalar.Mask(m.places.addressBits) >> 1
	if m.process != nil && m.arrangement != ascending {
		return m.reserveElsewhere(size, align, limit)
	}
	for m.top < limit && size < limit && align < limit {
		base := (m.top+2*align-1)&^(2*align-1) + align
		m.top = base + size + min(gap, limit>>5)
		i := slices.IndexFunc(m.fixed, func(o *object) bool { return o.base < m.top && base <= o.base+o.size })
		if i >= 0 {
			m.top = max(m.top, m.fixed[i].base+m.fixed[i].size+1)
		} else if m.top < limit {
			return base
		}
	}
	m.stop(OutOfFuel, "the address space is full")
	return align
}

func (m *machine) newOrigin() (*origin, uint16) {
	if m.used > math.MaxUint16 {
		m.stop(OutOfFuel, "the limit of objects was reached")
		m.used--
	}
	if m.used == len(m.origins) {
		m.origins = append(m.origins, &origin{})
	}
	o := m.origins[m.used]
	o.view = view{shadow: o.shadow[:0]}
	m.used++
	return o, uint16(m.used - 1)
}

func (m *machine) newObject(kind objectKind, size, align uint64) *object {
	origin, ref := m.newOrigin()
	o := &origin.own
	o.objectState = objectState{kind: kind, ref: ref, index: -1, size: size, align: align}
	o.guards, o.stored, o.read, o.records, origin.object = o.guards[:0], o.stored[:0], o.read[:0], o.records[:0], o
	o.recent, o.granted = o.recent[:0], o.granted[:0]
	return o
}

// allocate makes an uninitialised object of the run.
func (m *machine) allocate(kind objectKind, size, align uint64) *object {
	o := m.newObject(kind, size, align)
	if o.base = m.reserve(size, align); kind == stackObject {
		m.stack += size + align
	}
	return o
}

func (m *machine) object(ref uint16) *object { return m.origins[ref].object }

func (m *machine) pointerTo(ref uint16) cell {
	return cell{bits: m.object(ref).base, ref: ref, marks: pointer}
}

// release ends the lives of a frame's allocas, and forgets them if nothing can still point there.
func (m *machine) release(f *frame, leaks int) {
	forget := leaks == m.leaks && m.depth > 1 && !slices.ContainsFunc(f.result, func(c cell) bool { return c.is(pointer) })
	for ref := f.base; ref < m.used; ref++ {
		if o := m.object(uint16(ref)); o.kind == stackObject && int(o.ref) == ref {
			o.dead, o.popped = true, true
			if m.process != nil {
				m.discard(o)
			} else if forget {
				m.touched -= len(o.bytes)
			}
		}
	}
	if forget {
		m.used = f.base
	}
}

func (m *machine) scratch(size int) []mbyte {
	m.spare = slices.Grow(m.spare[:0], size)[:size]
	return m.spare
}

// isTable reports whether the object is a constant that is worth reading where it lies, and not copying for each run.
func (o *object) isTable() bool {
	const least, most = 1 << 10, 32 << 20
	return o.kind == symbolObject && o.constant && o.size >= least && o.size <= most && o.symbol.variable != nil && !isInput(o.symbol.variable)
}

// contents returns the bytes of an object, or nil if the run has reached its limit of memory.
func (m *machine) contents(o *object) []mbyte {
	if o.bytes != nil {
		return o.bytes
	}
	if o.isTable() {
		if im := o.symbol.initializer(); im.links == nil && !im.rough {
			o.bytes = im.bytes
			return o.bytes
		}
	}
	if o.size > uint64(m.program.options.Memory-m.touched) {
		m.stop(OutOfFuel, "the limit of memory was reached")
		return nil
	}
	m.touched += int(o.size)
	m.fuel -= int(o.size / 64)
	o.buffer = slices.Grow(o.buffer[:0], int(o.size)+1)[:o.size]
	m.initialize(o, o.buffer)
	o.bytes = o.buffer
	return o.bytes
}

// initialize writes what an object holds at the start of its life.
func (m *machine) initialize(o *object, bytes []mbyte) {
	switch {
	case o.kind == symbolObject && o.symbol.variable != nil:
		m.initializeGlobal(o, bytes)
	case o.kind == worldObject:
		scramble(bytes, m.journal.objects[o.index].seed)
	case o.local() && !o.zeroed:
		fillBytes(bytes, undefByte)
	default:
		clear(bytes)
	}
	if o.start != nil && (o.kind == callerObject || o.symbol.variable != nil && isInput(o.symbol.variable)) {
		m.importContents(o, bytes, o.start)
	}
}

func (m *machine) initializeGlobal(o *object, bytes []mbyte) {
	if o.symbol.IsDeclaration() && m.process != nil {
		m.initializeExternal(o, bytes)
		return
	} else if o.symbol.IsDeclaration() {
		scramble(bytes, mixText(m.in.World.Seed, o.symbol.name))
		return
	}
	im := o.symbol.initializer()
	if copy(bytes, im.bytes); im.rough && m.process != nil {
		m.inexact = "an expression in an initializer"
	}
	for _, l := range im.links {
		p := m.pointerTo(uint16(1 + m.places.byName[l.name]))
		p.bits = (p.bits + l.offset) & scalar.Mask(int(l.part.width))
		encodeCell(bytes, l.part, p)
		o.holdsPointers = true
	}
	if o.symbol.changeable {
		for i := range bytes {
			bytes[i].marks |= initial
		}
	}
}

// scramble fills memory with arbitrary bytes, often small ones.
func scramble(bytes []mbyte, seed uint64) {
	mask := [...]uint8{0, 1, 0xff, 0xff}[mix(seed, 0)%4]
	for i := range bytes {
		bytes[i] = mbyte{bits: uint8(mix(seed, uint64(1+i/8))>>(i%8*8)) & mask}
	}
}
