package rules

import (
	"slices"

	"github.com/irrefute/irrefute/combine/internal/facts"
	"github.com/irrefute/irrefute/combine/internal/fold"
	"github.com/irrefute/irrefute/ir"
)

// match is one rule laid over one instruction.
type match struct {
	binding
	*scope
	rule  *Rule
	site  site
	swaps uint // the commutative instructions that are read the other way round
	seen  uint // those that the attempt got as far as
	// Whether shape and scalarCondition have been settled.
	shaped, conditioned bool
	// late are the operands to look at once every type and constant is bound.
	late  []lateOperand
	slots [maxValues]ir.Value

	spoiled bool // a term came to a NaN, whose bits are a choice
}

// scope is what matches in one function share.
type scope struct {
	function    *ir.Function
	facts       *facts.Analysis
	plainFloats bool
}

// site is the instruction that a rule's root is matched against. While a tree
// is planned it is a cast that does not exist yet, and instr is nil.
type site struct {
	instr *ir.Instr
	op    ir.Opcode
	typ   *ir.Type
	args  []ir.Value
}

func siteOf(in *ir.Instr) site { return site{in, in.Op, in.Type(), fold.Operands(in)} }

type lateOperand struct {
	*operand
	user   *node
	actual ir.Value
}

const needsConstant = 1 << 63

// shapeOf sums up a site's operands, so that most rules are ruled out by one test.
func shapeOf(s site) (shape uint64) {
	for _, arg := range s.args {
		switch arg := arg.(type) {
		case *ir.Instr:
			shape |= opcodeBit(arg.Op)
		case *ir.Const:
			shape |= needsConstant
		}
	}
	return shape
}

func opcodeBit(op ir.Opcode) uint64 { return 1 << (op % 63) }

func (o *operand) needs() uint64 {
	switch {
	case o.value == nil || o.value.constant || o.value.node != nil && o.value.node.widensConstant():
		return needsConstant
	case o.value.node != nil:
		return opcodeBit(o.value.node.op)
	}
	return 0
}

// widensConstant reports whether n is an extension of a symbolic constant.
// Below the root, that matches a wide constant which loses nothing by narrowing.
func (n *node) widensConstant() bool {
	return (n.op == ir.ZExt || n.op == ir.SExt || n.op == ir.FPExt) && n.args[0].isConstant()
}

// try reports whether the rule applies at the site, in any commutation.
func (m *match) try(r *Rule, s site) bool {
	m.rule, m.site, m.seen = r, s, 0
	for m.swaps = 0; m.swaps < 1<<r.commuted; m.swaps++ {
		// An instruction that no attempt has reached need not be turned round.
		if m.swaps&^m.seen != 0 {
			continue
		}
		m.reset()
		if m.instruction(r.root(), s) && m.settle() && m.allowed() {
			return true
		}
	}
	return false
}

func (m *match) reset() {
	m.values = m.slots[:len(m.rule.values)]
	clear(m.values)
	clear(m.numbers[:])
	clear(m.types[:])
	m.shape, m.shaped, m.scalarCondition, m.conditioned = nil, false, false, false
	m.flags, m.mask, m.late, m.spoiled = m.rule.optional, nil, m.late[:0], false
}

func (m *match) instruction(n *node, s site) bool {
	m.seen |= n.swap
	swapped := m.swaps&n.swap != 0
	if s.op != n.op || n.op != ir.Phi && len(s.args) != len(n.args) || s.instr != nil && !m.details(n, s.instr, swapped) {
		return false
	}
	if s.instr == nil {
		if n.flags != 0 {
			return false
		}
		m.flags &^= n.optional
	} else {
		m.values[n.result.slot] = s.instr
	}
	if !m.bindLifted(n.result.typ, s.typ) {
		return false
	}
	if n.op == ir.Phi {
		return true
	}
	for i := range n.args {
		if !m.operand(n, &n.args[i], s.args[i^int(truth(swapped))]) {
			return false
		}
	}
	return true
}

// details compares all of an instruction but its opcode, types and operands.
func (m *match) details(n *node, in *ir.Instr, swapped bool) bool {
	m.flags &^= n.optional &^ in.Flags
	if n.flags&^in.Flags != 0 || n.pinned && in.Flags&^(ir.PoisonFlags|n.flags) != 0 {
		return false
	}
	switch n.op {
	case ir.ICmp, ir.FCmp:
		return swapped && in.Pred.Swapped() == n.pred || !swapped && in.Pred == n.pred
	case ir.Call:
		return in.Intrinsic() == n.intrinsic && len(in.Call.Bundles) == 0 && in.Call.Tail != ir.MustTail
	case ir.GetElementPtr:
		return m.bind(n.elem, in.ElemType)
	case ir.ShuffleVector:
		if n.mask.each.eval == nil && m.mask == nil {
			m.mask = in.Indices
		}
	}
	return true
}

func (m *match) operand(user *node, o *operand, actual ir.Value) bool {
	if !m.bindOperand(o, actual.Type()) {
		return false
	}
	v := o.value
	switch {
	case v == nil || v.constant || v.node != nil && v.node.widensConstant():
		_, constant := actual.(*ir.Const)
		m.late = append(m.late, lateOperand{o, user, actual})
		return constant
	case m.values[v.slot] != nil:
		return m.values[v.slot] == actual
	case v.node == nil:
		m.values[v.slot] = actual
		return true
	}
	in, ok := actual.(*ir.Instr)
	return ok && in.Op == v.node.op && m.instruction(v.node, siteOf(in))
}

