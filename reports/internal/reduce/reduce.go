// Package reduce makes a failing program small.
//
// A strategy proposes steps, which are tried in groups, coarse ones first.
// Many candidates go to the predicate at once, and those that still fail are
// then tried together. Only valid IR is ever tried, and the best case so far
// is always one that the predicate has confirmed alone.
package reduce

import (
	"context"
	"crypto/sha256"
	"slices"

	"github.com/irrefute/irrefute/internal/edit"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
)

// Predicate says which cases still show the fault.
type Predicate interface {
	// Screen judges many cases at once, and may be wrong now and then. They come
	// smallest first; once it has found some that fail, it may leave out the rest.
	Screen(ctx context.Context, cases []Case) ([]bool, error)
	// Confirm judges one case. If it fails, that is the new best.
	Confirm(ctx context.Context, c Case) (bool, error)
	// Values returns what the values of the best case's function were, by name,
	// in a run that showed the fault. It may be empty.
	Values() map[string][]runs.Lane
}

// Limits on one call of Screen, which bound memory however large the input is.
const (
	batchInstrs = 12_000
	batchCases  = 96
	// leastBatch cases are screened together however large they are.
	leastBatch = 3
)

// Label returns the case with only what its function reaches, and with a name
// for every value. Reduce needs a case in this form.
func Label(c Case) Case {
	m := c.Module.Extract(meaning.Roots(c.Module.Function(c.Function))...)
	var line int32
	for _, f := range m.Functions {
		for in := range f.Instrs() {
			line++
			in.Line = line
		}
	}
	label(m)
	return Case{m, c.Function}
}

// Without returns a case in which the instructions that are left in its reduced form are gone, and their values are parameters.
func Without(c, reduced Case) (rest Case, cut bool) {
	left := map[int32]bool{}
	for _, f := range reduced.Module.Functions {
		for in := range f.Instrs() {
			left[in.Line] = true
		}
	}
	steps := eachInstr(view{Case: c}, func(in *ir.Instr) []step {
		return when(left[in.Line] && !in.Op.IsTerminator() && !in.Op.IsPad(), in, func(p *program, in *ir.Instr) {
			switch {
			case len(in.Uses()) == 0:
				in.Erase()
			case in.Parent().Parent() == p.root():
				edit.Replace(in, edit.AddParam(p.root(), in.Name, in.Type()))
			default:
				edit.Replace(in, ir.Zero(in.Type()))
			}
		})
	})
	rest, valid := apply(c, steps)
	return rest, valid && steps != nil
}

// Reduce returns the smallest case that it can find among those that are allowed, which are
// all if that is nil. With an error, such as the end of ctx, it returns the best so far.
func Reduce(ctx context.Context, c Case, fails Predicate, allowed func(Case) bool) (Case, error) {
	r := &reducer{fails: fails, allowed: allowed, best: c, cost: costOf(c.Module), passed: map[[sha256.Size]byte]bool{}}
	for level := 0; level < len(levels); {
		before := r.cost
		for _, s := range strategies() {
			if s.level > level {
				continue
			}
			if err := r.try(ctx, s, levels[level]); err != nil {
				return r.best, err
			}
		}
		// A coarse level is worth another round only while it takes large bites.
		switch last := level == len(levels)-1; {
		case last && r.cost == before, !last && r.cost[costCode] > before[costCode]*3/4:
			level++
		}
	}
	return r.best, nil
}

// levels has the most groups that each round cuts a strategy's steps into.
var levels = [...]int{8, 48, 400, 1 << 30}

type reducer struct {
	fails   Predicate
	allowed func(Case) bool
	best    Case
	cost    cost
	// passed has the cases in which the fault did not show.
	passed map[[sha256.Size]byte]bool
}

type candidate struct {
	Case
	steps []step
	cost  cost
	hash  [sha256.Size]byte
}

