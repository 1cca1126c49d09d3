package meaning

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
)

// UndefIsImmaterial reports whether a target that refines the source on all
// inputs without undef is sure to do so on those with it too.
//
// That is so if no undef can come in. It is also so if the target reads each
// undef just once, and never minds that it is undef: each of its runs is then
// one on plain arguments, which the source can pick too, unless it froze them.
func UndefIsImmaterial(source, target *ir.Function) bool {
	if len(source.Params) != len(target.Params) || !isSealed(source) || !isSealed(target) {
		return false
	}
	var open []ir.Local
	for i, p := range source.Params {
		if !p.Attrs.Has(ir.AttrNoUndef) {
			if target.Params[i].Attrs.Has(ir.AttrNoUndef) || target.Params[i].Attrs.Has(ir.AttrReturned) || p.Type().Contains((*ir.Type).IsPointer) {
				return false
			}
			open = append(open, target.Params[i])
		}
	}
	returned, loops := false, mayLoop(target)
	for ; len(open) > 0; open = open[1:] {
		uses := open[0].Uses()
		switch {
		case len(uses) == 0:
		case len(uses) > 1 || loops:
			return false
		case uses[0].User.Op == ir.Ret:
			returned = true
		case !ReadsOnce(uses[0].User) && uses[0].User.Op != ir.Phi:
			return false
		case uses[0].User.Op != ir.Freeze:
			open = append(open, uses[0].User)
		}
	}
	return !returned || !target.RetAttrs.Has(ir.AttrNoUndef) && !someInstr(source, func(in *ir.Instr) bool { return in.Op == ir.Freeze })
}

// mayLoop reports whether some edge leads to a block that is not written later.
func mayLoop(f *ir.Function) bool {
	seen := map[*ir.Block]bool{}
	return slices.ContainsFunc(f.Blocks, func(b *ir.Block) bool {
		seen[b] = true
		return slices.ContainsFunc(b.Succs(), func(to *ir.Block) bool { return seen[to] })
	})
}

// isSealed reports whether all that f works on comes from its arguments.
func isSealed(f *ir.Function) bool {
	return !someInstr(f, func(in *ir.Instr) bool {
		if in.Call == nil {
			return in.Op == ir.Load || in.Op == ir.CmpXchg || in.Op == ir.AtomicRMW || in.Op == ir.VAArg
		}
		callee, id := in.CalledFunction(), in.Intrinsic()
		return callee == nil || callee.IsDeclaration() && !id.IsPure() && !id.IsDebug() && id != ir.Assume
	})
}

func someInstr(f *ir.Function, is func(*ir.Instr) bool) bool {
	for _, s := range ir.Reach(f) {
		if g, ok := s.(*ir.Function); ok {
			for in := range g.Instrs() {
				if is(in) {
					return true
				}
			}
		}
	}
	return false
}

// ReadsOnce reports whether in only computes a value, reads each lane of its
// operands at most once, and is no less defined if that is undef.
func ReadsOnce(in *ir.Instr) bool {
	switch in.Op {
	case ir.ICmp, ir.FCmp, ir.FNeg, ir.Select, ir.Freeze, ir.ExtractElement, ir.InsertElement, ir.ExtractValue, ir.InsertValue:
		return true
	case ir.ShuffleVector:
		lanes := slices.DeleteFunc(slices.Sorted(slices.Values(in.Indices)), func(i int) bool { return i == ir.PoisonLane })
		return !in.Type().Scalable && len(lanes) == len(slices.Compact(slices.Clone(lanes)))
	case ir.Call:
		defined := func(attrs ir.Attrs) bool { return attrs.Has(ir.AttrNoUndef) }
		return in.Intrinsic().IsPure() && !defined(in.Call.RetAttrs) && !slices.ContainsFunc(in.Call.ArgAttrs, defined) &&
			in.Metadata.Find(ir.MetaNoUndef) == nil
	default:
		return in.Op.IsBinary() || in.Op.IsCast()
	}
}
