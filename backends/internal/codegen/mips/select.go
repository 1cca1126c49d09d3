package mips

import (
	"math/bits"

	"github.com/irrefute/irrefute/backends/internal/mir"
	"github.com/irrefute/irrefute/internal/fault"
)

// selector picks machine instructions for an allocated function.
type selector struct {
	encoder
	f      *mir.Func
	faults fault.Set
}

// choices are the instructions for an operation on two registers, and on a
// register and an immediate.
var choices = [...]struct{ register, immediate opcode }{
	mir.Add: {addu, addiu}, mir.Sub: {subu, none}, mir.Mul: {mul, none},
	mir.And: {and, andi}, mir.Or: {or, ori}, mir.Xor: {xor, xori},
	mir.Shl: {sllv, sll}, mir.LShr: {srlv, srl}, mir.AShr: {srav, sra},
}

// sized picks from a run of opcodes for 1, 2 and 4 bytes.
func sized(first opcode, size uint8) opcode { return first + opcode(bits.TrailingZeros8(size)) }

func (s selector) function() {
	if s.f.Framed {
		s.opImm(addiu, sp, sp, -linkage)
		s.opImm(sw, ra, sp, word)
		s.opImm(sw, fp, sp, 0)
		s.move(fp, sp)
		s.addConstant(sp, sp, -s.f.Frame)
	}
	for i := range s.f.Insts {
		in := &s.f.Insts[i]
		switch {
		case in.Op == mir.Move:
			s.move(in.Dst, in.Args[0])
		case in.Op >= mir.Store:
			s.effect(in)
		case in.Op == mir.Select:
			s.choose(in)
		default:
			work := s.workRegister(in.Dst)
			if in.Op < mir.FromBits || in.Op == mir.Load {
				s.integer(work, in)
			} else {
				s.floating(work, in)
			}
			s.move(in.Dst, work)
		}
	}
}

// integer computes an instruction's result into the register dst.
func (s selector) integer(dst mir.Value, in *mir.Inst) {
	a, b := in.Args[0], in.Args[1]
	switch in.Op {
	case mir.MulHigh:
		s.hiLo(multu, mfhi, dst, a, b)
	case mir.UDiv:
		s.hiLo(divu, mflo, dst, a, b)
	case mir.URem:
		s.hiLo(divu, mfhi, dst, a, b)
	case mir.SDiv:
		s.hiLo(div, mflo, dst, a, b)
	case mir.SRem:
		s.hiLo(div, mfhi, dst, a, b)
	case mir.SignExtend:
		s.op(sized(seb, in.Size), dst, s.register(a, t8))
	case mir.Set:
		switch flag, holdsIfZero := s.test(dst, in.Cond, a, b); {
		case holdsIfZero:
			s.opImm(sltiu, dst, flag, 1)
		case in.Cond == mir.Ne:
			s.op(sltu, dst, zero, flag)
		}
	case mir.Load:
		s.access(sized(lbu, in.Size), dst, a, in.Imm)
	default:
		s.arithmetic(in.Op, dst, a, b)
	}
}

func (s selector) effect(in *mir.Inst) {
	a, b := in.Args[0], in.Args[1]
	switch in.Op {
	case mir.Store:
		s.access(sized(sb, in.Size), s.register(b, t9), a, in.Imm)
	case mir.Fence:
		s.op(sync)
	case mir.CompareSwap:
		s.compareSwap()
	case mir.Mark:
		s.Mark(in.Label())
	case mir.Jump:
		s.branch(beq, zero, zero, in.Label())
	case mir.Branch:
		if in.Cond == mir.Eq || in.Cond == mir.Ne {
			s.branch(beq+opcode(in.Cond), s.register(a, t8), s.register(b, t9), in.Label())
		} else if flag, holdsIfZero := s.test(t8, in.Cond, a, b); holdsIfZero {
			s.branch(beq, flag, zero, in.Label())
		} else {
			s.branch(bne, flag, zero, in.Label())
		}
	case mir.JumpIndirect:
		s.op(jr, s.register(a, t8))
		s.op(nop)
	case mir.Call:
		if a.IsReg() {
			s.op(jalr, a)
		} else {
			s.emit(inst{op: jal, symbol: s.f.Values[a].Symbol})
		}
		s.op(nop)
	case mir.Return:
		s.leave()
	case mir.Trap:
		s.op(trap)
	}
}

func (s selector) leave() {
	if !s.f.Framed {
		s.op(jr, ra)
		s.op(nop)
		return
	}
	s.move(sp, fp)
	s.opImm(lw, ra, sp, word)
	s.opImm(lw, fp, sp, 0)
	s.op(jr, ra)
	s.opImm(addiu, sp, sp, linkage)
}

func (s selector) compareSwap() {
	address, old, next := intArgs[0], intArgs[1], intArgs[2]
	retry, done := s.NewLabel(), s.NewLabel()
	s.op(sync)
	s.Mark(retry)
	s.opImm(ll, v0, address, 0)
	s.branch(bne, v0, old, done)
	s.move(at, next)
	s.opImm(sc, at, address, 0)
	s.branch(beq, at, zero, retry)
	s.Mark(done)
	s.op(sync)
}

// workRegister returns where to compute dst.
func (s selector) workRegister(dst mir.Value) mir.Value {
	switch {
	case dst.IsReg():
		return dst
	case s.f.Values[dst].Float:
		return f16
	}
	return t9
}

// register returns a register that holds v: its own, or else spare.
func (s selector) register(v, spare mir.Value) mir.Value {
	if c, ok := s.f.Constant(v); ok && c == 0 {
		return zero
	}
	if v.IsReg() {
		return v
	}
	s.move(spare, v)
	return spare
}

