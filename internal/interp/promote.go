package interp

import (
	"slices"

	"github.com/irrefute/irrefute/internal/interp/internal/scalar"
	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
)

// A front end keeps every variable in an alloca, and most steps of its code are loads and
// stores of those. In a whole program, one whose address is not taken lives in a register.

// promote gives registers to the allocas of f that can have them.
func (c *compiler) promote(f *ir.Function) {
	c.variables = map[ir.Value]Value{}
	for in := range f.Blocks[0].Instrs() {
		if in.Op == ir.Alloca && isPromotable(in) {
			c.variables[in] = c.temp(in.ElemType)
		}
	}
}

func isPromotable(alloca *ir.Instr) bool {
	t := alloca.ElemType
	if len(alloca.Args()) > 0 || alloca.Flags != 0 || !t.IsPointer() && t != ir.Float && t != ir.Double && (!t.IsInt() || t.Bits > 64 || t.Bits%8 != 0) {
		return false
	}
	var tag *ir.Node
	return !slices.ContainsFunc(alloca.Uses(), func(u ir.Use) bool {
		in := u.User
		if id := in.Intrinsic(); id == ir.LifetimeStart || id == ir.LifetimeEnd {
			return false
		}
		if own := in.Metadata.Find(ir.MetaTBAA); tag == nil {
			tag = own
		} else if own != nil && own != tag {
			return true
		}
		return in.Op != ir.Load && (in.Op != ir.Store || u.Index != 1) || in.AccessType() != t || in.Atomic != nil || in.Align > alloca.Align ||
			slices.ContainsFunc(in.Metadata, func(a ir.Attachment) bool {
				return a.Kind != ir.MetaTBAA && a.Kind != ir.MetaDebug && (in.Op != ir.Load || meaning.MetadataAttrs(in) == nil || a.Kind == ir.MetaInvariantLoad)
			})
	})
}

// variableOf returns the promoted alloca that an instruction is, or uses as an address, or nil.
func (c *compiler) variableOf(in *ir.Instr) ir.Value {
	var v ir.Value = in
	switch id := in.Intrinsic(); {
	case in.Op == ir.Load:
		v = in.Arg(0)
	case in.Op == ir.Store:
		v = in.Arg(1)
	case id == ir.LifetimeStart || id == ir.LifetimeEnd:
		v = in.CallArgs()[len(in.CallArgs())-1]
	case in.Op != ir.Alloca:
		return nil
	}
	if _, ok := c.variables[v]; !ok {
		return nil
	}
	return v
}

// wholeInstruction emits an instruction of a whole program. If that is refused, a run that gets there ends.
func (c *compiler) wholeInstruction(in *ir.Instr) {
	variable := c.variableOf(in)
	register := c.variables[variable]
	switch c.at = in; {
	case variable == nil:
		c.shareWithStore(in)
		c.orStop(func() { c.directBranch(in); c.instruction(in) })
	case in.Op == ir.Load && meaning.MetadataAttrs(in) == nil && c.staysUntilUsed(in, variable):
		c.values[in] = register
	case in.Op == ir.Load:
		dst := c.operand(in)
		c.finish(in, nil, dst, func(dst Value) { c.copyCell(dst, register) })
	case in.Op == ir.Store:
		c.orStop(func() { c.copyCell(register, c.operand(in.Arg(0))) })
	case in.Intrinsic() == ir.LifetimeStart || in.Op == ir.Alloca && !startsDead(in):
		if !c.isSetAtOnce(in, variable) {
			c.copyCell(register, c.operand(ir.Undef(register.Ty)))
		}
	}
}

func (c *compiler) copyCell(dst, from Value) {
	if to, at := dst.at, from.at; to != at {
		c.do(dst, func(_ *Machine, _ *step, r []mem.Cell) { r[to] = r[at] })
	}
}

// lookAhead bounds the searches below, which would otherwise cost the square of a long block.
const lookAhead = 64

// staysUntilUsed reports whether the users of a load can read its variable's own register.
func (c *compiler) staysUntilUsed(load *ir.Instr, variable ir.Value) bool {
	left := len(load.Uses())
	for n, in := 0, load.Next(); in != nil && left > 0 && n < lookAhead; n, in = n+1, in.Next() {
		for _, arg := range in.Args() {
			left -= int(Whether(arg == ir.Value(load)) & 1)
		}
		if in.Op != ir.Load && c.variableOf(in) == variable {
			break
		}
	}
	return left == 0 && !c.options.Blamable
}

// isSetAtOnce reports whether a variable is stored to before anything can read it.
func (c *compiler) isSetAtOnce(start *ir.Instr, variable ir.Value) bool {
	for n, in := 0, start.Next(); in != nil && n < lookAhead; n, in = n+1, in.Next() {
		if c.variableOf(in) == variable {
			return in.Op == ir.Store
		}
	}
	return false
}

// shareWithStore has an operation put its result in the variable that the next instruction stores it in.
func (c *compiler) shareWithStore(in *ir.Instr) {
	next := in.Next()
	if _, known := c.values[in]; known || len(in.Uses()) != 1 || next == nil || next.Op != ir.Store || next.Arg(0) != ir.Value(in) {
		return
	}
	if variable := c.variableOf(next); variable != nil && (scalar.OfOpcode(in.Op) != nil && in.Type().IsInt() || in.Op == ir.GetElementPtr || in.Op == ir.Load) {
		c.values[in] = c.variables[variable]
	}
}
