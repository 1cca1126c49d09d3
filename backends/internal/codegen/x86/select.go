package x86

import (
	"math"
	"math/bits"

	"github.com/irrefute/irrefute/backends/internal/mir"
)

// selector picks machine instructions for an allocated function. A spill slot
// is a memory operand like any other, so most spills and reloads cost no
// instruction of their own.
type selector struct {
	encoder
	f *mir.Func
}

var (
	conditions = [...]variant{
		mir.Eq: equal, mir.Ne: notEqual, mir.LtU: below, mir.GeU: aboveEqual, mir.GtU: above, mir.LeU: belowEqual,
		mir.LtS: less, mir.GeS: greaterEqual, mir.GtS: greater, mir.LeS: lessEqual,
	}
	variants = [...]variant{
		mir.Add: add, mir.Sub: sub, mir.And: and, mir.Or: or, mir.Xor: xor, mir.Shl: shl, mir.LShr: shr, mir.AShr: sar,
		mir.MulHigh: mul, mir.UDiv: div, mir.URem: div, mir.SDiv: idiv, mir.SRem: idiv,
		mir.FAdd: fadd, mir.FSub: fsub, mir.FMul: fmul, mir.FDiv: fdiv, mir.FSqrt: fsqrt, mir.FResize: fresize,
	}
)

// sized picks from a run of opcodes for 1, 2, 4 and 8 bytes.
func sized(first opcode, size uint8) opcode { return first + opcode(bits.TrailingZeros8(size)) }

func (s selector) function() {
	if s.f.Framed {
		s.emit(inst{op: push, reg: rbp})
		s.move(rbp, rsp)
		if s.f.Frame > 0 {
			s.aluImm(sub, direct(rsp), s.f.Frame)
		}
	}
	for i := range s.f.Insts {
		switch in := &s.f.Insts[i]; {
		case in.Op < mir.FromBits:
			s.integer(in)
		case in.Op < mir.Load:
			s.floating(in)
		default:
			s.effect(in)
		}
	}
}

func (s selector) integer(in *mir.Inst) {
	dst, a, b := in.Dst, in.Args[0], in.Args[1]
	switch in.Op {
	case mir.Move:
		s.move(dst, a)
	case mir.Add, mir.Sub, mir.And, mir.Or, mir.Xor:
		s.arithmetic(in.Op, dst, a, b)
	case mir.Mul:
		s.multiply(dst, a, b)
	case mir.MulHigh, mir.UDiv, mir.URem, mir.SDiv, mir.SRem:
		s.doubleWord(in.Op, dst, a, b)
	case mir.Shl, mir.LShr, mir.AShr:
		s.shift(variants[in.Op], dst, a, b)
	case mir.SignExtend:
		s.produce(dst, inst{op: sized(loadSigned8, in.Size), rm: s.operand(a, r10)})
	case mir.Set:
		s.compare(a, b)
		s.emit(inst{op: setIf, variant: conditions[in.Cond], rm: direct(r10)})
		s.produce(dst, inst{op: load8, rm: direct(r10)})
	case mir.Select:
		s.compare(a, b)
		cond, then, otherwise := in.Cond, in.Args[2], in.Args[3]
		if dst == then {
			cond, then, otherwise = cond.Not(), otherwise, then
		}
		work := s.workRegister(dst, then)
		s.move(work, otherwise)
		s.emit(inst{op: moveIf, variant: conditions[cond], reg: work, rm: s.operand(then, r11)})
		s.move(dst, work)
	}
}

func (s selector) effect(in *mir.Inst) {
	a := in.Args[0]
	switch in.Op {
	case mir.Load:
		s.produce(in.Dst, inst{op: sized(load8, in.Size), rm: s.address(a, in.Imm)})
	case mir.Store:
		s.store(s.address(a, in.Imm), in.Size, in.Args[1])
	case mir.Fence:
		if in.Imm != 0 {
			s.emit(inst{op: fence})
		}
	case mir.CompareSwap:
		s.move(rax, intArgs[1])
		s.emit(inst{op: sized(swap8, in.Size), reg: intArgs[2], rm: at(intArgs[0], 0)})
	case mir.Mark:
		s.Mark(in.Label())
	case mir.Jump:
		s.jumpTo(always, in.Label())
	case mir.Branch:
		s.compare(a, in.Args[1])
		s.jumpTo(conditions[in.Cond], in.Label())
	case mir.JumpIndirect:
		s.emit(inst{op: indirect, variant: jump, rm: s.operand(a, r10)})
	case mir.Call:
		if a.IsReg() {
			s.emit(inst{op: indirect, variant: call, rm: direct(a)})
		} else {
			s.callSymbol(s.f.Values[a].Symbol)
		}
	case mir.Return:
		if s.f.Framed {
			s.emit(inst{op: plain, variant: leave})
		}
		s.emit(inst{op: plain, variant: ret})
	case mir.Trap:
		s.emit(inst{op: undefined})
	}
}

