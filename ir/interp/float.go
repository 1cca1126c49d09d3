package interp

import (
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/interp/internal/scalar"
	"github.com/irrefute/irrefute/ir/meaning"
	"github.com/irrefute/irrefute/ir/num"
)

// float is one lane of a float type. It has two cells if it is over 64 bits wide.
type float struct {
	format num.Float
	width  int
	cells  [2]cell
}

func floatOf(f num.Float, lane []cell) float {
	x := float{format: f, width: f.Width()}
	copy(x.cells[:], lane)
	return x
}

func (x *float) lane() []cell { return x.cells[:limbs(x.width)] }

// top returns the cell with the sign and the exponent.
func (x *float) top() *cell { return &x.cells[limbs(x.width)-1] }

// sign returns the sign bit of the top cell.
func (x *float) sign() uint64 { return 1 << ((x.width - 1) % 64) }

func (x *float) bits() num.Int { return fromWords(x.width, x.cells[0].bits, x.cells[1].bits) }

func (x *float) loose() num.Int { return fromWords(x.width, x.cells[0].loose, x.cells[1].loose) }

func fromWords(width int, low, high uint64) num.Int {
	if width <= 64 {
		return num.FromUint(width, low)
	}
	return num.FromLimbs(width, func(i int) uint64 { return [2]uint64{low, high & scalar.Mask(width-64)}[i] })
}

// readFloat is read for an operand that is a float.
func (m *machine) readFloat(op *scalar.Op, in *inputs, k int) {
	x := &in.floats[k]
	x.format, x.width = op.Reads, op.In[k]
	for j, c := range in.lanes[k] {
		x.cells[j] = m.asNumber(m.settle(c, k, j, limbWidth(x.width, j)))
	}
	if op.Flags.Has(ir.NSZ) && op.Gives != 0 && !op.Is(scalar.Filter) {
		m.ignoreSignOfZero(x, k)
	}
	m.bits[k], m.loose[k] = x.bits(), x.loose()
	if m.nans.holds(x) && !op.SeesNaNBits(k) && (!op.SeesSignaling() || !m.loose[k].Bit(x.format.FractionBits()-1)) {
		m.loose[k] = num.Zero(x.width)
		in.hidden = in.hidden || k == 0
		return
	}
	for _, c := range x.lane() {
		in.note(&c)
	}
}

// ignoreSignOfZero picks the sign of x, if it is a zero.
func (m *machine) ignoreSignOfZero(x *float, operand int) {
	var set, fixed uint64
	top := x.top()
	for j := range x.lane() {
		c := &x.cells[j]
		magnitude := c.bits
		if c == top {
			magnitude &^= x.sign()
		}
		set, fixed = set|magnitude, fixed|magnitude&^c.loose
	}
	switch {
	case set == 0:
		bits := x.bits()
		picked, d := m.chooseFloat(whichZero, operand, bits, x.format.Neg(bits))
		top.bits = picked.Limb(limbs(x.width) - 1)
		top.deps |= d
		top.loose |= x.sign()
	case fixed == 0:
		// Whatever can make the rest zero can change the sign.
		top.deps |= x.cells[0].depends()
		top.loose |= x.sign()
	}
}

// chooseResult picks between the two results that an operation allows.
func (m *machine) chooseResult(op *scalar.Op, in *inputs, bits num.Int, status scalar.Status, reach *scalar.Reach) (num.Int, scalar.Status) {
	other, otherStatus := op.EvalOther(&m.bits)
	if in.deps != 0 {
		reach.Loose, reach.Poison = num.Ones(op.Out), op.MayPoison()
	}
	if otherStatus == status && (other.Eq(bits) || status == scalar.Poison) {
		return bits, status
	}
	picked, d := m.chooseFloat(whichResult, ResultOperand, bits, other)
	in.deps |= d
	reach.Loose = reach.Loose.Or(other.Xor(bits))
	if otherStatus != status {
		reach.Loose, reach.Poison = num.Ones(op.Out), op.MayPoison()
	}
	if picked.Eq(other) {
		status = otherStatus
	}
	return picked, status
}

func (m *machine) touchesSubnormal(op *scalar.Op, in *inputs, result num.Int) bool {
	const subnormal = num.NegSubnormal | num.PosSubnormal
	for k := range op.Floats {
		if x := &in.floats[k]; op.Reads.Class(x.bits())&subnormal != 0 || !x.loose().IsZero() && !m.nans.holds(x) {
			return true
		}
	}
	return op.Gives != 0 && op.Gives.Class(result)&subnormal != 0
}

// finishFloat makes the choices that a float result calls for.
func (m *machine) finishFloat(op *scalar.Op, in *inputs, dst []cell, status scalar.Status) {
	x := floatOf(op.Gives, dst)
	varies := x.cells[0].loose|x.cells[1].loose != 0
	switch {
	case status == scalar.NaN:
		x = m.chooseNaN(in.floats[:op.Floats], op.Gives, op.Is(scalar.Quiets))
		// A NaN operand with loose bits may offer other payloads.
		if varies || m.looseNaN(op, in) {
			deps := x.top().deps | in.deps
			for j := range dst {
				x.cells[j] = cell{bits: x.cells[j].bits, loose: scalar.Mask(limbWidth(x.width, j)), deps: deps, marks: in.marks & unstable}
			}
		}
	case in.hidden && op.Is(scalar.Filter|scalar.SignOnly):
		for j := range dst {
			c, from := &x.cells[j], in.floats[0].cells[j]
			if !varies {
				c.marks, c.ref = from.marks&nanSet, from.ref
			}
			if c == x.top() && op.Is(scalar.ReplacesSign) {
				from.loose &^= x.sign()
			}
			c.loose |= from.loose
			c.deps |= from.deps
		}
	case op.Flags.Has(ir.NSZ):
		before := x.top().bits
		m.ignoreSignOfZero(&x, ResultOperand)
		if x.top().bits != before && !op.Is(scalar.Filter) {
			m.contest("nsz changes the sign of a result, which LLVM takes it to do only to operands")
		}
	}
	copy(dst, x.lane())
}

func (m *machine) looseNaN(op *scalar.Op, in *inputs) bool {
	for k := range op.Floats {
		x := &in.floats[k]
		if loose := x.loose(); !op.Reads.Abs(loose).IsZero() && !m.nans.holds(x) && op.Reads.IsNaN(x.bits().Or(loose)) {
			return true
		}
	}
	return false
}

// distrustEncodings emits a step for a value that LLVM may hold as a constant. It rewrites
// each x86_fp80 constant that is not canonical, and no rule says whether it may.
func (c *compiler) distrustEncodings(v value) {
	for i := range v.lanes {
		if v.lanes[i].ty != ir.X86FP80 {
			continue
		}
		lane := c.lane(v, i)
		c.do(lane, func(m *machine, _ *step, r []cell) {
			x := floatOf(num.Extended, lane.in(r))
			if (x.cells[0].marks|x.cells[1].marks)&(poison|undef) == 0 && !num.Extended.IsCanonical(x.bits()) {
				m.guessed(lane.in(r), lane.shape, meaning.Caveat{What: "LLVM may rewrite an x86_fp80 whose integer bit does not suit its exponent"})
			}
		})
	}
}
