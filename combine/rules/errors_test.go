package rules_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/irrefute/irrefute/combine/rules"
	"github.com/irrefute/irrefute/combine/rules/internal/syntax"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/ir/verify"
)

// Each paragraph of the file is a rule file with one mistake, on the line whose
// comment gives the message.
func TestMistakesHaveLineAndCause(t *testing.T) {
	text, err := os.ReadFile("testdata/mistakes.txt")
	if err != nil {
		t.Fatal(err)
	}
	for src := range strings.SplitSeq(string(text), "\n\n") {
		before, rest, _ := strings.Cut(src, " ; ")
		cause, _, _ := strings.Cut(rest, "\n")
		want := fmt.Sprintf("t.rules:%d: %s", strings.Count(before, "\n")+1, cause)
		if _, err := rules.Parse("t.rules", []byte(src)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s\ngot  %v\nwant %s", src, err, want)
		}
	}
}

func TestExpressionThatExplodesIsRefused(t *testing.T) {
	nested := strings.Repeat("1 << (", 40) + "C" + strings.Repeat(")", 40)
	_, err := rules.Parse("t.rules", []byte("rule a\n%r = add iA %x, C\n=>\n%r = "+nested))
	if err == nil || !strings.Contains(err.Error(), "more than") {
		t.Errorf("got %v", err)
	}
}

func mustParse(t *testing.T, src string) []*rules.Rule {
	t.Helper()
	parsed, err := rules.Parse("t.rules", []byte(src))
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestCyclesNameTheirRules(t *testing.T) {
	for src, want := range map[string][]string{
		"rule there\n%r = mul iA %x, 2\n=>\n%r = shl iA %x, 1\n" +
			"rule back\n%r = shl iA %x, 1\n=>\n%r = mul iA %x, 2": {"back", "there"},
		"rule grows\n%r = mul iA %x, C\n=>\n%n = sub iA 0, %x\n%r = mul iA %n, -C": {"grows"},
	} {
		m, err := verify.Read("t.ll", []byte("define i8 @f(i8 %x) {\n%a = add i8 %x, 0\n%r = mul i8 %a, 2\nret i8 %r\n}"))
		if err != nil {
			t.Fatal(err)
		}
		err = rules.NewSet(append(mustParse(t, src), rules.Builtin()...)).Rewrite(m.Function("f"), nil)
		if cycle, ok := errors.AsType[*rules.CycleError](err); !ok || !slices.Equal(cycle.Rules, want) {
			t.Errorf("got %v, want a cycle of %v", err, want)
		}
		checkValid(t, m)
	}
}

func TestInstancesLieEitherSideOfEachComparison(t *testing.T) {
	const zext = "%r = zext iA %x to iB\n"
	for _, c := range []struct{ source, clause, has, lacks string }{
		{zext, "A > 100", "A=101 B=102", "A=100 B=101"},
		{zext, "A != 40", "A=39 B=41", "A=40 B=41"},
		{zext, "B >= 3 * A + 1", "A=33 B=100", "A=33 B=99"},
		{zext, "A + B == 200", "A=65 B=135", "A=64 B=65"},
		{zext, "A < 3 || B > 2000", "A=8 B=2001", "A=8 B=2000"},
		{"%r = fptoui fF %x to iB\n", "B > max_exponent(fF)", "fF=double B=1024", "fF=float B=127"},
		{"%r = bitcast <N x iA> %x to iB\n", "true", "N=3 A=33 B=99 big-endian", "N=1 A=8 B=8 big-endian"},
		{"%r = ptrtoint pP %x to iB\n", "true", "pP=p2:64:32 B=8 lanes=2", "pP=p0:64:64 B=64 big-endian"},
		{"%r = add nuw? nsw? iB %x, 1\n", "true", "B=54 nuw nsw", "B=54 exact"},
	} {
		r := mustParse(t, "rule a\n"+c.source+"where "+c.clause+"\n=>\n%r = 0")[0]
		var names []string
		for _, in := range instances(t, r, rules.StandardWidths()...) {
			names = append(names, in.String())
		}
		if !slices.Contains(names, c.has) || slices.Contains(names, c.lacks) {
			t.Errorf("%swhere %s: want %q and not %q among %q", c.source, c.clause, c.has, c.lacks, names)
		}
	}
}

func TestInstanceMustFitItsRule(t *testing.T) {
	r := mustParse(t, "rule a\n%r = uitofp iA %x to fF\nwhere A > 4\n=>\n%r = 0")[0]
	for _, text := range []string{"", "A=8", "A=4 fF=half", "A=8 fF=i8", "A=8 fF=half nuw", "A=-8 fF=half", "A=8 fF=half mask=0"} {
		if _, err := r.ParseInstance(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

// Whatever compiles must give valid obligations, and rewrite to valid IR.
func FuzzRule(f *testing.F) {
	for i, r := range rules.Builtin() {
		if i%4 == 0 {
			f.Add(r.String())
		}
	}
	f.Fuzz(func(t *testing.T, src string) {
		parsed, err := rules.Parse("t.rules", []byte(src))
		if _, ok := errors.AsType[*syntax.Error](err); err != nil && !ok {
			t.Fatalf("an error without a place: %v", err)
		}
		random := rand.New(rand.NewPCG(1, 2))
		for _, r := range parsed[:min(len(parsed), 2)] {
			// A mutant is proved and run as any rule is.
			if mutants := r.Mutants(); len(mutants) > 0 && len(src)%2 == 0 {
				r = mutants[len(src)/2%len(mutants)].Rule
			}
			if claims, _ := r.Claims(true); claims != nil {
				compareWithObligations(t, claims[random.IntN(len(claims))], random)
			}
			all, _ := r.Instances([]int{1, 8})
			for range min(len(all), 4) {
				in := all[random.IntN(len(all))]
				checkCanBeProvedLater(t, in)
				m := in.Sample(random)
				before := asm.Print(m)
				// A cycle leaves the function valid too.
				_ = rules.NewSet([]*rules.Rule{r}).Rewrite(m.Function("f"), nil)
				if err := verify.Module(m); err != nil {
					t.Fatalf("%v\n%s\nbecame\n%s", err, before, asm.Print(m))
				}
			}
		}
	})
}

func TestAFileMayStateItsFormat(t *testing.T) {
	parsed, err := rules.Parse("t.rules", []byte("; mine\nformat 1\nrule r\n%r = add iA %x, 0\n=>\n%r = %x\n"))
	if err != nil || len(parsed) != 1 {
		t.Fatalf("%d rules, %v", len(parsed), err)
	}
}
