// Package share divides effort among options by what they yield.
package share

import "math/rand/v2"

const (
	// An option gets at most so many times its prior share, and at least the
	// inverse: a quiet one may be about to pay, and a rich one runs dry.
	mostBias = 4
	// decay is what is left of the past after each report.
	decay = 0.998
)

// Table is the record of some options. It belongs to one goroutine at a time.
type Table struct {
	options      []option
	cost, reward float64
}

type option struct {
	prior, cost, reward, turns float64
	tried                      bool
}

// New returns a table whose options start with shares in proportion to priors.
func New(priors ...float64) *Table {
	t := &Table{}
	for _, prior := range priors {
		t.options = append(t.options, option{prior: prior})
	}
	return t
}

// SkipFirstTurns has the options drawn from the start.
func (t *Table) SkipFirstTurns() {
	for i := range t.options {
		t.options[i].tried = true
	}
}

// Pick returns the option to try next, and whether that is its first turn.
// Each with a positive prior has one in order; after that they are drawn.
func (t *Table) Pick(r *rand.Rand) (i int, first bool) {
	odds, total := make([]float64, len(t.options)), 0.0
	for i := range t.options {
		o := &t.options[i]
		if !o.tried && o.prior > 0 {
			o.tried = true
			return i, true
		}
		odds[i] = t.odds(i)
		total += odds[i]
	}
	for x := r.Float64() * total; i < len(odds)-1; i++ {
		if x -= odds[i]; x < 0 {
			break
		}
	}
	return i, false
}

// Due returns an option's due share of the cost, in the units of the priors.
func (t *Table) Due(i int) float64 {
	o := &t.options[i]
	if t.cost == 0 {
		return o.prior
	}
	expected := t.reward * o.cost / t.cost
	return o.prior * min(max((o.reward+1)/(expected+1), 1.0/mostBias), mostBias)
}

// odds is the option's due, over the cost of one turn.
func (t *Table) odds(i int) float64 {
	o := &t.options[i]
	if t.cost == 0 {
		return o.prior
	}
	turns := 0.0
	for _, other := range t.options {
		turns += other.turns
	}
	// One imagined turn of average cost keeps a lucky first one from counting for much.
	return t.Due(i) * (o.turns + 1) / (o.cost + t.cost/turns)
}

// Report records a turn. A reward of 1 is enough to notice.
func (t *Table) Report(i int, cost, reward float64) {
	for j := range t.options {
		o := &t.options[j]
		o.cost, o.reward, o.turns = o.cost*decay, o.reward*decay, o.turns*decay
	}
	o := &t.options[i]
	o.cost, o.reward, o.turns = o.cost+cost, o.reward+reward, o.turns+1
	t.cost, t.reward = t.cost*decay+cost, t.reward*decay+reward
}