// move copies any value to any place. It may use $t9 if that is a slot.
func (s selector) move(dst, src mir.Value) {
	to, from := s.f.Values[dst], s.f.Values[src]
	switch {
	case dst == src:
	case to.Kind == mir.Slot && to.Float:
		s.access(sdc1, s.register(src, f16), fp, to.Imm)
	case to.Kind == mir.Slot:
		s.access(sw, s.register(src, t9), fp, to.Imm)
	case from.Kind == mir.Slot && to.Float:
		s.access(ldc1, dst, fp, from.Imm)
	case from.Kind == mir.Slot:
		s.access(lw, dst, fp, from.Imm)
	case from.Kind == mir.Address:
		s.emit(inst{op: lui, regs: [3]mir.Value{dst}, symbol: from.Symbol, imm: from.Imm})
		s.emit(inst{op: addiu, regs: [3]mir.Value{dst, dst}, symbol: from.Symbol, imm: from.Imm})
	case from.Kind == mir.Constant:
		s.loadConstant(dst, from.Imm)
	case to.Float:
		s.op(movD, dst, src)
	default:
		s.op(or, dst, src, zero)
	}
}

func (s selector) loadConstant(dst mir.Value, c int64) {
	upper, lower := c>>16&0xffff, c&0xffff
	switch {
	case mir.Fits(c, 16):
		s.opImm(addiu, dst, zero, c)
	case upper == 0:
		s.opImm(ori, dst, zero, lower)
	default:
		s.opImm(lui, dst, mir.None, upper)
		if lower != 0 {
			s.opImm(ori, dst, dst, lower)
		}
	}
}

func (s selector) addConstant(dst, src mir.Value, c int64) {
	if !mir.Fits(c, 16) {
		s.loadConstant(at, c)
		s.op(addu, dst, src, at)
	} else if c != 0 {
		s.opImm(addiu, dst, src, c)
	}
}

// access loads or stores reg at base plus offset. What the 16-bit field cannot
// hold goes through $at; a base that is not in a register, through $t8.
func (s selector) access(op opcode, reg, base mir.Value, offset int64) {
	if info := s.f.Values[base]; info.Kind == mir.Address {
		offset = int64(int32(offset + info.Imm))
		s.emit(inst{op: lui, regs: [3]mir.Value{at}, symbol: info.Symbol, imm: offset})
		s.emit(inst{op: op, regs: [3]mir.Value{reg, at}, symbol: info.Symbol, imm: offset})
		return
	}
	base = s.register(base, t8)
	if !mir.Fits(offset, 16) && !s.faultyOffsetFits(offset) {
		s.opImm(lui, at, mir.None, high(offset))
		s.op(addu, at, at, base)
		base = at
	}
	s.opImm(op, reg, base, int64(int16(offset)))
}

func (s selector) hiLo(op, fetch opcode, dst, a, b mir.Value) {
	if !b.IsReg() { // even zero: assemblers refuse to divide by $zero
		s.move(t9, b)
		b = t9
	}
	s.op(op, s.register(a, t8), b)
	s.op(fetch, dst)
}

func (s selector) arithmetic(op mir.Op, dst, a, b mir.Value) {
	choice, x := choices[op], s.register(a, t8)
	c, known := s.f.Constant(b)
	logical := op == mir.And || op == mir.Or || op == mir.Xor
	c = s.faultyLogicImm(logical, c)
	switch {
	case known && op >= mir.Shl:
		s.opImm(choice.immediate, dst, x, c&31)
	case known && (op == mir.Add && mir.Fits(c, 16) || logical && c>>16 == 0):
		s.opImm(choice.immediate, dst, x, c)
	case known && op == mir.And && c > 0 && c&(c+1) == 0:
		s.opImm(ext, dst, x, int64(bits.Len64(uint64(c))))
	case known && op == mir.Xor && c == -1:
		s.op(nor, dst, x, zero)
	default:
		s.op(choice.register, dst, x, s.register(b, t9))
	}
}

// test returns a register that is zero if the comparison holds, or one that is
// zero if it does not. For an ordering that is dst, and it holds 0 or 1.
func (s selector) test(dst mir.Value, cond mir.Cond, a, b mir.Value) (flag mir.Value, holdsIfZero bool) {
	if cond == mir.Eq || cond == mir.Ne {
		if c, ok := s.f.Constant(b); ok && c == 0 {
			return s.register(a, t8), cond == mir.Eq
		}
		s.arithmetic(mir.Xor, dst, a, b)
		return dst, cond == mir.Eq
	}
	if order := cond.Unsigned(); order == mir.GtU || order == mir.LeU {
		cond, a, b = cond.Swapped(), b, a
	}
	register, immediate := sltu, sltiu
	if cond.Signed() {
		register, immediate = slt, slti
	}
	if c, ok := s.f.Constant(b); ok && mir.Fits(c, 16) {
		s.opImm(immediate, dst, s.register(a, t8), c)
	} else {
		s.op(register, dst, s.register(a, t8), s.register(b, t9))
	}
	return dst, cond.Unsigned() == mir.GeU
}

func (s selector) choose(in *mir.Inst) {
	flag, holdsIfZero := s.test(t8, in.Cond, in.Args[0], in.Args[1])
	then, otherwise := in.Args[2], in.Args[3]
	if in.Dst == then {
		then, otherwise, holdsIfZero = otherwise, then, !holdsIfZero
	}
	work, op := s.workRegister(in.Dst), movn
	if work == flag {
		work = t9
	}
	if holdsIfZero {
		op = movz
	}
	s.move(work, otherwise)
	s.op(op, work, s.register(then, at), flag)
	s.move(in.Dst, work)
}
