package rules

import (
	"strconv"
	"strings"

	"github.com/irrefute/irrefute/combine/internal/fold"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// term computes one lane of a constant or of a condition, out of operations of
// the IR. Terms are built so that they never make poison or trap.
type term struct {
	kind   termKind
	typ    *typ
	number static
	text   string // of a literal
	value  *value
	op     fold.Op // without its types
	args   []*term
	size   int
}

type termKind uint8

const (
	numberTerm   termKind = iota // number, wrapped to the type
	literalTerm                  // text: a float, or an integer past 63 bits
	valueTerm                    // value
	possibleTerm                 // the bits of value that the analysis has not ruled out
	demandedTerm                 // the bits of the root that its users may look at
	chooseTerm                   // args[0] if number holds, else args[1]
	applyTerm                    // op on args
)

// algebra is what terms are evaluated in: facts by the matcher, and
// instructions by an obligation.
type algebra[V any] interface {
	constant(t *ir.Type, bits num.Int) V
	// leaf gives a valueTerm, possibleTerm or demandedTerm.
	leaf(t *term, scalar *ir.Type) V
	apply(op fold.Op, args [3]V, n int) V
}

// evaluate computes a term whose types have been checked; see wellTyped.
func evaluate[V any](t *term, b *binding, in algebra[V]) V {
	to := t.typ.resolve(b)
	switch t.kind {
	case numberTerm:
		n := num.FromInt(64, t.number.eval(b))
		if format, ok := to.Format(); ok {
			return in.constant(to, num.FromUint(to.Bits, format.FromInt(n, true)))
		}
		return in.constant(to, n.SExt(to.Bits))
	case literalTerm:
		return in.constant(to, literalBits(t.text, to))
	case chooseTerm:
		return evaluate(t.args[1-truth(t.number.holds(b))], b, in)
	case applyTerm:
		op := t.op
		op.From, op.To = t.args[0].typ.resolve(b), to
		var args [3]V
		for i, arg := range t.args {
			args[i] = evaluate(arg, b, in)
		}
		if op.Code.IsCast() {
			if op.Code = directCast(op.Code, op.From, to); op.Code == 0 {
				return args[0]
			}
		}
		return in.apply(op, args, len(t.args))
	}
	return in.leaf(t, to)
}

func literalBits(text string, t *ir.Type) num.Int {
	if format, ok := t.Format(); ok {
		v, _ := strconv.ParseFloat(text, 64)
		return num.FromUint(t.Bits, format.FromFloat64(v))
	}
	return num.FromBig(t.Bits, parseLiteral(text))
}

// directCast returns the cast that a resizing one comes to between two types,
// or 0 if they are the same.
func directCast(op ir.Opcode, from, to *ir.Type) ir.Opcode {
	narrows := from.Scalar().Bits > to.Scalar().Bits
	switch {
	case from == to:
		return 0
	case narrows && (op == ir.ZExt || op == ir.SExt):
		return ir.Trunc
	case narrows && op == ir.FPExt:
		return ir.FPTrunc
	}
	return op
}

// wellTyped reports whether the term can be evaluated under b.
func (t *term) wellTyped(b *binding) bool {
	to := t.typ.resolve(b)
	if to == nil || to.IsPointer() || t.kind == literalTerm && strings.Contains(t.text, ".") != to.IsFloat() {
		return false
	}
	for _, arg := range t.args {
		if !arg.wellTyped(b) {
			return false
		}
	}
	if t.kind != applyTerm {
		return to.IsInt() || t.kind != possibleTerm && t.kind != demandedTerm
	}
	from := t.args[0].typ.resolve(b)
	switch {
	case t.op.Code.IsCast():
		op := directCast(t.op.Code, from, to)
		return op == 0 || canCast(b.layout, op, from, to)
	case t.op.Code == ir.FNeg || t.op.Intrinsic == ir.IsFPClass:
		return from.IsFloat()
	}
	return from.IsInt()
}

// variables returns those that the term's types depend on.
func (t *term) variables() uint {
	set := t.typ.variables
	for _, arg := range t.args {
		set |= arg.variables()
	}
	return set
}
