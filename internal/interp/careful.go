package interp

import (
	"github.com/irrefute/irrefute/internal/interp/internal/scalar"
	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/ir/num"
)

// inputs is what the operands of one lane have in common. Their bits are in machine.bits and machine.loose.
type inputs struct {
	lanes [3][]mem.Cell
	// floats has the operands that are floats, as they were read.
	floats [3]Float
	// deps has the choices behind the loose bits, and shaky those that may make an operand poison.
	deps, shaky mem.Choices
	marks       mem.Marks
	// hidden is set if the first operand is a set of NaNs whose loose bits are left out.
	hidden bool
}

// carefully computes lane i of an operation, whatever its operands are.
func (m *Machine) carefully(s *step, r []mem.Cell, i int) {
	op, dst := s.Op, s.Dst.Lanes[i].Of(s.Dst.in(r))
	m.lane = i
	var in inputs
	for k := range op.Arity {
		at := s.args[k].at + i*s.args[k].stride()
		in.lanes[k] = r[at : at+mem.Limbs(op.In[k])]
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
		if in.deps |= mem.Unknown; m.process != nil {
			m.inexact = "an inexact operation on floats"
		}
		reach.Loose, reach.Poison = num.Ones(op.Out), reach.Poison || op.MayPoison()
	}
	if reach.Undefined {
		m.Risk |= in.deps
	}
	if reach.Poison {
		in.shaky |= in.deps
	}
	switch status {
	case scalar.Undefined:
		m.undefined(trapReason(op, m.bits[1]))
	case scalar.Poison:
		mem.Fill(dst, mem.PoisonUnless(in.deps&Whether(reach.Poison)))
	default:
		for j := range dst {
			dst[j] = mem.Cell{Bits: bits.Limb(j), Loose: reach.Loose.Limb(j)}
			if dst[j].Loose != 0 {
				dst[j].Deps, dst[j].Marks = in.deps, in.marks&mem.Unstable
			}
		}
		if op.Gives != 0 {
			m.finishFloat(op, &in, dst, status)
		}
		for j := range dst {
			dst[j].MayPoison(in.shaky)
		}
	}
}

// Whether returns every choice, or none.
func Whether(b bool) mem.Choices {
	if b {
		return ^mem.Choices(0)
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
func (m *Machine) passPoison(op *scalar.Op, in *inputs, dst []mem.Cell) bool {
	avoid := ^mem.Choices(0)
	for k := range op.Arity {
		c := &in.lanes[k][0]
		in.shaky |= c.PoisonDepends()
		if c.Is(mem.Poison) && avoid != 0 {
			avoid = c.PoisonDepends()
		}
	}
	poisoned := avoid != ^mem.Choices(0)
	if op.Is(scalar.Divides) && (poisoned || in.shaky != 0) {
		m.divideByDoubtful(op, in)
	}
	if poisoned && op.Fatal {
		// A pass may turn the poison into any value, and so into one that breaks the promise.
		m.mayBeUndefined("poison under a !range, which this release makes undefined behaviour to break")
	}
	if poisoned {
		mem.Fill(dst, mem.PoisonUnless(avoid))
	}
	return poisoned
}

// divideByDoubtful judges a division with an operand that is or may be poison.
// A poison dividend may be the one that overflows.
func (m *Machine) divideByDoubtful(op *scalar.Op, in *inputs) {
	dividend, divisor := in.lanes[0][0], in.lanes[1][0]
	if m.Risk |= divisor.PoisonDepends(); divisor.Is(mem.Poison) {
		m.undefined("division by poison")
		return
	}
	probe := *in
	m.read(op, &probe, 1)
	if op.MayTrap(m.bits[1], m.loose[1]) {
		m.Risk |= probe.deps | dividend.PoisonDepends()
	}
	if dividend.Is(mem.Poison) && op.MayTrap(m.bits[1], num.Zero(op.Out)) {
		m.undefined(trapReason(op, m.bits[1]))
	}
}

// passUndef gives the result if it is undef bit by bit, and reports whether it is.
func (m *Machine) passUndef(op *scalar.Op, in *inputs, dst []mem.Cell) bool {
	var all mem.Marks
	for k := range op.Arity {
		for _, c := range in.lanes[k] {
			if !c.Plain() && c.Marks != mem.Undef {
				return false
			}
			all |= c.Marks
		}
	}
	if all == 0 {
		return false
	}
	for k := range op.Arity {
		m.bits[k], m.loose[k] = num.Int{}, num.Int{}
		for j, c := range in.lanes[k] {
			m.pushLimb(k, c, mem.LimbWidth(op.In[k], j))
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
			dst[j] = mem.Cell{Marks: mem.Poison}
		case loose == 0:
			dst[j] = mem.Cell{Bits: bits.Limb(j)}
		default:
			dst[j] = mem.Cell{Bits: bits.Limb(j) &^ loose, Loose: loose, Marks: mem.Undef}
		}
	}
	return true
}

func (m *Machine) pushLimb(k int, c mem.Cell, width int) {
	m.bits[k], m.loose[k] = mem.WithLimb(m.bits[k], c.Bits, width), mem.WithLimb(m.loose[k], c.Loose, width)
}

// read makes the choices that using operand k calls for, and loads its bits.
func (m *Machine) read(op *scalar.Op, in *inputs, k int) {
	if k < op.Floats {
		m.readFloat(op, in, k)
		return
	}
	m.bits[k], m.loose[k] = num.Int{}, num.Int{}
	for j, c := range in.lanes[k] {
		width := mem.LimbWidth(op.In[k], j)
		c = m.AsNumber(m.settle(c, k, j, width))
		in.note(&c)
		m.pushLimb(k, c, width)
	}
}

// note records what may change a cell of an operand.
func (in *inputs) note(c *mem.Cell) {
	if c.Loose != 0 {
		in.deps |= c.Deps
		in.marks |= c.Marks
	}
}
