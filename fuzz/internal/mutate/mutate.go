// Package mutate changes a program in small ways that are likely to leave a
// fold's pattern nearly, but not quite, as its author imagined it.
//
// A mutant means something else than its parent, and may be invalid: Function
// verifies it, and reports that.
package mutate

import (
	"math/rand/v2"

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

	f *ir.Function
}

// A mutation reports whether it found something to change.
type mutation struct {
	weight int
	apply  func(*Mutator) bool
}

var mutations = []mutation{
	{14, (*Mutator).rescaleInteger},
	{5, (*Mutator).rescaleFloat},
	{5, (*Mutator).vectorize},
	{2, (*Mutator).relane},
	{12, (*Mutator).toggleFlag},
	{8, (*Mutator).changePredicate},
	{8, (*Mutator).changeOperation},
	{16, (*Mutator).changeConstant},
	{8, (*Mutator).changeLane},
	{3, (*Mutator).changeMask},
	{5, (*Mutator).swapOperands},
	{6, (*Mutator).replaceOperand},
	{4, (*Mutator).wrapOperand},
	{2, (*Mutator).respellLogic},
	{4, (*Mutator).addUse},
	{1, (*Mutator).dropUse},
	{1, (*Mutator).toggleAttribute},
	{5, (*Mutator).splice},
	{2, (*Mutator).guard},
	{1, (*Mutator).iterate},
	{3, (*Mutator).sink},
	{2, (*Mutator).abandon},
	{3, (*Mutator).twin},
	{4, (*Mutator).changeAccess},
	{2, (*Mutator).promise},
	{2, (*Mutator).demote},
}

// Function makes n changes to f, which has a module to itself, and reports
// whether the result is valid.
func (m *Mutator) Function(f *ir.Function, n int) bool {
	m.f = f
	// A program that is valid under one data layout need not be under another.
	if verify.Module(f.Module()) != nil {
		return false
	}
	total := 0
	for _, mu := range mutations {
		total += mu.weight
	}
	for tries := 8 * n; n > 0 && tries > 0; tries-- {
		x, i := m.Rand.IntN(total), 0
		for ; x >= mutations[i].weight; i++ {
			x -= mutations[i].weight
		}
		if !mutations[i].apply(m) {
			continue
		}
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
