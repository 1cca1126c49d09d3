package rules

import (
	"slices"
	"strings"

	"github.com/irrefute/irrefute/combine/internal/fold"
	"github.com/irrefute/irrefute/combine/rules/internal/syntax"
	"github.com/irrefute/irrefute/ir"
)

const demandedBits = "demanded_bits"

var (
	termOperators = map[string]ir.Opcode{
		"+": ir.Add, "-": ir.Sub, "*": ir.Mul, "/": ir.UDiv, "%": ir.URem, "&": ir.And, "|": ir.Or, "^": ir.Xor,
		"<<": ir.Shl, "u>>": ir.LShr, "s>>": ir.AShr, "&&": ir.And, "||": ir.Or,
	}
	termComparisons = map[string]ir.Predicate{
		"==": ir.EQ, "!=": ir.NE, "u<": ir.ULT, "u<=": ir.ULE, "u>": ir.UGT, "u>=": ir.UGE,
		"s<": ir.SLT, "s<=": ir.SLE, "s>": ir.SGT, "s>=": ir.SGE,
	}
	conditionFunctions = []string{
		"is_pow2", "contains", "fits_unsigned", "fits_signed", "never", "nuw", "nsw",
		"one_use", "has", "constant", "desirable",
	}
)

// isCondition reports whether e is true or false by its form.
func isCondition(e *syntax.Expr) bool {
	switch e.Kind {
	case syntax.Name:
		return e.Text == "true" || e.Text == "false" || e.Text == "big_endian"
	case syntax.Call:
		return slices.Contains(conditionFunctions, e.Text)
	}
	_, compares := termComparisons[e.Text]
	return e.Kind != syntax.Value &&
		(compares || staticComparisons[e.Text].eval != nil || e.Text == "&&" || e.Text == "||" || e.Text == "!")
}

func (c *compiler) wantCondition(e *syntax.Expr) {
	if !isCondition(e) && c.naturalType(e).String() != boolType.text {
		// An unknown name or function is the likelier mistake.
		if c.isStatic(e) {
			c.static(e)
		} else {
			c.ownTerm(e)
		}
		c.fail("expected a condition, found %s", e)
	}
}

func (t *typ) String() string {
	if t == nil {
		return "no type"
	}
	return t.text
}

// naturalType returns the type that e has by itself, or nil if, like a number,
// it takes the type of its place.
func (c *compiler) naturalType(e *syntax.Expr) *typ {
	operands := e.Args
	switch {
	case e.Kind == syntax.Value || e.Kind == syntax.Name && constantName.MatchString(e.Text):
		return laneType(c.named(e).typ)
	case e.Kind == syntax.Name && e.Text == demandedBits && c.part != inSource:
		return c.root().result.typ
	case c.isStatic(e):
		return nil
	case isCondition(e):
		return boolType
	case e.Kind == syntax.Call && termCasts[e.Text] != 0:
		c.arity(e, 2)
		return c.typ(e.Args[1])
	case e.Kind == syntax.Call && e.Text == "if":
		c.arity(e, 3)
		operands = operands[1:]
	}
	for _, operand := range operands {
		if t := c.naturalType(operand); t != nil {
			return t
		}
	}
	return nil
}

func laneType(t *typ) *typ {
	if t.isVector() {
		return t.elem
	}
	return t
}

// ownType is naturalType where nothing else can give e a type.
func (c *compiler) ownType(es ...*syntax.Expr) *typ {
	for _, e := range es {
		if t := c.naturalType(e); t != nil {
			return t
		}
	}
	c.fail("nothing gives %s a type", es[0])
	return nil
}

// isNumber reports whether e is plain arithmetic on widths, which is worked
// out exactly and only then wrapped. Operations on bits are done in the type.
func (c *compiler) isNumber(e *syntax.Expr) bool {
	return c.isStatic(e) && (isCondition(e) || !contains(e, func(part *syntax.Expr) bool {
		return part.Kind != syntax.Name && slices.Contains([]string{"~", "&", "|", "^", "<<", "u>>", "s>>"}, part.Text)
	}))
}

// term compiles e as a lane of type t.
func (c *compiler) term(e *syntax.Expr, t *typ) *term {
	if own := c.naturalType(e); own != nil && own.text != t.text {
		c.fail("%s has type %s, but %s is needed here", e, own, t)
	}
	if !t.isLane() || t.sort == pointerType {
		c.fail("%s cannot be computed in the type %s", e, t)
	}
	switch {
	case c.isNumber(e):
		return number(c.static(e), t)
	case e.Kind == syntax.Number:
		if strings.Contains(e.Text, ".") && t.sort.isWidth() || !strings.Contains(e.Text, ".") && t.sort == floatType {
			c.fail("%s is not a constant of type %s", e, t)
		}
		return &term{kind: literalTerm, typ: t, text: e.Text, size: 1}
	case e.Kind == syntax.Value:
		return c.analyse(c.subject(e), t)
	case e.Kind == syntax.Name && e.Text == demandedBits:
		if c.part == inSource || !c.root().result.typ.sort.isWidth() {
			c.fail("%s is known only of a root that is an integer, once the source has matched", e)
		}
		c.mentions |= mentionsDemand | mentionsRoot
		return &term{kind: demandedTerm, typ: t, size: 1}
	case e.Kind == syntax.Name:
		return &term{kind: valueTerm, typ: t, value: c.named(e), size: 1}
	case e.Kind == syntax.Unary:
		return c.unary(e, t)
	case e.Kind == syntax.Binary:
		return c.binary(e, t)
	}
	return c.call(e, t)
}

