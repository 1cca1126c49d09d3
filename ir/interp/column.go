package interp

import (
	"iter"
	"math/bits"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/interp/internal/scalar"
	"github.com/irrefute/irrefute/ir/num"
)

// Straight-line code runs over columns: each step does its work for many inputs
// at once. Columns know only of values, poison and NaNs without a payload. Rows
// that meet anything else are set aside as odd, for the machine to run.

// rows is a set of the rows of a column.
type rows [scalar.Rows / 64]uint64

func (a rows) or(b rows) rows  { return rows{a[0] | b[0], a[1] | b[1], a[2] | b[2], a[3] | b[3]} }
func (a rows) and(b rows) rows { return rows{a[0] & b[0], a[1] & b[1], a[2] & b[2], a[3] & b[3]} }
func (a rows) without(b rows) rows {
	return rows{a[0] &^ b[0], a[1] &^ b[1], a[2] &^ b[2], a[3] &^ b[3]}
}
func (a rows) has(i int) bool { return a[i/64]>>(i%64)&1 != 0 }

func (a rows) with(i int) rows {
	a[i/64] |= 1 << (i % 64)
	return a
}

func (a rows) count() uint64 {
	return uint64(bits.OnesCount64(a[0]) + bits.OnesCount64(a[1]) + bits.OnesCount64(a[2]) + bits.OnesCount64(a[3]))
}

