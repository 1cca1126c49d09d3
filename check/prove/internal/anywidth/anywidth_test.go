package anywidth

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/irrefute/irrefute/check"
	"github.com/irrefute/irrefute/combine/rules"
	"github.com/irrefute/irrefute/combine/rules/claim"
	"github.com/irrefute/irrefute/internal/testenv"
)

func parse(t *testing.T, text string) *rules.Rule {
	t.Helper()
	list, err := rules.Parse("t.rules", []byte("rule a\n"+strings.ReplaceAll(text, " // ", "\n")))
	if err != nil {
		t.Fatal(err)
	}
	return list[0]
}

func provedBy(t *testing.T, p *Prover, r *rules.Rule, methods ...Method) bool {
	claims, err := r.Claims(true)
	for _, c := range claims {
		for _, way := range c.Failures {
			a := attempt{Prover: p, Failure: Failure{Err: ErrNoProof}, widths: c.Widths, methods: methods, cases: mostCases}
			if !a.decide(t.Context(), way) {
				return false
			}
		}
	}
	return err == nil
}

func TestEachMethodProvesItsKind(t *testing.T) {
	p := newProver(t)
	for _, c := range []struct {
		method       Method
		rule, change string // the change, OLD|NEW, makes the rule wrong
	}{
		{Algebra, "%w = sext iA %x to iB // %r = trunc iB %w to iA // => // %r = %x", "%r = %x|%r = 0"},
		{Automata, "%a = and iA %x, %y // %o = or iA %x, %y // %r = add nsw iA %a, %o // => // %r = add nsw iA %x, %y", "nsw iA %x|nuw iA %x"},
		{Automata, "%s = shl iA %x, 3 // %r = add iA %s, %x // => // %r = mul iA %x, 9", ", 9|, 1033"},
		{Automata, "%s = ashr iA %x, A - 1 // %a = add iA %x, %s // %r = xor iA %a, %s // => // %r = call iA @llvm.abs(iA %x, i1 false)", "false|true"},
		{Modular, "%m = mul nuw iA %x, %y // %r = udiv iA %m, %y // => // %r = %x", "nuw|nsw"},
		{Modular, "%x = sext iA %a to iB // %y = sext iA %b to iB // %r = mul iB %x, %y // where B >= 2 * A // => // %r = mul nsw iB %x, %y", "2 * A|2 * A - 1"},
		{Bits, "%a = ashr iA %x, C1 // %r = ashr iA %a, C2 // where nuw(C1 + C2) && C1 + C2 u< A // => // %r = ashr iA %x, C1 + C2", "u< A|u<= A"},
		{Bits, "%a = call iA @llvm.bitreverse(iA %x) // %r = lshr iA %a, A - 1 // => // %r = and iA %x, 1", "A - 1|A - 2"},
		{Algebra, "%f = freeze iA %x // %r = xor iA %f, %f // => // %r = 0", "%r = 0|%g = freeze iA poison // %h = freeze iA poison // %r = xor iA %g, %h"},
		{Modular, "%f = sitofp iA %x to fF // %r = fptosi fF %f to iA // where A <= precision(fF) + 1 // => // %r = %x", "+ 1|+ 2"},
		{Ring, "%a = mul iA %x, %y // %b = mul iA %x, %z // %r = add iA %a, %b // => // %s = add iA %y, %z // %r = mul iA %x, %s", "%s = add|%s = add nuw"},
		{Ring, "%w = mul iB %x, C // %r = trunc iB %w to iA // => // %n = trunc iB %x to iA // %r = mul iA %n, trunc(C, iA)", "mul iA|mul nsw iA"},
	} {
		if !provedBy(t, p, parse(t, c.rule), Algebra, c.method) {
			t.Errorf("%s does not prove %s", c.method, c.rule)
		}
		old, wrong, _ := strings.Cut(c.change, "|")
		if text := strings.Replace(c.rule, old, wrong, 1); provedBy(t, p, parse(t, text), Methods()...) {
			t.Errorf("%s was proved", text)
		}
	}
}

func TestNoRuleIsProvedThatFailsOnlyAtWideTypes(t *testing.T) {
	p := newProver(t)
	path := testenv.Root(t) + "/check/prove/testdata/wide.rules"
	files, err := check.ReadRuleFiles([]string{path})
	if err != nil {
		t.Fatal(err)
	}
	list, err := files[0].Rules()
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range list {
		if provedBy(t, p, r, Methods()...) {
			t.Errorf("%s was proved", r.Name())
		}
	}
}

