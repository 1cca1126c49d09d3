package rules

import (
	"slices"

	"github.com/irrefute/irrefute/combine/internal/fold"
	"github.com/irrefute/irrefute/combine/rules/internal/syntax"
	"github.com/irrefute/irrefute/ir"
)

var (
	// termCasts go to any width: directCast turns an extension to a narrower
	// type into a truncation.
	termCasts = map[string]ir.Opcode{
		"trunc": ir.ZExt, "zext": ir.ZExt, "sext": ir.SExt, "fptrunc": ir.FPExt, "fpext": ir.FPExt,
		"uitofp": ir.UIToFP, "sitofp": ir.SIToFP, "bitcast": ir.BitCast,
	}
	termIntrinsics = map[string]ir.Intrinsic{
		"umin": ir.UMin, "umax": ir.UMax, "smin": ir.SMin, "smax": ir.SMax,
		"abs": ir.Abs, "ctpop": ir.CtPop, "ctlz": ir.Ctlz, "cttz": ir.Cttz,
	}
	floatClasses = map[string]ir.FPClass{
		"nan": ir.AnyNaN, "snan": ir.SignalingNaN, "qnan": ir.QuietNaN,
		"inf": ir.AnyInf, "ninf": ir.NegInf, "pinf": ir.PosInf,
		"norm": ir.AnyNormal, "nnorm": ir.NegNormal, "pnorm": ir.PosNormal,
		"sub": ir.AnySubnormal, "nsub": ir.NegSubnormal, "psub": ir.PosSubnormal,
		"zero": ir.AnyZero, "nzero": ir.NegZero, "pzero": ir.PosZero,
	}
)

// isTermFunction reports whether a function works on bits, and never on numbers.
func isTermFunction(name string) bool {
	return termCasts[name] != 0 || termIntrinsics[name] != 0 ||
		slices.Contains([]string{"mask", "possible_bits", "fits_unsigned", "fits_signed", "never", "nuw", "nsw"}, name)
}

func (c *compiler) call(e *syntax.Expr, t *typ) *term {
	if code := termCasts[e.Text]; code != 0 {
		return c.cast(code, c.ownTerm(e.Args[0]), t)
	}
	if id := termIntrinsics[e.Text]; id != 0 {
		return c.intrinsic(id, e, t)
	}
	if isCondition(e) {
		return c.predicate(e)
	}
	switch e.Text {
	case "mask":
		c.arity(e, 1)
		return c.lowBits(c.term(e.Args[0], t))
	case "log2":
		c.arity(e, 1)
		zeros := c.intrinsic(ir.Ctlz, e, t)
		return c.arithmetic(ir.Sub, number(minus(widthOf(t), literal(1)), t), zeros)
	case "if":
		return c.choose(c.condition(e.Args[0]), c.term(e.Args[1], t), c.term(e.Args[2], t))
	case "from_low":
		c.arity(e, 2)
		part := c.term(e.Args[0], t)
		mirrored := c.arithmetic(ir.Add, c.term(e.Args[1], t), c.not(part))
		return c.choose(number(c.staticName("big_endian"), boolType), mirrored, part)
	case "possible_bits":
		c.arity(e, 1)
		if c.part == inSource {
			c.fail("possible_bits is known only once the source has matched")
		}
		v := c.subject(e.Args[0])
		v.bits = true
		return &term{kind: possibleTerm, typ: t, value: v, size: 1}
	}
	c.fail("there is no function %s of values or constants", e.Text)
	return nil
}

func (c *compiler) ownTerm(e *syntax.Expr) *term { return c.term(e, c.ownType(e)) }

func (c *compiler) cast(code ir.Opcode, x *term, t *typ) *term {
	return c.apply(fold.Op{Code: code}, t, x)
}

func (c *compiler) intrinsic(id ir.Intrinsic, e *syntax.Expr, t *typ) *term {
	op := fold.Op{Code: ir.Call, Intrinsic: id}
	if _, two := fold.Order(id); two {
		c.arity(e, 2)
		return c.apply(op, t, c.term(e.Args[0], t), c.term(e.Args[1], t))
	}
	c.arity(e, 1)
	if id.IsImmediate(1) {
		return c.apply(op, t, c.term(e.Args[0], t), number(literal(0), boolType))
	}
	return c.apply(op, t, c.term(e.Args[0], t))
}

func (c *compiler) lowBits(n *term) *term {
	return c.not(c.shift(ir.Shl, number(literal(-1), n.typ), n))
}

func (c *compiler) predicate(e *syntax.Expr) *term {
	switch e.Text {
	case "is_pow2":
		c.arity(e, 1)
		t := c.ownType(e.Args[0])
		return c.compare(ir.EQ, c.intrinsic(ir.CtPop, e, t), number(literal(1), t))
	case "fits_unsigned", "fits_signed":
		c.arity(e, 2)
		return c.fits(c.ownTerm(e.Args[0]), c.static(e.Args[1]), e.Text == "fits_signed")
	case "never":
		return c.never(e)
	case "nuw", "nsw":
		return c.noWrap(e)
	}
	c.fail("%s takes types", e.Text)
	return nil
}

// fits says that x is a number of so many bits.
func (c *compiler) fits(x *term, bits static, signed bool) *term {
	held := combine(bits, widthOf(x.typ), staticOperators["min"])
	magnitude := combine(literal(0), minus(held, literal(truth(signed))), staticOperators["max"])
	greatest := c.lowBits(number(magnitude, x.typ))
	if !signed {
		return c.compare(ir.ULE, x, greatest)
	}
	return c.arithmetic(ir.And, c.compare(ir.SLE, x, greatest), c.compare(ir.SGE, x, c.not(greatest)))
}

func (c *compiler) never(e *syntax.Expr) *term {
	if len(e.Args) < 2 {
		c.fail("never takes a float and one or more classes, as in never(%%x, nan, inf)")
	}
	may := ir.AnyClass
	for _, class := range e.Args[1:] {
		if floatClasses[class.String()] == 0 {
			c.fail("%s is not a class of float; the names are those of nofpclass", class)
		}
		may &^= floatClasses[class.String()]
	}
	x := c.ownTerm(e.Args[0])
	if x.typ.sort.isWidth() {
		c.fail("never takes a float, and %s has type %s", e.Args[0], x.typ)
	}
	return c.apply(fold.Op{Code: ir.Call, Intrinsic: ir.IsFPClass}, boolType, x, number(literal(int64(may)), fixedType(ir.I32)))
}

// noWrap says that a sum, difference or product is the same in a type that is
// wide enough for any.
func (c *compiler) noWrap(e *syntax.Expr) *term {
	c.arity(e, 1)
	inner := e.Args[0]
	code := termOperators[inner.Text]
	if inner.Kind != syntax.Binary || code != ir.Add && code != ir.Sub && code != ir.Mul {
		c.fail("%s takes a sum, a difference or a product", e.Text)
	}
	t, signed, extend := c.ownType(inner), e.Text == "nsw", ir.ZExt
	if signed {
		extend = ir.SExt
	}
	size := combine(widthOf(t), literal(1), staticOperators["+"])
	if code == ir.Mul {
		size = combine(widthOf(t), literal(2), staticOperators["*"])
	}
	wide := &typ{text: "wide " + t.text, variable: -1, size: size, variables: t.variables, sort: width}
	x, y := c.cast(extend, c.term(inner.Args[0], t), wide), c.cast(extend, c.term(inner.Args[1], t), wide)
	return c.fits(c.arithmetic(code, x, y), widthOf(t), signed)
}
