package reports

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/internal/proc"
	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/internal/testenv/cases"
	"github.com/irrefute/irrefute/ir"
)

func must[T Issues | []byte](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var instcombine = check.Experiment{Passes: "instcombine"}

// rewritten returns a reduced finding in which instcombine made one body of another.
func rewritten(t *testing.T, before, after string) *Finding {
	t.Helper()
	read := func(body string) *ir.Module {
		return cases.Read(t, "define i8 @f(i8 %x, i8 %y) {\n"+body+"\nret i8 %r\n}")
	}
	c := check.New(cases.Builtin(t), check.Options{Quick: true})
	defer c.Close()
	source, target := read(before), read(after)
	r := c.Refines(t.Context(), source.Function("f"), target.Function("f"))
	if r.Verdict != check.Wrong {
		t.Fatalf("%s is %s", after, r.Verdict)
	}
	r.Function, r.Source, r.Output, r.Stage, r.Command = "f", source, target, check.Optimizer, []string{"opt", "-passes=instcombine"}
	f := NewFinding(c.Subject(), instcombine, r)
	f.conclude(&Triage{Experiment: instcombine, Function: "f", Pass: "instcombine", After: source.Function("f").Size()}, "instcombine", r)
	return f
}

const oneIssue = `format 2
# We have told them.
reported or-as-xor see the tracker
{"verdict":"wrong","subject":"built-in","passes":"instcombine","place":"instcombine","symptom":"value"}
< define i8 @f(i8 %a) {
<   %r = or i8 %a, 1
<   ret i8 %r
< }
> define i8 @f(i8 %a) {
>   %r = xor i8 %a, 1
>   ret i8 %r
> }
`

func TestAnIssueExplainsOnlyItsOwnRewrite(t *testing.T) {
	for _, saved := range []string{oneIssue, "\ufeff" + strings.ReplaceAll(oneIssue, "\n", "\r\n"), strings.TrimSpace(strings.ReplaceAll(oneIssue, " ", "\t"))} {
		issues := must(parseIssues("known", []byte(saved)))
		for after, known := range map[string]bool{"xor i8 %x, %y": true, "and i8 %x, %y": false, "or disjoint i8 %x, %y": false, "or i8 %x, %x": false} {
			if issue := issues.Explaining(rewritten(t, "%r = or i8 %x, %y", "%r = "+after)); (issue != nil) != known || known && issue.Note != "see the tracker" {
				t.Errorf("%s: got %+v", after, issue)
			}
		}
	}
	for from, to := range map[string]string{"<   ret i8 %r": "known:7: ", `"wrong"`: "known:4: ", "xor i8 %a": "known:10: "} {
		if _, err := parseIssues("known", []byte(strings.Replace(oneIssue, from, from+"?", 1))); err == nil || !strings.HasPrefix(err.Error(), to) {
			t.Errorf("%s: got %v", from, err)
		}
	}
}

func TestAcceptedGroupsAreKnownAndTheFileKeepsItsLines(t *testing.T) {
	const old = "format 1\naccepted crash:bpf:stack"
	path := filepath.Join(t.TempDir(), "known.txt")
	c := Contents{Findings: []*Finding{rewritten(t, "%r = or i8 %x, %y", "%r = xor i8 %x, %y"), rewritten(t, "%r = add i8 %x, 1", "%r = add nuw i8 %x, 1")}}
	err := os.WriteFile(path, []byte(old), 0o666)
	for _, want := range []int{2, 0} {
		accepted, failure := c.Report(nil).Accept(path)
		if err := errors.Join(err, failure); err != nil || accepted != want {
			t.Fatalf("it took %d groups: %v", accepted, err)
		}
	}
	if issues := must(ReadIssues(path)); len(issues) != 3 || c.Report(issues).New(Crashes) != 0 {
		t.Errorf("got\n%s", must(os.ReadFile(path)))
	}
}

func TestEachRegressionIsAShippedIssue(t *testing.T) {
	shipped := must(Shipped())
	for _, c := range cases.All(t) {
		if !slices.ContainsFunc(shipped, func(issue Issue) bool { return issue.Name == c.Name }) && !slices.Contains(notShipped, c.Name) {
			t.Errorf("corpus/known-issues.txt lacks %s", c.Name)
		}
	}
}

// notShipped are the regressions that give no finding on every machine.
var notShipped = []string{"atomic-swap-becomes-store", "x86-ternlog-rotated-table"}

// triaged returns the finding of a function, given some known issues.
func triaged(t *testing.T, subject check.Subject, known Issues, text string) *Finding {
	t.Helper()
	f := NewFinding(subject, instcombine, cases.Run(t, subject, check.Options{}, cases.Read(t, text), instcombine)["f"])
	if err := (&Triager{Subject: subject, Known: known}).Triage(t.Context(), f); err != nil {
		t.Fatal(err)
	}
	return f
}

const (
	quarter      = "define i8 @f(i8 %x) {\n %r = sdiv i8 %x, 4\n ret i8 %r\n}"
	quarterAndIf = `define void @f(i8 %x, i1 %a, i1 %b, ptr noalias %p, ptr noalias %q) {
  %r = sdiv i8 %x, 4
  store i8 %r, ptr %p
  %s = select i1 %a, i1 %b, i1 false
  %wide = zext i1 %s to i8
  store i8 %wide, ptr %q
  ret void
}`
)

func TestReductionDoesNotEndAtAKnownFaultWhileThereIsAnother(t *testing.T) {
	one, both := cases.Builtin(t, "rule-sdiv-to-ashr"), cases.Builtin(t, "rule-sdiv-to-ashr", "rule-select-to-logic")
	known := Issues{{Name: "quarter", reproducer: triaged(t, one, nil, quarter)}}
	if f := triaged(t, both, nil, quarterAndIf); !strings.Contains(f.Title(), "sdiv") {
		t.Fatalf("left to itself, it comes down to %s", f.Title())
	}
	if f := triaged(t, both, known, quarterAndIf); known.Explaining(f) != nil || !strings.Contains(f.Title(), "select") {
		t.Errorf("with both faults it comes down to %s", f.Title())
	}
	if f := triaged(t, one, known, quarterAndIf); known.Explaining(f) == nil {
		t.Errorf("%s is not known", f.Title())
	}
}

func TestAnIssueThatIsFixedExplainsNothing(t *testing.T) {
	subject := cases.Builtin(t, "rule-sdiv-to-ashr")
	fixed := rewritten(t, "%r = sdiv i8 %x, %y", "%r = ashr i8 %x, %y")
	fixed.Subject = subject.Name()
	known := Issues{{Name: "fixed", reproducer: fixed}}
	if known.Explaining(triaged(t, subject, nil, quarter)) == nil {
		t.Fatal("the two do not even look alike")
	}
	if known.Explaining(triaged(t, subject, known, quarter)) != nil {
		t.Error("it is known, though the reproducer passes")
	}
}

func TestAStepThatCannotBeJudgedGivesARangeOfPasses(t *testing.T) {
	subject, e := cases.LLVM(t, 16), check.Experiment{Passes: "default<O2>"}
	m := cases.Read(t, `define void @f(ptr %p, i2 %x) {
  %v = load <4 x i2>, ptr %p, align 4
  %w = insertelement <4 x i2> %v, i2 %x, i2 0
  store <4 x i2> %w, ptr %p, align 4
  ret void
}`)
	f := NewFinding(subject, e, cases.Run(t, subject, check.Options{}, m, e)["f"])
	if triage(t, f, subject); f.Triage.Pass != "" || !slices.Equal(f.Triage.Range, []string{"vector-combine", "mldst-motion", "gvn"}) {
		t.Errorf("got %+v", f.Triage)
	}
}

func TestAFindingGetsACProgramThatFails(t *testing.T) {
	clang := testenv.Tool(t, "clang-22")
	f := saved(t, "cast-fpext-select-negzero", 22)
	if f.Severity() != WrongInReal || !strings.Contains(f.markdown(), "int main(void)") {
		t.Fatalf("got\n%s", f.markdown())
	}
	for want, level := range []string{"-O0", "-O2"} {
		r, err := proc.Run(t.Context(), proc.Command{Path: "sh", Args: []string{"-c", `"$0" "$1" program.c || exit 2; ./a.out`, clang, level}, Dir: f.Dir})
		if err != nil || r.Exit != want {
			t.Errorf("%s: got %+v, %v", level, r, err)
		}
	}
}
