package gen

import (
	"iter"
	"slices"
	"testing"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
)

func instructions(m *ir.Module) iter.Seq[*ir.Instr] {
	return func(yield func(*ir.Instr) bool) {
		for _, f := range m.Functions {
			for in := range f.Instrs() {
				if !yield(in) {
					return
				}
			}
		}
	}
}

// notModelled are the opcodes that the interpreter does not run.
var notModelled = []ir.Opcode{ir.IndirectBr, ir.CallBr, ir.CatchSwitch, ir.CatchRet, ir.CleanupRet, ir.CatchPad, ir.CleanupPad}

func TestEverythingModelledIsGenerated(t *testing.T) {
	flags := map[ir.Opcode]ir.Flags{}
	intrinsics, predicates, atomics := map[ir.Intrinsic]bool{}, map[ir.Predicate]bool{}, map[ir.RMWOp]bool{}
	for seed := range uint64(60) {
		s := everything(ir.Latest)
		if seed%2 == 0 {
			s.Features &^= BackendShapes
		}
		for in := range instructions(Batch(s, seed, 600)) {
			flags[in.Op] |= in.Flags
			intrinsics[in.Intrinsic()] = true
			switch in.Op {
			case ir.ICmp, ir.FCmp:
				predicates[in.Pred] = true
			case ir.AtomicRMW:
				atomics[in.Atomic.RMW] = true
			}
		}
	}
	for op := range ir.Opcodes() {
		seen, ok := flags[op]
		if slices.Contains(notModelled, op) {
			continue
		}
		if missing := op.Flags() &^ seen &^ (ir.InAllocaSlot | ir.SwiftErrorSlot); !ok || missing != 0 {
			t.Errorf("never generated: %v %v", op, missing)
		}
	}
	for id := range ir.Intrinsics() {
		// Debug intrinsics do nothing when run, and the latest release has none. The interpreted ones are left to the vectorizers.
		if !intrinsics[id] && !id.IsDebug() && !id.IsInterpreted() {
			t.Errorf("never generated: %v", id)
		}
	}
	for p := ir.FFalse; p <= ir.SLE; p++ {
		if !predicates[p] {
			t.Errorf("never generated: predicate %v", p)
		}
	}
	for op := range ir.RMWOps() {
		if !atomics[op] {
			t.Errorf("never generated: atomicrmw %v", op)
		}
	}
}

type detector func(*ir.Instr) bool

func isOp(ops ...ir.Opcode) detector {
	return func(in *ir.Instr) bool { return slices.Contains(ops, in.Op) }
}

func calls(ids ...ir.Intrinsic) detector {
	return func(in *ir.Instr) bool { return slices.Contains(ids, in.Intrinsic()) }
}

func hasFlags(flags ir.Flags) detector { return func(in *ir.Instr) bool { return in.Flags.Has(flags) } }

func hasType(is func(*ir.Type) bool) detector {
	return func(in *ir.Instr) bool {
		return in.Type().Contains(is) || slices.ContainsFunc(in.Args(), func(v ir.Value) bool { return v.Type().Contains(is) })
	}
}

func hasConstant(kind ir.ConstKind) detector {
	var is func(ir.Value) bool
	is = func(v ir.Value) bool {
		c, ok := v.(*ir.Const)
		return ok && (c.Kind == kind || slices.ContainsFunc(c.Elems, is))
	}
	return func(in *ir.Instr) bool { return slices.ContainsFunc(in.Args(), is) }
}

func callsFunction(is func(*ir.Function) bool) detector {
	return func(in *ir.Instr) bool {
		f := in.CalledFunction()
		return f != nil && !f.IsIntrinsic() && is(f)
	}
}

func atomicOn(is func(bits int) bool) detector {
	return func(in *ir.Instr) bool { return in.Atomic != nil && in.Op != ir.Fence && is(in.AccessType().Bits) }
}

