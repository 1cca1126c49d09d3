package meaning_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/irrefute/irrefute/internal/meaning"
	"github.com/irrefute/irrefute/ir"
)

// load returns a load with the given attachments, from a module that also has the given nodes.
func load(t *testing.T, attachments, nodes string) *ir.Instr {
	t.Helper()
	return loads(t, nodes, attachments)[0]
}

func loads(t *testing.T, nodes string, attachments ...string) []*ir.Instr {
	t.Helper()
	text := "define void @f(ptr %p) {\n"
	for _, a := range attachments {
		text += "load i8, ptr %p" + a + "\n"
	}
	return slices.Collect(read(t, text+"ret void\n}\n"+nodes).Function("f").Instrs())
}

const typeNodes = `
!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!"pair", !2, i64 0, !2, i64 4}
!5 = !{!"outer", !3, i64 0, !4, i64 4}
!6 = !{!"foreign", !{!"another root"}, i64 0}
!7 = !{!"twin", !2, i64 0, !2, i64 4}

!10 = !{!0, i64 1, !"byte"}
!11 = !{!10, i64 4, !"word"}
!12 = !{!10, i64 4, !"real"}
!13 = !{!10, i64 8, !"couple", !11, i64 0, i64 4, !11, i64 4, i64 4}
`

var tagNodes = map[string]string{
	"char": "!1, !1, i64 0", "int": "!2, !2, i64 0", "float": "!3, !3, i64 0", "foreign": "!6, !6, i64 0",
	"pair.0": "!4, !2, i64 0", "pair.4": "!4, !2, i64 4", "twin.0": "!7, !2, i64 0", "outer.8": "!5, !2, i64 8",
	"constant int": "!2, !2, i64 0, i64 1",

	// The format with sizes.
	"word": "!11, !11, i64 0, i64 4", "real": "!12, !12, i64 0, i64 4", "couple": "!13, !13, i64 0, i64 8",
	"couple.0": "!13, !11, i64 0, i64 4", "couple.4": "!13, !11, i64 4, i64 4",
	"byte": "!10, !10, i64 0, i64 1", "constant word": "!11, !11, i64 0, i64 4, i64 1",
}

// tag reads a tag from a module of its own, since those of a source and a target are compared too.
func tag(t *testing.T, types *meaning.Types, name string) meaning.Tag {
	t.Helper()
	if name == "none" {
		return types.Tag(nil)
	}
	return types.Tag(load(t, ", !tbaa !{"+tagNodes[name]+"}", typeNodes).Metadata.Find(ir.MetaTBAA))
}

func TestTagsExcludeAndImplyEachOther(t *testing.T) {
	var types meaning.Types
	for _, c := range []struct {
		a, b                       string
		excludes, implies, implied bool
	}{
		{a: "int", b: "int", implies: true, implied: true},
		{a: "int", b: "float", excludes: true},
		{a: "int", b: "char", implies: true},
		{a: "int", b: "foreign"},
		{a: "int", b: "none", implies: true},
		{a: "pair.0", b: "int", implies: true},
		{a: "pair.4", b: "char", implies: true},
		{a: "pair.0", b: "float", excludes: true},
		{a: "pair.0", b: "pair.4", excludes: true},
		{a: "pair.0", b: "twin.0", excludes: true},
		{a: "outer.8", b: "pair.4", implies: true},
		{a: "outer.8", b: "pair.0", excludes: true},
		{a: "word", b: "real", excludes: true},
		{a: "couple.0", b: "couple.4", excludes: true},
		{a: "couple.4", b: "word", implies: true},
		{a: "couple.4", b: "couple", implies: true},
		{a: "real", b: "couple", excludes: true},
	} {
		a, b := tag(t, &types, c.a), tag(t, &types, c.b)
		got, want := [...]bool{a.Excludes(b), b.Excludes(a), a.Implies(b), b.Implies(a)}, [...]bool{c.excludes, c.excludes, c.implies, c.implied}
		if got != want {
			t.Errorf("%s and %s: excludes, is excluded, implies, is implied: %v, want %v", c.a, c.b, got, want)
		}
	}
}

func TestATagSaysWhetherItsMemoryIsConstant(t *testing.T) {
	var types meaning.Types
	// In the format with sizes, a 1 in the place of the other's flag is a size.
	for name, want := range map[string]bool{"int": false, "constant int": true, "byte": false, "constant word": true} {
		if got := tag(t, &types, name).Constant; got != want {
			t.Errorf("%s: constant is %v", name, got)
		}
	}
}

// Scopes 1 and 2 are of one domain, and 3 is of another.
const scopeNodes = `
!10 = distinct !{!10}
!11 = distinct !{!11}
!1 = distinct !{!1, !10}
!2 = distinct !{!2, !10}
!3 = distinct !{!3, !11}
`

func TestScopesSetAccessesApart(t *testing.T) {
	scopes := func(in, outside string) string {
		return fmt.Sprintf(", !alias.scope !{%s}, !noalias !{%s}", in, outside)
	}
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{scopes("!1", ""), scopes("", "!1"), true},
		{scopes("!1", ""), scopes("", "!1, !2"), true},
		{scopes("!1", ""), scopes("", "!2"), false},
		{scopes("!1", ""), scopes("!2", ""), false},
		{scopes("", "!1"), scopes("", "!1"), false},
		{scopes("!1", ""), "", false},
		// It takes all the scopes of one domain, and one domain is enough.
		{scopes("!1, !2", ""), scopes("", "!1"), false},
		{scopes("!1, !3", ""), scopes("", "!1"), true},
		{scopes("!1", ""), scopes("", "!3"), false},
	} {
		both := loads(t, scopeNodes, c.a, c.b)
		for i := range 2 {
			got := slices.ContainsFunc(meaning.ScopesOf(both[i]), func(s meaning.Scopes) bool {
				return slices.ContainsFunc(meaning.ScopesOf(both[1-i]), s.Excludes)
			})
			if got != c.want {
				t.Errorf("%q and %q: set apart is %v, as seen from access %d", c.a, c.b, got, i)
			}
		}
	}
}

func TestADeclarationBeginsOnlyItsOwnScopeAnew(t *testing.T) {
	instrs := slices.Collect(read(t, `
declare void @llvm.experimental.noalias.scope.decl(metadata)
define void @f(ptr %p) {
  call void @llvm.experimental.noalias.scope.decl(metadata !4)
  load i8, ptr %p, !alias.scope !4
  load i8, ptr %p, !noalias !4
  load i8, ptr %p, !noalias !{!2}
  ret void
}
!4 = !{!1}`+scopeNodes).Function("f").Instrs())
	for i, want := range []bool{true, true, false} {
		if got := meaning.ScopesOf(instrs[i+1])[0].Mentions(meaning.DeclaredScopes(instrs[0])); got != want {
			t.Errorf("load %d mentions the scope: %v", i, got)
		}
	}
}
