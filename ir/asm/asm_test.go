package asm_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
)

func read(tb testing.TB, path string) string {
	tb.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return string(text)
}

func parse(tb testing.TB, text string) *ir.Module {
	tb.Helper()
	m, err := asm.Parse("test.ll", []byte(text))
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

func reprint(tb testing.TB, text string) string {
	tb.Helper()
	return string(asm.Print(parse(tb, text).Clone()))
}

// The files in testdata are written as Print writes, so each is its own expected result.
func TestReprint(t *testing.T) {
	variants := map[string]func(string) string{
		"clean":           func(s string) string { return s },
		"CRLF":            func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"BOM":             func(s string) string { return "\ufeff" + s },
		"tabs":            func(s string) string { return strings.ReplaceAll(s, "\n  ", "\n\t") },
		"comments":        func(s string) string { return strings.ReplaceAll(s, "\n", " /* } */ ; \"é\n") },
		"no last newline": strings.TrimSpace,
	}
	for _, path := range testenv.Files(t, "testdata", ".ll") {
		want := read(t, path)
		for name, vary := range variants {
			if got := reprint(t, vary(want)); got != want {
				t.Errorf("%s, %s: got\n%s", path, name, got)
			}
		}
	}
}

func TestRespelling(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"mixed pointers", "declare ptr @f(i8*)", "declare ptr @f(ptr)"},
		{"mixed pointers, typed first", "declare i8* @f(ptr)", "declare ptr @f(ptr)"},
		{"pointees that disagree", "@a = global i8 0\n@b = global i32* @a", "@b = global ptr @a"},
		{"skipped numbers", "define i8 @f(i8 %5) {\n%9 = add i8 %5, 1\nret i8 %9 }", "%2 = add i8 %0, 1"},
		{"undeclared intrinsic", "define void @f() { call i8 @llvm.ctpop(i8 1) ret void }", "declare i8 @llvm.ctpop.i8(i8)"},
		{"later group", "declare void @f() cold #1\nattributes #1 = { align=8 nounwind }", "@f() cold nounwind align 8"},
		{"type alias", "%t = type [2 x i8]\n@g = external global %t", "global [2 x i8]"},
		{"hexadecimal integers", "@g = global [2 x i16] [i16 u0xFF, i16 s0xFF]", "[i16 255, i16 -1]"},
		{"half as a decimal", "@g = global half -0.5", "half 0xHB800"},
		{"old musttail", "define void @f(...) { musttail call void (...) @f(, ...) ret void }", "@f(...)\n"},
		{
			"old scalable splat",
			"define <vscale x 1 x i8> @f() { ret <vscale x 1 x i8> shufflevector (<vscale x 1 x i8> insertelement " +
				"(<vscale x 1 x i8> poison, i8 7, i32 0), <vscale x 1 x i8> poison, <vscale x 1 x i32> zeroinitializer) }",
			"splat (i8 7)",
		},
	} {
		if got := reprint(t, c.text); !strings.Contains(got, c.want) {
			t.Errorf("%s: no %q in\n%s", c.name, c.want, got)
		}
	}
}

// doubling returns types of which each holds the next one twice.
func doubling(levels int) string {
	var text strings.Builder
	for i := range levels {
		fmt.Fprintf(&text, "%%t%d = type { %%t%d, %%t%[2]d }\n", i, i+1)
	}
	return text.String()
}