// immediate returns v if it is a constant that an instruction can hold.
func (s selector) immediate(v mir.Value) (int64, bool) {
	c, ok := s.f.Constant(v)
	return c, ok && mir.Fits(c, 32)
}

func (s selector) isSlot(v mir.Value) bool { return s.f.Values[v].Kind == mir.Slot }

// register returns a register that holds v: its own, or else spare.
func (s selector) register(v, spare mir.Value) mir.Value {
	if v.IsReg() {
		return v
	}
	s.move(spare, v)
	return spare
}

// operand returns v as an r/m operand, by way of spare if it is a constant.
func (s selector) operand(v, spare mir.Value) operand {
	if s.isSlot(v) {
		return at(rbp, s.f.Values[v].Imm)
	}
	return direct(s.register(v, spare))
}

// symbolReach bounds the offsets that are added to a symbol by relocation:
// the sum must stay within 2 GB of the code.
const symbolReach = 24

// address returns the memory at base plus offset. It may use R11.
func (s selector) address(base mir.Value, offset int64) operand {
	if info := s.f.Values[base]; info.Kind == mir.Address && mir.Fits(info.Imm+offset, symbolReach) {
		return operand{memory: true, symbol: info.Symbol, offset: info.Imm + offset}
	}
	return at(s.register(base, r11), offset)
}

// workRegister returns where to compute dst while still needs to be read.
func (s selector) workRegister(dst, still mir.Value) mir.Value {
	switch {
	case dst.IsReg() && dst != still:
		return dst
	case s.f.Values[dst].Float:
		return xmm15
	}
	return r10
}

// produce emits an instruction that only writes its register operand.
func (s selector) produce(dst mir.Value, in inst) {
	in.reg = s.workRegister(dst, mir.None)
	if in.op == load32 && !in.rm.memory {
		in = inst{op: store32, reg: in.rm.reg, rm: direct(in.reg)} // as assemblers spell it
	}
	s.emit(in)
	s.move(dst, s.workRegister(dst, mir.None))
}

// move copies any value to any place. It keeps the flags, and may use R10.
func (s selector) move(dst, src mir.Value) {
	switch info := s.f.Values[src]; {
	case dst == src:
	case info.Float && s.isSlot(dst):
		s.store(s.operand(dst, mir.None), xmmSize, src)
	case s.isSlot(dst):
		s.store(s.operand(dst, mir.None), word, src)
	case info.Float && src.IsReg():
		s.emit(inst{op: xmmMove, reg: dst, rm: direct(src)})
	case info.Float:
		s.emit(inst{op: xmmLoad, reg: dst, rm: s.operand(src, mir.None)})
	case src.IsReg():
		s.emit(inst{op: store64, reg: src, rm: direct(dst)})
	case info.Kind == mir.Slot:
		s.emit(inst{op: load64, reg: dst, rm: s.operand(src, mir.None)})
	case info.Kind == mir.Address && mir.Fits(info.Imm, symbolReach):
		s.emit(inst{op: loadAddress, reg: dst, rm: s.address(src, 0)})
	case info.Kind == mir.Address:
		s.emit(inst{op: loadAddress, reg: dst, rm: operand{memory: true, symbol: info.Symbol}})
		s.emit(inst{op: loadAddress, reg: dst, rm: at(dst, info.Imm)})
	case uint64(info.Imm) <= math.MaxUint32:
		s.emit(inst{op: loadImm32, reg: dst, imm: info.Imm})
	case mir.Fits(info.Imm, 32):
		s.emit(inst{op: storeImm64, rm: direct(dst), imm: info.Imm})
	default:
		s.emit(inst{op: loadImm64, reg: dst, imm: info.Imm})
	}
}

func (s selector) store(to operand, size uint8, v mir.Value) {
	c, known := s.f.Constant(v)
	unused := 64 - 8*min(size, word)
	switch c = c << unused >> unused; {
	case size == xmmSize:
		s.emit(inst{op: xmmStore, reg: s.register(v, xmm15), rm: to})
	case known && mir.Fits(c, 32):
		s.emit(inst{op: sized(storeImm8, size), rm: to, imm: c})
	default:
		s.emit(inst{op: sized(store8, size), reg: s.register(v, r10), rm: to})
	}
}

