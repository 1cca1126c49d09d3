package cause

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
)

// Conditions returns what is unusual about a function and those that it reaches.
func Conditions(f *ir.Function) []string {
	found := set{}
	eachType(f, func(t *ir.Type) { found.add(typeConditions(t)) })
	for reached := range functions(f) {
		if reached.IsIntrinsic() {
			continue
		}
		found.addAttrs(reached.RetAttrs)
		for _, p := range reached.Params {
			found.addAttrs(p.Attrs)
		}
		if reached.Sig.Variadic {
			found.add("variadic")
		}
	}
	for in := range instrs(f) {
		found.addInstr(in)
	}
	if f.Module().Layout.BigEndian && f.Module().Triple == "" {
		found.add("big-endian")
	}
	delete(found, "")
	return found.sorted()
}

// Half is the condition that a case has that type.
const Half = "half"

// kindsOfType are the conditions that send a compiler down paths of their own.
var kindsOfType = []string{"vectors", "scalable vectors", "an odd width", "a wide integer", "bfloat", "x86_fp80", "fp128"}

func typeConditions(t *ir.Type) string {
	switch {
	case t.IsVector() && t.Scalable:
		return "scalable vectors"
	case t.IsVector():
		return "vectors"
	case t.IsFloat() && t != ir.Float && t != ir.Double:
		return t.String()
	case t.Kind == ir.IntKind && t.Bits > 64:
		return "a wide integer"
	case isOdd(t):
		return "an odd width"
	}
	return ""
}

// formsOf returns what else a backend tells apart among the types of a function's variables.
func formsOf(f *ir.Function) []string {
	found := set{}
	note := func(t *ir.Type) bool {
		for form, has := range map[string]bool{
			"64 bits": t.Bits == 64, "floats": t.IsFloat(), "aggregate": t.IsAggregate(), "one lane": t.IsVector() && t.Len == 1,
			"odd lanes": t.IsVector() && t.Len&(t.Len-1) != 0, "bit lanes": t.IsVector() && t.Elem == ir.I1, "pointer lanes": t.IsVector() && t.Elem.IsPointer(),
		} {
			if has {
				found.add(form)
			}
		}
		return false
	}
	f.Sig.Contains(note)
	for in := range instrs(f) {
		if in.Op != ir.ICmp && in.Op != ir.FCmp {
			in.Type().Contains(note)
		}
	}
	return found.sorted()
}

var telling = []ir.AttrKind{ir.AttrByVal, ir.AttrSRet, ir.AttrRange, ir.AttrNoFPClass, ir.AttrSignExt, ir.AttrZeroExt}

func (s set) addAttrs(attrs ir.Attrs) {
	for _, attr := range attrs {
		if slices.Contains(telling, attr.Kind) {
			s.add(string(attr.Kind))
		}
	}
}

func (s set) addInstr(in *ir.Instr) {
	for flag := range (in.Flags &^ (ir.Cleanup | ir.UnwindsToCaller)).All() {
		s.add(flag.String())
	}
	if in.Call != nil {
		if s.addAttrs(in.Call.RetAttrs); in.Call.RetAttrs.Has(ir.AttrNoUndef) {
			s.add(string(ir.AttrNoUndef))
		}
	}
	for _, attached := range in.Metadata {
		if attached.Kind != ir.MetaDebug {
			s.add("!" + string(attached.Kind))
		}
	}
	for i, arg := range in.Args() {
		// It is usual to build a value on poison, and to shuffle with it.
		if k, ok := arg.(*ir.Const); ok && (k.Kind != ir.PoisonConst || in.Op != ir.ShuffleVector && (i > 0 || in.Op != ir.InsertElement && in.Op != ir.InsertValue)) {
			s.addConstant(k)
		}
	}
}

func (s set) addConstant(k *ir.Const) {
	switch k.Kind {
	case ir.PoisonConst:
		s.add("poison")
	case ir.UndefConst:
		s.add("undef")
	}
	for _, elem := range k.Elems {
		if k, ok := elem.(*ir.Const); ok {
			s.addConstant(k)
		}
	}
}