func TestErrors(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"define i8 @f() {\n  ret i8 %x\n}", "2:10: %x is never defined"},
		{"define i8 @f(i1 %x) {\r\n\tret i8 %x\r\n}", "2:9: %x has type i1, but is used as i8"},
		{"define void @f() {\n  %x = add i8 1, 1\n}", "3:1: the block before this has no terminator"},
		{"define void @f() {\n  %x = add exact i8 1, 1", "2:12: add cannot be exact"},
		{"define void @f() {\n  frob", "2:3: expected an instruction, found 'frob'"},
		{"@\"é\" = global ptr @h", "1:19: @h is never declared"},
		{"@g = global i8 0\n@g = global i8 0", "2:1: @g is defined twice"},
		{"@g = global float 0x3FB999999999999A", "1:19: 0x3FB999999999999A is not exactly a value of type float"},
		{"@g = global half 1.0e9", "1:18: 1.0e9 is out of the range of its type"},
		{"@g = global half f0x1", "1:18: a constant of type half has 4 hexadecimal digits"},
		{"@g = global double 0x1.0p99999999999", "1:20: a float is limited to"},
		{"@g = global [2 x i8] [i8 1]", "1:22: [2 x i8] has 2 members, not 1"},
		{"!0 = !{!1}", "1:8: !1 is never defined"},
		{"@g = global i8", "1:15: expected a value, found the end of the file"},
		{"source_filename = \"a", "1:19: this string is never closed"},
		{"target datalayout = \"q\"", "1:21: data layout part"},
		{"%a = type { [1 x %a] }", "1:1: the type %a contains itself"},
		{"@g = global i8388609 0", "1:13: an integer type must have from 1 to 8388608 bits"},
		{"@g = global i8 " + strings.Repeat("9", 1e6), "1:16: a decimal number is limited"},
		{"@g = global " + strings.Repeat("{", 1e6), "1:269: nested deeper than the limit"},
		{"@g = global i8" + strings.Repeat("*", 1e6), "1:271: nested deeper than the limit"},
		{"!0 = " + strings.Repeat("!{", 1e6), "1:518: nested deeper than the limit"},
		{doubling(64) + "%t64 = type {}", "1:1: this type has more parts than the limit"},
	} {
		_, err := asm.Parse("bad.ll", []byte(c.text))
		if _, ok := errors.AsType[*asm.Error](err); !ok || !strings.HasPrefix(err.Error(), "bad.ll:"+c.want) {
			t.Errorf("%.60q: got %v, want %s", c.text, err, c.want)
		}
	}
}

func TestHalvesWrittenInDecimal(t *testing.T) {
	var text strings.Builder
	var want []uint64
	for bits := uint64(0); bits < 0x7C00; bits += 7 {
		exponent, fraction := int(bits>>10), float64(bits&1023)
		if exponent > 0 {
			fraction += 1024
		}
		fmt.Fprintf(&text, "@g%d = global half %.30e\n", bits, fraction*float64(uint64(1)<<max(exponent, 1))/(1<<25))
		want = append(want, bits)
	}
	for i, g := range parse(t, text.String()).Globals {
		if got, _ := ir.BitsOf(g.Init); got.Uint64() != want[i] {
			t.Fatalf("got %#x, want %#x", got.Uint64(), want[i])
		}
	}
}

func TestNames(t *testing.T) {
	m := ir.NewModule()
	f := m.AddFunction("f", ir.Func(ir.I8, ir.I8))
	b := ir.AtEnd(f.AddBlock("x"))
	var last ir.Value = f.Params[0]
	for _, name := range []string{"x", "x.1", "", "7"} {
		in := b.Unary(ir.Freeze, last)
		in.Name, last = name, in
	}
	b.Ret(last)
	want := "define i8 @f(i8 %0) {\nx:\n  %x.2 = freeze i8 %0\n  %x.1 = freeze i8 %x.2\n" +
		"  %1 = freeze i8 %x.1\n  %\"7\" = freeze i8 %1\n  ret i8 %\"7\"\n}\n"
	if got := string(asm.Print(m)); got != want {
		t.Errorf("got\n%s", got)
	}
	if got := asm.Names(f).Instr(f.Entry().First()); got != "%x.2 = freeze i8 %0" {
		t.Errorf("got %s", got)
	}
}

func TestStaleUseOrderIsLeftOut(t *testing.T) {
	m := parse(t, read(t, "testdata/opaque.ll"))
	flow := m.Function("flow")
	flow.Entry().Last().SetArg(0, ir.Zero(ir.I32))
	if got := string(asm.Print(m)); strings.Contains(got, "uselistorder") {
		t.Errorf("got\n%s", got)
	}
}
