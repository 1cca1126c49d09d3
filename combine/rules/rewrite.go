package rules

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/irrefute/irrefute/combine/internal/debuginfo"
	"github.com/irrefute/irrefute/combine/internal/facts"
	"github.com/irrefute/irrefute/combine/internal/fold"
	"github.com/irrefute/irrefute/combine/internal/instr"
	"github.com/irrefute/irrefute/internal/analysis"
	"github.com/irrefute/irrefute/ir"
)

// Set is a list of rules, indexed for rewriting. Of the rules that match an
// instruction, the first in the list fires.
type Set struct {
	byRoot [ir.Call + 1][]*Rule
}

// NewSet indexes rules.
func NewSet(rules []*Rule) *Set {
	s := &Set{}
	for _, r := range rules {
		s.byRoot[r.root().op] = append(s.byRoot[r.root().op], r)
	}
	return s
}

func (s *Set) rootedAt(op ir.Opcode) []*Rule {
	if op > ir.Call {
		return nil
	}
	return s.byRoot[op]
}

// CycleError reports rules that go on undoing, or feeding, each other's work.
// The function is left valid, and still refines what it was.
type CycleError struct {
	Function string
	Rules    []string
}

func (e *CycleError) Error() string {
	return fmt.Sprintf("rewriting @%s does not stop; these rules keep firing: %s", e.Function, strings.Join(e.Rules, ", "))
}

// Rewriting stops because it is given fuel in proportion to the function's
// size. The rules that burn the last of it are the ones that a CycleError names.
const (
	baseFuel     = 1024
	fuelPerInstr = 32
	lastFuel     = 256
)

// rewriter is the state of one call of Rewrite.
type rewriter struct {
	*Set
	*scope
	match     match
	tree      *tree // made when first needed
	observe   func(Firing)
	reachable map[*ir.Block]bool
	work      []*ir.Instr
	queued    map[*ir.Instr]bool
	added     []*ir.Instr // by the latest firing
	fuel      int
	suspects  []string
}

// Rewrite applies the rules to a function definition, folds constants and
// removes dead code. It leaves the control-flow graph as it is. observe, unless
// nil, is told of each firing. The only error is a *CycleError.
func (s *Set) Rewrite(f *ir.Function, observe func(Firing)) error {
	w := s.newRewriter(f, observe)
	blocks := analysis.ReversePostorder(f)
	for _, b := range slices.Backward(blocks) {
		w.reachable[b] = true
		// Going backwards, a dead chain is gone before one_use is asked of anything.
		for in := b.Last(); in != nil; {
			previous := in.Prev()
			if fold.Dead(in) {
				debuginfo.Salvage(in)
				in.Erase()
			} else {
				w.enqueue(in)
			}
			in = previous
		}
	}
	w.fuel = baseFuel + fuelPerInstr*len(w.work)
	for len(w.work) > 0 {
		if w.fuel <= 0 {
			return &CycleError{f.Name, slices.Compact(slices.Sorted(slices.Values(w.suspects)))}
		}
		in := w.work[len(w.work)-1]
		w.work = w.work[:len(w.work)-1]
		delete(w.queued, in)
		if in.Parent() != nil {
			w.visit(in)
		}
	}
	return nil
}

func (s *Set) newRewriter(f *ir.Function, observe func(Firing)) *rewriter {
	w := &rewriter{
		Set: s, observe: observe, reachable: map[*ir.Block]bool{}, queued: make(map[*ir.Instr]bool, f.Size()),
		scope: &scope{function: f, facts: facts.New(f), plainFloats: fold.PlainFloats(f)},
	}
	w.match.scope, w.match.layout, w.match.vscaleBits = w.scope, f.Module().Layout, unboundedVScale
	if limits := f.Attrs.Find(ir.AttrVScaleRange); limits != nil && len(limits.Ints) > 0 {
		if greatest := limits.Ints[len(limits.Ints)-1]; greatest != 0 {
			w.match.vscaleBits = bits.Len64(greatest)
		}
	}
	return w
}

// unboundedVScale is vscale_bits in a function that sets no limit.
const unboundedVScale = ir.MaxIntWidth + 1

func (w *rewriter) enqueue(v ir.Value) {
	if in, ok := v.(*ir.Instr); ok && !w.queued[in] && w.reachable[in.Parent()] {
		w.queued[in] = true
		w.work = append(w.work, in)
	}
}

