package anywidth

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/irrefute/irrefute/combine/rules/claim"
	"github.com/irrefute/irrefute/internal/testenv"
)

// patient is a budget that no busy machine uses up.
const patient = 5 * time.Minute

func newProver(t *testing.T) *Prover {
	testenv.Tool(t, "z3")
	p := New(patient)
	t.Cleanup(p.Close)
	return p
}

// proof returns conditions that cannot all hold if the statement follows from
// the definitions, the earlier lemmas that l uses, and its own smaller case.
func proof(l *lemma, statement *claim.Term) []*claim.Term {
	b := claim.NewPlainBuilder()
	var variables []*claim.Term
	for _, v := range l.variables {
		variables = append(variables, b.Variable(v.Op, v.Name))
	}
	own := func(terms ...*claim.Term) (copies []*claim.Term) {
		for _, t := range terms {
			copies = append(copies, l.of(t, b, variables))
		}
		return copies
	}
	t := newTheory(own(statement)[0].Not())
	var given []*claim.Term
	for _, u := range l.uses {
		given = append(given, u.lemma.of(u.lemma.statement, b, own(u.args...)))
	}
	if l.measure != nil {
		smaller := l.of(l.measure, b, own(l.smaller...))
		given = append(given, b.All(smaller.Negative().Not(), smaller.Less(own(l.measure)[0])).Implies(l.of(statement, b, own(l.smaller...))))
	}
	// The statement's functions are unfolded twice, and the others once.
	for _, c := range given {
		t.facts = append(t.facts, t.Copy(c, map[*claim.Term]*claim.Term{}))
		t.meet(t.facts[len(t.facts)-1], 1)
	}
	t.saturate(func(l *lemma) bool { return l.definition })
	return append(t.facts, t.goal)
}

func follows(t *testing.T, p *Prover, l *lemma, statement *claim.Term) bool {
	t.Helper()
	conditions := proof(l, statement)
	products := slices.ContainsFunc(claim.Parts(conditions...), func(t *claim.Term) bool { return t.Op == claim.Times })
	// Solvers are surer on a query without products.
	return slices.ContainsFunc(slices.Compact([]bool{false, products}), func(exact bool) bool {
		possible, _, err := p.solver.Solve(t.Context(), script(conditions, exact), nil, patient)
		if err != nil {
			t.Fatal(err)
		}
		return !possible
	})
}

func TestLemmas(t *testing.T) {
	p := newProver(t)
	for _, l := range lemmas() {
		if !l.definition {
			t.Run(l.name, func(t *testing.T) {
				if !follows(t, p, l, l.statement) {
					t.Error("its proof has a gap")
				}
			})
		}
	}
}

func TestInductionProvesNoFalsehood(t *testing.T) {
	p := newProver(t)
	for _, text := range []string{
		"(lemma no-base (n) (=> (>= n 0) (>= (pow2 n) 2)) (induct n ((- n 1))))",
		"(lemma circular (n) (< (pow2 n) 1000) (induct n (n)))",
		"(lemma upwards (n) (< (pow2 n) 1000) (induct (- n) ((+ n 1))))",
		"(lemma off-by-one (z n i) (=> (>= n 0) (= (bit (up z n) i) (bit z (- i n 1)))) (induct n (z (- n 1) (- i 1))))",
	} {
		if l := readLemma(readLists(text)[0], nil); follows(t, p, l, l.statement) {
			t.Errorf("%s was proved", l.name)
		}
	}
}

// This ties the definitions, on which all proofs rest, to claim's Eval.
func TestDefinitionsAndLemmasHoldOfEval(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, l := range lemmas() {
		for range 400 {
			values := map[string]*big.Int{}
			for _, v := range l.variables {
				reach := []int64{2, 6, 70}[random.IntN(3)]
				values[v.Name] = big.NewInt(random.Int64N(2*reach+1) - reach)
			}
			if l.statement.Eval(values).Sign() == 0 {
				t.Fatalf("%s is false at %v", l.name, values)
			}
		}
	}
}
