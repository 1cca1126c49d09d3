package gen

import (
	"cmp"
	"slices"

	"github.com/irrefute/irrefute/backends/targets"
)

// ForArguments adapts the settings of a target to arguments of llc that select
// a processor with more or fewer abilities than the usual one.
func (s Settings) ForArguments(args []string) Settings {
	if s.target == nil {
		return s
	}
	a := s.target.Abilities(targets.Configure(s.target, s.target.Triple, s.Release, args))
	for _, name := range a.Has {
		s.Features |= featureNamed(string(name))
	}
	for _, name := range a.Lacks {
		s.Features &^= featureNamed(string(name))
	}
	s.Avoid = slices.Concat(s.Avoid, a.Avoid)
	limit := func(usual *int, most int) { *usual = min(*usual, cmp.Or(most, *usual)) }
	limit(&s.MaxBits, a.MaxBits)
	limit(&s.MaxLanes, a.MaxLanes)
	limit(&s.MaxParams, a.MaxParams)
	limit(&s.MaxStack, a.MaxStack)
	s.libraryConversions = a.LibraryConversions
	return s
}

// featureNamed returns no feature for a name that none has.
func featureNamed(name string) Features {
	for i, row := range featureTable {
		if row.name == name {
			return 1 << i
		}
	}
	return 0
}