func (a rows) all() iter.Seq[int] {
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

func firstRows(n int) rows {
	var a rows
	for w := 0; 64*w < n; w++ {
		a[w] = scalar.Mask(n - 64*w)
	}
	return a
}

// where returns the rows for which a test holds.
func where(test func(i int) bool) rows {
	var a rows
	for i := range scalar.Rows {
		if test(i) {
			a[i/64] |= 1 << (i % 64)
		}
	}
	return a
}

// column is one register for many inputs.
type column struct {
	bits   scalar.Column
	poison rows
	// nan has the rows that hold a NaN of either sign and no payload, in the given format.
	nan    rows
	format num.Format
	// undef is set for a constant that is undef, and fixed for any constant.
	undef, fixed bool
}

// sheet is a straight-line function with a column for each register.
type sheet struct {
	fn      *function
	columns []*column
	result  []*column
	// odd has the rows that were set aside, and undefined those with undefined behaviour.
	odd, undefined rows
}

const maxColumns = 2048

// straight reports whether a function can run over columns.
func straight(p *Program) bool {
	fn := p.entry
	if len(fn.registers) > maxColumns || len(fn.addresses) > 0 || fn.contract.has(noReturn|noNewPoison) || p.anyNaN {
		return false
	}
	for i := range fn.steps {
		s := &fn.steps[i]
		switch {
		case s.kind == returnStep:
			return true
		case s.kind == otherStep, s.kind == opStep && (s.op.Word == nil || s.op.Approximate() || s.flushes):
			return false
		case s.kind == repackStep && (s.dst.wide || s.args[0].wide):
			return false
		}
	}
	return false
}

// newSheet lays out a function whose arguments are in the given columns.
func newSheet(fn *function, args []*column) *sheet {
	sh := &sheet{fn: fn, columns: make([]*column, len(fn.registers))}
	copy(sh.columns, args)
	for i := range fn.steps {
		s := &fn.steps[i]
		for _, arg := range s.args {
			for j := 0; arg.shape != nil && j < len(arg.parts); j++ {
				sh.column(arg.at + j)
			}
		}
		if s.kind == returnStep {
			sh.result = sh.of(s.args[0])
			break
		}
		for j := 0; s.dst.shape != nil && j < len(s.dst.parts); j++ {
			if s.kind == moveStep {
				sh.columns[s.dst.at+j] = sh.column(s.from[j])
			} else {
				sh.columns[s.dst.at+j] = &column{}
			}
		}
	}
	return sh
}

// column returns the column of a register, which is a constant if it has none yet.
func (sh *sheet) column(register int) *column {
	if sh.columns[register] == nil {
		k := sh.fn.registers[register]
		c := &column{undef: k.is(undef), fixed: true}
		if c.fill(k.bits); k.is(poison) {
			c.poison = firstRows(scalar.Rows)
		}
		sh.columns[register] = c
	}
	return sh.columns[register]
}

func (c *column) fill(bits uint64) {
	for i := range c.bits {
		c.bits[i] = bits
	}
}

// nans returns the rows whose bits are a NaN.
func (c *column) nans(f num.Format) rows {
	var found rows
	abs, inf := f.SignBit()-1, f.Inf()
	for i, x := range &c.bits {
		if x&abs > inf {
			found[i/64] |= 1 << (i % 64)
		}
	}
	return found
}

func (sh *sheet) of(v value) []*column { return sh.columns[v.at : v.at+len(v.parts)] }

// read returns a column that a step uses, and sets aside what it cannot use as a value of the given format.
func (sh *sheet) read(register int, format num.Format) *column {
	c := sh.columns[register]
	if c.undef {
		sh.odd = firstRows(scalar.Rows)
	}
	if c.format != format && c.format != 0 {
		sh.odd = sh.odd.or(c.nan.without(c.poison))
	}
	return c
}

func (sh *sheet) run() {
	sh.odd, sh.undefined = rows{}, rows{}
	for i := range sh.fn.steps {
		switch s := &sh.fn.steps[i]; s.kind {
		case opStep:
			for lane := range s.dst.lanes {
				sh.operate(s, lane)
			}
		case selectStep:
			sh.choose(s)
		case repackStep:
			sh.repack(s)
		case settleStep:
			for j, dst := range sh.of(s.dst) {
				*dst = *sh.read(s.args[0].at+j, sh.columns[s.args[0].at+j].format)
				if s.at.Op == ir.Freeze {
					sh.odd = sh.odd.or(dst.poison)
				}
			}
		case definedStep:
			for j, c := range sh.of(s.args[0]) {
				sh.undefined = sh.undefined.or(sh.read(s.args[0].at+j, c.format).poison)
			}
		case assumeStep:
			c := sh.read(s.args[0].at, 0)
			sh.undefined = sh.undefined.or(c.poison).or(where(func(i int) bool { return c.bits[i] == 0 }))
		case returnStep:
			if at := sh.fn.contract.returned; at >= 0 {
				for j, arg := range sh.of(sh.fn.params[at]) {
					sh.odd = sh.odd.or(differing(arg, sh.result[min(j, len(sh.result)-1)]))
				}
			}
			return
		default:
		}
	}
}

// differing returns the rows in which two columns may hold different values, whether or not they are poison.
func differing(a, b *column) rows {
	if a.undef || b.undef {
		return firstRows(scalar.Rows)
	}
	found := a.nan.or(b.nan)
	if a.bits != b.bits {
		found = found.or(where(func(i int) bool { return a.bits[i] != b.bits[i] }))
	}
	return found
}

func (sh *sheet) operate(s *step, lane int) {
	op, dst := s.op, sh.columns[s.dst.at+lane]
	var in [3]*column
	var poisoned rows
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
		poisoned = poisoned.or(in[k].poison)
	}
	dst.poison = poisoned
	if kernel := op.ColumnKernel(); kernel != nil && (!op.Is(scalar.Partial) || in[1].fixed && in[1].bits[0] < uint64(op.Out)) {
		kernel(op, &dst.bits, &in[0].bits, &in[1].bits)
		if op.To != 0 {
			sh.finishFloat(op, dst, &in, dst.nans(op.To))
		}
		return
	}
	var found [scalar.Undefined + 1]rows
	word, x, y, z := op.Word, &in[0].bits, &in[1].bits, &in[2].bits
	for i := range dst.bits {
		var status scalar.Status
		if dst.bits[i], status = word(op, x[i], y[i], z[i]); status != scalar.OK {
			found[status][i/64] |= 1 << (i % 64)
		}
	}
	dst.poison = poisoned.or(found[scalar.Poison])
	sh.undefined = sh.undefined.or(found[scalar.Undefined].without(poisoned))
	sh.odd = sh.odd.or(found[scalar.Unspecified].without(poisoned))
	if op.Is(scalar.Divides) {
		sh.undefined = sh.undefined.or(in[1].poison)
		for i := range in[0].poison.all() {
			if _, status := word(op, 1<<(op.Out-1), y[i], 0); status == scalar.Undefined {
				sh.undefined = sh.undefined.with(i)
			}
		}
	}
	if op.To != 0 {
		sh.finishFloat(op, dst, &in, found[scalar.NaN])
	}
}

