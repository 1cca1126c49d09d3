// Package instr answers the questions that passes ask about one instruction:
// what it may do, whether it may be moved, copied or dropped, and whether it
// computes the same as another. Every answer errs on the side of leaving the
// instruction alone.
package instr

import (
	"slices"
	"strings"

	"github.com/irrefute/irrefute/ir"
)

// Attributes that only passes care about.
const (
	AttrCoroutine  ir.AttrKind = "presplitcoroutine" // not yet split into functions
	AttrSwiftError ir.AttrKind = "swifterror"        // may only be loaded, stored and passed on
)

// Has reports whether a call, or the function that it calls, has the attribute.
func Has(in *ir.Instr, kind ir.AttrKind) bool {
	if in.Call == nil {
		return false
	}
	callee := in.CalledFunction()
	return in.Call.Attrs.Has(kind) || callee != nil && callee.Attrs.Has(kind)
}

// ArgAttrs returns the attributes that a call and its callee put on argument i.
func ArgAttrs(call *ir.Instr, i int) ir.Attrs {
	if callee := call.CalledFunction(); callee != nil && i < len(callee.Params) {
		return slices.Concat(call.Call.Arg(i), callee.Params[i].Attrs)
	}
	return call.Call.Arg(i)
}

// Calls reports whether in calls an intrinsic whose name, after "llvm.",
// starts with one of the prefixes. It serves for those that are not modelled.
func Calls(in *ir.Instr, prefixes ...string) bool {
	callee := in.CalledFunction()
	if callee == nil {
		return false
	}
	name, ok := strings.CutPrefix(callee.Name, "llvm.")
	return ok && slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(name, p) })
}

// Memory returns what in may do to memory. Whatever orders other accesses, as
// a fence or a volatile load does, counts as reading and writing.
func Memory(in *ir.Instr) ir.Access {
	switch {
	case in.Op == ir.Load && IsPlain(in):
		return ir.Read
	case in.Op == ir.Store && IsPlain(in):
		return ir.Write
	case in.Op.IsCall():
		return callMemory(in)
	case IsArithmetic(in):
		return ir.NoAccess
	}
	switch in.Op {
	case ir.Phi, ir.Alloca, ir.Br, ir.Switch, ir.IndirectBr, ir.Ret, ir.Unreachable:
		return ir.NoAccess
	}
	return ir.ReadWrite
}

func callMemory(call *ir.Instr) ir.Access {
	if asm, ok := call.Callee().(*ir.InlineAsm); ok && asm.SideEffect || len(call.Call.Bundles) > 0 {
		return ir.ReadWrite
	}
	if IsArithmetic(call) {
		return ir.NoAccess
	}
	effects := call.Call.Attrs.Effects()
	if callee := call.CalledFunction(); callee != nil {
		effects = effects.Intersect(callee.Attrs.Effects())
	}
	access := effects.Any()
	for i := range call.CallArgs() {
		if ArgAttrs(call, i).Has(ir.AttrByVal) {
			access |= ir.Read // the copy is the caller's doing
		}
	}
	return access
}

// IsPlain reports whether a load or store is neither volatile nor atomic.
func IsPlain(in *ir.Instr) bool { return in.Atomic == nil && !in.Flags.Has(ir.Volatile) }

// IsArithmetic reports whether in only computes a value from its operands,
// though some operands may make it undefined.
func IsArithmetic(in *ir.Instr) bool {
	switch in.Op {
	case ir.FNeg, ir.ICmp, ir.FCmp, ir.Select, ir.Freeze, ir.GetElementPtr,
		ir.ExtractElement, ir.InsertElement, ir.ShuffleVector, ir.ExtractValue, ir.InsertValue:
		return true
	case ir.Call:
		return in.Intrinsic().IsPure() && len(in.Call.Bundles) == 0 && !Has(in, ir.AttrStrictFP) && !IsMustTail(in)
	}
	return in.Op.IsBinary() || in.Op.IsCast()
}

// MayUnwind reports whether a call may end in an exception.
func MayUnwind(call *ir.Instr) bool {
	if asm, ok := call.Callee().(*ir.InlineAsm); ok {
		return asm.Unwind
	}
	return call.Intrinsic() == ir.NoIntrinsic && !Has(call, ir.AttrNoUnwind)
}

// Continues reports whether execution that reaches in surely goes on to the
// next instruction, or is undefined.
func Continues(in *ir.Instr) bool {
	switch {
	case in.Op.IsTerminator() || in.Flags.Has(ir.Volatile):
		return false
	case in.Op != ir.Call || IsArithmetic(in) || IsLifetime(in):
		return true
	}
	return Has(in, ir.AttrWillReturn) && !MayUnwind(in)
}