var detectors = map[Features]detector{
	OddWidths:           hasType(func(t *ir.Type) bool { return t.IsInt() && (t.Bits&(t.Bits-1) != 0 || t.Bits == 2 || t.Bits == 4) }),
	WideIntegers:        hasType(func(t *ir.Type) bool { return t.Bits > 64 }),
	Vectors:             hasType((*ir.Type).IsVector),
	ScalableVectors:     hasType(func(t *ir.Type) bool { return t.Scalable }),
	Floats:              hasType((*ir.Type).IsFloat),
	Half:                hasType(func(t *ir.Type) bool { return t == ir.Half }),
	BFloat:              hasType(func(t *ir.Type) bool { return t == ir.BFloat }),
	FloatLibrary:        calls(ir.FMA, ir.Floor, ir.MinNum, ir.LdExp),
	Flags:               hasFlags(ir.PoisonFlags &^ ir.Fast),
	FastMath:            hasFlags(ir.NNaN | ir.NInf | ir.NSZ),
	LooseMath:           func(in *ir.Instr) bool { return in.Flags.Has(ir.Reassoc|ir.Contract) || in.Intrinsic().IsInexact() },
	Poison:              hasConstant(ir.PoisonConst),
	Undef:               hasConstant(ir.UndefConst),
	Division:            isOp(ir.UDiv, ir.URem),
	SignedDivision:      isOp(ir.SDiv, ir.SRem),
	Intrinsics:          calls(ir.UMin, ir.SMax, ir.CtPop, ir.FAbs, ir.FPToSISat, ir.ReduceAdd),
	ConstantExpressions: hasConstant(ir.ExprConst),
	RichSignatures: func(in *ir.Instr) bool {
		return in.Parent().Parent().Sig.Contains(func(t *ir.Type) bool { return t.IsVector() || t.IsAggregate() || t.Bits > 64 })
	},
	Switches:         isOp(ir.Switch),
	Recursion:        func(in *ir.Instr) bool { return in.CalledFunction() == in.Parent().Parent() },
	IndirectCalls:    func(in *ir.Instr) bool { return in.Op.IsCall() && in.CalledFunction() == nil },
	ExternalCalls:    callsFunction((*ir.Function).IsDeclaration),
	Varargs:          callsFunction(func(f *ir.Function) bool { return f.Sig.Variadic }),
	StructPassing:    func(in *ir.Instr) bool { return in.Call != nil && in.Call.Arg(0).Has(ir.AttrByVal) },
	Exceptions:       isOp(ir.Invoke, ir.LandingPad, ir.Resume),
	Allocas:          func(in *ir.Instr) bool { return in.Op == ir.Alloca && len(in.Args()) == 0 },
	DynamicAllocas:   func(in *ir.Instr) bool { return in.Op == ir.Alloca && len(in.Args()) > 0 },
	Globals:          func(in *ir.Instr) bool { return len(in.Parent().Parent().Module().Globals) > 0 },
	PointerCasts:     isOp(ir.PtrToInt, ir.PtrToAddr, ir.IntToPtr),
	AddressSpaces:    hasType(func(t *ir.Type) bool { return t.AddrSpace != 0 }),
	Volatile:         hasFlags(ir.Volatile),
	MemoryIntrinsics: calls(ir.MemCpy, ir.MemSet, ir.MemMove, ir.LifetimeStart),
	MaskedMemory:     calls(ir.MaskedLoad, ir.MaskedScatter),
	Atomics:          func(in *ir.Instr) bool { return in.Atomic != nil },
	SubwordAtomics:   atomicOn(func(bits int) bool { return bits < 32 }),
	WideAtomics:      atomicOn(func(bits int) bool { return bits > 32 }),
	AtomicMoves:      func(in *ir.Instr) bool { return in.Atomic != nil && in.Op != ir.AtomicRMW && in.Op != ir.CmpXchg },
	Metadata:         func(in *ir.Instr) bool { return len(in.Metadata) > 0 },
	Assumptions: func(in *ir.Instr) bool {
		return in.Op == ir.Unreachable && in.Parent().FirstNonPhi().Op != ir.LandingPad || in.Intrinsic() == ir.Assume
	},
	Traps: calls(ir.Trap),

	Branches | Switches | Loops | Recursion | Exceptions: isOp(ir.Br, ir.Phi),
}

