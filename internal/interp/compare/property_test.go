package compare

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/ir/num"
)

func generated(batches uint64) []*ir.Function {
	var all []*ir.Function
	for seed := range batches {
		all = append(all, gen.Entries(gen.Batch(gen.ForOptimizer(ir.Usual), seed, 10))...)
	}
	return all
}

func randomInput(p *interp.Program, rng *rand.Rand) *runs.Input {
	in := &runs.Input{World: runs.World{Seed: rng.Uint64()}}
	for _, param := range p.Entry.Params {
		for _, l := range param.Lanes {
			lane := runs.Lane{Bits: num.FromInt(l.Width, int64(rng.Uint64())>>rng.IntN(64))}
			if l.Ty.IsPointer() {
				lane = runs.Lane{Bits: num.Zero(l.Width), Object: runs.ObjectID{Kind: runs.CallerObject, Index: len(in.Objects)}}
				in.Objects = append(in.Objects, runs.Object{Size: 256, Align: 64})
			} else if rng.IntN(12) == 0 {
				lane.State = runs.Poison
			}
			in.Args = append(in.Args, lane)
		}
	}
	return in
}

func mustCompile(t testing.TB, f *ir.Function) *interp.Program {
	t.Helper()
	p, err := interp.Compile(f, interp.Options{})
	if err != nil {
		t.Fatalf("%v:\n%s", err, asm.Print(f.Module().Extract(f)))
	}
	return p
}

func TestAFunctionRefinesItself(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	agreed, tried := 0, 0
	for _, f := range generated(60) {
		p := mustCompile(t, f)
		pair, _ := NewPair(p, mustCompile(t, f.Module().Clone().Function(f.Name)))
		for range 10 {
			in := randomInput(p, rng)
			r := pair.Compare(in)
			if r.Verdict == Differs {
				t.Fatalf("@%s on %v: %s", f.Name, p.Describe(in), r.Difference.Detail)
			}
			if tried++; r.Verdict == Agrees {
				agreed++
			}
		}
	}
	if agreed < tried/2 {
		t.Errorf("only %d of %d comparisons were exact", agreed, tried)
	}
}

// The marks of one run must foresee what every other choice does to the result.
func TestMarksCoverOtherChoices(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for _, f := range generated(100) {
		p := mustCompile(t, f)
		m := interp.NewMachine(p, interp.PlaceSymbols(p), &interp.Journal{})
		for range 10 {
			in := randomInput(p, rng)
			m.Journal.Reset()
			if m.Run(in, interp.Policy{}, interp.Bare); m.Risk != 0 || m.Ending != runs.Returned || len(m.Made) == 0 {
				continue
			}
			first := slices.Clone(m.Result)
			for range 6 {
				m.Run(in, interp.Policy{Scatter: rng.Uint64() | 1}, interp.Bare)
				if m.Ending != runs.Returned || !slices.EqualFunc(first, m.Result, foresees) {
					t.Fatalf("@%s on %v gave %+v, and then %s %+v", f.Name, p.Describe(in), first, m.Ending, m.Result)
				}
			}
		}
	}
}

func foresees(a, b mem.Cell) bool {
	if a.Is(mem.Poison) || b.Is(mem.Poison) {
		return a.Is(mem.Poison) == b.Is(mem.Poison) || a.Is(mem.Shaky)
	}
	return a.Is(mem.Shaky) || (a.Bits^b.Bits)&^a.Loose == 0
}