// Removable reports whether in can be erased if nothing uses its result.
func Removable(in *ir.Instr) bool {
	if in.Op == ir.Call {
		switch id := in.Intrinsic(); {
		case id == ir.DoNothing || id == ir.StackSave:
			return true
		case id == ir.Assume:
			holds, known := ir.BitsOf(in.Arg(0))
			return known && holds.IsOne() && len(in.Call.Bundles) == 0
		case id.IsDebug() || IsMustTail(in) || in.Type() == ir.Token:
			return false
		}
	}
	return Memory(in)&ir.Write == 0 && Continues(in)
}

// Speculatable reports whether in is defined on all operands and has no effect,
// once DropPromises has been applied to it.
func Speculatable(in *ir.Instr) bool {
	switch in.Op {
	case ir.UDiv, ir.URem, ir.SDiv, ir.SRem:
		divisor, known := ir.BitsOf(in.Arg(1))
		signed := in.Op == ir.SDiv || in.Op == ir.SRem
		return known && !divisor.IsZero() && (!signed || !divisor.IsOnes())
	case ir.Call:
		return IsArithmetic(in) && !promisesDefined(in.CalledFunction())
	}
	return IsArithmetic(in)
}

func promisesDefined(f *ir.Function) bool {
	return f.RetAttrs.Has(ir.AttrNoUndef) ||
		slices.ContainsFunc(f.Params, func(p *ir.Param) bool { return p.Attrs.Has(ir.AttrNoUndef) })
}

// DropPromises removes the attributes and metadata of an instruction that is
// about to run on more paths than before, where they need not hold.
func DropPromises(in *ir.Instr) {
	in.Metadata = slices.DeleteFunc(slices.Clone(in.Metadata), func(a ir.Attachment) bool { return a.Kind != ir.MetaDebug })
	if in.Call != nil {
		in.Call.RetAttrs, in.Call.ArgAttrs = nil, nil
	}
}

// Copyable reports whether in may be duplicated, or merged with a twin, though
// that changes the conditions under which each copy runs.
func Copyable(in *ir.Instr) bool {
	return !in.Op.IsPad() && in.Op != ir.Alloca && in.Type() != ir.Token && !TiedToFrame(in) && !CallsUnknownIntrinsic(in) &&
		!Has(in, ir.AttrConvergent) && !Has(in, ir.AttrNoDuplicate) && !Has(in, "nomerge")
}

// CallsUnknownIntrinsic reports whether in calls an intrinsic that is not modelled.
// LLVM gives those attributes, such as convergent, that the file need not spell out.
func CallsUnknownIntrinsic(in *ir.Instr) bool {
	return Calls(in, "") && in.Intrinsic() == ir.NoIntrinsic
}

// TiedToFrame reports whether in has a meaning only in the function and the
// activation that it is written in.
func TiedToFrame(in *ir.Instr) bool {
	return in.Call != nil && (IsMustTail(in) || in.Intrinsic() == ir.VAStart || Has(in, ir.AttrReturnsTwice) ||
		Calls(in, "localescape", "localaddress", "frameaddress", "returnaddress", "addressofreturnaddress", "sponentry",
			"icall.branch.funnel", "gcroot", "coro.", "eh.", "seh.", "call.preallocated.", "stackprotector",
			"experimental.deoptimize", "experimental.guard", "experimental.convergence.", "experimental.gc.",
			"experimental.patchpoint"))
}

// IsMustTail reports whether in is a call that must stay just before its return.
func IsMustTail(in *ir.Instr) bool { return in.Call != nil && in.Call.Tail == ir.MustTail }

// IsLifetime reports whether in marks the start or the end of a stack object's life.
func IsLifetime(in *ir.Instr) bool {
	id := in.Intrinsic()
	return id == ir.LifetimeStart || id == ir.LifetimeEnd
}

// HasLifetime reports whether the life of an alloca is marked.
func HasLifetime(alloca *ir.Instr) bool {
	return slices.ContainsFunc(alloca.Uses(), func(u ir.Use) bool { return IsLifetime(u.User) })
}

// IsStaticAlloca reports whether in is an alloca that is part of the fixed frame.
func IsStaticAlloca(in *ir.Instr) bool {
	if in.Op != ir.Alloca || in.Parent() != in.Parent().Parent().Entry() || in.Flags.Has(ir.InAllocaSlot) {
		return false
	}
	if len(in.Args()) == 0 {
		return true
	}
	_, known := ir.BitsOf(in.Arg(0))
	return known
}

// IsUndefined reports whether v is the constant undef or poison.
func IsUndefined(v ir.Value) bool {
	c, ok := v.(*ir.Const)
	return ok && (c.Kind == ir.UndefConst || c.Kind == ir.PoisonConst)
}

// DropAliasScopes removes the claims of in that hold within one instance of a scope.
func DropAliasScopes(in *ir.Instr) { in.Metadata = in.Metadata.Without("alias.scope", "noalias") }

// PassesCopy reports whether a parameter with these attributes points to a copy on the stack.
func PassesCopy(attrs ir.Attrs) bool {
	return attrs.Has(ir.AttrByVal) || attrs.Has(ir.AttrInAlloca) || attrs.Has(ir.AttrPreallocated)
}
