package rules

import (
	"fmt"
	"slices"

	"github.com/irrefute/irrefute/combine/rules/internal/syntax"
	"github.com/irrefute/irrefute/ir"
)

// Mutant is a rule with one small change, of the kind that makes a fold wrong.
type Mutant struct {
	// Change says what was done, such as "drop C u< A".
	Change string
	Rule   *Rule
}

// Mutants returns the rule with, in turn, each precondition dropped or loosened
// by one, each flag dropped from the source or added to the replacement, each
// extension swapped, and each constant moved by one. Changes that do not compile
// are left out, and so are those to advice, which no proof reads.
func (r *Rule) Mutants() []Mutant {
	m := &mutator{text: r.text.Clone()}
	m.splitClauses()
	for i, cl := range m.text.Clauses {
		if cl.Unless || contains(cl.Cond, isAdvice) || cl.Cond.Text == "true" {
			continue
		}
		all := m.text.Clauses
		alter(m, &m.text.Clauses, slices.Delete(slices.Clone(all), i, i+1), "drop "+cl.Cond.String())
		m.loosen(cl.Cond)
	}
	for i := range m.text.Source {
		in := &m.text.Source[i]
		for j, f := range in.Flags {
			if !f.Optional {
				alter(m, &in.Flags, slices.Delete(slices.Clone(in.Flags), j, j+1), fmt.Sprintf("drop %s from source %%%s", f.Name, in.Name))
			}
		}
		m.instr(in, r.source[i], "source")
	}
	for i := range m.text.Target {
		in := &m.text.Target[i]
		for flag := range (r.target[i].op.Flags() & ir.PoisonFlags &^ r.target[i].flags).All() {
			alter(m, &in.Flags, append(slices.Clone(in.Flags), syntax.Flag{Name: flag.String()}), fmt.Sprintf("add %s to %%%s", flag, in.Name))
		}
		m.instr(in, r.target[i], "replacement")
	}
	return m.found
}

type mutator struct {
	text  *syntax.Rule
	found []Mutant
}

// alter records the rule with one part of its tree changed.
func alter[T any](m *mutator, part *T, to T, change string) {
	was := *part
	*part = to
	if r, err := compile(m.text.Clone()); err == nil {
		m.found = append(m.found, Mutant{change, r})
	}
	*part = was
}

// splitClauses gives each conjunct a line of its own.
func (m *mutator) splitClauses() {
	for i := 0; i < len(m.text.Clauses); {
		if cl := m.text.Clauses[i]; !cl.Unless && cl.Cond.Text == "&&" {
			m.text.Clauses = slices.Replace(m.text.Clauses, i, i+1,
				syntax.Clause{Line: cl.Line, Cond: cl.Cond.Args[0]}, syntax.Clause{Line: cl.Line, Cond: cl.Cond.Args[1]})
		} else {
			i++
		}
	}
}

func offByOne(e *syntax.Expr, sign string) *syntax.Expr {
	return &syntax.Expr{Kind: syntax.Binary, Text: sign, Args: []*syntax.Expr{e, {Kind: syntax.Number, Text: "1"}}}
}

// loosen moves the bound of a comparison so that it lets more through.
func (m *mutator) loosen(e *syntax.Expr) {
	sign := "+"
	switch e.Text {
	case ">", ">=", "u>", "u>=", "s>", "s>=":
		sign = "-"
	case "<", "<=", "u<", "u<=", "s<", "s<=", "==", "fits_unsigned", "fits_signed":
	default:
		return
	}
	alter(m, &e.Args[1], offByOne(e.Args[1], sign), fmt.Sprintf("move by %s1 the bound in %s", sign, e))
}

var otherExtension = map[string]string{
	"zext": "sext", "sext": "zext", "zext_or_trunc": "sext_or_trunc", "sext_or_trunc": "zext_or_trunc",
	"uitofp": "sitofp", "sitofp": "uitofp",
}

func (m *mutator) instr(in *syntax.Instr, n *node, side string) {
	where := fmt.Sprintf("%s %%%s", side, in.Name)
	if other, ok := otherExtension[in.Op]; ok {
		alter(m, &in.Op, other, fmt.Sprintf("swap %s for %s in %s", in.Op, other, where))
	}
	for i := range in.Args {
		e := &in.Args[i].Value
		switch {
		case i == len(n.args) && n.mask.each.eval != nil:
			alter(m, &(*e).Args[1], offByOne((*e).Args[1], "+"), "move by +1 the mask of "+where)
		case i < len(n.args) && n.args[i].term != nil:
			alter(m, e, offByOne(*e, "+"), fmt.Sprintf("move by +1 operand %d of %s", i+1, where))
			m.swapWithin(*e, where)
		}
	}
}

func (m *mutator) swapWithin(e *syntax.Expr, where string) {
	if other, ok := otherExtension[e.Text]; ok && e.Kind == syntax.Call {
		alter(m, &e.Text, other, fmt.Sprintf("swap %s for %s in %s of %s", e.Text, other, e, where))
	}
	for _, arg := range e.Args {
		m.swapWithin(arg, where)
	}
}
