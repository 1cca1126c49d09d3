package fuzz_test

import (
	"bytes"
	"context"
	"fmt"

	"github.com/irrefute/irrefute/fuzz"
)

// optimize stands for your compiler. It believes that signs do not matter.
func optimize(module []byte, _ string) ([]byte, error) {
	return bytes.ReplaceAll(module, []byte("= ashr "), []byte("= lshr ")), nil
}

// In a fuzz target, give each seed to f.Add, and call Try from f.Fuzz:
//
//	func FuzzMine(f *testing.F) {
//		mine := fuzz.Compiler{Name: "mine", Optimize: optimize}
//		probe := fuzz.Probe{Subject: mine.Subject(), Passes: []string{"O2"}, Out: "out"}
//		for _, seed := range fuzz.Seeds(64) { f.Add(seed) }
//		f.Fuzz(func(t *testing.T, data []byte) {
//			if _, err := probe.Try(t.Context(), data); err != nil {
//				t.Fatal(err)
//			}
//		})
//	}
func ExampleProbe() {
	mine := fuzz.Compiler{Name: "mine", Optimize: optimize}
	probe := fuzz.Probe{Subject: mine.Subject(), Passes: []string{"O2"}}
	for _, seed := range fuzz.Seeds(1000) {
		if _, err := probe.Try(context.Background(), seed); err != nil {
			fmt.Printf("%.15s\n", err) // the program and the counterexample follow
			break
		}
	}
	// Output: mine, O2: wrong
}
