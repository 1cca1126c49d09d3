package tiny

import (
	"strings"
	"testing"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/ir/verify"
)

func TestFunctionsOfEveryClassAreValid(t *testing.T) {
	m, first := ir.NewModule(), uint64(0)
	for _, c := range classes {
		for i := range uint64(200) {
			if f := Add(m, first+i); f.Result().Bits != c.width || f.Size() <= c.length {
				t.Fatalf("%s is not of class %v", f.Name, c)
			}
		}
		first += c.size()
	}
	if err := verify.Module(m); err != nil {
		t.Fatal(err)
	}
}

func TestAClassIsEnumeratedWhole(t *testing.T) {
	seen := map[string]bool{}
	for n := range classes[1].size() {
		f := Add(ir.NewModule(), classes[0].size()+n)
		seen[strings.TrimSpace(asm.Names(f).Instr(f.Entry().First()))] = true
	}
	for _, want := range []string{"shl nuw nsw i3 -4, %0", "sdiv exact i3 %0, -1", "icmp sge i3 %1, %0", "or disjoint i3 %0, 3", "sub i3 %0, %0"} {
		if !seen["%3 = "+want] {
			t.Errorf("no function is %s", want)
		}
	}
}
