package syntax

import (
	"fmt"
	"strings"
)

// String is the canonical text of the rule: a file that holds only this rule,
// with no comments and uniform spacing.
func (r *Rule) String() string {
	var b strings.Builder
	if r.Family != "" {
		fmt.Fprintf(&b, "family %s\n", r.Family)
	}
	keyword := "rule"
	if r.Lemma {
		keyword = "lemma"
	}
	fmt.Fprintf(&b, "%s %s\n", keyword, r.Name)
	for _, in := range r.Source {
		fmt.Fprintf(&b, "  %s\n", in)
	}
	for _, c := range r.Clauses {
		fmt.Fprintf(&b, "  %s\n", c)
	}
	b.WriteString("=>\n")
	for _, in := range r.Target {
		fmt.Fprintf(&b, "  %s\n", in)
	}
	if r.Bound != nil {
		fmt.Fprintf(&b, `  bounded "%s"`, r.Bound.Theorem)
		if r.Bound.When != nil {
			fmt.Fprintf(&b, " when %s", r.Bound.When)
		}
		b.WriteByte('\n')
	}
	return b.String()
}

func (c Clause) String() string {
	if c.Unless {
		return "unless " + c.Cond.String()
	}
	return "where " + c.Cond.String()
}

func (in Instr) String() string {
	words := []string{"%" + in.Name, "="}
	if in.Op != "" {
		words = append(words, in.Op)
	}
	for _, f := range in.Flags {
		if f.Optional {
			f.Name += "?"
		}
		words = append(words, f.Name)
	}
	if in.Pred != "" {
		words = append(words, in.Pred)
	}
	return strings.Join(append(words, in.operands()), " ")
}

func (in Instr) operands() string {
	form := formOf(in.Op)
	parts := make([]string, len(in.Args))
	for i, a := range in.Args {
		parts[i] = a.Value.String()
		if form == formPhi {
			parts[i] = "[" + parts[i] + "]"
		}
		sharesType := i > 0 && (form == formBinary || form == formCompare || form == formPhi)
		if a.Type != nil && !sharesType {
			parts[i] = a.Type.String() + " " + parts[i]
		}
	}
	list := strings.Join(parts, ", ")
	switch form {
	case formCast:
		return fmt.Sprintf("%s to %s", list, in.Type)
	case formGEP:
		return fmt.Sprintf("%s, %s", in.Type, list)
	case formCall:
		return fmt.Sprintf("%s @%s(%s)", in.Type, in.Callee, list)
	}
	return list
}

func (e *Expr) String() string { return e.within(0) }

// within prints e as an operand of something that binds as tightly as outer.
func (e *Expr) within(outer int) string {
	switch e.Kind {
	case Value:
		return "%" + e.Text
	case Unary:
		return e.Text + e.Args[0].within(unaryPrecedence)
	case Binary:
		p := precedence(e.Text)
		text := e.Args[0].within(p) + " " + e.Text + " " + e.Args[1].within(p+1)
		if p < outer {
			return "(" + text + ")"
		}
		return text
	case Call:
		args := make([]string, len(e.Args))
		for i, a := range e.Args {
			args[i] = a.String()
		}
		return e.Text + "(" + strings.Join(args, ", ") + ")"
	case Vector:
		return "<" + e.Args[0].within(unaryPrecedence) + " x " + e.Args[1].String() + ">"
	}
	return e.Text
}
