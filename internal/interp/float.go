package interp

import (
	"github.com/irrefute/irrefute/internal/interp/internal/scalar"
	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// Float is one lane of a float type. It has two cells if it is over 64 bits wide.
type Float struct {
	Format num.Float
	width  int
	Cells  [2]mem.Cell
}

// FloatOf takes the cells of one lane for a float of the given format.
func FloatOf(f num.Float, lane []mem.Cell) Float {
	x := Float{Format: f, width: f.Width()}
	copy(x.Cells[:], lane)
	return x
}

// Lane returns the cells that the float fills.
func (x *Float) Lane() []mem.Cell { return x.Cells[:mem.Limbs(x.width)] }

// Top returns the cell with the sign and the exponent.
func (x *Float) Top() *mem.Cell { return &x.Cells[mem.Limbs(x.width)-1] }

// Sign returns the sign bit of the top cell.
func (x *Float) Sign() uint64 { return 1 << ((x.width - 1) % 64) }

// Bits returns the encoding.
func (x *Float) Bits() num.Int { return fromWords(x.width, x.Cells[0].Bits, x.Cells[1].Bits) }

func (x *Float) loose() num.Int { return fromWords(x.width, x.Cells[0].Loose, x.Cells[1].Loose) }

func fromWords(width int, low, high uint64) num.Int {
	if width <= 64 {
		return num.FromUint(width, low)
	}
	return num.FromLimbs(width, func(i int) uint64 { return [2]uint64{low, high & scalar.Mask(width-64)}[i] })
}

// readFloat is read for an operand that is a float.
func (m *Machine) readFloat(op *scalar.Op, in *inputs, k int) {
	x := &in.floats[k]
	x.Format, x.width = op.Reads, op.In[k]
	for j, c := range in.lanes[k] {
		x.Cells[j] = m.AsNumber(m.settle(c, k, j, mem.LimbWidth(x.width, j)))
	}
	if op.Flags.Has(ir.NSZ) && op.Gives != 0 && !op.Is(scalar.Filter) {
		m.ignoreSignOfZero(x, k)
	}
	m.bits[k], m.loose[k] = x.Bits(), x.loose()
	if m.Nans.Holds(x) && !op.SeesNaNBits(k) && (!op.SeesSignaling() || !m.loose[k].Bit(x.Format.FractionBits()-1)) {
		m.loose[k] = num.Zero(x.width)
		in.hidden = in.hidden || k == 0
		return
	}
	for _, c := range x.Lane() {
		in.note(&c)
	}
}

// ignoreSignOfZero picks the sign of x, if it is a zero.
func (m *Machine) ignoreSignOfZero(x *Float, operand int) {
	var set, fixed uint64
	top := x.Top()
	for j := range x.Lane() {
		c := &x.Cells[j]
		magnitude := c.Bits
		if c == top {
			magnitude &^= x.Sign()
		}
		set, fixed = set|magnitude, fixed|magnitude&^c.Loose
	}
	switch {
	case set == 0:
		bits := x.Bits()
		picked, d := m.chooseFloat(whichZero, operand, bits, x.Format.Neg(bits))
		top.Bits = picked.Limb(mem.Limbs(x.width) - 1)
		top.Deps |= d
		top.Loose |= x.Sign()
	case fixed == 0:
		// Whatever can make the rest zero can change the sign.
		top.Deps |= x.Cells[0].Depends()
		top.Loose |= x.Sign()
	}
}

// chooseResult picks between the two results that an operation allows.
func (m *Machine) chooseResult(op *scalar.Op, in *inputs, bits num.Int, status scalar.Status, reach *scalar.Reach) (num.Int, scalar.Status) {
	other, otherStatus := op.EvalOther(&m.bits)
	if in.deps != 0 {
		reach.Loose, reach.Poison = num.Ones(op.Out), op.MayPoison()
	}
	if otherStatus == status && (other.Eq(bits) || status == scalar.Poison) {
		return bits, status
	}
	picked, d := m.chooseFloat(whichResult, runs.ResultOperand, bits, other)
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

func (m *Machine) touchesSubnormal(op *scalar.Op, in *inputs, result num.Int) bool {
	const subnormal = num.NegSubnormal | num.PosSubnormal
	for k := range op.Floats {
		if x := &in.floats[k]; op.Reads.Class(x.Bits())&subnormal != 0 || !x.loose().IsZero() && !m.Nans.Holds(x) {
			return true
		}
	}
	return op.Gives != 0 && op.Gives.Class(result)&subnormal != 0
}

// finishFloat makes the choices that a float result calls for.
func (m *Machine) finishFloat(op *scalar.Op, in *inputs, dst []mem.Cell, status scalar.Status) {
	x := FloatOf(op.Gives, dst)
	varies := x.Cells[0].Loose|x.Cells[1].Loose != 0
	switch {
	case status == scalar.NaN:
		x = m.chooseNaN(in.floats[:op.Floats], op.Gives, op.Is(scalar.Quiets))
		// A NaN operand with loose bits may offer other payloads.
		if varies || m.looseNaN(op, in) {
			deps := x.Top().Deps | in.deps
			for j := range dst {
				x.Cells[j] = mem.Cell{Bits: x.Cells[j].Bits, Loose: scalar.Mask(mem.LimbWidth(x.width, j)), Deps: deps, Marks: in.marks & mem.Unstable}
			}
		}
	case in.hidden && op.Is(scalar.Filter|scalar.SignOnly):
		for j := range dst {
			c, from := &x.Cells[j], in.floats[0].Cells[j]
			if !varies {
				c.Marks, c.Ref = from.Marks&mem.NanSet, from.Ref
			}
			if c == x.Top() && op.Is(scalar.ReplacesSign) {
				from.Loose &^= x.Sign()
			}
			c.Loose |= from.Loose
			c.Deps |= from.Deps
		}
	case op.Flags.Has(ir.NSZ):
		before := x.Top().Bits
		m.ignoreSignOfZero(&x, runs.ResultOperand)
		if x.Top().Bits != before && !op.Is(scalar.Filter) {
			m.contest("nsz changes the sign of a result, which LLVM takes it to do only to operands")
		}
	}
	copy(dst, x.Lane())
}

func (m *Machine) looseNaN(op *scalar.Op, in *inputs) bool {
	for k := range op.Floats {
		x := &in.floats[k]
		if loose := x.loose(); !op.Reads.Abs(loose).IsZero() && !m.Nans.Holds(x) && op.Reads.IsNaN(x.Bits().Or(loose)) {
			return true
		}
	}
	return false
}

// distrustEncodings emits a step for a value that LLVM may hold as a constant. It rewrites
// each x86_fp80 constant that is not canonical, and no rule says whether it may.
func (c *compiler) distrustEncodings(v Value) {
	for i := range v.Lanes {
		if v.Lanes[i].Ty != ir.X86FP80 {
			continue
		}
		lane := c.lane(v, i)
		c.do(lane, func(m *Machine, _ *step, r []mem.Cell) {
			x := FloatOf(num.Extended, lane.in(r))
			if (x.Cells[0].Marks|x.Cells[1].Marks)&(mem.Poison|mem.Undef) == 0 && !num.Extended.IsCanonical(x.Bits()) {
				m.guessed(lane.in(r), lane.Shape, meaning.Caveat{What: "LLVM may rewrite an x86_fp80 whose integer bit does not suit its exponent"})
			}
		})
	}
}
