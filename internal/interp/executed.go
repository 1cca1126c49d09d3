package interp

import (
	"slices"
	"strings"

	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// Evaluator gives the lanes of a pure function's result from those of all its arguments, or else why it cannot.
type Evaluator func(args []runs.Lane) ([]runs.Lane, error)

func (c *compiler) evaluator(in *ir.Instr, f *ir.Function) Evaluator {
	if c.options.Evaluate == nil || f == nil || !f.IsDeclaration() || !strings.HasPrefix(f.Name, meaning.OpaquePrefix) {
		return nil
	}
	return c.options.Evaluate(in)
}

// evaluated emits a call whose meaning lies outside. What that gives is only an
// example where LLVM may give something else: a NaN, or any float under loose fast-math.
func (c *compiler) evaluated(in *ir.Instr, evaluate Evaluator, dst Value, args []Value) {
	inexact := in.Flags&(ir.Fast&^(ir.NNaN|ir.NInf)) != 0
	c.do(dst, func(m *Machine, _ *step, r []mem.Cell) {
		var lanes []runs.Lane
		var deps mem.Choices
		for _, arg := range args {
			cells := arg.in(r)
			for i, l := range m.ExportLanes(cells, arg.Shape) {
				for _, part := range arg.Lanes[i].Of(cells) {
					if deps |= part.Depends(); part.Is(mem.Undef) {
						l.State = runs.Undef
					}
				}
				lanes = append(lanes, l)
			}
		}
		result, err := evaluate(lanes)
		if err != nil {
			m.Stop(runs.Unmodelled, err.Error())
			return
		}
		m.fuel -= 100
		m.approximate("an intrinsic was executed")
		cells := dst.in(r)
		m.ImportLanes(cells, dst.Shape, result)
		for i := range dst.Lanes {
			l, own := &dst.Lanes[i], deps
			if f, isFloat := l.Ty.Float(); isFloat && result[i].State == runs.Defined && (inexact || f.IsNaN(result[i].Bits)) {
				own |= mem.Unknown
			}
			for j := 0; own != 0 && j < mem.Limbs(l.Width); j++ {
				if part := &cells[l.Cell+j]; result[i].State == runs.Defined {
					*part = mem.UnknownCell(part.Bits, mem.LimbWidth(l.Width, j))
					part.Deps = own
				} else {
					part.Marks, part.Deps = part.Marks|mem.Shaky, own
				}
			}
		}
	})
}

// doubtSignaling emits a step that gives up on a run in which a function returns a signaling NaN, if that may not stay one.
func (c *compiler) doubtSignaling(v Value) {
	if !c.options.QuietsResults || v.Shape == nil || !slices.ContainsFunc(v.Lanes, func(l mem.LaneShape) bool { return l.Ty.IsFloat() }) {
		return
	}
	c.do(Value{}, func(m *Machine, _ *step, r []mem.Cell) {
		for i, l := range m.ExportLanes(v.in(r), v.Shape) {
			if f, isFloat := v.Lanes[i].Ty.Float(); isFloat && l.State == runs.Defined && f.Class(l.Bits) == num.SignalingNaN {
				m.mayBeUndefined("a signaling NaN is returned, which the x87 makes quiet")
			}
		}
	})
}
