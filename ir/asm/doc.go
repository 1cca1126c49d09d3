// Package asm reads and writes LLVM's textual IR, as releases 13 to 23 spell it.
//
// Parse checks the grammar, that every name is defined once, and that each use
// of a value has its type. All else is left to package verify, so a module from
// a file is safe to print and to verify, and for nothing more until then.
//
// Print writes exactly what a module holds, and reading that back gives the
// same module. Comments, the numbers of unnamed things, and metadata and
// attribute groups that nothing refers to are not part of a module.
package asm
