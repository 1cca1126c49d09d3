package mutate

import (
	"slices"

	"github.com/irrefute/irrefute/internal/edit"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/verify"
)

// Shrink makes n cuts in f, which has a module to itself, and reports whether the result is valid. Unlike a reducer's
// cuts, they bring in no constant and no poison, so that what is left is as good a program to mutate.
func (m *Mutator) Shrink(f *ir.Function, n int) bool {
	m.f = f
	for range n {
		in := m.instruction(func(in *ir.Instr) bool { return isEffect(in) || isChoice(in) || isComputation(in) })
		switch {
		case in == nil:
		case isEffect(in):
			in.Erase()
		case isChoice(in):
			edit.KeepEdge(in, m.Rand.IntN(len(in.Succs())))
		default:
			m.skip(in)
		}
		for _, g := range f.Module().Functions {
			tidy(g)
		}
	}
	for _, p := range slices.Clone(f.Params) {
		if len(p.Uses()) == 0 {
			edit.RemoveParam(p)
		}
	}
	return verify.Module(f.Module()) == nil
}

func isEffect(in *ir.Instr) bool {
	return len(in.Uses()) == 0 && !in.Op.IsTerminator() && !in.Op.IsPad()
}

func isChoice(in *ir.Instr) bool {
	return (in.Op == ir.Br || in.Op == ir.Switch) && len(in.Succs()) > 1
}

func isComputation(in *ir.Instr) bool {
	return len(in.Uses()) > 0 && isNumeric(in.Type()) && in.Op != ir.Phi && !in.Op.IsTerminator()
}

// skip replaces a value by one of its operands, or by a parameter.
func (m *Mutator) skip(in *ir.Instr) {
	f := in.Parent().Parent()
	others := slices.DeleteFunc(slices.Clone(in.Args()), func(v ir.Value) bool { return v.Type() != in.Type() || ir.IsConstant(v) })
	for _, p := range f.Params {
		if p.Type() == in.Type() && (len(others) == 0 || len(p.Uses()) == 0) {
			others = append(others, p)
		}
	}
	switch {
	case m.mayAddParam(f) && (len(others) == 0 || m.oneIn(2)):
		edit.Replace(in, edit.AddParam(f, "", in.Type()))
	case len(others) > 0:
		edit.Replace(in, pick(m, others...))
	}
}

// tidy removes what is never run or never needed, and joins the blocks that need not be apart.
func tidy(f *ir.Function) {
	if f.IsDeclaration() {
		return
	}
	edit.Prune(f)
	for _, b := range f.Blocks {
		for merged := true; merged; {
			merged = edit.Merge(b)
		}
	}
	edit.Prune(f)
	needed := map[*ir.Instr]bool{}
	var need func(in *ir.Instr)
	need = func(in *ir.Instr) {
		needed[in] = true
		for _, arg := range in.Args() {
			if operand, ok := arg.(*ir.Instr); ok && !needed[operand] {
				need(operand)
			}
		}
	}
	for in := range f.Instrs() {
		if in.Type().IsVoid() || in.Op.IsTerminator() || in.Op.IsPad() || in.Atomic != nil || in.Op == ir.Call && !in.Intrinsic().IsPure() {
			need(in)
		}
	}
	for _, in := range slices.Collect(f.Instrs()) {
		if !needed[in] {
			edit.Replace(in, ir.Poison(in.Type()))
		}
	}
}
