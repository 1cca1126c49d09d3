package num

import (
	"math/big"
	"math/rand/v2"
	"testing"
)

func randomInt(r *rand.Rand, width int) Int {
	switch r.IntN(4) {
	case 0:
		return FromInt(width, int64(r.IntN(5)-2))
	case 1:
		return One(width).Shl(r.IntN(width)).Add(FromInt(width, int64(r.IntN(3)-1)))
	}
	x := Zero(width)
	for range width/64 + 1 {
		x = x.Shl(64).Or(FromUint(width, r.Uint64()))
	}
	return x
}

func TestIntAgreesWithBigArithmetic(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	widths := []int{1, 2, 7, 8, 32, 33, 63, 64, 65, 128, 200}
	for range 5000 {
		w := widths[r.IntN(len(widths))]
		x, y, n := randomInt(r, w), randomInt(r, w), r.IntN(w+2)
		ux, uy, sx, sy := x.Big(), y.Big(), x.SignedBig(), y.SignedBig()
		same := func(op string, got Int, want *big.Int) {
			want.Mod(want, new(big.Int).Lsh(big.NewInt(1), uint(got.Width())))
			if got.Big().Cmp(want) != 0 {
				t.Fatalf("%s i%d %v, %v (n=%d) = %v, want %v", op, w, x, y, n, got.Big(), want)
			}
		}
		wraps := func(op string, got bool, exact, wrapped *big.Int) {
			if got != (exact.Cmp(wrapped) != 0) {
				t.Fatalf("%s overflow of i%d %v, %v = %v", op, w, x, y, got)
			}
		}
		z := func() *big.Int { return new(big.Int) }
		same("add", x.Add(y), z().Add(ux, uy))
		same("sub", x.Sub(y), z().Sub(ux, uy))
		same("mul", x.Mul(y), z().Mul(ux, uy))
		same("xor", x.Xor(y), z().Sub(x.Or(y).Big(), x.And(y).Big()))
		same("not", x.Not(), z().Not(ux))
		same("shl", x.Shl(n), z().Lsh(ux, uint(n)))
		same("lshr", x.LShr(n), z().Rsh(ux, uint(n)))
		same("ashr", x.AShr(n), z().Rsh(sx, uint(n)))
		same("sext", x.SExt(n+1), z().Set(sx))
		same("zext", x.ZExt(2*n+1), z().Set(ux))
		if !y.IsZero() {
			same("udiv", x.UDiv(y), z().Quo(ux, uy))
			same("urem", x.URem(y), z().Rem(ux, uy))
			same("sdiv", x.SDiv(y), z().Quo(sx, sy))
			same("srem", x.SRem(y), z().Rem(sx, sy))
		}
		wraps("uadd", x.UAddOverflows(y), z().Add(ux, uy), x.Add(y).Big())
		wraps("sadd", x.SAddOverflows(y), z().Add(sx, sy), x.Add(y).SignedBig())
		wraps("usub", x.USubOverflows(y), z().Sub(ux, uy), x.Sub(y).Big())
		wraps("ssub", x.SSubOverflows(y), z().Sub(sx, sy), x.Sub(y).SignedBig())
		wraps("umul", x.UMulOverflows(y), z().Mul(ux, uy), x.Mul(y).Big())
		wraps("smul", x.SMulOverflows(y), z().Mul(sx, sy), x.Mul(y).SignedBig())
		i := n % w
		if x.SCmp(y) != sx.Cmp(sy) || x.Reverse().Bit(i) != x.Bit(w-1-i) || x.Reverse().LeadingZeros() != x.TrailingZeros() {
			t.Fatalf("order or reversal of i%d %v, %v", w, x, y)
		}
		if w%8 == 0 && !x.SwapBytes().Extract(i/8*8, 8).Eq(x.Extract(w-8-i/8*8, 8)) {
			t.Fatalf("byte swap of i%d %v", w, x)
		}
	}
}
