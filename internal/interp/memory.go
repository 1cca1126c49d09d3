package interp

import (
	"math"
	"slices"

	"github.com/irrefute/irrefute/internal/interp/internal/scalar"
	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
)

type objectKind uint8

// The kinds of object.
const (
	noObject objectKind = iota
	callerObject
	SymbolObject
	WorldObject
	stackObject
	heapObject
)

// Object is one allocation.
type Object struct {
	objectState
	// buffer backs bytes from run to run.
	buffer []mem.Byte
	// Guards are the views through which noalias parameters point here.
	Guards []*origin
	// Stored has the bytes that have been written, and read, in a program with claims, those that have been read.
	Stored, Read mem.Bitmap
	// Recent has those written since a callee could last synchronize and read them, and granted those that are writable.
	Recent, Granted mem.Bitmap
	Records         []record
}

type objectState struct {
	Kind objectKind
	ref  uint16
	// Index is the place in Input.Objects or in the journal; for a local, its number once the outside has seen it.
	Index             int
	Symbol            *Symbol
	start             *runs.Contents
	Base, Size, Align uint64
	// Bytes is nil until the object is touched.
	Bytes []mem.Byte

	Constant, Dead, Written bool
	// Visible is set if the outside can reach the object at any time, and sealed if it can then only read it.
	Visible, sealed bool
	// Placed is set if the address is an input rather than a choice, and exposed once it has been an integer.
	Placed, exposed bool
	holdsPointers   bool
	// popped is set for an alloca whose frame is gone, and copied for a byval argument.
	zeroed, popped, copied bool
	// offSpace is set for an alloca outside address space 0.
	offSpace bool
}

// Local reports whether the run itself allocated the object.
func (o *Object) Local() bool { return o.Kind >= stackObject }

// holds reports whether size bytes at the address lie inside the object.
func (o *Object) holds(address, size uint64) bool {
	offset := address - o.Base
	return offset <= o.Size && size <= o.Size-offset
}

// origin is what a pointer is based on: an object, or a view of one through a parameter with attributes.
type origin struct {
	object *Object
	view
	own Object
	// live is set during a collection.
	live bool
}

// Placement lists the symbols of the programs that are compared, so that each has the same address in both.
type Placement struct {
	Places []place
	byName map[string]int
	// addressBits is the width of the narrowest pointer in use.
	addressBits int
}

type place struct {
	Symbol      *Symbol
	size, align uint64
}

// PlaceSymbols gives each symbol one address for all the programs.
func PlaceSymbols(programs ...*Program) *Placement {
	pl := &Placement{byName: map[string]int{}, addressBits: 64}
	for _, p := range programs {
		pl.addressBits = min(pl.addressBits, p.addressBits)
		for _, s := range p.Symbols {
			i, seen := pl.byName[s.Name]
			if !seen {
				pl.byName[s.Name] = len(pl.Places)
				pl.Places = append(pl.Places, place{s, s.Size, s.align})
				continue
			}
			// A pass may raise the alignment of what the module defines.
			pl.Places[i].size = max(pl.Places[i].size, s.Size)
			if !s.IsDeclaration() && !meaning.Replaceable(s.Symbol) {
				pl.Places[i].align = max(pl.Places[i].align, s.align)
			}
		}
	}
	return pl
}

// slotsOf returns the origin of each of a program's symbols.
func (pl *Placement) slotsOf(p *Program) []uint16 {
	slots := make([]uint16, len(p.Symbols))
	for i, s := range p.Symbols {
		slots[i] = uint16(1 + pl.byName[s.Name])
	}
	return slots
}

// memory holds the origins: none, the symbols, the caller's objects, and then those of the run.
type memory struct {
	Places  *Placement
	slots   []uint16
	origins []*origin
	used    int
	// SharesAddresses is set if the other side of the comparison has the same addresses for the outside's objects.
	SharesAddresses bool
	// nullIsUsed is set if the entry function allows an object at null in address space 0, and the input has one.
	nullIsUsed bool
	// top is the next free address, and fixed the objects that it must step over.
	top   uint64
	fixed []*Object
	// touched counts the bytes in use, and leaks the times that a pointer may have outlived its frame.
	touched, leaks int
	spare          []mem.Byte
	// accessed is the object of the latest access.
	accessed *Object
	// groups has the value that was last accessed at each address with !invariant.group.
	groups map[uint64]mem.Cell
	// unchanging has invariant bytes as they were before a store, which must leave them so.
	unchanging []stretch
}

