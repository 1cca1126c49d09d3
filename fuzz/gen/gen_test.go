package gen

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/ir/verify"
)

// everything has every feature on in every batch.
func everything(release ir.Release) Settings {
	s := ForOptimizer(release)
	s.Features, s.Always, s.MaxStack = AllFeatures, AllFeatures, 1<<17
	return s
}

func mustVerify(t *testing.T, m *ir.Module) {
	t.Helper()
	err := verify.Module(m)
	if err == nil {
		return
	}
	for _, f := range Entries(m) {
		alone := m.Extract(f)
		if err := verify.Module(alone); err != nil {
			t.Fatalf("%v\n%s", err, asm.Print(alone))
		}
	}
	t.Fatal(err)
}

func randomBytes(r *rand.Rand, n int) []byte {
	data := make([]byte, n)
	for i := range data {
		data[i] = byte(r.Uint32())
	}
	return data
}

func TestProgramsAreValid(t *testing.T) {
	for seed := range uint64(120) {
		release := ir.Oldest + ir.Release(seed%10)
		for _, s := range []Settings{ForOptimizer(release), everything(release), ForTarget("mips", release), ForTarget("bpf", release)} {
			mustVerify(t, Batch(s, seed, 20))
		}
	}
}

func TestAnySettingsAreUsable(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	number := func() int { return int(r.Int64()>>r.IntN(64)) * (1 - 2*r.IntN(2)) }
	layouts := []string{"", "E-p:32:32-i64:64", "e-p:16:16-i32:8", "e-p:64:64:64:32-i16:64", "A5", "rubbish"}
	for range 4000 {
		s := Settings{
			Release: ir.Release(r.IntN(30)), Layout: layouts[r.IntN(len(layouts))],
			Features: Features(r.Uint64() | r.Uint64()>>r.IntN(64)), Always: Features(r.Uint64()), Focus: Features(r.Uint64() >> r.IntN(64)),
			Avoid: []ir.Intrinsic{ir.Intrinsic(r.IntN(300))},
			Steps: number() % 20, MaxBits: number(), MaxLanes: number(), MaxParams: number(), MaxStack: number(),
		}
		mustVerify(t, FromBytes(s, randomBytes(r, r.IntN(1024))).Module())
		mustVerify(t, Batch(s, r.Uint64(), 1))
	}
}

func FuzzFromBytes(f *testing.F) {
	f.Add(uint64(AllFeatures), randomBytes(rand.New(rand.NewPCG(3, 4)), 512))
	f.Add(uint64(AllFeatures), bytes.Repeat([]byte{0xff}, 2048))
	f.Fuzz(func(t *testing.T, features uint64, data []byte) {
		s := everything(ir.Usual)
		s.Features = Features(features)
		mustVerify(t, FromBytes(s, data).Module())
	})
}

func TestASeedGivesAFunctionAgain(t *testing.T) {
	s := ForOptimizer(ir.Usual)
	for batch := range uint64(30) {
		m := Batch(s, batch, 10)
		if again := Batch(s, batch, 10); !bytes.Equal(asm.Print(m), asm.Print(again)) {
			t.Fatalf("batch %d differs the second time", batch)
		}
		for _, f := range Entries(m) {
			seed, ok := SeedOf(f.Name)
			if !ok {
				t.Fatalf("no seed in %s", f.Name)
			}
			if got, want := definitions(Function(s, seed)), definitions(f); got != want {
				t.Fatalf("alone:\n%s\nin its batch:\n%s", got, want)
			}
		}
	}
}

// definitions prints what f reaches but for intrinsics, whose order depends on the batch.
func definitions(f *ir.Function) string {
	lines := strings.Split(string(asm.Print(f.Module().Extract(f))), "\n")
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool {
		return line == "" || strings.HasPrefix(line, "declare") && strings.Contains(line, "@llvm.")
	}), "\n")
}

func TestFunctionsShareNoSymbol(t *testing.T) {
	m := Batch(everything(ir.Usual), 1, 500)
	if n := len(Entries(m)); n != 500 {
		t.Fatalf("%d entries, want 500", n)
	}
	for _, f := range Entries(m) {
		for _, s := range ir.Reach(f) {
			if name := s.Info().Name; !strings.HasPrefix(name, f.Name) && !strings.HasPrefix(name, "llvm.") {
				t.Fatalf("%s reaches %s", f.Name, name)
			}
		}
	}
}

func TestBatchesVaryTheirFeatures(t *testing.T) {
	if want := Features(1)<<len(featureTable) - 1; AllFeatures != want {
		t.Fatalf("the table has %d rows, which is not one for each feature", len(featureTable))
	}
	s := ForOptimizer(ir.Usual)
	s.Always = Loops | BackendShapes
	var sometimes Features
	always := AllFeatures
	for batch := range uint64(200) {
		on := s.forBatch(batch << indexBits).Features
		sometimes, always = sometimes|on, always&on
	}
	if sometimes != s.Features || always != Loops|LongProducts {
		t.Errorf("never on: %v; always on: %v", s.Features&^sometimes, always)
	}
}

func TestNoBytesGiveTheSimplestFunction(t *testing.T) {
	const want = "define i8 @f(i8 %0, i8 %1) {\n  %3 = add i8 %0, %1\n  ret i8 %3\n}"
	for _, s := range []Settings{{}, ForOptimizer(ir.Usual)} {
		if got := definitions(FromBytes(s, nil)); got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestAChangedByteChangesLittle(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	s := ForOptimizer(ir.Usual)
	s.Steps = 32
	opcodes := func(data []byte) map[ir.Opcode]int {
		count := map[ir.Opcode]int{}
		for in := range instructions(FromBytes(s, data).Module()) {
			count[in.Op]++
		}
		return count
	}
	distance := func(a, b map[ir.Opcode]int) (d int) {
		for op := range ir.Opcodes() {
			d += max(a[op]-b[op], b[op]-a[op])
		}
		return d
	}
	var near, far, changed int
	for changed < 300 {
		data := randomBytes(r, 8*frameSize)
		before := opcodes(data)
		data[r.IntN(len(data))]++
		if d := distance(before, opcodes(data)); d > 0 {
			changed++
			near += d
			far += distance(before, opcodes(randomBytes(r, len(data))))
		}
	}
	if 2*near > far {
		t.Errorf("one byte changes %d instructions where all bytes change %d", near, far)
	}
}

func BenchmarkBatch(b *testing.B) {
	for name, s := range map[string]Settings{"optimizer": ForOptimizer(ir.Usual), "x86-64": ForTarget("x86-64", ir.Usual)} {
		b.Run(name, func(b *testing.B) {
			const batches, size = 100, 200
			b.ReportAllocs()
			for b.Loop() {
				for seed := range uint64(batches) {
					Batch(s, seed, size)
				}
			}
			b.ReportMetric(float64(b.N*batches*size)/b.Elapsed().Seconds(), "functions/s")
		})
	}
}

func ExampleBatch() {
	s := ForTarget("bpf", 19)
	s.Features &^= Loops
	m := Batch(s, 42, 100)
	f := Entries(m)[7]

	seed, _ := SeedOf(f.Name)
	alone := Function(s, seed)
	fmt.Println(len(Entries(m)), alone.Name == f.Name, alone.Size() == f.Size())
	// Output: 100 true true
}
