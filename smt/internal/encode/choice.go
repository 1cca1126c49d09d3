package encode

import (
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/smt/internal/term"
)

// Choice is a variable whose value one side is free to pick. The other fields
// only help to guess a good value.
type Choice struct {
	Var expr
	// Key is equal for a choice of the source and one of the target that are made
	// about the same thing. It may be nil.
	Key expr
	// Default, if not nil, is the value that changes nothing.
	Default expr
	// ForNaN, if not nil, returns the value that leads toward the NaN want.
	ForNaN func(want expr, f term.Format) expr
	// Origin is equal for all readings of one input's undef bits, on either side. It is nil for other choices.
	Origin expr

	// parent is the reading of undef bits that this one is a new reading of.
	parent expr
}

// hint tells the interpreter how to repeat a choice of the target.
type hint struct {
	at                   *ir.Instr
	visit, operand, lane int // visit counts the symbolic visits to at's block
	bits                 expr
}

func (r *run) record(c *Choice) *Choice {
	r.spend()
	r.choices = append(r.choices, c)
	r.byVar[c.Var] = c
	return c
}

// pick makes a choice once. Choices of one kind have the same name.
func (r *run) pick(kind string, width int, key expr) *Choice {
	return r.record(&Choice{Var: r.Var(kind, width), Key: key})
}

// hintResult notes that a lane of the current instruction's result came of a choice.
func (r *run) hintResult(index int, bits expr) { r.hintOperand(runs.ResultOperand, index, bits) }

func (r *run) hintOperand(operand, index int, bits expr) {
	if r.isTarget && r.at != nil {
		r.hints = append(r.hints, hint{at: r.at, visit: len(r.visits[r.at.Parent()]) - 1, operand: operand, lane: index, bits: bits})
	}
}

// hintUndefs notes how the current instruction reads the undef bits of an operand.
func (r *run) hintUndefs(operand int, v value) {
	for i, l := range v {
		if l.bits.Marked() {
			r.hintOperand(operand, i, l.bits)
		}
	}
}