func number(n static, t *typ) *term { return &term{kind: numberTerm, typ: t, number: n, size: 1} }

// analyse is a %value in a condition, which holds if the analyses can show it.
func (c *compiler) analyse(v *value, t *typ) *term {
	switch {
	case c.part != inClause:
		c.fail("%%%s is not a constant; compute with it in an instruction", v.name)
	case !v.typ.isLane() || v.typ == indexType:
		c.fail("nothing is known of %%%s, whose type is %s", v.name, v.typ)
	case !slices.Contains(c.analysed, v):
		c.analysed = append(c.analysed, v)
	}
	return &term{kind: valueTerm, typ: t, value: v, size: 1}
}

func (c *compiler) build(t *term) *term {
	t.size = 1
	for _, arg := range t.args {
		t.size += arg.size
	}
	if t.size > maxTermSize {
		c.fail("the expression comes to more than %d operations", maxTermSize)
	}
	return t
}

func (c *compiler) apply(op fold.Op, t *typ, args ...*term) *term {
	floats := op.Code.IsCast() || op.Code == ir.FNeg || op.Intrinsic == ir.IsFPClass
	if args[0].typ.sort == floatType && !floats {
		c.fail("a %s can be negated, converted or given to never(…), but not used in arithmetic or compared", args[0].typ)
	}
	return c.build(&term{kind: applyTerm, typ: t, op: op, args: args})
}

func (c *compiler) arithmetic(code ir.Opcode, x, y *term) *term {
	return c.apply(fold.Op{Code: code}, x.typ, x, y)
}

func (c *compiler) not(x *term) *term { return c.arithmetic(ir.Xor, x, number(literal(-1), x.typ)) }

func (c *compiler) choose(cond, yes, no *term) *term {
	if cond.kind == numberTerm {
		return c.build(&term{kind: chooseTerm, typ: yes.typ, number: cond.number, args: []*term{yes, no}})
	}
	return c.apply(fold.Op{Code: ir.Select}, yes.typ, cond, yes, no)
}

func (c *compiler) condition(e *syntax.Expr) *term {
	c.wantCondition(e)
	return c.term(e, boolType)
}

func (c *compiler) unary(e *syntax.Expr, t *typ) *term {
	if e.Text == "!" {
		return c.not(c.condition(e.Args[0]))
	}
	x := c.term(e.Args[0], t)
	switch {
	case e.Text == "~":
		return c.not(x)
	case t.sort == floatType:
		return c.apply(fold.Op{Code: ir.FNeg}, t, x)
	}
	return c.arithmetic(ir.Sub, number(literal(0), t), x)
}

func (c *compiler) binary(e *syntax.Expr, t *typ) *term {
	if p, ok := termComparisons[e.Text]; ok {
		operands := c.ownType(e.Args...)
		return c.compare(p, c.term(e.Args[0], operands), c.term(e.Args[1], operands))
	}
	code, ok := termOperators[e.Text]
	if !ok {
		c.fail("%s does not say whether it is signed; write u%s or s%s", e.Text, e.Text, e.Text)
	}
	if isCondition(e) {
		return c.arithmetic(code, c.condition(e.Args[0]), c.condition(e.Args[1]))
	}
	x, y := c.term(e.Args[0], t), c.term(e.Args[1], t)
	switch code {
	case ir.Shl, ir.LShr, ir.AShr:
		return c.shift(code, x, y)
	case ir.UDiv, ir.URem:
		// A divisor of zero counts as one.
		y = c.apply(fold.Op{Code: ir.Call, Intrinsic: ir.UMax}, t, y, number(literal(1), t))
	}
	return c.arithmetic(code, x, y)
}

// shift by the width or more leaves only what is shifted in.
func (c *compiler) shift(code ir.Opcode, x, n *term) *term {
	t, beyond := x.typ, number(literal(0), x.typ)
	if code == ir.AShr {
		beyond = c.arithmetic(code, x, number(minus(widthOf(t), literal(1)), t))
	}
	var within *term
	if n.kind == numberTerm {
		within = number(combine(n.number, widthOf(t), isIndex), boolType)
	} else {
		within = c.apply(fold.Op{Code: ir.ICmp, Pred: ir.ULT}, boolType, n, number(widthOf(t), t))
	}
	return c.choose(within, c.arithmetic(code, x, n), beyond)
}

// compare does not wrap a number that is too great for the type: C u< 300 is
// true of every i8.
func (c *compiler) compare(p ir.Predicate, x, y *term) *term {
	if x.kind == numberTerm {
		p, x, y = p.Swapped(), y, x
	}
	wrapped := c.apply(fold.Op{Code: ir.ICmp, Pred: p}, boolType, x, y)
	if y.kind != numberTerm {
		return wrapped
	}
	tooGreat := combine(y.number, minus(widthOf(x.typ), literal(truth(p.IsSigned()))), exceedsBits)
	below := p == ir.NE || p == ir.ULT || p == ir.ULE || p == ir.SLT || p == ir.SLE
	return c.choose(number(tooGreat, boolType), number(literal(truth(below)), boolType), wrapped)
}
