package interp

import (
	"slices"
	"strings"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/meaning"
	"github.com/irrefute/irrefute/ir/num"
)

// Evaluator gives the lanes of a pure function's result from those of all its arguments, or else why it cannot.
type Evaluator func(args []Lane) ([]Lane, error)

func (c *compiler) evaluator(in *ir.Instr, f *ir.Function) Evaluator {
	if c.options.Evaluate == nil || f == nil || !f.IsDeclaration() || !strings.HasPrefix(f.Name, meaning.OpaquePrefix) {
		return nil
	}
	return c.options.Evaluate(in)
}

// evaluated emits a call whose meaning lies outside. What that gives is only an
// example where LLVM may give something else: a NaN, or any float under loose fast-math.
func (c *compiler) evaluated(in *ir.Instr, evaluate Evaluator, dst value, args []value) {
	inexact := in.Flags&(ir.Fast&^(ir.NNaN|ir.NInf)) != 0
	c.do(dst, func(m *machine, _ *step, r []cell) {
		var lanes []Lane
		var deps depSet
		for _, arg := range args {
			cells := arg.in(r)
			for i, l := range m.exportLanes(cells, arg.shape) {
				for _, part := range arg.lanes[i].of(cells) {
					if deps |= part.depends(); part.is(undef) {
						l.State = Undef
					}
				}
				lanes = append(lanes, l)
			}
		}
		result, err := evaluate(lanes)
		if err != nil {
			m.stop(Unmodelled, err.Error())
			return
		}
		m.fuel -= 100
		m.approximate("an intrinsic was executed")
		cells := dst.in(r)
		m.importLanes(cells, dst.shape, result)
		for i := range dst.lanes {
			l, own := &dst.lanes[i], deps
			if f, isFloat := l.ty.Float(); isFloat && result[i].State == Defined && (inexact || f.IsNaN(result[i].Bits)) {
				own |= unknown
			}
			for j := 0; own != 0 && j < limbs(l.width); j++ {
				if part := &cells[l.cell+j]; result[i].State == Defined {
					*part = unknownCell(part.bits, limbWidth(l.width, j))
					part.deps = own
				} else {
					part.marks, part.deps = part.marks|shaky, own
				}
			}
		}
	})
}

// doubtSignaling emits a step that gives up on a run in which a function returns a signaling NaN, if that may not stay one.
func (c *compiler) doubtSignaling(v value) {
	if !c.options.QuietsResults || v.shape == nil || !slices.ContainsFunc(v.lanes, func(l laneShape) bool { return l.ty.IsFloat() }) {
		return
	}
	c.do(value{}, func(m *machine, _ *step, r []cell) {
		for i, l := range m.exportLanes(v.in(r), v.shape) {
			if f, isFloat := v.lanes[i].ty.Float(); isFloat && l.State == Defined && f.Class(l.Bits) == num.SignalingNaN {
				m.mayBeUndefined("a signaling NaN is returned, which the x87 makes quiet")
			}
		}
	})
}
