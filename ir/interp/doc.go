// Package interp runs LLVM IR, and decides on given inputs whether one function refines another.
//
// Compile turns each function into a flat list of steps over registers. A
// register is a cell of up to 64 bits; wider integers, vectors and aggregates
// take several. A run is concrete: wherever the semantics leaves a choice, it
// makes one, and marks the bits that depend on it. A comparison then tries
// other choices only where those marks reach something that is observed.
//
// Invariants:
//   - Marks may be too many but never too few: a bit that is not loose has the
//     same value under every choice that keeps the run's risk set as it is.
//   - What is not modelled is refused by Compile, ends the run as Unmodelled,
//     or makes the answer inexact. It never passes in silence.
//   - Differs is answered only when no choice of the source can match.
package interp