func (m *Machine) resetMemory() {
	m.used, m.touched, m.fixed, m.unchanging = 0, 0, m.fixed[:0], m.unchanging[:0]
	m.top, m.groups = 1<<(min(m.Places.addressBits, 32)/2-2), nil
	m.newObject(noObject, 0, 1)
	for _, p := range m.Places.Places {
		m.newObject(SymbolObject, 0, 1).Symbol = p.Symbol
	}
	for i, s := range m.Program.Symbols {
		m.origins[m.slots[i]].object.Symbol = s
	}
	for i := range m.in.Globals {
		if at, ok := m.Places.byName[m.in.Globals[i].Name]; ok {
			o := m.origins[1+at].object
			o.start, o.Base, o.Placed = &m.in.Globals[i].Contents, m.in.Globals[i].Address, m.in.Globals[i].Null
		}
	}
	for i := range m.Places.Places {
		o := m.origins[1+i].object
		o.Size, o.Align, o.Visible = o.Symbol.Size, o.Symbol.align, !o.Symbol.Internal
		o.Constant = o.Symbol.Variable == nil || o.Symbol.Variable.Constant
		if o.absent() {
			o.Size = 0
		}
	}
	for i := range m.in.Objects {
		given := &m.in.Objects[i]
		o := m.newObject(callerObject, uint64(max(given.Size, len(given.Bytes))), uint64(max(given.Align, 1)))
		o.Index, o.start, o.Base, o.Visible, o.Placed = i, &given.Contents, given.Address, true, given.Null
	}
	m.placeOutside()
	m.nullIsUsed = slices.ContainsFunc(m.in.Objects, func(o runs.Object) bool { return o.Null }) && m.Program.Entry.Source.Attrs.Has(ir.AttrNullPointerIsValid)
}

// absent reports whether the object is an extern_weak symbol that was not linked in.
func (o *Object) absent() bool {
	return o.Placed && o.Base == 0 && o.Kind == SymbolObject && o.Symbol.Info().Linkage == ir.ExternWeak
}

func (m *Machine) placeOutside() {
	for _, origin := range m.origins[1:m.used] {
		if o := origin.object; o.Base != 0 {
			o.Placed, m.fixed = true, append(m.fixed, o)
		}
	}
	for i, origin := range m.origins[1:m.used] {
		o := origin.object
		size, align := o.Size, o.Align
		if o.Kind == SymbolObject {
			size, align = m.Places.Places[i].size, m.Places.Places[i].align
		}
		if !o.Placed {
			o.Base, o.Placed = m.reserve(size, align), m.SharesAddresses && o.Visible
		} else if m.SharesAddresses && o.Base%align != 0 {
			m.Stop(runs.Unmodelled, "the input gives "+m.Identify(o).String()+" an address that is not aligned")
		}
	}
}

// reserve finds an address with no more alignment than is promised, so that a claim of more shows.
func (m *Machine) reserve(size, align uint64) uint64 {
	const gap = 64
	limit := scalar.Mask(m.Places.addressBits) >> 1
	if m.process != nil && m.arrangement != ascending {
		return m.reserveElsewhere(size, align, limit)
	}
	for m.top < limit && size < limit && align < limit {
		base := (m.top+2*align-1)&^(2*align-1) + align
		m.top = base + size + min(gap, limit>>5)
		i := slices.IndexFunc(m.fixed, func(o *Object) bool { return o.Base < m.top && base <= o.Base+o.Size })
		if i >= 0 {
			m.top = max(m.top, m.fixed[i].Base+m.fixed[i].Size+1)
		} else if m.top < limit {
			return base
		}
	}
	m.Stop(runs.OutOfFuel, "the address space is full")
	return align
}

