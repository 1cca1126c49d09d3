package claim

import (
	"fmt"
	"slices"
)

// Simplify returns a condition that can hold exactly if c can, and with the same
// values of c's variables. Each conjunct is made again under the smaller ones.
// The result's Builder assumes nothing.
func Simplify(c *Term) *Term {
	const passes = 3
	for range passes {
		s := simplifier{Builder: NewBuilder()}
		for _, part := range Parts(c) {
			s.names = append(s.names, part.Name)
		}
		conjuncts := slices.Clone(c.Conjuncts())
		slices.SortStableFunc(conjuncts, func(x, y *Term) int { return weight(x) - weight(y) })
		for _, conjunct := range conjuncts {
			s.keep(s.Copy(conjunct, map[*Term]*Term{}))
		}
		plain, memo := NewPlainBuilder(), map[*Term]*Term{}
		for i, kept := range s.kept {
			s.kept[i] = plain.Copy(kept, memo)
		}
		c = plain.All(s.kept...)
	}
	return c
}

// weight puts first the conjuncts that name a power of two, since they change the form of others.
func weight(c *Term) int {
	if c.Op == Equal && slices.ContainsFunc(c.Args, func(t *Term) bool { return t.Op == Pow2 && t.Args[0].Op == Natural }) {
		return 0
	}
	return len(Parts(c))
}

type simplifier struct {
	*Builder
	names []string
	kept  []*Term
}

func (s *simplifier) keep(c *Term) {
	for _, c := range c.Conjuncts() {
		if z := calledPowerOfTwo(c); z != nil {
			n := s.fresh()
			if z.Op == Low {
				s.keep(n.Less(z.Args[1]))
			}
			c = z.Equal(n.Apply(Pow2))
		}
		s.kept = append(s.kept, c)
		s.Assume(c)
	}
}

func (s *simplifier) fresh() *Term {
	for i := 0; ; i++ {
		if name := fmt.Sprint("exponent!", i); !slices.Contains(s.names, name) {
			s.names = append(s.names, name)
			return s.Variable(Natural, name)
		}
	}
}

// calledPowerOfTwo returns z if c is z.IsPow2().
func calledPowerOfTwo(c *Term) *Term {
	for i, z := range c.Args {
		if c.Op != Equal {
			break
		}
		if power := c.Args[1-i]; power.Op == Pow2 && power.Args[0].Op == Zeros && power.Args[0].Args[0] == z {
			return z
		}
	}
	return nil
}