// straightLine draws a function of two small arguments, and a copy with one instruction changed.
func straightLine(rng *rand.Rand) (source, target *ir.Function) {
	t := []*ir.Type{ir.Int(4), ir.Int(5), ir.Vector(2, ir.Int(2))}[rng.IntN(3)]
	seed, changed := rng.Uint64(), rng.IntN(5)
	build := func(changed int) *ir.Function {
		f := ir.NewModule().AddFunction("f", ir.Func(t, t, t))
		b, values := ir.AtEnd(f.AddBlock("")), []ir.Value{ir.ConstInt(t, 1), f.Params[0], f.Params[1]}
		for i := range 4 {
			rng := rand.New(rand.NewPCG(seed, uint64(i)))
			x, y := values[len(values)-1], values[rng.IntN(len(values))]
			var in *ir.Instr
			switch op := ir.Add + ir.Opcode(rng.IntN(16)); op {
			case ir.FAdd:
				in = b.Select(b.Cmp(ir.EQ+ir.Predicate(rng.IntN(10)), x, y), x, values[1])
			case ir.FSub:
				in = b.Unary(ir.Freeze, x)
			case ir.FMul:
				in = b.Cast(ir.BitCast, b.Cast(ir.BitCast, x, ir.Vector(t.Lanes(1)*t.Scalar().Bits, ir.I1)), t)
			default:
				in = b.Binary(op, x, y)
				if in.Flags = op.Flags() & ir.Flags(rng.Uint32()); i == changed {
					in.Flags ^= op.Flags() & ir.Flags(rng.Uint32())
				}
			}
			values = append(values, in)
		}
		b.Ret(values[len(values)-1])
		return f
	}
	return build(-1), build(changed)
}

func TestColumnsAgreeWithTheMachine(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	seen := map[Verdict]bool{}
	for range 300 {
		source, target := straightLine(rng)
		pair, _ := NewPair(mustCompile(t, source), mustCompile(t, target))
		if _, fast := pair.columnCost(); !fast {
			t.Fatalf("columns do not take\n%s", asm.Print(source.Module()))
		}
		fast, slow := pair.Exhaust(t.Context()), pair.newSweeper()
		pair.Budget = thoroughBudget
		slow.oneByOne(t.Context())
		// A sweep that cannot be a proof stops early, at a place that depends on the order.
		settled := func(s Sweep) bool { return s.Verdict != AgreesOnTried && s.Verdict != Inconclusive }
		if settled(fast) && settled(slow.Sweep) && (fast.Verdict != slow.Verdict || fast.Verdict == Agrees && fast.Defined != slow.Defined) {
			t.Fatalf("columns give %+v and the machine %+v for\n%s%s", fast, slow.Sweep, asm.Print(source.Module()), asm.Print(target.Module()))
		}
		seen[fast.Verdict] = true
	}
	if !seen[Agrees] || !seen[Differs] {
		t.Errorf("the verdicts were only %v", seen)
	}
}

func TestRunsDoNotAllocate(t *testing.T) {
	m, err := asm.Parse("loop.ll", []byte(`
define float @f(i32 %n, float %x) {
entry:
  %p = alloca i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr %p
  %back = load i32, ptr %p
  %next = add nsw i32 %back, 1
  %nan = fdiv float %x, %x
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret float %nan
}`))
	if err != nil {
		t.Fatal(err)
	}
	p := mustCompile(t, m.Function("f"))
	pair, _ := NewPair(p, p)
	in, _ := p.ParseInput("100, 0")
	if n := testing.AllocsPerRun(10, func() { pair.Compare(in) }); n != 0 {
		t.Errorf("a comparison allocates %v times", n)
	}
}

// BenchmarkCampaign is the interpreter's share of a campaign: compile two functions, and compare them on 100 inputs.
func BenchmarkCampaign(b *testing.B) {
	functions, rng := generated(50), rand.New(rand.NewPCG(4, 4))
	inputs := make([][]*runs.Input, len(functions))
	for i, f := range functions {
		for p := mustCompile(b, f); len(inputs[i]) < 100; {
			inputs[i] = append(inputs[i], randomInput(p, rng))
		}
	}
	start := testenv.Own(b).CPU
	for b.Loop() {
		for i, f := range functions {
			pair, _ := NewPair(mustCompile(b, f), mustCompile(b, f))
			for _, in := range inputs[i] {
				pair.Compare(in)
			}
		}
	}
	b.ReportMetric(float64((testenv.Own(b).CPU-start).Microseconds())/float64(b.N*len(functions)), "µs/function")
}
