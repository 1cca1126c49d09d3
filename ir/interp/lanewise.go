package interp

import (
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/interp/internal/scalar"
	"github.com/irrefute/irrefute/ir/meaning"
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

func (c *compiler) arithmetic(in *ir.Instr, dst value) {
	var args [2]value
	for i, arg := range in.Args() {
		args[i] = c.operand(arg)
	}
	flags := in.Flags
	if in.Op == ir.UIToFP || in.Op == ir.SIToFP {
		flags &^= ir.NSZ // It is about operands, and an integer has one zero.
	}
	c.apply(scalar.Op{Meaning: scalar.OfOpcode(in.Op), Flags: flags, Pred: in.Pred}, dst, args[:len(in.Args())]...)
}

// apply emits an operation on each lane.
func (c *compiler) apply(op scalar.Op, dst value, args ...value) {
	for i, arg := range args {
		op.In[i] = arg.width()
	}
	op.Out, op.Release = dst.width(), c.options.Release
	op.Reads, _ = args[0].lanes[0].ty.Float()
	op.Gives, _ = dst.lanes[0].ty.Float()
	if op.Is(scalar.Math) && (c.floats.relaxed || c.at != nil && c.at.Metadata.Find("fpmath") != nil) {
		op.Flags |= ir.AFn
	}
	if op.Flags.Has(ir.NSZ) && op.Release >= meaning.ExtremesKeepZeros && op.Is(scalar.Extreme) {
		op.Flags, op.EitherZero = op.Flags&^ir.NSZ, true
	}
	if !op.Prepare() {
		refuse("%s on integers of over 64 bits", c.at.Intrinsic())
	}
	flushes := c.floats.flushes && op.Is(scalar.Math)
	run := runVector
	switch {
	case op.HasOther() || op.Approximate() || op.Flags.Has(ir.NSZ) || op.Fatal || flushes:
		run = runCarefully
	case op.Word == nil:
		run = runWide
	case len(dst.lanes) == 1:
		run = runScalar
	}
	s := c.emit(opStep, run, dst, args[0], args[0], args[0])
	copy(s.args[:], args)
	s.op, s.flushes = &op, flushes
}

// compute emits an operation into new registers of type t.
func (c *compiler) compute(meaning *scalar.Meaning, flags ir.Flags, t *ir.Type, args ...value) value {
	dst := c.temp(t)
	c.apply(scalar.Op{Meaning: meaning, Flags: flags}, dst, args...)
	return dst
}

// binary emits an opcode whose result has the type of its operands.
func (c *compiler) binary(op ir.Opcode, x, y value) value {
	return c.compute(scalar.OfOpcode(op), 0, x.ty, x, y)
}

func (c *compiler) compare(pred ir.Predicate, x, y value) value {
	dst := c.temp(x.ty.WithScalar(ir.I1))
	c.apply(scalar.Op{Meaning: scalar.OfOpcode(ir.ICmp), Pred: pred}, dst, x, y)
	return dst
}

// resize emits the extension or truncation of v to the given width.
func (c *compiler) resize(v value, width int, extend ir.Opcode, truncFlags ir.Flags) value {
	t := v.ty.WithScalar(ir.Int(width))
	switch {
	case width > v.width():
		return c.compute(scalar.OfOpcode(extend), 0, t, v)
	case width < v.width():
		return c.compute(scalar.OfOpcode(ir.Trunc), truncFlags, t, v)
	}
	return v
}

func runScalar(m *machine, s *step, r []cell) {
	if !quickly(s.op, &r[s.dst.at], &r[s.args[0].at], &r[s.args[1].at], &r[s.args[2].at]) {
		m.carefully(s, r, 0)
	}
}

func runVector(m *machine, s *step, r []cell) {
	x, y, z := s.args[0].at, s.args[1].at, s.args[2].at
	dx, dy, dz := s.args[0].stride(), s.args[1].stride(), s.args[2].stride()
	for i := range s.dst.lanes {
		if !quickly(s.op, &r[s.dst.at+i], &r[x+i*dx], &r[y+i*dy], &r[z+i*dz]) {
			m.carefully(s, r, i)
		}
	}
}

func runCarefully(m *machine, s *step, r []cell) {
	for i := range s.dst.lanes {
		m.carefully(s, r, i)
	}
}

func runWide(m *machine, s *step, r []cell) {
	for i := range s.dst.lanes {
		plain := true
		for k := range s.op.Arity {
			lane := r[s.args[k].at+i*s.args[k].stride():][:limbs(s.op.In[k])]
			m.bits[k] = num.FromLimbs(s.op.In[k], func(j int) uint64 {
				plain = plain && lane[j].plain()
				return lane[j].bits
			})
		}
		if plain {
			if bits, status := s.op.Eval(&m.bits); status == scalar.OK {
				setBits(s.dst.lanes[i].of(s.dst.in(r)), bits)
				continue
			}
		}
		m.carefully(s, r, i)
	}
}

// quickly computes a lane in which no choice plays a part, and reports whether it was one.
func quickly(op *scalar.Op, dst, x, y, z *cell) bool {
	if marked := x.marks | y.marks | z.marks; x.loose|y.loose|z.loose|uint64(marked) != 0 {
		if marked&(poison|shaky) != poison || op.Is(scalar.Divides) {
			return false
		}
		*dst = cell{marks: poison}
		return true
	}
	switch bits, status := op.Word(op, x.bits, y.bits, z.bits); status {
	case scalar.OK:
		*dst = cell{bits: bits}
	case scalar.Poison:
		*dst = cell{marks: poison}
	default:
		return false
	}
	return true
}
