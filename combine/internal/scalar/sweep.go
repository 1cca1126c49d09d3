package scalar

import (
	"slices"

	"github.com/irrefute/irrefute/combine/internal/cfg"
	"github.com/irrefute/irrefute/combine/internal/fold"
	"github.com/irrefute/irrefute/combine/internal/instr"
	"github.com/irrefute/irrefute/ir"
)

// window is how many instructions Sweep looks past, so that its cost is linear.
const window = 24

// Sweep clears away what hides a fold from the rewrite rules, which cannot speak
// of memory, aggregates or branches, nor of two instructions being the same. It
// reports whether it changed anything, and leaves dead instructions behind.
func Sweep(f *ir.Function) bool {
	s := sweep{layout: f.Module().Layout}
	for _, b := range s.emptyDeadBlocks(f) {
		for _, in := range slices.Collect(b.Instrs()) {
			if in.Parent() != nil {
				s.visit(in)
			}
		}
	}
	return s.changed
}

type sweep struct {
	layout  *ir.Layout
	changed bool
}

func (s *sweep) set(in *ir.Instr, i int, v ir.Value) {
	if !ir.SameValue(in.Arg(i), v) {
		in.SetArg(i, v)
		s.changed = true
	}
}

func (s *sweep) replace(in *ir.Instr, with ir.Value) {
	if with != nil {
		instr.Replace(in, with)
		s.changed = true
	}
}

func (s *sweep) visit(in *ir.Instr) {
	if instr.IsArithmetic(in) && cfg.SolePred(in.Parent()) != nil {
		s.useBranches(in)
	}
	if (in.Op.IsBinary() || in.Op == ir.ICmp || in.Op == ir.FCmp) && slices.ContainsFunc(in.Args(), isPoison) {
		s.replace(in, ir.Poison(in.Type()))
		return
	}
	switch in.Op {
	case ir.And, ir.Or:
		// Under disjoint, one operand counts even where the other is true.
		for side := 0; side < 2 && in.Flags == 0; side++ {
			s.useCondition(in.Arg(side), in.Op == ir.And, in, 1-side, addsNoPoison)
		}
		s.mergeWithTwin(in)
	case ir.GetElementPtr:
		s.widenIndices(in)
		s.mergeWithTwin(in)
	case ir.Alloca:
		s.dropIfNeverRead(in)
	case ir.Load:
		s.visitLoad(in)
	case ir.Store:
		s.visitStore(in)
	case ir.ExtractValue:
		s.replace(in, extracted(in))
	case ir.InsertValue:
		if old, ok := in.Arg(0).(*ir.Instr); ok && old.Op == ir.InsertValue && slices.Equal(old.Indices, in.Indices) {
			s.set(in, 0, old.Arg(0))
		}
	case ir.ShuffleVector:
		for side := range 2 {
			if n := in.Arg(0).Type().Len; !slices.ContainsFunc(in.Indices, func(from int) bool { return from != ir.PoisonLane && from/n == side }) {
				s.set(in, side, ir.Poison(in.Arg(0).Type()))
			}
		}
	case ir.Switch:
		s.narrowSwitch(in)
	case ir.Select:
		s.useCondition(in.Arg(0), true, in, 1, takesAnyOperands)
		s.useCondition(in.Arg(0), false, in, 2, takesAnyOperands)
	case ir.ICmp:
		if k := cfg.Decided(in, in.Parent()); k != nil {
			s.replace(in, k)
			return
		}
		s.mergeWithTwin(in)
	default:
		s.mergeWithTwin(in)
	}
}

func isPoison(v ir.Value) bool { c, ok := v.(*ir.Const); return ok && c.Kind == ir.PoisonConst }

// widenIndices spells out the extension of an index that was cut from a whole one, for the rules to cancel.
func (s *sweep) widenIndices(gep *ir.Instr) {
	whole := ir.Int(s.layout.IndexBits(gep.Type().Scalar().AddrSpace))
	for i := 1; i < len(gep.Args()); i++ {
		cut, ok := gep.Arg(i).(*ir.Instr)
		for left := 2; ok && left > 0 && cut.Op >= ir.And && cut.Op <= ir.Xor && len(cut.Uses()) == 1 && ir.IsConstant(cut.Arg(1)); left-- {
			cut, ok = cut.Arg(0).(*ir.Instr)
		}
		if ok && cut != gep.Arg(i) && cut.Op == ir.Trunc && cut.Arg(0).Type() == whole && len(cut.Uses()) == 1 {
			wide := ir.Before(gep).Cast(ir.SExt, gep.Arg(i), whole)
			locate(wide, gep)
			s.set(gep, i, wide)
		}
	}
}

