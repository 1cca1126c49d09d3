package interp

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/interp/internal/scalar"
)

// order is an atomic access to memory that other threads can reach, or a fence, which has no object.
type order struct {
	object   ObjectID
	at       uint64
	mode     ir.Access
	ordering ir.Ordering
	scope    string
}

// mostOrders are remembered of one run.
const mostOrders = 64

// covers reports whether o orders at least as much as other.
func (o order) covers(other order) bool {
	stronger := o.ordering == other.ordering || other.ordering == ir.Monotonic || o.ordering >= ir.AcqRel && other.ordering != ir.SeqCst
	return o.object == other.object && o.at == other.at && other.mode&^o.mode == 0 && stronger && (o.scope == other.scope || o.scope == "")
}

// ordered emits the record of what other threads could see of an instruction.
func (c *compiler) ordered(in *ir.Instr) {
	if in.Atomic == nil || in.Atomic.Ordering <= ir.Unordered {
		return
	}
	made := order{ordering: in.Atomic.Ordering, scope: in.Atomic.Scope}
	made.mode = map[ir.Opcode]ir.Access{ir.Load: ir.Read, ir.Store: ir.Write, ir.CmpXchg: ir.ReadWrite, ir.AtomicRMW: ir.ReadWrite}[in.Op]
	synchronizes := made.ordering > ir.Monotonic && made.scope != "singlethread"
	var p value
	if in.Op != ir.Fence {
		p = c.operand(in.Pointer())
	}
	c.do(value{}, func(m *machine, _ *step, r []cell) {
		m.relied |= OnWorld
		m.effects++
		o := made
		if p.shape != nil {
			object := m.object(r[p.at].ref)
			if !r[p.at].is(pointer) || object.private() || object.constant {
				return
			}
			o.object, o.at = m.identify(object), r[p.at].bits-object.base
		}
		if synchronizes {
			m.breakPromise(noSync, "a nosync function makes an atomic access or a fence that can synchronize")
		}
		if len(m.orders) < mostOrders && !slices.Contains(m.orders, o) {
			m.orders = append(m.orders, o)
		}
	})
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
		if weak && success == 1 && m.process == nil { // In a whole program it does not fail without cause.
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
	opcode, intrinsic := op.Computes()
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
		if opcode != 0 {
			return c.binary(opcode, old, v)
		}
		return c.compute(scalar.OfIntrinsic(intrinsic), 0, v.ty, old, v)
	}
}
