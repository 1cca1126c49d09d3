package reduce

import (
	"slices"

	"github.com/irrefute/irrefute/internal/edit"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
)

// replaceable reports whether another value can stand for in. None of the
// replacements is undef or poison, which would invite a different fault.
func replaceable(in *ir.Instr) bool {
	return in.Type().Sized() && !in.Op.IsTerminator() && !in.Op.IsPad()
}

func eraseEffects(v view) []step {
	return eachInstr(v, func(in *ir.Instr) []step {
		return when(len(in.Uses()) == 0 && !in.Op.IsTerminator() && !in.Op.IsPad(), in, func(_ *program, in *ir.Instr) {
			if len(in.Uses()) == 0 {
				in.Erase()
			}
		})
	})
}

// liftToParam makes a value a parameter. It keeps its name, by which the
// predicate finds the value that it had.
func liftToParam(v view) []step {
	if len(edit.Callers(v.root())) > 0 {
		return nil
	}
	return eachInstr(v, func(in *ir.Instr) []step {
		return when(replaceable(in) && len(in.Uses()) > 0 && in.Parent().Parent() == v.root(), in, func(p *program, in *ir.Instr) {
			edit.Replace(in, edit.AddParam(p.root(), in.Name, in.Type()))
		})
	})
}

func dropParams(v view) []step {
	var steps []step
	for _, f := range v.Module.Functions {
		if f.IsIntrinsic() {
			continue
		}
		// One step takes them all, since lifting leaves them by the hundred.
		steps = append(steps, atSymbol(f, func(_ *program, f *ir.Function) {
			for _, p := range slices.Backward(slices.Clone(f.Params)) {
				if len(p.Uses()) == 0 {
					edit.RemoveParam(p)
				}
			}
		}))
		for _, p := range f.Params {
			if len(p.Uses()) == 0 && len(f.Params) <= 16 {
				steps = append(steps, atParam(p, edit.RemoveParam))
			}
		}
	}
	return steps
}

// constantOf returns the constant with those lanes, or nil if there is none that is fully defined.
func constantOf(t *ir.Type, lanes []runs.Lane) ir.Value {
	scalar := t.Scalar()
	if !scalar.IsInt() && !scalar.IsFloat() || t.Scalable || len(lanes) != t.Lanes(1) {
		return nil
	}
	elems := make([]ir.Value, len(lanes))
	for i, lane := range lanes {
		if lane.State != runs.Defined || lane.Bits.Width() != scalar.Bits {
			return nil
		}
		elems[i] = ir.ConstBits(scalar, lane.Bits)
	}
	if !t.IsVector() {
		return elems[0]
	}
	return ir.Aggregate(t, elems...)
}

func replaceBy(in *ir.Instr, k ir.Value) []step {
	return when(k != nil, in, func(_ *program, in *ir.Instr) {
		if in.Type() == k.Type() {
			edit.Replace(in, k)
		}
	})
}

// useTracedValue replaces a value by what it was when the fault showed.
func useTracedValue(v view) []step {
	return eachInstr(v, func(in *ir.Instr) []step {
		if !replaceable(in) || in.Parent().Parent() != v.root() {
			return nil
		}
		return replaceBy(in, constantOf(in.Type(), v.values[in.Name]))
	})
}

func useConstant(v view) []step {
	var steps []step
	for _, value := range []int64{0, 1} {
		steps = append(steps, eachInstr(v, func(in *ir.Instr) []step {
			switch {
			case replaceable(in) && value == 0:
				return replaceBy(in, ir.Zero(in.Type()))
			case replaceable(in) && in.Type().Scalar().IsInt():
				return replaceBy(in, ir.ConstInt(in.Type(), value))
			}
			return nil
		})...)
	}
	return steps
}

func useOperand(v view) []step {
	var steps []step
	for i := range 3 {
		steps = append(steps, eachInstr(v, func(in *ir.Instr) []step {
			return when(replaceable(in) && i < len(in.Args()), in, func(_ *program, in *ir.Instr) {
				if i < len(in.Args()) && in.Arg(i).Type() == in.Type() && in.Arg(i) != in {
					edit.Replace(in, in.Arg(i))
				}
			})
		})...)
	}
	return steps
}

// useEarlierValue replaces a value by a parameter, or by one of the few before it, of the same type.
func useEarlierValue(v view) []step {
	const reach = 4
	return eachInstr(v, func(in *ir.Instr) []step {
		var steps []step
		for n := 0; replaceable(in) && n < min(len(earlier(in)), reach); n++ {
			steps = append(steps, at(in, func(_ *program, in *ir.Instr) {
				if others := earlier(in); n < len(others) {
					edit.Replace(in, others[n])
				}
			}))
		}
		return steps
	})
}

func earlier(in *ir.Instr) []ir.Value {
	const window = 16
	var values []ir.Value
	for other, n := in.Prev(), 0; other != nil && n < window; other, n = other.Prev(), n+1 {
		if other.Type() == in.Type() {
			values = append(values, other)
		}
	}
	for _, p := range in.Parent().Parent().Params {
		if p.Type() == in.Type() {
			values = append(values, p)
		}
	}
	return values
}

// simplifyConstants tries plainer constants, and parameters in their place:
// a constant that stays is then known to matter.
func simplifyConstants(v view) []step {
	var steps []step
	for _, g := range v.Module.Globals {
		steps = append(steps, atSymbol(g, func(_ *program, g *ir.Global) {
			if g.Init != nil {
				g.Init = ir.Zero(g.ValueType)
			}
		}))
	}
	return append(steps, eachInstr(v, func(in *ir.Instr) []step {
		var steps []step
		for i, arg := range in.Args() {
			k, ok := arg.(*ir.Const)
			if !ok || in.Op == ir.GetElementPtr && i > 1 {
				continue
			}
			for _, plainer := range plainerConstants(k) {
				steps = append(steps, at(in, func(_ *program, in *ir.Instr) {
					if i < len(in.Args()) && in.Arg(i) == k {
						in.SetArg(i, plainer)
					}
				}))
			}
		}
		return steps
	})...)
}

func plainerConstants(k *ir.Const) []ir.Value {
	if !k.Ty.Sized() {
		return nil
	}
	plainer := []ir.Value{ir.Zero(k.Ty)}
	if k.Ty.Scalar().IsInt() {
		plainer = append(plainer, ir.ConstInt(k.Ty, 1), ir.ConstInt(k.Ty, -1), ir.ConstInt(k.Ty, 2))
	}
	if k.Kind == ir.IntConst {
		plainer = append(plainer, ir.ConstBits(k.Ty, k.Bits.AShr(1)))
	}
	const mostLanes = 8
	for i := 0; k.Kind == ir.AggregateConst && k.Ty.IsVector() && i < min(len(k.Elems), mostLanes); i++ {
		plainer = append(plainer, ir.Splat(k.Ty, k.Elems[i]))
	}
	return plainer
}
