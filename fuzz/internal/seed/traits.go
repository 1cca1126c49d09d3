package seed

import (
	"slices"

	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/ir"
)

// Memory is the trait of a program that loads or stores.
const Memory = gen.Allocas | gen.Globals | gen.PointerParams

// Traits returns the features of m that decide which passes and which backends it suits.
func Traits(m *ir.Module) gen.Features {
	var traits gen.Features
	for _, f := range m.Functions {
		if !f.IsIntrinsic() && f.Sig.Contains(func(t *ir.Type) bool { return t.IsVector() || t.IsAggregate() || t.Bits > 64 }) {
			traits |= gen.RichSignatures
		}
		if f.Sig.Variadic {
			traits |= gen.Varargs
		}
		for i, b := range f.Blocks {
			for _, next := range b.Succs() {
				if slices.Contains(f.Blocks[:i+1], next) {
					traits |= gen.Loops
				}
			}
		}
		for in := range f.Instrs() {
			traits |= instrTraits(in) | typeTraits(in.Type())
			if readsScale(in) {
				traits |= gen.Vectors | gen.ScalableVectors
			}
			for _, arg := range in.Args() {
				traits |= typeTraits(arg.Type())
			}
		}
	}
	return traits
}

func typeTraits(t *ir.Type) gen.Features {
	var traits gen.Features
	for part := range t.Parts() {
		traits |= typeTraits(part)
	}
	switch {
	case t.Scalable:
		return traits | gen.Vectors | gen.ScalableVectors
	case t.IsVector():
		return traits | gen.Vectors
	case t == ir.Half:
		return gen.Floats | gen.Half
	case t == ir.BFloat:
		return gen.Floats | gen.BFloat
	case t.IsFloat():
		return gen.Floats
	case t.Bits > 64:
		return gen.WideIntegers
	case t.AddrSpace != 0:
		return gen.AddressSpaces
	}
	return traits
}

func instrTraits(in *ir.Instr) gen.Features {
	switch callee := in.CalledFunction(); {
	case in.Atomic != nil:
		return Memory | gen.Atomics | atomicTraits(in)
	case in.Op == ir.Load || in.Op == ir.Store:
		return Memory
	case in.Op == ir.SDiv || in.Op == ir.SRem:
		return gen.SignedDivision
	case in.Op == ir.Switch:
		return gen.Branches | gen.Switches
	case in.Op == ir.Br:
		return gen.Branches
	case in.Op == ir.Invoke:
		return gen.Exceptions
	case in.Flags.Has(ir.Reassoc|ir.ARcp|ir.Contract|ir.AFn) || in.Intrinsic().IsInexact():
		return gen.LooseMath
	case in.Op != ir.Call || callee != nil && callee.IsDeclaration():
		return 0
	case callee == nil:
		return gen.IndirectCalls
	case callee == in.Parent().Parent():
		return gen.Calls | gen.Recursion
	}
	return gen.Calls
}

// readsScale reports whether an instruction, or a constant in it, depends on vscale although it may have no scalable operand.
func readsScale(in *ir.Instr) bool {
	if in.Intrinsic() == ir.VScale || in.ElemType != nil && in.ElemType.Contains(func(t *ir.Type) bool { return t.Scalable }) {
		return true
	}
	return slices.ContainsFunc(in.Args(), func(arg ir.Value) bool {
		c, ok := arg.(*ir.Const)
		return ok && c.Expr != nil && readsScale(c.Expr)
	})
}

func atomicTraits(in *ir.Instr) (traits gen.Features) {
	switch op := in.Atomic.RMW; {
	case in.Op == ir.Fence:
		return gen.AtomicMoves
	case in.Op == ir.Load || in.Op == ir.Store:
		traits = gen.AtomicMoves
	case op >= ir.RMWUIncWrap && op <= ir.RMWUSubSat:
		traits = gen.AtomicWraps
	case op == ir.RMWNand || op >= ir.RMWMax:
		traits = gen.AtomicCompares
	}
	if t := in.AccessType(); t.Bits > 32 {
		traits |= gen.WideAtomics
	} else if t.IsInt() && t.Bits < 32 {
		traits |= gen.SubwordAtomics
	}
	return traits
}

// Fits reports whether a program keeps within the settings, as far as they say
// what a backend can compile.
func Fits(m *ir.Module, s gen.Settings) bool {
	if !s.Features.Has(Traits(m)) {
		return false
	}
	// LLVM takes seconds over a value with thousands of members, and would seem to hang.
	const mostMembers = 64
	tooLarge := func(t *ir.Type) bool {
		return t.Bits > s.MaxBits || t.IsVector() && t.Len > s.MaxLanes || t.Kind == ir.ArrayKind && t.Len > mostMembers
	}
	for _, f := range m.Functions {
		if slices.Contains(s.Avoid, f.Intrinsic()) || len(f.Params) > s.MaxParams || f.Sig.Contains(tooLarge) {
			return false
		}
		for in := range f.Instrs() {
			if in.Type().Contains(tooLarge) {
				return false
			}
		}
	}
	return true
}
