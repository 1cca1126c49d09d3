package asm_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/testenv/cases"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
)

func TestNewFloatLiterals(t *testing.T) {
	for literal, want := range map[string]string{
		"float 0.1": "3dcccccd", "half 0x1.8p+1": "4200", "double -0x1.0p-1074": "8000000000000001", "bfloat +inf": "7f80",
		"float -qnan": "ffc00000", "float +nan(0x5)": "7fc00005", "float -snan(0x5)": "ff800005", "half f0x0001": "1",
		"x86_fp80 1.5": "3fffc000000000000000", "fp128 0.1": "3ffb999999999999999999999999999a",
	} {
		m := parse(t, "@g = global "+literal)
		if bits, _ := ir.BitsOf(m.Globals[0].Init); bits.Big().Text(16) != want || m.Release != ir.Latest {
			t.Errorf("%s: got %x in release %d", literal, bits.Big(), m.Release)
		}
	}
}

func TestTheLatestReleaseReadsLiteralsAsWeDo(t *testing.T) {
	tools, rng := check.TraitsOf(cases.LLVM(t, ir.Latest)).Tools, rand.New(rand.NewPCG(1, 0))
	text := read(t, "testdata/latest.ll")
	for i := range 600 {
		literal := []string{
			fmt.Sprintf("%d.%de-%d", rng.IntN(999)+1, rng.Uint64(), rng.IntN(4)), fmt.Sprintf("-0x1.%xp%d", rng.Uint64(), rng.IntN(30)-20),
			fmt.Sprintf("+nan(%#x)", rng.IntN(64)), fmt.Sprintf("-snan(%#x)", rng.IntN(63)+1),
		}[rng.IntN(4)]
		text += fmt.Sprintf("@g%d = global %s %s\n", i, strings.Fields("half bfloat float double x86_fp80 fp128")[i%6], literal)
	}
	var printed [2][]byte
	for i, input := range []string{text, reprint(t, text)} {
		var err error
		if printed[i], err = tools.Run(t.Context(), tools.Opt("verify"), []byte(input), time.Minute); err != nil {
			t.Fatal(err)
		}
	}
	if !bytes.Equal(printed[0], printed[1]) {
		t.Errorf("the text gives\n%s\nand our reprint\n%s", printed[0], printed[1])
	}
	if _, err := asm.Parse("printed.ll", printed[0]); err != nil {
		t.Error(err)
	}
}