func TestNoWrongMutantIsProved(t *testing.T) {
	subject, err := check.Builtin(check.BuiltinOptions{})
	if err != nil {
		t.Fatal(err)
	}
	checker := check.New(subject, check.Options{Quick: true, Inputs: 300})
	defer checker.Close()
	p, random, wrong := newProver(t), rand.New(rand.NewPCG(1, 1)), 0
	for _, r := range rules.Builtin() {
		if _, err := r.Claims(true); err != nil {
			continue
		}
		for _, m := range r.Mutants() {
			if random.IntN(100) != 0 && !testenv.Full() {
				continue
			}
			instances, err := m.Rule.Instances([]int{1, 2, 3, 4, 5, 8})
			if err != nil {
				t.Fatal(err)
			}
			if !slices.ContainsFunc(instances, func(in rules.Instance) bool {
				pair := in.Obligation()
				return checker.Refines(t.Context(), pair.Function("src"), pair.Function("tgt")).Verdict == check.Wrong
			}) {
				continue
			}
			if wrong++; provedBy(t, p, m.Rule, Methods()...) {
				t.Errorf("%s, with the change %q, is wrong and was proved", r.Name(), m.Change)
			}
		}
	}
	if t.Logf("%d wrong mutants", wrong); wrong < 5 {
		t.Error("too few mutants were wrong")
	}
}

// conditions makes random ones, of every operation.
type conditions struct {
	*claim.Builder
	*rand.Rand
}

func (g conditions) count() *claim.Term {
	v := g.Variable(claim.Natural, []string{"m", "n"}[g.IntN(2)])
	return []*claim.Term{v, v, v, v.Plus(-1), v.Plus(2), g.Builder.Int(g.Int64N(4))}[g.IntN(6)]
}

func (g conditions) number(depth int) *claim.Term {
	if depth == 0 {
		v := g.Variable(claim.Natural, []string{"x", "y"}[g.IntN(2)])
		return []*claim.Term{v.Apply(claim.Low, g.count()), v.Apply(claim.Wrap, g.count()), g.count().Apply(claim.Pow2), g.count()}[g.IntN(4)]
	}
	x, y := g.number(g.IntN(depth)), g.number(g.IntN(depth))
	switch op := claim.Sum + claim.Op(g.IntN(int(claim.Differ-claim.Sum))); {
	case op == claim.Sum:
		return x.Sub(y.Scale(big.NewInt(g.Int64N(5)-2))).Apply(claim.Low, g.count())
	case op == claim.Choose:
		return x.Less(y).Choose(y.Plus(-3), x)
	case op == claim.Pow2:
		return x.Apply(claim.Quot+claim.Op(g.IntN(2)), g.Builder.Int(3))
	case op <= claim.Reverse:
		return x.Apply(op, g.count())
	case op >= claim.Size:
		return []*claim.Term{x.Apply(op), x.Apply(op).Apply(claim.Pow2)}[g.IntN(2)]
	default:
		return x.Apply(op, y).Apply(claim.Low, g.count())
	}
}

// A condition that pins down some terms at one point can hold, however unlikely it looks.
func TestNoMethodRefutesWhatCanHold(t *testing.T) {
	p := newProver(t)
	for seed := range uint64(map[bool]int{false: 20, true: 1500}[testenv.Full()]) {
		g, values := conditions{claim.NewPlainBuilder(), rand.New(rand.NewPCG(seed, 0))}, map[string]*big.Int{}
		var parts []*claim.Term
		for _, name := range []string{"m", "n", "x", "y"} {
			values[name] = big.NewInt(g.Int64N(map[bool]int64{true: 5, false: 32}[name < "x"]))
			parts = append(parts, g.Variable(claim.Natural, name).Less(g.Big(values[name]).Plus(1)))
			parts = append(parts, g.Big(values[name]).AtMost(g.Variable(claim.Natural, name)))
		}
		for range 2 {
			n := g.number(2)
			parts = append(parts, n.Equal(g.Big(n.Eval(values))))
		}
		for _, m := range Methods() {
			a := attempt{Prover: p, Failure: Failure{Err: ErrNoProof}}
			if c := g.All(parts...); a.refutes(t.Context(), m, c) {
				t.Fatalf("seed %d: %s refutes %s, which holds at %v", seed, m, c, values)
			}
		}
	}
}
