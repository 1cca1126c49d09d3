// Package term is the logic in which programs are stated: bit-vector terms
// that are hash-consed and simplified as they are built.
//
// Every term is a bit-vector; a truth value has width 1. Two terms of one
// Builder are built alike exactly when they are the same pointer, so what a
// source and a target share cancels before a solver sees it. Every rewrite is
// an identity under the SMT-LIB meaning of the operators, division by zero and
// long shifts included. Float operations work on bit patterns and stay whole
// until Lower turns them into circuits, so that no solver needs a theory of
// floats.
//
// A Builder and its terms belong to one goroutine. Operands of mismatched
// widths are a bug in the caller, and panic.
package term

import (
	"fmt"

	"github.com/irrefute/irrefute/ir/num"
)

// Op is a term's operator.
type Op uint8

// The operators. Disjunction, zero extension and the other comparisons are
// spelled with these.
const (
	OpConst Op = iota
	OpVar
	OpApply // an uninterpreted function of one argument
	OpNot
	OpAnd
	OpXor
	OpAdd
	OpSub
	OpMul
	OpUDiv
	OpURem
	OpSDiv
	OpSRem
	OpShl
	OpLShr
	OpAShr
	OpConcat
	OpExtract
	OpSExt
	OpIte
	OpEq
	OpUlt
	OpSlt

	opFAdd
	opFMul
	opFDiv
	opFRem
	opFMA
	opFSqrt
	opFRound
	opFConvert
	opFromUnsigned
	opFromSigned
	opToInt
)

// shape is what makes two terms the same.
type shape struct {
	op     Op
	from   Format // of float operands
	to     Format // of a float result
	width  int32
	detail uint64 // a small constant, the low bit of an extract, a function, a rounding
	args   [3]*Term
}

// Term is an immutable expression.
type Term struct {
	shape
	b      *Builder
	id     int32
	arity  uint8
	marked bool
	value  num.Int
	name   string
}

type wideConst struct {
	width int
	bytes string
}

// Builder makes terms.
type Builder struct {
	terms     map[shape]*Term
	wide      map[wideConst]*Term
	slices    map[slice]*Term
	lowered   map[*Term]*Term
	functions map[string]uint64
	count     int32
	work      uint32

	// Guard, if set, is called now and then with the number of terms so far. It
	// may panic, which ends any operation however deep, and leaves the Builder unusable.
	Guard func(terms int)

	// True and False are the constants of width 1.
	True, False *Term
}

// NewBuilder returns a Builder with no terms but the truth values.
func NewBuilder() *Builder {
	b := &Builder{
		terms:     map[shape]*Term{},
		wide:      map[wideConst]*Term{},
		slices:    map[slice]*Term{},
		lowered:   map[*Term]*Term{},
		functions: map[string]uint64{},
	}
	b.False, b.True = b.Uint(1, 0), b.Uint(1, 1)
	return b
}

// Size returns the number of terms made so far.
func (b *Builder) Size() int { return int(b.count) }

func (b *Builder) tick() {
	const guardEvery = 1 << 10
	if b.work++; b.work%guardEvery == 0 && b.Guard != nil {
		b.Guard(b.Size())
	}
}

func (b *Builder) fresh(s shape) *Term {
	b.tick()
	b.count++
	t := &Term{shape: s, b: b, id: b.count}
	for _, a := range s.args {
		if a != nil {
			t.arity++
			t.marked = t.marked || a.marked
		}
	}
	return t
}

func (b *Builder) intern(s shape) *Term {
	b.tick()
	t := b.terms[s]
	if t == nil {
		t = b.fresh(s)
		b.terms[s] = t
	}
	return t
}

// node returns the term of shape s, or its value if the operands are constant.
func (b *Builder) node(s shape) *Term {
	var values [3]num.Int
	for i, a := range s.args {
		if a == nil {
			break
		}
		if !a.IsConst() {
			return b.intern(s)
		}
		values[i] = a.value
	}
	return b.Const(b.compute(s, values))
}

func binary(op Op, width int, x, y *Term) *Term {
	return x.b.node(shape{op: op, width: int32(width), args: [3]*Term{x, y}})
}

func sameWidth(x, y *Term) {
	if x.width != y.width {
		panic(fmt.Sprintf("term: operands of %d and %d bits", x.width, y.width))
	}
}

