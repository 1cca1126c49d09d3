package cause

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/internal/text"
	"github.com/irrefute/irrefute/ir"
)

// functions yields f and the functions that it reaches.
func functions(f *ir.Function) iter.Seq[*ir.Function] {
	return func(yield func(*ir.Function) bool) {
		for _, s := range ir.Reach(f) {
			if reached, ok := s.(*ir.Function); ok && !yield(reached) {
				return
			}
		}
	}
}

// instrs yields the instructions that f reaches.
func instrs(f *ir.Function) iter.Seq[*ir.Instr] {
	return func(yield func(*ir.Instr) bool) {
		for reached := range functions(f) {
			for in := range reached.Instrs() {
				if !yield(in) {
					return
				}
			}
		}
	}
}

// Kinds counts the kinds of instruction, and of flag on them, that a function reaches.
func Kinds(f *ir.Function) map[string]int {
	kinds := map[string]int{}
	for in := range instrs(f) {
		if kind := instrKind(in); kind != "" {
			kinds[kind]++
			for _, mark := range marks(in) {
				kinds[kind+"."+mark]++
			}
		}
	}
	return kinds
}

// marks returns an instruction's flags, and what a call promises of its result.
func marks(in *ir.Instr) (words []string) {
	for flag := range in.Flags.All() {
		words = append(words, text.Word(flag.String()))
	}
	if in.Call != nil {
		for _, attr := range in.Call.RetAttrs {
			words = append(words, text.Word(string(attr.Kind)))
		}
	}
	return words
}

// eachType calls visit on each type that the values which f reaches have, and on its parts.
func eachType(f *ir.Function, visit func(*ir.Type)) {
	note := func(t *ir.Type) bool { visit(t); return false }
	for reached := range functions(f) {
		reached.Sig.Contains(note)
	}
	for in := range instrs(f) {
		in.Type().Contains(note)
		for _, arg := range in.Args() {
			arg.Type().Contains(note)
		}
	}
}

// Types returns the unusual kinds of type that a function reaches, as a signature has them.
func Types(f *ir.Function) []string {
	kinds := set{}
	eachType(f, func(t *ir.Type) {
		switch {
		case t.IsVector():
			kinds.add("type.vector")
		case t.IsFloat() && t.Bits == 16:
			kinds.add("type.float16")
		case t.Kind == ir.IntKind && t.Bits > 64:
			kinds.add("type.wide")
		case isOdd(t):
			kinds.add("type.odd")
		}
	})
	return kinds.sorted()
}

func isOdd(t *ir.Type) bool {
	return t.Kind == ir.IntKind && t.Bits > 1 && (t.Bits < 8 || t.Bits&(t.Bits-1) != 0)
}

type set map[string]bool

func (s set) add(words ...string) {
	for _, word := range words {
		s[word] = true
	}
}

func (s set) sorted() []string { return slices.Sorted(maps.Keys(s)) }

// instrKind gives one name to the operations that a fold or a lowering usually treats alike.
func instrKind(in *ir.Instr) string {
	switch id := in.Intrinsic(); {
	case id >= ir.SMin && id <= ir.UMax:
		return "minmax"
	case id >= ir.MinNum && id <= ir.MaximumNum:
		return "fminmax"
	case id == ir.FShl || id == ir.FShr:
		return "funnel"
	case id >= ir.Floor && id <= ir.RoundEven:
		return "round"
	case id >= ir.ReduceAdd && id <= ir.ReduceUMax:
		return "reduce"
	case id != ir.NoIntrinsic:
		return strings.ReplaceAll(strings.TrimPrefix(id.String(), "llvm."), ".", "_")
	}
	switch in.Op {
	case ir.Ret:
		return ""
	case ir.Br:
		if len(in.Args()) == 0 {
			return ""
		}
	case ir.FAdd, ir.FSub, ir.FMul, ir.FDiv, ir.FRem:
		return "fbinop"
	case ir.And, ir.Or, ir.Xor:
		return "logic"
	case ir.SIToFP, ir.UIToFP:
		return "itofp"
	case ir.FPToSI, ir.FPToUI:
		return "fptoi"
	}
	return in.Op.String()
}
