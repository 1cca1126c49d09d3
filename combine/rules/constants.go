package rules

import (
	"slices"

	"github.com/irrefute/irrefute/combine/internal/facts"
	"github.com/irrefute/irrefute/combine/internal/fold"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// bindConstant gives a symbolic constant its value, with no lane left open.
func (m *match) bindConstant(late lateOperand) bool {
	v, c := late.value, m.defined(late)
	if c != nil && v.node != nil {
		m.values[v.slot] = c
		c, v = m.narrowed(v.node, c), v.node.args[0].value
	}
	if c == nil {
		return false
	}
	if earlier := m.values[v.slot]; earlier != nil {
		return sameLanes(earlier.(*ir.Const), c)
	}
	m.values[v.slot] = c
	return true
}

// defined returns a constant that refines the actual one and has a number in
// every lane, or nil. Unless the rule is lifted, the lanes must be the same.
func (m *match) defined(late lateOperand) *ir.Const {
	c := late.actual.(*ir.Const)
	if bits, ok := ir.BitsOf(c); ok && late.typ == indexType {
		return ir.ConstBits(ir.I64, num.FromUint(64, bits.Clamp(^uint64(0))))
	} else if ok {
		return c
	}
	first := slices.IndexFunc(c.Elems, func(lane ir.Value) bool { _, ok := ir.BitsOf(lane); return ok })
	if c.Kind != ir.AggregateConst || first < 0 {
		return nil
	}
	lanes := slices.Clone(c.Elems)
	for i, lane := range lanes {
		if isOpen(lane, late.user) {
			lanes[i] = c.Elems[first]
		} else if _, ok := ir.BitsOf(lane); !ok {
			return nil
		}
	}
	if c = fold.Gather(c.Ty, lanes); c.Kind == ir.AggregateConst && !m.rule.lifts {
		return nil
	}
	return c
}

// isOpen reports whether a lane of an operand may be read as any number. An
// instruction that stays in use keeps its undef, so that is not open there.
func isOpen(lane ir.Value, user *node) bool {
	c, ok := lane.(*ir.Const)
	return ok && (c.Kind == ir.PoisonConst || c.Kind == ir.UndefConst && !user.pinned)
}

// narrowed returns the constant that the extension n takes to wide, or nil.
func (m *match) narrowed(n *node, wide *ir.Const) *ir.Const {
	narrowType := n.args[0].typeOf(&m.binding)
	narrow := fold.Cast(m.function, directCast(n.op, wide.Ty, narrowType), wide, narrowType)
	if narrow == nil || n.flags != 0 || n.optional != 0 || !sameLanes(fold.Cast(m.function, n.op, narrow, wide.Ty), wide) {
		return nil
	}
	for i := range wide.Ty.Lanes(1) {
		if isNaN(wide.Ty, laneBits(wide, i)) {
			return nil
		}
	}
	return narrow
}

func isNaN(t *ir.Type, bits num.Int) bool {
	format, ok := t.Format()
	return ok && format.IsNaN(bits.Uint64())
}

func laneBits(c *ir.Const, i int) num.Int {
	var lane ir.Value = c
	if c.Kind == ir.AggregateConst {
		lane = c.Elems[i]
	}
	bits, _ := ir.BitsOf(lane)
	return bits
}

func sameLanes(x, y *ir.Const) bool {
	for i := range max(len(x.Elems), len(y.Elems), 1) {
		if !laneBits(x, i).Eq(laneBits(y, i)) {
			return false
		}
	}
	return true
}

// equalsConstant compares an operand with the constant that the pattern spells out.
func (m *match) equalsConstant(late lateOperand) bool {
	actual := late.actual.(*ir.Const)
	if late.term == nil {
		bits, ok := ir.BitsOf(actual)
		return actual.Kind == late.special || late.special == ir.ZeroConst && ok && bits.IsZero()
	}
	if late.typ == indexType {
		if actual = m.defined(late); actual == nil {
			return false
		}
	}
	lanes := m.distinctLanes()
	if actual.Kind == ir.AggregateConst {
		lanes = len(actual.Elems)
	}
	for i := range lanes {
		var lane ir.Value = actual
		if actual.Kind == ir.AggregateConst {
			lane = actual.Elems[i]
		}
		got, ok := ir.BitsOf(lane)
		if ok && !got.Eq(m.laneOf(late.term, i)) || !ok && (actual.Kind != ir.AggregateConst || !isOpen(lane, late.user)) {
			return false
		}
	}
	return true
}

// distinctLanes returns in how many lanes a term must be evaluated: one,
// unless a symbolic constant differs between them.
func (m *match) distinctLanes() int {
	if m.shape != nil {
		for _, v := range m.rule.values {
			if c, ok := m.values[v.slot].(*ir.Const); ok && v.constant && c.Kind == ir.AggregateConst {
				return len(c.Elems)
			}
		}
	}
	return 1
}

func (m *match) laneOf(t *term, lane int) num.Int {
	m.lane = lane
	f := evaluate[facts.Fact](t, &m.binding, (*factAlgebra)(m))
	bits, known := f.Constant()
	m.spoiled = m.spoiled || !known
	return bits
}

// holds reports whether a condition is known to be true in every lane.
func (m *match) holds(t *term) bool {
	for m.lane = range m.distinctLanes() {
		f := evaluate[facts.Fact](t, &m.binding, (*factAlgebra)(m))
		if bits, known := f.Constant(); !known || bits.IsZero() {
			return false
		}
	}
	return true
}

// probe finds out whether a term, if there is one, spoils the match.
func (m *match) probe(t *term) {
	if t != nil && t.kind != numberTerm {
		for i := range m.distinctLanes() {
			m.laneOf(t, i)
		}
	}
}

func (m *match) constantOf(t *term, in *ir.Type) ir.Value {
	lanes := make([]ir.Value, m.distinctLanes())
	if len(lanes) == 1 || !in.IsVector() {
		return ir.ConstBits(in, m.laneOf(t, 0))
	}
	for i := range lanes {
		lanes[i] = ir.ConstBits(in.Elem, m.laneOf(t, i))
	}
	return fold.Gather(in, lanes)
}

// factAlgebra evaluates one lane of a term on what is known of the matched values.
type factAlgebra match

func (*factAlgebra) constant(t *ir.Type, bits num.Int) facts.Fact { return facts.Exactly(t, bits) }

func (a *factAlgebra) leaf(t *term, scalar *ir.Type) facts.Fact {
	if t.kind == demandedTerm {
		return facts.Exactly(scalar, facts.Demanded(a.site.instr))
	}
	actual := a.values[t.value.slot]
	if t.value.constant {
		return facts.Exactly(scalar, laneBits(actual.(*ir.Const), a.lane))
	}
	f := a.facts.Of(actual)
	if t.kind == possibleTerm {
		return facts.Exactly(scalar, f.PossibleBits())
	}
	return f
}

func (a *factAlgebra) apply(op fold.Op, args [3]facts.Fact, n int) facts.Fact {
	f := facts.Transfer(op, 0, args[:n]...)
	if op.Code == ir.FPExt || op.Code == ir.FPTrunc {
		a.spoiled = a.spoiled || f.MayBeNaN()
	}
	return f
}