func (s selector) aluImm(op variant, to operand, c int64) {
	in := inst{op: aluImm32, variant: op, rm: to, imm: c}
	if mir.Fits(c, 8) {
		in.op = aluImm8
	} else if to == direct(rax) {
		in.op = aluImmRAX
	}
	s.emit(in)
}

// alu applies op to a register or slot and any value. It may use R11.
func (s selector) alu(op variant, to operand, v mir.Value) {
	if c, ok := s.immediate(v); ok {
		s.aluImm(op, to, c)
	} else if s.isSlot(v) && !to.memory {
		s.emit(s.faultyReload(inst{op: aluFromRM, variant: op, reg: to.reg, rm: s.operand(v, mir.None)}))
	} else {
		s.emit(inst{op: aluToRM, variant: op, reg: s.register(v, r11), rm: to})
	}
}

func (s selector) compare(a, b mir.Value) { s.alu(cmp, s.operand(a, r10), b) }

// twoAddress computes dst from a with an instruction that overwrites its
// operand: in place if the two are one, even in a slot.
func (s selector) twoAddress(dst, a, b mir.Value, apply func(operand)) {
	work := dst
	if dst != a {
		work = s.workRegister(dst, b)
	}
	s.move(work, a)
	apply(s.operand(work, mir.None))
	s.move(dst, work)
}

func (s selector) arithmetic(op mir.Op, dst, a, b mir.Value) {
	if op.Commutes() && dst == b {
		a, b = b, a
	}
	first, firstKnown := s.f.Constant(a)
	switch c, known := s.f.Constant(b); {
	case known && op == mir.Add && a.IsReg() && dst != a && mir.Fits(c, 32):
		s.produce(dst, inst{op: loadAddress, rm: at(a, c)})
	case known && op == mir.And && (c == math.MaxUint8 || c == math.MaxUint16 || c == math.MaxUint32):
		s.produce(dst, inst{op: sized(load8, uint8(bits.Len64(uint64(c))/8)), rm: s.operand(a, r10)})
	case known && op == mir.Xor && c == -1:
		s.twoAddress(dst, a, b, func(to operand) { s.emit(inst{op: unary, variant: not, rm: to}) })
	case firstKnown && op == mir.Sub && first == 0:
		s.twoAddress(dst, b, a, func(to operand) { s.emit(inst{op: unary, variant: neg, rm: to}) })
	default:
		s.twoAddress(dst, a, b, func(to operand) { s.alu(variants[op], to, b) })
	}
}

func (s selector) multiply(dst, a, b mir.Value) {
	if c, ok := s.immediate(b); ok && !mir.Fits(c, 8) {
		s.produce(dst, inst{op: multiplyImm, rm: s.operand(a, r10), imm: c})
		return
	}
	if dst == b {
		a, b = b, a
	}
	work := s.workRegister(dst, b)
	s.move(work, a)
	s.emit(inst{op: multiply, reg: work, rm: s.operand(b, r11)})
	s.move(dst, work)
}

// doubleWord selects the operations that work in RDX and RAX.
func (s selector) doubleWord(op mir.Op, dst, a, b mir.Value) {
	if b == rax || b == rdx {
		s.move(r11, b)
		b = r11
	}
	s.move(rax, a)
	switch variants[op] {
	case idiv:
		s.emit(inst{op: signToRDX})
	case div:
		s.emit(inst{op: loadImm32, reg: rdx})
	}
	s.emit(inst{op: unary, variant: variants[op], rm: s.operand(b, r11)})
	if op == mir.UDiv || op == mir.SDiv {
		s.move(dst, rax)
	} else {
		s.move(dst, rdx)
	}
}

func (s selector) shift(op variant, dst, a, b mir.Value) {
	if c, ok := s.f.Constant(b); ok {
		in := inst{op: shiftImm, variant: op, imm: c & 63}
		if in.imm == 1 {
			in.op = shiftOnce
		}
		s.twoAddress(dst, a, b, func(to operand) {
			in.rm = to
			s.emit(in)
		})
		return
	}
	work := s.workRegister(dst, b)
	if work == rcx {
		work = r10
	}
	s.move(work, a)
	s.move(rcx, b)
	s.emit(inst{op: shiftCL, variant: op, rm: direct(work)})
	s.move(dst, work)
}