func (m *match) bindOperand(o *operand, t *ir.Type) bool {
	switch {
	case o.scalar || o.typ == indexType:
		return m.bind(o.typ, t)
	case o.loose && m.shape != nil:
		// The select's result has settled the shape already.
		agrees := !m.conditioned || m.scalarCondition != t.IsVector()
		m.scalarCondition, m.conditioned = !t.IsVector(), true
		return agrees && m.bind(o.typ, t.Scalar())
	}
	return m.bindLifted(o.typ, t)
}

func (m *match) bindLifted(t *typ, actual *ir.Type) bool {
	if !m.rule.lifts {
		return m.bind(t, actual)
	}
	switch {
	case !m.shaped && actual.IsVector():
		m.shape = actual
	case actual.IsVector() != (m.shape != nil):
		return false
	case m.shape != nil && (actual.Len != m.shape.Len || actual.Scalable != m.shape.Scalable):
		return false
	}
	m.shaped = true
	return m.bind(t, actual.Scalar())
}

// bind gives t's variables the values that make it the actual type. A size
// that is computed is checked later, by settle.
func (m *match) bind(t *typ, actual *ir.Type) bool {
	switch {
	case t == indexType:
		return actual.IsInt()
	case t.fixed != nil:
		return actual == t.fixed && m.admits(actual, t.sort)
	case t.isVector():
		return actual.IsVector() && !actual.Scalable && m.bindNumber(t.variable, actual.Len) && m.bind(t.elem, actual.Elem)
	case t.sort.isWidth():
		return actual.IsInt() && m.bindNumber(t.variable, actual.Bits)
	case m.types[t.variable] == nil && m.admits(actual, t.sort):
		m.types[t.variable] = actual
	}
	return m.types[t.variable] == actual
}

func (m *match) bindNumber(variable, n int) bool {
	if variable >= 0 && m.numbers[variable] == 0 {
		m.numbers[variable] = n
	}
	return variable < 0 || m.numbers[variable] == n
}

// admits reports whether t is of a sort, and of a kind that proofs cover.
func (m *match) admits(t *ir.Type, s sort) bool {
	lane := t.Scalar()
	return s.has(t) && (m.plainFloats || !lane.IsFloat()) && (!lane.IsPointer() || !m.layout.NonIntegral(lane.AddrSpace))
}

// settle checks what had to wait for the whole pattern: computed types, masks
// and constants.
func (m *match) settle() bool {
	for i := range m.rule.variables {
		if m.numbers[i] == 0 && m.types[i] == nil {
			return false
		}
	}
	for _, cl := range m.rule.clauses {
		if cl.term == nil && !cl.advisory && !cl.static.holds(&m.binding) {
			return false
		}
	}
	for _, n := range m.rule.source {
		if !n.wellTyped(&m.binding) || !m.settleNode(n) {
			return false
		}
	}
	for _, late := range m.late {
		if late.value != nil && !m.bindConstant(late) {
			return false
		}
	}
	return !slices.ContainsFunc(m.late, func(late lateOperand) bool { return late.value == nil && !m.equalsConstant(late) })
}

func (m *match) settleNode(n *node) bool {
	s := m.site
	if n != m.rule.root() {
		in, ok := m.values[n.result.slot].(*ir.Instr)
		if !ok {
			return true
		}
		s = siteOf(in)
	}
	if !m.isType(n.result.typ, s.typ) || n.elem != nil && !m.isType(n.elem, s.instr.ElemType) {
		return false
	}
	for i := range n.args {
		if n.op != ir.Phi && !m.isType(n.args[i].typ, s.args[i].Type()) {
			return false
		}
	}
	return n.mask == nil || slices.EqualFunc(n.mask.resolve(&m.binding), s.instr.Indices,
		func(want, got int) bool { return got == want || got == ir.PoisonLane })
}

// isType is the rest of bind.
func (m *match) isType(t *typ, actual *ir.Type) bool {
	if m.rule.lifts {
		actual = actual.Scalar()
	}
	return t.fixed != nil || t.variable >= 0 && !t.isVector() || t.resolve(&m.binding) == actual
}

// allowed checks the precondition, and that the replacement can be built.
func (m *match) allowed() bool {
	for _, cl := range m.rule.clauses {
		var holds bool
		switch {
		case cl.term != nil && !cl.term.wellTyped(&m.binding):
			return false
		case cl.term != nil:
			holds = m.holds(cl.term)
		default:
			holds = cl.static.holds(&m.binding)
		}
		if holds == cl.negate {
			return false
		}
	}
	for _, n := range m.rule.target {
		if !n.wellTyped(&m.binding) {
			return false
		}
		for i := range n.args {
			m.probe(n.args[i].term)
		}
	}
	return !m.spoiled && !m.splitsChoice() && !slices.ContainsFunc(m.rule.values, func(v *value) bool {
		return v.undef == refuseUndef && !facts.NeverUndef(m.values[v.slot])
	})
}

// build inserts the replacement. For a lemma, push gives the cast of an input.
func (m *match) build(at *ir.Builder, push func(ir.Value) ir.Value) ir.Value {
	e := emitter{binding: &m.binding, at: at, values: m.values, constant: m.constantOf}
	var last ir.Value
	for _, v := range m.rule.values {
		last = m.values[v.slot]
		switch inTarget := v.slot > m.rule.root().result.slot; {
		case inTarget && v.node.pushes:
			last = push(m.values[v.node.args[0].value.slot])
		case inTarget:
			last = e.emit(v.node)
		}
		if v.undef == freezeUndef && !facts.NeverUndef(last) {
			last = at.Unary(ir.Freeze, last)
		}
		m.values[v.slot] = last
	}
	return last
}
