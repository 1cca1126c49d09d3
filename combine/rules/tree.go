package rules

import (
	"slices"

	"github.com/irrefute/irrefute/combine/internal/fold"
	"github.com/irrefute/irrefute/ir"
)

// maxTree bounds the instructions that one cast is pushed through.
const maxTree = 64

// tree is a plan to push a cast down through an expression, or a web of phis,
// until it meets constants and other casts.
//
// Each step is a lemma, which gives the cast of one instruction from the casts
// of its operands, or a rule for two casts in a row. By induction, over time
// where there are loops, the new value for each instruction refines its cast.
// The plan itself decides only whether that is worth doing.
type tree struct {
	*rewriter
	root  *ir.Instr
	steps map[*ir.Instr]*match
	inner []*ir.Instr // those that must die with the root, or there is no gain
	built map[ir.Value]ir.Value

	// What follows outlives one plan.
	spare []*match
	// failed holds the casts that could not be pushed through an instruction.
	// A larger tree around it need not look inside again.
	failed map[castOf]bool
}

type castOf struct {
	op ir.Opcode
	in *ir.Instr
	to *ir.Type
}

func newTree(w *rewriter) *tree {
	return &tree{rewriter: w, steps: map[*ir.Instr]*match{}, built: map[ir.Value]ir.Value{}, failed: map[castOf]bool{}}
}

func (t *tree) restart() {
	clear(t.steps)
	clear(t.built)
	t.inner = t.inner[:0]
}

// keep files the current match as the step for in.
func (t *tree) keep(in *ir.Instr) *match {
	if len(t.spare) == len(t.steps) {
		t.spare = append(t.spare, new(match))
	}
	m := t.spare[len(t.steps)]
	*m = t.match
	m.values, m.late = m.slots[:len(m.values)], nil
	t.steps[in] = m
	return m
}

// pushCast is called when a lemma matches root.
func (t *tree) pushCast(root *ir.Instr) bool {
	t.root = root
	top := root.Arg(0).(*ir.Instr)
	t.restart()
	planned := t.plan(top)
	if !planned {
		t.failed[castOf{root.Op, top, root.Type()}] = true
	}
	if !planned || !t.closed() {
		if t.restart(); !t.planChoice(top) {
			return false
		}
	}
	t.carryOut()
	return true
}

// step finds a lemma, or a rule for a pair of casts, that gives the cast of in.
func (t *tree) step(in *ir.Instr) *match {
	s := site{op: t.root.Op, typ: t.root.Type(), args: []ir.Value{in}}
	for _, r := range t.rootedAt(s.op) {
		isPair := len(r.source) == 2 && r.source[0].op.IsCast() && r.mentions&mentionsRoot == 0
		if r.needs == opcodeBit(in.Op) && (r.text.Lemma || isPair) && t.match.try(r, s) {
			// A cast that comes from the wanted type costs nothing if it stays.
			if r.text.Lemma || in.Arg(0).Type() != s.typ {
				t.inner = append(t.inner, in)
			}
			return t.keep(in)
		}
	}
	return nil
}

// plan reports whether the cast of v can be had without a new cast.
func (t *tree) plan(v ir.Value) bool {
	in, ok := v.(*ir.Instr)
	switch {
	case !ok:
		return t.folded(v) != nil
	case t.steps[in] != nil:
		return true
	case len(t.steps) == maxTree || !t.reachable[in.Parent()] || in.Op == ir.Phi && len(in.Args()) > maxTree:
		return false
	case !in.Op.IsCast() && t.escapes(in), len(t.steps) > 0 && t.failed[castOf{t.root.Op, in, t.root.Type()}]:
		return false
	}
	m := t.step(in)
	return m != nil && !slices.ContainsFunc(m.pushed(in), func(v ir.Value) bool { return !t.plan(v) })
}

// escapes is a quick test for a use that no tree can hold, to give up early.
func (t *tree) escapes(in *ir.Instr) bool {
	return len(in.Uses()) > maxTree || slices.ContainsFunc(in.Uses(), func(use ir.Use) bool {
		return use.User.Type() != in.Type() && !t.isLikeRoot(use.User)
	})
}

func (t *tree) folded(v ir.Value) *ir.Const {
	if c, ok := v.(*ir.Const); ok {
		return fold.Cast(t.function, t.root.Op, c, t.root.Type())
	}
	return nil
}

