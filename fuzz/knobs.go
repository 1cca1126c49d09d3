package fuzz

import (
	"math/rand/v2"

	gofuzz "github.com/google/gofuzz"

	"github.com/irrefute/irrefute/fuzz/gen"
)

// knobsSize is eight bytes for each knob, after the eight that gofuzz takes for itself.
const knobsSize = 64

// knobs are what the first bytes of a fuzzer's input decide. Their number is
// fixed, so that a change to one leaves the generator's choices where they were.
type knobs struct {
	Experiment uint64 // which pipeline or target
	Seed       uint64 // of the inputs, and of llc's flags
	Features   uint64

	Steps, MaxBits, MaxLanes, MaxParams uint64
}

// readKnobs splits an input into the knobs and the generator's choices.
func readKnobs(data []byte) (k knobs, choices []byte) {
	prefix := make([]byte, knobsSize)
	n := copy(prefix, data)
	// Left to itself, gofuzz would read sixteen bytes for a number and ignore half.
	gofuzz.NewFromGoFuzz(prefix).Funcs(func(knob *uint64, c gofuzz.Continue) { *knob = c.Uint64() }).Fuzz(&k)
	return k, data[n:]
}

// narrow returns settings that allow no more than s does.
func (k knobs) narrow(s gen.Settings) gen.Settings {
	between := func(least, most int, knob uint64) int { return least + int(knob%uint64(max(most-least, 0)+1)) }
	s.Features &= gen.Features(k.Features) | s.Always
	s.Steps = between(1, s.Steps, k.Steps)
	s.MaxBits = between(64, s.MaxBits, k.MaxBits)
	s.MaxLanes = between(2, s.MaxLanes, k.MaxLanes)
	s.MaxParams = between(2, s.MaxParams, k.MaxParams)
	return s
}

// Seeds returns n inputs for a Probe to start from, the same ones each time.
// An engine grows its inputs slowly, and a short one is a trivial program.
func Seeds(n int) [][]byte {
	random := rand.NewChaCha8([32]byte{})
	seeds := make([][]byte, n)
	for i := range seeds {
		seeds[i] = make([]byte, knobsSize+256<<(i%4))
		_, _ = random.Read(seeds[i]) // it never fails
	}
	return seeds
}
