package harness

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/backends/internal/machine"
	"github.com/irrefute/irrefute/backends/internal/target"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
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
		return fmt.Errorf("arguments or a result that have more than %d lanes", maxLanes)
	}
	for _, s := range ir.Reach(f) {
		if err := a.screenSymbol(s); err != nil {
			return err
		}
	}
	if a.Scales(f) == nil {
		return errors.New("a length of scalable vectors that the emulator lacks")
	}
	return nil
}

// Scales returns the few least values of vscale that suit f and all that it reaches, or just 0 if none of that has scalable vectors.
func (a ABI) Scales(f *ir.Function) (scales []int) {
	const few = 3
	if a.Target.Scales == nil {
		return []int{0}
	}
	least, greatest := 0, maxVScale
	for _, s := range ir.Reach(f) {
		g, ok := s.(*ir.Function)
		if !ok || g.IsIntrinsic() {
			continue
		}
		low, high := a.Target.Scales(a.Config.For(g))
		if low == 0 {
			continue
		}
		if limits := g.Attrs.Find(ir.AttrVScaleRange); limits != nil {
			low, high = max(low, int(limits.Ints[0])), min(high, cmp.Or(int(limits.Ints[len(limits.Ints)-1]), high))
		}
		least, greatest = max(least, low), min(greatest, high)
	}
	if least == 0 {
		return []int{0}
	}
	for scale := 1; scale <= greatest && len(scales) < few; scale *= 2 {
		if scale >= least {
			scales = append(scales, scale)
		}
	}
	return scales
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
	if h, ok := a.Helpers[f.Name]; ok && f.IsDeclaration() && !a.callsAsC(h.Signature) {
		return fmt.Errorf("a declaration of %s, which the backend calls by another convention than C's", f.Name)
	}
	// A thunk would make an external call of what the interpreter computes.
	if l, ok := meaning.LibraryOf(f); ok && l.Treatment == meaning.Linked && f.IsDeclaration() && f.Result().Bits > 64 {
		if _, direct := a.Function(f); !direct {
			return fmt.Errorf("a declaration of %s with other types than it has on this target", f.Name)
		}
	}
	if k, ok := f.Personality.(*ir.Const); ok && k.Kind != ir.ExprConst {
		return errors.New("a personality that is no function, and so enters no landing pad")
	}
	inexact := a.InexactFloats
	for _, attr := range f.Attrs {
		if kind := string(attr.Kind); strings.HasSuffix(kind, "-fp-math") && attr.Text == "true" || kind == "reciprocal-estimates" {
			inexact = kind
		}
	}
	config := a.Config.For(f)
	for in := range f.Instrs() {
		if err := a.screenCall(in, config); err != nil {
			return err
		}
	}
	return a.screenTypes(f, inexact, config)
}

var errNotScalable = errors.New("scalable vectors, on a processor that has none")

func (a ABI) isScalable(c target.Config) bool {
	if a.Target.Scales == nil {
		return false
	}
	least, _ := a.Target.Scales(c)
	return least > 0
}

func (a ABI) screenCall(in *ir.Instr, config target.Config) error {
	if in.Op == ir.VAArg && a.LeavesVAArg {
		return errors.New("va_arg, which this backend leaves to front ends")
	}
	if in.Intrinsic() == ir.VScale && !a.isScalable(config) {
		return errNotScalable
	}
	return nil
}

// callsAsC reports whether a helper finds its arguments in the same places, whether the
// backend or the IR calls it. If not, an import could not tell the two calls apart.
func (a ABI) callsAsC(helper machine.Signature) bool {
	plain := helper
	plain.Helper = false
	p, _ := a.Convention.Place(helper)
	q, _ := a.Convention.Place(plain)
	return slices.EqualFunc(p.Params, q.Params, func(s, t machine.Slot) bool { return slices.Equal(s.Locs, t.Locs) })
}

// declares reports whether f passes its values as a C function of that signature takes them.
func (a ABI) declares(f *ir.Function, c machine.Signature) bool {
	same := func(p, q machine.Param) bool { return p.Class == q.Class && p.Bits == q.Bits }
	shape, ok := a.Function(f)
	return ok && !shape.Variadic && slices.EqualFunc(shape.Params, c.Params, same) && (shape.Result.Bits == 0 || same(shape.Result, c.Result))
}

func (a ABI) screenTypes(f *ir.Function, inexact string, config target.Config) error {
	var err error
	var passed []*ir.Type
	refuses := func(t *ir.Type) bool {
		switch {
		case slices.Contains(passed, t):
			return false
		case t.Scalable && !a.isScalable(config):
			err = errNotScalable
		case t.Scalar() == ir.X86FP80 && !a.X87:
			err = errors.New("x86_fp80 on another processor")
		case t.IsFloat() && inexact != "":
			err = fmt.Errorf("floats under %s, which allows other results", inexact)
		case a.Target.Screen != nil:
			err = a.Target.Screen(config, t)
		}
		if len(passed) < 16 {
			passed = append(passed, t)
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
