package interp

import (
	"github.com/irrefute/irrefute/internal/interp/internal/scalar"
	"github.com/irrefute/irrefute/internal/interp/mem"
)

// decode loads a value.
func (m *Machine) decode(cells []mem.Cell, s *mem.Shape, bytes []mem.Byte) {
	for i, p := range s.Parts {
		cells[i] = m.DecodeCell(bytes, p)
	}
	if s.Wide {
		for i := range s.Lanes {
			mem.SharePoison(s.Lanes[i].Of(cells))
		}
	}
}

// DecodeCell reads one part of a value from memory.
func (m *Machine) DecodeCell(bytes []mem.Byte, p mem.Part) mem.Cell {
	var bits uint64
	for done, at := 0, int(p.First); done < int(p.Width); done, at = done+8, at+int(p.Dir) {
		if p.Shift != 0 || !bytes[at].Plain() {
			return m.decodeMarked(bytes, p)
		}
		bits |= uint64(bytes[at].Bits) << done
	}
	return mem.Cell{Bits: bits & scalar.Mask(int(p.Width))}
}

func (m *Machine) decodeMarked(bytes []mem.Byte, p mem.Part) mem.Cell {
	var c mem.Cell
	var free uint64
	at, width, keep := int(p.First), int(p.Width), mem.Intact(bytes, p)
	for done, shift := 0, int(p.Shift); done < width; done, shift, at = done+8-shift, 0, at+int(p.Dir) {
		b := bytes[at]
		if b.Marks&mem.Pointer != 0 && !keep {
			b = m.Fragment(b)
		}
		mask := uint8(scalar.Mask(width-done) << shift)
		if b.Poison&mask != 0 {
			if b.Marks&mem.Shaky == 0 {
				return mem.Cell{Marks: mem.Poison}
			}
			c.Marks |= mem.Poison
		}
		c.Bits |= uint64(b.Bits&mask) >> shift << done
		c.Loose |= uint64(b.Loose&mask) >> shift << done
		free |= uint64(b.Undef&mask) >> shift << done
		c.Deps |= b.Deps
		c.Marks |= b.Marks & (mem.Shaky | mem.Unstable)
	}
	switch {
	case c.Is(mem.Poison):
		return mem.PoisonUnless(c.Deps)
	case keep:
		c.Marks, c.Ref = c.Marks|bytes[p.First].Marks&mem.Whole, bytes[p.First].Ref
	case free != 0 && c.Loose == 0:
		c.Loose, c.Marks = free, c.Marks&^mem.Unstable|mem.Undef
	case free != 0:
		// A cell cannot tell undef bits from other loose ones.
		c.Loose, c.Deps, c.Marks = c.Loose|free, c.Deps|mem.Unknown, c.Marks|mem.Unstable
	case c.Loose == 0:
		c.Marks &^= mem.Unstable
	}
	return c
}

// Fragment turns one byte of a pointer into a byte of its address.
func (m *Machine) Fragment(b mem.Byte) mem.Byte {
	address := m.AsNumber(mem.Cell{Marks: mem.Pointer, Ref: b.Ref})
	b.Loose |= uint8(address.Loose >> (8 * (b.Piece & 7)))
	b.Deps |= address.Deps
	b.Marks &^= mem.Whole
	return b
}

// checkSpareBits makes what was loaded undef if the bits above it show
// that it was not stored with its own type. Code generators take those bits
// to be zero, so in machine code nothing at all is known of what comes of it.
func (m *Machine) checkSpareBits(cells []mem.Cell, s *mem.Shape, bytes []mem.Byte) {
	for _, sp := range s.Spares {
		b := bytes[sp.At]
		// A store leaves those bits undef, so it takes undef below them to show that there has been none.
		unwritten := m.Program.Options.Linked && b.Undef&^sp.Mask != 0
		for i := sp.From; i < sp.To && (unwritten || (b.Bits|b.Loose)&sp.Mask != 0); i++ {
			switch width := int(s.Parts[i].Width); {
			case cells[i].Is(mem.Poison):
			case b.Bits&^b.Loose&sp.Mask != 0 && !cells[i].Is(mem.Shaky) && !m.Program.Options.Linked:
				cells[i] = mem.UndefCell(width)
			default:
				cells[i] = mem.UnknownCell(cells[i].Bits, width)
			}
		}
	}
}

// wordPart places size bytes at offset at, in the program's byte order.
func (m *Machine) wordPart(at, size int) mem.Part {
	if m.Program.Layout.BigEndian {
		return mem.Part{First: int32(at + size - 1), Dir: -1, Width: uint8(8 * size)}
	}
	return mem.Part{First: int32(at), Dir: 1, Width: uint8(8 * size)}
}

// WholeAt returns the place of the pointer or NaN set that starts at bytes[at], if one does.
func (m *Machine) WholeAt(bytes []mem.Byte, at int) (mem.Part, bool) {
	n := bytes[at].Pieces()
	if bytes[at].Marks&mem.Whole == 0 || at+n > len(bytes) {
		return mem.Part{}, false
	}
	p := m.wordPart(at, n)
	return p, mem.Intact(bytes, p)
}
