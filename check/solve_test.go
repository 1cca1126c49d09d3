package check

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/ir/num"
	"github.com/irrefute/irrefute/ir/verify"
)

// slip makes one of the mistakes that optimizers make, somewhere in f. The
// result may be invalid, or mean the same.
func slip(r *rand.Rand, f *ir.Function) {
	all := slices.Collect(f.Instrs())
	in := all[r.IntN(len(all))]
	attr := func(kinds ...ir.AttrKind) ir.Attr { return ir.Attr{Kind: kinds[r.IntN(len(kinds))]} }
	switch n := len(in.Args()); r.IntN(9) {
	case 0, 1:
		if flags := slices.Collect(in.Op.Flags().All()); flags != nil {
			in.Flags ^= flags[r.IntN(len(flags))]
		}
	case 2:
		if n > 0 {
			i := r.IntN(n)
			if bits, ok := ir.BitsOf(in.Arg(i)); ok {
				in.SetArg(i, ir.ConstBits(in.Arg(i).Type(), bits.Add(num.One(bits.Width()))))
			}
		}
	case 3:
		if n > 0 && in.Arg(0).Type() == in.Type() {
			in.ReplaceUses(in.Arg(0))
		}
	case 4:
		if !in.Op.IsTerminator() {
			in.Erase()
		}
	case 5:
		if next := in.Next(); next != nil {
			in.Parent().Insert(next, in)
		}
	case 6:
		in.Align *= 2
	case 7:
		if len(f.Params) > 0 {
			p := f.Params[r.IntN(len(f.Params))]
			p.Attrs = p.Attrs.With(attr(ir.AttrNoUndef, ir.AttrNonNull, ir.AttrNoAlias, ir.AttrReadOnly, ir.AttrCaptures, ir.AttrReturned))
		}
	case 8:
		f.Attrs = f.Attrs.With(attr(ir.AttrMemory, ir.AttrNoUnwind, ir.AttrWillReturn, ir.AttrNoFree))
	}
}

// The solver's tier must never prove what the interpreter can refute, nor find
// a model that an exact encoding cannot replay.
func TestSolverAndInterpreterJudgeMutantsAlike(t *testing.T) {
	testenv.Tool(t, "z3")
	w := &worker{Options: Options{Timeout: time.Minute}, release: ir.Usual}
	defer w.close()
	mutants := 120
	if testenv.Full() {
		mutants = 5000
	}
	verdicts := map[Verdict]int{}
	for seed := range uint64(mutants) {
		settings := gen.ForOptimizer(ir.Usual)
		source := gen.Entries(gen.Batch(settings, seed, 1))[0]
		before := string(asm.Print(source.Module()))
		var target *ir.Function
		for r := rand.New(rand.NewPCG(seed, 0)); target == nil || verify.Function(target) != nil || string(asm.Print(target.Module())) == before; {
			target = source.Module().Clone().Function(source.Name)
			slip(r, target)
		}
		trial, err := w.newTrial(source, target)
		if err != nil {
			continue
		}
		solved := trial.solve(t.Context(), 200*time.Millisecond)
		verdicts[solved.Verdict]++
		problem := ""
		if strings.HasPrefix(solved.Reason, InternalError) {
			problem = solved.Reason
		} else if solved.Verdict == Proved || solved.Verdict == Vacuous {
			if r, refuted := trial.sample(t.Context(), 500); refuted {
				problem = "a false proof:\n" + r.Counterexample.String()
			}
		}
		if problem != "" {
			t.Errorf("seed %d: %s\n%s\n%s", seed, problem, before, asm.Print(target.Module()))
		}
	}
	if t.Log(verdicts); verdicts[Proved] == 0 || verdicts[Wrong] == 0 {
		t.Errorf("the mutants show nothing: %v", verdicts)
	}
}
