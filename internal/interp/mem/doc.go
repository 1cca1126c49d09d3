// Package mem is how the interpreter holds values: in cells of up to 64 bits, and in bytes of memory.
//
// Beside its bits, each has marks that say whether it is poison or undef, which of its bits other
// choices may change, and what a pointer is based on. A Shape says where the cells of a type lie in memory.
package mem
