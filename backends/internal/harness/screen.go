package harness

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/meaning"
)

// MaxGlobal is the size of the largest global variable.
const MaxGlobal = 8 << 20

// Screen returns why f cannot be executed on this target, or could differ from
// its IR through no fault of the compiler; or nil. What holds for every target
// is in the table of package meaning.
func (a ABI) Screen(f *ir.Function) error {
	if f.Name == "" {
		return errors.New("a function without a name")
	}
	if !carriable(f.Sig) {
		return fmt.Errorf("arguments or a result that are scalable, or have more than %d lanes", maxLanes)
	}
	for _, s := range ir.Reach(f) {
		if err := a.screenSymbol(s); err != nil {
			return err
		}
	}
	return nil
}

func (a ABI) screenSymbol(s ir.Symbol) error {
	info := s.Info()
	if strings.HasPrefix(info.Name, Prefix) {
		return fmt.Errorf("a name that starts with %q", Prefix)
	}
	switch s := s.(type) {
	case *ir.Global:
		if !s.ValueType.Sized() || s.IsDeclaration() && a.Layout.AllocSize(s.ValueType) == 0 {
			return errors.New("an external global of unknown size")
		}
		if a.Layout.AllocSize(s.ValueType) > MaxGlobal {
			return fmt.Errorf("a global of more than %d MB", MaxGlobal>>20)
		}
	case *ir.Function:
		if !s.IsIntrinsic() {
			return a.screenFunction(s)
		}
	}
	return nil
}

func (a ABI) screenFunction(f *ir.Function) error {
	if !slices.Contains([]ir.CallConv{ir.CConv, ir.FastConv, ir.ColdConv, "tailcc", "swiftcc", "preserve_mostcc", "preserve_allcc", "preserve_nonecc"}, f.Conv) {
		return fmt.Errorf("the calling convention %s", f.Conv)
	}
	if h, ok := a.Helpers[f.Name]; ok && f.IsDeclaration() && !a.declares(f, h.Signature) {
		return fmt.Errorf("a declaration of %s with other types than it has on this target", f.Name)
	}
	// A thunk would make an external call of what the interpreter computes.
	if l, ok := meaning.LibraryOf(f); ok && l.Treatment == meaning.Linked && f.IsDeclaration() && f.Result().Bits > 64 {
		if _, direct := a.Function(f); !direct {
			return fmt.Errorf("a declaration of %s with other types than it has on this target", f.Name)
		}
	}
	inexact, features := a.InexactFloats, a.Features
	for _, attr := range f.Attrs {
		switch kind := string(attr.Kind); {
		case kind == "target-features":
			features += "," + attr.Text
			// One object has one instruction set and one float ABI, which we read from its header.
			for _, feature := range []string{"+mips16", "+micromips", "+single-float", "+soft-float"} {
				if !a.X86 && strings.Contains(attr.Text, feature) {
					return fmt.Errorf("the feature %s on a single function", feature)
				}
			}
		case strings.HasSuffix(kind, "-fp-math") && attr.Text == "true", kind == "reciprocal-estimates":
			inexact = kind
		}
	}
	for in := range f.Instrs() {
		if err := screenCall(in); err != nil {
			return err
		}
	}
	return a.screenTypes(f, inexact, features)
}

func screenCall(in *ir.Instr) error {
	if in.Call == nil {
		return nil
	}
	switch callee, extensions := in.CalledFunction(), []ir.AttrKind{ir.AttrZeroExt, ir.AttrSignExt}; {
	case in.Intrinsic() == ir.VScale:
		return errors.New("scalable vectors")
	case callee != nil && !callee.IsIntrinsic() &&
		slices.ContainsFunc(extensions, func(kind ir.AttrKind) bool { return in.Call.RetAttrs.Has(kind) && !callee.RetAttrs.Has(kind) }):
		return fmt.Errorf("a call that counts on an extension of its result which @%s does not promise", callee.Name)
	}
	return nil
}

// declares reports whether f passes its values as a C function of that signature takes them.
func (a ABI) declares(f *ir.Function, c machine.Signature) bool {
	same := func(p, q machine.Param) bool { return p.Class == q.Class && p.Bits == q.Bits }
	shape, ok := a.Function(f)
	return ok && !shape.Variadic && slices.EqualFunc(shape.Params, c.Params, same) && (shape.Result.Bits == 0 || same(shape.Result, c.Result))
}

func (a ABI) screenTypes(f *ir.Function, inexact, features string) error {
	noSSE := a.X86 && slices.ContainsFunc(strings.Split(features, ","), func(feature string) bool {
		return feature == "-sse" || feature == "-sse2" || feature == "+soft-float"
	})
	var err error
	refuses := func(t *ir.Type) bool {
		switch {
		case t.Scalable:
			err = errors.New("scalable vectors")
		case t.IsPointer() && a.X86 && t.AddrSpace >= 256:
			err = fmt.Errorf("address space %d", t.AddrSpace)
		case t.Scalar() == ir.X86FP80 && !a.X86:
			err = errors.New("x86_fp80 on another processor")
		case t == ir.X86FP80 && slices.Contains(strings.Split(features, ","), "-x87"):
			err = errors.New("x86_fp80 without the x87")
		case t.IsFloat() && inexact != "":
			err = fmt.Errorf("floats under %s, which allows other results", inexact)
		case noSSE && (t.IsFloat() || t.IsVector()):
			err = errors.New("floats or vectors without SSE2")
		}
		return err != nil
	}
	if f.Sig.Contains(refuses) {
		return err
	}
	for in := range f.Instrs() {
		if in.Type().Contains(refuses) || slices.ContainsFunc(in.Args(), func(v ir.Value) bool { return refuses(v.Type()) }) {
			return err
		}
	}
	return nil
}
