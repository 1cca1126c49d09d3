package mem

import (
	"github.com/irrefute/irrefute/internal/interp/internal/scalar"
)

// Bitmap is a set of the offsets in an object. It grows as they are added.
type Bitmap []uint64

// Has reports whether bit i is set.
func (b Bitmap) Has(i int) bool { return i/64 < len(b) && b[i/64]>>(i%64)&1 != 0 }

// Add sets the bits from from, up to but without to.
func (b *Bitmap) Add(from, to int) {
	if word := uint(from) / 64; word == uint(to-1)/64 && word < uint(len(*b)) && from < to {
		(*b)[word] |= ^uint64(0) >> (uint(64-to+from) % 64) << (uint(from) % 64)
		return
	}
	for len(*b)*64 < to {
		*b = append(*b, 0)
	}
	for from < to {
		n := min(to-from, 64-from%64)
		(*b)[from/64] |= ^uint64(0) >> (64 - n) << (from % 64)
		from += n
	}
}

// Meets reports whether some offset of the stretch is in the set.
func (b Bitmap) Meets(from, to int) bool {
	for to = min(to, 64*len(b)); from < to; {
		n := min(to-from, 64-from%64)
		if b[from/64]>>(from%64)<<(64-n) != 0 {
			return true
		}
		from += n
	}
	return false
}

// Word returns the 64 bits from 64*i on.
func (b Bitmap) Word(i int) uint64 {
	if i < len(b) {
		return b[i]
	}
	return 0
}

// Remove takes out the offsets from from up to to.
func (b Bitmap) Remove(from, to int) {
	for at := from; at < min(to, 64*len(b)); at = at&^63 + 64 {
		b[at/64] &^= scalar.Mask(min(to-at, 64-at%64)) << (at % 64)
	}
}
