package encode

import (
	"slices"
	"testing"

	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/verify"
)

func sampleTypes() []*ir.Type {
	return []*ir.Type{
		ir.I1, ir.Int(5), ir.I8, ir.I16, ir.I32, ir.I64, ir.Int(65), ir.Half, ir.BFloat, ir.Float, ir.Double, ir.X86FP80, ir.FP128, ir.Pointer(0),
		ir.Vector(3, ir.Int(5)), ir.Vector(3, ir.I1), ir.Vector(2, ir.I8), ir.Vector(4, ir.I8), ir.Vector(2, ir.Half), ir.ScalableVector(1, ir.I8),
	}
}

// oneStep returns the function whose result is what build makes of its
// parameters, or nil if that is not valid.
func oneStep(result *ir.Type, params []*ir.Type, build func(*ir.Builder, []ir.Value) *ir.Instr) *ir.Function {
	m := ir.NewModule()
	f := m.AddFunction("f", ir.Func(result, params...))
	var args []ir.Value
	for _, p := range f.Params {
		args = append(args, p)
	}
	b := ir.AtEnd(f.AddBlock(""))
	b.Ret(build(b, args))
	if verify.Module(m) != nil {
		return nil
	}
	return f
}

// tester counts the defined runs of the variants of one operation.
type tester struct {
	*testing.T
	seed    uint64
	defined int
}

func (t *tester) try(f *ir.Function) {
	worlds := 24
	if testenv.Full() {
		worlds = 500
	}
	if t.seed++; f != nil && !t.Failed() {
		t.defined += agree(t.T, f, []ir.Release{ir.Usual, ir.Oldest, ir.Latest}[t.seed%3], t.seed, worlds)
	}
}

func eachOperation(t *testing.T, name string, variants func(*tester)) {
	t.Run(name, func(t *testing.T) {
		counter := &tester{T: t}
		if variants(counter); counter.defined == 0 {
			t.Error("nothing was compared")
		}
	})
}

// The opcodes that are not tried here need a whole function around them, and
// are met in the generated ones.
func TestOpcodesAgree(t *testing.T) {
	for op := range ir.Opcodes() {
		if op < ir.FNeg || op > ir.Freeze || op == ir.Phi || op == ir.AddrSpaceCast {
			continue
		}
		eachOperation(t, op.String(), func(t *tester) {
			for _, flags := range append(slices.Collect((op.Flags() &^ valueChanging).All()), 0) {
				for _, from := range sampleTypes() {
					opcodeVariants(t, op, flags, from)
				}
			}
		})
	}
}

func opcodeVariants(t *tester, op ir.Opcode, flags ir.Flags, from *ir.Type) {
	try := func(p ir.Predicate, result *ir.Type, params ...*ir.Type) {
		t.try(oneStep(result, params, func(b *ir.Builder, args []ir.Value) *ir.Instr {
			in := b.New(op, result, args...)
			in.Flags, in.Pred = flags, p
			return in
		}))
	}
	switch {
	case op.IsCast():
		for _, to := range sampleTypes() {
			try(0, to, from)
		}
	case op.IsBinary():
		try(0, from, from, from)
	case op == ir.ICmp || op == ir.FCmp:
		for p := range ir.Predicates(op) {
			try(p, from.WithScalar(ir.I1), from, from)
		}
	case op == ir.Select:
		try(0, from, ir.I1, from, from)
		try(0, from, from.WithScalar(ir.I1), from, from)
	default:
		try(0, from, from)
	}
}

func TestIntrinsicsAgree(t *testing.T) {
	for id := range ir.Intrinsics() {
		// These have no one right answer to compare.
		if !id.IsPure() || id.IsInexact() || id == ir.IsConstantValue || id == ir.ObjectSize {
			continue
		}
		eachOperation(t, id.String(), func(t *tester) {
			for _, a := range sampleTypes() {
				for _, sig := range signatures(a) {
					if id.Accepts(sig) {
						t.try(intrinsicCall(id, sig, t.seed))
					}
				}
			}
		})
	}
}

// signatures returns the shapes that intrinsics have, built around the type a.
func signatures(a *ir.Type) []*ir.Type {
	flag, number, element := a.WithScalar(ir.I1), a.WithScalar(ir.I32), a.Scalar()
	part := ir.Vector(1, element)
	return []*ir.Type{
		ir.Func(a), ir.Func(a, a), ir.Func(a, a, a), ir.Func(a, a, a, a), ir.Func(a, a, ir.I1), ir.Func(a, a, number),
		ir.Func(a, a, ir.I64), ir.Func(number, a), ir.Func(a.WithScalar(ir.Int(9)), a), ir.Func(number, a, a), ir.Func(flag, a, ir.I32),
		ir.Func(ir.Struct(a, flag), a, a), ir.Func(ir.Struct(a, number), a), ir.Func(element, a), ir.Func(element, element, a),
		ir.Func(part, a, ir.I64), ir.Func(a, a, part, ir.I64),
	}
}

func intrinsicCall(id ir.Intrinsic, sig *ir.Type, seed uint64) *ir.Function {
	return oneStep(sig.Elem, sig.Fields, func(b *ir.Builder, args []ir.Value) *ir.Instr {
		for i, a := range args {
			if id.IsImmediate(i) && id == ir.IsFPClass {
				args[i] = ir.ConstInt(a.Type(), int64(seed*0x265%uint64(ir.AnyClass)))
			} else if id.IsImmediate(i) {
				args[i] = ir.ConstInt(a.Type(), int64(seed/2%2))
			}
		}
		in := b.Intrinsic(id, sig.Elem, args...)
		if sig.Elem.Scalar().IsFloat() && id < ir.VectorReverse {
			in.Flags = []ir.Flags{0, 0, ir.NNaN, ir.NInf, ir.NSZ}[seed%5]
		}
		return in
	})
}