// finishFloat marks the NaN results, and sets aside the rows in which a float operation has other choices.
func (sh *sheet) finishFloat(op *scalar.Op, dst *column, in *[3]*column, nans rows) {
	var odd rows
	dst.nan, dst.format = nans, op.To
	if op.Is(scalar.Filter | scalar.SignOnly) {
		dst.nan = in[0].nan
	}
	for _, c := range in[:op.Floats] {
		for i := range nans.without(c.nan).all() {
			if op.From.IsNaN(c.bits[i]) {
				odd = odd.with(i)
			}
		}
		if op.Flags.Has(ir.NSZ) {
			odd = odd.or(where(func(i int) bool { return op.From.Abs(c.bits[i]) == 0 || op.To.Abs(dst.bits[i]) == 0 }))
		}
	}
	if op.HasOther() {
		odd = odd.or(where(func(i int) bool {
			other, status := op.Other(in[0].bits[i], in[1].bits[i], in[2].bits[i])
			return other != dst.bits[i] || status == scalar.Poison
		}))
	}
	sh.odd = sh.odd.or(odd.without(in[0].poison.or(in[1].poison).or(in[2].poison)))
}

func (sh *sheet) choose(s *step) {
	each := len(s.dst.parts) / len(s.args[0].parts)
	for j, dst := range sh.of(s.dst) {
		cond := sh.read(s.args[0].at+j/each, 0)
		dst.format = s.dst.lanes[min(j, len(s.dst.lanes)-1)].format
		x, y := sh.read(s.args[1].at+j, dst.format), sh.read(s.args[2].at+j, dst.format)
		out, yes, no := dst.bits[:], x.bits[:], y.bits[:]
		for i, bit := range &cond.bits {
			out[i] = no[i] ^ (yes[i]^no[i])&-bit
		}
		dst.poison, dst.nan = cond.poison, rows{}
		if x.poison.or(y.poison).or(x.nan).or(y.nan) != (rows{}) {
			first := where(func(i int) bool { return cond.bits[i] != 0 })
			dst.poison = cond.poison.or(x.poison.and(first)).or(y.poison.without(first))
			if dst.format != 0 {
				dst.nan = x.nan.and(first).or(y.nan.without(first))
			}
		}
	}
}

// position returns where a cell lies in the integer that its vector is stored as.
func (p part) position(size int) int {
	if p.dir < 0 {
		return 8*(size-1-int(p.first)) + int(p.shift)
	}
	return 8*int(p.first) + int(p.shift)
}

func (sh *sheet) repack(s *step) {
	from := s.args[0]
	for j, dst := range sh.of(s.dst) {
		*dst = column{}
		low, width := s.dst.parts[j].position(from.size), int(s.dst.parts[j].width)
		for k, p := range from.parts {
			shift := p.position(from.size) - low
			if shift >= width || shift+int(p.width) <= 0 {
				continue
			}
			c, up, down, mask := sh.read(from.at+k, 0), max(shift, 0), max(-shift, 0), scalar.Mask(width)
			dst.poison = dst.poison.or(c.poison)
			for i := range dst.bits {
				dst.bits[i] |= c.bits[i] << up >> down & mask
			}
		}
	}
}
