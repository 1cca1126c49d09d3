package rules

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/combine/rules/claim"
	"github.com/irrefute/irrefute/ir"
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
		return g.convert(o, g.knownType(n.result.typ))
	case ir.BitCast:
		g.given = append(g.given, g.width(n.args[0].typ).Equal(g.width(n.result.typ)))
		return claim.Value{Bits: o.Args[0].Bits, Width: o.Width, Poison: o.Args[0].Poison}
	default:
		if !integers {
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

// convert says only that a float depends on the number that it is made from.
func (g *generalizer) convert(o claim.Operation, to *ir.Type) claim.Value {
	signed, width := o.Code == ir.SIToFP, o.Width
	o.Code, o.Width = ir.ZExt, o.Args[0].Width
	x := g.apply(o)
	if signed {
		x.Bits = x.Bits.Apply(claim.Wrap, x.Width)
	}
	format, _ := to.Format()
	result := claim.Defined(x.Bits.Apply(claim.Round, g.Int(int64(format))), width)
	result.Poison = x.Poison
	return result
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

func parseLiteral(text string) *big.Int {
	n := new(big.Int)
	if digits, hex := strings.CutPrefix(text, "0x"); hex {
		n.SetString(digits, 16)
	} else {
		n.SetString(text, 10)
	}
	return n
}