// narrowSwitch looks through an extension that every case is the result of.
func (s *sweep) narrowSwitch(in *ir.Instr) {
	wide, ok := in.Arg(0).(*ir.Instr)
	if !ok || wide.Op != ir.ZExt && wide.Op != ir.SExt {
		return
	}
	f, args := in.Parent().Parent(), []ir.Value{wide.Arg(0)}
	for _, v := range in.Args()[1:] {
		narrow := fold.Cast(f, ir.Trunc, v.(*ir.Const), args[0].Type())
		if args = append(args, narrow); !ir.SameValue(fold.Cast(f, wide.Op, narrow, v.Type()), v) {
			return
		}
	}
	for i, v := range args {
		s.set(in, i, v)
	}
}

// taken returns the successors that a terminator can go to.
func taken(term *ir.Instr) []*ir.Block {
	succs := term.Succs()
	if !cfg.IsCondBr(term) && term.Op != ir.Switch {
		return succs
	}
	cond, known := ir.BitsOf(term.Arg(0))
	switch {
	case !known:
		return succs
	case term.Op == ir.Br && cond.IsZero():
		return succs[1:]
	case term.Op == ir.Switch:
		i := 1 + slices.IndexFunc(term.Args()[1:], func(v ir.Value) bool { return ir.SameValue(v, term.Arg(0)) })
		return succs[i : i+1]
	}
	return succs[:1]
}

// emptyDeadBlocks returns the others, each after one of its predecessors.
func (s *sweep) emptyDeadBlocks(f *ir.Function) []*ir.Block {
	live, order := map[*ir.Block]bool{f.Entry(): true}, []*ir.Block{f.Entry()}
	cut := false
	for i := 0; i < len(order); i++ {
		succs := taken(order[i].Last())
		cut = cut || len(succs) < len(order[i].Succs())
		for _, b := range succs {
			if !live[b] {
				live[b], order = true, append(order, b)
			}
		}
	}
	if !cut {
		return order
	}
	for _, b := range f.Blocks {
		for in := range b.Instrs() {
			switch {
			case live[b] && in.Op == ir.Phi:
				s.ignoreDeadEdges(in, live)
			case !live[b] && in.Op == ir.Store:
				in.Erase()
				s.changed = true
			case !live[b] && instr.IsArithmetic(in):
				s.replace(in, ir.Poison(in.Type()))
			}
		}
	}
	return order
}

// ignoreDeadEdges gives them a constant that comes in on a live edge, or else poison.
func (s *sweep) ignoreDeadEdges(phi *ir.Instr, live map[*ir.Block]bool) {
	if len(phi.Args()) > window {
		return
	}
	var dead []int
	var filler ir.Value = ir.Poison(phi.Type())
	for i, from := range phi.Incoming() {
		_, isParam := phi.Arg(i).(*ir.Param)
		if !live[from] || !slices.Contains(taken(from.Last()), phi.Parent()) {
			dead = append(dead, i)
		} else if isParam || ir.IsConstant(phi.Arg(i)) {
			filler = phi.Arg(i)
		}
	}
	for _, i := range dead {
		s.set(phi, i, filler)
	}
}

// implied returns a value and the constant that it is, if a condition has the given outcome. It may return nil.
func implied(cond ir.Value, holds bool) (v, constant ir.Value) {
	test, ok := cond.(*ir.Instr)
	if !ok || test.Op != ir.ICmp || test.Pred != map[bool]ir.Predicate{true: ir.EQ, false: ir.NE}[holds] || !test.Arg(0).Type().IsInt() {
		return nil, nil
	}
	if _, known := ir.BitsOf(test.Arg(1)); !known {
		return nil, nil
	}
	return test.Arg(0), test.Arg(1)
}

// useBranches puts in the constants that operands must be for the block to run.
func (s *sweep) useBranches(in *ir.Instr) {
	var equal, constant ir.Value
	if branch := cfg.SolePred(in.Parent()).Last(); cfg.IsCondBr(branch) {
		equal, constant = implied(branch.Arg(0), branch.Succs()[0] == in.Parent())
	}
	for i, arg := range in.Args() {
		if !arg.Type().IsInt() || ir.IsConstant(arg) {
			continue
		}
		if k := cfg.Decided(arg, in.Parent()); k != nil {
			s.set(in, i, k)
		} else if arg == equal {
			s.set(in, i, constant)
		}
	}
}

