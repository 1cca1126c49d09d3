package verify

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

func (b *body) phi(in *ir.Instr) {
	b.require(in.Prev() == nil || in.Prev().Op == ir.Phi, "a phi stands after another kind of instruction")
	b.require(isData(in.Type()) || in.Type().Opaque, "a phi cannot have type %v", in.Type())
	type entry struct {
		edges int
		value ir.Value
	}
	entries := map[*ir.Block]entry{}
	edges := in.Parent().Edges()
	for _, edge := range edges {
		entries[edge.Parent()] = entry{edges: entries[edge.Parent()].edges + 1}
	}
	for i, from := range in.Incoming() {
		b.requireType(in.Arg(i), in.Type())
		e := entries[from]
		if e.edges == 0 {
			b.fail("the phi has an entry too many for %s", b.names().Value(from))
		}
		if e.value != nil && !ir.SameValue(e.value, in.Arg(i)) {
			b.fail("the phi has two values for %s", b.names().Value(from))
		}
		entries[from] = entry{e.edges - 1, in.Arg(i)}
	}
	for _, edge := range edges {
		if entries[edge.Parent()].edges > 0 {
			b.fail("the phi lacks an entry for %s", b.names().Value(edge.Parent()))
		}
	}
}

func (b *body) terminator(in *ir.Instr) {
	b.require(in.Type().IsVoid(), "a %v has no result", in.Op)
	switch in.Op {
	case ir.Ret:
		returned := ir.Void
		if len(in.Args()) > 0 {
			returned = in.Arg(0).Type()
		}
		b.require(returned == b.f.Result(), "the function returns %v", b.f.Result())
	case ir.Br:
		if len(in.Args()) > 0 {
			b.requireType(in.Arg(0), ir.I1)
		}
	case ir.Switch:
		b.cases(in)
	case ir.IndirectBr:
		b.require(in.Arg(0).Type().IsPointer(), "indirectbr needs a pointer")
	case ir.Resume:
		b.require(b.f.Personality != nil, "resume needs a function with a personality")
	case ir.CatchRet:
		b.require(isOp(in.Arg(0), ir.CatchPad), "catchret needs a catchpad")
	case ir.CleanupRet:
		b.require(isOp(in.Arg(0), ir.CleanupPad), "cleanupret needs a cleanuppad")
	}
}

func isOp(v ir.Value, op ir.Opcode) bool {
	in, ok := v.(*ir.Instr)
	return ok && in.Op == op
}

func (b *body) cases(in *ir.Instr) {
	t := in.Arg(0).Type()
	b.require(t.IsInt(), "a switch needs an integer")
	values := make([]num.Int, len(in.Args())-1)
	for i, c := range in.Args()[1:] {
		b.requireType(c, t)
		var isNumber bool
		values[i], isNumber = ir.BitsOf(c)
		b.require(isNumber, "a case must be a number")
	}
	slices.SortFunc(values, num.Int.UCmp)
	b.require(len(slices.CompactFunc(values, num.Int.Eq)) == len(values), "two cases are equal")
}

// successors checks that exceptions arrive at pads, and nothing else does.
func (b *body) successors(in *ir.Instr) {
	for i, succ := range in.Succs() {
		first := succ.FirstNonPhi().Op
		isLast := i == len(in.Succs())-1
		switch {
		case in.Op == ir.CatchSwitch && (!isLast || in.Flags.Has(ir.UnwindsToCaller)):
			b.require(first == ir.CatchPad, "a handler must start with a catchpad")
		case in.Op == ir.CatchSwitch, in.Op == ir.CleanupRet, in.Op == ir.Invoke && isLast:
			b.require(first.IsPad() && first != ir.CatchPad && (first != ir.LandingPad || in.Op == ir.Invoke),
				"the block that it unwinds to must start with a pad of the right kind")
		default:
			b.require(!first.IsPad(), "only an exception can lead to a block that starts with %v", first)
		}
	}
}

func (b *body) pad(in *ir.Instr) {
	b.require(b.f.Personality != nil, "%v needs a function with a personality", in.Op)
	b.require(in.Parent().FirstNonPhi() == in && in.Parent() != b.f.Entry(), "%v must start a block other than the entry", in.Op)
	switch in.Op {
	case ir.LandingPad:
		b.require(len(in.Args()) > 0 || in.Flags.Has(ir.Cleanup), "a landingpad needs a clause or cleanup")
		b.require(!in.Type().IsVoid(), "a landingpad has a result")
	case ir.CatchPad:
		b.require(isOp(in.Arg(0), ir.CatchSwitch), "a catchpad must be within a catchswitch")
	default:
		parent := in.Arg(0)
		b.require(ir.IsConstant(parent) || isOp(parent, ir.CatchPad) || isOp(parent, ir.CleanupPad),
			"%v must be within a pad, or none", in.Op)
	}
}
