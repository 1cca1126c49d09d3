package target

import (
	"strings"

	"github.com/irrefute/irrefute/ir"
)

// Sample is one of a target's own intrinsics, described well enough to write a call of it.
type Sample struct {
	Name     string
	Result   *ir.Type
	Operands []Operand
}

// Operand is what a Sample takes in one place.
type Operand struct {
	*ir.Type
	// Below, unless zero, says that it is a constant under that number.
	Below int
	// Optional is set if it may be poison, which says that it does not matter.
	Optional bool
}

// Any returns operands that may have any value.
func Any(types ...*ir.Type) []Operand {
	operands := make([]Operand, len(types))
	for i, t := range types {
		operands[i].Type = t
	}
	return operands
}

// Samples is a list that is being made.
type Samples []Sample

// Add puts each of some words in the place of the * in a name, and adds intrinsics of one type under those names.
func (s *Samples) Add(name, words string, result *ir.Type, operands ...Operand) {
	for word := range strings.FieldsSeq(words) {
		*s = append(*s, Sample{strings.Replace(name, "*", word, 1), result, operands})
	}
}

// Suffix returns what some types add to the name of an overloaded intrinsic.
func Suffix(types ...*ir.Type) (suffix string) {
	for _, t := range types {
		suffix += "." + string(t.AppendMangled(nil))
	}
	return suffix
}
