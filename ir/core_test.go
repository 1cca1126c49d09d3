package ir_test

import (
	"bytes"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/ir/verify"
)

func TestUseListsFollowEveryEdit(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	f := ir.NewModule().AddFunction("f", ir.Func(ir.Void, ir.I8, ir.I8))
	b := ir.AtEnd(f.AddBlock(""))
	values := []ir.Local{f.Params[0], f.Params[1]}
	pick := func() ir.Local { return values[rng.IntN(len(values))] }
	for range 2000 {
		in, isInstr := pick().(*ir.Instr)
		switch choice := rng.IntN(7); {
		case !isInstr || choice < 2:
			values = append(values, b.Phi(ir.I8))
		case choice == 2 && len(in.Args()) > 0:
			in.SetArg(rng.IntN(len(in.Args())), pick())
		case choice == 3 && len(in.Args()) > 0:
			in.RemoveIncoming(rng.IntN(len(in.Args())))
		case choice == 4:
			in.ReplaceUses(pick())
		case choice == 5:
			in.Erase()
			values = slices.DeleteFunc(values, func(v ir.Local) bool { return v == in })
		default:
			for range 3 {
				in.AddIncoming(pick(), b.Block)
			}
		}
	}
	operands := map[ir.Value]int{}
	for in := range f.Instrs() {
		for _, arg := range in.Args() {
			operands[arg]++
		}
	}
	for _, v := range values {
		stale := slices.ContainsFunc(v.Uses(), func(use ir.Use) bool { return use.User.Arg(use.Index) != v })
		if stale || len(v.Uses()) != operands[v] {
			t.Fatalf("a value with %d uses lists %v", operands[v], v.Uses())
		}
	}
}

func TestTypesStayUniqueAcrossCollections(t *testing.T) {
	build := func() *ir.Type { return ir.Func(ir.Vector(7, ir.Int(999)), ir.Struct(ir.Ptr, ir.Half)) }
	kept, named := build(), ir.NamedStruct("s")
	runtime.GC()
	if build() != kept || kept == ir.VariadicFunc(kept.Elem, kept.Fields...) || named == ir.NamedStruct("s") {
		t.Fatal("types are not interned by their structure")
	}
}

func TestCopiesAreWholeAndIndependent(t *testing.T) {
	for seed := range uint64(20) {
		m := gen.Batch(gen.ForOptimizer(ir.Usual), seed, 10)
		text := asm.Print(m)
		clone, merged := m.Clone(), ir.NewModule()
		if !bytes.Equal(asm.Print(clone), text) {
			t.Fatalf("seed %d: the clone prints differently", seed)
		}
		for _, f := range gen.Entries(m) {
			part := m.Extract(f)
			if len(gen.Entries(part)) != 1 {
				t.Fatalf("seed %d: @%s came with other functions", seed, f.Name)
			}
			merged.Include(part, ".copy", func(_, _ ir.Symbol) bool { return false })
		}
		if _, err := verify.Read("merged", asm.Print(merged)); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		for _, f := range clone.Functions {
			f.RemoveBlocks(func(*ir.Block) bool { return true })
		}
		if !bytes.Equal(asm.Print(m), text) || verify.Module(m) != nil {
			t.Fatalf("seed %d: emptying the clone changed the original", seed)
		}
	}
}

func TestIntrinsicNames(t *testing.T) {
	for name, want := range map[string]ir.Intrinsic{
		"llvm.ctpop.v4i32": ir.CtPop, "llvm.memcpy.inline.p0.p0.i64": ir.MemCpyInline, "llvm.assume": ir.Assume,
		"llvm.lifetime.start.p0s_struct.as": ir.LifetimeStart, "llvm.experimental.vector.reverse.nxv2i8": ir.VectorReverse,
		"llvm.memcpy.element.unordered.atomic.p0.p0.i32": ir.NoIntrinsic, "llvm.expect.with.probability.i32": ir.NoIntrinsic, "ctpop": ir.NoIntrinsic,
	} {
		if got := ir.LookupIntrinsic(name); got != want {
			t.Errorf("%s is %v, want %v", name, got, want)
		}
	}
	if got := ir.SCmp.Name(ir.Func(ir.I8, ir.I32, ir.I32)); got != "llvm.scmp.i8.i32" {
		t.Errorf("got %s", got)
	}
}

func TestAnIncludedSymbolGetsANameOfItsOwn(t *testing.T) {
	m, other := ir.NewModule(), ir.NewModule()
	m.AddFunction("g", ir.Func(ir.Void))
	taken := m.AddFunction("g_1", ir.Func(ir.I8))
	other.AddFunction("g", ir.Func(ir.I16))
	m.Include(other, "_1", func(_, _ ir.Symbol) bool { return false })
	if added := m.Functions[2]; m.Function("g_1") != taken || m.Function(added.Name) != added {
		t.Errorf("it is called %s", added.Name)
	}
}
