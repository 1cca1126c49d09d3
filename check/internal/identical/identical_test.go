package identical

import (
	"strings"
	"testing"

	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/verify"
)

const program = `
target datalayout = "e-i64:64"
@table = internal constant [2 x i8] [i8 1, i8 2]
@next = global ptr @table
declare i8 @outside(i8) nounwind
define internal i8 @helper(i8 %a) {
  %r = call i8 @outside(i8 %a)
  ret i8 %r
}
define <2 x i8> @f(i8 noundef %x, ptr %p, <2 x i8> %v) nofree nounwind {
entry:
  %sum = add nsw i8 %x, 3
  %old = load i8, ptr %p, !range !0
  store atomic i8 %sum, ptr @next monotonic, align 1
  %less = icmp ult i8 %old, %sum
  br i1 %less, label %then, label %done
then:
  %h = tail call i8 @helper(i8 %sum)
  br label %done
done:
  %m = phi i8 [ %x, %entry ], [ %h, %then ]
  %w = insertelement <2 x i8> <i8 7, i8 7>, i8 %m, i32 0
  %s = shufflevector <2 x i8> %v, <2 x i8> %w, <2 x i32> <i32 0, i32 2>
  ret <2 x i8> %s
}
!0 = !{i8 0, i8 9}
`

func edited(t *testing.T, old, replacement string) *ir.Function {
	t.Helper()
	if !strings.Contains(program, old) {
		t.Fatalf("the program lacks %q", old)
	}
	m, err := verify.Read("program", []byte(strings.ReplaceAll(program, old, replacement)))
	if err != nil {
		t.Fatal(err)
	}
	return m.Function("f")
}

func TestSpellingsDoNotMatter(t *testing.T) {
	for old, replacement := range map[string]string{
		"%sum":              "%total",
		"<i8 7, i8 7>":      "splat (i8 7)",
		"[i8 1, i8 2]":      `c"\01\02"`,
		"nofree nounwind":   "nounwind nofree",
		"ptr %p, !range":    "ptr %p, align 1, !range",
		"!0 = ":             "@unreached = global i8 0\n!0 = ",
		"declare i8 @outsi": "\n; a comment\ndeclare i8 @outsi",
	} {
		if !Functions(edited(t, "", ""), edited(t, old, replacement)) {
			t.Errorf("%q for %q made a difference", replacement, old)
		}
	}
}

func TestEverythingWithAMeaningDoes(t *testing.T) {
	for _, change := range [][2]string{
		{"e-i64", "E-i64"}, {"i8 2]", "i8 3]"}, {"internal constant", "internal global"}, {"global ptr @table", "global ptr null"},
		{"@outside", "@elsewhere"}, {"(i8) nounwind", "(i8)"}, {"ret i8 %r", "ret i8 %a"}, {"noundef ", ""}, {"nofree ", ""},
		{"add nsw", "add"}, {"add nsw", "sub nsw"}, {"%x, 3", "%x, 4"}, {"%x, 3", "%x, poison"}, {"i8 9}", "i8 8}"}, {", !range !0", ""},
		{"ptr %p, !range", "ptr %p, align 2, !range"}, {"monotonic", "seq_cst"}, {"load i8", "load volatile i8"}, {"ult", "ule"},
		{"%old, %sum", "%sum, %old"}, {"label %then, label %done", "label %done, label %then"}, {"tail call", "call"},
		{"@helper(i8 %sum)", "@helper(i8 noundef %sum)"}, {"[ %x, %entry ]", "[ %old, %entry ]"}, {"<i8 7, i8 7>", "<i8 7, i8 undef>"},
		{"<i8 7, i8 7>", "zeroinitializer"}, {"i32 2>", "i32 3>"},
	} {
		before, after := edited(t, "", ""), edited(t, change[0], change[1])
		if Functions(before, after) || Functions(after, before) {
			t.Errorf("%q for %q made no difference", change[1], change[0])
		}
	}
}

func TestTwoFunctionsHaveTwoAddresses(t *testing.T) {
	m, err := verify.Read("pair", []byte(`
define ptr @src() { ret ptr @src }
define ptr @tgt() { ret ptr @tgt }
define void @src_loop() { call void @src_loop() ret void }
define void @tgt_loop() { call void @tgt_loop() ret void }`))
	if err != nil {
		t.Fatal(err)
	}
	if Functions(m.Function("src"), m.Function("tgt")) || !Functions(m.Function("src_loop"), m.Function("tgt_loop")) {
		t.Error("a function may call itself, but not take its own address")
	}
}
