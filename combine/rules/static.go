package rules

import (
	"slices"
	"strconv"
	"strings"

	"github.com/irrefute/irrefute/combine/rules/claim"
	"github.com/irrefute/irrefute/combine/rules/internal/syntax"
	"github.com/irrefute/irrefute/ir"
)

// static is a whole number that follows from a binding. Truth is 1 and
// falsehood 0. It is total: x/0 is 0, and x<<n stops growing at 2^62.
type static struct {
	eval      func(*binding) int64
	variables uint
	// general gives the number at every width. It is nil if there is no such term.
	general func(*generalizer) *claim.Term
}

func literal(n int64) static {
	return static{eval: func(*binding) int64 { return n }, general: func(g *generalizer) *claim.Term { return g.Int(n) }}
}

func (s static) holds(b *binding) bool { return s.eval(b) != 0 }

func combine(x, y static, op operator) static {
	return static{
		eval:      func(b *binding) int64 { return op.eval(x.eval(b), y.eval(b)) },
		variables: x.variables | y.variables,
		general:   func(g *generalizer) *claim.Term { return g.exact(op.general(g.static(x), g.static(y))) },
	}
}

func truth(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// typeProperties are the functions of one type. One that does not apply is 0.
var typeProperties = map[string]func(*ir.Layout, *ir.Type) int{
	"width": func(l *ir.Layout, t *ir.Type) int { return int(l.Bits(t)) },
	"size":  func(l *ir.Layout, t *ir.Type) int { return int(l.AllocSize(t)) },
	"index_width": func(l *ir.Layout, t *ir.Type) int {
		return l.IndexBits(t.Scalar().AddrSpace) * int(truth(t.Scalar().IsPointer()))
	},
	"precision":    func(_ *ir.Layout, t *ir.Type) int { return precision(t) },
	"max_exponent": func(_ *ir.Layout, t *ir.Type) int { return maxExponent(t) },
}

func precision(t *ir.Type) int {
	if f, ok := t.Format(); ok {
		return f.FractionBits() + 1
	}
	return 0
}

func maxExponent(t *ir.Type) int {
	if f, ok := t.Format(); ok {
		return f.Bias()
	}
	return 0
}

func formatContains(x, y *ir.Type) bool {
	return precision(x) >= precision(y) && maxExponent(x) >= maxExponent(y)
}

// typeRelations are the conditions on two types.
var typeRelations = map[string]func(l *ir.Layout, x, y *ir.Type) bool{
	"==":        func(_ *ir.Layout, x, y *ir.Type) bool { return x == y },
	"!=":        func(_ *ir.Layout, x, y *ir.Type) bool { return x != y },
	"contains":  func(_ *ir.Layout, x, y *ir.Type) bool { return formatContains(x, y) },
	"desirable": desirable,
}

// desirable reports whether integer arithmetic may move from one type to the
// other: not off a width that the target has, and not to a wider one that it lacks.
func desirable(l *ir.Layout, from, to *ir.Type) bool {
	common := func(bits int) bool { return bits == 8 || bits == 16 || bits == 32 }
	native := func(bits int) bool {
		return bits == 1 || slices.Contains(l.NativeWidths, bits) || len(l.NativeWidths) == 0 && (common(bits) || bits == 64)
	}
	if !from.IsInt() || !to.IsInt() || native(to.Bits) {
		return true
	}
	return to.Bits < from.Bits && (common(to.Bits) || !native(from.Bits) && !common(from.Bits))
}

// isStatic reports whether e can be known before any value or constant is.
func (c *compiler) isStatic(e *syntax.Expr) bool {
	switch {
	case isAdvice(e) || c.isType(e):
		return true
	case e.Kind == syntax.Number:
		_, err := parseInt(e.Text)
		return err == nil
	case e.Kind == syntax.Name:
		return !constantName.MatchString(e.Text) && e.Text != demandedBits
	case e.Kind == syntax.Value, e.Kind == syntax.Call && isTermFunction(e.Text):
		return false
	}
	return !slices.ContainsFunc(e.Args, func(arg *syntax.Expr) bool { return !c.isStatic(arg) })
}

func parseInt(text string) (int64, error) {
	if digits, hex := strings.CutPrefix(text, "0x"); hex {
		return strconv.ParseInt(digits, 16, 64)
	}
	return strconv.ParseInt(text, 10, 64)
}

func isAdvice(e *syntax.Expr) bool {
	return e.Kind == syntax.Call && slices.Contains([]string{"one_use", "has", "constant", "desirable"}, e.Text)
}

func (c *compiler) static(e *syntax.Expr) static {
	switch {
	case !c.isStatic(e) || c.isType(e):
		c.fail("expected a number that follows from the types, found %s", e)
	case e.Kind == syntax.Number:
		n, _ := parseInt(e.Text)
		c.literals = append(c.literals, int(min(n, maxSize)))
		return literal(n)
	case e.Kind == syntax.Name:
		return c.staticName(e.Text)
	case e.Text == "!":
		return combine(c.staticCondition(e.Args[0]), literal(0), staticComparisons["=="])
	case e.Kind == syntax.Unary:
		return combine(literal(-truth(e.Text == "~")), c.static(e.Args[0]), staticOperators["-"])
	case e.Text == "&&" || e.Text == "||":
		return combine(c.staticCondition(e.Args[0]), c.staticCondition(e.Args[1]), staticOperators[e.Text])
	case typeRelations[e.Text] != nil && (e.Kind == syntax.Call || c.isType(e.Args[0])):
		return c.typeRelation(e)
	case staticComparisons[e.Text].eval != nil:
		s := combine(c.static(e.Args[0]), c.static(e.Args[1]), staticComparisons[e.Text])
		if !contains(e, isAdvice) {
			c.comparisons = append(c.comparisons, s)
		}
		return s
	case staticOperators[e.Text].eval != nil:
		c.arity(e, 2)
		return combine(c.static(e.Args[0]), c.static(e.Args[1]), staticOperators[e.Text])
	case e.Kind == syntax.Binary:
		c.fail("%s is for values and constants; between numbers write %s", e.Text, e.Text[1:])
	}
	return c.staticCall(e)
}

func (c *compiler) staticCondition(e *syntax.Expr) static {
	c.wantCondition(e)
	return c.static(e)
}

func (c *compiler) staticName(name string) static {
	switch i := c.lookup(name); {
	case i >= 0:
		return static{func(b *binding) int64 { return int64(b.numbers[i]) }, 1 << i, func(g *generalizer) *claim.Term { return g.widths[i] }}
	case name == "true" || name == "false":
		return literal(truth(name == "true"))
	case name == "big_endian":
		c.mentions |= mentionsByteOrder
		return static{
			eval:    func(b *binding) int64 { return truth(b.layout.BigEndian) },
			general: func(g *generalizer) *claim.Term { return g.Variable(claim.Flag, name).AsNumber() },
		}
	case name == "vscale_bits":
		c.mentions |= mentionsVScale
		return static{eval: func(b *binding) int64 { return int64(b.vscaleBits) }}
	case name == "lane" && c.inMask:
		return static{eval: func(b *binding) int64 { return int64(b.lane) }}
	}
	c.fail("%s is not defined: widths come from the source's types, and constants are named C, C1, C2…", name)
	return static{}
}

func (c *compiler) staticCall(e *syntax.Expr) static {
	if property := typeProperties[e.Text]; property != nil {
		c.arity(e, 1)
		t := c.typ(e.Args[0])
		if e.Text == "width" && (t.variable >= 0 || t.fixed != nil) {
			return widthOf(t)
		}
		return propertyOf(t, property)
	}
	switch e.Text {
	case "log2", "is_pow2":
		c.arity(e, 1)
		return combine(c.static(e.Args[0]), literal(0), staticFunctions[e.Text])
	case "from_low":
		c.arity(e, 2)
		bigEndian, part, parts := c.staticName("big_endian"), c.static(e.Args[0]), c.static(e.Args[1])
		return choice(bigEndian, minus(minus(parts, literal(1)), part), part)
	case "if":
		c.arity(e, 3)
		return choice(c.staticCondition(e.Args[0]), c.static(e.Args[1]), c.static(e.Args[2]))
	case "one_use", "has", "constant":
		return c.advice(e)
	}
	c.fail("there is no function %s", e.Text)
	return static{}
}

func choice(cond, yes, no static) static {
	return static{func(b *binding) int64 {
		if cond.holds(b) {
			return yes.eval(b)
		}
		return no.eval(b)
	}, cond.variables | yes.variables | no.variables, func(g *generalizer) *claim.Term {
		return g.static(cond).IsZero().Choose(g.static(no), g.static(yes))
	}}
}

func propertyOf(t *typ, property func(*ir.Layout, *ir.Type) int) static {
	return static{func(b *binding) int64 {
		if resolved := t.resolve(b); resolved != nil {
			return int64(property(b.layout, resolved))
		}
		return 0
	}, t.variables, func(g *generalizer) *claim.Term {
		return g.Int(int64(property(ir.DefaultLayout, g.knownType(t))))
	}}
}

// widthOf is for a type that is valid wherever the rule applies.
func widthOf(t *typ) static {
	s := propertyOf(t, typeProperties["width"])
	s.general = func(g *generalizer) *claim.Term { return g.width(t) }
	return s
}

func (c *compiler) typeRelation(e *syntax.Expr) static {
	c.arity(e, 2)
	c.placeAdvice(e)
	relation, x, y := typeRelations[e.Text], c.typ(e.Args[0]), c.typ(e.Args[1])
	return static{variables: x.variables | y.variables, eval: func(b *binding) int64 {
		from, to := x.resolve(b), y.resolve(b)
		return truth(from != nil && to != nil && relation(b.layout, from, to))
	}}
}

func (c *compiler) placeAdvice(e *syntax.Expr) {
	if isAdvice(e) && c.part != inClause {
		c.fail("%s belongs in a `where` or `unless` line", e.Text)
	}
}

// advice compiles a question about the matched program that no proof relies on.
func (c *compiler) advice(e *syntax.Expr) static {
	c.placeAdvice(e)
	var test func(ir.Value) bool
	switch e.Text {
	case "constant":
		c.arity(e, 1)
		test = ir.IsConstant
	case "one_use":
		c.arity(e, 1)
		test = func(v ir.Value) bool {
			local, ok := v.(ir.Local)
			return !ok || len(local.Uses()) == 1
		}
	default:
		c.arity(e, 2)
		flag := c.flag(e.Args[1].String())
		test = func(v ir.Value) bool {
			in, ok := v.(*ir.Instr)
			return ok && in.Flags.Has(flag)
		}
	}
	slot := c.subject(e.Args[0]).slot
	return static{eval: func(b *binding) int64 { return truth(test(b.values[slot])) }}
}

func contains(e *syntax.Expr, is func(*syntax.Expr) bool) bool {
	return is(e) || slices.ContainsFunc(e.Args, func(arg *syntax.Expr) bool { return contains(arg, is) })
}
