package x86

import "github.com/irrefute/irrefute/backends/internal/mir"

// precision picks from a pair of opcodes for float and double.
func precision(single opcode, size uint8) opcode {
	if size == 4 {
		return single
	}
	return single + 1
}

func (s selector) floating(in *mir.Inst) {
	dst, a, b := in.Dst, in.Args[0], in.Args[1]
	switch in.Op {
	case mir.FromBits:
		work := s.workRegister(dst, mir.None)
		s.emit(inst{op: precision(singleFromBits, in.Size), reg: work, rm: direct(s.register(a, r10))})
		if in.Size == xmmSize {
			redZone := at(rsp, -word)
			s.store(redZone, word, b)
			s.emit(inst{op: xmmInsertWord, reg: work, rm: redZone})
		}
		s.move(dst, work)
	case mir.ToBits:
		s.toBits(dst, a, in.Size, in.Imm)
	case mir.FAdd, mir.FSub, mir.FMul, mir.FDiv:
		work := s.workRegister(dst, b)
		s.move(work, a)
		s.emit(inst{op: precision(singleOp, in.Size), variant: variants[in.Op], reg: work, rm: s.operand(b, mir.None)})
		s.move(dst, work)
	case mir.FSqrt, mir.FResize:
		s.produce(dst, inst{op: precision(singleOp, in.Size), variant: variants[in.Op], rm: s.operand(a, mir.None)})
	case mir.FromInt:
		s.produce(dst, inst{op: precision(singleFromInt, in.Size), rm: s.operand(a, r10)})
	case mir.ToInt:
		s.produce(dst, inst{op: precision(singleToInt, in.Size), rm: s.operand(a, mir.None)})
	default:
		s.compareFloats(in)
	}
}

func (s selector) toBits(dst, f mir.Value, size uint8, index int64) {
	if s.isSlot(f) {
		s.produce(dst, inst{op: sized(load8, min(size, word)), rm: at(rbp, s.f.Values[f].Imm+index*word)})
		return
	}
	if index == 1 {
		s.emit(inst{op: xmmHighToLow, reg: xmm15, rm: direct(f)})
		f = xmm15
	}
	work := s.workRegister(dst, mir.None)
	s.emit(inst{op: precision(singleToBits, size), reg: f, rm: direct(work)})
	s.move(dst, work)
}

// compareFloats asks whether b is above a, since an unordered pair sets the
// flags of "below" and of "equal".
func (s selector) compareFloats(in *mir.Inst) {
	s.emit(inst{op: precision(singleCompare, in.Size), reg: s.register(in.Args[1], xmm15), rm: s.operand(in.Args[0], mir.None)})
	cond := [...]variant{mir.FEq: equal, mir.FLess: above, mir.FLessEq: aboveEqual, mir.FUnordered: parity}[in.Op]
	s.emit(inst{op: setIf, variant: cond, rm: direct(r10)})
	if in.Op == mir.FEq {
		s.emit(inst{op: setIf, variant: s.faultyOrdered(noParity), rm: direct(r11)})
		s.alu(and, direct(r10), r11)
	}
	s.produce(in.Dst, inst{op: load8, rm: direct(r10)})
}
