package anywidth

import (
	"fmt"
	"strings"

	"github.com/irrefute/irrefute/combine/rules/claim"
)

// script asserts the conditions in SMT-LIB. The solver knows nothing of the
// functions, apart from division by a constant, and products if they are exact.
func script(conditions []*claim.Term, exactProducts bool) string {
	var head strings.Builder
	fmt.Fprintf(&head, "(set-logic %s)\n", map[bool]string{false: "QF_UFLIA", true: "QF_UFNIA"}[exactProducts])
	var levels [][]byte // of bindings, each of which reads only earlier ones
	names, level, declared := map[*claim.Term]string{}, map[*claim.Term]int{}, map[claim.Op]bool{}
	name := func(t *claim.Term) string { return names[t] }
	claim.Walk(func(t *claim.Term) {
		text, sort := t.Spell(name), map[bool]string{false: "Int", true: "Bool"}[t.Op.IsCondition()]
		switch {
		case t.Name != "":
			fmt.Fprintf(&head, "(declare-const %s %s)\n", text, sort)
			if t.Op == claim.Natural {
				fmt.Fprintf(&head, "(assert (>= %s 0))\n", text)
			}
		case dividesByConstant(t):
			text = fmt.Sprintf("(%s %s %s)", map[claim.Op]string{claim.Quot: "div", claim.Rem: "mod"}[t.Op], name(t.Args[0]), name(t.Args[1]))
		case t.Op == claim.Times && exactProducts:
			text = fmt.Sprintf("(* %s %s)", name(t.Args[0]), name(t.Args[1]))
		case t.Op.IsFunction():
			// The mark keeps the name apart from those that a solver has itself.
			if text = "(!" + text[1:]; !declared[t.Op] {
				fmt.Fprintf(&head, "(declare-fun !%s (%s) %s)\n", t.Op, strings.Repeat(" Int", len(t.Args)), sort)
			}
			declared[t.Op] = true
		}
		if names[t] = text; len(t.Args) == 0 {
			return
		}
		for _, arg := range t.Args {
			level[t] = max(level[t], level[arg]+1)
		}
		if names[t] = fmt.Sprint("t!", t.ID()); level[t] > len(levels) {
			levels = append(levels, nil)
		}
		levels[level[t]-1] = fmt.Appendf(levels[level[t]-1], "(%s %s)\n", names[t], text)
	}, conditions...)
	head.WriteString("(assert ")
	for _, bindings := range levels {
		fmt.Fprintf(&head, "(let (%s)\n", bindings)
	}
	head.WriteString("(and true")
	for _, c := range conditions {
		head.WriteString(" " + names[c])
	}
	return head.String() + strings.Repeat(")", len(levels)+2) + "\n"
}

func dividesByConstant(t *claim.Term) bool {
	return (t.Op == claim.Quot || t.Op == claim.Rem) && t.Args[1].Op == claim.Const && t.Args[1].Value.Sign() > 0
}
