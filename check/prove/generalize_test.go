package prove_test

import (
	"strings"
	"testing"

	"github.com/irrefute/irrefute/check/prove"
	"github.com/irrefute/irrefute/ir/verify"
)

func generalize(t *testing.T, p *prove.Prover, signature, source, target string) (prove.Generalization, error) {
	t.Helper()
	result, params, _ := strings.Cut(signature, " (")
	define := func(name, body string) string {
		return "define " + result + " @" + name + "(" + params + " {\n" + strings.ReplaceAll(body, " // ", "\n") + "\nret " + result + " %r\n}\n"
	}
	m, err := verify.Read("t.ll", []byte(define("src", source)+define("tgt", target)))
	if err != nil {
		t.Fatal(err)
	}
	return p.Generalize(t.Context(), "a", m.Function("src"), m.Function("tgt"))
}

func TestGeneralize(t *testing.T) {
	p := newProver(t, options(t, 1, 2, 3, 4, 5, 8))
	for _, c := range []struct {
		why, signature, source, target string
		wrong                          bool
		precondition, text             string
	}{
		{"constants are computed", "i8 (i8 %x)", "%a = shl i8 %x, 2 // %r = shl i8 %a, 3", "%r = shl i8 %x, 5",
			false, "C1 + C2 u< A", "%r = shl iA %x, C1 + C2"},
		{"widths explain constants", "i32 (i32 %x)", "%n = trunc i32 %x to i8 // %r = zext i8 %n to i32", "%r = and i32 %x, 255",
			false, "", "%r = and iB %x, mask(A)"},
		{"lanes are lifted, and what both sides keep is an input", "<2 x i8> (<2 x i8> %x, <2 x i8> %y)",
			"%m = mul <2 x i8> %x, %y // %a = xor <2 x i8> %m, <i8 poison, i8 -1> // %r = add <2 x i8> %a, splat (i8 1)",
			"%m = mul <2 x i8> %x, %y // %r = sub <2 x i8> zeroinitializer, %m", false, "C1", "%r = sub iA C1 + C2, %m"},
		{"a second read is frozen", "i8 (i8 %x)", "%r = mul i8 %x, 2", "%r = add i8 %x, %x", false, "C == 2", "freeze iA %x"},
		{"a wrong rewrite may need other widths", "i1 (i8 %p, i8 %q)",
			"%a = zext i8 %p to i11 // %b = zext i8 %q to i11 // %m = mul i11 %a, %b // %r = icmp ugt i11 %m, 255",
			"%o = call {i8, i1} @llvm.umul.with.overflow.i8(i8 %p, i8 %q) // %r = extractvalue {i8, i1} %o, 1", true, "B >= 2 * A", "i(2 * A)"},
		{"or facts", "i32 (i8 %x)", "%r = sext i8 %x to i32", "%r = zext i8 %x to i32", true, "%x s>= 0", "zext iA %x to iB"},
	} {
		got, err := generalize(t, p, c.signature, c.source, c.target)
		if err != nil || !got.AllWidths || got.ExampleIsWrong != c.wrong || !strings.HasPrefix(got.Precondition, c.precondition) ||
			c.precondition == "" && got.Precondition != "" || !strings.Contains(got.Text, c.text) {
			t.Errorf("%s: %v\n%s", c.why, err, got)
		}
	}
}

func TestWhatCannotBeGeneralized(t *testing.T) {
	p := newProver(t, options(t, 1, 2, 3))
	for want, c := range map[string][3]string{
		"cannot hold this load": {"i8 (ptr %p)", "%r = load i8, ptr %p", "%r = load i8, ptr %p"},
		"one block":             {"i8 (i8 %x)", "br label %b // b: // %r = add i8 %x, 1", "%r = add i8 %x, 1"},
		"reads argument 2":      {"i8 (i8 %x, i8 %y)", "%r = add i8 %x, 1", "%r = add i8 %y, 1"},
		"with undef":            {"i8 (i8 %x)", "%r = add i8 %x, undef", "%r = add i8 %x, 1"},
		"no precondition":       {"i8 (i8 %x)", "%r = freeze i8 %x", "%r = udiv i8 %x, poison"},
	} {
		if got, err := generalize(t, p, c[0], c[1], c[2]); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v\n%s", want, err, got)
		}
	}
}
