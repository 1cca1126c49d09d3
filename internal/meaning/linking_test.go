package meaning_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
)

func TestBreach(t *testing.T) {
	for _, c := range []struct{ before, after, want string }{
		{"global i32 0", "global i32 0, align 4", ""},
		{"global i32 0", "local_unnamed_addr global i32 0", ""},
		{"global i32 0, align 4", "global i32 0, align 16", ""},
		{"constant i32 0", "global i32 0", ""},
		{"dso_local global i32 0", "global i32 0", ""},
		{"internal global i32 0", "internal thread_local constant i8 0", ""},
		{"global i32 0", "internal constant i8 0", ""},
		{"available_externally constant i32 0", "external constant i32", ""},
		{"linkonce_odr constant i32 0", "linkonce_odr unnamed_addr constant i32 0", ""},
		{"weak global i32 0, align 16", "weak global i32 0, align 4", ""},

		{"weak global i32 0", "global i32 0", "its linkage was weak, and is external"},
		{"global i32 0", "thread_local global i32 0", "it is thread_local on one side only"},
		{"thread_local global i32 0", "global i32 0", "it is thread_local on one side only"},
		{"global i32 0", `global i32 0, section "s"`, "it is in another section"},
		{"global i32 0", "hidden global i32 0", "its visibility has changed"},
		{"constant i32 0", "unnamed_addr constant i32 0", "its address is no longer significant"},
		{"global i32 0", "dso_local global i32 0", "it has become dso_local"},
		{"global i32 0", "external global i32", "it is defined on one side only"},
		{"global i32 0", "constant i32 0", "it has become constant"},
		{"externally_initialized global i32 0", "global i32 0", "it is no longer externally_initialized"},
		{"global i32 0", "global i8 0, align 4", "its size has changed"},
		{"global i32 0, align 16", "global i32 0", "its alignment fell from 16 to 4"},
		{"weak global i32 0", "weak global i32 0, align 16", "its alignment grew from 4 to 16, which the definition that is linked in need not have"},
		{"external global i32", "external global i32, align 8", "its alignment grew from 4 to 8, which the definition that is linked in need not have"},
		{`global i32 0, section "s", align 4`, `global i32 0, section "s", align 8`, "its alignment grew from 4 to 8, which moves it within its section"},
	} {
		if got := meaning.Breach(read(t, "@g = "+c.before).Global("g"), read(t, "@g = "+c.after).Global("g")); got != c.want {
			t.Errorf("%s to %s: got %q, want %q", c.before, c.after, got, c.want)
		}
	}
}

func TestWhatTheLinkerMayReplace(t *testing.T) {
	const interposing = `!llvm.module.flags = !{!0}
!0 = !{i32 1, !"SemanticInterposition", i32 1}`
	for _, c := range []struct {
		words, flags         string
		replaceable, inexact bool
	}{
		{},
		{words: "weak", replaceable: true},
		{words: "linkonce", replaceable: true},
		{words: "weak_odr", inexact: true},
		{words: "available_externally", inexact: true},
		{flags: interposing, replaceable: true},
		{flags: strings.Replace(interposing, "i32 1}", "i32 0}", 1)},
		{words: "dso_local", flags: interposing},
		{words: "hidden", flags: interposing},
		{words: "internal", flags: interposing},
	} {
		f := read(t, "define "+c.words+" void @f() { ret void }\n"+c.flags).Function("f")
		if replaceable, inexact := meaning.Replaceable(f), meaning.Inexact(f); replaceable != c.replaceable || inexact != c.inexact {
			t.Errorf("%+v: replaceable is %v, and inexact %v", c, replaceable, inexact)
		}
	}
}

func TestEscaping(t *testing.T) {
	const declared = "define internal void @inner() { ret void }\ndeclare void @take(ptr)\ndeclare i1 @llvm.is.constant.p0(ptr)\n"
	body := func(instr string) string { return "define void @f(ptr %p) {\n" + instr + "\nret void\n}\n" }
	for _, c := range []struct {
		text string
		// by is the symbol that lets @inner out, and roots are what a module must keep for it.
		by, roots string
	}{
		{body("call void @inner()"), "", "inner"},
		{body("icmp eq ptr %p, @inner"), "", "inner"},
		{body("call i1 @llvm.is.constant.p0(ptr @inner)"), "", "inner"},
		{body("call void @take(ptr @f)"), "", "inner"},
		{"@a = internal alias void (), ptr @inner", "", "inner"},
		{`@llvm.used = appending global [1 x ptr] [ptr @inner], section "llvm.metadata"`, "", "inner"},

		{"define ptr @f() { ret ptr @inner }", "f", "inner f"},
		{body("call void @take(ptr @inner)"), "f", "inner f"},
		{body("store ptr @inner, ptr %p"), "f", "inner f"},
		{body("store i64 ptrtoint (ptr @inner to i64), ptr %p"), "f", "inner f"},
		{"@a = alias void (), ptr @inner", "a", "inner a"},
		{"@table = constant { i8, [1 x ptr] } { i8 0, [1 x ptr] [ptr @inner] }", "table", "inner table"},
		{"@table = internal constant ptr @inner\n" + body("call void @take(ptr @table)"), "table", "inner f"},
	} {
		m := read(t, declared+c.text)
		escaping, want := meaning.Escaping(m), 0
		if c.by != "" {
			want = 1
		}
		if by := escaping[m.Function("inner")]; len(escaping) != want || by != nil && by != m.Lookup(c.by) {
			t.Errorf("%d functions escape, and @inner through %v, in\n%s", len(escaping), by, c.text)
		}
		if roots := meaning.Roots(m.Function("inner")); !slices.EqualFunc(roots, strings.Fields(c.roots), func(s ir.Symbol, name string) bool {
			return s.Info().Name == name
		}) {
			t.Errorf("the roots are %v, want %s, in\n%s", roots, c.roots, c.text)
		}
	}
}
