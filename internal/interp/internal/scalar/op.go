// Package scalar is the meaning of each operation on one lane of defined bits.
//
// The interpreter lifts these over vectors, poison and choices. An operation
// is one row of a table: a kernel on machine words, a kernel on integers of
// any width, and a rule for how uncertain bits spread through it.
package scalar

import (
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// Status says what an operation gave.
type Status uint8

// The statuses.
const (
	OK Status = iota
	Poison
	// NaN is a NaN whose sign and payload are a choice.
	NaN
	// Unspecified is a value, but not one that can be predicted.
	Unspecified
	Undefined
)

// Traits are facts about an operation that its lifting needs.
type Traits uint16

// The traits.
const (
	// Partial operations can give poison without any flag.
	Partial Traits = 1 << iota
	// Divides marks the operations that can be undefined.
	Divides
	// Math operations see only that an operand is a NaN, and choose the NaN that they give.
	Math
	// Quiets marks a Math operation that never gives a signaling NaN.
	Quiets
	// Extreme operations give the lesser or the greater of two floats.
	Extreme
	// Inexact results are only an example of what may come out.
	Inexact
	// Filter operations give their operand or fail.
	Filter
	// SignOnly operations give their first operand with some sign.
	SignOnly
	// ReplacesSign marks a SignOnly operation that ignores the sign of its first operand.
	ReplacesSign
	// Bitwise operations never make one bit of an operand reach two of the result.
	Bitwise
	// Onto operations give every value as either operand ranges over all of them.
	Onto
)

// WordKernel computes on operands and results of up to 64 bits, which are zero above their width.
type WordKernel func(o *Op, x, y, z uint64) (uint64, Status)

type wideKernel func(o *Op, x, y, z num.Int) (num.Int, Status)

// Meaning is an operation, apart from its types and flags.
type Meaning struct {
	Arity int
	// Floats is how many of the leading operands are floats.
	Floats int
	Traits Traits
	word   WordKernel
	wide   wideKernel
	// other is a second result that is allowed.
	other     WordKernel
	otherWide wideKernel
	spread    func(o *Op, bits, loose *[3]num.Int) num.Int
	column    ColumnKernel
}

// Op is an operation at particular types. Its fields are set, and then Prepare is called.
type Op struct {
	*Meaning
	// Word computes the result; it is nil if some width is over 64.
	Word WordKernel
	// In and Out are the widths of operands and result, Reads and Gives their formats if they are floats.
	In           [3]int
	Out          int
	Reads, Gives num.Float
	// From and To are those formats again, for Word. Prepare sets them.
	From, To num.Format
	Flags    ir.Flags
	Pred     ir.Predicate
	// Imm is the constant argument of an intrinsic, or the classes that NotClass rejects.
	Imm    uint64
	Ranges []num.Range
	// Fatal makes a Filter's failure undefined behaviour, not poison.
	Fatal   bool
	Release ir.Release
	// EitherZero lets an Extreme of two different zeros be either.
	EitherZero bool

	mask, sign uint64 // of the first operand
	outMask    uint64
	// floats is where a column kernel works.
	floats *[2][Rows]float64
}

// Mask returns the word whose width low bits are set.
func Mask(width int) uint64 { return ^uint64(0) >> (64 - min(uint(width), 64)) }

// Prepare completes the operation, and reports whether it is modelled at these widths.
func (o *Op) Prepare() bool {
	if max(o.In[0], o.In[1], o.In[2], o.Out) > 64 {
		return o.wide != nil
	}
	o.From, _ = o.Reads.Word()
	o.To, _ = o.Gives.Word()
	o.mask, o.outMask = Mask(o.In[0]), Mask(o.Out)
	o.sign = o.mask &^ (o.mask >> 1)
	switch {
	case o.word == nil:
		o.Word = throughWide
	case o.Flags.Has(ir.NNaN | ir.NInf):
		o.Word = withFastMath
	default:
		o.Word = o.word
	}
	return true
}

func throughWide(o *Op, x, y, z uint64) (uint64, Status) {
	r, status := o.wide(o, num.FromUint(o.In[0], x), num.FromUint(o.In[1], y), num.FromUint(o.In[2], z))
	return r.Uint64(), status
}

// Eval computes the result at any width.
func (o *Op) Eval(x *[3]num.Int) (num.Int, Status) {
	if o.Word == nil && o.Floats > 0 {
		return o.onFloats(o.wide, x)
	} else if o.Word == nil {
		return o.wide(o, x[0], x[1], x[2])
	}
	r, status := o.Word(o, x[0].Uint64(), x[1].Uint64(), x[2].Uint64())
	return num.FromUint(o.Out, r), status
}

// HasOther reports whether the operation may allow a second result.
func (o *Op) HasOther() bool { return o.other != nil || o.EitherZero }

// Other computes the second result that is allowed, which is often the first again.
func (o *Op) Other(x, y, z uint64) (uint64, Status) {
	switch usual, status := o.Word(o, x, y, z); {
	case o.EitherZero && o.From.Class(x)|o.From.Class(y) == ir.AnyZero:
		return usual ^ o.sign, status
	case o.other == nil:
		return usual, status
	}
	return o.fastMath(o.other, x, y, z)
}

// EvalOther is Other at any width.
func (o *Op) EvalOther(x *[3]num.Int) (num.Int, Status) {
	if o.Word == nil {
		switch usual, status := o.Eval(x); {
		case o.EitherZero && o.Reads.Class(x[0])|o.Reads.Class(x[1]) == ir.AnyZero:
			return o.Gives.Neg(usual), status
		case o.other == nil:
			return usual, status
		}
		return o.onFloats(o.otherWide, x)
	}
	r, status := o.Other(x[0].Uint64(), x[1].Uint64(), x[2].Uint64())
	return num.FromUint(o.Out, r), status
}

// Is reports whether the operation has any of the traits.
func (o *Op) Is(t Traits) bool { return o.Traits&t != 0 }

// MayPoison reports whether some defined operands give poison.
func (o *Op) MayPoison() bool {
	return o.Is(Partial) || o.Flags.Has(ir.PoisonFlags) || o.Imm != 0 && o.Floats == 0
}

// Approximate reports whether the result is only an example of what may come out.
func (o *Op) Approximate() bool {
	return o.Is(Inexact) || o.Is(Math) && o.Gives != 0 && o.Flags.Has(ir.Reassoc|ir.ARcp|ir.Contract|ir.AFn)
}

// signed reads a word as wide as the first operand.
func (o *Op) signed(x uint64) int64 { return int64(x^o.sign) - int64(o.sign) }

func poisonIf(bad bool) Status {
	if bad {
		return Poison
	}
	return OK
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
