package standin

import (
	"fmt"
	"strings"
	"testing"

	"github.com/irrefute/irrefute/internal/interp"
	"github.com/irrefute/irrefute/internal/interp/runs"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/verify"
)

// replaced returns the stand-ins for a function that makes one call.
func replaced(t *testing.T, result, callee string, args ...string) Pair {
	var types []string
	for _, a := range args {
		end := strings.Index(a, " ")
		if a[0] == '<' {
			end = strings.Index(a, ">") + 1
		}
		types = append(types, a[:end])
	}
	text := fmt.Sprintf("@text = constant [4 x i8] c\"abc\\00\"\ndeclare %[1]s @%[2]s(%[3]s)\ndefine %[1]s @f() {\n%%r = call %[1]s @%[2]s(%[4]s)\nret %[1]s %%r\n}",
		result, callee, strings.Join(types, ", "), strings.Join(args, ", "))
	m, err := verify.Read("call.ll", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return Replace(m.Function("f"), m.Function("f"))
}

func TestModels(t *testing.T) {
	const four, eight = "<4 x i32>", "<8 x i16>"
	const counting, edges = four + " <i32 1, i32 2, i32 3, i32 -4>", four + " <i32 70000, i32 -70000, i32 -1, i32 5>"
	for _, c := range []struct {
		result, callee string
		args           []string
		want           string
	}{
		{"i32", "ffs", []string{"i32 40"}, "4"},
		{"i64", "labs", []string{"i64 -7"}, "7"},
		{"i64", "strlen", []string{"ptr @text"}, "3"},
		{four, "llvm.x86.sse2.psrai.d", []string{counting, "i32 99"}, "<0, 0, 0, -1>"},
		{four, "llvm.x86.sse2.psll.d", []string{counting, four + " <i32 1, i32 0, i32 9, i32 poison>"}, "<2, 4, 6, -8>"},
		{four, "llvm.x86.avx2.psrlv.d", []string{edges, counting}, "<35000, 1073724324, 536870911, 0>"},
		{four, "llvm.x86.ssse3.phsub.d.128", []string{counting, edges}, "<-1, 7, 140000, -6>"},
		{four, "llvm.x86.ssse3.psign.d.128", []string{counting, edges}, "<1, -2, -3, -4>"},
		{eight, "llvm.x86.sse41.packusdw", []string{counting, edges}, "<1, 2, 3, 0, -1, 0, 0, 5>"},
		{four, "llvm.x86.avx512.pternlog.d.128", []string{four + " splat (i32 240)", four + " splat (i32 204)", four + " splat (i32 170)", "i32 88"}, "<88, 88, 88, 88>"},
	} {
		pair := replaced(t, c.result, c.callee, c.args...)
		p, err := interp.Compile(pair.Source, interp.Options{})
		if err != nil || pair.Opaque != "" {
			t.Fatalf("%s has no model: %v", c.callee, err)
		}
		if got := p.Format(pair.Source.Result(), p.Run(&runs.Input{}).Result); got != c.want {
			t.Errorf("%s gives %s, want %s", c.callee, got, c.want)
		}
	}
}

func TestUnknownIntrinsicsBecomeExternal(t *testing.T) {
	for _, name := range []string{"llvm.made.up", "llvm.x86.sse2.psll.d"} {
		pair := replaced(t, "i32", name, "i32 1")
		callee := ir.Reach(pair.Source)[1].(*ir.Function)
		if pair.Opaque != name || callee.IsIntrinsic() || !callee.IsDeclaration() {
			t.Errorf("%s became @%s, noted as %q", name, callee.Name, pair.Opaque)
		}
	}
}
