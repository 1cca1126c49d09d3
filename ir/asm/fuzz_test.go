package asm_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/ir/convert"
	"github.com/irrefute/irrefute/ir/verify"
)

// FuzzRead holds that any text is either refused with a position, or gives a
// module that survives printing and stays valid through every conversion.
func FuzzRead(f *testing.F) {
	for _, dir := range []string{"testdata", "../convert/testdata", "../verify/testdata"} {
		for _, path := range testenv.Files(f, dir, ".ll") {
			text := read(f, path)
			f.Add([]byte(text))
			for part := range strings.SplitSeq(text, "\n\n") {
				f.Add([]byte(part))
			}
		}
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		m, err := verify.Read("fuzz.ll", text)
		if err != nil {
			if at, ok := errors.AsType[*asm.Error](err); !ok || at.Line < 1 || at.Column < 1 {
				t.Fatalf("no position in %v", err)
			}
			return
		}
		checkStable(t, "fuzz.ll", text)
		for _, release := range []ir.Release{ir.Oldest, 19, ir.Latest} {
			converted, _ := convert.To(m, release)
			if err := verify.Module(converted); err != nil {
				t.Fatalf("for release %d: %v", release, err)
			}
		}
	})
}
