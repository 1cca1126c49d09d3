package edit

import "github.com/irrefute/irrefute/ir"

// repair makes an instruction suit the types that it and its operands now have.
func repair(in *ir.Instr) {
	switch {
	case in.Call != nil:
		redeclare(in)
	case in.Op.IsCast():
		recast(in)
	case !in.Arg(0).Type().IsVector():
		unvector(in)
	}
}

// Replace makes the users of in use v, and erases in.
func Replace(in *ir.Instr, v ir.Value) {
	in.ReplaceUses(v)
	in.Erase()
}

func redeclare(in *ir.Instr) {
	id, args := in.Intrinsic(), in.CallArgs()
	if id >= ir.ReduceAdd && id <= ir.VectorReverse && !args[len(args)-1].Type().IsVector() {
		Replace(in, args[len(args)-1])
		return
	}
	params := make([]*ir.Type, len(args))
	for i, arg := range args {
		params[i] = arg.Type()
	}
	if sig := ir.Func(in.Type(), params...); sig != in.Call.Sig {
		in.Call.Sig = sig
		if id.Accepts(sig) {
			in.SetArg(len(in.Args())-1, in.Parent().Parent().Module().Declare(id, sig))
		}
	}
}

func recast(in *ir.Instr) {
	from, to := in.Arg(0).Type(), in.Type()
	grows := from.Scalar().Bits < to.Scalar().Bits
	op := in.Op
	switch {
	case from == to:
		Replace(in, in.Arg(0))
	case op == ir.Trunc && grows:
		op = ir.ZExt
	case (op == ir.ZExt || op == ir.SExt) && !grows:
		op = ir.Trunc
	case op == ir.FPTrunc && grows:
		op = ir.FPExt
	case op == ir.FPExt && !grows:
		op = ir.FPTrunc
	}
	in.Op, in.Flags = op, in.Flags&op.Flags()
}

// unvector removes an operation on lanes whose vector has become a scalar.
func unvector(in *ir.Instr) {
	v := in.Arg(0)
	if in.Op == ir.InsertElement || in.Op == ir.ShuffleVector && in.Indices[0] > 0 {
		v = in.Arg(1)
	}
	if v.Type() == in.Type() {
		Replace(in, v)
	}
}
