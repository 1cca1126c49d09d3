package interp

import (
	"github.com/irrefute/irrefute/ir/interp/internal/scalar"
	"github.com/irrefute/irrefute/ir/num"
)

// inputs is what the operands of one lane have in common. Their bits are in machine.bits and machine.loose.
type inputs struct {
	lanes [3][]cell
	// floats has the operands that are floats, as they were read.
	floats [3]float
	// deps has the choices behind the loose bits, and shaky those that may make an operand poison.
	deps, shaky depSet
	marks       marks
	// hidden is set if the first operand is a set of NaNs whose loose bits are left out.
	hidden bool
}

// carefully computes lane i of an operation, whatever its operands are.
func (m *machine) carefully(s *step, r []cell, i int) {
	op, dst := s.op, s.dst.lanes[i].of(s.dst.in(r))
	m.lane = i
	var in inputs
	for k := range op.Arity {
		at := s.args[k].at + i*s.args[k].stride()
		in.lanes[k] = r[at : at+limbs(op.In[k])]
	}
	if m.passPoison(op, &in, dst) || m.passUndef(op, &in, dst) || m.pointerDifference(op, &in, dst) || m.pointerOr(op, &in, dst) {
		return
	}
	for k := range op.Arity {
		m.read(op, &in, k)
	}
	bits, status := op.Eval(&m.bits)
	reach := scalar.Reach{Loose: num.Zero(op.Out)}
	if in.deps != 0 {
		reach = op.Spread(&m.bits, &m.loose)
	}
	if op.HasOther() {
		bits, status = m.chooseResult(op, &in, bits, status, &reach)
	}
	if op.Approximate() || status == scalar.Unspecified || s.flushes && m.touchesSubnormal(op, &in, bits) {
		if in.deps |= unknown; m.process != nil {
			m.inexact = "an inexact operation on floats"
		}
		reach.Loose, reach.Poison = num.Ones(op.Out), reach.Poison || op.MayPoison()
	}
	if reach.Undefined {
		m.risk |= in.deps
	}
	if reach.Poison {
		in.shaky |= in.deps
	}
	switch status {
	case scalar.Undefined:
		m.undefined(trapReason(op, m.bits[1]))
	case scalar.Poison:
		fill(dst, poisonUnless(in.deps&whether(reach.Poison)))
	default:
		for j := range dst {
			dst[j] = cell{bits: bits.Limb(j), loose: reach.Loose.Limb(j)}
			if dst[j].loose != 0 {
				dst[j].deps, dst[j].marks = in.deps, in.marks&unstable
			}
		}
		if op.Gives != 0 {
			m.finishFloat(op, &in, dst, status)
		}
		for j := range dst {
			dst[j].mayPoison(in.shaky)
		}
	}
}

// whether returns every choice, or none.
func whether(b bool) depSet {
	if b {
		return ^depSet(0)
	}
	return 0
}

func trapReason(op *scalar.Op, divisor num.Int) string {
	switch {
	case op.Fatal:
		return "a value outside its !range"
	case divisor.IsZero():
		return "division by zero"
	}
	return "signed division overflows"
}

// passPoison gives the result if an operand is poison, and reports whether one is.
func (m *machine) passPoison(op *scalar.Op, in *inputs, dst []cell) bool {
	avoid := ^depSet(0)
	for k := range op.Arity {
		c := &in.lanes[k][0]
		in.shaky |= c.poisonDepends()
		if c.is(poison) && avoid != 0 {
			avoid = c.poisonDepends()
		}
	}
	poisoned := avoid != ^depSet(0)
	if op.Is(scalar.Divides) && (poisoned || in.shaky != 0) {
		m.divideByDoubtful(op, in)
	}
	if poisoned && op.Fatal {
		// A pass may turn the poison into any value, and so into one that breaks the promise.
		m.mayBeUndefined("poison under a !range, which this release makes undefined behaviour to break")
	}
	if poisoned {
		fill(dst, poisonUnless(avoid))
	}
	return poisoned
}

// divideByDoubtful judges a division with an operand that is or may be poison.
// A poison dividend may be the one that overflows.
func (m *machine) divideByDoubtful(op *scalar.Op, in *inputs) {
	dividend, divisor := in.lanes[0][0], in.lanes[1][0]
	if m.risk |= divisor.poisonDepends(); divisor.is(poison) {
		m.undefined("division by poison")
		return
	}
	probe := *in
	m.read(op, &probe, 1)
	if op.MayTrap(m.bits[1], m.loose[1]) {
		m.risk |= probe.deps | dividend.poisonDepends()
	}
	if dividend.is(poison) && op.MayTrap(m.bits[1], num.Zero(op.Out)) {
		m.undefined(trapReason(op, m.bits[1]))
	}
}

// passUndef gives the result if it is undef bit by bit, and reports whether it is.
func (m *machine) passUndef(op *scalar.Op, in *inputs, dst []cell) bool {
	var all marks
	for k := range op.Arity {
		for _, c := range in.lanes[k] {
			if !c.plain() && c.marks != undef {
				return false
			}
			all |= c.marks
		}
	}
	if all == 0 {
		return false
	}
	for k := range op.Arity {
		m.bits[k], m.loose[k] = num.Int{}, num.Int{}
		for j, c := range in.lanes[k] {
			m.pushLimb(k, c, limbWidth(op.In[k], j))
		}
	}
	if !op.KeepsUndef(&m.loose) {
		return false
	}
	bits, status := op.Eval(&m.bits)
	free := op.Spread(&m.bits, &m.loose).Loose
	for j := range dst {
		switch loose := free.Limb(j); {
		case status == scalar.Poison:
			dst[j] = cell{marks: poison}
		case loose == 0:
			dst[j] = cell{bits: bits.Limb(j)}
		default:
			dst[j] = cell{bits: bits.Limb(j) &^ loose, loose: loose, marks: undef}
		}
	}
	return true
}

func (m *machine) pushLimb(k int, c cell, width int) {
	m.bits[k], m.loose[k] = withLimb(m.bits[k], c.bits, width), withLimb(m.loose[k], c.loose, width)
}

// read makes the choices that using operand k calls for, and loads its bits.
func (m *machine) read(op *scalar.Op, in *inputs, k int) {
	if k < op.Floats {
		m.readFloat(op, in, k)
		return
	}
	m.bits[k], m.loose[k] = num.Int{}, num.Int{}
	for j, c := range in.lanes[k] {
		width := limbWidth(op.In[k], j)
		c = m.asNumber(m.settle(c, k, j, width))
		in.note(&c)
		m.pushLimb(k, c, width)
	}
}

// note records what may change a cell of an operand.
func (in *inputs) note(c *cell) {
	if c.loose != 0 {
		in.deps |= c.deps
		in.marks |= c.marks
	}
}
