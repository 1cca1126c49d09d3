package rules

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/combine/rules/claim"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// instruction gives the meaning of one line at every width.
func (g *generalizer) instruction(n *node) claim.Value {
	o := claim.Operation{Code: n.op, Pred: n.pred, Intrinsic: n.intrinsic, Width: g.storage(n.result.typ), Flags: map[ir.Flags]*claim.Term{}}
	for flag := range (n.flags | n.optional).All() {
		if o.Flags[flag] = g.Bool(true); !n.flags.Has(flag) {
			o.Flags[flag] = g.Variable(claim.Flag, "flag!"+flag.String())
		}
	}
	integers := g.other(n.result.typ) == nil
	for _, arg := range n.args {
		o.Args, integers = append(o.Args, g.operand(arg)), integers && g.other(arg.typ) == nil
	}
	switch n.op {
	case 0:
		return o.Args[0]
	case ir.Freeze:
		return g.freeze(o.Args[0])
	case ir.Phi:
		edge := claim.Defined(g.Variable(claim.Flag, "first.edge").AsNumber(), g.Int(1))
		o.Code, o.Args = ir.Select, append([]claim.Value{edge}, o.Args...)
	case ir.Select:
		g.given = append(g.given, o.Args[0].Width.Equal(g.Int(1)))
	case ir.UIToFP, ir.SIToFP:
		return g.convert(o, n.result.typ)
	case ir.BitCast:
		g.given = append(g.given, g.width(n.args[0].typ).Equal(g.width(n.result.typ)))
		return claim.Value{Bits: o.Args[0].Bits, Width: o.Width, Poison: o.Args[0].Poison}
	default:
		if len(n.args) > 0 && g.other(n.args[0].typ) != nil && g.other(n.args[0].typ).IsFloat() {
			return g.onFloats(n, o)
		} else if !integers {
			refuseOther(o)
		}
		g.given = append(g.given, g.validity(n, o))
	}
	outcome := g.apply(o)
	g.undefined = append(g.undefined, outcome.Undefined)
	return outcome.Value
}

// validity is no more than what wellTyped asks of the widths.
func (g *generalizer) validity(n *node, o claim.Operation) *claim.Term {
	if len(o.Args) == 0 || n.op == ir.Call && !n.intrinsic.Accepts(integerSignature(n)) {
		refuseOther(o)
	}
	from := o.Args[0].Width
	switch {
	case n.resizes:
	case n.op == ir.Trunc:
		return o.Width.Less(from)
	case n.op == ir.ZExt || n.op == ir.SExt:
		return from.Less(o.Width)
	case n.intrinsic == ir.SCmp || n.intrinsic == ir.UCmp:
		return g.All(from.Equal(o.Args[1].Width), g.Int(1).Less(o.Width))
	case n.op == ir.Call:
		var equal []*claim.Term
		for i, arg := range o.Args {
			if n.intrinsic.IsImmediate(i) {
				equal = append(equal, arg.Width.Equal(g.Int(1)))
			} else {
				equal = append(equal, arg.Width.Equal(o.Width))
			}
		}
		return g.All(equal...)
	}
	return g.Bool(true)
}

// integerSignature is the call's, with one width for all that may vary.
func integerSignature(n *node) *ir.Type {
	params := slices.Repeat([]*ir.Type{ir.I32}, len(n.args))
	for i := range params {
		if n.intrinsic.IsImmediate(i) {
			params[i] = ir.I1
		}
	}
	return ir.Func(ir.I32, params...)
}

func (g *generalizer) apply(o claim.Operation) claim.Outcome {
	outcome, ok := o.Apply()
	if !ok {
		refuseOther(o)
	}
	return outcome
}

func refuseOther(o claim.Operation) {
	if o.Code == ir.Call {
		refuse("it calls %s", o.Intrinsic)
	}
	refuse("it has %s on floats or pointers", o.Code)
}

// freeze leaves the replacement free to choose. The source may choose as it
// likes, so it takes what the replacement takes when it freezes the same value.
func (g *generalizer) freeze(v claim.Value) claim.Value {
	g.frozen[v]++
	name := fmt.Sprintf("frozen!%d.%d.%d.%d", v.Bits.ID(), v.Poison.ID(), v.Width.ID(), g.frozen[v])
	return claim.Defined(v.Poison.Choose(claim.Defined(g.Variable(claim.Natural, name), v.Width).Bits, v.Bits), v.Width)
}

