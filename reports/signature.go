package reports

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/text"
	"github.com/irrefute/irrefute/ir"
)

// Signature describes the cause of a finding in a way that its variants share.
// It is written as one word, such as "wrong:instcombine:+ashr,sdiv".
type Signature struct {
	Verdict check.Verdict
	// Place is the pass at fault, else the pipeline or the family of targets.
	Place string
	// Traits, sorted, are the kinds of instruction and flag that the pass changed,
	// or for a backend those in the reduced case. A crash has one: where it died.
	Traits []string
}

// IsZero reports whether there is no signature.
func (s Signature) IsZero() bool { return s.Verdict == "" }

func (s Signature) String() string {
	return string(s.Verdict) + ":" + s.Place + ":" + strings.Join(s.Traits, ",")
}

// MarshalText writes the signature as one word.
func (s Signature) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads what MarshalText wrote.
func (s *Signature) UnmarshalText(text []byte) error {
	parts := strings.Split(string(text), ":")
	if len(parts) != 3 || !check.Verdict(parts[0]).IsFinding() {
		return fmt.Errorf("%.80q is not a signature, which looks like wrong:instcombine:add,add.nsw", text)
	}
	*s = Signature{check.Verdict(parts[0]), parts[1], slices.Sorted(strings.FieldsFuncSeq(parts[2], func(r rune) bool { return r == ',' }))}
	return nil
}

// likeness is the share of the traits of either signature that both have.
func (s Signature) likeness(other Signature) float64 {
	if s.Verdict != other.Verdict || s.Place != other.Place {
		return 0
	}
	shared := 0
	for _, trait := range s.Traits {
		if _, ok := slices.BinarySearch(other.Traits, trait); ok {
			shared++
		}
	}
	return float64(shared+1) / float64(len(s.Traits)+len(other.Traits)-shared+1)
}

// sameCause is the likeness from which two findings are taken to have one cause.
const sameCause = 0.7

// SameCause reports whether two signatures are alike enough to have one cause.
func (s Signature) SameCause(other Signature) bool { return s.likeness(other) >= sameCause }

// place names what is to blame in an experiment of one stage, given the pass at fault if that is known.
func place(e check.Experiment, pass string) string {
	if e.Target == "" {
		return cmp.Or(pass, e.Passes)
	}
	backend := family(e)
	// Each instruction selector is a compiler of its own.
	for _, selector := range []string{"-global-isel", "-fast-isel"} {
		if slices.Contains(e.LLCArgs, selector) {
			backend += selector
		}
	}
	return backend
}

// newSignature describes a reduced result.
func newSignature(place string, r check.Result) Signature {
	s := Signature{Verdict: r.Verdict, Place: text.Word(place)}
	switch {
	case r.Verdict == check.Crash:
		s.Traits = []string{check.CrashSite(r)}
	case r.Output != nil && r.Stage != check.Backend:
		s.Traits = rewrite(kindsOf(r.Source, r.Function), kindsOf(r.Output, r.Function))
	default:
		s.Traits = slices.Sorted(maps.Keys(kindsOf(r.Source, r.Function)))
	}
	if len(s.Traits) == 0 { // It only passes a value on.
		s.Traits = slices.Sorted(maps.Keys(featuresOf(r.Source, r.Function)))
	}
	return s
}

// rewrite names what a pass took away, and after a "+" what it brought in.
// What it left alone is only the scaffolding that makes the fault visible, and
// varies from one variant to the next. So does the arithmetic that a pass moves
// or copies when it changes the control flow.
func rewrite(before, after map[string]int) []string {
	var changed, flow []string
	all := maps.Clone(before)
	maps.Copy(all, after)
	for _, kind := range slices.Sorted(maps.Keys(all)) {
		trait := kind
		if after[kind] > before[kind] {
			trait = "+" + kind
		}
		operation, _, flagged := strings.Cut(kind, ".")
		// A flag that goes with its instruction says nothing more; one that outlives it does.
		if before[kind] == after[kind] || flagged && after[kind] == 0 && after[operation] < before[operation] {
			continue
		}
		if changed = append(changed, trait); slices.Contains([]string{"br", "switch", "phi", "call", "invoke"}, kind) {
			flow = append(flow, trait)
		}
	}
	if flow != nil {
		changed = flow
	}
	if changed == nil {
		// It changed only operands or types.
		changed = slices.Collect(maps.Keys(before))
	}
	slices.Sort(changed)
	return changed
}

// kindsOf counts the kinds of instruction, and of flag on them, that a function reaches.
func kindsOf(m *ir.Module, function string) map[string]int {
	kinds := map[string]int{}
	for _, s := range ir.Reach(m.Function(function)) {
		f, ok := s.(*ir.Function)
		if !ok {
			continue
		}
		for in := range f.Instrs() {
			kind := instrKind(in)
			if kind == "" {
				continue
			}
			kinds[kind]++
			for flag := range in.Flags.All() {
				kinds[kind+"."+text.Word(flag.String())]++
			}
			if in.Call != nil {
				for _, attr := range in.Call.RetAttrs {
					kinds[kind+"."+text.Word(string(attr.Kind))]++
				}
			}
		}
	}
	return kinds
}

// typePrefix begins a feature that is a kind of type.
const typePrefix = "type."

// featuresOf is kindsOf, with the unusual kinds of type.
func featuresOf(m *ir.Module, function string) map[string]int {
	features := kindsOf(m, function)
	note := func(t *ir.Type) bool {
		if kind := typeKind(t); kind != "" {
			features[typePrefix+kind]++
		}
		return false
	}
	for _, s := range ir.Reach(m.Function(function)) {
		if f, ok := s.(*ir.Function); ok {
			f.Sig.Contains(note)
			for in := range f.Instrs() {
				in.Type().Contains(note)
			}
		}
	}
	return features
}

func typeKind(t *ir.Type) string {
	switch {
	case t.IsVector():
		return "vector"
	case t.IsFloat() && t.Bits == 16:
		return "float16"
	case t.Kind == ir.IntKind && t.Bits > 64:
		return "wide"
	case t.Kind == ir.IntKind && !slices.Contains([]int{1, 8, 16, 32, 64}, t.Bits):
		return "odd"
	}
	return ""
}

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
