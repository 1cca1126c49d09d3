package solver

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/irrefute/irrefute/internal/testenv"
	"github.com/irrefute/irrefute/smt/internal/term"
)

func within(t *testing.T, d time.Duration) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), d)
	t.Cleanup(cancel)
	return ctx
}

func open(t *testing.T, programs ...Program) *Solver {
	s := New(programs)
	t.Cleanup(s.Close)
	return s
}

func randomTerm(r *rand.Rand, vars []*term.Term, depth int) *term.Term {
	if depth == 0 {
		if r.IntN(4) == 0 {
			return vars[0].Like(r.Int())
		}
		return vars[r.IntN(len(vars))]
	}
	type T = *term.Term
	ops := []func(x, y T) T{
		T.And, T.Xor, T.Add, T.Sub, T.Mul, T.UDiv, T.URem, T.SDiv, T.SRem, T.Shl, T.LShr, T.AShr,
		func(x, y T) T { return x.Ult(y).Ite(x.Not(), y) },
		func(x, y T) T { return x.Slt(y).SExt(x.Width()) },
		func(x, y T) T { return x.Concat(y).Extract(1, x.Width()) },
	}
	return ops[r.IntN(len(ops))](randomTerm(r, vars, depth-1), randomTerm(r, vars, r.IntN(depth)))
}

// Four independent readings of the operators must agree on what has a model.
func TestMethodsAgree(t *testing.T) {
	z3 := open(t, Program{Z3, testenv.Tool(t, "z3")})
	cvc5 := open(t, Program{CVC5, testenv.Tool(t, "cvc5")})
	for seed := range uint64(3000) {
		r, b := rand.New(rand.NewPCG(seed, 0)), term.NewBuilder()
		width := 1 + r.IntN(5)
		vars := []*term.Term{b.Var("x", width), b.Var("true y", width)}
		goal := b.True
		for range 3 {
			goal = goal.And(randomTerm(r, vars, 2).Eq(randomTerm(r, vars, 1)))
		}
		ctx := within(t, time.Minute)
		want := prepare(goal).enumerate(ctx, 1<<30)
		answers := map[string]Answer{"diagram": prepare(goal).diagram(ctx, largestDiagram)}
		if seed < 150 {
			answers["z3"] = z3.race(ctx, prepare(goal).question(seed%2 == 0), z3.sessions)
			answers["cvc5"] = cvc5.thoroughly(ctx, prepare(goal))
		}
		for name, got := range answers {
			if !got.Decided || got.Impossible() != want.Impossible() || got.Model != nil && !got.Model.Holds(goal) {
				t.Fatalf("seed %d: %s gave %v, enumeration %v (%v, %v)", seed, name, got, want, z3.Failure, cvc5.Failure)
			}
		}
	}
}

// factoring has a model that only a child finds.
func factoring() *term.Term {
	b := term.NewBuilder()
	x, y := b.Var("x", 32), b.Var("y", 32)
	return x.Mul(y).Is(0x12345677).And(x.Xor(y).Top(8).Is(0x55))
}

func TestBrokenChildCostsOneAnswer(t *testing.T) {
	z3 := testenv.Tool(t, "z3")
	for name, misdeed := range map[string]string{
		"dies":          "exit 1",
		"hangs":         "exec sleep 100",
		"floods":        "exec yes unsat",
		"errs":          `echo '(error "x")'; echo unsat; echo irrefute-end; exec sleep 100`,
		"invents model": `echo sat; echo irrefute-end; sleep 0.1; echo '((x #b1) (y #b1))'; echo irrefute-end`,
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "z3")
			script := "#!/bin/sh\nif [ -e \"$0.ran\" ]; then exec " + z3 + " \"$@\"; fi\n: >\"$0.ran\"\n" + misdeed + "\n"
			if err := os.WriteFile(path, []byte(script), 0o755); err != nil {
				t.Fatal(err)
			}
			s := open(t, Program{Z3, path})
			if a := s.solve(within(t, time.Second), factoring(), s.thoroughly); a.Decided {
				t.Fatalf("believed the child: %v", a)
			}
			if a := s.solve(within(t, time.Minute), factoring(), s.thoroughly); a.Model == nil {
				t.Fatalf("did not recover: %v", s.Failure)
			}
		})
	}
}

func TestHardFloatFormulas(t *testing.T) {
	s := open(t, Program{Z3, testenv.Tool(t, "z3")})
	b := term.NewBuilder()
	half, single, double := term.Format{Exponent: 5, Fraction: 10}, term.Format{Exponent: 8, Fraction: 23}, term.Format{Exponent: 11, Fraction: 52}
	x, y, n := b.Var("x", 16), b.Var("y", 16), b.Var("n", 32)
	p, q := b.Var("p", 64), b.Var("q", 64)
	for name, goal := range map[string]*term.Term{
		"round trip":     double.ToInt(double.FromInt(n, true), 32).Ne(n),
		"half sum":       single.Convert(single.Add(half.Convert(x, single), half.Convert(y, single)), half).Ne(half.Add(x, y)),
		"integer sum":    single.Add(single.FromInt(x, true), single.FromInt(y, true)).Ne(single.FromInt(x.SExt(32).Add(y.SExt(32)), true)),
		"shared product": double.Mul(p.And(q).Add(p.Or(q)), q).Ne(double.Mul(q, p.Add(q))),
	} {
		if a := s.Solve(within(t, time.Minute), goal); !a.Impossible() {
			t.Errorf("%s: got %v", name, a)
		}
	}
}

func TestAChildThatHasGrownIsNotKept(t *testing.T) {
	for size, kept := range map[int]bool{1: true, largestIdle + 1<<20: false} {
		path := filepath.Join(t.TempDir(), "z3")
		script := fmt.Sprintf("#!/bin/sh\nheld=$(head -c %d /dev/zero | tr '\\0' x)\necho unsat; echo irrefute-end; cat >/dev/null; exit\n", size)
		if err := os.WriteFile(path, []byte(script), 0o755); err != nil {
			t.Fatal(err)
		}
		s := open(t, Program{Z3, path})
		if a := s.solve(within(t, time.Minute), factoring(), s.thoroughly); !a.Impossible() || (s.sessions[0].child != nil) != kept {
			t.Errorf("with %d bytes: got %v, %v and the child %v", size, a, s.Failure, s.sessions[0].child)
		}
	}
}

func FuzzParseValues(f *testing.F) {
	f.Add("((x #x1f) (y true))")
	b := term.NewBuilder()
	vars := []*term.Term{b.Var("x", 8), b.Var("y", 1)}
	f.Fuzz(func(t *testing.T, reply string) {
		if m, err := parseValues(reply, vars); err == nil && m.Eval(vars[0]).Width() != 8 {
			t.Errorf("%q gave a value of the wrong width", reply)
		}
	})
}
