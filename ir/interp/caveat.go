package interp

import (
	"github.com/irrefute/irrefute/ir/interp/internal/scalar"
	"github.com/irrefute/irrefute/ir/meaning"
)

// caveats has, of the caveats that a run has met, the first of each reach.
// Those of Events belong to single contacts.
type caveats struct {
	// doubt may have made the run undefined, although nothing was seen.
	doubt meaning.Caveat
	// guess is behind the cells that depend on doubted.
	guess meaning.Caveat
	// rough causes no difference, but the run may not be all that the program can do.
	rough meaning.Caveat
	// unseen is an intrinsic that may have accessed memory, and been undefined where the target's own access is.
	unseen meaning.Caveat
	// contested is a reading of the rules under which the run, as a target's, is no witness of a bug.
	contested meaning.Caveat
}

// weakness returns why the run cannot be part of a proof, or "".
func (c *caveats) weakness() string { return c.guess.Or(c.rough).What }

func (m *machine) mayBeUndefined(what string) {
	if m.frame == nil || !m.frame.fn.trusted {
		m.doubt = m.doubt.Or(meaning.Caveat{What: what, Causes: meaning.Everything})
	}
}

func (m *machine) approximate(what string) { m.rough = m.rough.Or(meaning.Caveat{What: what}) }

func (m *machine) contest(what string) {
	m.contested = m.contested.Or(meaning.Caveat{What: what, Causes: meaning.Everything})
}

// guessed marks cells whose bits stand for a result that is not modelled.
func (m *machine) guessed(cells []cell, s *shape, why meaning.Caveat) {
	why.Causes = meaning.Values
	m.guess = m.guess.Or(why)
	for i := range cells {
		cells[i] = cell{bits: cells[i].bits, ref: cells[i].ref, loose: scalar.Mask(int(s.parts[i].width)), deps: doubted, marks: cells[i].marks&pointer | shaky}
	}
}

// doubt emits a step which notes that the run may be undefined from there on.
func (c *compiler) doubt(what string) {
	c.do(value{}, func(m *machine, _ *step, _ []cell) { m.mayBeUndefined(what) })
}

// approximate emits a step which notes that the run is no proof from there on.
func (c *compiler) approximate(what string) {
	c.do(value{}, func(m *machine, _ *step, _ []cell) { m.approximate(what) })
}