func (w *rewriter) enqueueUsers(in *ir.Instr) {
	for _, use := range in.Uses() {
		w.enqueue(use.User)
	}
}

func (w *rewriter) visit(in *ir.Instr) {
	switch {
	case fold.Dead(in):
		w.erase(in)
	case !instr.Removable(in) || instr.IsMustTail(in):
	case in.Op.IsCast() && ir.IsConstant(in.Arg(0)):
		// These are a family of rules; the folder takes what they leave.
		if !w.applyRule(in) {
			w.fold(in)
		}
	case !w.fold(in):
		w.applyRule(in)
	}
}

// fold replaces an instruction that can have only one value.
func (w *rewriter) fold(in *ir.Instr) bool {
	var only ir.Value
	if c := fold.Instr(in); c != nil {
		only = c
	} else if in.Op == ir.Phi {
		only = instr.SoleInput(in)
	}
	if only == nil && facts.Covers(in.Type()) && !facts.IsAssumption(in) {
		known := w.facts.Afresh(in)
		if bits, ok := known.Constant(); ok {
			only = ir.ConstBits(in.Type(), bits)
		}
	}
	if only != nil {
		w.replace(in, only)
	}
	return only != nil
}

func (w *rewriter) applyRule(in *ir.Instr) bool {
	s := siteOf(in)
	shape := shapeOf(s)
	for _, r := range w.rootedAt(in.Op) {
		if r.needs&^shape != 0 || !w.match.try(r, s) {
			continue
		}
		if r.text.Lemma {
			if w.tree == nil {
				w.tree = newTree(w)
			}
			if w.tree.pushCast(in) {
				return true
			}
			continue
		}
		// The users wait under the new instructions, which are simplified first.
		w.enqueueUsers(in)
		w.replace(in, w.fire(&w.match, in, nil))
		return true
	}
	return false
}

// fire builds a match's replacement just before old, and queues what is new.
func (w *rewriter) fire(m *match, old *ir.Instr, push func(ir.Value) ir.Value) ir.Value {
	mark := old.Prev()
	result := m.build(ir.Before(old), push)
	w.added = w.added[:0]
	for in := old.Prev(); in != mark; in = in.Prev() {
		w.adopt(in, old)
		w.added = append(w.added, in)
	}
	slices.Reverse(w.added)
	w.record(m, old, result, w.added...)
	if in, ok := result.(*ir.Instr); ok && push == nil && slices.Contains(w.added, in) {
		in.Name = old.Name
	}
	return result
}

// adopt queues a new instruction, which takes the source location of an old one.
func (w *rewriter) adopt(in, old *ir.Instr) {
	if location := old.Metadata.Find(ir.MetaDebug); location != nil && in.Metadata == nil {
		in.Metadata = in.Metadata.With(ir.MetaDebug, location)
	}
	w.enqueue(in)
}

func (w *rewriter) record(m *match, old *ir.Instr, result ir.Value, added ...*ir.Instr) {
	if w.fuel--; w.fuel < lastFuel {
		w.suspects = append(w.suspects, m.rule.Name())
	}
	if w.observe != nil {
		w.observe(Firing{newInstance(m.rule, m.binding), old, result, added})
	}
}

func (w *rewriter) replace(old *ir.Instr, with ir.Value) {
	w.facts.Forget(old)
	w.enqueueUsers(old)
	old.ReplaceUses(with)
	w.erase(old)
}

// erase removes an instruction, and at once any others that only it kept alive.
func (w *rewriter) erase(first *ir.Instr) {
	for dead := []*ir.Instr{first}; len(dead) > 0; {
		in := dead[len(dead)-1]
		dead = dead[:len(dead)-1]
		if in.Parent() == nil {
			continue
		}
		w.facts.Forget(in)
		debuginfo.Salvage(in)
		operands := in.Args()
		in.Erase()
		for _, v := range operands {
			operand, ok := v.(*ir.Instr)
			switch {
			case !ok || operand.Parent() == nil:
			case fold.Dead(operand):
				dead = append(dead, operand)
			case len(operand.Uses()) == 1:
				w.enqueueUsers(operand)
				w.enqueue(operand)
			}
		}
	}
}
