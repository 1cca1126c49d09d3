package interp

import (
	"iter"
	"math/bits"

	"github.com/irrefute/irrefute/internal/interp/internal/scalar"
	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// Straight-line code runs over columns: each step does its work for many inputs
// at once. Columns know only of values, poison and NaNs without a payload. Rows
// that meet anything else are set aside as odd, for the machine to run.

// Rows is a set of the rows of a column.
type Rows [scalar.Rows / 64]uint64

// Or returns the union.
func (a Rows) Or(b Rows) Rows { return Rows{a[0] | b[0], a[1] | b[1], a[2] | b[2], a[3] | b[3]} }

// And returns the intersection.
func (a Rows) And(b Rows) Rows { return Rows{a[0] & b[0], a[1] & b[1], a[2] & b[2], a[3] & b[3]} }

// Without returns the difference.
func (a Rows) Without(b Rows) Rows {
	return Rows{a[0] &^ b[0], a[1] &^ b[1], a[2] &^ b[2], a[3] &^ b[3]}
}

// Has reports whether row i is in the set.
func (a Rows) Has(i int) bool { return a[i/64]>>(i%64)&1 != 0 }

func (a Rows) with(i int) Rows {
	a[i/64] |= 1 << (i % 64)
	return a
}

// Count returns the number of rows.
func (a Rows) Count() uint64 {
	return uint64(bits.OnesCount64(a[0]) + bits.OnesCount64(a[1]) + bits.OnesCount64(a[2]) + bits.OnesCount64(a[3]))
}

// All yields the rows in rising order.
func (a Rows) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for w, word := range a {
			for ; word != 0; word &= word - 1 {
				if !yield(64*w + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// FirstRows returns the rows below n.
func FirstRows(n int) Rows {
	var a Rows
	for w := 0; 64*w < n; w++ {
		a[w] = scalar.Mask(n - 64*w)
	}
	return a
}

// Where returns the rows for which a test holds.
func Where(test func(i int) bool) Rows {
	var a Rows
	for i := range scalar.Rows {
		if test(i) {
			a[i/64] |= 1 << (i % 64)
		}
	}
	return a
}

// Column is one register for many inputs.
type Column struct {
	Bits   scalar.Column
	Poison Rows
	// Nan has the rows that hold a NaN of either sign and no payload, in the given format.
	Nan    Rows
	Format num.Format
	// undef is set for a constant that is undef, and fixed for any constant.
	undef, fixed bool
}

// Sheet is a straight-line function with a column for each register.
type Sheet struct {
	fn      *Function
	columns []*Column
	Result  []*Column
	// Odd has the rows that were set aside, and undefined those with undefined behaviour.
	Odd, Undefined Rows
}

const maxColumns = 2048

// Straight reports whether a function can run over columns.
func Straight(p *Program) bool {
	fn := p.Entry
	if len(fn.registers) > maxColumns || len(fn.addresses) > 0 || fn.Contract.has(noReturn|noNewPoison) || p.anyNaN {
		return false
	}
	for i := range fn.Steps {
		s := &fn.Steps[i]
		switch {
		case s.Kind == returnStep:
			return true
		case s.Kind == otherStep, s.Kind == OpStep && (s.Op.Word == nil || s.Op.Approximate() || s.flushes):
			return false
		case s.Kind == repackStep && (s.Dst.Wide || s.args[0].Wide):
			return false
		}
	}
	return false
}

// NewSheet lays out a function whose arguments are in the given columns.
func NewSheet(fn *Function, args []*Column) *Sheet {
	sh := &Sheet{fn: fn, columns: make([]*Column, len(fn.registers))}
	copy(sh.columns, args)
	for i := range fn.Steps {
		s := &fn.Steps[i]
		for _, arg := range s.args {
			for j := 0; arg.Shape != nil && j < len(arg.Parts); j++ {
				sh.column(arg.at + j)
			}
		}
		if s.Kind == returnStep {
			sh.Result = sh.of(s.args[0])
			break
		}
		for j := 0; s.Dst.Shape != nil && j < len(s.Dst.Parts); j++ {
			if s.Kind == MoveStep {
				sh.columns[s.Dst.at+j] = sh.column(s.from[j])
			} else {
				sh.columns[s.Dst.at+j] = &Column{}
			}
		}
	}
	return sh
}

// column returns the column of a register, which is a constant if it has none yet.
func (sh *Sheet) column(register int) *Column {
	if sh.columns[register] == nil {
		k := sh.fn.registers[register]
		c := &Column{undef: k.Is(mem.Undef), fixed: true}
		if c.Fill(k.Bits); k.Is(mem.Poison) {
			c.Poison = FirstRows(scalar.Rows)
		}
		sh.columns[register] = c
	}
	return sh.columns[register]
}

// Fill gives each row the same bits.
func (c *Column) Fill(bits uint64) {
	for i := range c.Bits {
		c.Bits[i] = bits
	}
}

// Nans returns the rows whose bits are a NaN.
func (c *Column) Nans(f num.Format) Rows {
	var found Rows
	abs, inf := f.SignBit()-1, f.Inf()
	for i, x := range &c.Bits {
		if x&abs > inf {
			found[i/64] |= 1 << (i % 64)
		}
	}
	return found
}

func (sh *Sheet) of(v Value) []*Column { return sh.columns[v.at : v.at+len(v.Parts)] }

// read returns a column that a step uses, and sets aside what it cannot use as a value of the given format.
func (sh *Sheet) read(register int, format num.Format) *Column {
	c := sh.columns[register]
	if c.undef {
		sh.Odd = FirstRows(scalar.Rows)
	}
	if c.Format != format && c.Format != 0 {
		sh.Odd = sh.Odd.Or(c.Nan.Without(c.Poison))
	}
	return c
}

// Run runs the function on all rows at once.
func (sh *Sheet) Run() {
	sh.Odd, sh.Undefined = Rows{}, Rows{}
	for i := range sh.fn.Steps {
		switch s := &sh.fn.Steps[i]; s.Kind {
		case OpStep:
			for lane := range s.Dst.Lanes {
				sh.operate(s, lane)
			}
		case selectStep:
			sh.choose(s)
		case repackStep:
			sh.repack(s)
		case settleStep:
			for j, dst := range sh.of(s.Dst) {
				*dst = *sh.read(s.args[0].at+j, sh.columns[s.args[0].at+j].Format)
				if s.at.Op == ir.Freeze {
					sh.Odd = sh.Odd.Or(dst.Poison)
				}
			}
		case definedStep:
			for j, c := range sh.of(s.args[0]) {
				sh.Undefined = sh.Undefined.Or(sh.read(s.args[0].at+j, c.Format).Poison)
			}
		case assumeStep:
			c := sh.read(s.args[0].at, 0)
			sh.Undefined = sh.Undefined.Or(c.Poison).Or(Where(func(i int) bool { return c.Bits[i] == 0 }))
		case returnStep:
			if at := sh.fn.Contract.Returned; at >= 0 {
				for j, arg := range sh.of(sh.fn.Params[at]) {
					sh.Odd = sh.Odd.Or(Differing(arg, sh.Result[min(j, len(sh.Result)-1)]))
				}
			}
			return
		default:
		}
	}
}

// Differing returns the rows in which two columns may hold different values, whether or not they are poison.
func Differing(a, b *Column) Rows {
	if a.undef || b.undef {
		return FirstRows(scalar.Rows)
	}
	found := a.Nan.Or(b.Nan)
	if a.Bits != b.Bits {
		found = found.Or(Where(func(i int) bool { return a.Bits[i] != b.Bits[i] }))
	}
	return found
}

func (sh *Sheet) operate(s *step, lane int) {
	op, dst := s.Op, sh.columns[s.Dst.at+lane]
	var in [3]*Column
	var poisoned Rows
	for k := range in {
		if k >= op.Arity {
			in[k] = in[0]
			continue
		}
		format := op.From
		if k >= op.Floats || op.Is(scalar.ReplacesSign) {
			format = 0
		}
		in[k] = sh.read(s.args[k].at+lane*s.args[k].stride(), format)
		poisoned = poisoned.Or(in[k].Poison)
	}
	dst.Poison = poisoned
	if kernel := op.ColumnKernel(); kernel != nil && (!op.Is(scalar.Partial) || in[1].fixed && in[1].Bits[0] < uint64(op.Out)) {
		kernel(op, &dst.Bits, &in[0].Bits, &in[1].Bits)
		if op.To != 0 {
			sh.finishFloat(op, dst, &in, dst.Nans(op.To))
		}
		return
	}
	var found [scalar.Undefined + 1]Rows
	word, x, y, z := op.Word, &in[0].Bits, &in[1].Bits, &in[2].Bits
	for i := range dst.Bits {
		var status scalar.Status
		if dst.Bits[i], status = word(op, x[i], y[i], z[i]); status != scalar.OK {
			found[status][i/64] |= 1 << (i % 64)
		}
	}
	dst.Poison = poisoned.Or(found[scalar.Poison])
	sh.Undefined = sh.Undefined.Or(found[scalar.Undefined].Without(poisoned))
	sh.Odd = sh.Odd.Or(found[scalar.Unspecified].Without(poisoned))
	if op.Is(scalar.Divides) {
		sh.Undefined = sh.Undefined.Or(in[1].Poison)
		for i := range in[0].Poison.All() {
			if _, status := word(op, 1<<(op.Out-1), y[i], 0); status == scalar.Undefined {
				sh.Undefined = sh.Undefined.with(i)
			}
		}
	}
	if op.To != 0 {
		sh.finishFloat(op, dst, &in, found[scalar.NaN])
	}
}

// finishFloat marks the NaN results, and sets aside the rows in which a float operation has other choices.
func (sh *Sheet) finishFloat(op *scalar.Op, dst *Column, in *[3]*Column, nans Rows) {
	var odd Rows
	dst.Nan, dst.Format = nans, op.To
	if op.Is(scalar.Filter | scalar.SignOnly) {
		dst.Nan = in[0].Nan
	}
	for _, c := range in[:op.Floats] {
		for i := range nans.Without(c.Nan).All() {
			if op.From.IsNaN(c.Bits[i]) {
				odd = odd.with(i)
			}
		}
		if op.Flags.Has(ir.NSZ) {
			odd = odd.Or(Where(func(i int) bool { return op.From.Abs(c.Bits[i]) == 0 }))
		}
	}
	if op.Flags.Has(ir.NSZ) {
		odd = odd.Or(Where(func(i int) bool { return op.To.Abs(dst.Bits[i]) == 0 }))
	}
	if op.HasOther() {
		odd = odd.Or(Where(func(i int) bool {
			other, status := op.Other(in[0].Bits[i], in[1].Bits[i], in[2].Bits[i])
			return other != dst.Bits[i] || status == scalar.Poison
		}))
	}
	sh.Odd = sh.Odd.Or(odd.Without(in[0].Poison.Or(in[1].Poison).Or(in[2].Poison)))
}

func (sh *Sheet) choose(s *step) {
	each := len(s.Dst.Parts) / len(s.args[0].Parts)
	for j, dst := range sh.of(s.Dst) {
		cond := sh.read(s.args[0].at+j/each, 0)
		dst.Format = s.Dst.Lanes[min(j, len(s.Dst.Lanes)-1)].Format
		x, y := sh.read(s.args[1].at+j, dst.Format), sh.read(s.args[2].at+j, dst.Format)
		out, yes, no := dst.Bits[:], x.Bits[:], y.Bits[:]
		for i, bit := range &cond.Bits {
			out[i] = no[i] ^ (yes[i]^no[i])&-bit
		}
		dst.Poison, dst.Nan = cond.Poison, Rows{}
		if x.Poison.Or(y.Poison).Or(x.Nan).Or(y.Nan) != (Rows{}) {
			first := Where(func(i int) bool { return cond.Bits[i] != 0 })
			dst.Poison = cond.Poison.Or(x.Poison.And(first)).Or(y.Poison.Without(first))
			if dst.Format != 0 {
				dst.Nan = x.Nan.And(first).Or(y.Nan.Without(first))
			}
		}
	}
}

// position returns where a cell lies in the integer that its vector is stored as.
func position(p mem.Part, size int) int {
	if p.Dir < 0 {
		return 8*(size-1-int(p.First)) + int(p.Shift)
	}
	return 8*int(p.First) + int(p.Shift)
}

func (sh *Sheet) repack(s *step) {
	from := s.args[0]
	for j, dst := range sh.of(s.Dst) {
		*dst = Column{}
		low, width := position(s.Dst.Parts[j], from.Size), int(s.Dst.Parts[j].Width)
		for k, p := range from.Parts {
			shift := position(p, from.Size) - low
			if shift >= width || shift+int(p.Width) <= 0 {
				continue
			}
			c, up, down, mask := sh.read(from.at+k, 0), max(shift, 0), max(-shift, 0), scalar.Mask(width)
			dst.Poison = dst.Poison.Or(c.Poison)
			for i := range dst.Bits {
				dst.Bits[i] |= c.Bits[i] << up >> down & mask
			}
		}
	}
}
