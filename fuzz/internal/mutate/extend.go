package mutate

import (
	"math/rand/v2"
	"slices"

	"github.com/irrefute/irrefute/fuzz/gen"
	"github.com/irrefute/irrefute/ir"
)

// Extension is a change that gives a generated program something which the generator never writes.
type Extension struct {
	// Focus is what a program should be built around for it, and Needs what else it should have.
	Focus, Needs gen.Features
	apply        func(*Mutator) bool
}

const copies = gen.Allocas | gen.MemoryIntrinsics

var extensions = []Extension{
	{gen.Floats, gen.Intrinsics, (*Mutator).lengthenFloat},
	{copies, gen.Metadata | gen.ExternalCalls | gen.StructPassing, (*Mutator).claimApart},
	{copies, gen.Metadata | gen.PointerParams, (*Mutator).claimTypes},
	{gen.Calls, gen.Attributes | gen.Globals, (*Mutator).promise},
	{0, gen.ExternalCalls, (*Mutator).twin},
	{0, 0, (*Mutator).abandon},
}

// SomeExtension returns one that the settings allow, and that suits their focus.
func SomeExtension(r *rand.Rand, s gen.Settings) Extension {
	suited := slices.DeleteFunc(slices.Clone(extensions), func(e Extension) bool {
		return !s.Features.Has(e.Focus) || s.Focus != 0 && e.Focus != 0 && s.Focus&e.Focus == 0
	})
	return suited[r.IntN(len(suited))] // Some have no focus.
}

// Extend makes the change if it finds a place for it. The result may be invalid.
func (m *Mutator) Extend(f *ir.Function, e Extension) {
	m.f = f
	e.apply(m)
}
