package gen

import (
	"strings"
	"testing"

	"github.com/irrefute/irrefute/ir"
)

// instance expands an idiom with the simplest choices, and returns its instructions.
func instance(t *testing.T, text string) string {
	t.Helper()
	parsed, err := parseIdiom(text, theLibrary().groups)
	if err != nil {
		t.Fatal(err)
	}
	g := newGenerator(ir.NewModule(), everything(ir.Usual), byteChoices(nil), "f")
	g.theme = theme{scalar: ir.I16, float: ir.Float, shape: ir.I1}
	f := g.module.AddFunction("f", ir.Func(ir.Void))
	g.define(f, func() { g.keep(g.instantiate(parsed, g.theme, true)) })
	lines := strings.Split(definitions(f), "\n  ")
	return strings.Join(lines[1:len(lines)-1], "; ")
}

func TestIdiomNotation(t *testing.T) {
	for text, want := range map[string]string{
		"or(shl(x, K1), lshr(x, sub(W, K1)))":     "%2 = shl i16 %0, 1; %3 = lshr i16 %0, 15; %4 = or i16 %2, %3",
		"mul(add(x, y), add(x, y))":               "%3 = add i16 %0, %1; %4 = mul i16 %3, %3",
		"t1 = sub+nsw|add(7, x); and(t1, UMAX:N)": "%2 = sub nsw i16 7, %0; %3 = and i16 %2, 255",
		"ult/slt(zext/sext:D(x), SMIN:T)":         "%2 = zext i16 %0 to i32; %3 = icmp ult i32 %2, -32768",
		"fpext:G(fmul(f, -0.0))":                  "%2 = fmul float %0, -0.000000e+00; %3 = fpext float %2 to double",
	} {
		if got := instance(t, text); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestBadIdiomsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"frob(x)":         `unknown operation "frob"`,
		"add(x)":          `wrong number of arguments to "add"`,
		"add(x, o)":       `unknown name "o"`,
		"add+fast(x, y)":  `unknown flag "fast"`,
		"zext:Q(x)":       `unknown type "Q"`,
		"add(x, y) extra": `unexpected "extra"`,
		"add(x, y":        `unexpected ""`,
	} {
		if _, err := parseIdiom(text, theLibrary().groups); err == nil || err.Error() != want {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func FuzzParseIdiom(f *testing.F) {
	f.Add("t1 = sub+nsw|add(7, x); ult/slt(t1, ext':T(a))")
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := parseIdiom(text, theLibrary().groups)
		if err == nil && parsed.root.id >= parsed.nodes {
			t.Errorf("the root is node %d of %d", parsed.root.id, parsed.nodes)
		}
	})
}
