package mutate

import (
	"bytes"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/irrefute/irrefute/corpus"
	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/fuzz/internal/seed"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/ir/verify"
)

func mutator(t *testing.T, extra ...string) *Mutator {
	t.Helper()
	var folder seed.Folder
	if err := folder.Load(t.Context(), corpus.Seeds(), ".", ir.Usual); err != nil {
		t.Fatal(err)
	}
	for _, dir := range extra {
		if err := folder.Load(t.Context(), os.DirFS(dir), ".", ir.Usual); err != nil {
			t.Fatal(err)
		}
	}
	settings := gen.ForOptimizer(ir.Usual)
	for batch := range uint64(40) {
		folder.Seeds = append(folder.Seeds, seed.All(gen.Batch(settings, batch, 5), ir.Usual, seed.SmallSize)...)
	}
	r := rand.New(rand.NewPCG(1, 2))
	return &Mutator{Rand: r, Settings: settings, Donor: func() *ir.Function { return folder.Seeds[r.IntN(len(folder.Seeds))].Function() }}
}

func TestEachMutationMostlyGivesAnotherValidProgram(t *testing.T) {
	m := mutator(t)
	for i, mu := range kinds {
		applied, good := 0, 0
		for try := 0; applied < 60 && try < 2000; try++ {
			m.f = m.Donor()
			before := asm.Print(m.f.Module())
			if !mu.apply(m) {
				continue
			}
			applied++
			if verify.Module(m.f.Module()) == nil && !bytes.Equal(before, asm.Print(m.f.Module())) {
				good++
			}
		}
		if applied < 20 || 10*good < 6*applied {
			t.Errorf("mutation %d applied %d times, and %d of those gave another valid program", i, applied, good)
		}
	}
}

func TestMutantsOfLLVMsTestsCanBeReadBack(t *testing.T) {
	dir, rounds := "data/llvm/valid/casts", 1500
	if testenv.Full() {
		dir, rounds = "data/llvm/valid", 200_000
	}
	m := mutator(t, testenv.Shared(t, dir))
	valid := 0
	for range rounds {
		f := m.Donor()
		if !m.Function(f, 4) {
			continue
		}
		valid++
		batch := ir.NewModule()
		seed.Add(batch, f, 0)
		if _, err := verify.Read("mutant", asm.Print(batch)); err != nil {
			t.Fatalf("%v\n%s", err, asm.Print(batch))
		}
	}
	if 10*valid < 8*rounds {
		t.Errorf("only %d of %d mutants are valid", valid, rounds)
	}
}

func TestShrinkingLeavesSmallerValidPrograms(t *testing.T) {
	settings := gen.ForOptimizer(ir.Usual)
	m := &Mutator{Rand: rand.New(rand.NewPCG(1, 2)), Settings: settings}
	tried, valid, smaller := 0, 0, 0
	for batch := range uint64(40) {
		for _, s := range seed.All(gen.Batch(settings, batch, 10), ir.Usual, seed.MaxSize) {
			f := s.Function()
			if tried++; !m.Shrink(f, 2) {
				continue
			}
			valid++
			if _, ok := seed.New(f, ir.Usual, s.Size-1); ok {
				smaller++
			}
		}
	}
	if valid < tried*95/100 || smaller < tried/2 {
		t.Errorf("of %d programs, %d stayed valid and %d became smaller seeds", tried, valid, smaller)
	}
}
