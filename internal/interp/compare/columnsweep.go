package compare

import (
	"context"
	"slices"

	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/internal/scalar"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/num"
)

// columnCost returns the rough cost in nanoseconds of one input over columns, or false if columns cannot be used.
func (p *Pair) columnCost() (uint64, bool) {
	if p.unequal != "" || p.mismatch != "" || !interp.Straight(p.source.Program) || !interp.Straight(p.target.Program) {
		return 0, false
	}
	cost := uint64(2)
	for _, fn := range []*interp.Function{p.source.Program.Entry, p.target.Program.Entry} {
		for i := range fn.Steps {
			switch s := &fn.Steps[i]; {
			case s.Kind == interp.OpStep && s.Op.ColumnKernel() == nil:
				cost += 6 * uint64(len(s.Dst.Parts))
			case s.Kind == interp.OpStep && s.Op.To != 0:
				cost += 4 * uint64(len(s.Dst.Parts))
			case s.Kind != interp.MoveStep && s.Dst.Shape != nil:
				cost += uint64(len(s.Dst.Parts))
			}
		}
	}
	return cost, true
}

// columnSweeper runs a sweep over columns.
type columnSweeper struct {
	*sweeper
	args           []*interp.Column
	source, target *interp.Sheet
	positions      []uint64
	// blind is set if no step reads the bits of a float as anything else.
	blind bool
}

// overColumns tries, for each set of lanes that may be poison, every value of the rest.
func (s *sweeper) overColumns(ctx context.Context) {
	source, target := s.pair.source.Program.Entry, s.pair.target.Program.Entry
	c := &columnSweeper{sweeper: s, positions: make([]uint64, len(s.lanes)), blind: isBlind(source) && isBlind(target)}
	for range s.lanes {
		c.args = append(c.args, &interp.Column{})
	}
	c.source, c.target = interp.NewSheet(source, c.args), interp.NewSheet(target, c.args)
	for poisoned := range uint64(1) << len(s.lanes) {
		width := 0
		for i, l := range s.lanes {
			if c.args[i].Poison = (interp.Rows{}); poisoned>>i&1 != 0 {
				c.args[i].Poison = interp.FirstRows(scalar.Rows)
			} else {
				width += l.Width
			}
		}
		for first := uint64(0); first < 1<<width; first += scalar.Rows {
			if s.over || first%(64*scalar.Rows) == 0 && s.expired(ctx) {
				return
			}
			c.chunk(ctx, first, interp.FirstRows(1<<min(width, 8)))
		}
	}
}

func isBlind(fn *interp.Function) bool {
	for in := range fn.Source.Instrs() {
		if in.Op == ir.BitCast && in.Arg(0).Type().Scalar().IsFloat() {
			return false
		}
	}
	return true
}

// chunk compares on the inputs that are numbered from first on.
func (c *columnSweeper) chunk(ctx context.Context, first uint64, live interp.Rows) {
	odd := c.setArguments(first, &live)
	if live == (interp.Rows{}) {
		return
	}
	c.source.Run()
	c.target.Run()
	odd = odd.Or(c.source.Odd)
	defined := live.Without(c.source.Undefined)
	wrong, telling := c.target.Odd.Or(c.target.Undefined), interp.Rows{}
	for j, s := range c.source.Result {
		t := c.target.Result[j]
		differ := interp.Differing(s, t)
		if len(c.source.Result) == 1 && s.Format == t.Format {
			differ = differ.Without(s.Nan.And(t.Nan))
		}
		wrong = wrong.Or(differ.Or(t.Poison).Without(s.Poison))
		telling = telling.Or(defined.Without(s.Poison))
	}
	odd = odd.Or(wrong.And(defined)).And(live)
	c.agreed(defined.Without(odd).Count(), telling.Without(odd) != interp.Rows{})
	for row := range odd.All() {
		for i, arg := range c.args {
			if c.positions[i] = arg.Bits[row]; arg.Poison.Has(row) {
				c.positions[i] = 1 << c.lanes[i].Width
			}
		}
		if c.try(c.positions); c.over || row%16 == 0 && c.expired(ctx) {
			return
		}
	}
}

// setArguments fills the columns of the arguments. It returns the rows with a
// NaN, and takes from live those that other rows stand for.
func (c *columnSweeper) setArguments(first uint64, live *interp.Rows) (nans interp.Rows) {
	shift := 0
	for i, arg := range c.args {
		l := &c.lanes[i]
		if arg.Poison.Has(0) {
			continue
		}
		mask := scalar.Mask(l.Width)
		if shift < 8 {
			for row, bits := 0, arg.Bits[:]; row < len(bits); row++ {
				bits[row] = (first + uint64(row)) >> (shift & 7) & mask
			}
		} else if bits := first >> shift & mask; first == 0 || bits != arg.Bits[0] {
			arg.Fill(bits)
		}
		shift += l.Width
		// A column counts upwards within one sign, so it has a NaN only if it ends in one.
		if f := l.Format; f != 0 && f.IsNaN(arg.Bits[scalar.Rows-1]) {
			nans = nans.Or(arg.Nans(f))
			if c.blind {
				*live = live.Without(interp.Where(func(row int) bool { return f.IsNaN(arg.Bits[row]) && !standsForOthers(f, i, arg.Bits[row]) }))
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
