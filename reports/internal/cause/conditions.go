package cause

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
)

// Conditions returns what is unusual about a function and those that it reaches.
func Conditions(f *ir.Function) []string {
	found := set{}
	eachType(f, func(t *ir.Type) { found.add(typeConditions(t)...) })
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
	return found.sorted()
}

// The conditions that are kinds of type.
const (
	Vector   = "vector"
	Scalable = "scalable vector"
	OddWidth = "odd width"
	Wide     = "wide integer"
	Long     = "i64"
	Half     = "half"
)

func typeConditions(t *ir.Type) (words []string) {
	switch {
	case t.IsVector() && t.Scalable:
		return []string{Vector, Scalable}
	case t.IsVector():
		return []string{Vector}
	case t.IsFloat() && t != ir.Float && t != ir.Double:
		return []string{t.String()}
	case t.Kind != ir.IntKind:
	case isOdd(t):
		words = append(words, OddWidth)
	}
	if t.Kind == ir.IntKind && t.Bits > 64 {
		words = append(words, Wide)
	}
	return words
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
		s.addAttrs(in.Call.RetAttrs)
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
