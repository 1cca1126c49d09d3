package mips

import "github.com/irrefute/irrefute/backends/internal/mir"

// singles are the instructions for floats; those for doubles come next.
var singles = [...]opcode{
	mir.FAdd: addS, mir.FSub: subS, mir.FMul: mulS, mir.FDiv: divS, mir.FSqrt: sqrtS, mir.FResize: resizeS,
	mir.FromInt: fromIntS, mir.ToInt: toIntS,
	mir.FEq: equalS, mir.FLess: lessS, mir.FLessEq: lessEqS, mir.FUnordered: unorderedS,
}

// floating computes an instruction's result into the register dst.
func (s selector) floating(dst mir.Value, in *mir.Inst) {
	a, b := in.Args[0], in.Args[1]
	op := singles[in.Op] + opcode(in.Size/8)
	switch in.Op {
	case mir.FromBits:
		s.op(mtc1, s.register(a, t8), dst)
		if b != mir.None {
			s.op(mthc1, s.register(b, t8), dst)
		}
	case mir.ToBits:
		s.op(mfc1+opcode(in.Imm), dst, s.register(a, f16))
	case mir.FAdd, mir.FSub, mir.FMul, mir.FDiv:
		s.op(op, dst, s.register(a, f16), s.register(b, f18))
	case mir.FSqrt, mir.FResize:
		s.op(op, dst, s.register(a, f16))
	case mir.FromInt:
		s.op(mtc1, s.register(a, t8), dst)
		s.op(op, dst, dst)
	case mir.ToInt:
		s.op(op, f16, s.register(a, f16))
		s.op(mfc1, dst, f16)
	default:
		s.op(op, s.register(a, f16), s.register(b, f18))
		s.loadConstant(dst, 1)
		s.op(movf, dst)
	}
}
