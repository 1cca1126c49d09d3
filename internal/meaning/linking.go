package meaning

import (
	"fmt"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/ir"
)

// Replaceable reports whether the linker or the loader may put a symbol with another meaning in the place of s.
func Replaceable(s ir.Symbol) bool {
	info := s.Info()
	if info.Linkage.IsInterposable() {
		return true
	}
	if s.IsDeclaration() || isLocalToUnit(info) || info.Module() == nil {
		return false
	}
	for name, value := range info.Module().Flags() {
		if name == "SemanticInterposition" {
			bits, ok := ir.BitsOf(value)
			return ok && !bits.IsZero()
		}
	}
	return false
}

func isLocalToUnit(info *ir.SymbolInfo) bool {
	return info.Linkage.IsLocal() || info.Preemption == ir.DSOLocal || info.Visibility != "" && info.Visibility != "default"
}

// Inexact reports whether the definition that runs may be another form of f, optimized less or more.
func Inexact(f *ir.Function) bool {
	l := f.Linkage
	return !f.IsDeclaration() && (l == ir.LinkOnceODR || l == ir.WeakODR || l == ir.AvailableExternally)
}

// Alignment returns what code may take the alignment of a symbol's address to be.
func Alignment(l *ir.Layout, s ir.Symbol) uint64 {
	const large = 16
	info := s.Info()
	g, isVariable := s.(*ir.Global)
	switch {
	case !isVariable:
		return l.FunctionAlign(info.Align)
	case info.Align != 0:
		return info.Align
	case !g.ValueType.Sized():
		return 1
	case g.IsDeclaration() || g.Linkage != ir.External && !g.Linkage.IsLocal():
		return l.Align(g.ValueType)
	case l.StoreSize(g.ValueType) > large:
		return max(l.PreferredAlign(g.ValueType), large)
	}
	return l.PreferredAlign(g.ValueType)
}

var passing = [...]ir.AttrKind{
	ir.AttrZeroExt, ir.AttrSignExt, ir.AttrInReg, ir.AttrByVal, ir.AttrByRef, ir.AttrSRet, "nest", "swiftself", "swiftasync", "alignstack",
}

// Passing spells the attributes of a parameter or a result that say how it is passed.
func Passing(l *ir.Layout, attrs ir.Attrs) (text string) {
	if len(attrs) == 0 {
		return ""
	}
	for _, kind := range passing {
		a := attrs.Find(kind)
		if a == nil {
			continue
		}
		switch text += " " + string(kind); kind {
		case ir.AttrByVal:
			text += fmt.Sprintf("(%d bytes)", l.AllocSize(a.Type))
			if align := attrs.Int(ir.AttrAlign); align != 0 {
				text += fmt.Sprint(" align ", align)
			}
		case "alignstack":
			text += fmt.Sprint(a.Ints)
		}
	}
	return text
}

// PassesAlike reports whether a call passes its values as the callee f takes them.
func PassesAlike(l *ir.Layout, call *ir.Instr, f *ir.Function) bool {
	return Passing(l, call.Call.RetAttrs) == Passing(l, f.RetAttrs) &&
		!slices.ContainsFunc(f.Params, func(p *ir.Param) bool { return Passing(l, call.Call.Arg(p.Index())) != Passing(l, p.Attrs) })
}

// LosesValue reports whether, in machine code, a call or its callee f would look for a value in another place than
// it was put, or count on an extension that it was not given. A direct call takes on what only f says.
func LosesValue(call *ir.Instr, f *ir.Function) bool {
	ofCall := func(own, callees ir.Attrs) ir.Attrs {
		if call.CalledFunction() == nil {
			return own
		}
		return slices.Concat(own, callees)
	}
	lost := func(giver, taker ir.Attrs) bool {
		return giver.Has(ir.AttrZeroExt) && giver.Has(ir.AttrSignExt) || slices.ContainsFunc(passing[:], func(kind ir.AttrKind) bool {
			return giver.Has(kind) != taker.Has(kind) && (taker.Has(kind) || kind != ir.AttrZeroExt && kind != ir.AttrSignExt)
		})
	}
	return lost(f.RetAttrs, ofCall(call.Call.RetAttrs, f.RetAttrs)) ||
		slices.ContainsFunc(f.Params, func(p *ir.Param) bool { return lost(ofCall(call.Call.Arg(p.Index()), p.Attrs), p.Attrs) })
}

// Interface spells what the callers of f must know beside its type.
func Interface(f *ir.Function) string {
	l := f.Module().Layout
	params, some := make([]string, len(f.Params)), false
	for i, p := range f.Params {
		params[i] = strings.TrimSpace(Passing(l, p.Attrs))
		some = some || params[i] != ""
	}
	text := string(f.Conv) + Passing(l, f.RetAttrs)
	if some {
		text += " (" + strings.Join(params, ", ") + ")"
	}
	return strings.TrimSpace(text)
}

// Breach says how the visible symbol after differs from before in something
// that other modules count on. It returns "" if it does not, or is hidden now.
func Breach(before, after ir.Symbol) string {
	a, b := before.Info(), after.Info()
	if a.Linkage.IsLocal() || b.Linkage.IsLocal() {
		return ""
	}
	dropped := after.IsDeclaration() && a.Linkage.IsDiscardable()
	switch {
	case a.Linkage != b.Linkage && !dropped:
		return fmt.Sprintf("its linkage was %s, and is %s", a.Linkage, b.Linkage)
	case (a.ThreadLocal == "") != (b.ThreadLocal == ""):
		return "it is thread_local on one side only"
	case a.ThreadLocal != b.ThreadLocal:
		return "its thread-local model has changed"
	case a.Section != b.Section && !dropped:
		return "it is in another section"
	case a.Visibility != b.Visibility && !dropped:
		return "its visibility has changed"
	case b.Unnamed == ir.UnnamedAddr && a.Unnamed != ir.UnnamedAddr && !a.Linkage.IsDiscardable():
		return "its address is no longer significant"
	case !isLocalToUnit(a) && isLocalToUnit(b):
		return "it has become dso_local"
	}
	x, wasVariable := before.(*ir.Global)
	y, isVariable := after.(*ir.Global)
	switch {
	case wasVariable && isVariable:
		return variableBreach(x, y, dropped)
	case wasVariable || isVariable || dropped:
	case b.Align < a.Align && !before.IsDeclaration() || b.Align > a.Align && before.IsDeclaration():
		return "its alignment has changed"
	}
	return ""
}

func variableBreach(a, b *ir.Global, dropped bool) string {
	la, lb := a.Module().Layout, b.Module().Layout
	was, is := Alignment(la, a), Alignment(lb, b)
	elsewhere := a.IsDeclaration() || a.Linkage != ir.External
	switch {
	case a.IsDeclaration() != b.IsDeclaration() && !dropped:
		return "it is defined on one side only"
	case b.Constant && !a.Constant:
		return "it has become constant"
	case a.ExternallyInitialized && !b.ExternallyInitialized:
		return "it is no longer externally_initialized"
	case a.ValueType.Sized() && b.ValueType.Sized() && la.AllocSize(a.ValueType) != lb.AllocSize(b.ValueType):
		return "its size has changed"
	case is > was && elsewhere:
		return fmt.Sprintf("its alignment grew from %d to %d, which the definition that is linked in need not have", was, is)
	case is > was && a.Section != "" && a.Align != 0:
		return fmt.Sprintf("its alignment grew from %d to %d, which moves it within its section", was, is)
	case is < was && !elsewhere:
		return fmt.Sprintf("its alignment fell from %d to %d", was, is)
	}
	return ""
}
