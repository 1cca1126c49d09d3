package claim

import (
	"math/big"

	"github.com/irrefute/irrefute/ir/num"
)

// mostBits bounds a count of bits that is worked out.
const mostBits = 1 << 16

// Eval returns the value of t, which is 1 or 0 for a condition. A variable that
// is not given is zero. The result is nil if a number would be too long to hold.
func (t *Term) Eval(variables map[string]*big.Int) *big.Int {
	values := map[*Term]*big.Int{}
	Walk(func(t *Term) {
		args := make([]*big.Int, len(t.Args))
		for i, arg := range t.Args {
			if args[i] = values[arg]; args[i] == nil {
				return
			}
		}
		switch {
		case t.Name != "" && variables[t.Name] != nil:
			values[t] = variables[t.Name]
		case t.Name != "":
			values[t] = zero
		case t.Value != nil:
			sum := new(big.Int).Set(t.Value)
			for i, arg := range args {
				sum.Add(sum, new(big.Int).Mul(arg, t.Coefs[i]))
			}
			values[t] = sum
		default:
			values[t] = compute(t.Op, args)
		}
	}, t)
	return values[t]
}

func truth(b bool) *big.Int {
	if b {
		return one
	}
	return zero
}

func compute(op Op, args []*big.Int) *big.Int {
	x, y, r := args[0], args[len(args)-1], new(big.Int)
	switch op {
	case Choose:
		return args[2-x.Sign()]
	case Pow2, Low, Wrap, Up, Down, Reverse, Bit:
		return counted(op, x, y)
	case And:
		return r.And(x, y)
	case Or:
		return r.Or(x, y)
	case Xor:
		return r.Xor(x, y)
	case Times:
		return r.Mul(x, y)
	case Quot, Rem:
		left := new(big.Int).Set(x)
		if y.Sign() > 0 {
			r.DivMod(x, y, left)
		}
		return map[Op]*big.Int{Quot: r, Rem: left}[op]
	case Size, Zeros, Ones:
		if x.Sign() <= 0 {
			return zero
		}
		v := num.FromBig(x.BitLen(), x)
		return r.SetInt64(int64(map[Op]int{Size: v.BitLen(), Zeros: v.TrailingZeros(), Ones: v.OnesCount()}[op]))
	case Differ:
		return differ(x, y)
	case Round:
		return r.SetUint64(round(x, num.Format(y.Uint64())))
	case Place:
		return place(x.Uint64(), num.Format(y.Uint64()))
	case Not:
		return truth(x.Sign() == 0)
	case Equal:
		return truth(x.Cmp(y) == 0)
	case Less:
		return truth(x.Cmp(y) < 0)
	}
	r.Set(one)
	for _, arg := range args {
		r.And(r, arg)
	}
	return r
}

// counted computes an operation whose last operand counts bits.
func counted(op Op, x, count *big.Int) *big.Int {
	if count.Cmp(big.NewInt(mostBits)) > 0 {
		return nil
	}
	var n uint
	if count.Sign() > 0 {
		n = uint(count.Uint64())
	}
	power, r := new(big.Int).Lsh(one, n), new(big.Int)
	switch op {
	case Pow2:
		return power
	case Up:
		return r.Lsh(x, n)
	case Down:
		return r.Rsh(x, n)
	case Bit:
		return truth(count.Sign() >= 0 && x.Bit(int(n)) == 1)
	case Reverse:
		for i := range int(n) {
			r.SetBit(r, i, x.Bit(int(n)-1-i))
		}
		return r
	}
	if r.Mod(x, power); op == Wrap && n > 0 && r.Bit(int(n)-1) == 1 {
		r.Sub(r, power)
	}
	return r
}

func differ(x, y *big.Int) *big.Int {
	if x.Sign() < 0 != (y.Sign() < 0) {
		// They differ for ever; this is where both have run out of other bits.
		length := func(z *big.Int) int {
			if z.Sign() < 0 {
				z = new(big.Int).Not(z)
			}
			return z.BitLen()
		}
		return big.NewInt(int64(max(length(x), length(y))))
	}
	return big.NewInt(int64(max(new(big.Int).Xor(x, y).BitLen()-1, 0)))
}
