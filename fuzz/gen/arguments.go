package gen

import (
	"slices"
	"strings"
)

// ForArguments adapts the settings of a target to arguments of llc that select
// a processor with more or fewer abilities than the usual one.
func (s Settings) ForArguments(args []string) Settings {
	has := func(text string) bool {
		return slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, text) })
	}
	switch {
	case has("mcpu=v1"), has("mcpu=v2"):
		s.Features &^= Atomics | WideAtomics
	case has("mcpu=v4"):
		s.Features |= SignedDivision
	case has("+msa"):
		s.Features &^= Half // llc cannot select most operations on it
	}
	return s
}
