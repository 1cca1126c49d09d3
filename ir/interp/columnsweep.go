package interp

import (
	"context"
	"slices"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/interp/internal/scalar"
	"github.com/irrefute/irrefute/ir/num"
)

// columnCost returns the rough cost in nanoseconds of one input over columns, or false if columns cannot be used.
func (p *Pair) columnCost() (uint64, bool) {
	if p.unequal != "" || p.mismatch != "" || !straight(p.source.program) || !straight(p.target.program) {
		return 0, false
	}
	cost := uint64(2)
	for _, fn := range []*function{p.source.program.entry, p.target.program.entry} {
		for i := range fn.steps {
			switch s := &fn.steps[i]; {
			case s.kind == opStep && s.op.ColumnKernel() == nil:
				cost += 6 * uint64(len(s.dst.parts))
			case s.kind == opStep && s.op.To != 0:
				cost += 4 * uint64(len(s.dst.parts))
			case s.kind != moveStep && s.dst.shape != nil:
				cost += uint64(len(s.dst.parts))
			}
		}
	}
	return cost, true
}

// columnSweeper runs a sweep over columns.
type columnSweeper struct {
	*sweeper
	args           []*column
	source, target *sheet
	positions      []uint64
	// blind is set if no step reads the bits of a float as anything else.
	blind bool
}

// overColumns tries, for each set of lanes that may be poison, every value of the rest.
func (s *sweeper) overColumns(ctx context.Context) {
	source, target := s.pair.source.program.entry, s.pair.target.program.entry
	c := &columnSweeper{sweeper: s, positions: make([]uint64, len(s.lanes)), blind: isBlind(source) && isBlind(target)}
	for range s.lanes {
		c.args = append(c.args, &column{})
	}
	c.source, c.target = newSheet(source, c.args), newSheet(target, c.args)
	for poisoned := range uint64(1) << len(s.lanes) {
		width := 0
		for i, l := range s.lanes {
			if c.args[i].poison = (rows{}); poisoned>>i&1 != 0 {
				c.args[i].poison = firstRows(scalar.Rows)
			} else {
				width += l.width
			}
		}
		for first := uint64(0); first < 1<<width; first += scalar.Rows {
			if s.over || first%(64*scalar.Rows) == 0 && s.expired(ctx) {
				return
			}
			c.chunk(ctx, first, firstRows(1<<min(width, 8)))
		}
	}
}

func isBlind(fn *function) bool {
	for in := range fn.source.Instrs() {
		if in.Op == ir.BitCast && in.Arg(0).Type().Scalar().IsFloat() {
			return false
		}
	}
	return true
}

// chunk compares on the inputs that are numbered from first on.
func (c *columnSweeper) chunk(ctx context.Context, first uint64, live rows) {
	odd := c.setArguments(first, &live)
	if live == (rows{}) {
		return
	}
	c.source.run()
	c.target.run()
	odd = odd.or(c.source.odd)
	defined := live.without(c.source.undefined)
	wrong, telling := c.target.odd.or(c.target.undefined), rows{}
	for j, s := range c.source.result {
		t := c.target.result[j]
		differ := differing(s, t)
		if len(c.source.result) == 1 && s.format == t.format {
			differ = differ.without(s.nan.and(t.nan))
		}
		wrong = wrong.or(differ.or(t.poison).without(s.poison))
		telling = telling.or(defined.without(s.poison))
	}
	odd = odd.or(wrong.and(defined)).and(live)
	c.agreed(defined.without(odd).count(), telling.without(odd) != rows{})
	for row := range odd.all() {
		for i, arg := range c.args {
			if c.positions[i] = arg.bits[row]; arg.poison.has(row) {
				c.positions[i] = 1 << c.lanes[i].width
			}
		}
		if c.try(c.positions); c.over || row%16 == 0 && c.expired(ctx) {
			return
		}
	}
}

// setArguments fills the columns of the arguments. It returns the rows with a
// NaN, and takes from live those that other rows stand for.
func (c *columnSweeper) setArguments(first uint64, live *rows) (nans rows) {
	shift := 0
	for i, arg := range c.args {
		l := &c.lanes[i]
		if arg.poison.has(0) {
			continue
		}
		mask := scalar.Mask(l.width)
		if shift < 8 {
			for row, bits := 0, arg.bits[:]; row < len(bits); row++ {
				bits[row] = (first + uint64(row)) >> (shift & 7) & mask
			}
		} else if bits := first >> shift & mask; first == 0 || bits != arg.bits[0] {
			arg.fill(bits)
		}
		shift += l.width
		// A column counts upwards within one sign, so it has a NaN only if it ends in one.
		if f := l.format; f != 0 && f.IsNaN(arg.bits[scalar.Rows-1]) {
			nans = nans.or(arg.nans(f))
			if c.blind {
				*live = live.without(where(func(row int) bool { return f.IsNaN(arg.bits[row]) && !standsForOthers(f, i, arg.bits[row]) }))
			}
		}
	}
	return nans
}

// standsForOthers picks the NaNs of an argument lane that are tried when no
// step looks at the bits of a float. Payloads are then only copied, cut short
// and compared in the end, so it is enough to try none, one that any narrowing
// loses, and two that differ at both ends from each other and from those of other lanes.
func standsForOthers(f num.Format, lane int, nan uint64) bool {
	top := f.FractionBits() - 6
	if top < 0 {
		return true
	}
	own := uint64(2*lane+2) % 32 << top
	return slices.Contains([]uint64{0, 1, own | 1, own | 1<<top | (1<<top - 1)}, nan&(f.QuietBit()-1))
}