func TestAForbiddenFeatureNeverAppears(t *testing.T) {
	all := slices.Collect(instructions(Batch(everything(ir.Usual), 1, 4000)))
	for feature, shows := range detectors {
		if !slices.ContainsFunc(all, shows) {
			t.Errorf("%v does not appear even when allowed", feature)
		}
		s := everything(ir.Usual)
		s.Features &^= feature
		for in := range instructions(Batch(s, 1, 700)) {
			if shows(in) {
				t.Errorf("without %v: %s", feature, asm.Names(in.Parent().Parent()).Instr(in))
				break
			}
		}
	}
}

func TestLimitsHold(t *testing.T) {
	s := everything(ir.Usual)
	s.Steps, s.MaxBits, s.MaxLanes, s.MaxParams, s.MaxStack = 20, 100, 3, 3, 48
	s.Avoid = []ir.Intrinsic{ir.UMin, ir.FPToSISat, ir.ReduceAdd, ir.BitReverse, ir.SAddOverflow, ir.VectorReverse}
	m := Batch(s, 1, 5000)
	tooLarge := hasType(func(t *ir.Type) bool { return t.Bits > s.MaxBits || t.IsVector() && t.Len > s.MaxLanes })
	for _, entry := range Entries(m) {
		stack := 0
		for _, symbol := range ir.Reach(entry) {
			f, ok := symbol.(*ir.Function)
			if !ok {
				continue
			}
			broken := len(f.Params) > s.MaxParams && !f.IsIntrinsic() || slices.Contains(s.Avoid, f.Intrinsic())
			for in := range f.Instrs() {
				if in.Op == ir.Alloca {
					stack += int(m.Layout.AllocSize(in.ElemType))
				}
				broken = broken || tooLarge(in) || stack > s.MaxStack
			}
			if broken {
				t.Fatalf("%s breaks a limit:\n%s", f.Name, asm.Print(m.Extract(entry)))
			}
		}
	}
}

func TestHazardsAreGenerated(t *testing.T) {
	all := slices.Collect(instructions(Batch(everything(ir.Usual), 1, 6000)))
	for name, shows := range map[string]detector{
		"a landing pad with phis": func(in *ir.Instr) bool {
			return in.Op == ir.LandingPad && in.Parent().First().Op == ir.Phi && len(in.Parent().Edges()) > 1
		},
		"a cleanup that gives up": func(in *ir.Instr) bool {
			return in.Op == ir.LandingPad && in.Parent().Last().Op == ir.Unreachable
		},
		"a frozen constant": func(in *ir.Instr) bool { return in.Op == ir.Freeze && ir.IsConstant(in.Arg(0)) },
		"a division by zero": func(in *ir.Instr) bool {
			if in.Op != ir.UDiv {
				return false
			}
			divisor, constant := ir.BitsOf(in.Arg(1))
			return constant && divisor.IsZero()
		},
		"a load through a returned pointer": func(in *ir.Instr) bool {
			if in.Op != ir.Load {
				return false
			}
			call, ok := in.Pointer().(*ir.Instr)
			return ok && callsFunction((*ir.Function).IsDeclaration)(call)
		},
		"a helper that is known to return": callsFunction(func(f *ir.Function) bool { return !f.IsDeclaration() && f.Attrs.Has(ir.AttrWillReturn) }),
	} {
		if !slices.ContainsFunc(all, shows) {
			t.Errorf("never generated: %s", name)
		}
	}
}
