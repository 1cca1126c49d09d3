package interp

import (
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/interp/internal/scalar"
)

// ordered notes that what other threads could see of an instruction is not compared.
func (c *compiler) ordered(in *ir.Instr) {
	if in.Atomic != nil && in.Atomic.Ordering > ir.Unordered {
		c.do(value{}, func(m *machine, _ *step, _ []cell) { m.relied |= OnWorld })
	}
}

func (c *compiler) fence(in *ir.Instr, _ value) { c.ordered(in) }

func (c *compiler) cmpxchg(in *ir.Instr, dst value) {
	c.ordered(in)
	p, expected, next := c.operand(in.Arg(0)), c.operand(in.Arg(1)), c.operand(in.Arg(2))
	old, align, weak := c.slice(dst, 0, next.ty), c.alignOf(in), in.Flags.Has(ir.Weak)
	c.load(old, p, align, in.Flags.Has(ir.Volatile))
	equal := c.temp(ir.I1)
	c.equate(ir.EQ, 0, equal, old, expected)
	c.do(dst, func(m *machine, _ *step, r []cell) {
		if r[equal.at].is(poison | undef) {
			m.stop(Unmodelled, "cmpxchg compares poison or undef")
		}
		success := m.decide(&r[equal.at], "")
		if weak && success == 1 {
			var d depSet
			m.lane = len(dst.lanes) - 1
			success, d = m.chooseAmong(whichResult, ResultOperand, 1, 1, 0)
			m.risk |= d
		}
		r[dst.at+len(old.parts)] = cell{bits: success}
		if success == 1 {
			m.store(next.in(r), next.shape, &r[p.at], align)
		}
	})
}

func (c *compiler) atomicRMW(in *ir.Instr, dst value) {
	c.ordered(in)
	p, volatile := c.operand(in.Arg(0)), in.Flags.Has(ir.Volatile)
	c.load(dst, p, c.alignOf(in), volatile)
	c.store(c.modify(in.Atomic.RMW, dst, c.operand(in.Arg(1))), p, c.alignOf(in), volatile)
}

// modify emits what an atomicrmw stores.
func (c *compiler) modify(op ir.RMWOp, old, v value) value {
	opcodes := map[ir.RMWOp]ir.Opcode{
		ir.RMWAdd: ir.Add, ir.RMWSub: ir.Sub, ir.RMWAnd: ir.And, ir.RMWOr: ir.Or, ir.RMWXor: ir.Xor,
		ir.RMWFAdd: ir.FAdd, ir.RMWFSub: ir.FSub,
	}
	intrinsics := map[ir.RMWOp]ir.Intrinsic{
		ir.RMWMax: ir.SMax, ir.RMWMin: ir.SMin, ir.RMWUMax: ir.UMax, ir.RMWUMin: ir.UMin, ir.RMWUSubSat: ir.USubSat,
		ir.RMWFMax: ir.MaxNum, ir.RMWFMin: ir.MinNum, ir.RMWFMaximum: ir.Maximum, ir.RMWFMinimum: ir.Minimum,
	}
	switch op {
	case ir.RMWXchg:
		return v
	case ir.RMWNand:
		return c.binary(ir.Xor, c.binary(ir.And, old, v), c.number(v.ty, -1))
	case ir.RMWUIncWrap:
		return c.choose(c.compare(ir.UGE, old, v), c.number(v.ty, 0), c.binary(ir.Add, old, c.number(v.ty, 1)))
	case ir.RMWUDecWrap:
		less := c.binary(ir.Sub, old, c.number(v.ty, 1))
		return c.choose(c.compare(ir.UGE, less, v), v, less)
	case ir.RMWUSubCond:
		return c.choose(c.compare(ir.UGE, old, v), c.binary(ir.Sub, old, v), old)
	default:
		if opcode, ok := opcodes[op]; ok {
			return c.binary(opcode, old, v)
		}
		return c.compute(scalar.OfIntrinsic(intrinsics[op]), 0, v.ty, old, v)
	}
}
