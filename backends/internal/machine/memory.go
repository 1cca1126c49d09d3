package machine

import (
	"encoding/binary"
	"slices"
)

// The address map. Code and globals lie low, where every code model and a MIPS
// jump can reach them: ld.lld wants microMIPS code in the first 64 MB.
const (
	PageSize = 1 << 16 // the largest of any host

	// ReturnAddress is where calls return to. The stubs of imports follow it.
	ReturnAddress = 0x0101_0000
	StubSize      = 32
	MaxImports    = (ImageBase-ReturnAddress)/StubSize - 1

	ImageBase  = 0x0120_0000
	ImageLimit = 128 << 20

	ArenaSize = 16 << 20 // the caller's objects
	StackSize = 16 << 20
)

// StubAddress returns the address of an import.
func StubAddress(index int) uint64 { return ReturnAddress + uint64(index+1)*StubSize }

// ImportAt is the inverse of StubAddress. It ignores the lowest bit, which
// selects the instruction set on MIPS.
func ImportAt(addr uint64) int { return int(int64(addr-ReturnAddress)/StubSize) - 1 }

// ArenaBase returns where the caller's objects start. With 64-bit pointers
// that is above 4 GB, so that code which drops a pointer's top half fails.
func ArenaBase(pointerBits int) uint64 {
	if pointerBits == 64 {
		return 0x2a_9000_0000
	}
	return 0x2000_0000
}

// StackBase returns the lowest address of the stack. The StackSize addresses
// below it are not mapped.
func StackBase(pointerBits int) uint64 { return ArenaBase(pointerBits) + ArenaSize + StackSize }

// AlignUp rounds n up to a multiple of align, a power of two.
func AlignUp(n, align uint64) uint64 { return (n + align - 1) &^ (align - 1) }

// Segment is mapped memory.
type Segment struct {
	Span
	Writable, Executable bool
}

// Memory is an address space.
type Memory struct {
	Order    binary.ByteOrder
	Segments []Segment
}

// Find returns the segment that holds all of the size bytes at addr, or nil.
func (m *Memory) Find(addr, size uint64) *Segment {
	for i := range m.Segments {
		s := &m.Segments[i]
		if offset, n := addr-s.Addr, uint64(len(s.Data)); offset <= n && size <= n-offset {
			return s
		}
	}
	return nil
}

// Bytes returns the size bytes at addr, which the caller may change if write
// is set. It reports false if the program itself may not do so.
func (m *Memory) Bytes(addr, size uint64, write bool) ([]byte, bool) {
	if size == 0 {
		return nil, true
	}
	s := m.Find(addr, size)
	if s == nil || write && !s.Writable {
		return nil, false
	}
	return s.Data[addr-s.Addr:][:size], true
}

// Uint decodes 1, 2, 4 or 8 bytes.
func Uint(order binary.ByteOrder, b []byte) uint64 {
	switch len(b) {
	case 1:
		return uint64(b[0])
	case 2:
		return uint64(order.Uint16(b))
	case 4:
		return uint64(order.Uint32(b))
	}
	return order.Uint64(b)
}

// PutUint encodes the low bits of v into 1, 2, 4 or 8 bytes.
func PutUint(order binary.ByteOrder, b []byte, v uint64) {
	switch len(b) {
	case 1:
		b[0] = byte(v)
	case 2:
		order.PutUint16(b, uint16(v))
	case 4:
		order.PutUint32(b, uint32(v))
	default:
		order.PutUint64(b, v)
	}
}

// Image is a linked program. No two of its segments share a page.
type Image struct {
	Memory
	Symbols  map[string]uint64 // the addresses of its global symbols
	Sections map[string]Span   // by name
	Imports  []string          // what it calls but does not define, by index
}

// Pages returns the whole pages that the segment touches.
func (s *Segment) Pages() Range {
	start := s.Addr &^ (PageSize - 1)
	return Range{Addr: start, Size: AlignUp(s.Addr+uint64(len(s.Data)), PageSize) - start}
}

// Clone returns a memory whose writable segments are copies of m's.
func (m *Memory) Clone() *Memory {
	c := &Memory{Order: m.Order, Segments: slices.Clone(m.Segments)}
	for i, s := range c.Segments {
		if s.Writable {
			c.Segments[i].Data = slices.Clone(s.Data)
		}
	}
	return c
}
