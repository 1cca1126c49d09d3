package interp

import (
	"slices"

	"github.com/irrefute/irrefute/internal/interp/internal/scalar"
	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
)

// Order is an atomic access to memory that other threads can reach, or a fence, which has no object.
type Order struct {
	object   runs.ObjectID
	at       uint64
	mode     ir.Access
	Ordering ir.Ordering
	scope    string
}

// MostOrders are remembered of one run.
const MostOrders = 64

// Covers reports whether o orders at least as much as other.
func (o Order) Covers(other Order) bool {
	stronger := o.Ordering == other.Ordering || other.Ordering == ir.Monotonic || o.Ordering >= ir.AcqRel && other.Ordering != ir.SeqCst
	return o.object == other.object && o.at == other.at && other.mode&^o.mode == 0 && stronger && (o.scope == other.scope || o.scope == "")
}

// ordered emits the record of what other threads could see of an instruction.
func (c *compiler) ordered(in *ir.Instr) {
	if in.Atomic == nil || in.Atomic.Ordering <= ir.Unordered {
		return
	}
	made := Order{Ordering: in.Atomic.Ordering, scope: in.Atomic.Scope}
	made.mode = map[ir.Opcode]ir.Access{ir.Load: ir.Read, ir.Store: ir.Write, ir.CmpXchg: ir.ReadWrite, ir.AtomicRMW: ir.ReadWrite}[in.Op]
	synchronizes := made.Ordering > ir.Monotonic && made.scope != "singlethread"
	var p Value
	if in.Op != ir.Fence {
		p = c.operand(in.Pointer())
	}
	c.do(Value{}, func(m *Machine, _ *step, r []mem.Cell) {
		m.Relied |= runs.OnWorld
		m.effects++
		o := made
		if p.Shape != nil {
			object := m.Object(r[p.at].Ref)
			if !r[p.at].Is(mem.Pointer) || object.Private() || object.Constant {
				return
			}
			o.object, o.at = m.Identify(object), r[p.at].Bits-object.Base
		}
		if synchronizes {
			m.breakPromise(noSync, "a nosync function makes an atomic access or a fence that can synchronize")
		}
		if len(m.Orders) < MostOrders && !slices.Contains(m.Orders, o) {
			m.Orders = append(m.Orders, o)
		}
	})
}

func (c *compiler) fence(in *ir.Instr, _ Value) { c.ordered(in) }

func (c *compiler) cmpxchg(in *ir.Instr, dst Value) {
	c.ordered(in)
	p, expected, next := c.operand(in.Arg(0)), c.operand(in.Arg(1)), c.operand(in.Arg(2))
	old, align, weak := c.slice(dst, 0, next.Ty), c.alignOf(in), in.Flags.Has(ir.Weak)
	c.load(old, p, align, in.Flags.Has(ir.Volatile))
	equal := c.temp(ir.I1)
	c.equate(ir.EQ, 0, equal, old, expected)
	c.do(dst, func(m *Machine, _ *step, r []mem.Cell) {
		if r[equal.at].Is(mem.Poison | mem.Undef) {
			m.Stop(runs.Unmodelled, "cmpxchg compares poison or undef")
		}
		success := m.decide(&r[equal.at], "")
		if weak && success == 1 && m.process == nil { // In a whole program it does not fail without cause.
			var d mem.Choices
			m.lane = len(dst.Lanes) - 1
			success, d = m.chooseAmong(whichResult, runs.ResultOperand, 1, 1, 0)
			m.Risk |= d
		}
		r[dst.at+len(old.Parts)] = mem.Cell{Bits: success}
		if success == 1 {
			m.store(next.in(r), next.Shape, &r[p.at], align)
		}
	})
}

func (c *compiler) atomicRMW(in *ir.Instr, dst Value) {
	c.ordered(in)
	p, volatile := c.operand(in.Arg(0)), in.Flags.Has(ir.Volatile)
	c.load(dst, p, c.alignOf(in), volatile)
	c.store(c.modify(in.Atomic.RMW, dst, c.operand(in.Arg(1))), p, c.alignOf(in), volatile)
}

// modify emits what an atomicrmw stores.
func (c *compiler) modify(op ir.RMWOp, old, v Value) Value {
	opcode, intrinsic := op.Computes()
	switch op {
	case ir.RMWXchg:
		return v
	case ir.RMWNand:
		return c.binary(ir.Xor, c.binary(ir.And, old, v), c.number(v.Ty, -1))
	case ir.RMWUIncWrap:
		return c.choose(c.compare(ir.UGE, old, v), c.number(v.Ty, 0), c.binary(ir.Add, old, c.number(v.Ty, 1)))
	case ir.RMWUDecWrap:
		less := c.binary(ir.Sub, old, c.number(v.Ty, 1))
		return c.choose(c.compare(ir.UGE, less, v), v, less)
	case ir.RMWUSubCond:
		return c.choose(c.compare(ir.UGE, old, v), c.binary(ir.Sub, old, v), old)
	default:
		if opcode != 0 {
			return c.binary(opcode, old, v)
		}
		return c.compute(scalar.OfIntrinsic(intrinsic), 0, v.Ty, old, v)
	}
}
