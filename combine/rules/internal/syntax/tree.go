// Package syntax reads and prints the text of rewrite rules. It knows the
// shape of a rule and nothing of its meaning, which package rules gives it.
//
// Printing a parsed rule and parsing the text again gives the same tree, so a
// tool may clone a rule, alter it, and treat the result like any other.
package syntax

import (
	"fmt"
	"slices"
)

// Rule is one rewrite, with any `for` lines already expanded.
type Rule struct {
	File   string
	Line   int
	Name   string
	Family string
	// Lemma marks a step that is only taken as part of a whole expression tree.
	Lemma bool
	// Source and Target end with the instruction that is replaced and with its
	// replacement.
	Source, Target []Instr
	Clauses        []Clause
	Bound          *Bound
}

// Clause is a `where` or an `unless` line.
type Clause struct {
	Line   int
	Unless bool
	Cond   *Expr
}

// Bound declares instances of a rule that are beyond a solver, and what
// stands in for their proof.
type Bound struct {
	Line    int
	Theorem string
	When    *Expr // nil for every instance
}

// Instr is a line `%name = …`.
type Instr struct {
	Line int
	Name string // without the %
	// Op is an opcode, or empty where the line only names its one argument.
	Op     string
	Callee string // of a call, without the @
	Flags  []Flag
	Pred   string
	// Type is the result of a cast or a call, or the element that a
	// getelementptr steps over. Otherwise it is nil.
	Type *Expr
	Args []Operand
}

// Flag is a word such as nuw. Optional is its trailing question mark.
type Flag struct {
	Name     string
	Optional bool
}

// Operand is a value with its type. A shuffle mask has no type, nor has the
// argument of a line without an opcode.
type Operand struct {
	Type, Value *Expr
}

// Kind is the form of an expression.
type Kind uint8

// The forms of an expression. A type is a Name, the Call i(…) or a Vector.
const (
	Number Kind = iota // Text is the literal
	Name               // Text is the word
	Value              // Text is the name after the %
	Unary              // Text is the operator
	Binary             // Text is the operator
	Call               // Text is the function
	Vector             // Args are the lane count and the element type
)

// Expr is an expression or a type.
type Expr struct {
	Kind Kind
	Text string
	Args []*Expr
}

// Error is a fault in a rule file.
type Error struct {
	File  string
	Line  int
	Cause string
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Cause) }

// Clone returns a copy that shares nothing with r.
func (r *Rule) Clone() *Rule {
	c := *r
	c.Source, c.Target = cloneInstrs(r.Source), cloneInstrs(r.Target)
	c.Clauses = slices.Clone(r.Clauses)
	for i := range c.Clauses {
		c.Clauses[i].Cond = c.Clauses[i].Cond.clone()
	}
	if r.Bound != nil {
		c.Bound = &Bound{r.Bound.Line, r.Bound.Theorem, r.Bound.When.clone()}
	}
	return &c
}

func cloneInstrs(instrs []Instr) []Instr {
	out := slices.Clone(instrs)
	for i := range out {
		in := &out[i]
		in.Flags, in.Type, in.Args = slices.Clone(in.Flags), in.Type.clone(), slices.Clone(in.Args)
		for j, a := range in.Args {
			in.Args[j] = Operand{a.Type.clone(), a.Value.clone()}
		}
	}
	return out
}

func (e *Expr) clone() *Expr {
	if e == nil {
		return nil
	}
	c := &Expr{Kind: e.Kind, Text: e.Text}
	for _, a := range e.Args {
		c.Args = append(c.Args, a.clone())
	}
	return c
}

// form is the way that an instruction's operands are written.
type form uint8

const (
	formNone    form = iota
	formUnary        // T a
	formBinary       // T a, b
	formCompare      // pred T a, b
	formCast         // T a to U
	formTyped        // T a, U b, …
	formShuffle      // T a, T b, mask
	formGEP          // E, T a, U b
	formPhi          // T [a], [b]
	formCall         // T @f(U a, …)
)

func formOf(op string) form {
	switch op {
	case "fneg", "freeze":
		return formUnary
	case "add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and", "or", "xor",
		"fadd", "fsub", "fmul", "fdiv", "frem":
		return formBinary
	case "icmp", "fcmp":
		return formCompare
	case "trunc", "zext", "sext", "fptrunc", "fpext", "fptoui", "fptosi", "uitofp", "sitofp",
		"ptrtoint", "ptrtoaddr", "inttoptr", "bitcast", "addrspacecast",
		"zext_or_trunc", "sext_or_trunc", "fpext_or_trunc":
		return formCast
	case "select", "extractelement", "insertelement":
		return formTyped
	case "shufflevector":
		return formShuffle
	case "getelementptr":
		return formGEP
	case "phi":
		return formPhi
	case "call":
		return formCall
	}
	return formNone
}

// precedence is how tightly a binary operator binds, or 0 for another token.
// As in Go, & binds tighter than ==.
func precedence(op string) int {
	switch op {
	case "||":
		return 1
	case "&&":
		return 2
	case "==", "!=", "<", "<=", ">", ">=", "u<", "u<=", "u>", "u>=", "s<", "s<=", "s>", "s>=":
		return 3
	case "+", "-", "|", "^":
		return 4
	case "*", "/", "%", "&", "<<", ">>", "u>>", "s>>":
		return 5
	}
	return 0
}

const unaryPrecedence = 6
