package bpf

import (
	"math"
	"math/bits"

	"github.com/irrefute/irrefute/backends/internal/mir"
	"github.com/irrefute/irrefute/backends/internal/object"
	"github.com/irrefute/irrefute/internal/fault"
)

// selector picks machine instructions for an allocated function.
type selector struct {
	encoder
	f      *mir.Func
	faults fault.Set
}

var operations = [...]opcode{
	mir.Add: add, mir.Sub: sub, mir.Mul: mul, mir.And: and, mir.Or: or, mir.Xor: xor,
	mir.Shl: lsh, mir.LShr: rsh, mir.AShr: arsh, mir.UDiv: div, mir.URem: mod,
}

// sized picks from a run of opcodes for 1, 2, 4 and 8 bytes.
func sized(first opcode, size uint8) opcode { return first + opcode(bits.TrailingZeros8(size)) }

func (s selector) function() {
	for i := range s.f.Insts {
		if in := &s.f.Insts[i]; in.Op < mir.Load {
			s.integer(in)
		} else {
			s.effect(in)
		}
	}
}

func (s selector) integer(in *mir.Inst) {
	dst, a, b := in.Dst, in.Args[0], in.Args[1]
	switch in.Op {
	case mir.Move:
		s.move(dst, a)
	case mir.SignExtend:
		work, unused := workRegister(dst, mir.None), 64-8*int64(in.Size)
		s.move(work, a)
		s.emit(inst{op: lsh, dst: work, imm: unused})
		s.emit(inst{op: arsh, dst: work, imm: unused})
		s.move(dst, work)
	case mir.Set:
		work := workRegister(dst, mir.None)
		s.choose(in, func() { s.emit(inst{op: mov, dst: work, imm: 1}) }, func() { s.emit(inst{op: mov, dst: work}) })
		s.move(dst, work)
	case mir.Select:
		s.choose(in, func() { s.move(dst, in.Args[2]) }, func() { s.move(dst, in.Args[3]) })
	default:
		s.arithmetic(in.Op, dst, a, b)
	}
}

func (s selector) effect(in *mir.Inst) {
	a, b := in.Args[0], in.Args[1]
	switch in.Op {
	case mir.Load:
		work := workRegister(in.Dst, mir.None)
		base, offset := s.address(a, in.Imm)
		s.emit(inst{op: sized(load8, in.Size), dst: work, src: base, offset: offset})
		s.move(in.Dst, work)
	case mir.Store:
		base, offset := s.address(a, in.Imm)
		s.emit(s.with(inst{op: sized(store8, in.Size), dst: base, offset: offset}, b))
	case mir.Fence:
		// There is no fence, but an atomic operation that fetches is one.
		s.emit(inst{op: mov, dst: r0})
		s.emit(inst{op: fetchAdd, dst: r10, src: r0, offset: -word})
	case mir.CompareSwap:
		s.move(r0, intArgs[1])
		s.emit(inst{op: swap32 + opcode(in.Size/word), dst: intArgs[0], src: intArgs[2]})
	case mir.Mark:
		s.Mark(in.Label())
	case mir.Jump:
		s.jump(inst{op: ja}, in.Label())
	case mir.Branch:
		s.branch(in.Cond, a, b, in.Label())
	case mir.Call:
		if a.IsReg() {
			s.emit(inst{op: callx, dst: a})
		} else {
			s.emit(inst{op: call, symbol: s.f.Values[a].Symbol})
		}
	case mir.Trap:
		// There is no trap either, but nothing may be read at address 0.
		s.emit(inst{op: mov, dst: r0})
		s.emit(inst{op: load8, dst: r0, src: r0})
		s.emit(inst{op: exit})
	case mir.Return:
		s.emit(inst{op: exit})
	}
}

// workRegister returns where to compute dst while still needs to be read.
func workRegister(dst, still mir.Value) mir.Value {
	if dst.IsReg() && dst != still {
		return dst
	}
	return r0
}

// register returns a register that holds v: its own, or else spare.
func (s selector) register(v, spare mir.Value) mir.Value {
	if v.IsReg() {
		return v
	}
	s.move(spare, v)
	return spare
}

// with gives an instruction v for its last operand, by way of r9 if need be.
func (s selector) with(in inst, v mir.Value) inst {
	c, known := s.f.Constant(v)
	// The kernel refuses a program that divides by an immediate zero.
	if c = s.faultyImm(c); known && mir.Fits(c, 32) && (c != 0 || in.op != div && in.op != mod) {
		in.imm = c
	} else {
		in.src = s.register(v, r9)
	}
	return in
}

// address returns a register and a 16-bit offset, by way of r0 if need be.
func (s selector) address(base mir.Value, offset int64) (mir.Value, int64) {
	if mir.Fits(offset, 16) {
		return s.register(base, r0), offset
	}
	s.move(r0, base)
	s.emit(inst{op: add, dst: r0, imm: offset})
	return r0, 0
}

// move copies any value to any place. It may use r9 if that is a slot.
func (s selector) move(dst, src mir.Value) {
	switch from := s.f.Values[src]; {
	case dst == src:
	case !dst.IsReg():
		s.emit(s.with(inst{op: store64, dst: r10, offset: s.f.Values[dst].Imm}, src))
	case from.Kind == mir.Slot:
		s.emit(inst{op: load64, dst: dst, src: r10, offset: from.Imm})
	case from.Kind == mir.Address:
		s.emit(inst{op: loadImm64, dst: dst, symbol: from.Symbol})
		if from.Imm != 0 {
			s.emit(inst{op: add, dst: dst, imm: from.Imm})
		}
	case from.Kind == mir.Constant && !mir.Fits(from.Imm, 32):
		s.emit(inst{op: loadImm64, dst: dst, imm: from.Imm})
	default:
		s.emit(s.with(inst{op: mov, dst: dst}, src))
	}
}

func (s selector) arithmetic(op mir.Op, dst, a, b mir.Value) {
	if op.Commutes() && dst == b {
		a, b = b, a
	}
	work := workRegister(dst, b)
	first, firstKnown := s.f.Constant(a)
	switch c, known := s.f.Constant(b); {
	case known && op == mir.And && c == math.MaxUint32:
		s.emit(inst{op: mov32, dst: work, src: s.register(a, work)})
	case known && mir.Shl <= op && op <= mir.AShr:
		s.move(work, a)
		s.emit(inst{op: operations[op], dst: work, imm: c & 63})
	case firstKnown && op == mir.Sub && first == 0:
		s.move(work, b)
		s.emit(inst{op: neg, dst: work})
	default:
		s.move(work, a)
		s.emit(s.with(inst{op: operations[op], dst: work}, b))
	}
	s.move(dst, work)
}

func (s selector) branch(cond mir.Cond, a, b mir.Value, target object.Label) {
	s.jump(s.with(inst{op: jeq + opcode(s.faultyCond(cond)), dst: s.register(a, r0)}, b), target)
}

// choose does then if the comparison of a Set or Select holds, else otherwise.
// It jumps only once if doing then first can destroy no operand.
func (s selector) choose(in *mir.Inst, then, otherwise func()) {
	a, b, done := in.Args[0], in.Args[1], s.NewLabel()
	if in.Dst.IsReg() && in.Dst != a && in.Dst != b && in.Dst != in.Args[3] {
		then()
		s.branch(in.Cond, a, b, done)
	} else {
		fails := s.NewLabel()
		s.branch(in.Cond.Not(), a, b, fails)
		then()
		s.jump(inst{op: ja}, done)
		s.Mark(fails)
	}
	otherwise()
	s.Mark(done)
}
