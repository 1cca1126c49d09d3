package mir

import "math/bits"

// AlignFrame rounds an address in the stack frame down to a multiple of align,
// a power of two, and remembers that the result is so aligned.
func (b *Builder) AlignFrame(address Value, align int64) Value {
	aligned := b.Binary(And, address, b.Const(-align))
	b.noteFrameBase(aligned, align)
	return aligned
}

func (b *Builder) noteFrameBase(v Value, align int64) {
	b.Values[v].frameZeros = uint8(bits.TrailingZeros64(uint64(align)))
}

// orAddsToFrame reports whether x is a frame address in which every bit of c is
// known to be clear. Then x | c is x + c, which a load or store can fold.
func (b *Builder) orAddsToFrame(x Value, c int64) bool {
	base, offset := b.address(x, 0)
	// Only below the base's alignment are the address's bits those of the offset.
	known := int64(1)<<b.Values[base].frameZeros - 1
	return c&^known == 0 && c&b.faultyFrameOffset(offset) == 0
}