// Const returns the constant v.
func (b *Builder) Const(v num.Int) *Term {
	s := shape{op: OpConst, width: int32(v.Width())}
	if v.BitLen() <= 64 {
		s.detail = v.Uint64()
		t := b.intern(s)
		t.value = v
		return t
	}
	b.tick()
	key := wideConst{v.Width(), string(v.Big().Bytes())}
	if b.wide[key] == nil {
		b.wide[key] = b.fresh(s)
		b.wide[key].value = v
	}
	return b.wide[key]
}

// Uint returns the constant v, truncated or zero-extended.
func (b *Builder) Uint(width int, v uint64) *Term { return b.Const(num.FromUint(width, v)) }

// Int returns the constant v, truncated or sign-extended.
func (b *Builder) Int(width, v int) *Term { return b.Const(num.FromInt(width, int64(v))) }

// Zero returns the constant with no bit set.
func (b *Builder) Zero(width int) *Term { return b.Const(num.Zero(width)) }

// Ones returns the constant with every bit set.
func (b *Builder) Ones(width int) *Term { return b.Const(num.Ones(width)) }

// Bool returns True or False.
func (b *Builder) Bool(v bool) *Term {
	if v {
		return b.True
	}
	return b.False
}

// Var returns a new variable. The name is for people, and need not be unique.
func (b *Builder) Var(name string, width int) *Term {
	t := b.fresh(shape{op: OpVar, width: int32(width)})
	t.name = name
	return t
}

// MarkedVar returns a new variable whose presence in a term Marked reports.
func (b *Builder) MarkedVar(name string, width int) *Term {
	t := b.Var(name, width)
	t.marked = true
	return t
}

// Apply returns the uninterpreted function of that name at arg. Functions that
// differ in the width of argument or result are unrelated.
func (b *Builder) Apply(name string, width int, arg *Term) *Term {
	key := fmt.Sprint(name, " ", width, arg.width)
	if b.functions[key] == 0 {
		b.functions[key] = uint64(len(b.functions) + 1)
	}
	t := b.intern(shape{op: OpApply, width: int32(width), detail: b.functions[key], args: [3]*Term{arg}})
	t.name = name
	return t
}

// Builder returns the Builder that made t.
func (t *Term) Builder() *Builder { return t.b }

// Op returns the operator.
func (t *Term) Op() Op { return t.op }

// ID orders the terms of a Builder: operands come before their users.
func (t *Term) ID() int { return int(t.id) }

// Width returns the number of bits.
func (t *Term) Width() int { return int(t.width) }

// Args returns the operands.
func (t *Term) Args() []*Term { return t.args[:t.arity] }

// Low returns the first bit that an OpExtract takes.
func (t *Term) Low() int { return int(t.detail) }

// Name returns the name of a variable or an uninterpreted function.
func (t *Term) Name() string { return t.name }

// Marked reports whether a variable from MarkedVar occurs in t.
func (t *Term) Marked() bool { return t.marked }

// IsConst reports whether t is a constant.
func (t *Term) IsConst() bool { return t.op == OpConst }

// Value returns the value of a constant.
func (t *Term) Value() num.Int { return t.value }

// IsTrue reports whether t is the constant True.
func (t *Term) IsTrue() bool { return t == t.b.True }

// IsFalse reports whether t is the constant False.
func (t *Term) IsFalse() bool { return t == t.b.False }

// IsArithmetic reports whether t is a product, quotient or remainder of
// integers, or arithmetic on floats. Those have the largest circuits.
func (t *Term) IsArithmetic() bool {
	return t.op >= OpMul && t.op <= OpSRem || t.op >= opFAdd && t.op <= opFSqrt
}

// Costly reports whether t is arithmetic or a float conversion.
func (t *Term) Costly() bool { return t.isFloat() || t.IsArithmetic() }

func (t *Term) isFloat() bool { return t.op >= opFAdd }
func (t *Term) isZero() bool  { return t.IsConst() && t.value.IsZero() }
func (t *Term) isOnes() bool  { return t.IsConst() && t.value.IsOnes() }

// Like returns the constant v at t's width.
func (t *Term) Like(v int) *Term { return t.b.Int(t.Width(), v) }

// ordered puts the operands of a commutative operator in their one order, a
// constant last.
func ordered(x, y *Term) (*Term, *Term) {
	sameWidth(x, y)
	if x.IsConst() || !y.IsConst() && x.id > y.id {
		return y, x
	}
	return x, y
}
