package rules

import (
	"slices"
	"strings"

	"github.com/irrefute/irrefute/combine/internal/fold"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// Obligation returns a module in which @src refines to @tgt if the instance is
// a correct rewrite.
//
// Symbolic constants are noundef parameters, and the precondition is assumed in
// @src. What an analysis says of a value holds only where it is not poison, so
// such a value comes with a parameter NAME.poison that makes it poison and lifts
// the assumption. So does an instruction that the target goes on using, since
// the real one may have flags that the pattern does not show.
func (in Instance) Obligation() *ir.Module {
	m := in.module()
	in.addObligation(m, "")
	return m
}

// Obligations returns the same for many instances, in one module for each data
// layout. The functions are named for their instance, as in @src_A.8_B.32.
func Obligations(instances []Instance) []*ir.Module {
	var modules []*ir.Module
	spell := strings.NewReplacer(" ", "_", "=", ".", ",", ".", ":", ".")
	for _, in := range instances {
		m := in.module()
		if i := slices.IndexFunc(modules, func(old *ir.Module) bool { return old.Layout.String() == m.Layout.String() }); i >= 0 {
			m = modules[i]
		} else {
			modules = append(modules, m)
		}
		in.addObligation(m, "_"+spell.Replace(in.String()))
	}
	return modules
}

func (in Instance) addObligation(m *ir.Module, suffix string) {
	src, tgt := in.newSide(m, "src"+suffix, true), in.newSide(m, "tgt"+suffix, true)
	src.defineAll(in.rule.source)
	src.assume()
	src.finish(src.demanded(in.rule.root()))

	tgt.defineAll(in.rule.kept())
	tgt.defineAll(in.rule.target)
	tgt.finish(tgt.demanded(in.rule.target[len(in.rule.target)-1]))
}

// Premise returns a module in which @src refines to @tgt exactly if no values
// but poison meet the instance's precondition. A counterexample is a use of the rule.
func (in Instance) Premise() *ir.Module {
	m := in.module()
	src, tgt := in.newSide(m, "src", false), in.newSide(m, "tgt", false)
	src.defineAll(in.rule.source)
	src.assume()
	src.finish(ir.ConstBool(true))
	tgt.finish(ir.ConstBool(false))
	return m
}

func (in Instance) module() *ir.Module {
	m := ir.NewModule()
	hasPointer := slices.ContainsFunc(in.binding.types[:], func(t *ir.Type) bool { return t != nil && t.Scalar().IsPointer() })
	if hasPointer || in.binding.layout.BigEndian {
		m.Layout = in.binding.layout
	}
	return m
}

// side builds @src or @tgt. Both have the same parameters.
type side struct {
	emitter
	rule     *Rule
	function *ir.Function
	params   []*ir.Param
	// By slot: the value before it is made poison, whether it is, and its possible bits.
	raw, poisoned, possible []ir.Value
	demand, edge            ir.Value
}

func (in Instance) newSide(m *ir.Module, name string, withPoison bool) *side {
	r, b := in.rule, &in.binding
	s := &side{rule: r, function: m.AddFunction(name, ir.Func(ir.Void))}
	slots := func() []ir.Value { return make([]ir.Value, len(r.values)) }
	s.raw, s.poisoned, s.possible = slots(), slots(), slots()
	s.emitter = emitter{binding: b, at: ir.AtEnd(s.function.AddBlock("")), values: slots(), constant: s.constantOf}
	if b.vscaleBits != unboundedVScale && r.mentions&mentionsVScale != 0 {
		s.function.Attrs = ir.Attrs{ir.IntAttr(ir.AttrVScaleRange, 1, 1<<(b.vscaleBits-1))}
	}
	for _, v := range r.values {
		t := (&operand{typ: v.typ, loose: v.loose}).typeOf(b)
		if v.node == nil {
			s.input(v, t)
		}
		if withPoison && (v.analysed || v.reused) {
			s.poisoned[v.slot] = s.param(v.name+".poison", t.WithScalar(ir.I1), true)
		}
		if v.bits {
			s.possible[v.slot] = s.param(v.name+".possible", t, true)
		}
		if v.node == nil {
			s.publish(v)
		}
	}
	if r.mentions&mentionsDemand != 0 {
		s.demand = s.param(demandedBits, b.lift(r.root().result.typ.resolve(b)), true)
	}
	if r.source[0].op == ir.Phi {
		s.edge = s.param("first.edge", ir.I1, true)
	}
	return s
}

func (s *side) input(v *value, t *ir.Type) {
	if !v.constant || !v.typ.isVector() {
		s.raw[v.slot] = s.param(v.name, t, v.constant || v.analysed)
		return
	}
	// A constant of an explicit vector type is the same in every lane.
	s.raw[v.slot] = s.splat(s.param(v.name, t.Elem, true), t)
}

func (s *side) param(name string, t *ir.Type, defined bool) *ir.Param {
	p := ir.NewParam(name, t)
	if defined {
		p.Attrs = ir.Attrs{{Kind: ir.AttrNoUndef}}
	}
	s.params = append(s.params, p)
	return p
}

func (s *side) splat(lane ir.Value, t *ir.Type) ir.Value {
	if c, ok := lane.(*ir.Const); ok {
		return ir.Splat(t, c)
	}
	first := s.at.InsertElement(ir.Poison(t), lane, ir.ConstInt(ir.I64, 0))
	return s.at.Shuffle(first, ir.Poison(t), make([]int, t.Len))
}

// publish makes a value available to later instructions, poison where it is told to be.
func (s *side) publish(v *value) {
	s.values[v.slot] = s.raw[v.slot]
	if poisoned := s.poisoned[v.slot]; poisoned != nil {
		in := s.at.Select(poisoned, ir.Poison(s.raw[v.slot].Type()), s.raw[v.slot])
		in.Name, s.values[v.slot] = v.name+".or.poison", in
	}
}

// kept returns the source instructions that the target needs the results of.
func (r *Rule) kept() []*node {
	var kept []*node
	for _, n := range slices.Backward(r.source) {
		if n.result.reused || slices.ContainsFunc(kept, func(user *node) bool { return user.reads(n.result) }) {
			kept = slices.Insert(kept, 0, n)
		}
	}
	return kept
}

func (s *side) defineAll(nodes []*node) {
	for _, n := range nodes {
		s.define(n)
	}
}

func (s *side) define(n *node) {
	v := n.result
	if n.op == ir.Phi {
		s.raw[v.slot] = s.diamond(s.operands(n))
	} else {
		s.raw[v.slot] = s.emit(n)
	}
	if in, ok := s.raw[v.slot].(*ir.Instr); ok && in.Name == "" {
		in.Name = v.name
	}
	s.publish(v)
}

func (s *side) diamond(inputs []ir.Value) ir.Value {
	left, right, join := s.function.AddBlock("on.first"), s.function.AddBlock("on.second"), s.function.AddBlock("at.join")
	s.at.CondBr(s.edge, left, right)
	ir.AtEnd(left).Br(join)
	ir.AtEnd(right).Br(join)
	s.at = ir.AtEnd(join)
	phi := s.at.Phi(inputs[0].Type())
	phi.AddIncoming(inputs[0], left)
	phi.AddIncoming(inputs[1], right)
	return phi
}

func (s *side) assume() {
	for _, cl := range s.rule.clauses {
		if cl.term == nil || cl.advisory {
			continue
		}
		holds := s.constantOf(cl.term, s.lift(ir.I1))
		for _, v := range cl.values {
			if poisoned := s.poisoned[v.slot]; poisoned != nil {
				holds = s.at.Select(poisoned, ir.ConstInt(holds.Type(), -1), holds)
			}
		}
		if s.shape == nil {
			s.at.Intrinsic(ir.Assume, ir.Void, holds)
			continue
		}
		for lane := range s.shape.Len {
			s.at.Intrinsic(ir.Assume, ir.Void, s.at.ExtractElement(holds, ir.ConstInt(ir.I64, int64(lane))))
		}
	}
}

// demanded returns as much of a root's result as the rule promises to keep.
func (s *side) demanded(root *node) ir.Value {
	if s.demand == nil {
		return s.values[root.result.slot]
	}
	return s.at.Binary(ir.And, s.values[root.result.slot], s.demand)
}

func (s *side) finish(result ir.Value) {
	s.at.Ret(result)
	s.function.SetSignature(result.Type(), false, s.params...)
}

func (s *side) constantOf(t *term, in *ir.Type) ir.Value {
	v := evaluate[ir.Value](t, s.binding, (*instrAlgebra)(s))
	if c, ok := v.(*ir.Const); ok {
		return ir.ConstBits(in, laneBits(c, 0))
	}
	if v.Type() != in {
		return s.splat(v, in)
	}
	return v
}

// instrAlgebra evaluates a term by emitting the instructions that compute it.
type instrAlgebra side

func (a *instrAlgebra) constant(t *ir.Type, bits num.Int) ir.Value {
	return ir.ConstBits(a.lift(t), bits)
}

func (a *instrAlgebra) leaf(t *term, _ *ir.Type) ir.Value {
	switch {
	case t.kind == demandedTerm:
		return a.demand
	case t.kind == possibleTerm:
		return a.possible[t.value.slot]
	case t.value.typ.isVector():
		return a.at.ExtractElement(a.raw[t.value.slot], ir.ConstInt(ir.I64, 0))
	}
	return a.raw[t.value.slot]
}

func (a *instrAlgebra) apply(op fold.Op, operands [3]ir.Value, n int) ir.Value {
	args := slices.Clone(operands[:n])
	var known []num.Int
	for i, arg := range args {
		if bits, ok := ir.BitsOf(arg); ok {
			known = append(known, bits)
			if op.Intrinsic.IsImmediate(i) {
				args[i] = ir.ConstBits(arg.Type().Scalar(), bits)
			}
		}
	}
	if len(known) == n {
		if bits, outcome := op.Lane(known...); outcome == fold.Defined && !isNaN(op.To, bits) {
			return a.constant(op.To, bits)
		}
	}
	if op.Code == ir.Call {
		return a.at.Intrinsic(op.Intrinsic, a.lift(op.To), args...)
	}
	in := a.at.New(op.Code, a.lift(op.To), args...)
	in.Pred = op.Pred
	return in
}
