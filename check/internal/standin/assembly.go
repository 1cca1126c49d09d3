package standin

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/irrefute/irrefute/ir"
)

// Programs hide a value from the optimizer by passing it through assembly that
// has no instruction. What that does is known: each output is the input that is tied to it.

const emptyAssembly = "inline assembly with no instruction is taken to do nothing"

var noInstruction = regexp.MustCompile(`^(?s:\s|/\*.*?\*/|#[^\n;]*)*$`)

// passedThrough returns the outputs of a call of such assembly. It returns false for any other instruction.
func passedThrough(in *ir.Instr) (outputs []ir.Value, ok bool) {
	if in.Op != ir.Call {
		return nil, false
	}
	a, ok := in.Callee().(*ir.InlineAsm)
	if !ok || !noInstruction.MatchString(a.Text) || len(in.Call.Bundles) > 0 {
		return nil, false
	}
	args, results := in.CallArgs(), map[int]int{}
	for i, constraint := range strings.Split(a.Constraints, ",") {
		switch tied, err := strconv.Atoi(constraint); {
		case strings.HasPrefix(constraint, "~") || constraint == "":
		case strings.HasPrefix(constraint, "=") && !strings.Contains(constraint, "*"):
			results[i], outputs = len(outputs), append(outputs, nil)
		case len(args) == 0 || strings.HasPrefix(constraint, "=*") && !strings.Contains(constraint, "m"):
			return nil, false
		default:
			if at, isResult := results[tied]; err == nil && isResult {
				outputs[at] = args[0]
			}
			args = args[1:]
		}
	}
	types := []*ir.Type{in.Type()}
	if len(outputs) != 1 {
		types = in.Type().Fields
	}
	return outputs, slices.EqualFunc(outputs, types, func(v ir.Value, t *ir.Type) bool { return v != nil && v.Type() == t })
}

func hasEmptyAssembly(s ir.Symbol) bool {
	if f, ok := s.(*ir.Function); ok {
		for in := range f.Instrs() {
			if _, ok := passedThrough(in); ok {
				return true
			}
		}
	}
	return false
}

// dropEmptyAssembly reports whether f had any.
func dropEmptyAssembly(f *ir.Function) (had bool) {
	for in := range f.Instrs() {
		outputs, ok := passedThrough(in)
		if !ok {
			continue
		}
		if len(outputs) == 1 {
			in.ReplaceUses(outputs[0])
		} else if len(outputs) > 1 {
			var all ir.Value = ir.Poison(in.Type())
			for i, v := range outputs {
				all = ir.Before(in).InsertValue(all, v, i)
			}
			in.ReplaceUses(all)
		}
		in.Erase()
		had = true
	}
	return had
}
