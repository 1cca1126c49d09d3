package learn

import (
	"fmt"
	"strconv"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// These are expressions of the rule language, with their values. They only guide
// the search: the prover reads the text.

// phrase is the text of an expression.
type phrase struct {
	text string
	// compound is set if it needs brackets as an operand.
	compound bool
	cost     int
	inputs   uint // those that it mentions
}

func (p phrase) operand() string {
	if p.compound {
		return "(" + p.text + ")"
	}
	return p.text
}

func infix(x phrase, sign string, y phrase) phrase {
	return phrase{x.operand() + " " + sign + " " + y.operand(), true, x.cost + y.cost + 1, x.inputs | y.inputs}
}

// relate is infix for an operator that binds more loosely than arithmetic.
func relate(x phrase, sign string, y phrase) phrase {
	x.compound, y.compound = false, false
	return infix(x, sign, y)
}

func call(name string, x phrase, rest ...phrase) phrase {
	for _, y := range rest {
		x = phrase{text: x.text + ", " + y.text, cost: x.cost + y.cost, inputs: x.inputs | y.inputs}
	}
	return phrase{text: name + "(" + x.text + ")", cost: x.cost + 1, inputs: x.inputs}
}

// number follows from the types.
type number struct {
	phrase
	eval func(types []*ir.Type) int
}

func literal(n int) number {
	return number{phrase{text: strconv.Itoa(n), cost: 1}, func([]*ir.Type) int { return n }}
}

func widthOf(c *class) number {
	switch c = c.find(); {
	case !c.varies():
		return literal(c.example.Bits)
	case c.from != nil:
		return widthOf(c.from).times(c.times).plus(c.plus)
	}
	return number{phrase{text: c.name, cost: 1}, func(types []*ir.Type) int { return c.in(types).Bits }}
}

func precisionOf(c *class) number {
	return number{call("precision", phrase{text: c.String()}), func(types []*ir.Type) int {
		format, _ := c.in(types).Format()
		return format.FractionBits() + 1
	}}
}

func (n number) plus(k int) number {
	switch {
	case k == 0:
		return n
	case k < 0:
		return n.minus(literal(-k))
	}
	return n.add(literal(k))
}

func (n number) add(m number) number {
	return number{infix(n.phrase, "+", m.phrase), func(types []*ir.Type) int { return n.eval(types) + m.eval(types) }}
}

func (n number) minus(m number) number {
	return number{infix(n.phrase, "-", m.phrase), func(types []*ir.Type) int { return n.eval(types) - m.eval(types) }}
}

func (n number) times(k int) number {
	if k == 1 {
		return n
	}
	return number{infix(literal(k).phrase, "*", n.phrase), func(types []*ir.Type) int { return k * n.eval(types) }}
}

// term is a value of one class.
type term struct {
	phrase
	class *class
	eval  func(*point) num.Int
	// typed is set if it has a type wherever it stands, and number if it is only that.
	typed  bool
	number *number
}

func (n number) in(c *class) *term {
	return &term{phrase: n.phrase, class: c, number: &n, eval: func(p *point) num.Int {
		return num.FromInt(c.in(p.types).Bits, int64(n.eval(p.types)))
	}}
}

// exactly is a constant of the example, read as signed.
func exactly(bits num.Int, c *class) *term {
	n := bits.SignedBig()
	return &term{phrase: phrase{text: n.String(), cost: 3}, class: c, eval: func(p *point) num.Int { return num.FromBig(c.in(p.types).Bits, n) }}
}

type unary struct {
	name  string // a sign, or a function
	apply func(num.Int) num.Int
}

func counting(count func(num.Int) int) func(num.Int) num.Int {
	return func(x num.Int) num.Int { return num.FromInt(x.Width(), int64(count(x))) }
}

func amount(x num.Int) int { return int(x.Clamp(uint64(x.Width()))) }

var (
	not     = unary{"~", num.Int.Not}
	mask    = unary{"mask", func(x num.Int) num.Int { return num.LowBits(x.Width(), amount(x)) }}
	unaries = []unary{
		not, {"-", num.Int.Neg}, mask, {"cttz", counting(num.Int.TrailingZeros)},
		{"ctlz", counting(num.Int.LeadingZeros)}, {"ctpop", counting(num.Int.OnesCount)},
	}
)

func (u unary) of(x *term) *term {
	p := call(u.name, x.phrase)
	if len(u.name) == 1 {
		p.text = u.name + x.operand()
	}
	return &term{phrase: p, class: x.class, typed: x.typed, eval: func(at *point) num.Int { return u.apply(x.eval(at)) }}
}

type binary struct {
	name     string
	commutes bool
	apply    func(x, y num.Int) num.Int
}

// shifting has a bit to spare, so that it can shift by the whole width.
func shifting(extend, shift func(num.Int, int) num.Int) func(x, y num.Int) num.Int {
	return func(x, y num.Int) num.Int { return shift(extend(x, x.Width()+1), amount(y)).Trunc(x.Width()) }
}

func dividing(divide func(x, y num.Int) num.Int) func(x, y num.Int) num.Int {
	return func(x, y num.Int) num.Int {
		if y.IsZero() {
			y = num.One(y.Width())
		}
		return divide(x, y)
	}
}

var (
	and      = binary{"&", true, num.Int.And}
	shl      = binary{"<<", false, shifting(num.Int.ZExt, num.Int.Shl)}
	lshr     = binary{"u>>", false, shifting(num.Int.ZExt, num.Int.LShr)}
	binaries = []binary{
		{"+", true, num.Int.Add}, {"-", false, num.Int.Sub}, and, {"|", true, num.Int.Or}, {"^", true, num.Int.Xor}, shl, lshr,
		{"s>>", false, shifting(num.Int.SExt, num.Int.AShr)}, {"*", true, num.Int.Mul}, {"/", false, dividing(num.Int.UDiv)}, {"%", false, dividing(num.Int.URem)},
	}
)

// plainBinaries are those that conditions are made of.
const plainBinaries = 7

func (b binary) of(x, y *term) *term {
	return &term{phrase: infix(x.phrase, b.name, y.phrase), class: x.class, typed: x.typed || y.typed, eval: func(at *point) num.Int {
		return b.apply(x.eval(at), y.eval(at))
	}}
}

func powerOf(n number, c *class) *term { return shl.of(literal(1).in(c), n.in(c)) }

// resized returns x in another class: cut, or else extended in both ways.
func resized(x *term, to *class) []*term {
	names := []string{"zext", "sext"}
	if to.find().example.Bits < x.class.find().example.Bits {
		names = []string{"trunc"}
	}
	var all []*term
	for _, name := range names {
		resize := map[bool]func(num.Int, int) num.Int{false: num.Int.ZExt, true: num.Int.SExt}[name == "sext"]
		all = append(all, &term{phrase: call(name, x.phrase, phrase{text: fmt.Sprint(to)}), class: to, typed: true, eval: func(at *point) num.Int {
			return resize(x.eval(at), to.in(at.types).Bits)
		}})
	}
	return all
}
