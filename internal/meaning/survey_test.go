package meaning_test

import (
	"cmp"
	"testing"

	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/verify"
)

func read(t *testing.T, text string) *ir.Module {
	t.Helper()
	m, err := verify.Read(t.Name(), []byte(text))
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return m
}

// barred says where a construct bars a proof. Each value includes those before it.
type barred int

const (
	nowhere barred = iota
	inTarget
	inSource
	whenUnchanged
)

func TestObjection(t *testing.T) {
	const plain = "define void @f() { ret void }\n"
	body := func(instr string) string {
		return "declare void @g()\ndefine void @f(ptr %p, float %x) {\n" + instr + "\nret void\n}\n"
	}
	flag := func(name string) string {
		return plain + "!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"" + name + "\", i32 1}"
	}
	loop := func(property string) string {
		return body("br label %l\nl:\nbr i1 false, label %l, label %e, !llvm.loop !0\ne:") + "!0 = distinct !{!0, !{!\"" + property + "\"}}"
	}
	const assume, unstable = "declare void @llvm.assume(i1)\n", "target datalayout = \"ni:1\"\n"
	for _, c := range []struct {
		release ir.Release
		text    string
		where   barred
		want    string
	}{
		{text: body("fadd nnan nsz float %x, %x")},
		{text: body("call void @g() cold, !prof !{!\"branch_weights\", i32 1}")},
		{text: body("load i8, ptr %p, !tbaa.struct !{}")},
		{text: body("fadd reassoc float %x, %x"), where: inTarget, want: "the flag reassoc is not checked"},
		{text: body("load i8, ptr %p, !invariant.group !{}"), where: inTarget, want: "!invariant.group is not checked"},
		{text: body("load atomic i8, ptr %p acquire, align 1"), where: inSource, want: "the flag acquire is not modelled"},
		{text: body("fence seq_cst"), where: inSource, want: "the instruction fence is not modelled"},
		{text: body("call void @g() convergent"), where: inSource, want: "the attribute convergent is not modelled"},
		{text: body(`call void @g() ["deopt"()]`), where: inSource, want: "the operand bundle deopt is not modelled"},
		{text: `define void @f() gc "erlang" { ret void }`, where: inSource, want: "the symbol property gc is not modelled"},

		// What has no row.
		{text: body("load i8, ptr %p, !odd !{}"), where: whenUnchanged, want: "!odd has no known meaning"},
		{text: body(`call void @g() ["odd"()]`), where: whenUnchanged, want: "the operand bundle odd has no known meaning"},
		{text: `define void @f(i8 "odd" %x) { ret void }`, where: whenUnchanged, want: `the attribute "odd" has no known meaning`},
		{text: `define "odd" i8 @f() { ret i8 0 }`, where: whenUnchanged, want: `the attribute "odd" has no known meaning`},
		{text: assume + body(`call void @llvm.assume(i1 true) ["nonnull"(ptr %p)]`)},
		{text: assume + body(`call void @llvm.assume(i1 true) ["nofree"(ptr %p)]`), where: whenUnchanged, want: "the assumption nofree has no known meaning"},
		{text: flag("wchar_size")},
		{text: flag("odd"), where: whenUnchanged, want: "the module flag odd has no known meaning"},
		{text: loop("llvm.loop.unroll.disable")},
		{text: loop("llvm.loop.odd"), where: whenUnchanged, want: "!llvm.loop.odd has no known meaning"},
		{release: 22, text: body(`store ptr %p, ptr %p, !captures !{!"address"}`)},
		{release: 21, text: body(`store ptr %p, ptr %p, !captures !{!"address"}`), where: whenUnchanged, want: "!captures has no known meaning"},

		// Only what the function reaches counts.
		{text: "declare void @h() convergent\n" + plain},
		{text: "declare void @h() convergent\n" + body("call void @h()"), where: inSource, want: "the attribute convergent is not modelled"},
		{text: "@v = global i8 0, !odd !{}\n@w = global ptr @v\n" + body("load ptr, ptr @w"), where: whenUnchanged, want: "!odd has no known meaning"},
		{text: unstable + body("load ptr, ptr %p")},
		{text: unstable + body("store ptr addrspace(1) null, ptr %p"), where: inSource, want: "the data-layout field ni is not modelled"},

		// A quoted attribute that is switched off is as good as absent.
		{text: `define void @f() "unsafe-fp-math"="false" "denormal-fp-math"="ieee,ieee" { ret void }`},
		{text: `define void @f() "unsafe-fp-math"="true" { ret void }`, where: inTarget, want: `the attribute "unsafe-fp-math" is not checked`},
		{text: `define void @f() "denormal-fp-math"="ieee,dynamic" { ret void }`, where: inSource, want: `the attribute "denormal-fp-math" is not modelled`},
	} {
		release, f, other := cmp.Or(c.release, ir.Usual), read(t, c.text).Function("f"), read(t, plain).Function("f")
		for where, got := range map[barred]string{
			inTarget:      meaning.Objection(release, other, f, false),
			inSource:      meaning.Objection(release, f, other, false),
			whenUnchanged: meaning.Objection(release, f, f, true),
		} {
			want := c.want
			if where > c.where {
				want = ""
			}
			if got != want {
				t.Errorf("%s: got %q, want %q, of\n%s", [...]string{nowhere: "", "in the target", "in the source", "unchanged"}[where], got, want, c.text)
			}
		}
	}
}
