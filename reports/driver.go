package reports

import (
	"slices"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
)

// driver builds a program that calls a case on its counterexample.
type driver struct {
	*ir.Builder
	module  *ir.Module
	objects []*ir.Global
	wrong   ir.Value
}

// newDriver returns a module whose program exits with 1 if the case gives
// another result, or leaves other bytes in its arguments, than it should. It
// returns nil if the counterexample takes more than that to show.
func newDriver(entry []string, r check.Result) []byte {
	d := r.Counterexample.Difference
	if d == nil || r.Source.Function(r.Function).Sig.Contains(func(t *ir.Type) bool { return t.Scalable }) || len(d.Input.Globals) > 0 || d.Source.Ending != runs.Returned ||
		slices.ContainsFunc(d.Source.Calls, func(c runs.Call) bool { return c.Kind == runs.EventCall || c.Kind == runs.PureCall }) {
		return nil
	}
	tested := r.Source.Function(r.Function)
	m := ir.NewModule()
	m.Layout, m.Types = r.Source.Layout, r.Source.Types
	for _, line := range append([]string{".text", ".globl entry", ".type entry, %function", "entry:"}, entry...) {
		m.Asm = append(m.Asm, ir.AsmLine{Text: line})
	}
	callee := m.AddFunction(tested.Name, ir.Func(tested.Result()))
	b := &driver{Builder: ir.AtEnd(m.AddFunction("driver", ir.Func(ir.I32)).AddBlock("")), module: m, wrong: ir.ConstBool(false)}
	args, params, ok := b.arguments(tested, d.Input)
	if !ok || tested.Result().Contains((*ir.Type).IsPointer) {
		return nil
	}
	callee.SetSignature(tested.Result(), tested.Sig.Variadic, params...)
	callee.Conv, callee.RetAttrs = tested.Conv, tested.RetAttrs.Without(ir.AttrRange, ir.AttrNoFPClass)
	b.expect(b.Call(callee, args...), d.Source.Result)
	b.expectMemory(d.Source.Memory)
	b.Ret(b.Cast(ir.ZExt, b.wrong, ir.I32))
	if m, err := check.Convert(m, r.Source.Release); err == nil {
		return asm.Print(m)
	}
	return nil
}

func (b *driver) arguments(f *ir.Function, input *runs.Input) (args []ir.Value, params []*ir.Param, ok bool) {
	for _, object := range input.Objects {
		if len(object.Pointers) > 0 {
			return nil, nil, false
		}
		bytes := make([]byte, object.Size)
		copy(bytes, object.Bytes)
		g := b.module.AddGlobal("", ir.Array(object.Size, ir.I8), ir.ConstString(string(bytes)))
		g.Linkage, g.Align = ir.Internal, uint64(object.Align)
		b.objects = append(b.objects, g)
	}
	lanes := input.Args
	for _, p := range f.Params {
		arg := b.constant(p.Type(), &lanes)
		if arg == nil {
			return nil, nil, false
		}
		param := ir.NewParam("", arg.Type())
		param.Attrs = p.Attrs
		args, params = append(args, arg), append(params, param)
	}
	return args, params, true
}

// constant takes a value's lanes from the front of the list.
func (b *driver) constant(t *ir.Type, lanes *[]runs.Lane) ir.Value {
	if t.IsVector() || t.IsAggregate() {
		members := make([]ir.Value, t.Members())
		for i := range members {
			if members[i] = b.constant(t.Member(i), lanes); members[i] == nil || !ir.IsConstant(members[i]) {
				return nil
			}
		}
		return ir.Aggregate(t, members...)
	}
	lane := (*lanes)[0]
	*lanes = (*lanes)[1:]
	switch {
	case !t.IsPointer():
		return ir.ConstBits(t, lane.Bits)
	case lane.Object.Kind == runs.CallerObject:
		return b.GEP(ir.I8, b.objects[lane.Object.Index], ir.ConstBits(ir.Int(lane.Bits.Width()), lane.Bits))
	case lane.Object.Kind == runs.NoObject && lane.Bits.IsZero():
		return ir.Zero(ir.Pointer(t.AddrSpace))
	}
	return nil
}

// expect compares a value with its lanes, and returns the lanes that are left.
func (b *driver) expect(v ir.Value, lanes []runs.Lane) []runs.Lane {
	switch t := v.Type(); {
	case t.IsVoid():
	case t.IsVector():
		for i := range t.Len {
			lanes = b.expect(b.ExtractElement(v, ir.ConstInt(ir.I32, int64(i))), lanes)
		}
	case t.IsAggregate():
		for i := range t.Members() {
			lanes = b.expect(b.ExtractValue(v, i), lanes)
		}
	default:
		if lane := lanes[0]; lane.State == runs.Defined && !lane.Loose {
			if t.IsFloat() {
				v = b.Cast(ir.BitCast, v, ir.Int(t.Bits))
			}
			b.wrong = b.Binary(ir.Or, b.wrong, b.Cmp(ir.NE, v, ir.ConstBits(v.Type(), lane.Bits)))
		}
		return lanes[1:]
	}
	return lanes
}

func (b *driver) expectMemory(memory []runs.ObjectState) {
	const mostBytes = 256
	for _, object := range memory {
		if object.Object.Kind != runs.CallerObject || !object.Written || len(object.Pointers) > 0 {
			continue
		}
		for i, want := range object.Bytes[:min(len(object.Bytes), mostBytes)] {
			if i < len(object.Poison) && object.Poison[i] || i < len(object.Undef) && object.Undef[i] != 0 {
				continue
			}
			got := b.Load(ir.I8, b.GEP(ir.I8, b.objects[object.Object.Index], ir.ConstInt(ir.I32, int64(i))), 1)
			b.wrong = b.Binary(ir.Or, b.wrong, b.Cmp(ir.NE, got, ir.ConstInt(ir.I8, int64(want))))
		}
	}
}
