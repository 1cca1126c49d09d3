package simplifycfg

import (
	"slices"

	"github.com/irrefute/irrefute/combine/internal/cfg"
	"github.com/irrefute/irrefute/combine/internal/debuginfo"
	"github.com/irrefute/irrefute/combine/internal/instr"
	"github.com/irrefute/irrefute/ir"
)

// What getting rid of one branch may cost: instructions of an arm that then run
// on paths that do not need them, and selects.
const (
	maxSpeculated = 3
	maxSelects    = 4
)

// hoistCommon moves above a branch the instructions that both arms start with.
func (s *simplifier) hoistCommon(branch *ir.Instr) (changed bool) {
	yes, no := branch.Succs()[0], branch.Succs()[1]
	if !s.isArm(yes) || !s.isArm(no) {
		return false
	}
	for ; ; changed = true {
		a, b := yes.First(), no.First()
		if a.Op.IsTerminator() || a.Op == ir.Phi || !instr.Twins(a, b) || !instr.Copyable(a) {
			return changed
		}
		sameLine := a.Metadata.Find(ir.MetaDebug) == b.Metadata.Find(ir.MetaDebug)
		instr.Absorb(a, b)
		debuginfo.Move(a, branch)
		instr.Replace(b, a)
		if !sameLine {
			debuginfo.Forget(a)
		}
	}
}

// isArm reports whether one edge alone leads to b.
func (s *simplifier) isArm(b *ir.Block) bool {
	pred := cfg.SolePred(b)
	return pred != nil && pred != b && !s.Pinned(b)
}

// isCheapArm reports whether b is an arm whose work can be done before the branch to it.
func (s *simplifier) isCheapArm(b *ir.Block) bool {
	if !s.isArm(b) || b.Last().Metadata.Find(ir.MetaLoop) != nil {
		return false
	}
	for in, n := b.First(), 1; in != b.Last(); in, n = in.Next(), n+1 {
		if n > maxSpeculated || !s.speculatable(in) {
			return false
		}
	}
	return true
}

// speculate moves the work of a cheap arm to before the branch. Poison that it
// makes there is harmless, as long as only a select or the arm's own path sees it.
func speculate(arm *ir.Block, branch *ir.Instr) {
	for arm.First() != arm.Last() {
		in := arm.First()
		debuginfo.Move(in, branch)
		instr.DropPromises(in)
		debuginfo.Forget(in)
	}
}

// makeSelects turns a branch whose ways meet again, after a cheap arm on one or
// both, into selects.
func (s *simplifier) makeSelects(branch *ir.Instr) bool {
	b := branch.Parent()
	var last, join [2]*ir.Block // for each way: the block before the join, and the join
	for i, succ := range branch.Succs() {
		last[i], join[i] = b, succ
		if next := cfg.JumpTarget(succ); next != nil && s.isCheapArm(succ) {
			last[i], join[i] = succ, next
		}
	}
	if join[0] != join[1] || join[0] == b || last[0] == last[1] || !fewDiffer(join[0], last[0], last[1]) {
		return false
	}
	arms := slices.DeleteFunc([]*ir.Block{last[0], last[1]}, func(arm *ir.Block) bool { return arm == b })
	for _, arm := range arms {
		speculate(arm, branch)
	}
	for phi := range join[0].Phis() {
		inputs := cfg.TakeInputs(phi, last[0], last[1])
		phi.AddIncoming(choose(branch, inputs[last[0]], inputs[last[1]]), b)
	}
	cond := branch.Arg(0)
	cfg.ReplaceTerminator(branch, ir.Before(branch).Br(join[0]))
	for _, arm := range arms {
		arm.Last().Erase()
	}
	eraseIfDead(cond)
	return true
}

// fewDiffer reports whether selects can tell apart two predecessors of join for its phis.
func fewDiffer(join, a, b *ir.Block) bool {
	if len(join.Edges()) > maxWidth {
		return false
	}
	selects := 0
	for phi := range join.Phis() {
		if !ir.SameValue(phi.IncomingValue(a), phi.IncomingValue(b)) {
			selects++
		}
	}
	return selects <= maxSelects
}

// choose returns a value, before the branch, that is yes or no as its condition says.
func choose(branch *ir.Instr, yes, no ir.Value) ir.Value {
	if ir.SameValue(yes, no) {
		return yes
	}
	return debuginfo.Inherit(ir.Before(branch).Select(branch.Arg(0), yes, no), branch)
}

// mergeBranches makes one branch of two that share a successor, as those of
// a && b and a || b do.
func (s *simplifier) mergeBranches(first *ir.Instr) bool {
	for side, arm := range first.Succs() {
		shared, second := first.Succs()[1-side], arm.Last()
		if !cfg.IsCondBr(second) || !s.isCheapArm(arm) {
			continue
		}
		sharedSide := slices.Index(second.Succs(), shared)
		if sharedSide >= 0 && second.Succs()[1-sharedSide] != shared && fewDiffer(shared, first.Parent(), arm) {
			s.absorbArm(first, side, sharedSide)
			return true
		}
	}
	return false
}

// absorbArm merges first with the branch at the end of its successor side, whose
// own successor sharedSide is first's other one.
func (s *simplifier) absorbArm(first *ir.Instr, side, sharedSide int) {
	b, arm, shared := first.Parent(), first.Succs()[side], first.Succs()[1-side]
	second := arm.Last()
	speculate(arm, first)
	for phi := range shared.Phis() {
		inputs := cfg.TakeInputs(phi, b, arm)
		var ways [2]ir.Value
		ways[side], ways[1-side] = inputs[arm], inputs[b]
		phi.AddIncoming(choose(first, ways[0], ways[1]), arm)
	}
	// A select, unlike and/or, hides the poison of a condition that was not reached.
	var ways [2]ir.Value
	ways[side], ways[1-side] = second.Arg(0), ir.ConstBool(sharedSide == 0)
	second.SetArg(0, s.leakPoison(choose(first, ways[0], ways[1])))
	second.Metadata = second.Metadata.Without(ir.MetaProfile)
	second.Debug = nil // they held only on the arm's path
	cfg.ReplaceTerminator(first, ir.Before(first).Br(arm))
	s.MergeIntoPred(arm)
}
