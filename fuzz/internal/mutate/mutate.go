// Package mutate changes a program in small ways that are likely to leave a
// fold's pattern nearly, but not quite, as its author imagined it.
//
// A mutant means something else than its parent, and may be invalid: Function
// verifies it, and reports that.
package mutate

import (
	"math/rand/v2"
	"slices"

	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/verify"
)

// Mutator changes programs in the latest release's form.
type Mutator struct {
	Rand *rand.Rand
	// Settings say what a mutation may bring in.
	Settings gen.Settings
	// Donor, unless nil, returns a new copy of some program to splice in.
	Donor func() *ir.Function
	// Odds, unless nil, has those of each of the Kinds, in the place of their own.
	Odds []float64
	// Made has the kinds of the changes that Function last made, by index.
	Made []int

	f *ir.Function
}

// Kind is a kind of change.
type Kind struct {
	Name string
	Odds float64
	// apply reports whether it found something to change.
	apply func(*Mutator) bool
}

// Kinds returns all that there are.
func Kinds() []Kind { return slices.Clone(kinds) }

var kinds = []Kind{
	{"rescale-integer", 14, (*Mutator).rescaleInteger},
	{"rescale-float", 5, (*Mutator).rescaleFloat},
	{"vectorize", 5, (*Mutator).vectorize},
	{"relane", 2, (*Mutator).relane},
	{"toggle-flag", 12, (*Mutator).toggleFlag},
	{"change-predicate", 8, (*Mutator).changePredicate},
	{"change-operation", 8, (*Mutator).changeOperation},
	{"change-constant", 16, (*Mutator).changeConstant},
	{"change-lane", 8, (*Mutator).changeLane},
	{"change-mask", 3, (*Mutator).changeMask},
	{"swap-operands", 5, (*Mutator).swapOperands},
	{"replace-operand", 6, (*Mutator).replaceOperand},
	{"wrap-operand", 4, (*Mutator).wrapOperand},
	{"respell-logic", 2, (*Mutator).respellLogic},
	{"add-use", 4, (*Mutator).addUse},
	{"drop-use", 1, (*Mutator).dropUse},
	{"toggle-attribute", 1, (*Mutator).toggleAttribute},
	{"splice", 5, (*Mutator).splice},
	{"guard", 2, (*Mutator).guard},
	{"iterate", 1, (*Mutator).iterate},
	{"sink", 3, (*Mutator).sink},
	{"abandon", 2, (*Mutator).abandon},
	{"twin", 3, (*Mutator).twin},
	{"change-access", 4, (*Mutator).changeAccess},
	{"promise", 2, (*Mutator).promise},
	{"claim-apart", 2, (*Mutator).claimApart},
	{"claim-types", 2, (*Mutator).claimTypes},
	{"demote", 2, (*Mutator).demote},
}

// Function makes n changes to f, which has a module to itself, and reports
// whether the result is valid.
func (m *Mutator) Function(f *ir.Function, n int) bool {
	m.f, m.Made = f, nil
	// A program that is valid under one data layout need not be under another.
	if verify.Module(f.Module()) != nil {
		return false
	}
	if m.Odds == nil {
		for _, kind := range kinds {
			m.Odds = append(m.Odds, kind.Odds)
		}
	}
	total := 0.0
	for _, odds := range m.Odds {
		total += odds
	}
	for tries := 8 * n; n > 0 && tries > 0; tries-- {
		x, i := m.Rand.Float64()*total, 0
		for ; i < len(kinds)-1 && x >= m.Odds[i]; i++ {
			x -= m.Odds[i]
		}
		if !kinds[i].apply(m) {
			continue
		}
		m.Made = append(m.Made, i)
		// The next mutation may count on a valid program.
		if n--; verify.Module(f.Module()) != nil {
			return false
		}
	}
	return true
}

func (m *Mutator) has(f gen.Features) bool { return m.Settings.Features.Has(f) }
func (m *Mutator) oneIn(n int) bool        { return m.Rand.IntN(n) == 0 }

func pick[T any](m *Mutator, options ...T) T { return options[m.Rand.IntN(len(options))] }

// instruction returns one, of any function in the program, that suits; or nil.
func (m *Mutator) instruction(suits func(*ir.Instr) bool) (chosen *ir.Instr) {
	n := 0
	for _, f := range m.f.Module().Functions {
		for in := range f.Instrs() {
			if suits(in) {
				if n++; m.oneIn(n) {
					chosen = in
				}
			}
		}
	}
	return chosen
}

// operand returns an operand that suits and may be replaced. The user is nil if there is none.
func (m *Mutator) operand(suits func(ir.Value) bool) (chosen ir.Use) {
	n := 0
	m.instruction(func(in *ir.Instr) bool {
		for i, arg := range in.Args() {
			if isNumeric(arg.Type()) && isFree(in, i) && suits(arg) {
				if n++; m.oneIn(n) {
					chosen = ir.Use{User: in, Index: i}
				}
			}
		}
		return false
	})
	return chosen
}

// isFree reports whether operand i could be any value of its type, without
// making the instruction invalid or, most likely, undefined.
func isFree(in *ir.Instr, i int) bool {
	switch in.Op {
	case ir.Switch:
		return i == 0
	case ir.GetElementPtr, ir.Alloca:
		return false
	}
	id := in.Intrinsic()
	return id == ir.NoIntrinsic || id.IsPure() && !id.IsImmediate(i)
}

func isNumeric(t *ir.Type) bool { return t.Scalar().IsInt() || t.Scalar().IsFloat() }

func isFixedVector(t *ir.Type) bool { return t.IsVector() && !t.Scalable }

// fresh returns a name that the module does not have.
func fresh(m *ir.Module, name string) string {
	for m.Lookup(name) != nil {
		name += "x"
	}
	return name
}
