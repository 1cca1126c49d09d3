package combine_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/combine"
	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/internal/analysis"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
)

func randomPipeline(rng *rand.Rand) string {
	passes := combine.Passes()
	chosen := make([]string, 2+rng.IntN(7))
	for i := range chosen {
		chosen[i] = passes[rng.IntN(len(passes))]
	}
	return strings.Join(chosen, ",")
}

// checkRandom runs a pipeline on each of many modules, and wants the output
// valid, right, and the same on a second run.
func checkRandom(t *testing.T, count int, draw func(*rand.Rand) (m *ir.Module, pipeline string)) {
	c := checkerWith(t, check.Options{Quick: true, Inputs: 24}) // few, since some programs never end
	checked := 0
	for seed := range uint64(count) {
		before, pipeline := draw(rand.New(rand.NewPCG(seed, 0)))
		after, err := optimize(before, pipeline)
		if err != nil {
			t.Fatalf("seed %d, passes %s: %v\n%s", seed, pipeline, err, asm.Print(before))
		}
		again := before.Clone()
		if err := combine.Run(again, pipeline, combine.Options{}); err != nil || !bytes.Equal(asm.Print(again), asm.Print(after)) {
			t.Errorf("a second run gives something else (%v)", err)
		}
		if checked += judge(t, c, before, after); t.Failed() {
			t.Fatalf("seed %d, passes %s:\n%s\nbecomes\n%s", seed, pipeline, asm.Print(before), asm.Print(after))
		}
	}
	if checked < count/2 {
		t.Errorf("only %d functions were really checked, in %d modules", checked, count)
	}
}

func TestGeneratedPrograms(t *testing.T) {
	settings := gen.ForOptimizer(ir.Usual)
	checkRandom(t, quickOrFull(100, 5000), func(rng *rand.Rand) (*ir.Module, string) {
		return gen.Batch(settings, rng.Uint64(), 4), randomPipeline(rng) + ",default<O2>"
	})
}

// TestTangledPrograms covers what the generator's structured programs do not:
// irreducible cycles, unreachable blocks, repeated edges and shared landing pads.
func TestTangledPrograms(t *testing.T) {
	checkRandom(t, quickOrFull(250, 5000), func(rng *rand.Rand) (*ir.Module, string) {
		return tangledModule(t, rng), "mem2reg," + randomPipeline(rng)
	})
}

// TestPassesReachTheirForms checks what each pass promises beyond being right.
func TestPassesReachTheirForms(t *testing.T) {
	for pass, flaw := range map[string]func(*ir.Function) string{
		"loop-simplify": unsimplifiedLoop, "loop-rotate": unsimplifiedLoop, "break-crit-edges": criticalEdge,
	} {
		flawedBefore := false
		for seed := range uint64(300) {
			before := tangledModule(t, rand.New(rand.NewPCG(seed, 0)))
			flawedBefore = flawedBefore || flaw(before.Function("f")) != ""
			after, err := optimize(before, "mem2reg,"+pass)
			if err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
			if what := flaw(after.Function("f")); what != "" {
				t.Fatalf("seed %d: %s leaves %s:\n%s", seed, pass, what, asm.Print(after))
			}
		}
		if !flawedBefore {
			t.Errorf("%s had nothing to do", pass)
		}
	}
}

func unsimplifiedLoop(f *ir.Function) string {
	for _, l := range analysis.NewLoops(analysis.NewDominators(f)).All() {
		if l.Preheader() == nil || l.Latch() == nil {
			return "no preheader or no single latch for " + l.Header.Name
		}
		outside := func(b *ir.Block) bool { return !l.Contains(b) }
		for b := range l.Blocks() {
			for _, exit := range b.Succs() {
				if outside(exit) && slices.ContainsFunc(exit.Preds(), outside) {
					return "the shared exit " + exit.Name
				}
			}
		}
	}
	return ""
}

func criticalEdge(f *ir.Function) string {
	for _, b := range f.Blocks {
		for _, succ := range b.Succs() {
			if len(b.Succs()) > 1 && len(succ.Edges()) > 1 && !succ.FirstNonPhi().Op.IsPad() {
				return "a critical edge from " + b.Name
			}
		}
	}
	return ""
}

func tangledModule(t *testing.T, rng *rand.Rand) *ir.Module {
	text := "declare void @event(i4)\ndeclare i32 @personality(...)\n" +
		tangle(rng, "internal i4 @leaf", "") + tangle(rng, "i4 @f", "@leaf")
	return parse(t, "tangle", []byte(text))
}

// tangle writes a function with arbitrary edges. Its variables are in memory, so
// that it is valid whatever dominates what; mem2reg then makes the phis.
func tangle(rng *rand.Rand, head, callee string) string {
	var out strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&out, format+"\n", args...) }
	pick := func(words ...string) string { return words[rng.IntN(len(words))] }
	variable := func() string { return pick("%a", "%b", "%c") }
	blocks := 2 + rng.IntN(8)
	line("define %s(i4 %%x, i4 %%y) personality ptr @personality {\nentry:", head)
	line("%%a = alloca i4\n%%b = alloca i4\n%%c = alloca i4")
	line("store i4 %%x, ptr %%a\nstore i4 %%y, ptr %%b\nstore i4 0, ptr %%c\nbr label %%b0")
	for i := range blocks {
		label := func() string {
			if rng.IntN(3) == 0 {
				return fmt.Sprintf("label %%b%d", rng.IntN(blocks))
			}
			return fmt.Sprintf("label %%b%d", min(i+1+rng.IntN(3), blocks-1))
		}
		line("b%d:\n%%u%[1]d = load i4, ptr %s\n%%v%[1]d = load i4, ptr %[3]s", i, variable(), variable())
		switch rng.IntN(4) {
		case 0, 1:
			line("%%w%d = %s i4 %%u%[1]d, %[3]s", i, pick("add", "add nsw", "sub", "xor", "mul"), pick("1", "3", fmt.Sprintf("%%v%d", i)))
			line("store i4 %%w%d, ptr %s", i, variable())
		case 2:
			line("store i4 %s, ptr %s", pick("0", "1", fmt.Sprintf("%%v%d", i)), variable())
		}
		switch kind := rng.IntN(10); {
		case i == blocks-1 || kind == 0:
			line("ret i4 %%u%d", i)
		case kind < 3:
			line("br %s", label())
		case kind < 7:
			line("%%t%d = icmp %s i4 %%u%[1]d, %[3]s", i, pick("eq", "ult", "sgt"), pick("2", fmt.Sprintf("%%v%d", i)))
			line("br i1 %%t%d, %s, %s", i, label(), label())
		case kind < 9:
			line("switch i4 %%u%d, %s [i4 0, %s i4 1, %s i4 2, %s]", i, label(), label(), label(), label())
		case callee != "":
			line("invoke i4 %s(i4 %%u%d, i4 %%v%[2]d) to %s unwind label %%pad", callee, i, label())
		default:
			line("call void @event(i4 %%v%d)\ninvoke void @event(i4 %%u%[1]d) to %s unwind label %%pad", i, label())
		}
	}
	line("pad:\n%%e = landingpad { ptr, i32 } cleanup catch ptr null")
	line("%s\n}", pick("resume { ptr, i32 } %e", fmt.Sprintf("br label %%b%d", rng.IntN(blocks))))
	return out.String()
}
