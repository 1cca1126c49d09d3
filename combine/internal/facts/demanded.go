package facts

import (
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// Demanded returns the bits of an integer instruction that can matter. Its
// other bits may be changed at will, in any lane, so long as no lane becomes poison.
func Demanded(in *ir.Instr) num.Int { return demanded(in, 3) }

func demanded(in *ir.Instr, depth int) num.Int {
	width := in.Type().Scalar().Bits
	if depth == 0 || len(in.Uses()) > maxFan {
		return num.Ones(width)
	}
	bits := num.Zero(width)
	for _, use := range in.Uses() {
		if !passesDemand(use) {
			return num.Ones(width)
		}
		if bits = bits.Or(demandedOperand(use, demanded(use.User, depth-1))); bits.IsOnes() {
			break
		}
	}
	return bits
}

// passesDemand reports whether some of an operand's bits may not matter. A flag
// looks at them all.
func passesDemand(use ir.Use) bool {
	switch in := use.User; in.Op {
	case ir.Trunc, ir.ZExt, ir.SExt, ir.And, ir.Or, ir.Xor, ir.Add, ir.Sub, ir.Mul:
		return in.Flags == 0
	case ir.Shl, ir.LShr, ir.AShr:
		_, constant := ir.BitsOf(in.Arg(1))
		return in.Flags == 0 && constant
	case ir.Select:
		return use.Index > 0
	}
	return false
}

// demandedOperand returns the bits of an operand that decide the wanted bits
// of its user.
func demandedOperand(use ir.Use, wanted num.Int) num.Int {
	in := use.User
	width := in.Arg(use.Index).Type().Scalar().Bits
	var other num.Int
	constant := false
	if in.Op.IsBinary() {
		other, constant = ir.BitsOf(in.Arg(1 - use.Index))
	}
	// withSign adds the sign bit, if it is copied into any wanted bit from n up.
	withSign := func(bits num.Int, n int) num.Int {
		return choose(wanted.BitLen() > n, bits.Or(num.MinSigned(width)), bits)
	}
	switch {
	case in.Op == ir.Trunc || in.Op == ir.ZExt:
		return wanted.ZExt(width)
	case in.Op == ir.SExt:
		return withSign(wanted.Trunc(width), width)
	case in.Op == ir.And && constant:
		return wanted.And(other)
	case in.Op == ir.Or && constant:
		return wanted.And(other.Not())
	case in.Op == ir.Add || in.Op == ir.Sub || in.Op == ir.Mul:
		return num.LowBits(width, wanted.BitLen())
	case in.Op == ir.Shl:
		return wanted.LShr(int(other.Clamp(uint64(width))))
	case in.Op == ir.LShr:
		return wanted.Shl(int(other.Clamp(uint64(width))))
	case in.Op == ir.AShr:
		n := int(other.Clamp(uint64(width)))
		return withSign(wanted.Shl(n), width-n)
	}
	return wanted
}
