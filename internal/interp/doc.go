// Package interp is the machine that runs LLVM IR.
//
// Compile turns each function into a flat list of steps over registers. A
// register is a cell of up to 64 bits; wider integers, vectors and aggregates
// take several. A run is concrete: wherever the semantics leaves a choice, it
// makes one, and marks the bits that depend on it. Most callers need only a Program;
// the state of a Machine is there for package compare to read.
//
// Invariants:
//   - Marks may be too many but never too few: a bit that is not loose has the
//     same value under every choice that keeps the run's risk set as it is.
//   - What is not modelled is refused by Compile, ends the run as Unmodelled,
//     or makes the answer inexact. It never passes in silence.
package interp
