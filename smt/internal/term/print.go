package term

import (
	"fmt"
	"strconv"
	"strings"
)

// Symbol returns the SMT-LIB name of a term that is not a constant.
func (t *Term) Symbol() string {
	if t.op != OpVar {
		return "t" + strconv.Itoa(t.ID())
	}
	plain := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || r == '.' {
			return r
		}
		return '_'
	}, t.name)
	return "v" + strconv.Itoa(t.ID()) + "_" + plain
}

func (t *Term) sort() string {
	if t.width == 1 {
		return "Bool"
	}
	return "(_ BitVec " + strconv.Itoa(t.Width()) + ")"
}

// Script returns SMT-LIB commands that assert the truth value t for all values
// of the bound variables, and the variables that they declare. t has no floats
// or functions. Terms of width 1 are written as Booleans.
func Script(t *Term, bound map[*Term]bool) (text string, declared []*Term) {
	var head, binders strings.Builder
	var body printer
	open := 1
	Walk(func(u *Term) {
		switch {
		case u.IsConst():
		case bound[u]:
			fmt.Fprintf(&binders, "(%s %s)", u.Symbol(), u.sort())
		case u.op == OpVar:
			fmt.Fprintf(&head, "(declare-const %s %s)\n", u.Symbol(), u.sort())
			declared = append(declared, u)
		default:
			body.put("(let ((", u.Symbol(), " ")
			body.define(u)
			body.put("))\n")
			open++
		}
	}, t)
	body.operand(t)
	head.WriteString("(assert\n")
	if binders.Len() > 0 {
		fmt.Fprintf(&head, "(forall (%s)\n", &binders)
		open++
	}
	return head.String() + body.String() + strings.Repeat(")", open) + "\n", declared
}

type printer struct{ strings.Builder }

func (p *printer) put(parts ...string) {
	for _, s := range parts {
		p.WriteString(s)
	}
}

// operand writes t in its own sort.
func (p *printer) operand(t *Term) {
	switch {
	case !t.IsConst():
		p.put(t.Symbol())
	case t.width == 1:
		p.put(strconv.FormatBool(t.IsTrue()))
	default:
		p.put("(_ bv", t.value.Big().String(), " ", strconv.Itoa(t.Width()), ")")
	}
}

// vector writes t as a bit-vector, whatever its width.
func (p *printer) vector(t *Term) {
	if t.width > 1 {
		p.operand(t)
		return
	}
	p.put("(ite ")
	p.operand(t)
	p.put(" #b1 #b0)")
}

var (
	vectorNames = [...]string{
		OpNot: "bvnot", OpAnd: "bvand", OpXor: "bvxor", OpAdd: "bvadd", OpSub: "bvsub", OpMul: "bvmul",
		OpUDiv: "bvudiv", OpURem: "bvurem", OpSDiv: "bvsdiv", OpSRem: "bvsrem", OpShl: "bvshl", OpLShr: "bvlshr",
		OpAShr: "bvashr", OpConcat: "concat", OpIte: "ite", OpEq: "=", OpUlt: "bvult", OpSlt: "bvslt",
	}
	booleanNames = [...]string{OpNot: "not", OpAnd: "and", OpXor: "xor"}
)

func (p *printer) define(t *Term) {
	name, write, toBool := vectorNames[t.op], p.vector, t.width == 1
	switch {
	case t.op == OpExtract:
		name = fmt.Sprintf("(_ extract %d %d)", int(t.detail)+t.Width()-1, t.detail)
	case t.op == OpSExt:
		name = fmt.Sprintf("(_ sign_extend %d)", t.width-t.args[0].width)
	case t.op == OpIte:
		write, toBool = p.operand, false
	case t.op >= OpEq:
		toBool = false
	case t.op <= OpXor && t.width == 1:
		name, write, toBool = booleanNames[t.op], p.operand, false
	}
	if toBool {
		p.put("(= #b1 ")
	}
	p.put("(", name)
	for _, a := range t.Args() {
		p.put(" ")
		write(a)
	}
	p.put(")")
	if toBool {
		p.put(")")
	}
}
