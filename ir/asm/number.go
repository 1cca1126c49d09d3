package asm

import (
	"math/big"
	"strconv"

	"github.com/irrefute/irrefute/ir/num"
)

// integer returns the literal at the given width. Like LLVM, it wraps one that does not fit.
func (p *parser) integer(at token, width int) num.Int {
	if n, err := strconv.ParseInt(at.text, 10, 64); err == nil {
		return num.FromInt(width, n)
	}
	digits, base := at.text, 10
	if isLetter(digits[0]) {
		digits, base = digits[len("u0x"):], 16
	} else if len(digits) > maxDigits {
		p.failAt(at, "a decimal number is limited to %d digits; write it as u0x and hexadecimal", maxDigits)
	}
	n := hugeNumber(digits, base)
	if at.text[0] == 's' && n.Sign() != 0 { // the highest bit that is set is the sign
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(n.BitLen())))
	}
	return num.FromBig(width, n)
}

// hugeNumber converts valid digits; hexadecimal ones in linear time.
func hugeNumber(digits string, base int) *big.Int {
	if base == 10 {
		n, _ := new(big.Int).SetString(digits, base)
		return n
	}
	bytes := make([]byte, (len(digits)+1)/2)
	for i := range len(digits) {
		bytes[len(bytes)-1-i/2] |= hexValue(digits[len(digits)-1-i]) << (i % 2 * 4)
	}
	return new(big.Int).SetBytes(bytes)
}

func appendInteger(b []byte, n num.Int) []byte {
	switch significant := n.Width() - n.SignBits() + 1; {
	case significant <= 64:
		return strconv.AppendInt(b, n.Int64(), 10)
	case significant > 3*maxDigits:
		return n.Big().Append(append(b, "u0x"...), 16)
	}
	return n.SignedBig().Append(b, 10)
}
