// Package gen makes random programs for testing compilers.
//
// Most are small: a few idioms of the kind that optimizers and code generators
// look for, at any width or over vectors, each with a detail or two changed.
// The rest wrap idioms in control flow, memory and calls.
//
// Invariants:
//   - Every program is valid and terminates, and nearly all are defined on many inputs.
//   - Settings and a seed, or settings and bytes, decide a program exactly.
//   - The externally visible functions of a module are the ones to test. Any two
//     share no symbol but the declarations of intrinsics.
//
// A function is called f_ and its own seed in hexadecimal, so its name is enough to make it again. Each batch
// turns on a random subset of the features, so many batches are better than a huge one. Modules are spelled as in LLVM 22.
package gen

import (
	"strconv"
	"strings"

	"github.com/irrefute/irrefute/ir"
)

// The low bits of a function's seed are its index in its batch. The others
// decide the batch's features, so that the seed alone gives the function again.
const indexBits = 20

// Batch returns a module with n functions to test, at most 2^20, made with one
// random subset of the features. Each function's name holds its own seed.
func Batch(s Settings, seed uint64, n int) *ir.Module {
	return generate(s, mix(seed)<<indexBits, min(n, 1<<indexBits))
}

// Function returns a function, in a module of its own, exactly as it is in any
// batch that had the same settings and gave it that seed.
func Function(s Settings, seed uint64) *ir.Function {
	return generate(s, seed, 1).Function(nameOf(seed))
}

// FromBytes returns a function @f, in a module of its own, whose every choice
// comes from data. It may use all of s.Features. A small change of the bytes is
// a small change of the function, and no bytes give the simplest one.
func FromBytes(s Settings, data []byte) *ir.Function {
	m := ir.NewModule()
	m.Layout = s.layout()
	return newGenerator(m, s.normalized(), byteChoices(data), "f").program()
}

// Entries returns the functions to test in a generated module.
func Entries(m *ir.Module) []*ir.Function {
	var entries []*ir.Function
	for _, f := range m.Functions {
		if !f.IsDeclaration() && !f.Linkage.IsLocal() {
			entries = append(entries, f)
		}
	}
	return entries
}

// SeedOf returns the seed in the name of one of a batch's functions.
func SeedOf(name string) (seed uint64, ok bool) {
	digits, ok := strings.CutPrefix(name, "f_")
	seed, err := strconv.ParseUint(digits, 16, 64)
	return seed, ok && err == nil
}

func nameOf(seed uint64) string { return "f_" + strconv.FormatUint(seed, 16) }

func generate(s Settings, first uint64, n int) *ir.Module {
	m := ir.NewModule()
	m.Layout = s.layout()
	s = s.normalized().forBatch(first)
	for i := range n {
		seed := first + uint64(i)
		newGenerator(m, s, seededChoices(seed), nameOf(seed)).program()
	}
	return m
}