func (g *generalizer) format(t *typ) num.Format {
	format, ok := g.knownType(t).Format()
	if !ok {
		refuse("it has the type %s", t)
	}
	return format
}

func (g *generalizer) convert(o claim.Operation, to *typ) claim.Value {
	signed := o.Code == ir.SIToFP
	o.Code, o.Width = ir.ZExt, o.Args[0].Width
	x := g.apply(o)
	if signed {
		x.Bits = x.Bits.Apply(claim.Wrap, x.Width)
	}
	return claim.Converted(x.Bits, g.format(to), x.Poison)
}

// onFloats is for the operations whose first operand is one.
func (g *generalizer) onFloats(n *node, o claim.Operation) claim.Value {
	format := g.format(n.args[0].typ)
	x, y := claim.Float{Value: o.Args[0], Format: format}, claim.Float{Value: o.Args[len(o.Args)-1], Format: format}
	toInteger := g.other(n.result.typ) == nil
	switch {
	case len(o.Flags) > 0:
	case o.Code == ir.FPToUI || o.Code == ir.FPToSI:
		return x.ToInteger(o.Width, o.Code == ir.FPToSI)
	case toInteger && (o.Intrinsic == ir.FPToUISat || o.Intrinsic == ir.FPToSISat):
		return x.Saturate(o.Width, o.Intrinsic == ir.FPToSISat)
	case o.Code == ir.FCmp && (x.Whole != nil || y.Whole != nil):
		return x.Compare(o.Pred, y)
	case x.Whole == nil || y.Whole == nil:
	case o.Code == ir.FPExt || o.Code == ir.FPTrunc:
		return claim.Converted(x.Whole, g.format(n.result.typ), x.Poison)
	case o.Code == ir.FAdd || o.Code == ir.FSub || o.Code == ir.FMul:
		result, unknown := x.Arithmetic(o.Code, y)
		g.unknown = append(g.unknown, unknown)
		return result
	}
	refuseOther(o)
	return claim.Value{}
}

func (g *generalizer) operand(o operand) claim.Value {
	switch {
	case o.value != nil:
		return g.results[o.value.slot]
	case o.term != nil:
		return g.term(o.term)
	}
	v := claim.Defined(g.Int(0), g.width(o.typ))
	v.Poison = g.Bool(o.special == ir.PoisonConst)
	return v
}

// term is evaluate at every width. It leaves out the poison of the values that it reads.
func (g *generalizer) term(t *term) claim.Value {
	if t.kind != valueTerm && g.other(t.typ) != nil || t.kind == literalTerm && strings.Contains(t.text, ".") {
		refuse("it computes a constant that is a float")
	}
	width := g.width(t.typ)
	var z *claim.Term
	switch t.kind {
	case numberTerm:
		z = g.static(t.number)
	case literalTerm:
		z = g.Big(parseLiteral(t.text))
	case valueTerm:
		z = g.results[t.value.slot].Bits
	case possibleTerm:
		return g.anyValue("possible!"+t.value.name, t.typ)
	case demandedTerm:
		return g.anyValue(demandedBits, t.typ)
	case chooseTerm:
		z = g.static(t.number).IsZero().Choose(g.term(t.args[1]).Bits, g.term(t.args[0]).Bits)
	default:
		if t.op.Intrinsic == ir.IsFPClass {
			z = isOfClass(claim.Float{Value: g.term(t.args[0]), Format: g.format(t.args[0].typ)}, g.term(t.args[1]).Bits).AsNumber()
			break
		}
		o := claim.Operation{Code: t.op.Code, Pred: t.op.Pred, Intrinsic: t.op.Intrinsic, Width: width}
		for _, arg := range t.args {
			if g.other(arg.typ) != nil {
				refuse("it computes with a constant that is a float")
			}
			o.Args = append(o.Args, g.term(arg))
		}
		z = g.apply(o).Bits
	}
	return claim.Defined(z, width)
}

func isOfClass(f claim.Float, classes *claim.Term) *claim.Term {
	if classes.Is(int64(ir.AnyZero)) {
		return f.IsZero()
	} else if !classes.Is(int64(ir.AnyClass &^ ir.AnyNaN)) {
		refuse("it asks for the class of a float")
	}
	return f.IsNaN().Not()
}

func parseLiteral(text string) *big.Int {
	n := new(big.Int)
	if digits, hex := strings.CutPrefix(text, "0x"); hex {
		n.SetString(digits, 16)
	} else {
		n.SetString(text, 10)
	}
	return n
}
