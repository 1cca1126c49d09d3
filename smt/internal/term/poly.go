package term

import (
	"slices"

	"github.com/irrefute/irrefute/ir/num"
)

// Ring identities such as (a+b)*c = a*c + b*c are out of a SAT solver's reach
// at 32 bits, and trivial once both sides are multiplied out. The expansion
// only ever answers an equality; it never replaces a term, whose circuit it
// would enlarge.

const (
	maxDegree     = 6
	expansionWork = 200
)

// monomial is the sorted IDs of its factors, with zeros first.
type monomial [maxDegree]int32

type polynomial map[monomial]num.Int

func (p polynomial) add(m monomial, c num.Int) {
	if old, ok := p[m]; ok {
		c = c.Add(old)
	}
	if c.IsZero() {
		delete(p, m)
	} else {
		p[m] = c
	}
}

func (t *Term) isRing() bool { return t.op >= OpAdd && t.op <= OpMul }

// constantDifference returns x - y if that is the same for all values.
func constantDifference(x, y *Term) (num.Int, bool) {
	if !x.isRing() && !y.isRing() {
		return num.Int{}, false
	}
	w := x.Width()
	p, work := polynomial{}, expansionWork
	p.expand(x, num.One(w), &work)
	p.expand(y, num.Ones(w), &work)
	c, ok := p[monomial{}]
	if ok {
		return c, work >= 0 && len(p) == 1
	}
	return num.Zero(w), work >= 0 && len(p) == 0
}

// expand adds scale times t to p. Once work is negative, p means nothing.
func (p polynomial) expand(t *Term, scale num.Int, work *int) {
	if *work--; *work < 0 {
		return
	}
	x, y := t.args[0], t.args[1]
	switch {
	case t.IsConst():
		p.add(monomial{}, scale.Mul(t.value))
	case t.op == OpAdd:
		p.expand(x, scale, work)
		p.expand(y, scale, work)
	case t.op == OpSub:
		p.expand(x, scale, work)
		p.expand(y, scale.Neg(), work)
	case t.op == OpNot:
		p.expand(x, scale.Neg(), work)
		p.add(monomial{}, scale.Neg())
	case t.op == OpMul:
		p.expandProduct(x, y, scale, work)
	case t.op == OpConcat && y.isZero() && x.op == OpExtract && x.detail == 0 && x.args[0].width == t.width:
		p.expand(x.args[0], scale.Shl(y.Width()), work)
	case t.op == OpShl && x != x.Like(1):
		p.expandProduct(x, x.Like(1).Shl(y), scale, work)
	default:
		p.add(monomial{maxDegree - 1: t.id}, scale)
	}
}

func (p polynomial) expandProduct(x, y *Term, scale num.Int, work *int) {
	left, right := polynomial{}, polynomial{}
	left.expand(x, scale, work)
	right.expand(y, num.One(scale.Width()), work)
	if *work -= len(left) * len(right); *work < 0 {
		return
	}
	for m, c := range left {
		for n, d := range right {
			factors := slices.Concat(m[:], n[:])
			slices.Sort(factors)
			if factors[maxDegree-1] != 0 {
				*work = -1
				return
			}
			p.add(monomial(factors[maxDegree:]), c.Mul(d))
		}
	}
}
