package facts

import (
	"github.com/irrefute/irrefute/combine/internal/instr"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// maxAssumeDistance is how many instructions may lie between a value and an
// assumption about it.
const maxAssumeDistance = 16

// IsAssumption reports whether an instruction is only there to be assumed.
// Its own assumption shows it true, and folding it would lose that knowledge.
func IsAssumption(in *ir.Instr) bool {
	return len(in.Uses()) == 1 && in.Uses()[0].User.Intrinsic() == ir.Assume && in.Uses()[0].Index == 0
}

// assume adds the comparisons of v with a constant that are assumed whenever
// execution gets to start, where v is first available. Those hold at every use.
func (f *Fact) assume(v ir.Local, start *ir.Instr) {
	if len(v.Uses()) > maxFan {
		return
	}
	for _, use := range v.Uses() {
		cmp := use.User
		if cmp.Op != ir.ICmp || use.Index != 0 || !IsAssumption(cmp) || !surelyReaches(start, cmp.Uses()[0].User) {
			continue
		}
		if bound, ok := ir.BitsOf(cmp.Arg(1)); ok {
			f.meet(inRange(satisfying(cmp.Pred, bound)))
		}
	}
}

func surelyReaches(from, to *ir.Instr) bool {
	for range maxAssumeDistance {
		if from == nil || from == to || !instr.Continues(from) {
			break
		}
		from = from.Next()
	}
	return from == to
}

// satisfying returns the x for which `x p bound` holds. Its ends are equal if
// that is all of them, or none.
func satisfying(p ir.Predicate, bound num.Int) num.Range {
	least, next := num.Zero(bound.Width()), bound.Add(num.One(bound.Width()))
	if p.IsSigned() {
		least = num.MinSigned(bound.Width())
	}
	switch p {
	case ir.EQ:
		return num.Range{Lo: bound, Hi: next}
	case ir.ULT, ir.SLT:
		return num.Range{Lo: least, Hi: bound}
	case ir.ULE, ir.SLE:
		return num.Range{Lo: least, Hi: next}
	}
	others := satisfying(p.Inverse(), bound)
	return num.Range{Lo: others.Hi, Hi: others.Lo}
}