func (r *reducer) try(ctx context.Context, s strategy, groups int) error {
	steps := s.steps(view{r.best, r.fails.Values()})
	if len(steps) == 0 {
		return nil
	}
	var batch []candidate
	size, start := 0, r.best.Module
	for group := range slices.Chunk(steps, (len(steps)-1)/groups+1) {
		if s.exclusive {
			group = group[len(group)/2:][:1]
		}
		if c, ok := r.candidate(group); ok && !slices.ContainsFunc(batch, func(other candidate) bool { return other.hash == c.hash }) {
			batch, size = append(batch, c), size+c.Size()
		}
		if len(batch) >= batchCases || size >= batchInstrs && len(batch) >= leastBatch {
			if err := r.screen(ctx, batch, s.exclusive); err != nil {
				return err
			}
			batch, size = nil, 0
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	if err := r.screen(ctx, batch, s.exclusive); err != nil || start == r.best.Module {
		return err
	}
	// New instructions need their Line.
	label(r.best.Module)
	return nil
}

func (r *reducer) candidate(steps []step) (candidate, bool) {
	edited, ok := apply(r.best, steps)
	if !ok {
		return candidate{}, false
	}
	c := candidate{Case: edited, steps: steps, cost: costOf(edited.Module)}
	if c.cost.compare(r.cost) >= 0 || r.allowed != nil && !r.allowed(edited) {
		return c, false
	}
	c.hash = sha256.Sum256(append(asm.Print(edited.Module), edited.Function...))
	return c, !r.passed[c.hash]
}

// failing returns the candidates that still fail, the cheapest first.
func (r *reducer) failing(ctx context.Context, batch []candidate) ([]candidate, error) {
	if len(batch) == 0 {
		return nil, nil
	}
	slices.SortStableFunc(batch, func(a, b candidate) int { return a.cost.compare(b.cost) })
	cases := make([]Case, len(batch))
	for i, c := range batch {
		cases[i] = c.Case
	}
	fails, err := r.fails.Screen(ctx, cases)
	if err != nil {
		return nil, err
	}
	var kept []candidate
	for i, c := range batch[:len(fails)] {
		if fails[i] {
			kept = append(kept, c)
		} else {
			r.passed[c.hash] = true
		}
	}
	return kept, nil
}

// screen keeps the best of a batch, or of its failing members taken together.
func (r *reducer) screen(ctx context.Context, batch []candidate, exclusive bool) error {
	good, err := r.failing(ctx, batch)
	if err != nil {
		return err
	}
	if len(good) > 1 && !exclusive {
		together, err := r.failing(ctx, r.combinations(good))
		if err != nil {
			return err
		}
		good = append(together, good...)
	}
	const mostConfirmed = 4
	for _, c := range good[:min(len(good), mostConfirmed)] {
		ok, err := r.fails.Confirm(ctx, c.Case)
		if ok {
			r.best, r.cost = c.Case, c.cost
		}
		if ok || err != nil {
			return err
		}
		r.passed[c.hash] = true
	}
	return nil
}

// combinations returns the steps of all the candidates at once, then of ever fewer of the best.
func (r *reducer) combinations(good []candidate) []candidate {
	var combined []candidate
	for n := len(good); n > 1; n = n * 2 / 3 {
		var steps []step
		for _, c := range good[:n] {
			steps = append(steps, c.steps...)
		}
		if c, ok := r.candidate(steps); ok && c.cost.compare(good[0].cost) < 0 {
			combined = append(combined, c)
		}
	}
	return combined
}

// view is the best case, as a strategy sees it.
type view struct {
	Case
	values map[string][]runs.Lane
}

func (v view) root() *ir.Function { return v.Module.Function(v.Function) }

// strategy is one kind of edit.
type strategy struct {
	steps func(view) []step
	// level is the first at which it is used.
	level int
	// exclusive is set if its steps are alternatives, of which only one can be made.
	exclusive bool
}

func strategies() []strategy {
	return []strategy{
		{steps: stripModule},
		{steps: checkCallee, exclusive: true},
		{steps: keepSlice, exclusive: true},
		{steps: returnEarly, exclusive: true},
		{steps: eraseEffects},
		{steps: keepEdge(0)},
		{steps: keepEdge(1)},
		{steps: liftToParam},
		{steps: useTracedValue},
		{steps: dropBodies},
		{steps: joinBlocks},
		{steps: dropParams},
		{steps: returnInstead, level: 1, exclusive: true},
		{steps: useOperand, level: 1},
		{steps: dropCases, level: 1},
		{steps: runPasses, level: 1, exclusive: true},
		{steps: useConstant, level: 2},
		{steps: useEarlierValue, level: 3},
		{steps: dropMarks, level: 2},
		{steps: dropLanes, level: 2, exclusive: true},
		{steps: narrow, level: 2, exclusive: true},
		{steps: simplifyConstants, level: 3},
	}
}
