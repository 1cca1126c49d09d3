package compare

import (
	"context"
	"math"
	"math/bits"
	"time"

	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/internal/scalar"
	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir/num"
)

const (
	maxEnumeratedWidth = 32
	// thoroughBudget lets a sweep enumerate the freeze of a poison lane of up to 12 bits.
	thoroughBudget = 1 << 12
)

// Sweep is the answer to a comparison on every input.
type Sweep struct {
	// Result is Differs or Suspect with the first difference; Agrees, which is a proof;
	// SourceUndefined if that is so on every input; or else AgreesOnTried or
	// Inconclusive, with the reason why the sweep stopped short of a proof.
	Result
	// Defined counts the inputs tried on which the source was defined and the two agreed.
	Defined uint64
}

// argumentLanes returns the lanes of all arguments, or false if they cannot be enumerated.
func argumentLanes(p *interp.Program) ([]mem.LaneShape, bool) {
	var lanes []mem.LaneShape
	for _, param := range p.Entry.Params {
		for _, l := range param.Lanes {
			if l.Ty.IsPointer() || l.Width > maxEnumeratedWidth {
				return nil, false
			}
			lanes = append(lanes, l)
		}
	}
	return lanes, !p.Needs().Scalable
}

// Space returns how many inputs Exhaust would try and a rough cost of that in
// nanoseconds, or false if the arguments cannot be enumerated.
func (p *Pair) Space() (inputs, nanoseconds uint64, ok bool) {
	source, target := p.source.Program, p.target.Program
	lanes, ok := argumentLanes(source)
	if !ok || target.Needs().Scalable {
		return 0, 0, false
	}
	inputs = 1
	for _, l := range lanes {
		var high uint64
		if high, inputs = bits.Mul64(inputs, 1<<l.Width+1); high != 0 {
			return 0, 0, false
		}
	}
	each, fast := p.columnCost()
	if !fast {
		each = uint64(300 + 25*(source.Steps+target.Steps))
	}
	high, nanoseconds := bits.Mul64(inputs, each)
	if high != 0 {
		nanoseconds = math.MaxUint64
	}
	return inputs, nanoseconds, true
}

// sweeper enumerates inputs. A lane's position counts through its values, and then poison.
type sweeper struct {
	pair  *Pair
	lanes []mem.LaneShape
	in    runs.Input
	Sweep
	over bool
}

// Exhaust compares on every value of every argument lane, poison included and
// undef left out. It stops as soon as a proof is out of reach.
func (p *Pair) Exhaust(ctx context.Context) Sweep {
	inputs, _, ok := p.Space()
	if !ok {
		return Sweep{Result: Result{Reason: "the arguments cannot be enumerated"}}
	}
	defer func(budget int, deadline time.Time) { p.Budget, p.Deadline = budget, deadline }(p.Budget, p.Deadline)
	p.Budget = max(p.Budget, thoroughBudget)
	p.Deadline, _ = ctx.Deadline()
	s := p.newSweeper()
	if _, fast := p.columnCost(); fast && inputs > scalar.Rows/8 {
		s.overColumns(ctx)
	} else {
		s.oneByOne(ctx)
	}
	return s.Sweep
}

func (p *Pair) newSweeper() *sweeper {
	lanes, _ := argumentLanes(p.source.Program)
	s := &sweeper{pair: p, lanes: lanes, in: runs.Input{Args: make([]runs.Lane, len(lanes)), World: runs.World{Passive: true}}}
	s.Verdict = SourceUndefined
	return s
}

func (s *sweeper) oneByOne(ctx context.Context) {
	positions := make([]uint64, len(s.lanes))
	for n, more := 0, true; more && !s.over; n, more = n+1, s.next(positions) {
		if n%16 == 0 && s.expired(ctx) {
			return
		}
		s.try(positions)
	}
}

// next steps the positions, and reports false when they are back at the start.
func (s *sweeper) next(positions []uint64) bool {
	for i := range positions {
		if positions[i]++; positions[i] <= 1<<s.lanes[i].Width {
			return true
		}
		positions[i] = 0
	}
	return false
}

func (s *sweeper) expired(ctx context.Context) bool {
	if ctx.Err() != nil || s.pair.isSpent() {
		s.stopShort("time ran out")
	}
	return s.over
}

func (s *sweeper) stopShort(reason string) {
	s.over, s.Verdict, s.Reason = true, Inconclusive, reason
	if s.Defined > 0 {
		s.Verdict = AgreesOnTried
	}
}

// agreed counts inputs on which the source is defined and the target refines it.
func (s *sweeper) agreed(n uint64, informative bool) {
	if n > 0 {
		s.Defined += n
		s.Verdict, s.Reason, s.Informative = Agrees, "", s.Informative || informative
	}
}

// try compares on one input.
func (s *sweeper) try(positions []uint64) {
	for i, at := range positions {
		width := s.lanes[i].Width
		s.in.Args[i] = runs.Lane{Bits: num.FromUint(width, at), State: runs.State(at >> width)}
	}
	p := s.pair
	r := p.Compare(&s.in)
	if r.Reason == entangledReason {
		p.strict = true
		if strictly := p.Compare(&s.in); strictly.Verdict == Agrees {
			r = strictly
		}
		p.strict = false
	}
	switch r.Verdict {
	case Differs, Suspect:
		s.over, s.Result = true, r
		return
	case Agrees, AgreesOnTried:
		s.agreed(1, r.Informative)
	case SourceUndefined:
		if s.Defined == 0 {
			s.Reason = r.Reason
		}
	default:
	}
	switch s.Relied |= r.Relied; {
	case r.Verdict == AgreesOnTried || r.Verdict == Inconclusive:
		s.stopShort(r.Reason)
	case r.Relied != 0:
		s.stopShort("a run depends on memory, addresses or external calls")
	}
}
