package tailcall

import (
	"slices"

	"github.com/irrefute/irrefute/combine/internal/cfg"
	"github.com/irrefute/irrefute/combine/internal/debuginfo"
	"github.com/irrefute/irrefute/ir"
)

// accumulator holds the work that recursion left for after its return. The
// operation is associative and commutative, so it can be done on the way down:
//
//	f(x) = a + f(y)    becomes    f(x, total) = f(y, total + a)
type accumulator struct {
	*cfg.Graph
	phi   *ir.Instr
	model *ir.Instr // one of the steps
}

func sameStep(a, b *ir.Instr) bool { return a.Op == b.Op && a.Intrinsic() == b.Intrinsic() }

func newAccumulator(g *cfg.Graph, model *ir.Instr, entry, header *ir.Block) *accumulator {
	phi := cfg.NewPhi(header, model.Type(), "accumulator.tr")
	phi.AddIncoming(ir.ConstBits(model.Type(), startValue(g, model)), entry)
	return &accumulator{g, phi, model}
}

// carry hands the total to the next trip, from a call that is about to become a jump.
func (a *accumulator) carry(s site) {
	if s.step == nil {
		a.phi.AddIncoming(a.phi, s.call.Parent())
		return
	}
	debuginfo.Lose(s.step)
	s.step.SetArg(slices.Index(s.step.Args(), ir.Value(s.call)), a.phi)
	// Partial results are others now, and may overflow where the old ones did not.
	s.step.Flags = stepFlags(a.Graph, s.step)
	s.step.Metadata = s.step.Metadata.Without(ir.MetaRange)
	a.phi.AddIncoming(s.step, s.call.Parent())
}

// finish makes the returns that are left combine their value with the total.
func (a *accumulator) finish() {
	for _, b := range a.Func.Blocks {
		ret := b.Last()
		if ret.Op != ir.Ret {
			continue
		}
		step := ir.NewMapping().Instr(a.model)
		step.Name, step.Debug, step.Metadata = "accumulator.ret.tr", nil, nil
		step.SetArg(0, a.phi)
		step.SetArg(1, ret.Arg(0))
		b.Insert(debuginfo.Inherit(step, ret), ret)
		ret.SetArg(0, step)
	}
}