// pushed returns the values that the step for in wants the casts of.
func (m *match) pushed(in *ir.Instr) []ir.Value {
	if in.Op == ir.Phi {
		return in.Args()
	}
	var inputs []ir.Value
	for _, n := range m.rule.target {
		if n.pushes {
			inputs = append(inputs, m.values[n.args[0].value.slot])
		}
	}
	return inputs
}

// planChoice plans to move the cast into a select or phi of which all inputs
// but one absorb it. That one gets a real cast, so there are no more than before.
func (t *tree) planChoice(top *ir.Instr) bool {
	if top.Op != ir.Select && top.Op != ir.Phi || len(top.Args()) > maxTree || len(top.Uses()) > 1 || t.step(top) == nil {
		return false
	}
	inputs, stray := t.steps[top].pushed(top), -1
	for i, v := range inputs {
		in, ok := v.(*ir.Instr)
		switch {
		case t.folded(v) != nil || ok && in.Op.IsCast() && t.plan(v):
		case stray >= 0 || v == top:
			return false
		default:
			stray = i
		}
	}
	if stray < 0 || len(inputs) < 2 || !t.closed() || t.comesRound(inputs[stray], map[*ir.Instr]bool{}) {
		return false
	}
	before := top
	if top.Op == ir.Phi {
		before = top.Incoming()[stray].Terminator()
	}
	if before == inputs[stray] || before.Op.IsPad() {
		return false
	}
	cast := ir.Before(before).Cast(t.root.Op, inputs[stray], t.root.Type())
	t.adopt(cast, t.root)
	t.built[inputs[stray]] = cast
	return true
}

// comesRound reports whether v may be the root, carried round a loop by casts and choices alone.
// The casts of such a loop could take turns through its phi for ever.
func (t *tree) comesRound(v ir.Value, seen map[*ir.Instr]bool) bool {
	in, ok := v.(*ir.Instr)
	if !ok || seen[in] || !in.Op.IsCast() && in.Op != ir.Phi && in.Op != ir.Select {
		return false
	}
	seen[in] = true
	return in == t.root || len(seen) > maxTree || slices.ContainsFunc(in.Args(), func(arg ir.Value) bool { return t.comesRound(arg, seen) })
}

// closed reports whether the inner instructions are used only by each other,
// and by casts like the root.
func (t *tree) closed() bool {
	return !slices.ContainsFunc(t.inner, func(in *ir.Instr) bool {
		return len(in.Uses()) > maxTree || slices.ContainsFunc(in.Uses(), func(use ir.Use) bool {
			return !t.isLikeRoot(use.User) && !slices.Contains(t.inner, use.User)
		})
	})
}

func (t *tree) isLikeRoot(in *ir.Instr) bool { return in.Op == t.root.Op && in.Type() == t.root.Type() }

func (t *tree) carryOut() {
	var casts []*ir.Instr
	for _, in := range t.inner {
		for _, use := range in.Uses() {
			if t.isLikeRoot(use.User) {
				casts = append(casts, use.User)
				t.enqueueUsers(use.User)
			}
		}
		// Every cycle passes through a phi, so the new phis are made first.
		if in.Op == ir.Phi {
			phi := ir.Before(in).Phi(t.root.Type())
			t.adopt(phi, in)
			t.built[in] = phi
		}
	}
	for _, in := range t.inner {
		result := t.build(in)
		if in.Op == ir.Phi {
			for i, v := range in.Args() {
				result.(*ir.Instr).AddIncoming(t.build(v), in.Incoming()[i])
			}
			t.record(t.steps[in], in, result, result.(*ir.Instr))
		}
	}
	for _, cast := range casts {
		result := t.built[cast.Arg(0)]
		if in, ok := result.(*ir.Instr); ok && in.Name == "" {
			in.Name = cast.Name
		}
		t.facts.Forget(cast)
		cast.ReplaceUses(result)
	}
	t.discard(casts)
}

func (t *tree) build(v ir.Value) ir.Value {
	if t.built[v] == nil {
		if in, ok := v.(*ir.Instr); ok {
			for _, input := range t.steps[in].pushed(in) {
				t.build(input)
			}
			t.built[v] = t.fire(t.steps[in], in, t.build)
		} else {
			t.built[v] = t.folded(v)
		}
	}
	return t.built[v]
}

// discard erases the replaced casts and the old tree, whose loops would
// otherwise keep it alive.
func (t *tree) discard(casts []*ir.Instr) {
	for _, cast := range casts {
		t.erase(cast)
	}
	if !t.closed() {
		return
	}
	for _, in := range t.inner {
		if in.Op == ir.Phi && in.Parent() != nil {
			t.erase(in)
		}
	}
}
