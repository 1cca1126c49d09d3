package anywidth

import (
	"math/big"
	"slices"

	"github.com/irrefute/irrefute/combine/rules/claim"
)

// Here a value is a function from an index to a bit. Two values that are not
// equal differ at some index, and two that are agree at every one; of those,
// only the indices are tried that lead to a bit which is already of interest.

// comparison is one of the goal's, between values that have bits worth looking at.
type comparison struct {
	*claim.Term
	mayHold, mayFail bool // in a way that helps the goal to hold
}

func comparisons(goal *claim.Term) (all []*comparison) {
	type visit struct {
		*claim.Term
		holds bool
	}
	seen, index := map[visit]bool{}, map[*claim.Term]*comparison{}
	var walk func(t *claim.Term, holds bool)
	walk = func(t *claim.Term, holds bool) {
		if seen[visit{t, holds}] {
			return
		}
		seen[visit{t, holds}] = true
		if (t.Op == claim.Equal || t.Op == claim.Less) && hasBits(t.Args[0]) && hasBits(t.Args[1]) {
			if index[t] == nil {
				index[t] = &comparison{Term: t}
				all = append(all, index[t])
			}
			index[t].mayHold, index[t].mayFail = index[t].mayHold || holds, index[t].mayFail || !holds
		}
		for _, arg := range t.Args {
			if t.Op != claim.Not {
				walk(arg, holds)
			}
			if t.Op != claim.All {
				walk(arg, !holds)
			}
		}
	}
	walk(goal, true)
	return all
}

// hasBits is false for a width, a count, or a sum that no lemma takes apart.
func hasBits(t *claim.Term) bool {
	switch t.Op {
	case claim.Choose:
		return hasBits(t.Args[1]) || hasBits(t.Args[2])
	case claim.Sum:
		return len(t.Args) == 1 && t.Args[0].Op == claim.Pow2
	}
	return t.Op == claim.Const || t.Op >= claim.Pow2 && t.Op <= claim.Xor
}

// addBits adds the bits at which values differ or end, and all that those are made of.
func (t *theory) addBits() {
	for _, c := range comparisons(t.goal) {
		if c.Op == claim.Less || c.mayFail {
			t.apply(named(lemmas(), "bits-differ"), generations, c.Args...)
		}
	}
	for _, term := range claim.Parts(t.goal) {
		switch term.Op {
		case claim.Size:
			t.meet(term.Args[0].Apply(claim.Bit, term.Plus(-1)), generations)
		case claim.Zeros:
			t.meet(term.Args[0].Apply(claim.Bit, term), generations)
		}
	}
	t.descend()
}

func (t *theory) descend() { t.saturate(func(l *lemma) bool { return !l.definition && l.aboutBits }) }

// spreadBits says what each comparison and count means for the bits that are already there.
func (t *theory) spreadBits() {
	known := slices.Clone(t.terms[claim.Bit])
	for _, c := range comparisons(t.goal) {
		name := map[claim.Op]string{claim.Equal: "bits-equal", claim.Less: "bits-above"}[c.Op]
		if c.Op == claim.Less || c.mayHold {
			for _, i := range t.indices(known, c.Args...) {
				t.apply(named(lemmas(), name), generations, c.Args[0], c.Args[1], i)
			}
		}
	}
	for _, term := range claim.Parts(t.goal) {
		if term.Op == claim.Size || term.Op == claim.Zeros {
			for _, i := range t.indices(known, term.Args[0]) {
				t.meet(term.Args[0].Apply(claim.Bit, i), generations)
			}
		}
	}
	t.descend()
}

// indices returns those at which the values read one of the known bits, or the one bit of a power.
func (t *theory) indices(known []*claim.Term, values ...*claim.Term) (found []*claim.Term) {
	// The index into v is offset + sign * the index into the value.
	var walk func(v, offset *claim.Term, sign int64)
	walk = func(v, offset *claim.Term, sign int64) {
		reach := func(i *claim.Term) {
			if i = i.Sub(offset).Scale(big.NewInt(sign)); !slices.Contains(found, i) {
				found = append(found, i)
			}
		}
		switch {
		case len(t.facts) >= mostFacts:
		case v.Op == claim.Pow2:
			reach(v.Args[0])
		case v.Op == claim.Low || v.Op == claim.Wrap:
			walk(v.Args[0], offset, sign)
		case v.Op == claim.Up:
			walk(v.Args[0], offset.Sub(v.Args[1]), sign)
		case v.Op == claim.Down:
			walk(v.Args[0], offset.Add(v.Args[1]), sign)
		case v.Op == claim.Reverse:
			walk(v.Args[0], v.Args[1].Plus(-1).Sub(offset), -sign)
		case v.Op == claim.Choose || v.Op >= claim.And && v.Op <= claim.Xor:
			walk(v.Args[len(v.Args)-2], offset, sign)
			walk(v.Args[len(v.Args)-1], offset, sign)
		case v.Op == claim.Sum && v.Neg().Plus(-1).Op != claim.Sum:
			walk(v.Args[0], offset, sign)
		default:
			for _, bit := range known {
				if bit.Args[0] == v {
					reach(bit.Args[1])
				}
			}
		}
	}
	for _, v := range values {
		walk(v, t.Int(0), 1)
	}
	return found
}
