package interp

import (
	"github.com/irrefute/irrefute/internal/interp/internal/scalar"
	"github.com/irrefute/irrefute/internal/interp/mem"
	"github.com/irrefute/irrefute/internal/meaning"
)

// caveats has, of the caveats that a run has met, the first of each reach.
// Those of Events belong to single contacts.
type caveats struct {
	// Doubt may have made the run undefined, although nothing was seen.
	Doubt meaning.Caveat
	// Guess is behind the cells that depend on doubted.
	Guess meaning.Caveat
	// rough causes no difference, but the run may not be all that the program can do.
	rough meaning.Caveat
	// Unseen is an intrinsic that may have accessed memory, and been undefined where the target's own access is.
	Unseen meaning.Caveat
	// Contested is a reading of the rules under which the run, as a target's, is no witness of a bug.
	Contested meaning.Caveat
}

// Weakness returns why the run cannot be part of a proof, or "".
func (c *caveats) Weakness() string { return c.Guess.Or(c.rough).What }

func (m *Machine) mayBeUndefined(what string) {
	if m.frame == nil || !m.frame.fn.trusted {
		m.Doubt = m.Doubt.Or(meaning.Caveat{What: what, Causes: meaning.Everything})
	}
}

func (m *Machine) approximate(what string) { m.rough = m.rough.Or(meaning.Caveat{What: what}) }

func (m *Machine) contest(what string) {
	m.Contested = m.Contested.Or(meaning.Caveat{What: what, Causes: meaning.Everything})
}

// guessed marks cells whose bits stand for a result that is not modelled.
func (m *Machine) guessed(cells []mem.Cell, s *mem.Shape, why meaning.Caveat) {
	why.Causes = meaning.Values
	m.Guess = m.Guess.Or(why)
	for i := range cells {
		cells[i] = mem.Cell{Bits: cells[i].Bits, Ref: cells[i].Ref, Loose: scalar.Mask(int(s.Parts[i].Width)), Deps: mem.Doubted, Marks: cells[i].Marks&mem.Pointer | mem.Shaky}
	}
}

// doubt emits a step which notes that the run may be undefined from there on.
func (c *compiler) doubt(what string) {
	c.do(Value{}, func(m *Machine, _ *step, _ []mem.Cell) { m.mayBeUndefined(what) })
}

// approximate emits a step which notes that the run is no proof from there on.
func (c *compiler) approximate(what string) {
	c.do(Value{}, func(m *Machine, _ *step, _ []mem.Cell) { m.approximate(what) })
}

// UnknownReason says why a result that rests on an unknown choice is not exact.
const UnknownReason = "a value depends on an address or on an inexact operation"
