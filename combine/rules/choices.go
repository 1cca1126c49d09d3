package rules

import (
	"slices"

	"github.com/irrefute/irrefute/ir"
)

// splitsChoice reports whether the match looks through an instruction that makes
// a choice, such as the sign of a zero under nsz, which something else sees too.
// A proof may pick the choice to suit the replacement; the other user has its own.
func (m *match) splitsChoice() bool {
	inner := m.rule.source[:len(m.rule.source)-1]
	var chosen uint // by slot: the values that depend on a choice
	for _, n := range inner {
		in, ok := m.values[n.result.slot].(*ir.Instr)
		inherits := slices.ContainsFunc(n.args, func(o operand) bool { return o.value != nil && chosen>>o.value.slot&1 != 0 })
		if !ok || !inherits && !m.chooses(in) {
			continue
		}
		chosen |= 1 << n.result.slot
		// A cast that is only planned stands for the one use that its tree has.
		if len(in.Uses()) > 1 && slices.ContainsFunc(in.Uses(), func(use ir.Use) bool { return !m.covers(use.User) }) {
			return true
		}
	}
	return false
}

func (m *match) covers(in *ir.Instr) bool {
	return slices.ContainsFunc(m.rule.source, func(n *node) bool { return m.values[n.result.slot] == in })
}

func (m *match) chooses(in *ir.Instr) bool {
	switch {
	case in.Op == ir.Freeze || in.Flags.Has(ir.Fast&^ir.PoisonFlags):
		return true
	case !in.Type().Scalar().IsFloat():
		return false
	case in.Op == ir.Call:
		id := in.Intrinsic()
		return id != ir.FAbs && id != ir.CopySign
	case in.Op.IsBinary() || in.Op == ir.FPExt || in.Op == ir.FPTrunc:
		known := m.facts.Of(in)
		return known.MayBeNaN() && m.showsNaNBits()
	}
	return false
}

// showsNaNBits reports whether the root can tell one NaN from another.
func (m *match) showsNaNBits() bool {
	return m.site.typ.Scalar().IsFloat() ||
		slices.ContainsFunc(m.rule.source, func(n *node) bool { return n.op == ir.BitCast || n.op == ir.Call })
}
