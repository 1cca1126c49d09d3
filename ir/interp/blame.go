package interp

import (
	"context"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/ir"
)

// blame has the first instructions of a run that made poison, and that read a value which was never written.
type blame struct {
	blaming            bool
	poisoner, careless *ir.Instr
}

// Blame says why a whole program, as a front end wrote it, is undefined or in doubt. Poison
// and undef only become undefined where they are used, so it runs the program
// again to see where they came from.
func (p *Program) Blame(ctx context.Context, e *Execution) (cause string, at *ir.Instr) {
	if e.Doubt == "" && !strings.Contains(e.Reason, "poison") {
		return e.Reason, e.At
	}
	state := &process{ctx: ctx, blame: blame{blaming: true}}
	p.execute(state)
	switch {
	case state.poisoner != nil:
		return poisonCause(state.poisoner), state.poisoner
	case state.careless != nil:
		return "a read of uninitialised memory", state.careless
	}
	return e.Reason, e.At
}

func (b *blame) note(in *ir.Instr, result []cell) {
	masked := func(u ir.Use) bool { return u.User.Op == ir.And } // as in the store to a bit-field
	switch {
	case len(result) == 0:
	case b.poisoner == nil && result[0].is(poison):
		b.poisoner = in
	case b.careless == nil && in.Op == ir.Load && result[0].is(undef) && result[0].loose&1 != 0 && !slices.ContainsFunc(in.Uses(), masked):
		b.careless = in
	}
}

func poisonCause(in *ir.Instr) string {
	switch in.Op {
	case ir.Add, ir.Sub, ir.Mul:
		if in.Flags.Has(ir.NSW) {
			return "signed integer overflow"
		}
		return "unsigned integer overflow where none was promised"
	case ir.Shl, ir.LShr, ir.AShr:
		return "a shift by too much, or of too large a value"
	case ir.GetElementPtr:
		return "a pointer is moved out of the bounds of its object"
	case ir.FPToSI, ir.FPToUI:
		return "a float is converted to an integer type that cannot hold it"
	case ir.Load:
		return "a read of a variable outside its lifetime, or of a value that its type does not have"
	default:
		return "an operand is outside what " + in.Op.String() + " allows"
	}
}
