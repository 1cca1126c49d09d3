package rules_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/combine/rules"
	"github.com/irrefute/irrefute/ir"
	"github.com/irrefute/irrefute/ir/asm"
	"github.com/irrefute/irrefute/ir/verify"
)

func TestBuiltinNamesAndFamilies(t *testing.T) {
	names, families := map[string]bool{}, map[string]bool{}
	for _, r := range rules.Builtin() {
		if names[r.Name()] {
			t.Errorf("two rules are named %s", r.Name())
		}
		names[r.Name()], families[r.Family()] = true, true
	}
	for family := range strings.FieldsSeq(`cast-pair cast-constant cast-select cast-phi cast-shuffle
		evaluate-trunc evaluate-zext evaluate-sext trunc-bool trunc-shift trunc-binop trunc-ctlz trunc-funnel
		trunc-vector cast-vscale infer-flags zext-icmp sext-icmp zext-trunc sext-trunc sext-shift signed-to-unsigned
		fptrunc-binop fptrunc-unary fptrunc-select itofp-exact itofp-roundtrip fptoi-zero inttoptr ptrtoint ptrtoaddr
		addrspacecast bitcast-resize bitcast-insertions bitcast-extract bitcast-logic bitcast-select bitcast-phi
		bitcast-copysign bitcast-reverse`) {
		if !families[family] {
			t.Errorf("no rule is in the family %s", family)
		}
	}
}

func instances(t *testing.T, r *rules.Rule, widths ...int) []rules.Instance {
	t.Helper()
	all, err := r.Instances(widths)
	if err != nil {
		t.Fatal(err)
	}
	return all
}

// newChecker returns the oracle without a solver. Arguments may be undef.
func newChecker(t *testing.T) *check.Checker {
	t.Helper()
	subject, err := check.Builtin(check.BuiltinOptions{})
	if err != nil {
		t.Fatal(err)
	}
	c := check.New(subject, check.Options{Quick: true, Undef: true, Inputs: 100})
	t.Cleanup(c.Close)
	return c
}

// Each rule must fire with all the others in force, so none is shadowed. The
// results are judged by the interpreter, which checks the matcher apart from
// the proofs, on constants with poison and undef lanes too.
func TestEveryRuleFires(t *testing.T) {
	const tries, wanted = 20_000, 5
	set, checker := rules.NewSet(rules.Builtin()), newChecker(t)
	for _, r := range rules.Builtin() {
		t.Run(r.Name(), func(t *testing.T) {
			all, random, fired := instances(t, r, 1, 3, 8, 16, 32), rand.New(rand.NewPCG(1, 2)), 0
			for try := 0; try < tries && fired < wanted; try++ {
				before := all[random.IntN(len(all))].Sample(random)
				after := before.Clone()
				var firings []rules.Instance
				if err := set.Rewrite(after.Function("f"), func(f rules.Firing) { firings = append(firings, f.Instance) }); err != nil {
					t.Fatalf("%v\n%s", err, asm.Print(before))
				}
				if i := slices.IndexFunc(firings, func(in rules.Instance) bool { return in.Rule() == r }); i >= 0 {
					fired++
					checkValid(t, before, after)
					if got := checker.Refines(t.Context(), before.Function("f"), after.Function("f")); got.Verdict.IsFinding() {
						t.Fatalf("%s\nbecame\n%s\n%s", asm.Print(before), asm.Print(after), got.Counterexample)
					}
					checkCanBeProvedLater(t, firings[i])
				}
			}
			if fired == 0 {
				t.Errorf("it never fired, on functions such as\n%s", asm.Print(all[len(all)/2].Sample(random)))
			}
		})
	}
}

func checkValid(t *testing.T, modules ...*ir.Module) {
	t.Helper()
	for _, m := range modules {
		if err := verify.Module(m); err != nil {
			t.Fatalf("%v\n%s", err, asm.Print(m))
		}
	}
}

func checkCanBeProvedLater(t *testing.T, in rules.Instance) {
	t.Helper()
	again, err := in.Rule().ParseInstance(in.String())
	if err != nil || again.String() != in.String() {
		t.Fatalf("%q reads back with %v", in, err)
	}
	checkValid(t, again.Obligation(), again.Premise())
}

func TestObligationsAreValidIR(t *testing.T) {
	for _, r := range rules.Builtin() {
		for _, in := range instances(t, r, 1, 2, 65) {
			checkValid(t, in.Obligation())
		}
	}
}
