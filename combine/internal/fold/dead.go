package fold

import "github.com/irrefute/irrefute/ir"

// Dead reports whether an instruction has no use and no effect. That it might
// have undefined behaviour does not keep it.
func Dead(in *ir.Instr) bool { return len(in.Uses()) == 0 && Removable(in) }

// Removable reports whether an instruction would be dead if it had no use.
func Removable(in *ir.Instr) bool {
	switch in.Op {
	case ir.Store, ir.Fence, ir.CmpXchg, ir.AtomicRMW, ir.VAArg:
		return false
	case ir.Load:
		return !in.Flags.Has(ir.Volatile) && (in.Atomic == nil || in.Atomic.Ordering <= ir.Unordered)
	case ir.Call:
		return removableCall(in)
	}
	return !in.Op.IsTerminator() && !in.Op.IsPad()
}

func removableCall(in *ir.Instr) bool {
	id := in.Intrinsic()
	switch {
	case len(in.Call.Bundles) > 0:
		return false
	case id == ir.Assume:
		holds, ok := ir.BitsOf(in.Arg(0))
		return ok && holds.IsOne()
	case id != ir.NoIntrinsic:
		return id.IsPure()
	}
	var declared ir.Attrs
	if callee := in.CalledFunction(); callee != nil {
		declared = callee.Attrs
	}
	if asm, ok := in.Callee().(*ir.InlineAsm); ok && asm.SideEffect {
		return false
	}
	has := func(kind ir.AttrKind) bool { return in.Call.Attrs.Has(kind) || declared.Has(kind) }
	return has(ir.AttrNoUnwind) && has(ir.AttrWillReturn) &&
		in.Call.Attrs.Effects().Intersect(declared.Effects()).Any()&ir.Write == 0
}
