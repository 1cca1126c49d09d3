package syntax_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/irrefute/irrefute/combine/rules/internal/syntax"
)

const clean = `family f
rule a
  for OP SIGN in add +, sub -
  %m = OP nuw? iA %x, C1
  %r = icmp ult iA %m, C2
  where one_use(%m) && (C1 SIGN 1) * 2 u< -C2
=>
  %r = icmp ult iA %x, C2 - (C1 - 1)
`

func printAll(t *testing.T, src string) string {
	t.Helper()
	rules, err := syntax.Parse("t.rules", []byte(src))
	if err != nil {
		t.Fatal(err)
	}
	var all strings.Builder
	for _, r := range rules {
		all.WriteString(r.String())
	}
	return all.String()
}

func TestForExpandsAndPrints(t *testing.T) {
	want := `family f
rule a/sub
  %m = sub nuw? iA %x, C1
  %r = icmp ult iA %m, C2
  where one_use(%m) && (C1 - 1) * 2 u< -C2
=>
  %r = icmp ult iA %x, C2 - (C1 - 1)
`
	if got := printAll(t, clean); !strings.HasPrefix(got, "family f\nrule a/add\n") || !strings.HasSuffix(got, want) {
		t.Errorf("got\n%s", got)
	}
}

func TestLayoutOfTheTextDoesNotMatter(t *testing.T) {
	want := printAll(t, clean)
	for name, src := range map[string]string{
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"BOM":             "\uFEFF" + clean,
		"tabs":            strings.ReplaceAll(clean, " ", "\t"),
		"comments":        strings.ReplaceAll(clean, "\n", " ; \"é\n\n; rule b\n"),
		"no last newline": strings.TrimSpace(clean),
		"run-on lines":    strings.NewReplacer(", ", ",\n", "&& ", "&&\n").Replace(clean),
		"no indentation":  strings.ReplaceAll(clean, "\n  ", "\n"),
	} {
		if got := printAll(t, src); got != want {
			t.Errorf("%s: got\n%s", name, got)
		}
	}
}

func TestCloneSharesNothing(t *testing.T) {
	rules, _ := syntax.Parse("t.rules", []byte(clean))
	before, c := rules[0].String(), rules[0].Clone()
	c.Source[0].Flags[0].Name, c.Source[0].Args[0].Type.Text = "nsw", "iB"
	c.Clauses[0].Cond.Args[0].Text, c.Target[0].Args[1].Value.Args[0].Text = "constant", "C3"
	if rules[0].String() != before || c.String() == before {
		t.Errorf("the original became\n%s", rules[0])
	}
}

func TestLimits(t *testing.T) {
	for want, src := range map[string]string{
		"tokens":   "rule a\n where " + strings.Repeat("(", 100_000),
		"bytes":    strings.Repeat(";\n", 1<<20),
		"lines":    "rule a\n" + strings.Repeat("where true\n", 100),
		"variants": "rule a\n" + strings.Repeat("for X in a, b\n", 30),
	} {
		if _, err := syntax.Parse("t.rules", []byte(src)); err == nil || !strings.Contains(err.Error(), "at most") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", want, err)
		}
	}
}

func FuzzPrintedRuleReadsBack(f *testing.F) {
	files, _ := filepath.Glob("../../builtin/*.rules")
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			f.Fatal(err)
		}
		for rule := range strings.SplitSeq(string(text), "\n\n") {
			f.Add(rule)
		}
	}
	f.Fuzz(func(t *testing.T, src string) {
		rules, err := syntax.Parse("t.rules", []byte(src))
		if e, ok := errors.AsType[*syntax.Error](err); err != nil && (!ok || e.Line < 1) {
			t.Fatalf("an error without a place: %v", err)
		}
		for _, r := range rules {
			again, err := syntax.Parse("t.rules", []byte(r.String()))
			if err != nil || !slices.EqualFunc(again, []*syntax.Rule{r}, func(x, y *syntax.Rule) bool { return x.String() == y.String() }) {
				t.Fatalf("%s\nreads back as %v, %v", r, again, err)
			}
		}
	})
}
