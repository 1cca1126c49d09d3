package gen

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/ir/num"
)

// ordinaryInput returns small, boundary and random arguments, chosen without a
// look at the program.
func ordinaryInput(r *rand.Rand, p *interp.Program) *runs.Input {
	in := &runs.Input{World: runs.World{Seed: r.Uint64()}}
	for _, t := range slices.Concat(p.Needs().Params...) {
		var l runs.Lane
		switch choice := r.IntN(4); {
		case t.IsPointer():
			const size = 256
			l = runs.Lane{Bits: num.Zero(64), Object: runs.ObjectID{Kind: runs.CallerObject, Index: len(in.Objects)}}
			in.Objects = append(in.Objects, runs.Object{Size: size, Align: 64, Contents: runs.Contents{Bytes: randomBytes(r, size)}})
		case choice < 2 && t.IsFloat():
			l.Bits = floatEncoding(t, float64(r.IntN(12)-3)/2)
		case choice < 2:
			l.Bits = num.FromInt(t.Bits, int64(r.IntN(6)-1))
		case choice == 2:
			l.Bits = num.MaxSigned(t.Bits).Add(num.FromInt(t.Bits, int64(r.IntN(2))))
		default:
			l.Bits = num.FromInt(t.Bits, int64(r.Uint64()))
		}
		in.Args = append(in.Args, l)
	}
	return in
}

// shows reports whether a run had an outcome that a compiler could get wrong.
func shows(o *runs.Outcome) bool {
	if o.Ending >= runs.Undefined || o.MayBeUndefined {
		return false
	}
	return len(o.Calls) > 0 ||
		slices.ContainsFunc(o.Result, func(l runs.Lane) bool { return l.State == runs.Defined && !l.Loose }) ||
		slices.ContainsFunc(o.Memory, func(m runs.ObjectState) bool { return m.Written })
}

func TestProgramsEndAndAreMostlyDefined(t *testing.T) {
	const batches, size, inputs = 100, 8, 24
	for name, s := range map[string]Settings{
		"optimizer": ForOptimizer(ir.Usual), "x86-64": ForTarget("x86-64", ir.Usual), "everything": everything(ir.Usual),
	} {
		r := rand.New(rand.NewPCG(7, 8))
		functions, shownRuns := 0, 0
		for seed := range uint64(batches) {
			m := Batch(s, seed, size)
			for _, f := range Entries(m) {
				p, err := interp.Compile(f, interp.Options{})
				if err != nil {
					t.Fatalf("%v\n%s", err, asm.Print(m.Extract(f)))
				}
				shown := 0
				for range inputs {
					o := p.Run(ordinaryInput(r, p))
					if o.Ending == runs.OutOfFuel {
						t.Fatalf("%s\n%s", o.Reason, asm.Print(m.Extract(f)))
					}
					if shows(o) {
						shown++
					}
				}
				functions, shownRuns = functions+min(shown, 1), shownRuns+shown
			}
		}
		share := 100 * float64(functions) / (batches * size)
		t.Logf("%s: %.1f%% of functions and %.1f%% of runs show something", name, share, 100*float64(shownRuns)/(batches*size*inputs))
		if share < 92 {
			t.Errorf("%s: only %.1f%% of functions have a defined run", name, share)
		}
	}
}