func (m *Machine) newOrigin() (*origin, uint16) {
	if m.used > math.MaxUint16 {
		m.Stop(runs.OutOfFuel, "the limit of objects was reached")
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

func (m *Machine) newObject(kind objectKind, size, align uint64) *Object {
	origin, ref := m.newOrigin()
	o := &origin.own
	o.objectState = objectState{Kind: kind, ref: ref, Index: -1, Size: size, Align: align}
	o.Guards, o.Stored, o.Read, o.Records, origin.object = o.Guards[:0], o.Stored[:0], o.Read[:0], o.Records[:0], o
	o.Recent, o.Granted = o.Recent[:0], o.Granted[:0]
	return o
}

// Allocate makes an uninitialised object of the run.
func (m *Machine) Allocate(kind objectKind, size, align uint64) *Object {
	o := m.newObject(kind, size, align)
	if o.Base = m.reserve(size, align); kind == stackObject {
		m.stack += size + align
	}
	return o
}

// Object returns the object that a pointer with this reference is based on.
func (m *Machine) Object(ref uint16) *Object { return m.origins[ref].object }

func (m *Machine) pointerTo(ref uint16) mem.Cell {
	return mem.Cell{Bits: m.Object(ref).Base, Ref: ref, Marks: mem.Pointer}
}

// release ends the lives of a frame's allocas, and forgets them if nothing can still point there.
func (m *Machine) release(f *frame, leaks int) {
	forget := leaks == m.leaks && m.depth > 1 && !slices.ContainsFunc(f.result, func(c mem.Cell) bool { return c.Is(mem.Pointer) })
	for ref := f.base; ref < m.used; ref++ {
		if o := m.Object(uint16(ref)); o.Kind == stackObject && int(o.ref) == ref {
			o.Dead, o.popped = true, true
			if m.process != nil {
				m.discard(o)
			} else if forget {
				m.touched -= len(o.Bytes)
			}
		}
	}
	if forget {
		m.used = f.base
	}
}

// Scratch returns a buffer that is good until the next call.
func (m *Machine) Scratch(size int) []mem.Byte {
	m.spare = slices.Grow(m.spare[:0], size)[:size]
	return m.spare
}

// isTable reports whether the object is a constant that is worth reading where it lies, and not copying for each run.
func (o *Object) isTable() bool {
	const least, most = 1 << 10, 32 << 20
	return o.Kind == SymbolObject && o.Constant && o.Size >= least && o.Size <= most && o.Symbol.Variable != nil && !isInput(o.Symbol.Variable)
}

// Contents returns the bytes of an object, or nil if the run has reached its limit of memory.
func (m *Machine) Contents(o *Object) []mem.Byte {
	if o.Bytes != nil {
		return o.Bytes
	}
	if o.isTable() {
		if im := o.Symbol.Initializer(); im.Links == nil && !im.rough {
			o.Bytes = im.Bytes
			return o.Bytes
		}
	}
	if o.Size > uint64(m.Program.Options.Memory-m.touched) {
		m.Stop(runs.OutOfFuel, "the limit of memory was reached")
		return nil
	}
	m.touched += int(o.Size)
	m.fuel -= int(o.Size / 64)
	o.buffer = slices.Grow(o.buffer[:0], int(o.Size)+1)[:o.Size]
	m.Initialize(o, o.buffer)
	o.Bytes = o.buffer
	return o.Bytes
}

// Initialize writes what an object holds at the start of its life.
func (m *Machine) Initialize(o *Object, bytes []mem.Byte) {
	switch {
	case o.Kind == SymbolObject && o.Symbol.Variable != nil:
		m.initializeGlobal(o, bytes)
	case o.Kind == WorldObject:
		scramble(bytes, m.Journal.Objects[o.Index].seed)
	case o.Local() && !o.zeroed:
		mem.FillBytes(bytes, mem.UndefByte)
	default:
		clear(bytes)
	}
	if o.start != nil && (o.Kind == callerObject || o.Symbol.Variable != nil && isInput(o.Symbol.Variable)) {
		m.ImportContents(o, bytes, o.start)
	}
}

func (m *Machine) initializeGlobal(o *Object, bytes []mem.Byte) {
	if o.Symbol.IsDeclaration() && m.process != nil {
		m.initializeExternal(o, bytes)
		return
	} else if o.Symbol.IsDeclaration() {
		scramble(bytes, mem.MixText(m.in.World.Seed, o.Symbol.Name))
		return
	}
	im := o.Symbol.Initializer()
	if copy(bytes, im.Bytes); im.rough && m.process != nil {
		m.inexact = "an expression in an initializer"
	}
	for _, l := range im.Links {
		p := m.pointerTo(uint16(1 + m.Places.byName[l.name]))
		p.Bits = (p.Bits + l.offset) & scalar.Mask(int(l.Part.Width))
		mem.EncodeCell(bytes, l.Part, p)
		o.holdsPointers = true
	}
	if o.Symbol.changeable {
		for i := range bytes {
			bytes[i].Marks |= mem.Initial
		}
	}
}

// scramble fills memory with arbitrary bytes, often small ones.
func scramble(bytes []mem.Byte, seed uint64) {
	mask := [...]uint8{0, 1, 0xff, 0xff}[mem.Mix(seed, 0)%4]
	for i := range bytes {
		bytes[i] = mem.Byte{Bits: uint8(mem.Mix(seed, uint64(1+i/8))>>(i%8*8)) & mask}
	}
}
