package bdd

import (
	"slices"

	"github.com/irrefute/irrefute/smt/internal/term"
)

// families groups the variables whose bits meet in some operation, and so need
// to be interleaved. Unrelated ones, such as the lanes of a vector, must not be:
// their diagrams would multiply. Shift amounts come first, since they steer the rest.
func families(goal *term.Term) [][]*term.Term {
	parent := map[*term.Term]*term.Term{}
	var root func(*term.Term) *term.Term
	root = func(t *term.Term) *term.Term {
		if parent[t] == nil {
			return t
		}
		parent[t] = root(parent[t])
		return parent[t]
	}
	var vars, amounts []*term.Term
	term.Walk(func(t *term.Term) {
		data := t.Args()
		switch t.Op() {
		case term.OpVar:
			vars = append(vars, t)
		case term.OpShl, term.OpLShr, term.OpAShr:
			data, amounts = data[:1], append(amounts, data[1])
		}
		for _, a := range data {
			if a.Width() > 1 && !a.IsConst() && root(a) != root(t) {
				parent[root(a)] = root(t)
			}
		}
	}, goal)
	steering := term.Vars(amounts...)
	groups := [][]*term.Term{steering}
	index := map[*term.Term]int{}
	for _, v := range vars {
		if slices.Contains(steering, v) {
			continue
		}
		if _, ok := index[root(v)]; !ok {
			index[root(v)], groups = len(groups), append(groups, nil)
		}
		groups[index[root(v)]] = append(groups[index[root(v)]], v)
	}
	return groups
}