// useCondition does the same for an operand that only counts where a condition
// has one outcome, and for those of its instructions that are safe to change.
func (s *sweep) useCondition(cond ir.Value, holds bool, root *ir.Instr, operand int, safe func(*ir.Instr) bool) {
	const deepest = 4
	if cond.Type() != ir.I1 || ir.IsConstant(cond) {
		return
	}
	equal, constant := implied(cond, holds)
	var descend func(user *ir.Instr, i, depth int)
	descend = func(user *ir.Instr, i, depth int) {
		in, isInstr := user.Arg(i).(*ir.Instr)
		switch {
		case user.Arg(i) == cond:
			s.set(user, i, ir.ConstBool(holds))
		case user.Arg(i) == equal && !ir.IsConstant(equal):
			s.set(user, i, constant)
		case isInstr && depth < deepest && in.Parent() == root.Parent() && len(in.Uses()) == 1 && len(in.DebugUses()) == 0 && safe(in):
			for j := range in.Args() {
				descend(in, j, depth+1)
			}
		}
	}
	descend(root, operand, 0)
}

// addsNoPoison reports whether in is poison exactly where an operand is.
func addsNoPoison(in *ir.Instr) bool {
	return in.Flags == 0 && slices.Contains([]ir.Opcode{ir.ICmp, ir.Trunc, ir.ZExt, ir.SExt, ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor}, in.Op)
}

// takesAnyOperands reports whether in does nothing worse than give poison, whatever it is given.
func takesAnyOperands(in *ir.Instr) bool {
	return instr.Speculatable(in) && in.Op != ir.Freeze && (in.Call == nil || len(in.Call.RetAttrs)+len(slices.Concat(in.Call.ArgAttrs...)) == 0 && in.Metadata == nil)
}

func (s *sweep) mergeWithTwin(in *ir.Instr) {
	if !instr.IsArithmetic(in) || len(in.Args()) == 0 {
		return
	}
	if first, ok := in.Arg(0).(ir.Local); !ok || len(first.Uses()) < 2 {
		return
	}
	for earlier, left := in.Prev(), window; earlier != nil && left > 0; earlier, left = earlier.Prev(), left-1 {
		if earlier.Op == in.Op && earlier.Arg(0) == in.Arg(0) && instr.Twins(earlier, in) {
			instr.Absorb(earlier, in)
			s.replace(in, earlier)
			return
		}
	}
}

// extracted returns what an extractvalue gives, if that can be had without it, or nil.
func extracted(in *ir.Instr) ir.Value {
	from := in.Arg(0)
	for range window {
		switch v := from.(type) {
		case *ir.Const:
			if len(in.Indices) > 1 {
				return nil
			}
			return v.Member(in.Indices[0])
		case *ir.Instr:
			switch {
			case v.Op == ir.Call:
				return plainResult(v, in)
			case v.Op != ir.InsertValue:
				return nil
			case slices.Equal(v.Indices, in.Indices):
				return v.Arg(1)
			case v.Indices[0] == in.Indices[0]:
				return nil
			}
			from = v.Arg(0)
		}
	}
	return nil
}

// plainResult makes the sum, difference or product of an overflow check whose flag is never read.
func plainResult(call, extract *ir.Instr) ir.Value {
	id := call.Intrinsic()
	if id < ir.SAddOverflow || id > ir.UMulOverflow || len(call.Uses()) > 1 || extract.Arg(0) != call || extract.Indices[0] != 0 {
		return nil
	}
	in := ir.Before(extract).Binary([]ir.Opcode{ir.Add, ir.Sub, ir.Mul}[(id-ir.SAddOverflow)/2], call.Arg(0), call.Arg(1))
	standIn(in, extract)
	return in
}

// standIn gives a new instruction the name and source location of an old one.
func standIn(in, old *ir.Instr) {
	in.Name = old.Name
	locate(in, old)
}

func locate(in, near *ir.Instr) {
	if location := near.Metadata.Find(ir.MetaDebug); location != nil {
		in.Metadata = in.Metadata.With(ir.MetaDebug, location)
	}
}
