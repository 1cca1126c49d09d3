package interp

import (
	"testing"

	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir/asm"
)

func FuzzParseInput(f *testing.F) {
	m, err := asm.Parse("f.ll", []byte("define void @f({ i1, [2 x half] } %a, <2 x ptr> %b, i70 %c) {\n ret void\n}"))
	if err != nil {
		f.Fatal(err)
	}
	p, err := Compile(m.Function("f"), Options{})
	if err != nil {
		f.Fatal(err)
	}
	f.Add("{true, [nan(0x7C01), -inf]}, <&4, null>, -0x10")
	f.Add("poison, undef, 7")
	f.Fuzz(func(t *testing.T, text string) {
		if in, err := p.ParseInput(text); err == nil && p.Run(in).Ending != runs.Returned {
			t.Errorf("%q was read as %v, which does not run", text, p.Describe(in))
		}
	})
}
