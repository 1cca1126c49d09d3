package num

import (
	"math/big"
	"math/bits"
)

const wordsInLimb = 64 / bits.UintSize

// FromLimbs returns the integer whose 64-bit pieces limb gives, the lowest
// first. The last must have no bit set beyond the width.
func FromLimbs(width int, limb func(i int) uint64) Int {
	if width <= 64 {
		return FromUint(width, limb(0))
	}
	words := make([]big.Word, (width+63)/64*wordsInLimb)
	for i := range words {
		words[i] = big.Word(limb(i/wordsInLimb) >> (i % wordsInLimb * bits.UintSize))
	}
	return Int{width: width, wide: new(big.Int).SetBits(words)}
}

// Limb returns bits 64*i to 64*i+63, which are zero beyond the width.
func (x Int) Limb(i int) uint64 {
	if x.wide == nil {
		return x.word >> (64 * i)
	}
	var limb uint64
	words := x.wide.Bits()
	for j := i * wordsInLimb; j < min((i+1)*wordsInLimb, len(words)); j++ {
		limb |= uint64(words[j]) << (j % wordsInLimb * bits.UintSize)
	}
	return limb
}
