package combine_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/combine"
	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/internal/testenv"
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

func seeds(quick, full uint64) uint64 {
	if testenv.Full() {
		return full
	}
	return quick
}

// checkRandom runs a pipeline on each of many modules, and wants the output
// valid, right, and the same on a second run.
func checkRandom(t *testing.T, count uint64, draw func(*rand.Rand) (m *ir.Module, pipeline string)) {
	c := checkerWith(t, check.Options{Quick: true, Inputs: 24}) // few, since some programs never end
	checked := 0
	for seed := range count {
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
	if uint64(checked) < count/2 {
		t.Errorf("only %d functions were really checked, in %d modules", checked, count)
	}
}

func TestGeneratedPrograms(t *testing.T) {
	settings := gen.ForOptimizer(ir.Latest)
	checkRandom(t, seeds(100, 5000), func(rng *rand.Rand) (*ir.Module, string) {
		return gen.Batch(settings, rng.Uint64(), 4), randomPipeline(rng) + ",default<O2>"
	})
}

// TestTangledPrograms covers what the generator's structured programs do not:
// irreducible cycles, unreachable blocks, repeated edges and shared landing pads.
func TestTangledPrograms(t *testing.T) {
	checkRandom(t, seeds(250, 5000), func(rng *rand.Rand) (*ir.Module, string) {
		text := "declare void @event(i4)\ndeclare i32 @personality(...)\n" +
			tangle(rng, "internal i4 @leaf", "") + tangle(rng, "i4 @f", "@leaf")
		return parse(t, "tangle", []byte(text)), "mem2reg," + randomPipeline(rng)
	})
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
