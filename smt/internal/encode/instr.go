package encode

import (
	"slices"

	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
)

// step executes an instruction other than a phi.
func (r *run) step(in *ir.Instr) {
	operands := in.Args()
	if in.Op.IsCall() {
		if in.Intrinsic().IsDebug() {
			return
		}
		operands = in.CallArgs()
	}
	if in.Op == ir.LandingPad {
		operands = nil
	}
	args := make([]value, len(operands))
	for i, a := range operands {
		args[i] = r.operand(a)
		r.hintUndefs(i, args[i])
	}
	r.noteMetadata(in)
	switch {
	case in.Op == ir.Call || in.Op == ir.Invoke:
		r.call(in, args)
	case in.Op.IsTerminator():
		r.terminate(in, args)
	default:
		r.define(in, r.applyMetadata(in, r.perform(in, args)))
	}
}

func (r *run) perform(in *ir.Instr, args []value) value {
	switch in.Op {
	case ir.Alloca:
		return value{r.alloca(in, args)}
	case ir.Load:
		return r.loadInstr(in, args[0][0])
	case ir.Store:
		r.storeInstr(in, args[1][0], args[0])
		return nil
	case ir.VAArg:
		return r.nextArgument(in, args[0][0])
	case ir.Fence:
		return nil
	case ir.CmpXchg:
		return r.compareExchange(in, args[0][0], args[1][0], args[2][0])
	case ir.AtomicRMW:
		return r.readModifyWrite(in, args[0][0], args[1])
	case ir.LandingPad:
		return r.land(in)
	}
	return r.compute(in, args)
}

// compute evaluates the opcodes that do not touch memory.
func (r *run) compute(in *ir.Instr, args []value) value {
	switch in.Op {
	case ir.Add, ir.Sub, ir.Mul, ir.UDiv, ir.SDiv, ir.URem, ir.SRem, ir.Shl, ir.LShr, ir.AShr, ir.And, ir.Or, ir.Xor:
		return r.lanewise(in, args, scalar.integer)
	case ir.Trunc, ir.ZExt, ir.SExt:
		return r.lanewise(in, args, scalar.resize)
	case ir.ICmp:
		return r.lanewise(in, args, scalar.icmp)
	case ir.FNeg, ir.FAdd, ir.FSub, ir.FMul, ir.FDiv, ir.FRem, ir.FCmp,
		ir.FPTrunc, ir.FPExt, ir.FPToUI, ir.FPToSI, ir.UIToFP, ir.SIToFP:
		return r.lanewise(in, args, scalar.float)
	case ir.PtrToInt, ir.PtrToAddr, ir.IntToPtr, ir.AddrSpaceCast:
		return r.lanewise(in, args, scalar.pointerCast)
	case ir.GetElementPtr:
		return r.lanewise(in, args, scalar.elementPointer)
	case ir.BitCast:
		return r.bitcast(in.Arg(0).Type(), in.Type(), args[0])
	case ir.Select:
		return r.passThrough(in, build(len(args[1]), func(i int) lane {
			c := args[0][min(i, len(args[0])-1)]
			return choose(c.bits, args[1][i], args[2][i]).taint(c.poison)
		}))
	case ir.Freeze:
		return r.freeze(in.Type(), args[0])
	case ir.ExtractElement:
		return value{extractElement(args[0], args[1][0])}
	case ir.InsertElement:
		return insertElement(args[0], args[1][0], args[2][0])
	case ir.ShuffleVector:
		return r.shuffle(in, slices.Concat(args...))
	case ir.ExtractValue:
		return args[0][r.firstLane(in):][:len(r.laneTypes(in.Type()))]
	case ir.InsertValue:
		v := slices.Clone(args[0])
		copy(v[r.firstLane(in):], args[1])
		return v
	}
	panic(unsupported("%v", in.Op))
}

// scalar is one lane of an instruction's work.
type scalar struct {
	*run
	in       *ir.Instr
	index    int
	from, to *ir.Type // the scalar types of the first operand and the result
	args     []lane
	// zeroIsChosen is set once nsz has had its effect on the result.
	zeroIsChosen bool
}

// lanewise lifts f over vectors. A scalar operand serves every lane, and poison
// in any operand poisons the result.
func (r *run) lanewise(in *ir.Instr, args []value, f func(scalar) lane) value {
	s := scalar{run: r, in: in, from: in.Arg(0).Type().Scalar(), to: in.Type().Scalar()}
	n := 1
	for _, a := range args {
		n = max(n, len(a))
	}
	return build(n, func(i int) lane {
		r.spend()
		s.index, s.args = i, build(len(args), func(j int) lane { return args[j][min(i, len(args[j])-1)] })
		l := f(s)
		for _, a := range s.args {
			l = l.taint(a.poison)
		}
		return l
	})
}

// broken returns bad if the instruction has the flag, and else false.
func (s scalar) broken(flag ir.Flags, bad func() expr) expr {
	if s.in.Flags.Has(flag) {
		return bad()
	}
	return s.False
}

func (r *run) bitcast(from, to *ir.Type, v value) value {
	if to.Scalar().IsPointer() || from.Scalar() == to.Scalar() {
		return v
	}
	width := r.width(to.Scalar())
	return r.recut(v, len(v)*v[0].bits.Width(), width)
}

func inRange(index lane, n int) expr { return index.bits.Below(uint64(n)).And(index.poison.Not()) }

// selects returns whether index is i, which may be too large for its type.
func selects(index lane, i int) expr {
	return index.bits.Is(i).And(index.bits.Builder().Bool(index.bits.Width() >= 32 || i>>index.bits.Width() == 0))
}

func extractElement(v value, index lane) lane {
	l := v[0]
	for i := 1; i < len(v); i++ {
		l = choose(selects(index, i), v[i], l)
	}
	return l.taint(inRange(index, len(v)).Not())
}

func insertElement(v value, element, index lane) value {
	return build(len(v), func(i int) lane {
		return choose(selects(index, i), element, v[i]).taint(inRange(index, len(v)).Not())
	})
}

func (r *run) shuffle(in *ir.Instr, both value) value {
	return build(r.members(in.Type()), func(i int) lane {
		switch from := in.Indices[i%len(in.Indices)]; {
		case from != ir.PoisonLane && r.isPlainUndef(both[from]):
			return r.redraw()(both[from])
		case from != ir.PoisonLane:
			return both[from]
		case r.Release < meaning.UndefMaskIsPoison:
			return r.undef(in.Type().Elem)
		}
		return r.poisonLane(in.Type().Elem)
	})
}

// firstLane returns where the member that extractvalue or insertvalue names begins.
func (r *run) firstLane(in *ir.Instr) int {
	t, first := in.Arg(0).Type(), 0
	for _, index := range in.Indices {
		for i := range index {
			first += len(r.laneTypes(t.Member(i)))
		}
		t = t.Member(index)
	}
	return first
}
