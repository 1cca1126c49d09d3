package standin

import (
	"math/big"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// Construct returns source in a module whose variables start as the constructors
// that target's module lacks would leave them. A pass may run those ahead of time.
func Construct(source, target *ir.Function, release ir.Release) *ir.Function {
	kept := meaning.Constructors(target.Module())
	var dropped []ir.Symbol
	for _, f := range meaning.Constructors(source.Module()) {
		if !slices.ContainsFunc(kept, func(g *ir.Function) bool { return g.Name == f.Name }) {
			dropped = append(dropped, f)
		}
	}
	if dropped == nil || source.Name == "" {
		return source
	}
	reached := ir.Reach(source)
	if !slices.ContainsFunc(ir.Reach(dropped...), func(s ir.Symbol) bool {
		_, isVariable := s.(*ir.Global)
		return isVariable && slices.Contains(reached, s)
	}) {
		return source
	}
	m := source.Module().Clone()
	for _, f := range dropped {
		runAhead(m.Function(f.Info().Name), release)
	}
	return m.Function(source.Name)
}

// runAhead puts what f stores into initializers, if that is all that it does.
func runAhead(f *ir.Function, release ir.Release) {
	m := f.Module()
	// An outcome has only the variables that are visible.
	scratch := m.Extract(f)
	for _, g := range scratch.Globals {
		if g.Linkage.IsLocal() && !g.Constant {
			g.Linkage = ir.External
		}
	}
	entry := scratch.Function(f.Name)
	program, err := interp.Compile(Replace(entry, entry).Source, interp.Options{Release: release})
	if err != nil {
		return
	}
	outcome := program.Run(&runs.Input{})
	if outcome.Ending != runs.Returned || slices.ContainsFunc(outcome.Calls, hasEffect) || outcome.ChoicesMatter {
		return
	}
	for _, state := range outcome.Memory {
		if g := m.Global(state.Object.Name); g != nil && g.Init != nil && state.Written {
			g.Init = constantAt(m, &state.Contents, 0, g.ValueType)
		}
	}
}

// hasEffect is false for the marker that follows the construction of a constant.
func hasEffect(c runs.Call) bool {
	return !strings.HasPrefix(c.Callee, meaning.OpaquePrefix+"llvm.invariant.start")
}

// constantAt returns the value of type t that lies at an offset in memory.
func constantAt(m *ir.Module, c *runs.Contents, at int, t *ir.Type) ir.Value {
	layout := m.Layout
	if t.IsAggregate() || t.IsVector() {
		members := make([]ir.Value, t.Members())
		for i := range members {
			offset := uint64(i) * layout.AllocSize(t.Member(i))
			if t.Kind == ir.StructKind {
				offset = layout.FieldOffset(t, i)
			}
			members[i] = constantAt(m, c, at+int(offset), t.Member(i))
		}
		return ir.Aggregate(t, members...)
	}
	end := at + int(layout.StoreSize(t))
	if i := slices.IndexFunc(c.Pointers, func(p runs.StoredPointer) bool { return p.At == at }); i >= 0 {
		return address(m, c.Pointers[i].Pointer, t)
	}
	bytes := slices.Clone(c.Bytes[at:end])
	if !layout.BigEndian {
		slices.Reverse(bytes)
	}
	switch bits := num.FromBig(int(layout.Bits(t)), new(big.Int).SetBytes(bytes)); {
	case slices.Contains(c.Poison[at:end], true):
		return ir.Poison(t)
	case !slices.ContainsFunc(c.Undef[at:end], func(b byte) bool { return b != 0xff }):
		return ir.Undef(t)
	case bits.IsZero():
		return ir.Zero(t)
	case t.IsPointer():
		return ir.ConstExpr(ir.NewInstr(ir.IntToPtr, t, ir.ConstBits(ir.Int(bits.Width()), bits)))
	default:
		return ir.ConstBits(t, bits)
	}
}

// address returns a pointer into a symbol as a constant of type t.
func address(m *ir.Module, p runs.Lane, t *ir.Type) ir.Value {
	s := m.Lookup(p.Object.Name)
	if s == nil || !t.IsPointer() && !t.IsInt() {
		return ir.Undef(t)
	}
	var v ir.Value = s
	if !p.Bits.IsZero() {
		moved := ir.NewInstr(ir.GetElementPtr, s.Type(), s, ir.ConstBits(ir.Int(p.Bits.Width()), p.Bits))
		moved.ElemType = ir.I8
		v = ir.ConstExpr(moved)
	}
	if t.IsInt() {
		return ir.ConstExpr(ir.NewInstr(ir.PtrToInt, t, v))
	}
	return v
}
