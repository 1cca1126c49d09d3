package anywidth

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/irrefute/irrefute/combine/rules/claim"
)

// longestStep bounds the shifts, and the bits of the factors, that become carries.
const longestStep = 12

// asStreams returns a condition that holds wherever the goal does, for some
// values of new variables. It has only what an automaton can read from the
// lowest bit up: naturals, sums, bitwise operations, comparisons, and choices by
// a flag. A width becomes its power of two, and what cannot be said, any number.
func asStreams(goal *claim.Term) *claim.Term {
	s := &streams{
		Builder: goal.Builder(), order: knowing(goal), ordered: map[*claim.Term]*claim.Term{},
		done: map[*claim.Term]*claim.Term{}, powers: map[*claim.Term]*claim.Term{}, exponents: map[*claim.Term]bool{},
	}
	claim.Walk(func(t *claim.Term) {
		if t.Op == claim.Pow2 || t.Op == claim.Low || t.Op == claim.Wrap || t.Op == claim.Bit {
			if _, parts, _ := t.Args[len(t.Args)-1].AsSum(); len(parts) == 1 && s.atLeast(parts[0], 0) {
				s.exponents[parts[0]] = true
			}
		}
	}, goal)
	lowered := s.lower(goal)
	return s.All(append(s.ties, lowered)...)
}

type streams struct {
	*claim.Builder
	order         *claim.Builder
	ordered, done map[*claim.Term]*claim.Term
	powers        map[*claim.Term]*claim.Term // by exponent
	exponents     map[*claim.Term]bool        // the naturals that are compared through their powers
	ties          []*claim.Term               // what holds of the new variables
	made          int
}

func (s *streams) atLeast(t *claim.Term, n int64) bool {
	return s.order.NonNegative(s.order.Copy(t.Plus(-n), s.ordered))
}

func (s *streams) fresh(op claim.Op) *claim.Term {
	s.made++
	return s.Variable(op, fmt.Sprint("stream!", s.made))
}

// unknown returns a new variable that can take any value of t.
func (s *streams) unknown(t *claim.Term) *claim.Term {
	n := s.fresh(claim.Natural)
	if s.atLeast(t, 0) {
		return n
	}
	return s.fresh(claim.Flag).Choose(n.Neg().Plus(-1), n)
}

func (s *streams) lower(t *claim.Term) *claim.Term {
	if s.done[t] == nil {
		s.done[t] = s.translate(t)
	}
	return s.done[t]
}

func (s *streams) translate(t *claim.Term) *claim.Term {
	if len(t.Args) == 0 {
		return t
	}
	x, y := t.Args[0], t.Args[len(t.Args)-1]
	small := y.Op == claim.Const && y.Value.Sign() > 0 && y.Value.Cmp(big.NewInt(longestStep)) <= 0
	switch {
	case t.Op == claim.Pow2:
		return s.power(x)
	case t.Op == claim.Low:
		return s.lower(x).Apply(claim.And, s.power(y).Plus(-1))
	case t.Op == claim.Wrap && s.atLeast(y, 1):
		sign := s.power(y.Plus(-1))
		return s.lower(x.Apply(claim.Low, y)).Apply(claim.Xor, sign).Sub(sign)
	case t.Op == claim.Up && small:
		return s.lower(x).Scale(y.Apply(claim.Pow2).Value)
	case t.Op == claim.Down && small:
		return s.lower(x.Apply(claim.Quot, y.Apply(claim.Pow2)))
	case dividesByConstant(t) && y.Value.BitLen() <= longestStep+1:
		if t.Op == claim.Rem {
			return s.lower(x).Sub(s.lower(x.Apply(claim.Quot, y)).Scale(y.Value))
		}
		quotient := s.unknown(t)
		left := s.lower(x).Sub(quotient.Scale(y.Value))
		s.ties = append(s.ties, left.Negative().Not(), left.Less(y))
		return quotient
	case t.Op == claim.Choose:
		flag := x
		if flag.Op != claim.Flag {
			flag = s.fresh(claim.Flag)
			holds := s.lower(x)
			s.ties = append(s.ties, flag.Equal(holds))
		}
		return flag.Choose(s.lower(t.Args[1]), s.lower(y))
	case t.Op == claim.Bit:
		return s.fresh(claim.Flag)
	case t.Op.IsFunction() && (t.Op < claim.And || t.Op > claim.Xor):
		return s.unknown(t)
	case t.Op == claim.Equal || t.Op == claim.Less:
		if c := s.compareExponents(t.Op, y.Sub(x)); c != nil {
			return c
		}
	}
	for _, arg := range t.Args {
		s.lower(arg)
	}
	return s.Copy(t, s.done)
}

// compareExponents says 0 < d or 0 = d through powers of two, if d is p - q + k. Otherwise it returns nil.
func (s *streams) compareExponents(op claim.Op, d *claim.Term) *claim.Term {
	k, parts, coefs := d.AsSum()
	if len(parts) > 2 || len(parts) == 2 && coefs[0].Sign() == coefs[1].Sign() || k.BitLen() > []int{0, longestStep, 3}[len(parts)] ||
		slices.ContainsFunc(parts, func(t *claim.Term) bool { return !s.exponents[t] }) ||
		slices.ContainsFunc(coefs, func(c *big.Int) bool { return c.BitLen() > 1 }) {
		return nil
	}
	sides := map[int]*claim.Term{-1: s.Int(0), 0: s.Int(0), 1: s.Int(0)}
	for i, part := range parts {
		sides[coefs[i].Sign()] = part
	}
	sides[k.Sign()] = sides[k.Sign()].Add(s.Big(k).Abs())
	return s.power(sides[-1]).Apply(op, s.power(sides[1]))
}

// power returns 2^n. The powers of n + k, for a natural n and a small k, share one variable.
func (s *streams) power(n *claim.Term) *claim.Term {
	if s.powers[n] != nil {
		return s.powers[n]
	}
	if p := n.Apply(claim.Pow2); p.Op == claim.Const {
		return p
	}
	k, parts, _ := n.AsSum()
	if len(parts) == 1 && n.Sub(parts[0]).Op == claim.Const && s.exponents[parts[0]] && k.BitLen() <= 3 {
		least := parts[0]
		if s.atLeast(least, 1) {
			least = least.Plus(-1)
		}
		if step := n.Sub(least); step.Value.Sign() > 0 {
			return s.power(least).Scale(step.Apply(claim.Pow2).Value)
		}
	}
	p := s.fresh(claim.Natural)
	s.powers[n] = p
	s.ties = append(s.ties, p.IsZero().Not(), p.Apply(claim.And, p.Plus(-1)).IsZero())
	if (n.Op == claim.Size || n.Op == claim.Zeros) && s.atLeast(n.Args[0], 0) {
		z := s.lower(n.Args[0])
		counted := z.Apply(claim.And, p.Add(p).Plus(-1)).Equal(p)
		if n.Op == claim.Size {
			counted = s.All(z.Less(p), p.AtMost(z.Add(z)))
		}
		s.ties = append(s.ties, z.IsZero().Choose(p.Equal(s.Int(1)), counted))
	}
	return p
}
