package mutate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/internal/edit"
	"github.com/irrefute/irrefute/ir"
)

// usedType returns the type of some value that suits, or nil. It is also nil
// if the program uses memory, whose sizes would not follow a change of type.
func (m *Mutator) usedType(suits func(*ir.Type) bool) *ir.Type {
	var found []*ir.Type
	note := func(t *ir.Type) {
		if suits(t) && !slices.Contains(found, t) {
			found = append(found, t)
		}
	}
	for _, p := range m.f.Params {
		note(p.Type())
	}
	addresses := m.instruction(func(in *ir.Instr) bool {
		note(in.Type())
		return in.Op == ir.GetElementPtr || in.Op == ir.Alloca
	})
	if addresses != nil || found == nil {
		return nil
	}
	return pick(m, found...)
}

func (m *Mutator) rescaleInteger() bool {
	from := m.usedType(func(t *ir.Type) bool { return t.Scalar().IsInt() && t.Scalar() != ir.I1 })
	if from == nil {
		return false
	}
	old := from.Scalar().Bits
	width := pick(m, 8, 8, 16, 32, 64, 128, 1)
	if m.has(gen.OddWidths) && !m.oneIn(3) {
		width = pick(m, 2+m.Rand.IntN(6), 2+m.Rand.IntN(6), old+1, old-1, 9+m.Rand.IntN(56), pick(m, 12, 25, 54, 33, 65))
	}
	if width == old {
		return false
	}
	edit.Rescale(m.f.Module(), from.Scalar(), ir.Int(width), !m.oneIn(4))
	return true
}

// NudgeWidth makes one of f's integer types a bit wider or narrower.
func (m *Mutator) NudgeWidth(f *ir.Function) {
	m.f = f
	if t := m.usedType(func(t *ir.Type) bool { return t.Scalar().IsInt() && t.Scalar() != ir.I1 }); t != nil && m.has(gen.OddWidths) {
		edit.Rescale(f.Module(), t.Scalar(), ir.Int(t.Scalar().Bits+pick(m, 1, -1)), true)
	}
}

func (m *Mutator) rescaleFloat() bool {
	from, to := m.usedType(func(t *ir.Type) bool { return t.Scalar().IsFloat() }), pick(m, ir.Half, ir.BFloat, ir.Float, ir.Double)
	if m.oneIn(5) {
		to = cmp.Or(m.longFloat(), to)
	}
	return m.changeFloat(from, to)
}

func (m *Mutator) lengthenFloat() bool {
	to := m.longFloat()
	return to != nil && m.changeFloat(m.usedType(func(t *ir.Type) bool { return t.Scalar().IsFloat() }), to)
}

// longFloat returns a format that is wider than double, or nil if the settings allow none.
func (m *Mutator) longFloat() *ir.Type {
	switch isForBackend := m.has(gen.BackendShapes); {
	case strings.Contains(m.Settings.Layout, "-f80:") && m.has(gen.Half) && (isForBackend || !m.oneIn(3)):
		return ir.X86FP80
	case !isForBackend: // A backend calls a library for it.
		return ir.FP128
	}
	return nil
}

func (m *Mutator) changeFloat(from, to *ir.Type) bool {
	if from == nil || from.Scalar() == to {
		return false
	}
	edit.Rescale(m.f.Module(), from.Scalar(), to, true)
	return true
}

func (m *Mutator) relane() bool {
	t := m.usedType(isFixedVector)
	if t == nil {
		return false
	}
	keep := make([]int, pick(m, 1, 2, 3, 4, 8))
	for i := range keep {
		keep[i] = i % t.Len
	}
	edit.Relane(m.f.Module(), t.Len, keep, len(keep) == 1 && m.oneIn(2))
	return true
}

func isLanewise(in *ir.Instr) bool {
	if in.Type().IsVector() || slices.ContainsFunc(in.Args(), func(v ir.Value) bool { return v.Type().IsVector() }) {
		return false
	}
	switch callee := in.CalledFunction(); {
	case callee != nil:
		return in.Intrinsic().IsPure() && isNumeric(in.Type())
	case in.Op.IsCast():
		return isNumeric(in.Type()) && isNumeric(in.Arg(0).Type())
	case in.Op == ir.Ret:
		return len(in.Args()) == 1 && isNumeric(in.Arg(0).Type())
	}
	return in.Op == ir.FNeg || in.Op.IsBinary() ||
		(in.Op == ir.ICmp || in.Op == ir.FCmp || in.Op == ir.Select || in.Op == ir.Freeze) && isNumeric(in.Arg(len(in.Args())-1).Type())
}

// vectorize makes straight-line scalar code work on vectors, and then mostly
// makes one lane of a constant differ.
func (m *Mutator) vectorize() bool {
	f := m.f
	if !m.has(gen.Vectors) || m.instruction(func(in *ir.Instr) bool { return !isLanewise(in) }) != nil {
		return false
	}
	lanes := pick(m, 2, 2, 2, 3, 4)
	lift := func(t *ir.Type) *ir.Type {
		if t.IsInt() || t.IsFloat() {
			return ir.Vector(lanes, t)
		}
		return t
	}
	for _, p := range f.Params {
		p.SetType(lift(p.Type()))
		p.Attrs = p.Attrs.Without(ir.AttrZeroExt, ir.AttrSignExt)
	}
	f.RetAttrs = nil
	f.SetSignature(lift(f.Result()), f.Sig.Variadic, f.Params...)
	for in := range f.Instrs() {
		id := in.Intrinsic()
		for i, arg := range in.Args() {
			if c, ok := arg.(*ir.Const); ok && isFree(in, i) {
				in.SetArg(i, splat(lift(c.Ty), c))
			}
		}
		in.SetType(lift(in.Type()))
		if id != ir.NoIntrinsic {
			call := ir.Before(in).Intrinsic(id, in.Type(), slices.Clone(in.CallArgs())...)
			call.Flags = in.Flags
			edit.Replace(in, call)
		}
	}
	if !m.oneIn(3) {
		m.changeLane()
	}
	return true
}

func splat(t *ir.Type, c *ir.Const) *ir.Const {
	if c.Kind == ir.PoisonConst || c.Kind == ir.UndefConst {
		return &ir.Const{Kind: c.Kind, Ty: t}
	}
	return ir.Splat(t, c)
}
