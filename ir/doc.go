// Package ir is LLVM's intermediate representation in memory: types, values,
// modules, the data layout, a builder and cloning. Its subpackages read and
// write the text, verify, and convert between releases.
//
// Invariants:
//   - Types are interned and immutable, so == compares them. A named struct is
//     a type of its own; SameShape compares types across modules.
//   - Constants are immutable once built, and may be shared freely.
//   - Operands change only through methods, which keep the use lists of
//     parameters and instructions, and the predecessors of blocks, exact.
//   - A module may be read by many goroutines at once, or changed by one.
package ir

// Release is a major version of LLVM.
type Release int

// The releases whose IR is understood.
const (
	Oldest Release = 13
	Latest Release = 23
	// Usual is the newest whose tools are packaged. A module is in its form unless
	// it needs another, so that the opt which people have reads what is written.
	Usual Release = 22
)

// TypedPointers reports whether the release writes i8* rather than ptr.
func (r Release) TypedPointers() bool { return r < 15 }

// MaxIntWidth is the widest integer type that LLVM has.
const MaxIntWidth = 1 << 23
