package interp

import (
	"github.com/irrefute/irrefute/internal/interp/internal/scalar"
	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// floatMode is what a function's attributes change about its float arithmetic.
type floatMode struct {
	flushes bool
	relaxed bool
}

func floatModeOf(f *ir.Function) floatMode {
	var mode floatMode
	for i := range f.Attrs {
		switch a := &f.Attrs[i]; {
		case meaning.IsOff(a):
		case a.FlushesSubnormals():
			mode.flushes = true
		case a.Quoted && meaning.Lookup(ir.Latest, meaning.OfAttr(a)).Standing == meaning.Promise:
			mode.relaxed = true
		}
	}
	return mode
}

func (c *compiler) arithmetic(in *ir.Instr, dst Value) {
	var args [2]Value
	for i, arg := range in.Args() {
		args[i] = c.operand(arg)
	}
	c.apply(scalar.Op{Meaning: scalar.OfOpcode(in.Op), Flags: in.Flags, Pred: in.Pred}, dst, args[:len(in.Args())]...)
}

// apply emits an operation on each lane.
func (c *compiler) apply(op scalar.Op, dst Value, args ...Value) {
	for i, arg := range args {
		op.In[i] = arg.Width()
	}
	op.Out, op.Release = dst.Width(), c.options.Release
	op.Reads, _ = args[0].Lanes[0].Ty.Float()
	op.Gives, _ = dst.Lanes[0].Ty.Float()
	if op.Is(scalar.Math) && (c.floats.relaxed || c.at != nil && c.at.Metadata.Find("fpmath") != nil) {
		op.Flags |= ir.AFn
	}
	if op.Is(scalar.Math) && c.reorderable[c.at] {
		op.Flags |= ir.Reassoc
	}
	if op.Flags.Has(ir.NSZ) && op.Release >= meaning.ExtremesKeepZeros && op.Is(scalar.Extreme) {
		op.Flags, op.EitherZero = op.Flags&^ir.NSZ, true
	}
	if !op.Prepare() {
		refuse("%s on integers of over 64 bits", c.at.Intrinsic())
	}
	// A backend may test a class by comparing, and counts on the mode for that. No executor sets it.
	flushes := c.floats.flushes && (op.Is(scalar.Math) || c.options.Linked && c.at != nil && c.at.Intrinsic() == ir.IsFPClass)
	run := runVector
	switch {
	case op.HasOther() || op.Approximate() || op.Flags.Has(ir.NSZ) || op.Fatal || flushes:
		run = runCarefully
	case op.Word == nil:
		run = runWide
	case len(dst.Lanes) == 1:
		run = runScalar
	}
	s := c.emit(OpStep, run, dst, args[0], args[0], args[0])
	copy(s.args[:], args)
	s.Op, s.flushes = &op, flushes
}

// compute emits an operation into new registers of type t.
func (c *compiler) compute(meaning *scalar.Meaning, flags ir.Flags, t *ir.Type, args ...Value) Value {
	dst := c.temp(t)
	c.apply(scalar.Op{Meaning: meaning, Flags: flags}, dst, args...)
	return dst
}

// binary emits an opcode whose result has the type of its operands.
func (c *compiler) binary(op ir.Opcode, x, y Value) Value {
	return c.compute(scalar.OfOpcode(op), 0, x.Ty, x, y)
}

func (c *compiler) compare(pred ir.Predicate, x, y Value) Value {
	dst := c.temp(x.Ty.WithScalar(ir.I1))
	c.apply(scalar.Op{Meaning: scalar.OfOpcode(ir.ICmp), Pred: pred}, dst, x, y)
	return dst
}

// resize emits the extension or truncation of v to the given width.
func (c *compiler) resize(v Value, width int, extend ir.Opcode, truncFlags ir.Flags) Value {
	t := v.Ty.WithScalar(ir.Int(width))
	switch {
	case width > v.Width():
		return c.compute(scalar.OfOpcode(extend), 0, t, v)
	case width < v.Width():
		return c.compute(scalar.OfOpcode(ir.Trunc), truncFlags, t, v)
	}
	return v
}

func runScalar(m *Machine, s *step, r []mem.Cell) {
	if !quickly(s.Op, &r[s.Dst.at], &r[s.args[0].at], &r[s.args[1].at], &r[s.args[2].at]) {
		m.carefully(s, r, 0)
	}
}

func runVector(m *Machine, s *step, r []mem.Cell) {
	x, y, z := s.args[0].at, s.args[1].at, s.args[2].at
	dx, dy, dz := s.args[0].stride(), s.args[1].stride(), s.args[2].stride()
	for i := range s.Dst.Lanes {
		if !quickly(s.Op, &r[s.Dst.at+i], &r[x+i*dx], &r[y+i*dy], &r[z+i*dz]) {
			m.carefully(s, r, i)
		}
	}
}

func runCarefully(m *Machine, s *step, r []mem.Cell) {
	for i := range s.Dst.Lanes {
		m.carefully(s, r, i)
	}
}

func runWide(m *Machine, s *step, r []mem.Cell) {
	for i := range s.Dst.Lanes {
		plain := true
		for k := range s.Op.Arity {
			lane := r[s.args[k].at+i*s.args[k].stride():][:mem.Limbs(s.Op.In[k])]
			m.bits[k] = num.FromLimbs(s.Op.In[k], func(j int) uint64 {
				plain = plain && lane[j].Plain()
				return lane[j].Bits
			})
		}
		if plain {
			if bits, status := s.Op.Eval(&m.bits); status == scalar.OK {
				setBits(s.Dst.Lanes[i].Of(s.Dst.in(r)), bits)
				continue
			}
		}
		m.carefully(s, r, i)
	}
}

// quickly computes a lane in which no choice plays a part, and reports whether it was one.
func quickly(op *scalar.Op, dst, x, y, z *mem.Cell) bool {
	if marked := x.Marks | y.Marks | z.Marks; x.Loose|y.Loose|z.Loose|uint64(marked) != 0 {
		if marked&(mem.Poison|mem.Shaky) != mem.Poison || op.Is(scalar.Divides) {
			return false
		}
		*dst = mem.Cell{Marks: mem.Poison}
		return true
	}
	switch bits, status := op.Word(op, x.Bits, y.Bits, z.Bits); status {
	case scalar.OK:
		*dst = mem.Cell{Bits: bits}
	case scalar.Poison:
		*dst = mem.Cell{Marks: mem.Poison}
	default:
		return false
	}
	return true
}
