package mutate

import (
	"slices"
	"strconv"

	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/internal/edit"
	"github.com/irrefute/irrefute/ir"
)

// usedParam returns a parameter of the function to test that suits and has a use, or nil.
func (m *Mutator) usedParam(suits func(*ir.Type) bool) *ir.Param {
	params := slices.DeleteFunc(slices.Clone(m.f.Params), func(p *ir.Param) bool { return len(p.Uses()) == 0 || !suits(p.Type()) })
	if len(params) == 0 {
		return nil
	}
	return pick(m, params...)
}

func isStraight(f *ir.Function) bool {
	return len(f.Blocks) == 1 && f.Entry().Last().Op == ir.Ret && isNumeric(f.Result()) && len(edit.Callers(f)) == 0
}

// splice computes one of the parameters with the body of another program, so
// that one fold's result meets another's pattern.
func (m *Mutator) splice() bool {
	if m.Donor == nil {
		return false
	}
	donor := m.Donor()
	if donor == nil || !isStraight(donor) || len(donor.Module().Types) > 0 {
		return false
	}
	given := donor.Result()
	p := m.usedParam(func(t *ir.Type) bool {
		return t == given || t.Scalar().IsInt() && given.Scalar().IsInt() && given.Scalar() != ir.I1 && t == given.WithScalar(t.Scalar())
	})
	if p == nil {
		return false
	}
	if p.Type() != given {
		edit.Rescale(donor.Module(), given.Scalar(), p.Type().Scalar(), true)
	}
	module := m.f.Module()
	suffix := ".donor" + strconv.Itoa(m.f.Size())
	if slices.ContainsFunc(slices.Collect(donor.Module().Symbols()), func(s ir.Symbol) bool { return module.Lookup(s.Info().Name+suffix) != nil }) {
		return false
	}
	module.Include(donor.Module(), suffix, func(_, _ ir.Symbol) bool { return false })
	m.inline(module.Function(donor.Name+suffix), p)
	return true
}

// inline moves a straight function to the start of the one to test, where its result replaces p.
func (m *Mutator) inline(donor *ir.Function, p *ir.Param) {
	uses, start, ret := slices.Clone(p.Uses()), m.f.Entry().First(), donor.Entry().Last()
	for _, own := range donor.Params {
		t := own.Type()
		switch same := earlier(start, t); {
		case len(own.Uses()) == 0:
		case t == p.Type() && len(p.Uses()) == len(uses):
			own.ReplaceUses(p)
		case m.mayAddParam(m.f) && (same == nil || m.oneIn(2)):
			own.ReplaceUses(edit.AddParam(m.f, "", t))
		case same != nil:
			own.ReplaceUses(pick(m, same...))
		default:
			own.ReplaceUses(ir.Zero(t))
		}
	}
	for _, use := range uses {
		use.User.SetArg(use.Index, ret.Arg(0))
	}
	ret.Erase()
	for in := range donor.Instrs() {
		in.Name = ""
		m.f.Entry().Insert(in, start)
	}
	m.f.Module().Remove(func(s ir.Symbol) bool { return s == ir.Symbol(donor) })
}

// prepend gives the function a new, empty entry block.
func prepend(f *ir.Function) *ir.Builder {
	f.Blocks = slices.Insert(f.Blocks, 0, f.NewBlock(""))
	return ir.AtEnd(f.Entry())
}

// guard runs the function only under a condition, from which analyses can learn.
func (m *Mutator) guard() bool {
	p := m.usedParam(func(t *ir.Type) bool { return t.IsInt() || t.IsFloat() })
	if p == nil || !m.has(gen.Branches) || m.f.Entry().First().Op == ir.Alloca {
		return false
	}
	body, b := m.f.Entry(), prepend(m.f)
	op := ir.ICmp
	if p.Type().IsFloat() {
		op = ir.FCmp
	}
	others := append(earlier(body.First(), p.Type()), m.constant(p.Type()), m.constant(p.Type()))
	skip := m.f.AddBlock("")
	b.CondBr(b.Cmp(pick(m, slices.Collect(ir.Predicates(op))...), p, pick(m, others...)), body, skip)
	if m.f.Result().IsVoid() {
		ir.AtEnd(skip).Ret(nil)
	} else {
		ir.AtEnd(skip).Ret(ir.Zero(m.f.Result()))
	}
	return true
}

// iterate makes a straight function the body of a short loop that feeds its result back.
func (m *Mutator) iterate() bool {
	p := m.usedParam(func(t *ir.Type) bool { return t == m.f.Result() })
	if p == nil || !m.has(gen.Loops) || !isStraight(m.f) || m.f.Entry().First().Op == ir.Alloca {
		return false
	}
	body := m.f.Entry()
	prepend(m.f).Br(body)
	top, ret, exit := ir.Before(body.First()), body.Last(), m.f.AddBlock("")
	carried, count := top.Phi(p.Type()), top.Phi(ir.I8)
	p.ReplaceUses(carried)
	exit.Append(ret)
	b := ir.AtEnd(body)
	next := b.Binary(ir.Add, count, ir.ConstInt(ir.I8, 1))
	b.CondBr(b.Cmp(ir.ULT, next, ir.ConstInt(ir.I8, pick[int64](m, 2, 3, 5))), body, exit)
	carried.AddIncoming(p, m.f.Entry())
	carried.AddIncoming(ret.Arg(0), body)
	count.AddIncoming(ir.Zero(ir.I8), m.f.Entry())
	count.AddIncoming(next, body)
	return true
}

// sink computes a value only under a condition, and merges it with another in a phi.
func (m *Mutator) sink() bool {
	in := m.instruction(func(in *ir.Instr) bool {
		return in.Parent().Parent() == m.f && isNumeric(in.Type()) && len(in.Uses()) > 0 && in.Op != ir.Phi && !in.Op.IsTerminator()
	})
	if in == nil || !m.has(gen.Branches) {
		return false
	}
	conditions := earlier(in, ir.I1)
	if m.mayAddParam(m.f) && (conditions == nil || m.oneIn(2)) {
		conditions = []ir.Value{edit.AddParam(m.f, "", ir.I1)}
	}
	if conditions == nil {
		return false
	}
	otherwise := pick(m, append(earlier(in, in.Type()), m.constant(in.Type()), m.constant(in.Type()))...)
	head, join := in.Parent(), edit.Split(in.Next())
	arm := edit.Split(in)
	head.Last().Erase()
	ir.AtEnd(head).CondBr(pick(m, conditions...), arm, join)
	phi := ir.Before(join.First()).Phi(in.Type())
	in.ReplaceUses(phi)
	phi.AddIncoming(in, arm)
	phi.AddIncoming(otherwise, head)
	return true
}
