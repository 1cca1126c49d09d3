package interp

import (
	"strings"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/interp/internal/scalar"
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
		case strings.HasPrefix(string(a.Kind), "denormal-fp-math"):
			mode.flushes = mode.flushes || a.Text != "ieee" && a.Text != "ieee,ieee"
		case strings.HasSuffix(string(a.Kind), "-fp-math"):
			mode.relaxed = mode.relaxed || a.Text == "true"
		}
	}
	return mode
}

func (c *compiler) arithmetic(in *ir.Instr, dst value) {
	var args [2]value
	for i, arg := range in.Args() {
		args[i] = c.operand(arg)
	}
	c.apply(scalar.Op{Meaning: scalar.OfOpcode(in.Op), Flags: in.Flags, Pred: in.Pred}, dst, args[:len(in.Args())]...)
}

// apply emits an operation on each lane.
func (c *compiler) apply(op scalar.Op, dst value, args ...value) {
	for i, arg := range args {
		op.In[i] = arg.width()
	}
	op.Out, op.From, op.To, op.Release = dst.width(), args[0].lanes[0].format, dst.lanes[0].format, c.options.Release
	if op.Is(scalar.Math) && (c.floats.relaxed || c.at != nil && c.at.Metadata.Find("fpmath") != nil) {
		op.Flags |= ir.AFn
	}
	if !op.Prepare() {
		refuse("%s on integers of over 64 bits", c.at.Intrinsic())
	}
	flushes := c.floats.flushes && op.Is(scalar.Math)
	run := runVector
	switch {
	case op.Word == nil || op.HasOther() || op.Approximate() || op.Flags.Has(ir.NSZ) || flushes:
		run = runCarefully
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

// inputs is what the operands of one lane have in common. Their bits are in machine.bits and machine.loose.
type inputs struct {
	lanes [3][]cell
	// first has the lowest cell of each operand, as it was read.
	first [3]cell
	// deps has the choices behind the loose bits, and shaky those that may make an operand poison.
	deps, shaky depSet
	marks       marks
	// hidden is set if the first operand is a set of NaNs whose loose bits are left out.
	hidden bool
}

// carefully computes lane i of an operation, whatever its operands are.
func (m *machine) carefully(s *step, r []cell, i int) {
	op, dst := s.op, s.dst.lanes[i].of(s.dst.in(r))
	m.lane = i
	var in inputs
	for k := range op.Arity {
		at := s.args[k].at + i*s.args[k].stride()
		in.lanes[k] = r[at : at+limbs(op.In[k])]
	}
	if m.passPoison(op, &in, dst) || m.passUndef(op, &in, dst) || m.pointerDifference(op, &in, dst) {
		return
	}
	for k := range op.Arity {
		m.read(op, &in, k)
	}
	bits, status := op.Eval(&m.bits)
	reach := scalar.Reach{Loose: num.Zero(op.Out)}
	if in.deps != 0 {
		reach = op.Spread(&m.bits, &m.loose)
	}
	if op.HasOther() {
		bits, status = m.chooseResult(op, &in, bits, status, &reach)
	}
	if op.Approximate() || status == scalar.Unspecified || s.flushes && touchesSubnormal(op, &in, bits) {
		in.deps |= unknown
		reach.Loose, reach.Poison = num.Ones(op.Out), reach.Poison || op.MayPoison()
	}
	if reach.Undefined {
		m.risk |= in.deps
	}
	if reach.Poison {
		in.shaky |= in.deps
	}
	switch status {
	case scalar.Undefined:
		m.undefined(trapReason(op, m.bits[1]))
	case scalar.Poison:
		fill(dst, poisonUnless(in.deps&whether(reach.Poison)))
	default:
		for j := range dst {
			dst[j] = cell{bits: limb(bits, j), loose: limb(reach.Loose, j)}
			if dst[j].loose != 0 {
				dst[j].deps, dst[j].marks = in.deps, in.marks&unstable
			}
			if op.To != 0 {
				m.finishFloat(op, &in, &dst[j], status)
			}
			dst[j].mayPoison(in.shaky)
		}
	}
}

// whether returns every choice, or none.
func whether(b bool) depSet {
	if b {
		return ^depSet(0)
	}
	return 0
}

func trapReason(op *scalar.Op, divisor num.Int) string {
	switch {
	case op.Fatal:
		return "a value outside its !range"
	case divisor.IsZero():
		return "division by zero"
	}
	return "signed division overflows"
}

// passPoison gives the result if an operand is poison, and reports whether one is.
func (m *machine) passPoison(op *scalar.Op, in *inputs, dst []cell) bool {
	avoid := ^depSet(0)
	for k := range op.Arity {
		c := &in.lanes[k][0]
		in.shaky |= c.poisonDepends()
		if c.is(poison) && avoid != 0 {
			avoid = c.poisonDepends()
		}
	}
	poisoned := avoid != ^depSet(0)
	if op.Is(scalar.Divides) && (poisoned || in.shaky != 0) {
		m.divideByDoubtful(op, in)
	}
	if poisoned {
		fill(dst, poisonUnless(avoid))
	}
	return poisoned
}

// divideByDoubtful judges a division with an operand that is or may be poison.
// A poison dividend may be the one that overflows.
func (m *machine) divideByDoubtful(op *scalar.Op, in *inputs) {
	dividend, divisor := in.lanes[0][0], in.lanes[1][0]
	if m.risk |= divisor.poisonDepends(); divisor.is(poison) {
		m.undefined("division by poison")
		return
	}
	probe := *in
	m.read(op, &probe, 1)
	if op.MayTrap(m.bits[1], m.loose[1]) {
		m.risk |= probe.deps | dividend.poisonDepends()
	}
	if dividend.is(poison) && op.MayTrap(m.bits[1], num.Zero(op.Out)) {
		m.undefined(trapReason(op, m.bits[1]))
	}
}

// passUndef gives the result if it is undef bit by bit, and reports whether it is.
func (m *machine) passUndef(op *scalar.Op, in *inputs, dst []cell) bool {
	var all marks
	for k := range op.Arity {
		for _, c := range in.lanes[k] {
			if !c.plain() && c.marks != undef {
				return false
			}
			all |= c.marks
		}
	}
	if all == 0 {
		return false
	}
	for k := range op.Arity {
		m.bits[k], m.loose[k] = num.Int{}, num.Int{}
		for j, c := range in.lanes[k] {
			m.pushLimb(k, c, limbWidth(op.In[k], j))
		}
	}
	if !op.KeepsUndef(&m.loose) {
		return false
	}
	bits, status := op.Eval(&m.bits)
	free := op.Spread(&m.bits, &m.loose).Loose
	for j := range dst {
		switch loose := limb(free, j); {
		case status == scalar.Poison:
			dst[j] = cell{marks: poison}
		case loose == 0:
			dst[j] = cell{bits: limb(bits, j)}
		default:
			dst[j] = cell{bits: limb(bits, j) &^ loose, loose: loose, marks: undef}
		}
	}
	return true
}

func (m *machine) pushLimb(k int, c cell, width int) {
	m.bits[k], m.loose[k] = withLimb(m.bits[k], c.bits, width), withLimb(m.loose[k], c.loose, width)
}

// read makes the choices that using operand k calls for, and loads its bits.
func (m *machine) read(op *scalar.Op, in *inputs, k int) {
	m.bits[k], m.loose[k] = num.Int{}, num.Int{}
	for j, c := range in.lanes[k] {
		width := limbWidth(op.In[k], j)
		c = m.asNumber(m.settle(c, k, j, width))
		if k < op.Floats {
			c = m.readFloat(op, in, k, c)
		}
		if c.loose != 0 {
			in.deps |= c.deps
			in.marks |= c.marks
		}
		m.pushLimb(k, c, width)
	}
}

func (m *machine) readFloat(op *scalar.Op, in *inputs, k int, c cell) cell {
	if op.Flags.Has(ir.NSZ) && op.To != 0 && !op.Is(scalar.Filter) {
		m.ignoreSignOfZero(&c, k, op.From)
	}
	in.first[k] = c
	if m.nans.holds(&c, op.From) && !op.SeesNaNBits(k) && (!op.SeesSignaling() || c.loose&op.From.QuietBit() == 0) {
		c.loose = 0
		in.hidden = in.hidden || k == 0
	}
	return c
}

// ignoreSignOfZero picks the sign of c, if it is a zero.
func (m *machine) ignoreSignOfZero(c *cell, operand int, f num.Format) {
	switch {
	case f.Abs(c.bits) == 0:
		var d depSet
		c.bits, d = m.chooseAmong(whichZero, operand, f.Width(), c.bits, c.bits^f.SignBit())
		c.deps |= d
		c.loose |= f.SignBit()
	case f.Abs(c.bits&^c.loose) == 0:
		c.loose |= f.SignBit()
	}
}

// chooseResult picks between the two results that an operation allows.
func (m *machine) chooseResult(op *scalar.Op, in *inputs, bits num.Int, status scalar.Status, reach *scalar.Reach) (num.Int, scalar.Status) {
	other, otherStatus := op.Other(m.bits[0].Uint64(), m.bits[1].Uint64(), m.bits[2].Uint64())
	if in.deps != 0 {
		reach.Loose, reach.Poison = num.Ones(op.Out), op.MayPoison()
	}
	if otherStatus == status && (other == bits.Uint64() || status == scalar.Poison) {
		return bits, status
	}
	picked, d := m.chooseAmong(whichResult, ResultOperand, op.Out, bits.Uint64(), other)
	in.deps |= d
	reach.Loose = reach.Loose.Or(num.FromUint(op.Out, other^bits.Uint64()))
	if otherStatus != status {
		reach.Loose, reach.Poison = num.Ones(op.Out), op.MayPoison()
	}
	if picked == other {
		status = otherStatus
	}
	return num.FromUint(op.Out, picked), status
}

func touchesSubnormal(op *scalar.Op, in *inputs, result num.Int) bool {
	const subnormal = num.NegSubnormal | num.PosSubnormal
	for _, c := range in.first[:op.Floats] {
		if op.From.Class(c.bits)&subnormal != 0 || c.loose != 0 && !c.is(nanSet) {
			return true
		}
	}
	return op.To != 0 && op.To.Class(result.Uint64())&subnormal != 0
}

// finishFloat makes the choices that a float result calls for.
func (m *machine) finishFloat(op *scalar.Op, in *inputs, c *cell, status scalar.Status) {
	switch {
	case status == scalar.NaN:
		nan := m.chooseNaN(in.first[:op.Floats], op.From, op.To, op.Is(scalar.Quiets))
		// A NaN operand with loose bits may offer other payloads.
		if c.loose != 0 || looseNaN(op, in) {
			nan = cell{bits: nan.bits, loose: scalar.Mask(op.Out), deps: nan.deps | in.deps, marks: in.marks & unstable}
		}
		*c = nan
	case in.hidden && op.Is(scalar.Filter|scalar.SignOnly):
		if c.loose == 0 {
			c.marks, c.ref = nanSet, in.first[0].ref
		}
		c.loose |= in.first[0].loose & op.Carried()
		c.deps |= in.first[0].deps
	case op.Flags.Has(ir.NSZ):
		before := c.bits
		m.ignoreSignOfZero(c, ResultOperand, op.To)
		if c.bits != before && !op.Is(scalar.Filter) {
			m.contested = "nsz changes the sign of a result, which LLVM takes it to do only to operands"
		}
	}
}

func looseNaN(op *scalar.Op, in *inputs) bool {
	for _, c := range in.first[:op.Floats] {
		if op.From.Abs(c.loose) != 0 && !c.is(nanSet) && op.From.IsNaN(c.bits|c.loose) {
			return true
		}
	}
	return false
}
