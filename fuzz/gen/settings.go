package gen

import (
	"slices"

	"github.com/irrefute/irrefute/backends/targets"
	"github.com/irrefute/irrefute/ir"
)

// Settings says what programs to make. Any value is usable: a number outside
// its range counts as the nearest one inside, and the zero value gives the
// simplest programs. Start from ForOptimizer or ForTarget.
type Settings struct {
	// Release is the oldest release of LLVM that must be able to express the
	// programs, 13 to 22. Modules are always spelled as in the latest one, so
	// pass them through convert.To before printing them for another.
	Release ir.Release
	// Layout is the data layout string. One that does not parse, or that puts
	// allocas, globals or code outside address space 0, counts as empty.
	Layout string

	// Features is what programs may contain. Each batch uses a random subset.
	Features Features
	// Always is the part of Features that no batch leaves out.
	Always Features

	// Focus is the part of Features that functions are built around, as a pass
	// that only looks at loops, or at vectors, needs. No batch leaves it out.
	Focus Features
	// Avoid lists arithmetic intrinsics to leave out, such as those that a
	// backend cannot lower.
	Avoid []ir.Intrinsic

	// Native, unless empty, has intrinsics of a target, and functions are built around calls of them.
	Native []targets.Sample

	// Steps is the most idioms and statements in a function, 1 to 256. Most
	// functions have far fewer.
	Steps int
	// MaxBits is the widest integer, 64 to 1024.
	MaxBits int
	// MaxLanes is the longest vector, 2 to 64.
	MaxLanes int
	// MaxParams is the most parameters of a function, 2 to 32.
	MaxParams int
	// MaxStack is the most bytes of allocas in a function and its callees, 0 to 2^20.
	MaxStack int

	// target is set by ForTarget.
	target *targets.Descriptor
	// libraryConversions keeps integers of over maxLibraryBits from meeting floats.
	libraryConversions bool
}

// ForOptimizer returns settings for testing the optimizer of a release.
func ForOptimizer(release ir.Release) Settings {
	return Settings{
		Release: release, Features: AllFeatures &^ BackendShapes,
		Steps: 8, MaxBits: 256, MaxLanes: 16, MaxParams: 6, MaxStack: 256,
	}
}

// ForTarget returns settings under which nearly every function compiles with
// the llc of a release, for a target such as "x86-64", "mips64el" or "bpfeb".
// The caller sets Layout. A target that does not exist is taken to lack nothing.
func ForTarget(target string, release ir.Release) Settings {
	s := Settings{
		Release:  release,
		Features: AllFeatures &^ (ScalableVectors | LooseMath | Exceptions | AddressSpaces | Traps),
		Steps:    12, MaxBits: 256, MaxLanes: 32, MaxParams: 12, MaxStack: 1 << 17,
	}
	if release < 16 {
		s.MaxBits = maxLibraryBits
	}
	if s.target, _, _ = targets.Find(target); s.target != nil && s.target.ABI(targets.Configure(s.target, s.target.Triple, release, nil)).Unwinding != nil {
		s.Features |= Exceptions
	}
	return s.ForArguments(nil)
}

// Builtin narrows settings from ForTarget to what our own code generators take.
func (s Settings) Builtin() Settings {
	s.Features &^= Half | BFloat | MaskedMemory | Exceptions
	s.MaxBits, s.MaxLanes = min(s.MaxBits, 128), min(s.MaxLanes, 8)
	return s
}

// allows reports whether the release has an intrinsic that is not to be avoided.
func (s *Settings) allows(id ir.Intrinsic) bool {
	return s.Release >= id.Since() && !slices.Contains(s.Avoid, id)
}

func clamp[T ~int](x, lo, hi T) T { return min(max(x, lo), hi) }

// normalized returns the settings with every number in its range.
func (s Settings) normalized() Settings {
	s.Release = clamp(s.Release, ir.Oldest, ir.Latest)
	s.Features &= AllFeatures
	s.Steps = clamp(s.Steps, 1, 256)
	s.MaxBits = clamp(s.MaxBits, 64, 1024)
	s.MaxLanes = clamp(s.MaxLanes, 2, 64)
	s.MaxParams = clamp(s.MaxParams, 2, 32)
	s.MaxStack = clamp(s.MaxStack, 0, 1<<20)
	return s
}

// forBatch returns the settings of the batch that a function's seed belongs to.
func (s Settings) forBatch(seed uint64) Settings {
	c := seededChoices(^(seed >> indexBits))
	wanted := s.Always | s.Focus
	switch {
	case len(s.Native) > 0:
		wanted |= Vectors | RichSignatures | PointerParams
		s.Features &^= OddWidths | WideIntegers | Floats | ScalableVectors | Undef
	case s.target != nil && s.Features.Has(ScalableVectors) && c.intn(2) == 0:
		// A backend can split or widen a scalable vector, but not take it apart into lanes, as it does for all else that it lacks.
		wanted |= Vectors | ScalableVectors
		s.Features &^= OddWidths | WideIntegers | BFloat | FloatLibrary
	case s.target != nil:
		s.Features &^= ScalableVectors
	}
	s.Features &= s.Features.subset(&c) | wanted
	return s
}

func (s Settings) layout() *ir.Layout {
	l, err := ir.ParseLayout(s.Layout)
	if err != nil || l.AllocaSpace != 0 || l.GlobalSpace != 0 || l.ProgramSpace != 0 {
		return ir.DefaultLayout
	}
	return l
}
