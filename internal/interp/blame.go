package interp

import (
	"context"
	"slices"
	"sort"

	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
)

// Fault is where a whole program's undefined behaviour began, and why.
type Fault struct {
	Cause string
	// Stack has the instruction, and then the calls that led to it.
	Stack []*ir.Instr
}

// blame is the state of a run that looks for the origin of poison or undef.
type blame struct {
	blaming bool
	// suspects are the instructions that have given such a value, in order.
	suspects []Fault
	// cures says of each whether its results are made plain.
	cures map[*ir.Instr]bool
	// failed is set once the run is undefined or in doubt.
	failed bool
}

// Blame returns why a whole program, as a front end wrote it, is undefined, or nil if it is not known to be.
//
// Poison and undef only do harm where they are used, and correct code has them too,
// as padding. So the program is run again with those of some instructions made
// plain. The one to blame is that without which it gets past its failure.
func (p *Program) Blame(ctx context.Context, e *Execution) *Fault {
	var fault *Fault
	if e.Ending == runs.Undefined && e.Doubt == "" {
		fault = &Fault{e.Reason, e.Stack}
	} else if e.Doubt == "" || e.Doubt == placeDependent {
		return nil
	}
	first := &process{ctx: ctx, blame: blame{blaming: true, cures: map[*ir.Instr]bool{}}}
	steps := p.execute(first).Steps
	suspects := first.suspects
	slices.SortStableFunc(suspects, func(a, b Fault) int { return int(Whether(isCopy(a.Stack[0]))&1) - int(Whether(isCopy(b.Stack[0]))&1) })
	getsPast := func(last int) bool {
		again := &process{ctx: ctx, limit: steps, blame: blame{blaming: true, cures: map[*ir.Instr]bool{}}}
		for _, s := range suspects[:last+1] {
			again.cures[s.Stack[0]] = true
		}
		cured := p.execute(again)
		return cured.Steps > steps || !again.failed && cured.Ending == runs.Returned
	}
	if last := len(suspects) - 1; last >= 0 && getsPast(last) && ctx.Err() == nil {
		return &suspects[sort.Search(last, getsPast)]
	}
	return fault
}

// isCopy reports whether a load may only move a struct or a bit-field's neighbours, which need no value.
func isCopy(in *ir.Instr) bool {
	return in.Op == ir.Load && in.Metadata.Find("tbaa") == nil && in.Metadata.Find("noundef") == nil && !slices.ContainsFunc(in.Uses(), func(u ir.Use) bool {
		isRead := func(u ir.Use) bool { return u.User.Op != ir.Or && u.User.Op != ir.Store }
		return u.User.Op == ir.And && slices.ContainsFunc(u.User.Uses(), isRead) ||
			!slices.Contains([]ir.Opcode{ir.And, ir.Call, ir.Invoke, ir.Ret, ir.Store, ir.InsertValue, ir.ExtractValue}, u.User.Op)
	})
}

// suspect notes or cures the result of a step.
func (m *Machine) suspect(s *step, r []mem.Cell) {
	if m.failed = m.doubtSoFar() != ""; m.failed {
		m.Stop(runs.Unmodelled, "")
		return
	}
	if s.Dst.Shape == nil {
		return
	}
	cells := s.Dst.in(r)
	i := slices.IndexFunc(cells, func(c mem.Cell) bool { return c.Is(mem.Poison | mem.Undef) })
	if i < 0 || m.frame.fn.trusted {
		return
	}
	cured, known := m.cures[s.at]
	if cause := causeOf(s.at, cells[i].Is(mem.Poison)); !known && cause != "" {
		m.cures[s.at], m.suspects = false, append(m.suspects, Fault{cause, m.callStack()})
	}
	for i := 0; cured && i < len(cells); i++ {
		if cells[i].Is(mem.Poison | mem.Undef) {
			cells[i] = mem.Cell{Bits: cells[i].Bits}
		}
	}
}

// callStack returns the running instruction and the calls that led to it.
func (m *Machine) callStack() (stack []*ir.Instr) {
	if m.step == nil || m.depth == 0 {
		return nil
	}
	stack = append(stack, m.step.at)
	for _, f := range slices.Backward(m.active()[:m.depth-1]) {
		if f.site != nil && f.site.in != stack[len(stack)-1] {
			stack = append(stack, f.site.in)
		}
	}
	return slices.DeleteFunc(stack, func(in *ir.Instr) bool { return in == nil })
}

// causeOf says, in the words of a source language, how an instruction comes to make poison or undef. It is "" if that only passes them on.
func causeOf(in *ir.Instr, isPoison bool) string {
	switch {
	case in == nil:
	case in.Op == ir.Load && isPoison:
		return "a read of a variable outside its lifetime, or of a value that its type does not have"
	case in.Op == ir.Load:
		return "a read of uninitialised memory"
	case !isPoison:
	case in.Op == ir.Shl || in.Op == ir.LShr || in.Op == ir.AShr:
		return "a shift by too much, or of too large a value"
	case in.Op == ir.GetElementPtr:
		return "a pointer is moved out of the bounds of its object"
	case in.Op == ir.FPToSI || in.Op == ir.FPToUI:
		return "a float is converted to an integer type that cannot hold it"
	case in.Flags.Has(ir.NSW) || in.Intrinsic() == ir.Abs:
		return "signed integer overflow"
	case in.Flags.Has(ir.NUW):
		return "unsigned integer overflow where none was promised"
	case in.Flags.Has(ir.NNaN | ir.NInf):
		return "a NaN or an infinity where fast-math promises none"
	case in.Flags.Has(ir.Exact):
		return "a division with a remainder where none was promised"
	case in.Intrinsic() == ir.Ctlz || in.Intrinsic() == ir.Cttz:
		return "the leading or trailing zeros of 0 are counted"
	case in.Op == ir.Call && in.Intrinsic() == ir.NoIntrinsic && in.CalledFunction() != nil && in.CalledFunction().IsDeclaration():
		return "a library function is given an argument that it does not allow"
	}
	return ""
}
