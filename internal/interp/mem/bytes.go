package mem

import (
	"github.com/irrefute/irrefute/internal/interp/internal/scalar"
)

// Byte is a byte of memory. Poison and undef are kept for each bit, as the lanes of a vector can share a byte.
type Byte struct {
	Bits, Loose, Undef, Poison uint8
	Marks                      Marks
	// Piece says, for a byte of a pointer or of a NaN set, which byte of how many it is.
	Piece uint8
	Ref   uint16
	Deps  Choices
}

// The bytes that have no definite bits.
var (
	UndefByte   = Byte{Undef: 0xff}
	PoisonByte  = Byte{Poison: 0xff}
	UnknownByte = Byte{Loose: 0xff, Deps: Unknown, Marks: Shaky}
)

// Whole are the marks that hold only for all the bytes of a value together.
const Whole = NanSet | Pointer | Wild

// Piece encodes that a byte is number index of the count bytes of a pointer.
func Piece(index, count int) uint8 { return uint8(index | count<<3) }

// Pieces returns the size of the pointer that the byte is a piece of.
func (b *Byte) Pieces() int { return int(b.Piece >> 3) }

// Plain reports whether the byte is just its bits.
func (b *Byte) Plain() bool { return b.Loose|b.Undef|b.Poison|uint8(b.Marks&^Initial) == 0 }

// FillBytes sets each byte to b.
func FillBytes(bytes []Byte, b Byte) {
	for i := range bytes {
		bytes[i] = b
	}
}

// Encode stores a value. Its padding becomes undef.
func Encode(bytes []Byte, s *Shape, cells []Cell) {
	if s.Gaps {
		FillBytes(bytes, UndefByte)
	}
	for i, p := range s.Parts {
		EncodeCell(bytes, p, cells[i])
	}
	for _, sp := range s.Spares {
		if b := &bytes[sp.At]; b.Poison != 0 {
			b.Poison, b.Undef = b.Poison|sp.Mask, b.Undef&^sp.Mask
		}
	}
}

// EncodeCell writes one part of a value to memory.
func EncodeCell(bytes []Byte, p Part, c Cell) {
	at, width := int(p.First), int(p.Width)
	aligned := (p.Shift|p.Width)%8 == 0
	if aligned && c.Plain() {
		for done := 0; done < width; done, at = done+8, at+int(p.Dir) {
			bytes[at] = Byte{Bits: uint8(c.Bits >> done)}
		}
		return
	}
	if !aligned && c.Is(Pointer) {
		c = Cell{Bits: c.Bits, Loose: scalar.Mask(width), Deps: c.Deps | Unknown, Marks: c.Marks &^ Whole}
	}
	for done, shift := 0, int(p.Shift); done < width; done, shift, at = done+8-shift, 0, at+int(p.Dir) {
		b := &bytes[at]
		mask := uint8(scalar.Mask(width-done) << shift)
		if mask == 0xff {
			*b = Byte{}
		}
		loose := uint8(c.Loose>>done<<shift) & mask
		b.Bits |= uint8(c.Bits>>done<<shift) & mask
		b.Undef &^= mask
		switch {
		case c.Is(Poison):
			b.Poison |= mask
		case c.Is(Undef):
			b.Undef |= loose
		default:
			b.Loose |= loose
		}
		b.Deps |= c.Depends()
		b.Marks |= c.Marks & (Shaky | Unstable)
		if aligned && c.Is(Whole) {
			b.Marks, b.Ref, b.Piece = b.Marks|c.Marks&Whole, c.Ref, Piece(done/8, width/8)
		}
	}
}

// Intact reports whether the bytes of p are those of one pointer or NaN set, in order.
func Intact(bytes []Byte, p Part) bool {
	first, n := &bytes[p.First], int(p.Width/8)
	if first.Marks&Whole == 0 || (p.Shift|p.Width)%8 != 0 {
		return false
	}
	for i := range n {
		b := &bytes[int(p.First)+i*int(p.Dir)]
		if b.Piece != Piece(i, n) || b.Ref != first.Ref || (b.Marks^first.Marks)&Whole != 0 || b.Deps != first.Deps {
			return false
		}
	}
	return true
}
